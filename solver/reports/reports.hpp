// The public lists of what touched: contacts when they are asked for, and events in each step while they are on.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "solver/bodies/population.hpp"
#include "solver/contacts/step_contacts.hpp"
#include "solver/reports/touch_search.hpp"
#include "solver/sleep/islands.hpp"

namespace throng::detail {

struct ReportSources {
  const BodyTable& bodies;
  const StepContacts& contacts;
  const Islands& islands;
  const Machine& machine;
  const PeriodicCell& cell;
  std::span<const Plane> planes;
  Spread* spread;  ///< Null unless ranks share the world.
};

/// Safe to read from several threads at once.
class ContactReport {
 public:
  /// Call it when a step has been kept.
  void reset();
  /// Call it when bodies or planes have been removed or have other materials, or a step begins to make contacts.
  void forget() { built_ = false; }
  /// Call it before a body is placed elsewhere, so that its points stay where the step left them.
  void note_position(const BodyTable& bodies, std::uint32_t row);

  /// Where ranks share the world, those of this rank's touches.
  std::span<const Contact> contacts(const ReportSources& sources) const;
  /// Those of them that name the body in this row.
  std::vector<Contact> contacts_of(std::uint32_t row, const ReportSources& sources) const;
  // Of all ranks.
  std::size_t touching_pairs(const ReportSources& sources) const;
  OverlapStatistics overlap(const ReportSources& sources) const;

  void save(ByteWriter& out) const;
  void load(ByteReader& in, const BodyTable& bodies);

 private:
  /// Where a body was before it was placed elsewhere, since the last step.
  struct Departure {
    std::uint32_t slot;
    Vec3d position;
  };

  /// Null if there is none.
  [[nodiscard]] const Departure* departure_of(std::uint32_t slot) const;
  void note(const Departure& departure, const BodyTable& bodies);
  [[nodiscard]] Vec3d centre_of(std::uint32_t slot, const BodyTable& bodies) const;
  [[nodiscard]] Contact reported(const Touch& touch, const ReportSources& sources) const;
  void build(const ReportSources& sources) const;
  /// The deepest of each pair. A vector would hold them twice as it grew.
  [[nodiscard]] std::deque<float> overlap_shares(const ReportSources& sources) const;

  Column<Departure> departures_;
  Column<std::uint32_t> places_;  ///< By slot: where in `departures_` it last had one.

  mutable std::mutex mutex_;
  mutable bool built_ = false;
  mutable TouchBuffer touches_;
  mutable Column<Contact> contacts_;
  mutable Column<std::size_t> starts_;
  mutable TouchSearch search_;
};

class EventLog {
 public:
  /// Starts from the pairs that touch now, so that they do not count as having begun.
  void start(std::span<const Contact> contacts);
  void stop();
  /// Compares the step that was just solved with the one before. Call it before the islands' new epoch.
  void record(const ReportSources& sources);

  [[nodiscard]] Events events() const { return {began_, ended_, hits_}; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  void list_touching(const ReportSources& sources);

  TouchBuffer touches_;
  std::vector<ContactPair> touching_, touched_;  ///< Sorted. They leave out pairs that sleep.
  std::vector<ContactPair> began_, ended_;
  std::vector<Hit> hits_;
};

}  // namespace throng::detail
