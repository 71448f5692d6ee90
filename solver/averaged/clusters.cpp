#include "solver/averaged/clusters.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/tuning/solver.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {

namespace {

/// The lanes whose pairs are near enough.
template <class Block>
std::uint32_t near_lanes(const Block& block) {
  Pack leeway;
  for (int lane = 0; lane < block_size; ++lane) {
    float gap = point_of(block, 0).gap[lane];
    for (int i = 1; i < Block::point_count; ++i) gap = min(gap, point_of(block, i).gap[lane]);
    leeway[lane] = size_for(block.grip.speed_scale[lane]) * tuning::cluster_gap - gap;
  }
  return positive_lanes(leeway);
}

/// Whether two bodies can move, have like masses, and lie still against each other.
bool move_as_one(const SolverState& state, std::uint32_t a, std::uint32_t b, float speed_scale) {
  using Motion = BodyMotion<Pack>;
  const auto [heavy, light] =
      std::minmax({state.of_body(a, &Motion::inverse_mass), state.of_body(b, &Motion::inverse_mass)});
  if (heavy * tuning::cluster_mass_ratio <= light) return false;
  const Vec3f apart = state.of_body(a, &Motion::start_velocity) - state.of_body(b, &Motion::start_velocity);
  return length(apart) < speed_scale * tuning::cluster_speed;
}

}  // namespace

std::optional<std::uint32_t> Clusters::of(std::uint32_t body) const {
  if (body >= body_count_) return std::nullopt;
  const std::uint32_t size = sizes_[sets_.of(body)];
  return size > 1 && size <= tuning::greatest_cluster ? std::optional(sets_.of(body)) : std::nullopt;
}

bool Clusters::choose_bodies(const SolverState& state, const BodySets* groups, const Machine& machine) {
  if (!state.expects_blows(machine.team)) return false;
  if (groups == nullptr) {
    chosen_.assign(state.ground() + 1, true);
    return true;
  }
  groups->measure(sizes_);
  struck_groups_.assign(groups->count(), false);
  bool any = false;
  for (const std::uint32_t tile : tiles_of(state.own).items()) {
    for (const std::uint32_t body : state.tiles[tile].struck()) {
      if (sizes_[groups->of(body)] <= tuning::greatest_struck_group) any = struck_groups_[groups->of(body)] = true;
    }
  }
  if (!machine.team.any(any)) return false;
  groups->combine(struck_groups_, std::logical_or{});
  machine.halo.fit(chosen_, state.ground() + 1, state.own);
  machine.halo.for_each_known(state.own, [&](std::uint32_t body) { chosen_[body] = struck_groups_[groups->of(body)]; });
  chosen_[state.ground()] = false;
  return true;
}

bool Clusters::find(const SolverState& state, const BodySets* groups, const Machine& machine,
                    SplitMass<float>* masses) {
  listed_ = false;
  body_count_ = 0;
  if (!choose_bodies(state, groups, machine)) return false;
  sets_.join_all(state.own, machine, false, [&](const Tile& tile, const auto& join) {
    if (!has_chosen(tile)) return;
    for_each_layout(
        [&](int /*layout*/, const auto& list) {
          for (const auto& block : list.blocks) {
            list.prefetch_after(block);
            if (std::ranges::none_of(block.a.lanes, [&](std::uint32_t body) { return chosen_[body]; })) continue;
            for_each_bit(near_lanes(block), [&](int lane) {
              const std::uint32_t a = block.a[lane];
              const std::uint32_t b = block.b[lane];
              if (b != state.ground() && chosen_[a] && move_as_one(state, a, b, block.grip.speed_scale[lane]))
                join(a, b);
            });
          }
        },
        state.tiles[tile.index]);
  });
  sets_.number(machine, chosen_.data());
  sets_.measure(sizes_);
  body_count_ = state.body_count;
  for (const std::uint32_t body : state.own.items()) {
    if (masses[body].inverse_mass > 0) masses[body].company = static_cast<float>(sizes_[sets_.of(body)]);
  }
  return true;
}

bool Clusters::has_chosen(const Tile& tile) const {
  return std::ranges::any_of(std::span(&chosen_[tile.first], tile.count), std::identity{});
}

/// Calls `visit(cluster, place)` for the inelastic contacts of each cluster, among its bodies and with what cannot
/// move.
template <class Visit>
void Clusters::for_each_contact_in(const SolverState& state, std::uint32_t tile, Visit visit) const {
  for_each_layout(
      [&](int layout, const auto& list) {
        for (std::uint32_t index = 0; index < list.blocks.size(); ++index) {
          const auto& block = list.blocks[index];
          list.prefetch_after(block);
          const std::uint32_t takes_blows =
              first_lanes(list.size - std::size_t{index} * block_size) &
              ~(positive_lanes(block.phased.impact_limit) | positive_lanes(list.notes[index].restitution));
          for_each_bit(takes_blows, [&](int lane) {
            const std::uint32_t a = block.a[lane];
            const std::uint32_t b = block.b[lane];
            const auto [owner, other] = state.movable(a) ? std::pair(a, b) : std::pair(b, a);
            if (owner / tile_size != tile || (state.movable(other) && sets_.of(other) != sets_.of(owner))) return;
            visit(sets_.of(owner), PointPlace{tile, index * block_size + static_cast<std::uint32_t>(lane),
                                              static_cast<std::uint8_t>(layout), 0});
          });
        }
      },
      state.tiles[tile]);
}

/// A counting sort by cluster.
void Clusters::list_contacts(const SolverState& state) {
  starts_.assign(sets_.count() + 2, 0);
  members_.clear();
  for (const std::uint32_t tile : tiles_of(state.own).items()) {
    if (!has_chosen(Tile(tile, state.body_count))) continue;
    for_each_contact_in(state, tile, [&](std::uint32_t cluster, const PointPlace& place) {
      ++starts_[cluster + 2];
      members_.push_back({cluster, place});
    });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  places_.resize(members_.size());
  for (const auto& [cluster, place] : members_) places_[starts_[cluster + 1]++] = place;
  listed_ = true;
}

std::span<const PointPlace> Clusters::contacts(const SolverState& state, std::uint32_t cluster) {
  if (!listed_) list_contacts(state);
  return {places_.data() + starts_[cluster], places_.data() + starts_[cluster + 1]};
}

}  // namespace throng::detail
