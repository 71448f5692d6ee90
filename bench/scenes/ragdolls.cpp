// A rain of ragdolls on hills. The kind of scene is that of Box3D's "rain" benchmark.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "bench/scenes/builder.hpp"
#include "bench/scenes/hills.hpp"

namespace throng::bench {
namespace {

/// A capsule, and the joint that holds it to an earlier bone. In metres, for a figure that stands on the origin and
/// faces along z. Its pose is relaxed, since cones are centred on it and springs pull towards it.
struct Bone {
  Vec3d from, to;  ///< The ends of the capsule's segment.
  double radius = 0;
  std::size_t parent = 0;
  Vec3d anchor{};
  Vec3d axis{};
  std::optional<double> cone{};  ///< A hinge has none.
  JointLimits limits{};
  double friction = 0;  ///< N m
};

constexpr std::size_t pelvis = 0, belly = 1, chest = 2, left_thigh = 4, right_thigh = 9;
constexpr std::size_t trunk_bones = 4, side_bones = 5, figure_bones = trunk_bones + 2 * side_bones;
using Skeleton = std::array<Bone, figure_bones>;

/// A leg, a foot and an arm. `side` is 1 for the left and -1 for the right.
constexpr std::array<Bone, side_bones> limbs_of(double side) {
  const std::size_t thigh = side > 0 ? left_thigh : right_thigh;
  const auto at = [side](double x, double y, double z) { return Vec3d{side * x, y, z}; };
  const Vec3d hip = at(0.07, 0.9, 0);
  const Vec3d knee = at(0.14, 0.5, 0.08);
  const Vec3d ankle = at(0.21, 0.1, 0);
  const Vec3d shoulder = at(0.22, 1.42, 0);
  const Vec3d elbow = at(0.44, 1.23, 0);
  const Vec3d hand = at(0.66, 1.04, 0.2);
  const Vec3d femur = knee - hip;
  const Vec3d tibia = ankle - knee;
  const Vec3d humerus = elbow - shoulder;
  const Vec3d ulna = hand - elbow;
  // A hinge's axis is across both of its bones, so that a positive angle bends it further.
  return {{
      {hip + femur * 0.1, knee - femur * 0.12, 0.08, pelvis, hip, femur, 0.9, {-0.5, 0.5}, 3},
      {knee + tibia * 0.1, ankle - tibia * 0.1, 0.053, thigh, knee, cross(femur, tibia), {}, {-0.35, 1.8}, 1.5},
      {at(0.21, 0.04, -0.01), at(0.23, 0.04, 0.15), 0.04, thigh + 1, ankle, tibia, 0.5, {-0.3, 0.3}, 0.4},
      {shoulder + humerus * 0.1, elbow - humerus * 0.12, 0.047, chest, shoulder, humerus, 1.3, {-0.9, 0.9}, 1},
      {elbow + ulna * 0.1, hand, 0.04, thigh + 3, elbow, cross(humerus, ulna), {}, {-0.55, 1.7}, 0.5},
  }};
}

/// 1.75 m tall, and 71 kg at the density of water.
constexpr Skeleton make_figure() {
  constexpr Vec3d upwards{0, 1, 0};
  Skeleton bones{{
      {{-0.06, 0.98, 0}, {0.06, 0.98, 0}, 0.105},
      {{-0.05, 1.15, 0}, {0.05, 1.15, 0}, 0.105, pelvis, {0, 1.06, 0}, upwards, 0.45, {-0.35, 0.35}, 3},
      {{-0.07, 1.35, 0}, {0.07, 1.35, 0}, 0.125, belly, {0, 1.24, 0}, upwards, 0.4, {-0.35, 0.35}, 3},
      {{0, 1.6, 0.01}, {0, 1.66, 0.01}, 0.09, chest, {0, 1.49, 0}, upwards, 0.6, {-0.9, 0.9}, 1},
  }};
  std::ranges::copy(limbs_of(1), bones.begin() + left_thigh);
  std::ranges::copy(limbs_of(-1), bones.begin() + right_thigh);
  return bones;
}

/// The first `bones` bones of a figure, whose middle is at the pose.
void add_ragdoll(SceneBuilder& scene, std::size_t bones, const Pose& pose) {
  static constexpr Skeleton figure = make_figure();
  const auto placed = [&](const Vec3d& point) {
    return pose.position + rotate(pose.orientation, point - Vec3d{0, 0.9, 0});
  };
  std::array<BodyId, figure_bones> ids{};
  for (std::size_t i = 0; i < bones; ++i) {
    const Bone& bone = figure.at(i);
    const Vec3d along = bone.to.y < bone.from.y ? bone.from - bone.to : bone.to - bone.from;
    const double span = std::sqrt(dot(along, along));
    ids.at(i) = scene.add({.shape = Capsule{bone.radius, span / 2},
                           .position = placed((bone.from + bone.to) / 2),
                           .orientation = pose.orientation * Quatd{span + along.y, along.z, 0, -along.x}});
    if (i == pelvis) continue;
    scene.add_joint({.kind = bone.cone ? JointKind::ball : JointKind::hinge,
                     .a = ids.at(i),
                     .b = ids.at(bone.parent),
                     .anchor = placed(bone.anchor),
                     .axis = rotate(pose.orientation, bone.axis),
                     .limits = bone.limits,
                     .cone = bone.cone,
                     .spring = Spring{.frequency = 1, .damping_ratio = 0.7},
                     .friction = bone.friction});
  }
  // The thighs overlap at the top.
  if (bones > right_thigh) scene.keep_from_colliding(ids[left_thigh], ids[right_thigh]);
}

}  // namespace

void build_ragdolls(SceneBuilder& scene, std::size_t bodies) {
  constexpr std::size_t per_heap = 4;
  constexpr double heap_pitch = 5;  // m
  constexpr double headroom = 2.5;  // m between figures, each of which fits in a ball of 2 m
  const std::size_t figures = (bodies + figure_bones - 1) / figure_bones;
  const std::size_t side = least_size_for(figures, [](std::size_t n) { return n * n * per_heap; });
  Random& random = scene.random();
  Vec3d lowest;
  for (std::size_t i = 0; i < figures; ++i) {
    if (i % per_heap == 0) {
      const std::size_t heap = i / per_heap;
      lowest = {centred(heap % side, side, heap_pitch), 0, centred(heap / side, side, heap_pitch)};
      lowest.y = random.between(2, 6) - depth_of_hills(lowest.x, lowest.z);
    }
    const Vec3d aside{random.between(-0.5, 0.5), static_cast<double>(i % per_heap) * headroom,
                      random.between(-0.5, 0.5)};
    add_ragdoll(scene, std::min(figure_bones, bodies - i * figure_bones), {lowest + aside, random.rotation()});
  }
  constexpr double rim = 2;  // m
  scene.add({.shape = basin(static_cast<double>(side) * heap_pitch + 4, rim), .motion = Motion::fixed});
}

}  // namespace throng::bench
