// Jolt's other headers need this one before them.
#include <Jolt/Jolt.h>
// This comment keeps clang-format from sorting the others before it.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <fmt/format.h>

#include "bench/peers/engine.hpp"
#include "bench/peers/overlap.hpp"

namespace throng::bench {
namespace {

Vec3d from(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

/// Static and moving bodies have a tree each, as Jolt advises.
struct TwoTrees final : JPH::BroadPhaseLayerInterface {
  [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  [[nodiscard]] const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return "tree"; }
#endif
};

/// Where nothing collides, it spares Jolt the search.
struct AllTreesOrNone final : JPH::ObjectVsBroadPhaseLayerFilter {
  bool collisions = true;

  [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer /*layer*/, JPH::BroadPhaseLayer /*tree*/) const override {
    return collisions;
  }
};

/// Jolt's joints do not keep their bodies from colliding. A body's subgroup is its number.
struct ExemptPairs final : JPH::GroupFilter {
  std::vector<std::vector<std::size_t>> partners;

  explicit ExemptPairs(const Trial& trial) : partners(trial.number_of_world() + 1) {
    for (const auto& [a, b] : trial.exempt_pairs()) partners[a].push_back(b);
  }

  [[nodiscard]] bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
    const std::size_t lesser = std::min(a.GetSubGroupID(), b.GetSubGroupID());
    return std::ranges::count(partners[lesser], std::max(a.GetSubGroupID(), b.GetSubGroupID())) == 0;
  }
};

/// Jolt measures the second body's motion relative to the first. Its joints have a spring or friction, and not both.
/// They get the friction, which is the stronger in a ragdoll.
JPH::Constraint* constraint_of(const Link& link, JPH::Body& first, JPH::Body& second) {
  const JointDefinition& joint = link.joint;
  const auto anchor = to<JPH::Vec3>(joint.anchor);
  const JPH::Vec3 axis = to<JPH::Vec3>(joint.axis).Normalized();
  const auto [low, high] = limits_of(joint);
  if (link.is_plain()) {
    JPH::PointConstraintSettings point;
    point.mPoint1 = point.mPoint2 = anchor;
    return point.Create(first, second);
  }
  if (joint.kind == JointKind::hinge) {
    JPH::HingeConstraintSettings hinge;
    hinge.mPoint1 = hinge.mPoint2 = anchor;
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = axis;
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = axis.GetNormalizedPerpendicular();
    hinge.mLimitsMin = low;
    hinge.mLimitsMax = high;
    hinge.mMaxFrictionTorque = static_cast<float>(joint.friction);
    return hinge.Create(first, second);
  }
  JPH::SwingTwistConstraintSettings ball;
  ball.mPosition1 = ball.mPosition2 = anchor;
  ball.mTwistAxis1 = ball.mTwistAxis2 = axis;
  ball.mPlaneAxis1 = ball.mPlaneAxis2 = axis.GetNormalizedPerpendicular();
  ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = static_cast<float>(joint.cone.value_or(std::numbers::pi));
  ball.mTwistMinAngle = low;
  ball.mTwistMaxAngle = high;
  ball.mMaxFrictionTorque = static_cast<float>(joint.friction);
  return ball.Create(first, second);
}

JPH::Ref<JPH::ConvexShape> hull_of(const std::vector<Vec3d>& vertices) {
  JPH::Array<JPH::Vec3> points;
  for (const Vec3d& vertex : vertices) points.push_back(to<JPH::Vec3>(vertex));
  JPH::Shape::ShapeResult result;
  const JPH::Ref<JPH::ConvexShape> hull =
      new JPH::ConvexHullShape(JPH::ConvexHullShapeSettings(points, JPH::cDefaultConvexRadius), result);
  if (result.HasError()) throw Error(std::string("Jolt refuses a hull: ") + result.GetError().c_str());
  return hull;
}

JPH::Ref<JPH::ConvexShape> shape_of(const Shape& shape, HullCopies<JPH::Ref<JPH::ConvexShape>>& hulls) {
  if (const auto* hull = std::get_if<Hull>(&shape)) return hulls.of(*hull, hull_of);
  const RoundedBox size = rounded_box(shape);
  const auto radius = static_cast<float>(size.radius);
  if (std::holds_alternative<Box>(shape)) return new JPH::BoxShape(to<JPH::Vec3>(size.half));
  if (std::holds_alternative<Sphere>(shape)) return new JPH::SphereShape(radius);
  return new JPH::CapsuleShape(static_cast<float>(size.half.y), radius);
}

JPH::Quat rotation_of(const BodyDefinition& body) {
  const Quatf q = to_floats(body.orientation);
  return {q.x, q.y, q.z, q.w};
}

JPH::Ref<JPH::Shape> made_from(const JPH::ShapeSettings& settings) {
  const JPH::Shape::ShapeResult result = settings.Create();
  if (result.HasError()) throw Error(std::string("Jolt refuses a shape: ") + result.GetError().c_str());
  return result.Get();
}

JPH::Ref<JPH::Shape> mesh_of(const Triangles& surface) {
  JPH::VertexList vertices;
  JPH::IndexedTriangleList triangles;
  for (const Vec3d& vertex : surface.vertices) vertices.push_back(to<JPH::Float3>(vertex));
  for (const auto& [a, b, c] : surface.indices) triangles.emplace_back(a, b, c, 0);
  return made_from(JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)));
}

