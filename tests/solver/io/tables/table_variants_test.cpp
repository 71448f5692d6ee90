// Tables as spreadsheets and scripts save them.
#include <clocale>
#include <locale>

#include <sys/stat.h>

#include "bench/common/random.hpp"
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;

class TableVariants : public TableReading {
 protected:
  void expect_box_and_ball(const std::vector<std::string>& texts) const {
    for (const std::string& text : texts) {
      SCOPED_TRACE(text);
      const World world = load_table(text);
      ASSERT_EQ(world.bodies().size(), 2);
      EXPECT_TRUE(std::holds_alternative<Box>(body_at(world, 0).shape));
      EXPECT_EQ(body_at(world, 0).position.x, 1.5);
      EXPECT_EQ(body_at(world, 0).material, ice);
      EXPECT_EQ(body_at(world, 1).position.x, -20);
      EXPECT_EQ(body_at(world, 1).material, wood);
    }
  }

  [[nodiscard]] double first_x(const std::string& text) const { return body_at(load_table(text), 0).position.x; }

  const std::string plain = "shape,x,material\nbox,1.5,ice\nsphere,-20,wood\n";
};

TEST_F(TableVariants, EncodingsAndLineEndsMakeNoDifference) {
  const std::u16string wide = u"Gr\u00F6\u00DFen \U0001F4A5\r\nshape\tx\tmaterial\r\nbox\t1,5\tice\r\n\t-20\twood\r\n";
  expect_box_and_ball({
      plain,
      "shape,x,material\nbox,1.5,ice\nsphere,-20,wood",
      "\uFEFFshape,x,material\r\nbox,1.5,ice\r\nsphere,-20,wood\r\n",
      "shape,x,material\rbox,1.5,ice\rsphere,-20,wood\r",
      "shape,x,material\r\r\nbox,1.5,ice\nsphere,-20,wood\r",
      as_utf16(wide),
      as_utf16(wide, std::endian::big),
      "Gr\xF6sse\n" + plain,
      "\xEF\xBB\xBFGr\xF6sse\n" + plain,
  });
}

TEST_F(TableVariants, SpacesQuotesCaseAndBlankRowsMakeNoDifference) {
  expect_box_and_ball({
      "\nshape,x,material\n\nbox,1.5,ice\n , ,\n\u00A0\nsphere,-20,wood\n\n",
      " Shape ,\tX, MATERIAL\nBox , +1.5 ,Ice\nSPHERE,-2E+1, Wood \n",
      "shape\u00A0,\u200Bx,material\nbox,\u202F1.5\u00A0 ,ice\nsphere,\u221220,\" wood\u00A0\"\n",
      "material,,x,shape,\nice,,1.5,box,\nwood,,-20.,sphere,\n",
      "\"shape\",\"x\", \"material\"\n\"box\",\"1.5\",\"ice\"\n\"\",\"-20\",wood\n",
  });
}

TEST_F(TableVariants, SeparatorsAndDecimalCommasMakeNoDifference) {
  expect_box_and_ball({
      "shape\tx\tmaterial\nbox\t1.5\tice\n\t-20\twood\n",
      "shape;x;material\nbox;1.5;ice\nsphere;-20;wood\n",
      ";;\r\nshape;x;material\r\nbox;1,5;ice\r\nsphere;-2,0E+01;wood\r\n",
      "shape,x,material\nbox,\"1,5\",ice\nsphere,-20,wood\n",
      "sep=;\nshape;x;material\nbox;1,5;ice\n;-20;wood\n",
      "\"SEP=|\"\r\nshape|x|material\r\nbox|1.5|ice\r\n|-20|wood\r\n",
  });
  EXPECT_EQ(first_x("sep=;\nx\n1,5\n"), 1.5);
}

TEST_F(TableVariants, ATitleIsSkipped) {
  expect_box_and_ball({
      "Bodies\n" + plain,
      "Shape, place and material of the grains; run 7\n\n" + plain,
      "Hopper,,\nRows:,2,\nExported,2024-03-01,\n,,\n" + plain,
      "\"Two\nlines\",,\n" + plain,
      "# 1,2,3\n# x\n" + plain,
      "# Written by NumPy\n# " + plain,
      "Fill, March;;\nshape;x;material\nbox;1,5;ice\n;-20;wood\n",
      std::string(100, '\n') + plain,
  });
}

