// What the manual's C++ examples take for granted. .ci/examples.sh makes each a member function of a class like this.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <throng/checkpoint.hpp>
#include <throng/throng.hpp>

/// Three columns of one row.
struct Column3 {
  std::array<float, 1> x{}, y{}, z{};

  operator throng::Vec3Span<float>() { return {x, y, z}; }
  operator throng::Vec3Span<const float>() const { return {x, y, z}; }
};

struct Given {
  throng::World world;
  throng::io::Scene scene{throng::World()};
  double dt = 1.0 / 60;
  throng::BodyId player = world.add({.position = {0, 0, -20}});

  std::vector<throng::BodyDefinition> definitions{{.position = {5, 1, 0}}, {.position = {7, 1, 0}}};
  std::vector<throng::Vec3d> points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::vector<throng::Vec3d> rest = points;
  std::vector<throng::SphereSweep> sweeps{{.origin = {0, 5, -20}, .direction = {0, -1, 0}}};
  throng::Vec3d eye{0, 0, -20};
  throng::Vec3d aim{0, 0, 1};
  throng::Vec3d blast{0, 0, -18};

  // For `ContactSolver`: a ball of 1 kg on the floor.
  std::array<float, 1> inverse_masses{1}, moment{250}, zero{}, gaps{}, holds{0.6F}, slides{0.4F};
  throng::Sym3Span<const float> inverse_inertias{moment, moment, moment, zero, zero, zero};
  std::array<std::uint32_t, 1> a{0}, b{throng::SolverContacts::scenery};
  Column3 velocities, spins, travels, turns, forces, normals{.y = {1}}, arms_a{.y = {-0.1F}}, arms_b;

  static void draw(throng::BodyId /*body*/, const throng::Vec3d& /*position*/) {}
  static void place_sprite(std::uint64_t /*sprite*/, const throng::BodyState& /*state*/) {}
  static void footstep(throng::MaterialId /*ground*/) {}
  static void show_load(throng::JointId /*joint*/, const throng::Vec3f& /*force*/) {}
  static void mark(throng::BodyId /*body*/, const throng::Vec3d& /*point*/, const throng::Vec3d& /*normal*/) {}
};
