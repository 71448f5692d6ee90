// The bodies of a fill or a feed, in all their sizes. A *quantile* from 0 to 1 picks one.
#pragma once

#include <cstdint>
#include <vector>

#include <throng/processes.hpp>

#include "core/material_table.hpp"
#include "core/random_stream.hpp"
#include "solver/bodies/periodic_cell.hpp"

namespace throng::geometry {

THRONG_BEGIN_PRIVATE_EXPORT
class SizeDistribution {
 public:
  /// Throws `InputError` unless all sizes make valid bodies.
  SizeDistribution(const Fill& request, std::span<const Material> materials, const detail::PeriodicCell& cell);

  /// Quantiles that follow each other spread evenly, so that even a few bodies have the shares of a table.
  [[nodiscard]] double nth_quantile(std::uint64_t index) const;

  [[nodiscard]] Shape shape(double quantile) const;
  /// Of the ball that holds the body in any orientation.
  [[nodiscard]] double radius(double quantile) const;
  [[nodiscard]] double mass(double quantile, std::span<const Material> materials) const;
  [[nodiscard]] BodyDefinition body(double quantile, const Vec3d& position, detail::RandomStream& random) const;

  [[nodiscard]] double least_radius() const { return radius(0); }
  [[nodiscard]] double greatest_radius() const { return greatest_radius_; }
  /// The mean volume of the balls, over that of the greatest.
  [[nodiscard]] double mean_volume() const { return mean_volume_; }

 private:
  /// A range of sizes, as factors on the shape.
  struct Class {
    double least = 1, greatest = 1;
    double first = 0, share = 1;  ///< Of the quantiles.
    std::vector<Shape> shared{};  ///< A hull or compound comes in a few sizes, which its bodies share.

    [[nodiscard]] double scale(double quantile) const { return least + (greatest - least) * within(quantile); }
    [[nodiscard]] double within(double quantile) const { return std::min((quantile - first) / share, 1.0); }
    [[nodiscard]] double mean_cube() const { return (least + greatest) * (least * least + greatest * greatest) / 4; }
  };

  void take_sizes(std::span<const SizeShare> table, ShareOf shares_of);
  [[nodiscard]] const Class& class_of(double quantile) const;
  [[nodiscard]] Shape at_scale(double scale) const;

  BodyDefinition body_;
  bool random_orientation_;
  double first_quantile_;
  std::vector<Class> classes_;  ///< From the smallest.
  double reach_ = 0, greatest_radius_ = 0, mean_volume_ = 0;
};
THRONG_END_EXPORT

inline double volume_of_ball(double radius) { return 4.188790204786391 * radius * radius * radius; }

}  // namespace throng::geometry
