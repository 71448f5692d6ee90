#pragma once

#include <throng/export.hpp>

namespace throng {
class World;
}  // namespace throng

namespace throng::detail {

class Spread;

THRONG_BEGIN_PRIVATE_EXPORT

/// While it lives, a rank is on its own with its part of a shared world: queries find only the bodies that it owns, and
/// it can read those, and set the states of the awake ones, with no exchange. It must neither add, remove nor step.
class RankAlone {
 public:
  explicit RankAlone(const World& world);
  RankAlone(const RankAlone&) = delete;
  RankAlone& operator=(const RankAlone&) = delete;
  ~RankAlone();

 private:
  const World& world_;
  Spread* spread_;
};

THRONG_END_EXPORT

}  // namespace throng::detail
