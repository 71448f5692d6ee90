// A dense random packing, by letting soft balls push each other apart: gradient descent with momentum on the sum of the
// squared overlaps, as in O'Hern, Silbert, Liu and Nagel (2003). The balls are a little too large meanwhile, so the
// real ones are clear long before that sum is zero.
#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/tuning/geometry.hpp"
#include "solver/geometry/packing.hpp"
#include "solver/packing/ball_grid.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

/// Free places, at which the balls may still overlap each other. Those that find none are left out.
std::vector<Ball> strew(const FreeSpace& space, std::span<const double> radii, RandomStream& random) {
  std::vector<Ball> landed;
  std::vector<std::uint32_t> waiting(radii.size());
  std::iota(waiting.begin(), waiting.end(), 0U);
  std::vector<bool> has_landed(radii.size());
  for (int round = 0; round < tuning::strewing_rounds && !waiting.empty(); ++round) {
    std::vector<Ball> thrown;
    for (const std::uint32_t body : waiting) {
      const double progress =
          (static_cast<double>(thrown.size()) + random.fraction()) / static_cast<double>(waiting.size());
      thrown.push_back({space.cover().random_place(progress, random), radii[body], body});
    }
    space.keep_free(thrown);
    for (const Ball& ball : thrown) has_landed[landed.emplace_back(ball).body] = true;
    std::erase_if(waiting, [&](std::uint32_t body) { return has_landed[body]; });
  }
  return landed;
}

class Relaxation {
 public:
  Relaxation(const FreeSpace& space, std::vector<Ball> balls) : space_(&space), balls_(std::move(balls)) { restart(); }

  /// Returns false if they have jammed.
  bool relax() {
    double best = unlimited;
    for (int turn = 1;; ++turn) {
      const double energy = push();
      if (std::ranges::count(overlapping_, true) == 0) return true;
      if (turn % tuning::relaxing_turns == 0) {
        if (energy > best * tuning::relaxing_progress) return false;
        best = energy;
      }
      move();
    }
  }

  /// Drops some of those that overlap.
  void thin_out(RandomStream& random) {
    auto candidates = static_cast<std::size_t>(std::ranges::count(overlapping_, true));
    auto surplus = 1 + static_cast<std::size_t>(tuning::thinning_share * static_cast<double>(candidates));
    std::vector<Ball> kept;
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      if (overlapping_[i] && random.below(candidates--) < surplus) {
        --surplus;
      } else {
        kept.push_back(balls_[i]);
      }
    }
    balls_ = std::move(kept);
    restart();
  }

  std::vector<Ball> take_balls() { return std::move(balls_); }

 private:
  struct Pair {
    std::uint32_t a, b, image;
  };

  void restart() {
    velocities_.assign(balls_.size(), {});
    if (!balls_.empty()) list_neighbours();
  }

  /// The lists hold until some ball has moved by its skin.
  void list_neighbours() {
    listed_ = balls_;
    for (std::uint32_t i = 0; i < balls_.size(); ++i) {
      balls_[i].centre = space_->cell().wrapped(balls_[i].centre);
      listed_[i] = {balls_[i].centre, balls_[i].radius * (tuning::relaxing_swell + tuning::relaxing_skin), i};
    }
    BallGrid grid(*space_, std::ranges::max(listed_, {}, &Ball::radius).radius, listed_.size());
    pairs_.clear();
    for (const Ball& ball : listed_) {
      grid.for_each_touching(
          ball, [&](const Ball& other, std::uint32_t image) { pairs_.push_back({ball.body, other.body, image}); });
      grid.add(ball);
    }
    near_obstacle_ = space_->find_blocked(listed_);
  }

  /// Speeds the balls up by their overlaps, and returns the sum of the squares of those.
  double push() {
    overlapping_.assign(balls_.size(), false);
    for (Vec3d& velocity : velocities_) velocity = velocity * tuning::relaxing_momentum;
    double energy = 0;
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
      energy += (swollen - distance) * (swollen - distance);
      if (distance < radii) overlapping_[a] = overlapping_[b] = true;
    }
    Vec3<std::vector<float>> outwards;
    const std::vector<float> depths = space_->depths_of(balls_, &outwards);
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      const double overlap = std::max(balls_[i].radius * tuning::relaxing_swell - depths[i], 0.0);
      velocities_[i] -= Vec3d{outwards.x[i], outwards.y[i], outwards.z[i]} * (tuning::relaxing_rate * overlap);
      energy += overlap * overlap;
      if (depths[i] < balls_[i].radius) overlapping_[i] = true;
    }
    return energy;
  }

  void move() {
    std::vector<std::uint32_t> at_obstacles;
    for (std::uint32_t i = 0; i < balls_.size(); ++i) {
      const double longest = tuning::relaxing_stride * balls_[i].radius;
      Vec3d& velocity = velocities_[i];
      if (dot(velocity, velocity) > longest * longest) velocity = velocity * (longest / length(velocity));
      if (near_obstacle_[i]) at_obstacles.push_back(i);
    }
    slide(std::move(at_obstacles));
    bool is_stale = false;
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      const Vec3d travel = (balls_[i].centre += velocities_[i]) - listed_[i].centre;
      const double leeway = (tuning::relaxing_skin - tuning::relaxing_stride) * balls_[i].radius;
      is_stale = is_stale || dot(travel, travel) > leeway * leeway;
    }
    if (is_stale) list_neighbours();
  }

  /// What is in the world is hard. A ball that would hit it moves along it instead, or in a corner not at all.
  void slide(std::vector<std::uint32_t> moving) {
    for (int wall = 0; wall < 3; ++wall) {
      std::erase_if(moving, [&](std::uint32_t i) { return velocities_[i] == Vec3d{}; });
      std::vector<Ball> balls;
      std::vector<Vec3d> moves;
      for (const std::uint32_t i : moving) {
        balls.push_back(balls_[i]);
        moves.push_back(velocities_[i]);
      }
      const std::vector<std::optional<CastHit>> hits = space_->sweep(balls, moves);
      std::vector<std::uint32_t> stopped;
      for (std::size_t k = 0; k < moving.size(); ++k) {
        if (!hits[k]) continue;
        velocities_[stopped.emplace_back(moving[k])] -=
            hits[k]->normal * (tuning::sliding_lift * dot(hits[k]->normal, moves[k]));
      }
      moving = std::move(stopped);
    }
    for (const std::uint32_t i : moving) velocities_[i] = {};
  }

  const FreeSpace* space_;
  std::vector<Ball> balls_;
  std::vector<Ball> listed_;  ///< Where they were when the pairs were listed, with their skins.
  std::vector<Vec3d> velocities_;
  std::vector<Pair> pairs_;
  std::vector<bool> near_obstacle_;
  std::vector<bool> overlapping_;  ///< At their real sizes.
};

}  // namespace

std::vector<Ball> pack_densely(const FreeSpace& space, std::span<const double> radii, Surplus surplus,
                               RandomStream& random) {
  if (space.cover().cells.empty()) return {};
  std::vector<Ball> strewn = strew(space, radii, random);
  if (surplus == Surplus::fails && strewn.size() < radii.size()) return {};
  Relaxation relaxation(space, std::move(strewn));
  while (!relaxation.relax()) {
    if (surplus == Surplus::fails) return {};
    relaxation.thin_out(random);
  }
  return relaxation.take_balls();
}

}  // namespace throng::geometry
