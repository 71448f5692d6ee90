// What hulls, compounds, meshes and fields have in common.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <throng/export.hpp>
#include <throng/mass_properties.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// A surface as plain data.
struct Triangles {
  std::vector<Vec3d> vertices;
  std::vector<std::array<std::uint32_t, 3>> indices;  ///< Into `vertices`.
};

THRONG_END_EXPORT

namespace detail {

struct Geometry;

/// Wraps data that no public call could make, such as a checkpoint's.
template <class Kind>
Kind shape_from(std::shared_ptr<const Geometry> geometry) {
  return Kind(std::move(geometry));
}

/// A shape that never changes. Copies share its data, so any number of bodies, worlds and threads can use one.
class SharedShape {
 public:
  // Moving copies too, so that no shape is ever empty.
  SharedShape(const SharedShape&) = default;
  SharedShape& operator=(const SharedShape&) = default;
  ~SharedShape() = default;

  /// Whether the two are copies of one shape.
  friend bool operator==(const SharedShape&, const SharedShape&) = default;
  friend const Geometry& geometry_of(const SharedShape& shape) { return *shape.geometry_; }

 protected:
  explicit SharedShape(std::shared_ptr<const Geometry> geometry) : geometry_(std::move(geometry)) {}

 private:
  std::shared_ptr<const Geometry> geometry_;
};

}  // namespace detail
}  // namespace throng
