// The default method. solver/averaged/averaged_solver.hpp explains it.

#include "core/tuning/pace.hpp"
#include "solver/averaged/averaged_solver.hpp"
#include "solver/methods/registry.hpp"

namespace throng::detail {
namespace {

/// By which its contacts and joints are softer than its pace makes them.
float softening_of(const Piece& piece, std::uint32_t body) {
  const BodyTable& bodies = piece.population.bodies;
  const float bearable = bodies.pace.longest_substep[bodies.first_awake() + body];
  const float ratio = felt_substep(bearable, piece.spring_substep) / piece.spring_substep;
  return ratio * ratio;
}

class Averaged final : public ContactMethod {
 public:
  [[nodiscard]] int substeps(const WorldSettings& settings) const override { return settings.substeps; }

  void begin_piece(Piece& piece) override {
    solver_.begin(piece.state, piece.machine, piece.terms.leads, piece.links);
    if (piece.links != nullptr) piece.links->begin(piece.state, piece.machine, static_cast<float>(piece.step_dt));
  }

  void take_tile(Piece& piece, const Tile& tile) override {
    BodyTable& bodies = piece.population.bodies;
    for (std::uint32_t body = tile.first; piece.softens && body < tile.first + tile.count; ++body) {
      piece.state.tiles[tile.index].soften(body, softening_of(piece, body));
    }
    solver_.seal(tile, piece.machine);
    if (!piece.terms.leads) return;
    piece.machine.kernels->integration.make_attitudes(bodies.run(bodies.first_awake() + tile.first, tile.count),
                                                      piece.terms, solver_.attitudes() + tile.first);
  }

  void solve(Piece& piece) override {
    if (piece.links != nullptr) {
      piece.links->joints().file(piece.population, piece.machine, piece.terms.substep);
      if (piece.softens) piece.links->joints().soften([&](std::uint32_t body) { return softening_of(piece, body); });
    }
    walls_.begin(piece.population, piece.state, piece.terms, piece.substeps, piece.machine.team);
    solver_.solve({.substep = piece.terms.substep,
                   .spring_substep = piece.spring_substep,
                   .substeps = piece.substeps,
                   .restitution_threshold = static_cast<float>(piece.restitution_threshold),
                   .least_overlap = static_cast<float>(piece.settings.overlap_tolerance) *
                                    (piece.softens ? tuning::least_counted_strain : tuning::least_usual_strain),
                   .overlap_tolerance = static_cast<float>(piece.settings.overlap_tolerance),
                   .damping = piece.damping,
                   .groups = piece.groups,
                   .confined = piece.confined,
                   .walls = &walls_},
                  piece.machine, piece.clock);
    piece.predicted = true;
  }

  void after_move(Piece& piece) override {
    walls_.arrive(piece.population, piece.state);
    if (piece.links != nullptr) piece.links->keep(piece.terms.substep);
  }

 private:
  AveragedSolver solver_;
  MovingWalls walls_;
};

}  // namespace

std::unique_ptr<ContactMethod> make_averaged_method() { return std::make_unique<Averaged>(); }

}  // namespace throng::detail
