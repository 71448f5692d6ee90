#include "solver/averaged/impact_solver.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/tuning/solver.hpp"
#include "kernels/common/contact_math.hpp"
#include "soa/body_columns.hpp"

namespace throng::detail {
namespace {

/// Calls `visit(group)` for each.
template <class Visit>
void for_each_group(std::span<Impact* const> impacts, Visit visit) {
  for (std::size_t first = 0, end = 0; first < impacts.size(); first = end) {
    while (end < impacts.size() && impacts[end]->group == impacts[first]->group) ++end;
    visit(impacts.subspan(first, end - first));
  }
}

/// A pass over a block takes as long however few of its lanes are used. So while they would share one block, all
/// impacts of several points are padded to the size of the largest. Returns that size, or else 0.
int common_points(std::span<Impact* const> impacts) {
  int most = 0;
  int several = 0;
  for (const Impact* impact : impacts) {
    most = std::max(most, impact->count);
    several += impact->count > 1 ? 1 : 0;
  }
  return several <= block_size ? most : 0;
}

/// Friction and restitution each add work for all that are solved together. The result is from 0 to 3.
unsigned kind_of(std::span<Impact* const> group) {
  unsigned kind = 0;
  for (const Impact* impact : group)
    kind |= (impact->pair.grip.static_friction > 0 ? 1U : 0U) | (impact->pair.restitution > 0 ? 2U : 0U);
  return kind;
}

/// Adds a share of its last change to every float of `count` items.
template <class Item>
void carry_on(Item* items, Item* last_items, std::size_t count, float share) {
  auto* __restrict now = reinterpret_cast<float*>(items);
  auto* __restrict last = reinterpret_cast<float*>(last_items);
  for (std::size_t i = 0; i < count * sizeof(Item) / sizeof(float); ++i) {
    const float change = now[i] - last[i];
    last[i] = now[i];
    now[i] += change * share;
  }
}

}  // namespace

void ImpactSolver::copy_bodies(std::span<Impact* const> impacts, const SolverState& state,
                               std::uint32_t* place_of_body) {
  const std::size_t most_blocks = blocks_for(2 * impacts.size()) + 1;
  motions_.assign(most_blocks, {});
  links_.resize(impacts.size());
  masses_.resize(most_blocks * block_size);
  predictions_.resize(most_blocks * block_size);
  last_predictions_.resize(most_blocks * block_size);
  sums_.resize(most_blocks * block_size, {});
  body_count_ = 0;

  // A body that cannot move may be in other tasks too, so each of its impacts gets a copy. That of a belt moves as
  // its surface does.
  const auto place = [&](std::uint32_t body, const Vec3f& belt) {
    if (state.movable(body)) {
      if (place_of_body[body] != no_place) return place_of_body[body];
      place_of_body[body] = body_count_;
    }
    const auto [block, lane] = Place(body_count_);
    BodyMotion<Pack>& motion = motions_[block];
    const Vec3f& velocity = state.predictions[body].velocity;
    set(motion.start_velocity, lane, state.movable(body) ? velocity : velocity + belt);
    set(motion.spin, lane, state.predictions[body].spin);
    motion.inverse_mass[lane] = state.of_body(body, &BodyMotion<Pack>::inverse_mass);
    set(motion.inverse_inertia, lane, state.of_body(body, &BodyMotion<Pack>::inverse_inertia));
    return body_count_++;
  };
  for (std::size_t i = 0; i < impacts.size(); ++i)
    links_[i] = {place(impacts[i]->pair.a, -impacts[i]->belt), place(impacts[i]->pair.b, impacts[i]->belt), 0, 0};

  for (const Impact* impact : impacts) {
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      if (state.movable(body)) place_of_body[body] = no_place;
    }
  }
}

