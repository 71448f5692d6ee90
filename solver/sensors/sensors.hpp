// Finds the bodies that enter and leave sensors.
//
// Only pairs with an *active* member are tested: one that moved in the span, or that the user changed before it. The
// legs of active bodies are looked up in two trees of sensors, and the legs of active sensors in the trees of resting
// bodies. Sensors that have long stood still are *parked* in a tree that is kept. The others are *loose*, in a tree
// that is built in each span. They are parked once they have cost as much as a new tree of all sensors does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/queries/query_index.hpp"
#include "solver/sensors/occupancy.hpp"
#include "solver/sensors/paths.hpp"
#include "solver/shapes/bvh_builder.hpp"

namespace throng::detail {

/// A world in which all bodies have got to the same time.
struct SensedWorld {
  const Population& population;
  const BodyRecords& records;
  const RestingTrees& resting;
  const QueryIndex& index;
  const WorldSettings& settings;
  const Machine& machine;
};

class Sensors {
 public:
  /// Whether a step has anything to do.
  [[nodiscard]] bool at_work() const { return count_ > 0 || !changed_.empty(); }

  /// Call it for a body that is added, changed or removed. `as_sensor` must be set if it may be the first sensor.
  void note_change(BodyId id, bool as_sensor = false);

  void begin_step();
  [[nodiscard]] Paths& paths() { return paths_; }
  /// Call it at the end of each span, before processes act. Only this and `end_step` change what a user sees.
  void sense(const SensedWorld& world);
  void end_step() { occupancy_.end_step(); }

  [[nodiscard]] const Occupancy& occupancy() const { return occupancy_; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in, const BodyTable& bodies, const BodyRecords& records);

 private:
  enum class Role : std::uint8_t { body, parked, loose };
  struct Slot {
    std::uint64_t active = 0;  ///< The number of the last span in which it was.
    BodyId changed{};          ///< Set while it is in `changed_`.
    std::uint32_t last_leg = 0;
    Role role = Role::body;
  };
  struct Tree {
    Column<BvhItem> items;
    Column<BvhNode> nodes;
    Bvh bvh;
    Aabb<double> bounds;

    void build();
  };
  struct Finding {
    SensorPair pair;
    bool holds;  ///< At the end of the span. Otherwise the two only passed.
  };
  /// A leg with the row of its body.
  struct Party {
    const Leg& leg;
    std::uint32_t row;
    bool ends_span;
  };

  [[nodiscard]] bool is_active(BodyId id) const { return slots_[id.index].active == span_; }
  [[nodiscard]] Party party_of(std::uint32_t leg, const BodyTable& bodies);
  void activate(std::uint32_t slot);
  void add_standing_leg(const BodyTable& bodies, std::uint32_t row);
  void take_in_paths();
  void take_in_changes(const SensedWorld& world);
  void park_if_it_pays(const BodyTable& bodies);
  void bound_loose(const BodyTable& bodies);

  void test(const SensedWorld& world, const Party& sensor, const Party& body, const Vec3d& shift,
            Column<Finding>& found) const;
  void search_sensors(const SensedWorld& world, const Party& body, Column<Finding>& found);
  void search_resting(const SensedWorld& world, const Party& sensor, QuerySearch& search, Column<Finding>& found) const;
  void begin_tasks(std::size_t count);
  void take_findings(std::size_t tasks);

  // What lasts.
  Occupancy occupancy_;
  Column<BodyId> changed_;
  Column<BodyId> parked_;  ///< With those that have since gone or become loose.
  Column<BodyId> loose_;
  std::size_t count_ = 0;

  Column<Slot> slots_;
  Tree parked_tree_;        ///< Its items are places in `parked_`.
  std::size_t wasted_ = 0;  ///< The sum over spans of the loose sensors that stood still, since it was built.

  // Of one span.
  std::uint64_t span_ = 0;
  double start_ = 0, end_ = 0;
  Paths paths_;
  Column<std::uint32_t> active_;       ///< Slots.
  Column<std::uint32_t> sensor_legs_;  ///< Of the active sensors.
  Tree loose_tree_;                    ///< Its items are legs.
  std::vector<Column<Finding>> findings_;
};

}  // namespace throng::detail
