// How tolerances follow the size of a body, so that grains behave like crates. Their values are in core/tuning.
#pragma once

#include "core/algebra.hpp"
#include "core/tuning/contacts.hpp"
#include "core/tuning/solver.hpp"
#include "soa/colliders.hpp"

namespace throng::detail {

/// 1 m/s for a body 1 m across. Falling speeds go with the root of a length, so in any crowd a body that is thrown up
/// at this speed rises by a twentieth of its width.
template <Lanes F>
F speed_scale(const F& size) {
  return sqrt(size + size);
}

/// The size that a speed scale was made from, to within rounding. Contacts keep only the scale.
template <Lanes F>
F size_for(const F& speed_scale) {
  return F(0.5F) * speed_scale * speed_scale;
}

/// How far ahead of a body at rest its contacts are made. A giant trembles little for its size, and must not pair with
/// all that is near.
template <Lanes F>
F rest_margin_of(const F& size) {
  return min(size, speed_scale(size)) * F(tuning::rest_margin);
}

/// The speed above which a pair bounces. `threshold` is the user's, in m/s, or negative if it follows size.
template <Lanes F>
F bounce_speed(float threshold, const F& speed_scale) {
  return threshold < 0 ? speed_scale * F(tuning::bounce_speed) : F(threshold);
}

/// Whether a shape turns about its length far more easily than end over end.
template <Lanes F>
Mask<F> is_slender(const Vec3<F>& half, const F& radius) {
  const F girth = (half.x + half.y + half.z - largest(half)) * F(0.5F) + radius;
  return length(half) > girth * F(tuning::slender_aspect);
}

/// A pair's weight in mass splitting: 1 if it will close, and less the further it stays apart. The weights set the
/// stiffness of all of a body's contacts, so a sudden change of them would keep a pile trembling.
template <Lanes F>
F pair_weight(const F& least_gap, const F& size) {
  return clamp(F(1) - least_gap / (F(2) * rest_margin_of(size)), F(tuning::least_pair_weight), F(1));
}

}  // namespace throng::detail
