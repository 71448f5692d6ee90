#include "solver/ranks/row_traffic.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "core/tuning/ranks.hpp"

namespace throng::detail {
namespace {

/// Copies `count` items of a column's size, each from `from(i)` of one array to `to(i)` of another.
template <class From, class To>
void copy_cells(const RawColumn& column, std::size_t count, const std::byte* source, From from, std::byte* target,
                To to) {
  const auto copy = [=](auto size) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(target + to(i) * size, source + from(i) * size, size);
  };
  // A constant size makes each copy a single move.
  if (column.item_size == 2) return copy(std::integral_constant<std::size_t, 2>{});
  if (column.item_size == 4) return copy(std::integral_constant<std::size_t, 4>{});
  copy(std::integral_constant<std::size_t, 8>{});
}

constexpr auto in_order = [](std::size_t i) { return i; };

auto listed_in(Route::Items rows, std::uint32_t first) {
  return [rows, first](std::size_t i) { return first + rows[i]; };
}

void move_cells(std::span<const RawColumn> columns, std::span<const RowMove> moves, const Machine& machine) {
  if (moves.empty()) return;
  const std::size_t bytes = moves.size() * sizeof(double);
  auto* const spares = machine.scratch<std::byte>(bytes * std::min(machine.workers(), columns.size()));
  const auto from = [moves](std::size_t i) { return moves[i].from; };
  const auto to = [moves](std::size_t i) { return moves[i].to; };
  machine.executor.for_each(columns.size(), [&](std::size_t i, std::size_t worker) {
    std::byte* const spare = spares + bytes * (columns.size() < machine.workers() ? i : worker);
    copy_cells(columns[i], moves.size(), columns[i].data, from, spare, in_order);
    copy_cells(columns[i], moves.size(), spare, in_order, columns[i].data, to);
  });
}

void fetch_columns(const Route& route, std::uint32_t first, std::span<const RawColumn> columns,
                   std::span<const RowMove> moves, const Machine& machine) {
  const auto pack = [&](Route::Items rows, Bytes& bytes) {
    std::size_t row_size = 0;
    for (const RawColumn& column : columns) row_size += column.item_size;
    bytes.resize(rows.size() * row_size);
    for (std::byte* next = bytes.data(); const RawColumn& column : columns) {
      copy_cells(column, rows.size(), column.data, listed_in(rows, first), next, in_order);
      next += rows.size() * column.item_size;
    }
  };
  const std::vector<Bytes> inboxes = route.pass(pack);
  move_cells(columns, moves, machine);
  route.unpack(inboxes, [&](Route::Items rows, Parcel bytes) {
    for (const std::byte* next = bytes.data(); const RawColumn& column : columns) {
      copy_cells(column, rows.size(), next, in_order, column.data, listed_in(rows, first));
      next += rows.size() * column.item_size;
    }
  });
}

/// A shape's address is of one process, so its number travels instead.
void fetch_shapes(const Route& route, std::uint32_t first, const RawColumn& column, std::span<const RowMove> moves,
                  Population& population, const Machine& machine) {
  Column<const Geometry*>& shapes = population.bodies.geometry;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> arrivals;
  route.fetch([&](std::uint32_t row) { return population.shapes.number_of(shapes[first + row]); },
              [&](std::uint32_t row, std::uint64_t number) { arrivals.emplace_back(row, number); });
  move_cells({&column, 1}, moves, machine);
  for (const auto& [row, number] : arrivals) shapes[first + row] = population.shapes.numbered(number);
}

}  // namespace

void fetch_rows(const Route& route, std::uint32_t first, std::span<const RowMove> moves, Population& population,
                const Machine& machine) {
  BodyTable& bodies = population.bodies;
  std::vector<RawColumn> columns;
  for (const RawColumn& column : bodies.raw_columns()) {
    if (column.data == reinterpret_cast<const std::byte*>(bodies.geometry.data())) {
      fetch_shapes(route, first, column, moves, population, machine);
    } else {
      columns.push_back(column);
    }
  }
  const std::size_t at_once = std::max<std::size_t>(tuning::cells_per_exchange / (route.most_fetched() + 1), 1);
  for (std::size_t done = 0; done < columns.size(); done += at_once)
    fetch_columns(route, first, std::span(columns).subspan(done, std::min(at_once, columns.size() - done)), moves,
                  machine);

  for (const RowMove& move : moves) bodies.relink(move.to);
  for (const std::vector<std::uint32_t>& rows : route.places()) {
    for (const std::uint32_t row : rows) bodies.relink(first + row);
  }
}

void fetch_records(const Route& route, Senders senders, const Population& population, BodyRecords& records) {
  struct Carried {
    BodyRecord record;
    std::uint32_t slot;
    std::uint64_t shape;
  };
  const auto read = [&](std::uint32_t row) {
    const std::uint32_t slot = population.bodies.id[row].index;
    const BodyRecord record = senders == Senders::forget_theirs ? records.take(slot) : records[slot];
    return Carried{record, slot, population.shapes.number_of(record.geometry())};
  };
  const auto write = [&](std::uint32_t /*row*/, const Carried& carried) {
    BodyRecord& record = records[carried.slot] = carried.record;
    if (record.geometry() != nullptr) record.shape = population.shapes.numbered(carried.shape);
  };
  for (std::size_t done = 0; done < route.most_fetched(); done += tuning::records_per_exchange)
    route.part(done, tuning::records_per_exchange).fetch(read, write);
}

}  // namespace throng::detail
