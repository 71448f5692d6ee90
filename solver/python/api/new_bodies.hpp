// The definitions of many bodies, of which only the members that differ take memory.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "core/assert.hpp"
#include "solver/bodies/capacity.hpp"
#include "solver/python/bridge/arguments.hpp"

namespace throng::python {

/// As `Rows<BodyDefinition>` without the shapes. Those rows would take as long to make as the bodies do.
struct NewBodies {
  struct Varying {
    std::size_t offset, size;
    std::vector<std::byte> values;
  };

  BodyDefinition common;
  std::vector<Varying> varying;

  /// Sets the members that differ to those of the i-th.
  void fill_in(std::size_t i, BodyDefinition& body) const {
    for (const auto& [offset, size, values] : varying) std::memcpy(bytes_of(&body) + offset, &values[i * size], size);
  }
};

template <>
class Argument<NewBodies> {
 public:
  static constexpr Takes takes = Argument<Rows<BodyDefinition>>::takes;

  explicit Argument(Call& call) {
    for (const auto& [member, column] : call.next_columns(bytes_of(&bodies_.common), detail::least_bytes_per_body)) {
      const std::size_t size = member->codec->plain_size;
      THRONG_ASSERT(size > 0);
      bodies_.varying.push_back({member->offset, size, std::vector<std::byte>(call.count() * size)});
      column.read_into(bodies_.varying.back().values.data(), size);
    }
  }
  NewBodies& get() { return bodies_; }

 private:
  NewBodies bodies_;
};

}  // namespace throng::python
