#include "solver/methods/lcp/group_solver.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {
namespace {

/// The time of impact: when gap + speed·t + ½ acceleration·t² first falls to zero.
double time_to_close(double gap, double speed, double acceleration) {
  const double discriminant = speed * speed - 2 * acceleration * gap;
  if (discriminant < 0) return unlimited;
  if (speed < 0) return 2 * gap / (sqrt(discriminant) - speed);
  return acceleration < 0 ? (speed + sqrt(discriminant)) / -acceleration : unlimited;
}

}  // namespace

GroupSolver::Outcome GroupSolver::solve(const Group& group, std::span<const FeaturePair> features,
                                        const WorldSettings& settings, double dt) {
  THRONG_ASSERT(!group.points.empty() && features.size() == group.points.size());
  group_ = group;
  features_ = features;
  settings_ = &settings;
  outcome_ = Outcome::solved;
  pivots_left_ = settings.lcp.max_pivots;
  substep_ = dt / settings.substeps;
  const double smallness = std::min(tuning::lcp_small_group / static_cast<double>(group.points.size()), 1.0);
  cuts_left_ = static_cast<int>(settings.substeps * smallness * smallness);

  load(dt);
  remove_overlap(dt);
  for (double left = dt; left > 0 && outcome_ == Outcome::solved;) {
    // An interval costs a pivot even if it needs none, so that the limit bounds them too.
    if (pivots_left_-- <= 0) return Outcome::out_of_pivots;
    left -= take_interval(left);
  }
  store();
  return outcome_;
}

void GroupSolver::load(double dt) {
  bodies_.clear();
  mobilities_.clear();
  points_.clear();
  for (const GroupBody& body : group_.bodies) {
    const Screwd start{body.start_velocity, body.start_spin};
    bodies_.push_back({start, {}, (Screwd{body.velocity, body.spin} - start) * (1 / dt), {}, {}, {}});
    mobilities_.push_back({body.inverse_mass, body.inverse_inertia});
  }
  for (GroupPoint& point : group_.points) {
    // A bounce that is over within a substep is none, or a ball would never finish bouncing.
    const double acceleration =
        std::max(length(bodies_[point.a].acceleration.linear), length(bodies_[point.b].acceleration.linear));
    const double least = std::max(acceleration * substep_, tuning::lcp_least_bounce_speed * point.speed_scale);
    points_.push_back(
        {.frame = {point.normal / length(point.normal), point.arm_a, point.arm_b},
         .frame_rate = {},
         .gap = point.gap,
         .size = size_for(point.speed_scale),
         .bounce_speed = point.restitution > 0 ? std::max(fixed_restitution_threshold(*settings_), least) : unlimited,
         .resting = false});
    point.impulse = point.blow = {};
  }
}

/// Solves the impacts that are due, and moves on to the next. Returns the time that has passed.
double GroupSolver::take_interval(double left) {
  bool hits = false;
  bool bounces = false;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (points_[i].gap > tuning::lcp_landed_gap * points_[i].size) continue;
    hits |= closing_speed(i) > tuning::lcp_resting_speed * group_.points[i].speed_scale;
    bounces |= closing_speed(i) > points_[i].bounce_speed;
  }
  const bool may_cut = cuts_left_-- > 0;
  if (bounces || (hits && may_cut)) solve_impact();

  const double interval = classify_points(left);
  if (!may_cut) {
    const Landing landing = first_landing(left, false, false);
    if (landing.time < left && !landing.bounces) return land_together(left);
  }
  find_forces(interval);
  if (outcome_ != Outcome::solved) return 0;
  const Landing landing = first_landing(interval, true, false);
  if (!may_cut && landing.time < interval && !landing.bounces) return land_together(left);
  advance(landing.time, interval);
  return landing.time;
}

