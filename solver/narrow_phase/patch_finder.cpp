#include "solver/narrow_phase/patch_finder.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/assert.hpp"
#include "solver/shapes/compound.hpp"

namespace throng::detail {
namespace {

ShapeProxy proxy_of(const PlacedPart& part, const ShapeProxy& body, const Vec3f& shift, const ShapeProxy& other,
                    const NarrowPhaseInput& input) {
  const float dt = input.dt;
  const Vec3f& spin = body.frame.spin;
  const Vec3f carried = cross(spin, shift);
  const float bend = 0.5F * min(length(spin) * dt, 2.0F) * length(carried) * dt;
  // The body's margin follows its smallest part. The kernels expect one that follows this part.
  const float travel = length(body.collider.velocity - other.collider.velocity) * dt;
  const float leeway = margin_for_travel(travel, part.size, body.collider.size);
  return {part.kind,
          {.coarse = body.collider.coarse,
           .radius = part.radius,
           .fine = body.collider.fine + shift,
           .size = part.size,
           .velocity = body.collider.velocity + carried,
           .margin = body.collider.margin + bend + leeway},
          {.orientation = body.frame.orientation * part.orientation,
           .half = part.half,
           .reach = part.reach,
           .spin = spin,
           .unused = 0},
          part.geometry};
}

void swap_bodies(PairPatch& patch) {
  for (PairPatch::Point& point : patch.points) point.arm_a += patch.arms_apart;
  patch.normal = -patch.normal;
  patch.arms_apart = -patch.arms_apart;
  std::swap(patch.a, patch.b);
}

}  // namespace

std::span<const PairPatch> PatchFinder::find(ShapeKind a, ShapeKind b, const NarrowPhaseInput& input,
                                             const PairList& pairs, const KernelTable& kernels,
                                             ManifoldScratch& manifolds) {
  patches_.clear();
  if (a != ShapeKind::compound && b != ShapeKind::compound) {
    // Nothing pushes scenery, so it never meets other scenery.
    if (!is_scenery(a)) find_convex(a, b, input, pairs, kernels, manifolds, patches_);
    return patches_.first(patches_.size());
  }

  rows_.clear();
  origins_.clear();
  child_pairs_.clear();
  for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) {
    const ShapeProxy body_a = ShapeProxy::in_row(input, pairs.a(pair), a);
    const ShapeProxy body_b = ShapeProxy::in_row(input, pairs.b(pair), b);
    for_each_child(body_a, body_b, input, kernels, parts_of_a_, [&](const Child& child_a) {
      for_each_child(body_b, child_a.proxy, input, kernels, parts_of_b_, [&](const Child& child_b) {
        add_child_pair(child_a, child_b, pair, std::uint64_t{pairs.a(pair)} << 32U | pairs.b(pair));
      });
    });
  }
  child_pairs_.pad();
  child_patches_.clear();
  child_pairs_.for_each([&](ShapeKind first, ShapeKind second, const PairList& list) {
    find_convex(first, second, rows_.in_place_of(input), list, kernels, manifolds, child_patches_);
  });
  reassemble(b, input, pairs);
  return patches_.first(patches_.size());
}

/// Appends the patches of pairs whose a is convex, and whose b is no compound.
void PatchFinder::find_convex(ShapeKind a, ShapeKind b, const NarrowPhaseInput& input, const PairList& pairs,
                              const KernelTable& kernels, ManifoldScratch& manifolds, Column<PairPatch>& patches) {
  if (b == ShapeKind::mesh) {
    meshes_.find(a, input, pairs, kernels, patches);
  } else if (b == ShapeKind::field) {
    fields_.find(a, input, pairs, kernels, patches);
  } else {
    for_each_manifold(kernels.narrow_phase.collide_for(a, b), input, pairs, manifolds,
                      [&](const auto&... pair) { patches.push_back(patch_of(pair...)); });
  }
}

