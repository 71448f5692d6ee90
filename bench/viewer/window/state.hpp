// All that the controls and the panel can change.
#pragma once

#include <string>

#include "bench/viewer/player.hpp"
#include "bench/viewer/view.hpp"
#include "bench/viewer/window/image.hpp"

namespace throng::viewer {

struct State {
  explicit State(const bench::SceneOptions& scene) : player(scene) {}

  Player player;
  View view;
  Size size;
  bool show_panel = true;
  bool smooth_edges = false;
  bool wants_picture = false;
  std::string notice;

  void single_step() {
    player.paused = true;
    player.step();
  }

  void fit() {
    player.pilot.leave(player.world());
    view.fit(player, size.aspect());
  }

  /// For a scene that has just been opened.
  void introduce(const Camera& angles = {}) {
    view.camera = angles;
    fit();
    view.see_through = scenery_hides_crowd(player.world(), player.catalogue(), view.camera.eye());
  }

  /// Keeps the camera where it is, unless it was on a ship.
  void reset() {
    const bool flying = player.pilot.ship().has_value();
    const Camera camera = view.camera;
    if (!player.reset()) return;
    fit();
    if (!flying) view.camera = camera;
  }
};

}  // namespace throng::viewer
