// What each engine is given.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <throng/io.hpp>

#include "bench/peers/overlap.hpp"
#include "bench/scenes/drum.hpp"
#include "bench/scenes/level.hpp"

namespace throng::bench {

/// A scene of one material. Damping is off, and all else is left at the engine's defaults.
struct Trial {
  Vec3d gravity{};
  double dt = 0;
  Surface surface{};
  double density = 0;
  bool sleep = false;
  std::vector<BodyDefinition> bodies{};   ///< Dynamic, with `mass` and `inertia`.
  std::vector<BodyDefinition> statics{};  ///< These may be meshes.
  std::vector<PlaneDefinition> planes{};
  std::vector<BodyDefinition> walls{};  ///< Fixed boxes in the place of the planes, which not every peer has.
  std::optional<Drum> drum{};
  std::optional<LevelScript> level{};
  int threads = 1;
  std::optional<int> substeps{};
};

/// The built-in scene of this name, as it is now. Throws `InputError` if the peers cannot be given it.
Trial trial_of(const std::string& name, const io::Scene& scene);

/// A drum for engines that have no distance fields: staves that touch its cylinder, its lifters, and two lids.
std::vector<BodyDefinition> boxes_of(const Drum& drum);

/// All but the dynamic bodies, after `time` seconds, as an engine with or without distance fields was given it.
Surroundings surroundings_of(const Trial& trial, double time, bool has_fields);

}  // namespace throng::bench
