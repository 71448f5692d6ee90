// Random pairs of every pairing, against the reference geometry.
#include <numeric>

#include "tests/kernels/collision/harness.hpp"

namespace throng::test {
namespace {

constexpr std::size_t samples = 300;

/// The narrow phase calls gaps equal within 1/2048 of a pair's size, and may stack a few such biases.
double tolerance(const ShapePair& pair) {
  return 3e-3 * pair.size() + 4e-6 * (norm(pair.a.half) + norm(pair.b.half)) + 2e-6 * (pair.a.radius + pair.b.radius);
}

/// The raised end of a capsule is held by the ball inside it, whose lowest point is under the skin until it lies flat.
double depth_of_raised_end(const Shape& shape, const Vec3d& normal) {
  if (shape.kind != ShapeKind::capsule) return 0;
  const double tilt = std::asin(std::min(std::abs(dot(shape.up(), normal)), 1.0)) + std::asin(0.3);
  return shape.radius * (1 - std::cos(tilt));
}

void expect_points_on_surfaces(const ShapePair& pair, const Contact& contact) {
  const Point& first = contact.points[0];
  const Vec3d on_a = pair.a.position + first.arm;
  const Vec3d on_b = on_a - contact.normal * first.gap;
  EXPECT_NEAR(pair.a.distance_to(on_a), 0, tolerance(pair));
  EXPECT_NEAR(pair.b.distance_to(on_b), 0, tolerance(pair));
  const Vec3d arm_b = pair.b.kind == ShapeKind::plane ? Vec3d{} : on_b - pair.b.position;
  EXPECT_LE(norm(contact.arm_b - arm_b), tolerance(pair) / 4);

  // The other points are known only up to a shift along the normal. Some shift must put both ends on their bodies.
  for (const Point& point : contact.points) {
    const auto misfit = [&](double shift) {
      const Vec3d end = pair.a.position + point.arm + contact.normal * shift;
      return std::max(pair.a.distance_to(end), pair.b.distance_to(end - contact.normal * point.gap));
    };
    double high = 2 * norm(pair.a.half) + pair.a.radius;
    double low = -high;
    for (int round = 0; round < 50; ++round) {
      const double third = (high - low) / 3;
      misfit(low + third) < misfit(high - third) ? high -= third : low += third;
    }
    EXPECT_LT(misfit(low), tolerance(pair));
    const double under_skin =
        std::max(depth_of_raised_end(pair.a, contact.normal), depth_of_raised_end(pair.b, contact.normal));
    EXPECT_GT(misfit(low), -tolerance(pair) - under_skin);
  }
}

void expect_true_manifolds(const std::vector<ShapePair>& pairs, const std::vector<Vec3d>& last_normals = {}) {
  const std::vector<Contact> contacts = collide(pairs, {}, last_normals);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    SCOPED_TRACE(i);
    const ShapePair& pair = pairs[i];
    const Contact& contact = contacts[i];
    const double distance = signed_distance(pair);
    const double margin = pair.a.margin + pair.b.margin;
    if (contact.points.empty()) {
      // Boxes and hulls that are apart corner to corner have no point that motion along the normal could bring into
      // touch.
      EXPECT_GT(distance, (pair.a.radius == 0 && pair.b.kind != ShapeKind::plane ? 0 : margin) - tolerance(pair));
      continue;
    }
    EXPECT_NEAR(norm(contact.normal), 1, 1e-5);
    EXPECT_GT(contact.deepest(), distance - tolerance(pair));
    EXPECT_NEAR(contact.least_gap, contact.deepest(), 1e-9);
    if (distance < 0 || pair.a.radius > 0) {
      EXPECT_NEAR(gap_along(pair, contact.normal), distance, tolerance(pair));
      EXPECT_NEAR(contact.deepest(), distance, 2 * tolerance(pair));
    }
    expect_points_on_surfaces(pair, contact);
    for (std::size_t p = 0; p < contact.points.size(); ++p) {
      EXPECT_LT(contact.points[p].gap, margin);
      for (std::size_t q = 0; q < p; ++q) {
        EXPECT_GT(norm(contact.points[p].arm - contact.points[q].arm), pair.size() / 200);
      }
    }
  }
}

class Properties : public testing::TestWithParam<Kinds> {
 protected:
  std::vector<ShapePair> pairs_between(double least, double most, double scale_a = 1, double scale_b = 1) {
    std::vector<ShapePair> pairs(GetParam().share_of(samples));
    for (ShapePair& pair : pairs) {
      pair = random.pair_at(GetParam(), random.between(least, most), scale_a, scale_b);
      pair.a.margin = 0.05 * pair.size();
    }
    return pairs;
  }

