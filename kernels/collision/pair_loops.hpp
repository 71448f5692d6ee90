// The loops of the narrow phase. Each pairing brings its own geometry.
//
// A pair is first separated along its best axis, which rejects it if the step cannot close that gap. A slow pair then
// gets its manifold from the present poses. A fast one waits until a register's worth have gathered, and gets its
// manifold from the poses in which it meets. A pair that only slides over an internal edge gets none.
#pragma once

#include "core/target.hpp"
#include "kernels/collision/internal_edges.hpp"
#include "kernels/collision/manifold.hpp"
#include "kernels/collision/narrow_phase.hpp"
#include "kernels/collision/pair_queue.hpp"
#include "kernels/collision/slender.hpp"
#include "kernels/collision/time_of_impact.hpp"

namespace throng::detail::THRONG_TARGET {

template <class Pairing>
inline constexpr int points_of = sizeof(Pairing::patch(Pair<Floats>{}, {})) / sizeof(SurfacePoint<Floats>);

/// The leading fields of a manifold, which are all that one of so many points uses.
constexpr int fields_for(int points) {
  return field_count<Manifold> - (max_points - points) * field_count<ManifoldPoint>;
}

template <int Points>
void store_manifold(Manifold<Pack>& block, int lane, const Manifold<Floats>& manifold) {
  store(block.count, lane, manifold.count);
  store(block.size, lane, manifold.size);
  store(block.least_gap, lane, manifold.least_gap);
  store(block.normal, lane, manifold.normal);
  store(block.arm_a, lane, manifold.arm_a);
  store(block.arm_b, lane, manifold.arm_b);
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) store(block.points[i], lane, manifold.points[i]);
}

/// One call of the narrow phase.
template <class Pairing, class Reader>
class PairLoop {
 public:
  PairLoop(Reader& reader, const NarrowPhaseInput& input, const PairBlock* pairs, Manifold<Pack>* manifolds)
      : reader_(reader),
        dt_(input.dt),
        fall_(length(input.fall)),
        axes_(input.axes),
        pairs_(pairs),
        manifolds_(manifolds) {}

  void run(std::size_t blocks) {
    for (std::size_t block = 0; block < blocks; ++block) {
      for (int lane = 0; lane < block_size; lane += width) classify(block, lane);
    }
    if (queues_slow && !slow_.empty()) collide_slow();
    if (may_be_fast && !fast_.empty()) collide_fast();
  }

 private:
  static constexpr int points = points_of<Pairing>;

  static constexpr bool keeps_axes = Pairing::a == ShapeKind::hull && Pairing::b == ShapeKind::hull;

  static constexpr bool may_be_fast = has_corners_or_ends(Pairing::a) || has_corners_or_ends(Pairing::b);

  /// Whether a patch costs so much more than copying that the slow pairs of a sparse register should queue too.
  static constexpr bool queues_slow = width > 1 && points > 1 && has_corners(Pairing::b);

  Pair<Floats> read(const PairBlock& pairs, int lane) { return reader_.template read<Pairing>(pairs, lane); }

  void classify(std::size_t block, int lane) {
    const Floats dt = dt_;
    Pair<Floats> pair = read(pairs_[block], lane);
    if (keeps_axes && axes_ != nullptr) pair.last_normal = load(axes_[block].normal, lane);
    Separation<Floats> separation = Pairing::separation(pair);
    if (keeps_axes && axes_ != nullptr)
      store(axes_[block], lane, SeparatingAxis<Floats>{separation.normal, separation.gap});
    const Floats swing = rim_speed<Pairing::a>(pair.a) + rim_speed<Pairing::b>(pair.b);
    const Floats closing = max(swing - dot(pair.velocity, separation.normal), Floats(0));
    Bools near = separation.gap - closing * dt < pair.margin;

    // No motion in a straight line changes a plane's normal or the points that reach it first.
    const Floats speed = Pairing::b == ShapeKind::plane ? swing : swing + length(pair.velocity);
    Bools fast = near && separation.gap > pair.tolerance() && speed * dt > pair.size * tuning::fast_pair_travel;
    if constexpr (has_corners(Pairing::b)) {
      const Bools moves = near && speed * dt > pair.size * tuning::least_slide;
      if (any(moves)) {
        const InternalEdge<Floats> internal_edge =
            find_internal_edge<Pairing>(pair, separation.normal, swing, dt, fall_, moves);
        separation.normal = internal_edge.normal;
        near = near && !internal_edge.beside_face;
        fast = fast && near && !internal_edge.on_face;
      }
    }
    const Bools slow = near && !fast;

    Pack& count = manifolds_[block].count;
    store(count, lane, 0.0F);
    if (queues_slow && __builtin_popcount(bits(slow)) < width * tuning::dense_register_quarters / 4) {
      Separation<Pack> found;
      store(found, 0, separation);
      for_each_bit(bits(slow), [&](int i) {
        copy_lane(found, i, separations_, slow_.size(), field_count<Separation>);
        slow_.add(pairs_, block, lane + i);
        if (slow_.full()) collide_slow();
      });
    } else if (any(slow)) {
      store_manifold<points>(manifolds_[block], lane, describe_now(pair, separation));
      store(count, lane, select(slow, load(count, lane), Floats(0)));
    }
    if constexpr (!may_be_fast) return;
    Blank<Vec3<Pack>> normals;
    if (keeps_axes) store(normals.item, 0, separation.normal);
    for_each_bit(bits(fast), [&](int i) {
      if (keeps_axes) copy_lane(normals.item, i, fast_normals_, fast_.size(), 3);
      fast_.add(pairs_, block, lane + i);
      if (fast_.full()) collide_fast();
    });
  }

