// A function's parameters, for its stub, its docstring and its calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/python/bridge/record.hpp"

namespace throng::python {

/// How a struct's members are given: one value each, one or N, or only those that change.
enum class Form : std::uint8_t { one, each, change };

/// What a C++ parameter takes: one argument of a `type`, or one for each member of a `record`.
struct Takes {
  std::string (*type)() = nullptr;
  const Record* record = nullptr;
  Form form = Form::one;
};

/// The spelling of a parameter that takes members: the names of those that it leaves out, with spaces between them.
constexpr const char* members_but(const char* left_out) { return left_out; }
inline constexpr const char* members = members_but("");

struct Parameter {
  std::string name, type;
  std::optional<std::string> fallback{};  ///< As Python writes it. Without one, the argument is needed.
  bool keyword_only = false;
  nb::object value{};              ///< Of the fallback, unless that is a struct's own.
  std::optional<Member> member{};  ///< If it stands for one.
};

struct Signature {
  std::string name;  ///< By which errors call it.
  std::vector<Parameter> parameters{};
  std::vector<std::size_t> ends{};  ///< Of each C++ parameter's run in `parameters`.

  /// It is spelled as in a `def`, such as "steps=1" or "*, out=None", or else by `members`.
  void add(std::string_view spelling, const Takes& takes);

  /// As in a stub.
  [[nodiscard]] std::string text(std::string_view python_name, std::string_view result) const;
  /// With a line for each member.
  [[nodiscard]] std::string docstring(std::string_view summary) const;
};

}  // namespace throng::python
