// Contacts keep their arms and normals for a whole round. Two small turns of each body choose the pose that those are
// taken from, and kernels/averaged/patch_attitude.hpp corrects the contacts for them.
//
// The *lead* is half of the turn that a body is expected to make. Arms from the start of the round would lag, and a
// restoring moment that lags feeds a swing: a plank on a log would rock ever higher.
//
// The *lean* is what a body at rest has turned because its contacts are soft. A rigid stack would not lean, and so gain
// no toppling moment, while a soft one buckles. So the arms of faces leave the lean out. The idea is that of contact
// recycling in Erin Catto's Box3D.
#pragma once

#include "core/target.hpp"
#include "kernels/bodies/body_rows.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/common/contact_laws.hpp"

namespace throng::detail::THRONG_TARGET {

inline Vec3<Floats> lead_of(const BodyRun& run, std::uint32_t row, const StepTerms& terms) {
  const Vec3<Floats> lead = read(run.bodies.spin, row) * static_cast<float>(0.5 * terms.dt);
  const Floats reach = reach_at(run, row);
  const Floats limit = size_at(run, row) * tuning::greatest_lead / max(reach, Floats(tiny));
  return select(read(run.bodies.inverse_mass, row) > 0.0F && reach > 0.0F,
                lead * shortening(dot(lead, lead), min(limit, Floats(tuning::greatest_lead))), {});
}

[[gnu::flatten]] inline void make_attitudes(const BodyRun& run, const StepTerms& terms, Attitude<float>* attitudes) {
  for_each_row(run.count, [&](std::uint32_t /*block*/, int /*lane*/, std::uint32_t row) {
    store_rows(attitudes + row, Attitude<Floats>{lead_of(run, row, terms), 0.0F, read(run.pace.lean, row), 0.0F});
  });
}

inline void advance_lean(const BodyRun& run, std::uint32_t row, const BodyMotion<Floats>& motion) {
  const Vec3<Floats> lean = read(run.pace.lean, row) + motion.turn;
  const Floats reach = reach_at(run, row);
  const Bools rests = motion.inverse_mass > 0.0F && reach > 0.0F &&

                      length(motion.spin) * reach < speed_scale(size_at(run, row)) * tuning::leaning_speed;
  write(run.pace.lean, row, select(rests, lean * shortening(dot(lean, lean), Floats(tuning::greatest_lean)), {}));
}

}  // namespace throng::detail::THRONG_TARGET
