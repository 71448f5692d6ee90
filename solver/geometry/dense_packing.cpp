// A dense random packing, by letting soft balls push each other apart: gradient descent with momentum on the sum of the
// squared overlaps, as in O'Hern, Silbert, Liu and Nagel (2003). The balls are a little too large meanwhile, so the
// real ones are clear long before that sum is zero.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/tuning/geometry.hpp"
#include "solver/geometry/ball_border.hpp"
#include "solver/geometry/packing.hpp"
#include "solver/packing/ball_grid.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

/// Free places, at which the balls may still overlap each other. Those that find none are left out. The others come in
/// the order of the cover, so that each rank's lie together.
Balls strew(const FreeSpace& space, Balls waiting, RandomStream& random) {
  std::vector<std::pair<double, Ball>> landed;
  for (int round = 0; round < tuning::strewing_rounds; ++round) {
    const auto count = static_cast<double>(waiting.count());
    if (count == 0) break;
    Balls missed{waiting.team};
    double thrown = 0;
    waiting.for_each_batch([&](std::vector<Ball>& batch, bool is_own) {
      std::vector<double> progress;
      for (Ball& ball : batch) {
        progress.push_back((thrown++ + random.fraction()) / count);
        ball.centre = space.cover().random_place(progress.back(), random);
      }
      std::vector<Ball> free = batch;
      space.keep_free(free);
      for (std::size_t i = 0, next = 0; i < batch.size(); ++i) {
        if (next < free.size() && free[next].body == batch[i].body) {
          if (holds(waiting.team, progress[i])) landed.emplace_back(progress[i], batch[i]);
          ++next;
        } else if (is_own) {
          missed.own.push_back(batch[i]);
        }
      }
    });
    waiting = std::move(missed);
  }
  std::ranges::stable_sort(landed, {}, &std::pair<double, Ball>::first);
  waiting.own.resize(landed.size());
  std::ranges::copy(std::views::values(landed), waiting.own.begin());
  return waiting;
}

/// Each rank moves its own balls. It meets their pairs in the order of one process, so its sums round alike.
class Relaxation {
 public:
  Relaxation(const FreeSpace& space, Balls balls)
      : space_(&space), team_(balls.team), balls_(std::move(balls.own)), own_(balls_.size()) {
    restart();
  }

  /// Returns false if they have jammed.
  bool relax() {
    double best = unlimited;
    for (int turn = 1;; ++turn) {
      push();
      if (!team_.any(count_overlapping() > 0)) return true;
      if (turn % tuning::relaxing_turns == 0) {
        double energy = 0;
        team_.relay(energy, [&](double& sum) { sum = std::accumulate(energies_.begin(), energies_.end(), sum); });
        if (energy > best * tuning::relaxing_progress) return false;
        best = energy;
      }
      move();
    }
  }

