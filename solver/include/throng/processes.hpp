// What happens in a world as time passes: feeds, outlets, and walls that do things. Times are those of `World::time`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <throng/body.hpp>
#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Of a body's greatest extent along one of its own axes: a sphere's diameter, or a box's longest edge.
struct SizeRange {
  double least = 1;     ///< m
  double greatest = 1;  ///< m
};

/// A row of a table of sizes, such as what one sieve retains.
struct SizeShare {
  SizeRange size{};  ///< Drawn evenly.
  double share = 1;  ///< Relative to those of the other rows.
};

enum class ShareOf : std::uint8_t { mass, number };

/// Bodies of one kind in a region, for `fill` and for a `Feed`.
struct Fill {
  static constexpr std::size_t max_count = 20'000'000;

  /// Where it is solid, in world coordinates. It must have an end.
  Field region;
  /// What each body is like, but for its size and pose. The shape cannot be a mesh or a field.
  BodyDefinition body{};
  std::optional<SizeRange> size{};     ///< Drawn evenly. Without it, the shape is not scaled.
  std::optional<std::size_t> count{};  ///< Without it, as many as fit.
  std::uint64_t seed = 1;
  bool random_orientation = true;  ///< Otherwise each has that of `body`.
  std::vector<SizeShare> sizes{};  ///< In place of `size`.
  ShareOf shares_of = ShareOf::mass;
  bool dense = false;  ///< For `fill`: never a lattice, and without a `count` 0.61 of the space.
};

/// A span of time, in seconds.
struct During {
  double from = 0;
  double until = unlimited;

  friend bool operator==(const During&, const During&) = default;
};

/// Adds bodies at random places in a region where they touch nothing. Without a rate, it spreads `bodies.count` evenly
/// over its time, or adds them at once if that has no end. With one, it stops at that count.
struct Feed {
  Fill bodies;
  std::optional<double> mass_rate{};   ///< kg/s
  std::optional<double> count_rate{};  ///< Bodies a second, in place of `mass_rate`.
  During during{};
  std::string name{};  ///< Without one, the first is "feed0".
};

/// Removes each dynamic body whose centre enters a region. That repeats along a periodic axis unless it is wider than
/// the cell.
struct Outlet {
  Field region;  ///< Where it is solid, in world coordinates. It need have no end.
  During during{};
  std::string name{};  ///< Without one, the first is "outlet0".
};

/// What a feed has added, or an outlet has removed.
struct Flow {
  std::string name;
  std::uint64_t count = 0;
  double mass = 0;    ///< kg
  double choked = 0;  ///< s for which a feed has had bodies that were due, and no room for them
};

/// Adds amplitude x sin(2 pi x frequency x (t - from)) to a kinematic body's position. It stops wherever it has got to.
struct Shake {
  Vec3d amplitude{};     ///< m, in world axes
  double frequency = 0;  ///< Hz
  During during{};
};

/// Moves a kinematic body along a force, forwards or back, until it presses on the bodies in its way with that force.
/// The force holds once they are at rest or flow steadily. It strikes them at its speed, whatever its force.
struct Press {
  Vec3d force{};     ///< N, in world axes
  double speed = 0;  ///< m/s: the fastest that it moves
};

/// An entry of a schedule. What it gives holds until a later one changes it.
struct Change {
  double time = 0;
  std::optional<Vec3d> velocity{};          ///< m/s
  std::optional<Vec3d> spin{};              ///< rad/s
  std::optional<Vec3d> surface_velocity{};  ///< m/s
  std::optional<Vec3d> force{};             ///< N: that of a press, or a dynamic body's steady force
};

/// What a body or a plane does. A plane cannot move, so it has no shake or press.
struct Behaviour {
  std::string name{};        ///< With one, it has a `Gauge`.
  During during{};           ///< When it is in the world. Until then, its id names nothing.
  Vec3d surface_velocity{};  ///< m/s, in its own axes. It makes a belt of anything but a dynamic body.
  std::optional<Shake> shake{};
  std::optional<Press> press{};
  std::vector<Change> schedule{};  ///< In the order of time.
};

/// The sum of what contacts have done to a named body or plane. The gain between two times, over the time between them,
/// is the mean load. Rolling and twisting friction count under the averaged method, on bodies that are awake.
struct Gauge {
  std::string name;
  Vec3d impulse{};          ///< N s
  Vec3d angular_impulse{};  ///< N m s, about a body's position, or for a plane about the origin
};

THRONG_END_EXPORT

}  // namespace throng
