#include "kernels/averaged/averaged.hpp"

#include "core/target.hpp"
#include "kernels/averaged/adhesion.hpp"
#include "kernels/averaged/overlap.hpp"
#include "kernels/averaged/patch_attitude.hpp"
#include "kernels/averaged/patch_contact.hpp"
#include "kernels/averaged/patch_masses.hpp"
#include "kernels/averaged/round_contact.hpp"
#include "kernels/bodies/integration.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

using BlockImpulses = Array<PairImpulses<Floats>, block_size / width>;

/// First all a's and then all b's, the same order at every width.
template <class Block>
[[gnu::always_inline]] inline void add_to_sums(const Block& block, const BlockImpulses& results,
                                               ImpulseSum<float>* sums) {
  for_each_batch([&](int lane) {
    const PairImpulses<Floats>& result = results[lane / width];
    scatter_add(sums, block.sum_a, lane, ImpulseSum<Floats>{result.impulse, 0.0F, result.moment_a, 0.0F});
  });
  for_each_batch([&](int lane) {
    const PairImpulses<Floats>& result = results[lane / width];
    scatter_add(sums, block.sum_b, lane, ImpulseSum<Floats>{-result.impulse, 0.0F, result.moment_b, 0.0F});
  });
}

/// Adds a block's present impulses to the sums.
template <class Block>
[[gnu::flatten]] void sum_block(const BlockRun<Block>& run, std::size_t i, ImpulseSum<float>* sums) {
  Blank<BlockImpulses> blank;
  BlockImpulses& results = blank.item;
  std::uint32_t loaded = 0;
  for_each_batch([&](int lane) {
    PairImpulses<Floats>& result = results[lane / width] = present_impulses(run.blocks[i], lane);
    loaded |= bits(largest(abs(result.impulse)) > 0.0F);
    if (run.rolling == nullptr) return;
    result.moment_a += load(run.rolling[i].moment, lane);
    result.moment_b -= load(run.rolling[i].moment, lane);
    if (!run.uses.adhesion) return;
    const PairImpulses<Floats> pull = pushes_on_bodies(run.blocks[i], lane, pulls_of<Block>(run.extras[i], lane));
    result = {result.impulse - pull.impulse, result.moment_a - pull.moment_a, result.moment_b - pull.moment_b,
              result.load};
  });
  if (loaded != 0 || run.rolling != nullptr) add_to_sums(run.blocks[i], results, sums);
}

/// Mass splitting: a pair of weight w gets the share w/W of a body whose pairs weigh W in all. This stores W/m and
/// W·I⁻¹, which `prepare` divides by each pair's w.
void split_masses(const BodyMotion<Pack>* motions, PairWeights weights, std::uint32_t count, SplitMass<float>* masses) {
  for (std::size_t first = 0; first < count; first += block_size) {
    const BodyMotion<Pack>& motion = motions[first / block_size];
    for_each_batch([&](int lane) {
      const Floats weight = load(weights.sums + first + lane);
      const Floats inverse_mass = load(motion.inverse_mass, lane);
      store_rows(masses + first + lane,
                 SplitMass<Floats>{inverse_mass * weight, load(motion.inverse_inertia, lane) * weight,
                                   select(inverse_mass > 0.0F, load(weights.counts + first + lane), Floats(0))});
    });
  }
}

/// Returns the number of bodies in each pair's cluster.
template <class Block>
Floats prepare_masses(const BlockRun<Block>& run, std::size_t i, int lane, const Preparation& preparation) {
  Block& block = run.blocks[i];
  if constexpr (!std::is_same_v<Block, RoundBlock>) {
    if (const Attitude<float>* attitudes = preparation.attitudes) {
      correct_for_attitudes(block, lane, gather(attitudes, block.a, lane), gather(attitudes, block.b, lane));
    }
  }
  const Floats share = 1.0F / load(block.phased.weight, lane);
  const auto share_of = [&](const IndexPack& bodies) {
    const SplitMass<Floats> mass = gather(preparation.masses, bodies, lane);
    return SplitMass<Floats>{mass.inverse_mass * share, mass.inverse_inertia * share, mass.company};
  };
  const SplitMass<Floats> a = share_of(block.a);
  const SplitMass<Floats> b = share_of(block.b);
  prepare_pairs(block, lane, a, b);
  if constexpr (Block::point_count > 1) {
    if (preparation.pass != nullptr) share_normal_masses(block, lane);
  }
  if (run.rolling != nullptr) {
    store(run.rolling[i].inertia, lane, rolling_inertia(a.inverse_inertia + b.inverse_inertia));
  }
  if (run.uses.adhesion) {
    renew_pulls(block, run.extras[i], lane, [&](int point) { return load(point_of(block, point).gap, lane); });
  }
  if (!preparation.has_clusters && !preparation.has_joints) return 1.0F;
  const Floats company = max(a.company, b.company);
  return preparation.has_clusters ? company : select(company == jointed_company, company, Floats(1));
}

