// Builds the formula of a field, and checks its arguments.
#include <algorithm>

#include <fmt/format.h>

#include <throng/field.hpp>

#include "core/float_mode.hpp"
#include "kernels/collision/fields/fields.hpp"
#include "kernels/common/span_columns.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "solver/shapes/field_data.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng {
namespace detail {
namespace {

double checked_size(std::string_view shape, std::string_view name, double size) {
  Subject(shape).in_range(name, size, least_size, greatest_size);
  return size;
}

/// The levels of unions and intersections from a term of a formula down.
int depth_of(const FieldTerm* term) {
  int depth = 0;
  for (const FieldTerm* child = term + 1; child != term + term->extent; child += child->extent) {
    depth = std::max(depth, 1 + depth_of(child));
  }
  return depth;
}

std::shared_ptr<const FieldData> combine(FieldKind kind, std::span<const Field> fields) {
  const Subject subject(kind == FieldKind::any_of ? "field union" : "field intersection");
  if (fields.empty()) subject.fail("fields must not be empty");
  if (fields.size() == 1) return compile(data_of(fields[0]).formula);
  Formula formula{{.kind = kind}};
  std::size_t primitives = 0;
  for (const Field& field : fields) {
    const Formula& part = data_of(field).formula;
    primitives += static_cast<std::size_t>(std::ranges::count_if(part, &FieldTerm::is_primitive));
    if (primitives > Field::max_primitives) {
      subject.fail("has more primitives than the limit of " + std::to_string(Field::max_primitives));
    }
    formula.insert(formula.end(), part.begin() + (part[0].kind == kind ? 1 : 0), part.end());
  }
  formula[0].extent = static_cast<int>(formula.size());
  if (depth_of(formula.data()) > Field::max_depth) {
    subject.fail("is nested deeper than the limit of " + std::to_string(Field::max_depth));
  }
  return compile(std::move(formula));
}

template <class Change>
std::shared_ptr<const FieldData> with_each_primitive(const Field& field, Change change) {
  const StandardFloatMode mode;
  Formula formula = data_of(field).formula;
  for (FieldTerm& term : formula) {
    if (!term.is_primitive()) continue;
    change(term);
    Subject("field").in_range("position of a primitive", term.position, -greatest_size, greatest_size);
  }
  return compile(std::move(formula));
}

void check_grid(const FieldGrid& grid) {
  const Subject subject("field grid");
  double samples = 1;
  for (const std::size_t count : grid.counts) {
    if (count < 2) subject.fail("counts must be at least 2, not " + std::to_string(count));
    samples *= static_cast<double>(count);
  }
  if (samples > Field::max_samples) {
    subject.fail("counts make more samples than the limit of " + std::to_string(Field::max_samples));
  }
  if (const auto wanted = static_cast<std::size_t>(samples); grid.distances.size() != wanted) {
    subject.fail(fmt::format("distances must number {}, not {}", wanted, grid.distances.size()));
  }
  subject.in_range("origin", grid.origin, -greatest_size, greatest_size);
  subject.in_range("spacing", grid.spacing, least_size, greatest_size);
  for (const float distance : grid.distances) subject.in_range("distances", distance, -greatest_size, greatest_size);
}

FieldSample<float> sample_at(const Field& field, const Vec3d& point) {
  const StandardFloatMode mode;
  Subject("field").in_range("point", point, -1e15, 1e15);
  const auto [base, offset] = split_point(point);
  FieldSample<float> found{};
  kernels_for(Isa::scalar)
      .fields.distances(data_of(field), base, 1, {&offset.x, &offset.y, &offset.z}, &found.distance,
                        {&found.normal.x, &found.normal.y, &found.normal.z});
  return found;
}

}  // namespace
}  // namespace detail

using namespace detail;

Field Field::sphere(double radius) {
  return Field(compile({{FieldKind::capsule, {checked_size("field sphere", "radius", radius), 0, 0}}}));
}

Field Field::box(const Vec3d& half_extents) {
  Subject("field box").in_range("half_extents", half_extents, least_size, greatest_size);
  return Field(compile({{FieldKind::box, half_extents}}));
}

Field Field::between(const Vec3d& min, const Vec3d& max) {
  const Vec3d half = (max - min) / 2;
  if (half.x <= 0 || half.y <= 0 || half.z <= 0) Subject("field box").fail("max must be above min on every axis");
  return box(half).moved(min + half);
}

