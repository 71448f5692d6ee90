// Bodies made of points, which shape matching can deform, and the fit that it uses.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <throng/export.hpp>
#include <throng/shared_shape.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// From 1 to 4,096 little balls of equal mass. A body's position is where their mean lies.
class PointSet : public detail::SharedShape {
 public:
  /// `radius` is in m. A `stiffness` under 1 makes a dynamic body soft under `Method::shape_matching`: it is the share
  /// of the way to its place in the rigid shape that a point covers in a step of 1/60 s. To every other method a point
  /// set is rigid, in the form that it has.
  PointSet(std::span<const Vec3d> points, double radius, double stiffness = 1);

  /// As they were given.
  [[nodiscard]] std::vector<Vec3d> points() const;
  [[nodiscard]] double radius() const;
  [[nodiscard]] double stiffness() const;
  [[nodiscard]] const MassProperties& mass_properties() const;
};

/// The rigid pose of a shape that lies nearest to its moved points.
struct ShapeFit {
  /// The best linear map from the shape to the moved points, each taken from its mean.
  struct Affine {
    std::array<Vec3d, 3> rows;
    Quatd rotation;  ///< The nearest to the map. Under shear it differs from the rotation of the fit.
  };

  Vec3d centre;                  ///< The mean of the moved points.
  Quatd rotation;                ///< About the shape's mean.
  std::optional<Affine> affine;  ///< None for a flat or straight shape.
};

/// Fits points of equal mass, as shape matching does. Throws `InputError` unless there are as many of each, at least
/// one, and all are finite.
[[nodiscard]] ShapeFit fit_shape(std::span<const Vec3d> rest, std::span<const Vec3d> moved);

THRONG_END_EXPORT

}  // namespace throng
