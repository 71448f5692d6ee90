// The surfaces of a frame: those of planes, and of the bodies that no glyph can stand for.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "solver/geometry/tessellation.hpp"
#include "solver/io/recording/frame.hpp"

namespace throng::io::recording {

/// An instance of a surface, which many bodies may share.
struct Placed {
  std::shared_ptr<const Triangles> surface;
  std::int32_t id = 0;         ///< Plane k has the id -1 - k.
  std::int32_t material = -1;  ///< A plane may have none.
  Vec3d scale{1, 1, 1};
  Vec3d position{};
  Quatd orientation{};
  Vec3d velocity{};
  Vec3d spin{};

  friend bool operator==(const Placed&, const Placed&) = default;
};

struct PlacedSurfaces {
  std::vector<Placed> moving;
  std::vector<Placed> fixed;
};

/// Makes each shape's triangles once, and keeps them for as long as frames use them.
class Surfaces {
 public:
  /// Planes, and fields that have no end, are drawn around the bodies and feeds of `first`.
  explicit Surfaces(const Frame& first) : first_bounds_(first.bounds) {}

  /// All ranks call it. Each gets the moving surfaces of its own bodies, and the first gets all fixed ones.
  [[nodiscard]] PlacedSurfaces of(const Frame& frame);

 private:
  struct Known {
    Shape shape;  ///< Keeps the geometry alive, so that no other can take its address, which is the key.
    std::shared_ptr<const Triangles> surface;
  };
  using KnownShapes = std::unordered_map<const detail::Geometry*, Known>;

  void place_body(const detail::WorldPart& own, BodyId id, KnownShapes& last_frames, PlacedSurfaces& placed);
  [[nodiscard]] std::shared_ptr<const Triangles> make_surface(const BodyDefinition& body) const;
  void update_planes(const World& world);

  Aabb first_bounds_;
  std::shared_ptr<const Triangles> cube_ = std::make_shared<Triangles>(geometry::surface_of(Box{{1, 1, 1}}));
  KnownShapes known_;
  std::vector<PlaneId> plane_ids_;
  std::vector<Placed> planes_;
};

}  // namespace throng::io::recording
