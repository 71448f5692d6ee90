#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

using Feature = std::pair<std::string_view, std::function<void(Lab&, BodyId)>>;

std::vector<Feature> features_of_the_averaged_method() {
  return {{"periodic", [](Lab& lab, BodyId) { lab.set(&WorldSettings::periodic, square_cell(20)); }},
          {"surface_velocity", [](Lab& lab, BodyId wall) { lab.set_behaviour(wall, {.surface_velocity = {1, 0, 0}}); }},
          {"shake", [](Lab& lab, BodyId wall) { lab.set_behaviour(wall, {.shake = Shake{{0, 1, 0}, 1}}); }},
          {"press", [](Lab& lab, BodyId wall) { lab.set_behaviour(wall, {.press = Press{{0, 1, 0}, 1}}); }},
          {"adhesion", [](Lab& lab, BodyId) { lab.add_material({"powder", {.adhesion = 1}}); }},
          {"adhesion", [](Lab& lab, BodyId) { lab.set_material(wood, {"wood", {.adhesion = 1}}); }},
          {"twisting_friction", [](Lab& lab, BodyId) { lab.set_surface(wood, ice, {.twisting_friction = 1}); }}};
}

TEST(OtherMethods, RefuseByNameWhatTheyLackInEitherOrder) {
  for (const Method method : available_methods()) {
    if (method == Method::averaged) continue;
    for (const Feature& feature : features_of_the_averaged_method()) {
      Lab first = Lab::space();
      first.set(&WorldSettings::method, method);
      const BodyId wall = first.add(tray());
      EXPECT_TRUE(refuses(first, {feature.first, to_string(method)}, [&] { feature.second(first, wall); }))
          << feature.first;

      Lab second = Lab::space();
      feature.second(second, second.add(tray()));
      EXPECT_TRUE(refuses(second, {feature.first, to_string(method)}, [&] {
        second.set(&WorldSettings::method, method);
      })) << feature.first;
      EXPECT_EQ(second.settings().method, Method::averaged);
    }
  }
}

TEST(OtherMethods, RunFeedsOutletsGatesAndGauges) {
  for (const Method method : available_methods()) {
    SCOPED_TRACE(to_string(method));
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::method, method);
    lab.set_behaviour(lab.planes()[0], {.name = "gate", .during = {.until = 1}});
    lab.add_feed({.bodies = {.region = Field::sphere(0.55).moved({0, 0.56, 0}),
                             .body = cube(),
                             .size = {{0.6, 0.6}},
                             .count = 1,
                             .random_orientation = false}});
    lab.add_outlet({.region = Field::half_space({0, 1, 0}, -0.5)});
    lab.run_for(1.1);
    EXPECT_EQ(lab.bodies().size(), 1);
    EXPECT_NEAR(gauge_named(lab, "gate").impulse.y, -g, 0.05 * g);
    lab.run_for(0.5);
    EXPECT_EQ(lab.flows()[1].count, 1);
  }
}

TEST(Names, AreGivenOnce) {
  Lab lab = Lab::floor();
  const BodyId wall = lab.add(tray());
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  lab.add_outlet({.region = Field::sphere(1)});
  EXPECT_TRUE(refuses(lab, {"\"floor\"", "repeated"}, [&] { lab.set_behaviour(wall, {.name = "floor"}); }));
  EXPECT_TRUE(refuses(lab, {"\"outlet0\"", "repeated"}, [&] { lab.set_behaviour(wall, {.name = "outlet0"}); }));
  EXPECT_TRUE(
      refuses(lab, {"\"floor\"", "repeated"}, [&] { lab.add_outlet({.region = Field::sphere(1), .name = "floor"}); }));
  EXPECT_TRUE(refuses(lab, {"\"floor\"", "repeated"},
                      [&] { lab.add_feed({.bodies = {Field::sphere(9)}, .count_rate = 1, .name = "floor"}); }));
  EXPECT_EQ(lab.flows().size(), 1);

  lab.remove_plane(lab.planes()[0]);
  lab.set_behaviour(wall, {.name = "floor"});
  lab.set_behaviour(wall, {.name = "floor", .surface_velocity = {1, 0, 0}});
  EXPECT_EQ(lab.gauges().size(), 1);
}

TEST(Behaviour, BadOnesAreRefusedAndTheOldOneStays) {
  Lab lab = Lab::floor();
  const BodyId wall = lab.add(tray());
  const BodyId loose = lab.add(ball({0, 5, 0}));
  lab.set_behaviour(wall, {.name = "tray"});
  const auto setting = [&](auto id, const Behaviour& behaviour) {
    return [&lab, id, behaviour] { lab.set_behaviour(id, behaviour); };
  };
  const Vec3d up{0, 1, 0};
  EXPECT_TRUE(refuses(lab, {"until", "later than from"}, setting(wall, {.during = {2, 1}})));
  EXPECT_TRUE(refuses(lab, {"schedule[1]", "out of order"}, setting(wall, {.schedule = {{2, up}, {1, up}}})));
  EXPECT_TRUE(refuses(lab, {"shake.frequency"}, setting(wall, {.shake = Shake{up, 0}})));
  EXPECT_TRUE(refuses(lab, {"press.force"}, setting(wall, {.press = Press{{}, 1}})));
  EXPECT_TRUE(refuses(lab, {"shake", "kinematic"}, setting(loose, {.shake = Shake{up, 1}})));
  EXPECT_TRUE(refuses(lab, {"press", "kinematic"}, setting(lab.planes()[0], {.press = Press{up, 1}})));
  EXPECT_TRUE(refuses(lab, {"surface_velocity"}, setting(loose, {.surface_velocity = up})));
  EXPECT_EQ(lab.behaviour(wall).name, "tray");

  lab.set_behaviour(wall, {.shake = Shake{up, 1}});
  EXPECT_TRUE(refuses(lab, {"shake", "kinematic"}, [&] { lab.redefine(wall, cube()); }));
}

}  // namespace
}  // namespace throng::test
