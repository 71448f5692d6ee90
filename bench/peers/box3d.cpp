#include <box3d/box3d.h>
#include <fmt/format.h>

#include "bench/peers/engine.hpp"
#include "bench/peers/overlap.hpp"

namespace throng::bench {
namespace {

Vec3d from(b3Vec3 v) { return {v.x, v.y, v.z}; }

using OwnedHull = std::unique_ptr<b3HullData, decltype(&b3DestroyHull)>;

OwnedHull hull_of(const std::vector<Vec3d>& vertices) {
  std::vector<b3Vec3> points(vertices.size());
  std::ranges::transform(vertices, points.begin(), to<b3Vec3>);
  const auto count = static_cast<int>(points.size());
  OwnedHull hull(b3CreateHull(points.data(), count, count), b3DestroyHull);
  if (hull == nullptr) throw Error("Box3D refuses a hull");
  return hull;
}

using OwnedMesh = std::unique_ptr<b3MeshData, decltype(&b3DestroyMesh)>;

OwnedMesh mesh_of(const Triangles& surface) {
  std::vector<b3Vec3> vertices(surface.vertices.size());
  std::ranges::transform(surface.vertices, vertices.begin(), to<b3Vec3>);
  std::vector<std::int32_t> indices;
  for (const auto& corners : surface.indices) indices.insert(indices.end(), corners.begin(), corners.end());
  b3MeshDef definition{};
  definition.vertices = vertices.data();
  definition.vertexCount = static_cast<int>(vertices.size());
  definition.indices = indices.data();
  definition.triangleCount = static_cast<int>(surface.indices.size());
  definition.identifyEdges = true;  // Or bodies catch on the edges between triangles.
  OwnedMesh mesh(b3CreateMesh(&definition, nullptr, 0), b3DestroyMesh);
  if (mesh == nullptr) throw Error("Box3D refuses a mesh");
  return mesh;
}

/// Of a body or a pose.
b3Transform transform_of(const auto& placed) {
  const Quatf q = to_floats(placed.orientation);
  return {to<b3Vec3>(placed.position), {{q.x, q.y, q.z}, q.w}};
}

/// Friction is a motor that tries to stand still.
template <class Definition>
Definition with_spring_and_friction(Definition definition, const JointDefinition& joint) {
  const Spring spring = joint.spring.value_or(Spring{});
  definition.enableSpring = joint.spring.has_value();
  definition.hertz = static_cast<float>(spring.frequency);
  definition.dampingRatio = static_cast<float>(spring.damping_ratio);
  definition.enableMotor = joint.friction > 0;
  definition.maxMotorTorque = static_cast<float>(joint.friction);
  return definition;
}

void create_joint(b3WorldId world, const b3JointDef& base, const JointDefinition& joint) {
  const auto [low, high] = limits_of(joint);
  if (joint.kind == JointKind::hinge) {
    b3RevoluteJointDef hinge = with_spring_and_friction(b3DefaultRevoluteJointDef(), joint);
    hinge.base = base;
    hinge.enableLimit = joint.limits.has_value();
    hinge.lowerAngle = low;
    hinge.upperAngle = high;
    b3CreateRevoluteJoint(world, &hinge);
    return;
  }
  b3SphericalJointDef ball = with_spring_and_friction(b3DefaultSphericalJointDef(), joint);
  ball.base = base;
  ball.enableConeLimit = joint.cone.has_value();
  ball.coneAngle = static_cast<float>(joint.cone.value_or(0));
  ball.enableTwistLimit = joint.limits.has_value();
  ball.lowerTwistAngle = low;
  ball.upperTwistAngle = high;
  b3CreateSphericalJoint(world, &ball);
}

/// Box3D's rules for mixing give back a coefficient that both shapes share.
b3ShapeDef shape_definition(const Trial& trial) {
  b3ShapeDef shape = b3DefaultShapeDef();
  shape.density = static_cast<float>(trial.density);
  shape.baseMaterial.friction = static_cast<float>(trial.surface.dynamic_friction);
  shape.baseMaterial.restitution = static_cast<float>(trial.surface.restitution);
  if (!trial.collisions) shape.filter = {.categoryBits = 2, .maskBits = ~std::uint64_t{2}, .groupIndex = 0};
  return shape;
}

class Box3d final : public Engine {
 public:
  explicit Box3d(const Trial& trial) : dt_(static_cast<float>(trial.dt)), substeps_(trial.substeps.value_or(4)) {
    definition_.gravity = to<b3Vec3>(trial.gravity);
    definition_.enableSleep = trial.sleep;
    definition_.workerCount = static_cast<decltype(definition_.workerCount)>(trial.threads);
    definition_.capacity.dynamicBodyCount = static_cast<int>(trial.bodies.size());
    definition_.capacity.dynamicShapeCount = static_cast<int>(trial.bodies.size());
    world_ = b3CreateWorld(&definition_);
    for (const BodyDefinition& wall : trial.walls) add(wall, trial);
    std::vector<b3BodyId> statics;
    for (const BodyDefinition& body : trial.statics) statics.push_back(add(body, trial));
    if (trial.drum) add_drum(*trial.drum, trial);
    for (const BodyDefinition& body : trial.bodies) bodies_.push_back(add(body, trial));
    bodies_.insert(bodies_.end(), statics.begin(), statics.end());
    if (!trial.links.empty()) add_joints(trial);
  }

