// The narrow phase's view of the pairs that meet across a periodic side. Each gets collider rows of its own, with a at
// its image, and then goes through the same kernels as any pair.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "solver/bodies/population.hpp"
#include "solver/broad_phase/pair_search.hpp"
#include "solver/narrow_phase/shape_proxy.hpp"

namespace throng::detail {

class SeamPairs {
 public:
  PairTable convex;   ///< Those that have one manifold.
  PairTable patched;  ///< The others: those that are not convex, or may meet at several images.

  /// Fills both tables, and returns the input that their rows belong to.
  NarrowPhaseInput take(std::span<const Crossing> crossings, const Population& population,
                        const NarrowPhaseInput& input) {
    convex.clear();
    patched.clear();
    proxies_.clear();
    rows_.clear();
    const Crossing* last = nullptr;
    std::uint32_t b = 0;
    for (const Crossing& pair : crossings) {
      const ShapeKind kind_a = population.bodies.tag[pair.a].kind();
      const ShapeKind kind_b = population.bodies.tag[pair.b].kind();
      // The kernels of meshes and fields take the pairs of one row together.
      if (last == nullptr || last->b != pair.b) b = add(ShapeProxy::in_row(input, pair.b, kind_b), pair.b);
      ShapeProxy image = ShapeProxy::in_row(input, pair.a, kind_a);
      image.collider = shifted(image.collider, population.cell.shifts()[pair.image]);
      const bool has_one_manifold = pair.alone && is_convex(kind_a) && is_convex(kind_b);
      (has_one_manifold ? convex : patched).of(kind_a, kind_b).add(add(image, pair.a), b);
      last = &pair;
    }
    convex.pad();
    patched.pad();
    return proxies_.in_place_of(input);
  }

  /// The body's own row, for a row of the tables.
  [[nodiscard]] std::uint32_t row_of(std::uint32_t proxy) const { return rows_[proxy]; }

  auto columns() { return std::tie(convex, patched, proxies_, rows_); }

 private:
  std::uint32_t add(const ShapeProxy& proxy, std::uint32_t row) {
    rows_.push_back(row);
    return proxies_.add(proxy);
  }

  ProxyRows proxies_;
  Column<std::uint32_t> rows_;
};

}  // namespace throng::detail
