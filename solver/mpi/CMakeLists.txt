add_library(throng_mpi communicator.cpp)
add_library(throng::mpi ALIAS throng_mpi)
set_target_properties(throng_mpi PROPERTIES EXPORT_NAME mpi)
target_include_directories(throng_mpi
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}
)
target_link_libraries(throng_mpi PUBLIC throng::io MPI::MPI_CXX)
# A parent project builds it only if it links it.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT THRONG_INSTALL)
  set_target_properties(throng_mpi PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
