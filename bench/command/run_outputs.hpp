// The files that a run writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <throng/recorder.hpp>

#include "bench/command/run.hpp"

namespace throng::bench {

/// A file that fails is reported at once, and keeps no other from being written.
class RunOutputs {
 public:
  /// Throws `InputError` if a file cannot be written, or would replace another or the scene file. Changes nothing.
  /// A checkpoint may replace the one that the run starts from.
  explicit RunOutputs(const RunOptions& options);

  /// Steps count from the making of the world, so a resumed run keeps the rhythm of its frames.
  void record_if_due(const io::Scene& scene);
  /// Records a frame, unless the last one was of this step.
  void record(const io::Scene& scene);
  /// Writes the files that hold the end of the run.
  void write_results(const io::Scene& scene);

  [[nodiscard]] bool any_failed() const { return any_failed_; }
  /// Whether files were asked for, and none of them can be written any more.
  [[nodiscard]] bool all_failed() const;

 private:
  /// Returns whether `write` succeeded.
  template <class Write>
  bool attempt(const std::string& file, const Write& write);

  const RunOptions& options_;
  std::optional<io::Recorder> recorder_;
  std::optional<std::uint64_t> recorded_step_;
  bool any_failed_ = false;
};

}  // namespace throng::bench
