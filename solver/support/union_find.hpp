#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "soa/column.hpp"

namespace throng::detail {

/// Disjoint sets of the numbers below a size. A set is named by its least member, whatever the order of joining.
class UnionFind {
 public:
  void reset(std::size_t size) {
    parents_.resize(size);
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 protected:
  [[nodiscard]] Column<std::uint32_t>& parents() { return parents_; }

 private:
  Column<std::uint32_t> parents_;
};

}  // namespace throng::detail
