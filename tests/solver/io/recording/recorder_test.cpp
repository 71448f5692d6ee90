#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include <throng/recorder.hpp>

#include "tests/solver/io/recording/recordings.hpp"
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// What the triangles of one id add up to.
struct Drawn {
  double area = 0;
  double volume = 0;  ///< Enclosed, if they are closed. Negative if they face inwards.
  Vec3d centre;       ///< Of that volume.
  Vec3d facing;       ///< The sum of area times normal.
  std::vector<Vec3d> vertices;
};

std::map<int, Drawn> drawn_in(const Vtp& file) {
  const auto points = file.array<Vec3d>("position");
  const auto ids = file.array<std::int32_t>("id");
  std::map<int, Drawn> drawn;
  for (const auto& [a, b, c] : file.array<std::array<std::uint32_t, 3>>("connectivity")) {
    Drawn& one = drawn[ids.at(a)];
    const Vec3d facing = cross(points.at(b) - points.at(a), points.at(c) - points.at(a)) / 2;
    const double volume = dot(points[a], facing) / 3;
    one.area += std::sqrt(dot(facing, facing));
    one.facing += facing;
    one.volume += volume;
    one.centre += (points[a] + points[b] + points[c]) * (volume / 4);
  }
  for (auto& [id, one] : drawn) one.centre = one.centre / one.volume;
  for (std::size_t i = 0; i < points.size(); ++i) drawn[ids.at(i)].vertices.push_back(points[i]);
  return drawn;
}

double apart(const Vec3d& a, const Vec3d& b) { return std::sqrt(dot(a - b, a - b)); }

class Recording : public WithFiles {
 protected:
  /// Records `world` from its step `first` to `last`, and steps it between frames.
  void record(const std::string& name, std::uint64_t first, std::uint64_t last) {
    io::Recorder recorder(folder / name);
    for (std::uint64_t step = first; step <= last; ++step) {
      if (step > first) world.step(0.125);
      recorder.record(world, step, 0.125 * static_cast<double>(step));
    }
  }

  ListedFrame one_frame() {
    record("run.pvd", 0, 0);
    return read_series(folder / "run.pvd").at(0);
  }

  void add_one_of_each_plain_shape() {
    world.add({.shape = Sphere{0.25}, .position = {9, 0, 0}, .velocity = {1, 2, 3}, .material = rubber});
    world.add({.shape = Box{{1, 0.5, 2}}, .position = {0, 1e9 + 0.1, 0}, .orientation = {1, -1, 1, 1}});
    world.add({.shape = Capsule{0.5, 1}, .position = {-9, 0, 0}, .spin = {0, 4, 0}, .material = wood});
    world.add({.shape = Particle{}, .position = {0, 0, 9}, .mass = 1});
  }

  const Triangles tetrahedron{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 1}},
                              {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  World world{{.gravity = {}, .threads = 1}};
};

