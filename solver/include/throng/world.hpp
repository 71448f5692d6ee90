// A world of rigid bodies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <throng/body.hpp>
#include <throng/error.hpp>
#include <throng/export.hpp>
#include <throng/joints.hpp>
#include <throng/material.hpp>
#include <throng/processes.hpp>
#include <throng/queries.hpp>
#include <throng/report.hpp>
#include <throng/settings.hpp>
#include <throng/thrusters.hpp>

namespace throng {

namespace detail {
struct Simulation;
struct WorldCopy;
struct WorldAccess;
}  // namespace detail

THRONG_BEGIN_EXPORT

/// A world as it was, in memory. It never changes, and copies of it share their memory. It may outlive its world.
class RollbackPoint {
 private:
  friend class World;

  std::shared_ptr<const detail::WorldCopy> copy_;
};

/// Bad arguments throw `InputError` and change nothing, even if only one entry of a span is bad.
/// Any number of threads may call the const functions at once; every other call needs the world to itself.
/// Where ranks share it, all make each call together, from one thread each. docs/clusters.md lists what they refuse.
class World {
 public:
  explicit World(const WorldSettings& settings = {});
  World(const World&) = delete;
  World(World&& other) noexcept;
  World& operator=(const World&) = delete;
  World& operator=(World&& other) noexcept;
  ~World();

  [[nodiscard]] const WorldSettings& settings() const;
  void set_settings(const WorldSettings& settings);
  [[nodiscard]] Isa isa() const;      ///< The instruction set in use, never `automatic`.
  [[nodiscard]] int threads() const;  ///< The number of threads in use, never 0.

  /// Advances by `dt` seconds; 0 changes nothing. Throws `StepError` if it cannot, and the world is as it was.
  /// A world that ranks share may be lost instead, and later steps then throw `Error`.
  void step(double dt);
  /// Since the world was made. Those of no length do not count, and a checkpoint keeps the number.
  [[nodiscard]] std::uint64_t steps_taken() const;
  /// The sum of those steps, in seconds.
  [[nodiscard]] double time() const;
  /// The length of the last one, over which each `Contact::impulse` acted. 0 before the first.
  [[nodiscard]] double last_dt() const;

  // Materials

  MaterialId add_material(const Material& material);
  /// Bodies that exist keep their masses.
  void set_material(MaterialId id, const Material& material);
  /// All materials, by `MaterialId::index`.
  [[nodiscard]] std::span<const Material> materials() const;
  [[nodiscard]] std::optional<MaterialId> find_material(std::string_view name) const;
  /// Enters a pair of materials in the table. The normal entry also serves the conditions that have none.
  void set_surface(MaterialId a, MaterialId b, const Surface& surface, Condition condition = Condition::normal);
  /// The coefficients that apply between two materials, under `condition` or else the world's.
  [[nodiscard]] Surface surface(MaterialId a, MaterialId b, std::optional<Condition> condition = {}) const;

  // Adding and removing

  PlaneId add_plane(const PlaneDefinition& plane);
  void remove_plane(PlaneId id);
  /// The ids of the planes, in the order of adding.
  [[nodiscard]] std::vector<PlaneId> planes() const;
  /// The plane, with a unit normal.
  [[nodiscard]] PlaneDefinition plane(PlaneId id) const;

  BodyId add(const BodyDefinition& body);
  std::vector<BodyId> add(std::span<const BodyDefinition> bodies);
  /// Removes its joints too.
  void remove(BodyId id);
  void remove(std::span<const BodyId> ids);

  // Reading bodies

  [[nodiscard]] bool contains(BodyId id) const;
  /// On all ranks together. Planes do not count.
  [[nodiscard]] std::size_t body_count() const;
  /// Where ranks share the world, those of this rank.
  [[nodiscard]] BodyColumns bodies() const;
  /// The body's row in `bodies()`.
  [[nodiscard]] std::size_t row(BodyId id) const;
  [[nodiscard]] BodyState state(BodyId id) const;
  /// A definition that would make the body as it is now, with `mass` and `inertia` filled in.
  [[nodiscard]] BodyDefinition definition(BodyId id) const;
  [[nodiscard]] bool asleep(BodyId id) const;
  [[nodiscard]] std::uint64_t user_data(BodyId id) const;
  /// Where the points of a `PointSet` are now, in the order in which they were given.
  [[nodiscard]] std::vector<Vec3d> points(BodyId id) const;

  // Changing bodies. Each call wakes the bodies and those that rest on them.

