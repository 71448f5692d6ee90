#include "solver/step/pace.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/tuning/pace.hpp"

namespace throng::detail {
namespace {

/// Times that differ by less count as equal, so that rounding never adds a substep or changes a pace.
constexpr double nearly = 1.001;

float root_of_two_to(int power) { return std::ldexp(power % 2 == 0 ? 1 : std::numbers::sqrt2_v<float>, power / 2); }

}  // namespace

UsualSubstep UsualSubstep::after(double given) const {
  const auto own = static_cast<float>(given);
  if (length == 0) return {own, own};
  const bool jitter = own != last && own < length * tuning::jitter_factor && length < own * tuning::jitter_factor;
  const float growth = own == last ? tuning::softening_per_step : tuning::stiffening_per_step;
  const float next =
      jitter ? length : std::clamp(own, length * (1 - tuning::stiffening_per_step), length * (1 + growth));
  return {std::max(next, own / tuning::greatest_step_factor), own};
}

Paces::Paces(const WorldSettings& settings, double dt, float usual_substep)
    : dt_(dt),
      longest_step_(std::max(dt, double{usual_substep} * settings.substeps)),
      usual_substep_(usual_substep),
      least_substeps_(settings.substeps),
      most_substeps_(settings.max_substeps),
      fall_per_size_(4 * tuning::fall_per_round / std::max(static_cast<float>(length(settings.gravity)), tiny)) {
  while (least_substeps_ << (last_level_ + 1) <= most_substeps_) ++last_level_;
  const double shortest = std::max<double>(dt / least_substeps_, usual_substep) * least_substeps_ / most_substeps_;
  last_rung_ = rung_for(shortest);
}

float Paces::spring_substep(int rung) const { return usual_substep_ / root_of_two_to(rung); }

/// The least whose substep is no longer.
int Paces::rung_for(double substep) const {
  const double ratio = usual_substep_ / (substep * nearly);
  int rung = 0;
  if (ratio > 1) std::frexp(std::min(ratio * ratio, 1e30), &rung);
  return rung;
}

bool Paces::all_can_bear_anything(const BodyTable& bodies, std::uint32_t first) const {
  std::uint32_t bits = 0;
  const Share own = bodies.own_among(first, bodies.size());
  for (std::size_t row = first + own.first; row < first + own.end; ++row) {
    bits |= std::bit_cast<std::uint32_t>(bodies.pace.longest_round[row] + bodies.pace.longest_substep[row]);
  }
  return bits == 0 && bodies.least_size() * fall_per_size_ >= longest_step_ * longest_step_;
}

float Paces::own_falling_time(const BodyTable& bodies, std::uint32_t row) const {
  const float squared = bodies.size_of(row) * fall_per_size_;
  if (squared >= longest_step_ * longest_step_ || !bodies.tag[row].dynamic()) return 0;
  const bool is_point = bodies.radius[row] == 0 && get(bodies.half, row) == Vec3f{};
  return is_point ? 0 : sqrt(squared);
}

/// The least at which a step has no longer round.
int Paces::level_for(double step, float round) const {
  int level = 0;
  if (round > 0 && step > round * nearly) std::frexp(step / (round * nearly), &level);
  return std::min(level, last_level_);
}

/// The substep shortens with the round. That goes by the usual step, or stiffness would vary with dt.
Pace Paces::slowest(Bearable bearable, int least_level) const {
  const int level = std::max(level_for(dt_, bearable.round), least_level);
  const int rung = std::max(bearable.substep > 0 ? rung_for(bearable.substep) : 0,
                            2 * level_for(double{usual_substep_} * least_substeps_, bearable.round));
  return {static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(std::min(rung, last_rung_))};
}

float Paces::damping(Pace pace) {
  const float stiffening = root_of_two_to(std::max(pace.rung - 2 * pace.level, 0));
  return std::min(stiffening * std::min(stiffening, tuning::slowest_relaxation), tuning::greatest_damping);
}

int Paces::substeps(Pace pace) const {
  const double wanted = std::ceil(round(pace.level) / (spring_substep(pace.rung) * nearly));
  return static_cast<int>(std::min<double>(std::max<double>(wanted, least_substeps_), most_substeps_ >> pace.level));
}

}  // namespace throng::detail
