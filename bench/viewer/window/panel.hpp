// The switches and the readings.
#pragma once

#include <optional>
#include <string>

#include "bench/viewer/window/state.hpp"

namespace throng::viewer {

class Panel {
 public:
  explicit Panel(const bench::SceneOptions& first_scene);

  /// Call between `Window::begin_widgets` and `Window::draw_widgets`.
  void show(State& state) const;

 private:
  void show_scene(State& state) const;

  std::optional<std::string> file_;  ///< Stays on the list of scenes.
};

}  // namespace throng::viewer
