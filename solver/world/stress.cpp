// By the divergence theorem, the stress in a body at rest has the mean (1 / V) sum of f_i r_j, over the forces f on its
// surface and their arms r.
#include <optional>
#include <variant>

#include <throng/stress.hpp>

#include "core/algebra.hpp"
#include "core/float_mode.hpp"
#include "core/tuning/contacts.hpp"
#include "solver/bodies/periodic_cell.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/world/world_part.hpp"

namespace throng {
namespace detail {
namespace {

Sym3<double> symmetric_product(const Vec3d& a, const Vec3d& b) {
  return {a.x * b.x,
          a.y * b.y,
          a.z * b.z,
          (a.x * b.y + a.y * b.x) / 2,
          (a.x * b.z + a.z * b.x) / 2,
          (a.y * b.z + a.z * b.y) / 2};
}

/// A compound's own figure will not do, since it weights the parts by their densities.
double solid_volume(const Shape& shape) {
  const Subject subject("body");
  const auto* compound = std::get_if<Compound>(&shape);
  if (compound == nullptr) return std::visit(Summarize{subject}, shape).volume();
  double volume = 0;
  for (const Part& part : compound->parts()) volume += std::visit(Summarize{subject}, part.shape).volume();
  return volume;
}

/// What a body's stress needs of its shape: a box grown by a radius, which holds it.
struct Bulk {
  Vec3d half;
  double radius = 0, volume = 0;

  /// What holds scenery in place is not among its contacts, so their sum would mean nothing. It gets no volume.
  explicit Bulk(const BodyDefinition& body) {
    if (body.motion != Motion::dynamic) return;
    const ShapeSummary shape = std::visit(Summarize{Subject("body")}, body.shape);
    half = shape.half;
    radius = shape.radius;
    volume = solid_volume(body.shape);
  }

  /// A point lies where the pair touched, which a fast body may have left far behind by the end of the step. Its arm is
  /// then taken along the normal, as a ball's always is. The normal points into the body.
  [[nodiscard]] Vec3d arm_to(const Vec3d& offset, const Quatd& orientation, const Vec3d& normal) const {
    const Quatd to_body = conjugate(orientation);
    const double beyond = largest(abs(rotate(to_body, offset)) - half) - radius;
    if (largest(half) > 0 && beyond < tuning::left_behind * (smallest(half) + radius)) return offset;
    return normal * -(dot(abs(rotate(to_body, normal)), half) + radius);
  }
};

std::vector<BodyStress> stresses_in(const WorldPart& own) {
  const World& world = own.world();
  const PeriodicCell cell(world.settings().periodic);
  const BodyColumns bodies = world.bodies();
  std::vector<BodyStress> sums(bodies.size());
  std::vector<std::optional<Bulk>> bulks(bodies.size());
  ContactPair last_pair;
  const auto add = [&](const Contact& contact, BodyId id, double sign) {
    const std::optional<std::size_t> row = own.row(id);
    if (!row) return;
    BodyStress& sum = sums[*row];
    if (contact != last_pair) ++sum.contacts;
    std::optional<Bulk>& bulk = bulks[*row];
    if (!bulk) bulk.emplace(own.definition(id));
    if (bulk->volume * world.last_dt() == 0) return;
    const Vec3d arm = bulk->arm_to(cell.nearest(contact.point - bodies.positions[*row]),
                                   cast<double>(bodies.orientations[*row]), contact.normal * sign);
    const Vec3d force = contact.impulse * (sign / world.last_dt());
    sum.stress = sum.stress + symmetric_product(force / bulk->volume, arm);
  };
  own.for_each_contact([&](const Contact& contact) {
    add(contact, contact.a, 1);
    if (!contact.plane) add(contact, contact.b, -1);
    last_pair = contact;
  });
  return sums;
}

}  // namespace
}  // namespace detail

std::vector<BodyStress> body_stresses(const World& world) {
  const detail::StandardFloatMode mode;
  const detail::WorldPart own(world);
  std::vector<BodyStress> stresses;
  own.team().together([&] { stresses = stresses_in(own); });
  return stresses;
}

}  // namespace throng
