#include "solver/narrow_phase/fields/field_patches.hpp"

namespace throng::detail {
namespace {

using Pairing = FieldPatches::Pairing;

PairPatch patch_of(const Pairing& pair, const RankedPoint& point) {
  return {.a = pair.rows.body,
          .b = pair.rows.field,
          .normal = pair.frame.to_world(point.push),
          .arms_apart = pair.frame.to_world(point.arm_b - point.arm_a),
          .size = pair.body.size,
          .least_gap = min(point.least_gap, point.gap),
          .count = 1,
          .points = {{{pair.frame.to_world(point.arm_a), point.gap}}}};
}

float height_over(const RankedPoint& plane, const RankedPoint& contact) {
  return dot(contact.point - plane.point, plane.normal);
}

/// Whether a contact is with an edge that lies flush in the floor, as where two solids abut. A body rests a little
/// sunk, and would trip on it. A true wall goes on upward.
bool is_internal_edge(const Pairing& pair, const RankedPoint& floor, const RankedPoint& contact) {
  const float depth = pair.body.size * tuning::flush_height;
  if (floor.gap > depth || height_over(floor, contact) > depth) return false;
  const Vec3f uphill = floor.normal - contact.normal * dot(floor.normal, contact.normal);
  const float sine = length(uphill);
  if (sine < tuning::flush_height) return false;
  const float climb = 4 * (depth + max(-floor.gap, 0.0F));
  const Vec3f above = contact.point + uphill * (climb / sine);
  float distance = 0;
  pair.kernels.distances(pair.frame.field(), pair.frame.position_of(pair.body).base, 1, {&above.x, &above.y, &above.z},
                         &distance, {});
  return distance > climb * sine / 4 + pair.frame.field().noise;
}

/// Whether a polytope's point may give its normal to a patch.
bool may_lead(const Pairing& pair, const RankedPoint& contact) {
  return contact.rank != PointRank::follower && contact.least_gap < pair.body.margin;
}

Relief relief_on_field(const Pairing& pair, const RankedPoint& contact, const RankedPoint& floor) {
  const float cosine = dot(floor.push, contact.push);
  const bool at_once = floor.time == contact.time;
  const bool of_one_face = at_once && cosine > tuning::same_normal_cosine;
  if (of_one_face || !may_lead(pair, contact) || !is_internal_edge(pair, floor, contact)) return Relief::rises;
  return at_once && cosine > tuning::floor_cosine ? Relief::flush : Relief::hidden;
}

}  // namespace

void FieldPatches::of_ball(const Pairing& pair, std::span<RankedPoint* const> contacts, Column<PairPatch>& patches) {
  order_.clear();
  for (RankedPoint* contact : contacts) order_.push_back({contact, true, 0, contact->gap});
  const float tolerance = pair.body.size * tuning::gap_resolution / 4 + pair.frame.field().noise;
  const auto relief_of = [&](const RankedPoint& contact, const RankedPoint& floor) {
    // A point has no body to hold in front of a plane, so for it only a repeat is hidden.
    const bool is_held = pair.body.radius > 0 || dot(floor.normal, contact.normal) > 1 - tuning::gap_resolution;
    return is_held && height_over(floor, contact) < tolerance ? Relief::hidden : Relief::rises;
  };
  smooth_seams(order_, relief_of, [](RankedPoint& /*contact*/, const RankedPoint& /*floor*/) {});
  for (const auto& ranked : order_) patches.push_back(patch_of(pair, *ranked.point));
}

void FieldPatches::join_or_lead(const Pairing& pair, const RankedPoint& contact) {
  const bool leads = may_lead(pair, contact);
  float best = leads && contact.rank == PointRank::lowest ? tuning::same_normal_cosine : tuning::level_point_cosine;
  std::size_t plane = leaders_.size();
  for (std::size_t i = 0; i < leaders_.size(); ++i) {
    if (const float cosine = dot(leaders_[i]->push, contact.push); cosine > best && leaders_[i]->time == contact.time) {
      best = cosine;
      plane = i;
    }
  }
  if (plane < leaders_.size()) {
    // Stopping one point throws the others forward: a box that lands on a corner slaps down on the rest.
    const float within_reach = pair.body.margin + max(leaders_[plane]->gap - leaders_[plane]->least_gap, 0.0F);
    if (contact.least_gap < within_reach) merger_.join_plane(plane, patch_of(pair, contact));
  } else if (leads) {
    leaders_.push_back(&contact);
    merger_.begin_plane(patch_of(pair, contact));
  }
}

void FieldPatches::of_polytope(const Pairing& pair, std::span<RankedPoint* const> contacts,
                               Column<PairPatch>& patches) {
  order_.clear();
  for (RankedPoint* contact : contacts) {
    order_.push_back({contact, may_lead(pair, *contact), static_cast<int>(contact->rank), contact->gap});
  }
  smooth_seams(
      order_,
      [&](const RankedPoint& contact, const RankedPoint& floor) { return relief_on_field(pair, contact, floor); },
      [](RankedPoint& contact, const RankedPoint& floor) {
        contact.push = floor.push;
        contact.rank = PointRank::follower;
      });
  leaders_.clear();
  for (const auto& ranked : order_) join_or_lead(pair, *ranked.point);
  merger_.finish(pair.body.margin, patches);
}

}  // namespace throng::detail
