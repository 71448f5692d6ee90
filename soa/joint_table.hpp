// All joints of a world, one in each row, with the slots that let an id find its row and a body its joints.
#pragma once

#include <cstddef>
#include <cstdint>

#include <throng/joints.hpp>

#include "core/bytes.hpp"
#include "soa/body_graph.hpp"
#include "soa/body_table.hpp"
#include "soa/joint_blocks.hpp"
#include "soa/slot_map.hpp"

namespace throng::detail {

/// Which of its optional parts a joint was given.
struct JointOptions {
  bool limits, cone, motor, spring, target, collide;
  bool is_point;  ///< See `JointVariant`.
};

/// The anchors again, in full precision. A world's or a static body's may be far from its origin.
struct ExactAnchors {
  Vec3d a, b;
};

class JointTable {
 public:
  static constexpr std::uint32_t no_row = SlotMap::no_row;
  static constexpr std::uint32_t max_count = 1U << 30U;
  /// No two joints of a lower colour share a dynamic body. The joints of a hub beyond those all have this one.
  static constexpr std::uint8_t overflow_colour = 63;

  Column<JointId> id;
  Column<JointKind> kind;
  Column<BodyId> a, b;
  Column<std::uint8_t> colour;
  Column<JointOptions> options;
  Column<ExactAnchors> exact_anchors;
  Column<JointAnchors<float>> anchors;
  Column<JointFrames<float>> frames;
  Column<JointSettings<float>> settings;
  Column<JointMemory<float>> memory;
  Vec3<Column<float>> force, torque;  ///< The reactions.

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(id.size()); }
  [[nodiscard]] bool empty() const { return id.empty(); }
  [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
  /// `no_row` if the id is stale or was never given out.
  [[nodiscard]] std::uint32_t find(JointId joint) const { return slots_.find(joint); }

  // Bodies are named by their slots, and the world by `BodyGraph::none`.

  [[nodiscard]] bool has_joints(std::uint32_t body) const { return graph_.has_edges(body); }
  /// Calls `visit(row, other body)` for each of a body's joints, in no set order.
  template <class Visit>
  void for_each_joint_of(std::uint32_t body, Visit visit) const {
    graph_.for_each_edge(body, [&](std::uint32_t slot, std::uint32_t other) { visit(slots_[slot].row, other); });
  }
  /// Whether a joint keeps the two from colliding.
  [[nodiscard]] bool excludes(std::uint32_t first, std::uint32_t second) const {
    const auto parts_them = [&](std::uint32_t slot) { return !options[slots_[slot].row].collide; };
    return graph_.find(first, second, parts_them) != BodyGraph::none;
  }

  /// Makes room, so that the next `count` calls of `append` cannot throw, nor any of `erase`.
  void reserve_more(std::size_t count, const BodyTable& bodies);
  /// Adds a row with a fresh id and a colour. All else in it is zero.
  std::uint32_t append(BodyId first, BodyId second, const BodyTable& bodies);
  /// Moves the last row into its place.
  void erase(std::uint32_t row);
  /// Call it when a body has become dynamic, or has ceased to be.
  void recolour(std::uint32_t body, const BodyTable& bodies);
  void set_anchors(std::uint32_t row, const ExactAnchors& exact);

  void save(ByteWriter& out) const;
  /// It checks what the table's own order rests on, and leaves the joints' values to the caller.
  void load(ByteReader& in, const BodyTable& bodies);

 private:
  template <class Visit>
  void for_each_column(Visit visit);
  std::uint32_t append_in(std::uint32_t slot, BodyId first, BodyId second);
  /// A bit for each colour that the joint's dynamic bodies have.
  [[nodiscard]] std::uint64_t colours_near(std::uint32_t row) const;
  void take_colour(std::uint32_t row, std::uint8_t chosen, const BodyTable& bodies);
  void take_free_colour(std::uint32_t row, const BodyTable& bodies);
  void release_colour(std::uint32_t row);

  SlotMap slots_;
  BodyGraph graph_;                        ///< Its edges are the slots.
  Column<std::uint64_t> colours_of_body_;  ///< None for one that is not dynamic.
};

}  // namespace throng::detail
