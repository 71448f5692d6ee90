// Small scenes whose outcome mechanics fixes. The tests and docs/validation.md both come from these lists.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng::validation {

struct Check {
  std::string quantity;
  double measured = 0;
  double theory = 0;
  double tolerance = 0;

  [[nodiscard]] bool holds() const { return std::abs(measured - theory) <= tolerance; }
};

using Checks = std::vector<Check>;

struct Case {
  std::string_view name;
  std::string_view scene;
  Checks (*run)();
};

/// The laws of mechanics, one at a time.
std::span<const Case> cases();

// Everyday things at their real sizes, with every setting at its default.
std::span<const Case> size_cases();
std::span<const Case> rest_cases();
std::span<const Case> motion_cases();
std::span<const Case> blow_cases();

}  // namespace throng::validation
