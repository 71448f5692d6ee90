// The averaged solver on its own, over spans, for those who bring their own collision detection and keep their own
// poses. It is the one that `World` runs: threaded, vectorised, and the same bits on every instruction set and thread
// count. Everything is in world axes. Spans marked optional may be empty.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <throng/columns.hpp>
#include <throng/error.hpp>
#include <throng/export.hpp>
#include <throng/isa.hpp>
#include <throng/material.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

struct SolverSettings {
  Vec3d gravity{0, -9.81, 0};                   ///< m/s^2
  int substeps = 12;                            ///< From 1 to 10,000.
  double restitution_threshold = follows_size;  ///< m/s. Slower impacts do not bounce.
  double body_size = 1;                         ///< m across a typical body, which tolerances follow.
  int threads = 0;                              ///< 0 for one on each core.
  Isa isa = Isa::automatic;
};

/// One row for each body. Large problems run up to twice as fast if neighbours lie in nearby rows.
struct SolverBodies {
  std::span<const float> inverse_masses{};   ///< 1/kg. A body with 0 keeps its velocity and spin.
  Sym3Span<const float> inverse_inertias{};  ///< 1/(kg m^2), about the centre of mass
  Vec3Span<float> velocities{};              ///< Read and written.
  Vec3Span<float> spins{};                   ///< Read and written.
  Vec3Span<float> travels{};                 ///< Written, optional: add it to the position.
  Vec3Span<float> turns{};  ///< Written, optional: a rotation vector, to apply on the left of the orientation.
};

/// One row for each point. Up to four consecutive rows with the same bodies and normal are solved as one pair, with the
/// first row's coefficients; stacks need that to stand firm.
struct SolverContacts {
  /// As `b`, something that stands still.
  static constexpr std::uint32_t scenery = UINT32_MAX;

  std::span<const std::uint32_t> a{}, b{};  ///< Rows of the bodies.
  Vec3Span<const float> normals{};          ///< Unit length, from b to a.
  Vec3Span<const float> arms_a{};           ///< m, from the centre of mass to the point
  Vec3Span<const float> arms_b{};           ///< Optional if every b is scenery.
  std::span<const float> gaps{};            ///< m, negative in overlap. List points that may close in the step too.
  std::span<const float> static_friction{}, dynamic_friction{};  ///< Optional together.
  std::span<const float> restitutions{};                         ///< Optional.
  /// Read and written, optional: the load on a, in N, at the start and the end of the step. Keep it with each point
  /// from step to step, starting from zero, or stacks will sag.
  Vec3Span<float> forces{};
  Vec3Span<float> impulses{};  ///< Written, optional: N s on a over the step.
};

class ContactSolver {
 public:
  explicit ContactSolver(const SolverSettings& settings = {});
  ContactSolver(const ContactSolver&) = delete;
  ContactSolver(ContactSolver&& other) noexcept;
  ContactSolver& operator=(const ContactSolver&) = delete;
  ContactSolver& operator=(ContactSolver&& other) noexcept;
  ~ContactSolver();

  /// Advances the velocities by a positive `dt`. The solver keeps nothing between calls but memory to reuse.
  /// If it throws `InputError`, it has written nothing.
  void solve(double dt, const SolverBodies& bodies, const SolverContacts& contacts);

 private:
  class Workspace;
  std::unique_ptr<Workspace> workspace_;
};

THRONG_END_EXPORT

}  // namespace throng
