#include "solver/contacts/touches.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>
#include <utility>

#include "core/tuning/contacts.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {
namespace {

using MotionBlock = BodyMotion<Pack>;

/// Whether the friction is all that the pair can give, and the point still slips.
bool slides(const Grip<float>& grip, const Vec3f& normal, const Vec3f& impulse, const Vec3f& velocity) {
  const float slip = length(cross(normal, velocity));
  const float friction = length(cross(normal, impulse));
  return slip > tuning::reported_slip_speed * grip.speed_scale &&
         friction >= tuning::reported_cone_share * grip.dynamic_friction * dot(normal, impulse);
}

}  // namespace

void ImpactIndex::build(const Column<ImpactImpulse>& impacts) {
  firsts_.assign(std::bit_ceil(8 * impacts.size()), none);
  nexts_.resize(impacts.size());
  for (auto i = static_cast<std::uint32_t>(impacts.size()); i-- > 0;)
    nexts_[i] = std::exchange(firsts_[bucket_of(impacts[i].name_a, impacts[i].name_b)], i);
}

std::uint32_t ImpactIndex::likely_lanes(const PairNotes& pairs, const Column<ImpactImpulse>& impacts) const {
  if (impacts.empty()) return 0;
  IndexPack firsts;
  std::uint32_t lanes = 0;
  for (int lane = 0; lane < block_size; ++lane) {
    firsts[lane] = firsts_[bucket_of(pairs.name_a[lane], pairs.name_b[lane])];
    lanes |= (firsts[lane] != none ? 1U : 0U) << lane;
  }
  for_each_bit(lanes, [&](int lane) { prefetch_each(impacts[firsts[lane]], nexts_[firsts[lane]]); });
  return lanes;
}

TouchReader::TouchReader(const SolverState& state, const StepRecord& step, ImpactIndex& scratch)
    : state_(state), step_(step), impacts_(scratch) {
  scratch.build(state.impact_impulses);
}

[[gnu::always_inline]] inline bool TouchReader::has_hit(const PairTerms& pair) const {
  bool found = false;
  impacts_.for_each_of(pair, state_.impact_impulses, [&](const ImpactImpulse& /*impact*/) { found = true; });
  return found;
}

/// How fast a point that was not solved as an impact was closing when its gap closed, had nothing but forces acted
/// until then.
float TouchReader::approach_speed(const ContactView& contact, int point) const {
  const std::uint32_t a = contact.pair.a;
  const std::uint32_t b = contact.pair.b;
  const float closing = -dot(contact.normal, contact.relative(point, state_.of_body(a, &MotionBlock::start_velocity),
                                                              state_.of_body(a, &MotionBlock::start_spin),
                                                              state_.of_body(b, &MotionBlock::start_velocity),
                                                              state_.of_body(b, &MotionBlock::start_spin)));
  const float pull =
      dot(contact.normal, state_.of_body(b, &MotionBlock::kick) - state_.of_body(a, &MotionBlock::kick)) /
      step_.substep;
  const float gain = 2 * pull * std::max(contact.points[point].gap, 0.0F);
  return closing > 0 ? sqrt(std::max(closing * closing + gain, 0.0F)) : 0;
}

void TouchReader::read(const ContactView& contact, Column<Touch>& touches) const {
  const std::uint32_t a = contact.pair.a;
  const std::uint32_t b = contact.pair.b;
  const Prediction<float>& end_a = state_.predictions[a];
  const auto end_velocity = [&](std::uint32_t body) {
    return state_.of_body(body, &MotionBlock::start_velocity) + state_.of_body(body, &MotionBlock::velocity_change);
  };

  for (int i = 0; i < contact.count; ++i) {
    const ContactView::Point& point = contact.points[i];
    const float depth = -contact.gap(i, end_a, state_.predictions[b]);
    Vec3f impulse = point.total;
    Vec3f arm = contact.arm_a + point.offset + contact.normal * (0.5F * std::max(depth, 0.0F));
    float speed = 0;
    impacts_.for_each_of(contact.pair, state_.impact_impulses, [&](const ImpactImpulse& impact) {
      if (impact.point != i) return;
      impulse += impact.impulse;
      if (impact.speed <= speed) return;
      speed = impact.speed;
      arm = contact.arm_a + point.offset + (impact.travel_a - end_a.travel);
    });
    const bool pushed = dot(impulse, contact.normal) > 0;
    if (dot(impulse, contact.normal) == 0 && depth <= 0) continue;
    if (speed == 0 && pushed) speed = approach_speed(contact, i);
    if (speed <= bounce_speed(step_.restitution_threshold, contact.pair.grip.speed_scale)) speed = 0;
    const Vec3f velocity = contact.relative(i, end_velocity(a), state_.of_body(a, &MotionBlock::spin), end_velocity(b),
                                            state_.of_body(b, &MotionBlock::spin));
    const bool loaded = dot(point.impulse, contact.normal) > 0;
    touches.push_back(
        Touch{Tag(contact.pair.name_a), Tag(contact.pair.name_b),
              contact.pair.part * max_points + static_cast<std::uint32_t>(i), arm, contact.normal,
              impulse / static_cast<float>(step_.dt), depth, speed,
              slides(contact.pair.grip, contact.normal, loaded ? point.impulse : impulse, velocity - contact.belt)}
            .on(contact.children_at(i)));
  }
}