template <class Block>
void prepare_speeds(Block& block, const PairNotes& notes, const Pack& clusters, const Preparation& preparation) {
  if (preparation.shifts == nullptr) {
    for_each_batch([&](int lane) {
      store(block.push_speed, lane, state_limit);
      store(block.phased.impact_limit, lane, no_impact);
    });
    return;
  }
  Blank<BlockImpulses> blank;
  std::uint32_t shifted = 0;
  for_each_batch([&](int lane) {
    blank.item[lane / width] =
        limit_speeds(block, lane, preparation, load(notes.restitution, lane), load(clusters, lane));
    shifted |= bits(blank.item[lane / width].load > 0.0F);
  });
  if (shifted != 0) add_to_sums(block, blank.item, preparation.shifts);
}

/// What a block needs that does not lie in it.
template <class Block>
[[gnu::always_inline]] inline void prefetch_for_preparing(const BlockRun<Block>& run, std::size_t i,
                                                          const Preparation& preparation) {
  prefetch(&run.notes[i].restitution);
  const Block& block = run.blocks[i];
  for (int lane = 0; lane < block_size; ++lane) {
    prefetch_each(preparation.masses[block.a[lane]], preparation.masses[block.b[lane]]);
    if (std::is_same_v<Block, RoundBlock> || preparation.attitudes == nullptr) continue;
    prefetch_each(preparation.attitudes[block.a[lane]], preparation.attitudes[block.b[lane]]);
  }
}

void prepare(const ContactRuns& contacts, const Preparation& preparation, ImpulseSum<float>* sums, ReadAhead& ahead) {
  for_each_layout(
      [&](int /*layout*/, const auto& run) __attribute__((flatten)) {
        constexpr std::size_t third_of_a_block = sizeof *run.blocks / 3;
        for (std::size_t i = 0; i < run.count; ++i) {
          ahead.advance(third_of_a_block);
          if (i + 2 < run.count) prefetch_for_preparing(run, i + 2, preparation);
          place_sums(contacts.first_body, contacts.body_count, run.blocks[i].a, run.blocks[i].sum_a);
          place_sums(contacts.first_body, contacts.body_count, run.blocks[i].b, run.blocks[i].sum_b);
          Pack clusters;
          for_each_batch([&](int lane) { store(clusters, lane, prepare_masses(run, i, lane, preparation)); });
          ahead.advance(third_of_a_block);
          prepare_speeds(run.blocks[i], run.notes[i], clusters, preparation);
          ahead.advance(third_of_a_block);
          sum_block(run, i, sums);
        }
      },
      contacts);
}

[[gnu::flatten]] void shift_bodies(BodyMotion<Pack>* motions, ImpulseSum<float>* shifts, std::uint32_t count) {
  for (std::size_t first = 0; first < count; first += block_size) {
    BodyMotion<Pack>& block = motions[first / block_size];
    for_each_batch([&](int lane) {
      const ImpulseSum<Floats> shift = load_rows(shifts + first + lane);
      store(block.extra_travel, lane, shift.linear * load(block.inverse_mass, lane));
      store(block.turn, lane, load(block.inverse_inertia, lane) * shift.angular);
    });
    clear_block(shifts + first);
  }
  clear_block(shifts + blocks_for(count) * block_size);
}

void sum_impulses(const ContactRuns& contacts, ImpulseSum<float>* sums) {
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        for (std::size_t i = 0; i < run.count; ++i) sum_block(run, i, sums);
      },
      contacts);
}

