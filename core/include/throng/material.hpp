// What bodies are made of, and how two materials behave where they touch.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <throng/export.hpp>
#include <throng/ids.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// As a `restitution_threshold`: 0.25 m/s for a pair whose thinner body is 1 m thick, and in proportion to the root of
/// that thickness for any other.
inline constexpr double follows_size = -std::numeric_limits<double>::infinity();

/// The coefficients of a contact.
struct Surface {
  double static_friction = 0.5;
  double dynamic_friction = 0.5;  ///< At most `static_friction`.
  double rolling_friction = 0;    ///< Resists with a torque of up to this x normal force x radius.
  double restitution = 0;         ///< From 0, no bounce, to 1.
  /// The same as `rolling_friction`, against a spin about the contact's normal. Without it, that serves for both.
  std::optional<double> twisting_friction{};
  double adhesion = 0;  ///< The work of adhesion w, in J/m^2. A contact holds a pull of up to 1.5 pi w R.

  friend bool operator==(const Surface&, const Surface&) = default;
};

struct Material {
  std::string name{};
  Surface surface{};      ///< The material's own coefficients, mixed with the other's where a pair has no entry.
  double density = 1000;  ///< kg/m^3
};

/// The state of all surfaces in a world, which selects a column of the pair table.
enum class Condition : std::uint8_t { normal, sticky, slippery };

[[nodiscard]] std::string_view to_string(Condition condition);

// The materials that every world starts with.
inline constexpr MaterialId default_material{0};
inline constexpr MaterialId wood{1};
inline constexpr MaterialId stone{2};
inline constexpr MaterialId ice{3};
inline constexpr MaterialId glass{4};
inline constexpr MaterialId metal{5};
inline constexpr MaterialId rubber{6};
inline constexpr MaterialId velcro{7};
inline constexpr MaterialId meat{8};

THRONG_END_EXPORT

}  // namespace throng
