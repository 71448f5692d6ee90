add_library(throng_overlap STATIC joint_error.cpp overlap.cpp trial.cpp)
target_include_directories(throng_overlap PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(throng_overlap PUBLIC throng_scenes)

# throng-peers holds throng and each peer that is installed. With none, it is built only on request.
add_executable(throng_peers EXCLUDE_FROM_ALL main.cpp race.cpp throng.cpp)
target_link_libraries(throng_peers PRIVATE throng_overlap nlohmann_json::nlohmann_json)
set_target_properties(throng_peers PROPERTIES
  OUTPUT_NAME throng-peers
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
)

option(THRONG_PEERS "Look for Box3D, Bullet and Jolt, and build a benchmark against those that are installed" ON)
if(NOT THRONG_PEERS OR CMAKE_CROSSCOMPILING)
  return()
endif()

# A library of its own keeps each peer's compiler flags to its driver.
function(throng_add_peer name)
  message(STATUS "throng: throng-peers includes ${name}")
  add_library(throng_peer_${name} STATIC EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(throng_peer_${name} PRIVATE throng_overlap ${ARGN})
  string(TOUPPER THRONG_HAS_${name} definition)
  target_compile_definitions(throng_peers PRIVATE ${definition})
  target_link_libraries(throng_peers PRIVATE throng_peer_${name})
  set_target_properties(throng_peers PROPERTIES EXCLUDE_FROM_ALL OFF)
endfunction()

find_package(Threads REQUIRED)

find_package(box3d QUIET)
if(box3d_FOUND)
  throng_add_peer(box3d box3d::box3d Threads::Threads)
endif()

find_package(Bullet QUIET MODULE)
if(BULLET_FOUND)
  throng_add_peer(bullet ${BULLET_LIBRARIES})
  target_include_directories(throng_peer_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

find_package(Jolt QUIET)
if(Jolt_FOUND)
  # Jolt's package turns on its profiler and renderer by our kind of build, not by the library's. They change its ABI.
  get_target_property(kinds Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(kinds STREQUAL "DISTRIBUTION")
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    string(GENEX_STRIP "${definitions}" definitions)
    set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions} NDEBUG)
  endif()
  throng_add_peer(jolt Jolt::Jolt)
  target_compile_options(throng_peer_jolt PRIVATE -fno-rtti)
endif()
