// The particle rule: a particle that ends a step inside a field is moved to the surface, and rebounds.
//
//     x ← x − φ·n
//     if vn < 0:  vt ← vt·max(0, 1 − μ(1 + e)·|vn|/|vt|),  vn ← −e·vn
//
// Here vn is what it was at the surface. With the speed gained below it, an elastic particle would climb.
#pragma once

#include "kernels/collision/fields/paths.hpp"
#include "kernels/collision/fields/sample.hpp"
#include "kernels/common/contact_laws.hpp"

namespace throng::detail::THRONG_TARGET {

/// Where a path first enters a field.
struct Entry {
  Bools happens;
  Vec3<Floats> offset;
  Sample surface;
};

/// By sphere tracing, with a least stride.
inline Entry find_entry(const FieldStep& step, const FieldPath<Floats>& path, Floats clearance_at_end) {
  const FieldRows& field = *step.field;
  const Floats speed = top_speed(step, path);
  const Floats travel = speed * step.dt;
  const Floats reach = travel * tuning::particle_reach;  // A grid may overstate a distance.
  Bools going = clearance_at_end < reach;
  Entry entry{no_lanes(), {}, {}};
  if (!any(going)) return entry;

  PathPoint<Floats> now = follow(step, path, Floats(0), {});
  Sample seen = sample(field, 0, now.position);
  // A particle that rests on the surface has sunk a little into its contact, and that is no entry.
  const Floats depth = select(lies_on_surface(seen.distance, field.noise), Floats(tuning::lying_depth),
                              Floats(tuning::lying_height / 16)) +
                       field.noise;
  const Floats least_stride = max(travel * tuning::least_particle_stride, Floats(tuning::thinnest_wall));
  going = going && seen.distance > -depth && seen.distance + clearance_at_end < reach;
  for (int stride = 0; stride < tuning::most_particle_strides && any(going); ++stride) {
    const Floats to_plane = (seen.distance + depth + depth) / max(-dot(now.velocity, seen.normal), Floats(tiny));
    const Floats safe = max(seen.distance + tuning::thinnest_wall, least_stride) / max(speed, Floats(tiny));
    const Floats time = min(now.time + min(to_plane, safe), Floats(step.dt));
    now = follow(step, path, time, path.velocity * time);
    seen = sample(field, 0, now.position);
    const Bools enters = going && seen.distance < -depth;
    entry = {entry.happens || enters, select(enters, now.position.offset, entry.offset),
             select(enters, seen, entry.surface)};
    going = going && !enters && time < step.dt;
  }
  return entry;
}

/// Takes off the closing speed that forces have added since a particle passed the surface.
inline Vec3<Floats> at_surface(const Vec3<Floats>& velocity, const Vec3<Floats>& acceleration, const Sample& seen) {
  const Floats closing = max(-dot(velocity, seen.normal), Floats(0));
  const Floats gain = max(2.0F * dot(acceleration, seen.normal) * seen.distance, Floats(0));
  const Floats then = sqrt(max(closing * closing - gain, Floats(0)));
  return select(gain > 0.0F, velocity + seen.normal * (closing - then), velocity);
}

/// Applies the particle rule, and returns the lanes that it changed.
inline Bools keep_out(const FieldStep& step, FieldParticle<Floats>& particle) {
  const PathPoint<Floats> end = follow(step, particle.path, Floats(step.dt), particle.path.velocity * step.dt);
  SplitPoint<Floats> position = end.position;
  Sample seen = sample(*step.field, 0, position);

  // A particle that has gone through a wall, or is now nearer to its far side, goes back to where it went in.
  const Entry entry = find_entry(step, particle.path, seen.distance);
  const Floats depth = dot(entry.offset - position.offset, entry.surface.normal) - entry.surface.distance;
  const Bools same_side = seen.distance < 0.0F && dot(seen.normal, entry.surface.normal) > tuning::same_side_cosine &&
                          abs(depth + seen.distance) < depth * 0.5F;
  position.offset = select(entry.happens && !same_side, entry.offset, position.offset);
  seen = select(entry.happens && !same_side, entry.surface, seen);
  Bools changed = seen.distance < 0.0F;
  // A particle that lies on the surface is held by its contact. Lifted out of that, it could not come to rest.
  if (const Bools shallow = changed && lies_on_surface(seen.distance, step.field->noise); any(shallow)) {
    const Floats at_start = sample(*step.field, 0, particle.path.start).distance;
    changed = changed && !(shallow && !entry.happens && lies_on_surface(at_start, step.field->noise));
  }
  if (!any(changed)) return changed;

  const Vec3<Floats> before =
      rotate(conjugate(end.to_start), particle.velocity) - cross(broadcast(step.spin), position.base + position.offset);
  Vec3<Floats> velocity = before;
  Vec3<Floats> last_normal;
  Bools inside = changed;
  for (int projection = 0; projection < tuning::most_particle_projections && any(inside); ++projection) {
    // In a sharp crease, leaving one wall along its normal would only enter the last one again.
    const Floats cosine = dot(seen.normal, last_normal);
    const Floats lean = select(cosine < 0.0F && cosine > -tuning::opposed_walls_cosine, cosine, Floats(0));
    const Vec3<Floats> way = (seen.normal - last_normal * lean) / (1.0F - lean * lean);
    position.offset = select(inside, position.offset + way * (particle.radius - seen.distance), position.offset);
    const Vec3<Floats> arrival = at_surface(velocity, rotate(conjugate(end.to_start), particle.acceleration), seen);
    velocity =
        select(inside, particle_rebound(arrival, seen.normal, particle.friction, particle.restitution), velocity);
    last_normal = seen.normal;
    seen = sample(*step.field, 0, position);
    inside = inside && seen.distance < -step.field->noise;
  }
  // Between two solids that abut, projection goes to and fro.
  position.offset =
      select(inside && entry.happens, entry.offset - entry.surface.normal * entry.surface.distance, position.offset);
  particle.shift = rotate(end.to_start, position.offset - end.position.offset);
  particle.velocity_change = rotate(end.to_start, velocity - before);
  return changed;
}

}  // namespace throng::detail::THRONG_TARGET
