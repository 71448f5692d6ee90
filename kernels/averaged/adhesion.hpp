// Adhesion, as in the model of Derjaguin, Muller and Toporov: a constant pull between two bodies that touch, and the
// usual contact pushing back. So friction and rolling friction grow with the pull, and the pair parts under exactly it.
//
// While a round is solved, a point's impulse is the push alone. Its pull lies beside it, and is taken off wherever the
// impulse acts, is added up or is cached. A point that comes within range gets both at once. That changes nothing
// until its spring gives way, whereas a pull on its own would throw a light grain at its neighbour.
#pragma once

#include "core/target.hpp"
#include "core/tuning/contacts.hpp"
#include "kernels/averaged/patch_motion.hpp"
#include "kernels/averaged/round_contact.hpp"

namespace throng::detail::THRONG_TARGET {

/// Adds to an impulse of a block's point along its normal, between `prepare` and `finish`.
inline void add_push(const RoundBlock& block, Vec3<Pack>& impulse, int lane, Floats push) {
  store(impulse, lane, load(impulse, lane) + load(block.normal, lane) * push);
}

template <int Points>
void add_push(const PatchBlock<Points>& /*block*/, Vec3<Pack>& impulse, int lane, Floats push) {
  store(impulse.x, lane, load(impulse.x, lane) + push);
}

template <class Block>
Array<Floats, Block::point_count> pulls_of(const ContactExtras<Pack>& extras, int lane) {
  Array<Floats, Block::point_count> pulls;
  for (int i = 0; i < Block::point_count; ++i) pulls[i] = load(extras.pulls[i], lane);
  return pulls;
}

/// Shares each pair's pull among those of its points whose `gap_of(point)` is within range.
template <class Block, class GapOf>
void renew_pulls(Block& block, ContactExtras<Pack>& extras, int lane, GapOf gap_of) {
  const Floats range = size_for(load(block.grip.speed_scale, lane)) * tuning::adhesion_range;
  Array<Floats, Block::point_count> shares;
  Floats count = 0.0F;
  for (int i = 0; i < Block::point_count; ++i) count += shares[i] = select(gap_of(i) < range, Floats(1), Floats(0));
  const Floats each = load(extras.adhesion, lane) / max(count, Floats(1));
  for (int i = 0; i < Block::point_count; ++i) {
    const Floats pull = each * shares[i];
    const Floats gain = max(pull - load(extras.pulls[i], lane), -normal_impulse(block, i, lane));
    add_push(block, point_of(block, i).impulse, lane, gain);
    store(extras.pulls[i], lane, pull);
  }
}

/// Takes the pulls off one of the impulses of each point.
template <class Block, class ImpulseOf>
void take_off_pulls(Block& block, const ContactExtras<Pack>& extras, int lane, ImpulseOf impulse_of) {
  for (int i = 0; i < Block::point_count; ++i) {
    add_push(block, impulse_of(point_of(block, i)), lane, -load(extras.pulls[i], lane));
  }
}

}  // namespace throng::detail::THRONG_TARGET
