// One pair of any layout, read out of its block for code that handles few: impacts, sleep and reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/assert.hpp"
#include "kernels/common/contact_laws.hpp"
#include "soa/contact_table.hpp"
#include "soa/motion.hpp"

namespace throng::detail {

template <class Block>
[[gnu::always_inline]] inline Grip<float> grip_of(const Block& block, int lane) {
  return {block.grip.static_friction[lane], block.grip.dynamic_friction[lane], block.grip.speed_scale[lane]};
}

/// What a round pair keeps through the substeps, in one cache line.
struct alignas(64) RoundRow {
  std::uint32_t a, b, name_a, name_b, part;
  Vec3f normal;
  float gap, radius_a, radius_b;
  Grip<float> grip;
  float restitution, impact_limit;

  [[gnu::always_inline]] static RoundRow of(const ContactList<RoundBlock>& list, std::size_t index) {
    const auto [at, lane] = Place(index);
    const RoundBlock& block = list.blocks[at];
    const PairNotes& notes = list.notes[at];
    return {.a = block.a[lane],
            .b = block.b[lane],
            .name_a = notes.name_a[lane],
            .name_b = notes.name_b[lane],
            .part = at < list.parts.size() ? list.parts[at][lane] : 0,
            .normal = get(block.normal, lane),
            .gap = block.gap[lane],
            .radius_a = block.radius_a[lane],
            .radius_b = block.radius_b[lane],
            .grip = grip_of(block, lane),
            .restitution = notes.restitution[lane],
            .impact_limit = block.phased.impact_limit[lane]};
  }
};

struct ContactView {
  struct Point {
    Vec3f offset;  ///< From the first point, in world axes.
    float gap;
    Vec3f impulse, total;  ///< In world axes, except in a patch during the substeps.
  };

  PairTerms pair{};
  Vec3f normal, arm_a, arm_b;
  Vec3f belt;          ///< See `ContactExtras`.
  float impact_limit;  ///< Only under the averaged method.
  bool round;
  int count = 1;
  Array<Point, max_points> points;
  const Children* children = nullptr;  ///< Of each point. Null for a pair that has none.

  template <class Block>
  [[gnu::always_inline]] ContactView(const ContactList<Block>& list, std::size_t index)
      : round(std::is_same_v<Block, RoundBlock>), count(Block::point_count), children(list.children_of(index)) {
    THRONG_ASSERT(index < list.size);
    const auto [at, lane] = Place(index);
    const Block& block = list.blocks[at];
    const PairNotes& notes = list.notes[at];
    pair.a = block.a[lane];
    pair.b = block.b[lane];
    pair.name_a = notes.name_a[lane];
    pair.name_b = notes.name_b[lane];
    if (at < list.parts.size()) pair.part = list.parts[at][lane];
    pair.grip = grip_of(block, lane);
    pair.restitution = notes.restitution[lane];
    if (!list.rolling.empty()) pair.rolling.moment = get(list.rolling[at].moment, lane);
    if (list.uses.belt) belt = get(list.extras[at].belt, lane);
    normal = get(block.normal, lane);
    impact_limit = block.phased.impact_limit[lane];
    read_points(block, lane);
  }

  /// Without its impulses. The row is that of this pair of the list.
  [[gnu::always_inline]] ContactView(const RoundRow& row, const ContactList<RoundBlock>& list, std::size_t index)
      : pair{row.a, row.b, row.name_a, row.name_b, row.part, row.grip, row.restitution, 0, {}, false},
        normal(row.normal),
        arm_a(row.normal * -row.radius_a),
        arm_b(row.normal * row.radius_b),
        impact_limit(row.impact_limit),
        round(true) {
    if (list.uses.belt) belt = get(list.extras[Place(index).block].belt, Place(index).lane);
    points[0].gap = row.gap;
  }

  [[nodiscard]] Children children_at(int i) const { return children == nullptr ? Children{} : children[i]; }

  /// a's velocity less b's at point i. Given travels and turns instead, how far the two have moved there.
  [[nodiscard]] Vec3f relative(int i, const Vec3f& linear_a, const Vec3f& angular_a, const Vec3f& linear_b,
                               const Vec3f& angular_b) const {
    return (linear_a - linear_b) +
           (cross(angular_a, arm_a + points[i].offset) - cross(angular_b, arm_b + points[i].offset));
  }

  [[nodiscard]] Vec3f velocity(int i, const Prediction<float>& a, const Prediction<float>& b) const {
    return relative(i, a.velocity, a.spin, b.velocity, b.spin);
  }

  [[nodiscard]] float gap(int i, const Prediction<float>& a, const Prediction<float>& b) const {
    return points[i].gap + dot(normal, relative(i, a.travel, a.turn, b.travel, b.turn));
  }

  /// Point i's gap, and the velocity at which it opens. Neither depends on how a ball turns.
  [[gnu::always_inline, nodiscard]] Approach<float> approach(int i, const Prediction<float>& a,
                                                             const Prediction<float>& b) const {
    if (round) return {points[0].gap + dot(normal, a.travel - b.travel), dot(normal, a.velocity - b.velocity)};
    return {gap(i, a, b), dot(normal, velocity(i, a, b))};
  }

 private:
  [[gnu::always_inline]] void read_points(const RoundBlock& block, int lane) {
    arm_a = normal * -block.radius_a[lane];
    arm_b = normal * block.radius_b[lane];
    points[0] = {{}, block.gap[lane], get(block.impulse, lane), get(block.total, lane)};
  }

  template <int Points>
  [[gnu::always_inline]] void read_points(const PatchBlock<Points>& block, int lane) {
    arm_a = get(block.arm_a, lane);
    arm_b = get(block.arm_b, lane);
    const Vec3f first = get(block.tangent, lane);
    const Vec3f second = cross(normal, first);
    for (int i = 0; i < Points; ++i) {
      const PatchPoint<Pack>& point = block.points[i];
      points[i] = {i == 0 ? Vec3f{} : first * point.along_first[lane] + second * point.along_second[lane],
                   point.gap[lane], get(point.impulse, lane), get(point.total, lane)};
    }
  }
};

/// Calls `visit(layout, list, index)` for each pair of the table, list by list.
template <class Table, class Visit>
[[gnu::always_inline]] inline void for_each_pair_lane(Table& table, Visit visit) {
  for_each_layout(
      [&](int layout, auto& list) {
        for (std::size_t i = 0; i < list.size; ++i) visit(layout, list, i);
      },
      table);
}

/// The same with `visit(view)`.
template <class Visit>
void for_each_contact(const ContactTable& table, Visit visit) {
  for_each_pair_lane(table, [&](int /*layout*/, const auto& list, std::size_t i) { visit(ContactView(list, i)); });
}

}  // namespace throng::detail
