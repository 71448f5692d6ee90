// The two sides of a contact, and the radii that its rolling friction and its adhesion go with.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernels/averaged/filing.hpp"
#include "soa/body_table.hpp"
#include "solver/shapes/compound.hpp"

namespace throng::detail {

struct Sides {
  struct Side {
    std::uint32_t row;
    Tag tag;
    Vec3f arm;

    /// 0 unless the shape is round.
    [[nodiscard]] float radius(const BodyTable& bodies) const {
      return tag.kind() == ShapeKind::compound ? as_compound(*bodies.geometry[row]).rolling_radius
                                               : bodies.colliders[row].radius;
    }
  };

  Side a, b;
  Vec3f normal;
  const Coefficients<float>* coefficients;

  /// The smaller radius of the pair's round shapes. If neither is round, it is the lesser height of a dynamic body's
  /// centre above the contact.
  [[nodiscard]] float rolling_radius(const BodyTable& bodies) const {
    const auto height = [&](const Side& side) {
      return side.tag.dynamic() ? abs(dot(side.arm, normal)) : size_of_scenery;
    };
    const auto [lesser, greater] = std::minmax({a.radius(bodies), b.radius(bodies)});
    if (greater == 0) return min(height(a), height(b));
    return lesser > 0 ? lesser : greater;
  }

  /// R, with 1/R = 1/Ra + 1/Rb. Beside a round shape any other counts as flat, and two others count as the largest
  /// balls inside them.
  [[nodiscard]] float adhesion_radius(const BodyTable& bodies) const {
    const auto [lesser, greater] = std::minmax({a.radius(bodies), b.radius(bodies)});
    if (greater > 0) return lesser > 0 ? lesser * greater / (lesser + greater) : greater;
    const auto curvature = [&](const Side& side) {
      return side.tag.dynamic() ? 1 / bodies.colliders[side.row].size : 0;
    };
    return 1 / (curvature(a) + curvature(b));
  }
};

}  // namespace throng::detail