  ~Box3d() override { b3DestroyWorld(world_); }

  void step() override { b3World_Step(world_, dt_, substeps_); }

  // b3World_Explode has a law of its own, and would throw the bodies otherwise than the other engines do.
  void set_off(const Explosion& explosion) override {
    std::vector<b3BodyId> near;
    const auto collect = [](b3ShapeId shape, void* list) {
      static_cast<std::vector<b3BodyId>*>(list)->push_back(b3Shape_GetBody(shape));
      return true;
    };
    const auto [low, high] = bounds_of<b3Vec3>(explosion);
    b3World_OverlapAABB(world_, {low, high}, b3DefaultQueryFilter(), collect, &near);
    for (const b3BodyId id : near) {
      const std::optional<Vec3d> kick = explosion.kick(from(b3Body_GetPosition(id)));
      if (!kick || b3Body_GetType(id) != b3_dynamicBody) continue;
      b3Body_ApplyLinearImpulseToCenter(id, to<b3Vec3>(*kick * double{b3Body_GetMass(id)}), true);
    }
  }

  [[nodiscard]] RayTally cast(std::span<const Ray> rays) const override {
    const b3QueryFilter everything = b3DefaultQueryFilter();
    RayTally tally;
    for (const Ray& ray : rays) {
      const b3RayResult result = b3World_CastRayClosest(world_, to<b3Vec3>(ray.origin),
                                                        to<b3Vec3>(ray.direction * ray.max_distance), everything);
      if (result.hit) tally.add(result.fraction * ray.max_distance);
    }
    return tally;
  }

  [[nodiscard]] std::size_t awake_bodies() const override {
    return static_cast<std::size_t>(b3World_GetAwakeBodyCount(world_));
  }

  [[nodiscard]] BodyState state(std::size_t body) const override {
    const b3BodyId id = bodies_[body];
    const b3Quat q = b3Body_GetRotation(id);
    return {from(b3Body_GetPosition(id)),
            {q.s, q.v.x, q.v.y, q.v.z},
            from(b3Body_GetLinearVelocity(id)),
            from(b3Body_GetAngularVelocity(id))};
  }

  [[nodiscard]] std::string settings() const override {
    const b3Version version = b3GetVersion();
    return fmt::format("Box3D {}.{}.{}: {} substeps, contacts of {:.4g} Hz, continuous collision {}{}", version.major,
                       version.minor, version.revision, substeps_, definition_.contactHertz,
                       definition_.enableContinuous ? "on" : "off",
                       joint_hertz_ > 0 ? fmt::format(", joints of {:.4g} Hz", joint_hertz_) : "");
  }

