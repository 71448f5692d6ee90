#include "solver/bodies/periodic_cell.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/tuning/processes.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng::detail {
namespace {

constexpr std::array axis_names{'x', 'y', 'z'};

Vec3d nearest_image(Vec3d offset, const Vec3d& periods) {
  for (const auto axis : each_axis) {
    const double period = periods.*axis;
    if (period > 0 && 2 * abs(offset.*axis) > period) offset.*axis -= period * std::round(offset.*axis / period);
  }
  return offset;
}

}  // namespace

PeriodicCell::PeriodicCell(const Periodic& sides) {
  const Subject subject("settings");
  for (std::size_t i = 0; const std::optional<Ends>& ends : {sides.x, sides.y, sides.z}) {
    const std::size_t axis = i++;
    if (!ends) continue;
    const std::string name = fmt::format("periodic.{}", axis_names[axis]);
    for (const double end : {ends->low, ends->high}) subject.in_range(name, end, -greatest_size, greatest_size);
    if (ends->high - ends->low < least_size) {
      subject.fail(
          fmt::format("{} must give the low end and then a higher one, not {} and {}", name, ends->low, ends->high));
    }
    low_.*each_axis[axis] = ends->low;
    high_.*each_axis[axis] = ends->high;
  }
  periods_ = high_ - low_;
  shifts_ = shifts_within({});
}

std::vector<Vec3d> PeriodicCell::shifts_within(const Vec3d& reach) const {
  std::vector<Vec3d> shifts{Vec3d{}};
  for (const auto axis : each_axis) {
    if (periods_.*axis == 0) continue;
    const auto most =
        static_cast<int>(std::min<double>(std::ceil(reach.*axis / periods_.*axis + 0.5), tuning::most_query_periods));
    for (Vec3d shift : std::exchange(shifts, {})) {
      for (int count = -most; count <= most; ++count) {
        shift.*axis = count * periods_.*axis;
        shifts.push_back(shift);
      }
    }
  }
  return shifts;
}

Vec3d PeriodicCell::wrapped(Vec3d point) const {
  for (const auto axis : each_axis) {
    double& place = point.*axis;
    if (periods_.*axis == 0 || (place >= low_.*axis && place < high_.*axis)) continue;
    place -= periods_.*axis * std::floor((place - low_.*axis) / periods_.*axis);
    if (place < low_.*axis || place >= high_.*axis) place = low_.*axis;  // By rounding.
  }
  return point;
}

Vec3d PeriodicCell::wrapped_about(const Vec3d& point, const Vec3d& middle, const Vec3d& periods) const {
  const Vec3d inside = wrapped(point);
  return inside + (nearest_image(inside - middle, periods) - (inside - middle));
}

Vec3d PeriodicCell::nearest(Vec3d offset) const { return nearest_image(offset, periods_); }

Vec3d PeriodicCell::periods_for(const Vec3d& extents) const {
  Vec3d periods = periods_;
  for (const auto axis : each_axis) {
    if (extents.*axis > periods_.*axis * tuning::widest_repeated) periods.*axis = 0;
  }
  return periods;
}

bool PeriodicCell::has_image(const Vec3d& periods, const Vec3d& shift) {
  return std::ranges::all_of(each_axis, [&](auto axis) { return shift.*axis == 0 || periods.*axis > 0; });
}

PeriodicCell::Repetition PeriodicCell::repetition_of(const BodyTable& bodies, std::uint32_t row) const {
  Repetition found{get(bodies.position, row), periods_};
  if (bodies.tag[row].dynamic()) return found;
  const Frame<double> axes = frame_of(normalized(cast<double>(get(bodies.orientation, row))));
  Vec3d half = cast<double>(get(bodies.half, row));
  if (is_scenery(bodies.tag[row].kind())) {
    found.middle += axes.to_world(bodies.geometry[row]->middle);
    half = bodies.geometry[row]->half_about_middle;
  }
  found.periods = periods_for((abs(axes).to_world(half) + Vec3d{1, 1, 1} * bodies.radius[row]) * 2);
  return found;
}

Vec3d PeriodicCell::arm_to(const Vec3d& point, const BodyTable& bodies, std::uint32_t row) const {
  if (!exists()) return point - get(bodies.position, row);
  const auto [middle, periods] = repetition_of(bodies, row);
  return nearest_image(point - middle, periods) + (middle - get(bodies.position, row));
}

Vec3d PeriodicCell::home_of(const BodyTable& bodies, std::uint32_t row) const {
  const auto [middle, periods] = repetition_of(bodies, row);
  const Vec3d inside = wrapped(middle);
  Vec3d home = get(bodies.position, row);
  for (const auto axis : each_axis) {
    if (periods.*axis > 0 && inside.*axis != middle.*axis) home.*axis = inside.*axis + (home.*axis - middle.*axis);
  }
  return home;
}

void PeriodicCell::wrap(BodyTable& bodies, std::uint32_t first_row, std::uint32_t count) const {
  if (!exists()) return;
  for (std::uint32_t row = first_row; row < first_row + count; ++row) {
    set(bodies.position, row, bodies.tag[row].dynamic() ? wrapped(get(bodies.position, row)) : home_of(bodies, row));
  }
}

void PeriodicCell::check_fits(const Subject& subject, const Shape& shape) const {
  if (!exists()) return;
  const double width = geometry::width_of(shape);
  for (std::size_t i = 0; i < each_axis.size(); ++i) {
    const double period = periods_.*each_axis[i];
    if (period == 0 || 2 * width <= period * tuning::widest_repeated) continue;
    subject.fail(
        fmt::format("periodic.{} is too small a cell: at {:g} m, it must be at least twice a body's size of {:g} m",
                    axis_names[i], period, width));
  }
}

void PeriodicCell::check_fits(const Subject& subject, const PlaneDefinition& plane) const {
  for (std::size_t i = 0; i < each_axis.size(); ++i) {
    if (periods_.*each_axis[i] == 0 || abs(plane.normal.*each_axis[i]) < 1e-12) continue;
    subject.fail(
        fmt::format("normal of a plane must have no part along the periodic axis {}, or bodies would wrap "
                    "behind it: tilt gravity for a slope, and use a box for a wall",
                    axis_names[i]));
  }
}

}  // namespace throng::detail
