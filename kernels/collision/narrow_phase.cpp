// The tables of the narrow phase. The loops are in pair_loops.hpp, and each pairing has a header of its own.
#include "kernels/collision/narrow_phase.hpp"

#include "core/target.hpp"
#include "kernels/collision/box_box.hpp"
#include "kernels/collision/pair_loops.hpp"
#include "kernels/collision/pair_rows.hpp"
#include "kernels/collision/planes.hpp"
#include "kernels/collision/round_box.hpp"
#include "kernels/collision/round_pairs.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// For shapes that their collider's rows describe in full.
struct RowReader {
  const NarrowPhaseInput& input;

  template <class Pairing>
  [[nodiscard]] Pair<Floats> read(const PairBlock& pairs, int lane) const {
    return load_pair<Pairing>(input, pairs, lane);
  }
};

template <class Pairing>
void collide(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks, Manifold<Pack>* manifolds) {
  const RowReader reader{input};
  collide_pairs<Pairing>(reader, input, pairs, blocks, manifolds);
}

template <class Pairing>
void sweep(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks, Pack* times) {
  const RowReader reader{input};
  sweep_pairs<Pairing>(reader, input.dt, pairs, blocks, times);
}

/// Spheres need no search, so every pair gets the normal that it will have when it meets.
[[gnu::flatten]] void collide_spheres(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks,
                                      Manifold<Pack>* manifolds) {
  const Floats dt = input.dt;
  const Bools midway = Floats(input.midway_normals ? 1.0F : 0.0F) > 0.0F;
  for (std::size_t block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < block_size; lane += width) {
      const Collider<Floats> a = gather(input.colliders, pairs[block].a, lane);
      const Collider<Floats> b = gather(input.colliders, pairs[block].b, lane);
      const Vec3<Floats> offset = offset_between(a, b);
      const Vec3<Floats> velocity = a.velocity - b.velocity;
      const Floats radii = a.radius + b.radius;
      Manifold<Floats> manifold{};
      manifold.size = min(a.size, b.size);

      const Floats start = length(offset);
      const Bools rides = rides_round(offset, start, velocity * dt, radii, manifold.size) && midway;
      const Vec3<Floats> meeting =
          select(rides, offset + velocity * (dt * 0.5F), offset_at_meeting(offset, velocity, radii, dt));
      const Floats distance = length(meeting);
      manifold.normal = meeting * (1.0F / max(distance, Floats(tiny)));
      const Bools coincide = distance < manifold.size * tuning::coincidence;
      if (any(coincide)) {
        // Two points that meet head on keep the direction that they came from.
        const Vec3<Floats> direction =
            select(start < manifold.size * tuning::coincidence, arbitrary_direction(pairs[block], lane),
                   offset / max(start, Floats(tiny)));
        manifold.normal = select(coincide, direction, manifold.normal);
      }

      const Floats gap = select(rides, start, dot(offset, manifold.normal)) - radii;
      manifold.points[0].gap = select(dot(offset, offset) > square(radii), max(gap, Floats(0)), gap);
      manifold.least_gap = manifold.points[0].gap + min(dot(velocity, manifold.normal), Floats(0)) * dt;
      manifold.count = select(manifold.least_gap < a.margin + b.margin, Floats(1), Floats(0));
      manifold.arm_a = manifold.normal * -a.radius;
      manifold.arm_b = manifold.normal * b.radius;
      store_manifold<1>(manifolds[block], lane, manifold);
    }
  }
}

[[gnu::flatten]] void sweep_spheres(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks,
                                    Pack* times) {
  for (std::size_t block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < block_size; lane += width) {
      const Collider<Floats> a = gather(input.colliders, pairs[block].a, lane);
      const Collider<Floats> b = gather(input.colliders, pairs[block].b, lane);
      store(times[block], lane,
            sphere_time_of_impact(offset_between(a, b), a.velocity - b.velocity, a.radius + b.radius));
    }
  }
}

consteval NarrowPhaseKernels all_pairings() {
  NarrowPhaseKernels kernels{};
  const auto enter = [&]<class... Pairing>() {
    ((kernels.collide[static_cast<int>(Pairing::a)][static_cast<int>(Pairing::b)] = collide<Pairing>), ...);
    ((kernels.sweep[static_cast<int>(Pairing::a)][static_cast<int>(Pairing::b)] = sweep<Pairing>), ...);
  };
  enter.operator()<SphereCapsule, SphereBox, SpherePlane, CapsuleCapsule, CapsuleBox, CapsulePlane, BoxBox, BoxPlane>();
  const auto enter_hulls = [&]<ShapeKind B, ShapeKind... A>() {
    ((kernels.collide[static_cast<int>(A)][static_cast<int>(B)] = HullKernels<A, B>::collide), ...);
    ((kernels.sweep[static_cast<int>(A)][static_cast<int>(B)] = HullKernels<A, B>::sweep), ...);
  };
  enter_hulls.operator()<ShapeKind::hull, ShapeKind::sphere, ShapeKind::capsule, ShapeKind::box, ShapeKind::hull>();
  enter_hulls.operator()<ShapeKind::plane, ShapeKind::hull>();
  kernels.collide[0][0] = collide_spheres;
  kernels.sweep[0][0] = sweep_spheres;
  return kernels;
}

}  // namespace

extern constinit const NarrowPhaseKernels narrow_phase_kernels = all_pairings();

}  // namespace throng::detail::THRONG_TARGET
