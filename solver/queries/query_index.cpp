#include "solver/queries/query_index.hpp"

#include <algorithm>

namespace throng::detail {

void QueryIndex::run(const Call& call) const {
  if (call.count == 0) return;
  refresh(call);
  // In growing rounds, so that the first few show whether to sort for the rest.
  const std::size_t tasks = tasks_for(call.count);
  for (std::size_t done = 0; done < tasks;) {
    const std::size_t round = std::min(done == 0 ? 1 : tuning::query_round_growth * done, tasks - done);
    if (std::unique_lock lock(mutex_, std::defer_lock); round > 1 && lock.try_lock()) {
      machine_for(call.settings).executor.for_each(round, [&](std::size_t i, std::size_t /*worker*/) {
        run_task(call, done + i);
      });
    } else {
      for (std::size_t i = 0; i < round; ++i) run_task(call, done + i);
    }
    done += round;
    sort_if_it_pays(call, std::min(done * tuning::queries_per_task, call.count));
  }
}

Aabb<double> QueryIndex::awake_bounds(const Call& call) const {
  refresh(call);
  return (is_sorted_ ? awake_sorted_ : awake_as_stored_).bounds();
}

void QueryIndex::run_task(const Call& call, std::size_t index) const {
  const std::size_t first = index * tuning::queries_per_task;
  const std::size_t last = std::min(first + tuning::queries_per_task, call.count);
  QuerySearch search(call.population.bodies, call.kernels.queries, resting_,
                     is_sorted_ ? awake_sorted_ : awake_as_stored_, call.elsewhere);
  call.answer(first, last - first, search);
  const std::size_t fair = tuning::fair_tests_per_query * (last - first);
  if (search.tested_awake_ > fair && !is_sorted_) wasted_ += search.tested_awake_ - fair;
}

void QueryIndex::refresh(const Call& call) const {
  const Population& population = call.population;
  if (call.settings.ranks != nullptr) {
    // A removal changes no pose, but may hand this rank a body from another.
    const Share rows = population.bodies.own_awake_rows();
    const Share before = std::exchange(rows_built_, rows);
    if (rows.count != before.count || rows.first != before.first || rows.end != before.end) revision_ = UINT64_MAX;
  }
  if (revision_ == population.revision) return;
  const std::scoped_lock lock(mutex_);
  if (revision_ == population.revision) return;
  const Machine& machine = machine_for(call.settings);
  refresh_resting(call, machine);
  const Share own = population.bodies.own_awake();
  awake_as_stored_.build(population, population.bodies.first_awake() + own.first, own.size(), nullptr, machine);
  is_sorted_ = false;
  wasted_ = 0;
  revision_ = population.revision;
}

void QueryIndex::refresh_resting(const Call& call, const Machine& machine) const {
  const auto trees = call.resting.trees();
  // The awake bodies' tree has the number 0.
  while (resting_.size() < trees.size())
    resting_.push_back({0, QueryTree(static_cast<std::uint32_t>(resting_.size() + 1)), {}});
  resting_.resize(trees.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const RestingTree& tree = trees[static_cast<std::ptrdiff_t>(i)];
    if (resting_[i].serial == tree.serial) continue;
    resting_[i].serial = 0;  // In case memory runs out.
    resting_[i].left_out.clear();
    rows_.resize(tree.size());
    for (std::uint32_t member = 0; member < tree.size(); ++member) {
      rows_[member] = call.resting.row_of(tree, member, call.population.bodies);
      if (rows_[member] == BodyTable::no_row) resting_[i].left_out.push_back(member);
    }
    resting_[i].tree.build(call.population, 0, tree.size(), rows_.data(), machine);
    resting_[i].serial = tree.serial;
  }
}

void QueryIndex::take_over(QueryIndex& other, const RestingTrees& resting, const BodyTable& bodies) noexcept {
  resting_.swap(other.resting_);
  std::swap(awake_as_stored_, other.awake_as_stored_);
  std::swap(machine_, other.machine_);
  machine_threads_ = other.machine_threads_;
  auto twin = resting_.begin();
  for (const RestingTree& tree : resting.trees()) {
    if (twin == resting_.end()) break;
    const auto is_back = [&](std::uint32_t member) {
      return resting.row_of(tree, member, bodies) != BodyTable::no_row;
    };
    if (twin->serial != tree.serial || std::ranges::any_of(twin->left_out, is_back)) twin->serial = 0;
    ++twin;
  }
  resting_.erase(twin, resting_.end());
}

void QueryIndex::sort_if_it_pays(const Call& call, std::size_t done) const {
  const BodyTable& bodies = call.population.bodies;
  if (is_sorted_ || wasted_ == 0) return;
  const double foreseen = static_cast<double>(wasted_) * static_cast<double>(call.count) / static_cast<double>(done);
  const Share own = bodies.own_awake();
  if (foreseen < tuning::tests_per_sorted_body * own.size()) return;

  const std::scoped_lock lock(mutex_);
  if (is_sorted_) return;
  const Machine& machine = machine_for(call.settings);
  const std::uint32_t* order = sort_.order(bodies, bodies.first_awake() + own.first, own.size(), machine).data();
  awake_sorted_.build(call.population, 0, own.size(), order, machine);
  is_sorted_ = true;
}

const Machine& QueryIndex::machine_for(const WorldSettings& settings) const {
  const std::pair wanted(settings.threads, settings.jobs);
  if (!machine_ || machine_threads_ != wanted) machine_.emplace(settings.isa, settings.threads, settings.jobs);
  machine_threads_ = wanted;
  machine_->kernels = &kernels_for(settings.isa);
  return *machine_;
}

}  // namespace throng::detail
