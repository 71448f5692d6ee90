// Opens the window, and runs it or takes one picture.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bench/scenes/scene_options.hpp"
#include "bench/viewer/camera.hpp"
#include "bench/viewer/colours.hpp"
#include "bench/viewer/window/image.hpp"

namespace throng::viewer {

struct Angles {
  double yaw = Camera{}.yaw;
  double pitch = Camera{}.pitch;
  double zoom = 1;
};

struct ViewOptions : bench::SceneOptions {
  std::optional<std::string> screenshot;
  std::optional<std::size_t> steps;
  std::optional<Size> size;
  Colouring colouring = Colouring::body;
  Angles camera;
  bool show_contacts = false;
  bool hide_joints = false;
  std::optional<bool> glass;
  bool show_panel = false;
};

void view(const ViewOptions& options);

}  // namespace throng::viewer
