// The default method. averaged_solver.hpp explains it.
#include <algorithm>

#include "solver/methods/registry.hpp"

namespace throng::detail {
namespace {

constexpr float stiffening_per_step = 0.02F;

class Averaged final : public ContactMethod {
 public:
  [[nodiscard]] int substeps(const WorldSettings& settings) const override { return settings.substeps; }

  void take_tile(Piece& piece, const Tile& tile) override { piece.averaged.seal(tile, piece.machine); }

  void solve(Piece& piece) override {
    const WorldSettings& settings = piece.settings;
    // Contacts are as stiff as the substep allows. Were they to follow one short step at once, they would throw off the
    // bodies that have sunk into them.
    spring_substep_ = std::max(static_cast<float>(piece.step_dt / settings.substeps),
                               last_spring_substep_ * (1 - stiffening_per_step));
    piece.averaged.solve({piece.terms.substep, spring_substep_, settings.substeps,
                          static_cast<float>(settings.restitution_threshold), cast<float>(piece.terms.frame_velocity)},
                         piece.machine, piece.clock);
    piece.predicted = true;
  }

  void end_step(bool kept) noexcept override {
    if (kept) last_spring_substep_ = spring_substep_;
    spring_substep_ = last_spring_substep_;
  }

  void save(MethodMemory& memory, const BodyTable& /*bodies*/) const override {
    memory.spring_substep = last_spring_substep_;
  }

  void restore(const MethodMemory& memory, BodyTable& /*bodies*/) override {
    spring_substep_ = last_spring_substep_ = memory.spring_substep;
  }

 private:
  float spring_substep_ = 0, last_spring_substep_ = 0;
};

}  // namespace

extern constinit const MethodEntry averaged_method{"averaged", make_method<Averaged>, nullptr, true};

}  // namespace throng::detail