 private:
  /// Box3D measures B's motion relative to A. Its joints are as stiff as it lets them be, at a quarter of the rate of
  /// substeps, which with 4 is its default. More substeps would otherwise leave them as soft.
  void add_joints(const Trial& trial) {
    bodies_.push_back(create({}, b3_staticBody));
    joint_hertz_ = 0.25F * static_cast<float>(substeps_) / dt_;
    for (const Link& link : trial.links) {
      b3JointDef base = b3DefaultSphericalJointDef().base;
      base.bodyIdA = bodies_[link.b];
      base.bodyIdB = bodies_[link.a];
      base.localFrameA = transform_of(link.frame_b);
      base.localFrameB = transform_of(link.frame_a);
      base.constraintHertz = joint_hertz_;
      create_joint(world_, base, link.joint);
    }
    for (const auto& [a, b] : trial.apart) {
      b3FilterJointDef filter = b3DefaultFilterJointDef();
      filter.base.bodyIdA = bodies_[a];
      filter.base.bodyIdB = bodies_[b];
      b3CreateFilterJoint(world_, &filter);
    }
  }

  [[nodiscard]] b3BodyId create(const BodyDefinition& body, b3BodyType type) const {
    b3BodyDef definition = b3DefaultBodyDef();
    definition.type = type;
    definition.position = transform_of(body).p;
    definition.rotation = transform_of(body).q;
    definition.linearVelocity = to<b3Vec3>(body.velocity);
    definition.angularVelocity = to<b3Vec3>(body.spin);
    return b3CreateBody(world_, &definition);
  }

  /// Box3D's meshes collide only on static bodies, so a moving body of many shapes is its way to make a drum.
  void add_drum(const Drum& drum, const Trial& trial) const {
    const b3BodyId id = create({.spin = drum.spin()}, b3_kinematicBody);
    const b3ShapeDef shape = shape_definition(trial);
    for (const BodyDefinition& part : boxes_of(drum)) {
      const auto half = to<b3Vec3>(rounded_box(part.shape).half);
      const b3BoxHull box = b3MakeTransformedBoxHull(half.x, half.y, half.z, transform_of(part));
      b3CreateHullShape(id, &shape, &box.base);
    }
  }

  b3BodyId add(const BodyDefinition& body, const Trial& trial) {
    const b3BodyId id = create(body, body.motion == Motion::dynamic ? b3_dynamicBody : b3_staticBody);
    const b3ShapeDef shape = shape_definition(trial);
    if (const auto* mesh = std::get_if<Mesh>(&body.shape)) {
      b3CreateMeshShape(id, &shape, meshes_.emplace_back(mesh_of(mesh->triangles())).get(), {1, 1, 1});
      return id;
    }
    const RoundedBox size = rounded_box(body.shape);
    const auto half = to<b3Vec3>(size.half);
    if (const auto* hull = std::get_if<Hull>(&body.shape)) {
      b3CreateHullShape(id, &shape, hulls_.of(*hull, hull_of).get());
    } else if (std::holds_alternative<Box>(body.shape)) {
      const b3BoxHull box = b3MakeBoxHull(half.x, half.y, half.z);
      b3CreateHullShape(id, &shape, &box.base);
    } else if (std::holds_alternative<Capsule>(body.shape)) {
      const b3Capsule capsule{to<b3Vec3>(-size.half), half, static_cast<float>(size.radius)};
      b3CreateCapsuleShape(id, &shape, &capsule);
    } else {
      const b3Sphere sphere{{}, static_cast<float>(size.radius)};
      b3CreateSphereShape(id, &shape, &sphere);
    }
    return id;
  }

  float dt_;
  int substeps_;
  float joint_hertz_ = 0;
  b3WorldDef definition_ = b3DefaultWorldDef();
  b3WorldId world_{};
  HullCopies<OwnedHull> hulls_;
  std::vector<OwnedMesh> meshes_;
  std::vector<b3BodyId> bodies_;  ///< By their numbers.
};

}  // namespace

std::unique_ptr<Engine> make_box3d(const Trial& trial) { return std::make_unique<Box3d>(trial); }

}  // namespace throng::bench