TEST_F(TableVariants, NoColumnAndNoRowIsTakenForATitle) {
  expect_refused({
      {"", "bodies.csv: is empty"},
      {"x,radus\n", R"(bodies.csv, line 1, column 2: unknown column "radus"; the nearest known one is "radius")"},
      {"Run 7\nx;colour\n1;red\n", R"(line 2, column 2: unknown column "colour")"},
      {"Run 7\npx,py\n1,2\n", R"(line 2, column 1: unknown column "px")"},
      {"x,colour\n1,red\nx\n2\n", R"(line 1, column 2: unknown column "colour")"},
      {"# x,y\npx,py\n1,2\n", R"(line 2, column 1: unknown column "px")"},
      {"# x,colour\n1,2\n", R"(line 1, column 2: unknown column "colour")"},
      {"x (mm),y\n1,2\n", R"*(unknown column "x (mm)")*"},
      {"x|y|z\n1|2|3\n", "separate all cells with commas, semicolons, tabs or spaces"},
      {"\nx,y,X\n", R"(bodies.csv, line 2, column 3: column "x" is given twice)"},
      {"1,2,3\n", "line 1: has values, but no header above it"},
      {"box,,ice\n" + plain, "line 1: has values, but no header above it"},
      {"Run 7\nbox,1,ice\n" + plain, "line 2: has values, but lies above the header"},
      {"sep=x\n" + plain, "line 1: sep= must give"},
      {std::string(101, '\n') + plain, "a title is limited to 100 lines"},
  });
}

TEST_F(TableVariants, AnotherCellSettlesWhatAMarkMeans) {
  EXPECT_EQ(first_x("x,y\n1.234,0\n"), 1.234);
  EXPECT_EQ(first_x("x;y\n1,234;0\n2;0,5\n"), 1.234);
  EXPECT_EQ(first_x("y\tx\n0.125\t-1.234\n"), -1.234);
  EXPECT_EQ(first_x("x;y\n1234,567;0\n"), 1234.567);
  EXPECT_EQ(first_x("x;y\n1,234e0;0\n"), 1.234);
}

TEST_F(TableVariants, AnAmbiguousNumberIsRefused) {
  expect_refused({
      {"x;y\n1;2\n3;1,234\n5,678;9\n",
       R"(bodies.csv, line 3, column 2: y is "1,234", and no other cell shows whether "," marks decimals or )"
       "thousands; write 1,2340 or 1234"},
      {"x,y\n\"1,500\",2\n", R"(line 2, column 1: x is "1,500", and no other cell)"},
      {"x\tmass\n1\t12.000\n", R"(line 2, column 2: mass is "12.000", and no other cell)"},
      {"x;mass\n0,5;2.500\n", R"(line 2, column 2, body 0: mass is "2.500", but an earlier cell is "0,5")"},
      {"x,mass\n0.5,\"2,500\"\n", "a table must keep to one decimal mark"},
      {"x;mass\n0;1.234,5\n", R"(column 2, body 0: mass is "1.234,5", but a number may have one decimal mark)"},
      {"x;mass\n0;1\u00A0234,5\n", "none for thousands"},
      {"x;mass\n0;1'234.5\n", "none for thousands"},
      {"x,y\n1,5,2\n", "a number with a decimal comma needs quotes"},
      {"x,y\n1,\"2\n", "line 2, column 2, body 0: a quote is not closed"},
      {"x,\"y\n1,2\n", "line 1, column 2: a quote is not closed"},
      {"x\n\"\n", "line 2, column 1, body 0: a quote is not closed"},
      {"x,y\n\"1\"2\",3\n", "line 2, column 1, body 0: x must be a number"},
  });
}

