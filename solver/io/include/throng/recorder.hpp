// A run as a series of frames, for ParaView or OVITO. Link throng::io. docs/recording.md describes the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include <throng/world.hpp>

namespace throng::io {

namespace recording {
class Series;
}

THRONG_BEGIN_EXPORT
struct RecorderOptions {
  /// Adds each body's stress and number of contacts, and to a VTK series the network of forces.
  bool contacts = false;
  /// Those of the world, if ranks share it. They then make the recorder together, and a path that any of them cannot
  /// use is an error on all.
  Ranks* ranks = nullptr;
};

/// Writes each frame as it comes, so there is nothing to close and memory does not grow.
class Recorder {
 public:
  /// `file` ends in .pvd for a VTK series, whose frames go in the folder `file`.frames, or in .dump for a LAMMPS dump.
  /// Throws `InputError` if it cannot be written, or holds anything but a recording. Changes nothing.
  explicit Recorder(const std::filesystem::path& file, const RecorderOptions& options = {});
  Recorder(const Recorder&) = delete;
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(const Recorder&) = delete;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Adds the world as it is after `step` steps, at `time` seconds. Both must rise from frame to frame.
  /// The first frame follows the file's frames of earlier steps, and replaces the others. Past step 0, it throws
  /// `InputError` and changes nothing if the file shows that it is of another run, or has other options.
  /// Throws `Error` if a write fails, and the frames before stay whole.
  void record(const World& world, std::uint64_t step, double time);
  /// The same, by the world's own count of steps and its clock.
  void record(const World& world) { record(world, world.steps_taken(), world.time()); }

  /// Throws now what `record` would throw if this were the first frame and the file of another run. Changes nothing.
  void check_start(const World& world, std::uint64_t step, double time) const;
  void check_start(const World& world) const { check_start(world, world.steps_taken(), world.time()); }

 private:
  RecorderOptions options_;
  std::unique_ptr<recording::Series> series_;
};

THRONG_END_EXPORT
}  // namespace throng::io
