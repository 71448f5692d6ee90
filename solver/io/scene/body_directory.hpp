// Finds the bodies that a scene file refers to by name or by id.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <throng/world.hpp>

#include "solver/io/scene/json_object.hpp"

namespace throng::io {

class BodyDirectory {
 public:
  /// Knows the ids of the bodies that are in the world now.
  BodyDirectory(const World& world, std::map<std::string, BodyId> names);

  /// `key` is what an error calls the reference. The caller adds the place.
  [[nodiscard]] BodyId find(std::string_view key, const BodyReference& reference) const;

 private:
  [[nodiscard]] BodyId named(std::string_view key, const std::string& name) const;

  std::map<std::string, BodyId> names_;
  std::vector<BodyId> present_;  ///< By `BodyId::index`.
};

}  // namespace throng::io
