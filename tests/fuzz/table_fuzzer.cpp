// Reads the input as a bodies table, and as a state table.
#include <vector>

#include <throng/io.hpp>

#include "tests/fuzz/sandbox.hpp"

namespace throng::fuzz {
namespace {

void read_as_bodies() {
  static const std::filesystem::path scene = sandbox().write("scene.json", R"({"bodies_csv": "table.csv",
      "shapes": {"nut": {"shape": "compound", "parts": [{"position": [1, 0, 0]}]}}})");
  sandbox().accepts([] { return io::load_scene(scene, {.threads = 1}); });
}

void read_as_states(const std::filesystem::path& table) {
  World world({.threads = 1});
  world.add(std::vector<BodyDefinition>{{}, {.shape = Box{}}, {.shape = Particle{1}}, {.motion = Motion::fixed}});
  const std::uint64_t before = world.hash();
  const bool accepted = sandbox().accepts([&] { io::read_state(table, world); });
  require(accepted || world.hash() == before, "A table that was refused has changed the world.\n");
}

}  // namespace
}  // namespace throng::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace throng::fuzz;
  const std::filesystem::path table = sandbox().write("table.csv", as_text(data, size));
  read_as_bodies();
  read_as_states(table);
  return 0;
}
