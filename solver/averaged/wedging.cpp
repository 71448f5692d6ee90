#include "solver/averaged/wedging.hpp"

#include <algorithm>
#include <array>

#include "core/algebra.hpp"
#include "core/tuning/wedging.hpp"
#include "solver/contacts/contact_view.hpp"

namespace throng::detail {
namespace {

bool has_restitution(const ContactTable& contacts) {
  bool found = false;
  for_each_layout(
      [&](int /*layout*/, const auto& list) {
        for (std::size_t first = 0; first < list.size && !found; first += block_size) {
          found = (positive_lanes(list.notes[first / block_size].restitution) & first_lanes(list.size - first)) != 0;
        }
      },
      contacts);
  return found;
}

template <class Block>
float warm_load_of(const Block& block, int lane) {
  Vec3f impulse;
  for (int i = 0; i < Block::point_count; ++i) impulse += get(point_of(block, i).impulse, lane);
  return dot(impulse, get(block.normal, lane));
}

}  // namespace

void Wedging::begin(const SolverState& state, const Halo& halo) {
  halo.fit(loads_, state.ground() + 1, state.own);
  loads_[state.ground()] = 0;
  bouncy_.resize(tiles_for(state.body_count));
}

void Wedging::measure(const SolverState& state, const Tile& tile) {
  const ContactTable& contacts = state.tiles[tile.index];
  bouncy_[tile.index] = has_restitution(contacts);
  if (!bouncy_[tile.index]) return;
  std::fill_n(&loads_[tile.first], tile.count, 0);

  struct Hold {
    float load;
    std::uint32_t pairs, loaded_pairs;
  };
  std::array<Hold, tile_size + 1> holds;
  std::fill_n(holds.begin(), tile.count + 1, Hold{});  // The last stands for other tiles' bodies.
  for_each_pair_lane(contacts, [&](int /*layout*/, const auto& list, std::size_t index) {
    const auto [at, lane] = Place(index);
    const auto& block = list.blocks[at];
    const float load = std::max(warm_load_of(block, lane), 0.0F);
    for (const std::uint32_t body : {block.a[lane], block.b[lane]}) {
      Hold& hold = holds[std::min(body - tile.first, tile.count)];
      hold.load += load;
      ++hold.pairs;
      hold.loaded_pairs += load > 0 ? 1U : 0U;
    }
  });
  for (std::uint32_t i = 0; i < tile.count; ++i) {
    const float inverse_mass = state.of_body(tile.first + i, &BodyMotion<Pack>::inverse_mass);
    if (holds[i].loaded_pairs >= tuning::wedging_pairs) {
      // A load comes in on one side and leaves on the other.
      loads_[tile.first + i] = holds[i].load * 0.5F * inverse_mass;
    } else if (holds[i].pairs < tuning::caging_pairs && inverse_mass > 0) {
      loads_[tile.first + i] = outside;
    }
  }
}

void Wedging::apply(SolverState& state, const Tile& tile, float substep) const {
  if (!bouncy_[tile.index]) return;
  const auto apply_to = [&](auto& block, const Pack& restitution) {
    Pack loads;
    for (int lane = 0; lane < block_size; ++lane) {
      const float of_a = loads_[block.a[lane]];
      const float of_b = loads_[block.b[lane]];
      loads[lane] = min(of_a, of_b) == outside ? 0 : max(of_a, of_b);
    }
    for_each_bit(positive_lanes(loads) & positive_lanes(restitution), [&](int lane) {
      const float speed = tuning::wedged_bounce_speed * block.grip.speed_scale[lane] * sqrt(loads[lane] / substep);
      block.phased.impact_limit[lane] = std::min(block.phased.impact_limit[lane], -speed);
    });
  };
  for_each_layout(
      [&](int /*layout*/, auto& list) {
        for (std::size_t i = 0; i < blocks_for(list.size); ++i) apply_to(list.blocks[i], list.notes[i].restitution);
      },
      state.tiles[tile.index]);
}

}  // namespace throng::detail
