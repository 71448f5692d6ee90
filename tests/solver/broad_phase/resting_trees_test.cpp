// Worlds whose bodies come to rest and leave again in batches of every size, and so lie in several trees.
#include <algorithm>
#include <cmath>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Balls on static tiles. A ball falls if the broad phase misses its tile.
class Shelves {
 public:
  Shelves() { lab.set(&WorldSettings::sleep, true); }

  static Vec3d place_of(std::size_t cell) {
    const std::size_t scattered = cell * 2477 % 10'000;
    const std::size_t row = scattered / 100;
    return {static_cast<double>(scattered % 100) * 2, 0, static_cast<double>(row) * 2};
  }

  void add(std::size_t count) {
    for (; count > 0; --count) {
      const Vec3d place = place_of(tiles.size());
      tiles.push_back(lab.add({.shape = Box{{0.8, 0.1, 0.8}}, .position = place, .motion = Motion::fixed}));
      balls.push_back(lab.add({.position = place + Vec3d{0, 0.6, 0}}));
    }
  }

  /// Wakes some balls, and puts some tiles down anew: as the same body, or as another.
  void disturb(Random& random, std::size_t count) {
    for (; count > 0; --count) {
      const std::size_t cell = random.below(tiles.size());
      const BodyDefinition tile = lab.definition(tiles[cell]);
      if (count % 3 == 0) lab.wake(balls[cell]);
      if (count % 3 == 1) lab.redefine(tiles[cell], tile);
      if (count % 3 == 2) lab.remove(std::exchange(tiles[cell], lab.add(tile)));
    }
  }

  void expect_each_found_once() const {
    EXPECT_EQ(lab.contacts().size(), balls.size());
    for (std::size_t cell = 0; cell < balls.size(); ++cell) {
      const Vec3d place = place_of(cell);
      ASSERT_NEAR(lab.state(balls[cell]).position.y, 0.6, 0.01);
      ASSERT_EQ(lab.cast_ray({place + Vec3d{0, 5, 0}, {0, -1, 0}}).value_or(CastHit{}).body, balls[cell]);
      ASSERT_EQ(lab.cast_ray({place - Vec3d{0, 5, 0}, {0, 1, 0}}).value_or(CastHit{}).body, tiles[cell]);
      ASSERT_EQ(lab.overlaps({.position = place}).size(), 2);
    }
  }

  Lab lab = Lab::space();
  std::vector<BodyId> tiles, balls;
};

TEST(RestingTrees, HoldEachBodyOnceAndRestoreToTheSameBits) {
  Random random(1);
  Shelves shelves;
  Lab& lab = shelves.lab;
  lab.set(&WorldSettings::gravity, Vec3d{0, -9.81, 0});
  World restored({.threads = 1});
  for (const auto& [added, disturbed] :
       {std::pair<std::size_t, std::size_t>{2600, 0}, {600, 30}, {140, 3}, {1, 1}, {0, 90}, {0, 9000}, {5, 0}}) {
    SCOPED_TRACE(added + disturbed);
    shelves.add(added);
    shelves.disturb(random, disturbed);
    restored.restore(lab.save());
    for (int step = 1; step <= 64; ++step) {
      lab.step(1.0 / 60);
      restored.step(1.0 / 60);
      if (step == 2 || step == 64) shelves.expect_each_found_once();
    }
    EXPECT_EQ(lab.statistics().awake_bodies, 0);
    EXPECT_TRUE(restored.save() == lab.save());
  }
}

TEST(RestingTrees, AQuerySeesABodyThatHasWokenOrChangedSinceTheLast) {
  Shelves shelves;
  Lab& lab = shelves.lab;
  shelves.add(300);
  lab.run(64);
  const Ray ray{Shelves::place_of(7) + Vec3d{0, 5, 0}, {0, -1, 0}, unlimited, {.mask = 1}};
  const auto seen = [&] { return lab.cast_ray(ray).value_or(CastHit{}).body; };
  const BodyId ball = shelves.balls[7];
  ASSERT_TRUE(lab.asleep(ball));
  EXPECT_EQ(seen(), ball);
  lab.apply_impulse(ball, {.linear = {1, 0, 0}});
  EXPECT_EQ(seen(), ball);
  BodyDefinition hidden = lab.definition(ball);
  hidden.filter.layers = 2;
  lab.redefine(ball, hidden);
  EXPECT_EQ(seen(), shelves.tiles[7]);
  lab.set_state(shelves.balls[8], {.position = ray.origin - Vec3d{0, 2, 0}});
  EXPECT_EQ(seen(), shelves.balls[8]);
  lab.remove(shelves.balls[8]);
  lab.remove(shelves.tiles[7]);
  EXPECT_EQ(seen(), BodyId{});
}

}  // namespace
}  // namespace throng::test
