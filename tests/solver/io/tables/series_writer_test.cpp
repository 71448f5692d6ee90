// The series of measurements, against statics and against an unbroken run.
#include <throng/series.hpp>

#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;

class SeriesWriting : public SceneReading {
 protected:
  /// 3 kg lie on a floor, 2 m from the origin, until the floor goes and an outlet takes them.
  [[nodiscard]] io::Scene ball_on_a_gate() const {
    return load(R"({"dt": 0.125, "gravity": [0, -10, 0], "planes": [{"name": "gate", "until": 1}],
      "bodies": [{"position": [2, 0.5, 0], "mass": 3}], "outlets": {"name": "bin", "region": {"shape": "half_space"}}})");
  }

  /// Returns the file.
  std::string measure(io::Scene& scene, int steps, const std::string& name = "series.csv") const {
    io::SeriesWriter series(folder / name, scene.world);
    series.write(scene.world);
    for (int step = 0; step < steps; ++step) {
      scene.step();
      series.write(scene.world);
    }
    return read(name);
  }
};

TEST_F(SeriesWriting, GivesAWallsLoadAndAnOutletsTotals) {
  io::Scene scene = ball_on_a_gate();
  EXPECT_THAT(
      measure(scene, 12),
      testing::StartsWith("time,bodies,kinetic_energy,potential_energy,overlap_max,gate.fx,"
                          "gate.fy,gate.fz,gate.tx,gate.ty,gate.tz,bin.count,bin.mass\n0,1,0,15,0,0,0,0,0,0,0,0,0\n"));
  const auto rows = read_numbers("series.csv");
  ASSERT_EQ(rows.size(), 13);
  for (const std::size_t row : {3U, 8U}) {
    EXPECT_EQ(rows[row][0], 0.125 * static_cast<double>(row));
    EXPECT_NEAR(rows[row][6], -30, 0.1);
    EXPECT_NEAR(rows[row][10], -60, 0.2);
  }
  EXPECT_EQ(rows[9][6], 0);
  EXPECT_NEAR(rows[10][2], 0.5 * 3 * 2.5 * 2.5, 0.1);
  EXPECT_THAT(rows[12], testing::ElementsAre(1.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 3));
}

TEST_F(SeriesWriting, ALoadIsTheMeanOverAllStepsSinceTheLastRow) {
  io::Scene scene = ball_on_a_gate();
  io::SeriesWriter series(folder / "series.csv", scene.world);
  for (int step = 0; step < 16; ++step) scene.step();
  series.write(scene.world);
  EXPECT_NEAR(read_numbers("series.csv").at(0).at(6), -15, 0.05);
}

TEST_F(SeriesWriting, NamesStayText) {
  io::Scene scene =
      load(R"({"planes": [{"name": "=1+1"}, {"name": "'=1+1"}, {"name": "a,\"b\""}, {"name": "Tür-1"}]})");
  const std::string text = measure(scene, 0);
  for (const char* cell : {",'=1+1.fx,", ",''=1+1.fx,", R"(,"a,""b"".fx",)", ",Tür-1.fx,"})
    EXPECT_THAT(text, HasSubstr(cell));
}

TEST_F(SeriesWriting, ARestoredWorldGoesOnFromItsOwnTime) {
  io::Scene scene = ball_on_a_gate();
  const std::string start = measure(scene, 3);
  const std::vector<std::byte> saved = scene.world.save();
  const std::string whole = measure(scene, 9);
  io::Scene unbroken = ball_on_a_gate();
  EXPECT_EQ(measure(unbroken, 12, "unbroken.csv"), whole);
  for (const std::string& old : {whole, start + "0.5,1,0"}) {
    write("series.csv", old);
    scene.world.restore(saved);
    EXPECT_EQ(measure(scene, 0), start);
  }
}

TEST_F(SeriesWriting, LeavesAFileOfAnotherRunAlone) {
  io::Scene scene = ball_on_a_gate();
  const std::string ours = measure(scene, 2);
  const std::string header = ours.substr(0, ours.find('\n') + 1);
  for (const auto& [text, message] : {Refusal{"id,x\n0,1\n", "is not a series with this scene's columns"},
                                      Refusal{header + "notes\n", "has a line that is no row"},
                                      Refusal{header + "0.25,1,99,15,0\n", "holds another run"}}) {
    write("series.csv", text);
    EXPECT_THAT(message_of([&] { return measure(scene, 1); }), HasSubstr(message));
    EXPECT_EQ(read("series.csv"), text);
  }
}

TEST_F(SeriesWriting, RefusesTimeThatGoesBack) {
  io::Scene scene = ball_on_a_gate();
  const RollbackPoint start = scene.world.rollback_point();
  io::SeriesWriter series(folder / "series.csv", scene.world);
  scene.step();
  series.write(scene.world);
  scene.world.roll_back(start);
  EXPECT_THROW(series.write(scene.world), InputError);
  EXPECT_EQ(read_numbers("series.csv").size(), 1);
}

}  // namespace
}  // namespace throng::test