void TouchReader::read_briefly(const ContactView& contact, Column<Touch>& touches) const {
  const std::span<const ContactView::Point> points(contact.points.begin(), static_cast<std::size_t>(contact.count));
  const auto arrives = [](const ContactView::Point& point) { return point.gap > 0 && point.total != Vec3f{}; };
  if (has_hit(contact.pair) || std::ranges::any_of(points, arrives)) {
    read(contact, touches);
    return;
  }
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (points[i].total == Vec3f{}) continue;
    touches.push_back(Touch{Tag(contact.pair.name_a), Tag(contact.pair.name_b), contact.pair.part * max_points + i,
                            contact.arm_a + points[i].offset, contact.normal,
                            points[i].total / static_cast<float>(step_.dt), -points[i].gap, 0, false}
                          .on(contact.children_at(static_cast<int>(i))));
  }
}

void TouchReader::add_to(const ContactView& contact, Touch& touch) const {
  const ContactView::Point& point = contact.points[0];
  Vec3f impulse = point.total;
  float speed = 0;
  impacts_.for_each_of(contact.pair, state_.impact_impulses, [&](const ImpactImpulse& impact) {
    impulse += impact.impulse;
    speed = std::max(speed, impact.speed);
  });
  if (speed == 0 && point.gap > 0 && dot(impulse, contact.normal) > 0) speed = approach_speed(contact, 0);
  touch.force += impulse / static_cast<float>(step_.dt);
  if (speed > bounce_speed(step_.restitution_threshold, contact.pair.grip.speed_scale))
    touch.speed = std::max(touch.speed, speed);
}

void TouchReader::read_tile(std::size_t tile, Column<Touch>& touches) const {
  const std::size_t first = touches.size();
  for_each_contact(state_.tiles[tile], [&](const ContactView& contact) {
    if (counts(tile, contact.pair)) read(contact, touches);
  });
  if (state_.tiles[tile].has_parts()) gather_pairs({touches.begin() + first, touches.end()});
}

TouchLists TouchBuffer::read(const SolverState& state, const StepRecord& step, const Machine& machine,
                             std::span<const Touch> more) {
  read_with(state, step, machine, std::mem_fn(&TouchReader::read_tile));
  lists_.push_back(more);
  return lists_.first(lists_.size());
}

void gather_pairs(std::span<Touch> touches) {
  std::ranges::sort(touches, {}, [](const Touch& touch) { return std::tuple(touch.a, touch.b, touch.number); });
}

bool still_exists(const Touch& touch, const BodyTable& bodies) {
  return bodies.row_of_slot(touch.a.index()) != BodyTable::no_row &&
         (touch.b.kind() == ShapeKind::plane || bodies.row_of_slot(touch.b.index()) != BodyTable::no_row);
}

ContactPair pair_of(const Touch& touch, const BodyTable& bodies) {
  const BodyId a = bodies.id_of_slot(touch.a.index());
  if (touch.b.kind() == ShapeKind::plane) return {a, {}, PlaneId{touch.b.index()}};
  const BodyId b = bodies.id_of_slot(touch.b.index());
  return {std::min(a, b), std::max(a, b), std::nullopt};
}

Contact contact_of(const Touch& touch, const BodyTable& bodies, const Vec3d& centre, double dt) {
  const ContactPair pair = pair_of(touch, bodies);
  const bool in_order = pair.a.index == touch.a.index();
  const double sign = in_order ? 1 : -1;
  const Children children = touch.children();
  return {pair,
          centre + cast<double>(touch.arm),
          cast<double>(touch.normal) * sign + Vec3d{},  // Adding zero turns -0 into 0.
          touch.depth,
          cast<double>(touch.force) * (sign * dt) + Vec3d{},
          touch.sliding,
          touch.speed > 0,
          {},
          {},
          in_order ? children.a : children.b,
          in_order ? children.b : children.a};
}

}  // namespace throng::detail
