// Meshes, against mechanics and against the planes that they imitate.
#include <algorithm>
#include <limits>

#include "tests/support/props.hpp"

namespace throng::test {
namespace {

/// 50 m by 8 m, in triangles of 0.25 m.
Triangles runway() {
  return sheet(200, 32, [](double u, double v) { return Vec3d{25 * u, 0, 4 * v}; });
}

/// Tiles whose vertices do not meet, wound both ways.
Triangles patchwork() {
  Triangles surface;
  for (std::uint32_t tile = 0; tile < 25; ++tile) {
    const double side = tile % 2 == 0 ? 4 : -4;
    append(surface, sheet(1 + tile % 4, 3 + tile * 7 % 11,
                          [&](double u, double v) { return Vec3d{2.0 * tile - 24 + u, 0, side * v}; }));
  }
  return surface;
}

TEST(Mesh, JoinsVerticesAndMendsWinding) {
  Triangles surface = cuboid({1, 2, 3}, {5e6, 0, 0}, 2);
  surface.indices.push_back(surface.indices[3]);
  surface.indices.push_back({0, 0, 1});
  const Mesh mesh(surface);
  EXPECT_EQ(mesh.triangles().vertices.size(), 26U);
  EXPECT_EQ(mesh.triangles().indices.size(), 48U);
  ASSERT_TRUE(mesh.closed());
  EXPECT_NEAR(mesh.mass_properties().volume, 48, 1e-9);
  EXPECT_TRUE(near(mesh.mass_properties().centre, {5e6, 0, 0}, 1e-8));
  EXPECT_NEAR(mesh.mass_properties().inertia.xx, 48 * (16 + 36) / 12.0, 1e-8);
}

TEST(Mesh, AShellInsideAnotherIsAHollow) {
  Triangles surface = cuboid({1, 1, 1});
  append(surface, cuboid({2, 2, 2}));
  append(surface, cuboid({0.5, 0.5, 0.5}, {7, 0, 0}));
  EXPECT_NEAR(Mesh(surface).mass_properties().volume, 64 - 8 + 1, 1e-9);
}

TEST(Mesh, RefusesBadInput) {
  World world;
  const auto refused = [&](const Triangles& surface, std::string_view word) {
    return refuses(world, {"mesh", word}, [&] { static_cast<void>(Mesh(surface).mass_properties()); });
  };
  const std::vector<Vec3d> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  EXPECT_TRUE(refused({}, "no triangle"));
  EXPECT_TRUE(refused({corners, {{0, 1, 3}}}, "index 3"));
  EXPECT_TRUE(refused({corners, {{0, 1, 2}}}, "open"));
  EXPECT_TRUE(refused({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}, "area"));
  EXPECT_TRUE(refused({{{0, 0, 0}, {1, std::numeric_limits<double>::quiet_NaN(), 0}}, {}}, "vertex 1"));
  EXPECT_TRUE(refuses(world, {"motion", "mesh"}, [&] { world.add({.shape = Mesh(cuboid({1, 1, 1}))}); }));
}

TEST(Mesh, ABallRollsOverSeamsWithoutABump) {
  for (const Triangles& surface : {runway(), patchwork()}) {
    for (const double radius : {0.05, 0.5}) {
      for (const Vec3d& velocity : {Vec3d{10, 0, 0}, Vec3d{9.95, 0, 1}}) {
        Lab lab = scenery(surface);
        const BodyId id = lab.add({.shape = Sphere{radius}, .position = {-20, radius, -2}});
        lab.run(30);
        lab.set_state(id, {lab.position(id), {}, velocity, cross({0, 1, 0}, velocity) / radius});
        double bump = 0;
        for (int step = 0; step < 240; ++step) {
          lab.run(1);
          bump = std::max(bump, std::abs(lab.velocity(id).y));
        }
        EXPECT_LT(bump, 1e-3) << radius;
        EXPECT_TRUE(near(lab.velocity(id), velocity, 1e-3)) << radius;
      }
    }
  }
}

TEST(Mesh, EveryShapeSlidesOverSeamsAsOnAPlane) {
  for (const Triangles& surface : {runway(), patchwork()}) {
    for (const auto& [name, shape] : convex_and_compound()) {
      for (const double speed : {0.5, 10.0}) {
        Lab lab = scenery(surface, frictionless());
        const BodyId id = lab.add({.shape = shape, .position = {-20, 0.5, 0}, .orientation = turn({0, 1, 0}, 20)});
        lab.run(30);
        const Vec3d velocity{speed, 0, speed / 20};
        lab.set_velocities({{id}}, {{velocity}});
        double bump = 0;
        for (int step = 0; step < 90; ++step) {
          lab.run(1);
          bump = std::max(bump, length(lab.velocity(id) - velocity));
        }
        EXPECT_LT(bump, 5e-3) << name << " at " << speed;
      }
    }
  }
}

/// Levels are built of pieces, which may be open sheets or closed solids.
TEST(Mesh, EveryShapeSlidesFromOneMeshOntoTheNext) {
  const Triangles open = sheet(2, 3, [](double u, double v) { return Vec3d{u, 0, 3 * v}; });
  for (const Triangles& tile : {open, cuboid({1, 0.5, 3}, {0, -0.5, 0})}) {
    for (const auto& [name, shape] : convex_and_compound()) {
      for (const auto& [speed, yaw] :
           {std::pair(0.05, 0.0), std::pair(0.05, 20.0), std::pair(3.0, 0.0), std::pair(3.0, 20.0)}) {
        Lab lab = scenery(tile, frictionless());
        for (const double x : {-2, 2, 4, 6})
          lab.add({.shape = Mesh(tile), .position = {x, 0, 0}, .motion = Motion::fixed});
        const Quatd heading = turn({0, 1, 0}, yaw);
        const double front = reach({.shape = Box{{0.7, 0.5, 0.6}}, .orientation = heading}, {1, 0, 0});
        const BodyId id = lab.add({.shape = shape,
                                   .position = {0.97 - (name == "box" || name == "hull" ? front : 0), 0.5, 0},
                                   .orientation = heading});
        lab.run(20);
        lab.set_velocities({{id}}, {{{speed, 0, 0}}});
        lab.run(70);
        EXPECT_TRUE(near(lab.velocity(id), {speed, 0, 0}, 2e-3)) << name << " at " << speed << ", turned by " << yaw;
      }
    }
  }
}

TEST(Mesh, APlankSlidesAlongARidgeAndOverPeaksWithItsEndsInTheAir) {
  const Triangles roofs =
      sheet(8, 1, [](double u, double v) { return Vec3d{4 * u, -std::abs(std::sin(radians(360 * u))), 6 * v}; });
  const Triangles spikes = sheet(24, 24, [](double u, double v) {
    return Vec3d{6 * u, -std::abs(std::sin(radians(1080 * u))) - std::abs(std::sin(radians(1080 * v))), 6 * v};
  });
  for (const Triangles& surface : {roofs, spikes}) {
    for (const Shape& shape : {Shape(Box{{2.6, 0.1, 1.8}}), Shape(Hull(cuboid({2.6, 0.1, 1.8})))}) {
      Lab lab = scenery(surface, frictionless());
      const BodyId id = lab.add({.shape = shape, .position = {0.1, 0.1, -2}, .orientation = turn({0, 1, 0}, 10)});
      lab.run(20);
      lab.set_velocities({{id}}, {{{0, 0, 2}}});
      lab.run(100);
      EXPECT_TRUE(near(lab.velocity(id), {0, 0, 2}, 5e-3)) << shape.index();
      EXPECT_NEAR(lab.position(id).y, 0.1, 1e-3) << shape.index();
    }
  }
}

TEST(Mesh, AWallThatStandsOnTheFloorStopsWhatSlidesIntoIt) {
  for (const auto& [name, shape] : convex_and_compound()) {
    for (const double speed : {0.3, 5.0}) {
      Triangles room = sheet(3, 3, [](double u, double v) { return Vec3d{4 * u, 0, 4 * v}; });
      append(room, sheet(2, 5, [](double u, double v) { return Vec3d{1.5, 1 + u, 4 * v}; }));
      Lab lab = scenery(room, frictionless());
      Lab planes = Lab::floor(frictionless());
      planes.add_walls(3);
      const BodyDefinition body{.shape = shape, .position = {0, 0.5, 0.3}, .velocity = {speed, 0, 0}};
      const BodyId id = lab.add(body);
      const BodyId twin = planes.add(body);
      lab.run_for(1.5 / speed);
      planes.run_for(1.5 / speed);
      EXPECT_TRUE(near(lab.position(id), planes.position(twin), 0.02)) << name << " at " << speed;
      EXPECT_TRUE(near(lab.velocity(id), planes.velocity(twin), 0.02 * speed)) << name << " at " << speed;
    }
  }
}

TEST(Mesh, ABodyThatBeginsHalfSunkInRoughGroundComesOutOnTop) {
  Random random(4);
  const Triangles ground =
      sheet(24, 24, [&](double u, double v) { return Vec3d{5 * u, random.between(-0.1, 0.1), 5 * v}; });
  for (const auto& [name, shape] : convex_and_compound()) {
    Lab lab = scenery(ground, rough(0.5), {});
    for (int trial = 0; trial < 8; ++trial) {
      const Vec3d place{random.between(-2, 2), 0.35, random.between(-2, 2)};
      const BodyId id = lab.add({.shape = shape, .position = place, .orientation = turn({0, 1, 0}, 50 * trial)});
      lab.run(90);
      EXPECT_GT(lab.position(id).y, 0.4) << name << ' ' << trial;
      EXPECT_LT(lab.overlap_statistics().max, 0.01) << name << ' ' << trial;
      EXPECT_LT(lab.speed(id), 0.01) << name << ' ' << trial;
      lab.remove(id);
    }
  }
}

/// With no friction, flat ground can push only upward, however a body lands on its seams.
TEST(Mesh, ATumblingBodyKeepsItsWayOverFlatGround) {
  std::vector<Sample> shapes = convex_and_compound();
  shapes.push_back({"plate", Box{{0.5, 0.02, 0.4}}});
  const Triangles slivers = sheet(300, 1, [](double u, double v) { return Vec3d{8 * u, 0, 4 * v}; });
  Random random(2);
  for (const Triangles& surface : {runway(), patchwork(), slivers}) {
    Lab lab = scenery(surface, frictionless(0.3));
    for (const auto& [name, shape] : shapes) {
      const Vec3d velocity{random.between(-4, 4), -random.between(0, 6), random.between(-2, 2)};
      const BodyId id = lab.add({.shape = shape,
                                 .position = {0, 1.2, 0},
                                 .orientation = random.rotation(),
                                 .velocity = velocity,
                                 .spin = random.in_cube(-5, 5)});
      lab.run(60);
      EXPECT_TRUE(near(lab.velocity(id), {velocity.x, lab.velocity(id).y, velocity.z}, 1e-4)) << name;
      EXPECT_GT(lab.position(id).y, 0) << name;
      lab.remove(id);
    }
  }
}

TEST(Mesh, BodiesSwingInAPipeAndKeepToTheirLane) {
  const Triangles pipe =
      sheet(128, 8, [](double u, double v) { return Vec3d{4 * std::sin(u), -4 * std::cos(u), 4 * v}; });
  for (const auto& [name, shape] : convex_and_compound()) {
    Lab lab = scenery(pipe, frictionless());
    const Quatd side = turn({0, 0, 1}, 40);
    const BodyId id =
        lab.add({.shape = shape, .position = rotate(side, {0, -3.41, 0.1}), .orientation = side, .mass = 1});
    const double energy = lab.energy();
    lab.run(110);
    EXPECT_NEAR(lab.velocity(id).z, 0, 1e-3) << name;
    EXPECT_LT(lab.energy(), energy) << name;
    EXPECT_LT(lab.position(id).x, -0.9 * 3.41 * std::sin(radians(40))) << name;
  }
}

TEST(Mesh, ABoxSlidesOffATableOrRestsOnItsRim) {
  for (const double overhang : {-0.1, 0.1}) {
    Lab lab = scenery(cuboid({2, 1, 2}, {0, -1, 0}, 8));
    const BodyId id = lab.add(cube({2 + overhang, 0.5, 0.1}));
    lab.run(90);
    EXPECT_EQ(lab.position(id).y > 0.499, overhang < 0) << lab.position(id);
  }
  Lab lab = scenery(cuboid({2, 1, 2}, {0, -1, 0}, 8), frictionless());
  const BodyId id =
      lab.add({.shape = Box{}, .position = {0, 0.5, 0}, .orientation = turn({0, 1, 0}, 30), .velocity = {5, 0, 0}});
  lab.run(50);
  EXPECT_NEAR(lab.velocity(id).x, 5, 0.05);
  EXPECT_LT(lab.position(id).y, 0);
}

TEST(Mesh, NothingIsCrushedThrough) {
  std::vector<Sample> shapes = convex_and_compound();
  shapes.push_back({"plate", Box{{0.5, 0.02, 0.4}}});
  for (const auto& [name, shape] : shapes) {
    Lab lab = scenery(sheet(8, 8, [](double u, double v) { return Vec3d{40 * u, 0, 40 * v}; }));
    const BodyId id = lab.add({.shape = shape, .position = {0.1, 0.5, 0.2}, .mass = 1});
    const BodyId weight =
        lab.add({.shape = Box{{2, 2, 2}}, .position = {0, 3.1, 0}, .velocity = {0, -10, 0}, .mass = 1e5});
    lab.run(12);
    lab.remove(weight);
    lab.run(30);
    EXPECT_GT(lab.position(id).y, 0) << name;
  }
}

TEST(Mesh, ATumblingCrateLosesNoneOfItsLoad) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  const Vec3d site{1e6, 0, -3e6};
  const BodyId crate = lab.add({.shape = Mesh(cuboid({3.5, 3.5, 3.5}, {}, 3)),
                                .position = site,
                                .velocity = {4, 0, 0},
                                .spin = {0.5, 0, 6},
                                .motion = Motion::kinematic});
  const std::vector<Sample> shapes = convex_and_compound();
  Random random(7);
  std::vector<BodyId> load;
  for (std::size_t i = 0; i < 27; ++i) {
    const Vec3<std::size_t> cell{i % 3, i / 3 % 3, i / 9};
    const Vec3d place{static_cast<double>(cell.x) - 1, static_cast<double>(cell.y) - 1,
                      static_cast<double>(cell.z) - 1};
    load.push_back(
        lab.add({.shape = shapes[i % 5].shape, .position = site + place * 2.2, .orientation = random.rotation()}));
  }
  lab.run(150);
  for (const BodyId id : load) EXPECT_LT(length(lab.position(id) - lab.position(crate)), 6) << id;
}

TEST(Mesh, ShapesComeToRestOnRoughGround) {
  Random random(3);
  Lab lab =
      scenery(sheet(40, 10, [&](double u, double v) { return Vec3d{8 * u, random.between(-0.003, 0.003), 2 * v}; }),
              {0.6, 0.6, 0.1, 0});
  lab.set(&WorldSettings::sleep, true);
  const std::vector<Sample> shapes = convex_and_compound();
  std::vector<BodyId> ids;
  for (double x = -6; const auto& [name, shape] : shapes) {
    ids.push_back(lab.add({.shape = shape, .position = {x, 0.55, 0}, .orientation = turn({0.6, 0.8, 0}, 5)}));
    x += 3;
  }
  lab.run(180);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    EXPECT_TRUE(lab.asleep(ids[i])) << shapes[i].name << " moves at " << lab.speed(ids[i]);
    EXPECT_NEAR(lab.position(ids[i]).y, 0.5, 0.004) << shapes[i].name;
  }
}

