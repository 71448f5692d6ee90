#include "bench/viewer/hand.hpp"

#include <unordered_set>
#include <vector>

#include "bench/viewer/backdrop.hpp"
#include "solver/bodies/periodic_cell.hpp"

namespace throng::viewer {
namespace {

/// How far `ray` goes before it is in front of every plane and periodic side that it meets from behind.
double distance_into_view(const World& world, const Ray& ray) {
  std::vector<PlaneDefinition> planes = periodic_sides(world);
  for (const PlaneId id : world.planes()) planes.push_back(world.plane(id));
  double entry = 0;
  for (const PlaneDefinition& plane : planes) {
    const double approach = dot(plane.normal, ray.direction);
    if (approach > 0) entry = std::max(entry, (plane.offset - dot(plane.normal, ray.origin)) / approach);
  }
  return entry;
}

/// Beyond the periodic sides, a cast hits images that are not drawn.
bool is_in_cell(const World& world, const Vec3d& point) {
  return std::ranges::all_of(periodic_sides(world),
                             [&](const PlaneDefinition& side) { return dot(side.normal, point) >= side.offset; });
}

/// The first thing that is seen along `ray` by a ball of the given radius.
std::optional<CastHit> first_seen(const World& world, const Catalogue& catalogue, const Ray& ray, double radius,
                                  bool see_through) {
  const double stride = catalogue.grain() / 2;
  double travelled = distance_into_view(world, ray) + stride / 100;
  BodyId passed;
  for (int leg = 0; leg < 1000; ++leg) {
    std::optional<CastHit> hit = world.sweep_sphere({.origin = ray.origin + ray.direction * travelled,
                                                     .direction = ray.direction,
                                                     .radius = radius,
                                                     .filter = {.ignore = passed}});
    if (!hit) return hit;
    const bool from_inside = hit->distance == 0;
    travelled = hit->distance += travelled;
    if (!is_in_cell(world, ray.origin + ray.direction * travelled)) break;
    const bool is_scenery = !hit->plane && !catalogue[hit->body].dynamic;
    if (is_scenery ? !from_inside && !see_through : !(hit->plane && from_inside)) return hit;
    // A query ignores only one body, so the ray must walk out of any other.
    if (from_inside && (hit->plane || passed != BodyId{})) travelled += stride;
    if (is_scenery) passed = hit->body;
  }
  return std::nullopt;
}

/// The body and all that joints link it to. Empty if they also hold it to the world, or to a body that is not dynamic.
std::vector<BodyId> loose_assembly(const World& world, BodyId body) {
  std::vector<BodyId> members{body};
  std::unordered_set<BodyId> seen{body};
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const JointId id : world.joints_of(members[i])) {
      const JointDefinition joint = world.joint(id);
      const BodyId other = joint.a == members[i] ? joint.b : joint.a;
      if (!seen.insert(other).second) continue;
      if (other == BodyId{} || world.definition(other).motion != Motion::dynamic) return {};
      members.push_back(other);
    }
  }
  return members;
}

}  // namespace

std::optional<CastHit> pick(const World& world, const Catalogue& catalogue, Ray ray, bool see_through) {
  ray.direction = unit(ray.direction);
  for (const double radius : {0.0, catalogue.grain() / 2}) {
    const std::optional<CastHit> hit = first_seen(world, catalogue, ray, radius, see_through);
    if (hit && !hit->plane && catalogue[hit->body].dynamic) return hit;
  }
  return std::nullopt;
}

bool scenery_hides_crowd(const World& world, const Catalogue& catalogue, const Vec3d& eye) {
  const BodyColumns bodies = world.bodies();
  int hidden_less_seen = 0;
  for (std::size_t row = 0; row < bodies.size(); row += 1 + bodies.size() / 100) {
    const Vec3d offset = bodies.positions[row] - eye;
    if (!catalogue[bodies.ids[row]].dynamic || length(offset) == 0) continue;
    const std::optional<CastHit> hit = first_seen(world, catalogue, {eye, unit(offset)}, 0, false);
    const bool hidden =
        hit && !hit->plane && !catalogue[hit->body].dynamic && hit->distance < length(offset) - catalogue.grain();
    hidden_less_seen += hidden ? 1 : -1;
  }
  return hidden_less_seen > 0;
}

