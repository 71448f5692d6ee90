// The keys that give materials to a compound's parts and to a mesh's triangles.
#include <throng/geometry.hpp>

#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;

class ChildMaterialKeys : public SceneReading {
 protected:
  /// A triangle without a material, a square and a triangle of one, and between them a triangle of another.
  void write_track() const {
    write("track.obj",
          "mtllib track.mtl\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nv 0 2 1\n"
          "f 1 2 5\nusemtl  Frozen lake \r\nf 1 2 3 4\nusemtl Paint # not mapped\nf 2 3 5\nusemtl Frozen lake\nf 3 4 "
          "6\n");
  }
};

TEST_F(ChildMaterialKeys, AnObjFileListsTheTrianglesOfEachMaterial) {
  write_track();
  const auto file = read_mesh_file(folder / "track.obj");
  EXPECT_EQ(file.surface.indices.size(), 5);
  EXPECT_EQ(file.triangles_by_material,
            (decltype(file.triangles_by_material){{"Frozen lake", {1, 2, 4}}, {"Paint", {3}}}));
}

TEST_F(ChildMaterialKeys, AMeshMapsTheNamesOfItsFileOrListsOneForEachTriangle) {
  write_track();
  const World world = load(R"({"materials": {"slush": {"friction": 0.1}},
    "shapes": {"track": {"shape": "mesh", "file": "track.obj", "materials": {"Frozen lake": "slush"}}},
    "bodies": [{"shape": "track", "scale": 2},
               {"shape": "mesh", "file": "track.obj"},
               {"shape": "mesh", "file": "track.obj", "materials": {"Paint": "Wood"}},
               {"shape": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]],
                "triangles": [[0, 1, 2], [0, 0, 1], [0, 2, 3]], "materials": ["ice", "meat", "rubber"]}]})")
                          .world;
  const auto materials_of = [&](std::uint32_t body) {
    const Mesh mesh = std::get<Mesh>(body_at(world, body).shape);
    return std::vector(mesh.materials().begin(), mesh.materials().end());
  };
  const std::optional<MaterialId> slush = world.find_material("slush");
  const std::optional<MaterialId> none;
  EXPECT_THAT(materials_of(0), ElementsAre(none, slush, slush, none, slush));
  EXPECT_TRUE(materials_of(1).empty());
  EXPECT_THAT(materials_of(2), ElementsAre(none, none, none, wood, none));
  EXPECT_THAT(materials_of(3), ElementsAre(ice, rubber));
}

TEST_F(ChildMaterialKeys, APartHasItsOwnOrThatOfThePartThatItLiesIn) {
  const World world = load(R"({"shapes": {"leg": {"shape": "compound", "parts": [{"material": "rubber"}, {}]}},
    "bodies": [{"shape": "compound", "scale": 2,
                "parts": [{"shape": "leg", "material": "metal"}, {"shape": "box"}]}]})")
                          .world;
  const Compound compound = std::get<Compound>(body_at(world, 0).shape);
  ASSERT_EQ(compound.parts().size(), 3);
  EXPECT_EQ(compound.parts()[0].material, rubber);
  EXPECT_EQ(compound.parts()[1].material, metal);
  EXPECT_FALSE(compound.parts()[2].material);
}

TEST_F(ChildMaterialKeys, BadOnesAreRefusedByName) {
  write_track();
  write("plain.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nf 1 2 3\n");
  const auto body = [](const std::string& keys) { return R"({"bodies": [{)" + keys + "}]}"; };
  const std::string track = R"("shape": "mesh", "file": "track.obj", "materials": )";
  const std::string inline_mesh =
      R"("shape": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [1, 0, 1]], "triangles": [[0, 1, 2]], "materials": )";
  expect_refused({
      {body(track + R"({"Frozen lak": "ice"})"), R"(the nearest known one is "Frozen lake")"},
      {body(track + R"({"Paint": "ise"})"), R"(unknown material "ise")"},
      {body(track + R"({"Paint": 3})"), "Paint must be text"},
      {body(track + R"(["ice"])"), "materials: must be an object"},
      {body(R"("shape": "mesh", "file": "plain.obj", "materials": {"Paint": "ice"})"), "names some with usemtl"},
      {body(inline_mesh + R"(["ice", "ice"])"), "a name for each of the 1 triangles, not 2"},
      {body(inline_mesh + R"(["ise"])"), R"(unknown material "ise")"},
      {body(R"("shape": "box", "materials": ["ice"])"), "materials does not belong to a box"},
      {body(R"("shape": "compound", "parts": [{"material": "ise"}])"), R"(part 0: unknown material "ise")"},
      {body(R"("shape": "sdf", "field": {)" + track + "{}}"), "materials does not belong to a field"},
  });
}

}  // namespace
}  // namespace throng::test