JPH::Ref<JPH::Shape> compound_of(const std::vector<BodyDefinition>& boxes) {
  JPH::StaticCompoundShapeSettings compound;
  for (const BodyDefinition& box : boxes) {
    compound.AddShape(to<JPH::Vec3>(box.position), rotation_of(box),
                      new JPH::BoxShape(to<JPH::Vec3>(rounded_box(box.shape).half)));
  }
  return made_from(compound);
}

JPH::EMotionType motion_type_of(Motion motion) {
  if (motion == Motion::dynamic) return JPH::EMotionType::Dynamic;
  return motion == Motion::kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Static;
}

std::unique_ptr<JPH::JobSystem> jobs_for(int threads) {
  if (threads == 1) return std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
  // The pool's threads work beside the caller's.
  return std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1);
}

class Jolt final : public Engine {
 public:
  explicit Jolt(const Trial& trial)
      : dt_(static_cast<float>(trial.dt)),
        substeps_(trial.substeps.value_or(1)),
        most_contacts_(8 * static_cast<JPH::uint>(trial.bodies.size()) + 1024),
        scratch_((std::size_t{32} << 20U) + std::size_t{1536} * most_contacts_),
        jobs_(jobs_for(trial.threads)) {
    const auto most_bodies =
        static_cast<JPH::uint>(trial.bodies.size() + trial.walls.size() + trial.statics.size() + 1);
    world_.Init(most_bodies, 0, 2 * most_contacts_, most_contacts_, trees_, any_tree_, any_pair_);
    world_.SetGravity(to<JPH::Vec3>(trial.gravity));
    JPH::PhysicsSettings solver;
    solver.mAllowSleeping = trial.sleep;
    if (trial.iterations) {
      solver.mNumPositionSteps = static_cast<JPH::uint>(*trial.iterations);
      solver.mNumVelocitySteps = std::max(solver.mNumVelocitySteps, solver.mNumPositionSteps);
    }
    world_.SetPhysicsSettings(solver);
    any_tree_.collisions = trial.collisions;

    for (const std::vector<BodyDefinition>* list : {&trial.bodies, &trial.statics, &trial.walls}) {
      for (const BodyDefinition& body : *list) create(body, shape_for(body, trial), trial);
    }
    if (trial.drum)
      create({.spin = trial.drum->spin(), .motion = Motion::kinematic}, compound_of(boxes_of(*trial.drum)), trial);
    JPH::BodyInterface& bodies = world_.GetBodyInterfaceNoLock();
    std::vector<JPH::BodyID> reordered = bodies_;
    const auto count = static_cast<int>(reordered.size());
    auto* const prepared = bodies.AddBodiesPrepare(reordered.data(), count);
    bodies.AddBodiesFinalize(reordered.data(), count, prepared, JPH::EActivation::Activate);
    world_.OptimizeBroadPhase();
    if (!trial.links.empty()) add_joints(trial);
  }

  void step() override {
    if (world_.Update(dt_, substeps_, &scratch_, jobs_.get()) != JPH::EPhysicsUpdateError::None) {
      throw Error("Jolt's tables are full and it dropped contacts, so its time would mean nothing");
    }
  }

  void set_off(const Explosion& explosion) override {
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    world_.GetBroadPhaseQuery().CollideSphere(to<JPH::Vec3>(explosion.centre), static_cast<float>(Explosion::radius),
                                              near);
    JPH::BodyInterface& bodies = world_.GetBodyInterfaceNoLock();
    for (const JPH::BodyID id : near.mHits) {
      const JPH::Body& body = *world_.GetBodyLockInterfaceNoLock().TryGetBody(id);
      const std::optional<Vec3d> kick = explosion.kick(from(body.GetPosition()));
      if (kick && body.IsDynamic())
        bodies.AddImpulse(id, to<JPH::Vec3>(*kick) / body.GetMotionProperties()->GetInverseMass());
    }
  }

