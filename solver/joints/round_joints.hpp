// The joints that a round's bodies have, sorted by colour and variant into the lanes of blocks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/tuning/joints.hpp"
#include "kernels/joints/joints.hpp"
#include "solver/bodies/body_records.hpp"
#include "solver/bodies/population.hpp"
#include "solver/contacts/solver_state.hpp"
#include "solver/support/union_find.hpp"

namespace throng::detail {

class RoundJoints {
 public:
  /// Its ends are the solver's bodies. The ground stands for the world, and for any body that does not move.
  struct Joint {
    std::uint32_t row, a, b;
    std::uint32_t key;   ///< Its colour and then its variant.
    std::uint32_t lane;  ///< Counted over all blocks.
  };

  /// A body of the round, and the row of one that it is jointed to and that waits for a faster pace.
  struct Tether {
    std::uint32_t body, waiting_row;
  };

  /// Lists the joints of the bodies in focus.
  void list(const Population& population, const BodyRecords& records);

  [[nodiscard]] std::span<const Joint> joints() const { return joints_.first(joints_.size()); }
  [[nodiscard]] std::span<const Tether> tethers() const { return tethers_.first(tethers_.size()); }
  /// By body, in whole blocks.
  [[nodiscard]] const float* joint_counts() const { return joint_counts_.data(); }

  /// Makes the blocks.
  void file(Population& population, const Machine& machine, float substep);
  /// Divides the stiffness of each joint by `softening(one of its bodies)`.
  template <class Softening>
  void soften(const Softening& softening) {
    for (const Joint& joint : joints_)
      blocks_[Place(joint.lane).block].softening[Place(joint.lane).lane] = 1 / softening(std::min(joint.a, joint.b));
  }

  [[nodiscard]] std::size_t colour_count() const { return colours_.size(); }
  /// Calls `work(run)` for the blocks of a colour, on any thread.
  template <class Work>
  void for_each_run(std::size_t colour, const Machine& machine, const Work& work);

  /// Writes the memory of the joints whose bodies have kept the round.
  void remember(Population& population, const SolverState& state, const Machine& machine, float substep);

  // These are for impacts, once the blocks are made.

  /// The same for all movable bodies that joints link.
  [[nodiscard]] std::uint32_t assembly_of(std::uint32_t body, const SolverState& state);
  /// Null if the joint in that row of the table has broken, or is not of this round. Call `assembly_of` first.
  [[nodiscard]] const Joint* find(std::uint32_t row);
  /// Whether the joint can take so much more in this step without breaking.
  [[nodiscard]] bool can_bear(const Joint& joint, const Screw<float>& impulse, float step_dt);
  void add_to_reaction(const Joint& joint, const Screw<float>& impulse);

 private:
  /// Neighbouring blocks of one colour and variant.
  struct Task {
    JointVariant variant;
    std::uint32_t first_block, count;
    std::uint32_t first_extras;  ///< Or for points, in `points_`.
  };

  struct Colour {
    std::uint32_t first_task, tasks, blocks;
  };

  void consider(std::uint32_t row, const Population& population, const BodyRecords& records);
  void colour_overflow(const JointTable& table);
  void lay_out(std::uint32_t key, std::uint32_t count);
  void sort_into_lanes(const JointTable& table);
  void fill_lane(const Population& population, const Task& task, std::uint32_t block, int lane);
  void load(const Task& task, Population& population, const Machine& machine, float substep);
  [[nodiscard]] JointRun run_of(const Task& task);
  /// Null for a point.
  [[nodiscard]] JointExtras* extras_of(const Joint& joint);

  static constexpr std::uint32_t no_joint = UINT32_MAX;

  std::uint32_t ground_ = 0;
  Column<Joint> joints_;
  Column<Tether> tethers_;
  Column<float> joint_counts_;

  Column<std::uint32_t> next_lanes_;                  ///< By key.
  Column<std::uint32_t> overflowing_, next_colours_;  ///< Places in `joints_`; and by body.
  Column<Task> tasks_;
  Column<Colour> colours_;
  Column<JointBlock> blocks_;
  Column<JointExtras> extras_;
  Column<SolvedPoint<Pack>> points_;
  // By block.
  Column<IndexPack> places_, rows_;  ///< Of each lane's joint in `joints_`, or `no_joint`; and in the table.
  Column<std::uint32_t> extras_of_block_;
  Column<std::uint16_t> kept_;

  bool indexed_ = false;
  UnionFind assemblies_;
  Column<std::uint32_t> place_of_row_;  ///< Stale but for the rows in `joints_`.
};

template <class Work>
void RoundJoints::for_each_run(std::size_t colour, const Machine& machine, const Work& work) {
  const Colour own = colours_[colour];
  const auto take = [&](std::size_t task, std::size_t /*worker*/) { work(run_of(tasks_[own.first_task + task])); };
  if (own.blocks > tuning::joint_blocks_per_task) {
    machine.executor.for_each(own.tasks, take);
  } else {
    for (std::size_t task = 0; task < own.tasks; ++task) take(task, 0);
  }
}

}  // namespace throng::detail
