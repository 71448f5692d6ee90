#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <unordered_map>

#include "soa/column.hpp"
#include "solver/bodies/body_record.hpp"

namespace throng::detail {

/// Each body's record, by slot. The slots of one rank's bodies are scattered among all, so it keeps them in a map.
class BodyRecords {
 public:
  void become_sparse() { sparse_ = std::make_unique<Sparse>(); }

  BodyRecord& operator[](std::uint32_t slot) { return sparse_ ? sparse_->map[slot] : dense_[slot]; }
  const BodyRecord& operator[](std::uint32_t slot) const { return sparse_ ? sparse_->map.at(slot) : dense_[slot]; }

  void reserve(std::size_t slots) { dense_.reserve(sparse_ ? 0 : slots); }
  void resize(std::size_t slots) { dense_.resize(sparse_ ? 0 : slots); }

  // Only once it is sparse.
  /// Returns whether it had that record.
  bool forget(std::uint32_t slot) { return sparse_->map.erase(slot) > 0; }
  BodyRecord take(std::uint32_t slot) { return sparse_->map.extract(slot).mapped(); }

 private:
  struct Sparse {
    std::pmr::unsynchronized_pool_resource pool;
    std::pmr::unordered_map<std::uint32_t, BodyRecord> map{&pool};
  };

  Column<BodyRecord> dense_;
  std::unique_ptr<Sparse> sparse_;
};

}  // namespace throng::detail
