#include "solver/methods/vertices/soft_contacts.hpp"

#include <utility>

#include "kernels/common/tolerances.hpp"

namespace throng::detail {
namespace {

/// Moves the patches of soft bodies so far apart that they never touch.
template <class IsSoft>
void disable_patches(ContactTable& contacts, IsSoft is_soft) {
  for (int points = 1; points <= max_points; ++points) {
    contacts.with_patches(points, [&](auto& list) {
      for (std::size_t i = 0; i < list.size; ++i) {
        const auto [index, lane] = Place(i);
        auto& block = list.blocks[index];
        if (!is_soft(block.a[lane]) && !is_soft(block.b[lane])) continue;
        for (PatchPoint<Pack>& point : block.points) {
          point.gap[lane] = far_gap;
          set(point.impulse, lane, {});
        }
      }
    });
  }
}

/// Whether a ball may come within `reach` of the centre of `other` during the step.
bool may_reach(const Collider<float>& ball, const Collider<float>& other, float reach, float dt) {
  const Vec3f apart = (ball.coarse - other.coarse) + (ball.fine - other.fine);
  return length(apart) - length(ball.velocity - other.velocity) * dt < ball.radius + ball.margin + reach + other.margin;
}

/// A pair's terms with the soft body as a, but for those that follow from a patch.
PairTerms terms_of(const Piece& piece, std::uint32_t row, std::uint32_t other_row, ShapeKind other_kind,
                   std::uint32_t other_child) {
  const Population& population = piece.population;
  const BodyTable& bodies = population.bodies;
  PairTerms pair{};
  pair.a = piece.state.body_in(bodies, row);
  pair.b = piece.state.body_in(bodies, other_row);
  pair.name_a = bodies.tag[row].word();
  MaterialId material;
  if (other_kind == ShapeKind::plane) {
    const Plane& plane = population.planes[other_row - population.first_plane_row()];
    pair.name_b = plane.tag().word();
    material = plane.definition.material.value_or(bodies.material[row]);
  } else {
    pair.name_b = bodies.tag[other_row].word();
    material = material_of(bodies, other_row, other_child);
    if (!bodies.tag[other_row].dynamic()) pair.rolling.support_spin = get(bodies.spin, other_row);
  }
  // A soft body bounces by its springs, so its points have no restitution.
  const SurfaceTable::Entry& surface = piece.surfaces.at(bodies.material[row], material);
  pair.grip = {surface.static_friction, surface.dynamic_friction, 0};
  return pair;
}

}  // namespace

void SoftContactMaker::replace_patches(Piece& piece, const Tile& tile, std::span<SoftBody* const> soft_bodies,
                                       Column<PointContact>& made) {
  const auto soft_of = [&](std::uint32_t body) { return body < soft_bodies.size() ? soft_bodies[body] : nullptr; };
  ContactTable& contacts = piece.state.tiles[tile.index];
  disable_patches(contacts, [&](std::uint32_t body) { return soft_of(body) != nullptr; });

  piece.broad_phase.pairs(tile.index).table.for_each([&](ShapeKind kind_a, ShapeKind kind_b, const PairList& list) {
    if (kind_a != ShapeKind::compound && kind_b != ShapeKind::compound) return;
    list.for_each([&](std::uint32_t a, std::uint32_t b) {
      const SoftBody* soft_a = soft_of(piece.state.body_in(piece.population.bodies, a));
      const SoftBody* soft_b = soft_of(piece.state.body_in(piece.population.bodies, b));
      if (soft_a == nullptr && soft_b == nullptr) return;
      Pairing pairing = soft_a != nullptr ? Pairing{piece, contacts, made, *soft_a, soft_b, a, b, kind_b, false}
                                          : Pairing{piece, contacts, made, *soft_b, nullptr, b, a, kind_a, true};
      list_colliders(pairing);
      list_point_pairs(pairing);
      collide(pairing);
    });
  });
}

void SoftContactMaker::list_colliders(const Pairing& pairing) {
  const BodyTable& bodies = pairing.piece.population.bodies;
  const auto add_points = [&](const SoftBody& soft, std::uint32_t row) {
    for (std::uint32_t i = 0; i < soft.count(); ++i) {
      colliders_.push_back(soft.collider_of(i, bodies.colliders[row], static_cast<float>(pairing.piece.terms.dt)));
    }
  };
  colliders_.clear();
  add_points(pairing.soft, pairing.row);
  if (pairing.other_soft != nullptr) add_points(*pairing.other_soft, pairing.other_row);
  frames_.assign(colliders_.size(), {});
  geometry_.assign(colliders_.size(), nullptr);
  if (pairing.other_soft != nullptr) return;
  colliders_.push_back(bodies.colliders[pairing.other_row]);
  frames_.push_back(bodies.frames[pairing.other_row]);
  geometry_.push_back(pairing.other_kind == ShapeKind::plane ? nullptr : bodies.geometry[pairing.other_row]);
}

void SoftContactMaker::list_point_pairs(const Pairing& pairing) {
  const BodyTable& bodies = pairing.piece.population.bodies;
  const auto dt = static_cast<float>(pairing.piece.terms.dt);
  const auto may_reach_body = [&](std::uint32_t ball, std::uint32_t row) {
    return may_reach(colliders_[ball], bodies.colliders[row], bodies.frames[row].reach, dt);
  };
  const std::uint32_t count = pairing.soft.count();
  pairs_.clear();
  if (pairing.other_soft == nullptr) {
    for (std::uint32_t i = 0; i < count; ++i) pairs_.add(i, count);
  } else {
    near_.clear();
    for (std::uint32_t k = count; k < colliders_.size(); ++k) {
      if (may_reach_body(k, pairing.row)) near_.push_back(k);
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!may_reach_body(i, pairing.other_row)) continue;
      for (const std::uint32_t k : near_) {
        if (may_reach(colliders_[i], colliders_[k], colliders_[k].radius, dt)) pairs_.add(i, k);
      }
    }
  }
  pairs_.pad();
}

