#include "solver/narrow_phase/fields/field_contacts.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/assert.hpp"

namespace throng::detail {
namespace {

/// A contact follows its point in a straight line. The corners of a body that spins fast leave theirs within the step,
/// and would let it through a wall. So a ball inside such a body gets contacts too.
bool spins_fast(const NarrowPhaseInput& input, const FieldFrame& frame, std::uint32_t row) {
  const Collider<float>& body = input.colliders[row];
  return length(frame.to_local(input.frames[row].spin) - frame.step().spin) * input.dt > tuning::fast_spin_angle &&
         top_speed(frame.step(), frame.path_of(body)) * input.dt > body.size * tuning::core_ball_radius;
}

/// A bit for each body that may reach the field in the step. In a drum or a hopper, most are far from it.
std::uint32_t within_reach(const NarrowPhaseInput& input, const FieldFrame& frame, std::span<const FieldPair> pairs,
                           const FieldKernels& kernels) {
  Vec3<Pack> centres{};
  Pack leeways{};
  for (int lane = 0; const FieldPair& pair : pairs) {
    const Collider<float>& body = input.colliders[pair.body];
    const FieldPath<float> path = frame.path_of(body);
    set(centres, lane, path.start.base + path.start.offset);
    leeways[lane++] = input.frames[pair.body].reach + body.radius + body.margin +
                      top_speed(frame.step(), path) * input.dt + frame.field().noise +
                      largest(abs(path.start.base)) * tuning::group_bounds_rounding;
  }
  Pack distances{};
  kernels.distances(frame.field(), {}, pairs.size(), {&centres.x[0], &centres.y[0], &centres.z[0]}, &distances[0], {});
  for (int lane = 0; lane < block_size; ++lane) leeways[lane] -= distances[lane];
  return positive_lanes(leeways) & first_lanes(pairs.size());
}

}  // namespace

void FieldContacts::collide_balls(const NarrowPhaseInput& input, const FieldFrame& frame,
                                  std::span<const FieldPair> pairs, const FieldKernels& kernels, PointRank rank) {
  THRONG_ASSERT(!pairs.empty() && pairs.size() <= block_size);
  FieldBall<Pack> balls;
  Aabb<float> region;
  for (int lane = 0; lane < block_size; ++lane) {
    const Collider<float>& ball =
        input.colliders[pairs[std::min(static_cast<std::size_t>(lane), pairs.size() - 1)].body];
    const FieldPath<float> path = frame.path_of(ball);
    set(balls.path, lane, path);
    balls.radius[lane] = rank == PointRank::core ? ball.size * tuning::core_ball_radius : ball.radius;
    balls.size[lane] = rank == PointRank::core ? balls.radius[lane] : ball.size;
    balls.margin[lane] = ball.margin;
    const float reach = balls.radius[lane] + ball.margin + top_speed(frame.step(), path) * input.dt;
    region.include(region_around(path.start.base, reach));
  }
  for (const FieldComponent& component : frame.field().components) {
    if (!region.overlaps(component.bounds)) continue;
    const std::size_t count =
        kernels.collide_balls(frame.step(), component, balls, static_cast<int>(pairs.size()), found_.data());
    for (const FieldContactPoint<float>& contact : found_.first(count)) {
      const auto lane = static_cast<std::size_t>(contact.lane);
      if (lane < pairs.size()) contacts_.push_back({contact, pairs[lane].place, rank});
    }
  }
}

void FieldContacts::collide_polytopes(ShapeKind kind, const NarrowPhaseInput& input, const FieldFrame& frame,
                                      std::span<const FieldPair> pairs, const FieldKernels& kernels) {
  spinning_.clear();
  for_each_bit(within_reach(input, frame, pairs, kernels), [&](int lane) {
    const FieldPair& pair = pairs[static_cast<std::size_t>(lane)];
    sweep_.run(kind, input, frame, pair, kernels, contacts_);
    if (spins_fast(input, frame, pair.body)) spinning_.push_back(pair);
  });
  if (!spinning_.empty()) collide_balls(input, frame, spinning_.first(spinning_.size()), kernels, PointRank::core);
}

void FieldContacts::find(ShapeKind kind, const NarrowPhaseInput& input, const PairList& pairs,
                         const KernelTable& kernels, Column<PairPatch>& patches) {
  pairs_.clear();
  pairs.for_each(
      [&](std::uint32_t a, std::uint32_t b) { pairs_.push_back({b, static_cast<std::uint32_t>(pairs_.size()), a}); });
  contacts_.clear();
  found_.resize(std::size_t{block_size} * most_ball_contacts);
  for_each_field_block(input, pairs_, [&](const FieldFrame& frame, std::span<const FieldPair> block) {
    if (kind == ShapeKind::sphere) {
      collide_balls(input, frame, block, kernels.fields, PointRank::lowest);
    } else {
      collide_polytopes(kind, input, frame, block, kernels.fields);
    }
  });

  // Ties go by the order of finding, which for one pair is the same on every instruction set.
  order_.clear();
  for (RankedPoint& contact : contacts_) order_.push_back(&contact);
  std::ranges::sort(order_, {}, [](const RankedPoint* contact) {
    return std::tuple(contact->place, contact->rank == PointRank::core, contact);
  });

  std::optional<FieldFrame> frame;
  std::uint32_t framed = 0;
  for (RankedPoint** first = order_.begin(); first != order_.end();) {
    const std::uint32_t place = (*first)->place;
    RankedPoint** last = std::find_if(first, order_.end(), [&](auto* contact) { return contact->place != place; });
    const FieldPair rows{pairs.b(place), place, pairs.a(place)};
    if (!frame || framed != rows.field) frame.emplace(input, framed = rows.field);
    const FieldPatches::Pairing pair{*frame, kernels.fields, rows, input.colliders[rows.body]};
    RankedPoint** of_ball = std::find_if(first, last, [&](const RankedPoint* contact) {
      return kind == ShapeKind::sphere || contact->rank == PointRank::core;
    });
    if (of_ball != first) patches_.of_polytope(pair, {first, of_ball}, patches);
    patches_.of_ball(pair, {of_ball, last}, patches);
    first = last;
  }
}

}  // namespace throng::detail
