#include "solver/ranks/spread.hpp"

#include <algorithm>
#include <numeric>

#include "core/tuning/ranks.hpp"
#include "soa/bounds.hpp"

namespace throng::detail {

Spread::Spread(const Machine& machine, Population& population, BodyRecords& records)
    : machine_(machine),
      team_(machine.team),
      population_(population),
      bodies_(population.bodies),
      records_(records),
      partition_(team_.size()) {
  records.become_sparse();
  bodies_.hold_only(partition_.rows_of(team_.rank()), team_.leads());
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
  fetch_records(route, Senders::keep_theirs, population_, records_);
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
  fetch_rows(route, first, {}, population_, machine_);
  for (const std::vector<std::uint32_t>& rows : route.places()) {
    for (const std::uint32_t row : rows) receive(first + row);
  }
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
void Spread::migrate(std::vector<RowMove> moves, const Partition& next) {
  dismiss();
  Route route(team_);
  const Share own = bodies_.own_awake_rows();
  std::erase_if(moves, [&](const RowMove& move) {
    if (!own.has(move.from)) route.ask(partition_.owner_of(move.from), move.from, move.to);
    return !own.has(move.from);
  });
  route.agree();
  fetch_records(route, Senders::forget_theirs, population_, records_);
  for (const std::vector<std::uint32_t>& rows : route.sent()) {
    departures_ += rows.size();
    for (const std::uint32_t row : rows) bodies_.unlink(bodies_.id[row].index);
  }
  fetch_rows(route, 0, moves, population_, machine_);
  partition_ = next;
  bodies_.hold_only(partition_.rows_of(team_.rank()), team_.leads());
}

void Spread::repartition(const Partition& partition) {
  if (partition == partition_) return;
  const std::uint32_t first = bodies_.resting_count();
  std::vector<RowMove> moves;
  for (const std::uint32_t i : partition.rows_of(team_.rank()).within(first, bodies_.size()).items()) {
    if (!bodies_.holds(first + i)) moves.push_back({first + i, first + i});
  }
  migrate(std::move(moves), partition);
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
  taken_in_ += count;
  if (taken_in_ > tuning::new_rows_between_sheddings) shed();
}

void Spread::shed() {
  dismiss();
  borrowings_ = taken_in_ = 0;
  bodies_.release_foreign_rows();
}

void RowSwaps::swap(std::uint32_t a, std::uint32_t b) {
  if (population_.spread == nullptr) {
    population_.bodies.swap_rows(a, b);
    return;
  }
  const std::uint32_t in_a = look_up(sources_, a);
  const std::uint32_t in_b = look_up(sources_, b);
  sources_[a] = in_b;
  sources_[b] = in_a;
  destinations_[in_a] = b;
  destinations_[in_b] = a;
}

void RowSwaps::finish() {
  if (sources_.empty()) return;
  std::vector<RowMove> moves;
  for (const auto& [to, from] : sources_) {
    if (from != to && population_.bodies.holds(to)) moves.push_back({from, to});
  }
  population_.spread->permute(std::move(moves));
}

}  // namespace throng::detail