/// Finds the points that rest, and how they turn. Returns the longest interval over which that can be followed.
double GroupSolver::classify_points(double left) {
  const auto rate_of = [&](std::size_t i) {
    const auto& [frame, frame_rate, gap, size, bounce_speed, resting] = points_[i];
    const double of_b =
        group_.points[i].b < group_.movable ? length(frame_rate.arm_b) / (length(frame.arm_b) + size) : 0;
    return std::max({length(frame_rate.normal), length(frame_rate.arm_a) / (length(frame.arm_a) + size), of_b});
  };
  double fastest = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    Point& point = points_[i];
    const GroupPoint& source = group_.points[i];
    const double closing = closing_speed(i);
    point.resting =
        touches(i) && abs(closing) <= tuning::lcp_resting_speed * source.speed_scale && closing <= point.bounce_speed;
    point.frame_rate = {};
    if (!point.resting) continue;
    point.frame_rate =
        frame_rate_of(point.frame, features_[i].a, features_[i].b, bodies_[source.a].motion, bodies_[source.b].motion);
    fastest = std::max(fastest, rate_of(i));
  }
  const double longest = std::max(fastest > 0 ? tuning::lcp_interval_angle / fastest : unlimited, substep_);
  const double interval =
      cuts_left_ > 0 && left > tuning::lcp_interval_stretch * longest ? std::min(longest, 0.5 * left) : left;

  for (Body& body : bodies_) body.gyroscopic = {};
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (rate_of(i) * interval > tuning::lcp_greatest_angle) points_[i].frame_rate = {};
    if (!points_[i].resting) continue;
    for (const std::uint32_t index : {group_.points[i].a, group_.points[i].b}) {
      Body& body = bodies_[index];
      if (length(body.motion.angular) * interval > tuning::lcp_greatest_angle) continue;
      body.gyroscopic = gyroscopic_term(mobilities_[index], body.motion.angular);
    }
  }
  return interval;
}

/// The earliest time of impact of an open point. Without `accelerating`, it is a guess from the velocities alone.
GroupSolver::Landing GroupSolver::first_landing(double within, bool accelerating, bool only_bounces) const {
  const auto acceleration = [&](std::uint32_t body) {
    if (!accelerating) return Screwd{};
    return bodies_[body].free_acceleration() + problem_.change(body) * (1 / within);
  };
  Landing first{within, false};
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Point& point = points_[i];
    if (point.resting) continue;
    const Screwd relative = point.frame.relative(acceleration(group_.points[i].a), acceleration(group_.points[i].b));
    const double opening = dot(point.frame.normal, relative.linear);
    const double time = time_to_close(std::max(point.gap, 0.0), -closing_speed(i), opening);
    if (time >= first.time) continue;
    const bool bounces = closing_speed(i) - opening * time > point.bounce_speed;
    if (bounces || !only_bounces) first = {time, bounces};
  }
  return first;
}

/// Moves on by `time`, under the forces that were found for `interval`.
void GroupSolver::advance(double time, double interval) {
  const double share = time / interval;
  for (std::size_t k = 0; k < posed_.size(); ++k) {
    group_.points[point_of_[k]].impulse += problem_.impulse(k).linear * share;
  }
  for (std::size_t i = 0; i < points_.size(); ++i) points_[i].gap -= 0.5 * time * closing_speed(i);
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    Body& body = bodies_[i];
    const Screwd change = body.free_acceleration() * time + problem_.change(i) * share;
    body.moved += (body.motion + change * 0.5) * time;
    body.motion += change;
    body.gyroscopic_turn += (body.gyroscopic_spin + body.gyroscopic * (0.5 * time)) * time;
    body.gyroscopic_spin += body.gyroscopic * time;
  }
  for (std::size_t i = 0; i < points_.size(); ++i) {
    points_[i].frame = turned(points_[i].frame, points_[i].frame_rate, time);
    points_[i].gap -= 0.5 * time * closing_speed(i);
  }
}

/// Moves on to the next bounce in one first-order step, which can only lose energy.
double GroupSolver::land_together(double left) {
  const double time = first_landing(left, false, true).time;
  if (time <= 0) return 0;
  find_landing_impulses(time);
  if (outcome_ != Outcome::solved) return 0;
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    Body& body = bodies_[i];
    body.motion += body.acceleration * time + problem_.change(i);
    body.moved += body.motion * time;
    body.gyroscopic_turn += body.gyroscopic_spin * time;
  }
  THRONG_ASSERT(posed_.size() == points_.size());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    group_.points[i].impulse += problem_.impulse(i).linear;
    points_[i].gap -= time * closing_speed(i);
  }
  return time;
}

void GroupSolver::store() {
  for (std::size_t i = 0; i < group_.movable; ++i) {
    const Body& body = bodies_[i];
    GroupBody& answer = group_.bodies[i];
    answer.velocity = body.motion.linear;
    answer.spin = body.motion.angular - body.gyroscopic_spin;
    answer.travel = body.moved.linear;
    answer.turn = body.moved.angular - body.gyroscopic_turn;
  }
}

}  // namespace throng::detail
