#pragma once

#include <deque>

#include <throng/report.hpp>

#include "solver/support/team.hpp"

namespace throng::detail {

/// Of the shares of all ranks, none of them negative. Neither their order nor which rank has them changes a bit.
OverlapStatistics statistics_of_shares(const std::deque<float>& shares, const Team& team);

}  // namespace throng::detail
