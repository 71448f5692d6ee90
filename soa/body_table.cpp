#include "soa/body_table.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace throng::detail {
namespace {

// Each `zip` calls `visit` with like columns of its arguments: one table, or a table and the pointers into it.

template <class Visit, class... T>
void zip(Visit& visit, Vec3<T>&... v) {
  visit(v.x...);
  visit(v.y...);
  visit(v.z...);
}

template <class Visit, class... T>
void zip(Visit& visit, Quat<T>&... q) {
  visit(q.w...);
  visit(q.x...);
  visit(q.y...);
  visit(q.z...);
}

template <class Visit, class... T>
void zip(Visit& visit, Wrench<T>&... w) {
  zip(visit, w.linear...);
  zip(visit, w.angular...);
}

template <class Visit, class... Fields>
void zip_bodies(Visit visit, Fields&... f) {
  zip(visit, f.position...);
  zip(visit, f.velocity...);
  zip(visit, f.orientation...);
  zip(visit, f.angular_momentum...);
  zip(visit, f.spin...);
  zip(visit, f.half...);
  visit(f.radius...);
  visit(f.inverse_mass...);
  zip(visit, f.inverse_inertia...);
}

template <class Visit, class... Fields>
void zip_forms(Visit visit, Fields&... f) {
  visit(f.size...);
  visit(f.reach...);
  zip(visit, f.principal_axes...);
}

template <class Visit, class... Fields>
void zip_sleep_timers(Visit visit, Fields&... f) {
  visit(f.still_time...);
  visit(f.calm_time...);
  zip(visit, f.calm_travel...);
  visit(f.steady_time...);
  zip(visit, f.last_change...);
  zip(visit, f.drift.linear...);
  zip(visit, f.drift.angular...);
}

template <class Visit, class... Fields>
void zip_pace(Visit visit, Fields&... f) {
  visit(f.longest_round...);
  visit(f.longest_substep...);
  visit(f.calm_swings...);
  visit(f.glided_angle...);
  zip(visit, f.lean...);
}

template <class Visit, class... Fields>
void zip_loads(Visit visit, Fields&... f) {
  zip(visit, f.next_step...);
  zip(visit, f.steady...);
  zip(visit, f.steady_in_body...);
  zip(visit, f.thrust...);
  visit(f.linear_damping...);
  visit(f.angular_damping...);
  visit(f.gravity_scale...);
}

}  // namespace

template <class Visit>
void BodyTable::for_each_column(Visit visit) {
  zip_bodies(visit, *this);
  if (has_loads_) zip_loads(visit, loads);
  if (has_sleep_timers_) zip_sleep_timers(visit, sleep_timers);
  if (has_forms_) {
    zip_forms(visit, forms);
    visit(geometry);
  }
  zip_pace(visit, pace);
  visit(joined_pace);
  visit(least_volume);
  visit(id);
  visit(tag);
  visit(material);
  visit(layers);
  visit(cache_tile);
}

/// New rows are zeros.
template <class T>
void BodyTable::resize_column(Column<T>& column, std::size_t rows) {
  const Share own = own_awake_rows();
  is_sparse_ ? column.resize_sparse(rows, resting_, own.first, own.end) : column.resize(rows, T{});
}

void BodyTable::resize_colliders(std::size_t rows) {
  const auto resize = [&](auto& column) {
    is_sparse_ ? column.resize_sparse(rows, resting_, 0, 0) : column.resize(rows);
  };
  resize(colliders);
  resize(frames);
}

void BodyTable::release_foreign_rows() {
  const Share own = own_awake_rows();
  const auto release = [&](auto& column) { column.release_all_but(resting_, own.first, own.end); };
  for_each_column(release);
  // The planes' lie at the end.
  const auto release_colliders = [&](auto& column) {
    const std::size_t end = std::min<std::size_t>(size_, column.size());
    for (const auto& [from, until] : {std::pair<std::size_t, std::size_t>(resting_, own.first), {own.end, end}}) {
      if (from < std::min(until, end)) release_pages(&column[from], (std::min(until, end) - from) * sizeof(column[0]));
    }
  };
  release_colliders(colliders);
  release_colliders(frames);
}

void BodyTable::resize_columns(std::size_t rows) {
  raw_columns_.reserve(sizeof(BodyRun) / sizeof(void*) + 8);
  is_sparse_ ? tree_place.resize_sparse(rows, resting_, 0, 0) : tree_place.resize(rows);
  std::size_t index = 0;
  for_each_column([&]<class T>(Column<T>& column) {
    resize_column(column, rows);
    // Column by column, so that none is left dangling if a later one cannot grow.
    if (index == raw_columns_.size()) raw_columns_.emplace_back();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): one column holds pointers.
    raw_columns_[index++] = {reinterpret_cast<std::byte*>(column.data()), sizeof(T)};
  });
}

