#include "solver/ranks/spread.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/tuning/ranks.hpp"
#include "soa/bounds.hpp"

namespace throng::detail {
namespace {

/// Calls `visit(size)` with the size of a column's items as a constant, which makes copying one a single move.
template <class Visit>
void with_item_size(const RawColumn& column, Visit visit) {
  if (column.item_size == 2) return visit(std::integral_constant<std::size_t, 2>{});
  if (column.item_size == 4) return visit(std::integral_constant<std::size_t, 4>{});
  visit(std::integral_constant<std::size_t, 8>{});
}

template <class Visit>
void for_each_listed(std::span<const std::vector<std::uint32_t>> lists, Visit visit) {
  for (const std::vector<std::uint32_t>& list : lists) std::ranges::for_each(list, visit);
}

}  // namespace

Spread::Spread(const Team& team, Population& population, BodyRecords& records)
    : team_(team), bodies_(population.bodies), shapes_(population.shapes), records_(records), partition_(team.size()) {
  records.become_sparse();
  bodies_.hold_only(partition_.rows_of(team.rank()), team.leads());
}

/// A shape's address is of one process, so its number travels instead.
void Spread::fetch_columns(const Route& route, std::uint32_t first, std::size_t columns_at_once) {
  std::vector<RawColumn> all = bodies_.raw_columns();
  std::erase_if(all, [&](const RawColumn& column) {
    return column.data == reinterpret_cast<const std::byte*>(bodies_.geometry.data());
  });
  for (std::span<const RawColumn> left = all; !left.empty();) {
    const std::span<const RawColumn> columns = left.first(std::min(columns_at_once, left.size()));
    left = left.subspan(columns.size());
    const auto for_each_cell = [&](Route::Items rows, auto visit) {
      std::size_t at = 0;
      for (const RawColumn& column : columns) {
        with_item_size(column, [&](auto size) {
          for (const std::uint32_t row : rows)
            visit(column.data + (first + row) * size, std::exchange(at, at + size), size);
        });
      }
    };
    const auto pack = [&](Route::Items rows, Bytes& bytes) {
      const auto add_size = [](std::size_t sum, const RawColumn& column) { return sum + column.item_size; };
      bytes.resize(rows.size() * std::accumulate(columns.begin(), columns.end(), std::size_t{0}, add_size));
      for_each_cell(rows,
                    [&](const std::byte* cell, std::size_t at, auto size) { std::memcpy(&bytes[at], cell, size); });
    };
    route.fetch_packed(pack, [&](Route::Items rows, Parcel bytes) {
      for_each_cell(rows, [&](std::byte* cell, std::size_t at, auto size) { std::memcpy(cell, &bytes[at], size); });
    });
  }
  if (bodies_.has_forms()) {
    route.fetch(
        [&](std::uint32_t row) { return shapes_.number_of(bodies_.geometry[first + row]); },
        [&](std::uint32_t row, std::uint64_t number) { bodies_.geometry[first + row] = shapes_.numbered(number); });
  }
  for_each_listed(route.places(), [&](std::uint32_t row) { bodies_.relink(first + row); });
}

/// Call it before the columns move.
void Spread::fetch_records(const Route& route) {
  struct Carried {
    std::uint32_t slot;
    std::uint64_t shape;
    BodyRecord record;
  };
  std::vector<std::vector<Carried>> lists(team_.size());
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    if (rank == team_.rank()) continue;
    lists[rank].reserve(route.sent()[rank].size());
    for (const std::uint32_t row : route.sent()[rank]) {
      const BodyRecord& record = records_[bodies_.id[row].index];
      lists[rank].push_back({bodies_.id[row].index, shapes_.number_of(record.geometry()), record});
    }
  }
  for (const std::vector<Carried>& list : team_.deal(std::move(lists))) {
    for (const auto& [slot, shape, record] : list) {
      BodyRecord& own = records_[slot] = record;
      if (own.geometry() != nullptr) own.shape = shapes_.numbered(shape);
    }
  }
}

std::vector<std::uint32_t> Spread::rows_of(std::span<const std::uint32_t> slots) {
  struct Link {
    std::uint32_t slot, row;
  };
  const auto is_elsewhere = [&](std::uint32_t slot) { return bodies_.row_of_slot(slot) == BodyTable::elsewhere; };
  std::vector<std::uint32_t> unknown;
  std::ranges::copy_if(slots, std::back_inserter(unknown), is_elsewhere);
  const std::vector<Bytes> questions = team_.exchange(std::vector(team_.size(), parcel_of(unknown)));

  std::vector<std::vector<Link>> answers(team_.size());
  for (std::size_t rank = 0; rank < team_.size(); ++rank) {
    unknown.clear();
    append_parcel(questions[rank], unknown);
    for (const std::uint32_t slot : unknown) {
      if (const std::uint32_t row = bodies_.row_of_slot(slot); bodies_.own_rows().has(row))
        answers[rank].push_back({slot, row});
    }
  }
  std::unordered_map<std::uint32_t, std::uint32_t> found;
  for (const std::vector<Link>& links : team_.deal(std::move(answers))) {
    for (const auto [slot, row] : links) found.emplace(slot, row);
  }
  std::vector<std::uint32_t> rows(slots.size());
  std::ranges::transform(slots, rows.begin(), [&](std::uint32_t slot) {
    return is_elsewhere(slot) ? found.at(slot) : bodies_.row_of_slot(slot);
  });
  return rows;
}

