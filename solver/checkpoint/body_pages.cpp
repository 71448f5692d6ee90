#include "solver/checkpoint/body_pages.hpp"

#include <algorithm>
#include <cstring>

namespace throng::detail {

struct BodyPage {
  std::uint32_t first, count;
  std::uint32_t resting;  ///< So many of its first rows rest.
  bool has_deformed = false;
  Column<std::byte> columns;  ///< The rows' part of each column in turn.
  Column<BodyRecord> records;
  std::vector<Shape> shapes;  ///< The shared ones, which the records point into.

  BodyPage(const Simulation& world, std::uint32_t first_row);

  [[nodiscard]] bool can_be_shared() const { return resting == BodyTable::page_size && !has_deformed; }

  /// Calls `visit(part of a column of the table, its size, its offset in columns)` for each.
  template <class Table, class Visit>
  void for_each_part(Table& bodies, Visit visit) const {
    std::size_t offset = 0;
    const auto next = [&](auto* items, std::size_t size) {
      if (size > 0) visit(items, size, offset);
      offset += size;
    };
    for (const RawColumn& column : bodies.raw_columns())
      next(column.data + first * column.item_size, count * column.item_size);
    if (resting == 0) return;
    next(&bodies.colliders[first], resting * sizeof bodies.colliders[first]);
    next(&bodies.frames[first], resting * sizeof bodies.frames[first]);
    next(&bodies.tree_place[first], resting * sizeof bodies.tree_place[first]);
  }

  [[nodiscard]] bool equals_rows_of(const BodyTable& bodies) const {
    bool equal = true;
    for_each_part(bodies, [&](const void* part, std::size_t size, std::size_t offset) {
      equal = equal && std::memcmp(part, &columns[offset], size) == 0;
    });
    return equal;
  }

  void write_to(Simulation& world) const {
    BodyTable& bodies = world.bodies;
    for_each_part(bodies,
                  [&](void* part, std::size_t size, std::size_t offset) { std::memcpy(part, &columns[offset], size); });
    for (std::uint32_t i = 0; i < count; ++i) {
      bodies.claim_slot(first + i);
      world.records[bodies.id[first + i].index] = records[i];
    }
  }
};

BodyPage::BodyPage(const Simulation& world, std::uint32_t first_row)
    : first(first_row),
      count(std::min(BodyTable::page_size, world.bodies.size() - first)),
      resting(std::min(count, std::max(world.bodies.resting_count(), first) - first)) {
  const BodyTable& bodies = world.bodies;
  std::size_t total = 0;
  for_each_part(bodies, [&](const void* /*part*/, std::size_t size, std::size_t /*offset*/) { total += size; });
  columns.resize(total);
  for_each_part(bodies, [&](const void* part, std::size_t size, std::size_t offset) {
    std::memcpy(&columns[offset], part, size);
  });

  records.resize(count);
  std::vector<const Geometry*> held;
  for (std::uint32_t i = 0; i < count; ++i) {
    records[i] = world.records[bodies.id[first + i].index];
    const Geometry* geometry = records[i].geometry();
    if (geometry == nullptr) continue;
    has_deformed = has_deformed || bodies.geometry[first + i] != geometry;
    if (std::ranges::find(held, geometry) != held.end()) continue;
    held.push_back(geometry);
    shapes.push_back(world.shapes.at(geometry));
  }
}

BodyPages::BodyPages(Simulation& world) : outline_(world.bodies.outline()), traits_(static_cast<const Traits&>(world)) {
  BodyTable& bodies = world.bodies;
  bodies.page_copies.resize(bodies.resting_count() / BodyTable::page_size);
  pages_.reserve(bodies.size() / BodyTable::page_size + 1);
  pages_ = bodies.page_copies;
  pages_.resize((bodies.size() + BodyTable::page_size - 1) / BodyTable::page_size);
  for (std::uint32_t index = 0; index < pages_.size(); ++index) {
    THRONG_ASSERT(!pages_[index] || pages_[index]->equals_rows_of(bodies));
    if (pages_[index]) continue;
    pages_[index] = std::make_shared<BodyPage>(world, index * BodyTable::page_size);
    if (pages_[index]->can_be_shared()) bodies.page_copies[index] = pages_[index];
  }
}

template <class Visit>
void BodyPages::for_each_page_not_in(const BodyPages& other, Visit visit) const {
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    if (i >= other.pages_.size() || pages_[i] != other.pages_[i]) visit(pages_[i]);
  }
}

void BodyPages::make_room_in(Simulation& world, const BodyPages& present) const {
  world.bodies.make_room_for(outline_);
  world.records.reserve(outline_.slot_count);
  for_each_page_not_in(present, [&](const auto& page) {
    for (const Shape& shape : page->shapes) world.shapes.prepare(shape);
  });
}

void BodyPages::write_over(const BodyPages& present, Simulation& world) const noexcept {
  BodyTable& bodies = world.bodies;
  bodies.adopt(outline_);
  bodies.page_copies.resize(outline_.resting / BodyTable::page_size);
  world.records.resize(outline_.slot_count);
  static_cast<Traits&>(world) = traits_;
  for_each_page_not_in(present, [&](const auto& page) {
    page->write_to(world);
    bodies.forget_copy(page->first);
    if (page->can_be_shared()) bodies.page_copies[page->first / BodyTable::page_size] = page;
  });
}

void BodyPages::undeform(Simulation& world) const noexcept {
  BodyTable& bodies = world.bodies;
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    // This spares a visit to each page that is shared.
    if (index < bodies.page_copies.size() && bodies.page_copies[index]) continue;
    const BodyPage& page = *pages_[index];
    for (std::uint32_t i = 0; page.has_deformed && i < page.count; ++i) {
      const Geometry* rest_shape = page.records[i].geometry();
      if (bodies.geometry[page.first + i] == rest_shape) continue;
      set(bodies.half, page.first + i, rest_shape->half);
      bodies.set_form(page.first + i, rest_shape);
    }
  }
}

void BodyPages::hold_shapes(const BodyPages& present, ShapeStore& shapes) const noexcept {
  for_each_page_not_in(present, [&](const auto& page) {
    for (const BodyRecord& record : page->records) shapes.hold(record.geometry());
  });
  present.for_each_page_not_in(*this, [&](const auto& page) {
    for (const BodyRecord& record : page->records) shapes.release(record.geometry());
  });
}

}  // namespace throng::detail
