// Kernels write whole blocks of rows. This keeps a copy of those that must come through unchanged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "soa/body_table.hpp"

namespace throng::detail {

class SparedRows {
 public:
  /// Starts afresh, with the rows that share a block with the last of those in focus.
  void begin(const BodyTable& bodies) {
    rows_.clear();
    const std::uint32_t count = bodies.awake_count();
    for (std::uint32_t i = count; i % block_size != 0 && bodies.first_awake() + i < bodies.size(); ++i) {
      add(bodies.first_awake() + i);
    }
  }

  void add(std::uint32_t row) { rows_.push_back(row); }

  template <class Write>
  void during(BodyTable& bodies, Write write) {
    if (rows_.empty()) return write();
    bytes_.resize(rows_.size() * bodies.raw_columns().size() * sizeof(double));
    for_each_cell(bodies, [](std::byte* cell, std::byte* copy, std::size_t size) { std::memcpy(copy, cell, size); });
    write();
    for_each_cell(bodies, [](std::byte* cell, std::byte* copy, std::size_t size) { std::memcpy(cell, copy, size); });
  }

 private:
  template <class Visit>
  void for_each_cell(const BodyTable& bodies, Visit visit) {
    std::byte* copy = bytes_.data();
    for (const RawColumn& column : bodies.raw_columns()) {
      THRONG_ASSERT(column.item_size <= sizeof(double));
      for (const std::uint32_t row : rows_) {
        visit(column.data + row * column.item_size, copy, column.item_size);
        copy += column.item_size;
      }
    }
  }

  Column<std::uint32_t> rows_;
  Column<std::byte> bytes_;
};

}  // namespace throng::detail