  /// Drops some of those that overlap.
  void thin_out(RandomStream& random) {
    const std::vector<std::size_t> counts = team_.each(count_overlapping());
    std::size_t candidates = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    auto surplus = 1 + static_cast<std::size_t>(tuning::thinning_share * static_cast<double>(candidates));
    std::vector<bool> is_dropped;
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      for (std::size_t i = 0; i < counts[rank]; ++i) {
        const bool drops = random.below(candidates--) < surplus;
        if (drops) --surplus;
        if (rank == team_.rank()) is_dropped.push_back(drops);
      }
    }
    balls_.resize(own_);
    keep_if(balls_, [&, next = is_dropped.begin()](std::size_t i) mutable { return !overlapping_[i] || !*next++; });
    own_ = balls_.size();
    restart();
  }

  Balls take_balls() {
    balls_.resize(own_);
    return {team_, std::move(balls_)};
  }

 private:
  struct Pair {
    std::uint32_t a, b, image;
  };

  [[nodiscard]] std::size_t count_overlapping() const {
    return static_cast<std::size_t>(std::ranges::count(overlapping_ | std::views::take(own_), true));
  }

  void restart() {
    velocities_.assign(own_, {});
    list_neighbours();
  }

  /// The lists hold until some ball has moved by its skin.
  void list_neighbours() {
    Balls listed{team_, std::move(listed_)};
    listed.own.resize(own_);
    for (std::size_t i = 0; i < own_; ++i) {
      balls_[i].centre = space_->cell().wrapped(balls_[i].centre);
      listed.own[i] = {balls_[i].centre, balls_[i].radius * (tuning::relaxing_swell + tuning::relaxing_skin)};
    }
    near_obstacle_ = listed.answers([&](const std::vector<Ball>& batch) { return space_->find_blocked(batch); });
    border_ = BallBorder(listed, space_->cell());
    const double greatest_radius = greatest_radius_of(listed);
    listed_ = std::move(listed.own);
    const std::size_t earlier_ghosts = border_.fetch_ghosts(listed_, own_);

    BallGrid grid(*space_, greatest_radius, listed_.size());
    pairs_.clear();
    const auto add = [&](std::size_t first, std::size_t end) {
      for (auto i = static_cast<std::uint32_t>(first); i < end; ++i) {
        listed_[i].body = i;
        grid.for_each_touching(listed_[i], [&](const Ball& other, std::uint32_t image) {
          if (i < own_ || other.body < own_) pairs_.push_back({i, other.body, image});
        });
        grid.add(listed_[i]);
      }
    };
    add(own_, own_ + earlier_ghosts);
    add(0, own_);
    add(own_ + earlier_ghosts, listed_.size());
  }

  /// Speeds the balls up by their overlaps, and sums the squares of those.
  void push() {
    border_.fetch_ghosts(balls_, own_);
    velocities_.resize(balls_.size());
    energies_.assign(own_, 0);
    overlapping_.assign(balls_.size(), false);
    for (Vec3d& velocity : velocities_) velocity = velocity * tuning::relaxing_momentum;
    for (const auto [a, b, image] : pairs_) {
      const Vec3d apart = balls_[a].centre - balls_[b].centre + space_->cell().shifts()[image];
      const double radii = balls_[a].radius + balls_[b].radius;
      const double swollen = radii * tuning::relaxing_swell;
      if (dot(apart, apart) >= swollen * swollen) continue;
      const double distance = length(apart);
      // A large ball has many neighbours, and gives way less to each.
      const double share = balls_[b].radius * balls_[b].radius /
                           (balls_[a].radius * balls_[a].radius + balls_[b].radius * balls_[b].radius);
      const Vec3d push = apart * (tuning::relaxing_rate * (swollen - distance) / std::max(distance, 1e-9 * radii));
      velocities_[a] += push * share;
      velocities_[b] -= push * (1 - share);
      if (a < own_) energies_[a] += (swollen - distance) * (swollen - distance);
      if (distance < radii) overlapping_[a] = overlapping_[b] = true;
    }
    Vec3<std::vector<float>> outwards;
    const std::vector<float> depths = space_->depths_of(std::span(balls_).first(own_), &outwards);
    for (std::size_t i = 0; i < own_; ++i) {
      const double overlap = std::max(balls_[i].radius * tuning::relaxing_swell - depths[i], 0.0);
      velocities_[i] -= Vec3d{outwards.x[i], outwards.y[i], outwards.z[i]} * (tuning::relaxing_rate * overlap);
      energies_[i] += overlap * overlap;
      if (depths[i] < balls_[i].radius) overlapping_[i] = true;
    }
  }

  void move() {
    std::vector<std::uint32_t> at_obstacles;
    for (std::uint32_t i = 0; i < own_; ++i) {
      const double longest = tuning::relaxing_stride * balls_[i].radius;
      Vec3d& velocity = velocities_[i];
      if (dot(velocity, velocity) > longest * longest) velocity = velocity * (longest / length(velocity));
      if (near_obstacle_[i]) at_obstacles.push_back(i);
    }
    slide(std::move(at_obstacles));
    bool is_stale = false;
    for (std::size_t i = 0; i < own_; ++i) {
      const Vec3d travel = (balls_[i].centre += velocities_[i]) - listed_[i].centre;
      const double leeway = (tuning::relaxing_skin - tuning::relaxing_stride) * balls_[i].radius;
      is_stale = is_stale || dot(travel, travel) > leeway * leeway;
    }
    if (team_.any(is_stale)) list_neighbours();
  }

  /// What is in the world is hard. A ball that would hit it moves along it instead, or in a corner not at all.
  void slide(std::vector<std::uint32_t> moving) {
    for (int wall = 0; wall < 3; ++wall) {
      std::erase_if(moving, [&](std::uint32_t i) { return velocities_[i] == Vec3d{}; });
      Stretch<Move> moves{team_};
      for (const std::uint32_t i : moving) moves.own.push_back({balls_[i].centre, velocities_[i], balls_[i].radius});
      const auto hits = moves.answers([&](const std::vector<Move>& batch) { return space_->sweep(batch); });
      std::vector<std::uint32_t> stopped;
      for (std::size_t k = 0; k < moving.size(); ++k) {
        if (!hits[k]) continue;
        velocities_[stopped.emplace_back(moving[k])] -=
            hits[k]->normal * (tuning::sliding_lift * dot(hits[k]->normal, moves.own[k].way));
      }
      moving = std::move(stopped);
    }
    for (const std::uint32_t i : moving) velocities_[i] = {};
  }

  const FreeSpace* space_;
  Team team_;
  std::vector<Ball> balls_;  ///< This rank's own, and then ghosts.
  std::size_t own_;
  BallBorder border_;
  std::vector<double> energies_;
  std::vector<Ball> listed_;  ///< Where they were when the pairs were listed, with their skins.
  std::vector<Vec3d> velocities_;
  std::vector<Pair> pairs_;
  std::vector<bool> near_obstacle_;
  std::vector<bool> overlapping_;  ///< At their real sizes.
};

}  // namespace

Balls pack_densely(const FreeSpace& space, Balls balls, Surplus surplus, RandomStream& random) {
  if (space.cover().cells.empty()) return {space.team()};
  const std::size_t count = balls.count();
  Balls strewn = strew(space, std::move(balls), random);
  if (strewn.count() < (surplus == Surplus::fails ? count : 1)) return {space.team()};
  Relaxation relaxation(space, std::move(strewn));
  while (!relaxation.relax()) {
    if (surplus == Surplus::fails) return {space.team()};
    relaxation.thin_out(random);
  }
  return relaxation.take_balls();
}

}  // namespace throng::geometry
