// By the divergence theorem, the stress in a body at rest has the mean (1 / V) sum of f_i r_j, over the forces f on its
// surface and their arms r.
#include <variant>

#include <throng/stress.hpp>

#include "core/algebra.hpp"
#include "core/float_mode.hpp"
#include "solver/bodies/periodic_cell.hpp"
#include "solver/shapes/shape_summary.hpp"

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

/// What holds scenery in place is not among its contacts, so their sum would mean nothing.
Sym3<double> mean_stress(const Sym3<double>& impulse_moment, const BodyDefinition& body, double dt) {
  const double volume = body.motion == Motion::dynamic ? solid_volume(body.shape) : 0;
  return volume * dt > 0 ? impulse_moment * (1 / (volume * dt)) : Sym3<double>{};
}

}  // namespace
}  // namespace detail

std::vector<BodyStress> body_stresses(const World& world) {
  using detail::operator+;
  const detail::StandardFloatMode mode;
  const detail::PeriodicCell cell(world.settings().periodic);
  const BodyColumns bodies = world.bodies();
  std::vector<BodyStress> sums(bodies.size());
  ContactPair last_pair;
  for (const Contact& contact : world.contacts()) {
    const auto add = [&](BodyId id, const Vec3d& impulse) {
      const std::size_t row = world.row(id);
      const Vec3d arm = cell.nearest(contact.point - bodies.positions[row]);
      sums[row].stress = sums[row].stress + detail::symmetric_product(impulse, arm);
      if (contact != last_pair) ++sums[row].contacts;
    };
    add(contact.a, contact.impulse);
    if (!contact.plane) add(contact.b, -contact.impulse);
    last_pair = contact;
  }
  for (std::size_t row = 0; row < sums.size(); ++row) {
    if (sums[row].contacts == 0) continue;
    sums[row].stress = detail::mean_stress(sums[row].stress, world.definition(bodies.ids[row]), world.last_dt());
  }
  return sums;
}

}  // namespace throng
