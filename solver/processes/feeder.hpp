// A feed at work. Its bodies fall due one after another, at its rate. Those that find no room wait, and keep their
// sizes, or the small ones would be preferred.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <throng/world.hpp>

#include "core/bytes.hpp"
#include "solver/packing/free_space.hpp"
#include "solver/packing/size_distribution.hpp"

namespace throng::detail {

class Feeder {
 public:
  /// Throws `InputError`. Its rate counts from `start`, which is when it was added, if that is later than its `from`.
  Feeder(const Subject& subject, const Feed& feed, double start, std::span<const Material> materials,
         const PeriodicCell& cell);

  [[nodiscard]] const Feed& feed() const { return feed_; }
  [[nodiscard]] const Flow& flow() const { return flow_; }
  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] const geometry::SizeDistribution& sizes() const { return *sizes_; }

  /// Measures its region. Throws `InputError` unless its largest body has room there, among the things that `stay`.
  void find_room(const Subject& subject, const World& world, const std::function<bool(const Overlap&)>& stay);

  /// The time in which it adds as much as it should at once. `unlimited` if it has no rate.
  [[nodiscard]] double longest_span(std::span<const Material> materials) const;
  [[nodiscard]] bool is_over() const;
  /// Whether it has no rate, so that all its bodies are due at its start, and has yet to try to add them.
  [[nodiscard]] bool is_due_at_once() const { return tries_ == 0 && !feed_.mass_rate && !count_rate(); }

  /// Adds the bodies that are due by `now`, as far as there is room. Its `from` and `until` count as reached up to
  /// `due`.
  void supply(World& world, double now, double due);

  void save_progress(ByteWriter& out) const;
  void load_progress(ByteReader& in);

 private:
  /// Bodies a second, if it goes by those.
  [[nodiscard]] std::optional<double> count_rate() const;
  [[nodiscard]] bool is_next_due(double elapsed, std::span<const Material> materials) const;
  void place_waiting(World& world);

  Feed feed_;
  double start_;
  std::shared_ptr<const geometry::SizeDistribution> sizes_;
  double volume_ = 0;  ///< Roughly that of the region.
  Flow flow_;
  double supplied_until_ = 0;
  std::uint64_t tries_ = 0;      ///< To place the waiting bodies. Each has its own random numbers.
  double drawn_mass_ = 0;        ///< Of the bodies that have been added or are waiting.
  std::vector<double> waiting_;  ///< The quantiles of the bodies that have been drawn and not added.
};

}  // namespace throng::detail
