// Triangle meshes, for static and kinematic scenery.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <throng/export.hpp>
#include <throng/ids.hpp>
#include <throng/shared_shape.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// A surface that stops bodies from both sides. A body's position is where the mesh's origin lies.
class Mesh : public detail::SharedShape {
 public:
  static constexpr std::size_t max_triangles = 50'000'000;

  /// The surface may be open, and wound any way. Throws `InputError` if no triangle has an area.
  explicit Mesh(const Triangles& surface);
  /// With a material for each triangle, or with none at all. A triangle without one has the body's. Of triangles that
  /// repeat each other, the first counts.
  Mesh(const Triangles& surface, std::span<const std::optional<MaterialId>> materials);
  Mesh(const Triangles& surface, std::span<const MaterialId> materials);

  /// The surface with repeated vertices joined, and without the triangles that repeat another or a vertex.
  /// If it is closed, every triangle is anticlockwise as seen from outside, and a face that two solids share is there
  /// once for each.
  [[nodiscard]] const Triangles& triangles() const;
  /// One for each of `triangles()`. Empty if no triangle has one.
  [[nodiscard]] std::span<const std::optional<MaterialId>> materials() const;
  /// Whether it encloses a volume.
  [[nodiscard]] bool closed() const;
  /// Throws `InputError` unless the mesh is closed.
  [[nodiscard]] const MassProperties& mass_properties() const;

 private:
  friend Mesh detail::shape_from<Mesh>(std::shared_ptr<const detail::Geometry> geometry);

  explicit Mesh(std::shared_ptr<const detail::Geometry> geometry) : SharedShape(std::move(geometry)) {}
};

THRONG_END_EXPORT

}  // namespace throng
