#include "solver/bodies/drives.hpp"

#include <cmath>
#include <numbers>

#include "core/tuning/processes.hpp"

namespace throng::detail {
namespace {

constexpr double full_circle = 2 * std::numbers::pi;

/// By its Taylor series, since libm's sine differs from platform to platform.
double sine_of_turns(double turns) {
  const double angle = full_circle * (turns - std::round(turns));
  double series = 1;
  for (int order = 30; order > 0; order -= 2) series = 1 - angle * angle / (order * (order + 1)) * series;
  return angle * series;
}

double turns_of(const Shake& shake, double time) { return shake.frequency * (time - shake.during.from); }

}  // namespace

Vec3d shift_of(const Shake& shake, double time) { return shake.amplitude * sine_of_turns(turns_of(shake, time)); }

Vec3d velocity_of(const Shake& shake, double time) {
  return shake.amplitude * (full_circle * shake.frequency * sine_of_turns(turns_of(shake, time) + 0.25));
}

float Mover::longest_round() const {
  return shake ? static_cast<float>(1 / (tuning::rounds_per_shake * shake->frequency)) : 0;
}

void Mover::widen(Collider<float>& collider, double time, double dt) const {
  if (shake) {
    // It strays from the chord of its path by at most a·dt²/8.
    const Vec3d chord = (shift_of(*shake, time + dt) - shift_of(*shake, time)) / dt;
    const double angle = full_circle * shake->frequency * dt;
    collider.velocity += cast<float>(chord - velocity_of(*shake, time));
    collider.margin += static_cast<float>(length(shake->amplitude) * min(angle * angle / 8, 2.0));
  }
  if (press) collider.margin += static_cast<float>((press->speed + length(collider.velocity)) * dt);
}

}  // namespace throng::detail