TEST_F(TableVariants, ANameMayHoldAnyLetter) {
  write("bodies.csv", as_utf16(u"material,x\n\"5\"\" St\u00E4be, \U0001F4A5\",1\n"));
  const World world =
      load("{\"bodies_csv\": \"bodies.csv\", \"materials\": {\"5\\\" St\u00E4be, \U0001F4A5\": {\"density\": 3}}}")
          .world;
  EXPECT_EQ(world.materials()[body_at(world, 0).material.index].density, 3);
}

TEST_F(TableVariants, QuotesAroundPartOfANameAreKept) {
  write("bodies.csv", "material,x\n\"big\" rock,\"1,5\"\n\"a,b\" c,2\n");
  const World world = load(R"({"bodies_csv": "bodies.csv", "materials": {"\"big\" rock": {}, "\"a,b\" c": {}}})").world;
  EXPECT_EQ(body_at(world, 0).material, world.find_material("\"big\" rock"));
  EXPECT_EQ(body_at(world, 0).position.x, 1.5);
  EXPECT_EQ(body_at(world, 1).material, world.find_material("\"a,b\" c"));
}

TEST_F(TableVariants, AWideSpaceInsideANameIsKept) {
  write("bodies.csv", "material,x\n\u3000\"a,\u00A0b\"\u00A0,1\n\u00A0c\u3000\u00E0\u00A0,2\n");
  const World world =
      load(R"({"bodies_csv": "bodies.csv", "materials": {"a,\u00A0b": {}, "c\u3000\u00E0": {}}})").world;
  EXPECT_EQ(body_at(world, 0).material, world.find_material("a,\u00A0b"));
  EXPECT_EQ(body_at(world, 1).material, world.find_material("c\u3000\u00E0"));
}

TEST_F(TableVariants, SaysWhenTheEncodingIsWrong) {
  expect_refused({
      {"\xFF\xFEx", R"(line 1, column 1: unknown column "\x78" (\x marks a byte that cannot be decoded)"},
      {as_utf16(u"x\n\xD83Dx\n"), R"(line 2, column 1, body 0: x must be a number, not "\x3D\xD8x" (\x marks)"},
      {as_utf16(u"x\n1\n").substr(2), "line 1: has a zero byte, so it is not text, or is UTF-16 without"},
      {"h\xC3\xB6h\xE9\n", "line 1, column 1: unknown column \"h\xC3\xB6h\\xE9\""},
      {"material\nSt\xE4hl\n", R"(line 2, column 1, body 0: unknown material "St\xE4hl")"},
      {"material\nSt\xE4hl\n", "a byte that cannot be decoded; save the file as UTF-8"},
      {"x\n1\xA0\n", R"(line 2, column 1, body 0: x must be a number, not "1\xA0")"},
      {"x\n1\xE2\x88", R"(line 2, column 1, body 0: x must be a number, not "1\xE2\x88")"},
      {as_utf16(u"x\n12").substr(0, 9), R"(line 2, column 1, body 0: x must be a number, not "1\x32" (\x marks)"},
  });
}

