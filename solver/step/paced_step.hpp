// The default step, in which each group of bodies goes at its own pace. pace.hpp says what a pace is.
//
// A span of time is taken like this. The bodies of the slowest pace are gathered in the first rows. If one round of
// theirs covers the span, they take it, and are done. When only bodies with shorter rounds are left, those take each
// half of the span in the same way. So a hard group costs the crowd beside it nothing, and a blow is followed closely
// only while it lasts.
//
// A group is *deferred* if it may meet a body of a faster pace, or if the round turns out to be too coarse for it. It
// stays where it was, and gets a faster pace. If that is many of the bodies, the rest give the round up and try again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "solver/step/agenda.hpp"
#include "solver/step/ledger.hpp"
#include "solver/step/needs.hpp"
#include "solver/step/snapshot.hpp"
#include "solver/step/spared_rows.hpp"

namespace throng::detail {

struct Simulation;

class PacedStep {
 public:
  /// Advances the bodies by `dt`; or throws, and puts them back. Returns the statistics, but for the times.
  StepStatistics take(Simulation& world, double dt, const Agenda& agenda, ContactMethod& method);

 private:
  /// The most that any body has taken.
  struct Effort {
    int rounds = 0, substeps = 0;
  };

  void take_between_cuts(double start, double length, bool ends_step);
  Effort take_span(int level, double start, bool ends_step);
  [[nodiscard]] Bearable bearable_by(std::uint32_t row) const;
  Pace find_paces(int level);
  void focus_on(Pace pace, int level);
  std::uint32_t gather(Pace pace);
  void put_back(bool has_cuts);
  void go_home();
  bool try_round(Pace pace, double start, bool ends_step);
  std::span<const std::uint32_t> find_waiting(const Piece& round);
  [[nodiscard]] bool is_kept(Piece& round);
  void keep_round(Piece& round, bool ends_step);
  void pass_kept_rows(const Piece& round);
  void admit_woken();
  [[nodiscard]] std::uint32_t& first_left() { return starts_[starts_.size() - 1]; }

  Simulation* world_ = nullptr;
  ContactMethod* method_ = nullptr;
  double dt_ = 0;
  std::optional<Paces> paces_;
  StepStatistics statistics_;

  /// The first awake row, and then for each span that is being taken, the first row that has not got to its end.
  Column<std::uint32_t> starts_;
  Column<Pace> pace_of_;     ///< By row, from the last of `starts_` on.
  bool any_joined_ = false;  ///< Whether any body of the span has had a `joined_pace`.
  Column<std::uint32_t> holes_, strays_, deferred_;
  Needs needs_;
  int tries_to_carry_ = 0;

  // A round that has most of the bodies and the whole step stays in the world's state, and is read only if someone
  // asks. The others are added up as they are taken.
  bool made_contacts_ = false;
  bool state_kept_ = false;
  SolverState side_state_;
  Ledger ledger_;

  bool split_ = false;  ///< Whether some bodies have moved and the step is not over.
  Snapshot at_start_;
  SparedRows spared_rows_;

  /// Where deferred bodies were, among their neighbours.
  struct Home {
    std::uint32_t slot, row;
  };
  Column<Home> homes_, new_homes_;
};

}  // namespace throng::detail
