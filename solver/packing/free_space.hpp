// The part of a region that nothing in a world takes up, and balls that are thrown into it at random.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <throng/world.hpp>

#include "core/random_stream.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/bodies/periodic_cell.hpp"
#include "solver/packing/closed_mesh.hpp"
#include "solver/packing/stretch.hpp"

namespace throng::geometry {

struct Ball {
  Vec3d centre;
  double radius = 0;
  std::uint32_t body = 0;  ///< Which of the new bodies it is for.
  double quantile = 0;     ///< Of that body's size.
};

using Balls = Stretch<Ball>;

/// A ball's move.
struct Move {
  Vec3d start;
  Vec3d way;  ///< Not zero.
  double radius = 0;
};

template <class Test>
void keep_if(std::vector<Ball>& balls, Test keeps_index) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    if (keeps_index(i)) balls[kept++] = balls[i];
  }
  balls.resize(kept);
}

/// The cells of a grid in which the centre of a ball may lie. Trying only these saves work where a region is thin or
/// scattered, and so fills little of its bounding box.
struct Cover {
  Vec3d corner;
  Vec3d box;                 ///< The edges of a cell.
  std::vector<Vec3d> cells;  ///< Grid coordinates, from the corner. Neighbours in the list are near each other.
  double share = 1;          ///< Of the grid's cells, those that are listed.

  [[nodiscard]] Vec3d at(const Vec3d& cell) const {
    return corner + Vec3d{cell.x * box.x, cell.y * box.y, cell.z * box.z};
  }
  [[nodiscard]] double volume() const { return box.x * box.y * box.z * static_cast<double>(cells.size()); }

  /// The places sweep through the region as `progress` goes from 0 to 1, so that a ball's neighbours are in the cache.
  [[nodiscard]] Vec3d random_place(double progress, detail::RandomStream& random) const {
    const auto index = static_cast<std::size_t>(progress * static_cast<double>(cells.size()));
    return at(cells[std::min(index, cells.size() - 1)] + random.in_cube(0, 1));
  }
};

THRONG_BEGIN_PRIVATE_EXPORT
/// Its coordinates are from the middle of the region, so that floats will do for the region's field. A region that
/// reaches from one periodic side to the other has no end there: balls may lie across the seam.
class FreeSpace {
 public:
  struct Terms {
    std::uint32_t mask;  ///< Only what it lets a body hit is in the way.
    double least_radius;
    std::size_t cover_boxes = detail::tuning::cover_boxes;
    /// If given, it narrows that down, but not for `sweep`. Each rank asks it of its `RankAlone`.
    std::function<bool(const Overlap&)> is_obstacle{};
  };

  /// A closed mesh is solid, unless the region lies wholly inside it. Throws `InputError` if the region has no end.
  FreeSpace(const World& world, Field region, Terms terms);

  [[nodiscard]] const Vec3d& middle() const { return middle_; }
  /// The half extents of a box that holds the region.
  [[nodiscard]] const Vec3d& half() const { return half_; }
  /// In its own coordinates, with the axes along which it has no end.
  [[nodiscard]] const detail::PeriodicCell& cell() const { return cell_; }
  [[nodiscard]] detail::Team team() const { return detail::Team(world_->settings().ranks); }
  [[nodiscard]] const Cover& cover() const { return cover_; }
  [[nodiscard]] bool has_solid_meshes() const { return !solid_meshes_.empty(); }

  /// Drops the balls that are not wholly in free space.
  void keep_free(std::vector<Ball>& balls) const;

  /// How deep each ball's centre lies in the region, and if `outwards` is given, the way to its surface.
  std::vector<float> depths_of(std::span<const Ball> balls, Vec3<std::vector<float>>* outwards = nullptr) const;
  /// Whether each ball touches something in the world.
  [[nodiscard]] std::vector<bool> find_blocked(std::span<const Ball> balls) const;
  /// What each would hit first.
  [[nodiscard]] std::vector<std::optional<CastHit>> sweep(std::span<const Move> moves) const;

 private:
  void make_cover();
  void find_solid_meshes(const detail::PeriodicCell& world_cell);
  [[nodiscard]] std::vector<BodyId> find_closed_meshes() const;
  [[nodiscard]] bool is_obstacle(const Overlap& overlap) const {
    return !terms_.is_obstacle || terms_.is_obstacle(overlap);
  }
  [[nodiscard]] Vec3d off_seams(const Ball& ball) const;
  [[nodiscard]] std::vector<Ball> spread_probes() const;
  void keep_out_of_meshes(std::vector<Ball>& balls) const;
  void keep_in_region(std::vector<Ball>& balls) const;

  const World* world_;
  Field region_;
  Terms terms_;
  Vec3d middle_;
  Vec3d half_;
  detail::Aabb<double> whole_;  ///< The region's bounds, which may reach past a seam.
  detail::PeriodicCell cell_;
  Cover cover_;
  std::vector<ClosedMesh> solid_meshes_;
};

double greatest_radius_of(const Balls& balls);

/// Random sequential addition: throws each ball in at random until it lands in the clear. It gives up when about a
/// third of the space is taken, or somewhat more if the sizes vary, and then returns fewer. `balls` rise by `body`.
Balls scatter(const FreeSpace& space, const Balls& balls, detail::RandomStream& random,
              double spare_throws = detail::tuning::scatter_spare_throws);
THRONG_END_EXPORT

}  // namespace throng::geometry