// A file is read in chunks of 64 KiB. This slides a letter of four bytes and some line ends over the first seam.
TEST_F(TableVariants, TheChunksOfAFileJoinAnywhere) {
  const auto padded = []<class Text>(Text text, std::size_t size) {
    while (text.size() < size) text += text.size() % 1000 == 999 ? '\n' : ' ';
    return text;
  };
  for (std::size_t shift = 0; shift < 8; ++shift) {
    write("bodies.csv", padded(std::string("x\n"), 65'536 - shift) + "1\r\n2\r\nend");
    EXPECT_THAT(refusal(scene), HasSubstr("line 69, column 1, body 2"));
    write("bodies.csv", as_utf16(padded(std::u16string(u"x\n"), 65'536 - shift) + u"1\r\n\U0001F4A5"));
    EXPECT_THAT(refusal(scene), HasSubstr("line 68, column 1, body 1: x must be a number, not \"\U0001F4A5\""));
  }
}

TEST_F(TableVariants, AnyMixOfStylesGivesTheSameBits) {
  const std::vector<std::vector<std::string>> rows{{"shape", "x", "vy", "material"},
                                                   {"box", "1.125", "", "ice"},
                                                   {"", "-0.1", "3e-7", ""},
                                                   {"capsule", "12.500", "4", "wood"}};
  const std::uint64_t expected =
      load_table("shape,x,vy,material\nbox,1.125,,ice\n,-0.1,3e-7,\ncapsule,12.5,4,wood\n").hash();
  bench::Random random(7);
  const auto one_of = [&](std::initializer_list<std::string> choices) {
    return std::data(choices)[random.below(choices.size())];
  };
  for (int trial = 0; trial < 100; ++trial) {
    const std::string separator = one_of({",", ";", "\t"});
    const std::string mark = one_of({",", "."});
    std::string text = one_of({"", "\uFEFF"});
    text += one_of({"", "Run 7, again; and\tagain\n", "sep=" + separator + "\r\n"});
    for (const std::vector<std::string>& row : rows) {
      for (std::string cell : row) {
        std::ranges::replace(cell, '.', mark[0]);
        const std::string quote = mark == separator ? "\"" : one_of({"", "\""});
        const std::string space = one_of({"", " ", "\u00A0"});
        for (const std::string& part : {space, quote, cell, quote, space, separator}) text += part;
      }
      text += one_of({"\n", "\r\n", "\r", "\n" + separator + "\n"});
    }
    EXPECT_EQ(load_table(text).hash(), expected) << text;
  }
}

TEST_F(TableVariants, TheLocaleOfTheProgramMakesNoDifference) {
  struct German : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  write("bodies.csv", "X,MATERIAL\n1234.5,ICE\n");
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
  // The C library has those that are installed. Turkish has its own small I, and Pashto a decimal mark of two bytes.
  for (const char* name : {"C", "de_DE.UTF-8", "tr_TR.ISO-8859-9", "ps_AF.UTF-8"}) {
    if (std::setlocale(LC_ALL, name) == nullptr) continue;  // NOLINT(concurrency-mt-unsafe)
    const io::Scene loaded = load(R"({"dt": 0.25, "bodies_csv": "bodies.csv"})");
    EXPECT_EQ(loaded.dt, 0.25) << name;
    io::write_state(folder / "state.csv", loaded.world);
    EXPECT_THAT(read("state.csv"), HasSubstr("\n0,1234.5,0,")) << name;
  }
  std::locale::global(before);
}

TEST_F(TableVariants, RefusesWhatPassesALimit) {
  EXPECT_EQ(first_x("x\n1." + std::string(1022, '0') + std::string(64'512, ' ') + "\n"), 1);
  expect_refused({
      {"x\n1." + std::string(1023, '0'), "line 2, column 1, body 0: is longer than the limit of 1024 bytes for a cell"},
      {"x\n1" + std::string(65'536, ' '), "line 2: is longer than the limit of 65536 bytes for a row"},
  });
  std::filesystem::resize_file(folder / "bodies.csv", (std::uintmax_t{16} << 30U) + 1);
  EXPECT_THAT(refusal(scene), HasSubstr("past the limit of 16 GiB for a table"));
  std::filesystem::resize_file(folder / "scene.json", (std::uintmax_t{1} << 30U) + 1);
  EXPECT_THAT(message_of([&] { return io::load_scene(folder / "scene.json"); }),
              HasSubstr("past the limit of 1 GiB for a scene file"));
}

TEST_F(TableVariants, NoReaderWaitsForAPipeOrADevice) {
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  for (const std::string name : {"pipe", "/dev/zero"}) {
    const auto is_refused = HasSubstr(name + ": is a pipe or a device, not a plain file");
    EXPECT_THAT(message_of([&] { return io::load_scene(folder / name); }), is_refused);
    for (const char* start : {R"({"bodies_csv": ")", R"({"state_csv": ")"}) {
      EXPECT_THAT(refusal(start + name + "\"}"), is_refused);
    }
    EXPECT_THAT(refusal(R"({"bodies": [{"shape": "mesh", "file": ")" + name + "\"}]}"), is_refused);
  }
}

}  // namespace
}  // namespace throng::test
