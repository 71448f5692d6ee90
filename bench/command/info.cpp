#include "bench/command/info.hpp"

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <throng/io.hpp>
#include <throng/throng.hpp>

#include "bench/common/text.hpp"
#include "bench/scenes/scenes.hpp"

namespace throng::bench {
namespace {

using Json = nlohmann::ordered_json;

struct PairEntry {
  std::string a;
  std::string b;
  Surface surface;
};

/// What applies between each two materials, whether from an entry of the table or from the fallback.
std::vector<PairEntry> pair_table(const World& world) {
  const std::span<const Material> materials = world.materials();
  const auto id = [](std::size_t index) { return MaterialId{static_cast<std::uint16_t>(index)}; };
  std::vector<PairEntry> pairs;
  for (std::size_t a = 0; a < materials.size(); ++a) {
    for (std::size_t b = a; b < materials.size(); ++b) {
      pairs.push_back({materials[a].name, materials[b].name, world.surface(id(a), id(b))});
    }
  }
  return pairs;
}

void print_build(const World& world) {
  std::cout << "throng " << version() << "\n"
            << "instruction sets: " << joined(available_isas(), [](Isa isa) { return to_string(isa); }) << " (auto is "
            << to_string(world.isa()) << ")\n"
            << "threads: " << world.threads() << "\n\n"
            << "built-in scene  bodies\n";
  for (const BuiltInScene& scene : built_in_scenes()) {
    std::cout << fmt::format("{:14}{:>8}  {}\n", scene.name, grouped(scene.default_bodies), scene.description);
  }
}

std::string surface_cells(const Surface& surface) {
  return fmt::format("{:9.3f}{:9.3f}{:9.4f}{:10.4f}{:13.2f}{:10g}", surface.static_friction, surface.dynamic_friction,
                     surface.rolling_friction, surface.twisting_friction.value_or(surface.rolling_friction),
                     surface.restitution, surface.adhesion);
}

void print_materials(const World& world) {
  const std::string headings = fmt::format("{:>9}{:>9}{:>9}{:>10}{:>13}{:>10}", "static", "dynamic", "rolling",
                                           "twisting", "restitution", "adhesion");
  std::cout << fmt::format("{:20}{}{:>9}\n", "material", headings, "kg/m^3");
  for (const Material& material : world.materials()) {
    std::cout << fmt::format("{:20}{}{:9.0f}\n", material.name, surface_cells(material.surface), material.density);
  }
  std::cout << fmt::format("\npair, {:14}{}\n", to_string(world.settings().condition), headings);
  for (const PairEntry& pair : pair_table(world)) {
    std::cout << fmt::format("{:10}{:10}{}\n", pair.a, pair.b, surface_cells(pair.surface));
  }
}

void add_build(Json& report, const World& world) {
  report["version"] = version();
  for (const Isa isa : available_isas()) report["isas"].push_back(to_string(isa));
  report["isa"] = to_string(world.isa());
  report["threads"] = world.threads();
  for (const Method method : available_methods()) report["methods"].push_back(to_string(method));
  for (const BuiltInScene& scene : built_in_scenes()) report["scenes"].push_back(scene.name);
}

void add_surface(Json& object, const Surface& surface) {
  object["static_friction"] = surface.static_friction;
  object["dynamic_friction"] = surface.dynamic_friction;
  object["rolling_friction"] = surface.rolling_friction;
  object["twisting_friction"] = surface.twisting_friction.value_or(surface.rolling_friction);
  object["restitution"] = surface.restitution;
  object["adhesion"] = surface.adhesion;
}

/// In the form of a scene file.
void add_materials(Json& report, const World& world) {
  report["condition"] = to_string(world.settings().condition);
  for (const Material& material : world.materials()) {
    Json& entry = report["materials"][material.name];
    add_surface(entry, material.surface);
    entry["density"] = material.density;
  }
  for (const PairEntry& pair : pair_table(world)) {
    Json& entry = report["pairs"].emplace_back();
    entry["a"] = pair.a;
    entry["b"] = pair.b;
    add_surface(entry, pair.surface);
  }
}

}  // namespace

void info(const InfoOptions& options) {
  const World world({.condition = options.condition});
  if (options.json) {
    Json report;
    add_build(report, world);
    if (options.materials) add_materials(report, world);
    std::cout << report.dump() << "\n";
  } else if (options.materials) {
    print_materials(world);
  } else {
    print_build(world);
  }
}

}  // namespace throng::bench
