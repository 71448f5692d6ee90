#pragma once

#include <span>

#include "solver/support/function_ref.hpp"

namespace throng::detail {

/// What a world's processes want of one step.
struct Agenda {
  /// The times, from the start of the step, at which all bodies must stop. They cut it into *spans*.
  std::span<const double> cuts;
  /// Called with the world's time at each cut, and at the end of the step.
  FunctionRef<double> do_what_is_due;
};

}  // namespace throng::detail
