// Shape sweeps and penetrations, against closed forms and slow references.
#include <cmath>

#include "tests/support/exhibit.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

constexpr Capsule walker{0.25, 0.5};

BodyId add_fixed(World& world, const Shape& shape, const Vec3d& position = {}, const Quatd& orientation = {}) {
  return world.add({.shape = shape, .position = position, .orientation = orientation, .motion = Motion::fixed});
}

/// Samples of the distance from a ball about the origin, or from the floor y = 0 if it has no radius.
Field sampled_solid(double radius) {
  FieldGrid grid{.counts = {33, 33, 33}, .origin = {-4, -4, -4}, .spacing = 0.25};
  for (int i = 0; i < 33 * 33 * 33; ++i) {
    const Vec3d at = grid.origin + Vec3d{1.0 * (i % 33), 1.0 * (i / 33 % 33), std::floor(i / 1089.0)} * 0.25;
    grid.distances.push_back(static_cast<float>(radius > 0 ? length(at) - radius : at.y));
  }
  return Field::grid(grid);
}

/// Floors at y = 0, each with a wall at x = 3.
std::vector<std::pair<std::string_view, Lab>> walled_floors() {
  std::vector<std::pair<std::string_view, Lab>> floors;
  const auto lab = [&](std::string_view name) -> Lab& { return floors.emplace_back(name, Lab::space()).second; };
  Lab& planes = lab("planes");
  planes.add_plane({});
  planes.add_plane({.normal = {-1, 0, 0}, .offset = -3});
  Lab& tiles = lab("tiles");
  for (int i = -5; i < 5; ++i) add_fixed(tiles, Box{{0.35, 0.1, 3}}, {0.7 * i, -0.1, 0});
  add_fixed(tiles, Box{{0.5, 3, 3}}, {3.5, 0, 0});
  add_fixed(lab("mesh"), Mesh(cuboid({3, 3, 3}, {0, 3, 0}, 9)));
  const Field room = Field::box({3, 3, 3}).moved({0, 3, 0});
  add_fixed(lab("container"), room.inverted());
  add_fixed(lab("difference"), Field::difference(Field::box({9, 9, 9}), room));
  const Field wall = Field::cylinder(3, 0.5).turned(turn({0, 0, 1}, 90)).moved({3.5, 0, 0});
  add_fixed(lab("union"), Field::union_of({Field::half_space(), wall}));
  return floors;
}

TEST(ShapeSweeps, StopAtTheFirstTouchOfEveryPairOfShapes) {
  Random random(1);
  int hits = 0;
  for (const Kind& moving : solids) {
    for (std::size_t kind = 0; kind <= solids.size(); ++kind) {
      const double size = std::array{0.004, 1.0, 300.0}[random.below(3)];
      const Shape still =
          kind < solids.size() ? solids[kind].make(random, size) : Mesh(slow::box_surface(Vec3d{1, 0.5, 0.2} * size));
      const Exhibit exhibit(still, random, size, kind % 2 == 0 ? 0 : 1e5);
      const Figure figure(still, {}, exhibit.orientation);
      const Shape shape = moving.make(random, size);
      const Vec3d start = random.direction() * (5 * size);
      const Vec3d way = random.in_cube(-0.7, 0.7) * size - start;
      const Quatd orientation = random.rotation();
      const auto hit = exhibit.world.sweep_shape({shape, exhibit.position + start, orientation, way});
      const auto at = [&](double distance) {
        return Figure(shape, start + way * (distance / length(way)), orientation);
      };
      SCOPED_TRACE(testing::Message() << moving.name << " at " << kind);
      const double end = hit ? hit->distance : 7 * size;
      for (const double share : {0.6, 0.75, 0.9, 0.99}) EXPECT_GT(figure.distance(at(end * share)), -1e-4 * size);
      if (!hit) continue;
      ++hits;
      const Vec3d point = hit->point - exhibit.position;
      EXPECT_NEAR(figure.distance(at(end)), 0, 1e-4 * size);
      EXPECT_NEAR(figure.pieces().at(hit->part).distance(point), 0, 1e-5 * size);
      EXPECT_NEAR(at(end).distance(point), 0, 1e-4 * size);
      EXPECT_NEAR(figure.pieces().at(hit->part).distance(point + hit->normal * size), size, 1e-5 * size);
      EXPECT_LT(dot(hit->normal, way), 0);
    }
  }
  EXPECT_GT(hits, 30);
}

