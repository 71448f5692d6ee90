// The seam between the step and the contact methods.
//
// A step is one piece of time or several. For each, the engine detects collisions and fills a `SolverState`: a motion
// for each awake body, and a table of contacts for each tile. The method solves the piece, and the engine moves the
// bodies. Forces, thrusters, kinematic bodies, reports, events and sleep are the engine's business, and come out right
// over the whole step however it is cut. A method may throw at any time before its last move: the world is put back.
//
// To solve a piece is to write:
// - in each motion, `velocity_change`, the final `spin`, `extra_travel` (beyond the start velocity's) and `turn` (the
//   integral of the spin). They start as if no force acted and nothing turned, so free bodies need writing too.
// - at each contact point, in world axes, `total` (all impulse of the piece) and `impulse` (the part of one substep's
//   that will last, which warm starts the next piece, scaled to its length).
//
// A pair across two tiles is in both tables; the copy that `owns` picks is the one that is reported. A method that
// takes contacts one at a time can leave all of this to `ContactGroups`.
//
// A new method is a file with a class derived from `ContactMethod`, a value of `Method`, and a registry entry.
#pragma once

#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <string>

#include <fmt/format.h>

#include <throng/error.hpp>
#include <throng/settings.hpp>

#include "core/bytes.hpp"
#include "kernels/bodies/integration.hpp"
#include "solver/bodies/body_records.hpp"
#include "solver/bodies/population.hpp"
#include "solver/broad_phase/broad_phase.hpp"
#include "solver/contacts/point_access.hpp"
#include "solver/contacts/surface_table.hpp"
#include "solver/joints/joint_solver.hpp"
#include "solver/support/body_sets.hpp"
#include "solver/support/phase_clock.hpp"

namespace throng::detail {

class Step;

/// In m/s. A method whose steps do not follow size takes the default threshold of a body of 1 m for all.
inline double fixed_restitution_threshold(const WorldSettings& settings) {
  return settings.restitution_threshold == follows_size ? tuning::bounce_speed : settings.restitution_threshold;
}

/// The world for one piece of a step. Each detection numbers the solver's bodies anew; only ids and tags last.
struct Piece {
  const WorldSettings& settings;
  Population& population;      ///< The solver's body i is in row `first_awake() + i`.
  const BodyRecords& records;  ///< By `BodyId::index`.
  const SurfaceTable& surfaces;
  const BroadPhase& broad_phase;  ///< Has each tile's candidate pairs.

  SolverState& state;
  const Machine& machine;
  PhaseClock& clock;
  StepTerms terms{};   ///< `dt` is the piece's length. A motion's kicks and decays are for one `substep`.
  double step_dt = 0;  ///< Of the whole step.
  int substeps = 1;
  float spring_substep = 0;          ///< The substep that sets the stiffness of the averaged method's contacts.
  float damping = 1;                 ///< Times their usual damping ratio.
  bool softens = false;              ///< Whether each body has the stiffness of its `felt_substep` instead.
  const BodySets* groups = nullptr;  ///< If the step has found which may touch.
  std::span<const bool> confined{};  ///< By body, if the step has found any so. See solver/step/confinement.hpp.
  JointSolver* links = nullptr;      ///< Set if any of its bodies has a joint or a lock.
  double restitution_threshold = 0;  ///< See `bounce_speed`. It follows size only under the averaged method.
  bool keeps_manifolds = false;      ///< Whether costly pairs may keep theirs from the piece before.
  bool predicted = false;            ///< Whether the state's predictions already tell where the bodies end.

  /// Not for the ground.
  [[nodiscard]] BodyId id_of(std::uint32_t body) const {
    return population.bodies.id[population.bodies.first_awake() + body];
  }

  /// What its touches are measured against, with their impulses spread over `duration`.
  [[nodiscard]] StepRecord record_over(double duration) const {
    return {duration, terms.substep, static_cast<float>(restitution_threshold)};
  }

  /// Throws a `StepError` that reads "lcp: problem", or "lcp: body 3: problem".
  [[noreturn]] void refuse(const std::string& problem, std::optional<BodyId> body = {}) const {
    const std::string subject = body ? fmt::format("body {}: ", body->index) : "";
    throw StepError(fmt::format("{}: {}{}", to_string(settings.method), subject, problem), body);
  }
};

/// Paces come in steps of √2 in the substep, but stiffness must not: a stack would drop each time that it was eased. So
/// a body that can bear a substep between two of them has the stiffness of its own. `bearable` is 0 for no limit.
inline float felt_substep(float bearable, float spring_substep) {
  return bearable > spring_substep && bearable < spring_substep * std::numbers::sqrt2_v<float> ? bearable
                                                                                               : spring_substep;
}

/// A world keeps one object for each method that it has used.
class ContactMethod {
 public:
  virtual ~ContactMethod() = default;

  virtual void solve(Piece& piece) = 0;

  /// A method that needs more than one piece for a fixed step says so here, and takes the step in `advance`.
  [[nodiscard]] virtual bool cuts_steps() const { return false; }
  virtual void advance(Step& /*step*/) {}

  /// Into how many substeps the kicks of a piece are divided.
  [[nodiscard]] virtual int substeps(const WorldSettings& /*settings*/) const { return 1; }

  /// Called once the piece's state has room, before any tile is filled.
  virtual void begin_piece(Piece& /*piece*/) {}
  /// Called on any thread as soon as a tile is filled.
  virtual void take_tile(Piece& piece, const Tile& tile) { open_contacts(piece.state, tile); }
  /// Called when the bodies have moved. It may overwrite their rows in the body table.
  virtual void after_move(Piece& /*piece*/) {}

  /// Called after every step, for a method that has state of its own. If the step is not `kept`, put that state back.
  virtual void end_step(bool /*kept*/) noexcept {}

  /// A method that has state of its own also keeps it in checkpoints, whichever method is chosen. Its entry in
  /// registry.cpp must say so.
  virtual void save(ByteWriter& /*out*/, const BodyTable& /*bodies*/) const {}
  virtual void load(ByteReader& /*in*/, BodyTable& /*bodies*/) {}
};

}  // namespace throng::detail
