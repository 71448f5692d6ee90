// Handles to the things in a world.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Names a body until it is removed; after that the id is stale, and never names another body.
/// Until a world's first removal, indices count from 0 in the order of adding. The default id names no body.
struct BodyId {
  std::uint32_t index = UINT32_MAX;
  std::uint32_t generation = 0;

  friend auto operator<=>(const BodyId&, const BodyId&) = default;
};

/// Names a joint, as a `BodyId` names a body.
struct JointId {
  std::uint32_t index = UINT32_MAX;
  std::uint32_t generation = 0;

  friend auto operator<=>(const JointId&, const JointId&) = default;
};

/// Names a plane. Indices count from 0 in the order of adding, and are not used again.
struct PlaneId {
  std::uint32_t index = UINT32_MAX;

  friend auto operator<=>(const PlaneId&, const PlaneId&) = default;
};

/// Names a material. The default id is the world's `default` material.
struct MaterialId {
  std::uint16_t index = 0;

  friend auto operator<=>(const MaterialId&, const MaterialId&) = default;
};

THRONG_END_EXPORT

}  // namespace throng

template <>
struct std::hash<throng::BodyId> {
  std::size_t operator()(throng::BodyId id) const noexcept {
    return std::hash<std::uint64_t>{}(std::uint64_t{id.generation} << 32U | id.index);
  }
};

template <>
struct std::hash<throng::JointId> {
  std::size_t operator()(throng::JointId id) const noexcept {
    return std::hash<throng::BodyId>{}({id.index, id.generation});
  }
};
