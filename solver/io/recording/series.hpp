// What the formats of a recording have in common. All ranks make each call together.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "solver/io/recording/frame.hpp"

namespace throng::io::recording {

class Series {
 public:
  virtual ~Series() = default;

  /// Throws `InputError` unless `when` is later than the last frame.
  void record(const World& world, Moment when, const RecorderOptions& options);
  /// Throws `InputError` if the file holds a run that `frame` does not continue.
  virtual void check_start(const Frame& frame) const = 0;

 private:
  /// Keeps the file's frames of earlier steps, and replaces the rest.
  virtual void write_first(const Frame& frame) = 0;
  virtual void write_next(const Frame& frame) = 0;

  std::optional<Moment> last_;
};

[[noreturn]] inline void refuse_foreign(const std::filesystem::path& file) {
  throw InputError(file.string(),
                   "is not a recording of throng's, so it is not replaced; remove it, or choose another name");
}

[[noreturn]] inline void refuse_other_run(const std::filesystem::path& file, const Frame& frame) {
  throw InputError(file.string(), "holds another run, which step " + std::to_string(frame.when.step) +
                                      " of this one does not continue; remove it, or choose another name");
}

/// Readers expect the same data in every frame of a file.
inline void check_same_options(const std::filesystem::path& file, bool has_contacts, const Frame& frame) {
  if (has_contacts == frame.options.contacts) return;
  throw InputError(file.string(), std::string("was recorded ") + (has_contacts ? "with" : "without") +
                                      " contacts; continue it in the same way, or choose another name");
}

/// A .pvd file and its frames. Throws `InputError` if they cannot be written.
std::unique_ptr<Series> vtk_series(const std::filesystem::path& file, const detail::Team& team);
/// A .dump file. Throws `InputError` if it cannot be written.
std::unique_ptr<Series> lammps_dump(const std::filesystem::path& file, const detail::Team& team);

}  // namespace throng::io::recording
