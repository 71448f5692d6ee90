// What tunes each contact method but the default one. docs/methods.md has their mathematics.
#pragma once

#include <cstdint>
#include <optional>

#include <throng/export.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

enum class FrictionModel : std::uint8_t {
  coulomb,   ///< Sticks or slides, by the materials' coefficients.
  constant,  ///< A fixed force, which never reverses the slip.
  none
};

/// How overlap is removed. Only the force of `partial` changes velocities.
enum class OverlapCorrection : std::uint8_t {
  split,      ///< Moves and turns both bodies, each as far as it would yield to a push.
  translate,  ///< Moves them, by their inverse masses.
  partial,    ///< Moves them by a fraction of that, and pushes with a penalty force.
  none
};

struct ClassicSettings {
  int iterations = 32;  ///< Rounds of impulses in a step, and of `split` or `translate`. From 1 to 10,000.
  FrictionModel friction = FrictionModel::coulomb;
  double friction_force = 1;  ///< N on each contact, for `FrictionModel::constant`.
  OverlapCorrection correction = OverlapCorrection::split;
  double angular_limit = 0.2;  ///< For `split`: a turn closes at most this share of its lever.
  double fraction = 0.2;       ///< For `partial`: of the overlap, in each step. From 0 to 1.
  double stiffness = 1000;     ///< N/m, for `partial`.
};

struct SequentialSettings {
  int iterations = 20;  ///< Sweeps over a group's contacts in a step. From 1 to 10,000.
};

struct MicroImpulseSettings {
  int iterations = 6;  ///< Rounds of impulses in each of the world's substeps. From 1 to 10,000.
};

/// Past either limit, a step throws a `StepError` and changes nothing.
struct LcpSettings {
  int friction_directions = 8;  ///< The corners of the polygon that stands for a cone of friction. Even, from 4 to 64.
  int max_points = 256;         ///< Of contact, in one connected group. The time grows with the cube. At most 2,048.
  int max_pivots = 200'000;     ///< For one group in one step.
};

struct PenaltySettings {
  /// N/m, of each contact point. Without it, each pair gets one that suits its mass and size.
  std::optional<double> stiffness{};
  double buffer = 0;        ///< m. The spring begins this far from the surface.
  int max_pieces = 10'000;  ///< A step that needs more throws a `StepError`, and changes nothing.
};

struct BarrierSettings {
  /// N m, of each contact point: its force times its gap. Without it, each pair gets one that suits its mass and size.
  std::optional<double> strength{};
  /// m, beyond which there is no force. Without it, a hundredth of the width of a pair's thinner body.
  /// With `unlimited` everything repels everything else, and a world may have at most 512 bodies.
  std::optional<double> reach{};
  int max_pieces = 10'000;  ///< A step that needs more throws a `StepError`, and changes nothing.
};

struct VertexImpulseSettings {
  int iterations = 4;  ///< Rounds of impulses in each substep, from 1 to 1,000.
  /// Restitution fades from full, at this many times `restitution_threshold`, to nothing at the threshold. At least 1.
  double fade_ratio = 3;
};

struct ShapeMatchingSettings {
  int iterations = 4;    ///< Rounds of colliding and fitting in each substep, from 1 to 1,000.
  double damping = 0.3;  ///< Of a soft body's wobble, as a share of the critical damping of a free point.
};

/// For `Stepping::bisection` and `Stepping::predictive`.
struct ImpactSearchSettings {
  double min_step = 1e-7;  ///< s. Impacts are timed to within it.
  int max_events = 16;     ///< In one step. After so many, the rest of it is taken as a fixed step.
};

THRONG_END_EXPORT

}  // namespace throng
