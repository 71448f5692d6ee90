// A world's materials, and the coefficients of each pair of them. docs/materials.md has the rules and the sources.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <throng/material.hpp>

#include "core/bytes.hpp"

namespace throng::detail {

inline double twisting_friction_of(const Surface& surface) {
  return surface.twisting_friction.value_or(surface.rolling_friction);
}

/// A bad argument throws `InputError` and changes nothing.
class MaterialTable {
 public:
  /// Holds `default` and the eight built-in materials.
  MaterialTable();

  MaterialId add(const Material& material);
  void set(MaterialId id, const Material& material);
  [[nodiscard]] std::span<const Material> all() const { return materials_; }
  [[nodiscard]] std::optional<MaterialId> find(std::string_view name) const;

  /// The order of `a` and `b` does not matter, here or in `surface`.
  void set_surface(MaterialId a, MaterialId b, const Surface& surface, Condition condition);
  [[nodiscard]] Surface surface(MaterialId a, MaterialId b, Condition condition) const;

  /// Calls `visit(surface)` for each that the user may have given: the materials' own, and the pairs'.
  template <class Visit>
  void for_each_surface(Visit visit) const {
    for (const Material& material : materials_) visit(material.surface);
    for (const auto& [pair, surface] : entries_) visit(surface);
  }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  using Key = std::tuple<MaterialId, MaterialId, Condition>;

  [[nodiscard]] const Material& at(MaterialId id) const;
  [[nodiscard]] Key key(MaterialId a, MaterialId b, Condition condition) const;
  void check(const Material& material, MaterialId id) const;

  std::vector<Material> materials_;
  std::map<Key, Surface> entries_;  ///< The user's pairs. The built-in ones are constants.
};

}  // namespace throng::detail
