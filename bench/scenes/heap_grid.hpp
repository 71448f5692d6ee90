// Where the heaps of debris lie.
#pragma once

#include <cstddef>

#include "bench/scenes/builder.hpp"

namespace throng::bench {

/// Square plots in rows about the origin, with a heap in the middle of each.
class HeapGrid {
 public:
  static constexpr std::size_t heap_side = 5;
  static constexpr std::size_t heap_size = heap_side * heap_side * 4;
  static constexpr double plot_width = 14;  // m

  explicit HeapGrid(std::size_t bodies)
      : heaps_((bodies + heap_size - 1) / heap_size),
        columns_(least_size_for(heaps_, [](std::size_t n) { return n * n; })) {}

  [[nodiscard]] std::size_t heaps() const { return heaps_; }
  [[nodiscard]] double width() const { return static_cast<double>(columns_) * plot_width; }

  /// At y = 0, which is above all hills.
  [[nodiscard]] Vec3d centre(std::size_t heap) const {
    return {centred(heap % columns_, columns_, plot_width), 0, centred(heap / columns_, columns_, plot_width)};
  }

 private:
  std::size_t heaps_;
  std::size_t columns_;
};

}  // namespace throng::bench
