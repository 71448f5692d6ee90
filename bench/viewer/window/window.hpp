// A window with an OpenGL context and Dear ImGui in it. There can be one at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/viewer/camera.hpp"
#include "bench/viewer/window/image.hpp"

struct GLFWwindow;

namespace throng::viewer {

/// Kept in order, so that nothing is lost or misplaced when frames are slow.
struct Event {
  enum class Kind : std::uint8_t { move, press, release, scroll, key, key_repeat };

  Kind kind{};
  int code = 0;  ///< GLFW's, of the button or key
  int modifiers = 0;
  Spot pointer{};
  double notches = 0;  ///< Of the wheel
};

class Window {
 public:
  /// Without a size, it suits the desktop. Throws `Error` if there is no display, or no OpenGL 3.3 on it.
  Window(std::optional<Size> size, bool visible);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Waits up to `seconds` for the first event.
  std::vector<Event> take_events(double seconds);
  [[nodiscard]] bool is_down(int key) const;
  /// In pixels. Empty while it is minimised.
  [[nodiscard]] Size size() const;
  [[nodiscard]] bool closing() const;
  void close();
  void set_title(const std::string& title);
  void swap();

  /// Between these two, ImGui's widgets may be used. The second draws them into the bound framebuffer.
  static void begin_widgets();
  static void draw_widgets();

 private:
  void listen();
  static void add(GLFWwindow* handle, Event event);

  GLFWwindow* handle_ = nullptr;
  std::vector<Event> events_;
  Spot pointer_;
  std::string title_;
};

}  // namespace throng::viewer
