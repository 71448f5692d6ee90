// `sequential`: sequential impulses, or projected Gauss-Seidel with a warm start, as in Catto, "Iterative Dynamics with
// Temporal Coherence" (2005). Each point sees the last one's result. Groups are independent, and run in parallel.
#include <algorithm>
#include <utility>

#include "core/assert.hpp"
#include "core/tuning/methods.hpp"
#include "kernels/common/penetration_split.hpp"
#include "kernels/methods/classic/point_impulses.hpp"
#include "solver/methods/groups.hpp"
#include "solver/methods/registry.hpp"
#include "solver/support/per_worker.hpp"

namespace throng::detail {
namespace {

/// What the sweeps keep for a point.
struct PointWork {
  Sym3<double> response;  ///< K
  double normal_mass, tangent_mass;
  double velocity_from_forces;  ///< va: the normal velocity that forces added.
  double gap;                   ///< After the bounces.
  bool struck;                  ///< Whether it closes faster than a load would make it.
  Rolling<double> rolling;
};

class GaussSeidel {
 public:
  GaussSeidel(const Group& group, const Piece& piece, Column<PointWork>& work)
      : group_(group),
        work_(work),
        dt_(piece.terms.dt),
        threshold_(piece.restitution_threshold),
        sweeps_(piece.settings.sequential.iterations) {}

  void solve() {
    // A travel gets its v·h once the velocities are known. Until then it holds only the bounces' −j·t/m.
    for (GroupBody& body : group_.bodies) body.travel = body.turn = {};
    work_.resize(group_.points.size());
    for_each_point<&GaussSeidel::prepare>();
    iterate<&GaussSeidel::bounce>();
    for_each_point<&GaussSeidel::warm_start>();
    iterate<&GaussSeidel::solve_velocity>();
    for_each_point<&GaussSeidel::keep_impact_out_of_warm_start>();
    for (GroupBody& body : group_.bodies) {
      body.travel += body.velocity * dt_;
      body.turn += body.spin * dt_;
    }
    iterate<&GaussSeidel::solve_position>();
  }

 private:
  template <auto Visit>
  void for_each_point() {
    for (std::size_t i = 0; i < work_.size(); ++i) (this->*Visit)(group_.points[i], work_[i]);
  }

  /// Sweeps to and fro, so that no end of a chain is favoured, until no visit returns true.
  template <auto Visit>
  void iterate() {
    bool changed = true;
    for (int sweep = 0; sweep < sweeps_ && changed; ++sweep) {
      changed = false;
      for (std::size_t k = 0; k < work_.size(); ++k) {
        const std::size_t i = sweep % 2 == 0 ? k : work_.size() - 1 - k;
        changed |= (this->*Visit)(group_.points[i], work_[i]);
      }
    }
  }

  [[nodiscard]] GroupBody& a_of(const GroupPoint& point) const { return group_.bodies[point.a]; }
  [[nodiscard]] GroupBody& b_of(const GroupPoint& point) const { return group_.bodies[point.b]; }

  [[nodiscard]] Vec3d velocity_at(const GroupPoint& point) const {
    return a_of(point).velocity_at(point.arm_a) - b_of(point).velocity_at(point.arm_b);
  }

  [[nodiscard]] double gap_at(const GroupPoint& point) const {
    return point.gap + dot(point.normal, a_of(point).travel_at(point.arm_a) - b_of(point).travel_at(point.arm_b));
  }

  void push(const GroupPoint& point, const Vec3d& impulse) const {
    a_of(point).push(impulse, point.arm_a);
    b_of(point).push(-impulse, point.arm_b);
  }

  void prepare(const GroupPoint& point, PointWork& work) const {
    THRONG_ASSERT(point.a < group_.bodies.size() && point.b < group_.bodies.size() && point.a != point.b);
    const GroupBody& a = a_of(point);
    const GroupBody& b = b_of(point);
    const Vec3d start_velocity = a.start_velocity_at(point.arm_a) - b.start_velocity_at(point.arm_b);
    work.response = point_response(a.inverse_mass, a.inverse_inertia, point.arm_a) +
                    point_response(b.inverse_mass, b.inverse_inertia, point.arm_b);
    work.normal_mass = divide_or_zero(1.0, dot(point.normal, work.response * point.normal));
    work.tangent_mass = tangent_mass(work.response, point.normal);
    work.velocity_from_forces = dot(point.normal, velocity_at(point) - start_velocity);
    work.struck = dot(point.normal, start_velocity) < -tuning::loading_speed * point.speed_scale;
    work.rolling = {point.rolling_lever, rolling_inertia(a.inverse_inertia + b.inverse_inertia), {}, {}};
  }

