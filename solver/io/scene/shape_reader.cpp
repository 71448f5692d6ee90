#include "solver/io/scene/shape_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "solver/io/names.hpp"
#include "solver/io/scene/rank_copies.hpp"
#include "solver/io/scene/scene_keys.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng::io {
namespace {

using namespace std::string_view_literals;

/// In the order of `ShapeKind`.
constexpr std::array kind_names{"sphere"sv, "box"sv, "capsule"sv,  "particle"sv, "hull"sv,
                                "mesh"sv,   "sdf"sv, "compound"sv, "points"sv};

constexpr std::array shape_keys{"radius"sv, "half_extents"sv, "half_length"sv, "points"sv,    "file"sv,
                                "scale"sv,  "max_vertices"sv, "vertices"sv,    "triangles"sv, "field"sv,
                                "parts"sv,  "stiffness"sv,    "materials"sv};

constexpr std::size_t deepest_naming = 32;

std::vector<std::string_view> keys_of(ShapeKind kind) {
  switch (kind) {
    case ShapeKind::hull:
      return {"points", "file", "scale", "max_vertices"};
    case ShapeKind::mesh:
      return {"file", "vertices", "triangles", "scale", "materials"};
    case ShapeKind::sdf:
      return {"field", "scale"};
    case ShapeKind::compound:
      return {"parts", "scale"};
    default:
      return {"points", "file", "scale", "radius", "stiffness"};
  }
}

}  // namespace

ShapeReader::ShapeReader(std::filesystem::path folder, SceneSource& source, const World& world, int threads,
                         std::vector<std::pair<std::string, JsonObject>> named)
    : folder_(std::move(folder)),
      source_(&source),
      world_(&world),
      threads_(threads),
      names_(kind_names.begin(), kind_names.end()) {
  for (auto& [name, object] : named) {
    if (is_among(name, kind_names)) object.fail("is the name of a kind of shape; choose another");
    named_.push_back({std::move(name), std::move(object)});
  }
  for (const Named& entry : named_) {
    spellings_.emplace(entry.name, names_.size());
    names_.emplace_back(entry.name);
  }
  for (Named& entry : named_) shape_of(entry);
}

std::span<const std::string_view> ShapeReader::own_names() const {
  return std::span(names_).subspan(kind_names.size());
}

std::size_t ShapeReader::index_of_name(std::string_view name) const {
  const auto known = spellings_.find(name);
  return (known != spellings_.end() ? known : spellings_.emplace(name, index_of("shape", name, names_)).first)->second;
}

ShapeKind ShapeReader::kind_named(std::string_view name) const {
  return static_cast<ShapeKind>(std::min(index_of_name(name), kind_names.size()));
}

std::string ShapeReader::misplaced(std::string_view key, std::string_view name) const {
  const std::size_t index = index_of_name(name);
  if (index < kind_names.size()) return fmt::format("{} does not belong to a {}", key, names_[index]);
  return fmt::format("{} does not belong to the named shape {}", key, in_quotes(name));
}

const Shape& ShapeReader::shape_of(Named& entry) {
  if (entry.shape) return *entry.shape;
  if (std::ranges::count(being_read_, &entry) > 0) entry.object.fail("is made of itself");
  if (being_read_.size() == deepest_naming) {
    entry.object.fail(fmt::format("lies within more named shapes than the limit of {}", deepest_naming));
  }
  being_read_.push_back(&entry);
  const Shape shape = read(entry.object);
  being_read_.pop_back();
  entry.object.refuse_unknown_keys();
  entry.object.name_errors([&] { geometry::check(shape); });
  return entry.shape.emplace(shape);
}

Shape ShapeReader::named(std::string_view name, const Vec3d& scale) {
  Named& entry = named_.at(index_of_name(name) - kind_names.size());
  if (scale == Vec3d{1, 1, 1}) return shape_of(entry);
  const std::tuple key{scale.x, scale.y, scale.z};
  if (!entry.scaled.contains(key)) entry.scaled.emplace(key, geometry::scaled(shape_of(entry), scale));
  return entry.scaled.at(key);
}

std::filesystem::path ShapeReader::file_named(const std::string& name) {
  check_same_on_all_ranks(folder_ / name, detail::Team(world_->settings().ranks));
  return source_->files.emplace_back(folder_ / name);
}

Shape ShapeReader::read(JsonObject& object) {
  std::string name = "sphere";
  object.read("shape", name);
  Shape shape = read_kind(object.name_errors([&] { return kind_named(name); }), name, object);
  for (const std::string_view key : shape_keys) {
    if (object.left_unread(key)) object.fail(misplaced(key, name));
  }
  return shape;
}

Shape ShapeReader::read_kind(ShapeKind kind, std::string_view name, JsonObject& object) {
  Shape shape;
  switch (kind) {
    case ShapeKind::sphere:
      object.read("radius", shape.emplace<Sphere>().radius);
      return shape;
    case ShapeKind::box:
      object.read("half_extents", shape.emplace<Box>().half_extents);
      return shape;
    case ShapeKind::capsule: {
      Capsule& capsule = shape.emplace<Capsule>();
      object.read("radius", capsule.radius);
      object.read("half_length", capsule.half_length);
      return shape;
    }
    case ShapeKind::particle:
      object.read("radius", shape.emplace<Particle>().radius);
      return shape;
    case ShapeKind::named: {
      named(name);  // Unscaled first, so that an error in its definition names that and not this object.
      const Vec3d scale = read_scale(object);
      return object.name_errors([&] { return named(name, scale); });
    }
    default: {
      const std::pair key{kind, object.fingerprint(keys_of(kind))};
      if (!made_.contains(key)) made_.emplace(key, make(kind, object));
      return made_.at(key);
    }
  }
}

Shape ShapeReader::make(ShapeKind kind, JsonObject& object) {
  if (kind == ShapeKind::hull) return read_hull(object, *this);
  if (kind == ShapeKind::mesh) return read_mesh(object, *this);
  if (kind == ShapeKind::points) return read_point_set(object, *this);
  const Shape shape = kind == ShapeKind::sdf ? Shape(read_field(object, "field", *this)) : read_compound(object, *this);
  const Vec3d scale = read_scale(object);
  return object.name_errors([&] { return geometry::scaled(shape, scale); });
}

}  // namespace throng::io