void SoftContactMaker::collide(Pairing& pairing) {
  const KernelTable& kernels = *pairing.piece.machine.kernels;
  const NarrowPhaseInput input{colliders_.data(), frames_.data(), static_cast<float>(pairing.piece.terms.dt),
                               geometry_.data()};
  const ShapeKind kind = pairing.other_soft != nullptr ? ShapeKind::sphere : pairing.other_kind;
  for (const PairPatch& patch :
       narrow_phase_.patches.find(ShapeKind::sphere, kind, input, pairs_, kernels, narrow_phase_.manifolds)) {
    add(pairing, patch);
  }
}

void SoftContactMaker::add(Pairing& pairing, const PairPatch& patch) {
  Children children{patch.a,
                    pairing.other_soft != nullptr ? patch.b - pairing.soft.count() : patch.points[0].children.b};
  PairTerms pair = terms_of(pairing.piece, pairing.row, pairing.other_row, pairing.other_kind, children.b);
  pair.part = ++pairing.parts;
  pair.grip.speed_scale = speed_scale(patch.size);
  pair.weight = pair_weight(patch.least_gap, patch.size);
  PointContact contact{pairing.contacts.corner.size,
                       {&pairing.soft, patch.a, patch.points[0].arm_a},
                       {pairing.other_soft, patch.b - pairing.soft.count(), patch.points[0].arm_a + patch.arms_apart}};
  if (pairing.swapped) {
    std::swap(pair.a, pair.b);
    std::swap(pair.name_a, pair.name_b);
    std::swap(contact.a, contact.b);
    std::swap(children.a, children.b);
  }
  const auto from_centre = [](const PointContact::Side& side) {
    return side.soft == nullptr ? side.arm : side.soft->start_of(side.point) + side.arm;
  };
  Manifold<float> manifold{};
  manifold.normal = pairing.swapped ? -patch.normal : patch.normal;
  manifold.arm_a = from_centre(contact.a);
  manifold.arm_b = from_centre(contact.b);
  manifold.points[0].gap = patch.points[0].gap;
  pairing.contacts.add_patch(pairing.contacts.corner, pair, manifold, {});
  pairing.contacts.corner.set_children(contact.index, {{children}});
  pairing.contacts.note_driver(Tag(pair.name_a), Tag(pair.name_b));
  pairing.made.push_back(contact);
}

}  // namespace throng::detail
