// Reads a table with one body in each row.
#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "solver/bodies/capacity.hpp"
#include "solver/io/names.hpp"
#include "solver/io/scene/body_queue.hpp"
#include "solver/io/scene/rank_copies.hpp"
#include "solver/io/scene/scene_keys.hpp"
#include "solver/io/tables/table_reader.hpp"

namespace throng::io {
namespace {

/// A body, and the cells that make sense only together.
struct Row : BodyDefinition {
  std::optional<std::uint32_t> id;
  std::string_view shape_name = "sphere";
  std::string_view material_name;
  std::optional<double> scale;
  std::optional<Motion> given_motion;
  Vec3<std::optional<double>> place;
  std::optional<double> radius;
  Vec3<std::optional<double>> half;
  Vec3<std::optional<double>> moments;
};

constexpr auto body_columns = std::to_array<TableColumn<Row>>({
    {"id", [](const Cell& cell, Row& row) { row.id = cell.whole_number(); }},
    {"shape", [](const Cell& cell, Row& row) { row.shape_name = cell.text; }},
    {"x", [](const Cell& cell, Row& row) { row.place.x = cell.number(); }},
    {"y", [](const Cell& cell, Row& row) { row.place.y = cell.number(); }},
    {"z", [](const Cell& cell, Row& row) { row.place.z = cell.number(); }},
    {"qw", [](const Cell& cell, Row& row) { row.orientation.w = cell.number(); }},
    {"qx", [](const Cell& cell, Row& row) { row.orientation.x = cell.number(); }},
    {"qy", [](const Cell& cell, Row& row) { row.orientation.y = cell.number(); }},
    {"qz", [](const Cell& cell, Row& row) { row.orientation.z = cell.number(); }},
    {"vx", [](const Cell& cell, Row& row) { row.velocity.x = cell.number(); }},
    {"vy", [](const Cell& cell, Row& row) { row.velocity.y = cell.number(); }},
    {"vz", [](const Cell& cell, Row& row) { row.velocity.z = cell.number(); }},
    {"wx", [](const Cell& cell, Row& row) { row.spin.x = cell.number(); }},
    {"wy", [](const Cell& cell, Row& row) { row.spin.y = cell.number(); }},
    {"wz", [](const Cell& cell, Row& row) { row.spin.z = cell.number(); }},
    {"radius", [](const Cell& cell, Row& row) { row.radius = cell.number(); }},
    {"half_x", [](const Cell& cell, Row& row) { row.half.x = cell.number(); }},
    {"half_y", [](const Cell& cell, Row& row) { row.half.y = cell.number(); }},
    {"half_z", [](const Cell& cell, Row& row) { row.half.z = cell.number(); }},
    {"scale", [](const Cell& cell, Row& row) { row.scale = cell.number(); }},
    {"mass", [](const Cell& cell, Row& row) { row.mass = cell.number(); }},
    {"inertia_x", [](const Cell& cell, Row& row) { row.moments.x = cell.number(); }},
    {"inertia_y", [](const Cell& cell, Row& row) { row.moments.y = cell.number(); }},
    {"inertia_z", [](const Cell& cell, Row& row) { row.moments.z = cell.number(); }},
    {"material", [](const Cell& cell, Row& row) { row.material_name = cell.text; }},
    {"motion", [](const Cell& cell, Row& row) { row.given_motion = motion_named(cell.text); }},
    {"fx", [](const Cell& cell, Row& row) { row.force.x = cell.number(); }},
    {"fy", [](const Cell& cell, Row& row) { row.force.y = cell.number(); }},
    {"fz", [](const Cell& cell, Row& row) { row.force.z = cell.number(); }},
    {"tx", [](const Cell& cell, Row& row) { row.torque.x = cell.number(); }},
    {"ty", [](const Cell& cell, Row& row) { row.torque.y = cell.number(); }},
    {"tz", [](const Cell& cell, Row& row) { row.torque.z = cell.number(); }},
    {"linear_damping", [](const Cell& cell, Row& row) { row.damping.linear = cell.number(); }},
    {"angular_damping", [](const Cell& cell, Row& row) { row.damping.angular = cell.number(); }},
    {"layers", [](const Cell& cell, Row& row) { row.filter.layers = cell.whole_number(); }},
    {"mask", [](const Cell& cell, Row& row) { row.filter.mask = cell.whole_number(); }},
});

/// What a row may hold besides numbers.
std::vector<std::string_view> words_of_rows(const ShapeReader& shapes, const World& world) {
  std::vector<std::string_view> words(shapes.names().begin(), shapes.names().end());
  words.insert(words.end(), motion_names.begin(), motion_names.end());
  for (const Material& material : world.materials()) words.emplace_back(material.name);
  return words;
}

/// A state table has the names of a bodies table, and each of its bodies would pass for the default sphere.
void refuse_state_table(const TableReader& table, const std::filesystem::path& file) {
  const auto has_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return table.has_column(name); });
  };
  if (!table.has_column("qw") || !has_any({"id", "wx"}) || has_any({"shape", "radius", "half_x", "half_y", "half_z"}))
    return;
  throw InputError(
      file.string(),
      "is a state table, which says nothing of shape or size; name it under \"state_csv\" in the scene that "
      "it came from, or add a column such as shape or radius");
}

