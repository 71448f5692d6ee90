// The arguments of one call, which are taken in the order of the C++ parameters.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "solver/python/bridge/column.hpp"
#include "solver/python/bridge/signature.hpp"

namespace throng::python {

struct Given {
  nb::handle value;
  Source source;
  const Member* member;  ///< If it stands for one.
};

/// Those members of a struct that the user gave.
struct GivenMembers {
  std::vector<Given> all;

  [[nodiscard]] bool has(std::string_view name) const;
  void apply_to(std::byte* object) const;
};

struct MemberColumn {
  const Member* member;
  Column column;
};

class Call {
 public:
  /// `self` comes before `positional`, unless it is null. Raises `ArgumentError` if they do not fit.
  Call(const Signature& signature, nb::handle self, const nb::args& positional, const nb::kwargs& keywords);

  [[nodiscard]] Given next() { return next_members().all.front(); }
  [[nodiscard]] GivenMembers next_members();

  // These throw `InputError` if a column's length differs from that of an earlier one.

  [[nodiscard]] Column next_column(const Codec& codec) { return column_of(next(), codec); }
  /// Sets the members that have one value in the struct `common`, and returns the others, if their rows can fit.
  [[nodiscard]] std::vector<MemberColumn> next_columns(std::byte* common, double bytes_per_row);

  /// The length of the columns so far.
  [[nodiscard]] std::size_t count() const { return count_.value_or(1); }
  [[nodiscard]] bool is_single() const { return !count_; }

  /// Later arguments may name its materials.
  void note_world(const World& world) { world_ = &world; }

 private:
  void place_keyword(nb::handle key, nb::handle value);
  Column column_of(const Given& given, const Codec& codec);
  [[noreturn]] void refuse(std::string_view problem) const;

  const Signature& signature_;
  std::vector<nb::object> values_;  ///< By parameter.
  std::size_t taken_ = 0;
  std::optional<std::size_t> count_;
  std::string counted_;  ///< The argument that gave the count.
  const World* world_ = nullptr;
};

}  // namespace throng::python
