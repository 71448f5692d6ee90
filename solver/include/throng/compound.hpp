// Rigid assemblies of convex shapes.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <variant>

#include <throng/export.hpp>
#include <throng/hull.hpp>
#include <throng/ids.hpp>
#include <throng/primitives.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

struct Part {
  std::variant<Sphere, Box, Capsule, Hull> shape{};
  Vec3d position{};             ///< m, of the part's centre of mass, in the compound's coordinates
  Quatd orientation{};          ///< Any length but zero.
  double relative_density = 1;  ///< Times the density of the body's material.
  /// Of its surface, in place of the body's. The density stays that of the body's.
  std::optional<MaterialId> material{};
};

/// Convex parts that move as one. A body's position is where their common centre of mass lies.
class Compound : public detail::SharedShape {
 public:
  static constexpr std::size_t max_parts = 4096;

  explicit Compound(std::span<const Part> parts);
  Compound(std::initializer_list<Part> parts) : Compound(std::span(parts)) {}

  /// With unit orientations.
  [[nodiscard]] std::span<const Part> parts() const;
  /// Each part counts with its relative density, and in full even where it overlaps another.
  [[nodiscard]] const MassProperties& mass_properties() const;
};

THRONG_END_EXPORT

}  // namespace throng
