// A step that fails puts the bodies back, but may have overwritten the contacts of the step before. Since steps give
// the same bits every time, a copy of an earlier state brings those back.
#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include <throng/io.hpp>

namespace throng::bench {

class Replay {
 public:
  /// Call it before each step. It copies the world so seldom that this takes about a hundredth of the time.
  void note(const World& world) {
    const Clock::time_point start = Clock::now();
    if (start < next_copy_) return;
    world.save(copy_);
    next_copy_ = start + 100 * (Clock::now() - start);
  }

  /// Takes the steps since the copy again. The scene must have no script, which could not be wound back.
  void catch_up(io::Scene& scene) const {
    if (copy_.empty()) return;
    const std::uint64_t last_good_step = scene.world.steps_taken();
    scene.world.restore(copy_);
    while (scene.world.steps_taken() < last_good_step) scene.step();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::vector<std::byte> copy_;
  Clock::time_point next_copy_;
};

}  // namespace throng::bench
