#include "bench/peers/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

namespace throng::bench {
namespace {

/// With this many, the corners between them lie 0.1% of the radius outside the cylinder.
constexpr int staves = 64;

Quatd about_z(double angle) { return {std::cos(angle / 2), 0, 0, std::sin(angle / 2)}; }

/// A thick box whose top lies in the plane. It is no wider than it must be, since the peers work in floats.
BodyDefinition wall_for(const PlaneDefinition& plane, double half_width) {
  constexpr double half_thickness = 5;
  // The shortest turn of the y axis to the normal, or to its opposite: a box is the same either way up.
  const Vec3d up = plane.normal.y < 0 ? -plane.normal : plane.normal;
  const double norm = std::sqrt(2 * (1 + up.y));
  return {.shape = Box{{half_width, half_thickness, half_width}},
          .position = plane.normal * (plane.offset - half_thickness),
          .orientation = {norm / 2, up.z / norm, 0, -up.x / norm},
          .motion = Motion::fixed};
}

/// Boxes at even angles about the z axis. The first is turned by `angle` from the y axis.
void add_ring(std::vector<BodyDefinition>& boxes, int count, const Vec3d& half, double radius, double angle) {
  for (int i = 0; i < count; ++i) {
    const Quatd turn = about_z(angle + 2 * std::numbers::pi * i / count);
    boxes.push_back({.shape = Box{half}, .position = rotate(turn, {0, radius, 0}), .orientation = turn});
  }
}

void sort_into(Trial& trial, const BodyDefinition& body) {
  if (body.motion == Motion::kinematic && trial.drum) return;
  // This refuses a shape that the peers are not given.
  if (!std::holds_alternative<Mesh>(body.shape)) rounded_box(body.shape);
  (body.motion == Motion::dynamic ? trial.bodies : trial.statics).push_back(body);
}

using Numbers = std::unordered_map<BodyId, std::size_t>;

/// `ids` are in the order in which the trial got its bodies.
Numbers numbers_of(const std::vector<BodyId>& ids, const World& world, const Trial& trial) {
  Numbers numbers{{BodyId{}, trial.number_of_world()}};
  std::size_t dynamic = 0;
  std::size_t fixed = trial.bodies.size();
  for (const BodyId id : ids) numbers[id] = world.definition(id).motion == Motion::dynamic ? dynamic++ : fixed++;
  return numbers;
}

/// A world does not list the pairs that it keeps apart. In the built-in scenes, both are jointed to one body.
std::vector<Couple> pairs_kept_apart(const std::vector<BodyId>& ids, const Numbers& numbers, const World& world) {
  std::set<Couple> pairs;
  for (const BodyId id : ids) {
    std::vector<BodyId> partners;
    for (const JointId each : world.joints_of(id)) {
      const JointDefinition joint = world.joint(each);
      const BodyId other = joint.a == id ? joint.b : joint.a;
      if (other == BodyId{}) continue;
      for (const BodyId earlier : partners) {
        if (!world.may_collide(earlier, other)) pairs.emplace(std::minmax(numbers.at(earlier), numbers.at(other)));
      }
      partners.push_back(other);
    }
  }
  return {pairs.begin(), pairs.end()};
}

void add_links(Trial& trial, const std::vector<BodyId>& ids, const World& world) {
  const Numbers numbers = numbers_of(ids, world, trial);
  const std::vector<Pose> poses = trial.poses();
  for (const JointId id : world.joints().ids) {
    JointDefinition joint = world.joint(id);
    if ((joint.kind != JointKind::ball && joint.kind != JointKind::hinge) || joint.motor || joint.collide) {
      throw InputError("joint", "the peers are given only ball joints and hinges, without motors or collisions");
    }
    joint.axis = joint.axis / std::sqrt(dot(joint.axis, joint.axis));
    const std::size_t a = numbers.at(joint.a);
    const std::size_t b = numbers.at(joint.b);
    trial.links.push_back(Link::between(a, poses[a], b, poses[b], joint));
  }
  trial.apart = pairs_kept_apart(ids, numbers, world);
}

}  // namespace

std::vector<Pose> Trial::poses() const {
  std::vector<Pose> all;
  for (const std::vector<BodyDefinition>* list : {&bodies, &statics}) {
    for (const BodyDefinition& body : *list) all.push_back({body.position, body.orientation});
  }
  all.emplace_back();
  return all;
}

std::set<Couple> Trial::exempt_pairs() const {
  std::set<Couple> pairs(apart.begin(), apart.end());
  for (const Link& link : links) pairs.emplace(std::minmax(link.a, link.b));
  return pairs;
}

Trial trial_of(const std::string& name, const io::Scene& scene) {
  const World& world = scene.world;
  const Material& material = world.materials()[default_material.index];
  Trial trial{world.settings().gravity, scene.dt, material.surface, material.density, world.settings().sleep};
  if (scene.describe_script) trial.level = LevelScript::described(scene.describe_script());
  if (scene.script && !trial.level) throw InputError(name, "is steered by a script, which the peers cannot follow");
  trial.continuous = name == "ragdolls";
  if (name == "box_drum") {
    if (world.steps_taken() > 0) throw InputError(name, "can be given to the peers only as it starts");
    trial.drum = box_drum(world.bodies().size() - 1);
  }

  std::vector<BodyId> ids(world.bodies().ids.begin(), world.bodies().ids.end());
  std::ranges::sort(ids);
  double furthest = 0;
  std::uint32_t layers = world.planes().empty() ? 0 : CollisionFilter{}.layers;
  std::uint32_t masks = 0;
  for (const BodyId id : ids) {
    const BodyDefinition body = world.definition(id);
    sort_into(trial, body);
    layers |= body.filter.layers;
    masks |= body.filter.mask;
    furthest = std::max(furthest, std::sqrt(dot(body.position, body.position)));
  }
  trial.collisions = (layers & masks) != 0;
  if (world.joints().size() > 0) {
    if (world.steps_taken() > 0) throw InputError(name, "can be given to the peers only as it starts");
    add_links(trial, ids, world);
  }
  for (const PlaneId id : world.planes()) {
    trial.planes.push_back(world.plane(id));
    trial.walls.push_back(wall_for(world.plane(id), std::ceil(furthest) + 50));
  }
  return trial;
}

std::vector<BodyDefinition> boxes_of(const Drum& drum) {
  constexpr double half_thickness = 0.5;
  const double middle = drum.radius + half_thickness;
  const double outside = middle + half_thickness;
  std::vector<BodyDefinition> boxes;
  add_ring(boxes, staves, {outside * std::tan(std::numbers::pi / staves), half_thickness, outside}, middle, 0);
  add_ring(boxes, Drum::lifters, drum.lifter(), drum.radius, 0);
  for (const double z : {-middle, middle}) {
    boxes.push_back({.shape = Box{{outside, outside, half_thickness}}, .position = {0, 0, z}});
  }
  return boxes;
}

Surroundings surroundings_of(const Trial& trial, double time, bool has_fields) {
  Surroundings around{.planes = trial.planes, .fixtures = trial.statics, .exempt = trial.exempt_pairs()};
  if (!trial.drum) return around;
  const double radius = trial.drum->radius;
  const double angle = trial.drum->spin().z * time;
  add_ring(around.fixtures, Drum::lifters, trial.drum->lifter(), radius, angle);
  for (const double z : {-1.0, 1.0}) around.planes.push_back({.normal = {0, 0, z}, .offset = -radius});
  if (has_fields) {
    around.bore = radius;
    return around;
  }
  for (int i = 0; i < staves; ++i) {
    const Quatd turn = about_z(angle + 2 * std::numbers::pi * i / staves);
    around.planes.push_back({.normal = rotate(turn, {0, -1, 0}), .offset = -radius});
  }
  return around;
}

}  // namespace throng::bench
