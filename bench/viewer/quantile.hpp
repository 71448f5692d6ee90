#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace throng::viewer {

/// The value under which `share` of `value_at(0)` to `value_at(count - 1)` lie, by a sample of a few thousand.
template <class ValueAt>
double quantile(std::size_t count, double share, ValueAt value_at) {
  if (count == 0) return 0;
  std::vector<double> sample(std::min<std::size_t>(count, 4093));
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = value_at(i * count / sample.size());
  const auto found = sample.begin() + std::lround(share * static_cast<double>(sample.size() - 1));
  std::ranges::nth_element(sample, found);
  return *found;
}

}  // namespace throng::viewer
