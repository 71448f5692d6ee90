// The kernels inside a step. Each is timed as a phase, in a world that is made so that the phase does little else.
#include <array>
#include <functional>

#include "bench/benchmarks/internals.hpp"
#include "bench/benchmarks/stock.hpp"
#include "bench/scenes/builder.hpp"

namespace throng::bench {
namespace {

/// A lattice with a pitch of 1 m, in a closed and weightless box whose walls are `room` from the outermost centres.
/// `make_body` is told a site's colour in a checkerboard. A body that is a little too large carries a steady load.
template <class MakeBody>
io::Scene crystal(std::size_t bodies, double room, MakeBody make_body) {
  const std::size_t side = least_size_for(bodies, [](std::size_t n) { return n * n * n; });
  const std::size_t layers = (bodies + side * side - 1) / (side * side);
  // With a fixed number of substeps, so that the work is known.
  io::Scene scene{World({.gravity = {}, .sleep = false, .max_substeps = WorldSettings{}.substeps})};
  const Vec3d last{static_cast<double>(side - 1), static_cast<double>(layers - 1), static_cast<double>(side - 1)};
  for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    scene.world.add_plane({.normal = axis, .offset = -room});
    scene.world.add_plane({.normal = -axis, .offset = -dot(axis, last) - room});
  }
  SceneBuilder builder(scene.world, 1);
  for (std::size_t i = 0; i < bodies; ++i) {
    const Vec3<std::size_t> site{i % side, i / (side * side), i / side % side};
    BodyDefinition body = make_body((site.x + site.y + site.z) % 2 == 0);
    body.position = {static_cast<double>(site.x), static_cast<double>(site.y), static_cast<double>(site.z)};
    builder.add(body);
  }
  builder.flush();
  advance(scene, 3);
  return scene;
}

/// Each sphere presses on six others.
io::Scene& round_contacts(std::size_t bodies) {
  return stocked("round contacts", bodies, [&] {
    return crystal(bodies, 0.5, [](bool /*black*/) { return BodyDefinition{.shape = Sphere{0.5005}}; });
  });
}

/// Each sphere presses on the faces of six cubes.
io::Scene& one_point_contacts(std::size_t bodies) {
  return stocked("one-point contacts", bodies, [&] {
    return crystal(bodies, 0.6, [](bool black) {
      return black ? BodyDefinition{.shape = Sphere{0.601}} : BodyDefinition{.shape = Box{{0.4, 0.4, 0.4}}};
    });
  });
}

/// Columns of boxes that stand apart.
io::Scene& four_point_contacts(std::size_t bodies) {
  return stocked("four-point contacts", bodies, [&] {
    return crystal(bodies, 0.5, [](bool /*black*/) { return BodyDefinition{.shape = Box{{0.4, 0.5005, 0.4}}}; });
  });
}

/// Boxes that tumble and touch nothing.
io::Scene& free_bodies(std::size_t bodies) {
  return stocked("free bodies", bodies, [&] {
    return crystal(bodies, 1, [](bool /*black*/) {
      return BodyDefinition{.shape = Box{{0.1, 0.15, 0.2}}, .spin = {0.3, 0.5, 0.4}};
    });
  });
}

/// A chain of `bodies` links, cut into lengths of 16 that hang from the world. `dress` makes a joint of each pin.
template <class Dress>
io::Scene hanging_chains(std::size_t bodies, const Shape& link, Dress dress) {
  constexpr std::size_t links = 16;
  const std::size_t side = least_size_for(bodies, [](std::size_t n) { return n * n * links; });
  io::Scene scene{World({.sleep = false, .max_substeps = WorldSettings{}.substeps})};
  BodyId last;
  for (std::size_t i = 0; i < bodies; ++i) {
    const Vec3<std::size_t> site{i / links % side, i % links, i / links / side};
    const Vec3d pin{static_cast<double>(site.x), -static_cast<double>(site.y), static_cast<double>(site.z)};
    const BodyId above = site.y == 0 ? BodyId{} : last;
    last = scene.world.add({.shape = link, .position = pin - Vec3d{0, 0.5, 0}});
    scene.world.add_joint(dress(JointDefinition{.a = last, .b = above, .anchor = pin}));
  }
  advance(scene, 3);
  return scene;
}

io::Scene& point_joints(std::size_t bodies) {
  return stocked("point joints", bodies, [&] { return hanging_chains(bodies, Sphere{0.3}, std::identity{}); });
}

/// With limits, a spring and friction, as in a ragdoll.
template <JointKind Kind>
io::Scene& limb_joints(std::size_t bodies) {
  return stocked(to_string(Kind), bodies, [&] {
    return hanging_chains(bodies, Capsule{0.1, 0.3}, [](JointDefinition joint) {
      joint.kind = Kind;
      joint.limits = {-0.5, 0.5};
      joint.spring = {1, 0.7};
      joint.friction = 1;
      if (Kind == JointKind::ball) joint.cone = 0.5;
      return joint;
    });
  });
}

io::Scene& fleet(std::size_t ships) { return settled("fleet", ships); }

/// A substep's work. Only pairs count as items, but the body pass adds to the time, the bytes and the operations.
template <Work KernelWork::* Pair>
Work contact_passes(const World& world, std::size_t bodies) {
  const Work pairs = kernel_work().*Pair * world.touching_pairs();
  const Work body_pass = kernel_work().body_pass * bodies;
  return Work{pairs.items, pairs.bytes + body_pass.bytes, pairs.operations + body_pass.operations} *
         static_cast<std::size_t>(world.settings().substeps);
}

Work body_passes(const World& world, std::size_t bodies) {
  return kernel_work().body_pass * bodies * static_cast<std::size_t>(world.settings().substeps);
}

/// A joint counts once in each substep, though the sweep comes by twice.
template <Work KernelWork::* Joint>
Work joint_sweeps(const World& world, std::size_t /*bodies*/) {
  return kernel_work().*Joint * world.joints().size() * static_cast<std::size_t>(world.settings().substeps);
}

template <Work KernelWork::* Body>
Work once(const World& /*world*/, std::size_t bodies) {
  return kernel_work().*Body * bodies;
}

struct StepKernel {
  std::string_view name;
  std::string_view phase;
  io::Scene& (*scene)(std::size_t bodies);
  Work (*work_of_step)(const World& world, std::size_t bodies);
  std::size_t beyond_cache;  ///< Bodies, a whole number cubed.
};

constexpr auto step_kernels = std::to_array<StepKernel>({
    {"round_pass", "passes", round_contacts, contact_passes<&KernelWork::round_pair>, 262'144},
    {"pair_search", "pairs", round_contacts, once<&KernelWork::pair_search>, 262'144},
    {"one_point_pass", "passes", one_point_contacts, contact_passes<&KernelWork::corner_pair>, 125'000},
    {"four_point_pass", "passes", four_point_contacts, contact_passes<&KernelWork::face_pair>, 125'000},
    {"point_joints", "joints", point_joints, joint_sweeps<&KernelWork::point_joint>, 125'000},
    {"ball_joints", "joints", limb_joints<JointKind::ball>, joint_sweeps<&KernelWork::other_joint>, 64'000},
    {"hinge_joints", "joints", limb_joints<JointKind::hinge>, joint_sweeps<&KernelWork::other_joint>, 64'000},
    {"body_pass", "passes", free_bodies, body_passes, 512'000},
    {"integration", "poses", free_bodies, once<&KernelWork::integration>, 512'000},
    {"bounds", "bounds", free_bodies, once<&KernelWork::bounds>, 512'000},
    {"thrusters", "thrusters", fleet, once<&KernelWork::thrusters>, 125'000},
});

void time_step_kernel(State& state, const StepKernel& kernel, Isa isa, std::size_t bodies) {
  io::Scene& scene = running_on(kernel.scene(bodies), isa, 1);
  for ([[maybe_unused]] auto iteration : state) {
    scene.step();
    state.SetIterationTime(phase_seconds(scene.world, kernel.phase));
  }
  report(state, kernel.work_of_step(scene.world, bodies));
}

}  // namespace

void add_step_kernels(const BenchOptions& options) {
  for (const StepKernel& kernel : step_kernels) {
    for (const std::size_t bodies : allowed(options, {512, kernel.beyond_cache})) {
      for (const Isa isa : available_isas()) {
        add_self_timed(path({"kernel", kernel.name, to_string(isa), std::to_string(bodies)}), steps_for(bodies),
                       [&kernel, isa, bodies](State& state) { time_step_kernel(state, kernel, isa, bodies); });
      }
    }
  }
}

}  // namespace throng::bench
