#include "bench/peers/race.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace throng::bench {
namespace {

/// A level is timed from when its debris has come to rest, as a player finds it.
constexpr int level_lead_in = 600;
constexpr std::size_t rays_per_round = 50'000;
constexpr int ray_rounds = 5;

template <class Action>
double milliseconds_for(Action action) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  action();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double kinetic_energy(const std::vector<BodyDefinition>& bodies) {
  double twice = 0;
  for (const BodyDefinition& body : bodies) {
    const Vec3d spin = rotate(conjugate(body.orientation), body.spin);
    twice += *body.mass * dot(body.velocity, body.velocity) + dot(spin, inertia_of(body) * spin);
  }
  return twice / 2;
}

/// Sums over some frames.
struct Frames {
  double ms = 0;
  double ray_ms = 0;  ///< Counts in `ms` too.
  std::size_t awake = 0;
  JointError joints{};
};

void add_joint_error(JointError& sum, const Engine& engine, const Trial& trial, std::vector<Pose>& poses) {
  for (std::size_t i = 0; i < trial.bodies.size(); ++i) {
    const BodyState state = engine.state(i);
    poses[i] = {state.position, state.orientation};
  }
  const JointError error = joint_error(trial.links, poses);
  sum.mean_gap += error.mean_gap;
  sum.max_gap += error.max_gap;
  sum.mean_excess += error.mean_excess;
  sum.max_excess += error.max_excess;
}

Frames play(Engine& engine, const Trial& trial, int first, int count) {
  Frames sums;
  std::vector<Pose> poses = trial.poses();
  for (int frame = first; frame < first + count; ++frame) {
    if (trial.level) {
      const std::optional<Explosion> explosion = trial.level->explosion(static_cast<std::uint64_t>(frame));
      const std::vector<Ray> rays = trial.level->rays(static_cast<std::uint64_t>(frame));
      if (explosion) sums.ms += milliseconds_for([&] { engine.set_off(*explosion); });
      sums.ray_ms += milliseconds_for([&] { static_cast<void>(engine.cast(rays)); });
    }
    sums.ms += milliseconds_for([&] { engine.step(); });
    sums.awake += engine.awake_bodies();
    if (!trial.links.empty()) add_joint_error(sums.joints, engine, trial, poses);
  }
  sums.ms += sums.ray_ms;
  return sums;
}

std::vector<BodyDefinition> bodies_in(const Engine& engine, const Trial& trial) {
  std::vector<BodyDefinition> bodies = trial.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const BodyState state = engine.state(i);
    bodies[i].position = state.position;
    bodies[i].orientation = state.orientation;
    bodies[i].velocity = state.velocity;
    bodies[i].spin = state.spin;
  }
  return bodies;
}

/// Each runs from a little above the highest body, and over any body, to any other.
std::vector<Ray> rays_onto(const std::vector<BodyDefinition>& bodies) {
  const double top =
      std::ranges::max(bodies, {}, [](const BodyDefinition& body) { return body.position.y; }).position.y;
  Random random(1);
  std::vector<Ray> rays(rays_per_round);
  for (Ray& ray : rays) {
    ray.origin = bodies[random.below(bodies.size())].position;
    ray.origin.y = top + random.between(1, 3);
    const Vec3d way = bodies[random.below(bodies.size())].position - ray.origin;
    ray.max_distance = std::sqrt(dot(way, way));
    ray.direction = way / ray.max_distance;
  }
  return rays;
}

std::vector<Ray> rays_for(const Trial& trial) {
  if (!trial.level) return rays_onto(trial.bodies);
  std::vector<Ray> rays;
  for (std::uint64_t frame = 0; rays.size() < rays_per_round; ++frame) {
    const std::vector<Ray> more = trial.level->rays(frame);
    rays.insert(rays.end(), more.begin(), more.end());
  }
  return rays;
}

}  // namespace

Json time_steps(Engine& engine, const Trial& trial, int steps) {
  const int lead_in = trial.level ? level_lead_in : 0;
  play(engine, trial, 0, lead_in);
  const Frames sums = play(engine, trial, lead_in, steps);
  const std::vector<BodyDefinition> bodies = bodies_in(engine, trial);
  const Score result = score(bodies, surroundings_of(trial, (lead_in + steps) * trial.dt, engine.has_fields()));
  Json report{{"settings", engine.settings()},
              {"bodies", bodies.size()},
              {"steps", steps},
              {"threads", trial.threads},
              {"ms_per_step", sums.ms / steps},
              {"ray_ms_per_step", sums.ray_ms / steps},
              {"mean_awake", static_cast<double>(sums.awake) / steps},
              {"overlaps", result.overlaps},
              {"mean_depth", result.mean_depth},
              {"p99_depth", result.p99_depth},
              {"max_depth", result.max_depth},
              {"lost", result.lost},
              {"rms_speed", result.rms_speed},
              {"kinetic_energy_start", kinetic_energy(trial.bodies)},
              {"kinetic_energy_end", kinetic_energy(bodies)}};
  if (trial.links.empty()) return report;
  report.update({{"joints", trial.links.size()},
                 {"mean_gap", sums.joints.mean_gap / steps},
                 {"max_gap", sums.joints.max_gap / steps},
                 {"mean_excess", sums.joints.mean_excess / steps},
                 {"max_excess", sums.joints.max_excess / steps}});
  return report;
}

Json time_rays(std::span<const std::unique_ptr<Engine>> engines, const Trial& trial) {
  // Each engine's trees are then as its steps leave them, and what can sleep has had two seconds to.
  for (const std::unique_ptr<Engine>& engine : engines) {
    for (int left = trial.sleep ? 120 : 1; left > 0; --left) engine->step();
  }
  const std::vector<Ray> rays = rays_for(trial);
  std::vector<double> least(engines.size(), HUGE_VAL);
  std::vector<RayTally> tallies(engines.size());
  for (int round = 0; round < ray_rounds; ++round) {
    for (std::size_t i = 0; i < engines.size(); ++i) {
      least[i] = std::min(least[i], milliseconds_for([&] { tallies[i] = engines[i]->cast(rays); }));
    }
  }
  Json runs = Json::array();
  for (std::size_t i = 0; i < engines.size(); ++i) {
    runs.push_back(
        {{"bodies", trial.bodies.size()},
         {"rays", rays.size()},
         {"rounds", ray_rounds},
         {"ms", least[i]},
         {"hits", tallies[i].hits},
         {"mean_distance", tallies[i].distances / static_cast<double>(std::max<std::size_t>(tallies[i].hits, 1))}});
  }
  return runs;
}

}  // namespace throng::bench
