// "One value or N": how arrays take the place of loops.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "solver/python/bridge/record.hpp"

namespace throng::python {

/// A user's values for one argument, of which there is one for each thing that the call is about, or one for all.
class Column {
 public:
  Column(nb::handle given, const Source& source, const Codec& codec);

  /// What it takes, as a stub writes it.
  static std::string takes(const Codec& codec);

  /// None if one value serves all.
  [[nodiscard]] std::optional<std::size_t> count() const { return count_; }
  /// Writes so many values, or the one.
  void read_into(std::byte* first, std::size_t stride) const;

 private:
  Source source_;
  const Codec* codec_;
  std::optional<std::size_t> count_;
  std::optional<Numbers> numbers_;
  nb::object given_;  ///< Without numbers: the one value, or a tuple of them.
};

}  // namespace throng::python
