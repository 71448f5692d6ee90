#include <cmath>

#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>
#include <fmt/format.h>

#include "bench/peers/engine.hpp"
#include "bench/peers/overlap.hpp"

namespace throng::bench {
namespace {

Vec3d from(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

std::unique_ptr<btCollisionShape> shape_of(const Shape& shape) {
  const RoundedBox size = rounded_box(shape);
  const auto radius = static_cast<float>(size.radius);
  if (std::holds_alternative<Box>(shape)) return std::make_unique<btBoxShape>(to<btVector3>(size.half));
  if (std::holds_alternative<Sphere>(shape)) return std::make_unique<btSphereShape>(radius);
  return std::make_unique<btCapsuleShape>(radius, static_cast<float>(2 * size.half.y));
}

/// Bullet's bodies turn about their principal axes, so a hull is given in those.
struct PrincipalAxes {
  btMatrix3x3 axes = btMatrix3x3::getIdentity();  ///< In body axes.
  btVector3 moments;

  explicit PrincipalAxes(const BodyDefinition& body) {
    const auto [xx, yy, zz, xy, xz, yz] = inertia_of(body);
    btMatrix3x3 inertia(to<btVector3>({xx, xy, xz}), to<btVector3>({xy, yy, yz}), to<btVector3>({xz, yz, zz}));
    inertia.diagonalize(axes, 1e-6F, 50);
    moments = {inertia[0][0], inertia[1][1], inertia[2][2]};
  }
};

/// Bullet grows a hull by its margin, so it is shrunk by that first.
std::unique_ptr<btCollisionShape> hull_of(const std::vector<Vec3d>& vertices, const btMatrix3x3& axes) {
  auto hull = std::make_unique<btConvexHullShape>();
  btConvexHullComputer shrunk;
  shrunk.compute(&vertices[0].x, sizeof(Vec3d), static_cast<int>(vertices.size()), hull->getMargin(), 0.5F);
  for (int i = 0; i < shrunk.vertices.size(); ++i) hull->addPoint(shrunk.vertices[i] * axes);
  return hull;
}

/// Of a body or a pose.
btTransform transform_of(const auto& placed) {
  const Quatf q = to_floats(placed.orientation);
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to<btVector3>(placed.position));
}

/// A body, and a joint's frame in its principal axes.
struct End {
  btRigidBody* body;
  btTransform frame;
};

/// Bullet's only joint with both springs and friction. It has no cone. Its angles are those of a's turn from b,
/// negated.
std::unique_ptr<btTypedConstraint> six_axes_of(const JointDefinition& joint, const End& a, const End& b) {
  auto made = std::make_unique<btGeneric6DofSpring2Constraint>(*b.body, *a.body, b.frame, a.frame, RO_ZYX);
  constexpr int turn_x = 3;
  constexpr int turn_z = 5;
  const bool is_hinge = joint.kind == JointKind::hinge;
  const auto [low, high] = limits_of(joint);
  // A low limit above the high one frees an axis, and equal ones lock it.
  for (int axis = 0; axis <= turn_z; ++axis) made->setLimit(axis, is_hinge && axis < turn_z ? 0 : 1, 0);
  if (is_hinge && joint.limits) made->setLimit(turn_z, -high, -low);
  for (int axis = is_hinge ? turn_z : turn_x; axis <= turn_z; ++axis) {
    made->enableMotor(axis, joint.friction > 0);
    made->setMaxMotorForce(axis, static_cast<float>(joint.friction));
    if (!joint.spring) continue;
    const btVector3 way = (b.body->getWorldTransform() * b.frame).getBasis().getColumn(axis - turn_x);
    const double inertia =
        1 / (a.body->computeAngularImpulseDenominator(way) + b.body->computeAngularImpulseDenominator(way));
    const double rate = 2 * std::numbers::pi * joint.spring->frequency;
    made->enableSpring(axis, true);
    made->setStiffness(axis, static_cast<float>(inertia * rate * rate));
    made->setDamping(axis, static_cast<float>(2 * inertia * rate * joint.spring->damping_ratio));
  }
  return made;
}

/// It twists about its frames' x axes, equally far each way.
std::unique_ptr<btTypedConstraint> cone_of(const JointDefinition& joint, const End& a, const End& b) {
  const auto [low, high] = limits_of(joint);
  if (low != -high) throw InputError("joint", "Bullet's twist limits must be equal and opposite");
  const btTransform x_onto_z(btQuaternion({0, 1, 0}, -SIMD_HALF_PI));
  auto made = std::make_unique<btConeTwistConstraint>(*a.body, *b.body, a.frame * x_onto_z, b.frame * x_onto_z);
  const auto cone = static_cast<float>(joint.cone.value_or(std::numbers::pi));
  made->setLimit(cone, cone, high);
  return made;
}

struct BodyCollector final : btBroadphaseAabbCallback {
  std::vector<btRigidBody*> bodies;

