// A body or a compound's part, as the narrow phase sees it, and its path as seen from another.
#pragma once

#include <tuple>

#include "kernels/collision/narrow_phase.hpp"
#include "soa/bvh.hpp"
#include "soa/pair_table.hpp"

namespace throng::detail {

struct ShapeProxy {
  ShapeKind kind;
  Collider<float> collider;
  ColliderFrame<float> frame;
  const Geometry* geometry;

  static ShapeProxy in_row(const NarrowPhaseInput& input, std::uint32_t row, ShapeKind kind) {
    const bool shared = kind >= ShapeKind::hull && kind != ShapeKind::plane;
    return {kind, input.colliders[row], kind == ShapeKind::sphere ? ColliderFrame<float>{} : input.frames[row],
            shared ? input.geometry[row] : nullptr};
  }
};

/// The axes of a mesh or compound, the owner, in which other bodies search its BVH.
class LocalSpace {
 public:
  explicit LocalSpace(const ShapeProxy& owner)
      : owner_(owner),
        exact_(frame_of(normalized(cast<double>(owner.frame.orientation)))),
        axes_(cast<float>(exact_)) {}

  /// How a body's centre moves as seen from the owner.
  struct RelativePath {
    Vec3f offset;  ///< From the owner's centre, in world axes.
    Vec3d start;
    Vec3f travel;
    float margin;  ///< The pair's, and how far the owner's turning may bend the path.
  };

  [[nodiscard]] RelativePath relative_path(const Collider<float>& body, float dt) const {
    const Collider<float>& owner = owner_.collider;
    const Vec3d offset =
        (cast<double>(body.coarse) - cast<double>(owner.coarse)) + cast<double>(body.fine - owner.fine);
    RelativePath path{cast<float>(offset), exact_.to_local(offset), (body.velocity - owner.velocity) * dt,
                      body.margin + owner.margin};
    if (owner_.frame.spin != Vec3f{}) {
      const Vec3f turn = owner_.frame.spin * dt;
      const Vec3f carried = cross(turn, path.offset);
      path.margin += min(length(turn), 2.0F) * length(path.travel - carried * 0.5F);
      path.travel -= carried;
    }
    path.travel = axes_.to_local(path.travel);
    return path;
  }

  /// A swept box that holds the body throughout the step, in the owner's axes.
  [[nodiscard]] SweptBox bounds(const ShapeProxy& body, const RelativePath& path, float dt) const {
    const Vec3f all{1, 1, 1};
    Vec3f half = all * (body.collider.radius + path.margin);
    if (body.kind != ShapeKind::sphere) {
      const Frame<float> own = frame_of(body.frame.orientation);
      const Frame<float> spans{abs(axes_.to_local(own.x)), abs(axes_.to_local(own.y)), abs(axes_.to_local(own.z))};
      const float swing = length(body.frame.spin - owner_.frame.spin) * dt * body.frame.reach;
      half += min(spans.to_world(body.frame.half) + all * swing, all * body.frame.reach);
    }
    return {path.start + cast<double>(path.travel) / 2, half, path.travel * 0.5F};
  }

  [[nodiscard]] Vec3f to_world(const Vec3f& local) const { return axes_.to_world(local); }
  [[nodiscard]] Vec3f to_local(const Vec3f& world) const { return axes_.to_local(world); }

 private:
  const ShapeProxy& owner_;
  Frame<double> exact_;  ///< A body may be a million times its size from the owner's origin.
  Frame<float> axes_;
};

/// Collider rows for shapes that have none in the body table.
class ProxyRows {
 public:
  void clear() {
    colliders_.clear();
    frames_.clear();
    geometry_.clear();
  }

  std::uint32_t add(const ShapeProxy& proxy) {
    colliders_.push_back(proxy.collider);
    frames_.push_back(proxy.frame);
    geometry_.push_back(proxy.geometry);
    return static_cast<std::uint32_t>(colliders_.size() - 1);
  }

  [[nodiscard]] NarrowPhaseInput in_place_of(const NarrowPhaseInput& bodies) const {
    return {colliders_.data(), frames_.data(),       bodies.dt, geometry_.data(), bodies.fall,
            nullptr,           bodies.midway_normals};
  }

  auto columns() { return std::tie(colliders_, frames_, geometry_); }

 private:
  Column<Collider<float>> colliders_;
  Column<ColliderFrame<float>> frames_;
  Column<const Geometry*> geometry_;
};

}  // namespace throng::detail
