// The body table of a world that several ranks share.
//
// Every rank numbers the rows as one process would, and *holds* the resting rows and one run of the awake ones. It
// never touches the pages of the others, so they take no memory. A *visitor* is a passing copy of another rank's row,
// in that row. The slot of any other body leads to `BodyTable::elsewhere`.
//
// So a change to a few bodies needs no code of its own: all ranks borrow the rows, and do what one process would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "solver/bodies/body_records.hpp"
#include "solver/bodies/population.hpp"
#include "solver/ranks/partition.hpp"
#include "solver/ranks/row_traffic.hpp"

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT

/// All ranks make each call together, unless it is const.
class Spread {
 public:
  /// The population must have no bodies yet.
  Spread(const Machine& machine, Population& population, BodyRecords& records);

  [[nodiscard]] const Team& team() const { return team_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  /// Of the rows in focus, counted from the first.
  [[nodiscard]] std::size_t owner_of_body(std::uint32_t body) const {
    return partition_.owner_of(bodies_.first_awake() + body);
  }

  /// It grows whenever a body may have left this rank for another.
  [[nodiscard]] std::uint64_t departures() const { return departures_; }

  /// The row of the body in each slot, or `no_row`. Each rank may ask for others.
  std::vector<std::uint32_t> rows_of(std::span<const std::uint32_t> slots);
  /// Makes visitors of these rows, with their records. Each rank may ask for others. They stay until `dismiss`, which
  /// whatever moves rows between ranks calls.
  void borrow_rows(std::span<const std::uint32_t> rows);
  void borrow_slots(std::span<const std::uint32_t> slots) { borrow_rows(rows_of(slots)); }
  /// Dismisses the other visitors first, and passes over stale ids.
  void borrow_bodies(std::span<const BodyId> ids);
  /// Borrows the last rows, which erasing so many bodies would move.
  void borrow_last(std::size_t count);
  /// Gives each rank the rows that any is about to retire, and borrows those and the rows that they will go to.
  void borrow_to_retire(Column<std::uint32_t>& rows);
  /// As `borrow_rows`, without records. The route's items are rows, counted from `first`.
  void borrow_along(const Route& route, std::uint32_t first);
  /// Takes a row that all ranks have just written as a visitor. Ranks may call it on their own.
  void receive(std::uint32_t row) { visitors_.push_back(bodies_.id[row].index); }
  /// Forgets the visitors, but for those that are now in rows that it holds. Ranks may call it on their own.
  void dismiss();

  /// Each rank lists the moves into its own rows. Together they must be a permutation of awake rows.
  void permute(std::vector<RowMove> moves) { migrate(std::move(moves), partition_); }
  /// Hands rows to their new owners.
  void repartition(const Partition& partition);
  /// Makes each rank's share of the rows in focus whole tiles, and likewise of those after them.
  void align();

  /// Gives the work that each of this rank's tiles took, in a round of nearly all awake rows.
  void note_costs(std::vector<float> costs);
  /// Evens out the work, if that has become uneven. Call it out of focus.
  void balance();
  /// Call it when all ranks have received so many new bodies.
  void take_in(std::size_t count);
  /// Gives back the memory of all rows that it does not hold. Ranks may call it on their own.
  void shed();

 private:
  void migrate(std::vector<RowMove> moves, const Partition& next);

  const Machine& machine_;
  Team team_;
  Population& population_;
  BodyTable& bodies_;
  BodyRecords& records_;
  Partition partition_;
  std::vector<std::uint32_t> visitors_;        ///< Their slots.
  std::size_t borrowings_ = 0, taken_in_ = 0;  ///< Since the last `shed`.
  std::uint64_t departures_ = 0;
  std::vector<float> costs_;  ///< By tile.
};

THRONG_END_EXPORT

/// Exchanges rows, one pair after another, as `BodyTable::swap_rows` does. Where ranks share the table, all make the
/// same calls, and no row moves before `finish`.
class RowSwaps {
 public:
  explicit RowSwaps(Population& population) : population_(population) {}

  void swap(std::uint32_t a, std::uint32_t b);
  /// Only where ranks share the table: the row to which the swaps so far take a body.
  [[nodiscard]] std::uint32_t destination_of(std::uint32_t row) const { return look_up(destinations_, row); }
  void finish();

 private:
  using RowMap = std::unordered_map<std::uint32_t, std::uint32_t>;

  static std::uint32_t look_up(const RowMap& map, std::uint32_t row) {
    const auto found = map.find(row);
    return found == map.end() ? row : found->second;
  }

  Population& population_;
  RowMap sources_, destinations_;
};

}  // namespace throng::detail
