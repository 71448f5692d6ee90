// What the tests of joints share.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include "tests/support/support.hpp"

namespace throng::test {

inline constexpr double pi = std::numbers::pi;
inline constexpr Vec3d along_x{1, 0, 0}, along_y{0, 1, 0}, along_z{0, 0, 1};
inline constexpr CollisionFilter ghost{.mask = 0};

/// Gravity, and nothing to stand on.
inline Lab open_air(const Surface& surface = {}) {
  Lab lab = Lab::space(surface);
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  return lab;
}

inline double worst_error(const World& world) {
  double worst = 0;
  for (const JointId id : world.joints().ids) worst = std::max(worst, world.joint_state(id).error);
  return worst;
}

/// The mean time between the rising zeros of `signal`, over so many periods.
inline double period_of(Lab& lab, int periods, const std::function<double()>& signal) {
  std::vector<double> zeros;
  for (double last = signal(); std::ssize(zeros) <= periods && lab.time() < 100;) {
    lab.run(1);
    const double now = signal();
    if (last < 0 && now >= 0) zeros.push_back(lab.time() - Lab::dt * now / (now - last));
    last = now;
  }
  return zeros.empty() ? 0 : (zeros.back() - zeros.front()) / periods;
}

/// Links of 1 kg that hang from the origin along `way`, on ball joints. Returns them from the top down.
inline std::vector<BodyId> add_chain(World& world, int count, const Shape& link, const Vec3d& way, double pitch,
                                     const Vec3d& top = {}) {
  std::vector<BodyId> links;
  const Vec3d across = cross(along_y, way);
  const Quatd pose = length(across) > 0 ? Quatd{1 + way.y, across.x, across.y, across.z} : Quatd{};
  for (int i = 0; i < count; ++i) {
    const BodyId last = i == 0 ? BodyId{} : links.back();
    links.push_back(world.add(
        {.shape = link, .position = top + way * ((i + 0.5) * pitch), .orientation = pose, .mass = 1, .filter = ghost}));
    world.add_joint({.a = links.back(), .b = last, .anchor = top + way * (i * pitch)});
  }
  return links;
}

/// Of any kind, between two bodies, with limits that it starts within and no source of energy.
inline JointDefinition random_joint(Random& random, const World& world, BodyId a, BodyId b) {
  const Vec3d at_a = world.state(a).position;
  const Vec3d at_b = world.state(b).position;
  const auto nudge = [&] { return rotate(random.rotation(), along_x * 0.2); };
  JointDefinition joint{.kind = static_cast<JointKind>(random.between(0, 4.999)),
                        .a = a,
                        .b = b,
                        .anchor = (at_a + at_b) / 2 + nudge(),
                        .axis = nudge()};
  if (joint.kind == JointKind::weld) return joint;
  if (joint.kind == JointKind::slider || random.between(0, 1) < 0.5) joint.limits = {-0.3, 0.4};
  if (joint.kind == JointKind::ball && random.between(0, 1) < 0.5) joint.cone = 0.7;
  if (random.between(0, 1) < 0.3) joint.friction = 0.2;
  if (random.between(0, 1) < 0.3) joint.spring = {1, 0.3};
  if (joint.kind == JointKind::distance) {
    joint.anchor = at_a + nudge();
    joint.anchor_b = at_b + nudge();
    if (joint.limits) joint.limits = {0.1, length(joint.anchor - *joint.anchor_b) + 0.2};
  }
  return joint;
}

/// A tree of random bodies and joints, which starts at `foot` and climbs.
inline std::vector<BodyId> add_random_assembly(World& world, Random& random, int count, const Vec3d& foot = {},
                                               const std::vector<MaterialId>& materials = {default_material}) {
  std::vector<BodyId> parts;
  for (int i = 0; i < count; ++i) {
    BodyDefinition body = random_body(random, materials);
    while (std::holds_alternative<Particle>(body.shape)) body = random_body(random, materials);
    body.position = foot + Vec3d{i % 2 * crowd_pitch, std::floor(i / 2.0) * crowd_pitch, 0};
    parts.push_back(world.add(body));
    if (i == 0) continue;
    const auto parent = static_cast<std::size_t>(std::max(0, i - (random.between(0, 1) < 0.5 ? 1 : 2)));
    world.add_joint(random_joint(random, world, parts.back(), parts[parent]));
  }
  return parts;
}

}  // namespace throng::test