/// Chooses each impact's list, and makes the group's room in them.
void ImpactSolver::make_room(std::span<Impact* const> impacts, const Group& group, int batch_points) {
  // Padding changes no bit, but sharing a list does. So a group that would share one on its own does so in any batch.
  const int common = std::max(common_points(impacts.subspan(group.first, group.count)), batch_points);
  Array<std::size_t, max_points> counts{};
  for (std::size_t i = group.first; i < group.first + group.count; ++i) {
    links_[i].points = impacts[i]->count > 1 ? std::max(impacts[i]->count, common) : 1;
    ++counts[links_[i].points - 1];
  }
  // A body's impulses are summed block by block, so a group is cut only where it would be on its own.
  for (int points = 1; group.count > 1 && points <= max_points; ++points) {
    contacts_.with_patches(points, [&](auto& list) {
      if (list.size % block_size + counts[points - 1] > block_size) contacts_.end_block(list, ground());
    });
  }
}

void ImpactSolver::copy_contact(const Impact& impact, Link& link, float substep) {
  PairTerms pair{};
  pair.a = link.a;
  pair.b = link.b;
  pair.grip = impact.pair.grip;
  pair.weight = 1;

  const Frame<float> basis = contact_basis(impact.normal);
  const Vec3f first = impact.points[0].offset;
  Manifold<float> manifold{};
  manifold.normal = impact.normal;
  manifold.arm_a = impact.arm_a + first;
  manifold.arm_b = impact.arm_b + first;
  for (int k = 0; k < impact.count; ++k) {
    const Vec3f offset = basis.to_local(impact.points[k].offset - first);
    manifold.points[k] = {offset.y, offset.z, impact.points[k].gap + impact.lag * substep};
  }
  for (int k = impact.count; k < link.points; ++k) manifold.points[k].gap = far_gap;
  contacts_.with_patches(link.points, [&](auto& list) {
    link.index = list.size;
    contacts_.add_patch(list, pair, manifold, {});
  });
}

void ImpactSolver::copy_contacts(std::span<Impact* const> impacts, float substep) {
  contacts_.reset(0, body_count_);
  const int batch_points = common_points(impacts);
  for (const Group& group : groups_) {
    make_room(impacts, group, batch_points);
    for (std::size_t i = group.first; i < group.first + group.count; ++i) copy_contact(*impacts[i], links_[i], substep);
  }
  contacts_.pad(ground());
  masses_[ground()] = {};
  predictions_[ground()] = last_predictions_[ground()] = {};
}

void ImpactSolver::predict(const AveragedKernels& kernels) {
  std::swap(predictions_, last_predictions_);
  kernels.predict({motions_.data(), nullptr, sums_.data(), predictions_.data(), body_count_, {}});
}

/// Carries each impulse on in the direction of its last change, as in Nesterov's method. Plain passes spread a blow
/// through n bodies in about n² passes, and these in about n.
void ImpactSolver::accelerate(int pass) {
  const float momentum = static_cast<float>(pass) / static_cast<float>(pass + 3);
  std::size_t index = 0;
  for (int points = 1; points <= max_points; ++points) {
    contacts_.with_patches(points, [&](auto& list) {
      if (pass == 0) last_impulses_.resize(index + list.blocks.size() * static_cast<std::size_t>(points));
      for (auto& block : list.blocks) {
        for (PatchPoint<Pack>& point : block.points) {
          if (pass == 0) last_impulses_[index] = point.impulse;
          carry_on(&point.impulse, &last_impulses_[index++], 1, momentum);
        }
      }
    });
  }
  // Velocities are linear in the impulses.
  plain_predictions_.resize(body_count_);
  if (pass == 0) std::copy_n(predictions_.begin(), body_count_, plain_predictions_.begin());
  carry_on(predictions_.data(), plain_predictions_.data(), body_count_, momentum);
}

