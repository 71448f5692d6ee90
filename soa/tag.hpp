#pragma once

#include <compare>
#include <cstdint>

#include "core/assert.hpp"
#include "soa/colliders.hpp"

namespace throng::detail {

/// All that pairing needs to know of a body or plane, in one word. Of a pair, `a` is the one with the lower tag.
/// A tag does not depend on the row, so a pair of them names a contact from one step to the next.
class Tag {
 public:
  static constexpr std::uint32_t max_index = (1U << 28U) - 1;

  Tag() = default;
  /// `index` is that of the body's or plane's id.
  Tag(ShapeKind kind, std::uint32_t index, bool dynamic)
      : word_(static_cast<std::uint32_t>(kind) << 29U | index << 1U | (dynamic ? 1U : 0U)) {
    THRONG_ASSERT(index <= max_index);
  }
  [[gnu::always_inline]] explicit Tag(std::uint32_t word) : word_(word) {}

  [[nodiscard]] ShapeKind kind() const { return static_cast<ShapeKind>(word_ >> 29U); }
  [[nodiscard]] std::uint32_t index() const { return word_ >> 1U & max_index; }
  [[gnu::always_inline, nodiscard]] bool dynamic() const { return (word_ & 1U) != 0; }
  [[gnu::always_inline, nodiscard]] std::uint32_t word() const { return word_; }

  friend auto operator<=>(const Tag&, const Tag&) = default;

 private:
  std::uint32_t word_ = 0;
};

}  // namespace throng::detail
