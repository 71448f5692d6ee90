find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising the tests' own code takes longer than it saves, above all under a sanitizer.
add_compile_options(-O0)

file(GLOB_RECURSE unclaimed_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)

# The folders mirror those of the code. Several share a program, since each program compiles GoogleTest's headers again.
# Tests may include the library's private headers.
function(throng_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM program_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${program_FOLDERS})
  list(REMOVE_ITEM sources core/lane_probe.cpp)
  list(REMOVE_ITEM unclaimed_tests ${sources})
  set(unclaimed_tests ${unclaimed_tests} PARENT_SCOPE)

  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name}_tests PRIVATE
    THRONG_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" THRONG_STD_THREADS=$<BOOL:${THRONG_STD_THREADS}>
  )
  target_link_libraries(${name}_tests PRIVATE
    throng_internals GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json ${program_LIBRARIES}
  )
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_library(test_support STATIC support/support.cpp)
target_link_libraries(test_support PUBLIC throng_experiments GTest::gtest)

throng_add_tests(core FOLDERS core kernels/public)
target_compile_definitions(core_tests PRIVATE ${THRONG_ISA_DEFINITIONS})
foreach(isa IN LISTS THRONG_ISAS)
  add_library(lane_probe_${isa} OBJECT core/lane_probe.cpp)
  throng_compile_for_isa(lane_probe_${isa} ${isa})
  target_sources(core_tests PRIVATE $<TARGET_OBJECTS:lane_probe_${isa}>)
endforeach()

throng_add_tests(collision FOLDERS kernels/collision LIBRARIES throng_scenes)
throng_add_tests(shapes
  FOLDERS solver/shapes solver/queries solver/narrow_phase solver/continuous
  LIBRARIES test_support throng_scenes
)
throng_add_tests(world
  FOLDERS solver/support solver/broad_phase solver/sleep solver/reports solver/averaged solver/step solver/world
  LIBRARIES test_support ${threads_library}
)
throng_add_tests(ranks FOLDERS solver/ranks LIBRARIES throng_command_line ${threads_library})
throng_add_tests(joints FOLDERS solver/joints LIBRARIES test_support throng_scenes)
throng_add_tests(thrusters FOLDERS solver/thrusters LIBRARIES throng_scenes)
throng_add_tests(processes FOLDERS solver/processes LIBRARIES test_support)
throng_add_tests(methods FOLDERS solver/methods LIBRARIES test_support throng_scenes)
throng_add_tests(checkpoint FOLDERS solver/checkpoint LIBRARIES throng_scenes ${threads_library})
throng_add_tests(io FOLDERS solver/geometry solver/io)
throng_add_tests(physics FOLDERS physics LIBRARIES test_support)

throng_add_tests(command FOLDERS bench/scenes bench/benchmarks bench/command LIBRARIES throng_benchmarks)
target_compile_definitions(command_tests PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_command>")
add_dependencies(command_tests throng_command)
throng_add_tests(peers FOLDERS bench/peers LIBRARIES throng_overlap throng_scenes)
throng_add_tests(viewer FOLDERS bench/viewer LIBRARIES test_support throng_viewer)

if(unclaimed_tests)
  message(FATAL_ERROR "No test program has the folder of: ${unclaimed_tests}")
endif()

if(THRONG_FUZZ)
  add_subdirectory(fuzz)
endif()