TEST(Mesh, AFoilThatSpinsWildlyStaysInAClosedMesh) {
  Lab lab = scenery(cuboid({1, 1, 1}), rough(0.3, 0.6));
  Random random(5);
  for (int shot = 0; shot < 20; ++shot) {
    const BodyId id = lab.add(
        {.shape = Box{{0.05, 0.002, 0.04}}, .orientation = random.rotation(), .velocity = random.direction() * 1000.0});
    lab.run(25);
    const Vec3d at = lab.position(id);
    EXPECT_LT(std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}), 1) << shot;
    lab.remove(id);
  }
}

TEST(Mesh, AFunnelKeepsADeepPileOfGrains) {
  constexpr double width = 0.012;
  Lab lab = scenery(sheet(24, 2, [](double u, double v) {
    const double radius = v < 0 ? 0 : width;
    return Vec3d{radius * std::cos(radians(180 * u)), v > 0 ? 2 : radius, radius * std::sin(radians(180 * u))};
  }));
  Random random(6);
  std::vector<BodyId> grains;
  for (int layer = 0; layer < 40; ++layer) {
    for (const Vec3d& place : {Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}, Vec3d{0, 0, 1}, Vec3d{0, 0, -1}}) {
      const Vec3d site = Vec3d{0, 4.0 + layer, 0} + place + random.in_cube(-0.02, 0.02);
      grains.push_back(lab.add({.shape = Sphere{0.002}, .position = site * 0.005}));
    }
  }
  lab.run(30);
  for (const BodyId id : grains) {
    const Vec3d at = lab.position(id);
    EXPECT_LT(std::hypot(at.x, at.z), std::min(at.y, width)) << id;
  }
}

