// The narrow phase of pairs that may touch in several places: those with a compound, a mesh or a field.
//
// A compound is taken apart: each part that comes near the other body gets a collider row of its own, and goes through
// the same kernels as a whole body would.
#pragma once

#include <span>
#include <tuple>

#include "solver/narrow_phase/fields/field_contacts.hpp"
#include "solver/narrow_phase/meshes/mesh_contacts.hpp"

namespace throng::detail {

/// Finds the patches of such pairs. It holds scratch memory, so each worker has one.
class PatchFinder {
 public:
  /// A pair's patches lie next to each other. They are valid until the next call.
  std::span<const PairPatch> find(ShapeKind a, ShapeKind b, const NarrowPhaseInput& input, const PairList& pairs,
                                  const KernelTable& kernels, ManifoldScratch& manifolds);

  auto columns() {
    return std::tie(meshes_, fields_, parts_of_a_, parts_of_b_, rows_, origins_, child_pairs_, child_patches_, order_,
                    merger_, patches_);
  }

 private:
  /// A child shape: a part of a compound, or the whole of any other body.
  struct Child {
    ShapeProxy proxy;
    Vec3f shift;  ///< From its body's centre.
    std::uint32_t part;
  };

  /// What a proxy row stands for.
  struct Origin {
    std::uint32_t pair;
    bool of_a;
    Vec3f shift;
    std::uint32_t part;
  };

  void find_convex(ShapeKind a, ShapeKind b, const NarrowPhaseInput& input, const PairList& pairs,
                   const KernelTable& kernels, ManifoldScratch& manifolds, Column<PairPatch>& patches);
  template <class Visit>
  void for_each_child(const ShapeProxy& body, const ShapeProxy& other, const NarrowPhaseInput& input,
                      const KernelTable& kernels, Column<std::uint32_t>& parts, Visit visit);
  void add_child_pair(Child a, const Child& b, std::uint32_t pair, std::uint64_t name);
  void reassemble(ShapeKind kind_b, const NarrowPhaseInput& input, const PairList& pairs);

  MeshContacts meshes_;
  FieldContacts fields_;
  Column<std::uint32_t> parts_of_a_, parts_of_b_;
  ProxyRows rows_;
  Column<Origin> origins_;
  PairTable child_pairs_;
  Column<PairPatch> child_patches_;
  Column<std::uint64_t> order_;
  PatchMerger merger_;
  Column<PairPatch> patches_;
};

}  // namespace throng::detail
