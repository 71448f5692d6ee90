#include "solver/queries/shape_sweep.hpp"

#include <tuple>

#include "core/tuning/sweeps.hpp"
#include "solver/queries/periodic_cast.hpp"

namespace throng::detail {
namespace {

class WorldSweep {
 public:
  WorldSweep(const Population& population, const KernelTable& kernels, QuerySearch& search, const PlacedSweep& sweep)
      : population_(population), kernels_(kernels), search_(search), sweep_(sweep) {
    const double most_thinning = 2 * tuning::sweep_thinning * (length(sweep.shape.half) + sweep.shape.radius);
    reach_ = sweep.reach + tuning::most_skins_short * (sweep.skin + most_thinning);
  }

  void sweep_part(const PlacedConvex& part) {
    whole_ = part;
    thin_ = {part.shape.thinned(tuning::sweep_thinning), part.place};
    for (const Plane& plane : population_.planes) {
      ShapeCast own{thin_, sweep_.direction, reach_, true};
      if (sees(sweep_.filter, plane)) own.offer_half_space(plane.definition.normal, plane.definition.offset);
      if (own.first) keep(*own.first, {}, plane.id);
    }
    const Cast ball = ShapeCast{thin_, sweep_.direction, reach_}.ball();
    if (!population_.cell.exists()) {
      sweep_leg(ball, 0, {});
      return;
    }
    for_each_leg(population_.cell, search_, ball, reach_,
                 [&](const Cast& leg, double from, const Vec3d& shift) { sweep_leg(leg, from, shift); });
  }

  [[nodiscard]] SweptHit answer() const {
    if (!first_) return {};
    CastHit hit = *first_;
    const double closing = max(-dot(hit.normal, sweep_.direction), 1 / tuning::most_skins_short);
    hit.distance = max(hit.distance - (sweep_.skin + thinning_) / closing, 0.0);
    hit.point = population_.cell.wrapped(hit.point);
    return {hit, first_->distance};
  }

 private:
  void sweep_leg(const Cast& leg, double from, const Vec3d& shift) {
    const BodyTable& bodies = population_.bodies;
    Traversal way;
    search_.begin(way, leg, sweep_.filter.mask);
    TraversalList list;
    list.add_if(true, 0);
    for (search_.advance(&way, list); list.count > 0; search_.advance(&way, list)) {
      const std::uint32_t row = bodies.row_of_slot(way.item());
      if (!search_.sees(row, sweep_.filter.mask) || bodies.id[row] == sweep_.filter.ignore ||
          !population_.cell.repeats(bodies, row, shift)) {
        continue;
      }
      QueryTarget body{};
      body.read(bodies, row);
      const ShapeCast own{{thin_.shape, {leg.origin, thin_.place.axes}}, leg.direction, way.reach, true};
      std::optional<ShapeTouch> touch = body.shape().swept_by(own, kernels_);
      if (!touch) continue;
      if (from > 0) touch->distance = from + max(touch->distance, 0.0);
      keep(*touch, body.id, {});
      way.reach = clamp(reach_ - from, 0, way.reach);
    }
    search_.end(way);
  }

  void keep(const ShapeTouch& touch, BodyId body, std::optional<PlaneId> plane) {
    const CastHit hit{.body = body,
                      .plane = plane,
                      .distance = touch.distance,
                      .point = touch.point,
                      .normal = touch.normal,
                      .part = touch.part};
    const auto rank = [](const CastHit& own) { return std::tie(own.distance, own.body, own.plane, own.part); };
    if (first_ && rank(hit) >= rank(*first_)) return;
    first_ = hit;
    reach_ = max(touch.distance, 0.0);
    const auto extent = [&](const Convex& shape) {
      const Vec3d ahead = -whole_.place.axes.to_local(touch.normal);
      return dot(shape.support(ahead), ahead) + shape.radius;
    };
    thinning_ = extent(whole_.shape) - extent(thin_.shape);
  }

  const Population& population_;
  const KernelTable& kernels_;
  QuerySearch& search_;
  const PlacedSweep& sweep_;
  PlacedConvex whole_, thin_;     ///< The part that is being swept.
  double reach_;                  ///< Of the thinned shape.
  std::optional<CastHit> first_;  ///< Likewise, with the distance of a `ShapeTouch`.
  double thinning_ = 0;           ///< How much further the true shape reaches against that hit's normal.
};

}  // namespace

SweptHit sweep_through_world(const Population& population, const KernelTable& kernels, QuerySearch& search,
                             const PlacedSweep& sweep) {
  WorldSweep through(population, kernels, search, sweep);
  sweep.shape.for_each_convex([&](const PlacedConvex& part) { through.sweep_part(part); });
  return through.answer();
}

}  // namespace throng::detail
