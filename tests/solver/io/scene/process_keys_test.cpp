// The keys of periodic sides, walls that do things, feeds and outlets.
#include <algorithm>

#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using ProcessKeys = SceneReading;

const std::string unit_region = R"("region": {"min": [0, 0, 0], "max": [1, 1, 1]})";

TEST_F(ProcessKeys, ReadsPeriodicSidesAndSurfaces) {
  const World world = load(R"({"periodic": {"x": [-1, 3], "z": [0, 2]}, "bodies": [{"position": [3.5, 9, 0.5]}],
    "materials": {"dust": {"rolling_friction": 0.2, "twisting_friction": 0, "adhesion": 0.5}, "ball": {}},
    "pairs": [{"a": "dust", "b": "metal", "adhesion": 2}, {"a": "ball", "b": "ball", "rolling_friction": 0.1}]})")
                          .world;
  EXPECT_EQ(world.settings().periodic, (Periodic{.x = Ends{-1, 3}, .z = Ends{0, 2}}));
  EXPECT_EQ(body_at(world, 0).position, (Vec3d{-0.5, 9, 0.5}));
  const MaterialId dust = world.find_material("dust").value();
  EXPECT_EQ(world.surface(dust, dust).twisting_friction, 0);
  EXPECT_EQ(world.surface(dust, dust).adhesion, 0.5);
  EXPECT_EQ(world.surface(dust, metal).adhesion, 2);
  const MaterialId ball = world.find_material("ball").value();
  EXPECT_EQ(world.surface(ball, ball).twisting_friction, std::nullopt);
}

TEST_F(ProcessKeys, ReadsWhatWallsDo) {
  const World world = load(R"({"planes": [{}, {"name": "gate", "until": 2, "surface_velocity": [1, 0, 0]}], "bodies": [
    {"shake": {"amplitude": [0, 0.1, 0], "frequency": 50, "from": 1, "until": 3}},
    {"press": {"force": [0, -5, 0], "speed": 0.25}, "schedule": [{"time": 1, "force": [0, -9, 0]}]},
    {"motion": "dynamic", "schedule": [{"time": 1, "velocity": [1, 2, 3]}, {"time": 2, "spin": [4, 5, 6]}]},
    {"name": "ball"}]})")
                          .world;
  const Behaviour gate = world.behaviour(PlaneId{1});
  EXPECT_EQ(gate.name, "gate");
  EXPECT_EQ(gate.during, (During{0, 2}));
  EXPECT_EQ(gate.surface_velocity, (Vec3d{1, 0, 0}));
  const Shake shake = world.behaviour(BodyId{0}).shake.value();
  EXPECT_EQ(shake.amplitude, (Vec3d{0, 0.1, 0}));
  EXPECT_EQ(shake.frequency, 50);
  EXPECT_EQ(shake.during, (During{1, 3}));
  const Behaviour lid = world.behaviour(BodyId{1});
  EXPECT_EQ(lid.press.value().force, (Vec3d{0, -5, 0}));
  EXPECT_EQ(lid.press.value().speed, 0.25);
  EXPECT_EQ(lid.schedule.at(0).force, (Vec3d{0, -9, 0}));
  const std::vector<Change> schedule = world.behaviour(BodyId{2}).schedule;
  EXPECT_EQ(schedule.at(0).velocity, (Vec3d{1, 2, 3}));
  EXPECT_EQ(schedule.at(1).time, 2);
  EXPECT_EQ(schedule.at(1).spin, (Vec3d{4, 5, 6}));
  for (const std::uint32_t id : {0U, 1U, 2U, 3U}) {
    EXPECT_EQ(body_at(world, id).motion, id < 2 ? Motion::kinematic : Motion::dynamic);
  }
}

TEST_F(ProcessKeys, ABodyThatComesLaterKeepsItsIdAndLeavesItsRoomToAFill) {
  write("bodies.csv", "id,x\n1,7\n");
  io::Scene scene = load(R"({"dt": 0.1, "gravity": [0, 0, 0], "bodies_csv": "bodies.csv",
    "bodies": [{"radius": 2, "motion": "static", "from": 0.15, "mask": 1}],
    "fill": {"size": 0.2, "count": 1, )" +
                         unit_region + "}}");
  EXPECT_FALSE(scene.world.contains({0}));
  EXPECT_EQ(body_at(scene.world, 1).position.x, 7);
  EXPECT_TRUE(scene.world.contains({2}));
  scene.step();
  scene.step();
  EXPECT_EQ(std::get<Sphere>(body_at(scene.world, 0).shape).radius, 2);
}

TEST_F(ProcessKeys, AStateTableGivesADrivenBodyItsPoseButNoSpeed) {
  write("state.csv", "id,x,vx\n0,3,5\n");
  const World world =
      load(R"({"state_csv": "state.csv", "bodies": [{"schedule": [{"time": 1, "spin": [0, 0, 1]}]}]})").world;
  EXPECT_EQ(body_at(world, 0).position.x, 3);
  EXPECT_EQ(body_at(world, 0).velocity.x, 0);
}

