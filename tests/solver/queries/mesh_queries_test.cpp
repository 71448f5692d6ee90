// Queries of meshes, against slow references.
#include "core/algebra.hpp"
#include "tests/support/exhibit.hpp"

namespace throng::test {
namespace {

/// A crumpled sheet, wound every way.
Mesh random_sheet(Random& random, std::uint32_t cells, double size) {
  Triangles sheet;
  const std::uint32_t row = cells + 1;
  for (std::uint32_t i = 0; i < row * row; ++i) {
    const std::uint32_t x = i % row;
    const std::uint32_t z = i / row;
    const Vec3d jitter = random.in_cube(-0.4, 0.4);
    sheet.vertices.push_back((Vec3d{x + jitter.x, 2 * jitter.y, z + jitter.z} * (2.0 / cells) - Vec3d{1, 0, 1}) * size);
    if (x == cells || z == cells) continue;
    sheet.indices.push_back({i, i + 1, i + row});
    sheet.indices.push_back({i + 1, i + row, i + row + 1});
  }
  return Mesh(sheet);
}

/// By Cramer's rule, as Moller and Trumbore do.
double distance_along(const SphereSweep& ray, const std::array<Vec3d, 3>& corners) {
  const auto& [a, b, c] = corners;
  const double determinant = dot(b - a, cross(ray.direction, c - a));
  const double u = dot(ray.origin - a, cross(ray.direction, c - a)) / determinant;
  const double v = dot(ray.direction, cross(ray.origin - a, b - a)) / determinant;
  const double distance = dot(c - a, cross(ray.origin - a, b - a)) / determinant;
  return u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 && distance <= ray.max_distance ? distance : endless;
}

testing::AssertionResult is_first_crossing(const std::optional<CastHit>& hit, const SphereSweep& ray,
                                           const Figure& mesh, double tolerance) {
  double first = endless;
  for (const slow::Piece& piece : mesh.pieces()) first = std::min(first, distance_along(ray, piece.triangles[0]));
  if (!hit && first == endless) return testing::AssertionSuccess();
  if (!hit || std::abs(hit->distance - first) > 10 * tolerance)
    return testing::AssertionFailure() << "not at " << first;
  const auto& [a, b, c] = mesh.pieces().at(hit->part).triangles[0];
  const Vec3d area = cross(b - a, c - a);
  return near(hit->normal, area / std::copysign(length(area), -dot(area, ray.direction)), 1e-6);
}

TEST(MeshQueries, StopAtTheFirstTriangle) {
  Random random(6);
  int hits = 0;
  for (const std::uint32_t cells : {1U, 2U, 3U, 5U, 8U, 13U}) {
    const double size = std::array{0.004, 1.0, 300.0}[cells % 3];
    const Mesh mesh = random_sheet(random, cells, size);
    const Exhibit exhibit(mesh, random, size, cells % 2 == 0 ? 0 : 1e5);
    const Figure figure(mesh, {}, exhibit.orientation);
    const auto distance = [&](const Vec3d& point) { return figure.distance(point); };
    for (int i = 0; i < 150; ++i) {
      const SphereSweep sweep = exhibit.random_sweep(random);
      const std::optional<CastHit> hit = exhibit.cast(sweep);
      ASSERT_TRUE(sweep.radius == 0 ? is_first_crossing(hit, sweep, figure, 1e-6 * size)
                                    : is_first_touch(hit, sweep, distance, 1e-6 * size))
          << cells << " cells, " << i;
      if (!hit || hit->distance == 0) continue;
      ++hits;
      ASSERT_NEAR(figure.pieces().at(hit->part).distance(hit->point), 0, 1e-6 * size);
    }
  }
  EXPECT_GT(hits, 300);
}

TEST(MeshQueries, InBulkFindTheFirstOfSeveralMeshes) {
  Random random(7);
  std::vector<Figure> figures;
  World world({.threads = 1});
  for (const std::uint32_t cells : {1U, 4U, 13U}) {
    const BodyId id = world.add({.shape = random_sheet(random, cells, 1),
                                 .position = random.in_cube(-0.3, 0.3),
                                 .orientation = random.rotation(),
                                 .motion = Motion::fixed});
    const BodyDefinition body = world.definition(id);
    figures.emplace_back(body.shape, body.position, detail::normalized(body.orientation));
  }
  std::vector<SphereSweep> rays(150);
  for (SphereSweep& ray : rays) ray = {random.in_cube(-0.7, 0.7), random.direction()};
  const std::vector<std::optional<CastHit>> hits = world.sweep_spheres(rays);
  EXPECT_GT(std::ranges::count_if(hits, &std::optional<CastHit>::has_value), 50);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    double first = endless;
    for (const Figure& figure : figures) {
      for (const slow::Piece& piece : figure.pieces())
        first = std::min(first, distance_along(rays[i], piece.triangles[0]));
    }
    ASSERT_EQ(hits[i].has_value(), first != endless) << i;
    if (!hits[i]) continue;
    EXPECT_NEAR(hits[i]->distance, first, 1e-5) << i;
    EXPECT_TRUE(is_first_crossing(hits[i], rays[i], figures[hits[i]->body.index], 1e-6)) << i;
  }
}

TEST(MeshQueries, LetNoRayThroughASeam) {
  // A cube far from its own origin. Its triangles are cut again and again, with no regard for their neighbours.
  Random random(7);
  const Vec3d centre{3e4, -1e4, 7};
  Triangles cube = slow::box_surface({1, 1, 1});
  for (Vec3d& vertex : cube.vertices) vertex = centre + rotate(turn({0.6, 0, 0.8}, 25), vertex);
  for (int cut = 0; cut < 1500; ++cut) {
    std::array<std::uint32_t, 3>& triangle = cube.indices[random.below(cube.indices.size())];
    const auto [a, b, c] = triangle;
    const auto middle = static_cast<std::uint32_t>(cube.vertices.size());
    const double share = cut % 100 == 0 ? 5e-7 : random.between(0.2, 0.8);
    cube.vertices.push_back(cube.vertices[a] + (cube.vertices[b] - cube.vertices[a]) * share);
    triangle = {c, a, middle};
    cube.indices.push_back({b, c, middle});
  }
  Lab lab = Lab::space();
  lab.add({.shape = Mesh(cube), .motion = Motion::fixed});
  for (const auto& [a, b, c] : cube.indices) {
    for (const double share : {0.0, 0.5, random.between(0, 1)}) {
      const Vec3d target = cube.vertices[a] + (cube.vertices[b] - cube.vertices[a]) * share;
      const Vec3d inside = centre + random.in_cube(-0.5, 0.5);
      const Vec3d distant = target + (target - inside) * 1e5;
      for (const Vec3d& origin : {inside, distant}) {
        const std::optional<CastHit> hit = lab.cast_ray({origin, target - origin});
        ASSERT_TRUE(hit);
        ASSERT_TRUE(near(hit->point, target, 2e-5));
      }
    }
  }
  EXPECT_TRUE(lab.overlaps({Sphere{0.99}, centre}).empty()) << "a mesh is only a surface";
}

TEST(MeshQueries, OverlapEverySolid) {
  Random random(8);
  for (const Kind& probe : solids) {
    for (const std::uint32_t cells : {1U, 2U, 4U}) {
      SCOPED_TRACE(testing::Message() << probe.name << " at " << cells << " cells");
      const Mesh mesh = random_sheet(random, cells, 1);
      const Exhibit exhibit(mesh, random, 1, cells == 2 ? 1e6 : 0);
      const Figure figure(mesh, {}, exhibit.orientation);
      const auto gap = [&](const Figure& other) { return figure.distance(other); };
      expect_touch_at_no_gap(exhibit, probe.make(random, 1), random, gap, -1e-5, 1e-5);
    }
  }
}

}  // namespace
}  // namespace throng::test
