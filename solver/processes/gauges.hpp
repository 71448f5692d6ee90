// Adds up what contacts do to named bodies and planes. That is done for each round, since a step's summed impulses no
// longer tell where they acted, and so would give a drum the wrong torque.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/bodies/population.hpp"
#include "solver/sleep/islands.hpp"

namespace throng::detail {

class Gauges {
 public:
  [[nodiscard]] std::span<const Gauge> all() const { return totals_; }
  [[nodiscard]] bool any_at_work() const { return !at_work_.empty(); }

  /// Gives a wall a gauge, renames the one that it has, or for an empty name takes that away.
  void name(WallKey wall, const std::string& name);
  /// The gauge of a wall that is about to vanish stays, and gains what is pending, but no more.
  void retire(WallKey wall);
  /// Empty if it has none.
  [[nodiscard]] std::string name_of(WallKey wall) const;

  /// What is measured from the time `now` on is pending, until `commit`.
  void begin_step(double now);
  /// Adds the impulses of a piece whose bodies have moved.
  void measure(const SolverState& state, StepRecord record, const Population& population, TouchBuffer& buffer,
               const Team& team);
  /// Adds the impulses that sleeping bodies have given up to the time `now`. Call it before any wake or fall asleep.
  void measure_sleepers(const Islands& islands, const Population& population, double now);
  void commit();

  /// Call it for a copy that goes to other islands.
  void forget_sleeping_loads() { islands_revision_.reset(); }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  /// What one tile gives one gauge. These are added in order, so that ranks round as one process does.
  struct Part {
    std::size_t gauge;
    Screw<double> sum;
  };

  /// Calls `visit(its place, its tag, 1 for a or -1 for b)` for each that has a gauge.
  template <class Visit>
  void for_each_side(Tag a, Tag b, Visit visit) const;
  void add(const Touch& touch, const Population& population, std::vector<Screw<double>>& sums) const;
  [[nodiscard]] bool may_be_at_work(Tag tag) const { return may_be_at_work_[tag.index() % may_be_at_work_.size()]; }
  void note_at_work(WallKey wall) { may_be_at_work_[index_of(wall) % may_be_at_work_.size()] = true; }

  std::vector<Gauge> totals_;
  std::map<WallKey, std::size_t> at_work_;  ///< Their places in `totals_`.
  std::bitset<4096> may_be_at_work_;        ///< By index, wrapped round. It spares most contacts the search.
  std::vector<Screw<double>> pending_, of_tile_;
  std::vector<Part> parts_;
  std::vector<Screw<double>> sleeping_loads_;
  std::optional<std::uint64_t> islands_revision_;  ///< That `sleeping_loads_` were summed for.
  double sleepers_measured_until_ = 0;
};

}  // namespace throng::detail