TEST(ShapeSweeps, MeetEdgesAsGeometrySays) {
  const Field block = Field::box({1, 1, 1});
  for (const Shape& step :
       std::vector<Shape>{Box{{1, 1, 1}}, Hull(slow::box_surface({1, 1, 1})), Mesh(cuboid({1, 1, 1}, {}, 3)), block}) {
    Lab lab = Lab::space();
    const BodyId id = add_fixed(lab, step);
    // The cap comes down 0.15 m beside the edge: a triangle of 3, 4 and 5.
    ShapeSweep sweep{.shape = walker, .position = {1.15, 5, 0.1}, .direction = {0, -2, 0}};
    const CastHit hit = lab.sweep_shape(sweep).value();
    EXPECT_EQ(hit.body, id);
    EXPECT_NEAR(hit.distance, 5 - 1.7, 1e-5);
    EXPECT_TRUE(near(hit.normal, {0.6, 0.8, 0}, 2e-5));
    EXPECT_TRUE(near(hit.point, {1, 1, 0.1}, 1e-6));
    sweep.skin = 0.04;
    EXPECT_NEAR(lab.sweep_shape(sweep).value().distance, 5 - 1.7 - 0.04 / 0.8, 1e-5);
    sweep.max_distance = 3.24;
    EXPECT_FALSE(lab.sweep_shape(sweep));

    // A cube's lowest edge crosses the block's upper one.
    const Quatd tilt = turn({0, 0, 1}, -45) * turn({1, 0, 0}, 45);
    const CastHit crossed = lab.sweep_shape({Box{}, {4, 4, 0.2}, tilt, {-1, -1, 0}}).value();
    EXPECT_NEAR(crossed.distance, 3 * std::sqrt(2) - std::sqrt(0.5), 1e-6);
    EXPECT_TRUE(near(crossed.normal, {std::sqrt(0.5), std::sqrt(0.5), 0}, 1e-6));
    EXPECT_TRUE(near(crossed.point, {1, 1, 0.2}, 1e-5));
  }
}

TEST(ShapeSweeps, SlideOverFloorsAndTheirSeams) {
  for (const auto& [name, lab] : walled_floors()) {
    for (const Shape& shape :
         {Shape(walker), Shape(Box{{0.25, 0.75, 0.25}}), Shape(Hull(slow::box_surface({0.25, 0.75, 0.25})))}) {
      for (const double gap : {0.0, 0.004}) {
        SCOPED_TRACE(testing::Message() << name << ", shape " << shape.index() << ", gap " << gap);
        ShapeSweep sweep{.shape = shape, .position = {-2, 0.75 + gap, 0.1}, .direction = {1, 0, 0}, .skin = 0.01};
        const CastHit wall = lab.sweep_shape(sweep).value();
        EXPECT_NEAR(wall.distance, 5 - 0.25 - 0.01, 1e-5);
        EXPECT_TRUE(near(wall.normal, {-1, 0, 0}, 1e-5));
        sweep.max_distance = 1;
        sweep.direction = {1, 0.01, 0.3};
        EXPECT_FALSE(lab.sweep_shape(sweep));
        sweep.direction = {1, -0.3, 0.3};
        const CastHit floor = lab.sweep_shape(sweep).value();
        EXPECT_EQ(floor.distance, 0);
        EXPECT_TRUE(near(floor.normal, {0, 1, 0}, 1e-5));
        EXPECT_NEAR(floor.point.y, 0, 1e-5);
      }
    }
  }
}