template <class Block>
void solve_rolling(const BlockRun<Block>& run, std::size_t i, int lane, const Vec3<Floats>& spin) {
  const Floats load_now = max(present_impulses(run.blocks[i], lane).load, Floats(0));
  const Rolling<Floats> rolling = load(run.rolling[i], lane);
  store(run.rolling[i].moment, lane,
        run.uses.twisting ? rolling_moment(rolling, spin, load_now, load(run.blocks[i].normal, lane),
                                           rolling.lever + load(run.extras[i].twisting_excess, lane))
                          : rolling_moment(rolling, spin, load_now));
}

/// Makes a's velocity relative to a support that turns, or to a belt.
template <class Block>
void take_off_surface_velocity(const BlockRun<Block>& run, std::size_t i, int lane, Prediction<Floats>& a,
                               const Prediction<Floats>& b, float substep) {
  if (run.uses.turning_support) {
    a.velocity -=
        carried_velocity(load(run.rolling[i].support_spin, lane), load(run.blocks[i].normal, lane), a, b, substep);
  }
  if (run.uses.belt) a.velocity -= load(run.extras[i].belt, lane);
}

/// A pair's points depend on each other, in a chain of instructions too long for the processor to see past. So each
/// stage of the pass is taken for this many blocks before the next.
constexpr std::size_t blocks_at_once_for(int points) { return points == 1 ? 8 : 4; }

template <bool Friction, class Block>
[[gnu::flatten, gnu::noinline]] bool pass_over(const BlockRun<Block>& list, const PassTerms& pass,
                                               const Prediction<float>* predictions, ImpulseSum<float>* sums,
                                               ReadAhead& ahead) {
  constexpr std::size_t blocks_at_once = blocks_at_once_for(Block::point_count);
  constexpr bool friction_apart = Friction && Block::point_count > 1;
  constexpr std::size_t bytes_per_stage = sizeof(Block) / (friction_apart ? 4 : 3);
  // Copies, which the compiler can see that no store changes.
  const BlockRun<Block> run = list;
  const PassTerms terms = pass;
  struct Pairs {
    decltype(relative_motion(*run.blocks, 0, {}, {})) motion;
    Vec3<Floats> spin;
  };
  Blank<Array<Array<Pairs, block_size / width>, blocks_at_once>> stage;
  bool watched = false;

  for (std::size_t first = 0; first < run.count; first += blocks_at_once) {
    const std::size_t last = first + blocks_at_once < run.count ? first + blocks_at_once : run.count;
    const auto for_each_pairs = [&](auto work) {
#pragma GCC unroll 1
      for (std::size_t i = first; i < last; ++i) {
        ahead.advance(bytes_per_stage);
        for_each_batch([&](int lane) { work(i, lane, stage.item[static_cast<int>(i - first)][lane / width]); });
      }
    };
    for_each_pairs([&](std::size_t i, int lane, Pairs& pairs) {
      const Block& block = run.blocks[i];
      Prediction<Floats> a = gather(predictions, block.a, lane);
      const Prediction<Floats> b = gather(predictions, block.b, lane);
      if (run.rolling != nullptr) {
        take_off_surface_velocity(run, i, lane, a, b, terms.substep);
        pairs.spin = a.spin - b.spin;
      }
      pairs.motion = relative_motion(block, lane, a, b);
      run.watched[i] = 0;
    });
    if (run.uses.adhesion) {
      for_each_pairs([&](std::size_t i, int lane, const Pairs& pairs) {
        Block& block = run.blocks[i];
        renew_pulls(block, run.extras[i], lane, [&](int at) { return approach_at(block, at, lane, pairs.motion).gap; });
        take_off_pulls(block, run.extras[i], lane, [](auto& point) -> auto& { return point.total; });
      });
    }
    for_each_pairs([&](std::size_t i, int lane, Pairs& pairs) {
      run.watched[i] |=
          static_cast<LaneSet>(bits(solve_pairs<Friction>(run.blocks[i], lane, terms, pairs.motion)) << lane);
    });
    if constexpr (friction_apart) {
      for_each_pairs([&](std::size_t i, int lane, Pairs& pairs) { solve_friction(run.blocks[i], lane, pairs.motion); });
    }
    if (run.rolling != nullptr) {
      for_each_pairs([&](std::size_t i, int lane, const Pairs& pairs) { solve_rolling(run, i, lane, pairs.spin); });
    }
    for (std::size_t i = first; i < last; ++i) {
      ahead.advance(bytes_per_stage);
      sum_block(run, i, sums);
      watched |= run.watched[i] != 0;
    }
  }
  return watched;
}

