// Filing the manifolds of convex pairs as contacts, a block at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include <throng/ids.hpp>

#include "core/read_ahead.hpp"
#include "kernels/common/tolerances.hpp"
#include "soa/colliders.hpp"
#include "soa/contact_blocks.hpp"
#include "soa/tag.hpp"

namespace throng::detail {

/// The coefficients of a pair of materials.
template <class T>
struct Coefficients {
  T static_friction, dynamic_friction, rolling_friction, restitution;
};

struct PlaneName {
  Tag tag;
  bool has_material;  ///< If not, it takes that of each body that meets it.
  MaterialId material;
};

/// What tells whether a pair may be an impact in the first substep.
struct ClosingTerms {
  float restitution_threshold;  ///< See `bounce_speed`.
  float dt;
  float fall;  ///< How far gravity takes a body from rest in that time.

  /// `travel` is how far the pair closes in the round. A body that lies on the ground is expected to fall into it.
  template <Lanes F>
  [[nodiscard]] Mask<F> closes_fast(const F& travel, const F& speed_scale, const F& restitution,
                                    Mask<F> on_ground) const {
    const Mask<F> bounces = restitution > F(0);
    const F speed = select(bounces, bounce_speed(restitution_threshold, speed_scale), speed_scale * tuning::blow_speed);
    return travel - select(on_ground && !bounces, F(fall), F(0)) > speed * (tuning::watched_speed * dt);
  }
};

/// What a pair's rows lead to.
struct PairSources {
  const Tag* tags;
  const MaterialId* materials;
  const PlaneName* planes;                  ///< Of the rows from `first_plane_row` on.
  const Coefficients<float>* coefficients;  ///< A square table, by the two materials.
  std::uint32_t material_count;
  std::uint32_t first_awake, first_plane_row;
  std::uint32_t ground;  ///< The solver's body for planes and resting bodies.
  ClosingTerms closing;

  [[gnu::always_inline, nodiscard]] std::uint32_t body_in(std::uint32_t row) const {
    return row - first_awake < first_plane_row - first_awake ? row - first_awake : ground;
  }

  struct Entry {
    Tag a, b;
    const Coefficients<float>* coefficients;
  };

  [[gnu::always_inline, nodiscard]] Entry look_up(std::uint32_t a, std::uint32_t b) const {
    const Coefficients<float>* of_a = coefficients + std::size_t{materials[a].index} * material_count;
    if (b < first_plane_row) return {tags[a], tags[b], of_a + materials[b].index};
    const PlaneName& plane = planes[b - first_plane_row];
    return {tags[a], plane.tag, of_a + (plane.has_material ? plane.material : materials[a]).index};
  }
};

/// What `describe` leaves to its caller, for one block.
struct BlockRemarks {
  PairBlock rows;
  std::uint32_t struck;  ///< The lanes without restitution that close fast.
  std::uint32_t turns;   ///< Those that have rolling friction, or a kinematic body that may turn.
  std::uint32_t driven;  ///< Those with a static or kinematic body. A plane is no body.
  bool friction;
};

/// For each body of a tile, and then a spare block for all others: the sum of its pairs' weights, and their number.
struct WeightSums {
  float *sums, *counts;
};

struct FilingKernels {
  /// Appends each of `count` manifolds that has points to the list of its layout. Until `describe`, the contact has
  /// rows in place of the solver's bodies. `ahead` is advanced by the number of pairs.
  void (*file)(const PairBlock* pairs, const Manifold<Pack>* manifolds, std::size_t count, bool round,
               ByLayout<ListEnd>& lists, ReadAhead& ahead);

  /// Gives `count` pairs of one list, from its block `first` on, their bodies, names and coefficients. Marks the blocks
  /// that are to be watched, and adds up the weights. `own_coefficients` is null, or has an entry for each lane,
  /// which unless it is null stands in for those of the two bodies' materials.
  void (*describe)(const ContactRuns& contacts, int layout, std::size_t first, std::size_t count,
                   const PairSources& sources, const Coefficients<float>* const* own_coefficients, WeightSums weights,
                   BlockRemarks* remarks);
};

}  // namespace throng::detail
