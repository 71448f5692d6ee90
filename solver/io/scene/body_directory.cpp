#include "solver/io/scene/body_directory.hpp"

#include <vector>

#include <fmt/format.h>

#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"

namespace throng::io {

BodyId body_with_index(const World& world, std::uint32_t index) {
  const detail::BodyTable& bodies = detail::WorldAccess::inside(world).bodies;
  const bool is_there = index < bodies.slot_count() && bodies.row_of_slot(index) != detail::BodyTable::no_row;
  return is_there ? bodies.id_of_slot(index) : BodyId{};
}

BodyId BodyDirectory::find(std::string_view key, const BodyReference& reference) const {
  const auto at = [&](std::uint32_t index) { return body_with_index(*world_, index); };
  if (const auto* index = std::get_if<std::uint32_t>(&reference)) {
    if (at(*index) == BodyId{}) refuse("{} is {}, which is no body's id at the start; ids count from 0", key, *index);
    return at(*index);
  }
  const auto& name = std::get<std::string>(reference);
  const BodyId id = named(key, name);
  if (at(id.index) != id) {
    refuse("{} is {}, whose from or until keeps it out of the world at the start", key, in_quotes(name));
  }
  return id;
}

BodyId BodyDirectory::named(std::string_view key, const std::string& name) const {
  if (const auto exact = names_.find(name); exact != names_.end()) return exact->second;
  if (names_.empty()) refuse("{} is {}, but no body has a name", key, in_quotes(name));
  std::vector<std::string_view> known;
  known.reserve(names_.size());
  for (const auto& entry : names_) known.emplace_back(entry.first);
  try {
    return names_.at(std::string(known[index_of("body", name, known)]));
  } catch (const InputError& error) {
    refuse("{}: {}", key, error.problem());
  }
}

}  // namespace throng::io
