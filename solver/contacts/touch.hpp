// One point at which a pair touched in the last step.
#pragma once

#include <cstdint>

#include "soa/body_table.hpp"
#include "soa/cached_contacts.hpp"
#include "soa/contact_children.hpp"

namespace throng::detail {

/// In the solver's order of its pair.
struct Touch {
  Tag a, b;
  std::uint32_t number;  ///< `max_points` times its contact's part, plus its place in that contact.
  Vec3f arm;             ///< From where a is at the end of the step.
  Vec3f normal;
  Vec3f force;  ///< On a, over the step.
  float depth;
  float speed;  ///< Of approach, if the pair collided; otherwise 0.
  bool sliding;
  std::uint16_t child_a = 0;  ///< See `Children`. A mesh is never a, so with 16 bits a touch fills one cache line.
  std::uint32_t child_b = 0;

  [[nodiscard]] Children children() const { return {child_a, child_b}; }
  [[nodiscard]] Touch on(const Children& both) const {
    Touch touch = *this;
    touch.child_a = static_cast<std::uint16_t>(both.a);
    touch.child_b = both.b;
    return touch;
  }

  [[nodiscard]] bool same_pair(const Touch& other) const { return a == other.a && b == other.b; }
};

/// For tables whose size is a power of two.
inline std::size_t hash_of_pair(Tag a, Tag b) { return pair_key(a.word(), b.word()) * 0x9E3779B97F4A7C15U >> 32U; }

}  // namespace throng::detail
