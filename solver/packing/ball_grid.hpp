// Balls in a spatial hash whose cells are no narrower than any ball. Cells far apart share a list, so that empty space
// costs no memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "core/algebra.hpp"
#include "solver/packing/free_space.hpp"

namespace throng::geometry {

class BallGrid {
 public:
  BallGrid(const FreeSpace& space, double greatest_radius, std::size_t count)
      : shifts_(space.cell().shifts()), half_(space.half()), reach_(greatest_radius) {
    const double width = std::max(2 * greatest_radius, detail::tuning::scatter_least_cell * detail::largest(half_));
    const auto along = [&](double extent) { return std::max(1.0, std::floor(2 * extent / width)); };
    const Vec3d cells{along(half_.x), along(half_.y), along(half_.z)};
    counts_ = detail::cast<std::size_t>(cells);
    cells_per_metre_ = Vec3d{cells.x / half_.x, cells.y / half_.y, cells.z / half_.z} / 2;
    std::size_t lists = 2 * count + 1;
    while (std::gcd(lists, counts_.x * counts_.y) != 1) ++lists;  // Or a whole column of cells might share a list.
    first_.assign(lists, none);
    balls_.reserve(count);
    next_.reserve(count);
  }

  [[nodiscard]] bool has_room_for(const Ball& ball) const {
    const auto any = [](const Ball& /*other*/, std::uint32_t /*image*/) { return true; };
    // Most throws that fail do so in their own cell.
    return !find_in(cell_at(ball.centre), ball, 0, any) && !find_touching(ball, any);
  }

  /// Calls `visit(other, image)` for each that an image of the ball touches.
  template <class Visit>
  void for_each_touching(const Ball& ball, const Visit& visit) const {
    static_cast<void>(find_touching(ball, [&](const Ball& other, std::uint32_t image) {
      visit(other, image);
      return false;
    }));
  }

  void add(const Ball& ball) {
    next_.push_back(std::exchange(first_[index_of(cell_at(ball.centre))], static_cast<std::uint32_t>(balls_.size())));
    balls_.push_back(ball);
  }

  std::vector<Ball> take_balls() { return std::move(balls_); }

 private:
  using Cell = Vec3<std::size_t>;
  static constexpr std::uint32_t none = UINT32_MAX;

  [[nodiscard]] Cell cell_at(const Vec3d& point) const {
    const Vec3d last = detail::cast<double>(counts_) - Vec3d{1, 1, 1};
    return detail::cast<std::size_t>(
        detail::min(detail::max(detail::times(point + half_, cells_per_metre_), Vec3d{}), last));
  }

  [[nodiscard]] std::size_t index_of(const Cell& cell) const {
    return ((cell.z * counts_.y + cell.y) * counts_.x + cell.x) % first_.size();
  }

  /// Calls `found(other, image)` for each that an image of the ball touches, until that returns true, and says whether
  /// it did.
  template <class Found>
  [[nodiscard]] bool find_touching(const Ball& ball, const Found& found) const {
    const Vec3d reach = Vec3d{1, 1, 1} * (ball.radius + reach_);
    for (std::uint32_t image = 0; image < shifts_.size(); ++image) {
      const Ball shifted{ball.centre + shifts_[image], ball.radius};
      if (shifts_[image] != Vec3d{} && detail::largest(detail::abs(shifted.centre) - reach - half_) > 0) continue;
      const Cell low = cell_at(shifted.centre - reach);
      const Cell high = cell_at(shifted.centre + reach);
      for (std::size_t z = low.z; z <= high.z; ++z) {
        for (std::size_t y = low.y; y <= high.y; ++y) {
          for (std::size_t x = low.x; x <= high.x; ++x) {
            if (find_in({x, y, z}, shifted, image, found)) return true;
          }
        }
      }
    }
    return false;
  }

  template <class Found>
  [[nodiscard]] bool find_in(const Cell& cell, const Ball& ball, std::uint32_t image, const Found& found) const {
    for (std::uint32_t i = first_[index_of(cell)]; i != none; i = next_[i]) {
      const Vec3d offset = balls_[i].centre - ball.centre;
      const double reach = balls_[i].radius + ball.radius;
      // A list may serve two of the cells that are searched, and no ball must be found twice.
      if (dot(offset, offset) < reach * reach && cell_at(balls_[i].centre) == cell && found(balls_[i], image))
        return true;
    }
    return false;
  }

  std::span<const Vec3d> shifts_;
  Vec3d half_;
  double reach_;
  Cell counts_;
  Vec3d cells_per_metre_;
  std::vector<std::uint32_t> first_;  ///< The head of each list, which goes on in `next_`.
  std::vector<std::uint32_t> next_;
  std::vector<Ball> balls_;
};

}  // namespace throng::geometry