Field Field::capsule(double radius, double half_length) {
  const Vec3d size{checked_size("field capsule", "radius", radius),
                   checked_size("field capsule", "half_length", half_length), 0};
  return Field(compile({{FieldKind::capsule, size}}));
}

Field Field::cylinder(double radius, double half_length) {
  const Vec3d size{checked_size("field cylinder", "radius", radius),
                   checked_size("field cylinder", "half_length", half_length), 0};
  return Field(compile({{FieldKind::cone, size}}));
}

Field Field::cone(double bottom_radius, double top_radius, double half_length) {
  const StandardFloatMode mode;
  const Subject subject("field cone");
  subject.in_range("bottom_radius", bottom_radius, 0, greatest_size);
  subject.in_range("top_radius", top_radius, bottom_radius < least_size ? least_size : 0, greatest_size);
  subject.in_range("half_length", half_length, least_size, greatest_size);
  return Field(
      compile({{FieldKind::cone, {(top_radius + bottom_radius) / 2, half_length, (top_radius - bottom_radius) / 2}}}));
}

Field Field::torus(double major_radius, double minor_radius) {
  const Vec3d size{checked_size("field torus", "major_radius", major_radius),
                   checked_size("field torus", "minor_radius", minor_radius), 0};
  if (minor_radius > major_radius) Subject("field torus").fail("minor_radius must not exceed major_radius");
  return Field(compile({{FieldKind::torus, size}}));
}

Field Field::half_space(const Vec3d& normal, double offset) {
  const StandardFloatMode mode;
  const Subject subject("field half-space");
  const Vec3d up = subject.direction("normal", normal);
  subject.in_range("offset", offset, -greatest_size, greatest_size);
  return Field(compile({{.kind = FieldKind::half_space, .position = up * offset, .orientation = upright_along(up)}}));
}

Field Field::grid(FieldGrid samples) {
  check_grid(samples);
  FieldTerm term{FieldKind::grid, {samples.spacing, 1, 0}, samples.origin};
  term.grid = std::make_shared<const FieldGrid>(std::move(samples));
  return Field(compile({term}));
}

Field Field::union_of(std::span<const Field> fields) { return Field(combine(FieldKind::any_of, fields)); }
Field Field::intersection_of(std::span<const Field> fields) { return Field(combine(FieldKind::all_of, fields)); }
Field Field::difference(const Field& solid, const Field& cut) { return intersection_of({solid, cut.inverted()}); }

Field Field::inverted() const {
  Formula formula = data_of(*this).formula;
  for (FieldTerm& term : formula) {
    if (term.is_primitive()) {
      term.inverted = !term.inverted;
    } else {
      term.kind = term.kind == FieldKind::any_of ? FieldKind::all_of : FieldKind::any_of;
    }
  }
  return Field(compile(std::move(formula)));
}

Field Field::moved(const Vec3d& offset) const {
  Subject("field").finite("offset", offset);
  return Field(with_each_primitive(*this, [&](FieldTerm& term) { term.position += offset; }));
}

Field Field::turned(const Quatd& rotation) const {
  const StandardFloatMode mode;
  const Quatd turn = normalized(Subject("field").rotation("rotation", rotation));
  return Field(with_each_primitive(*this, [&](FieldTerm& term) {
    term.position = rotate(turn, term.position);
    term.orientation = normalized(turn * term.orientation);
  }));
}

Field Field::scaled(double factor) const {
  const Subject subject("field");
  subject.in_range("scale", factor, 1e-15, 1e15);
  return Field(with_each_primitive(*this, [&](FieldTerm& term) {
    term.position = term.position * factor;
    term.size = term.size * factor;
    if (term.kind == FieldKind::half_space) return;
    const double size = term.grid ? size_as<GridSize>(term.size).spacing : largest(term.size);
    subject.in_range("scaled size", size, least_size, greatest_size);
  }));
}

double Field::distance(const Vec3d& point) const { return sample_at(*this, point).distance; }
Vec3d Field::gradient(const Vec3d& point) const { return cast<double>(sample_at(*this, point).normal); }

void Field::sample(Vec3Span<const float> points, std::span<float> distances, Vec3Span<float> gradients, Isa isa) const {
  const StandardFloatMode mode;
  const SpanColumns columns{"Field::sample", points.size()};
  const bool wants_gradients = gradients.x.size() + gradients.y.size() + gradients.z.size() > 0;
  kernels_for(isa).fields.distances(data_of(*this), {}, columns.rows, columns("points", points),
                                    columns("distances", distances),
                                    wants_gradients ? columns("gradients", gradients) : Vec3<float*>{});
}

}  // namespace throng
