// The cell of a world that has periodic sides.
//
// A body that leaves it is *wrapped*: it comes back in on the other side. Its *images* are where it would be if it were
// shifted by whole periods, and it touches whatever they touch. Scenery that is wider than the cell has no images along
// that axis and is not wrapped, so a floor or a hopper may simply reach past both sides.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <throng/body.hpp>
#include <throng/settings.hpp>

#include "soa/body_table.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {

inline constexpr std::array each_axis{&Vec3d::x, &Vec3d::y, &Vec3d::z};

THRONG_BEGIN_PRIVATE_EXPORT
class PeriodicCell {
 public:
  PeriodicCell() = default;
  /// Throws `InputError` for ends that are out of order.
  explicit PeriodicCell(const Periodic& sides);

  [[nodiscard]] bool exists() const { return shifts_.size() > 1; }
  [[nodiscard]] const Vec3d& low() const { return low_; }
  /// 0 along an axis that is not periodic.
  [[nodiscard]] const Vec3d& periods() const { return periods_; }

  /// To the cell itself and to those around it. Opposite shifts are equally far from the two ends of the list.
  [[nodiscard]] std::span<const Vec3d> shifts() const { return shifts_; }
  /// The same, and as many more as something needs that reaches so far from a point in the cell.
  [[nodiscard]] std::vector<Vec3d> shifts_within(const Vec3d& reach) const;

  /// The point's image in the cell. One that is in it keeps its bits.
  [[nodiscard]] Vec3d wrapped(Vec3d point) const;
  /// The point's image that is nearest to `middle` along the axes that have `periods`, and in the cell along the rest.
  [[nodiscard]] Vec3d wrapped_about(const Vec3d& point, const Vec3d& middle, const Vec3d& periods) const;
  /// The shortest of an offset's images.
  [[nodiscard]] Vec3d nearest(Vec3d offset) const;

  /// The periods of the axes along which scenery or a region of these extents has images, and 0 for the others.
  [[nodiscard]] Vec3d periods_for(const Vec3d& extents) const;
  /// Whether what has such periods has an image at this shift.
  [[nodiscard]] static bool has_image(const Vec3d& periods, const Vec3d& shift);
  /// Whether the body has an image at this shift.
  [[nodiscard]] bool repeats(const BodyTable& bodies, std::uint32_t row, const Vec3d& shift) const {
    return bodies.tag[row].dynamic() || shift == Vec3d{} || has_image(repetition_of(bodies, row).periods, shift);
  }
  /// From the position of the body, or of its image that is there, to a point on it.
  [[nodiscard]] Vec3d arm_to(const Vec3d& point, const BodyTable& bodies, std::uint32_t row) const;
  /// Where wrapping puts the body.
  [[nodiscard]] Vec3d home_of(const BodyTable& bodies, std::uint32_t row) const;
  void wrap(BodyTable& bodies, std::uint32_t first_row, std::uint32_t count = 1) const;

  /// A dynamic body must be no wider than half of the cell, and a plane must run along its periodic axes.
  void check_fits(const Subject& subject, const Shape& shape) const;
  void check_fits(const Subject& subject, const PlaneDefinition& plane) const;

 private:
  /// The middle of a body, and the periods of the axes along which it has images.
  struct Repetition {
    Vec3d middle, periods;
  };
  [[nodiscard]] Repetition repetition_of(const BodyTable& bodies, std::uint32_t row) const;

  Vec3d low_, high_, periods_;
  std::vector<Vec3d> shifts_{Vec3d{}};
};
THRONG_END_EXPORT

}  // namespace throng::detail
