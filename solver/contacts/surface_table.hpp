// The coefficients of every pair of materials under the world's condition, laid out for a quick look-up.
#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "core/material_table.hpp"
#include "kernels/averaged/filing.hpp"
#include "soa/column.hpp"

namespace throng::detail {

class SurfaceTable {
 public:
  using Entry = Coefficients<float>;

  /// What only some worlds have.
  struct Extras {
    float twisting_excess;  ///< Twisting friction less rolling friction.
    float adhesion;
  };

  /// Call it when a material, a pair or the condition changes.
  void invalidate() { current_ = false; }

  void refresh(const MaterialTable& materials, Condition condition) {
    if (current_) return;
    const auto narrow = [](double coefficient) { return static_cast<float>(std::min(coefficient, 1e6)); };
    const std::size_t count = materials.all().size();
    entries_.resize(count * count);
    extras_.resize(count * count);
    restitutions_.resize(count);
    has_extras_ = false;
    count_ = count;
    for (std::size_t i = 0; i < count; ++i) {
      const MaterialId a{static_cast<std::uint16_t>(i)};
      for (MaterialId b; b <= a; ++b.index) {
        const Surface surface = materials.surface(a, b, condition);
        entries_[index(a, b)] =
            entries_[index(b, a)] = {narrow(surface.static_friction), narrow(surface.dynamic_friction),
                                     narrow(surface.rolling_friction), narrow(surface.restitution)};
        const Extras& extras = extras_[index(a, b)] =
            extras_[index(b, a)] = {narrow(twisting_friction_of(surface)) - narrow(surface.rolling_friction),
                                    static_cast<float>(surface.adhesion)};
        has_extras_ |= extras.twisting_excess != 0 || extras.adhesion > 0;
      }
      restitutions_[i] = entries_[index(a, a)].restitution;
    }
    current_ = true;
  }

  [[nodiscard]] const Entry& at(MaterialId a, MaterialId b) const {
    THRONG_ASSERT(current_ && a.index < count_ && b.index < count_);
    return entries_[index(a, b)];
  }

  [[nodiscard]] bool has_extras() const { return has_extras_; }
  /// `entry` must lie in the table.
  [[nodiscard]] const Extras& extras_of(const Entry& entry) const {
    return extras_[static_cast<std::size_t>(&entry - entries_.data())];
  }

  /// The whole table, with a row for each material.
  [[nodiscard]] const Entry* entries() const { return entries_.data(); }
  [[nodiscard]] std::uint32_t material_count() const { return static_cast<std::uint32_t>(count_); }

  /// Of each material on itself.
  [[nodiscard]] const float* restitutions() const { return restitutions_.data(); }

  auto columns() { return std::tie(restitutions_); }

 private:
  [[nodiscard]] std::size_t index(MaterialId a, MaterialId b) const { return a.index * count_ + b.index; }

  Column<Entry> entries_;
  Column<Extras> extras_;
  Column<float> restitutions_;
  std::size_t count_ = 0;
  bool has_extras_ = false;
  bool current_ = false;
};

}  // namespace throng::detail
