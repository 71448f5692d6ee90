// The poses of stacks and other ties, where a manifold must be well spread and must not flicker.
#include <numbers>

#include "tests/kernels/collision/harness.hpp"

namespace throng::test {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
const Quatd along_x = turn({0, 0, 1}, quarter_turn);

/// Checks where the points are, as seen along the normal from a's centre.
void expect_points(const Contact& contact, const std::vector<Vec3d>& arms) {
  ASSERT_EQ(contact.points.size(), arms.size());
  for (const Vec3d& arm : arms) {
    const auto is_there = [&](const Point& point) { return norm(cross(point.arm - arm, contact.normal)) < 2e-3; };
    EXPECT_TRUE(std::ranges::any_of(contact.points, is_there)) << arm.x << ' ' << arm.y << ' ' << arm.z;
  }
}

/// Checks that noise of the size of rounding changes neither the points nor their order, and returns the manifold.
Contact steady_manifold(const Shape& a, const Shape& b) {
  const ShapePair pair{with_margin(a, 0.01), b};
  Contact expected = collide(pair.a, pair.b);
  Random random(1);
  std::vector<ShapePair> pairs;
  std::vector<Quatd> views;
  for (int i = 0; i < 48; ++i) {
    ShapePair shaken = pair;
    shaken.a.position += random.direction() * 1e-6;
    shaken.a.orientation = turn(random.direction(), 1e-6) * shaken.a.orientation;
    views.push_back(random.orientation());
    pairs.push_back(transformed(shaken, 1, views.back()));
  }
  const std::vector<Contact> contacts = collide(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    EXPECT_LE(norm(contacts[i].normal - rotate(views[i], expected.normal)), 1e-4);
    EXPECT_EQ(contacts[i].points.size(), expected.points.size());
    for (std::size_t p = 0; p < std::min(contacts[i].points.size(), expected.points.size()); ++p) {
      EXPECT_LE(norm(contacts[i].points[p].arm - rotate(views[i], expected.points[p].arm)), 1e-3);
    }
  }
  return expected;
}

class Resting : public BoxesOrHulls {
 protected:
  static Contact steady_contact(const Shape& a, const Shape& b) { return steady_manifold(in_form(a), in_form(b)); }
};

using RestingBoxes = Resting;
using RestingCapsules = Resting;
using Coincidence = Resting;

std::vector<Vec3d> rectangle(double low_x, double high_x, double half_z) {
  return {{low_x, 0, -half_z}, {low_x, 0, half_z}, {high_x, 0, -half_z}, {high_x, 0, half_z}};
}

TEST_P(RestingBoxes, AnAlignedCubeStandsOnItsFourCorners) {
  for (const double height : {1.0, 0.998, 1.002}) {
    for (const Shape& support : {cube(), plane({0, 0.5, 0}), box({5, 0.5, 5})}) {
      const Contact contact = steady_contact(cube({0, height, 0}), support);
      EXPECT_EQ(contact.normal, (Vec3d{0, 1, 0}));
      expect_points(contact, rectangle(-0.5, 0.5, 0.5));
      for (const Point& point : contact.points) EXPECT_NEAR(point.gap, height - 1, 1e-6);
    }
  }
}

TEST_P(RestingBoxes, ACubeOfAPyramidStandsOnHalfAFaceAndTouchesItsNeighbour) {
  expect_points(steady_contact(cube({0.5, 1, 0}), cube()), rectangle(-0.5, 0, 0.5));
  expect_points(steady_contact(cube({1, 0, 0}), cube()), {{0, -.5, -.5}, {0, -.5, .5}, {0, .5, -.5}, {0, .5, .5}});
}

TEST_P(RestingBoxes, CubesThatShareOnlyAnEdgeOrACornerHaveNoDuplicatePoints) {
  EXPECT_EQ(steady_contact(cube({1, 1, 0}), cube()).points.size(), 2);
  EXPECT_EQ(steady_contact(cube({1, 1, 1}), cube()).points.size(), 1);
}

TEST_P(RestingBoxes, ATwistedCubeStandsOnASquareAboutItsAxis) {
  for (const double degrees : {0.001, 0.1, 1.0, 5.0, 10.0, 20.0, 30.0, 44.0, 45.0, 60.0, 89.0, 90.0}) {
    SCOPED_TRACE(degrees);
    const Contact contact = steady_contact(cube({0, 0.999, 0}, turn({0, 1, 0}, degrees * quarter_turn / 90)), cube());
    ASSERT_EQ(contact.points.size(), 4);
    Vec3d sum;
    for (const Point& point : contact.points) sum += point.arm;
    EXPECT_LE(std::hypot(sum.x, sum.z), 2e-3);
    EXPECT_GT(greatest_quad_area(contact.arms()), 0.58);  // At 45 degrees the best is 2 - sqrt(2).
  }
}

TEST_P(RestingBoxes, FourPointsSpanMostOfTheBestArea) {
  Random random(2);
  std::vector<ShapePair> pairs;
  for (int i = 0; i < 400; ++i) {
    const auto half = [&] { return Vec3d{random.between(0.3, 1), 0.25, random.between(0.3, 1)}; };
    const Vec3d position{random.between(-0.4, 0.4), 0.499, random.between(-0.4, 0.4)};
    const Quatd twist = turn({0, 1, 0}, random.between(0, 7));
    pairs.push_back({box(half(), position, twist), box(half())});
  }
  const std::vector<Contact> contacts = collide(pairs);
  double mean_share = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [a, b] = pairs[i];
    std::vector<Vec3d> polygon;
    for (const Vec3d& corner : {Vec3d{-1, 0, -1}, Vec3d{1, 0, -1}, Vec3d{1, 0, 1}, Vec3d{-1, 0, 1}}) {
      polygon.push_back(a.position + rotate(a.orientation, {corner.x * a.half.x, 0, corner.z * a.half.z}));
    }
    for (const double side : {-1.0, 1.0})
      polygon = clipped(clipped(polygon, {side, 0, 0}, b.half.x), {0, 0, side}, b.half.z);
    const double share = greatest_quad_area(contacts[i].arms()) / greatest_quad_area(polygon);
    EXPECT_GT(share, 0.7) << i;
    EXPECT_LT(share, 1.01) << i;
    mean_share += share / static_cast<double>(pairs.size());
  }
  EXPECT_GT(mean_share, 0.95);
}

