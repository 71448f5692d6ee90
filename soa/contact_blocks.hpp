// Contacts as the averaged pass holds them: blocks of 16 pairs, in one list for each layout.
// Impulses are those of one substep and act on a. `total` is their sum over the step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <throng/math.hpp>

#include "core/pack.hpp"

namespace throng::detail {

/// A pair's Coulomb friction.
template <class T>
struct Grip {
  T static_friction, dynamic_friction;
  T speed_scale;  ///< m/s. The speeds that count as gentle or as no slip are shares of it.
};

/// What decides how one of a contact's bodies yields to an impulse there.
template <class T>
struct ContactSide {
  T inverse_mass;
  Sym3<T> inverse_inertia;
  Vec3<T> arm;
};

/// One pack that a block needs at three different times. They share it because the passes are bound by memory.
union PhasedPack {
  Pack weight;              ///< Until the block is prepared: the pair's weight in mass splitting.
  Pack impact_limit;        ///< In the averaged pass. See kernels/averaged/impact_detection.hpp.
  Pack spring_coefficient;  ///< In the force methods.
};

/// Balls against balls or planes. Their arms lie along the normal and their inertia is the same about every axis,
/// so they need neither a basis nor a matrix.
struct RoundBlock {
  static constexpr int point_count = 1;

  IndexPack a, b;                      ///< The solver's bodies.
  PackOf<std::uint16_t> sum_a, sum_b;  ///< Where in the tile's sums their impulses go, in bytes.
  Vec3<Pack> normal;
  Pack gap;
  Pack transient;  ///< The part of the normal impulse that is not load. See soft_contact.hpp.
  Pack normal_mass;
  union {
    Pack closing_travel;  ///< Until the block is prepared: how far the pair closes in the round.
    Pack push_speed;      ///< The fastest that its spring may part the pair.
  };
  Vec3<Pack> impulse, total;  ///< In world axes.
  Pack radius_a, radius_b;
  Pack tangent_mass;
  Grip<Pack> grip;
  PhasedPack phased;
};

template <class T>
struct PatchPoint {
  T along_first, along_second;  ///< The offset from the first point, along the tangents.
  T gap;
  T transient;  ///< The part of the normal impulse that is not load. See soft_contact.hpp.
  T normal_mass;
  Vec3<T> impulse, total;  ///< In the contact's basis. Before and after the substeps, in world axes.
};

/// The gap of a point that only fills a place.
inline constexpr float far_gap = 1e9F;

/// What a lone point needs of its 3x3 matrix K, in the contact's basis.
struct PointResponse {
  Vec3<Pack> normal_column;  ///< The velocity that a unit impulse along the normal gives.
  Sym3<Pack> inverse;
};

/// How a pair moves in its plane: along the two tangents at its first point, and about the normal.
template <class T>
struct Sliding {
  T y, z, spin;
};

/// How a pair of several points answers a *push*, which is an impulse along the normal at one of them: the entries of
/// its matrix K that couple that push to the other points and to friction.
template <int Points>
struct PushResponse {
  static constexpr int couples = Points * (Points + 1) / 2;

  Array<Pack, couples> openings;
  Array<Sliding<Pack>, Points> slidings;  ///< By the point that is pushed.

  /// The velocity along the normal that a unit push at either point gives the other.
  [[gnu::always_inline]] Pack& opening(int i, int j) {
    return i < j ? openings[j * (j + 1) / 2 + i] : openings[i * (i + 1) / 2 + j];
  }
};

/// Any other pair, with `Points` points in one plane.
template <int Points>
struct PatchBlock {
  static constexpr int point_count = Points;

