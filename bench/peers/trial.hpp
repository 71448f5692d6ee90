// What each engine is given.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <throng/io.hpp>

#include "bench/peers/joint_error.hpp"
#include "bench/peers/overlap.hpp"
#include "bench/scenes/drum.hpp"
#include "bench/scenes/level.hpp"

namespace throng::bench {

/// A scene of one material. Damping is off, and all else is left at the engine's defaults.
/// Joints and pairs know the `bodies` by their numbers from 0. Those of the `statics` follow, and then the world's.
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
  std::vector<Link> links{};    ///< Their bodies do not collide with each other,
  std::vector<Couple> apart{};  ///< and nor do these.
  bool collisions = true;       ///< False if the bodies' layers let nothing collide.
  /// Turns on continuous collision where it is not the default. Without it, one bone in ten falls through the ground.
  bool continuous = false;
  int threads = 1;
  std::optional<int> substeps{};
  std::optional<int> iterations{};  ///< For the engines that iterate within a substep.

  [[nodiscard]] std::size_t number_of_world() const { return bodies.size() + statics.size(); }
  /// Where all start, by their numbers.
  [[nodiscard]] std::vector<Pose> poses() const;
  /// Those of `links` and `apart`.
  [[nodiscard]] std::set<Couple> exempt_pairs() const;
};

/// The built-in scene of this name, as it is now. Throws `InputError` if the peers cannot be given it.
Trial trial_of(const std::string& name, const io::Scene& scene);

/// A drum for engines that have no distance fields: staves that touch its cylinder, its lifters, and two lids.
std::vector<BodyDefinition> boxes_of(const Drum& drum);

/// All but the dynamic bodies, after `time` seconds, as an engine with or without distance fields was given it.
Surroundings surroundings_of(const Trial& trial, double time, bool has_fields);

}  // namespace throng::bench