TEST_P(RestingBoxes, ABoxOnItsEdgeKeepsBothEnds) {
  for (const double tilt : {0.05, 0.3, quarter_turn / 2}) {
    for (const double twist : {0.0, 0.2, 0.7}) {
      const double height = 0.499 + 0.5 * (std::cos(tilt) + std::sin(tilt));
      const Shape top = cube({0.1, height, 0}, turn({0, 1, 0}, twist) * turn({0, 0, 1}, tilt));
      const Contact contact = steady_contact(top, box({0.55, 0.5, 0.45}));
      EXPECT_EQ(std::ranges::count_if(contact.points, [](const Point& point) { return point.gap < 0; }), 2);
    }
  }
}

/// A slab on a square of half width 0.5, with its underside at the origin and sloping.
struct TiltedSlab {
  Vec3d half, shift;
  Quatd twist;

  explicit TiltedSlab(Random& random)
      : half{random.between(0.4, 0.6), 0.4, random.between(0.4, 0.6)},
        shift{random.between(-0.2, 0.2), 0, random.between(-0.2, 0.2)},
        twist(turn({0, 1, 0}, random.between(0, 7))) {}

  [[nodiscard]] std::vector<Vec3d> outline(const Quatd& tilt) const {
    std::vector<Vec3d> polygon;
    for (const Vec3d& corner : {Vec3d{-1, 0, -1}, Vec3d{1, 0, -1}, Vec3d{1, 0, 1}, Vec3d{-1, 0, 1}}) {
      polygon.push_back(shift + rotate(tilt * twist, {corner.x * half.x, 0, corner.z * half.z}));
    }
    for (const double side : {-1.0, 1.0}) {
      polygon = clipped(clipped(polygon, {side, 0, 0}, 0.5), {0, 0, side}, 0.5);
    }
    return polygon;
  }

