// One tile's search for pairs: against awake tiles, resting tiles and planes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

#include "kernels/bodies/integration.hpp"
#include "soa/pair_table.hpp"
#include "solver/bodies/population.hpp"
#include "solver/broad_phase/resting_trees.hpp"

namespace throng::detail {

/// A pair that may meet across a periodic side, with a at one of its images.
struct Crossing {
  std::uint32_t a, b;
  std::uint8_t image;  ///< Among the cell's shifts.
  bool alone;          ///< Otherwise the pair's other images lie next to this one, and it is in no table.
};

struct TilePairs {
  PairTable table;
  PairTable with_sleepers;  ///< Kept apart, because a touch among these wakes an island before anything is solved.
  Column<Crossing> crossings, crossings_with_sleepers;
};

/// Calls `visit(tile)` for each awake one that a tile, at an image, may have pairs of its own with.
template <class Visit>
void for_each_partner(const BoundsTree& awake, const TileBounds& own, const Vec3d& shift, const Visit& visit) {
  const Aabb<double> reach = world_box(own, own.dynamic_box, shift);
  awake.for_each_tile_in(world_box(own, shift), [&](const TileBounds& other) {
    if (&other == &own || awake.box_of(other).overlaps(reach)) visit(other);
  });
}

class PairSearch {
 public:
  /// Scratch for the kernels' answers.
  struct Names {
    Column<std::uint32_t> own, other;
    Column<Crossing> doubtful;  ///< Of the pairs that are so wide that they may meet at several images.

    auto columns() { return std::tie(own, other, doubtful); }
  };

  PairSearch(const Tile& tile, const TileBounds& own, const Population& population, const BroadPhaseKernels& kernels,
             Names& names, TilePairs& pairs)
      : tile_(tile), own_(own), population_(population), kernels_(kernels), names_(names), pairs_(pairs) {}

  /// Lists the pairs, unless `go_on()` says to stop.
  template <class GoOn>
  void everything(const BoundsTree& awake, const RestingTrees& resting, const StepTerms& terms, const GoOn& go_on) {
    pairs_.table.clear();
    pairs_.with_sleepers.clear();
    pairs_.crossings.clear();
    pairs_.crossings_with_sleepers.clear();
    names_.doubtful.clear();
    // Awake bodies are swept as seen from the moving frame, in which everything at rest sweeps backwards.
    const Vec3d drift = terms.frame_velocity * (0.5 * terms.dt);
    for (image_ = 0; image_ < population_.cell.shifts().size(); ++image_) {
      for_each_partner(awake, own_, shift(), [&](const TileBounds& other) {
        if (go_on()) against_awake(other);
      });
      const Aabb<double> own_box = world_box(own_, drift + shift(), abs(drift));
      // A few bodies that are awake here and there make a tile as large as the world.
      const auto is_near = [&](const Aabb<double>& box) { return box.overlaps(own_box) && has_body_in(box, drift); };
      for (const RestingTree& tree : resting.trees()) {
        tree.bounds.for_each_tile_where(is_near, [&](const TileBounds& other) {
          if (go_on()) against_resting(resting, tree, other, drift);
        });
      }
    }
    settle_doubtful();
    against_planes(drift);
    pairs_.table.pad();
    pairs_.with_sleepers.pad();
  }

  /// Gives each body the row of a waiting one that it may meet, or `no_row`. It leaves the pairs as they are.
  void against_waiting(const BoundsTree& waiting, std::uint32_t* neighbours);

  [[nodiscard]] std::size_t found() const { return found_; }

 private:
  void against_awake(const TileBounds& other);
  void against_resting(const RestingTrees& resting, const RestingTree& tree, const TileBounds& other,
                       const Vec3d& drift);
  void against_planes(const Vec3d& drift);

  [[nodiscard]] const Vec3d& shift() const { return population_.cell.shifts()[image_]; }
  /// The image that has no shift.
  [[nodiscard]] std::size_t home() const { return population_.cell.shifts().size() / 2; }
  template <class RowOf>
  std::size_t divert_crossings(const TileBounds& other, const Vec3d& drift, std::size_t count, RowOf row_of);
  void settle_doubtful();
  void add_crossing(const Crossing& pair);
  /// A pair whose only dynamic body is awake in another tile is left to that tile.
  [[nodiscard]] bool is_own_pair(std::uint32_t own, std::uint32_t other) const;

  [[nodiscard]] bool has_body_in(const Aabb<double>& box, const Vec3d& drift) const;
  /// Fills `names_`, and returns the number of overlaps.
  std::size_t overlaps(const TileBounds& other, const Vec3d& drift);
  [[nodiscard]] bool filtered_out(std::uint32_t row, Layers other) const;
  [[nodiscard]] bool filtered_out(std::uint32_t row, std::uint32_t other) const;
  void add(std::uint32_t own, std::uint32_t other, PairTable& table) const;
  void add_alike(ShapeKind kind, std::size_t count);

  Tile tile_;
  const TileBounds& own_;
  const Population& population_;
  const BroadPhaseKernels& kernels_;
  Names& names_;
  TilePairs& pairs_;
  std::size_t image_ = 0;  ///< Of the own bounds, in the search that is under way.
  std::size_t found_ = 0;
};

}  // namespace throng::detail
