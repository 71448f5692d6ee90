add_library(throng_benchmarks STATIC)
target_link_libraries(throng_benchmarks PUBLIC throng_scenes)

find_package(benchmark QUIET)
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.7)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "not_built.cpp$")
  target_sources(throng_benchmarks PRIVATE ${sources})
  target_link_libraries(throng_benchmarks PRIVATE benchmark::benchmark)
  target_compile_definitions(throng_benchmarks
    INTERFACE THRONG_HAS_BENCHMARKS
    PRIVATE THRONG_MIN_TIME_HAS_UNIT=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>
  )
else()
  message(STATUS "throng: Google Benchmark 1.7 or later was not found, so `throng bench` is left out")
  target_sources(throng_benchmarks PRIVATE not_built.cpp)
endif()
