// Reads the input as an OBJ file, and as an STL file.
#include <cmath>

#include <throng/geometry.hpp>

#include "tests/fuzz/sandbox.hpp"

namespace throng::fuzz {
namespace {

void check(const Triangles& surface) {
  for (const auto& [x, y, z] : surface.vertices) {
    require(std::isfinite(x) && std::isfinite(y) && std::isfinite(z), "A vertex is not finite.\n");
  }
  for (const auto& triangle : surface.indices) {
    for (const std::uint32_t corner : triangle) require(corner < surface.vertices.size(), "A corner has no vertex.\n");
  }
  try {
    static_cast<void>(Mesh(surface));
    static_cast<void>(convex_hull(surface.vertices, 8));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a good file may hold a flat or huge shape.
  }
}

}  // namespace
}  // namespace throng::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace throng::fuzz;
  for (const char* name : {"mesh.obj", "mesh.stl"}) {
    const std::filesystem::path file = sandbox().write(name, as_text(data, size));
    sandbox().accepts([&] { check(throng::read_triangles(file)); });
  }
  return 0;
}