/// Calls `visit(impact, link, point, its fields, lane)` for every point.
template <class Visit>
void ImpactSolver::for_each_point(std::span<Impact* const> impacts, Visit visit, std::size_t first_link) {
  for (std::size_t i = 0; i < impacts.size(); ++i) {
    Impact& impact = *impacts[i];
    const Link& link = links_[first_link + i];
    const Place place(link.index);
    contacts_.with_patches(link.points, [&](auto& list) {
      for (int k = 0; k < impact.count; ++k) {
        visit(impact, link, impact.points[k], list.blocks[place.block].points[k], place.lane);
      }
    });
  }
}

void ImpactSolver::find_groups(std::span<Impact* const> impacts) {
  groups_.clear();
  for (std::size_t i = 0; i < impacts.size(); ++i) {
    const Impact& impact = *impacts[i];
    if (i == 0 || impact.group != impacts[i - 1]->group)
      groups_.push_back({i, 0, links_[i].a, 0, impact.tolerance, 0, false});
    Group& group = groups_[groups_.size() - 1];
    ++group.count;
    group.last_body = std::max({group.last_body, links_[i].a, links_[i].b});
    group.tolerance = std::min(group.tolerance, impact.tolerance);
    group.most_passes =
        std::max(group.most_passes, impact.spreads ? tuning::most_blow_passes : tuning::most_impact_passes);
  }
}

bool ImpactSolver::has_converged(const Group& group) const {
  for (std::uint32_t body = group.first_body; body <= group.last_body; ++body) {
    if (largest(abs(predictions_[body].velocity - last_predictions_[body].velocity)) >= group.tolerance) return false;
  }
  return true;
}

void ImpactSolver::converge(std::span<Impact* const> impacts, const PassTerms& terms, const AveragedKernels& kernels) {
  const ContactRuns runs = contacts_.runs();
  ReadAhead nothing;
  const auto set_aside = [](const Impact&, const Link&, Impact::Point& point, const PatchPoint<Pack>& fields,
                            int lane) { point.impulse = get(fields.impulse, lane); };
  for (Group& group : groups_) group.done = false;
  bool together = true;

  for (std::size_t left = groups_.size(), pass = 1; left > 0; ++pass) {
    together = left == groups_.size();

    if (pass > tuning::plain_impact_passes) accelerate(static_cast<int>(pass) - tuning::plain_impact_passes - 1);
    kernels.contact_pass(runs, terms, predictions_.data(), sums_.data(), nothing);
    predict(kernels);
    for (Group& group : groups_) {
      if (group.done || (static_cast<int>(pass) < group.most_passes && !has_converged(group))) continue;
      for_each_point(impacts.subspan(group.first, group.count), set_aside, group.first);
      group.done = true;
      --left;
    }
  }

  if (together) return;
  for_each_point(impacts, [](const Impact&, const Link&, const Impact::Point& point, PatchPoint<Pack>& fields,
                             int lane) { set(fields.impulse, lane, point.impulse); });
  kernels.sum_impulses(runs, sums_.data());
  predict(kernels);
}

/// Poisson's restitution: λ ← (1 + e) λ. Friction is then solved again for the normal velocities that this gives.
void ImpactSolver::rebound(std::span<Impact* const> impacts, const PassTerms& terms, const AveragedKernels& kernels) {
  const ContactRuns runs = contacts_.runs();
  for_each_point(impacts,
                 [](const Impact& impact, const Link&, const Impact::Point&, PatchPoint<Pack>& fields, int lane) {
                   set(fields.impulse, lane, get(fields.impulse, lane) * (1 + impact.pair.restitution));
                 });
  kernels.sum_impulses(runs, sums_.data());
  predict(kernels);

  if (runs.friction) {
    for_each_point(impacts, [&](const Impact& impact, const Link& link, const Impact::Point& point,
                                PatchPoint<Pack>& fields, int lane) {
      const Prediction<float>& a = predictions_[link.a];
      const Prediction<float>& b = predictions_[link.b];
      const Vec3f velocity = (a.velocity - b.velocity) + cross(a.spin, impact.arm_a + point.offset) -
                             cross(b.spin, impact.arm_b + point.offset);
      fields.gap[lane] = -dot(impact.normal, velocity) * terms.substep;
    });
    converge(impacts, terms, kernels);
  }
}

