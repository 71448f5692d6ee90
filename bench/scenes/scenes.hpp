// The built-in scenes. A name, a size and a seed give the same bits on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include <throng/io.hpp>

namespace throng::bench {

class SceneBuilder;

struct BuiltInScene {
  std::string_view name;
  std::string_view description;
  std::size_t default_bodies;
  void (*build)(SceneBuilder& scene, std::size_t bodies);
};

std::span<const BuiltInScene> built_in_scenes();

/// Null if there is no such scene.
const BuiltInScene* find_built_in_scene(std::string_view name);

/// Makes a scene of exactly `bodies` bodies, at least one, and perhaps one more that is a mesh or a field. Sleep is
/// off, so that every step does the full work. Only `level` has it on, and adds a static body for every four others.
io::Scene make_scene(const BuiltInScene& scene, std::size_t bodies, std::uint64_t seed = 1,
                     WorldSettings settings = {});

/// Loads a checkpoint, and gives it back its script if it was saved from a built-in scene that has one. Throws
/// `InputError` if it had any other script, without which it would not go on as it should.
io::Scene resume_scene(const std::filesystem::path& file, const WorldSettings& defaults = {});

}  // namespace throng::bench
