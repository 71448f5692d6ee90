// Sleep. Bodies that are linked by contacts or joints form an island, which sleeps and wakes as one.
// A sleeping island lies in the resting rows and costs nothing. It keeps its touching points, to report them and to
// warm start it when it wakes.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/tuning/sleep.hpp"
#include "solver/bodies/population.hpp"
#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/step_contacts.hpp"
#include "solver/support/shared_list.hpp"
#include "solver/support/union_find.hpp"

namespace throng::detail {

/// It never changes after the step in which it fell asleep, so rollback points share it.
struct Island {
  std::vector<std::uint32_t> slots;
  std::vector<std::uint32_t> supports;  ///< The slots of the bodies near it that are not dynamic, or touched it.
  std::vector<Touch> touches;
  std::uint64_t epoch = 0;   ///< In which it fell asleep.
  SharedTouchIndex index{};  ///< Of `touches`.
};

using TagPair = std::pair<Tag, Tag>;

class Islands {
 public:
  /// Moves the bodies that need no more steps to the resting rows: static ones, kinematic ones that stand still, and
  /// with `sleep` whole islands that are still. Call it straight after a step. Returns how many moved.
  std::uint32_t retire(Population& population, const StepContacts& contacts, ContactCache& cache, bool sleep);
  /// The same for the first `count` awake bodies, however they have moved, unless joints tie them to others.
  /// `near_pairs` are all that they have, sorted. Call it before a step.
  std::uint32_t retire_first(std::uint32_t count, Population& population, std::span<const TagPair> near_pairs,
                             const StepContacts& contacts);

  /// Moves a body to the awake rows, with its island or the islands that touch it, and restarts its timers.
  void wake(BodyTable& bodies, std::span<const BodyId> ids);
  /// Wakes the islands of sleeping bodies that something has touched. Their timers run on, so that a pile which does
  /// not notice the touch is soon asleep again.
  void wake_touched(BodyTable& bodies, std::span<const BodyId> ids);
  void wake_all(BodyTable& bodies);

  /// The points of the islands that have woken since the last step.
  [[nodiscard]] std::span<const Touch> woken_touches() const { return woken_touches_; }
  /// An *epoch* is the time from one step's solve to the next's. Call it when a step has been solved.
  void begin_epoch();

  /// Changes whenever an island falls asleep or wakes.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  /// Calls `visit(touch)` for every point of the islands that are asleep now.
  template <class Visit>
  void for_each_touch_asleep(Visit visit) const {
    for (std::size_t index = 0; index < islands_.size(); ++index) {
      if (!islands_[index]) continue;
      for (const Touch& touch : islands_[index]->touches) visit(touch);
    }
  }

  /// Calls `visit(touch)` for every point that slept through the last step.
  template <class Visit>
  void for_each_sleeping_touch(Visit visit) const {
    for (std::size_t index = 0; index < islands_.size(); ++index) {
      const auto& island = islands_[index];
      if (!island || island->epoch == epoch_) continue;
      for (const Touch& touch : island->touches) visit(touch);
    }
    for (const auto& [first, last] : slept_through_) {
      for (std::size_t i = first; i < last; ++i) visit(woken_touches_[i]);
    }
  }

  // What `for_each_sleeping_touch` visits, by body.

  /// The island of the body in a row, or null unless it slept through the last step and still does.
  [[nodiscard]] const Island* lasting_island_of(const BodyTable& bodies, std::uint32_t row) const {
    const Island* island = bodies.sleeping(row) ? islands_[island_of_slot_[bodies.id[row].index]].get() : nullptr;
    return island != nullptr && island->epoch != epoch_ ? island : nullptr;
  }
  /// Calls `visit(island)` for each such island that has the body in a slot among its `supports`.
  template <class Visit>
  void for_each_lasting_island_on(std::uint32_t slot, Visit visit) const {
    const auto end = islands_by_support_.lower_bound({slot + 1, 0});
    for (auto entry = islands_by_support_.lower_bound({slot, 0}); entry != end; ++entry) {
      if (islands_[entry->second]->epoch != epoch_) visit(*islands_[entry->second]);
    }
  }
  /// The ranges of `woken_touches` that slept through the last step.
  [[nodiscard]] std::span<const std::pair<std::size_t, std::size_t>> slept_through() const { return slept_through_; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in, const BodyTable& bodies);

  /// What a rollback point keeps.
  struct Memento {
    SharedList<std::shared_ptr<Island>> islands;
    std::vector<std::uint32_t> free_islands;
    std::vector<Touch> woken_touches;
    std::vector<std::pair<std::size_t, std::size_t>> slept_through;
    std::uint64_t epoch;
  };
  [[nodiscard]] Memento memento();
  /// Visits only the islands that differ. If it throws, nothing has changed.
  void roll_back(const Memento& memento, const BodyTable& bodies);

 private:
  static constexpr std::uint32_t no_island = UINT32_MAX;

  /// What is known of the group that a body is the root of.
  struct Group {
    std::uint32_t bodies = 0;
    std::uint32_t rattlers = 0;
    bool restless = false;   ///< Some body does more than rattle, or a moving body is near.
    bool drifting = false;   ///< Some body moves at all, or is pushed.
    bool supported = false;  ///< It presses on something that cannot move.
    std::uint32_t island = no_island;

    [[nodiscard]] bool sleeps() const {
      const std::uint32_t most_rattlers = bodies < tuning::least_pile ? 0 : bodies / tuning::bodies_per_rattler;
      return !restless && (supported || !drifting) && rattlers <= most_rattlers;
    }
  };

  [[nodiscard]] Group& group_of(const BodyTable& bodies, std::uint32_t row) {
    return groups_[roots_.find(row - bodies.first_awake())];
  }

  bool find_sleepers(const Population& population, ContactCache& cache);
  void link_groups(const BodyTable& bodies, const Drives& drives, ContactCache& cache);
  void link_joints(const Population& population);
  void add_support(std::uint32_t slot, std::uint32_t index);
  void add_joint_supports(const Population& population);
  template <class Keep>
  void keep_touches(const BodyTable& bodies, const StepContacts& contacts, Keep keep);
  std::uint32_t retire_rows(Population& population, bool sleepers);
  void adopt_rattlers(const BodyTable& bodies);
  void make_islands(const BodyTable& bodies);
  void keep_contacts(const BodyTable& bodies, const StepContacts& contacts, ContactCache& cache);
  void list_outsiders(const BodyTable& bodies, std::uint32_t index);
  void wake_island(BodyTable& bodies, std::uint32_t index);
  void disturb_island(BodyTable& bodies, std::uint32_t index);
  void disturb_islands_on(BodyTable& bodies, std::uint32_t support);

  SharedList<std::shared_ptr<Island>> islands_;  ///< Null where a place is free.
  std::vector<std::uint32_t> free_islands_;
  std::vector<std::uint32_t> new_islands_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> islands_by_support_;  ///< The slot of each support, and its island.
  Column<std::uint32_t> island_of_slot_;                                  ///< Means something only for a sleeping body.
  std::vector<Touch> woken_touches_;
  std::vector<std::pair<std::size_t, std::size_t>> slept_through_;  ///< Ranges of `woken_touches_`.
  std::uint64_t epoch_ = 0;
  std::uint64_t revision_ = 0;
  UnionFind roots_;
  Column<Group> groups_;
  Column<std::uint32_t> rattlers_, retiring_;
};

}  // namespace throng::detail
