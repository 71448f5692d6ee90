// Turns a formula into nodes, and splits its solid into components.
#include "solver/shapes/field_data.hpp"

#include <array>

#include "core/assert.hpp"
#include "core/float_mode.hpp"

namespace throng::detail {
namespace {

using Curve = FieldComponent::Curve;
using Role = FieldComponent::Role;

constexpr std::array<Vec3d, 4> compass{{{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}};

Aabb<double> everywhere() { return Aabb<double>::cube({}, 4.0 * boundless); }

/// The half extents of the box that holds a primitive in its own axes. They are 0 for a half-space.
Vec3d half_extents(const FieldTerm& term) {
  switch (term.kind) {
    case FieldKind::capsule: {
      const auto [radius, half_length, unused] = size_as<CapsuleSize>(term.size);
      return {radius, radius + half_length, radius};
    }
    case FieldKind::cone: {
      const auto [mid_radius, half_length, flare] = size_as<ConeSize>(term.size);
      return {mid_radius + abs(flare), half_length, mid_radius + abs(flare)};
    }
    case FieldKind::torus: {
      const auto [ring, tube, unused] = size_as<TorusSize>(term.size);
      return {ring + tube, tube, ring + tube};
    }
    case FieldKind::grid: {
      const auto cells = [&](std::size_t axis) { return static_cast<double>(term.grid->counts.at(axis) - 1); };
      return Vec3d{cells(0), cells(1), cells(2)} * (size_as<GridSize>(term.size).spacing / 2);
    }
    default:
      return term.size;
  }
}

Aabb<double> surface_bounds(const FieldTerm& term) {
  if (term.kind == FieldKind::half_space) return everywhere();
  const Frame<double> axes = frame_of(term.orientation);
  const Vec3d half = half_extents(term);
  const Vec3d centre = term.position + axes.to_world(term.grid ? half : Vec3d{});
  return Aabb<double>::around(centre, abs(axes).to_world(half));
}

FieldNode node_of(const FieldTerm& term) {
  const SplitPoint<float> position = split_point(term.position);
  FieldNode node{.kind = term.kind,
                 .sign = term.inverted ? -1.0F : 1.0F,
                 .coarse = position.base,
                 .fine = position.offset,
                 .axes = cast<float>(frame_of(term.orientation)),
                 .size = cast<float>(term.size),
                 .grid = {}};
  if (term.grid) {
    const auto& [x, y, z] = term.grid->counts;
    node.grid = {term.grid->distances.data(), cast<int>(Vec3<std::size_t>{x, y, z})};
  }
  return node;
}

/// The half-space behind a wall of a hollow primitive, through `point` in the primitive's axes.
FieldTerm wall_of(const FieldTerm& term, const Vec3d& point, const Vec3d& inward) {
  return {.kind = FieldKind::half_space,
          .position = term.position + rotate(term.orientation, point),
          .orientation = upright_along(rotate(term.orientation, inward))};
}

Curve curve_of(const FieldTerm& surface) {
  if (surface.kind == FieldKind::half_space) return Curve::flat;
  if (surface.kind == FieldKind::torus || surface.kind == FieldKind::grid) return Curve::mixed;
  return surface.inverted ? Curve::hollow : Curve::convex;
}

class Compiler {
 public:
  explicit Compiler(FieldData& field) : field_(field), formula_(field.formula), summaries_(formula_.size()) {}

  void run() {
    for (const FieldTerm& term : formula_) field_.all_nodes.push_back(node_of(term));
    for (std::size_t i = formula_.size(); i-- > 0;) summarise(i);
    for (std::size_t i = 0; i < formula_.size(); ++i) split(i);

    const Aabb<double>& bounds = summaries_[0].bounds;
    const Vec3d half = max(abs(bounds.low), abs(bounds.high)) * (1 + tuning::field_rounding);
    field_.half = min(cast<float>(half), {boundless, boundless, boundless});
    field_.noise = static_cast<float>(summaries_[0].coarsest * tuning::field_rounding);
    field_.reach = length(field_.half);
    const Aabb<double> box = bounds.intersection(Aabb<double>::cube({}, boundless));
    field_.middle = box.empty() ? Vec3d{} : box.centre();
    field_.half_about_middle = max(box.half(), Vec3d{});
  }

 private:
  /// What is known of a node with its descendants.
  struct Summary {
    Aabb<double> bounds = everywhere();
    double coarsest = 0;        ///< The extent of the largest primitive.
    double finest = boundless;  ///< The width of the narrowest one that is not convex.
    bool convex = true;
    bool has_bowl = false;
  };

  void summarise(std::size_t index) {
    const FieldTerm& term = formula_[index];
    const std::size_t end = index + static_cast<std::size_t>(term.extent);
    field_.all_nodes[index].end = static_cast<int>(end);
    Summary& summary = summaries_[index];
    if (term.is_primitive()) {
      summary.convex = curve_of(term) <= Curve::convex;
      summary.has_bowl = !summary.convex && term.kind != FieldKind::box;
      summary.coarsest = largest(half_extents(term));
      if (!term.inverted) summary.bounds = surface_bounds(term);
      const Vec3d half = half_extents(term);
      if (!summary.convex) summary.finest = term.grid ? 2 * size_as<GridSize>(term.size).spacing : min(half.x, half.z);
      return;
    }
    const bool is_union = term.kind == FieldKind::any_of;
    summary.bounds = summaries_[index + 1].bounds;
    for (std::size_t child = index + 1; child < end; child += static_cast<std::size_t>(formula_[child].extent)) {
      field_.all_nodes[child].parent = static_cast<int>(index);
      const Summary& part = summaries_[child];
      summary = {is_union ? summary.bounds.joined(part.bounds) : summary.bounds.intersection(part.bounds),
                 max(summary.coarsest, part.coarsest), min(summary.finest, part.finest),
                 summary.convex && part.convex && !is_union, summary.has_bowl || part.has_bowl};
    }
  }

  void split(std::size_t index) {
    const FieldTerm& term = formula_[index];
    node_ = index;
    trimmer_ = index;
    bounds_ = summaries_[index].bounds;
    for (std::size_t above = index; above > 0;) {
      above = static_cast<std::size_t>(field_.all_nodes[above].parent);
      bounds_ = bounds_.intersection(summaries_[above].bounds);
      if (formula_[above].kind == FieldKind::all_of) trimmer_ = above;
    }
    if (!term.is_primitive()) {
      if (term.kind == FieldKind::all_of && trimmer_ == index) add_component(Role::interior, Curve::mixed, index);
      return;
    }
    if (trimmer_ != index) bounds_ = bounds_.intersection(surface_bounds(term));
    if (term.inverted && term.kind == FieldKind::box) {
      split_hollow_box(term);
    } else if (term.inverted && term.kind == FieldKind::cone) {
      split_hollow_cone(term);
    } else if (!term.inverted && term.kind == FieldKind::torus) {
      split_torus(term);
    } else {
      add_component(Role::wall, curve_of(term), index);
    }
  }

  void split_hollow_box(const FieldTerm& box) {
    add_floor_and_lid(box, box.size.y);
    for (const Vec3d& way : compass) add_surface(Role::wall, wall_of(box, times(way, box.size), -way));
  }

  void split_hollow_cone(const FieldTerm& cone) {
    const auto [mid_radius, half_length, flare] = size_as<ConeSize>(cone.size);
    add_floor_and_lid(cone, half_length);
    FieldTerm flank = cone;
    flank.kind = FieldKind::flank;
    add_surface(Role::wall, flank).has_ring_proxies = true;
    for (const Vec3d& way : compass) {
      const Vec3d inward = Vec3d{0, flare, 0} - way * half_length;
      add_surface(Role::ring_proxy, wall_of(cone, way * mid_radius, inward / length(inward)));
    }
  }

  void split_torus(const FieldTerm& torus) {
    const auto [ring, tube, unused] = size_as<TorusSize>(torus.size);
    add_component(Role::wall, Curve::mixed, node_).has_ring_proxies = true;
    for (const Vec3d& way : compass) {
      const Vec3d centre = torus.position + rotate(torus.orientation, way * ring);
      add_surface(Role::ring_proxy, {FieldKind::capsule, {tube, 0, 0}, centre});
    }
  }

  void add_floor_and_lid(const FieldTerm& term, double half_height) {
    for (const double up : {1.0, -1.0}) add_surface(Role::wall, wall_of(term, {0, -up * half_height, 0}, {0, up, 0}));
  }

  FieldComponent& add_surface(Role role, const FieldTerm& surface) {
    field_.all_nodes.push_back(node_of(surface));
    return add_component(role, curve_of(surface), field_.all_nodes.size() - 1);
  }

  FieldComponent& add_component(Role role, Curve curve, std::size_t surface) {
    const Summary& whole = summaries_[trimmer_];
    const bool trimmed = trimmer_ != node_;
    if (trimmed) curve = whole.convex ? Curve::convex : Curve::mixed;
    return field_.components.emplace_back(
        FieldComponent{.role = role,
                       .curve = curve,
                       .trimmed = trimmed,
                       .has_bowl = whole.has_bowl && curve > Curve::convex,
                       .surface = static_cast<int>(surface),
                       .node = static_cast<int>(node_),
                       .noise = static_cast<float>(whole.coarsest * tuning::field_rounding),
                       .detail = static_cast<float>(whole.finest),
                       .bounds = {cast<float>(bounds_.low - abs(bounds_.low) * tuning::field_rounding),
                                  cast<float>(bounds_.high + abs(bounds_.high) * tuning::field_rounding)}});
  }

  FieldData& field_;
  const Formula& formula_;
  std::vector<Summary> summaries_;
  // Of the node that is being split.
  std::size_t node_ = 0;
  std::size_t trimmer_ = 0;  ///< The outermost intersection above it, or else itself.
  Aabb<double> bounds_;
};

}  // namespace

std::shared_ptr<const FieldData> compile(Formula formula) {
  THRONG_ASSERT(!formula.empty() && static_cast<std::size_t>(formula[0].extent) == formula.size());
  const StandardFloatMode mode;
  auto field = std::make_shared<FieldData>();
  field->kind = ShapeKind::field;
  field->formula = std::move(formula);
  Compiler(*field).run();
  field->nodes = field->all_nodes.data();
  return field;
}

}  // namespace throng::detail
