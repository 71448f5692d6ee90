// Impacts on bodies that have joints or locks. A limb does not take a blow as if it were free.
//
// The bodies near the impact, their joints' locked axes and the points that hit make one small rigid problem, with the
// matrix J M⁻¹ Jᵀ. Eliminating the joints' rows leaves the response of the whole mechanism at the points. Those are
// then solved as impact_solver.hpp solves any others, and the joints' impulses follow from theirs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "solver/averaged/impact.hpp"
#include "solver/joints/joint_solver.hpp"

namespace throng::detail {

class LinkImpacts {
 public:
  /// Solves the groups of impacts that need it, and changes their bodies. Moves them to the end of `impacts`, and
  /// returns the number of the others, which keep their order.
  std::size_t solve(std::span<Impact*> impacts, JointSolver& links, SolverState& state, float substep);

 private:
  struct Entry {
    std::uint32_t assembly;
    Impact* impact;
  };

  /// An impulse of 1 along a locked axis, or along one of the three of a point.
  struct Row {
    std::uint32_t a, b;
    Screw<double> on_a, on_b;         ///< About each one's centre.
    const RoundJoints::Joint* joint;  ///< Null for a lock or a point.
    Screw<double> reaction;           ///< About a's anchor.
    double bias = 0;                  ///< Added to its velocity.
  };

  struct Point {
    Impact* impact;
    Impact::Point* point;
    double target;  ///< The velocity that it must at least have along its normal.
  };

  [[nodiscard]] std::optional<std::uint32_t> assembly_struck_by(std::span<Impact* const> group) const;
  void solve_together(std::span<const Entry> entries);
  void gather_assembly(std::span<const Entry> entries);
  void add_joint_rows(const RoundJoints::Joint& joint);
  void add_lock_rows(std::uint32_t body);
  void add_point_rows(Impact& impact);
  [[nodiscard]] Screw<double> response_to(const Screw<double>& impulse, std::uint32_t body) const;
  void eliminate();
  [[nodiscard]] double speed_along(const Row& row) const;
  [[nodiscard]] double velocity_along(std::size_t row) const;
  double relax(std::size_t index);
  void converge(double tolerance);
  void find_point_impulses();
  void find_joint_impulses();
  /// Calls `visit(joint, its reaction)`.
  template <class Visit>
  void for_each_reaction(Visit visit) const;
  [[nodiscard]] double& at(std::size_t row, std::size_t column) { return matrix_[row * rows_.size() + column]; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const { return matrix_[row * rows_.size() + column]; }

  JointSolver* links_ = nullptr;
  SolverState* state_ = nullptr;
  float substep_ = 0;

  Column<Entry> entries_;
  Column<std::uint32_t> bodies_, neighbouring_rows_;
  Column<const RoundJoints::Joint*> joints_;
  Column<Row> rows_;
  std::size_t held_rows_ = 0;  ///< Those of joints and locks, which come first.
  Column<Point> points_;
  Column<double> matrix_;      ///< Its upper triangle; and after `eliminate`, all of the points' part.
  Column<double> floors_;      ///< By row: the response below which it counts as held by the others.
  Column<double> velocities_;  ///< By row, once the earlier rows of joints and locks have none.
  Column<double> impulses_;
};

}  // namespace throng::detail