  /// The one-shot impulse of a point that hits within the step, at its time of impact.
  bool bounce(GroupPoint& point, const PointWork& work) const {
    if (point.restitution == 0) return false;
    const Vec3d velocity = velocity_at(point);
    const double closing = -dot(point.normal, velocity);
    const double gap = std::max(gap_at(point), 0.0);
    if (closing < threshold_ || closing * dt_ <= gap + negligible_depth(point.speed_scale)) return false;

    const double impact_time = gap / closing;
    const double from_forces = work.velocity_from_forces * (1 - impact_time / dt_);
    const Collision<double> collision{point.normal, velocity, work.response, point.restitution, from_forces, 0};
    const Vec3d impulse = friction_impulse(collision, point.static_friction, point.dynamic_friction).impulse;
    push(point, impulse);
    point.blow += impulse;
    point.impulse = {};
    const auto shorten_travel = [](GroupBody& body, const Vec3d& timed_impulse, const Vec3d& arm) {
      body.travel -= timed_impulse * body.inverse_mass;
      body.turn -= body.inverse_inertia * cross(arm, timed_impulse);
    };
    shorten_travel(a_of(point), impulse * impact_time, point.arm_a);
    shorten_travel(b_of(point), impulse * -impact_time, point.arm_b);
    return true;
  }

  void warm_start(GroupPoint& point, PointWork& work) const {
    work.gap = gap_at(point);
    if (dot(point.impulse, point.normal) <= 0) point.impulse = {};
    push(point, point.impulse);
  }

  /// λn ← max(0, λn − (vn + gap/h)/Knn), and then a step against the slip, clamped to the cone.
  bool solve_velocity(GroupPoint& point, PointWork& work) const {
    const Vec3d& normal = point.normal;
    const Vec3d velocity = velocity_at(point);
    const double old_normal_impulse = dot(point.impulse, normal);
    const double normal_impulse = std::max(
        old_normal_impulse - excess_velocity<double>({work.gap, dot(velocity, normal)}, dt_) * work.normal_mass, 0.0);
    if (normal_impulse == 0 && old_normal_impulse == 0) return false;

    const Vec3d slip = tangential(velocity + work.response * normal * (normal_impulse - old_normal_impulse), normal);
    const Grip<double> grip{point.static_friction, point.dynamic_friction, point.speed_scale};
    const Vec3d impulse = normal * normal_impulse + coulomb_friction(grip, tangential(point.impulse, normal), slip,
                                                                     work.tangent_mass, normal_impulse);
    const Vec3d change = impulse - std::exchange(point.impulse, impulse);
    push(point, change);
    if (point.rolling_lever > 0) resist_rolling(point, work.rolling, normal_impulse);
    const double tolerance =
        tuning::sequential_tolerance * tuning::negligible_motion * point.speed_scale * work.normal_mass;
    return point.rolling_lever > 0 || dot(change, change) > tolerance * tolerance;
  }

  void resist_rolling(const GroupPoint& point, Rolling<double>& rolling, double normal_impulse) const {
    const Vec3d moment = rolling_moment(rolling, a_of(point).spin - b_of(point).spin, normal_impulse);
    const Vec3d change = moment - std::exchange(rolling.moment, moment);
    a_of(point).spin += a_of(point).inverse_inertia * change;
    b_of(point).spin -= b_of(point).inverse_inertia * change;
  }

  /// As a warm start, the impulse that stopped an impact would turn it into a bounce.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): a sweep takes a member.
  void keep_impact_out_of_warm_start(GroupPoint& point, const PointWork& work) const {
    if (work.struck) point.blow += std::exchange(point.impulse, {});
  }

  [[nodiscard]] bool solve_position(const GroupPoint& point, const PointWork& /*work*/) const {
    const double depth = -gap_at(point);
    if (depth <= negligible_depth(point.speed_scale)) return false;
    GroupBody& a = a_of(point);
    GroupBody& b = b_of(point);
    const auto shifts = split_penetration<double>({a.inverse_mass, a.inverse_inertia, point.arm_a},
                                                  {b.inverse_mass, b.inverse_inertia, point.arm_b}, point.normal, depth,
                                                  ClassicSettings{}.angular_limit);
    a.travel += shifts.a.linear;
    a.turn += shifts.a.angular;
    b.travel += shifts.b.linear;
    b.turn += shifts.b.angular;
    return true;
  }

  const Group& group_;
  Column<PointWork>& work_;
  double dt_, threshold_;
  int sweeps_;
};

class Sequential final : public ContactMethod {
 public:
  void solve(Piece& piece) override {
    work_.prepare(piece.machine.workers());
    groups_.read(piece);
    groups_.for_each(piece.machine,
                     [&](const Group& group, std::size_t worker) { GaussSeidel(group, piece, work_[worker]).solve(); });
    groups_.write(piece);
  }

 private:
  ContactGroups groups_;
  PerWorker<Column<PointWork>> work_;
};

}  // namespace

std::unique_ptr<ContactMethod> make_sequential_method() { return std::make_unique<Sequential>(); }

}  // namespace throng::detail