  bool process(const btBroadphaseProxy* proxy) override {
    bodies.push_back(btRigidBody::upcast(static_cast<btCollisionObject*>(proxy->m_clientObject)));
    return true;
  }
};

/// Pools with room for all pairs, so that Bullet does not fall back on the heap.
btDefaultCollisionConstructionInfo pools_for(const Trial& trial) {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize += 8 * static_cast<int>(trial.bodies.size());
  pools.m_defaultMaxCollisionAlgorithmPoolSize += 8 * static_cast<int>(trial.bodies.size());
  return pools;
}

class Bullet final : public Engine {
 public:
  explicit Bullet(const Trial& trial)
      : dt_(static_cast<float>(trial.dt)), substeps_(trial.substeps.value_or(1)), configuration_(pools_for(trial)) {
    world_.setGravity(to<btVector3>(trial.gravity));
    if (trial.iterations) world_.getSolverInfo().m_numIterations = *trial.iterations;
    world_.setForceUpdateAllAabbs(false);  // Static and sleeping bodies keep their bounds.
    for (const std::vector<BodyDefinition>* list : {&trial.bodies, &trial.statics, &trial.walls}) {
      for (const BodyDefinition& body : *list) add(body, shape_for(body), trial);
    }
    if (trial.drum) add_drum(*trial.drum, trial);
    broad_phase_.optimize();
    add_joints(trial);
  }

  void step() override {
    const float substep = dt_ / static_cast<float>(substeps_);
    for (int i = 0; i < substeps_; ++i) {
      // Bullet works out a kinematic body's spin from where it is put.
      drum_angle_ += drum_spin_ * substep;
      if (drum_ != nullptr)
        drum_->setWorldTransform(btTransform(btQuaternion({0, 0, 1}, static_cast<float>(drum_angle_))));
      world_.stepSimulation(substep, 0);
    }
  }

  void set_off(const Explosion& explosion) override {
    BodyCollector near;
    const auto [low, high] = bounds_of<btVector3>(explosion);
    broad_phase_.aabbTest(low, high, near);
    for (btRigidBody* body : near.bodies) {
      const std::optional<Vec3d> kick = explosion.kick(from(body->getCenterOfMassPosition()));
      if (!kick || body->isStaticOrKinematicObject()) continue;
      body->activate();
      body->applyCentralImpulse(to<btVector3>(*kick) * body->getMass());
    }
  }

  [[nodiscard]] RayTally cast(std::span<const Ray> rays) const override {
    RayTally tally;
    for (const Ray& ray : rays) {
      btCollisionWorld::ClosestRayResultCallback hit(to<btVector3>(ray.origin),
                                                     to<btVector3>(ray.origin + ray.direction * ray.max_distance));
      world_.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
      if (hit.hasHit()) tally.add(hit.m_closestHitFraction * ray.max_distance);
    }
    return tally;
  }

  [[nodiscard]] std::size_t awake_bodies() const override {
    return static_cast<std::size_t>(std::ranges::count_if(bodies_, [](const auto& body) { return body->isActive(); }));
  }

  [[nodiscard]] BodyState state(std::size_t body) const override {
    const btRigidBody& rigid = *bodies_[body];
    const btQuaternion q = rigid.getOrientation() * turns_[body].inverse();
    return {from(rigid.getCenterOfMassPosition()),
            {q.w(), q.x(), q.y(), q.z()},
            from(rigid.getLinearVelocity()),
            from(rigid.getAngularVelocity())};
  }

  [[nodiscard]] std::string settings() const override {
    return fmt::format("Bullet {}.{}: {} x {} iterations of sequential impulses, the dynamic tree broad phase",
                       btGetVersion() / 100, btGetVersion() % 100, substeps_, world_.getSolverInfo().m_numIterations);
  }

 private:
  void add_joints(const Trial& trial) {
    const auto end = [&](std::size_t number, const Pose& frame) -> End {
      if (number == trial.number_of_world()) return {&btTypedConstraint::getFixedBody(), transform_of(frame)};
      return {bodies_[number].get(), btTransform(turns_[number].inverse()) * transform_of(frame)};
    };
    const auto keep = [&](std::unique_ptr<btTypedConstraint> joint) {
      world_.addConstraint(joints_.emplace_back(std::move(joint)).get(), /*disableCollisionsBetweenLinkedBodies=*/true);
    };
    for (const Link& link : trial.links) {
      const JointDefinition& joint = link.joint;
      const End a = end(link.a, link.frame_a);
      const End b = end(link.b, link.frame_b);
      if (link.is_plain()) {
        keep(std::make_unique<btPoint2PointConstraint>(*a.body, *b.body, a.frame.getOrigin(), b.frame.getOrigin()));
        continue;
      }
      if (joint.kind == JointKind::ball) keep(cone_of(joint, a, b));
      if (joint.kind == JointKind::hinge || joint.spring || joint.friction > 0) keep(six_axes_of(joint, a, b));
    }
    for (const auto& [a, b] : trial.apart) {
      bodies_[a]->setIgnoreCollisionCheck(bodies_[b].get(), true);
      bodies_[b]->setIgnoreCollisionCheck(bodies_[a].get(), true);
    }
  }

