#include "bench/scenes/scene_options.hpp"

#include <filesystem>
#include <utility>

#include <throng/checkpoint.hpp>

#include "bench/common/text.hpp"
#include "bench/scenes/scenes.hpp"
#include "solver/bodies/capacity.hpp"
#include "solver/support/team.hpp"

namespace throng::bench {
namespace {

io::Scene make_or_load(const SceneOptions& options) {
  const WorldSettings settings{.threads = options.threads, .isa = options.isa, .ranks = options.ranks};
  if (const BuiltInScene* built_in = find_built_in_scene(options.scene)) {
    if (options.bodies) detail::check_room_for_bodies(options.flag_prefix + "bodies", *options.bodies, settings.ranks);
    return make_scene(*built_in, options.bodies.value_or(built_in->default_bodies), options.seed.value_or(1), settings);
  }
  std::error_code unreadable;
  if (!std::filesystem::exists(options.scene, unreadable) && !unreadable) {
    throw InputError(options.scene,
                     "no such file, and not a built-in scene (" + joined(built_in_scenes(), &BuiltInScene::name) + ")");
  }
  if (options.bodies || options.seed) {
    throw InputError(options.flag_prefix + (options.bodies ? "bodies" : "seed"),
                     "applies to a built-in scene, not to a file");
  }
  // By its name too, so that a damaged checkpoint is not taken for bad JSON.
  if (detail::Team(options.ranks).any(io::is_checkpoint(options.scene)) || options.scene.ends_with(".throng"))
    return resume_scene(options.scene, settings);
  return io::load_scene(options.scene, settings);
}

}  // namespace

io::Scene open_scene(const SceneOptions& options) {
  std::optional<io::Scene> opened;
  detail::Team(options.ranks).together([&] { opened = make_or_load(options); });
  io::Scene scene = std::move(opened).value();
  WorldSettings settings = scene.world.settings();
  settings.substeps = options.substeps.value_or(settings.substeps);
  if (options.dt) scene.dt = *options.dt;
  settings.max_substeps = options.max_substeps.value_or(settings.max_substeps);
  settings.method = options.method.value_or(settings.method);
  settings.stepping = options.stepping.value_or(settings.stepping);
  settings.sleep = options.sleep.value_or(settings.sleep);
  settings.contact_memory_limit = options.contact_memory_limit.value_or(settings.contact_memory_limit);
  scene.world.set_settings(settings);
  if (options.sleep) scene.source.settings.erase("sleep");
  if (options.substeps) scene.source.settings.emplace("substeps");
  if (options.max_substeps) scene.source.settings.emplace("max_substeps");
  return scene;
}

}  // namespace throng::bench
