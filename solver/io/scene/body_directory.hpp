// Finds the bodies that a scene file refers to by name or by id.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <throng/world.hpp>

#include "solver/io/scene/json_object.hpp"

namespace throng::io {

/// The body that a file means by this id. It names none if the world has none.
[[nodiscard]] BodyId body_with_index(const World& world, std::uint32_t index);

class BodyDirectory {
 public:
  BodyDirectory(const World& world, std::map<std::string, BodyId> names) : world_(&world), names_(std::move(names)) {}

  /// `key` is what an error calls the reference. The caller adds the place.
  [[nodiscard]] BodyId find(std::string_view key, const BodyReference& reference) const;

 private:
  [[nodiscard]] BodyId named(std::string_view key, const std::string& name) const;

  const World* world_;
  std::map<std::string, BodyId> names_;
};

}  // namespace throng::io