TEST_F(ProcessKeys, ReadsFeedsAndOutlets) {
  const World world = load(R"({"feeds": [
    {"name": "sand", "mass_rate": 2, "from": 1, "until": 4, "velocity": [0, -1, 0], "shares_of": "number",
     "sizes": [{"size": 0.1, "share": 3}, {"size": [0.1, 0.2], "share": 1}], )" +
                           unit_region + R"(},
    {"count_rate": 7, "count": 9, "size": 0.1, )" +
                           unit_region + R"(}],
    "outlets": {"until": 5, "region": {"shape": "half_space", "offset": -2}}})")
                          .world;
  const std::vector<Feed> feeds = world.feeds();
  ASSERT_EQ(feeds.size(), 2);
  EXPECT_EQ(feeds[0].name, "sand");
  EXPECT_EQ(feeds[0].mass_rate, 2);
  EXPECT_EQ(feeds[0].during, (During{1, 4}));
  EXPECT_EQ(feeds[0].bodies.body.velocity.y, -1);
  EXPECT_EQ(feeds[0].bodies.shares_of, ShareOf::number);
  EXPECT_EQ(feeds[0].bodies.sizes.at(0).share, 3);
  EXPECT_EQ(feeds[0].bodies.sizes.at(1).size.greatest, 0.2);
  EXPECT_EQ(feeds[1].count_rate, 7);
  EXPECT_EQ(feeds[1].bodies.count, 9);
  const Outlet outlet = world.outlets().at(0);
  EXPECT_EQ(outlet.name, "outlet0");
  EXPECT_EQ(outlet.during.until, 5);
  EXPECT_NEAR(outlet.region.distance({0, 1, 0}), 3, 1e-6);
}

TEST_F(ProcessKeys, EqualSharesOfMassGiveEightSmallBallsForOneOfTwiceTheSize) {
  const World world =
      load(R"({"fill": {"count": 180, "sizes": [{"size": 0.04, "share": 1}, {"size": 0.08, "share": 1}], )" +
           unit_region + "}}")
          .world;
  const auto is_large = [&](BodyId id) { return std::get<Sphere>(world.definition(id).shape).radius > 0.03; };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(world.bodies().ids, is_large)), 20, 2);
}

TEST_F(ProcessKeys, NamesThePlaceOfAnError) {
  const std::string feed = R"({"feeds": [{)" + unit_region + ", ";
  const std::string fill = R"({"fill": {)" + unit_region + ", ";
  expect_refused({
      {R"({"periodic": {"x": [0]}})", "scene.json, periodic: x must be a list of the low end and the high one"},
      {R"({"periodic": {"w": [0, 1]}})", "periodic: unknown key \"w\""},
      {R"({"periodic": {"x": [1, 0]}})", "scene.json: periodic.x must give the low end and then a higher one"},
      {R"({"periodic": {"x": [0, 1]}, "bodies": [{"radius": 0.1}, {}]})", "body 1: periodic.x is too small a cell"},
      {R"({"periodic": {"y": [0, 9]}, "planes": [{}]})", "plane 0: normal of a plane must have no part along"},
      {R"({"periodic": {"x": [0, 9]}, "method": "classic"})", "needs the averaged method"},
      {R"({"materials": {"dust": {"adhesion": 1}}, "method": "lcp"})",
       "material \"dust\": adhesion needs the averaged"},
      {R"({"planes": [{"surface_velocity": [1, 0, 0]}], "method": "lcp"})", "plane 0: surface_velocity needs the"},
      {R"({"planes": [{"name": "a"}], "bodies": [{"name": "a"}]})", "scene.json, body 0: name \"a\" is repeated"},
      {R"({"planes": [{"from": 2, "until": 1}]})", "plane 0: until, 1, must be later than from, 2"},
      {R"({"planes": [{"press": {"force": [0, 1, 0], "speed": 1}}]})", "plane 0: press needs a body"},
      {R"({"bodies": [{"shake": {"amplitude": [0, 1, 0]}}]})", "body 0, shake: frequency must be given"},
      {R"({"bodies": [{"schedule": [{"time": 1, "spn": [0, 1, 0]}]}]})", "body 0, schedule entry 0: unknown key"},
      {R"({"bodies": [{"schedule": [{"time": 2, "spin": [0, 1, 0]}, {"time": 1, "spin": [0, 0, 0]}]}]})",
       "body 0: schedule[1]: time, 1, must be later than the 2 before it"},
      {feed + R"("size": 2, "count_rate": 1}]})", "scene.json, feed 0: region has no room"},
      {feed + R"("size": 0.1}]})", "feed 0: mass_rate, count_rate or count must be given"},
      {feed + R"("size": 0.1, "count": 1, "dense": true}]})", "feed 0: dense belongs to a fill"},
      {fill + R"("mass_rate": 1}})", "fill: unknown key \"mass_rate\""},
      {fill + R"("sizes": []}})", "fill: sizes must not be empty"},
      {fill + R"("sizes": [{"size": 0.1}]}})", "fill, sizes row 0: share must be given"},
      {fill + R"("size": 0.1, "sizes": [{"size": 0.1, "share": 1}]}})", "fill: size and sizes cannot both be given"},
      {fill + R"("shares_of": "number"}})", "fill: shares_of needs a table of sizes"},
      {R"({"outlets": [{"name": "bin"}]})", "outlet 0: region must be given"},
  });
}

}  // namespace
}  // namespace throng::test