  /// Its lowest point over the square is at `depth`.
  [[nodiscard]] ShapePair pair(const Quatd& tilt, double depth) const {
    const double lift = -std::ranges::min(outline(tilt), {}, &Vec3d::y).y - depth;
    const Vec3d centre = shift + Vec3d{0, lift, 0} + rotate(tilt, {0, half.y, 0});
    return {with_margin(box(half, centre, tilt * twist), 0.01), cube({0, -0.5, 0})};
  }
};

Vec3d level_direction(Random& random) { return rotate(turn({0, 1, 0}, random.between(0, 7)), {1, 0, 0}); }

TEST_P(RestingBoxes, CornersThatOverlapBeatThoseThatCannotTouch) {
  Random random(6);
  int checked = 0;
  for (int i = 0; i < 600; ++i) {
    const TiltedSlab slab(random);
    const Quatd tilt = turn(level_direction(random), 0.05);
    const std::vector<Vec3d> outline = slab.outline(tilt);
    const double lowest = std::ranges::min(outline, {}, &Vec3d::y).y;
    const auto corners_below = [&](double gap) {
      return std::ranges::count_if(outline, [&](const Vec3d& corner) { return corner.y - lowest - 0.007 < gap; });
    };
    if (outline.size() < 5 || corners_below(0.011) > 4) continue;
    ++checked;
    const ShapePair pair = slab.pair(tilt, 0.007);
    const Contact contact = collide(pair.a, pair.b);
    for (const Vec3d& corner : outline) {
      if (corner.y - lowest > 0.007) continue;
      // Neighbouring corners merge, and the normal may be that of either face.
      const auto is_there = [&](const Point& point) {
        const Vec3d apart = pair.a.position + point.arm - corner;
        return std::hypot(apart.x, apart.z) < 0.03;
      };
      EXPECT_TRUE(std::ranges::any_of(contact.points, is_there)) << i;
    }
  }
  EXPECT_GT(checked, 200);
}

TEST_P(RestingBoxes, RockingUnderLoadSeldomMovesAPoint) {
  Random random(7);
  std::vector<ShapePair> pairs;
  for (int i = 0; i < 500; ++i) {
    const TiltedSlab slab(random);
    const Quatd tilt = turn(level_direction(random), 0.001);
    pairs.push_back(slab.pair(tilt, 0.003));
    pairs.push_back(slab.pair(turn(level_direction(random), 0.0003) * tilt, 0.003));
  }
  const std::vector<Contact> contacts = collide(pairs);
  int jumps = 0;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const auto stays = [&](const Point& before) {
      return std::ranges::any_of(contacts[i + 1].points,
                                 [&](const Point& after) { return norm(after.arm - before.arm) < 0.03; });
    };
    if (!std::ranges::all_of(contacts[i].points, stays)) ++jumps;
  }
  EXPECT_LE(jumps, 5);
}

TEST_P(RestingBoxes, CrossedEdgesTouchAtOnePoint) {
  const Contact contact = steady_contact(cube({0, std::numbers::sqrt2 - 0.01, 0}, turn({1, 0, 0}, quarter_turn / 2)),
                                         cube({}, turn({0, 0, 1}, quarter_turn / 2)));
  EXPECT_LE(norm(contact.normal - Vec3d{0, 1, 0}), 1e-6);
  expect_points(contact, {{}});
  EXPECT_NEAR(contact.deepest(), -0.01, 1e-3);
}

