# The programs and tests use private headers, so they link the libraries' code itself, hidden symbols and all.
if(BUILD_SHARED_LIBS)
  add_library(throng_internals STATIC)
  foreach(part IN LISTS libraries)
    if(part STREQUAL "throng_mpi")
      continue()
    endif()
    target_include_directories(throng_internals PUBLIC $<TARGET_PROPERTY:${part},INTERFACE_INCLUDE_DIRECTORIES>)
    target_sources(throng_internals PRIVATE $<TARGET_OBJECTS:${part}>)
    get_target_property(linked ${part} LINK_LIBRARIES)
    list(REMOVE_ITEM linked throng::throng throng::geometry)
    target_link_libraries(throng_internals PRIVATE ${linked})
  endforeach()
  foreach(isa IN LISTS THRONG_ISAS)
    target_sources(throng_internals PRIVATE $<TARGET_OBJECTS:throng_${isa}>)
  endforeach()
else()
  add_library(throng_internals ALIAS throng_io)
endif()

file(GLOB scene_sources CONFIGURE_DEPENDS scenes/*.cpp)
add_library(throng_scenes STATIC ${scene_sources})
target_include_directories(throng_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(throng_scenes PUBLIC throng_internals)

# All of the command but its `main`, which throng and throng-mpi share.
file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main.cpp$")
add_library(throng_command_line STATIC ${command_sources})
target_link_libraries(throng_command_line
  PUBLIC throng_scenes PRIVATE throng_benchmarks CLI11::CLI11 nlohmann_json::nlohmann_json
)
# Nothing in the command itself is hot, and CLI11 is slow to optimise.
target_compile_options(throng_command_line PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)

add_executable(throng_command command/main.cpp)
target_link_libraries(throng_command PRIVATE throng_command_line)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
configure_file(command/plot.py ${PROJECT_BINARY_DIR}/bin/throng-plot COPYONLY)
if(THRONG_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS throng_command)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/throng-plot TYPE BIN)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/throng)
endif()

if(TARGET throng_mpi)
  add_executable(throng_mpi_command command/mpi/main.cpp $<TARGET_OBJECTS:throng_mpi>)
  target_include_directories(throng_mpi_command PRIVATE ${PROJECT_SOURCE_DIR}/solver/mpi/include)
  target_link_libraries(throng_mpi_command PRIVATE throng_command_line MPI::MPI_CXX)
  set_target_properties(throng_mpi_command PROPERTIES
    OUTPUT_NAME throng-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH_USE_LINK_PATH ON # A cluster's MPI is seldom where the loader looks.
  )
  if(THRONG_INSTALL)
    install(TARGETS throng_mpi_command)
  endif()
endif()

add_subdirectory(validation)

add_subdirectory(benchmarks)

add_subdirectory(peers)

add_subdirectory(viewer)
