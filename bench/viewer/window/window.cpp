#include "bench/viewer/window/window.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <throng/error.hpp>

namespace throng::viewer {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason was given";
}

Window& owner_of(GLFWwindow* handle) { return *static_cast<Window*>(glfwGetWindowUserPointer(handle)); }

/// How much is left for the program to magnify. Wayland does it all, by giving a window more pixels than its size says.
double desktop_scale(GLFWwindow* handle) {
  float scale = 1;
  int width = 1;
  int pixels = 1;
  glfwGetWindowContentScale(handle, &scale, nullptr);
  glfwGetWindowSize(handle, &width, nullptr);
  glfwGetFramebufferSize(handle, &pixels, nullptr);
  return double{scale} * width / pixels;
}

void suit_desktop(GLFWwindow* handle) {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return;
  Size screen;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  const Size size = window_size_for(desktop_scale(handle), screen);
  glfwSetWindowSize(handle, size.width, size.height);
}

void start_widgets(GLFWwindow* handle) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(handle, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 5;
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg] = {0.09F, 0.11F, 0.14F, 0.93F};

  Size size;
  glfwGetWindowSize(handle, &size.width, &size.height);
  const auto scale = static_cast<float>(panel_scale_for(desktop_scale(handle), size));
  style.ScaleAllSizes(scale);
  ImFontConfig font;
  font.SizePixels = std::floor(13 * scale);
  ImGui::GetIO().Fonts->AddFontDefault(&font);
}

}  // namespace

Window::Window(std::optional<Size> size, bool visible) {
  if (glfwInit() != GLFW_TRUE) {
    throw Error("there is no display to open a window on (" + last_glfw_error() +
                ")\nWithout one, `xvfb-run throng view SCENE --screenshot FILE.png` saves a picture, and `throng run "
                "SCENE --record FILE.pvd` records for ParaView.");
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  const auto [width, height] = size.value_or(usual_size);
  handle_ = glfwCreateWindow(width, height, "throng", nullptr, nullptr);
  if (handle_ == nullptr) {
    const std::string reason = last_glfw_error();
    glfwTerminate();
    throw Error("the display has no OpenGL 3.3 (" + reason +
                ")\nDebian's libgl1-mesa-dri provides it, with or without a graphics card.");
  }
  if (!size) suit_desktop(handle_);
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  listen();  // First, for ImGui passes events on to the listeners that it finds.
  start_widgets(handle_);
  if (visible) glfwShowWindow(handle_);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::listen() {
  using Kind = Event::Kind;
  glfwSetWindowUserPointer(handle_, this);
  glfwSetInputMode(handle_, GLFW_STICKY_KEYS, GLFW_TRUE);  // A tap between two frames still counts.
  glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
    Size size;
    glfwGetWindowSize(handle, &size.width, &size.height);
    const double height = std::max(size.height, 1);
    owner_of(handle).pointer_ = {(2 * x - size.width) / height, 1 - 2 * y / height};
    add(handle, {Kind::move});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int modifiers) {
    add(handle, {action == GLFW_PRESS ? Kind::press : Kind::release, button, modifiers});
  });
  glfwSetScrollCallback(
      handle_, [](GLFWwindow* handle, double, double y) { add(handle, {.kind = Kind::scroll, .notches = y}); });
  glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int modifiers) {
    if (action != GLFW_RELEASE) add(handle, {action == GLFW_PRESS ? Kind::key : Kind::key_repeat, key, modifiers});
  });
}

void Window::add(GLFWwindow* handle, Event event) {
  Window& window = owner_of(handle);
  event.pointer = window.pointer_;
  window.events_.push_back(event);
}

std::vector<Event> Window::take_events(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

bool Window::is_down(int key) const { return glfwGetKey(handle_, key) == GLFW_PRESS; }

Size Window::size() const {
  Size size;
  if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == 0) glfwGetFramebufferSize(handle_, &size.width, &size.height);
  return size;
}

bool Window::closing() const { return glfwWindowShouldClose(handle_) != 0; }
void Window::close() { glfwSetWindowShouldClose(handle_, GLFW_TRUE); }
void Window::swap() { glfwSwapBuffers(handle_); }

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::begin_widgets() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Window::draw_widgets() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace throng::viewer