  btCollisionShape* shape_for(const BodyDefinition& body) {
    if (const auto* hull = std::get_if<Hull>(&body.shape)) {
      const auto copy = [&](const std::vector<Vec3d>& vertices) { return hull_of(vertices, PrincipalAxes(body).axes); };
      return hulls_.of(*hull, copy).get();
    }
    const auto* mesh = std::get_if<Mesh>(&body.shape);
    if (mesh == nullptr) return shapes_.emplace_back(shape_of(body.shape)).get();
    btTriangleMesh& triangles = meshes_.emplace_back();
    const Triangles& surface = mesh->triangles();
    for (const Vec3d& vertex : surface.vertices) triangles.findOrAddVertex(to<btVector3>(vertex), false);
    for (const auto& [a, b, c] : surface.indices)
      triangles.addTriangleIndices(static_cast<int>(a), static_cast<int>(b), static_cast<int>(c));
    return shapes_.emplace_back(std::make_unique<btBvhTriangleMeshShape>(&triangles, true)).get();
  }

  void add_drum(const Drum& drum, const Trial& trial) {
    auto compound = std::make_unique<btCompoundShape>();
    for (const BodyDefinition& box : boxes_of(drum)) compound->addChildShape(transform_of(box), shape_for(box));
    add({.motion = Motion::kinematic}, shapes_.emplace_back(std::move(compound)).get(), trial);
    drum_ = bodies_.back().get();
    drum_spin_ = drum.spin().z;
  }

  void add(const BodyDefinition& body, btCollisionShape* shape, const Trial& trial) {
    const Surface& surface = trial.surface;
    const PrincipalAxes principal(body);
    principal.axes.getRotation(turns_.emplace_back());
    const double mass = body.motion == Motion::dynamic ? body.mass.value_or(0) : 0;
    // The inertia is given, since Bullet's own for a capsule is that of a box.
    btRigidBody::btRigidBodyConstructionInfo definition(static_cast<float>(mass), nullptr, shape, principal.moments);
    definition.m_startWorldTransform = transform_of(body) * btTransform(turns_.back());
    // Bullet multiplies the two bodies' coefficients.
    definition.m_friction = static_cast<float>(std::sqrt(surface.dynamic_friction));
    definition.m_restitution = static_cast<float>(std::sqrt(surface.restitution));
    btRigidBody& rigid = *bodies_.emplace_back(std::make_unique<btRigidBody>(definition));
    rigid.setLinearVelocity(to<btVector3>(body.velocity));
    rigid.setAngularVelocity(to<btVector3>(body.spin));
    if (body.motion == Motion::kinematic) rigid.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    if (body.motion != Motion::fixed && !trial.sleep) rigid.setActivationState(DISABLE_DEACTIVATION);
    if (trial.continuous && mass > 0) {
      const auto radius = static_cast<float>(rounded_box(body.shape).radius);
      rigid.setCcdMotionThreshold(radius);
      rigid.setCcdSweptSphereRadius(radius / 2);
    }
    if (trial.collisions) {
      world_.addRigidBody(&rigid);
    } else {
      world_.addRigidBody(&rigid, btBroadphaseProxy::DefaultFilter, /*mask=*/0);
    }
  }

  float dt_;
  int substeps_;
  btRigidBody* drum_ = nullptr;
  double drum_spin_ = 0, drum_angle_ = 0;
  std::deque<btTriangleMesh> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  HullCopies<std::unique_ptr<btCollisionShape>> hulls_;
  std::vector<btQuaternion> turns_;                   ///< From each body's principal axes to its own.
  std::vector<std::unique_ptr<btRigidBody>> bodies_;  ///< The trial's come first, by their numbers.
  std::vector<std::unique_ptr<btTypedConstraint>> joints_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Engine> make_bullet(const Trial& trial) {
  if (trial.threads > 1) throw InputError("THREADS", "must be 1 for Bullet, whose usual build has no task scheduler");
  return std::make_unique<Bullet>(trial);
}

}  // namespace throng::bench
