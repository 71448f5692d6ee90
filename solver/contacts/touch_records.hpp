// What several sections of a checkpoint have: the names of a pair, and a point at which it touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/bytes.hpp"
#include "solver/contacts/touch.hpp"

namespace throng::detail {

static_assert(static_cast<int>(ShapeKind::plane) == 7, "a name has the number of its kind in three bits");

inline constexpr std::size_t touch_bytes = 57;

/// Spelled out, so that the format does not follow a change to `Tag`.
inline std::uint32_t stored_name(Tag tag) {
  return static_cast<std::uint32_t>(tag.kind()) << 29U | tag.index() << 1U | (tag.dynamic() ? 1U : 0U);
}

/// The bodies may have been removed since, but their slots exist. Only the second may be a plane.
inline std::pair<Tag, Tag> read_names(ByteReader& in, const BodyTable& bodies) {
  const auto next_tag = [&] {
    const auto name = in.next<std::uint32_t>();
    return Tag(static_cast<ShapeKind>(name >> 29U), name >> 1U & ((1U << 28U) - 1), (name & 1U) != 0);
  };
  const auto is_body = [&](Tag tag) { return tag.kind() != ShapeKind::plane && tag.index() < bodies.slot_count(); };
  const Tag a = next_tag();
  const Tag b = next_tag();
  ByteReader::require(is_body(a) && (is_body(b) || (b.kind() == ShapeKind::plane && !b.dynamic())),
                      "a contact names an unknown body");
  return {a, b};
}

/// Only a side that has children is stored.
inline void write_children(ByteWriter& out, Tag a, Tag b, const Children& children) {
  if (has_children(a.kind())) out(children.a);
  if (has_children(b.kind())) out(children.b);
}

/// They are not checked, since a contact may be older than its body's shape.
inline Children read_children(ByteReader& in, Tag a, Tag b) {
  Children children;
  if (in.version() >= 2 && has_children(a.kind())) in(children.a);
  if (in.version() >= 2 && has_children(b.kind())) in(children.b);
  return children;
}

inline void write_touch(ByteWriter& out, const Touch& touch) {
  out(stored_name(touch.a), stored_name(touch.b), touch.number, touch.arm, touch.normal, touch.force, touch.depth,
      touch.speed, touch.sliding);
  write_children(out, touch.a, touch.b, touch.children());
}

inline Touch read_touch(ByteReader& in, const BodyTable& bodies) {
  Touch touch{};
  std::tie(touch.a, touch.b) = read_names(in, bodies);
  in(touch.number, touch.arm, touch.normal, touch.force, touch.depth, touch.speed, touch.sliding);
  return touch.on(read_children(in, touch.a, touch.b));
}

template <class Touches>
void read_touch_list(ByteReader& in, const BodyTable& bodies, Touches& touches) {
  touches.resize(in.count(touch_bytes));
  for (Touch& touch : touches) touch = read_touch(in, bodies);
}

}  // namespace throng::detail
