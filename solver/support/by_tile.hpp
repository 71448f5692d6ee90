#pragma once

#include <cstddef>
#include <vector>

#include "core/assert.hpp"
#include "soa/share.hpp"

namespace throng::detail {

/// A table for each of this rank's tiles. They keep their memory from round to round, so there may be some to spare.
template <class Table>
class ByTile {
 public:
  void fit(Share tiles) {
    if (tables_.size() < tiles.size()) tables_.resize(tiles.size());
    first_ = tiles.first;
  }

  Table& operator[](std::size_t tile) { return tables_[place_of(tile)]; }
  const Table& operator[](std::size_t tile) const { return tables_[place_of(tile)]; }

  /// With those to spare.
  [[nodiscard]] std::vector<Table>& all() { return tables_; }
  [[nodiscard]] const std::vector<Table>& all() const { return tables_; }

 private:
  [[nodiscard]] std::size_t place_of(std::size_t tile) const {
    THRONG_ASSERT(tile - first_ < tables_.size());
    return tile - first_;
  }

  std::vector<Table> tables_;
  std::size_t first_ = 0;
};

}  // namespace throng::detail
