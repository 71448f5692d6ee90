// Making and sampling distance fields.
#include <array>
#include <limits>

#include <throng/geometry.hpp>

#include "tests/support/solids.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

FieldGrid samples_of(const Solid& solid, std::size_t count, double half_width) {
  FieldGrid grid{{count, count, count}, Vec3d{1, 1, 1} * -half_width, 2 * half_width / static_cast<double>(count - 1)};
  for (std::size_t i = 0; i < count * count * count; ++i) {
    const std::size_t row = i / count;
    const std::size_t layer = row / count;
    const Vec3d cell{static_cast<double>(i % count), static_cast<double>(row % count), static_cast<double>(layer)};
    grid.distances.push_back(static_cast<float>(solid.distance(grid.origin + cell * grid.spacing)));
  }
  return grid;
}

TEST(Field, PrimitivesGiveTheDistanceAndTheWayToTheSurfaceUnderAnyTransform) {
  Random random(1);
  for (const auto& [name, field, distance] : primitive_solids()) {
    for (int trial = 0; trial < 10; ++trial) {
      const Quatd rotation = random.rotation();
      const Vec3d offset = random.in_cube(-1e5, 1e5);
      const double scale = std::pow(10, random.between(-1, 2));
      const Field placed = field.scaled(scale).turned(rotation).moved(offset);
      for (int i = 0; i < 30; ++i) {
        const Vec3d local = random.in_cube(-3, 3);
        const Vec3d point = offset + rotate(rotation, local * scale);
        ASSERT_NEAR(placed.distance(point) / scale, distance(local), 1e-5) << name << " at " << local;
        const Vec3d gradient = rotate(conjugate(rotation), placed.gradient(point));
        ASSERT_NEAR(length(gradient), 1, 1e-5) << name;
        ASSERT_NEAR(distance(local - gradient * distance(local)), 0, 1e-4) << name << " at " << local;
      }
    }
  }
}

TEST(Field, ABoxLiesBetweenItsCorners) {
  const Field box = Field::between({1, -2, 3}, {2, 4, 7});
  EXPECT_NEAR(box.distance({1.5, 0, 5}), -0.5, 1e-6);
  EXPECT_NEAR(box.distance({5, 8, 7}), 5, 1e-6);
  EXPECT_NEAR(box.distance({1, -2, 1}), 2, 1e-6);
  EXPECT_THROW(std::ignore = Field::between({1, 1, 1}, {2, 1, 2}), InputError);
}

TEST(Field, OperatorsTakeTheLeastAndTheGreatest) {
  Random random(2);
  const std::vector<Solid> solids = primitive_solids();
  for (int trial = 0; trial < 500; ++trial) {
    const std::array<const Solid*, 3> parts{&solids[random.below(8)], &solids[random.below(8)],
                                            &solids[random.below(8)]};
    const auto& [a, b, c] = parts;
    const Field both = Field::intersection_of({a->field, b->field});
    const Field whole = Field::difference(Field::union_of({a->field, b->field}), Field::union_of({both, c->field}));
    const Vec3d p = random.in_cube(-3, 3);
    const auto [least, greatest] = std::minmax({a->distance(p), b->distance(p)});
    const double expected = std::max(least, -std::min(greatest, c->distance(p)));
    ASSERT_NEAR(whole.distance(p), expected, 1e-5);
    ASSERT_NEAR(whole.inverted().distance(p), -expected, 1e-5);
  }
}

TEST(Field, GradientsHaveUnitLengthWhereTheyAreNotDefined) {
  for (const Solid& solid : primitive_solids()) {
    for (const Vec3d& point : {Vec3d{}, Vec3d{0, 1, 0}, Vec3d{2, 0, 0}, Vec3d{0, 1.5, 0}, Vec3d{1, 1.5, 2}}) {
      EXPECT_NEAR(length(solid.field.gradient(point)), 1, 1e-5) << solid.name << " at " << point;
    }
  }
}

