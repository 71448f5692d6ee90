// What happens in the scene `level`, in terms that any engine can follow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <throng/world.hpp>

#include "bench/scenes/heap_grid.hpp"

namespace throng::bench {

struct Explosion {
  static constexpr double radius = 8;  // m
  static constexpr double speed = 10;  // m/s at the centre, which falls to nothing at the radius

  Vec3d centre{};

  /// The velocity that a dynamic body gains if its centre is at `position`, unless that is out of reach.
  [[nodiscard]] std::optional<Vec3d> kick(const Vec3d& position) const;
  void set_off(World& world) const;
};

/// What comes before each step follows from the step's number alone.
class LevelScript {
 public:
  LevelScript(std::size_t bodies, std::uint64_t seed) : bodies_(bodies), seed_(seed), grid_(bodies) {}

  /// "level", and the numbers of bodies and seed. Checkpoints hold this, so later releases must go on reading it.
  [[nodiscard]] std::string description() const;
  static std::optional<LevelScript> described(const std::string& description);

  /// One each second, under some heap.
  [[nodiscard]] std::optional<Explosion> explosion(std::uint64_t step) const;
  /// Lines of sight, each from anywhere above the hills to some place on the ground nearby.
  [[nodiscard]] std::vector<Ray> rays(std::uint64_t step) const;

 private:
  std::size_t bodies_;
  std::uint64_t seed_;
  HeapGrid grid_;
};

}  // namespace throng::bench
