// The measures of the turning drum, from which the other engines get one that is no distance field.
#pragma once

#include <cmath>
#include <cstddef>

#include <throng/field.hpp>

namespace throng::bench {

/// A hollow cylinder about the z axis, as long as it is wide. A lifter is centred where its wall meets the x and y
/// axes.
struct Drum {
  static constexpr int lifters = 4;

  double radius = 0;  ///< m

  [[nodiscard]] Field field() const;

  /// The half extents of the lifter on the y axis.
  [[nodiscard]] Vec3d lifter() const { return {0.25, radius / 10, 1.1 * radius}; }

  [[nodiscard]] Vec3d spin() const {
    // At the wall, the centrifugal force is this share of the weight: the bed rolls over, and nothing is thrown.
    constexpr double froude_number = 0.01;
    return {0, 0, std::sqrt(froude_number * 9.81 / radius)};
  }
};

/// That of the scene `box_drum`.
Drum box_drum(std::size_t bodies);

}  // namespace throng::bench