void BodyTable::enable_loads() {
  if (has_loads_) return;
  zip_loads([&](Column<float>& column) { resize_column(column, id.size()); }, loads);
  for_each_held([&](std::uint32_t row) { loads.gravity_scale[row] = 1; });
  has_loads_ = true;
  page_copies.clear();
  resize_columns(id.size());
}

void BodyTable::enable_sleep_timers() {
  if (has_sleep_timers_) return;
  zip_sleep_timers([&](Column<float>& column) { resize_column(column, id.size()); }, sleep_timers);
  has_sleep_timers_ = true;
  page_copies.clear();
  resize_columns(id.size());
}

void BodyTable::enable_forms() {
  if (has_forms_) return;
  zip_forms([&](Column<float>& column) { resize_column(column, id.size()); }, forms);
  resize_column(geometry, id.size());
  has_forms_ = true;
  page_copies.clear();
  resize_columns(id.size());
  for_each_held([&](std::uint32_t row) { set_form(row, nullptr); });
}

void BodyTable::set_form(std::uint32_t row, const Geometry* shape) {
  const float size = shape == nullptr ? detail::size_of(get(half, row), radius[row]) : shape->size;
  least_size_ = std::min(least_size_, size);
  if (!has_forms_) return;
  geometry[row] = shape;
  forms.size[row] = size;
  forms.reach[row] = shape == nullptr ? length(get(half, row)) : shape->reach;
  set(forms.principal_axes, row, shape == nullptr ? Quatf{} : cast<float>(shape->principal_axes));
}

float BodyTable::size_of(std::size_t row) const {
  return has_forms_ ? forms.size[row] : detail::size_of(get(half, row), radius[row]);
}

void BodyTable::restart_sleep_timers(std::uint32_t row) {
  if (has_sleep_timers_) zip_sleep_timers([&](Column<float>& column) { column[row] = 0; }, sleep_timers);
}

void BodyTable::restart_pace(std::uint32_t row) {
  zip_pace([&](Column<float>& column) { column[row] = 0; }, pace);
}

void BodyTable::reserve_more(std::size_t count) {
  // A spare block, because kernels read whole ones.
  const std::size_t rows = size_ + count + block_size;
  if (rows > cache_tile.size()) resize_columns(rows + block_size);
  slots_.reserve(slots_.size() + count);
  erased_slots_.reserve(slots_.size() + count);
}

std::uint32_t BodyTable::append() { return append_in(slots_.take()); }

std::uint32_t BodyTable::append_in(std::uint32_t slot) {
  THRONG_ASSERT(size_ + block_size < id.size());
  const std::uint32_t row = size_++;
  slots_[slot].row = row;
  id[row] = {slot, slots_[slot].generation};
  if (has_loads_) zip_loads([&](Column<float>& column) { column[row] = 0; }, loads);
  restart_sleep_timers(row);
  restart_pace(row);
  joined_pace[row] = 0;
  least_volume[row] = 0;
  return row;
}

std::uint32_t BodyTable::vacate(std::uint32_t row) {
  THRONG_ASSERT(row >= resting_ && row < size_);
  const std::uint32_t slot = id[row].index;
  const std::uint32_t last = --size_;
  for_each_column([&](auto& column) { column[row] = column[last]; });
  relink(row);
  slots_.vacate(slot);
  return slot;
}

void BodyTable::erase(std::uint32_t row) {
  const std::uint32_t slot = vacate(row);
  if (!slots_.is_spent(slot)) erased_slots_.push_back(slot);
}

void BodyTable::withdraw(std::uint32_t row) {
  reserved_slots_.push_back(id[row].index);
  vacate(row);
}

std::uint32_t BodyTable::readmit(std::uint32_t slot) {
  reserved_slots_.resize(reserved_slots_.size() - std::ranges::remove(reserved_slots_, slot).size());
  --slots_[slot].generation;
  return append_in(slot);
}

void BodyTable::recycle_slots() {
  for (const std::uint32_t slot : erased_slots_) slots_.free.push_back(slot);
  erased_slots_.clear();
}

void BodyTable::swap_rows(std::uint32_t a, std::uint32_t b) {
  if (a == b) return;
  for_each_column([&](auto& column) { std::swap(column[a], column[b]); });
  relink(a);
  relink(b);
}

void BodyTable::awaken(std::uint32_t row) {
  THRONG_ASSERT(row < resting_ && !focused());
  const std::uint32_t last = --resting_;
  swap_rows(row, last);
  colliders[row] = colliders[last];
  frames[row] = frames[last];
  tree_place[row] = tree_place[last];
  forget_copy(row);
  forget_copy(last);
}

void BodyTable::retire(std::uint32_t row) {
  THRONG_ASSERT(row >= resting_ && row < size_);
  swap_rows(row, resting_++);
}