TEST_F(Recording, AFrameHoldsEachBodyInTheOrderOfIds) {
  add_one_of_each_plain_shape();
  record("run.pvd", 0, 8);
  const std::vector<ListedFrame> frames = read_series(folder / "run.pvd");
  ASSERT_EQ(frames.size(), 9);
  EXPECT_EQ(frames[8].time, 1);
  const Vtp last = frames[8].bodies();
  EXPECT_THAT(last.array<std::int32_t>("id"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(last.array<std::int32_t>("shape"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(last.array<std::int32_t>("material"), ElementsAre(rubber.index, 0, wood.index, 0));
  EXPECT_THAT(last.array<float>("radius"), ElementsAre(0.25, 0.5, 0.5, 0));
  EXPECT_THAT(last.array<float>("size"), ElementsAre(0.5, 0.5, 0.5, 2, 1, 4, 1, 3, 1, 0, 0, 0));
  EXPECT_LT(apart(last.array<Vec3d>("position")[0], {10, 2, 3}), 1e-6);
  EXPECT_EQ(last.array<Vec3d>("position")[1].y, 1e9 + 0.1);
  EXPECT_EQ(last.array<Quatf>("orientation")[1], (Quatf{0.5, -0.5, 0.5, 0.5}));
  EXPECT_EQ(last.array<Vec3d>("velocity")[0], (Vec3d{1, 2, 3}));
  EXPECT_NEAR(last.array<Vec3f>("spin")[2].y, 4, 1e-5);
}

TEST_F(Recording, ADumpHoldsEachBodyButMeshesAndFields) {
  add_one_of_each_plain_shape();
  world.add({.shape = Mesh(tetrahedron), .motion = Motion::fixed});
  record("run.DUMP", 0, 2);
  const std::vector<DumpFrame> frames = read_dump(folder / "run.DUMP");
  ASSERT_THAT(steps_in(frames), ElementsAre(0, 1, 2));
  ASSERT_EQ(frames[0].rows.size(), 4);
  EXPECT_THAT(frames[0].rows[0], ElementsAre(0, 1, 9, 0, 0, 0.25, 0.5, 0.5, 0.5, 1, 0, 0, 0, 1, 2, 3, 0, 0, 0, 6));
  EXPECT_THAT(frames[0].rows[1],
              ElementsAre(1, 2, 0, 1e9 + 0.1, 0, 0.5, 2, 1, 4, 0.5, -0.5, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_NEAR(frames[2].rows[0][2], 9.25, 1e-6);
  EXPECT_LT(frames[0].bounds[0], -10.5);
  EXPECT_GT(frames[0].bounds[3], 1e9 + 2);
}

TEST_F(Recording, AnEmptyWorldHasFramesToo) {
  EXPECT_TRUE(one_frame().bodies().array<Vec3d>("position").empty());
  record("run.dump", 0, 0);
  const DumpFrame frame = read_dump(folder / "run.dump").at(0);
  EXPECT_TRUE(frame.rows.empty());
  EXPECT_LT(frame.bounds[0], frame.bounds[1]);
}

TEST_F(Recording, SurfacesEncloseTheirBodies) {
  const Quatd turn{1, 2, 3, 4};
  const std::vector<Vec3d> pair{{0, 0, 0}, {2, 0, 0}};
  world.add({.shape = Hull(tetrahedron), .position = {1, 2, 3}, .orientation = turn});
  world.add({.shape = Compound{{.shape = Box{{1, 1, 1}}}, {.shape = Hull(tetrahedron), .position = {0, 5, 0}}},
             .position = {20, 0, 0},
             .orientation = turn});
  world.add({.shape = Compound{{.shape = Capsule{1, 2}, .position = {7, 0, 0}}}, .position = {0, 20, 0}});
  world.add({.shape = PointSet(pair, 0.5), .position = {0, 0, 20}});
  world.add({.shape = Box{{1, 2, 3}}, .position = {-20, 0, 0}, .orientation = turn, .motion = Motion::fixed});
  const ListedFrame frame = one_frame();
  EXPECT_THAT(frame.bodies().array<std::int32_t>("shape"), ElementsAre(4, 5, 5, 6, 1));
  EXPECT_THAT(frame.bodies().array<float>("radius"), testing::Each(0));

  std::map<int, Drawn> drawn = drawn_in(frame.moving());
  ASSERT_EQ(drawn.size(), 4);
  drawn[4] = drawn_in(frame.scenery()).at(4);
  using std::numbers::pi;
  EXPECT_NEAR(drawn[0].volume, 1, 1e-5);
  EXPECT_NEAR(drawn[1].volume, 9, 1e-4);
  EXPECT_NEAR(drawn[2].volume / (4 * pi + 4 * pi / 3), 0.95, 0.05);  // Facets lie inside what is round.
  EXPECT_NEAR(drawn[3].volume / (pi / 3), 0.92, 0.08);
  EXPECT_NEAR(drawn[4].volume, 48, 1e-3);
  const std::vector<Vec3d> positions = frame.bodies().array<Vec3d>("position");
  for (const auto& [id, one] : drawn) EXPECT_LT(apart(one.centre, positions.at(static_cast<std::size_t>(id))), 1e-4);
}

TEST_F(Recording, PlanesFaceTheBodiesAndEndWhereTheyMeet) {
  world.add({.position = {0, 5, 0}});
  world.add_plane({.normal = {0, 1, 0}, .material = stone});
  for (const Vec3d& normal : {Vec3d{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
    world.add_plane({.normal = normal, .offset = -3});
  }
  const Vtp scenery = one_frame().scenery();
  const std::map<int, Drawn> drawn = drawn_in(scenery);
  ASSERT_EQ(drawn.size(), 5);
  EXPECT_LT(apart(drawn.at(-1).facing, {0, 36, 0}), 1e-9);
  EXPECT_EQ(scenery.array<std::int32_t>("material").front(), stone.index);
  EXPECT_EQ(scenery.array<std::int32_t>("material").back(), -1);
  const Drawn& wall = drawn.at(-3);
  EXPECT_EQ(wall.vertices.size(), 4);
  EXPECT_LT(wall.facing.x, -6 * 5.5);
  EXPECT_NEAR(std::ranges::min(wall.vertices, {}, &Vec3d::y).y, 0, 1e-9);
}

TEST_F(Recording, FixedSceneryIsWrittenOnceAndMovingSceneryFollowsItsPose) {
  const Mesh mesh(tetrahedron);
  const BodyId post = world.add({.shape = mesh, .position = {50, 0, 0}, .motion = Motion::fixed});
  world.add({.shape = mesh, .velocity = {0, 0, 1}, .spin = {0, 0, std::numbers::pi / 2}, .motion = Motion::kinematic});
  io::Recorder recorder(folder / "run.pvd");
  for (std::uint64_t step = 0; step <= 2; ++step) {
    if (step == 2) world.set_state(post, {.position = {60, 0, 0}});
    recorder.record(world, step, static_cast<double>(step));
    for (int i = 0; i < 20; ++i) world.step(0.05);
  }
  const std::vector<ListedFrame> frames = read_series(folder / "run.pvd");
  EXPECT_EQ(frames.at(1).parts[2], frames.at(0).parts[2]);
  EXPECT_LT(apart(drawn_in(frames.at(2).scenery()).at(0).centre, {60.5, 0.75, 0.25}), 1e-6);
  const Vtp turned = frames[1].moving();
  EXPECT_LT(apart(drawn_in(turned).at(1).centre, {-0.75, 0.5, 1.25}), 1e-3);
  const Vec3d corner = turned.array<Vec3d>("position").at(1);
  EXPECT_LT(apart(turned.array<Vec3d>("velocity").at(1), cross({0, 0, std::numbers::pi / 2}, corner) + Vec3d{0, 0, 1}),
            1e-5);
}

TEST_F(Recording, AFieldIsDrawnWholeHoweverThinOrFarOut) {
  const auto drawn_of = [&](const Field& field) {
    world = World({.threads = 1});
    world.add({.position = {0, 2, 0}});
    world.add({.shape = field, .motion = Motion::kinematic});
    Drawn drawn = drawn_in(one_frame().moving()).at(1);
    double worst = 0;
    for (const Vec3d& vertex : drawn.vertices) worst = std::max(worst, std::abs(field.distance(vertex)));
    EXPECT_LT(worst, 1e-3);
    return drawn;
  };
  using std::numbers::pi;
  const Drawn ring = drawn_of(Field::torus(1, 0.25).moved({100, 0, 0}));
  EXPECT_NEAR(ring.volume, 2 * pi * pi / 16, 0.02);
  EXPECT_LT(apart(ring.centre, {100, 0, 0}), 0.01);
  EXPECT_NEAR(drawn_of(Field::box({1, 0.001, 1})).area, 8, 16 * (1.0 / 56));  // Its outline, to half a cell.
  EXPECT_NEAR(drawn_of(Field::cylinder(5, 0.5).inverted()).volume, -25 * pi, 1);
  const Drawn pipe = drawn_of(Field::difference(Field::cylinder(1, 0.1), Field::cylinder(0.8, 0.1)));
  EXPECT_NEAR(pipe.area, 2 * pi * (0.36 + 1.8 * 0.2), 0.5);  // Lids would add 4.
  const Drawn floor = drawn_of(Field::half_space());
  EXPECT_GT(floor.facing.y, 16);
  EXPECT_LT(floor.facing.y, 100);
}

TEST_F(Recording, TheListIsWholeAfterEveryFrame) {
  io::Recorder recorder(folder / "run.pvd");
  for (std::uint64_t step = 0; step < 40; ++step) {  // Enough for it to outgrow its room twice.
    recorder.record(world, step, static_cast<double>(step));
    ASSERT_EQ(read_series(folder / "run.pvd").size(), step + 1);
  }
}

TEST_F(Recording, ReplacesAnOlderRecordingAndNothingElse) {
  world.add({.velocity = {1, 0, 0}});
  record("run.pvd", 0, 5);
  record("run.dump", 0, 5);
  write("run.pvd.frames/notes.txt", "mine");
  write("run.pvd.frames/best.vtp", read("run.pvd.frames/bodies_000004.vtp"));
  write("run.pvd.frames/.throng-1-0", read("run.pvd.frames/bodies_000004.vtp"));
  const io::Recorder unused(folder / "run.pvd");
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 6);

  write("run.pvd.frames/bodies_000009.vtp", "");  // As a power cut leaves it.
  record("run.pvd", 0, 1);
  record("run.dump", 0, 1);
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 2);
  EXPECT_THAT(steps_in(read_dump(folder / "run.dump")), ElementsAre(0, 1));
  EXPECT_THAT(names_in(folder / "run.pvd.frames"), ElementsAre("best.vtp", "bodies_000000.vtp", "bodies_000001.vtp",
                                                               "moving_000000.vtp", "notes.txt", "scenery_000000.vtp"));
}

TEST_F(Recording, RefusesAFileThatItDidNotWrite) {
  const std::string list = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"notes.pvd", "mine"},
           {"other.pvd", list + R"(<DataSet timestep="0" file="flow_0.vtu"/></Collection></VTKFile>)"},
           {"heap.dump", std::string(5000, '\0')},
           {"lammps.dump",
            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\nITEM: ATOMS id "
            "type x y z\n1 1 0 0 0\n"},
       }) {
    write(name, text);
    const std::filesystem::path file = folder / name;
    EXPECT_THAT(message_of([&] { return io::Recorder(file); }), HasSubstr("is not a recording of throng's"));
    EXPECT_EQ(read(name), text);
    write(name, "");
    record(name, 0, 0);
    EXPECT_NE(read(name), "");
  }
}

TEST_F(Recording, RefusesToGoOnFromAnotherRunsFrame) {
  world.add({.velocity = {1, 0, 0}});
  for (const char* name : {"run.pvd", "run.dump"}) {
    record(name, 0, 5);
    const std::string whole = read(name);
    io::Recorder recorder(folder / name);
    EXPECT_THROW(recorder.check_start(world, 3, 0.375), InputError);
    EXPECT_THROW(recorder.record(world, 3, 0.375), InputError);
    EXPECT_EQ(read(name), whole);
  }
  EXPECT_THROW(io::Recorder(folder / "run.pvd").record(world, 9, 0.1), InputError);  // Time would run backwards.
}

TEST_F(Recording, GoesOnFromADumpThatIsCutAnywhereInItsLastFrame) {
  world.add(BodyDefinition{});
  record("run.dump", 0, 0);
  const std::size_t first_frame = read("run.dump").size();
  record("run.dump", 0, 1);
  const std::string whole = read("run.dump");
  for (std::size_t size = first_frame; size < whole.size(); size += 7) {
    for (const std::uint64_t step : {1U, 4U}) {
      write("run.dump", whole.substr(0, size));
      record("run.dump", step, step);
      ASSERT_THAT(steps_in(read_dump(folder / "run.dump")), ElementsAre(0, step)) << size;
    }
  }
}

TEST_F(Recording, GoesOnFromADumpWithNoTimesAndNoNames) {
  world.add({.position = {1, 2, 3}});
  const auto frame = [](const std::string& step) {
    return "ITEM: TIMESTEP\n" + step +
           "\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS ss ss ss\n0.5 1.5\n1.5 2.5\n2.5 3.5\n"
           "ITEM: ATOMS id type x y z radius shapex shapey shapez quatw quati quatj quatk vx vy vz omegax omegay "
           "omegaz material\n"
           "0 1 1 2 3 0.5 1 1 1 1 0 0 0 0 0 0 0 0 0 0\n";
  };
  write("run.dump", frame("0") + frame("5"));
  record("run.dump", 5, 5);
  EXPECT_THAT(read("run.dump"), testing::StartsWith(frame("0") + "ITEM: TIME\n0.625\nITEM: TIMESTEP\n5\n"));
}

TEST_F(Recording, ADumpHasItsTimesAndNamesItsMaterialsInTheScenesOrder) {
  write("scene.json", R"({"materials": {"zinc": {}, "Gr\u00FCn \"2\"\nITEM: ATOMS": {}, "alum": {}, "unused": {}},
    "bodies": [{"material": "alum"}, {"material": "zinc", "position": [2, 0, 0]}, {"material": "wood", "position": [4, 0, 0]},
               {"material": "Gr\u00FCn \"2\"\nITEM: ATOMS", "position": [6, 0, 0]}]})");
  world = io::load_scene(folder / "scene.json").world;
  record("run.dump", 0, 2);
  const DumpFrame last = read_dump(folder / "run.dump").at(2);
  EXPECT_EQ(last.time, 0.25);
  EXPECT_THAT(last.materials,
              ElementsAre(R"(1 "wood")", R"(9 "zinc")", "10 \"Gr\u00FCn \\\"2\\\"\\nITEM: ATOMS\"", R"(11 "alum")"));
  EXPECT_EQ(last.rows.at(0).back(), 11);
}

TEST_F(Recording, TheListIsXmlWhateverBytesItsNameHas) {
  for (const auto& [name, frames] :
       std::vector<std::pair<std::string, std::string>>{{"caf\xE9.pvd", "caf%E9.pvd.frames"},
                                                        {"a\1\nb.pvd", "a%01%0Ab.pvd.frames"},
                                                        {"caf\u00E9 50%.pvd", "caf\u00E9 50%.pvd.frames"}}) {
    record(name, 0, 1);
    record(name, 1, 2);
    const std::vector<ListedFrame> listed = read_series(folder / name);
    ASSERT_EQ(listed.size(), 3);
    EXPECT_EQ(listed[2].parts[0], folder / frames / "bodies_000002.vtp");
  }
}

TEST_F(Recording, GoesOnFromAFrameThatTheFileHolds) {
  const auto start_again = [&](int steps) {
    world = World({.gravity = {}, .threads = 1});
    world.add({.velocity = {1, 0, 0}});
    for (int step = 0; step < steps; ++step) world.step(0.125);
  };
  for (const char* name : {"run.pvd", "run.dump"}) {
    start_again(0);
    record(name, 0, 6);
    start_again(2);
    record(name, 2, 4);
  }
  EXPECT_THAT(steps_in(read_dump(folder / "run.dump")), ElementsAre(0, 1, 2, 3, 4));
  const std::vector<ListedFrame> frames = read_series(folder / "run.pvd");
  ASSERT_EQ(frames.size(), 5);
  for (const ListedFrame& frame : frames) EXPECT_NEAR(frame.bodies().array<Vec3d>("position")[0].x, frame.time, 1e-6);
  EXPECT_FALSE(std::filesystem::exists(folder / "run.pvd.frames/bodies_000005.vtp"));
}

TEST_F(Recording, GoesOnHoweverTheListEscapesItsName) {
  world.add({.velocity = {1, 0, 0}});
  record("a&b.pvd", 0, 2);
  std::string list = read("a&b.pvd");
  ASSERT_THAT(list, HasSubstr(R"(file="a&amp;b.pvd.frames/bodies_000002.vtp")"));
  while (list.find("&amp;") != std::string::npos) list.replace(list.find("&amp;"), 5, "&#38;");
  write("a&b.pvd", list);
  record("a&b.pvd", 2, 3);
  EXPECT_THAT(read("a&b.pvd"), testing::AllOf(HasSubstr("bodies_000000.vtp"), HasSubstr("bodies_000003.vtp")));
}

TEST_F(Recording, ALargeArrayIsOneStreamOfBase64) {
  std::vector<Vec3d> positions(2000);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i].x = 2.1 * static_cast<double>(i);
    world.add({.position = positions[i]});
  }
  EXPECT_EQ(one_frame().bodies().array<Vec3d>("position"), positions);
}