void Spread::borrow_rows(std::span<const std::uint32_t> rows) {
  Route route(team_);
  for (const std::uint32_t row : rows) {
    if (row == BodyTable::no_row) continue;
    // A row that it holds is listed too, since the body may be about to leave it.
    bodies_.holds(row) ? receive(row) : route.ask(partition_.owner_of(row), row, row);
  }
  route.agree();
  fetch_records(route);
  borrow_along(route, 0);
}

void Spread::borrow_bodies(std::span<const BodyId> ids) {
  std::vector<std::uint32_t> slots;
  for (const BodyId id : ids) {
    if (bodies_.find(id) != BodyTable::no_row) slots.push_back(id.index);
  }
  ++borrowings_ > tuning::borrowings_between_sheddings ? shed() : dismiss();
  borrow_slots(slots);
}

void Spread::borrow_last(std::size_t count) {
  std::vector<std::uint32_t> rows(std::min<std::size_t>(count, bodies_.size()));
  std::iota(rows.rbegin(), rows.rend(), bodies_.size() - static_cast<std::uint32_t>(rows.size()));
  borrow_rows(rows);
}

void Spread::borrow_to_retire(Column<std::uint32_t>& rows) {
  team_.pool(rows);
  if (rows.empty()) return;
  std::vector<std::uint32_t> both(rows.size());
  std::iota(both.begin(), both.end(), bodies_.resting_count());
  both.insert(both.end(), rows.begin(), rows.end());
  borrow_rows(both);
}

void Spread::borrow_along(const Route& route, std::uint32_t first) {
  fetch_columns(route, first, SIZE_MAX);
  for_each_listed(route.places(), [&](std::uint32_t row) { receive(first + row); });
}

void Spread::dismiss() {
  for (const std::uint32_t slot : visitors_) {
    const std::uint32_t row = bodies_.row_of_slot(slot);
    if (bodies_.holds(row)) continue;
    departures_ += records_.forget(slot) ? 1U : 0U;
    if (row != BodyTable::no_row) bodies_.unlink(slot);
  }
  visitors_.clear();
}

/// `moves` lead into the rows that this rank has in the `next` partition.
void Spread::migrate(std::span<const Move> moves, const Partition& next) {
  dismiss();
  Route route(team_);
  for (const auto [from, to] : moves) route.ask(partition_.owner_of(from), from, to);
  route.agree();
  fetch_records(route);
  for (std::size_t rank = 0; rank < team_.size(); ++rank) {
    if (rank == team_.rank()) continue;
    departures_ += route.sent()[rank].size();
    for (const std::uint32_t row : route.sent()[rank]) {
      records_.forget(bodies_.id[row].index);
      bodies_.unlink(bodies_.id[row].index);
    }
  }
  const std::size_t most = team_.most(moves.size());
  fetch_columns(route, 0, std::max<std::size_t>(tuning::cells_per_exchange / (most + 1), 1));
  partition_ = next;
  bodies_.hold_only(partition_.rows_of(team_.rank()), team_.leads());
}

void Spread::repartition(const Partition& partition) {
  if (partition == partition_) return;
  const std::uint32_t first = bodies_.resting_count();
  std::vector<Move> moves;
  for (const std::uint32_t i : partition.rows_of(team_.rank()).within(first, bodies_.size()).items()) {
    if (!bodies_.holds(first + i)) moves.push_back({first + i, first + i});
  }
  migrate(moves, partition);
}

void Spread::align() {
  const std::uint32_t end = bodies_.first_awake() + bodies_.awake_count();
  repartition(partition_.aligned(bodies_.first_awake(), end).aligned(end, bodies_.size()));
}

void Spread::note_costs(std::vector<float> costs) {
  team_.pool(costs);
  costs_ = std::move(costs);
}

void Spread::balance() {
  dismiss();
  const std::uint32_t first = bodies_.resting_count();
  const float sum = std::accumulate(costs_.begin(), costs_.end(), 0.0F);
  // Tiles that have not been measured are taken to be like the others.
  costs_.resize(Share(bodies_.size() - first).in_units_of(tile_size).count,
                costs_.empty() ? 1 : sum / static_cast<float>(costs_.size()));
  const Partition even = partition_.balanced(first, costs_);
  if (partition_.greatest_cost(first, costs_) <= tuning::tolerated_imbalance * even.greatest_cost(first, costs_))
    return;
  repartition(even);
  shed();
}

void Spread::take_in(std::size_t count) {
  balance();
  if ((taken_in_ += count) > tuning::new_rows_between_sheddings) shed();
}

void Spread::shed() {
  dismiss();
  borrowings_ = taken_in_ = 0;
  bodies_.release_foreign_rows();
}

void RowSwaps::swap(std::uint32_t a, std::uint32_t b) {
  if (population_.spread == nullptr) return population_.bodies.swap_rows(a, b);
  const std::uint32_t in_a = look_up(sources_, a);
  const std::uint32_t in_b = look_up(sources_, b);
  sources_[a] = in_b;
  sources_[b] = in_a;
  destinations_[in_a] = b;
  destinations_[in_b] = a;
}

void RowSwaps::finish() {
  if (sources_.empty()) return;
  std::vector<Spread::Move> moves;
  for (const auto& [to, from] : sources_) {
    if (from != to && population_.bodies.holds(to)) moves.push_back({from, to});
  }
  population_.spread->permute(moves);
}

}  // namespace throng::detail