  /// Some at rest, some slow and some fast; some touching and some not.
  std::vector<ShapePair> mixed_pairs() {
    std::vector<ShapePair> pairs = pairs_between(-0.3, 0.5);
    for (ShapePair& pair : pairs) {
      const double speed = std::pow(10, random.between(-3, 1)) * pair.size() / step;
      pair.a.velocity = random.direction() * speed;
      pair.a.spin = random.direction() * speed;
    }
    return pairs;
  }

  Random random{7};
};

TEST_P(Properties, NearTouchesMatchTheReference) { expect_true_manifolds(pairs_between(-0.1, 0.1)); }

TEST_P(Properties, DeepOverlapsMatchTheReference) { expect_true_manifolds(pairs_between(-2, 0)); }

TEST_P(Properties, SizesMayDifferAThousandfold) {
  expect_true_manifolds(pairs_between(-0.3, 0.05, 1, 1000));
  expect_true_manifolds(pairs_between(-0.3, 0.05, 1000, 1));
}

TEST_P(Properties, AThousandKilometresFromTheOriginIsAsAccurate) {
  std::vector<ShapePair> pairs = pairs_between(-0.1, 0.1);
  for (ShapePair& pair : pairs) pair = transformed(pair, 0.02, {}, random.direction() * 1e6);
  expect_true_manifolds(pairs);
}

TEST_P(Properties, ScalingByAPowerOfTwoOnlyScalesTheManifold) {
  const std::vector<ShapePair> pairs = mixed_pairs();
  const std::vector<Contact> expected = collide(pairs);
  for (const double scale : {1.0 / 1024, 1024.0}) {
    std::vector<ShapePair> scaled = pairs;
    for (ShapePair& pair : scaled) pair = transformed(pair, scale);
    const std::vector<Contact> contacts = collide(scaled);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      ASSERT_EQ(contacts[i].points.size(), expected[i].points.size()) << i;
      EXPECT_LE(norm(contacts[i].normal - expected[i].normal), 1e-6) << i;
      for (std::size_t p = 0; p < contacts[i].points.size(); ++p) {
        EXPECT_LE(norm(contacts[i].points[p].arm / scale - expected[i].points[p].arm), 1e-6) << i;
        EXPECT_NEAR(contacts[i].points[p].gap / scale, expected[i].points[p].gap, 1e-6) << i;
      }
    }
  }
}

TEST_P(Properties, APairsBitsDoNotDependOnItsLaneOrNeighbours) {
  const std::vector<ShapePair> pairs = mixed_pairs();
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[random.below(i + 1)]);
  const std::vector<Contact> expected = collide(pairs);
  const std::vector<Contact> shuffled = collide(pairs, order);
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_EQ(shuffled[i].bits, expected[i].bits) << i;
}

TEST_P(Properties, LeastGapIsTheLeastThatTheSolverPredicts) {
  const std::vector<ShapePair> pairs = mixed_pairs();
  const std::vector<Contact> contacts = collide(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (contacts[i].points.empty()) continue;
    double least = contacts[i].deepest();
    for (const Point& point : contacts[i].points) {
      least = std::min(least, point.gap + opening_speed(pairs[i], contacts[i], point) * step);
    }
    EXPECT_NEAR(contacts[i].least_gap, least, 1e-4) << i;
  }
}

TEST(LastNormal, HullsFindTheTrueOneFromOneThatHasTurned) {
  Random random(3);
  for (const ShapeKind kind : {ShapeKind::box, ShapeKind::hull}) {
    std::vector<ShapePair> pairs(100);
    std::vector<Vec3d> normals;
    for (ShapePair& pair : pairs) {
      pair = random.pair_at({kind, ShapeKind::hull}, random.between(-0.02, 0.02));
      pair.a.margin = 0.05 * pair.size();
      normals.push_back(unit(widest_gap(pair).direction + random.direction() * std::pow(10, random.between(-4, 0))));
    }
    expect_true_manifolds(pairs, normals);
  }
}

INSTANTIATE_TEST_SUITE_P(NarrowPhase, Properties, testing::ValuesIn(all_pairings), pairing_name);

}  // namespace
}  // namespace throng::test
