// World: reading and writing the states of bodies, as arrays.
#include <atomic>

#include "solver/python/api/api.hpp"
#include "solver/python/api/id_order.hpp"
#include "solver/support/executor.hpp"
#include "solver/world/access.hpp"

namespace throng::python {
namespace {

/// Bodies to read. None is all of them, in the order of their ids.
struct Selection {
  std::optional<Ids> ids;

  [[nodiscard]] bool single() const { return ids && ids->single; }
  [[nodiscard]] std::vector<std::uint32_t> rows(const World& world) const {
    if (!ids) return rows_by_id(world.bodies().ids);
    return read_for_each(*ids, [&](BodyId id) { return static_cast<std::uint32_t>(world.row(id)); });
  }

  /// `read(id)` for each.
  template <class Read>
  [[nodiscard]] auto each(const World& world, const Read& read) const {
    const Each<std::uint32_t> chosen{rows(world), single()};
    return read_for_each(chosen, [&, all = world.bodies().ids](std::uint32_t row) { return read(all[row]); });
  }
};

}  // namespace

template <>
struct Value<Selection> {
  static std::string takes() { return "ArrayLike | None"; }
  static Selection read(nb::handle given, const Source& source) {
    return {given.is_none() ? std::nullopt : std::optional(Ids::read(Column(given, source, codec_of<BodyId>)))};
  }
};

namespace {

using Doubles = Object<"NDArray[float64]">;

/// Until a removal, a body's place among the ids is its index. Then the world's threads write `read(row)` there, and
/// keep up with a step on any number of cores. Returns whether that was so.
template <class Row, class Read>
bool scatter_by_index(const World& world, std::span<Row> result, const Read& read) {
  constexpr std::size_t rows_per_task = 8192;
  const std::span<const BodyId> ids = world.bodies().ids;
  std::atomic<bool> in_place = true;
  detail::WorldAccess::executor(world).for_each(
      (ids.size() + rows_per_task - 1) / rows_per_task, [&](std::size_t task, std::size_t /*worker*/) {
        const std::size_t end = std::min(ids.size(), (task + 1) * rows_per_task);
        for (std::size_t row = task * rows_per_task; row < end; ++row) {
          if (ids[row].generation != 0 || ids[row].index >= ids.size()) {
            in_place = false;
            return;
          }
          result[ids[row].index] = read(row);
        }
      });
  return in_place;
}

/// A row for each body, with an item from each of the world's `columns`.
template <class... Columns>
Doubles gather(const World& world, const Selection& selection, const Out& out, const Columns&... columns) {
  using Row = std::array<double, sizeof...(Columns)>;
  const std::span<const BodyId> ids = world.bodies().ids;
  const Extents extents = selection.single()
                              ? Extents{sizeof...(Columns)}
                              : Extents{selection.ids ? selection.ids->size() : ids.size(), sizeof...(Columns)};
  const Output output(out.object, out.source, extents, "float64", Order::rows);
  const std::span<Row> result = output.array().items<Row>();
  const auto read = [&](std::size_t row) { return Row{columns[row]...}; };
  if (selection.ids || !scatter_by_index(world, result, read))
    std::ranges::transform(selection.rows(world), result.begin(), read);
  return {output.result()};
}

template <auto Vectors>
Doubles gather_vectors(const World& world, const Selection& selection, const Out& out) {
  const auto vectors = world.bodies().*Vectors;
  return gather(world, selection, out, vectors.x, vectors.y, vectors.z);
}

void bind_reading(const Class& type) {
  const Spellings which{"ids=None", "*, out=None"};
  type.def(
      "ids", {}, "The ids of all bodies, which rise. Reads without ids have this order.",
      [](const World& world) -> std::vector<BodyId> { return Selection().each(world, [](BodyId id) { return id; }); });
  type.def("positions", which, "(N, 3), in m. It is a copy, or written to out. One id gives (3,).",
           gather_vectors<&BodyColumns::positions>);
  type.def("velocities", which, "As positions(), in m/s.", gather_vectors<&BodyColumns::velocities>);
  type.def("spins", which, "As positions(), in rad/s about the world's axes.", gather_vectors<&BodyColumns::spins>);
  type.def("orientations", which, "As positions(), with w, x, y, z.",
           [](const World& world, const Selection& selection, const Out& out) {
             const auto [w, x, y, z] = world.bodies().orientations;
             return gather(world, selection, out, w, x, y, z);
           });
  type.def("masses", {"ids=None"}, "In kg.", [](const World& world, const Selection& selection) {
    return selection.each(world, [&](BodyId id) { return *world.definition(id).mass; });
  });
  type.def("asleep", {"ids=None"}, "Whether each sleeps.", [](const World& world, const Selection& selection) {
    return selection.each(world, [&](BodyId id) { return world.asleep(id); });
  });
  type.def("user_data", {"ids=None"}, "Each one's 64 bits.", [](const World& world, const Selection& selection) {
    return selection.each(world, [&](BodyId id) { return world.user_data(id); });
  });
  type.def("state", {"id"}, "Where one body is and how it moves.",
           [](const World& world, BodyId id) { return world.state(id); });
  type.def("points", {"id"}, "Where the points of a PointSet are now, in m.",
           [](const World& world, BodyId id) { return world.points(id); });
}

void bind_writing(const Class& type) {
  type.def("set_positions", {"ids", "positions"}, "One or N, in m. Like the other setters, it wakes the bodies.",
           [](World& world, const Ids& ids, const Each<Vec3d>& values) { world.set_positions(ids, values); });
  type.def("set_orientations", {"ids", "orientations"}, "One or N, as w, x, y, z.",
           [](World& world, const Ids& ids, const Each<Quatd>& values) { world.set_orientations(ids, values); });
  type.def("set_velocities", {"ids", "velocities"}, "One or N, in m/s.",
           [](World& world, const Ids& ids, const Each<Vec3d>& values) { world.set_velocities(ids, values); });
  type.def("set_spins", {"ids", "spins"}, "One or N, in rad/s about the world's axes.",
           [](World& world, const Ids& ids, const Each<Vec3d>& values) { world.set_spins(ids, values); });
  type.def("set_state", {"id", members}, "Changes what is given of one body's state.",
           [](World& world, BodyId id, const Changes<BodyState>& changes) {
             world.set_state(id, changes.applied_to(world.state(id)));
           });
  type.def("set_targets", {"ids", members},
           "The next step moves kinematic bodies to these poses, and leaves them there.",
           [](World& world, const Ids& ids, const Rows<Pose>& targets) { world.set_targets(ids, targets); });
  type.def("put_to_sleep", {"ids"},
           "Stops dynamic bodies and all that are jointed to them, until something touches them.",
           [](World& world, const Ids& ids) { world.put_to_sleep(ids); });

  // The engine takes these one at a time, so all ids are looked up before the first is changed.
  type.def("wake", {"ids"}, "Wakes bodies and those that rest on them.", [](World& world, const Ids& ids) {
    std::ignore = Selection{ids}.rows(world);
    for (const BodyId id : ids) world.wake(id);
  });
  type.def("set_user_data", {"ids", "data"}, "One or N. It wakes nothing.",
           [](World& world, const Ids& ids, const Each<std::uint64_t>& data) {
             std::ignore = Selection{ids}.rows(world);
             for (std::size_t i = 0; i < ids.size(); ++i) world.set_user_data(ids[i], data[i]);
           });
}

enum class ShapeKind : std::uint8_t {};

struct BodyRow {
  BodyId id;
  std::string name;
  ShapeKind shape{};
  double radius = 0;
  Vec3d half_extents;
  BodyState state;
  double mass = 0;
  Vec3d inertia;
  MaterialId material;
  Motion motion{};
  bool asleep = false;
  std::uint64_t user_data = 0;
};

BodyRow row_of_body(const World& world, BodyId id) {
  const BodyDefinition body = world.definition(id);
  BodyRow row{id,
              world.behaviour(id).name,
              static_cast<ShapeKind>(body.shape.index()),
              0,
              {},
              world.state(id),
              *body.mass,
              *body.inertia,
              body.material,
              body.motion,
              world.asleep(id),
              body.user_data};
  std::visit(
      [&](const auto& shape) {
        if constexpr (requires { shape.radius + 0; }) row.radius = shape.radius;
        if constexpr (requires { shape.half_extents; }) row.half_extents = shape.half_extents;
        if constexpr (requires { shape.half_length; }) row.half_extents.y = shape.half_length;
      },
      body.shape);
  return row;
}

struct StressRow : BodyStress {
  BodyId id;
};

void bind_body_tables(const Class& type) {
  // In the order of `Shape`, by the names that scene files have.
  choices_of<ShapeKind> = {"sphere", "box", "capsule", "particle", "hull", "compound", "points", "mesh", "sdf"};
  static_assert(std::variant_size_v<Shape> == 9);
  Struct<BodyRow> body;
  body.column("id", body.it.id);
  body.column("name", body.it.name);
  body.column("shape", body.it.shape);
  body.column("radius", body.it.radius);
  body.column("half", body.it.half_extents);
  body.include(body.it.state);
  body.column("mass", body.it.mass);
  body.column("inertia", body.it.inertia);
  body.column("material", body.it.material);
  body.column("motion", body.it.motion);
  body.column("asleep", body.it.asleep);
  body.column("user_data", body.it.user_data);
  type.def("bodies", {"ids=None"},
           "A row for each body: id, name, shape, radius and half (m), position (m), orientation, velocity (m/s),\n"
           "spin (rad/s), mass (kg), inertia (kg m^2), material, motion, asleep and user_data.",
           [](const World& world, const Selection& selection) {
             return table_of(selection.each(world, [&](BodyId id) { return row_of_body(world, id); }));
           });

  Struct<StressRow> stress;
  stress.column("id", stress.it.id);
  stress.column("stress", stress.it.stress);
  stress.column("contacts", stress.it.contacts);
  type.def("stresses", {"ids=None"},
           "A row for each body: id, its mean stress over the last step (Pa, tension is positive), and its number of "
           "contacts.",
           [](const World& world, const Selection& selection) {
             const std::vector<BodyStress> all = without_gil([&] { return body_stresses(world); });
             return table_of(selection.each(world, [&](BodyId id) { return StressRow{all[world.row(id)], id}; }));
           });
}

}  // namespace

void bind_states(nb::handle module) {
  Struct<BodyState> state;
  state.member("position", state.it.position, "m.");
  state.member("orientation", state.it.orientation, "w, x, y, z.");
  state.member("velocity", state.it.velocity, "m/s.");
  state.member("spin", state.it.spin, "rad/s, in world axes.");
  state.publish(module, "BodyState", "Where a body is and how it moves.");

  const Class type = Class::of<World>();
  bind_reading(type);
  bind_writing(type);
  bind_body_tables(type);
}

}  // namespace throng::python