bool contact_pass(const ContactRuns& contacts, const PassTerms& terms, const Prediction<float>* predictions,
                  ImpulseSum<float>* sums, ReadAhead& ahead) {
  bool watched = false;
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        if (run.count == 0) return;
        watched |= contacts.friction ? pass_over<true>(run, terms, predictions, sums, ahead)
                                     : pass_over<false>(run, terms, predictions, sums, ahead);
      },
      contacts);
  return watched;
}

/// Whether no contact reads a block's bodies. Those of a kinematic body may all be in another tile.
bool flies_free(const TileBodies& bodies, std::size_t first) {
  const Pack& inverse_masses = bodies.motions[first / block_size].inverse_mass;
  return bodies.pair_counts != nullptr &&
         lanes_where([&](int lane) { return load(bodies.pair_counts + first + lane) > 0.0F; }) == 0 &&
         lanes_where([&](int lane) { return load(inverse_masses, lane) == 0.0F; }) == 0;
}

/// Semi-implicit Euler, with Σλ the sum of a body's impulses: v += h·a + Σλ/m, and then x += h·v. The spin goes
/// likewise. In flight that would be h²·a/2 too far, and cost a bouncing body energy whenever its substep changes.
template <bool Advance>
void pass_over_batch(const TileBodies& bodies, std::size_t first, int lane, bool pushed, int substeps, float substep,
                     float time) {
  BodyMotion<Pack>& block = bodies.motions[first / block_size];
  BodyMotion<Floats> body = load(block, lane);
  Screw<Floats> push{body.kick, body.spin_kick};
  Floats ahead = bodies.exact_flight ? 0.5F : 0.0F;
  if (pushed) {
    const ImpulseSum<Floats> sum = load_rows(bodies.sums + first + lane);
    push.linear += sum.linear * body.inverse_mass;
    push.angular += body.inverse_inertia * sum.angular;
    ahead = select(largest(abs(sum.linear)) + sum.joints > 0.0F, Floats(0), ahead);
  }
  const auto damped_push = [&] {
    if (bodies.decays == nullptr) return push;
    const Decay<Floats> decay = load(bodies.decays[first / block_size], lane);
    const Vec3<Floats> velocity = body.start_velocity + body.velocity_change + broadcast(bodies.frame_velocity);
    return Screw<Floats>{push.linear - velocity * decay.linear, push.angular - body.spin * decay.angular};
  };
  Screw<Floats> gain = damped_push();
  if constexpr (Advance) {
    for (int taken = 0; taken < substeps; ++taken) {
      if (taken > 0) gain = damped_push();
      body.velocity_change += gain.linear;
      body.spin += gain.angular;
      body.extra_travel += (body.velocity_change - body.kick * ahead) * substep;
      body.turn += body.spin * substep;
    }
    store(block.velocity_change, lane, body.velocity_change);
    store(block.spin, lane, body.spin);
    store(block.extra_travel, lane, body.extra_travel);
    store(block.turn, lane, body.turn);
  }
  // Adding the same gain again is the warm start of the next substep.
  store_rows(bodies.predictions + first + lane,
             Prediction<Floats>{body.start_velocity + (body.velocity_change + gain.linear), body.spin + gain.angular,
                                body.start_velocity * time + body.extra_travel, body.turn});
}

