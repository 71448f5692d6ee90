// All bodies of a world, one in each row, and the slots that let an id find its row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <throng/columns.hpp>
#include <throng/ids.hpp>

#include "core/bytes.hpp"
#include "soa/body_columns.hpp"
#include "soa/colliders.hpp"
#include "soa/column.hpp"
#include "soa/geometry.hpp"
#include "soa/share.hpp"
#include "soa/slot_map.hpp"
#include "soa/tag.hpp"

namespace throng::detail {

struct Layers {
  std::uint32_t own, mask;
};

/// A column without its type, for moving rows.
struct RawColumn {
  std::byte* data;
  std::size_t item_size;
};

template <class T>
Vec3<T> get(const Vec3<Column<T>>& column, std::size_t row) {
  return {column.x[row], column.y[row], column.z[row]};
}

template <class T>
Quat<T> get(const Quat<Column<T>>& column, std::size_t row) {
  return {column.w[row], column.x[row], column.y[row], column.z[row]};
}

template <class T>
void set(Vec3<Column<T>>& column, std::size_t row, const Vec3<T>& value) {
  column.x[row] = value.x;
  column.y[row] = value.y;
  column.z[row] = value.z;
}

template <class T>
void set(Quat<Column<T>>& column, std::size_t row, const Quat<T>& value) {
  column.w[row] = value.w;
  column.x[row] = value.x;
  column.y[row] = value.y;
  column.z[row] = value.z;
}

template <class T>
Vec3Span<const T> span_of(const Vec3<Column<T>>& column, std::size_t size) {
  return {column.x.first(size), column.y.first(size), column.z.first(size)};
}

/// A rollback point's copy of some rows.
struct BodyPage;

/// Resting rows (static, still or sleeping bodies) come first and awake rows after, so that adding, removing and
/// stepping awake bodies never touches the others.
class BodyTable : public BodyFields<Column> {
 public:
  static constexpr std::uint32_t no_row = SlotMap::no_row;
  /// The row of a body that only another rank holds. See solver/ranks/spread.hpp.
  static constexpr std::uint32_t elsewhere = no_row - 1;
  static constexpr std::uint32_t page_size = 256;

  Column<BodyId> id;
  Column<Tag> tag;
  Column<MaterialId> material;
  Column<Layers> layers;
  Column<std::uint32_t> cache_tile;  ///< The tile of the `ContactCache` that has the body's last contacts.
  Column<float> least_volume;        ///< Of the body's leaf in the broad phase, since it was sorted. 0 until measured.
  PaceFields<Column> pace;
  Column<std::uint16_t> joined_pace;  ///< The least `Pace` of the body's next round. 0 between steps.
  LoadFields<Column> loads;
  SleepFields<Column> sleep_timers;
  FormFields<Column> forms;
  Column<const Geometry*> geometry;  ///< Null for a simple shape. It exists along with `forms`.

  // Rewritten in each step for awake rows, and kept for resting ones.
  Column<Collider<float>> colliders;
  Column<ColliderFrame<float>> frames;
  /// Only of resting rows: where among the members of all `RestingTrees` the body is.
  Column<std::uint32_t> tree_place;

