// Signed distance fields, for static and kinematic scenery. Lengths are in metres.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include <throng/columns.hpp>
#include <throng/export.hpp>
#include <throng/isa.hpp>
#include <throng/mesh.hpp>
#include <throng/shared_shape.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Signed distances, sampled at the corners of cubic cells.
struct FieldGrid {
  std::array<std::size_t, 3> counts{};  ///< Of samples along x, y and z: at least 2 each.
  Vec3d origin{};                       ///< m, of the first sample
  double spacing = 1;                   ///< m between samples
  std::vector<float> distances{};       ///< m. x runs fastest, and z slowest.
};

/// A solid, given by the distance to its surface, which is negative inside. A body's position is where the field's
/// origin lies. A field never changes: every operation returns a new one, or throws `InputError`.
class Field : public detail::SharedShape {
 public:
  static constexpr std::size_t max_primitives = 1024;
  /// Of unions and intersections within each other. A union of unions counts once, and so does its like.
  static constexpr int max_depth = 32;
  /// In one grid: a cube of 512 a side.
  static constexpr std::size_t max_samples = std::size_t{1} << 27U;

  // Primitives are centred on the origin, and round ones lie about the y axis.

  [[nodiscard]] static Field sphere(double radius);
  [[nodiscard]] static Field box(const Vec3d& half_extents);
  /// The box with these corners, which is not centred.
  [[nodiscard]] static Field between(const Vec3d& min, const Vec3d& max);
  [[nodiscard]] static Field capsule(double radius, double half_length);
  [[nodiscard]] static Field cylinder(double radius, double half_length);
  /// One of the radii may be 0.
  [[nodiscard]] static Field cone(double bottom_radius, double top_radius, double half_length);
  /// A tube of `minor_radius` around a circle of `major_radius`, which must be no smaller.
  [[nodiscard]] static Field torus(double major_radius, double minor_radius);
  /// Solid where dot(normal, x) < offset, once `normal` is scaled to unit length.
  [[nodiscard]] static Field half_space(const Vec3d& normal = {0, 1, 0}, double offset = 0);
  /// Interpolates the samples. Nothing outside the grid is solid.
  [[nodiscard]] static Field grid(FieldGrid samples);
  /// A grid of the distances from a closed mesh, whose walls should be at least two cells thick. `threads` is 0 for one
  /// on each core, and changes no bit.
  [[nodiscard]] static Field baked(const Mesh& mesh, double spacing, int threads = 0);

  [[nodiscard]] static Field union_of(std::span<const Field> fields);
  [[nodiscard]] static Field union_of(std::initializer_list<Field> fields) { return union_of(std::span(fields)); }
  [[nodiscard]] static Field intersection_of(std::span<const Field> fields);
  [[nodiscard]] static Field intersection_of(std::initializer_list<Field> fields) {
    return intersection_of(std::span(fields));
  }
  [[nodiscard]] static Field difference(const Field& solid, const Field& cut);

  /// Solid wherever this one is not: a container.
  [[nodiscard]] Field inverted() const;
  [[nodiscard]] Field moved(const Vec3d& offset) const;
  /// About the origin. `rotation` may have any length but zero.
  [[nodiscard]] Field turned(const Quatd& rotation) const;
  /// About the origin.
  [[nodiscard]] Field scaled(double factor) const;

  // A union takes the least of its distances and an intersection the greatest, so near their seams the true distance
  // may be larger in size. Gradients have unit length. Every `Isa` gives the same bits.

  [[nodiscard]] double distance(const Vec3d& point) const;
  [[nodiscard]] Vec3d gradient(const Vec3d& point) const;
  /// All spans must have the same length, but `gradients` may be empty. It allocates nothing.
  void sample(Vec3Span<const float> points, std::span<float> distances, Vec3Span<float> gradients = {},
              Isa isa = Isa::automatic) const;

 private:
  friend Field detail::shape_from<Field>(std::shared_ptr<const detail::Geometry> geometry);

  explicit Field(std::shared_ptr<const detail::Geometry> geometry) : SharedShape(std::move(geometry)) {}
};

THRONG_END_EXPORT

}  // namespace throng