/// Visits the child shapes of `body` that may meet `other`.
template <class Visit>
void PatchFinder::for_each_child(const ShapeProxy& body, const ShapeProxy& other, const NarrowPhaseInput& input,
                                 const KernelTable& kernels, Column<std::uint32_t>& parts, Visit visit) {
  if (body.kind != ShapeKind::compound) {
    visit(Child{body, {}, 0});
    return;
  }
  const auto& compound = as_compound(*body.geometry);
  const LocalSpace axes(body);
  parts.resize(compound.placed.size());
  if (is_scenery(other.kind)) {
    std::iota(parts.begin(), parts.end(), 0U);
  } else {
    const SweptBox path = axes.bounds(other, axes.relative_path(other.collider, input.dt), input.dt);
    parts.resize(kernels.meshes.items_along(compound.tree, path, parts.data()));
  }
  for (const std::uint32_t index : parts) {
    const PlacedPart& part = compound.placed[index];
    const Vec3f shift = axes.to_world(part.position);
    visit(Child{proxy_of(part, body, shift, other, input), shift, index});
  }
}

void PatchFinder::add_child_pair(Child a, const Child& b, std::uint32_t pair, std::uint64_t name) {
  // Kernels part coincident shapes in a direction that they draw from the rows. Two tiles would draw different ones.
  Collider<float>& own = a.proxy.collider;
  const Collider<float>& other = b.proxy.collider;
  const float nudge = min(own.size, other.size) * tuning::coincident_part_nudge;
  if (!is_scenery(b.proxy.kind) && largest(abs((own.coarse - other.coarse) + (own.fine - other.fine))) < nudge / 64) {
    const std::uint64_t hash = (name ^ name >> 29U) * 0x9E3779B97F4A7C15U;
    const auto draw = [&](unsigned shift) { return static_cast<float>(hash >> shift & 255U) / 64 - 1.99F; };
    own.fine += Vec3f{draw(40), draw(48), draw(56)} * nudge;
  }

  const std::uint32_t row_a = rows_.add(a.proxy);
  const std::uint32_t row_b = rows_.add(b.proxy);
  THRONG_ASSERT(row_a == origins_.size());
  origins_.push_back({pair, true, a.shift, a.part});
  origins_.push_back({pair, false, b.shift, b.part});
  if (a.proxy.kind <= b.proxy.kind) {
    child_pairs_.of(a.proxy.kind, b.proxy.kind).add(row_a, row_b);
  } else {
    child_pairs_.of(b.proxy.kind, a.proxy.kind).add(row_b, row_a);
  }
}

/// Turns the children's patches into their bodies', and merges those of one plane and material, such as the feet of a
/// chair.
void PatchFinder::reassemble(ShapeKind kind_b, const NarrowPhaseInput& input, const PairList& pairs) {
  order_.clear();
  for (PairPatch& patch : child_patches_) {
    if (!origins_[patch.a].of_a) swap_bodies(patch);
    const Origin& a = origins_[patch.a];
    const Origin& b = origins_[patch.b];
    patch.a = pairs.a(a.pair);
    patch.b = pairs.b(a.pair);
    // A mesh has named its own triangles and their material.
    const bool b_has_parts = kind_b == ShapeKind::compound;
    for (PairPatch::Point& point : patch.points) {
      point.arm_a += a.shift;
      point.children = {a.part, b_has_parts ? b.part : point.children.b};
    }
    patch.arms_apart += b.shift - a.shift;
    patch.material_a = own_material(input.geometry[patch.a], a.part);
    if (b_has_parts) patch.material_b = own_material(input.geometry[patch.b], b.part);
    order_.push_back(std::uint64_t{a.pair} << 32U | order_.size());
  }
  // The nearest patch gives its plane a normal. The others may be near misses, whose normals lean a little.
  std::ranges::sort(order_, {}, [&](std::uint64_t entry) {
    return std::tuple(entry >> 32U, child_patches_[entry & UINT32_MAX].nearest_gap(), entry);
  });
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const PairPatch& patch = child_patches_[order_[i] & UINT32_MAX];
    if (!merger_.join(patch, tuning::parallel_cosine)) merger_.begin_plane(patch);
    if (i + 1 < order_.size() && order_[i + 1] >> 32U == order_[i] >> 32U) continue;
    merger_.finish(input.colliders[patch.a].margin + input.colliders[patch.b].margin, patches_);
  }
}

}  // namespace throng::detail
