// Where a Python value came from, so that an error can name it, and the text that errors are made of.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <throng/world.hpp>

#include "solver/python/bridge/interpreter.hpp"

namespace throng::python {

struct Source {
  std::string_view call;         ///< Such as "add_joint".
  std::string name;              ///< Such as "motor.speed".
  const World* world = nullptr;  ///< That of the call, which knows the names of materials.

  [[nodiscard]] Source member(std::string_view member) const;
  [[nodiscard]] Source entry(std::size_t i) const;

  // These throw `InputError`.

  /// As in "add_joint: motor.speed `problem`".
  [[noreturn]] void fail(std::string_view problem) const;
  /// As in "add_joint: motor.speed must be `wanted`, not 'fast'".
  [[noreturn]] void expected(std::string_view wanted, nb::handle given) const;
};

std::string repr_of(nb::handle value);

/// The contents of a `bytes`.
std::string text_of(const nb::object& bytes);

// Text is UTF-8. A byte that is not, as in some names of files, comes back as it was.
std::string read_text(nb::handle given, const Source& source);
nb::object write_text(std::string_view text);

}  // namespace throng::python