  void set_state(BodyId id, const BodyState& state);
  void set_positions(std::span<const BodyId> ids, std::span<const Vec3d> positions);
  void set_orientations(std::span<const BodyId> ids, std::span<const Quatd> orientations);
  void set_velocities(std::span<const BodyId> ids, std::span<const Vec3d> velocities);
  void set_spins(std::span<const BodyId> ids, std::span<const Vec3d> spins);
  /// Changes anything about a body, and keeps its id. Start from `definition(id)`.
  void redefine(BodyId id, const BodyDefinition& body);
  void wake(BodyId id);
  /// The next step moves a kinematic body to this pose at a steady speed, and leaves it standing there.
  void set_target(BodyId id, const Pose& target);
  void set_targets(std::span<const BodyId> ids, std::span<const Pose> targets);

  // These wake nothing.

  /// Stops dynamic bodies, and all that are jointed to them, and lets them sleep until something touches them.
  void put_to_sleep(BodyId id);
  void put_to_sleep(std::span<const BodyId> ids);
  void set_user_data(BodyId id, std::uint64_t data);

  // Joints. Only the averaged method with fixed stepping has them. Adding, changing or removing one wakes its bodies.

  JointId add_joint(const JointDefinition& joint);
  std::vector<JointId> add_joints(std::span<const JointDefinition> joints);
  void remove_joint(JointId id);
  void remove_joints(std::span<const JointId> ids);
  [[nodiscard]] bool has_joint(JointId id) const;
  [[nodiscard]] JointColumns joints() const;
  /// Sorted by id.
  [[nodiscard]] std::vector<JointId> joints_of(BodyId id) const;
  /// What it was given, with its anchors and its axis where they are now.
  [[nodiscard]] JointDefinition joint(JointId id) const;
  [[nodiscard]] JointState joint_state(JointId id) const;
  /// Changes all but its kind, bodies, anchors and axis, which are not read. Start from `joint(id)`.
  void adjust_joint(JointId id, const JointDefinition& joint);
  void set_motor(JointId id, const Motor& motor);
  void set_motors(std::span<const JointId> ids, std::span<const Motor> motors);

  /// Whether two bodies may collide, if their layers and joints let them. Any pair may until it is told not to.
  void set_collision(BodyId a, BodyId b, bool collide);
  /// False if `set_collision` or a joint keeps them from it. Layers do not count.
  [[nodiscard]] bool may_collide(BodyId a, BodyId b) const;

  // Forces. They move dynamic bodies only.

  /// Acts throughout the next step. Calls add up.
  void apply_force(BodyId id, const Force& force);
  void apply_forces(std::span<const BodyId> ids, std::span<const Force> forces);
  /// Acts until it is set again. A body has one steady force in world axes, and one in body axes that turns with it.
  /// A `point` becomes a torque at the time of the call.
  void set_steady_force(BodyId id, const Force& force);
  void set_steady_forces(std::span<const BodyId> ids, std::span<const Force> forces);
  /// Changes velocity and spin at once.
  void apply_impulse(BodyId id, const Impulse& impulse);
  void apply_impulses(std::span<const BodyId> ids, std::span<const Impulse> impulses);

  // Thrusters. Any thrust keeps a dynamic body awake.

  /// Replaces the body's thrusters with up to 64 idle ones, and ends its order.
  void set_thrusters(BodyId id, std::span<const Thruster> thrusters);
  [[nodiscard]] std::vector<Thruster> thrusters(BodyId id) const;
  /// N, one for each thruster. They act until they are set again, and end any order.
  void set_thrusts(BodyId id, std::span<const double> thrusts);
  /// Those that were set, or that the last step fired. After a new order, those that it calls for now.
  [[nodiscard]] std::vector<double> thrusts(BodyId id) const;
  /// Gives a standing order, which each step turns into thrusts within the thrusters' limits.
  void steer(BodyId id, const Steering& order);
  void steer(std::span<const BodyId> ids, std::span<const Steering> orders);
  [[nodiscard]] std::optional<Steering> steering(BodyId id) const;

  // Processes. Steps carry them out at their own times, whatever dt is. Each name is given once in a world.

