#include "solver/averaged/link_impacts.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "core/tuning/joints.hpp"
#include "solver/joints/joint_record.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t rows_per_point = 3;
constexpr std::size_t rows_per_body = 6;

template <class To, class From>
Screw<To> cast_screw(const Screw<From>& screw) {
  return {cast<To>(screw.linear), cast<To>(screw.angular)};
}

}  // namespace

/// Without restitution, a limb that is stopped as if it were free is soon dragged on by its joints, and stopped again.
/// That ends as the rigid impact would, for a twentieth of the cost.
std::optional<std::uint32_t> LinkImpacts::assembly_struck_by(std::span<Impact* const> group) const {
  const bool bounces = std::ranges::any_of(group, [](const Impact* impact) { return impact->pair.restitution > 0; });
  for (const Impact* impact : group) {
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      if (state_->movable(body) && ((bounces && links_->is_jointed(body)) || links_->locks_of(body) != Locks{}))
        return links_->joints().assembly_of(body, *state_);
    }
  }
  return std::nullopt;
}

std::size_t LinkImpacts::solve(std::span<Impact*> impacts, JointSolver& links, SolverState& state, float substep) {
  links_ = &links;
  state_ = &state;
  substep_ = substep;
  entries_.clear();
  std::size_t others = 0;
  for (std::size_t first = 0, end = 0; first < impacts.size(); first = end) {
    while (end < impacts.size() && impacts[end]->group == impacts[first]->group) ++end;
    const std::span<Impact*> group = impacts.subspan(first, end - first);
    // A blow through a whole cluster must be solved at once.
    const auto assembly =
        group.size() > tuning::impacts_at_once && group[0]->spreads ? std::nullopt : assembly_struck_by(group);
    for (Impact* impact : group) {
      if (assembly) {
        entries_.push_back({*assembly, impact});
      } else {
        impacts[others++] = impact;
      }
    }
  }
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::tuple(entry.assembly, entry.impact->pair.name_a, entry.impact->pair.name_b, entry.impact->pair.part);
  });
  std::ranges::transform(entries_, impacts.subspan(others).begin(), &Entry::impact);

  for (std::size_t first = 0, end = 0; first < entries_.size(); first = end) {
    const std::size_t last = std::min(entries_.size(), first + tuning::impacts_at_once);
    while (end < last && entries_[end].assembly == entries_[first].assembly) ++end;
    solve_together({&entries_[first], end - first});
  }
  return others;
}

/// A breadth-first search from the bodies that hit.
void LinkImpacts::gather_assembly(std::span<const Entry> entries) {
  bodies_.clear();
  joints_.clear();
  const auto admit = [&](std::uint32_t body) {
    if (!state_->movable(body) || std::ranges::count(bodies_, body) > 0) return true;
    if (bodies_.size() == tuning::greatest_struck_assembly) return false;
    bodies_.push_back(body);
    return true;
  };
  for (const Entry& entry : entries) {
    admit(entry.impact->pair.a);
    admit(entry.impact->pair.b);
  }
  const Population& population = links_->population();
  for (std::size_t done = 0; done < bodies_.size();) {
    const std::uint32_t body = bodies_[done++];
    neighbouring_rows_.clear();
    population.joints.for_each_joint_of(population.bodies.id[population.bodies.first_awake() + body].index,
                                        [&](std::uint32_t row, std::uint32_t) { neighbouring_rows_.push_back(row); });
    std::ranges::sort(neighbouring_rows_);
    for (const std::uint32_t row : neighbouring_rows_) {
      if (joints_.size() * rows_per_body >= tuning::most_assembly_rows) return;
      const RoundJoints::Joint* joint = links_->joints().find(row);
      if (joint != nullptr && std::ranges::count(joints_, joint) == 0 && admit(joint->a) && admit(joint->b))
        joints_.push_back(joint);
    }
  }
}

/// Like the contacts, it has the arms of the round's start.
void LinkImpacts::add_joint_rows(const RoundJoints::Joint& joint) {
  const JointTable& table = links_->population().joints;
  const JointGeometry now = geometry_of_joint(links_->population(), joint.row);
  const auto add = [&](const Vec3d& push, const Vec3d& torque) {
    rows_.push_back({joint.a,
                     joint.b,
                     {push, cross(now.arm_a, push) + torque},
                     {-push, -cross(now.arm_b + now.gap, push) - torque},
                     &joint,
                     {push, torque}});
  };
  const JointKind kind = table.kind[joint.row];
  const JointSettings<float>& settings = table.settings[joint.row];
  const bool is_fixed = settings.low == settings.high;
  if (kind == JointKind::distance) {
    if (is_fixed && now.gap != Vec3d{}) add(now.gap / length(now.gap), {});
    return;
  }
  if (kind == JointKind::weld && table.options[joint.row].spring) return;
  const Frame<double> axes = frame_of(now.frame_b);
  add(axes.y, {});
  add(axes.z, {});
  if (kind != JointKind::slider || is_fixed) add(axes.x, {});
  if (kind == JointKind::slider || kind == JointKind::weld || is_fixed) add({}, axes.x);
  if (kind == JointKind::ball) return;
  add({}, axes.y);
  add({}, axes.z);
}

