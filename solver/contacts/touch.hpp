// One point at which a pair touched in the last step.
#pragma once

#include <cstdint>

#include "soa/body_table.hpp"
#include "soa/cached_contacts.hpp"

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

  [[nodiscard]] bool same_pair(const Touch& other) const { return a == other.a && b == other.b; }
};

/// For tables whose size is a power of two.
inline std::size_t hash_of_pair(Tag a, Tag b) { return pair_key(a.word(), b.word()) * 0x9E3779B97F4A7C15U >> 32U; }

}  // namespace throng::detail
