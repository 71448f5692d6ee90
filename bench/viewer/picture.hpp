// All that one frame shows, as plain data for the renderer. Places are floats, taken from the eye, so that a scene far
// from the origin is as steady as one near it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bench/viewer/colours.hpp"
#include "bench/viewer/model.hpp"

namespace throng::viewer {

struct Instance {
  Vec3f position{};
  Colour colour{};
  Quatf orientation{};
  Vec3f half{};
  float radius = 0;
};

/// The instances of one model.
struct Batch {
  std::shared_ptr<const Model> model{};
  std::vector<Instance> solid{};
  std::vector<Instance> glass{};
};

/// A line, or a dot if its ends meet.
struct Stroke {
  Vec3f from{};
  Vec3f to{};
  Colour colour{};
  float width = 1;  ///< Pixels
};

struct Floor {
  Quatf frame{};  ///< Turns the y axis to its normal.
  Vec3f eye{};    ///< In the floor's axes, less a whole number of the grid's large squares.
  float spacing = 1;
};

/// Shadows fall within `radius` of the ray of light through `centre`.
struct Sun {
  Quatf orientation{};  ///< It shines along its -z.
  Vec3f centre{};
  float radius = 1;
  float depth = 1;  ///< m before and behind the centre, in which shadows are cast

  static constexpr int map_size = 2048;
};

struct Picture {
  Quatf camera{};
  float distance = 1;    ///< m to the camera's target
  float grain = 1;       ///< m, the radius of a typical body
  float haze_range = 1;  ///< m beyond which things fade into the sky
  Vec3f up{};
  bool night = false;
  Sun sun{};
  std::optional<Floor> floor{};
  std::vector<Batch> batches{};  ///< By the catalogue's models, so the balls come first.
  Batch panes{};
  std::vector<Stroke> lines{};  ///< What is solid hides these,
  std::vector<Stroke> marks{};  ///< and nothing hides these.
};

}  // namespace throng::viewer
