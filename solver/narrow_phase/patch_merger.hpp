// Making patches: from a manifold, and from the points of several that lie in one plane.
#pragma once

#include <span>
#include <tuple>

#include "kernels/collision/reduction.hpp"
#include "soa/column.hpp"
#include "soa/pair_patch.hpp"

namespace throng::detail {

PairPatch patch_of(std::uint32_t a, std::uint32_t b, const Manifold<Pack>& manifolds, int lane);
Manifold<float> manifold_of(const PairPatch& patch);

/// Gathers one pair's points by plane.
class PatchMerger {
 public:
  /// Adds the patch's points to a plane that they lie in, if there is one whose normal is within `cosine` of its own,
  /// and that has its materials.
  bool join(const PairPatch& patch, float cosine);
  /// The same for a plane of the caller's choice. They are numbered as they were begun.
  void join_plane(std::size_t index, const PairPatch& patch);
  void begin_plane(const PairPatch& patch) { planes_.push_back(patch); }

  /// Appends a patch for each plane, with the points that span most of it, and empties the merger. A point that lies
  /// well below those gets a patch of its own. Points within `margin` of touching are preferred.
  void finish(float margin, Column<PairPatch>& patches);

  auto columns() { return std::tie(planes_, surplus_, points_, corners_, gaps_); }

 private:
  /// A point for which its plane's patch has no room.
  struct Surplus {
    std::size_t plane;
    PairPatch::Point point;
  };

  void reduce(PairPatch patch, std::span<PairPatch::Point> points, float margin, Column<PairPatch>& patches);
  void reduce_to_four(std::span<const PairPatch::Point> points, float span, PairPatch& patch);

  Column<PairPatch> planes_;
  Column<Surplus> surplus_;
  Column<PairPatch::Point> points_;
  Column<Corner<float>> corners_;
  Column<float> gaps_;
};

}  // namespace throng::detail
