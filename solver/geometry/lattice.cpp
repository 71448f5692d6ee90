// Places balls on a face-centred cubic lattice: level layers of squares, each in the hollows of the one below.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/algebra.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/geometry/packing.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

Vec3d pitch_of(double radius) { return Vec3d{2, std::numbers::sqrt2, 2} * radius; }

/// How many rows fit along each axis.
Vec3d rows_in(const Vec3d& half, double radius, const Vec3d& pitch) {
  const auto rows = [&](double extent, double step) {
    return std::max(0.0, std::floor(2 * (extent - radius) / step) + 1);
  };
  return {rows(half.x, pitch.x), rows(half.y, pitch.y), rows(half.z, pitch.z)};
}

/// Adds the sites in a box. Those on its high faces are left to the next box, so that none is added twice.
void add_sites(const Vec3d& low, const Vec3d& high, const Vec3d& origin, double radius, std::vector<Ball>& balls) {
  const Vec3d pitch = pitch_of(radius);
  const auto row_at = [&](const Vec3d& point, const Vec3d& start) {
    const Vec3d offset = point - start;
    return cast<std::int64_t>(
        Vec3d{std::ceil(offset.x / pitch.x), std::ceil(offset.y / pitch.y), std::ceil(offset.z / pitch.z)});
  };
  for (std::int64_t y = row_at(low, origin).y; y < row_at(high, origin).y; ++y) {
    const Vec3d start = y % 2 == 0 ? origin : origin + Vec3d{radius, 0, radius};
    const auto first = row_at(low, start);
    const auto end = row_at(high, start);
    for (std::int64_t z = first.z; z < end.z; ++z) {
      for (std::int64_t x = first.x; x < end.x; ++x) {
        balls.push_back({start + times(cast<double>(Vec3<std::int64_t>{x, y, z}), pitch), radius});
      }
    }
  }
}

/// The rows on the two sides of a seam would not fit into each other.
bool straddles_seam(const Ball& ball, const PeriodicCell& cell) {
  return std::ranges::any_of(each_axis, [&](auto axis) {
    const double period = cell.periods().*axis;
    return period > 0 && abs(ball.centre.*axis) + ball.radius > period / 2;
  });
}

}  // namespace

double lattice_sites(const FreeSpace& space, double radius) {
  const Vec3d rows = rows_in(space.half(), radius, pitch_of(radius));
  return rows.x * rows.y * rows.z * space.cover().share;
}

double free_share(const FreeSpace& space, double radius) {
  const Cover& cover = space.cover();
  if (cover.cells.empty()) return 0;
  RandomStream random(1);
  std::vector<Ball> sample;
  sample.reserve(tuning::fill_sample);
  for (std::size_t i = 0; i < tuning::fill_sample; ++i) {
    sample.push_back(
        {cover.at(cover.cells[i * cover.cells.size() / tuning::fill_sample] + random.in_cube(0, 1)), radius});
  }
  space.keep_free(sample);
  return static_cast<double>(sample.size()) / tuning::fill_sample;
}

double lattice_estimate(const FreeSpace& space, double radius) {
  return lattice_sites(space, radius) * free_share(space, radius);
}

Balls lattice(const FreeSpace& space, double radius) {
  if (lattice_sites(space, radius) == 0) return {space.team()};
  // Seen from above, two layers together have a row at every radius. Centring those wastes the least room.
  const Vec3d pitch{radius, pitch_of(radius).y, radius};
  const Vec3d origin = times(rows_in(space.half(), radius, pitch) - Vec3d{1, 1, 1}, pitch) * -0.5;
  Balls free{space.team()};
  const Cover& cover = space.cover();
  std::vector<Ball> batch;
  for (std::size_t i = 0; i < cover.cells.size(); ++i) {
    add_sites(cover.at(cover.cells[i]), cover.at(cover.cells[i] + Vec3d{1, 1, 1}), origin, radius, batch);
    if (batch.size() < tuning::fill_batch && i + 1 < cover.cells.size()) continue;
    std::erase_if(batch, [&](const Ball& ball) { return straddles_seam(ball, space.cell()); });
    space.keep_free(batch);
    for (const Ball& ball : batch) free.add(ball, i, cover.cells.size());
    batch.clear();
  }
  return free;
}

Balls loosest_lattice(const FreeSpace& space, double least_radius, std::size_t count) {
  const auto needed = static_cast<double>(count);
  const double most_to_try = tuning::lattice_sites_per_ball * needed + tuning::lattice_spare_sites;
  Balls fullest{space.team()};
  double radius = std::max(smallest(space.half()), least_radius);
  for (double to_try = needed; to_try < most_to_try;) {
    while (radius > least_radius && lattice_sites(space, radius) < to_try)
      radius = std::max(tuning::lattice_shrink * radius, least_radius);
    if (lattice_sites(space, radius) > most_to_try) break;
    Balls balls = lattice(space, radius);
    const double shortfall = needed / static_cast<double>(std::max<std::size_t>(balls.count(), 1));
    if (balls.count() > fullest.count()) fullest = std::move(balls);
    if (fullest.count() >= count || radius == least_radius) break;
    to_try =
        lattice_sites(space, radius) * tuning::lattice_surplus * std::min(shortfall, tuning::lattice_greatest_growth);
  }
  return fullest;
}

}  // namespace throng::geometry
