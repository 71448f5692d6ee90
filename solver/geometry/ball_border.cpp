#include "solver/geometry/ball_border.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/aabb.hpp"
#include "core/algebra.hpp"
#include "core/tuning/geometry.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

std::span<const Ball> run_at(std::span<const Ball> balls, std::size_t first) {
  return balls.subspan(first, std::min(tuning::border_run, balls.size() - first));
}

/// A box for each run of the list. One that lies across a periodic seam stays small.
std::vector<Aabb<double>> boxes_of(std::span<const Ball> balls, const PeriodicCell& cell) {
  std::vector<Aabb<double>> boxes;
  for (std::size_t first = 0; first < balls.size(); first += tuning::border_run) {
    const Vec3d& start = balls[first].centre;
    Aabb<double>& box = boxes.emplace_back();
    for (const Ball& ball : run_at(balls, first))
      box.include(Aabb<double>::cube(start + cell.nearest(ball.centre - start), tuning::fill_clearance * ball.radius));
  }
  return boxes;
}

}  // namespace

BallBorder::BallBorder(const Balls& balls, const PeriodicCell& cell) : team_(balls.team), chosen_(team_.size()) {
  if (team_.size() == 1) return;
  const auto meet = [&](const Aabb<double>& a, const Aabb<double>& b) {
    return largest(abs(cell.nearest(a.centre() - b.centre())) - a.half() - b.half()) <= 0;
  };
  const std::vector<Aabb<double>> own = boxes_of(balls.own, cell);
  const std::vector<std::vector<Aabb<double>>> theirs = team_.deal(std::vector(team_.size(), own));
  std::vector<Aabb<double>> near;
  for (std::size_t rank = 0; rank < team_.size(); ++rank) {
    for (std::size_t run = 0; run < own.size() && rank != team_.rank(); ++run) {
      near.clear();
      std::ranges::copy_if(theirs[rank], std::back_inserter(near),
                           [&](const auto& box) { return meet(box, own[run]); });
      auto index = static_cast<std::uint32_t>(run * tuning::border_run);
      for (const Ball& ball : run_at(balls.own, index)) {
        const Aabb<double> cube = Aabb<double>::cube(ball.centre, ball.radius);
        if (std::ranges::any_of(near, [&](const auto& box) { return meet(box, cube); })) chosen_[rank].push_back(index);
        ++index;
      }
    }
  }
}

std::size_t BallBorder::fetch_ghosts(std::vector<Ball>& balls, std::size_t own) const {
  std::vector<std::vector<Ball>> lists(chosen_.size());
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    for (const std::uint32_t i : chosen_[rank]) lists[rank].push_back(balls[i]);
  }
  lists = team_.deal(std::move(lists));
  balls.resize(own);
  std::size_t earlier = 0;
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    balls.insert(balls.end(), lists[rank].begin(), lists[rank].end());
    if (rank < team_.rank()) earlier += lists[rank].size();
  }
  return earlier;
}

}  // namespace throng::geometry
