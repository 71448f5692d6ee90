// The words of the file formats, and what to say about a word that is not one of them.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <throng/world.hpp>

#include "solver/geometry/input_file.hpp"

namespace throng::io {

// Each is in the order of its enumeration.
inline constexpr std::array<std::string_view, 3> motion_names{"dynamic", "kinematic", "static"};
inline constexpr std::array<std::string_view, 2> axes_names{"world", "body"};
inline constexpr std::array<std::string_view, 2> share_of_names{"mass", "number"};
inline constexpr std::array<std::string_view, 3> friction_model_names{"coulomb", "constant", "none"};
inline constexpr std::array<std::string_view, 4> overlap_correction_names{"split", "translate", "partial", "none"};

/// In the order of the members of `Locks`.
inline constexpr std::array<std::string_view, 6> lock_names{"x", "y", "z", "spin_x", "spin_y", "spin_z"};

// These ignore letter case and Unicode normal form. The caller adds the place to their errors.

bool same_name(std::string_view a, std::string_view b);

Motion motion_named(std::string_view name);
MaterialId material_named(std::string_view name, const World& world);

/// For `JsonObject::read`.
inline auto material_in(const World& world) {
  return [&world](std::string_view name) { return material_named(name, world); };
}

/// The position of `name` in `known`. `what` is the kind of name, such as "column".
std::size_t index_of(std::string_view what, std::string_view name, std::span<const std::string_view> known);

bool is_among(std::string_view name, std::span<const std::string_view> known);

/// Whether `name` looks like a typing error for `known`.
bool resembles(std::string_view name, std::string_view known);

/// Says that `name` is unknown, and which of `known` it resembles, if any.
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known);

using input::in_quotes;
using input::refuse;

}  // namespace throng::io
