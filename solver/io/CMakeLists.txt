file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(throng_io ${sources})
add_library(throng::io ALIAS throng_io)
set_target_properties(throng_io PROPERTIES EXPORT_NAME io)
target_include_directories(throng_io
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}
)
target_link_libraries(throng_io PUBLIC throng::geometry PRIVATE throng::nettle pugixml::pugixml)
# nlohmann-json is only headers, so users of the installed library do not need it.
target_link_libraries(throng_io PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Under a sanitizer, the parser is slow to optimise.
target_compile_options(throng_io PRIVATE $<$<CONFIG:Debug>:-O0>)
