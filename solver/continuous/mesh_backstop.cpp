#include "solver/continuous/mesh_backstop.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "core/tuning/solver.hpp"
#include "kernels/common/tolerances.hpp"
#include "solver/casts/shape_queries.hpp"
#include "solver/contacts/contact_view.hpp"
#include "solver/narrow_phase/meshes/mesh_contacts.hpp"

namespace throng::detail {
namespace {

float size_on_mesh(const ContactView& contact, const BodyTable& bodies) {
  return Tag(contact.pair.name_a).kind() == ShapeKind::sphere
             ? radius_on_mesh(bodies.colliders[bodies.first_awake() + contact.pair.a])
             : size_for(contact.pair.grip.speed_scale);
}

std::uint32_t row_of_mesh(const ContactView& contact, const BodyTable& bodies) {
  return bodies.row_of_slot(Tag(contact.pair.name_b).index());
}

/// From the mesh's origin to the body's centre. Across a periodic side, the arms tell which image the body is at.
Vec3d offset_from_mesh(const ContactView& contact, const Population& population) {
  const BodyTable& bodies = population.bodies;
  const Vec3d centre = get(bodies.position, bodies.first_awake() + contact.pair.a);
  if (contact.arm_b == Vec3f{}) return population.cell.arm_to(centre, bodies, row_of_mesh(contact, bodies));
  const Vec3d offset = centre - get(bodies.position, row_of_mesh(contact, bodies));
  const Vec3d to_centre = offset - cast<double>(contact.arm_b);
  return offset + (population.cell.nearest(to_centre) - to_centre);
}

/// Lifts the body until none of the contact's points is too deep. One that began far too deep comes out by degrees.
/// Returns whether it moved.
bool lift(const ContactView& contact, const Population& population, SolverState& state) {
  const BodyTable& bodies = population.bodies;
  const std::uint32_t body = contact.pair.a;
  const float size = size_on_mesh(contact, bodies);
  const float deepest = tuning::deepest_in_mesh * size;
  const Prediction<float>& end = state.predictions[body];
  const Prediction<float>& mesh = state.predictions[contact.pair.b];

  // The solver takes a turn as a straight push, which is not good enough on the wall of a fast drum.
  const Vec3f offset = cast<float>(offset_from_mesh(contact, population));
  const Vec3f normal = mesh.turn == Vec3f{} ? contact.normal : rotate(rotation_by(mesh.turn), contact.normal);
  const float rise = dot(normal - contact.normal, offset) + dot(normal, end.travel - mesh.travel);
  float excess = 0;
  for (int i = 0; i < contact.count; ++i) {
    const ContactView::Point& point = contact.points[i];
    const float gap = point.gap + rise + dot(contact.normal, cross(end.turn - mesh.turn, contact.arm_a + point.offset));
    excess = max(excess, min(point.gap + deepest, -deepest) - gap);
  }
  // The points say little about a body that turns far in a step, so the centre of a convex one is watched as well.
  const ShapeKind kind = Tag(contact.pair.name_a).kind();
  if (kind != ShapeKind::sphere && kind != ShapeKind::compound) {
    const float rounding = largest(abs(contact.arm_b)) * 1e-6F;
    const float height = dot(contact.normal, offset - contact.arm_b) + rounding;
    if (height > 0) excess = max(excess, min(height, size - deepest) - (height + rise));
  }
  if (excess <= 0) return false;
  state.add_travel(body, normal * excess);
  return excess > deepest * tuning::negligible_lift;
}

/// If the path of a convex body's centre crosses the mesh, this ends it half way there.
void stop_short(std::uint32_t body, std::uint32_t row, const Vec3d& offset, const BodyTable& bodies, SolverState& state,
                const KernelTable& kernels) {
  const Prediction<float>& mesh = state.predictions[state.body_in(bodies, row)];
  // In the mesh's axes, at each end of the step.
  const Quatd before = conjugate(normalized(cast<double>(get(bodies.orientation, row))));
  const Quatd after = normalized(before * cast<double>(rotation_by(-mesh.turn)));
  const Vec3d start = rotate(before, offset);
  const Vec3d path = rotate(after, offset + cast<double>(state.predictions[body].travel - mesh.travel)) - start;
  const double time = time_to_reach(*bodies.geometry[row], start, path, 0, kernels);
  if (time > 0 && time <= 1) state.add_travel(body, cast<float>(rotate(conjugate(after), path * (time / 2 - 1))));
}

/// A body that is squeezed along one face may reach the next, with which it has no contact yet.
bool may_cross(const ContactView& contact, const Population& population, const SolverState& state) {
  const BodyTable& bodies = population.bodies;
  const Prediction<float>& mesh = state.predictions[contact.pair.b];
  const Vec3f carried = mesh.travel + cross(mesh.turn, cast<float>(offset_from_mesh(contact, population)));
  float gap = 0;
  for (int i = 0; i < contact.count; ++i) gap = min(gap, contact.points[i].gap);
  return Tag(contact.pair.name_a).kind() != ShapeKind::compound &&
         length(state.predictions[contact.pair.a].travel - carried) > 0.5F * (size_on_mesh(contact, bodies) + gap);
}

/// A body that the crowd pushes further than its size off its path may reach a face that it has no contact with.
void stop_deflected(const TilePairs& pairs, const Population& population, SolverState& state,
                    const KernelTable& kernels) {
  const BodyTable& bodies = population.bodies;
  const auto stop = [&](std::uint32_t row, std::uint32_t mesh, const Vec3d& shift) {
    const std::uint32_t body = row - bodies.first_awake();
    const Collider<float>& collider = bodies.colliders[row];
    const float size = bodies.tag[row].kind() == ShapeKind::sphere ? radius_on_mesh(collider) : collider.size;
    if (length(state.of_body(body, &BodyMotion<Pack>::extra_travel)) <= size) return;
    stop_short(body, mesh, get(bodies.position, row) - get(bodies.position, mesh) + shift, bodies, state, kernels);
  };
  pairs.table.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    if (is_convex(a) && b == ShapeKind::mesh)
      list.for_each([&](std::uint32_t row, std::uint32_t mesh) { stop(row, mesh, {}); });
  });
  for (const Crossing& pair : pairs.crossings) {
    if (is_convex(bodies.tag[pair.a].kind()) && bodies.tag[pair.b].kind() == ShapeKind::mesh)
      stop(pair.a, pair.b, population.cell.shifts()[pair.image]);
  }
}

