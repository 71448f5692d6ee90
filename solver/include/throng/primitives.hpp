// The shapes that a few numbers describe. Lengths are in metres.
#pragma once

#include <throng/export.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

struct Sphere {
  double radius = 0.5;
};

struct Box {
  Vec3d half_extents{0.5, 0.5, 0.5};
};

/// A segment along the body's y axis, grown by a radius.
struct Capsule {
  double radius = 0.25;
  double half_length = 0.25;
};

/// A mass that does not turn. With no radius it is a point, which has no volume and so needs a `mass`.
struct Particle {
  double radius = 0;
};

THRONG_END_EXPORT

}  // namespace throng
