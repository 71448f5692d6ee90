#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "soa/column.hpp"
#include "solver/bodies/body_record.hpp"

namespace throng::detail {

/// Each body's record, by slot. The slots of one rank's bodies are scattered among all, so it keeps them in a map.
class BodyRecords {
 public:
  void become_sparse() { sparse_ = std::make_unique<Map>(); }

  BodyRecord& operator[](std::uint32_t slot) { return sparse_ ? (*sparse_)[slot] : dense_[slot]; }
  const BodyRecord& operator[](std::uint32_t slot) const { return sparse_ ? sparse_->at(slot) : dense_[slot]; }

  void reserve(std::size_t slots) { dense_.reserve(sparse_ ? 0 : slots); }
  void resize(std::size_t slots) { dense_.resize(sparse_ ? 0 : slots); }
  /// Only once it is sparse. Returns whether it had that record.
  bool forget(std::uint32_t slot) { return sparse_->erase(slot) > 0; }

 private:
  using Map = std::unordered_map<std::uint32_t, BodyRecord>;

  Column<BodyRecord> dense_;
  std::unique_ptr<Map> sparse_;
};

}  // namespace throng::detail
