// Scene files in, tables of results out. Link throng::io. docs/formats.md describes the files.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <throng/world.hpp>

THRONG_BEGIN_EXPORT
namespace throng::io {

/// What `load_scene` made a scene from. No checkpoint holds it.
struct SceneSource {
  std::vector<std::filesystem::path> files{};          ///< The scene file, its bodies table and its meshes.
  std::optional<std::filesystem::path> state_table{};  ///< The file under `state_csv`.
  /// Those that may have no effect: any stated that some method ignores, as "classic.iterations", and "sleep" if it
  /// was on and ranks have turned it off.
  std::set<std::string> settings{};
};

/// A world, and the step that it is meant to take.
struct Scene {
  World world;
  double dt = 0.016666667;  ///< s
  /// What is done to the world before each step, if anything. No file holds one.
  std::function<void(World&)> script{};
  /// Says, in words of the program's own choice, how to make `script` again as it is now. A checkpoint keeps the words,
  /// and in the scene that is loaded from it this returns them.
  std::function<std::string()> describe_script{};
  std::optional<double> duration{};  ///< s that a run should last, if the scene says. No checkpoint holds it.
  SceneSource source{};

  /// Runs the script, and advances the world by `dt`.
  void step() {
    if (script) script(world);
    world.step(dt);
  }
};

/// Reads a scene file and the files that it names. `defaults` gives the settings that the file leaves out, and those
/// that no file holds, such as `threads`. Throws `InputError`, which names the file, the place in it and the field.
/// A file that ends in .csv or .tsv is a bodies table, and stands for a scene that has nothing else.
/// With `defaults.ranks`, every rank reads the files, and sleep is off unless the scene asks for it, which is refused.
[[nodiscard]] Scene load_scene(const std::filesystem::path& file, const WorldSettings& defaults = {});

/// A sentence for each stated setting that has no effect under the world's present ones, and on what would give it one.
[[nodiscard]] std::vector<std::string> ignored_settings(const Scene& scene);

/// Gives bodies of `world` the states that a table such as `write_state`'s has for their ids. What the table leaves out
/// stays as it is. Throws `InputError`, which names the line and the column, and then changes nothing.
void read_state(const std::filesystem::path& file, World& world);

// A writer replaces its file only when the new one is complete. It throws `InputError` if the file cannot be made, and
// `Error` if a write fails.

/// One row for each body, in the order of their ids, with digits enough to read back exactly.
void write_state(const std::filesystem::path& file, const World& world);

/// One row for each of `world.contacts()`. `dt` is the last step's, and turns impulses into forces.
void write_contacts(const std::filesystem::path& file, const World& world, double dt);

/// Throws `InputError` now if a writer could not make `file` later. Changes nothing.
void check_writable(const std::filesystem::path& file);

/// The reverse of `to_string`, in any letter case. Throws `InputError` for an unknown name.
[[nodiscard]] Method method_named(std::string_view name);
[[nodiscard]] Condition condition_named(std::string_view name);

}  // namespace throng::io
THRONG_END_EXPORT
