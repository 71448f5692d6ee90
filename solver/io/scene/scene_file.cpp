// Reads a scene file. To add a key, add a line that reads it.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include <throng/io.hpp>

#include "solver/io/names.hpp"
#include "solver/io/scene/body_queue.hpp"
#include "solver/io/scene/friction_keys.hpp"
#include "solver/io/scene/rank_copies.hpp"
#include "solver/io/scene/scene_keys.hpp"
#include "solver/ranks/rank_alone.hpp"

namespace throng::io {
namespace {

constexpr auto table_endings = std::to_array<std::string_view>({".csv", ".tsv"});

/// A behaviour waits until all bodies are made. One that takes a body out of the world until later would upset the
/// count by which the others are known.
struct Role {
  std::variant<BodyId, PlaneId> id;
  Behaviour behaviour;
  const JsonObject* object;
};

void check_version(JsonObject& scene) {
  int version = 1;
  scene.read("version", version);
  if (version != 1) scene.fail(fmt::format("version must be 1, the only one that this build reads, not {}", version));
}

void read_ends(JsonObject& sides, std::string_view axis, std::optional<Ends>& ends) {
  std::vector<double> given;
  if (!sides.read(axis, given)) return;
  if (given.size() != 2) sides.fail(fmt::format("{} must be a list of the low end and the high one", axis));
  ends = Ends{given[0], given[1]};
}

void read_periodic(JsonObject& sides, Periodic& periodic) {
  read_ends(sides, "x", periodic.x);
  read_ends(sides, "y", periodic.y);
  read_ends(sides, "z", periodic.z);
  sides.refuse_unknown_keys();
}

void read_settings(JsonObject& scene, World& world, SceneSource& source) {
  WorldSettings settings = world.settings();
  scene.read("gravity", settings.gravity);
  scene.read("substeps", settings.substeps);
  scene.read("max_substeps", settings.max_substeps);
  scene.read("overlap_tolerance", settings.overlap_tolerance);
  read_method(scene, settings, source);
  if (scene.read("sleep", settings.sleep)) source.settings.erase("sleep");
  scene.read("restitution_threshold", settings.restitution_threshold);
  scene.read("condition", settings.condition, condition_named);
  scene.read("contact_memory_limit", settings.contact_memory_limit);
  if (std::optional<JsonObject> sides = scene.object("periodic")) read_periodic(*sides, settings.periodic);
  scene.name_errors([&] { world.set_settings(settings); });
}

void read_surface(JsonObject& object, Surface& surface) {
  const bool has_both = object.read("friction", surface.static_friction);
  if (has_both) surface.dynamic_friction = surface.static_friction;
  const bool has_static = object.read("static_friction", surface.static_friction) || has_both;
  const bool has_dynamic = object.read("dynamic_friction", surface.dynamic_friction) || has_both;
  reconcile_friction(surface, has_static, has_dynamic);
  object.read("rolling_friction", surface.rolling_friction);
  object.read("twisting_friction", surface.twisting_friction);
  object.read("restitution", surface.restitution);
  object.read("adhesion", surface.adhesion);
}

void read_material(const std::string& name, std::optional<MaterialId> existing, JsonObject& object, World& world) {
  Material material = existing ? world.materials()[existing->index] : Material{.name = name};
  read_surface(object, material.surface);
  object.read("density", material.density);
  object.refuse_unknown_keys();
  object.name_errors([&] {
    if (existing) {
      world.set_material(*existing, material);
    } else {
      world.add_material(material);
    }
  });
}

/// The scene's own materials get their numbers in the order of `names`.
void read_materials(std::map<std::string, JsonObject> materials, const std::vector<std::string>& names, World& world) {
  const auto built_in = static_cast<std::uint16_t>(world.materials().size());
  std::set<MaterialId> edited;
  for (const std::string& name : names) {
    JsonObject& object = materials.at(name);
    std::optional<MaterialId> existing;
    for (std::uint16_t i = 0; i < built_in; ++i) {
      if (same_name(name, world.materials()[i].name)) existing = MaterialId{i};
    }
    if (existing && !edited.insert(*existing).second) object.fail("is given twice, in different letter case");
    read_material(name, existing, object, world);
  }
}

void read_pairs(std::vector<JsonObject>& pairs, World& world) {
  std::set<std::tuple<MaterialId, MaterialId, Condition>> entered;
  // The other conditions start from the normal entry, wherever the file puts it.
  for (const bool normal_entries : {true, false}) {
    for (JsonObject& pair : pairs) {
      Condition condition = Condition::normal;
      pair.read("condition", condition, condition_named);
      if ((condition == Condition::normal) != normal_entries) continue;
      MaterialId a;
      MaterialId b;
      const bool has_a = pair.read("a", a, material_in(world));
      const bool has_b = pair.read("b", b, material_in(world));
      Surface surface = world.surface(a, b, condition);
      read_surface(pair, surface);
      pair.refuse_unknown_keys();
      if (!has_a || !has_b) pair.fail("a and b must both name a material");
      if (!entered.emplace(std::min(a, b), std::max(a, b), condition).second) {
        pair.fail("a and b already have an entry for this condition");
      }
      pair.name_errors([&] { world.set_surface(a, b, surface, condition); });
    }
  }
}

void read_plane(JsonObject& object, World& world, std::vector<Role>& roles) {
  PlaneDefinition plane;
  object.read("normal", plane.normal);
  object.read("offset", plane.offset);
  object.read("material", plane.material, material_in(world));
  read_filter(object, plane.filter);
  std::optional<Behaviour> behaviour = read_behaviour(object);
  object.refuse_unknown_keys();
  const PlaneId id = object.name_errors([&] { return world.add_plane(plane); });
  if (behaviour) roles.push_back({id, std::move(*behaviour), &object});
}

/// These are a new world's first bodies, so their ids count from 0. Returns those that start asleep.
std::vector<BodyId> read_bodies(const std::vector<JsonObject>& bodies, ShapeReader& shapes, World& world,
                                std::vector<Role>& roles) {
  BodyQueue queue(world, [&](std::size_t index, std::size_t /*body*/, std::string_view /*problem*/) {
    return bodies[index].place();
  });
  std::vector<std::pair<std::uint32_t, ShipKeys>> ships;
  std::vector<BodyId> sleepers;
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    JsonObject object = bodies[i];  // A copy, so that each body's list of known keys is freed at once.
    BodyDefinition body = read_unplaced_body(object, shapes, world);
    body.position = read_position(object, body.shape, body.orientation);
    if (std::optional<ShipKeys> ship = read_ship(object)) ships.emplace_back(i, std::move(*ship));
    if (std::optional<Behaviour> behaviour = read_behaviour(object)) {
      roles.push_back({BodyId{i}, std::move(*behaviour), &bodies[i]});
    }
    object.refuse_unknown_keys();
    queue.push(body, i);
    if (body.asleep) sleepers.push_back({i});
  }
  queue.flush();
  for (const auto& ship : ships) bodies[ship.first].name_errors([&] { equip(world, {ship.first}, ship.second); });
  return sleepers;
}

void assign(const Role& role, World& world) {
  role.object->name_errors([&] { std::visit([&](auto id) { world.set_behaviour(id, role.behaviour); }, role.id); });
}

std::map<std::string, BodyId> names_of_bodies(const std::vector<Role>& roles) {
  std::map<std::string, BodyId> names;
  for (const Role& role : roles) {
    const auto* body = std::get_if<BodyId>(&role.id);
    if (body != nullptr && !role.behaviour.name.empty()) names.emplace(role.behaviour.name, *body);
  }
  return names;
}

/// Names, joints, outlets and later bodies all wake what they touch, so this comes last.
void put_back_to_sleep(std::vector<BodyId> sleepers, World& world) {
  std::erase_if(sleepers, [&](BodyId id) { return !world.contains(id) || world.asleep(id); });
  if (!sleepers.empty()) world.put_to_sleep(sleepers);
}

std::optional<std::filesystem::path> read_path(JsonObject& scene, std::string_view key,
                                               const std::filesystem::path& folder) {
  std::string name;
  if (!scene.read(key, name)) return std::nullopt;
  if (name.empty()) scene.fail(std::string(key) + " must name a file");
  return folder / name;
}

bool has_stated_motion(const JsonObject& body) { return body.has("velocity") || body.has("spin") || is_driven(body); }

/// A kinematic body's velocity and spin drive the scene, as a motor does. So where the scene gives them, they are no
/// state that a table could have. `listed` are the scene's first bodies.
void read_state_but_drives(const std::filesystem::path& file, const std::vector<JsonObject>& listed, World& world) {
  std::vector<BodyId> driven;
  std::vector<Vec3d> velocities;
  std::vector<Vec3d> spins;
  for (const detail::RankAlone own(world); const BodyId id : world.bodies().ids) {
    const BodyState state = world.state(id);
    const bool is_stated = id.index < listed.size() && has_stated_motion(listed[id.index]);
    if (!is_stated && state.velocity == Vec3d{} && state.spin == Vec3d{}) continue;
    if (world.definition(id).motion != Motion::kinematic) continue;
    driven.push_back(id);
    velocities.push_back(state.velocity);
    spins.push_back(state.spin);
  }
  const detail::Team team(world.settings().ranks);
  team.pool(driven);
  team.pool(velocities);
  team.pool(spins);
  read_state(file, world);
  world.set_velocities(driven, velocities);
  world.set_spins(driven, spins);
}

void read_scene_file(const std::filesystem::path& file, Scene& scene) {
  check_same_on_all_ranks(file, detail::Team(scene.world.settings().ranks));
  JsonDocument document = parse_json(file);
  JsonObject top(*document.root, file.string());
  check_version(top);
  read_settings(top, scene.world, scene.source);
  top.read("dt", scene.dt);
  if (scene.dt < 0) top.fail("dt must not be negative");
  if (double duration = 0; top.read("duration", duration)) {
    if (duration < 0) top.fail("duration must not be negative");
    scene.duration = duration;
  }
  const auto materials = top.members("materials", "material");
  auto pairs = top.list("pairs", "pair");
  auto planes = top.list("planes", "plane");
  auto named_shapes = top.members("shapes", "shape");
  const auto bodies = top.list("bodies", "body");
  auto fills = top.one_or_list("fill", "fill");
  const auto joints = top.list("joints", "joint");
  std::vector<BodyPair> no_collide;
  top.read("no_collide", no_collide);
  auto feeds = top.one_or_list("feeds", "feed");
  auto outlets = top.one_or_list("outlets", "outlet");
  const auto bodies_file = read_path(top, "bodies_csv", file.parent_path());
  scene.source.state_table = read_path(top, "state_csv", file.parent_path());
  top.refuse_unknown_keys();

  read_materials({materials.begin(), materials.end()}, document.keys_in_order["materials"], scene.world);
  read_pairs(pairs, scene.world);
  std::vector<Role> roles;
  for (JsonObject& plane : planes) read_plane(plane, scene.world, roles);
  ShapeReader shapes(file.parent_path(), scene.source, scene.world, scene.world.settings().threads,
                     std::move(named_shapes));
  std::vector<BodyId> sleepers = read_bodies(bodies, shapes, scene.world, roles);
  if (bodies_file) {
    scene.source.files.push_back(*bodies_file);
    read_bodies_table(*bodies_file, shapes, scene.world);
  }
  for (const Role& role : roles) assign(role, scene.world);
  for (JsonObject& object : fills) add_fill(object, shapes, scene.world, sleepers);
  if (!joints.empty() || !no_collide.empty()) {
    const BodyDirectory directory(scene.world, names_of_bodies(roles));
    add_joints(joints, directory, scene.world);
    keep_from_colliding(top, no_collide, directory, scene.world);
  }
  if (scene.source.state_table) read_state_but_drives(*scene.source.state_table, bodies, scene.world);
  for (JsonObject& object : feeds) add_feed(object, shapes, scene.world);
  for (JsonObject& object : outlets) add_outlet(object, shapes, scene.world);
  // A state table tells of a later time, at which they may have woken.
  if (!scene.source.state_table) put_back_to_sleep(std::move(sleepers), scene.world);
}

}  // namespace

Scene load_scene(const std::filesystem::path& file, const WorldSettings& defaults) {
  WorldSettings settings = defaults;
  SceneSource source{.files = {file}};
  if (settings.ranks != nullptr && std::exchange(settings.sleep, false)) source.settings.emplace("sleep");
  std::optional<Scene> scene;
  detail::Team(settings.ranks).together([&] {
    scene = Scene{.world = World(settings), .source = source};
    if (is_among(file.extension().string(), table_endings)) {
      ShapeReader plain_shapes(file.parent_path(), scene->source, scene->world, settings.threads, {});
      read_bodies_table(file, plain_shapes, scene->world);
    } else {
      read_scene_file(file, *scene);
    }
  });
  return std::move(scene).value();
}

}  // namespace throng::io