TEST(Mesh, AnElasticBallBouncesOffSeamsLikeAMirror) {
  Lab lab = scenery(runway(), frictionless(1), {});
  Random random(5);
  for (int shot = 0; shot < 100; ++shot) {
    const Vec3d velocity{random.between(-30, 30), -random.between(1, 30), random.between(-5, 5)};
    const BodyId id =
        lab.add({.shape = Sphere{0.2}, .position = {random.between(-1, 1), 0.25, 0}, .velocity = velocity});
    lab.run(5);
    EXPECT_TRUE(near(lab.velocity(id), {velocity.x, -velocity.y, velocity.z}, 1e-3 * length(velocity))) << shot;
    lab.remove(id);
  }
}

TEST(Mesh, ShapesComeToRestInValleysAndSleep) {
  for (const double slope : {0.03, 0.8}) {
    for (const auto& [name, shape] : convex_and_compound()) {
      const Triangles valley =
          sheet(12, 9, [&](double u, double v) { return Vec3d{3 * v, slope * std::abs(3 * u), 3 * u}; });
      Lab lab = scenery(valley);
      lab.set(&WorldSettings::sleep, true);
      const BodyId id = lab.add({.shape = shape, .position = {0.1, 0.52 + 0.6 * slope, 0}, .mass = 2});
      lab.run(240);
      EXPECT_TRUE(lab.asleep(id)) << name << " in " << slope << " moves at " << lab.speed(id);
      Vec3d force;
      for (const Contact& contact : lab.contacts()) force += contact.impulse / Lab::dt;
      EXPECT_TRUE(near(force, {0, -2 * g, 0}, 0.2)) << name;
      EXPECT_EQ(lab.touching_pairs(), 1U) << name;
    }
  }
}

