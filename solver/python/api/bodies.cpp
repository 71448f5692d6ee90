// World: adding, removing and redefining bodies and planes.
#include "solver/python/api/api.hpp"
#include "solver/python/api/new_bodies.hpp"
#include "solver/world/described_bodies.hpp"

namespace throng::python {

namespace {

void bind_body_records(nb::handle module) {
  Struct<CollisionFilter> filter;
  filter.member("layers", filter.it.layers, "32 bits. Two things collide if each one's layers meet the other's mask.");
  filter.member("mask", filter.it.mask, "32 bits.");

  Struct<Pose> pose;
  pose.member("position", pose.it.position, "m, of the centre of mass, or of the origin of a mesh or field.");
  pose.member("orientation", pose.it.orientation, "w, x, y, z, of any length but zero.");

  Struct<BodyDefinition> body;
  const BodyDefinition& it = body.it;
  body.member("shape", it.shape, "By default a Sphere() of radius 0.5 m.");
  body.member("position", it.position, "m, of the centre of mass, or of the origin of a mesh or field.");
  body.keywords();
  body.member("orientation", it.orientation, "w, x, y, z, of any length but zero.");
  body.member("velocity", it.velocity, "m/s.");
  body.member("spin", it.spin, "rad/s, in world axes.");
  body.member("mass", it.mass, "kg. None is the material's density times the volume.");
  body.member("inertia", it.inertia, "kg m^2, about the principal axes. None is that of the solid shape.");
  body.member("material", it.material, "Its name or number.");
  body.member("motion", it.motion, "'dynamic', 'kinematic' or 'static'. A mesh or field cannot be dynamic.");
  body.member("force", it.force, "N, steady, in world axes.");
  body.member("torque", it.torque, "N m, steady, in world axes.");
  body.member("linear_damping", it.damping.linear, "1/s, the rate at which velocity decays.");
  body.member("angular_damping", it.damping.angular, "1/s, the rate at which spin decays.");
  body.include(it.filter);
  body.member("gravity_scale", it.gravity_scale, "Multiplies the gravity on it.");
  body.member("locks", it.locks, "Those of 'x', 'y', 'z', 'spin_x', 'spin_y' and 'spin_z' that cannot change.");
  body.member("asleep", it.asleep, "Whether it starts asleep. It must be dynamic and at rest.");
  body.member("keep_awake", it.keep_awake, "Whether it never sleeps, nor does what it touches.");
  body.member("sensor", it.sensor, "Whether it collides with nothing, and reports what enters and leaves it.");
  body.member("user_data", it.user_data, "Any 64 bits.");
  body.publish(module, "BodyDefinition", "All that makes a body.");

  Struct<PlaneDefinition> plane;
  plane.member("normal", plane.it.normal, "Of any length but zero.");
  plane.member("offset", plane.it.offset, "m. Bodies stay where dot(normal, x) >= offset.");
  plane.keywords();
  plane.member("material", plane.it.material, "Its name or number. None acts as the material that touches it.");
  plane.include(plane.it.filter);
  plane.publish(module, "PlaneDefinition", "A half-space.");
}

/// `shape_of(i)` gives each one's shape.
template <class ShapeOf>
std::vector<BodyId> add_shaped(World& world, const Each<Vec3d>& positions, const NewBodies& bodies,
                               const ShapeOf& shape_of) {
  return without_gil([&] {
    return detail::add_described(world, positions.size(), bodies.common, [&](std::size_t i, BodyDefinition& body) {
      body.shape = shape_of(i);
      body.position = positions[i];
      bodies.fill_in(i, body);
    });
  });
}

void bind_adding(const Class& type) {
  using Positions = Each<Vec3d>;
  constexpr const char* others = members_but("shape position");
  type.def("add", {members}, "Adds one body, and returns its id.",
           [](World& world, const Members<BodyDefinition>& body) { return world.add(body); });
  type.def("add_bodies", {"positions", "shape", others},
           "Adds a body at each of (N, 3) positions in m, and returns the ids. Any other argument is one value or N.",
           [](World& world, const Positions& positions, const Each<Shape>& shapes, const NewBodies& bodies) {
             return add_shaped(world, positions, bodies, [&](std::size_t i) { return shapes[i]; });
           });
  type.def("add_spheres", {"positions", "radius=0.5", others}, "As add_bodies(), with radii in m.",
           [](World& world, const Positions& positions, const Each<double>& radii, const NewBodies& bodies) {
             return add_shaped(world, positions, bodies, [&](std::size_t i) { return Sphere{radii[i]}; });
           });
  type.def("add_boxes", {"positions", "half_extents=(0.5, 0.5, 0.5)", others},
           "As add_bodies(), with half extents in m.",
           [](World& world, const Positions& positions, const Each<Vec3d>& halves, const NewBodies& bodies) {
             return add_shaped(world, positions, bodies, [&](std::size_t i) { return Box{halves[i]}; });
           });
  type.def("add_capsules", {"positions", "radius=0.25", "half_length=0.25", others},
           "As add_bodies(), with the radii and the half lengths of the segments in m.",
           [](World& world, const Positions& positions, const Each<double>& radii, const Each<double>& halves,
              const NewBodies& bodies) {
             return add_shaped(world, positions, bodies, [&](std::size_t i) { return Capsule{radii[i], halves[i]}; });
           });
  type.def("add_particles", {"positions", "radius=0.0", others},
           "As add_bodies(), with radii in m. A point needs a mass.",
           [](World& world, const Positions& positions, const Each<double>& radii, const NewBodies& bodies) {
             return add_shaped(world, positions, bodies, [&](std::size_t i) { return Particle{radii[i]}; });
           });
}

void bind_planes(const Class& type) {
  type.def("add_plane", {members}, "Adds a half-space, and returns its id. Planes count from 0, apart from bodies.",
           [](World& world, const Members<PlaneDefinition>& plane) { return world.add_plane(plane); });
  type.def("remove_plane", {"plane"}, "Its id is not used again.",
           [](World& world, PlaneId id) { world.remove_plane(id); });
  type.def("planes", {}, "The ids of the planes, in the order of adding.",
           [](const World& world) { return world.planes(); });
  type.def("plane", {"plane"}, "The plane, with a unit normal.",
           [](const World& world, PlaneId id) { return world.plane(id); });
}

}  // namespace

void bind_bodies(nb::handle module) {
  bind_body_records(module);
  const Class type = Class::of<World>();
  bind_adding(type);
  bind_planes(type);
  type.def("remove", {"ids"}, "Removes bodies and their joints. Their ids never name another body.",
           [](World& world, const Ids& ids) { without_gil([&] { world.remove(ids); }); });
  type.def("contains", {"ids"}, "Whether each id names a body.", [](const World& world, const Ids& ids) {
    return read_for_each(ids, [&](BodyId id) { return world.contains(id); });
  });
  type.def("definition", {"id"}, "What would make the body as it is now, with its mass and inertia.",
           [](const World& world, BodyId id) { return world.definition(id); });
  type.def("redefine", {"id", members},
           "Changes what is given, and keeps the id. Give mass=None and inertia=None to have them follow a new shape.",
           [](World& world, BodyId id, const Changes<BodyDefinition>& changes) {
             world.redefine(id, changes.applied_to(world.definition(id)));
           });
  type.def("set_collision", {"a", "b", "collide"},
           "Whether two bodies may collide, if their layers and joints let them.",
           [](World& world, BodyId a, BodyId b, bool collide) { world.set_collision(a, b, collide); });
  type.def("may_collide", {"a", "b"}, "False if set_collision() or a joint keeps them from it. Layers do not count.",
           [](const World& world, BodyId a, BodyId b) { return world.may_collide(a, b); });
}

}  // namespace throng::python
