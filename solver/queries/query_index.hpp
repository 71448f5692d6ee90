// What queries search. A tree is built when the first query follows a change to its bodies' poses.
//
// Each tree of resting bodies has its twin here. For the awake bodies, a tree over the rows as they lie costs one
// streaming pass, and steps keep most rows in spatial order. Rows that are out of order only make queries slower. So
// they are sorted into a second tree only once queries have lost, or are about to lose, as much time as that takes.
//
// Where ranks share a world, each finds only the bodies that it owns.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <throng/settings.hpp>

#include "solver/broad_phase/resting_trees.hpp"
#include "solver/queries/query_tree.hpp"

namespace throng::detail {

struct RestingTwin {
  std::uint64_t serial = 0;  ///< Of the `RestingTree`.
  QueryTree tree;
  std::vector<std::uint32_t> left_out;  ///< The members that were leavers when it was built.
};

/// One thread's way into the index, for a run of queries. It may visit a body more than once.
class QuerySearch {
 public:
  /// Starts a cast's way through all the trees.
  void begin(Traversal& way, const Cast& cast, std::uint32_t mask) const {
    begin_traversal(way, cast);
    way.tree = nullptr;
    way.mask = mask;
    for (const std::uint32_t root : std::span(roots_).first(root_count_)) way.push_root(root);
  }

  /// Advances each listed traversal to the slot of the next body that it may touch, and drops those that come to none.
  void advance(Traversal* ways, TraversalList& list) const { kernels_.advance_to_bodies(nodes_.data(), ways, list); }

  void end(const Traversal& way) { tested_awake_ += way.awake_nodes; }

  /// Holds all bodies.
  [[nodiscard]] Aabb<double> bounds() const {
    Aabb<double> box = awake_.bounds().joined(elsewhere_);
    for (const RestingTwin& twin : resting_) box.include(twin.tree.bounds());
    return box;
  }

  /// A tree may still hold bodies that have gone or changed. Those that have only woken are still where it has them.
  [[nodiscard]] bool sees(std::uint32_t row, std::uint32_t mask) const {
    return own_.has(row) && (bodies_.layers[row].own & mask) != 0;
  }

  /// Calls `visit(row)` as `QueryTree::within` does.
  template <class Visit>
  void within(const Region& region, std::uint32_t mask, const Visit& visit) {
    resting_within(region, mask, visit);
    tested_awake_ += rows_within(awake_, region, mask, visit);
  }

  /// The same for the resting bodies, and perhaps some that have woken.
  template <class Visit>
  void resting_within(const Region& region, std::uint32_t mask, const Visit& visit) const {
    for (const RestingTwin& twin : resting_) static_cast<void>(rows_within(twin.tree, region, mask, visit));
  }

 private:
  friend class QueryIndex;

  QuerySearch(const BodyTable& bodies, const QueryKernels& kernels, std::span<const RestingTwin> resting,
              const QueryTree& awake, const Aabb<double>& elsewhere)
      : bodies_(bodies),
        own_(bodies.own_rows()),
        kernels_(kernels),
        resting_(resting),
        awake_(awake),
        elsewhere_(elsewhere) {
    add(awake);
    for (const RestingTwin& twin : resting) add(twin.tree);
  }

  template <class Visit>
  [[nodiscard]] std::size_t rows_within(const QueryTree& tree, const Region& region, std::uint32_t mask,
                                        const Visit& visit) const {
    return tree.within(region, mask, kernels_, [&](std::uint32_t slot) {
      if (const std::uint32_t row = bodies_.row_of_slot(slot); sees(row, mask)) visit(row);
    });
  }

  void add(const QueryTree& tree) {
    if (tree.empty()) return;
    nodes_[tree.root() >> Traversal::tree_shift] = tree.nodes();
    roots_[root_count_++] = tree.root();
  }

  const BodyTable& bodies_;
  Share own_;
  const QueryKernels& kernels_;
  std::span<const RestingTwin> resting_;
  const QueryTree& awake_;
  const Aabb<double>& elsewhere_;
  std::array<const QueryNode*, Traversal::most_trees> nodes_;  ///< By the tree's number.
  std::array<std::uint32_t, Traversal::most_trees> roots_;
  std::size_t root_count_ = 0;
  std::size_t tested_awake_ = 0;
};

/// Safe to use from several threads at once, while the world does not change.
class QueryIndex {
 public:
  /// A span of queries of one world.
  struct Call {
    const Population& population;
    const RestingTrees& resting;
    const WorldSettings& settings;
    const KernelTable& kernels;
    std::size_t count;
    FunctionRef<std::size_t, std::size_t, QuerySearch&> answer;  ///< Takes the first query of a task, and their count.
    Aabb<double> elsewhere{};  ///< Holds the awake bodies of other ranks. Only casts through periodic cells need it.
  };

  static std::size_t tasks_for(std::size_t queries) {
    return (queries + tuning::queries_per_task - 1) / tuning::queries_per_task;
  }

  /// Shares the tasks among the world's threads if those are free.
  void run(const Call& call) const;

  /// Holds the awake bodies of this rank.
  [[nodiscard]] Aabb<double> awake_bounds(const Call& call) const;

  /// For a rollback. Takes the memory of another, and those of its twins that still have all of their trees' bodies.
  void take_over(QueryIndex& other, const RestingTrees& resting, const BodyTable& bodies) noexcept;

 private:
  void run_task(const Call& call, std::size_t index) const;
  void refresh(const Call& call) const;
  void refresh_resting(const Call& call, const Machine& machine) const;
  void sort_if_it_pays(const Call& call, std::size_t done) const;
  const Machine& machine_for(const WorldSettings& settings) const;

  // A tree is never written while it may be read.
  mutable std::vector<RestingTwin> resting_;
  mutable QueryTree awake_as_stored_, awake_sorted_;
  mutable std::atomic<bool> is_sorted_ = false;
  mutable std::atomic<std::size_t> wasted_ = 0;  ///< Tests of nodes, beyond what a sorted tree would have needed.
  mutable std::atomic<std::uint64_t> revision_ = UINT64_MAX;  ///< That of the population when the trees were built.
  mutable Share rows_built_;  ///< Only where ranks share the world: this one's awake rows at that time.

  mutable std::mutex mutex_;  ///< Guards building, and all that follows.
  mutable SpatialSort sort_;
  mutable Column<std::uint32_t> rows_;
  /// The world's own machine may be busy with its list of contacts. Both draw on the same threads.
  mutable std::optional<Machine> machine_;
  mutable std::pair<int, JobSystem*> machine_threads_{};  ///< The settings that it was made from.
};

}  // namespace throng::detail
