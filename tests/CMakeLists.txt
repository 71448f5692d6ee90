find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising the tests' own code takes longer than it saves, above all under a sanitizer.
add_compile_options($<IF:$<CONFIG:Debug>,-O0,-O1>)

# One program for each folder, from the sources in it. Tests may include the library's private headers.
function(throng_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "lane_probe.cpp$")
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${folder}_tests PRIVATE THRONG_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${folder}_tests PRIVATE throng::throng GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

throng_add_tests(core)

find_package(nlohmann_json REQUIRED)
throng_add_tests(kernels nlohmann_json::nlohmann_json)
target_compile_definitions(kernels_tests PRIVATE ${THRONG_ISA_DEFINITIONS})
foreach(isa IN LISTS THRONG_ISAS)
  add_library(lane_probe_${isa} OBJECT kernels/lane_probe.cpp)
  throng_compile_for_isa(lane_probe_${isa} ${isa})
  target_sources(kernels_tests PRIVATE $<TARGET_OBJECTS:lane_probe_${isa}>)
endforeach()

throng_add_tests(io throng::io)
throng_add_tests(checkpoint throng_scenes ${threads_library})
target_compile_definitions(checkpoint_tests PRIVATE THRONG_STD_THREADS=$<BOOL:${THRONG_STD_THREADS}>)
if(THRONG_FUZZ)
  add_subdirectory(fuzz)
endif()
throng_add_tests(thrusters throng_scenes nlohmann_json::nlohmann_json)

throng_add_tests(command throng_benchmarks nlohmann_json::nlohmann_json)
target_compile_definitions(command_tests PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_command>")
add_dependencies(command_tests throng_command)

throng_add_tests(collision throng_scenes nlohmann_json::nlohmann_json)

add_library(test_support STATIC support/support.cpp)
target_link_libraries(test_support PUBLIC throng_experiments GTest::gtest)
throng_add_tests(physics test_support nlohmann_json::nlohmann_json)
throng_add_tests(world test_support ${threads_library})
target_compile_definitions(world_tests PRIVATE THRONG_STD_THREADS=$<BOOL:${THRONG_STD_THREADS}>)
throng_add_tests(geometry test_support throng_scenes nlohmann_json::nlohmann_json)
throng_add_tests(methods test_support throng_scenes nlohmann_json::nlohmann_json)

throng_add_tests(peers throng_overlap throng_scenes)
throng_add_tests(viewer test_support throng_viewer)
