// Bodies that slide, a little sunk, from one tile of a floor onto the next.
#include <numbers>

#include "tests/kernels/collision/harness.hpp"

namespace throng::test {
namespace {

constexpr double height = 0.1;                      // Of each slider's centre, which is also its size.
const Shape tile = box({2, 0.5, 2}, {2, -0.5, 0});  // Its top begins at the origin.

std::vector<Shape> sliders() {
  const Quatd lying = turn({0, 0, 1}, std::numbers::pi / 2);
  return {sphere(height),
          capsule(height, 0.3, {}, lying),
          capsule(height, 0.3, {}, turn({0, 1, 0}, 0.8) * lying),
          capsule(height, 0.3, {}, turn({0, 1, 0}, std::numbers::pi / 2) * lying),
          box({0.5, height, 0.5}),
          box({0.5, height, 0.3}, {}, turn({0, 1, 0}, 0.6))};
}

/// The slider at many places from just before the seam to just past it, with the margin that a world would give it.
std::vector<ShapePair> crossing(Shape slider, double depth, double speed, double descent = 0) {
  slider = with_margin(moving(slider, {speed, -descent - fall / step, 0}),
                       0.01 * height + fall + 0.25 * std::min(std::hypot(speed, descent) * step, height));
  const double front = -gap_along({slider, sphere(0)}, {-1, 0, 0}) - slider.radius;
  std::vector<ShapePair> pairs;
  for (const double range : {0.002, 0.02, 0.1}) {
    for (int i = -20; i <= 20; ++i) {
      slider.position = {range * i / 20 - front, height - depth, 0};
      pairs.push_back({slider, tile});
      if (slider.kind == ShapeKind::box) pairs.push_back({tile, slider});
    }
  }
  return pairs;
}

class Seams : public BoxesOrHulls {
 protected:
  /// The greatest share of a normal that opposes the slide, among the contacts that the step will close.
  static double worst_obstacle(const std::vector<ShapePair>& pairs) {
    double worst = 0;
    for (const Contact& contact : collide(pairs)) {
      if (!contact.points.empty() && contact.least_gap < 0) worst = std::max(worst, std::abs(contact.normal.x));
    }
    return worst;
  }
};

TEST_P(Seams, ASliderMeetsOnlyTheTopOfTheNextTile) {
  for (const Shape& slider : sliders()) {
    for (const double speed : {0.05, 0.5, 5.0, 50.0}) {
      for (const double depth : {0.0, 6e-5, 5e-4}) {
        // A round end may still climb the last of the edge, at a thousandth of its speed or under 2 mm/s.
        EXPECT_LT(worst_obstacle(crossing(slider, depth, speed)), slider.radius > 0 ? 1.5e-3 + 2e-3 / speed : 1e-6)
            << "kind " << static_cast<int>(slider.kind) << " at " << speed << " m/s, sunk by " << depth;
      }
    }
  }
}

TEST_P(Seams, AKerbHigherThanTheSkinIsHit) {
  for (const Shape& slider : sliders()) {
    for (const double speed : {0.05, 5.0}) {
      std::vector<ShapePair> pairs = crossing(slider, 0.012 * height, speed);
      EXPECT_GT(worst_obstacle(pairs), slider.radius > 0 ? 0.1 : 0.999);
    }
  }
}

TEST_P(Seams, ALevelBodyThatDivesIntoTheEdgeIsHit) {
  for (const Shape& slider : sliders()) {
    std::vector<ShapePair> pairs = crossing(slider, 0, 5, 0.5);
    // Elastic bodies have wide margins, which are no part of their fall.
    for (ShapePair pair : crossing(slider, 0, 5, 0.5)) {
      pair.a.margin += height;
      pairs.push_back(pair);
    }
    const std::vector<Contact> contacts = collide(pairs);
    int hits = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (signed_distance(pairs[i].after(step)) > -0.01 * height) continue;
      ++hits;
      ASSERT_FALSE(contacts[i].points.empty()) << i;
      EXPECT_LT(contacts[i].least_gap, 0) << i;
    }
    EXPECT_GT(hits, 100);
  }
}

TEST_P(Seams, ASliderThatIsOnTheTileIsCarried) {
  for (Shape slider : sliders()) {
    slider.position = {0.01, height - 6e-5, 0};
    const Contact contact = collide(with_margin(moving(slider, {5, -fall / step, 0}), 0.02), tile);
    ASSERT_FALSE(contact.points.empty());
    EXPECT_LE(norm(contact.normal - Vec3d{0, 1, 0}), 1e-6);
    EXPECT_NEAR(contact.deepest(), -6e-5, 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(NarrowPhase, Seams, testing::Bool(), form_name);

}  // namespace
}  // namespace throng::test
