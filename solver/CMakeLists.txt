file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(io|geometry|mpi|python)/|_pool.cpp$")
target_sources(throng PRIVATE ${sources} support/$<IF:$<BOOL:${THRONG_STD_THREADS}>,thread_pool,tbb_pool>.cpp)

# Eigen is only headers. Its own vector code sums in an order that depends on the instruction set.
get_target_property(eigen_includes Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(throng SYSTEM PRIVATE ${eigen_includes})
target_compile_definitions(throng PRIVATE EIGEN_DONT_VECTORIZE)

# xxHash is used as a header, so nothing links it.
target_include_directories(throng SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
