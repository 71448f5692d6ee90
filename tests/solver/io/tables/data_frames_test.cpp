// Tables as pandas, R and NumPy write them.
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DataFrames : public TableReading {
 protected:
  void expect_same_bodies(const std::string& clean, const std::vector<std::string>& texts) const {
    const std::vector<std::byte> expected = load_table(clean).save();
    for (const std::string& text : texts) {
      EXPECT_NO_THROW(EXPECT_TRUE(load_table(text).save() == expected) << text) << text;
    }
  }

  const std::string mixed = "shape,x,radius,half_y,material\nsphere,1.125,0.25,,ice\nbox,-2,,3,wood\n";
  const std::string numbers = "x,y,radius\n1.125,2.25,1.5\n-2,3,1.25\n";
};

TEST_F(DataFrames, AnIndexOrRowNamesMakeNoDifference) {
  expect_same_bodies(
      mixed,
      {
          ",shape,x,radius,half_y,material\n0,sphere,1.125,0.25,,ice\n1,box,-2.0,,3.0,wood\n",
          ",shape,x,radius,half_y,material\n17,sphere,1.125,0.25,,ice\n5,,,,,\n3,box,-2.0,,3.0,wood\n",
          " shape x radius half_y material\n0 sphere 1.125 0.25  ice\n1 box -2.0  3.0 wood\n",
          ",Unnamed: 0,shape,x,radius,half_y,material\n0,0,sphere,1.125,0.25,,ice\n1,1,box,-2.0,,3.0,wood\n",
          "\tshape\tx\tradius\thalf_y\tmaterial\nleft\tsphere\t1.125\t0.25\t\tice\nright\tbox\t-2.0\t\t3.0\twood\n",
          R"("","shape","x","radius","half_y","material"
"1","sphere",1.125,0.25,NA,"ice"
"1.1","box",-2,NA,3,"wood"
)",
          R"("";"shape";"x";"radius";"half_y";"material"
"1";"sphere";1,125;0,25;NA;"ice"
"2";"box";-2;"NA";3;"wood"
)",
          R"("shape" "x" "radius" "half_y" "material"
"1" "sphere" 1.125 0.25 NA "ice"
"2" "box" -2 NA 3 "wood"
)",
      });
}

TEST_F(DataFrames, BlanksMaySeparateTheCells) {
  expect_same_bodies(
      numbers, {
                   "# x y radius\n1.125000e+00 2.250000e+00 1.500000e+00\n-2.000000e+00 3.000000e+00 1.250000e+00\n",
                   "#x y radius\n1.125 2.250 1.500\n-2.000 3.000 1.250\n",
                   "# x,y,radius\n1.125 2.25 1.5\n-2 3 1.25\n",
                   "# x y radius\n1.125,2.25,1.5\n-2,3,1.25\n",
                   "Run 7\n     x \t   y  radius\n 1.125  2.25     1.5 \n\n    -2\t\t3    1.25\n",
               });
  expect_same_bodies(numbers, {"Run 7 8\nx and y in m\n" + numbers});
}

TEST_F(DataFrames, CommentsMayStandAnywhere) {
  expect_same_bodies(
      numbers, {
                   "# x,y,radius\n# units: m\n1.125,2.25,1.5\n-2,3,1.25\n# end\n",
                   "# made today\n# x,y,radius\n# m,m,m\n#\n1.125,2.25,1.5\n#9,9,9\n  # it's \"odd, this\n-2,3,1.25\n",
                   "x,y,radius # in m\n# y is up\n1.125,2.25,1.5 # first, \"of two\n\"# as Excel, saves "
                   "it\",,\n-2,3,1.25#last\n",
                   "x y radius\n1.125 2.25 1.5 #first\n#9 9 9\n-2 3 1.25\n",
               });
  expect_same_bodies(mixed,
                     {"shape,x,radius,half_y,material\nsphere,1.125,0.25,,ice # cold\nbox,-2,,3,\"wood\" # warm\n"});
}

TEST_F(DataFrames, NoNameIsTakenForACommentOrAGap) {
  write("bodies.csv", "material,x\n#1,1\nsteel #2,2\na # b,3\nNA,4\n");
  const World world =
      load(R"({"bodies_csv": "bodies.csv", "materials": {"#1": {}, "steel #2": {}, "a # b": {}, "NA": {}}})").world;
  ASSERT_EQ(world.bodies().size(), 4);
  for (std::uint32_t id = 0; id < 4; ++id) EXPECT_EQ(body_at(world, id).material.index, 9 + id);
}

TEST_F(DataFrames, NoValueIsTakenForALabelOrAComment) {
  expect_refused({
      {",y\n0.5,1\n", R"("0.5" is in a column that has no name)"},
      {",y\nbox,1\n", R"("box" is in a column that has no name)"},
      {"x y\n1 2 3\n", "the header has 2 cells, but this row has 3"},
      {"x y radus\n1 2 3\n", R"(unknown column "radus")"},
      {"1.0e+00 2.0e+00 3.0e+00\n", "has values, but no header above it"},
      {"x,y\n1,2\n#N/A,3\n", R"(x must be a number, not "#N/A")"},
      {"x,y\n1,#DIV/0!\n", R"(y must be a number, not "#DIV/0!")"},
      {"material\nwood #3\n", R"(unknown material "wood #3")"},
  });
}

TEST_F(DataFrames, AStateTableMayPassThroughThem) {
  World world = load_table(numbers);
  write("state.csv", "\"\",\"id\",\"x\",\"y\"\n\"1\",1,7,NA\n# end\n");
  io::read_state(folder / "state.csv", world);
  EXPECT_EQ(body_at(world, 1).position, (Vec3d{7, 3, 0}));
}

TEST_F(DataFrames, NamesMatchInAnyCaseAndNormalForm) {
  write("bodies.csv", "SHAPE,Material\nW\u00DCRFEL,STA\u0308HL\nwu\u0308rfel,\u0421\u0422\u0410\u041B\u042C\n,WEISS\n");
  const World world = load(R"({"bodies_csv": "bodies.csv", "shapes": {"W\u00FCrfel": {"shape": "box"}},
    "materials": {"St\u00E4hl": {}, "\u0441\u0442\u0430\u043B\u044C": {}, "wei\u00DF": {}}})")
                          .world;
  for (std::uint32_t id = 0; id < 3; ++id) EXPECT_EQ(body_at(world, id).material.index, 9 + id);
  EXPECT_TRUE(std::holds_alternative<Box>(body_at(world, 1).shape));
  EXPECT_THAT(refusal(R"({"materials": {"\u00E4": {}, "\u00C4": {}}, "bodies": [{"material": "a\u0308"}]})"),
              HasSubstr("could be"));
}

TEST_F(DataFrames, OnlyANearNameIsOffered) {
  for (const char* far : {R"({"colour": 1})", R"({"bodies": [{"label": "a"}]})",
                          R"({"bodies": [{"material": "granite"}]})", R"({"q": 1})"}) {
    EXPECT_THAT(refusal(far), testing::AllOf(HasSubstr("unknown"), Not(HasSubstr("nearest"))));
  }
  expect_refused({{"msas\n1\n", R"(the nearest known one is "mass")"},
                  {"radius_mm\n1\n", R"(the nearest known one is "radius")"},
                  {"motion\nfixed\n", "the choices are dynamic, kinematic, static"}});
}

}  // namespace
}  // namespace throng::test
