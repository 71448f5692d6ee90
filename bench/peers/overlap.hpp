// Scores a state from its geometry alone, in doubles. It shares no code with any engine's collision detection.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <throng/body.hpp>

namespace throng::bench {

/// A shape as a box, which may be flat or a point, grown by a radius.
struct RoundedBox {
  Vec3d half{};
  double radius = 0;
};

/// Empty for a hull. Throws `InputError` for a shape that cannot be scored.
RoundedBox rounded_box(const Shape& shape);

/// The length of the shortest move that parts two bodies, or 0 if they do not overlap.
double overlap(const BodyDefinition& a, const BodyDefinition& b);

/// The plane has a unit normal.
double overlap(const BodyDefinition& body, const PlaneDefinition& plane);

/// Two bodies' numbers, the lesser first.
using Couple = std::pair<std::size_t, std::size_t>;

/// What the bodies lie among. Its parts are not scored against each other.
struct Surroundings {
  std::vector<PlaneDefinition> planes{};
  /// A mesh is taken for the ground. A body overlaps it once, as deeply as it does any one triangle.
  std::vector<BodyDefinition> fixtures{};
  std::optional<double> bore{};  ///< The radius of a hollow cylinder about the z axis.
  std::set<Couple> exempt{};     ///< Bodies that do not collide with each other, and so may overlap.
};

struct Score {
  std::size_t overlaps = 0;  ///< Pairs that overlap by more than a micrometre, those with the surroundings included.
  double mean_depth = 0;     ///< m, over those pairs
  double p99_depth = 0;      ///< m, which 99% of them do not exceed
  double max_depth = 0;      ///< m
  std::size_t lost = 0;  ///< Bodies whose centre is behind a wall or not over the ground, or whose state is not finite.
  double rms_speed = 0;  ///< m/s
};

Score score(std::span<const BodyDefinition> bodies, const Surroundings& around);

}  // namespace throng::bench
