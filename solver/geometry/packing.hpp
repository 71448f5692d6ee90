// The free space of a region, and two ways to put balls in it so that they do not overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <throng/world.hpp>

#include "core/random_stream.hpp"
#include "solver/geometry/closed_mesh.hpp"

namespace throng::geometry {

struct Ball {
  Vec3d centre;
  double radius = 0;
  std::uint32_t body = 0;  ///< Which of the new bodies it is for.
};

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
};

/// The part of a region that nothing in a world takes up. Its coordinates are from the middle of the region, so that
/// floats will do for the region's field.
class FreeSpace {
 public:
  /// Only what `mask` lets a body hit is in the way. A closed mesh is solid, unless the region lies wholly inside it.
  /// Throws `InputError` if the region has no end.
  FreeSpace(const World& world, Field region, std::uint32_t mask, double least_radius);

  [[nodiscard]] const Vec3d& middle() const { return middle_; }
  /// The half extents of a box that holds the region.
  [[nodiscard]] const Vec3d& half() const { return half_; }
  [[nodiscard]] const Cover& cover() const { return cover_; }
  [[nodiscard]] bool has_solid_meshes() const { return !solid_meshes_.empty(); }

  /// Drops the balls that are not wholly in free space.
  void keep_free(std::vector<Ball>& balls) const;

 private:
  void make_cover(double least_radius);
  void find_solid_meshes(double least_radius);
  [[nodiscard]] std::vector<Ball> spread_probes(double least_radius) const;
  void keep_out_of_meshes(std::vector<Ball>& balls) const;
  void keep_in_region(std::vector<Ball>& balls) const;
  void keep_clear_of_world(std::vector<Ball>& balls) const;

  const World* world_;
  Field region_;
  std::uint32_t mask_;
  Vec3d middle_;
  Vec3d half_;
  Cover cover_;
  std::vector<ClosedMesh> solid_meshes_;
};

/// Random sequential addition: throws each ball in at random until it lands in the clear. It gives up when about a
/// third of the space is taken, or somewhat more if the sizes vary, and then returns fewer balls than `radii`.
std::vector<Ball> scatter(const FreeSpace& space, std::span<const double> radii, detail::RandomStream& random);

/// Estimates the number of sites that `lattice` has to try, without visiting them.
double lattice_sites(const FreeSpace& space, double radius);

/// Estimates the number of balls that `lattice` returns, from a sample of places.
double lattice_estimate(const FreeSpace& space, double radius);

/// The balls of a close-packed lattice that lie in free space.
std::vector<Ball> lattice(const FreeSpace& space, double radius);

/// A lattice of at least `count` balls that are as large as they can be, and no smaller than `least_radius`.
/// If there is none, the fullest that it found.
std::vector<Ball> loosest_lattice(const FreeSpace& space, double least_radius, std::size_t count);

}  // namespace throng::geometry