BodyRun BodyTable::run(std::uint32_t first, std::uint32_t count) {
  THRONG_ASSERT(first + count <= size_ && first + blocks_for(count) * block_size <= id.size());
  BodyRun run{};
  const auto point = [&](auto& column, auto& pointer) { pointer = column.data() + first; };
  zip_bodies(point, *this, run.bodies);
  if (has_loads_) zip_loads(point, loads, run.loads);
  if (has_sleep_timers_) zip_sleep_timers(point, sleep_timers, run.sleep_timers);
  if (has_forms_) zip_forms(point, forms, run.forms);
  zip_pace(point, pace, run.pace);
  run.materials = material.data() + first;
  run.has_loads = has_loads_;
  run.has_forms = has_forms_;
  run.count = count;
  return run;
}

void BodyTable::save_slots(ByteWriter& out) const {
  slots_.save(out);
  out.list(erased_slots_);
  out.list(reserved_slots_);
}

void BodyTable::load_slots(ByteReader& in) {
  slots_.load(in, Tag::max_index);
  in.list(erased_slots_);
  if (in.version() >= 2) in.list(reserved_slots_);
}

void BodyTable::check_slots() const {
  // Each slot is just one of these: spent, free, erased since the last step, reserved, or a body's.
  std::vector<bool> used(slots_.size());
  const auto use = [&](std::uint32_t slot) {
    ByteReader::require(slot < used.size() && !used[slot], "a slot is unknown, or has two uses");
    used[slot] = true;
  };
  std::ranges::for_each(slots_.free, use);
  std::ranges::for_each(erased_slots_, use);
  std::ranges::for_each(reserved_slots_, use);
  std::uint32_t with_rows = 0;
  for (std::uint32_t slot = 0; slot < used.size(); ++slot) {
    if (slots_[slot].row == no_row) continue;
    use(slot);
    ++with_rows;
  }
  ByteReader::require(with_rows == size_, "a slot is unknown, or has two uses");
  for (std::uint32_t slot = 0; slot < used.size(); ++slot) {
    ByteReader::require(used[slot] != slots_.is_spent(slot), "a slot has no use, or is spent");
  }
}

BodyTable::Outline BodyTable::outline() const {
  Outline result{size_,
                 resting_,
                 slots_.size(),
                 least_size_,
                 has_loads_,
                 has_sleep_timers_,
                 has_forms_,
                 {slots_.free.begin(), slots_.free.end()},
                 {erased_slots_.begin(), erased_slots_.end()},
                 {reserved_slots_.begin(), reserved_slots_.end()},
                 {}};
  const auto add_vacancy = [&](std::uint32_t slot) { result.vacancies.push_back({slot, slots_[slot].generation}); };
  std::ranges::for_each(slots_.free, add_vacancy);
  std::ranges::for_each(erased_slots_, add_vacancy);
  std::ranges::for_each(reserved_slots_, add_vacancy);
  // Spent slots are in no list, and there are hardly ever any.
  for (std::uint32_t slot = 0; size_ + result.vacancies.size() < slots_.size(); ++slot) {
    if (slots_.is_spent(slot)) add_vacancy(slot);
  }
  return result;
}

bool BodyTable::has_columns_of(const Outline& other) const {
  return has_loads_ == other.has_loads && has_sleep_timers_ == other.has_sleep_timers && has_forms_ == other.has_forms;
}

void BodyTable::make_room_for(const Outline& other) {
  if (other.has_loads) enable_loads();
  if (other.has_sleep_timers) enable_sleep_timers();
  if (other.has_forms) enable_forms();
  reserve_more(other.size - std::min(other.size, size_));
  slots_.reserve(other.slot_count);
  erased_slots_.reserve(other.slot_count);
  reserved_slots_.reserve(other.reserved_slots.size());
  colliders.reserve(other.resting);
  frames.reserve(other.resting);
  page_copies.reserve(other.resting / page_size);
}

void BodyTable::adopt(const Outline& other) noexcept {
  THRONG_ASSERT(has_columns_of(other) && !focused());
  size_ = other.size;
  resting_ = other.resting;
  least_size_ = other.least_size;
  colliders.resize(std::max<std::size_t>(colliders.size(), resting_));
  frames.resize(colliders.size());
  slots_.resize(other.slot_count);
  for (const auto& [slot, generation] : other.vacancies) slots_[slot] = {no_row, generation};
  const auto copy = [](const std::vector<std::uint32_t>& from, Column<std::uint32_t>& to) {
    to.resize(from.size());
    std::ranges::copy(from, to.begin());
  };
  copy(other.free_slots, slots_.free);
  copy(other.erased_slots, erased_slots_);
  copy(other.reserved_slots, reserved_slots_);
}

}  // namespace throng::detail
