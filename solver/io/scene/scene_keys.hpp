// The readers of each part of a scene.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include <throng/geometry.hpp>
#include <throng/processes.hpp>
#include <throng/world.hpp>

#include "solver/io/scene/body_directory.hpp"
#include "solver/io/scene/json_object.hpp"
#include "solver/io/scene/shape_reader.hpp"

namespace throng::io {

/// Reads the keys that choose the contact method and set it up, and notes in `source` which of them are stated.
void read_method(JsonObject& scene, WorldSettings& settings, SceneSource& source);

/// Its name in `SceneSource::settings`.
inline constexpr const char* point_set_stiffness = "the stiffness of a point set";

// Bodies.

/// Reads every key but `position`, `origin`, and those of ships and behaviours.
BodyDefinition read_unplaced_body(JsonObject& object, ShapeReader& shapes, const World& world);
/// Reads `position` or `origin`, and returns where the centre of mass lies.
Vec3d read_position(JsonObject& object, const Shape& shape, const Quatd& orientation);
void read_filter(JsonObject& object, CollisionFilter& filter);
/// Reads the keys that a fill and a feed share.
Fill read_fill(JsonObject& object, ShapeReader& shapes, const World& world);
/// Appends its bodies to `sleepers` if they start asleep.
void add_fill(JsonObject& object, ShapeReader& shapes, World& world, std::vector<BodyId>& sleepers);
/// Adds the table's bodies to `world`, in order. After an error, some of them may have been added.
void read_bodies_table(const std::filesystem::path& file, ShapeReader& shapes, World& world);

/// From the origin of the shape's own coordinates to a body's position, in world axes.
Vec3d offset_of_centre(const Shape& shape, const Quatd& orientation);
/// Scenery is static unless a file says otherwise.
Motion usual_motion(const Shape& shape);

// Joints.

void add_joints(const std::vector<JsonObject>& objects, const BodyDirectory& directory, World& world);
/// `pairs` are the `no_collide` of `scene`.
void keep_from_colliding(const JsonObject& scene, const std::vector<BodyPair>& pairs, const BodyDirectory& directory,
                         World& world);

// Processes.

/// Of a body or a plane. Nothing if it has none of these keys.
std::optional<Behaviour> read_behaviour(JsonObject& object);
/// Whether the body has a key that moves it as time passes.
bool is_driven(const JsonObject& body);
void add_feed(JsonObject& object, ShapeReader& shapes, World& world);
void add_outlet(JsonObject& object, ShapeReader& shapes, World& world);

// Ships.

struct ShipKeys {
  std::vector<Thruster> thrusters;
  std::optional<std::vector<double>> thrusts;
  std::optional<Steering> steering;
};

/// Nothing if the body has none of these keys.
std::optional<ShipKeys> read_ship(JsonObject& body);
void equip(World& world, BodyId body, const ShipKeys& ship);

// Shapes.

Vec3d read_scale(JsonObject& object);
Hull read_hull(JsonObject& object, ShapeReader& shapes);
Mesh read_mesh(JsonObject& object, ShapeReader& shapes);
PointSet read_point_set(JsonObject& object, ShapeReader& shapes);
Compound read_compound(JsonObject& object, ShapeReader& shapes);
/// Reads the field that `owner` must have under `key`.
Field read_field(JsonObject& owner, std::string_view key, ShapeReader& shapes);

/// Like `JsonObject::name_errors`, but it also names the object's `file`, if it has one.
template <class Work>
auto name_errors_with_file(JsonObject& object, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    std::string file;
    object.fail(object.read("file", file) ? file + ": " + error.problem() : error.problem());
  }
}

}  // namespace throng::io
