// The keys of a scene file that describe a shape.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <throng/geometry.hpp>
#include <throng/io.hpp>

#include "solver/io/scene/json_object.hpp"

namespace throng::io {

enum class ShapeKind : std::uint8_t { sphere, box, capsule, particle, hull, mesh, sdf, compound, points, named };

/// Reads the shapes of one scene. It makes each only once, however often the scene names or spells it.
class ShapeReader {
 public:
  /// Paths are relative to `folder`. Reads all the `named` shapes, which may use each other in any order. Parts and
  /// triangles may have the materials of `world`.
  ShapeReader(std::filesystem::path folder, SceneSource& source, const World& world, int threads,
              std::vector<std::pair<std::string, JsonObject>> named);

  /// Reads `shape`, and the keys of that kind of shape.
  Shape read(JsonObject& object);

  /// The path of a file that is about to be read, which it notes in the source.
  std::filesystem::path file_named(const std::string& name);
  SceneSource& source() { return *source_; }
  [[nodiscard]] const World& world() const { return *world_; }
  /// For baking, as in `WorldSettings`.
  [[nodiscard]] int threads() const { return threads_; }
  /// The names of the kinds of shape, and those that the scene gives.
  [[nodiscard]] std::span<const std::string_view> names() const { return names_; }
  /// The names that the scene gives.
  [[nodiscard]] std::span<const std::string_view> own_names() const;
  /// Says that `key` does not belong to the shape that has this name.
  [[nodiscard]] std::string misplaced(std::string_view key, std::string_view name) const;

  // The caller adds the place to the errors of these two.

  [[nodiscard]] ShapeKind kind_named(std::string_view name) const;
  /// `name` is one of `own_names`, in any letter case.
  Shape named(std::string_view name, const Vec3d& scale = {1, 1, 1});

 private:
  struct Named {
    std::string name;
    JsonObject object;
    std::optional<Shape> shape{};
    std::map<std::tuple<double, double, double>, Shape> scaled{};
  };

  [[nodiscard]] std::size_t index_of_name(std::string_view name) const;
  const Shape& shape_of(Named& entry);
  Shape read_kind(ShapeKind kind, std::string_view name, JsonObject& object);
  Shape make(ShapeKind kind, JsonObject& object);

  std::filesystem::path folder_;
  SceneSource* source_;
  const World* world_;
  int threads_;
  std::vector<Named> named_;
  std::vector<std::string_view> names_;  ///< Those of the kinds, and then those of `named_`.
  mutable std::map<std::string, std::size_t, std::less<>>
      spellings_;  ///< Their places in `names_`, once they are found.
  std::vector<const Named*> being_read_;
  std::map<std::pair<ShapeKind, std::string>, Shape> made_;  ///< By the fingerprint of their keys.
};

}  // namespace throng::io
