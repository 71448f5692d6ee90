#include "soa/joint_table.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace throng::detail {
namespace {

constexpr std::size_t least_joint_bytes = 200;

void joint_fields(auto& stream, auto& joints, std::uint32_t row) {
  stream.choice(joints.kind[row], JointKind::distance);
  auto& given = joints.options[row];
  stream(given.limits, given.cone, given.motor, given.spring, given.target, given.collide);
  stream(joints.exact_anchors[row].a, joints.exact_anchors[row].b, joints.frames[row].a, joints.frames[row].b);
  auto& own = joints.settings[row];
  stream(own.low, own.high, own.cone, own.friction, own.motor_speed, own.motor_effort, own.break_force,
         own.break_torque, own.frequency, own.damping_ratio, own.target, own.first_coordinate);
  auto& last = joints.memory[row];
  stream(last.force, last.torque, last.angle, last.twist_torque, last.cone_torque);
  for (auto* reaction : {&joints.force, &joints.torque}) stream(reaction->x[row], reaction->y[row], reaction->z[row]);
}

}  // namespace

template <class Visit>
void JointTable::for_each_column(Visit visit) {
  [&](auto&... columns) { (visit(columns), ...); }(id, kind, a, b, colour, options, exact_anchors, anchors, frames,
                                                   settings, memory, force.x, force.y, force.z, torque.x, torque.y,
                                                   torque.z);
}

void JointTable::reserve_more(std::size_t count, const BodyTable& bodies) {
  for_each_column([&](auto& column) { column.reserve(column.size() + count); });
  slots_.reserve(slots_.size() + count);
  graph_.reserve(bodies.slot_count(), slots_.size() + count);
  colours_of_body_.resize(bodies.slot_count(), 0);
}

std::uint32_t JointTable::append_in(std::uint32_t slot, BodyId first, BodyId second) {
  const std::uint32_t row = size();
  for_each_column([](auto& column) { column.push_back({}); });
  slots_[slot].row = row;
  id[row] = {slot, slots_[slot].generation};
  a[row] = first;
  b[row] = second;
  graph_.link(slot, first.index, second.index);
  return row;
}

std::uint32_t JointTable::append(BodyId first, BodyId second, const BodyTable& bodies) {
  const std::uint32_t row = append_in(slots_.take(), first, second);
  take_free_colour(row, bodies);
  return row;
}

void JointTable::erase(std::uint32_t row) {
  const std::uint32_t slot = id[row].index;
  const std::uint32_t last = size() - 1;
  release_colour(row);
  graph_.unlink(slot);
  slots_[id[last].index].row = row;
  for_each_column([&](auto& column) {
    column[row] = column[last];
    column.resize(last);
  });
  slots_.vacate(slot);
  if (!slots_.is_spent(slot)) slots_.free.push_back(slot);
}

void JointTable::set_anchors(std::uint32_t row, const ExactAnchors& exact) {
  exact_anchors[row] = exact;
  anchors[row] = {cast<float>(exact.a), 0, cast<float>(exact.b), 0};
}

std::uint64_t JointTable::colours_near(std::uint32_t row) const {
  return colours_of_body_[a[row].index] | (b[row] == BodyId{} ? 0 : colours_of_body_[b[row].index]);
}

void JointTable::take_colour(std::uint32_t row, std::uint8_t chosen, const BodyTable& bodies) {
  colour[row] = chosen;
  if (chosen == overflow_colour) return;
  for (const BodyId end : {a[row], b[row]}) {
    if (end != BodyId{} && bodies.tag[bodies.find(end)].dynamic()) colours_of_body_[end.index] |= 1ULL << chosen;
  }
}

void JointTable::take_free_colour(std::uint32_t row, const BodyTable& bodies) {
  take_colour(row, static_cast<std::uint8_t>(std::countr_one(colours_near(row))), bodies);
}

void JointTable::release_colour(std::uint32_t row) {
  for (const BodyId end : {a[row], b[row]}) {
    if (end != BodyId{}) colours_of_body_[end.index] &= ~(1ULL << colour[row]);
  }
}

void JointTable::recolour(std::uint32_t body, const BodyTable& bodies) {
  std::vector<std::uint32_t> rows;
  for_each_joint_of(body, [&](std::uint32_t row, std::uint32_t /*other*/) { rows.push_back(row); });
  std::ranges::sort(rows);
  for (const std::uint32_t row : rows) release_colour(row);
  for (const std::uint32_t row : rows) take_free_colour(row, bodies);
}

void JointTable::save(ByteWriter& out) const {
  slots_.save(out);
  out.count(size());
  for (std::uint32_t row = 0; row < size(); ++row) {
    out(id[row].index, a[row], b[row], colour[row]);
    joint_fields(out, *this, row);
  }
}

void JointTable::load(ByteReader& in, const BodyTable& bodies) {
  slots_.load(in, max_count);
  std::vector<bool> used(slots_.size());
  const auto use = [&](std::uint32_t slot) {
    ByteReader::require(slot < used.size() && !used[slot] && !slots_.is_spent(slot),
                        "a joint's slot is unknown, or has two uses");
    used[slot] = true;
    return slot;
  };
  std::ranges::for_each(slots_.free, use);

  const std::size_t count = in.count(least_joint_bytes, slots_.size());
  if (slots_.size() > 0) reserve_more(count, bodies);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t slot = use(in.next<std::uint32_t>());
    const auto first = in.next<BodyId>();
    const auto second = in.next<BodyId>();
    ByteReader::require(first != second && bodies.find(first) != BodyTable::no_row &&
                            (second == BodyId{} || bodies.find(second) != BodyTable::no_row),
                        "a joint's body is unknown, or is at both of its ends");
    const std::uint32_t row = append_in(slot, first, second);
    const auto chosen = in.next<std::uint8_t>();
    ByteReader::require(chosen <= overflow_colour && (colours_near(row) >> chosen & 1U) == 0,
                        "two joints of a body have one colour");
    take_colour(row, chosen, bodies);
    joint_fields(in, *this, row);
  }
}

}  // namespace throng::detail