  IndexPack a, b;
  IndexPack sum_a, sum_b;  ///< Wider, since simultaneous impacts may have more bodies than a tile.
  Vec3<Pack> normal, tangent;
  Vec3<Pack> arm_a, arm_b;  ///< To the first point.
  union {
    Pack closing_travel, push_speed;  ///< As in a round block.
  };
  Grip<Pack> grip;
  PhasedPack phased;
  Array<PatchPoint<Pack>, Points> points;
  std::conditional_t<Points == 1, PointResponse, PushResponse<Points>> response;
  Pack tangent_mass;  ///< So small that no step against the slip overshoots, though all points take theirs at once.
};

/// What has the `gap`, `normal_mass`, `impulse` and `total` of a block's i-th point. A round block is its own point.
template <class Block>
[[gnu::always_inline]] inline auto& point_of(Block& block, [[maybe_unused]] int i) {
  if constexpr (std::is_same_v<const Block, const RoundBlock>) {
    return block;
  } else {
    return block.points[i];
  }
}

/// What few pairs need: rolling friction, and a turning support. It lies beside the blocks of a list that has any.
template <class T>
struct Rolling {
  T lever;  ///< The greatest moment per unit of normal impulse.
  T inertia;
  Vec3<T> moment;
  Vec3<T> support_spin;  ///< Of the pair's kinematic body.
};

/// What fewer pairs still need, under the averaged method alone. A list that has these has its `Rolling` too.
template <class T>
struct ContactExtras {
  T twisting_excess;  ///< The lever against a spin about the normal, less `Rolling::lever`.
  Vec3<T> belt;       ///< The velocity at which b's surface runs past a's, beyond what their motions give.
  T adhesion;         ///< The greatest impulse with which the pair holds together in a substep.
  Array<T, 4> pulls;  ///< The part of that which acts at each point. See kernels/averaged/adhesion.hpp.
};

/// Which of their `ContactExtras` any pairs of a list have, and whether any has a `support_spin`.
struct ExtrasInUse {
  bool twisting, belt, adhesion, turning_support;
};

/// What the passes do not need of a pair.
struct PairNotes {
  IndexPack name_a, name_b;  ///< What the caller knows the pair by.
  Pack restitution;
};

/// A bit for each lane of a block.
using LaneSet = std::uint16_t;

template <class Block>
struct BlockRun {
  Block* blocks;
  PairNotes* notes;
  LaneSet* watched;        ///< The pairs that may hit in the next substep.
  Rolling<Pack>* rolling;  ///< May be null.
  std::size_t count;
  ContactExtras<Pack>* extras;  ///< Null unless some are in use.
  ExtrasInUse uses;
};

/// A list that kernels append pairs to.
template <class Block>
struct ListEnd {
  Block* blocks;
  std::size_t size;  ///< In pairs.
};

/// One list for each layout of block: round contacts, and patches of one to four points.
template <template <class> class List>
struct ByLayout {
  static constexpr int layouts = 5;

  List<RoundBlock> round;
  List<PatchBlock<1>> corner;
  List<PatchBlock<2>> edge;
  List<PatchBlock<3>> triangle;
  List<PatchBlock<4>> face;
};

/// Calls `visit(layout, list...)` with like lists of all arguments. A patch's layout is its number of points.
template <class Visit, class... Lists>
[[gnu::always_inline]] inline void for_each_layout(Visit visit, Lists&... lists) {
  visit(0, lists.round...);
  visit(1, lists.corner...);
  visit(2, lists.edge...);
  visit(3, lists.triangle...);
  visit(4, lists.face...);
}

/// Returns `visit(list)` for the list of one layout.
template <class Lists, class Visit>
[[gnu::always_inline]] inline auto with_layout(int layout, Lists& lists, Visit visit) {
  switch (layout) {
    case 0:
      return visit(lists.round);
    case 1:
      return visit(lists.corner);
    case 2:
      return visit(lists.edge);
    case 3:
      return visit(lists.triangle);
    default:
      return visit(lists.face);
  }
}

/// All contacts of the bodies from `first_body` on.
struct ContactRuns : ByLayout<BlockRun> {
  std::uint32_t first_body, body_count;
  bool friction;  ///< False selects the cheaper kernel, which gives the same bits for pairs that have none.
};

}  // namespace throng::detail
