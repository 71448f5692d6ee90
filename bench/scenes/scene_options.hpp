// The options that choose a scene and its settings, for every subcommand that runs one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <throng/io.hpp>

namespace throng::bench {

/// What is not set is left to the scene.
struct SceneOptions {
  std::string scene;  ///< A built-in name, or else a file.
  std::optional<std::size_t> bodies;
  std::optional<std::uint64_t> seed;
  int threads = 0;
  Ranks* ranks = nullptr;
  Isa isa = Isa::automatic;
  std::optional<double> dt;
  std::optional<int> substeps, max_substeps;
  std::optional<Method> method;
  std::optional<Stepping> stepping;
  std::optional<bool> sleep;
  std::optional<std::uint64_t> contact_memory_limit;
  std::string flag_prefix = "--";  ///< What an error writes before the name of an option.
};

io::Scene open_scene(const SceneOptions& options);

}  // namespace throng::bench
