// Keeps a shared shape alive for as long as any body of a world has it.
#pragma once

#include <concepts>
#include <cstddef>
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
          if constexpr (std::derived_from<Kind, SharedShape>) entries_.try_emplace(&geometry_of(shared), shape);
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
    if (geometry != nullptr && --entries_.at(geometry).bodies == 0) entries_.erase(geometry);
  }

  [[nodiscard]] const Shape& at(const Geometry* geometry) const { return entries_.at(geometry).shape; }
  /// Whether some body has a part or a triangle with a material of its own.
  [[nodiscard]] bool has_child_materials() const { return with_materials_ > 0; }

 private:
  struct Entry {
    explicit Entry(Shape shared) : shape(std::move(shared)) {}

    Shape shape;
    std::size_t bodies = 0;
  };

  std::unordered_map<const Geometry*, Entry> entries_;
  std::size_t with_materials_ = 0;
};

}  // namespace throng::detail
