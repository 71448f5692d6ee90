// Places balls by random sequential addition. All ranks make every throw, and each tests it against the balls it holds.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "core/tuning/geometry.hpp"
#include "solver/packing/ball_grid.hpp"
#include "solver/packing/free_space.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

class Scatter {
 public:
  Scatter(const FreeSpace& space, const Balls& balls, RandomStream& random, double spare_throws)
      : space_(&space),
        random_(&random),
        team_(balls.team),
        count_(balls.count()),
        greatest_radius_(greatest_radius_of(balls)),
        grid_(space, greatest_radius_, count_ / balls.team.size() + 1),
        throws_left_(tuning::scatter_throws_per_ball * static_cast<double>(count_) + spare_throws) {}

  /// Throws the balls until all have landed. Gives up as soon as their rate shows that the throws will not last.
  bool land(Balls waiting) {
    for (std::size_t count = waiting.count(); count > 0;) {
      // The last few may be thrown very often. If every rank has them, that takes fewer exchanges.
      if (count <= tuning::fill_batch) std::exchange(waiting.team, {}).pool(waiting.own);
      const auto thrown = static_cast<double>(count);
      const std::size_t before = landed_count_;
      waiting = throw_each_once(waiting, count);
      count -= landed_count_ - before;
      const auto landed = static_cast<double>(landed_count_ - before);
      throws_left_ -= thrown;
      const double throws_needed = (thrown - landed) * thrown / (landed + tuning::scatter_spare_landings);
      if (count > 0 && throws_needed > throws_left_) return false;
    }
    return true;
  }

  Balls take_balls() { return {team_, grid_.take_balls()}; }

 private:
  /// Returns those that miss.
  Balls throw_each_once(const Balls& balls, std::size_t count) {
    Balls missed{balls.team};
    double thrown = 0;
    balls.for_each_batch([&](std::vector<Ball>& batch, bool is_own) {
      for (Ball& ball : batch) {
        const double progress = (thrown++ + random_->fraction()) / static_cast<double>(count);
        ball.centre = space_->cover().random_place(progress, *random_);
      }
      const std::vector<Ball> landed = land_batch(batch);
      if (is_own)
        std::ranges::set_difference(batch, landed, std::back_inserter(missed.own), {}, &Ball::body, &Ball::body);
    });
    return missed;
  }

  std::vector<Ball> land_batch(std::vector<Ball> balls) {
    std::vector<std::uint32_t> hits;
    for (std::uint32_t i = 0; i < balls.size(); ++i) {
      if (!grid_.has_room_for(balls[i])) hits.push_back(i);
    }
    team_.pool(hits);
    std::vector<bool> is_out(balls.size());
    for (const std::uint32_t i : hits) is_out[i] = true;
    keep_if(balls, [&](std::size_t i) { return !is_out[i]; });
    if (balls.empty()) return balls;

    space_->keep_free(balls);
    BallGrid of_batch(*space_, greatest_radius_, balls.size());
    for (const Ball& ball : balls) {
      if (!of_batch.has_room_for(ball)) continue;
      of_batch.add(ball);
      if (holds(team_, static_cast<double>(landed_count_++) / static_cast<double>(count_))) grid_.add(ball);
    }
    return of_batch.take_balls();
  }

  const FreeSpace* space_;
  RandomStream* random_;
  Team team_;
  std::size_t count_, landed_count_ = 0;
  double greatest_radius_;
  BallGrid grid_;  ///< This rank's stretch of those that have landed.
  double throws_left_;
};

}  // namespace

double greatest_radius_of(const Balls& balls) {
  return balls.team.most(balls.own.empty() ? 0 : std::ranges::max(balls.own, {}, &Ball::radius).radius);
}

Balls scatter(const FreeSpace& space, const Balls& balls, RandomStream& random, double spare_throws) {
  const double greatest = greatest_radius_of(balls);
  if (space.cover().cells.empty() || smallest(space.half()) <= greatest) return {balls.team};
  const double least =
      balls.team.least(balls.own.empty() ? greatest : std::ranges::min(balls.own, {}, &Ball::radius).radius);
  const auto class_of = [&](const Ball& ball) {
    const double smallness = least < greatest ? (greatest - ball.radius) / (greatest - least) : 0;
    return std::min(static_cast<std::size_t>(smallness * tuning::scatter_size_classes),
                    tuning::scatter_size_classes - 1);
  };
  Scatter scatter(space, balls, random, spare_throws);
  for (std::size_t size_class = 0; size_class < tuning::scatter_size_classes; ++size_class) {
    Balls alike{balls.team};
    std::ranges::copy_if(balls.own, std::back_inserter(alike.own),
                         [&](const Ball& ball) { return class_of(ball) == size_class; });
    if (!scatter.land(std::move(alike))) break;
  }
  return scatter.take_balls();
}

}  // namespace throng::geometry