/// Whether a contact began so shallow, and its body has moved so little over a still mesh, that nothing can be amiss.
template <class Block>
bool is_calm(const Block& block, int lane, const BodyTable& bodies, const SolverState& state) {
  const Prediction<float>& body = state.predictions[block.a[lane]];
  const Prediction<float>& mesh = state.predictions[block.b[lane]];
  const std::uint32_t row = bodies.first_awake() + block.a[lane];
  const bool is_ball = bodies.tag[row].kind() == ShapeKind::sphere;
  const float size = is_ball ? radius_on_mesh(bodies.colliders[row]) : size_for(block.grip.speed_scale[lane]);
  const float limit = size * tuning::calm_on_mesh;
  const float reach = is_ball ? 0 : bodies.frames[row].reach;
  float gap = 0;
  for (int i = 0; i < Block::point_count; ++i) gap = min(point_of(block, i).gap[lane], gap);
  const Vec3f travel = body.travel - mesh.travel;
  return gap > -limit && dot(travel, travel) + dot(body.turn, body.turn) * (reach * reach) < limit * limit &&
         mesh.turn == Vec3f{};
}

/// Leaves out the calm ones, and returns whether there are any others.
template <class Visit>
bool for_each_mesh_contact(const ContactTable& contacts, const BodyTable& bodies, const SolverState& state,
                           Visit visit) {
  bool any = false;
  for_each_layout(
      [&](int /*layout*/, const auto& list) {
        for (std::size_t i = list.first_part; i < list.size; ++i) {
          const auto [block, lane] = Place(i);
          if (lane == 0) list.prefetch_after(list.blocks[block]);
          if (Tag(list.notes[block].name_b[lane]).kind() != ShapeKind::mesh ||
              is_calm(list.blocks[block], lane, bodies, state))
            continue;
          visit(ContactView(list, i));
          any = true;
        }
      },
      contacts);
  return any;
}

}  // namespace

void stop_at_meshes(const Population& population, const BroadPhase& broad_phase, SolverState& state,
                    const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  if (!bodies.has_forms()) return;
  machine.for_each_tile(state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    const ContactTable& contacts = state.tiles[tile.index];
    const auto for_each_contact = [&](auto visit) { return for_each_mesh_contact(contacts, bodies, state, visit); };
    bool moved = true;
    bool stirred = false;
    for (int round = 0; moved && round < tuning::most_lifting_rounds; ++round) {
      moved = false;
      stirred |= for_each_contact([&](const ContactView& contact) { moved |= lift(contact, population, state); });
    }
    if (stirred) {
      for_each_contact([&](const ContactView& contact) {
        if (!may_cross(contact, population, state)) return;
        stop_short(contact.pair.a, row_of_mesh(contact, bodies), offset_from_mesh(contact, population), bodies, state,
                   *machine.kernels);
      });
    }
    stop_deflected(broad_phase.pairs(tile.index), population, state, *machine.kernels);
  });
}

}  // namespace throng::detail
