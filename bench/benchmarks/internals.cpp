// The sizes of the engine's rows, and the narrow phase, which no phase of a step times on its own.
#include "bench/benchmarks/internals.hpp"

#include <array>
#include <cmath>
#include <span>

#include "bench/common/random.hpp"
#include "bench/scenes/rocks.hpp"
#include "kernels/collision/narrow_phase.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "kernels/thrusters/thrusters.hpp"
#include "soa/bounds.hpp"
#include "soa/contact_blocks.hpp"
#include "soa/hull_rows.hpp"
#include "soa/joint_blocks.hpp"
#include "soa/motion.hpp"
#include "soa/plane_rows.hpp"

namespace throng::detail {
namespace {

using bench::Random;
using bench::State;
using bench::Work;

constexpr std::array<std::string_view, shape_kinds> kind_names{"sphere", "capsule", "box", "hull", "", "", "", "plane"};

/// Pairs of shapes about 1 m across, turned at random, that are slow and near enough for most to touch.
struct Pairs {
  std::vector<Collider<float>> colliders;
  std::vector<ColliderFrame<float>> frames;
  std::vector<const Geometry*> geometry;
  std::vector<PairBlock> blocks;
  std::vector<Hull> rocks;

  Pairs(ShapeKind a, ShapeKind b, std::size_t count) : blocks(blocks_for(count)) {
    // More than a branch predictor can learn. The rest are copies, which are quicker to make.
    constexpr std::size_t distinct = 8192;
    Random random(1);
    if (a == ShapeKind::hull || b == ShapeKind::hull) rocks = bench::random_rocks(random);
    geometry.reserve(2 * count);
    colliders.reserve(2 * count);
    frames.reserve(2 * count);
    for (std::uint32_t pair = 0; pair < count; ++pair) {
      if (pair < distinct) {
        const Vec3d direction = random.direction();
        add(a, direction, random);
        add(b, -direction, random);
      } else {
        for (const std::size_t row : {2 * (pair - distinct), 2 * (pair - distinct) + 1}) {
          colliders.push_back(colliders[row]);
          frames.push_back(frames[row]);
          geometry.push_back(geometry[row]);
        }
      }
      blocks[pair / block_size].a.lanes[pair % block_size] = 2 * pair;
      blocks[pair / block_size].b.lanes[pair % block_size] = 2 * pair + 1;
    }
  }

  /// Adds a shape on one side of the origin, which it just covers.
  void add(ShapeKind kind, const Vec3d& side, Random& random) {
    if (kind == ShapeKind::hull) {
      add_rock(side, random);
      return;
    }
    geometry.push_back(nullptr);
    if (kind == ShapeKind::plane) {
      colliders.push_back(plane_rows(-side, 0).collider);
      frames.push_back(plane_rows(-side, 0).frame);
      return;
    }
    const double radius = kind == ShapeKind::sphere ? 0.5 : kind == ShapeKind::capsule ? 0.3 : 0;
    const Vec3d half = kind == ShapeKind::box ? random.in_cube(0.3, 0.5) : Vec3d{0, 0.5 - radius, 0};
    const Quatd orientation = random.rotation();
    const Vec3d local = abs(rotate(conjugate(orientation), side));
    const double depth =
        radius + (kind == ShapeKind::box ? 1 / largest(Vec3d{local.x / half.x, local.y / half.y, local.z / half.z})
                                         : half.y * std::pow(local.y, 4));

    Collider<float>& collider = colliders.emplace_back();
    collider.coarse = cast<float>(side * (depth * random.between(0.98, 1.02)));
    collider.radius = static_cast<float>(radius);
    collider.size = static_cast<float>(smallest(half) + radius);
    collider.margin = 0.01F * collider.size;
    ColliderFrame<float>& frame = frames.emplace_back();
    frame.orientation = cast<float>(orientation);
    frame.half = cast<float>(half);
    frame.reach = length(frame.half);
  }