void LinkImpacts::add_lock_rows(std::uint32_t body) {
  const Locks locks = links_->locks_of(body);
  const auto add = [&](bool locked, const Screw<double>& axis) {
    if (locked) rows_.push_back({body, state_->ground(), axis, axis * -1.0, nullptr, {}});
  };
  add(locks.x, {{1, 0, 0}, {}});
  add(locks.y, {{0, 1, 0}, {}});
  add(locks.z, {{0, 0, 1}, {}});
  add(locks.spin_x, {{}, {1, 0, 0}});
  add(locks.spin_y, {{}, {0, 1, 0}});
  add(locks.spin_z, {{}, {0, 0, 1}});
}

void LinkImpacts::add_point_rows(Impact& impact) {
  const Frame<double> basis = cast<double>(contact_basis(impact.normal));
  const Vec3d bias = cast<double>(impact.normal * impact.lag - impact.belt);
  for (int i = 0; i < impact.count; ++i) {
    Impact::Point& point = impact.points[i];
    const Vec3f arm_a = impact.arm_a + point.offset;
    const Vec3f arm_b = impact.arm_b + point.offset;
    for (const Vec3d& axis : {basis.x, basis.y, basis.z}) {
      rows_.push_back({impact.pair.a,
                       impact.pair.b,
                       {axis, cross(cast<double>(arm_a), axis)},
                       {-axis, -cross(cast<double>(arm_b), axis)},
                       nullptr,
                       {},
                       dot(axis, bias)});
    }
    points_.push_back({&impact, &point, -double{point.gap} / substep_});
  }
}

Screw<double> LinkImpacts::response_to(const Screw<double>& impulse, std::uint32_t body) const {
  const auto [xx, yy, zz, xy, xz, yz] = state_->of_body(body, &BodyMotion<Pack>::inverse_inertia);
  return {impulse.linear * double{state_->of_body(body, &BodyMotion<Pack>::inverse_mass)},
          Sym3<double>{xx, yy, zz, xy, xz, yz} * impulse.angular};
}

double LinkImpacts::speed_along(const Row& row) const {
  const auto motion_of = [&](std::uint32_t body) {
    return cast_screw<double>(Screw<float>{state_->predictions[body].velocity, state_->predictions[body].spin});
  };
  return dot(row.on_a, motion_of(row.a)) + dot(row.on_b, motion_of(row.b)) + row.bias;
}

/// Gaussian elimination, which skips the rows that loops make redundant.
void LinkImpacts::eliminate() {
  const std::size_t size = rows_.size();
  matrix_.resize(size * size);
  floors_.resize(size);
  velocities_.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    const Row& own = rows_[i];
    const Screw<double> of_a = response_to(own.on_a, own.a);
    const Screw<double> of_b = response_to(own.on_b, own.b);
    const auto work = [&](std::uint32_t body, const Screw<double>& impulse) {
      return (body == own.a ? dot(impulse, of_a) : 0) + (body == own.b ? dot(impulse, of_b) : 0);
    };
    for (std::size_t k = i; k < size; ++k) at(i, k) = work(rows_[k].a, rows_[k].on_a) + work(rows_[k].b, rows_[k].on_b);
    velocities_[i] = speed_along(own);
    floors_[i] = at(i, i) * tuning::redundant_response;
  }
  for (std::size_t pivot = 0; pivot < held_rows_; ++pivot) {
    if (at(pivot, pivot) <= floors_[pivot]) continue;
    for (std::size_t i = pivot + 1; i < size; ++i) {
      const double factor = at(pivot, i) / at(pivot, pivot);
      velocities_[i] -= factor * velocities_[pivot];
      for (std::size_t k = i; factor != 0 && k < size; ++k) at(i, k) -= factor * at(pivot, k);
    }
  }
  for (std::size_t i = held_rows_; i < size; ++i) {
    for (std::size_t k = held_rows_; k < i; ++k) at(i, k) = at(k, i);
  }
}

/// Along a point's row, with the present impulses.
double LinkImpacts::velocity_along(std::size_t row) const {
  double sum = velocities_[row];
  for (std::size_t k = held_rows_; k < rows_.size(); ++k) sum += at(row, k) * impulses_[k];
  return sum;
}

