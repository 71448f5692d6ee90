// Fills a region with bodies. Link throng::geometry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <throng/world.hpp>

THRONG_BEGIN_EXPORT
namespace throng {

/// Of a body's greatest extent along one of its own axes: a sphere's diameter, or a box's longest edge.
struct SizeRange {
  double least = 1;     ///< m
  double greatest = 1;  ///< m
};

struct Fill {
  static constexpr std::size_t max_count = 20'000'000;

  /// Where it is solid, in world coordinates. It must have an end.
  Field region;
  /// What each body is like, but for its size and pose. The shape cannot be a mesh or a field.
  BodyDefinition body{};
  std::optional<SizeRange> size{};     ///< Drawn evenly. Without it, the shape is not scaled.
  std::optional<std::size_t> count{};  ///< Without it, as many as fit.
  std::uint64_t seed = 1;
  bool random_orientation = true;  ///< Otherwise each has that of `body`.
};

/// Adds bodies that lie wholly in the region, and touch neither each other nor anything that their mask lets them hit.
/// A closed mesh counts as solid, unless the region lies wholly inside it.
/// The same world and request give the same bodies on every platform. If `count` bodies find no room, or without it
/// none does, it throws `InputError` and adds none.
std::vector<BodyId> fill(World& world, const Fill& request);

}  // namespace throng
THRONG_END_EXPORT
