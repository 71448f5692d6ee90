// The files that a run writes.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include <throng/recorder.hpp>
#include <throng/series.hpp>

#include "bench/command/run.hpp"
#include "solver/support/team.hpp"

namespace throng::bench {

/// A file that fails is reported at once, and keeps no other from being written. Ranks make each call together,
/// and go by the first one's clock and files.
class RunOutputs {
 public:
  /// Throws `InputError` if a file cannot be written, or would replace another. Changes nothing.
  explicit RunOutputs(const RunOptions& options);

  /// Throws `InputError` if a file would replace one of the scene's, or if the recording or the series is of another
  /// run. Changes no file.
  void prepare_for(const io::Scene& scene);

  /// Writes the first frame and row.
  void begin(const io::Scene& scene);
  /// Writes a frame, a row and a checkpoint, each if it is due. Steps count from the making of the world, so a resumed
  /// run keeps the rhythm of its frames.
  void after_step(const io::Scene& scene);
  /// Writes the last frame and row, and the files that hold the end of the run.
  void end(const io::Scene& scene);

  /// For a run that got nowhere, and so has nothing that is worth an earlier result.
  void keep_old_files() { keeps_old_files_ = true; }

  /// Whether `after_step` has written a checkpoint.
  [[nodiscard]] bool has_saved() const { return has_saved_; }
  [[nodiscard]] bool any_failed() const { return failures_ > 0; }
  /// Whether files were asked for, and none of them can be written any more.
  [[nodiscard]] bool all_failed() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// Returns whether `write` succeeded on all ranks, and says why if it did not.
  [[nodiscard]] bool attempt(const std::string& file, detail::FunctionRef<const std::string&> write) const;
  /// Records a frame, unless the last one was of this step.
  void record(const World& world);
  /// The same for a row of the series.
  void measure(const World& world);
  /// Whether the file is asked for, and need not be kept as it is.
  [[nodiscard]] bool is_due(const std::optional<std::string>& file) const;

  const RunOptions& options_;
  detail::Team team_;
  std::optional<io::Recorder> recorder_;
  std::optional<std::uint64_t> recorded_step_;
  std::optional<io::SeriesWriter> series_;
  Clock::time_point saved_at_;
  bool saves_on_the_way_;
  bool has_saved_ = false;
  bool keeps_old_files_ = false;
  std::size_t failures_ = 0;
};

}  // namespace throng::bench