TEST(ShapeSweeps, LeaveAnOverlapByItsPenetration) {
  for (const auto& [name, lab] : walled_floors()) {
    for (const Shape& shape : {Shape(walker), Shape(Box{{0.25, 0.75, 0.25}})}) {
      SCOPED_TRACE(testing::Message() << name << ", shape " << shape.index());
      OverlapQuery query{.shape = shape, .position = {2.8, 0.65, 0.1}};
      const Penetration floor = lab.penetrations(query).at(0);
      // A box's edge leaves the edge of a hollow in one move.
      const bool across = (name == "difference" || name == "container") && std::holds_alternative<Box>(shape);
      EXPECT_NEAR(floor.depth, across ? std::hypot(0.1, 0.05) : 0.1, 1e-6);
      if (across) continue;
      EXPECT_TRUE(near(floor.normal, {0, 1, 0}, 1e-6));
      EXPECT_NEAR(floor.point.y, 0, 1e-6);
      EXPECT_EQ(lab.sweep_shape({shape, query.position, {}, {0, -1, 0}}).value().distance, 0);
      query.position += floor.normal * (floor.depth + 1e-4);
      const Penetration wall = lab.penetrations(query).at(0);
      EXPECT_NEAR(wall.depth, 0.05, 1e-6);
      EXPECT_TRUE(near(wall.normal, {-1, 0, 0}, 1e-6));
      EXPECT_FALSE(lab.sweep_shape({shape, query.position, {}, {-1, 0, 0}, 1}));
      query.position += wall.normal * (wall.depth + 1e-4);
      EXPECT_TRUE(lab.penetrations(query).empty());
    }
  }
}

TEST(Penetrations, AreTheShortestWayOut) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const auto make = [&](const Vec3d& position) {
      return BodyDefinition{.shape = solids[random.below(5)].make(random, 1),
                            .position = position,
                            .orientation = trial % 5 == 0 ? Quatd{} : random.rotation()};
    };
    const BodyDefinition still = make({});
    const BodyDefinition probe = make(trial % 4 == 0 ? Vec3d{} : random.in_cube(-0.1, 0.1));
    Lab lab = Lab::space();
    add_fixed(lab, still.shape, {}, still.orientation);
    const Penetration found = lab.penetrations({probe.shape, probe.position, probe.orientation}).at(0);
    const auto extent = [](const BodyDefinition& body, const Vec3d& way) {
      double most = -endless;
      const Figure figure(body.shape, body.position, body.orientation);
      for (const auto& corners : figure.pieces()[0].triangles) {
        for (const Vec3d& corner : corners) most = std::max(most, dot(corner, way) + figure.pieces()[0].radius);
      }
      return most;
    };
    const auto way_out = [&](const Vec3d& way) { return extent(still, way) + extent(probe, -way); };
    ASSERT_NEAR(way_out(found.normal), found.depth, 1e-6) << trial;
    ASSERT_NEAR(Figure(still.shape, {}, still.orientation).distance(found.point), 0, 1e-5) << trial;
    for (int i = 0; i < 30; ++i) {
      const Vec3d way = found.normal + random.direction() * (i < 10 ? 0.02 : 3);
      ASSERT_GT(way_out(way / length(way)), found.depth - 1e-6) << trial;
    }
  }
}

TEST(ShapeSweeps, MeetCurvedFields) {
  const auto drop = [](const Field& field, const Shape& shape, const Vec3d& from, const Quatd& orientation = {}) {
    Lab lab = Lab::space();
    add_fixed(lab, field);
    return lab.sweep_shape({shape, from, orientation, {0, -1, 0}});
  };
  const Quatd lying = turn({0, 0, 1}, 90);
  EXPECT_NEAR(drop(Field::torus(1, 0.1), Box{}, {1.1, 3, 0.1}).value().distance, 2.4, 1e-3);
  EXPECT_NEAR(drop(Field::torus(1, 0.1), walker, {1.13, 3, 0}, lying).value().distance, 2.65, 1e-4);
  EXPECT_FALSE(drop(Field::torus(1, 0.1), Box{}, {0, 3, 0}));
  EXPECT_NEAR(drop(Field::cone(1, 0, 1), Box{}, {0.2, 3, 0.1}).value().distance, 1.5, 1e-6);
  EXPECT_NEAR(drop(Field::cylinder(1, 1), walker, {1.15, 3, 0}).value().distance, 1.3, 1e-5);
  EXPECT_NEAR(drop(Field::sphere(3).inverted(), Box{}, {}).value().distance, std::sqrt(8.5) - 0.5, 1e-5);
  EXPECT_NEAR(drop(sampled_solid(2), Box{}, {0.13, 3.5, 0.2}).value().distance, 1, 0.01);

  Lab terrain = Lab::space();
  add_fixed(terrain, sampled_solid(0));
  EXPECT_FALSE(terrain.sweep_shape({walker, {0, 0.75, 0}, {}, {1, 0, 0}, 0.5}));
  EXPECT_NEAR(terrain.sweep_shape({walker, {0, 1.75, 0}, {}, {1, -1, 0}}).value().distance, std::sqrt(2), 1e-3);
}

