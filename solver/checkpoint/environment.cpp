// The sections that do not depend on the bodies: settings, clock and planes.
#include <cmath>

#include "kernels/bodies/integration.hpp"
#include "solver/checkpoint/world_sections.hpp"
#include "solver/joints/joint_record.hpp"
#include "solver/methods/registry.hpp"

namespace throng::detail {
namespace {

// A checkpoint has the numbers of these, so new values go at the end.
static_assert(static_cast<int>(Method::shape_matching) == 8 && static_cast<int>(Stepping::predictive) == 2 &&
              static_cast<int>(Condition::slippery) == 2 && static_cast<int>(FrictionModel::none) == 2 &&
              static_cast<int>(OverlapCorrection::none) == 3);

/// These stand for `unlimited` and `follows_size`, which are not finite.
constexpr double endless_reach = 0;
constexpr double threshold_by_size = -1;

void settings_fields(auto& stream, auto& settings) {
  stream(settings.gravity, settings.substeps);
  stream.choice(settings.method, Method::shape_matching);
  stream.choice(settings.stepping, Stepping::predictive);
  stream.choice(settings.condition, Condition::slippery);
  stream(settings.sleep, settings.events, settings.restitution_threshold, settings.contact_memory_limit);

  auto& classic = settings.classic;
  stream.choice(classic.friction, FrictionModel::none);
  stream.choice(classic.correction, OverlapCorrection::none);
  stream(classic.iterations, classic.friction_force, classic.angular_limit, classic.fraction, classic.stiffness);
  stream(settings.sequential.iterations, settings.micro_impulse.iterations);
  stream(settings.lcp.friction_directions, settings.lcp.max_points, settings.lcp.max_pivots);
  stream.maybe(settings.penalty.stiffness);
  stream(settings.penalty.buffer, settings.penalty.max_pieces);
  stream.maybe(settings.barrier.strength);
  stream.maybe(settings.barrier.reach);
  stream(settings.barrier.max_pieces);
  stream(settings.vertex_impulse.iterations, settings.vertex_impulse.fade_ratio);
  stream(settings.shape_matching.iterations, settings.shape_matching.damping);
  stream(settings.impact_search.min_step, settings.impact_search.max_events);
}

void plane_fields(auto& stream, auto& plane) {
  auto& [normal, offset, material, filter] = plane;
  stream(normal, offset, filter.layers, filter.mask);
  stream.maybe(material);
}

}  // namespace

void write_settings(ByteWriter& out, WorldSettings settings) {
  if (settings.barrier.reach == unlimited) settings.barrier.reach = endless_reach;
  if (settings.restitution_threshold == follows_size) settings.restitution_threshold = threshold_by_size;
  settings_fields(out, settings);
  out(settings.max_substeps, settings.overlap_tolerance);
  for (const std::optional<Ends>& ends : {settings.periodic.x, settings.periodic.y, settings.periodic.z}) {
    out(ends.has_value());
    if (ends) out(ends->low, ends->high);
  }
}

void read_settings(ByteReader& in, Simulation& world) {
  WorldSettings& settings = world.settings;
  settings_fields(in, settings);
  if (in.version() >= 2) in(settings.max_substeps, settings.overlap_tolerance);
  for (std::optional<Ends>* ends : {&settings.periodic.x, &settings.periodic.y, &settings.periodic.z}) {
    if (in.version() >= 2 && in.next<bool>()) *ends = Ends{in.next<double>(), in.next<double>()};
  }
  if (settings.restitution_threshold == threshold_by_size) settings.restitution_threshold = follows_size;
  if (settings.barrier.reach == endless_reach) settings.barrier.reach = unlimited;
  check_step_settings(settings);
  check_method_settings(settings);
  world.cell = PeriodicCell(settings.periodic);
}

void write_clock(ByteWriter& out, const Simulation& world) {
  out(world.steps_taken, world.contacts.record.dt, world.time.seconds, world.time.lost);
}

void read_clock(ByteReader& in, Simulation& world) {
  in(world.steps_taken, world.contacts.record.dt);
  ByteReader::require(world.steps_taken <= INT64_MAX, "the count of steps is too large");
  if (world.contacts.record.dt != 0) check_dt(world.contacts.record.dt);
  world.time = {static_cast<double>(world.steps_taken) * world.contacts.record.dt};  // All that version 1 tells.
  if (in.version() >= 2) in(world.time.seconds, world.time.lost);
  ByteReader::require(std::abs(world.time.lost) <= world.time.seconds, "the time is negative");
}

void write_plane(ByteWriter& out, const PlaneDefinition& plane) { plane_fields(out, plane); }

PlaneDefinition read_plane(ByteReader& in, const Simulation& world, PlaneId id) {
  PlaneDefinition plane;
  plane_fields(in, plane);
  const auto& [normal, offset, material, filter] = plane;
  const Subject subject("plane", id.index);
  if (std::abs(dot(normal, normal) - 1) > 1e-9) subject.fail("normal must have unit length");
  subject.in_range("offset", offset, -state_limit, state_limit);
  if (material && material->index >= world.materials.all().size()) subject.fail("material is unknown");
  world.cell.check_fits(subject, plane);
  return plane;
}

void write_planes(ByteWriter& out, const Simulation& world) {
  out(world.planes_added);
  out.count(world.planes.size());
  for (const Plane& plane : world.planes) {
    out(plane.id);
    write_plane(out, plane.definition);
  }
}

void read_planes(ByteReader& in, Simulation& world) {
  world.planes_added = in.index_below(std::size_t{Tag::max_index} + 1);
  for (std::size_t left = in.count(1); left > 0; --left) {
    const auto id = in.next<PlaneId>();
    if (id.index >= world.planes_added || (!world.planes.empty() && id <= world.planes.back().id)) {
      Subject("plane", id.index).fail("id is out of order");
    }
    world.planes.push_back({id, read_plane(in, world, id)});
  }
}

void write_joints(ByteWriter& out, const Simulation& world) {
  world.joints.save(out);
  world.reactions.save(out);
  world.excluded_pairs.save(out);
  world.targets.save(out);
}

void read_joints(ByteReader& in, Simulation& world) {
  load_joints(in, world);
  const JointTable& joints = world.joints;
  for (std::uint32_t row = 0; row < joints.size(); ++row) {
    const std::uint32_t a = world.bodies.find(joints.a[row]);
    const std::uint32_t b = world.bodies.find(joints.b[row]);
    ByteReader::require(b == BodyTable::no_row || !world.bodies.tag[a].dynamic() || !world.bodies.tag[b].dynamic() ||
                            world.bodies.sleeping(a) == world.bodies.sleeping(b),
                        "only one of a joint's bodies is asleep");
  }
  world.reactions.load(in);
  world.excluded_pairs.load(in, world.bodies);
  world.has_filters |= !world.excluded_pairs.empty();
  world.targets.load(in);
  world.check_method_suits(world.settings);
}

}  // namespace throng::detail
