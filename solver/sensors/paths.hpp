// The ways that bodies took in a span of a step, kept for sensors.
//
// Groups take their rounds one after another, so where a sensor was at some time may not be known until long after a
// body has got there. The paths are therefore noted in each piece, and compared when all bodies have ended the span.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/bodies/body_records.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

/// A stretch of a path, at a steady velocity and spin.
struct Leg {
  BodyId body;
  double start, end;  ///< s
  Vec3d from, travel;
  Quatf orientation;  ///< At the start.
  Vec3f turn;
  float error = 0;  ///< m by which the body's true pose may differ.

  [[nodiscard]] static Leg standing(const BodyTable& bodies, std::uint32_t row, double start, double end);
  /// After a share of the leg.
  [[nodiscard]] Quatf orientation_at(double share) const;
};

/// A piece that has been solved, and whose bodies have yet to move.
struct SolvedPiece {
  const Population& population;
  const BodyRecords& records;
  const SolverState& state;
  const StepTerms& terms;
  const Machine& machine;
  bool is_round;  ///< Of the default method, which gives its time and its impacts. Other pieces follow each other.
};

class Paths {
 public:
  void clear();
  void note(const SolvedPiece& piece);

  /// `rewind` forgets the pieces since the last `mark`.
  void mark() { marked_ = {legs_.size(), elapsed_}; }
  void rewind();

  /// Each body's are in the order of time. Static bodies have none.
  [[nodiscard]] Column<Leg>& legs() { return legs_; }

 private:
  struct Mark {
    std::size_t legs = 0;
    double elapsed = 0;
  };
  struct Corner {
    PathCorner place;
    std::size_t number;
  };

  void note_tile(const SolvedPiece& piece, const Tile& tile, double start);
  /// Lengthens the body's last leg instead, if that is nearly the same. Returns whether it did.
  bool extend(const Leg& next, const BodyTable& bodies, std::uint32_t row);

  Column<Leg> legs_;
  Column<std::uint32_t> last_leg_;  ///< By slot. It may be out of date.
  Column<Corner> corners_;          ///< Of the piece, by body.
  std::vector<Column<Leg>> tiles_;  ///< The piece's new legs.
  double elapsed_ = 0;
  Mark marked_;
};

/// No point of the core of a body's shape is further from its position.
[[nodiscard]] double core_reach(const BodyTable& bodies, std::uint32_t row);

}  // namespace throng::detail
