// Gathers the contacts of one body with a field into patches.
#pragma once

#include <span>
#include <tuple>

#include "solver/narrow_phase/fields/polytope_sweep.hpp"
#include "solver/narrow_phase/patch_merger.hpp"
#include "solver/narrow_phase/seams.hpp"

namespace throng::detail {

class FieldPatches {
 public:
  struct Pairing {
    const FieldFrame& frame;
    const FieldKernels& kernels;
    const FieldPair& rows;
    const Collider<float>& body;
  };

  void of_ball(const Pairing& pair, std::span<RankedPoint* const> contacts, Column<PairPatch>& patches);
  void of_polytope(const Pairing& pair, std::span<RankedPoint* const> contacts, Column<PairPatch>& patches);

  auto columns() { return std::tie(order_, leaders_, merger_); }

 private:
  void join_or_lead(const Pairing& pair, const RankedPoint& contact);

  Column<RankedSeamPoint<RankedPoint>> order_;
  Column<const RankedPoint*> leaders_;  ///< Each gives its normal to a plane of the merger.
  PatchMerger merger_;
};

}  // namespace throng::detail
