#include "bench/validation/cases.hpp"

#include <array>

#include "bench/validation/crowds.hpp"
#include "bench/validation/lab.hpp"

namespace throng::validation {
namespace {

// Impacts

double apex_after(int steps, double restitution) {
  Lab lab = Lab::floor(frictionless(restitution));
  lab.add(ball({0, 5.5, 0}));
  lab.run(steps);
  return lab.energy() / g - 0.5;
}

Checks bounce() {
  return {{"apex after 20 s at e = 1, m", apex_after(1200, 1), 5, 0.05},
          {"first apex at e = 0.5, m", apex_after(90, 0.5), 1.25, 0.05}};
}

Checks slow_bounce() {
  Lab lab = Lab::floor(rough(0.5, 0.9));
  lab.set(&WorldSettings::gravity, {});
  const BodyId marble = lab.add({.shape = Sphere{0.014}, .position = {0, 0.1, 0}, .velocity = {0, -0.5, 0}});
  lab.run(30);
  return {{"rebound, m/s", lab.velocity(marble).y, 0.45, 0.005}};
}

Checks dead_drop() {
  Lab lab = Lab::floor();
  const Box shape{{0.1, 0.1, 0.1}};
  lab.add({.shape = shape, .position = {0, 0.1, 0}});
  const BodyId top = lab.add({.shape = shape, .position = {0, 0.39, 0}});
  lab.run(14);
  const double early = lab.position(top).y;
  lab.run(120 - 14);
  return {{"height after 14 steps, m", early, 0.3, 0.002}, {"height after 2 s, m", lab.position(top).y, 0.3, 0.002}};
}

Checks cradle() {
  Lab lab = Lab::space(frictionless(1));
  BodyId last = lab.add(ball({-0.5, 0, 0}, {2, 0, 0}));
  for (int i = 1; i < 5; ++i) last = lab.add(ball({1.001 * i, 0, 0}));
  lab.run(60);
  const double leaving = lab.velocity(last).x;
  lab.remove(last);
  return {{"last ball, m/s", leaving, 2, 0.04}, {"fastest other, m/s", lab.top_speed(), 0, 0.04}};
}

Checks three_at_once() {
  Checks checks;
  for (const int e : {0, 1}) {
    Lab lab = Lab::space(frictionless(e));
    lab.add(ball({-0.3, 0, 0}, {5, 0, 0}));
    const BodyId upper = lab.add(ball({0.8, 0.6, 0}));
    const BodyId lower = lab.add(ball({0.8, -0.6, 0}));
    lab.run(30);
    const std::string at = " at e = " + std::to_string(e);
    checks.push_back({"momentum" + at + ", kg m/s", lab.totals().momentum.x, 5, 1e-4});
    checks.push_back({"asymmetry" + at + ", m/s", lab.velocity(upper).x - lab.velocity(lower).x, 0, 1e-4});
    if (e == 1) checks.push_back({"energy" + at + ", J", lab.energy(), 12.5, 0.125});
  }
  return checks;
}

Checks gas_energy() {
  Lab lab = make_gas(2000, 0.1);
  const double before = lab.energy();
  lab.run(300);
  return {{"share of energy kept", lab.energy() / before, 1, 0.01}};
}

// Stacks

Checks heavy_on_light() {
  Lab lab = Lab::floor();
  lab.add(cube({0, 0.5, 0}));
  const BodyId top = lab.add({.shape = Box{}, .position = {0, 1.5, 0}, .mass = 100});
  lab.run(600);
  return {{"top's shift, m", length(lab.position(top) - Vec3d{0, 1.5, 0}), 0, 0.02}};
}

Checks tower() {
  Lab lab = Lab::floor();
  BodyId top;
  for (int i = 0; i < 20; ++i) top = lab.add(cube({0, i + 0.5, 0}));
  lab.run(1200);
  return {{"top's shift, m", length(lab.position(top) - Vec3d{0, 19.5, 0}), 0, 0.05},
          {"fastest cube, m/s", lab.top_speed(), 0, 0.005}};
}

Checks small_grains() {
  constexpr double edge = 0.004;
  Lab lab = Lab::floor();
  BodyId top;
  for (int i = 0; i < 10; ++i) {
    top = lab.add({.shape = Box{Vec3d{0.5, 0.5, 0.5} * edge}, .position = {0, (i + 0.5) * edge, 0}});
  }
  lab.run(600, Lab::dt * std::sqrt(edge));  // Falling times go with the root of a length.
  return {{"top's shift, edges", length(lab.position(top) / edge - Vec3d{0, 9.5, 0}), 0, 0.02}};
}

// Friction

Checks slide() {
  Checks checks;
  for (const int degrees : {0, 15, 30, 45}) {
    const Vec3d ahead{std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
    Lab lab = Lab::floor();
    const BodyId body = lab.add(slab({0, 0.1, 0}, 5 * ahead));
    lab.run(120);
    const std::string at = " at " + std::to_string(degrees) + "°, m";
    checks.push_back({"distance" + at, dot(lab.position(body), ahead), 5 * 5 / (2 * 0.5 * g), 0.025});
    checks.push_back({"sideways" + at, cross(lab.position(body), ahead).y, 0, 0.002});
  }
  return checks;
}

double sliding_acceleration(double degrees, double friction) {
  return g * (std::sin(radians(degrees)) - friction * std::cos(radians(degrees)));
}

Checks skewed_on_slope() {
  Lab lab = Lab::slope(35);
  const BodyId brick =
      lab.add({.shape = Box{{0.6, 0.25, 0.4}}, .position = {0, 0.25, 0}, .orientation = turn({0, 1, 0}, 30)});
  lab.run(120);
  return {{"downhill, m/s", lab.velocity(brick).x, 2 * sliding_acceleration(35, 0.5), 0.03},
          {"sideways, m/s", lab.velocity(brick).z, 0, 0.005}};
}

Checks static_and_dynamic() {
  const auto after = [](int steps, double push) {
    Lab lab = Lab::slope(28, {.static_friction = 0.6, .dynamic_friction = 0.4});
    const BodyId body = lab.add(slab({0, 0.1, 0}, {push, 0, 0}));
    lab.run(steps);
    return lab.state(body);
  };
  return {{"creep in 20 s, m", after(1200, 0).position.x, 0, 0.001},
          {"2 s after a push, m/s", after(120, 0.5).velocity.x, 0.5 + 2 * sliding_acceleration(28, 0.4), 0.03}};
}

Checks skid_to_roll() {
  Lab lab = Lab::floor();
  const BodyId body = lab.add(ball({0, 0.5, 0}, {7, 0, 0}));
  lab.run(300);
  return {{"speed, m/s", lab.velocity(body).x, 5, 0.01}, {"spin, rad/s", lab.spin(body).z, -10, 0.02}};
}

Checks rolling_resistance() {
  Lab lab = Lab::floor({.rolling_friction = 0.05});
  const BodyId body =
      lab.add({.shape = Sphere{0.1}, .position = {0, 0.1, 0}, .velocity = {2, 0, 0}, .spin = {0, 0, -20}});
  lab.run(480);
  return {{"distance, m", lab.position(body).x, 1.4 * 2 * 2 / (2 * 0.05 * g), 0.11},
          {"final speed, m/s", lab.speed(body), 0, 0.001}};
}

Checks conveyor() {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  const BodyId belt = lab.add(
      {.shape = Box{{50, 0.5, 5}}, .position = {0, -0.5, 0}, .velocity = {1, 0, 0}, .motion = Motion::kinematic});
  const BodyId load = lab.add(slab());
  lab.run(120);
  return {{"belt's travel, m", lab.position(belt).x, 2, 1e-4},
          {"slab's travel, m", lab.position(load).x, 2 - 1 / (2 * 0.5 * g), 0.005}};
}

// Speed, overlap and distance

Checks crossing_shots() {
  Lab lab = Lab::space(frictionless(1));
  const BodyId left = lab.add({.shape = Sphere{0.05}, .position = {-5, 0, 0}, .velocity = {200, 0, 0}});
  const BodyId right = lab.add({.shape = Sphere{0.05}, .position = {5, 0, 0}, .velocity = {-200, 0, 0}});
  lab.run(6);
  return {{"left shot, m/s", lab.velocity(left).x, -200, 2}, {"right shot, m/s", lab.velocity(right).x, 200, 2}};
}

Checks near_miss() {
  const Vec3d velocity{5, 0, 0};
  double worst = 0;
  for (int phase = 0; phase < 8; ++phase) {
    Lab lab = Lab::space();
    lab.add({.shape = Box{}, .position = {0, -0.5, 0}, .mass = 1000});
    const BodyId shot =
        lab.add({.shape = Sphere{0.0135}, .position = {-1 - phase / 96.0, 0.0155, 0}, .velocity = velocity});
    lab.run(30);
    worst = std::fmax(worst, length(lab.velocity(shot) - velocity));
  }
  return {{"deflection, m/s", worst, 0, 1e-4}};
}

Checks all_at_one_point() {
  constexpr std::size_t count = 200;
  Lab lab = Lab::space();
  lab.add(std::vector(count, ball()));
  lab.run(600);
  const auto positions = lab.bodies().positions;
  Vec3d sum;
  double overlap = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sum += positions[i];
    for (std::size_t j = 0; j < i; ++j) overlap = std::fmax(overlap, 1 - length(positions[i] - positions[j]));
  }
  return {{"centre's shift, m", length(sum) / count, 0, 0.01},
          {"fastest ball, m/s", lab.top_speed(), 0, 10},
          {"deepest overlap, m", overlap, 0, 0.02}};
}

Checks far_from_origin() {
  const auto travel_from = [](const Vec3d& start) {
    Lab lab = Lab::floor();
    const BodyId body = lab.add(slab(start, {3, 0, 4}));
    lab.run(120);
    return lab.position(body) - start;
  };
  return {{"difference, m", length(travel_from({1e6, 0.1, 1e6}) - travel_from({0, 0.1, 0})), 0, 0.001}};
}

// Free flight

Checks tumbling() {
  const Vec3d start{0.1, 20, 0.1};
  const Sym3<double> inertia{0.26 / 12, 1.01 / 12, 1.25 / 12};
  Lab lab = Lab::space();
  const BodyId plate = lab.add({.shape = Box{{0.5, 0.25, 0.05}}, .spin = start, .mass = 1});
  const auto own_spin = [&] { return rotate(conjugate(lab.state(plate).orientation), lab.spin(plate)); };
  lab.run(45);  // Euler's equations turn it over by then.
  const double flipped = own_spin().y;
  lab.run(3600 - 45);
  const Vec3d momentum = rotate(lab.state(plate).orientation, inertia * own_spin());
  return {{"spin about its own y at 0.75 s, rad/s", flipped, -20, 1},
          {"share of angular momentum changed", length(momentum - inertia * start) / length(inertia * start), 0, 0.01},
          {"share of energy kept", dot(own_spin(), inertia * own_spin()) / dot(start, inertia * start), 1, 0.02}};
}

Checks steady_thrust() {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::sleep, true);
  const BodyId ship = lab.add({.shape = Box{}, .mass = 1000, .force = {10, 0, 0}});
  lab.run(6000);
  return {{"speed, m/s", lab.velocity(ship).x, 1, 0.005}, {"distance, m", lab.position(ship).x, 50, 0.25}};
}

constexpr auto all_cases = std::to_array<Case>({
    {"bounce", "A ball falls 5 m", bounce},
    {"slow_bounce", "A 28 mm ball lands at 0.5 m/s, e = 0.9", slow_bounce},
    {"dead_drop", "A 0.2 m cube falls 9 cm onto another", dead_drop},
    {"cradle", "Newton's cradle of five, at 2 m/s", cradle},
    {"three_at_once", "One ball hits two at 5 m/s", three_at_once},
    {"gas_energy", "2,000 elastic balls, for 5 s", gas_energy},
    {"heavy_on_light", "100 kg on 1 kg, for 10 s", heavy_on_light},
    {"tower", "20 cubes, for 20 s", tower},
    {"small_grains", "Ten 4 mm cubes, with time scaled to match", small_grains},
    {"slide", "A slab slides to rest from 5 m/s", slide},
    {"skewed_on_slope", "A brick lies askew on a 35° slope for 2 s", skewed_on_slope},
    {"static_and_dynamic", "A slab on a 28° slope, friction 0.6 and 0.4", static_and_dynamic},
    {"skid_to_roll", "A ball skids from 7 m/s until it rolls", skid_to_roll},
    {"rolling_resistance", "A ball rolls from 2 m/s, rolling friction 0.05", rolling_resistance},
    {"conveyor", "A slab on a belt at 1 m/s, for 2 s", conveyor},
    {"crossing_shots", "Two 0.1 m balls meet at 200 m/s each, e = 1", crossing_shots},
    {"near_miss", "A ball passes 2 mm from a box at 5 m/s", near_miss},
    {"all_at_one_point", "200 balls start at one point, for 10 s", all_at_one_point},
    {"far_from_origin", "The same slide at the origin and 1,400 km away", far_from_origin},
    {"tumbling", "A plate spins about its middle axis for 60 s", tumbling},
    {"steady_thrust", "10 N on 1,000 kg for 100 s, with sleep on", steady_thrust},
});

}  // namespace

std::span<const Case> cases() { return all_cases; }

}  // namespace throng::validation