TEST(ShapeSweeps, CrossPeriodicSides) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::periodic, {.x = Ends{0, 10}});
  const BodyId id = lab.add(cube({0.25, 0, 0}));
  const CastHit hit = lab.sweep_shape({walker, {22, 0, 0}, {}, {1, 0, 0}}).value();
  EXPECT_EQ(hit.body, id);
  EXPECT_NEAR(hit.distance, 7.5, 1e-6);
  EXPECT_NEAR(hit.point.x, 9.75, 1e-6);
  EXPECT_NEAR(lab.sweep_shape({walker, {2, 0, 8.75}, {}, {3.5, 0, -1}}).value().point.z, 0.5, 0.5);
  EXPECT_NEAR(lab.penetrations({walker, {9.6, 0, 0}}).at(0).depth, 0.1, 1e-6);
}

TEST(ShapeSweeps, FindWhatEachBodyAloneGivesOnThreads) {
  Random random(3);
  Lab lab = Lab::space();
  lab.set(&WorldSettings::threads, 2);
  const std::vector<BodyDefinition> crowd = random_crowd(random, 30, 3, std::array{MaterialId{}});
  lab.add(crowd);
  std::vector<ShapeSweep> sweeps;
  for (int i = 0; i < 200; ++i) {
    const Vec3d start = random.direction() * 6 + Vec3d{0, 2, 0};
    sweeps.push_back(
        {solids[random.below(6)].make(random, 0.3), start, random.rotation(), random.in_cube(0, 2) - start});
  }
  const auto hits = lab.sweep_shapes(sweeps);
  std::vector<double> nearest(sweeps.size(), endless);
  for (const BodyDefinition& body : crowd) {
    Lab alone = Lab::space();
    alone.add(body);
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
      if (const auto hit = alone.sweep_shape(sweeps[i])) nearest[i] = std::min(nearest[i], hit->distance);
    }
  }
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    EXPECT_EQ(hits[i] ? hits[i]->distance : endless, nearest[i]) << i;
    EXPECT_EQ(hits[i], lab.sweep_shape(sweeps[i]));
  }
}

TEST(ShapeSweeps, ObeyFiltersAndRefuseBadInput) {
  Lab lab = Lab::floor();
  const MaterialId material = lab.add_material({.name = "felt"});
  const BodyId id = lab.add({.shape = Box{}, .position = {0, 2, 0}, .material = material});
  const std::array points{Vec3d{-0.1, 0, 0}, Vec3d{0.1, 0, 0}};
  ShapeSweep sweep{.shape = PointSet(points, 0.25), .position = {0, 5, 0}, .direction = {0, -1, 0}};
  EXPECT_NEAR(lab.sweep_shape(sweep).value().distance, 2.25, 1e-6);
  EXPECT_NEAR(lab.sweep_shape({Particle{}, {0, 5, 0}, {}, {0, -1, 0}}).value().distance, 2.5, 1e-6);
  EXPECT_EQ(lab.sweep_shape(sweep).value().material, material);
  sweep.filter.ignore = id;
  EXPECT_TRUE(lab.sweep_shape(sweep).value().plane);
  sweep.filter = {.mask = 2};
  EXPECT_FALSE(lab.sweep_shape(sweep));

  const auto refuses_second = [&](std::string_view word, const ShapeSweep& bad) {
    return refuses(lab, {"sweep 1", word}, [&] { static_cast<void>(lab.sweep_shapes(std::array{sweep, bad})); });
  };
  EXPECT_TRUE(refuses_second("direction", {}));
  EXPECT_TRUE(refuses_second("skin", {.direction = {1, 0, 0}, .skin = -1}));
  EXPECT_TRUE(refuses_second("max_distance", {.direction = {1, 0, 0}, .max_distance = -1}));
  EXPECT_TRUE(refuses_second("position", {.position = {NAN, 0, 0}, .direction = {1, 0, 0}}));
  EXPECT_TRUE(refuses_second("mesh or field", {.shape = Field::sphere(1), .direction = {1, 0, 0}}));
  EXPECT_TRUE(refuses(lab, {"radius"}, [&] { static_cast<void>(lab.penetrations({.shape = Sphere{-1}})); }));
}

}  // namespace
}  // namespace throng::test
