// Solves simultaneous impacts as a small rigid problem of their own, with the kernels of the averaged pass.
//
// First it finds the impulses that would stop every point, then applies 1 + e times them. Asking outright for each
// point to leave at e times its speed can add energy. With friction it then solves once more, for the normal
// velocities that this gave, since slip does not bounce. Last, a group that would still gain energy is scaled back.
//
// Which groups are solved together depends on the ranks, so it must change no bit of any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "kernels/averaged/averaged.hpp"
#include "solver/averaged/impact.hpp"

namespace throng::detail {

class ImpactSolver {
 public:
  static constexpr std::uint32_t no_place = UINT32_MAX;

  /// Solves whole groups and changes their bodies. It uses `place_of_body` for those bodies, and leaves it as it was.
  void solve(std::span<Impact* const> impacts, SolverState& state, std::uint32_t* place_of_body, float substep,
             const AveragedKernels& kernels);

  auto columns() {
    return std::tie(alike_, links_, groups_, last_impulses_, motions_, masses_, predictions_, last_predictions_,
                    plain_predictions_, sums_, contacts_);
  }

 private:
  /// Where an impact lies in the small problem.
  struct Link {
    std::uint32_t a, b;
    int points;
    std::size_t index;  ///< In the list for so many points.
  };

  /// Impacts that share bodies. Each stops on its own terms, whatever others are solved in the same blocks.
  struct Group {
    std::size_t first, count;
    std::uint32_t first_body, last_body;
    float tolerance;
    int most_passes;
    bool done;
  };

  void solve_alike(std::span<Impact* const> impacts, SolverState& state, std::uint32_t* place_of_body, float substep,
                   const AveragedKernels& kernels);
  void find_groups(std::span<Impact* const> impacts);
  [[nodiscard]] bool has_converged(const Group& group) const;
  void copy_bodies(std::span<Impact* const> impacts, const SolverState& state, std::uint32_t* place_of_body);
  [[nodiscard]] std::uint32_t ground() const {
    return static_cast<std::uint32_t>(blocks_for(body_count_) * block_size);
  }
  void make_room(std::span<Impact* const> impacts, const Group& group, int batch_points);
  void copy_contact(const Impact& impact, Link& link, float substep);
  void copy_contacts(std::span<Impact* const> impacts, float substep);
  void predict(const AveragedKernels& kernels);
  void converge(std::span<Impact* const> impacts, const PassTerms& terms, const AveragedKernels& kernels);
  void accelerate(int pass);
  void rebound(std::span<Impact* const> impacts, const PassTerms& terms, const AveragedKernels& kernels);
  template <class Visit>
  void for_each_point(std::span<Impact* const> impacts, Visit visit, std::size_t first_link = 0);
  [[nodiscard]] float safe_share(std::span<Impact* const> group, const Link* links) const;

  std::uint32_t body_count_ = 0;
  Column<Impact*> alike_;
  Column<Link> links_;
  Column<Group> groups_;
  Column<BodyMotion<Pack>> motions_;
  Column<SplitMass<float>> masses_;
  Column<Prediction<float>> predictions_, last_predictions_;
  // What the last pass gave, before it was accelerated.
  Column<Prediction<float>> plain_predictions_;
  Column<Vec3<Pack>> last_impulses_;
  Column<ImpulseSum<float>> sums_;
  ContactTable contacts_;
};

}  // namespace throng::detail
