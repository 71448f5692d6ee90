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
/// Writes each frame as it comes, so there is nothing to close and memory does not grow.
class Recorder {
 public:
  /// `file` ends in .pvd for a VTK series, whose frames go in the folder `file`.frames, or in .dump for a LAMMPS dump.
  /// Throws `InputError` if it cannot be written, or holds anything but a recording. Changes nothing.
  explicit Recorder(const std::filesystem::path& file);
  Recorder(const Recorder&) = delete;
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(const Recorder&) = delete;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Adds the world as it is after `step` steps, at `time` seconds. Both must rise from frame to frame.
  /// The first frame follows the file's frames of earlier steps, and replaces the others. Past step 0, it throws
  /// `InputError` and changes nothing if the file shows that it is of another run.
  /// Throws `Error` if a write fails, and the frames before stay whole.
  void record(const World& world, std::uint64_t step, double time);

  /// Throws now what `record` would throw if this were the first frame and the file of another run. Changes nothing.
  void check_start(const World& world, std::uint64_t step, double time) const;

 private:
  std::unique_ptr<recording::Series> series_;
};

THRONG_END_EXPORT
}  // namespace throng::io
