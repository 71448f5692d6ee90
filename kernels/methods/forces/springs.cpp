#include "kernels/methods/forces/springs.hpp"

#include "core/target.hpp"
#include "kernels/averaged/patch_contact.hpp"
#include "kernels/methods/forces/step_limits.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// Sets each point's impulse along the normal to `law(point, approach, old impulse)`. Each sees what the earlier ones
/// did.
template <int Points, class Law>
void push_in_turn(PatchBlock<Points>& block, int lane, PatchMotion& motion, Law law) {
  Array<Floats, Points> changes{};
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    PatchPoint<Pack>& point = block.points[i];
    Approach<Floats> approach = approach_at(block, i, lane, motion);
    if constexpr (Points > 1) {
#pragma GCC unroll 4
      for (int j = 0; j < i; ++j) approach.velocity += load(block.response.opening(i, j), lane) * changes[j];
    }
    const Floats old = load(point.impulse.x, lane);
    const Floats push = law(point, approach, old);
    changes[i] = push - old;
    store(point.impulse.x, lane, push);
    store(point.total.x, lane, load(point.total.x, lane) + push);
  }
  add_sliding(block, lane, changes, motion);
}

void predict(BodyMotion<Pack>* motions, std::uint32_t count, float time, float kicks, Prediction<float>* predictions) {
  for (std::size_t first = 0; first < count; first += block_size) {
    BodyMotion<Pack>& block = motions[first / block_size];
    for_each_batch([&](int lane) {
      const Vec3<Floats> velocity = load(block.start_velocity, lane);
      const Vec3<Floats> spin = load(block.start_spin, lane);
      store(block.turn, lane, spin * time);
      store_rows(predictions + first + lane,
                 Prediction<Floats>{velocity + load(block.kick, lane) * kicks,
                                    spin + load(block.spin_kick, lane) * kicks, velocity * time, spin * time});
    });
  }
}

template <bool Barrier>
SpringLimits find_limits_with(const ContactRuns& contacts, const SpringLaw& law, const LimitTerms& terms,
                              const SplitMass<float>* masses, const Prediction<float>* predictions) {
  LimitFinder<Barrier> finder(law, terms);
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        for (std::size_t i = 0; i < run.count; ++i) {
          for_each_batch([&](int lane) { finder.add(run.blocks[i], run.notes[i], lane, masses, predictions); });
        }
      },
      contacts);
  return finder.limits();
}

SpringLimits find_limits(const ContactRuns& contacts, const SpringLaw& law, const LimitTerms& terms,
                         const SplitMass<float>* masses, const Prediction<float>* predictions) {
  return (law.barrier ? find_limits_with<true> : find_limits_with<false>)(contacts, law, terms, masses, predictions);
}

void scale(Vec3<Pack>& vectors, float share) {
  for_each_batch([&](int lane) { store(vectors, lane, load(vectors, lane) * share); });
}

/// A decay is g/(1 + g), where g = x + x²/2 and x is the damping rate times the time. This solves for x, and scales it.
void scale_decays(Pack& decays, float share) {
  for_each_batch([&](int lane) {
    const Floats growth = load(decays, lane) / max(1.0F - load(decays, lane), Floats(1e-12F));
    const Floats x = (growth + growth) / (1.0F + sqrt(1.0F + growth + growth)) * share;
    const Floats part = x * (1.0F + x * 0.5F);
    store(decays, lane, part / (1.0F + part));
  });
}

void scale_to_substep(const ContactRuns& contacts, BodyMotion<Pack>* motions, Decay<Pack>* decays, float share) {
  for (std::size_t i = 0; i < blocks_for(contacts.body_count); ++i) {
    scale(motions[i].kick, share);
    scale(motions[i].spin_kick, share);
    if (decays == nullptr) continue;
    scale_decays(decays[i].linear, share);
    scale_decays(decays[i].angular, share);
  }
  for_each_layout(
      [&]<class Block>(int /*layout*/, const BlockRun<Block>& run) {
        for (std::size_t i = 0; i < run.count; ++i) {
          for (int point = 0; point < Block::point_count; ++point) scale(point_of(run.blocks[i], point).impulse, share);
          if (run.rolling != nullptr) scale(run.rolling[i].moment, share);
        }
      },
      contacts);
}

/// Sets a pair's impulses. `push(approach, old, mass)` is the normal law.
/// Friction is that of the averaged method: a step against the slip, clamped to the cone of the new normal impulse.
template <class Push>
void solve_pair(RoundBlock& block, int lane, const RoundMotion& motion, Push push) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> old = load(block.impulse, lane);
  const Floats old_push = dot(old, normal);
  const Floats new_push = push(motion.approach, old_push, load(block.normal_mass, lane));
  const Vec3<Floats> impulse =
      normal * new_push + coulomb_friction(load(block.grip, lane), old - normal * old_push, motion.slip,
                                           load(block.tangent_mass, lane), new_push);
  store(block.impulse, lane, impulse);
  store(block.total, lane, load(block.total, lane) + impulse);
}

template <int Points, class Push>
void solve_pair(PatchBlock<Points>& block, int lane, PatchMotion motion, Push push) {
  push_in_turn(block, lane, motion, [&](const PatchPoint<Pack>& point, const Approach<Floats>& approach, Floats old) {
    return push(approach, old, load(point.normal_mass, lane));
  });
  solve_friction(block, lane, motion);
}

template <bool Barrier, class Block>
[[gnu::flatten, gnu::noinline]] void pass_over(const BlockRun<Block> run, const SpringLaw law, float substep,
                                               const Prediction<float>* predictions) {
  for (std::size_t i = 0; i < run.count; ++i) {
    Block& block = run.blocks[i];
    if (i + 1 < run.count) prefetch(&block + 1);
    for_each_batch([&](int lane) {
      Prediction<Floats> a = gather(predictions, block.a, lane);
      const Prediction<Floats> b = gather(predictions, block.b, lane);
      if (run.rolling != nullptr) {
        a.velocity -=
            carried_velocity(load(run.rolling[i].support_spin, lane), load(block.normal, lane), a, b, substep);
      }
      const Spring<Floats, Barrier> spring(law, load(block.phased.spring_coefficient, lane),
                                           load(block.grip.speed_scale, lane));
      const Floats restitution = load(run.notes[i].restitution, lane);
      const Floats impact_speed = load(block.grip.speed_scale, lane) * tuning::bounce_speed;
      Floats steady_push = 0.0F;  // As in the other methods, an impact has no rolling friction.
      solve_pair(block, lane, relative_motion(block, lane, a, b),
                 [&](const Approach<Floats>& approach, Floats old, Floats mass) {
                   const Floats push = spring.impulse(approach, old, mass, restitution, substep);
                   steady_push += select(abs(approach.velocity) < impact_speed, push, Floats(0));
                   return push;
                 });
      if (run.rolling == nullptr) return;
      store(run.rolling[i].moment, lane, rolling_moment(load(run.rolling[i], lane), a.spin - b.spin, steady_push));
    });
  }
}

void contact_pass(const ContactRuns& contacts, const SpringLaw& law, float substep,
                  const Prediction<float>* predictions) {
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        if (run.count == 0) return;
        law.barrier ? pass_over<true>(run, law, substep, predictions)
                    : pass_over<false>(run, law, substep, predictions);
      },
      contacts);
}

}  // namespace

extern constinit const SpringKernels spring_kernels{predict, find_limits, scale_to_substep, contact_pass};

}  // namespace throng::detail::THRONG_TARGET