TEST(Field, AGridFollowsItsSamplesAndGoesOnOutside) {
  const Solid sphere = primitive_solids()[0];
  const Field grid = Field::grid(samples_of(sphere, 33, 2)).scaled(2);
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    const Vec3d way = random.direction();
    const double radius = random.between(2, 12);
    ASSERT_NEAR(grid.distance(way * radius), radius - 3, 0.25 / 5) << way * radius;
    ASSERT_TRUE(near(grid.gradient(way * radius), way, 0.1));
  }
}

TEST(Field, BatchesHaveTheSameBitsOnEveryInstructionSet) {
  std::vector<Field> parts{Field::grid(samples_of(primitive_solids()[0], 9, 2)).moved({3, 0, 0})};
  Random random(4);
  for (const Solid& solid : primitive_solids()) parts.push_back(solid.field.moved(random.in_cube(-3, 3)));
  const Field field = Field::difference(Field::union_of(parts), Field::sphere(2)).turned(random.rotation());
  for (const std::size_t rows : {0U, 1U, 15U, 17U, 203U}) {
    std::array<std::vector<float>, 7> columns;
    for (std::vector<float>& column : columns) {
      for (std::size_t i = 0; i < rows; ++i) column.push_back(static_cast<float>(random.between(-6, 6)));
    }
    auto& [x, y, z, distances, nx, ny, nz] = columns;
    field.sample({x, y, z}, distances, {nx, ny, nz}, Isa::scalar);
    for (std::size_t i = 0; i < rows; ++i) {
      ASSERT_NEAR(distances[i], field.distance({x[i], y[i], z[i]}), 1e-5);
      ASSERT_TRUE(near({nx[i], ny[i], nz[i]}, field.gradient({x[i], y[i], z[i]}), 1e-5));
    }
    const auto expected = columns;
    for (const Isa isa : available_isas()) {
      std::ranges::fill(distances, 0);
      field.sample({x, y, z}, distances, {nx, ny, nz}, isa);
      EXPECT_EQ(columns, expected) << to_string(isa);
    }
  }
}

TEST(Field, BakingGivesTheDistanceFromAMeshWithAHollow) {
  // The faces pass through rows of samples, where a crossing could be counted twice or not at all.
  Triangles surface = cuboid({2, 1.5, 1}, {}, 3);
  append(surface, cuboid({1, 0.5, 0.5}));
  Random random(5);
  for (const Quatd& rotation : {Quatd{}, random.rotation()}) {
    Triangles turned = surface;
    for (Vec3d& vertex : turned.vertices) vertex = rotate(rotation, vertex) + Vec3d{100, 0, 0};
    const Field field = Field::baked(Mesh(turned), 0.125, 1);
    const Field threaded = Field::baked(Mesh(turned), 0.125, 2);
    double total_error = 0;
    for (int i = 0; i < 2000; ++i) {
      const Vec3d local = random.in_cube(-2.5, 2.5);
      const Vec3d point = rotate(rotation, local) + Vec3d{100, 0, 0};
      const double expected = std::max(from_cuboid({2, 1.5, 1}, local), -from_cuboid({1, 0.5, 0.5}, local));
      ASSERT_NEAR(field.distance(point), expected, 0.125 * 0.75) << local;
      ASSERT_EQ(threaded.distance(point), field.distance(point));
      total_error += std::abs(field.distance(point) - expected);
    }
    EXPECT_LT(total_error / 2000, 0.125 / 20);
  }
}

