#include "solver/support/team.hpp"

#include <new>
#include <numeric>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <throng/error.hpp>

#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

using detail::Team;

TEST(Team, PoolsInTheOrderOfTheRanks) {
  on_ranks(4, [](Ranks& ranks) {
    const Team team(&ranks);
    std::vector<std::size_t> items(team.rank(), team.rank());
    team.pool(items);
    EXPECT_THAT(items, testing::ElementsAre(1, 2, 2, 3, 3, 3));
    EXPECT_EQ(team.sum(team.rank()), 6U);
    EXPECT_EQ(team.first(team.rank() >= 2 ? std::optional(team.rank()) : std::nullopt), 2U);
  });
}

TEST(Team, ARelayRoundsAsOneProcessDoes) {
  const std::vector<float> terms{1e8F, 3, -1e8F, 3};
  on_ranks(4, [&](Ranks& ranks) {
    float total = 0;
    Team(&ranks).relay(total, [&](float& so_far) { so_far += terms[ranks.rank()]; });
    EXPECT_EQ(total, std::accumulate(terms.begin(), terms.end(), 0.0F));
  });
}

TEST(Team, PartsWorkSideBySideForDifferentLengths) {
  on_ranks(5, [](Ranks& ranks) {
    const Team team(&ranks);
    const std::size_t first = team.rank() / 2 * 2;
    for (std::size_t turn = 0; team.rank() < 4 && turn < 1 + 3 * first; ++turn)
      EXPECT_EQ(team.part(first, first + 2).sum(team.rank()), 2 * first + 1);
    team.wait_for_parts();
    EXPECT_EQ(team.sum(1), 5);
  });
}

TEST(Team, AnErrorOnOneRankReachesAllWhereverTheyAre) {
  for (int calls_before = 0; calls_before <= 3; ++calls_before) {
    on_ranks(3, [&](Ranks& ranks) {
      const Team team(&ranks);
      const auto work = [&] {
        for (int call = 0; call <= 3; ++call) {
          if (team.rank() == 1 && call == calls_before) throw InputError("file", "is bad", 7);
          // An error of the outer call must not be taken for one of the inner.
          if (call < 3) team.together([&] { static_cast<void>(team.sum(1)); });
        }
      };
      try {
        team.together(work);
        ADD_FAILURE();
      } catch (const InputError& error) {
        EXPECT_EQ(std::string(error.what()) + "|" + error.problem(), "file: is bad|is bad");
        EXPECT_EQ(error.row(), 7U);
      }
      EXPECT_EQ(team.sum(1), 3);
    });
  }
}

TEST(Team, OfSeveralErrorsTheFirstRanksCounts) {
  on_ranks(3, [](Ranks& ranks) {
    const auto work = [&] {
      if (ranks.rank() == 1) throw std::bad_alloc();
      if (ranks.rank() == 2) throw StepError("later");
    };
    EXPECT_THROW(Team(&ranks).together(work), std::bad_alloc);
  });
}

}  // namespace
}  // namespace throng::test
