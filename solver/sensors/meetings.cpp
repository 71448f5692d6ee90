#include "solver/sensors/meetings.hpp"

#include <algorithm>
#include <utility>

#include "core/tuning/sweeps.hpp"
#include "solver/queries/query_target.hpp"

namespace throng::detail {
namespace {

QueryTarget target_in(const BodyTable& bodies, std::uint32_t row) {
  QueryTarget target{};
  target.read(bodies, row);
  return target;
}

bool may_meet_at(const Meeting& pair, const Vec3d& shift) {
  const BodyTable& bodies = pair.population.bodies;
  const PeriodicCell& cell = pair.population.cell;
  return !(is_scenery(bodies.tag[pair.sensor].kind()) && is_scenery(bodies.tag[pair.body].kind())) &&
         cell.repeats(bodies, pair.sensor, shift) && cell.repeats(bodies, pair.body, shift);
}

/// The part of a leg between two times.
Leg cut_leg(const Leg& leg, double start, double end) {
  if (start <= leg.start && end >= leg.end) return leg;
  const double before = (start - leg.start) / (leg.end - leg.start);
  const double share = (end - start) / (leg.end - leg.start);
  return {leg.body,
          start,
          end,
          leg.from + leg.travel * before,
          leg.travel * share,
          leg.orientation_at(before),
          leg.turn * static_cast<float>(share),
          leg.error};
}

Placement placement_on(const Leg& leg, double share) {
  return Placement::of(leg.from + leg.travel * share, cast<double>(leg.orientation_at(share)));
}

/// One of the two is swept at the other, in the other's frame, in slices that each have one orientation.
struct SlicedSweep {
  PlacedShape moving, still;
  Leg of_moving, of_still;
  double reach;  ///< Of the core of the moving one.

  /// How far any point may be from where a slice has it.
  [[nodiscard]] double error(int slices) const {
    const double frame_turn = length(of_still.turn) / static_cast<double>(slices);
    const double own_turn = length(of_moving.turn) / static_cast<double>(slices);
    const double travel = length(of_moving.travel - of_still.travel);
    const double distance = length(of_moving.from - of_still.from) + travel;
    // In a frame that turns, a straight path is a curve, and a slice takes its chord.
    const double sag = frame_turn * (frame_turn * distance / 8 + travel / (4 * slices));
    return (own_turn + frame_turn) * reach / 2 + sag + of_moving.error + of_still.error;
  }

  [[nodiscard]] Placement seen_at(double share) const {
    return placement_on(of_still, share).to_local(placement_on(of_moving, share));
  }

  [[nodiscard]] bool touches(double size, const KernelTable& kernels) {
    int slices = 1;
    const double allowed = max(tuning::slice_error * size, 2.0 * (of_moving.error + of_still.error));
    while (slices < tuning::most_slices && error(slices) > allowed) slices *= 2;
    const double margin = error(slices);
    still.place = {};
    bool found = false;
    for (int slice = 0; slice < slices && !found; ++slice) {
      const auto share = [&](double part) { return (slice + part) / slices; };
      moving.place = {seen_at(share(0)).position, seen_at(share(0.5)).axes};
      const auto [distance, direction] = clearance_of(seen_at(share(1)).position - moving.place.position);
      moving.for_each_convex(
          [&, way = distance > 0 ? direction : Vec3d{0, 1, 0}, far = distance](const PlacedConvex& part) {
            // Thinned by the error, it lies within the true shape at all times.
            const double thinning = margin / max(part.shape.inner_radius(), tuning::least_swept_radius);
            const Convex thin = part.shape.thinned(clamp(thinning, tuning::sweep_thinning, tuning::most_thinning));
            found = found || still.swept_by({{thin, part.place}, way, far}, kernels).has_value();
          });
    }
    return found;
  }
};

}  // namespace

Aabb<double> bounds_on(const Leg& leg, const BodyTable& bodies, std::uint32_t row) {
  const Tag tag = bodies.tag[row];
  const double reach = core_reach(bodies, row);
  Aabb<double> box = Aabb<double>::cube({}, reach);
  // A dynamic body tumbles by more than its turn tells.
  if (tag.kind() != ShapeKind::sphere && (leg.turn == Vec3f{} || !tag.dynamic())) {
    const Frame<double> axes = frame_of(normalized(cast<double>(leg.orientation)));
    Aabb<double> own = Aabb<double>::around({}, cast<double>(get(bodies.half, row)));
    if (is_scenery(tag.kind()) && largest(own.high) < boundless)
      own = Aabb<double>::around(bodies.geometry[row]->middle, bodies.geometry[row]->half_about_middle);
    box = box.intersection(Aabb<double>::around(axes.to_world(own.centre()), abs(axes).to_world(own.half()))
                               .grown(length(leg.turn) * reach));
  }
  const double radius = bodies.radius[row];
  const double rounding = tuning::leg_rounding * (largest(abs(leg.travel)) + reach + radius);
  return Aabb<double>{leg.from + box.low + min(leg.travel, {}), leg.from + box.high + max(leg.travel, {})}.grown(
      radius + leg.error + rounding);
}

bool Meeting::holds_now() const {
  const BodyTable& bodies = population.bodies;
  const bool swaps = is_scenery(bodies.tag[body].kind());
  const QueryTarget target = target_in(bodies, swaps ? body : sensor);
  const QueryTarget other = target_in(bodies, swaps ? sensor : body);
  const auto touches = [&](const PlacedConvex& part) {
    if (target.touched_by(part, kernels)) return true;
    return !swaps && target.kind == ShapeKind::mesh &&
           mesh_encloses(static_cast<const MeshData&>(*target.geometry), target.place().to_local(part.place.position),
                         kernels.queries);
  };
  return std::ranges::any_of(population.cell.shifts(), [&](const Vec3d& shift) {
    if (!may_meet_at(*this, shift)) return false;
    PlacedShape probe = other.shape();
    probe.place.position += shift;
    bool found = false;
    probe.for_each_convex([&](const PlacedConvex& part) { found = found || touches(part); });
    return found;
  });
}

bool Meeting::happens_on(const Leg& of_sensor, const Leg& of_body, const Vec3d& shift) const {
  const double start = max(of_sensor.start, of_body.start);
  const double end = min(of_sensor.end, of_body.end);
  if (start > end || !may_meet_at(*this, shift)) return false;
  const BodyTable& bodies = population.bodies;
  SlicedSweep sweep{target_in(bodies, body).shape(), target_in(bodies, sensor).shape(), cut_leg(of_body, start, end),
                    cut_leg(of_sensor, start, end), 0};
  sweep.of_moving.from += shift;
  const bool swaps = is_scenery(bodies.tag[body].kind());
  if (swaps) {
    std::swap(sweep.moving, sweep.still);
    std::swap(sweep.of_moving, sweep.of_still);
  }
  sweep.reach = core_reach(bodies, swaps ? sensor : body);
  return sweep.touches(bodies.size_of(swaps ? sensor : body), kernels);
}

}  // namespace throng::detail
