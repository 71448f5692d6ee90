// Contacts that move while they last: rocking, rolling and sliding.
#include <algorithm>
#include <array>

#include "bench/validation/cases.hpp"
#include "bench/validation/props.hpp"

namespace throng::validation {
namespace {

/// Set down level, it swings about its tilt of rest by as much as that tilt, and nothing can make that more.
Checks plank_on_log() {
  constexpr double log = 0.5;
  constexpr Vec3d half{0.5, 0.025, 0.15};
  constexpr double offset = 0.01;
  constexpr double tilt_of_rest = offset / (log - half.y);
  const double frequency = std::sqrt(3 * g * (log - half.y) / (squared(half.x) + 4 * squared(half.y)));
  Lab lab = open_air();
  lab.add(fixed({.shape = Capsule{log, 2}, .position = {0, -log, 0}, .orientation = turn(x_axis, 90)}));
  const BodyId plank = lab.add(box_at(half, {offset, half.y, 0}));
  lab.run_for(15);
  const double tilt = std::asin(rotate(lab.state(plank).orientation, x_axis).y);
  return {
      {"swing, over the first", std::hypot(tilt + tilt_of_rest, lab.spin(plank).z / frequency) / tilt_of_rest, 0, 1.2}};
}

constexpr int wheel_sides = 32;
constexpr double wheel_radius = 0.5;

/// It starts on the top of an edge.
BodyDefinition rolling_wheel(double speed) {
  return {.shape = regular_prism(wheel_sides, wheel_radius, wheel_radius / 2),
          .position = {0, wheel_radius, 0},
          .orientation = turn(x_axis, 90),
          .velocity = {speed, 0, 0},
          .spin = {0, 0, -speed / wheel_radius}};
}

/// Each edge lands dead, and the angular momentum about it is kept. In between, the wheel swings over that edge.
double distance_of_ideal_wheel(double speed, double seconds) {
  constexpr double angle = 2 * std::numbers::pi / wheel_sides;
  constexpr double tick = 1e-4;
  const double inertia = (2 + std::cos(angle)) / 6;  // About its axis, over mr².
  double spin = speed / wheel_radius;
  double tilt = 0;
  int landings = 0;
  for (int ticks = 0; ticks * tick < seconds && spin > 0; ++ticks) {
    spin += g / wheel_radius * std::sin(tilt) / (inertia + 1) * tick;
    tilt += spin * tick;
    if (tilt < angle / 2) continue;
    tilt -= angle;
    spin *= (inertia + std::cos(angle)) / (inertia + 1);
    ++landings;
  }
  return wheel_radius * (2 * landings * std::sin(angle / 2) + std::sin(tilt));
}

Checks hull_wheel() {
  Lab lab = with_sleep(Lab::floor(rough(1)));
  const BodyId wheel = lab.add(rolling_wheel(1.5));
  lab.run_for(32);
  return {{"distance after 32 s, m", lab.position(wheel).x, distance_of_ideal_wheel(1.5, 32), 0.5}};
}

/// A cylinder would stop after 0.75 v²/(fg). A prism also loses at each edge.
Checks barrel_stops() {
  Lab lab = with_sleep(Lab::floor({1, 1, 0.1, 0}));
  const BodyId barrel = lab.add(rolling_wheel(4));
  lab.run_for(15);
  return {{"distance, over a cylinder's", lab.position(barrel).x / (0.75 * 16 / (0.1 * g)), 0.8, 0.2}};
}

/// Whatever the friction, the angular momentum along the line from the contact to the centre of mass is constant. That
/// is Jellett's integral.
Checks tippe_top() {
  constexpr double radius = 0.015;
  constexpr double offset = 0.15 * radius;
  const Compound loaded{{Sphere{radius}}, {Sphere{radius / 2}, {0, -2 * offset, 0}, {}, 8}};
  const Quatd leaning = turn(z_axis, degrees_in(0.2));
  Lab lab = with_sleep(Lab::floor(rough(0.3)));
  const BodyId top = lab.add({.shape = loaded,
                              .position = y_axis * radius - rotate(leaning, y_axis * offset),
                              .orientation = leaning,
                              .spin = {0, 200, 0},
                              .mass = 1,
                              .inertia = Vec3d{1, 1, 1} * (0.4 * squared(radius))});
  const auto stem = [&] { return rotate(lab.state(top).orientation, y_axis); };
  const auto jellett = [&] { return dot(lab.spin(top), y_axis * radius - stem() * offset); };
  const double at_first = jellett();
  lab.run_for(4);
  return {{"share of Jellett's integral kept", jellett() / at_first, 1, 0.03},
          {"height of the ball's centre, mm", 1e3 * (lab.position(top).y + offset * stem().y), 15, 0.15},
          {"tilt, degrees", degrees_in(std::acos(std::max(stem().y, -1.0))), 180, 20}};
}

Checks swing_in_a_bowl() {
  Lab lab = open_air(frictionless());
  lab.add(fixed({.shape = Field::sphere(1).inverted()}));
  lab.add({.shape = Sphere{0.1}, .position = {0.9, 0, 0}, .mass = 1});
  lab.run_for(10);
  return {{"share of energy kept", 1 + lab.energy() / (0.9 * g), 1, 0.1}};
}

Checks chain() {
  constexpr double half_length = 0.075;
  constexpr double half_width = 0.04;
  constexpr double wire = 0.012;
  const Quatd lengthwise = turn(z_axis, 90);
  const Compound ring{{Capsule{wire, half_length}, {0, -half_width, 0}, lengthwise},
                      {Capsule{wire, half_length}, {0, half_width, 0}, lengthwise},
                      {Capsule{wire, half_width}, {-half_length, 0, 0}},
                      {Capsule{wire, half_width}, {half_length, 0, 0}}};
  Lab lab = open_air();
  std::vector<BodyId> rings;
  rings.reserve(15);
  for (int i = 0; i < 15; ++i) {
    rings.push_back(lab.add({.shape = ring,
                             .position = x_axis * (2 * (half_length - wire) * i),
                             .orientation = turn(x_axis, 90 * i),
                             .material = metal,
                             .motion = i == 0 ? Motion::fixed : Motion::dynamic}));
  }
  lab.run_for(6);
  double parted = 0;
  for (std::size_t i = 1; i < rings.size(); ++i) {
    parted +=
        length(lab.position(rings[i]) - lab.position(rings[i - 1])) > 2 * std::hypot(half_length, half_width) ? 1 : 0;
  }
  return {{"rings that have parted", parted, 0, 0}};
}

Checks tiled_floor() {
  const Vec3d ahead{std::cos(0.3), 0, std::sin(0.3)};
  Lab lab = open_air(rough(0.2));
  for (int row = -2; row < 22; ++row) {
    for (int column = -2; column < 10; ++column)
      lab.add(fixed(box_at({0.25, 0.25, 0.25}, {row / 2.0, -0.25, column / 2.0})));
  }
  const BodyId crate = lab.add({.shape = Box{{0.2, 0.2, 0.2}}, .position = {0, 0.2, 0}, .velocity = ahead * 6});
  lab.run_for(4);
  return {{"distance, m", dot(lab.position(crate), ahead), 36 / (2 * 0.2 * g), 0.09},
          {"sideways, m", dot(lab.position(crate), cross(y_axis, ahead)), 0, 0.01},
          {"turn, degrees", degrees_in(2 * std::acos(std::min(std::abs(lab.state(crate).orientation.w), 1.0))), 0, 1}};
}

/// The crate needs 2 m/s², and friction can give 4.9.
Checks turntable() {
  Lab lab = open_air();
  lab.add({.shape = Box{{10, 0.5, 10}}, .position = {0, -0.5, 0}, .spin = y_axis, .motion = Motion::kinematic});
  const BodyId crate =
      lab.add({.shape = Box{{0.25, 0.25, 0.25}}, .position = {2, 0.25, 0}, .velocity = {0, 0, -2}, .spin = y_axis});
  lab.run_for(60);
  return {{"distance from the axis, m", std::hypot(lab.position(crate).x, lab.position(crate).z), 2, 0.02}};
}

/// They turn by four radians in a step.
Checks fast_marble() {
  constexpr double radius = 0.008;
  Lab lab = open_air();
  lab.add(fixed({.shape = level_ground(100)}));
  const auto roll = [&](const Shape& shape, double z) {
    return lab.add({shape, {0, radius, z}, turn(x_axis, 90), {2, 0, 0}, {0, 0, -2 / radius}});
  };
  const BodyId marble = roll(Sphere{radius}, 0);
  const BodyId rod = roll(Capsule{radius, 8 * radius}, 1);
  lab.run_for(3);
  return {{"marble's height, mm", 1e3 * lab.position(marble).y, 8, 0.16},
          {"marble's speed, m/s", lab.velocity(marble).x, 2, 0.02},
          {"rod's height, mm", 1e3 * lab.position(rod).y, 8, 0.16},
          {"rod's speed, m/s", lab.velocity(rod).x, 2, 0.02}};
}

constexpr auto all_motion_cases = std::to_array<Case>({
    {"plank_on_log", "A plank of 1 m rocks on a log for 15 s", plank_on_log},
    {"hull_wheel", "A prism of 32 sides rolls from 1.5 m/s, friction 1", hull_wheel},
    {"barrel_stops", "The same from 4 m/s, rolling friction 0.1", barrel_stops},
    {"tippe_top", "A loaded ball of 30 mm spins at 200 rad/s, and turns over", tippe_top},
    {"swing_in_a_bowl", "A smooth ball swings from the rim of a bowl for 10 s", swing_in_a_bowl},
    {"chain", "15 steel rings of 17 cm swing down from the level", chain},
    {"tiled_floor", "A crate slides over static boxes from 6 m/s, friction 0.2", tiled_floor},
    {"turntable", "A crate rides 2 m from the axis at 1 rad/s for 60 s", turntable},
    {"fast_marble", "A marble and a rod of 16 mm roll at 2 m/s on a mesh", fast_marble},
});

}  // namespace

std::span<const Case> motion_cases() { return all_motion_cases; }

}  // namespace throng::validation