TEST_P(RestingBoxes, AFallingBoxKeepsTheCornersThatItWillSlapDownOn) {
  const Shape tilted = cube({0, 0.53, 0}, turn({0, 0, 1}, 0.06));  // One edge is at 0.001, and the other at 0.061.
  for (const Shape& ground : {plane(), box({5, 0.5, 5}, {0, -0.5, 0})}) {
    EXPECT_EQ(collide(moving(tilted, {0, -0.04 / step, 0}), ground).points.size(), 4);
    EXPECT_EQ(collide(moving(tilted, {0, -0.01 / step, 0}), ground).points.size(), 2);
    EXPECT_EQ(collide(moving(tilted, {0, 0.01 / step, 0}), ground).points.size(), 0);
  }
}

TEST_P(RestingCapsules, OneThatLiesFlatRestsOnBothEnds) {
  const Shape log = capsule(0.1, 0.4, {0, 0.099, 0}, along_x);
  for (const Shape& support :
       {plane(), cube({0, -0.5, 0}), cube({0, -0.5, 0.5}), capsule(0.2, 0.4, {0, -0.2, 0}, along_x),
        cube({0, -std::numbers::sqrt2 / 2, 0}, turn({1, 0, 0}, quarter_turn / 2))}) {
    expect_points(steady_contact(log, support), {{-0.4, 0, 0}, {0.4, 0, 0}});
  }
}

TEST_P(RestingCapsules, OneThatOverhangsRestsOnTheEndsOfItsSupport) {
  for (const double height : {0.099, -0.02}) {
    const Shape log = capsule(0.1, 2, {0.2, height, 0}, along_x);
    expect_points(steady_contact(log, cube({0, -0.5, 0})), {{-0.7, 0, 0}, {0.3, 0, 0}});
    expect_points(steady_contact(log, capsule(0.2, 0.5, {0, -0.2, 0}, along_x)), {{-0.7, 0, 0}, {0.3, 0, 0}});
  }
}

TEST_P(RestingCapsules, NearlyParallelOnesAlsoKeepTheirCrossing) {
  const Shape log = capsule(0.1, 1, {0, 0.199, 0}, turn({0, 1, 0}, 0.03) * along_x);
  const Contact contact = steady_contact(log, capsule(0.1, 1, {}, along_x));
  EXPECT_EQ(contact.points.size(), 3);
  EXPECT_NEAR(contact.deepest(), -0.001, 1e-6);
}

TEST_P(RestingCapsules, UprightCrossedAndRoundOnesHaveOnePoint) {
  expect_points(steady_contact(capsule(0.1, 0.002, {0, 0.1, 0}), plane()), {{}});
  expect_points(steady_contact(capsule(0.1, 0.4, {0, 1, 0}), cube()), {{}});
  expect_points(steady_contact(capsule(0.1, 0, {0, 0.6, 0}, along_x), cube()), {{}});
  expect_points(steady_contact(capsule(0.1, 0.4, {0, 0, 0.2}, along_x), capsule(0.1, 0.4)), {{}});
}

TEST_P(Coincidence, BodiesAtOnePointPartInEveryDirection) {
  for (const Shape& shape : {sphere(0.5), capsule(0.5, 0), cube()}) {
    Vec3d mean;
    Vec3d mean_square;
    for (const Contact& contact : collide(std::vector<ShapePair>(300, {shape, shape}))) {
      ASSERT_FALSE(contact.points.empty());
      const Vec3d& n = contact.normal;
      EXPECT_NEAR(norm(n), 1, 1e-6);
      EXPECT_NEAR(contact.deepest(), -1, 3e-3);
      mean += n / 300;
      mean_square += Vec3d{n.x * n.x, n.y * n.y, n.z * n.z} / 300;
    }
    EXPECT_LT(norm(mean), 0.2);
    EXPECT_GT(std::min({mean_square.x, mean_square.y, mean_square.z}), 0.2);
  }
}

