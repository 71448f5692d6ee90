// What a series measures: its header, and a row for a world.
#pragma once

#include <string>
#include <vector>

#include <throng/world.hpp>

namespace throng::io {

class SeriesColumns {
 public:
  /// The gauges and flows of `world` get columns, and the first mean loads count from now.
  explicit SeriesColumns(const World& world);

  /// With its line end.
  [[nodiscard]] std::string header() const;
  /// The same. It has the mean loads since the last `restart`. All ranks call it together.
  [[nodiscard]] std::string row(const World& world) const;
  void restart(const World& world);
  /// s. When the mean loads count from.
  [[nodiscard]] double start() const { return start_; }

 private:
  double start_;
  std::vector<Gauge> gauges_;  ///< As they were at `start_`.
  std::vector<Flow> flows_;
};

}  // namespace throng::io
