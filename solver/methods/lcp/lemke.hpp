// Lemke's algorithm for the linear complementarity problem: find z >= 0 with w = M z + q >= 0 and z . w = 0.
//
// An artificial unknown lifts the negative rows to zero. Each pivot then raises the complement of the variable that
// last fell to zero, until the artificial one falls. Most rows of a contact problem stay slack, so only the block of M
// that joins the positive unknowns to the tight rows is inverted, and M itself is never formed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "soa/column.hpp"

namespace throng::detail {

/// M, known by its products. Its entries should be of order 1.
class LcpMatrix {
 public:
  virtual void multiply(std::span<const double> z, std::span<double> product) = 0;
  virtual void multiply_transposed(std::span<const double> z, std::span<double> product) = 0;

 protected:
  LcpMatrix() = default;
  LcpMatrix(const LcpMatrix&) = default;
  LcpMatrix(LcpMatrix&&) = default;
  LcpMatrix& operator=(const LcpMatrix&) = default;
  LcpMatrix& operator=(LcpMatrix&&) = default;
  ~LcpMatrix() = default;
};

struct Lcp {
  LcpMatrix* matrix;
  std::span<const double> q;
  std::span<const double> cover;  ///< What the artificial unknown adds to each row. Positive wherever q is negative.
  /// Added to the diagonal of the covered rows while pivoting, so that redundant rows make no basis singular. The
  /// answer is then corrected toward that of M itself.
  double softness;
};

/// Between 1 and 2, with no pattern that a symmetric scene could share.
double irregular(std::uint64_t number);

/// It keeps its memory from one problem to the next.
class Lemke {
 public:
  struct Outcome {
    /// The greatest |min(z, w)|, as a share of the greatest -q. Infinite if the pivots ran out or found no solution.
    double error;
    int pivots;
  };

  Outcome solve(const Lcp& problem, int max_pivots, std::span<double> z);

  auto columns() {
    return std::tie(basic_, values_, tie_breakers_, rates_, ties_, unknowns_, tight_rows_, inverse_, pivot_column_,
                    pivot_row_, probe_, product_);
  }

 private:
  /// Which of a row's two variables is in the basis, and so may be positive.
  enum class Basic : std::uint8_t { w, z, neither };

  struct Variable {
    std::uint32_t row;  ///< The artificial unknown has the row after the last.
    bool is_z;
  };

  void start(double unit);
  void find_rates(Variable entering);
  void spread_rates(Variable entering);
  [[nodiscard]] std::optional<std::uint32_t> first_to_fall();
  void list_ties();
  void advance(Variable entering, std::uint32_t leaving);
  void find_pivot_row(Variable leaving);
  void exchange(Variable entering, Variable leaving, double pivot);
  void make_room();
  double finish(double unit, std::span<double> z);
  double measure(bool soft, std::span<double> z);

  [[nodiscard]] double softness(std::uint32_t row) const {
    return row < size() && problem_.cover[row] > 0 ? problem_.softness : 0;
  }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(problem_.q.size()); }

  Lcp problem_{};

  // By row, for its basic variable.
  Column<Basic> basic_;
  Column<double> values_;
  Column<double> tie_breakers_;  ///< What an infinitesimal, irregular rise of q would add to the value.
  Column<double> rates_;         ///< Of the value, as the entering variable rises.
  double least_rate_ = 0;        ///< A smaller one may be rounding.
  Column<std::uint32_t> ties_;

  // The inverse block: how each basic z changes with each tight row's w.
  Column<std::uint32_t> unknowns_, tight_rows_;
  Column<double> inverse_;
  std::size_t stride_ = 0;
  Column<double> pivot_column_, pivot_row_;

  Column<double> probe_;  ///< A z to multiply by. All zero between uses.
  Column<double> product_;
};

}  // namespace throng::detail
