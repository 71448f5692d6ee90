// Finds the touches of one body, wherever the last step has left them: in the solver's tiles, in its list, in an
// island, or among those of the islands that have woken. What it reads on the way it indexes, until the next step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "solver/contacts/step_contacts.hpp"
#include "solver/sleep/islands.hpp"

namespace throng::detail {

/// The part that reads the solver's tiles. A body's contacts are owned by its own tile, by the neighbours that its own
/// has copies from, or by those that list it as an outsider. Only those are read.
class TileSearch {
 public:
  void reset() { reader_.reset(); }

  /// `dynamic` and `driven` say what the body in this row may have been in the step.
  void find(std::uint32_t row, std::uint32_t slot, bool dynamic, bool driven, const StepContacts& contacts,
            std::vector<Touch>& found);

 private:
  void begin(const StepContacts& contacts);
  void list_outsiders(const SolverState& state);
  /// Reads the tile that had the body, if any did.
  void read_own_tile(std::uint32_t row, std::uint32_t slot, const SolverState& state);
  void read(std::size_t tile, const SolverState& state);

  ImpactIndex impacts_;
  std::optional<TouchReader> reader_;  ///< Set while the members below are up to date.
  Column<bool> is_read_;               ///< By tile.
  Column<Touch> touches_;              ///< Of those tiles.
  TouchIndex index_;
  SlotLists owners_;  ///< The other tiles that own a contact of each body, as far as is known.
  SlotLists homes_;   ///< The tile of each body, once many have not been in their old rows.
  int strays_ = 0;    ///< How many have not.
  bool outsiders_listed_ = false;
  bool has_dynamic_outsiders_ = false;
};

class TouchSearch {
 public:
  /// Call it when a step has been kept.
  void reset();

  /// Those of one pair come in the order in which the list of all contacts has them. They may name bodies that have
  /// been removed. `changed` says that the body's motion may not be what it was in the step. Threads may call it at
  /// once.
  [[nodiscard]] std::vector<Touch> find(std::uint32_t row, bool changed, const BodyTable& bodies,
                                        const StepContacts& contacts, const Islands& islands);

 private:
  std::mutex mutex_;
  TileSearch tiles_;
  TouchIndex woken_;
  std::size_t woken_ranges_ = 0;  ///< So many of `Islands::slept_through` are in `woken_`.
};

}  // namespace throng::detail
