// Measurements over time, as a table. Link throng::io. docs/formats.md describes the file.
#pragma once

#include <filesystem>
#include <memory>

#include <throng/world.hpp>

namespace throng::io {

class SeriesTable;

THRONG_BEGIN_EXPORT
/// Writes energies, loads on named walls, and the totals of feeds and outlets. Each row reaches the file at once, so
/// there is nothing to close.
class SeriesWriter {
 public:
  /// The series starts from `world` as it is now, and has columns for the gauges and flows that it has now. If it has
  /// taken steps, the file's rows up to its time will be kept. Throws `InputError` if the file cannot be written, or
  /// should be kept and is of another run. Changes nothing.
  SeriesWriter(const std::filesystem::path& file, const World& world);
  SeriesWriter(const SeriesWriter&) = delete;
  SeriesWriter(SeriesWriter&& other) noexcept;
  SeriesWriter& operator=(const SeriesWriter&) = delete;
  SeriesWriter& operator=(SeriesWriter&& other) noexcept;
  ~SeriesWriter();

  /// Adds a row, unless the last is of this very time. Its loads are the means since that row, or since the start.
  /// Throws `InputError` if the world's time has gone back. Throws `Error` if a write fails, and the rows before stay
  /// whole.
  void write(const World& world);

 private:
  std::unique_ptr<SeriesTable> table_;
};

THRONG_END_EXPORT
}  // namespace throng::io