/// The greatest share, up to 1, of a group's impulses that adds no energy.
float ImpactSolver::safe_share(std::span<Impact* const> group, const Link* links) const {
  // With s times the impulses, the energy changes by s * work + s^2 * response / 2.
  double work = 0;
  double response = 0;
  for (std::size_t i = 0; i < group.size(); ++i) {
    const auto [on_a, on_b] = wrenches_of(*group[i]);
    work += dot(on_a.linear, group[i]->normal) * group[i]->lag;
    for (const auto& [body, impulse] : {std::pair(links[i].a, on_a), std::pair(links[i].b, on_b)}) {
      const auto [block, lane] = Place(body);
      const Vec3d linear = cast<double>(impulse.linear);
      const Vec3d angular = cast<double>(impulse.angular);
      const double before = dot(linear, cast<double>(get(motions_[block].start_velocity, lane))) +
                            dot(angular, cast<double>(get(motions_[block].spin, lane)));
      work += before;
      response += dot(linear, cast<double>(predictions_[body].velocity)) +
                  dot(angular, cast<double>(predictions_[body].spin)) - before;
    }
  }
  return response > -2 * work && response > 0 ? static_cast<float>(std::max(0.0, -2 * work / response)) : 1;
}

void ImpactSolver::solve(std::span<Impact* const> impacts, SolverState& state, std::uint32_t* place_of_body,
                         float substep, const AveragedKernels& kernels) {
  unsigned kinds = 0;
  for_each_group(impacts, [&](std::span<Impact* const> group) { kinds |= 1U << kind_of(group); });
  if (std::has_single_bit(kinds)) {
    solve_alike(impacts, state, place_of_body, substep, kernels);
    return;
  }
  for_each_bit(kinds, [&](int kind) {
    alike_.clear();
    for_each_group(impacts, [&](std::span<Impact* const> group) {
      if (kind_of(group) != static_cast<unsigned>(kind)) return;
      for (Impact* impact : group) alike_.push_back(impact);
    });
    solve_alike(alike_.first(alike_.size()), state, place_of_body, substep, kernels);
  });
}

void ImpactSolver::solve_alike(std::span<Impact* const> impacts, SolverState& state, std::uint32_t* place_of_body,
                               float substep, const AveragedKernels& kernels) {
  THRONG_ASSERT(!impacts.empty());
  copy_bodies(impacts, state, place_of_body);
  find_groups(impacts);
  copy_contacts(impacts, substep);
  const ContactRuns runs = contacts_.runs();
  // Rigid, so that each point aims for the normal velocity -gap / substep.
  const PassTerms terms{substep, {.rigidity = 1, .spring = 1 / substep, .compliance = 0, .leak = 0}};

  kernels.split_masses(motions_.data(), contacts_.pair_weights(), body_count_, masses_.data());
  ReadAhead nothing;
  kernels.prepare(runs, {masses_.data(), &terms}, sums_.data(), nothing);
  predict(kernels);
  converge(impacts, terms, kernels);
  const auto bounces = [](const Impact* impact) { return impact->pair.restitution > 0; };
  if (std::ranges::any_of(impacts, bounces)) rebound(impacts, terms, kernels);
  for_each_point(impacts,
                 [](const Impact& impact, const Link&, Impact::Point& point, const PatchPoint<Pack>& fields, int lane) {
                   point.impulse = contact_basis(impact.normal).to_world(get(fields.impulse, lane));
                 });

  for (const Group& own : groups_) {
    const std::span<Impact* const> group = impacts.subspan(own.first, own.count);
    const float share = safe_share(group, &links_[own.first]);
    for (Impact* impact : group) {
      for (Impact::Point& point : impact->points) point.impulse = point.impulse * share;
      apply_impact(*impact, substep, state);
    }
  }
}

}  // namespace throng::detail
