// Every convex shape against a mesh of one triangle, beside the reference geometry.
#include "tests/kernels/collision/harness.hpp"

namespace throng::test {
namespace {

double deepest(const std::vector<MeshContact>& points) { return std::ranges::min(points, {}, &MeshContact::gap).gap; }

/// The share of the step after which the solver will find some point closed, or infinity.
double first_closing(const ShapePair& pair, const std::vector<MeshContact>& points) {
  double first = std::numeric_limits<double>::infinity();
  for (const MeshContact& point : points) {
    const double closing = -dot(point.normal, pair.a.velocity) * step;
    if (closing > point.gap) first = std::min(first, point.gap / closing);
  }
  return first;
}

class OnATriangle : public testing::TestWithParam<Kinds> {
 protected:
  std::vector<ShapePair> pairs_between(double least, double most, double scale_a = 1, double scale_b = 1) {
    std::vector<ShapePair> pairs(100);
    for (ShapePair& pair : pairs) {
      pair = random.pair_at(GetParam(), random.between(least, most), scale_a, scale_b);
      pair.a.margin = 0.05 * pair.size();
    }
    return pairs;
  }

  /// Gaps within 1/512 of the size count as flush.
  static double rounding(const ShapePair& pair) {
    return 3e-3 * pair.size() + 4e-6 * (pair.a.reach() + pair.b.reach());
  }

  static void expect_true_points(const std::vector<ShapePair>& pairs) {
    const auto contacts = collide_with_triangles(pairs);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      SCOPED_TRACE(i);
      const ShapePair& pair = pairs[i];
      const double distance = signed_distance(pair);
      if (contacts[i].empty()) {
        // Corners that are apart may have no features that lie over each other.
        EXPECT_GT(distance, (pair.a.radius == 0 ? 0 : pair.a.margin) - rounding(pair));
        continue;
      }
      // In an overlap, a corner may be deeper along its own face's normal than the shortest way out is long.
      EXPECT_GT(deepest(contacts[i]),
                (distance > 0 ? distance : std::min(distance, -pair.size() / 128)) - rounding(pair));
      EXPECT_LT(deepest(contacts[i]), distance < 0 || pair.a.radius > 0 ? distance + rounding(pair) : pair.a.margin);
      for (const MeshContact& point : contacts[i]) {
        EXPECT_NEAR(norm(point.normal), 1, 1e-5);
        const Vec3d on_a = pair.a.position + point.arm;
        EXPECT_LT(pair.a.distance_to(on_a), rounding(pair));
      }
    }
  }

  Random random{11};
};

TEST_P(OnATriangle, NearTouchesMatchTheReference) { expect_true_points(pairs_between(-0.02, 0.06)); }

TEST_P(OnATriangle, SizesMayDifferAThousandfold) {
  expect_true_points(pairs_between(-0.02, 0.05, 1, 1000));
  expect_true_points(pairs_between(-0.02, 0.05, 1000, 1));
}

TEST_P(OnATriangle, AThousandKilometresFromTheOriginIsAsAccurate) {
  std::vector<ShapePair> pairs = pairs_between(-0.02, 0.06);
  for (ShapePair& pair : pairs) pair = transformed(pair, 0.02, {}, random.direction() * 1e6);
  expect_true_points(pairs);
}

TEST_P(OnATriangle, ADeepOverlapIsPushedOutByMostOfItsDepth) {
  const std::vector<ShapePair> pairs = pairs_between(-0.7, -0.02);
  const auto contacts = collide_with_triangles(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_FALSE(contacts[i].empty()) << i;
    EXPECT_LT(deepest(contacts[i]), signed_distance(pairs[i]) / 2) << i;
  }
}

TEST_P(OnATriangle, AFastBodyIsStoppedWhereItHitsAndPassesWhereItMisses) {
  std::vector<ShapePair> pairs = pairs_between(0.1, 3);
  for (ShapePair& pair : pairs) {
    const Vec3d aim = random.direction() * (pair.a.reach() + pair.a.radius) - pair.a.position;
    pair.a.velocity = aim * (std::pow(10, random.between(-0.5, 1)) / step);
  }
  const auto contacts = collide_with_triangles(pairs);
  int hits = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const ShapePair& pair = pairs[i];
    const auto time_below = [&](double share) {
      return first_time_below(pair, step, share * pair.size(), 0.004 * pair.size()) / step;
    };
    const double found = first_closing(pair, contacts[i]);
    EXPECT_GE(found, time_below(0.01) - 1e-5) << i;
    EXPECT_LE(found, time_below(-0.01) + 1e-5) << i;
    hits += found <= 1 ? 1 : 0;
  }
  EXPECT_GT(hits, 25);
  EXPECT_LT(hits, 95);
}

INSTANTIATE_TEST_SUITE_P(NarrowPhase, OnATriangle,
                         testing::Values(Kinds{ShapeKind::sphere, ShapeKind::hull, true},
                                         Kinds{ShapeKind::capsule, ShapeKind::hull, true},
                                         Kinds{ShapeKind::box, ShapeKind::hull, true},
                                         Kinds{ShapeKind::hull, ShapeKind::hull, true}),
                         pairing_name);

TEST(RestingOnATriangle, ABoxThatBarelyTiltsGetsItsNormal) {
  for (const double scale : {0.05, 1.0, 100.0}) {
    const Shape triangle = hull({{-scale, 0, -scale}, {0, 0, scale}, {scale, 0, 0}});
    for (const double side : {-1.0, 1.0}) {
      const Shape body = with_margin(cube({0.1, 0.499 * side, 0}, turn({1, 0, 2}, 1e-4)), 0.005);
      const std::vector<MeshContact> points = collide_with_triangles({{body, triangle}})[0];
      EXPECT_GE(points.size(), 3);
      for (const MeshContact& point : points) EXPECT_EQ(point.normal, (Vec3d{0, side, 0})) << scale;
    }
  }
}

}  // namespace
}  // namespace throng::test