/// Refuses a table that is far too long once its first rows show that, and not when the memory is gone.
void check_length(const TableReader& table, std::size_t rows, const std::filesystem::path& file, const World& world) {
  // The later rows may be longer, or the text may be UTF-16.
  const auto least_rows = static_cast<std::size_t>(static_cast<double>(rows) / table.share_read() / 2);
  detail::check_room_for_bodies(file.string(), std::max(rows, least_rows), world.settings().ranks);
}

/// Refuses an id that the body will not get, since results would then name it otherwise than the table does.
void check_id(std::optional<std::uint32_t> given, std::size_t due) {
  if (!given || *given == due) return;
  refuse(
      "id is {}, but bodies get their ids in order, and this one's is {}; delete the column to number them "
      "anew, or name the file under \"state_csv\" to set the states of bodies that the scene has",
      *given, due);
}

/// The world would refuse a bad size too, but by its key in a scene file and not by its column.
double take_half_size(const char* column, std::optional<double>& cell, double otherwise) {
  const double size = std::exchange(cell, std::nullopt).value_or(otherwise);
  if (size <= 0) refuse("{} must be positive", column);
  return size;
}

/// Moves the sizes that the row's shape has out of the row.
Shape take_shape(Row& row, ShapeReader& shapes) {
  const ShapeKind kind = shapes.kind_named(row.shape_name);
  const auto radius = [&](double otherwise) { return std::exchange(row.radius, std::nullopt).value_or(otherwise); };
  const Vec3d usual = Box{}.half_extents;
  switch (kind) {
    case ShapeKind::sphere:
      return Sphere{radius(Sphere{}.radius)};
    case ShapeKind::box:
      return Box{{take_half_size("half_x", row.half.x, usual.x), take_half_size("half_y", row.half.y, usual.y),
                  take_half_size("half_z", row.half.z, usual.z)}};
    case ShapeKind::capsule:
      return Capsule{radius(Capsule{}.radius), take_half_size("half_y", row.half.y, Capsule{}.half_length)};
    case ShapeKind::particle:
      return Particle{radius(Particle{}.radius)};
    case ShapeKind::named: {
      const double scale = std::exchange(row.scale, std::nullopt).value_or(1);
      return shapes.named(row.shape_name, {scale, scale, scale});
    }
    default:
      refuse("a {} does not fit in a table: name it under \"shapes\" in the scene file, and put that name here",
             row.shape_name);
  }
}

void refuse_sizes_left(const Row& row, const ShapeReader& shapes) {
  const auto refuse_if_set = [&](const char* column, const std::optional<double>& size) {
    if (size.value_or(0) != 0) refuse("{}", shapes.misplaced(column, row.shape_name));
  };
  refuse_if_set("radius", row.radius);
  refuse_if_set("half_x", row.half.x);
  refuse_if_set("half_y", row.half.y);
  refuse_if_set("half_z", row.half.z);
  if (row.scale != 1) refuse_if_set("scale", row.scale);
}

Vec3d position_of(const Row& row) {
  const auto& [x, y, z] = row.place;
  if (x || y || z) return {x.value_or(0), y.value_or(0), z.value_or(0)};
  return offset_of_centre(row.shape, row.orientation);
}

std::optional<Vec3d> inertia_of(const Row& row) {
  const auto& [x, y, z] = row.moments;
  if (x && y && z) return Vec3d{*x, *y, *z};
  if (x || y || z) refuse("inertia_x, inertia_y and inertia_z must be given together");
  return std::nullopt;
}

/// Remembers each spelling, since to compare it with all names takes far longer than to read a row.
class MaterialsByName {
 public:
  explicit MaterialsByName(const World& world) : world_(&world) {}

  MaterialId operator[](std::string_view name) {
    const auto known = known_.find(name);
    return (known != known_.end() ? known : known_.emplace(name, material_named(name, *world_)).first)->second;
  }

 private:
  const World* world_;
  std::map<std::string, MaterialId, std::less<>> known_;
};

Row read_row(TableReader& table, std::size_t id, ShapeReader& shapes, MaterialsByName& materials) {
  Row row;
  table.read_row(body_columns, row);
  check_id(row.id, id);
  if (!row.material_name.empty()) row.material = materials[row.material_name];
  row.shape = take_shape(row, shapes);
  refuse_sizes_left(row, shapes);
  row.position = position_of(row);
  row.motion = row.given_motion.value_or(usual_motion(row.shape));
  row.inertia = inertia_of(row);
  return row;
}

}  // namespace

void read_bodies_table(const std::filesystem::path& file, ShapeReader& shapes, World& world) {
  check_same_on_all_ranks(file, detail::Team(world.settings().ranks));
  TableReader table(file, names_of(body_columns), words_of_rows(shapes, world));
  refuse_state_table(table, file);
  MaterialsByName materials(world);
  BodyQueue queue(world, [&](std::size_t line, std::size_t body, std::string_view problem) {
    return fmt::format("{}, body {}", table.place(line, problem), body);
  });
  std::size_t id = world.body_count();
  const auto read_body = [&] {
    try {
      return read_row(table, id++, shapes, materials);
    } catch (const InputError& error) {
      queue.fail(table.line(), error.problem());
    }
  };
  for (std::size_t rows = 1; table.next_row(); ++rows) {
    queue.push(read_body(), table.line());
    if (rows % detail::tuning::body_queue_size == 0) check_length(table, rows, file, world);
  }
  queue.flush();
}

}  // namespace throng::io
