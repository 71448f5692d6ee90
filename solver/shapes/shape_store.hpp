// Keeps a shared shape alive for as long as any body of a world has it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include <throng/body.hpp>

#include "core/assert.hpp"
#include "solver/shapes/child_materials.hpp"

namespace throng::detail {

/// Shapes without geometry of their own pass through these calls untouched.
class ShapeStore {
 public:
  /// Call it before anything changes, so that `hold` cannot throw.
  void prepare(const Shape& shape) {
    std::visit(
        [&]<class Kind>(const Kind& shared) {
          if constexpr (std::derived_from<Kind, SharedShape>) enter(&geometry_of(shared), shape);
        },
        shape);
  }
  void hold(const Geometry* geometry) {
    if (geometry != nullptr) ++entries_.at(geometry).bodies;
    if (!child_materials(geometry).empty()) ++with_materials_;
  }
  void release(const Geometry* geometry) {
    THRONG_ASSERT(geometry == nullptr || entries_.at(geometry).bodies > 0);
    if (!child_materials(geometry).empty()) --with_materials_;
    if (geometry == nullptr || --entries_.at(geometry).bodies > 0) return;
    numbered_.erase(number_of(geometry));
    entries_.erase(geometry);
  }

  [[nodiscard]] const Shape& at(const Geometry* geometry) const { return entries_.at(geometry).shape; }
  /// Whether some body has a part or a triangle with a material of its own.
  [[nodiscard]] bool has_child_materials() const { return with_materials_ > 0; }

  // Ranks that make the same calls give a shape the same number. Null is 0.
  [[nodiscard]] std::uint64_t number_of(const Geometry* geometry) const {
    return geometry == nullptr ? 0 : entries_.at(geometry).number;
  }
  [[nodiscard]] const Geometry* numbered(std::uint64_t number) const {
    return number == 0 ? nullptr : numbered_.at(number);
  }

 private:
  struct Entry {
    Shape shape;
    std::uint64_t number;
    std::size_t bodies = 0;
  };

  void enter(const Geometry* geometry, const Shape& shape) {
    if (entries_.contains(geometry)) return;
    numbered_.emplace(++last_number_, geometry);
    entries_.emplace(geometry, Entry{shape, last_number_});
  }

  std::unordered_map<const Geometry*, Entry> entries_;
  std::unordered_map<std::uint64_t, const Geometry*> numbered_;
  std::uint64_t last_number_ = 0;
  std::size_t with_materials_ = 0;
};

}  // namespace throng::detail