TEST_P(Coincidence, CoresThatMeetHaveTheTrueDepth) {
  const std::vector<ShapePair> pairs{{sphere(0.1, {0, 0.3, 0}), capsule(0.2, 1)},
                                     {capsule(0.1, 1, {0, 0.3, 0}), capsule(0.2, 1)},
                                     {capsule(0.1, 1, {0.2, 0.3, 0}, along_x), capsule(0.2, 1)},
                                     {sphere(0, {0, 0.3, 0}), cube()},
                                     {sphere(0.1, {0.5, 0.5, 0.5}), cube()},
                                     {capsule(0.1, 1, {0.5, 0, 0.5}), cube()},
                                     {capsule(0.1, 1, {0.1, 0.2, 0}), box({3, 0.01, 3})}};
  Random random(4);
  for (const ShapePair& aligned : pairs) {
    std::vector<ShapePair> turned{aligned};
    for (int i = 0; i < 15; ++i) turned.push_back(transformed(aligned, 1, random.orientation()));
    const std::vector<Contact> contacts = collide(turned);
    for (std::size_t i = 0; i < turned.size(); ++i) {
      ASSERT_FALSE(contacts[i].points.empty());
      EXPECT_NEAR(contacts[i].deepest(), signed_distance(aligned), 1e-4);
      EXPECT_NEAR(gap_along(turned[i], contacts[i].normal), signed_distance(aligned), 1e-4);
    }
  }
}

TEST(RestingHulls, ARockOnAnyEdgeKeepsBothEnds) {
  Random random(8);
  for (int i = 0; i < 20; ++i) {
    Shape rock = with_margin(random.shape(ShapeKind::hull), 1e-4);
    rock.orientation = {};
    const Polyhedron& solid = *rock.solid;
    for (const auto& [from, to] : solid.edges) {
      // Some direction between the normals of the edge's two faces points down.
      Vec3d down;
      for (const Polyhedron::Wall& wall : solid.walls) {
        const double lower = std::min(dot(wall.normal, solid.vertices[from]), dot(wall.normal, solid.vertices[to]));
        if (lower > wall.offset - 1e-9) down += wall.normal * random.between(0.1, 1);
      }
      down = unit(down);
      const Quatd level = turn(cross({0, 1, 0}, -down), std::acos(-down.y));
      const Vec3d foot = down * (rock.extent(down) - 1e-4);
      for (const Shape& ground : {plane(foot, level), as_hull(box({5, 1, 5}, foot + down, level))}) {
        const Contact contact = collide(rock, ground);
        for (const Vec3d& end : {solid.vertices[from], solid.vertices[to]}) {
          const auto is_there = [&](const Point& point) { return norm(cross(point.arm - end, down)) < 2e-3; };
          EXPECT_TRUE(std::ranges::any_of(contact.points, is_there)) << i;
        }
      }
    }
  }
}

TEST(RestingHulls, AManySidedFaceStandsOnAWideSquare) {
  const Shape drum = hull(prism_points(24, 0.5, 0.5));
  for (const double twist : {0.0, 0.05, 0.13}) {
    Shape top = drum;
    top.position.y = 0.999;
    top.orientation = turn({0, 1, 0}, twist);
    for (const Shape& support : {drum, plane({0, 0.5, 0})}) {
      EXPECT_GT(greatest_quad_area(steady_manifold(top, support).arms()), 0.45);  // The best is 0.5.
    }
  }
}

INSTANTIATE_TEST_SUITE_P(NarrowPhase, RestingBoxes, testing::Bool(), form_name);
INSTANTIATE_TEST_SUITE_P(NarrowPhase, RestingCapsules, testing::Bool(), form_name);
INSTANTIATE_TEST_SUITE_P(NarrowPhase, Coincidence, testing::Bool(), form_name);

}  // namespace
}  // namespace throng::test
