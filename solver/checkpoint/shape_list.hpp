// The section of shared shapes. Each is stored once, after the shapes that it uses.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "solver/checkpoint/shape_records.hpp"

namespace throng::detail {

struct Simulation;

class ShapeList {
 public:
  /// Lists the shapes of a world's bodies, in the order of its rows, and then those of its processes. Ranks call it
  /// together.
  explicit ShapeList(const Simulation& world);

  /// `identity` is that of a listed shape.
  [[nodiscard]] std::uint32_t index_of(const void* identity) const { return indices_.at(identity); }

  void write(ByteWriter& out) const;
  /// Reads another list. Where that has the same shape as this one, it shares it, so that a rollback builds no trees.
  [[nodiscard]] std::vector<StoredShape> read(ByteReader& in) const;

 private:
  void add(const StoredShape& shape);

  std::vector<StoredShape> shapes_;
  std::unordered_map<const void*, std::uint32_t> indices_;
};

}  // namespace throng::detail
