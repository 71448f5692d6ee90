// The columns of the body table, named once for both the table that owns them and the kernels that point into them.
#pragma once

#include <cstdint>

#include <throng/ids.hpp>
#include <throng/math.hpp>

namespace throng::detail {

template <class T>
using Pointer = T*;

/// A force and a torque, or an impulse and an angular impulse.
template <class T>
struct Wrench {
  Vec3<T> linear, angular;
};

/// `Of<float>` is one column of floats.
template <template <class> class Of>
struct BodyFields {
  Vec3<Of<double>> position, velocity;
  Quat<Of<float>> orientation{{}, {}, {}, {}};
  Vec3<Of<float>> angular_momentum;  ///< What a dynamic body carries; its spin follows from it.
  Vec3<Of<float>> spin;

  // A simple shape is a box of half extents `half`, grown by `radius`. Any other lies inside that box.
  Vec3<Of<float>> half;
  Of<float> radius;

  // Zero for a body that contacts do not move, or do not turn.
  Of<float> inverse_mass;
  Vec3<Of<float>> inverse_inertia;
};

/// What `half` and `radius` do not tell of a shape. These columns exist only once some body has a `Geometry`.
template <template <class> class Of>
struct FormFields {
  Of<float> size, reach;
  Quat<Of<float>> principal_axes{{}, {}, {}, {}};
};

/// What decides when a body may sleep. These columns exist only once a step has allowed sleep.
template <template <class> class Of>
struct SleepFields {
  Of<float> still_time;         ///< How long it has been slow.
  Of<float> calm_time;          ///< How long it has been still, or a rattler.
  Vec3<Of<float>> calm_travel;  ///< How far it has got in that time.
  Of<float> steady_time;        ///< How long its acceleration has kept one direction.
  Vec3<Of<float>> last_change;  ///< Of velocity, in the last step.
  Wrench<Of<float>> drift;      ///< Its velocity and spin, averaged over the last few steps.
};

/// What the averaged method remembers of a body. solver/step/pace.hpp explains the first two.
template <template <class> class Of>
struct PaceFields {
  Of<float> longest_round, longest_substep;  ///< In seconds. 0 sets no limit.
  Of<float> calm_swings;                     ///< For how long its overlap has been well under the tolerance.
  Of<float> glided_angle;                    ///< How far its path has turned since it last flew or was struck.
  Vec3<Of<float>> lean;                      ///< How far it has turned since it last really moved.
};

/// Columns that exist only once some body has needed one of them.
template <template <class> class Of>
struct LoadFields {
  Wrench<Of<float>> next_step, steady;       ///< In world axes.
  Wrench<Of<float>> steady_in_body, thrust;  ///< In body axes.
  Of<float> linear_damping, angular_damping;
  Of<float> gravity_scale;
};

/// A run of rows, as a kernel sees it. Every column may be read up to the end of the run's last block.
struct BodyRun {
  BodyFields<Pointer> bodies;
  LoadFields<Pointer> loads;
  SleepFields<Pointer> sleep_timers;
  FormFields<Pointer> forms;
  PaceFields<Pointer> pace;
  const MaterialId* materials;
  bool has_loads, has_forms;
  std::uint32_t count;
};

}  // namespace throng::detail
