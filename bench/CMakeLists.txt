# The programs and tests use private headers, so they link the libraries' code itself, hidden symbols and all.
if(BUILD_SHARED_LIBS)
  add_library(throng_internals STATIC)
  foreach(part IN LISTS libraries)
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

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(throng_command ${command_sources})
target_link_libraries(throng_command PRIVATE throng_scenes CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing in the command itself is hot, and CLI11 is slow to optimise.
target_compile_options(throng_command PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
configure_file(command/plot.py ${PROJECT_BINARY_DIR}/bin/throng-plot COPYONLY)
if(THRONG_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS throng_command)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/throng-plot TYPE BIN)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/throng)
endif()

add_subdirectory(validation)

add_subdirectory(benchmarks)
target_link_libraries(throng_command PRIVATE throng_benchmarks)

add_subdirectory(peers)

add_subdirectory(viewer)
