// The description of a distance field in a scene file.
#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "solver/io/names.hpp"
#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

Field read_node(JsonObject& node, ShapeReader& shapes);

/// A reader that calls `make` with the numbers under `keys`, all of which must be given.
auto from_numbers(auto make, auto... keys) {
  return [=](JsonObject& node, ShapeReader& /*shapes*/) {
    const std::array numbers{node.required<double>(keys)...};
    return node.name_errors([&] { return std::apply(make, numbers); });
  };
}

Field read_box(JsonObject& node, ShapeReader& /*shapes*/) {
  if (!node.has("min") && !node.has("max")) {
    const auto half_extents = node.required<Vec3d>("half_extents");
    return node.name_errors([&] { return Field::box(half_extents); });
  }
  if (node.has("half_extents")) node.fail("half_extents cannot be given with min and max");
  const auto low = node.required<Vec3d>("min");
  const auto high = node.required<Vec3d>("max");
  return node.name_errors([&] { return Field::between(low, high); });
}

Field read_half_space(JsonObject& node, ShapeReader& /*shapes*/) {
  PlaneDefinition plane;
  node.read("normal", plane.normal);
  node.read("offset", plane.offset);
  return node.name_errors([&] { return Field::half_space(plane.normal, plane.offset); });
}

Field read_grid(JsonObject& node, ShapeReader& /*shapes*/) {
  const auto [x, y, z] = node.required<std::array<std::uint32_t, 3>>("counts");
  FieldGrid grid{.counts = {x, y, z}, .spacing = node.required<double>("spacing")};
  node.read("origin", grid.origin);
  for (const double distance : node.required<std::vector<double>>("distances")) {
    grid.distances.push_back(static_cast<float>(distance));
  }
  return node.name_errors([&] { return Field::grid(std::move(grid)); });
}

Field bake(JsonObject& node, const Mesh& mesh, const ShapeReader& shapes) {
  const auto spacing = node.required<double>("spacing");
  node.refuse_unknown_keys();  // Before baking, which is slow.
  return name_errors_with_file(node, [&] { return Field::baked(mesh, spacing, shapes.threads()); });
}

Field read_baked(JsonObject& node, ShapeReader& shapes) {
  if (node.has("materials")) node.fail("materials does not belong to a field, which has its body's");
  return bake(node, read_mesh(node, shapes), shapes);
}

std::vector<Field> read_operands(JsonObject& node, ShapeReader& shapes) {
  if (!node.has("of")) node.fail("of must be given, with the list of fields to combine");
  std::vector<Field> fields;
  for (JsonObject& operand : node.list("of", "operand")) fields.push_back(read_node(operand, shapes));
  if (fields.empty()) node.fail("of must not be empty");
  return fields;
}

/// A reader that calls `combine` with the node's operands.
auto from_operands(Field (*combine)(std::span<const Field>)) {
  return [=](JsonObject& node, ShapeReader& shapes) {
    const std::vector<Field> fields = read_operands(node, shapes);
    return node.name_errors([&] { return combine(fields); });
  };
}

Field read_difference(JsonObject& node, ShapeReader& shapes) {
  const std::vector<Field> fields = read_operands(node, shapes);
  if (fields.size() < 2) node.fail("of must hold a solid, and at least one field to cut from it");
  return node.name_errors([&] { return Field::difference(fields[0], Field::union_of(std::span(fields).subspan(1))); });
}

struct Kind {
  std::string_view name;
  std::function<Field(JsonObject& node, ShapeReader& shapes)> read;
};

Field read_untransformed(JsonObject& node, ShapeReader& shapes) {
  static const auto kinds = std::to_array<Kind>({
      {"sphere", from_numbers(Field::sphere, "radius")},
      {"box", read_box},
      {"capsule", from_numbers(Field::capsule, "radius", "half_length")},
      {"cylinder", from_numbers(Field::cylinder, "radius", "half_length")},
      {"cone", from_numbers(Field::cone, "bottom_radius", "top_radius", "half_length")},
      {"torus", from_numbers(Field::torus, "major_radius", "minor_radius")},
      {"half_space", read_half_space},
      {"grid", read_grid},
      {"mesh", read_baked},
      {"union", from_operands(Field::union_of)},
      {"intersection", from_operands(Field::intersection_of)},
      {"difference", read_difference},
  });
  std::vector<std::string_view> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &Kind::name);
  names.insert(names.end(), shapes.own_names().begin(), shapes.own_names().end());
  const bool is_plain_box = node.has("min") && !node.has("shape");
  const std::string name = is_plain_box ? "box" : node.required<std::string>("shape");
  const std::size_t index = node.name_errors([&] { return index_of("shape of field", name, names); });
  if (index < kinds.size()) return kinds.at(index).read(node, shapes);
  const Shape named = shapes.named(name);
  if (const auto* field = std::get_if<Field>(&named)) return *field;
  if (!std::holds_alternative<Mesh>(named)) node.fail("shape " + in_quotes(name) + " is not an sdf or a mesh");
  const Vec3d scale = read_scale(node);
  return bake(node, std::get<Mesh>(node.name_errors([&] { return shapes.named(name, scale); })), shapes);
}

Field read_node(JsonObject& node, ShapeReader& shapes) {
  std::optional<double> scale;
  std::optional<Quatd> orientation;
  std::optional<Vec3d> position;
  bool invert = false;
  node.read("orientation", orientation);
  node.read("position", position);
  node.read("invert", invert);
  Field field = read_untransformed(node, shapes);
  if (node.left_unread("scale")) node.read("scale", scale);  // A mesh reads its own, before it is baked.
  node.refuse_unknown_keys();
  node.name_errors([&] {
    if (scale) field = field.scaled(*scale);
    if (orientation) field = field.turned(*orientation);
    if (position) field = field.moved(*position);
  });
  return invert ? field.inverted() : field;
}

}  // namespace

Field read_field(JsonObject& owner, std::string_view key, ShapeReader& shapes) {
  std::optional<JsonObject> node = owner.object(key);
  if (!node) owner.fail_for_lack_of(key);
  return read_node(*node, shapes);
}

}  // namespace throng::io
