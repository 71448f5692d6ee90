// How large the window and its panels are, on a desktop that magnifies its programs.
#pragma once

#include <algorithm>

namespace throng::viewer {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
  friend bool operator==(const Size&, const Size&) = default;
};

inline constexpr Size usual_size{1280, 800};
inline constexpr int shortest_side = 16;
inline constexpr int longest_side = 4096;

/// The usual size, magnified like the rest of the desktop, as far as nine tenths of the screen.
inline Size window_size_for(double desktop_scale, Size screen) {
  const auto side = [&](int usual, int most) { return static_cast<int>(std::min(usual * desktop_scale, 0.9 * most)); };
  return {side(usual_size.width, screen.width), side(usual_size.height, screen.height)};
}

/// The panels follow the desktop's scale, as long as they take no more of the window than of one of 1152x720 at 100%.
/// Their font is not legible below 100%.
inline double panel_scale_for(double desktop_scale, Size window) {
  return std::max(1.0, std::min({desktop_scale, window.width / 1152.0, window.height / 720.0}));
}

}  // namespace throng::viewer