template <bool Advance>
[[gnu::flatten]] void pass_over_bodies(const TileBodies& tile, float substep, float time) {
  const TileBodies bodies = tile;
  for (std::size_t first = 0; first < bodies.count; first += block_size) {
    const int substeps = flies_free(bodies, first) ? bodies.free_substeps : 1;
    if (substeps == 0) continue;
    prefetch(bodies.motions + first / block_size + 2);
    prefetch_block(bodies.predictions + first + std::size_t{3} * block_size);
    const bool pushed = !is_clear(bodies.sums + first);
    for_each_batch([&](int lane) { pass_over_batch<Advance>(bodies, first, lane, pushed, substeps, substep, time); });
    if (pushed) clear_block(bodies.sums + first);
  }
  // The spare rows are never read, but would grow without end.
  clear_block(bodies.sums + blocks_for(bodies.count) * block_size);
}

void predict(const TileBodies& bodies) { pass_over_bodies<false>(bodies, 0, 0); }

/// 0 if it cannot move.
float mass_of(const BodyMotion<Pack>* motions, std::uint32_t body) {
  const float inverse_mass = motions[body / block_size].inverse_mass[static_cast<int>(body % block_size)];
  return inverse_mass > 0 ? 1 / inverse_mass : 0;
}

/// How much further a pair will sink.
template <class Block>
float sinking_of(const Block& block, int lane, const PairSqueeze<Pack>& found, const BodyMotion<Pack>* motions) {
  if (found.sinking_a[lane] + found.sinking_b[lane] <= 0) return 0;
  return found.sinking_a[lane] * mass_of(motions, block.a[lane]) +
         found.sinking_b[lane] * mass_of(motions, block.b[lane]);
}

float measure_squeezes(const ContactRuns& contacts, const PassTerms& terms, const Prediction<float>* predictions,
                       const BodyMotion<Pack>* motions, float least_overlap, Squeeze* squeezes) {
  Floats deepest = 0.0F;
  for_each_layout(
      [&](int /*layout*/, const auto& run) __attribute__((flatten)) {
        for (std::size_t i = 0; i < run.count; ++i) {
          const auto& block = run.blocks[i];
          PairSqueeze<Pack> found;
          const std::uint32_t squeezed = lanes_where([&](int lane) {
            const PairSqueeze<Floats> squeeze =
                squeeze_of(block, lane, terms, gather(predictions, block.a, lane), gather(predictions, block.b, lane));
            store(found, lane, squeeze);
            // Adhesion loads a contact with no force from outside, and yet stiffness mends its overlap.
            if (run.uses.adhesion) store(found.impulse, lane, squeeze.impulse - load(run.extras[i].adhesion, lane));
            deepest = max(select(squeeze.depth > least_overlap, Floats(0), squeeze.depth), deepest);
            return squeeze.depth > least_overlap || squeeze.sinking_a + squeeze.sinking_b > 0.0F;
          });
          for_each_bit(squeezed, [&](int lane) {
            const float sinking = sinking_of(block, lane, found, motions);
            const float overlap = found.overlap[lane] + sinking * found.counted[lane];
            const auto offer = [&](std::uint32_t body, std::uint32_t partner) {
              if (body - contacts.first_body >= contacts.body_count) return;
              Squeeze& worst = squeezes[body - contacts.first_body];
              worst.impulse = overlap > worst.overlap ? found.impulse[lane] : worst.impulse;
              worst.partner = overlap > worst.overlap ? partner : worst.partner;
              worst.overlap = max(overlap, worst.overlap);
              worst.blow = max(found.gain[lane] + sinking, worst.blow);
              worst.depth = max(found.depth[lane], worst.depth);
            };
            offer(block.a[lane], block.b[lane]);
            offer(block.b[lane], block.a[lane]);
          });
        }
      },
      contacts);
  return abs(least_lane(-deepest));
}

void finish(const ContactRuns& contacts) {
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        for (std::size_t i = 0; i < run.count; ++i) {
          for_each_batch([&](int lane) {
            if (run.uses.adhesion)
              take_off_pulls(run.blocks[i], run.extras[i], lane, [](auto& point) -> auto& { return point.impulse; });
            finish_pairs(run.blocks[i], lane);
          });
        }
      },
      contacts);
}

}  // namespace

extern constinit const AveragedKernels averaged_kernels{split_masses,           prepare,          shift_bodies,
                                                        sum_impulses,           contact_pass,     predict,
                                                        pass_over_bodies<true>, measure_squeezes, finish};

}  // namespace throng::detail::THRONG_TARGET