/// Corrects a point's push, and then its friction. Returns by how much that changes its velocity.
double LinkImpacts::relax(std::size_t index) {
  const Point& point = points_[index];
  const std::size_t row = held_rows_ + rows_per_point * index;
  if (at(row, row) <= floors_[row]) return 0;
  double* const impulse = &impulses_[row];
  const Vec3d old{impulse[0], impulse[1], impulse[2]};
  impulse[0] = std::max(old.x - (velocity_along(row) - point.target) / at(row, row), 0.0);

  const double across = at(row + 1, row + 1) + at(row + 2, row + 2);
  if (across > floors_[row + 1] + floors_[row + 2]) {
    const Vec3d slip{0, velocity_along(row + 1), velocity_along(row + 2)};
    const Vec3f friction =
        coulomb_friction(point.impact->pair.grip, cast<float>(Vec3d{0, old.y, old.z}), cast<float>(slip),
                         static_cast<float>(1 / across), static_cast<float>(impulse[0]));
    impulse[1] = friction.y;
    impulse[2] = friction.z;
  }
  return std::max(abs(impulse[0] - old.x) * at(row, row), (abs(impulse[1] - old.y) + abs(impulse[2] - old.z)) * across);
}

void LinkImpacts::converge(double tolerance) {
  for (int pass = 0; pass < tuning::most_assembly_passes; ++pass) {
    double change = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) change = std::max(change, relax(i));
    if (change <= tolerance) return;
  }
}

void LinkImpacts::find_point_impulses() {
  const auto first_row = [&](std::size_t point) { return held_rows_ + rows_per_point * point; };
  double tolerance = unlimited;
  for (const Point& point : points_)
    tolerance = std::min<double>(tolerance, point.impact->speed * tuning::bounce_tolerance);
  impulses_.assign(rows_.size(), 0);
  converge(tolerance);
  for (std::size_t row = held_rows_; row < rows_.size(); ++row)
    impulses_[row] *= 1 + double{points_[(row - held_rows_) / rows_per_point].impact->pair.restitution};
  for (std::size_t i = 0; i < points_.size(); ++i) points_[i].target = velocity_along(first_row(i));
  converge(tolerance);

  // With s times the impulses, the energy changes by s·work + s²·response/2.
  double work = 0;
  double response = 0;
  for (std::size_t row = held_rows_; row < rows_.size(); ++row) {
    work += impulses_[row] * velocities_[row];
    response += impulses_[row] * (velocity_along(row) - velocities_[row]);
  }
  if (response <= -2 * work || response <= 0) return;
  for (double& impulse : impulses_) impulse *= std::max(0.0, -2 * work / response);
}

/// Back substitution, for no velocity along any locked axis. One that a soft joint has just then must go, or the
/// points would meet it as if it had the mass of the whole mechanism behind it.
void LinkImpacts::find_joint_impulses() {
  for (std::size_t row = held_rows_; row-- > 0;) {
    if (at(row, row) <= floors_[row]) continue;
    double sum = velocities_[row];
    for (std::size_t k = row + 1; k < rows_.size(); ++k) sum += at(row, k) * impulses_[k];
    impulses_[row] = -sum / at(row, row);
  }
}

template <class Visit>
void LinkImpacts::for_each_reaction(Visit visit) const {
  for (std::size_t row = 0; rows_[row].joint != nullptr;) {
    const RoundJoints::Joint* joint = rows_[row].joint;
    Screw<double> reaction{};
    for (; rows_[row].joint == joint; ++row) reaction += rows_[row].reaction * impulses_[row];
    visit(*joint, cast_screw<float>(reaction));
  }
}

void LinkImpacts::solve_together(std::span<const Entry> entries) {
  gather_assembly(entries);
  // A joint that could not bear its share is left out. The next sweep then breaks it.
  for (std::size_t count = SIZE_MAX; joints_.size() < count;) {
    count = joints_.size();
    rows_.clear();
    points_.clear();
    // From the outside in, which keeps the matrix of a tree sparse.
    for (std::size_t i = count; i-- > 0;) add_joint_rows(*joints_[i]);
    for (const std::uint32_t body : bodies_) add_lock_rows(body);
    held_rows_ = rows_.size();
    for (const Entry& entry : entries) add_point_rows(*entry.impact);
    eliminate();
    find_point_impulses();
    find_joint_impulses();
    for_each_reaction([&](const RoundJoints::Joint& joint, const Screw<float>& reaction) {
      if (!links_->joints().can_bear(joint, reaction, links_->step_dt()))
        joints_.resize(joints_.size() - std::ranges::remove(joints_, &joint).size());
    });
  }

  for_each_reaction(
      [&](const auto& joint, const auto& reaction) { links_->joints().add_to_reaction(joint, reaction); });
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const double* impulse = &impulses_[held_rows_ + rows_per_point * i];
    points_[i].point->impulse =
        contact_basis(points_[i].impact->normal).to_world(cast<float>(Vec3d{impulse[0], impulse[1], impulse[2]}));
  }
  float when = 1;
  for (const Entry& entry : entries) when = std::min(when, entry.impact->when);
  for (const std::uint32_t body : bodies_) {
    Screw<double> sum{};
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].a == body) sum += rows_[row].on_a * impulses_[row];
      if (rows_[row].b == body) sum += rows_[row].on_b * impulses_[row];
    }
    push_after(when * substep_, {cast<float>(sum.linear), cast<float>(sum.angular)}, body, *state_);
  }
}

}  // namespace throng::detail
