#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

/// Inelastic grains collapse in a finite time, and a load does no work on a bed that stands.
TEST(BouncyBed, ComesToRestHoweverDeep) {
  constexpr double size = 0.002;
  constexpr double half = 1.6 * size;
  Lab lab = with_sides(Lab::floor(rough(0.2, 0.94)), square_cell(2 * half));
  fill(lab, {.region = box_between({-half, 0, -half}, {half, 32 * size, half}), .size = {{size, size}}, .dense = true});
  ASSERT_GT(lab.bodies().size(), 300);
  lab.run_for(0.4);
  const Totals totals = lab.totals();
  EXPECT_LT(totals.kinetic_energy / (totals.mass * g), 0.0005 * size);
  EXPECT_LT(lab.overlap_statistics().mean, lab.settings().overlap_tolerance / 4);
}

/// Friction on the walls may lock in some of the landing's pressure, but that must not grow of itself.
TEST(BouncyBed, KeepsNoGreatPressureFromAHardLandingInATube) {
  constexpr double half = 0.0085;
  Lab lab = Lab::floor(rough(0.4, 0.5));
  lab.add_walls(2 * half);
  lab.set_behaviour(lab.planes()[1], {.name = "wall"});
  fill(lab, {.region = box_between({-half, 0.05, -half}, {half, 0.35, half}),
             .size = {{0.005, 0.005}},
             .count = 500,
             .dense = true});
  lab.run_for(0.3);
  const Totals totals = lab.totals();
  const double thrust_of_a_liquid = totals.potential_energy / (2 * half);
  EXPECT_LT(length(load_over(lab, "wall", 0.05).force), thrust_of_a_liquid);
}

TEST(BouncyBed, ALoneBallBouncesOffABodyThatIsWedged) {
  Lab lab = Lab::space(frictionless(0.8));
  for (const Vec3d& side : {Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}, Vec3d{0, 0, 1}, Vec3d{0, 0, -1}}) {
    lab.add_plane({.normal = side * 0.6 + Vec3d{0, 0.8, 0}, .offset = -0.5});
  }
  lab.add({.mass = 1000, .force = {0, -5e5, 0}});
  lab.run_for(0.5);
  const BodyId striker =
      lab.add({.shape = Sphere{0.05}, .position = {0, 0.6, 0}, .velocity = {0, -0.5, 0}, .mass = 0.1});
  lab.run_for(0.25);
  EXPECT_NEAR(lab.velocity(striker).y, 0.4, 0.01);
}

}  // namespace
}  // namespace throng::test