  /// Replaces what a body or a plane does.
  void set_behaviour(BodyId id, const Behaviour& behaviour);
  void set_behaviour(PlaneId id, const Behaviour& behaviour);
  /// As it is now: the changes of its schedule that have been made are no longer listed.
  [[nodiscard]] Behaviour behaviour(BodyId id) const;
  [[nodiscard]] Behaviour behaviour(PlaneId id) const;
  /// Throws `InputError` if its bodies have no room among the scenery that stays.
  void add_feed(const Feed& feed);
  void add_outlet(const Outlet& outlet);
  [[nodiscard]] std::vector<Feed> feeds() const;
  [[nodiscard]] std::vector<Outlet> outlets() const;
  /// Those of the feeds, and then those of the outlets.
  [[nodiscard]] std::vector<Flow> flows() const;
  /// In the order of naming. One whose body or plane has vanished at its `until` stays, and gains no more.
  [[nodiscard]] std::span<const Gauge> gauges() const;

  // Queries. They see the bodies and planes as they are now. Those that take spans use the world's threads.

  /// The nearest hit, if any. Of hits at one distance, a body comes before a plane, and a lower index before a higher.
  [[nodiscard]] std::optional<CastHit> cast_ray(const Ray& ray) const;
  [[nodiscard]] std::vector<std::optional<CastHit>> cast_rays(std::span<const Ray> rays) const;
  [[nodiscard]] std::optional<CastHit> sweep_sphere(const SphereSweep& sweep) const;
  [[nodiscard]] std::vector<std::optional<CastHit>> sweep_spheres(std::span<const SphereSweep> sweeps) const;
  [[nodiscard]] std::optional<CastHit> sweep_shape(const ShapeSweep& sweep) const;
  [[nodiscard]] std::vector<std::optional<CastHit>> sweep_shapes(std::span<const ShapeSweep> sweeps) const;
  /// The way out of each body and plane that the shape reaches into, the deepest first.
  [[nodiscard]] std::vector<Penetration> penetrations(const OverlapQuery& query) const;
  /// All that each query touches: by query, then bodies before planes, then by index.
  [[nodiscard]] std::vector<Overlap> overlaps(const OverlapQuery& query) const;
  [[nodiscard]] std::vector<Overlap> overlaps(std::span<const OverlapQuery> queries) const;

  // What happened. Spans are valid until the next step.

  /// The points that touched in the last step, and those of sleeping bodies, sorted by pair.
  /// The list is built on the first call after a step or a removal, and names no body that has been removed.
  /// Where ranks share the world, each contact is in the list of one.
  [[nodiscard]] std::span<const Contact> contacts() const;
  /// Those of them that one body has. It costs what it returns, whatever else is in the world.
  [[nodiscard]] std::vector<Contact> contacts(BodyId id) const;
  /// The bodies that the last step moved, in no set order. Those that it left asleep or standing cost nothing.
  [[nodiscard]] std::span<const BodyId> moved_bodies() const;
  /// The bodies that were in a sensor at the end of the last step, sorted by id.
  [[nodiscard]] std::vector<BodyId> bodies_in(BodyId sensor) const;
  /// The number of pairs in `contacts()`, found without building the list.
  [[nodiscard]] std::size_t touching_pairs() const;
  /// How deep the pairs that touch overlap, sleeping ones too. It takes as long as `touching_pairs`.
  [[nodiscard]] OverlapStatistics overlap_statistics() const;
  /// Those of contacts are empty unless `WorldSettings::events` is set.
  [[nodiscard]] Events events() const;
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] StepStatistics statistics() const;
  /// A digest of every body's id and state. It is the same on every instruction set and number of threads or ranks.
  [[nodiscard]] std::uint64_t hash() const;

  // Checkpoints. docs/checkpoints.md has the guarantees and the format.

  /// The whole world, as bytes that any later version can restore on any platform.
  [[nodiscard]] std::vector<std::byte> save() const;
  /// The same into `bytes`, whose memory it reuses.
  void save(std::vector<std::byte>& bytes) const;
  /// Becomes the world that was saved, which then goes on with the same bits. It keeps its `threads`, `jobs` and `isa`.
  /// Throws `InputError` if the bytes are cut, damaged or of a later version of the format.
  void restore(std::span<const std::byte> bytes);

  /// Like `save`, but it shares whatever has lain at rest with the world and with earlier points, and copies the rest.
  [[nodiscard]] RollbackPoint rollback_point();
  /// Like `restore`, but it writes only what differs. Throws `InputError` for a point that no world has given.
  void roll_back(const RollbackPoint& point);

 private:
  friend struct detail::WorldAccess;

  std::unique_ptr<detail::Simulation> simulation_;
};

THRONG_END_EXPORT

}  // namespace throng
