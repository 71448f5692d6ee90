// What a step leaves to be read: contacts, events, totals and timings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <throng/export.hpp>
#include <throng/ids.hpp>
#include <throng/joints.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// A body and what it touches. Of two bodies, `a` has the lower index.
struct ContactPair {
  BodyId a{};
  BodyId b{};                      ///< Names no body if `plane` is set.
  std::optional<PlaneId> plane{};  ///< Set if `a` touches a plane.

  friend auto operator<=>(const ContactPair&, const ContactPair&) = default;
};

/// One point of a pair that touched in the last step. A pair of convex shapes has up to four.
struct Contact : ContactPair {
  Vec3d point{};
  Vec3d normal{};          ///< Points towards `a`.
  double depth = 0;        ///< m of overlap at the end of the step; negative if the two have parted again
  Vec3d impulse{};         ///< N s that acted on `a` over the step. Divide by dt for the mean force.
  bool sliding = false;    ///< Otherwise sticking.
  bool colliding = false;  ///< Met faster than the restitution threshold; otherwise resting.
  /// Of each side at this point: its part's or triangle's, or else its own. A plane without one has that of `a`.
  MaterialId material_a{}, material_b{};
  std::uint32_t part_a = 0, part_b = 0;  ///< Which triangle of a mesh, or part of a compound. Otherwise 0.
};

/// A pair that met faster than the restitution threshold.
struct Hit : ContactPair {
  Vec3d point{};
  Vec3d normal{};    ///< Points towards `a`.
  double speed = 0;  ///< m/s of approach along the normal
  Vec3d impulse{};   ///< N s that acted on `a` over the step, at all of the pair's points
  // As in a `Contact`, at the point that met fastest.
  MaterialId material_a{}, material_b{};
  std::uint32_t part_a = 0, part_b = 0;
};

struct SensorPair {
  BodyId sensor{};
  BodyId body{};

  friend auto operator<=>(const SensorPair&, const SensorPair&) = default;
};

/// What changed in the last step, each list sorted by pair. Falling asleep and waking are not changes.
struct Events {
  std::span<const ContactPair> began;
  std::span<const ContactPair> ended;  ///< Includes the pairs of removed bodies, whose ids are stale.
  std::span<const Hit> hits;

  // These do not need `WorldSettings::events`.
  std::span<const BrokenJoint> broken{};  ///< Sorted by id.
  /// A body that passed right through a sensor is in both. `left` includes removed bodies and sensors.
  std::span<const SensorPair> entered{}, left{};
};

/// Sums over the dynamic bodies.
struct Totals {
  double mass = 0;              ///< kg
  double kinetic_energy = 0;    ///< J, of motion and spin
  double potential_energy = 0;  ///< J, in gravity, zero at the origin
  Vec3d momentum{};             ///< kg m/s
  Vec3d angular_momentum{};     ///< kg m^2/s, about the origin
};

/// Over the pairs that touch: the depth of each one's deepest point, as a share of the thinner body's thickness.
struct OverlapStatistics {
  double mean = 0;
  double p99 = 0;
  double max = 0;
};

struct PhaseTime {
  std::string_view name;
  double seconds = 0;
};

/// The size and cost of the last step.
struct StepStatistics {
  std::size_t awake_bodies = 0;       ///< Bodies that the step moved.
  std::size_t candidate_pairs = 0;    ///< Pairs that the broad phase passed on.
  std::span<const PhaseTime> phases;  ///< In the order of the step. The names may change between versions.
  double parallel_seconds = 0;        ///< The part of the phases' time that threads can share.

  // Only the averaged method with fixed stepping chooses its own substeps, and fills these.
  double overlap = 0;    ///< The deepest among the awake bodies. `World::overlap_statistics()` has all bodies.
  int substeps = 0;      ///< The most that any body took.
  int rounds = 0;        ///< The most rounds of collision detection that any body took.
  bool limited = false;  ///< Whether `max_substeps` kept some group from the substeps that it needed.
};

THRONG_END_EXPORT

}  // namespace throng