TEST_F(Recording, RefusesWhatItCannotWriteAndChangesNothing) {
  const auto refusal = [&](const std::string& name) { return message_of([&] { return io::Recorder(folder / name); }); };
  write("a.pvd.frames", "a file");
  write("b.pvd.frames/bodies_000007.vtp", "someone else's");
  EXPECT_THAT(refusal("run.vtk"), HasSubstr("must end in .pvd"));
  EXPECT_THAT(refusal("absent/run.pvd"), HasSubstr("cannot be written"));
  EXPECT_THAT(refusal("absent/run.dump"), HasSubstr("cannot be written"));
  EXPECT_THAT(refusal("a.pvd"), HasSubstr("a.pvd.frames: cannot hold the frames"));
  EXPECT_THAT(refusal("b.pvd"), HasSubstr("bodies_000007.vtp: is in the way"));
  EXPECT_EQ(refusal("run.pvd"), "accepted");
  EXPECT_EQ(file_count(), 2);

  io::Recorder recorder(folder / "run.dump");
  recorder.record(world, 5, 1);
  EXPECT_THROW(recorder.record(world, 5, 2), InputError);
  EXPECT_THROW(recorder.record(world, 6, 1), InputError);
  EXPECT_THROW(recorder.record(world, 6, NAN), InputError);
  EXPECT_EQ(read_dump(folder / "run.dump").size(), 1);
}

}  // namespace
}  // namespace throng::test
