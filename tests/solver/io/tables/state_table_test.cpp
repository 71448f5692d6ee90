#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;

class StateTable : public SceneReading {
 protected:
  /// Runs a scene for a while, and writes its state.
  [[nodiscard]] io::Scene settle(const std::string& keys) const {
    io::Scene scene = load("{" + keys + "}");
    for (int step = 0; step < 30; ++step) scene.step();
    io::write_state(folder / "state.csv", scene.world);
    return scene;
  }

  void read_onto(World& world, const std::string& text) const {
    write("state.csv", text);
    io::read_state(folder / "state.csv", world);
  }
};

TEST_F(StateTable, GivesEveryKindOfBodyItsExactStateBack) {
  const std::string keys = R"("planes": [{}], "bodies": [
      {"shape": "box", "half_extents": [0.1, 0.2, 0.3], "position": [3, 0.5, 0], "spin": [1, 2, 3]},
      {"shape": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 2]], "origin": [5, 0.3, 0]},
      {"shape": "particle", "radius": 0.1, "position": [-3, 1, 0]},
      {"shape": "capsule", "motion": "kinematic", "position": [-5, 1, 0], "spin": [0, 0, 1]},
      {"motion": "static", "position": [0, 0, 5]}],
    "fill": {"region": {"min": [-1, 0, -1], "max": [1, 1, 1]}, "size": [0.2, 0.3], "count": 10})";
  const io::Scene first = settle(keys);
  const io::Scene second = load("{" + keys + R"(, "state_csv": "state.csv"})");
  EXPECT_NE(load("{" + keys + "}").world.hash(), first.world.hash());
  EXPECT_EQ(second.world.hash(), first.world.hash());
  EXPECT_EQ(body_at(second.world, 0).inertia, body_at(first.world, 0).inertia);
}

TEST_F(StateTable, ServesAsABodiesTableOnlyOnceItHasSizes) {
  const io::Scene first =
      settle(R"("bodies": [{"spin": [1, 2, 3]}, {"position": [0.9, 0.3, 0], "velocity": [-1, 0, 0]}])");
  EXPECT_THAT(refusal(R"({"bodies_csv": "state.csv"})"),
              testing::AllOf(HasSubstr("is a state table"), HasSubstr("state_csv")));
  std::istringstream lines(read("state.csv"));
  std::string sized;
  for (std::string line; std::getline(lines, line);) sized += line + (sized.empty() ? ",radius\n" : ",0.5\n");
  write("STATE.CSV", sized);
  EXPECT_EQ(io::load_scene(folder / "STATE.CSV").world.hash(), first.world.hash());

  for (const char* header : {"id,x,y,z,qw,qx,qy,qz", "X;Y;Z;QW;QX;QY;QZ;VX;VY;VZ;WX;WY;WZ", ",id,qw,qx,qy,qz,mass"}) {
    write("state.csv", header);
    EXPECT_THAT(message_of([&] { return io::load_scene(folder / "state.csv"); }), HasSubstr("state_csv"));
  }
  write("places.csv", "id,x,y,z,vx\n0,1,2,3,4\n");
  EXPECT_EQ(io::load_scene(folder / "places.csv").world.bodies().size(), 1);
}

TEST_F(StateTable, LeavesAKinematicBodyTheDriveThatTheSceneGivesIt) {
  write("bodies.csv", "motion,vx\nkinematic,4\n");
  write("state.csv", "id,y,vx,wz\n0,1,7,7\n1,2,7,7\n2,3,7,7\n3,4,7,7\n4,5,7,7\n");
  const World world = load(R"({"state_csv": "state.csv", "bodies_csv": "bodies.csv", "bodies": [
    {"motion": "kinematic", "spin": [0, 0, 2]}, {"motion": "kinematic", "spin": [0, 0, 0]}, {"motion": "kinematic"},
    {"spin": [0, 0, 2]}]})")
                          .world;
  const std::vector<std::pair<double, double>> drives{{0, 2}, {0, 0}, {7, 7}, {7, 7}, {4, 0}};
  for (std::uint32_t id = 0; id < drives.size(); ++id) {
    const BodyDefinition body = body_at(world, id);
    EXPECT_EQ(body.position.y, id + 1);
    EXPECT_EQ(body.velocity.x, drives[id].first) << id;
    EXPECT_NEAR(body.spin.z, drives[id].second, 1e-5) << id;
  }
}

TEST_F(StateTable, FindsBodiesByIdAndKeepsWhatItLeavesOut) {
  World world;
  const std::vector<BodyId> ids = world.add(std::vector<BodyDefinition>(4, {.position = {1, 2, 3}}));
  world.remove(ids[0]);
  world.remove(ids[1]);
  const BodyId newcomer = world.add(BodyDefinition{});
  read_onto(world, "Edited\nVY;id;x\n-0,5;3;\n;" + std::to_string(newcomer.index) + ";7\n");
  EXPECT_EQ(world.state(ids[3]).position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(world.state(ids[3]).velocity, (Vec3d{0, -0.5, 0}));
  EXPECT_EQ(world.state(ids[2]).velocity, Vec3d{});
  EXPECT_EQ(world.state(newcomer).position, (Vec3d{7, 0, 0}));
}

TEST_F(StateTable, ABadTableChangesNothing) {
  World world = load(R"({"bodies": [{}, {}, {"motion": "static"}, {"shape": "particle", "mass": 1}]})").world;
  world.remove(world.bodies().ids[1]);
  const std::uint64_t before = world.hash();
  for (const Refusal& bad : std::vector<Refusal>{
           {"x,id\n5,0\n5,4\n", "state.csv, line 3, column 2: id is 4, which is none of the scene's 3 bodies"},
           {"id,x\n0,5\n1,5\n", "id is 1, which is none"},
           {"id,x\n0,5\n0,6\n", "line 3, column 1: id is 0, as on line 2"},
           {"x\n5\n", "line 2: id must be given"},
           {"id,radius\n0,5\n", R"(line 1, column 2: unknown column "radius")"},
           {"id,x,qw\n0,5,1\n", "qw, qx, qy and qz must be given together"},
           {"id,x,qw,qx,qy,qz\n0,5,0,0,0,0\n", "line 2: orientation must not be zero"},
           {"id,vx\n0,5\n2,5\n", "line 3: velocity must be zero for a static body"},
           {"id,wx\n0,5\n3,5\n", "line 3: spin must be zero for a particle"},
           {"id;x\n0;1,234\n", "marks decimals or thousands"},
       }) {
    EXPECT_THAT(message_of([&] { read_onto(world, bad.text); }), HasSubstr(bad.message));
    EXPECT_EQ(world.hash(), before);
  }
}

}  // namespace
}  // namespace throng::test