  /// For each `page_size` resting rows, a copy that they still equal, or null. Rollback points share these. So wake a
  /// body before you write to its row, or else call `forget_copy`.
  std::vector<std::shared_ptr<const BodyPage>> page_copies;
  void forget_copy(std::uint32_t row) {
    if (row / page_size < page_copies.size()) page_copies[row / page_size].reset();
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t resting_count() const { return resting_; }
  [[nodiscard]] bool sleeping(std::uint32_t row) const { return row < resting_ && tag[row].dynamic(); }

  // The awake rows, or within a step only those of them that are in focus.
  [[nodiscard]] std::uint32_t first_awake() const { return resting_ + skipped_before_; }
  [[nodiscard]] std::uint32_t awake_count() const { return size_ - skipped_after_ - first_awake(); }
  /// Lets the stages of a step see only the awake rows from `first` up to `last`.
  void focus(std::uint32_t first, std::uint32_t last) {
    THRONG_ASSERT(resting_ <= first && first <= last && last <= size_);
    skipped_before_ = first - resting_;
    skipped_after_ = size_ - last;
  }
  void unfocus() { focus(resting_, size_); }
  [[nodiscard]] bool focused() const { return skipped_before_ + skipped_after_ > 0; }

  // Where ranks share the table, each holds the resting rows and its own awake ones. A process on its own has all.
  void hold_only(Share rows, bool is_first_rank) {
    held_ = rows;
    owns_resting_ = is_first_rank;
    is_sparse_ = true;
  }
  /// Of the awake rows from `first` up to `end`, counted from the first of them.
  [[nodiscard]] Share own_among(std::uint32_t first, std::uint32_t end) const { return held_.within(first, end); }
  /// Of those in focus.
  [[nodiscard]] Share own_awake() const { return own_among(first_awake(), size_ - skipped_after_); }
  /// Of all rows. Each has one owner, and the first rank owns the resting ones.
  [[nodiscard]] Share own_rows() const {
    return {size_, owns_resting_ ? 0 : own_awake_rows().first, own_awake_rows().end};
  }
  [[nodiscard]] Share own_awake_rows() const {
    return {size_, std::clamp(held_.first, resting_, size_), std::clamp(held_.end, resting_, size_)};
  }
  [[nodiscard]] bool holds(std::uint32_t row) const { return row < resting_ || own_awake_rows().has(row); }
  template <class Visit>
  void for_each_held(Visit visit) const {
    for (std::uint32_t row = 0; row < resting_; ++row) visit(row);
    for (const std::uint32_t row : own_awake_rows().items()) visit(row);
  }
  void unlink(std::uint32_t slot) { slots_[slot].row = elsewhere; }
  void release_foreign_rows();
  /// Makes room for so many colliders and frames.
  void resize_colliders(std::size_t rows);

  [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
  /// `no_row` if the slot is empty.
  [[nodiscard]] std::uint32_t row_of_slot(std::uint32_t slot) const { return slots_[slot].row; }
  /// The id of the body in a slot, or of the last one that was there.
  [[nodiscard]] BodyId id_of_slot(std::uint32_t slot) const {
    return {slot, slots_[slot].generation - (slots_[slot].row == no_row ? 1 : 0)};
  }
  /// `no_row` if the id is stale or was never given out.
  [[nodiscard]] std::uint32_t find(BodyId body) const { return slots_.find(body); }

  [[nodiscard]] bool has_loads() const { return has_loads_; }
  /// Makes the columns of `loads`, as they are for a body that has none, unless they exist.
  void enable_loads();
  [[nodiscard]] bool has_sleep_timers() const { return has_sleep_timers_; }
  /// Makes the columns of `sleep_timers`, all zero, unless they exist.
  void enable_sleep_timers();
  [[nodiscard]] bool has_forms() const { return has_forms_; }
  /// Makes the columns of `forms`, as they are for simple shapes, unless they exist.
  void enable_forms();
  /// Sets a row's `geometry` and `forms`, if they exist. Its `half` and `radius` must be set.
  void set_form(std::uint32_t row, const Geometry* shape);
  /// See `Collider::size`.
  [[nodiscard]] float size_of(std::size_t row) const;
  /// No row has ever had a smaller size.
  [[nodiscard]] float least_size() const { return least_size_; }
  /// Whether it turns as easily about every axis.
  [[nodiscard]] bool is_isotropic(std::size_t row) const {
    return inverse_inertia.x[row] == inverse_inertia.y[row] && inverse_inertia.y[row] == inverse_inertia.z[row];
  }
  /// Turns the axes of `inverse_inertia` into the body's.
  [[nodiscard]] Quatf principal_axes(std::size_t row) const {
    return has_forms_ ? get(forms.principal_axes, row) : Quatf{};
  }

  /// Forgets how long a body has been still.
  void restart_sleep_timers(std::uint32_t row);

  /// Forgets the pace that a body needed, and how it leant.
  void restart_pace(std::uint32_t row);

  /// Makes room, so that the next `count` calls of `append` cannot throw.
  void reserve_more(std::size_t count);
  /// Adds an awake row with a fresh id. The caller fills every other column.
  std::uint32_t append();
  /// Removes an awake row, and moves the last row into its place.
  void erase(std::uint32_t row);
  /// Like `erase`, but the slot is reserved, and `readmit` gives the body its id again.
  void withdraw(std::uint32_t row);
  [[nodiscard]] bool is_reserved(std::uint32_t slot) const { return std::ranges::count(reserved_slots_, slot) > 0; }
  /// Like `append`.
  std::uint32_t readmit(std::uint32_t slot);
  /// Lets new bodies take the slots of those erased so far. Until then, contacts may still name them.
  void recycle_slots();

  /// Moves a resting body to the awake rows.
  void awaken(std::uint32_t row);
  /// Moves an awake body to the resting rows. Only it and the first awake body change rows.
  void retire(std::uint32_t row);

  /// Exchanges two rows, but not their colliders.
  void swap_rows(std::uint32_t a, std::uint32_t b);

  /// Every column but the colliders. After moving rows through these, call `relink` for each.
  [[nodiscard]] const std::vector<RawColumn>& raw_columns() const { return raw_columns_; }
  void relink(std::uint32_t row) { slots_[id[row].index].row = row; }

  [[nodiscard]] BodyRun run(std::uint32_t first, std::uint32_t count);

  // A checkpoint has the slots, and then the rows. To load them, `append_in` each row's slot, and then `check_slots`.
  void save_slots(ByteWriter& out) const;
  void load_slots(ByteReader& in);
  std::uint32_t append_in(std::uint32_t slot);
  void check_slots() const;

  /// All of a table but its rows.
  struct Outline {
    std::uint32_t size, resting;
    std::size_t slot_count;
    float least_size;
    bool has_loads, has_sleep_timers, has_forms;
    std::vector<std::uint32_t> free_slots, erased_slots, reserved_slots;
    std::vector<BodyId> vacancies;  ///< Each slot that has no body, with its generation.
  };

  // To roll back, `make_room_for` an outline and `adopt` it, write the rows that differ, and `claim_slot` for each.
  [[nodiscard]] Outline outline() const;
  [[nodiscard]] bool has_columns_of(const Outline& other) const;
  void make_room_for(const Outline& other);
  void adopt(const Outline& other) noexcept;
  void claim_slot(std::uint32_t row) { slots_[id[row].index] = {row, id[row].generation}; }

 private:
  template <class Visit>
  void for_each_column(Visit visit);
  template <class T>
  void resize_column(Column<T>& column, std::size_t rows);
  void resize_columns(std::size_t rows);
  /// Removes an awake row, and returns its slot, which is then in no list.
  std::uint32_t vacate(std::uint32_t row);

  std::uint32_t size_ = 0;
  std::uint32_t resting_ = 0;
  std::uint32_t skipped_before_ = 0, skipped_after_ = 0;
  Share held_ = UINT32_MAX;
  float least_size_ = size_of_scenery;
  bool is_sparse_ = false, owns_resting_ = true;
  bool has_loads_ = false;
  bool has_sleep_timers_ = false;
  bool has_forms_ = false;
  SlotMap slots_;
  Column<std::uint32_t> erased_slots_, reserved_slots_;
  std::vector<RawColumn> raw_columns_;
};

}  // namespace throng::detail
