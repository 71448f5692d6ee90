#include "bench/scenes/scenes.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <throng/checkpoint.hpp>

#include "bench/scenes/builder.hpp"

namespace throng::bench {
namespace {

constexpr auto scenes = std::to_array<BuiltInScene>({
    {"spheres", "Spheres fall into a pile between four walls", 10'000, build_spheres},
    {"boxes", "Boxes, turned at random, fall into a pile", 10'000, build_boxes},
    {"mixed", "Spheres, boxes and capsules fall into a pile", 10'000, build_mixed},
    {"pyramids", "A field of pyramids, each of 55 cubes", 10'010, build_pyramids},
    {"gas", "Elastic, frictionless spheres fly about in a closed box", 10'000, build_gas},
    {"fleet", "Ships in zero gravity turn to new headings and fire projectiles", 4'096, build_fleet},
    {"tower", "Cubes stand on one another", 20, build_tower},
    {"bigpyramid", "One flat pyramid of cubes", 210, build_big_pyramid},
    {"heaps", "Boxes fall into many separate piles", 10'000, build_heaps},
    {"silo", "Spheres fall in one tall, narrow bin", 10'000, build_silo},
    {"giant", "Spheres fall into a pile around one huge sphere", 10'000, build_giant},
    {"hulls", "Rocks of 16 vertices fall into a pile", 10'000, build_hulls},
    {"rocks", "Rocks fall on a terrain mesh", 10'000, build_rocks},
    {"debris", "Heaps of boxes fall on a terrain mesh", 10'000, build_debris},
    {"level", "A game level: sleeping debris among static bodies, with explosions and rays", 20'000, build_level},
    {"terrain", "Spheres fall into a pile on a mesh with twice as many triangles", 10'000, build_terrain},
    {"hopper", "Spheres run out of a funnel, which is a distance field", 10'000, build_hopper},
    {"drum", "Spheres tumble in a turning drum, which is a distance field", 10'000, build_drum},
    {"box_drum", "Boxes tumble in that drum", 10'000, build_box_drum},
    {"particles", "Particles rain on distance fields", 10'000, build_particles},
    {"ragdolls", "Ragdolls of 14 bones rain on a terrain mesh", 14'000, build_ragdolls},
    {"net", "A grid of spheres on ball joints hangs from its top row", 10'000, build_net},
    {"bridge", "Heavy cubes drop on bridges of hinged planks", 4'000, build_bridge},
});

}  // namespace

std::span<const BuiltInScene> built_in_scenes() { return scenes; }

const BuiltInScene* find_built_in_scene(std::string_view name) {
  const auto found = std::ranges::find(built_in_scenes(), name, &BuiltInScene::name);
  return found == built_in_scenes().end() ? nullptr : &*found;
}

io::Scene make_scene(const BuiltInScene& scene, std::size_t bodies, std::uint64_t seed, WorldSettings settings) {
  if (bodies == 0) throw InputError("scene " + std::string(scene.name), "bodies must be at least 1");
  settings.sleep = false;
  io::Scene made{World(settings)};
  SceneBuilder builder(made.world, seed);
  scene.build(builder, bodies);
  builder.flush();
  made.script = std::move(builder.script);
  made.describe_script = std::move(builder.describe_script);
  return made;
}

void resume_script(io::Scene& scene, const std::string& description, const std::string& subject) {
  if (!resume_fleet(scene, description) && !resume_level(scene, description)) {
    throw InputError(subject, "was saved with a script that only the program which saved it can run");
  }
}

io::Scene resume_scene(const std::filesystem::path& file, const WorldSettings& defaults) {
  io::Scene scene = io::load_checkpoint(file, defaults);
  if (scene.describe_script) resume_script(scene, scene.describe_script(), file.string());
  return scene;
}

}  // namespace throng::bench
