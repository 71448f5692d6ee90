#include "solver/reports/overlap_shares.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>

namespace throng::detail {
namespace {

/// A whole number for each value of a byte.
using ByteBins = std::array<std::uint64_t, 256>;

ByteBins summed_over(const Team& team, const ByteBins& own) {
  return team.reduce(own, [](ByteBins sums, const ByteBins& more) {
    std::ranges::transform(sums, more, sums.begin(), std::plus{});
    return sums;
  });
}

/// The significands of each exponent add up exactly, as whole numbers.
double order_free_sum(const std::deque<float>& shares, const Team& team) {
  constexpr unsigned fraction_bits = 23;
  constexpr int exponent_bias = 127;
  ByteBins significands{};
  for (const float share : shares) {
    const auto bits = std::bit_cast<std::uint32_t>(share);
    // A subnormal has the scale of the exponent 1, and no leading 1.
    const std::uint32_t exponent = std::max(bits >> fraction_bits, 1U);
    significands[exponent] += bits - ((exponent - 1) << fraction_bits);
  }
  double sum = 0;
  int scale = -exponent_bias - int{fraction_bits};
  for (const std::uint64_t units : summed_over(team, significands))
    sum += std::ldexp(static_cast<double>(units), scale++);
  return sum;
}

/// The share that would be at `place` if all were sorted, by radix selection. Such floats are in the order of their
/// bits.
float share_at(std::uint64_t place, const std::deque<float>& shares, const Team& team) {
  std::uint32_t found = 0;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    ByteBins counts{};
    for (const float share : shares) {
      const std::uint32_t head = std::bit_cast<std::uint32_t>(share) >> shift;
      if (head >> 8U == found) ++counts[head & 0xFFU];
    }
    counts = summed_over(team, counts);
    std::uint32_t byte = 0;
    while (place >= counts[byte]) place -= counts[byte++];
    found = found << 8U | byte;
  }
  return std::bit_cast<float>(found);
}

}  // namespace

OverlapStatistics statistics_of_shares(const std::deque<float>& shares, const Team& team) {
  const std::size_t count = team.sum(shares.size());
  if (count == 0) return {};
  return {.mean = order_free_sum(shares, team) / static_cast<double>(count),
          .p99 = share_at(count * 99 / 100, shares, team),
          .max = team.most(shares.empty() ? 0 : std::ranges::max(shares))};
}

}  // namespace throng::detail
