// From a body's definition to its row in the table, and back.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <throng/body.hpp>
#include <throng/export.hpp>

#include "core/material_table.hpp"
#include "solver/bodies/population.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {

/// `Locks` in one byte.
struct PackedLocks {
  std::uint8_t bits = 0;

  static constexpr std::array axes{&Locks::x, &Locks::y, &Locks::z, &Locks::spin_x, &Locks::spin_y, &Locks::spin_z};

  static PackedLocks of(const Locks& locks) {
    unsigned word = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) word |= locks.*axes[i] ? 1U << i : 0U;
    return {static_cast<std::uint8_t>(word)};
  }

  [[nodiscard]] Locks unpacked() const {
    Locks locks;
    for (std::size_t i = 0; i < axes.size(); ++i) locks.*axes[i] = (bits >> i & 1U) != 0;
    return locks;
  }
};

/// What the user gave for a body, in full precision. The kernels do not read it.
struct BodyRecord {
  using Form = std::variant<Sphere, Box, Capsule, Particle, const Geometry*>;

  [[no_unique_address]] Form shape;  // So that the flags can lie in its padding.
  Motion motion;
  bool sensor = false;  ///< Its row then has no layers and no mask, so that nothing meets it.
  bool keep_awake = false;
  bool drowsy = false;  ///< It has been put to sleep, and is in the awake rows until the next step begins.
  PackedLocks locks{};  ///< None unless it is dynamic.
  double mass = 0;
  Vec3d inertia{};
  CollisionFilter filter{};
  std::uint64_t user_data = 0;

  /// Null for a simple shape.
  [[nodiscard]] const Geometry* geometry() const {
    const auto* shared = std::get_if<const Geometry*>(&shape);
    return shared == nullptr ? nullptr : *shared;
  }
};

THRONG_BEGIN_PRIVATE_EXPORT
/// Throws unless `state` suits a body that moves and is shaped like this.
void check_state(const Subject& subject, const BodyRecord& record, const BodyState& state);
THRONG_END_EXPORT

void check_velocity(const Subject& subject, const BodyRecord& record, const Vec3d& velocity);
void check_spin(const Subject& subject, const BodyRecord& record, const Vec3d& spin);

void check_may_sleep(const Subject& subject, const BodyRecord& record);

/// Checks every field, and works out the mass and inertia.
BodyRecord checked_record(const Subject& subject, const BodyDefinition& body, std::span<const Material> materials,
                          const PeriodicCell& cell);

[[nodiscard]] bool needs_loads(const BodyDefinition& body);

/// Fills a row from a checked definition. The table has load and form columns if the body needs them.
void write_body(Population& population, std::uint32_t row, const BodyDefinition& body, const BodyRecord& record);
BodyDefinition read_body(const Population& population, std::uint32_t row, const BodyRecord& record);

/// Sets the orientation and the spin, and the angular momentum that they imply.
void write_rotation(BodyTable& bodies, std::uint32_t row, const Quatd& orientation, const Vec3d& spin);
BodyState read_state(const BodyTable& bodies, std::uint32_t row);
/// Stops a body's motion on its locked axes, as an impulse along them would.
void obey_locks(BodyTable& bodies, std::uint32_t row, const BodyRecord& record);

/// Rounds to floats, keeping within their range.
Vec3f saturated(const Vec3d& v);

}  // namespace throng::detail