TEST(Field, RefusesBadArguments) {
  World world;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Field ball = Field::sphere(1);
  const auto refused = [&](std::string_view word, const std::function<Field()>& make) {
    return refuses(world, {"field", word}, [&] { make(); });
  };
  EXPECT_TRUE(refused("radius", [] { return Field::sphere(0); }));
  EXPECT_TRUE(refused("half_extents", [&] { return Field::box({1, nan, 1}); }));
  EXPECT_TRUE(refused("top_radius", [] { return Field::cone(0, 0, 1); }));
  EXPECT_TRUE(refused("minor_radius", [] { return Field::torus(1, 2); }));
  EXPECT_TRUE(refused("normal", [] { return Field::half_space({}); }));
  EXPECT_TRUE(refused("empty", [] { return Field::union_of({}); }));
  EXPECT_TRUE(refused("offset", [&] { return ball.moved({nan, 0, 0}); }));
  EXPECT_TRUE(refused("rotation", [&] { return ball.turned({0, 0, 0, 0}); }));
  EXPECT_TRUE(refused("scale", [&] { return ball.scaled(-1); }));
  EXPECT_TRUE(refused("counts", [] { return Field::grid({{2, 1, 2}}); }));
  EXPECT_TRUE(refused("number 8", [] { return Field::grid({{2, 2, 2}}); }));
  EXPECT_TRUE(refused("distances", [] { return Field::grid({{2, 2, 2}, {}, 1, std::vector<float>(8, HUGE_VALF)}); }));
  const Mesh open(sheet(1, 1, [](double u, double v) { return Vec3d{u, 0, v}; }));
  EXPECT_TRUE(refused("closed", [&] { return Field::baked(open, 0.1); }));
  EXPECT_TRUE(refused("too coarse", [] { return Field::baked(Mesh(cuboid({1, 1, 1})), 5); }));
  EXPECT_TRUE(refuses(world, {"motion", "field"}, [&] { world.add({.shape = ball}); }));
}

TEST(Field, ItsTrianglesEncloseItsVolumeOrEndAtTheWindow) {
  const Mesh ball(triangulate(Field::sphere(30).moved({100, 0, 0}), {.cells = 32}));
  ASSERT_TRUE(ball.closed());
  EXPECT_NEAR(ball.mass_properties().volume / (4 * std::numbers::pi / 3 * 27'000), 1, 0.01);

  const Triangles floor = triangulate(Field::half_space(), {.cells = 16, .low = {4, -1, -1}, .high = {6, 1, 1}});
  ASSERT_FALSE(floor.indices.empty());
  for (const Vec3d& vertex : floor.vertices) {
    EXPECT_NEAR(vertex.y, 0, 1e-3);
    EXPECT_NEAR(vertex.x, 5, 1.25);  // Two cells beyond the window.
  }

  const World world;
  EXPECT_TRUE(refuses(world, {"cells"}, [] { static_cast<void>(triangulate(Field::sphere(1), {.cells = 3})); }));
  EXPECT_TRUE(refuses(world, {"above"}, [] { static_cast<void>(triangulate(Field::sphere(1), {.low = {0, 10, 0}})); }));
}

TEST(Field, RefusesWhatPassesALimitAndNoLess) {
  World world;
  Field wide = Field::sphere(1);
  for (std::size_t count = 1; count < Field::max_primitives; count *= 2) wide = Field::union_of({wide, wide});
  EXPECT_TRUE(refuses(world, {"limit of 1024"}, [&] { wide = Field::difference(wide, Field::sphere(1)); }));

  Field deep = Field::sphere(1);
  const auto nest = [&] { deep = Field::union_of({deep, Field::sphere(1)}).inverted(); };
  for (int depth = 0; depth < Field::max_depth; ++depth) nest();
  EXPECT_TRUE(refuses(world, {"nested", "limit of 32"}, nest));

  EXPECT_TRUE(refuses(world, {"limit"}, [&] { deep = Field::grid({{SIZE_MAX / 2, 4, 4}}); }));
  EXPECT_TRUE(refuses(world, {"spacing", "limit"}, [&] { deep = Field::baked(Mesh(cuboid({1, 1, 1})), 1e-6); }));
}

}  // namespace
}  // namespace throng::test
