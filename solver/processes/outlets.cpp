#include "solver/processes/outlets.hpp"

#include <algorithm>
#include <array>

#include "kernels/collision/fields/fields.hpp"
#include "solver/casts/shape_queries.hpp"
#include "solver/shapes/field_data.hpp"

namespace throng::detail {
namespace {

/// The paths of a tile's bodies in one piece.
struct TilePaths {
  const Population& population;
  const SolverState& state;
  const KernelTable& kernels;
  Tile tile;
  Vec3d frame_travel;

  /// Calls `visit(row)` for each dynamic body whose centre is in the field, or in an image of it, at any time.
  template <class Visit>
  void for_each_entering(const FieldData& field, Visit visit) const {
    const BodyTable& bodies = population.bodies;
    const std::uint32_t first = bodies.first_awake() + tile.first;
    const PeriodicCell& cell = population.cell;
    const Vec3d periods = cell.periods_for(field.half_about_middle * 2);
    const auto near_field = [&](const Vec3d& point) {
      return cell.exists() ? cell.wrapped_about(point, field.middle, periods) : point;
    };
    Vec3<std::array<float, tile_size>> starts;
    for (std::uint32_t i = 0; i < tile.count; ++i) {
      const Vec3f start = cast<float>(near_field(get(bodies.position, first + i)));
      starts.x[i] = start.x;
      starts.y[i] = start.y;
      starts.z[i] = start.z;
    }
    std::array<float, tile_size> distances;
    kernels.fields.distances(field, {}, tile.count, {starts.x.data(), starts.y.data(), starts.z.data()},
                             distances.data(), {});
    for (std::uint32_t i = 0; i < tile.count; ++i) {
      if (!bodies.tag[first + i].dynamic() || state.is_deferred(tile.first + i)) continue;
      const Vec3d start = near_field(get(bodies.position, first + i));
      const Vec3d travel = cast<double>(state.predictions[tile.first + i].travel) + frame_travel;
      const double clearance = distances[i] - field.noise - largest(abs(start)) * tuning::group_bounds_rounding;
      const bool is_near = clearance < 0 || clearance * clearance <= dot(travel, travel);
      // A path may end at another image of the field. A shift that is its own nearest image is only rounding.
      const Vec3d shift = near_field(start + travel) - (start + travel);
      const bool crosses = cell.exists() && cell.nearest(shift) != shift;
      if ((is_near && time_to_reach(field, start, travel, 0, kernels) <= 1) ||
          (crosses && time_to_reach(field, start + shift, travel, 0, kernels) <= 1)) {
        visit(first + i);
      }
    }
  }
};

}  // namespace

void Catcher::watch(std::span<const Drain> drains, const Population& population, const SolverState& state,
                    const StepTerms& terms, const Machine& machine) {
  if (std::ranges::none_of(drains, &Drain::is_open)) return;
  tiles_.fit(tiles_of(state.own));
  machine.for_each_tile(state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    const TilePaths paths{population, state, *machine.kernels, tile, terms.frame_velocity * terms.dt};
    tiles_[tile.index].clear();
    for (std::uint32_t drain = 0; drain < drains.size(); ++drain) {
      if (!drains[drain].is_open) continue;
      paths.for_each_entering(data_of(drains[drain].outlet.region), [&](std::uint32_t row) {
        tiles_[tile.index].push_back({population.bodies.id[row], drain});
      });
    }
  });
  std::vector<Catch> found;
  for (const std::uint32_t tile : tiles_of(state.own).items())
    found.insert(found.end(), tiles_[tile].begin(), tiles_[tile].end());
  machine.team.pool(found);
  caught_.insert(caught_.end(), found.begin(), found.end());
}

std::span<const Catcher::Catch> Catcher::sorted() {
  std::ranges::stable_sort(caught_, {}, &Catch::body);
  caught_.erase(std::ranges::unique(caught_, {}, &Catch::body).begin(), caught_.end());
  return caught_;
}

}  // namespace throng::detail
