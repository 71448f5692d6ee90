// Where convex shapes touch distance fields.
//
// A field is a union of components (see soa/field_rows.hpp). A body is tested against each component near it, so that
// it feels every wall of a corner at once, and the contacts are then gathered into patches.
#pragma once

#include <span>
#include <tuple>

#include "kernels/dispatch/kernel_table.hpp"
#include "solver/narrow_phase/fields/field_patches.hpp"

namespace throng::detail {

/// The scratch memory of one worker's search.
class FieldContacts {
 public:
  /// Appends the patches of each pair, in the order of the pairs. Every a has the shape `kind`, which is convex, and
  /// every b is a field, though not always the same one. The list is padded.
  void find(ShapeKind kind, const NarrowPhaseInput& input, const PairList& pairs, const KernelTable& kernels,
            Column<PairPatch>& patches);

  auto columns() { return std::tie(pairs_, spinning_, found_, contacts_, order_, sweep_, patches_); }

 private:
  void collide_balls(const NarrowPhaseInput& input, const FieldFrame& frame, std::span<const FieldPair> pairs,
                     const FieldKernels& kernels, PointRank rank);
  void collide_polytopes(ShapeKind kind, const NarrowPhaseInput& input, const FieldFrame& frame,
                         std::span<const FieldPair> pairs, const FieldKernels& kernels);

  Column<FieldPair> pairs_, spinning_;
  Column<FieldContactPoint<float>> found_;
  Column<RankedPoint> contacts_;
  Column<RankedPoint*> order_;
  PolytopeSweep sweep_;
  FieldPatches patches_;
};

}  // namespace throng::detail
