#include "bench/viewer/screen.hpp"

#include <gtest/gtest.h>

namespace throng::viewer {
namespace {

TEST(Screen, TheWindowGrowsWithTheDesktopAsFarAsItFits) {
  EXPECT_EQ(window_size_for(1, {1920, 1080}), usual_size);
  EXPECT_EQ(window_size_for(1.5, {3840, 2160}), (Size{1920, 1200}));
  EXPECT_EQ(window_size_for(1.5, {1920, 1080}), (Size{1728, 972}));
}

TEST(Screen, ThePanelsGrowWithTheDesktopAsFarAsTheWindowHasRoom) {
  EXPECT_EQ(panel_scale_for(1, {3840, 2160}), 1);
  EXPECT_EQ(panel_scale_for(1.5, {1920, 1200}), 1.5);
  EXPECT_EQ(panel_scale_for(2, {1440, 1200}), 1.25);
  EXPECT_EQ(panel_scale_for(2, {3000, 900}), 1.25);
  EXPECT_EQ(panel_scale_for(2, {320, 240}), 1);
}

}  // namespace
}  // namespace throng::viewer
