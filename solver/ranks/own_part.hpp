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
class OwnPart {
 public:
  explicit OwnPart(const World& world);
  OwnPart(const OwnPart&) = delete;
  OwnPart& operator=(const OwnPart&) = delete;
  ~OwnPart();

 private:
  const World& world_;
  Spread* spread_;
};

THRONG_END_EXPORT

}  // namespace throng::detail
