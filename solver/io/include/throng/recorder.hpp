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

/// Writes each frame as it comes, so there is nothing to close and memory does not grow.
class Recorder {
 public:
  /// `file` ends in .pvd for a VTK series, whose frames go in the folder `file`.frames, or in .dump for a LAMMPS dump.
  /// Throws `InputError` if it cannot be written. Changes nothing.
  explicit Recorder(const std::filesystem::path& file);
  Recorder(const Recorder&) = delete;
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(const Recorder&) = delete;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Adds the world as it is after `step` steps, at `time` seconds. Both must rise from frame to frame.
  /// The first frame replaces what the file held, unless it is one of the file's own: then it goes on from there.
  /// Throws `Error` if a write fails, and the frames before stay whole.
  void record(const World& world, std::uint64_t step, double time);

 private:
  std::unique_ptr<recording::Series> series_;
};

}  // namespace throng::io