TEST(Mesh, FastBodiesStayInAClosedMesh) {
  std::vector<Sample> shapes = convex_and_compound();
  shapes.push_back({"particle", Particle{}});
  Random random(9);
  for (const auto& [name, shape] : shapes) {
    for (int shot = 0; shot < 6; ++shot) {
      Lab lab = scenery(cuboid({4, 3, 5}, {}, 4), rough(0.3, 0.8));
      const BodyId id =
          lab.add({.shape = shape, .orientation = random.rotation(), .velocity = random.in_cube(-300, 300), .mass = 1});
      const double energy = lab.energy();
      lab.run(40);
      const Vec3d at = lab.position(id);
      EXPECT_TRUE(std::abs(at.x) < 4 && std::abs(at.y) < 3 && std::abs(at.z) < 5) << name << " is at " << at;
      EXPECT_LT(lab.energy(), energy) << name;
    }
  }
}

TEST(Mesh, ANearMissIsNotDeflected) {
  Lab lab = scenery(cuboid({1, 1, 1}, {}, 2), {}, {});
  const BodyId id = lab.add(ball({-4, 1.36, 1.36}, {100, 0, 0}));
  lab.run(6);
  EXPECT_TRUE(near(lab.velocity(id), {100, 0, 0}, 1e-6));
}