  [[gnu::noinline, gnu::flatten]] void collide_slow() {
    deliver(slow_, describe_now(read(slow_.padded_pairs(), 0), load(separations_, 0)));
  }

  [[gnu::noinline, gnu::flatten]] void collide_fast() {
    const Floats dt = dt_;
    Pair<Floats> pair = read(fast_.padded_pairs(), 0);
    if (keeps_axes) pair.last_normal = load(fast_normals_, 0);
    Advancement<Floats> met = advance_to_impact<Pairing>(pair, dt);
    Patch<Floats, points> patch = Pairing::patch(met.pair, met.separation);
    turn_arms_back<Pairing>(met.pair, met.separation, patch, met.time);
    const PatchTime<Floats> moment{met.time, dt - met.time, max(met.separation.gap, Floats(0))};
    deliver(fast_, make_manifold<Pairing>(met.pair, met.separation.normal, patch, moment));
  }

  [[nodiscard]] Manifold<Floats> describe_now(const Pair<Floats>& pair, const Separation<Floats>& separation) const {
    return make_manifold<Pairing>(pair, separation.normal, Pairing::patch(pair, separation), {0.0F, dt_, -never});
  }

  void deliver(PairQueue& queue, const Manifold<Floats>& manifold) {
    Manifold<Pack> found;
    store_manifold<points>(found, 0, manifold);
    queue.empty_into(manifolds_, found, fields_for(points));
  }

  Reader& reader_;
  float dt_, fall_;
  SeparatingAxis<Pack>* axes_;
  const PairBlock* pairs_;
  Manifold<Pack>* manifolds_;
  PairQueue slow_, fast_;
  Separation<Pack> separations_{};  ///< Of the pairs in `slow_`.
  Vec3<Pack> fast_normals_{};
};

/// `NarrowPhaseKernels::Collide` for one pairing. The reader makes a `Pair` from a register's worth of rows.
template <class Pairing, class Reader>
[[gnu::noinline, gnu::flatten]] void collide_pairs(Reader& reader, const NarrowPhaseInput& input,
                                                   const PairBlock* pairs, std::size_t blocks,
                                                   Manifold<Pack>* manifolds) {
  PairLoop<Pairing, Reader>(reader, input, pairs, manifolds).run(blocks);
}

/// `NarrowPhaseKernels::Sweep` for one pairing.
template <class Pairing, class Reader>
[[gnu::noinline, gnu::flatten]] void sweep_pairs(Reader& reader, float dt, const PairBlock* pairs, std::size_t blocks,
                                                 Pack* times) {
  for (std::size_t block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < block_size; lane += width) {
      const Pair<Floats> pair = reader.template read<Pairing>(pairs[block], lane);
      store(times[block], lane, advance_to_impact<Pairing>(pair, Floats(dt)).time_of_impact);
    }
  }
}

/// The loops of any convex `A` against a hull, and of a hull against a plane. hulls/hull_pairs.cpp compiles them.
template <ShapeKind A, ShapeKind B>
struct HullKernels {
  static void collide(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks,
                      Manifold<Pack>* manifolds);
  static void sweep(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks, Pack* times);
};

}  // namespace throng::detail::THRONG_TARGET
