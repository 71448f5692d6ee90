#include "solver/shapes/compound.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/float_mode.hpp"
#include "solver/shapes/bvh_builder.hpp"
#include "solver/shapes/mass.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng {
namespace detail {
namespace {

ShapeSummary summary_of(const Part& part) { return std::visit(Summarize{Subject("part")}, part.shape); }

Part checked(Part part, std::size_t index) {
  const Subject subject("compound part", index);
  std::visit(Summarize{subject}, part.shape);
  subject.in_range("position", part.position, -greatest_size, greatest_size);
  subject.in_range("relative_density", part.relative_density, 1e-9, 1e9);
  part.orientation = subject.rotation("orientation", part.orientation);
  return part;
}

MassProperties combined_mass(std::span<const Part> parts) {
  const auto mass_of = [](const Part& part) { return summary_of(part).volume() * part.relative_density; };
  MassProperties whole;
  Vec3d moment;
  for (const Part& part : parts) {
    whole.volume += mass_of(part);
    moment += (part.position - parts[0].position) * mass_of(part);
  }
  whole.centre = parts[0].position + moment / whole.volume;
  for (const Part& part : parts) {
    const ShapeSummary summary = summary_of(part);
    const Quatd axes = part.orientation * (summary.geometry == nullptr ? Quatd{} : summary.geometry->principal_axes);
    whole.inertia = whole.inertia + to_world(frame_of(axes), summary.inertia(mass_of(part))) +
                    point_inertia(mass_of(part), part.position - whole.centre);
  }
  return whole;
}

PlacedPart placed(const Part& part, const Vec3d& centre) {
  const ShapeSummary summary = summary_of(part);
  const Vec3f half = cast<float>(summary.half);
  const auto radius = static_cast<float>(summary.radius);
  const Geometry* hull = summary.geometry;
  return {.kind = summary.kind,
          .position = cast<float>(part.position - centre),
          .orientation = cast<float>(part.orientation),
          .half = half,
          .radius = radius,
          .size = hull == nullptr ? size_of(half, radius) : hull->size,
          .reach = hull == nullptr ? length(half) : hull->reach,
          .geometry = hull};
}

}  // namespace

std::shared_ptr<CompoundData> assemble(std::span<const Part> parts) {
  const StandardFloatMode mode;
  if (parts.empty() || parts.size() > Compound::max_parts) {
    Subject("compound").fail(fmt::format("parts must number from 1 to {}, not {}", Compound::max_parts, parts.size()));
  }
  auto compound = std::make_shared<CompoundData>();
  compound->kind = ShapeKind::compound;
  for (const Part& part : parts) compound->parts.push_back(checked(part, compound->parts.size()));
  set_mass(*compound, combined_mass(compound->parts));
  std::vector<OwnMaterial> materials(parts.size());
  std::ranges::transform(parts, materials.begin(), &Part::material);
  compound->set_materials(std::move(materials));
  std::vector<BvhItem> boxes;
  for (const Part& given : compound->parts) {
    const PlacedPart& part = compound->placed.emplace_back(placed(given, compound->mass.centre));
    const Vec3f half = abs(frame_of(part.orientation)).to_world(part.half) + Vec3f{1, 1, 1} * part.radius;
    boxes.push_back({{cast<double>(part.position - half), cast<double>(part.position + half)},
                     static_cast<std::uint32_t>(boxes.size())});
    compound->half = max(compound->half, abs(part.position) + half);
    compound->reach = max(compound->reach, length(part.position) + part.reach + part.radius);
    compound->size = min(compound->size, part.size);
    if (part.radius > 0 && (compound->rolling_radius == 0 || part.radius < compound->rolling_radius)) {
      compound->rolling_radius = part.radius;
    }
  }
  compound->reach = min(compound->reach, length(compound->half));
  compound->tree = build_bvh(boxes, compound->node_memory);
  return compound;
}

}  // namespace detail

Compound::Compound(std::span<const Part> parts) : SharedShape(detail::assemble(parts)) {}

std::span<const Part> Compound::parts() const { return detail::as_compound(geometry_of(*this)).parts; }
const MassProperties& Compound::mass_properties() const { return geometry_of(*this).mass; }

}  // namespace throng
