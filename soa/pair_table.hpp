// Candidate pairs, sorted by the kinds of their two shapes so that each kernel call sees one pairing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <utility>

#include "soa/colliders.hpp"
#include "soa/column.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {

class PairList {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const PairBlock* blocks() const { return blocks_.data(); }
  [[nodiscard]] std::uint32_t a(std::size_t i) const { return blocks_[Place(i).block].a[Place(i).lane]; }
  [[nodiscard]] std::uint32_t b(std::size_t i) const { return blocks_[Place(i).block].b[Place(i).lane]; }

  void clear() {
    size_ = 0;
    blocks_.clear();
  }

  void add(std::uint32_t a, std::uint32_t b) {
    const auto [block, lane] = Place(size_++);
    if (lane == 0) blocks_.resize(block + 1);
    blocks_[block].a[lane] = a;
    blocks_[block].b[lane] = b;
  }

  /// Both columns must be readable for a block past `count`.
  void add_all(const std::uint32_t* a, const std::uint32_t* b, std::size_t count) {
    std::size_t i = 0;
    for (; i < count && size_ % block_size != 0; ++i) add(a[i], b[i]);
    std::size_t block = blocks_.size();
    size_ += count - i;
    blocks_.resize(blocks_for(size_));
    for (; i < count; i += block_size, ++block) {
      std::memcpy(&blocks_[block].a, a + i, sizeof(IndexPack));
      std::memcpy(&blocks_[block].b, b + i, sizeof(IndexPack));
    }
  }

  /// Calls `visit(a, b)` for each pair.
  template <class Visit>
  void for_each(Visit visit) const {
    std::size_t left = size_;
    for (const PairBlock& block : blocks_) {
      const auto used = static_cast<int>(std::min<std::size_t>(left, block_size));
      for (int lane = 0; lane < used; ++lane) visit(block.a[lane], block.b[lane]);
      left -= block_size;
    }
  }

  /// Fills the last block with copies of its first pair.
  void pad() {
    const auto [block, used] = Place(size_);
    for (int lane = used; lane % block_size != 0; ++lane) {
      blocks_[block].a[lane] = blocks_[block].a[0];
      blocks_[block].b[lane] = blocks_[block].b[0];
    }
  }

  auto columns() { return std::tie(blocks_); }

 private:
  Column<PairBlock> blocks_;
  std::size_t size_ = 0;
};

class PairTable {
 public:
  [[nodiscard]] PairList& of(ShapeKind a, ShapeKind b) {
    THRONG_ASSERT(a <= b);
    const int index = static_cast<int>(a) * shape_kinds + static_cast<int>(b);
    in_use_ |= std::uint64_t{1} << index;
    return lists_[index];
  }

  /// Calls `visit(kind of a, kind of b, list)` for each list that has pairs.
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_bit(in_use_, [&](int index) {
      if (lists_[index].size() == 0) return;
      visit(static_cast<ShapeKind>(index / shape_kinds), static_cast<ShapeKind>(index % shape_kinds), lists_[index]);
    });
  }

  void clear() {
    for_each_bit(std::exchange(in_use_, 0), [&](int index) { lists_[index].clear(); });
  }

  void pad() {
    for_each_bit(in_use_, [&](int index) { lists_[index].pad(); });
  }

  auto columns() { return std::tie(lists_); }

 private:
  static_assert(shape_kinds * shape_kinds <= 64);

  std::uint64_t in_use_ = 0;  ///< A bit for each list that may have pairs.
  Array<PairList, shape_kinds * shape_kinds> lists_;
};

/// Whether pairs of these kinds go into round blocks.
inline bool is_round(ShapeKind a, ShapeKind b) {
  return a == ShapeKind::sphere && (b == ShapeKind::sphere || b == ShapeKind::plane);
}

}  // namespace throng::detail
