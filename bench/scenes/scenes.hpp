// The built-in scenes. A name, a size and a seed give the same bits on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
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

/// Gives a scene back the built-in script that `describe_script` told of. Throws an `InputError` about `subject` if it
/// had any other script, without which it would not go on as it should.
void resume_script(io::Scene& scene, const std::string& description, const std::string& subject);

/// Loads a checkpoint, and resumes its script if it had one.
io::Scene resume_scene(const std::filesystem::path& file, const WorldSettings& defaults = {});

}  // namespace throng::bench