TEST(Mesh, ATurntableCarriesWhatLiesOnIt) {
  for (const Shape& shape : {Shape(Box{}), Shape(Hull(cuboid({0.5, 0.5, 0.5})))}) {
    Lab lab = Lab::space(rough(1));
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    const Vec3d axle{1e6, 0, 0};
    lab.add({.shape = Mesh(sheet(9, 9, [](double u, double v) { return Vec3d{4 * u, 0, 4 * v}; })),
             .position = axle,
             .spin = {0, 0.5, 0},
             .motion = Motion::kinematic});
    const BodyId id =
        lab.add({.shape = shape, .position = axle + Vec3d{2, 0.5, 0}, .velocity = {0, 0, -1}, .spin = {0, 0.5, 0}});
    lab.run(120);
    EXPECT_TRUE(near(lab.position(id) - axle, {2 * std::cos(1.0), 0.5, -2 * std::sin(1.0)}, 0.02));
  }
}

TEST(Mesh, GrainsRestOnAMeshInSurveyCoordinates) {
  const Vec3d site{5e5, 120, 5e6};
  Lab lab = scenery(sheet(20, 20, [&](double u, double v) { return site + Vec3d{u, 0, v}; }));
  const BodyId grain = lab.add({.shape = Sphere{0.002}, .position = site + Vec3d{0.1, 0.01, 0.3}});
  const BodyId chip = lab.add({.shape = Box{{0.002, 0.002, 0.002}}, .position = site + Vec3d{0.3, 0.01, 0.3}});
  lab.run(60);
  EXPECT_TRUE(near(lab.position(grain) - site, {0.1, 0.002, 0.3}, 1e-4));
  EXPECT_TRUE(near(lab.position(chip) - site, {0.3, 0.002, 0.3}, 1e-4));
}

TEST(GeometryThreads, APileOnAMeshHasTheSameBitsEverywhere) {
  const Mesh bowl(sheet(30, 30, [](double u, double v) { return Vec3d{25 * u, 2 * (u * u + v * v) - 4, 25 * v}; }));
  const std::vector<Sample> shapes = convex_and_compound();
  const auto run = [&](Isa isa, int threads) {
    World world({.threads = threads, .isa = isa});
    world.add({.shape = bowl, .spin = {0, 0.1, 0}, .motion = Motion::kinematic});
    Random random(1);
    for (int i = 0; i < 1100; ++i) {  // More than one tile.
      const int row = i / 20 % 20;
      const int layer = i / 400;
      world.add({.shape = shapes[random.below(shapes.size())].shape,
                 .position = {1.6 * (i % 20) - 15, 1.2 * layer - 2.5, 1.6 * row - 15},
                 .orientation = random.rotation(),
                 .velocity = {0, -5, 0}});
    }
    for (int step = 0; step < 12; ++step) world.step(Lab::dt);
    return world.hash();
  };
  EXPECT_TRUE(has_same_bits_everywhere(run));
}

}  // namespace
}  // namespace throng::test
