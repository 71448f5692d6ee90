// The scratch memory of a step. Nothing in it outlasts the step, so one world may follow another in it.
#pragma once

#include <cstddef>
#include <memory>

#include "solver/broad_phase/broad_phase.hpp"
#include "solver/continuous/field_particles.hpp"
#include "solver/continuous/motion_clamping.hpp"
#include "solver/joints/joint_solver.hpp"
#include "solver/methods/registry.hpp"
#include "solver/narrow_phase/narrow_phase.hpp"
#include "solver/step/paced_step.hpp"
#include "solver/support/per_worker.hpp"

namespace throng::detail {

struct Workspace {
  Column<std::byte> scratch_memory;  ///< For `Machine::scratch`.
  BroadPhase::Scratch broad_phase;
  PerWorker<NarrowPhase> narrow_phases;
  /// It has no state of its own, unlike some other methods.
  std::unique_ptr<ContactMethod> averaged_method = make_averaged_method();
  JointSolver joint_solver;
  MotionClamping motion_clamping;
  FieldParticles field_particles;
  TouchBuffer gauged_touches;
  PacedStep paced_step;
};

}  // namespace throng::detail
