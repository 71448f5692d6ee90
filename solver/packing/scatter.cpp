// Places balls by random sequential addition.
#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "core/tuning/geometry.hpp"
#include "solver/packing/ball_grid.hpp"
#include "solver/packing/free_space.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

class Scatter {
 public:
  Scatter(const FreeSpace& space, std::span<const double> radii, RandomStream& random, double spare_throws)
      : space_(&space),
        radii_(radii),
        random_(&random),
        grid_(space, std::ranges::max(radii), radii.size()),
        has_landed_(radii.size()),
        throws_left_(tuning::scatter_throws_per_ball * static_cast<double>(radii.size()) + spare_throws) {}

  /// Throws the balls until all have landed. Gives up as soon as their rate shows that the throws will not last.
  bool land(std::vector<std::uint32_t> waiting) {
    while (!waiting.empty()) {
      const auto thrown = static_cast<double>(waiting.size());
      throw_each_once(waiting);
      const auto landed =
          static_cast<double>(std::erase_if(waiting, [&](std::uint32_t body) { return has_landed_[body]; }));
      throws_left_ -= thrown;
      const double throws_needed = (thrown - landed) * thrown / (landed + tuning::scatter_spare_landings);
      if (!waiting.empty() && throws_needed > throws_left_) return false;
    }
    return true;
  }

  std::vector<Ball> take_balls() { return grid_.take_balls(); }

 private:
  void throw_each_once(std::span<const std::uint32_t> bodies) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const double progress = (static_cast<double>(i) + random_->fraction()) / static_cast<double>(bodies.size());
      const Ball ball{space_->cover().random_place(progress, *random_), radii_[bodies[i]], bodies[i]};
      if (grid_.has_room_for(ball)) candidates_.push_back(ball);
      if (candidates_.size() == tuning::fill_batch) land_candidates();
    }
    land_candidates();
  }

  void land_candidates() {
    space_->keep_free(candidates_);
    for (const Ball& ball : candidates_) {
      if (!grid_.has_room_for(ball)) continue;  // Another of the batch may have taken its place.
      grid_.add(ball);
      has_landed_[ball.body] = true;
    }
    candidates_.clear();
  }

  const FreeSpace* space_;
  std::span<const double> radii_;
  RandomStream* random_;
  BallGrid grid_;
  std::vector<Ball> candidates_;  ///< Clear of the landed balls, but not yet tested against the free space.
  std::vector<bool> has_landed_;
  double throws_left_;
};

}  // namespace

std::vector<Ball> scatter(const FreeSpace& space, std::span<const double> radii, RandomStream& random,
                          double spare_throws) {
  if (radii.empty() || space.cover().cells.empty() || smallest(space.half()) <= std::ranges::max(radii)) return {};
  constexpr std::size_t size_classes = tuning::scatter_size_classes;
  const auto [least, greatest] = std::ranges::minmax(radii);
  std::array<std::vector<std::uint32_t>, size_classes> classes;
  for (std::uint32_t body = 0; body < radii.size(); ++body) {
    const double smallness = least < greatest ? (greatest - radii[body]) / (greatest - least) : 0;
    classes.at(std::min(static_cast<std::size_t>(smallness * size_classes), size_classes - 1)).push_back(body);
  }
  Scatter scatter(space, radii, random, spare_throws);
  for (std::vector<std::uint32_t>& bodies : classes) {
    if (!scatter.land(std::move(bodies))) break;
  }
  return scatter.take_balls();
}

}  // namespace throng::geometry
