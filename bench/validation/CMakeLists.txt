# The experiments, which the tests run too.
add_library(throng_experiments STATIC
  blow_cases.cpp cases.cpp crowds.cpp lab.cpp motion_cases.cpp props.cpp rest_cases.cpp size_cases.cpp
)
target_include_directories(throng_experiments PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(throng_experiments PUBLIC throng_internals)

add_executable(throng_validate hopper.cpp main.cpp)
target_link_libraries(throng_validate PRIVATE throng_experiments)
set_target_properties(throng_validate PROPERTIES
  OUTPUT_NAME throng-validate
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
)