  /// Jolt gives a normal only by a second call, which is spared it.
  [[nodiscard]] RayTally cast(std::span<const Ray> rays) const override {
    const JPH::NarrowPhaseQuery& query = world_.GetNarrowPhaseQueryNoLock();
    RayTally tally;
    for (const Ray& ray : rays) {
      JPH::RayCastResult hit;
      if (query.CastRay({to<JPH::Vec3>(ray.origin), to<JPH::Vec3>(ray.direction * ray.max_distance)}, hit)) {
        tally.add(hit.mFraction * ray.max_distance);
      }
    }
    return tally;
  }

  [[nodiscard]] std::size_t awake_bodies() const override {
    return world_.GetNumActiveBodies(JPH::EBodyType::RigidBody);
  }

  [[nodiscard]] BodyState state(std::size_t body) const override {
    const JPH::BodyInterface& bodies = world_.GetBodyInterfaceNoLock();
    const JPH::BodyID id = bodies_[body];
    const JPH::Quat q = bodies.GetRotation(id);
    return {from(bodies.GetPosition(id)),
            {q.GetW(), q.GetX(), q.GetY(), q.GetZ()},
            from(bodies.GetLinearVelocity(id)),
            from(bodies.GetAngularVelocity(id))};
  }

  [[nodiscard]] std::string settings() const override {
    const JPH::PhysicsSettings& solver = world_.GetPhysicsSettings();
    return fmt::format(
        "Jolt {}.{}.{}: {} x ({} velocity and {} position iterations), a slop of {:.4g} mm, corners rounded by {:.4g} "
        "mm",
        JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH, substeps_, solver.mNumVelocitySteps,
        solver.mNumPositionSteps, 1000 * solver.mPenetrationSlop, 1000 * JPH::cDefaultConvexRadius);
  }

 private:
  void add_joints(const Trial& trial) {
    const auto body = [&](std::size_t number) -> JPH::Body& {
      if (number == trial.number_of_world()) return JPH::Body::sFixedToWorld;
      return *world_.GetBodyLockInterfaceNoLock().TryGetBody(bodies_[number]);
    };
    const JPH::Ref<ExemptPairs> filter = new ExemptPairs(trial);
    for (JPH::uint32 number = 0; number < trial.number_of_world(); ++number) {
      body(number).SetCollisionGroup({filter, 0, number});
    }
    for (const Link& link : trial.links) world_.AddConstraint(constraint_of(link, body(link.b), body(link.a)));
  }

  JPH::Ref<JPH::Shape> shape_for(const BodyDefinition& body, const Trial& trial) {
    if (const auto* mesh = std::get_if<Mesh>(&body.shape)) return mesh_of(mesh->triangles());
    const JPH::Ref<JPH::ConvexShape> shape = shape_of(body.shape, hulls_);
    shape->SetDensity(static_cast<float>(trial.density));
    return shape.GetPtr();
  }

  void create(const BodyDefinition& body, const JPH::Shape* shape, const Trial& trial) {
    JPH::BodyCreationSettings definition(shape, to<JPH::Vec3>(body.position), rotation_of(body),
                                         motion_type_of(body.motion), body.motion == Motion::fixed ? 0 : 1);
    definition.mLinearVelocity = to<JPH::Vec3>(body.velocity);
    definition.mAngularVelocity = to<JPH::Vec3>(body.spin);
    // Jolt's rules for mixing give back a coefficient that both bodies share.
    definition.mFriction = static_cast<float>(trial.surface.dynamic_friction);
    definition.mRestitution = static_cast<float>(trial.surface.restitution);
    definition.mLinearDamping = 0;
    definition.mAngularDamping = 0;
    definition.mAllowSleeping = trial.sleep;
    if (trial.continuous) definition.mMotionQuality = JPH::EMotionQuality::LinearCast;
    const JPH::Body* const created = world_.GetBodyInterfaceNoLock().CreateBody(definition);
    if (created == nullptr) throw Error("Jolt cannot hold this many bodies");
    bodies_.push_back(created->GetID());
  }

  float dt_;
  int substeps_;
  JPH::uint most_contacts_;
  JPH::TempAllocatorImpl scratch_;
  std::unique_ptr<JPH::JobSystem> jobs_;
  HullCopies<JPH::Ref<JPH::ConvexShape>> hulls_;
  TwoTrees trees_;
  AllTreesOrNone any_tree_;
  JPH::ObjectLayerPairFilter any_pair_;
  JPH::PhysicsSystem world_;
  std::vector<JPH::BodyID> bodies_;  ///< The trial's come first, by their numbers.
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Trial& trial) {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
  return std::make_unique<Jolt>(trial);
}

}  // namespace throng::bench
