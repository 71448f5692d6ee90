// What the tests of processes share.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <throng/fill.hpp>

#include "tests/support/support.hpp"

namespace throng::test {

/// A square cell about the y axis.
inline Periodic square_cell(double width) {
  return {.x = Ends{-width / 2, width / 2}, .z = Ends{-width / 2, width / 2}};
}

inline Lab with_sides(Lab lab, const Periodic& sides) {
  lab.set(&WorldSettings::periodic, sides);
  return lab;
}

inline Field box_between(const Vec3d& low, const Vec3d& high) {
  return Field::box((high - low) / 2).moved((low + high) / 2);
}

/// The shortest of an offset's images. A period of 0 stands for none.
inline Vec3d shortest(const Vec3d& offset, const Vec3d& periods) {
  const auto along = [](double part, double period) { return period > 0 ? std::remainder(part, period) : part; };
  return {along(offset.x, periods.x), along(offset.y, periods.y), along(offset.z, periods.z)};
}

inline BodyDefinition moving_as(Motion motion, BodyDefinition body) {
  body.motion = motion;
  return body;
}

/// A kinematic plate of 4 m by 4 m, whose top is at y = 0.
inline BodyDefinition tray() {
  return {.shape = Box{{2, 0.5, 2}}, .position = {0, -0.5, 0}, .motion = Motion::kinematic};
}

inline Gauge gauge_named(const World& world, std::string_view name) {
  for (const Gauge& gauge : world.gauges()) {
    if (gauge.name == name) return gauge;
  }
  throw std::out_of_range("no gauge has that name");
}

struct MeanLoad {
  Vec3d force, torque;
};

/// Runs the world for so long.
inline MeanLoad load_over(Lab& lab, std::string_view name, double seconds) {
  const Gauge before = gauge_named(lab, name);
  lab.run_for(seconds);
  const Gauge after = gauge_named(lab, name);
  return {(after.impulse - before.impulse) / seconds, (after.angular_impulse - before.angular_impulse) / seconds};
}

}  // namespace throng::test