BodyId throw_ball(World& world, const Catalogue& catalogue, const Camera& camera, const Ray& ray) {
  const double radius = std::max({1.5 * catalogue.grain(), camera.distance / 60, 1e-6});
  const std::optional<CastHit> hit = first_seen(world, catalogue, ray, 0, false);
  const double range = std::min(hit ? hit->distance : camera.distance, 2 * camera.distance);
  const Vec3d aim = ray.origin + ray.direction * range;

  // It starts clear of the eye, and inside any walls.
  Vec3d start = ray.origin + ray.direction * std::max(distance_into_view(world, ray), range / 3);
  for (const PlaneId id : world.planes()) {
    const PlaneDefinition plane = world.plane(id);
    start += plane.normal * std::max(0.0, plane.offset + radius - dot(plane.normal, start));
  }

  // The speed would carry it eight times as far as the camera stands back.
  const Vec3d gravity = world.settings().gravity;
  const double speed = length(gravity) > 0 ? std::sqrt(8 * length(gravity) * camera.distance) : camera.distance;
  const double flight = length(aim - start) / speed;
  const Vec3d velocity = flight > 0 ? (aim - start) / flight - gravity * (flight / 2) : ray.direction * speed;
  return world.add({.shape = Sphere{radius}, .position = start, .velocity = velocity, .material = metal});
}

void Hand::grab(const World& world, const CastHit& hit, const Vec3d& forward) {
  body_ = hit.body;
  grip_ = hit.point;
  to_centre_ = detail::PeriodicCell(world.settings().periodic).nearest(world.state(hit.body).position - hit.point);
  forward_ = forward;
  moved_ = false;
}

void Hand::move(const Ray& pointer) {
  const double approach = dot(pointer.direction, forward_);
  if (!body_ || approach <= 0) return;
  grip_ = pointer.origin + pointer.direction * (dot(grip_ - pointer.origin, forward_) / approach);
  moved_ = true;
}

bool Hand::holds(const World& world) {
  if (body_ && !world.contains(*body_)) release();
  return body_.has_value();
}

void Hand::pull(World& world, double dt) {
  if (!holds(world)) return;
  const BodyDefinition body = world.definition(*body_);
  // Critically damped, and as stiff as a force that is set once a step can safely be.
  const double frequency = 0.3 / dt;
  const Vec3d to_goal = detail::PeriodicCell(world.settings().periodic).nearest(goal() - body.position);
  const Vec3d acceleration = (to_goal * frequency - body.velocity * 2) * frequency;
  // A spring that is stiff enough for a whole ragdoll would shake one hand apart. So each member gets the acceleration,
  // and the held one bears all their weight.
  std::vector<BodyId> members = loose_assembly(world, *body_);
  if (members.empty()) members = {*body_};
  Vec3d weight;
  for (const BodyId id : members) {
    const BodyDefinition member = world.definition(id);
    world.apply_force(id, {.force = acceleration * *member.mass});
    weight += world.settings().gravity * (member.gravity_scale * *member.mass);
  }
  world.apply_force(*body_, {.force = -weight});
  const Vec3d calmer = body.spin * 0.9;
  if (calmer != Vec3d{}) world.set_spins({&*body_, 1}, {&calmer, 1});
}

void Hand::place(World& world) {
  if (!holds(world) || !std::exchange(moved_, false)) return;
  const Vec3d start = world.state(*body_).position;
  for (const BodyId id : loose_assembly(world, *body_)) {
    const BodyState state = world.state(id);
    world.set_state(id, {.position = goal() + (state.position - start), .orientation = state.orientation});
  }
}

}  // namespace throng::viewer
