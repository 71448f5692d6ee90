// Blows: through a row, from a turning bar, between close walls, and at thin ones.
#include <algorithm>
#include <array>

#include "bench/common/random.hpp"
#include "bench/validation/cases.hpp"
#include "bench/validation/props.hpp"

namespace throng::validation {
namespace {

Checks ram_into_crates() {
  Lab lab = with_sleep(Lab::floor(frictionless()));
  BodyId front;
  for (int i = 0; i < 5; ++i) front = lab.add(box_at({0.25, 0.25, 0.25}, {0.5 * i, 0.25, 0}));
  lab.add(
      {.shape = Box{{0.25, 0.2, 1}}, .position = {-0.51, 0.25, 0}, .velocity = x_axis, .motion = Motion::kinematic});
  lab.run_for(2);
  return {{"front crate, m/s", lab.velocity(front).x, 1, 0.05}};
}

/// A smooth bar turns about its middle into a ball at `arm`, which leaves at 1 + e times the speed of the point that
/// hits it. Takes the worst of eight moments within a step.
Check swipe(const std::string& name, const Shape& bar, double half_thickness, double radius, double arm) {
  constexpr double spin = 40;
  constexpr double restitution = 0.8;
  const double clearance = half_thickness + radius;
  const double theory = (1 + restitution) * spin * std::sqrt(squared(arm) - squared(clearance));
  double worst = theory;
  for (int moment = 0; moment < 8; ++moment) {
    const double to_go = std::asin(clearance / arm) + 0.3 + (moment + 0.5) / 8 * spin * Lab::dt;
    Lab lab = with_sleep(Lab::space(frictionless(restitution)));
    lab.add({.shape = bar,
             .orientation = turn(z_axis, -90 - degrees_in(to_go)),
             .spin = z_axis * spin,
             .motion = Motion::kinematic});
    const BodyId struck = lab.add({.shape = Sphere{radius}, .position = x_axis * arm, .mass = 1});
    lab.run_for(0.2);
    if (std::abs(lab.speed(struck) - theory) > std::abs(worst - theory)) worst = lab.speed(struck);
  }
  return {"worst speed off the " + name + ", m/s", worst, theory, 0.05 * theory};
}

Checks flipper() {
  return {swipe("flipper", Box{{0.005, 0.08, 0.02}}, 0.005, 0.0135, 0.06),
          swipe("bat", Capsule{0.033, 0.85}, 0.033, 0.037, 0.7)};
}

Checks elastic_brick() {
  bench::Random random(1);
  Lab lab = with_sleep(Lab::floor(frictionless(1)));
  for (int i = 0; i < 12; ++i) lab.add({Box{{0.1, 0.05, 0.025}}, {5.0 * i, 2, 0}, random.rotation()});
  const double before = lab.energy();
  lab.run_for(20);
  return {{"share of energy kept", lab.energy() / before, 1, 0.05}};
}

/// It goes 11.67 m, which is six times to and fro, then to the right wall, and then 0.42 m back.
Checks rattle() {
  Lab lab = with_sleep(Lab::space(frictionless(1)));
  lab.add_walls(1);
  const BodyId body = lab.add({.shape = Sphere{0.05}, .velocity = {100, 0, 0}});
  lab.run(7);
  return {{"place after seven steps, m", lab.position(body).x, 0.45 - (700 * Lab::dt - 6 * 1.8 - 0.45), 0.01}};
}

Checks hammers_in_a_room() {
  const Compound hammer{{Capsule{0.015, 0.15}}, {Box{{0.06, 0.02, 0.02}}, {0, 0.17, 0}, {}, 11}};
  bench::Random random(1);
  Lab lab = with_sleep(Lab::space(frictionless(1)));
  lab.add(fixed({.shape = meshed_room(3)}));
  std::vector<BodyId> hammers(400);
  for (BodyId& each : hammers) {
    each = lab.add({.shape = hammer,
                    .position = random.direction() * 1.5,
                    .velocity = random.direction() * 20,
                    .spin = random.direction() * 20,
                    .filter = {.layers = 2, .mask = 1}});
  }
  lab.run_for(4);
  return {{"hammers outside", count_outside(lab, hammers, 3), 0, 0}};
}

Checks blade_into_balls() {
  constexpr double radius = 0.08;
  Lab lab = with_sleep(Lab::space());
  std::vector<BodyId> balls;
  balls.reserve(8);
  for (int i = 0; i < 8; ++i) balls.push_back(lab.add({Sphere{radius}, Vec3d{1.5 + 2.1 * i, 0.03 * i, 0} * radius}));
  const BodyId blade = lab.add(
      {.shape = Box{{0.01, 30, 30}}, .position = {-0.01, 0, 0}, .velocity = {10, 0, 0}, .motion = Motion::kinematic});
  lab.run_for(0.5);
  const auto behind =
      std::ranges::count_if(balls, [&](BodyId each) { return lab.position(each).x < lab.position(blade).x; });
  return {{"balls behind the blade", static_cast<double>(behind), 0, 0}};
}

Checks bounce_on_pedestal() {
  Lab lab = open_air(rough(0.5, 1));
  lab.add(fixed(box_at({0.2, 0.5, 0.2}, {0, -0.5, 0})));
  const BodyId body = lab.add(cube({0, 2.5, 0}));
  lab.run_for(6 * std::sqrt(4 / g));
  return {{"third apex, m", lab.position(body).y - 0.5 + squared(lab.velocity(body).y) / (2 * g), 2, 0.02},
          {"spin, rad/s", length(lab.spin(body)), 0, 0.05}};
}

constexpr auto all_blow_cases = std::to_array<Case>({
    {"ram_into_crates", "A ram at 1 m/s meets a row of five crates on a smooth floor", ram_into_crates},
    {"flipper", "An 8 cm flipper and an 85 cm bat hit a ball at 40 rad/s, e = 0.8", flipper},
    {"elastic_brick", "Twelve bricks of 20 cm bounce for 20 s, e = 1", elastic_brick},
    {"rattle", "A ball bounces at 100 m/s between walls 1 m apart, e = 1", rattle},
    {"hammers_in_a_room", "400 hammers whirl at 20 m/s in a room of mesh, e = 1", hammers_in_a_room},
    {"blade_into_balls", "A blade of 20 mm sweeps into eight balls at 10 m/s", blade_into_balls},
    {"bounce_on_pedestal", "A cube falls 2 m onto a narrower block, e = 1", bounce_on_pedestal},
});

}  // namespace

std::span<const Case> blow_cases() { return all_blow_cases; }

}  // namespace throng::validation