  /// Rocks meet at their bumps, so each stands a little clear of the origin.
  void add_rock(const Vec3d& side, Random& random) {
    const auto& rock = static_cast<const HullRows&>(geometry_of(rocks[random.below(rocks.size())]));
    const Quatf orientation = cast<float>(random.rotation());
    const Vec3f local = rotate(conjugate(orientation), cast<float>(-side));
    float depth = rock.reach;
    for (const HullPlane<float>& face : std::span(rock.planes, static_cast<std::size_t>(rock.face_count))) {
      if (dot(face.normal, local) > 0) depth = min(depth, face.offset / dot(face.normal, local));
    }
    const Vec3f position = cast<float>(side * (depth * random.between(1, 1.08)));
    colliders.push_back({position, 0, {}, rock.size, {}, 0.01F * rock.size});
    frames.push_back({orientation, rock.half, rock.reach, {}, 0});
    geometry.push_back(&rock);
  }
};

void time_narrow_phase(State& state, int a, int b, Isa isa, std::size_t count) {
  const Pairs pairs(static_cast<ShapeKind>(a), static_cast<ShapeKind>(b), count);
  const NarrowPhaseInput input{pairs.colliders.data(), pairs.frames.data(), 1.0F / 60, pairs.geometry.data()};
  const NarrowPhaseKernels::Collide collide = kernels_for(isa).narrow_phase.collide[a][b];
  // As in a step, manifolds are made a few blocks at a time, in a buffer that stays in cache.
  std::vector<Manifold<Pack>> manifolds(16);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t first = 0; first < pairs.blocks.size(); first += manifolds.size()) {
      collide(input, &pairs.blocks[first], std::min(manifolds.size(), pairs.blocks.size() - first), manifolds.data());
    }
  }
  const double frames = (a > 0 ? 1 : 0) + (b > 0 ? 1 : 0);
  const double bytes = 2 * (sizeof(std::uint32_t) + sizeof(Collider<float>)) + frames * sizeof(ColliderFrame<float>);
  bench::report(state, Work{.bytes = bytes, .operations = b == 0 ? 79.0 : 0.0} * count);
}

/// A contact pass reads a block, and writes each point's impulse, total and transient.
template <class Block>
constexpr Work pair_work(double operations) {
  return {.bytes = double{sizeof(Block)} / block_size + Block::point_count * 7 * sizeof(float),
          .operations = operations};
}

constexpr double leaf_bytes = double{sizeof(Leaf)} / block_size;
constexpr double pose_bytes = 6 * sizeof(double) + 10 * sizeof(float);  // With angular momentum.
constexpr double shape_bytes = 8 * sizeof(float);                       // With mass and inertia.
constexpr double point_joint_bytes =                                    // With one link.
    double{sizeof(JointBlock)} / block_size + sizeof(LinkRow<float>) + 2 * sizeof(ImpulseSum<float>);

// The operations were counted in the AVX-512 machine code, less those of rolling friction and damping.
constexpr bench::KernelWork work{
    .round_pair = pair_work<RoundBlock>(135),
    .corner_pair = pair_work<PatchBlock<1>>(195),
    .face_pair = pair_work<PatchBlock<4>>(425),
    .point_joint = {.bytes = point_joint_bytes},
    .other_joint = {.bytes = point_joint_bytes + double{sizeof(JointExtras)} / block_size + sizeof(LinkInertia<float>)},
    .body_pass = {.bytes = sizeof(BodyMotion<float>) + 2 * sizeof(Prediction<float>), .operations = 57},
    .integration = {.bytes = sizeof(BodyMotion<float>) + shape_bytes + 2 * pose_bytes},
    .bounds = {.bytes = pose_bytes + shape_bytes + sizeof(Collider<float>) + sizeof(ColliderFrame<float>) + leaf_bytes},
    .pair_search = {.bytes = leaf_bytes + 3.0 * sizeof(PairBlock) / block_size},  // With three pairs to a body.
    .thrusters = {.bytes = sizeof(Helm<float>) + sizeof(Authority<float>)},
};

}  // namespace
}  // namespace throng::detail

namespace throng::bench {

const KernelWork& kernel_work() { return detail::work; }

void add_narrow_phase() {
  for (int a = 0; a < static_cast<int>(detail::ShapeKind::plane); ++a) {
    for (int b = a; b < detail::shape_kinds; ++b) {
      if (detail::kernels_for(Isa::scalar).narrow_phase.collide[a][b] == nullptr) continue;
      const auto name_of = [](int kind) { return std::string(detail::kind_names.at(static_cast<std::size_t>(kind))); };
      for (const std::size_t count : {1U << 10U, 1U << 19U}) {
        // Memory does not limit hulls, and so many would take the scalar build seconds.
        if (count > 1U << 10U && (name_of(a) == "hull" || name_of(b) == "hull")) continue;
        for (const Isa isa : available_isas()) {
          add_repeated(path({"kernel", name_of(a) + "_" + name_of(b), to_string(isa), std::to_string(count)}),
                       [=](State& state) { detail::time_narrow_phase(state, a, b, isa, count); });
        }
      }
    }
  }
}

}  // namespace throng::bench
