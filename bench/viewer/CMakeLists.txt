# All of the viewer that needs no window, which the tests use too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(throng_viewer STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(throng_viewer PUBLIC throng_scenes)

option(THRONG_VIEWER "Build throng-view, if GLFW, OpenGL and Dear ImGui are installed" ON)
if(NOT THRONG_VIEWER OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(window_libraries QUIET IMPORTED_TARGET glfw3>=3.3 libpng>=1.6)
endif()

# Dear ImGui has no build system, so each distribution lays it out in its own way. Debian's static library needs stb.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.h PATH_SUFFIXES imgui imgui/backends)
find_library(IMGUI_LIBRARY imgui)
find_library(STB_LIBRARY stb)

if(NOT TARGET OpenGL::GL OR NOT window_libraries_FOUND OR NOT IMGUI_BACKENDS_DIR OR NOT IMGUI_LIBRARY)
  message(STATUS "throng: `throng view` is left out. See docs/viewer.md for what it needs")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS window/*.cpp)
add_executable(throng_view ${sources})
target_link_libraries(throng_view PRIVATE
  throng_viewer CLI11::CLI11 ${IMGUI_LIBRARY} PkgConfig::window_libraries OpenGL::GL ${CMAKE_DL_LIBS}
)
if(STB_LIBRARY AND IMGUI_LIBRARY MATCHES "[.]a$")
  target_link_libraries(throng_view PRIVATE ${STB_LIBRARY})
endif()
target_include_directories(throng_view SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR} ${IMGUI_BACKENDS_DIR})
target_compile_definitions(throng_view PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_NONE)
# The hot loops are in throng_viewer, and CLI11 is slow to optimise.
target_compile_options(throng_view PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
set_target_properties(throng_view PROPERTIES OUTPUT_NAME throng-view RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(THRONG_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS throng_view)
endif()
