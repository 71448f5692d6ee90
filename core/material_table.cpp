#include "core/material_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include <throng/error.hpp>

namespace throng::detail {
namespace {

constexpr std::size_t most_materials = 1024;
constexpr double most_friction = 1e6;  // Kernels square the product of a coefficient and an impulse, in floats.
constexpr double most_adhesion = 1e12;

struct BuiltInMaterial {
  std::string_view name;
  Surface surface;
  double density;
};

// In the order of the ids. The surfaces are static, dynamic and rolling friction, and restitution.
constexpr std::array<BuiltInMaterial, 9> built_in_materials{{
    {"default", {0.5, 0.5, 0, 0}, 1000},
    {"wood", {0.5, 0.3, 0.005, 0.6}, 600},
    {"stone", {0.75, 0.6, 0.005, 0.5}, 2700},
    {"ice", {0.1, 0.03, 0.002, 0.3}, 917},
    {"glass", {0.95, 0.4, 0.001, 0.66}, 2600},
    {"metal", {0.6, 0.4, 0.001, 0.6}, 7800},
    {"rubber", {1.16, 0.9, 0.01, 0.83}, 1100},
    {"velcro", {0.6, 0.5, 0.05, 0.05}, 300},
    {"meat", {0.6, 0.5, 0.1, 0.05}, 1050},
}};

struct BuiltInPair {
  MaterialId a, b;  // `a` is not the later.
  Condition condition;
  double static_friction, dynamic_friction;
};

// A material against itself needs no entry where its own coefficients say the same.
constexpr std::array<BuiltInPair, 16> built_in_pairs{{
    {wood, stone, Condition::normal, 0.5, 0.4},
    {wood, ice, Condition::normal, 0.2, 0.1},
    {wood, metal, Condition::normal, 0.5, 0.3},
    {wood, metal, Condition::slippery, 0.1, 0.075},
    {wood, rubber, Condition::normal, 0.9, 0.7},
    {stone, rubber, Condition::normal, 1.0, 0.8},
    {stone, rubber, Condition::sticky, 1.5, 1.0},
    {stone, rubber, Condition::slippery, 0.7, 0.5},
    {ice, glass, Condition::normal, 0.1, 0.03},
    {ice, metal, Condition::normal, 0.04, 0.02},
    {ice, rubber, Condition::normal, 0.1, 0.05},
    {glass, glass, Condition::slippery, 0.25, 0.1},
    {glass, metal, Condition::normal, 0.68, 0.53},
    {glass, metal, Condition::slippery, 0.25, 0.2},
    {metal, metal, Condition::slippery, 0.1, 0.05},
    {velcro, velcro, Condition::normal, 6, 4},
}};

/// The built-in pairs describe the built-in materials, so they lapse for one whose friction the user has changed.
bool has_built_in_friction(std::span<const Material> materials, MaterialId id) {
  const Surface& now = materials[id.index].surface;
  const Surface& original = built_in_materials.at(id.index).surface;
  return now.static_friction == original.static_friction && now.dynamic_friction == original.dynamic_friction;
}

Surface mix(const Surface& a, const Surface& b) {
  std::optional<double> twisting;
  if (a.twisting_friction || b.twisting_friction) twisting = std::max(twisting_friction_of(a), twisting_friction_of(b));
  return {.static_friction = std::sqrt(a.static_friction * b.static_friction),
          .dynamic_friction = std::sqrt(a.dynamic_friction * b.dynamic_friction),
          // The softer of the two deforms, however hard the other is.
          .rolling_friction = std::max(a.rolling_friction, b.rolling_friction),
          .restitution = (a.restitution + b.restitution) / 2,
          .twisting_friction = twisting,
          .adhesion = std::sqrt(a.adhesion * b.adhesion)};
}

void check_surface(const std::string& subject, const Surface& surface) {
  const auto check_range = [&](const std::string& field, double value, double most) {
    if (value >= 0 && value <= most) return;
    throw InputError(subject, fmt::format("{} must be from 0 to {:g}, not {}", field, most, value));
  };
  check_range("static_friction", surface.static_friction, most_friction);
  check_range("dynamic_friction", surface.dynamic_friction, most_friction);
  check_range("rolling_friction", surface.rolling_friction, most_friction);
  check_range("twisting_friction", twisting_friction_of(surface), most_friction);
  check_range("restitution", surface.restitution, 1);
  check_range("adhesion", surface.adhesion, most_adhesion);
  if (surface.dynamic_friction > surface.static_friction) {
    throw InputError(subject, fmt::format("dynamic_friction must be at most static_friction, {}, not {}",
                                          surface.static_friction, surface.dynamic_friction));
  }
}

std::string subject_of(const Material& material) { return "material \"" + material.name + "\""; }

void surface_fields(auto& stream, auto& surface) {
  stream(surface.static_friction, surface.dynamic_friction, surface.rolling_friction, surface.restitution);
  if (stream.version() < 2) return;
  stream.maybe(surface.twisting_friction);
  stream(surface.adhesion);
}

void material_fields(auto& stream, auto& material) {
  stream.text(material.name);
  surface_fields(stream, material.surface);
  stream(material.density);
}

}  // namespace

MaterialTable::MaterialTable() {
  for (const auto& [name, surface, density] : built_in_materials) {
    materials_.push_back({std::string(name), surface, density});
  }
}

MaterialId MaterialTable::add(const Material& material) {
  const MaterialId id{static_cast<std::uint16_t>(materials_.size())};
  check(material, id);
  if (materials_.size() == most_materials) {
    throw InputError(subject_of(material), fmt::format("a world holds at most {} materials", most_materials));
  }
  materials_.push_back(material);
  return id;
}

void MaterialTable::set(MaterialId id, const Material& material) {
  static_cast<void>(at(id));
  check(material, id);
  materials_[id.index] = material;
}

std::optional<MaterialId> MaterialTable::find(std::string_view name) const {
  const auto found = std::ranges::find(materials_, name, &Material::name);
  if (found == materials_.end()) return std::nullopt;
  return MaterialId{static_cast<std::uint16_t>(found - materials_.begin())};
}

void MaterialTable::set_surface(MaterialId a, MaterialId b, const Surface& surface, Condition condition) {
  const Key pair = key(a, b, condition);
  check_surface("pair \"" + at(a).name + "\" and \"" + at(b).name + "\"", surface);
  entries_[pair] = surface;
}

// From the most general source to the most specific, each overwriting what it knows.
Surface MaterialTable::surface(MaterialId a, MaterialId b, Condition condition) const {
  Surface result = mix(at(a).surface, at(b).surface);
  for (const Condition column : {Condition::normal, condition}) {
    const Key pair = key(a, b, column);
    for (const BuiltInPair& entry : built_in_pairs) {
      if (Key{entry.a, entry.b, entry.condition} == pair && has_built_in_friction(materials_, a) &&
          has_built_in_friction(materials_, b)) {
        result.static_friction = entry.static_friction;
        result.dynamic_friction = entry.dynamic_friction;
      }
    }
    if (const auto entry = entries_.find(pair); entry != entries_.end()) result = entry->second;
  }
  return result;
}

const Material& MaterialTable::at(MaterialId id) const {
  if (id.index < materials_.size()) return materials_[id.index];
  throw InputError(fmt::format("material {}", id.index),
                   fmt::format("id is unknown: this world has materials 0 to {}", materials_.size() - 1));
}

MaterialTable::Key MaterialTable::key(MaterialId a, MaterialId b, Condition condition) const {
  const Material& first = at(a);
  const Material& second = at(b);
  if (condition > Condition::slippery) {
    throw InputError("pair \"" + first.name + "\" and \"" + second.name + "\"",
                     "condition must be normal, sticky or slippery");
  }
  return {std::min(a, b), std::max(a, b), condition};
}

void MaterialTable::check(const Material& material, MaterialId id) const {
  if (material.name.empty()) throw InputError(fmt::format("material {}", id.index), "name must not be empty");
  const std::string subject = subject_of(material);
  if (const std::optional<MaterialId> holder = find(material.name); holder && *holder != id) {
    throw InputError(subject, fmt::format("name is already that of material {}", holder->index));
  }
  check_surface(subject, material.surface);
  if (!std::isfinite(material.density) || material.density <= 0) {
    throw InputError(subject, fmt::format("density must be positive and finite, not {}", material.density));
  }
}

void MaterialTable::save(ByteWriter& out) const {
  out.count(materials_.size());
  for (const Material& material : materials_) material_fields(out, material);
  out.count(entries_.size());
  for (const auto& [key, surface] : entries_) {
    const auto& [a, b, condition] = key;
    out(a, b);
    out.choice(condition, Condition::slippery);
    surface_fields(out, surface);
  }
}

void MaterialTable::load(ByteReader& in) {
  materials_.clear();
  for (std::size_t left = in.count(1); left > 0; --left) {
    Material material;
    material_fields(in, material);
    add(material);
  }
  ByteReader::require(materials_.size() > meat.index, "a built-in material is missing");
  for (std::size_t left = in.count(1); left > 0; --left) {
    MaterialId a;
    MaterialId b;
    Condition condition{};
    Surface surface;
    in(a, b);
    in.choice(condition, Condition::slippery);
    surface_fields(in, surface);
    set_surface(a, b, surface, condition);
  }
}

}  // namespace throng::detail

std::string_view throng::to_string(Condition condition) {
  if (condition == Condition::normal) return "normal";
  return condition == Condition::sticky ? "sticky" : "slippery";
}
