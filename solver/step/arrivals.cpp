#include "solver/step/arrivals.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/common/tolerances.hpp"

namespace throng::detail {
namespace {

using MotionBlock = BodyMotion<Pack>;

/// A gap that hides a point from the method, in metres.
constexpr float out_of_reach = 1e6F;

void flag_own_bodies(Column<bool>& flags, const Tile& tile, const PairTerms& pair) {
  for (const std::uint32_t body : {pair.a, pair.b}) {
    if (body - tile.first < tile.count) flags[body] = true;
  }
}

}  // namespace

struct Arrivals::Point {
  const PairTerms& pair;
  double gap, approach, pull;  ///< The last two are the speed and the acceleration at which the gap closes.
  double least_speed;
  float& stored_gap;
  Vec3<Pack>& impulses;
  int lane;

  [[nodiscard]] double size() const { return size_for(double{pair.grip.speed_scale}); }
  [[nodiscard]] double speed_squared_after(double distance) const { return approach * approach + 2 * pull * distance; }
  [[nodiscard]] bool fast() const {
    return std::max(approach * approach, speed_squared_after(std::max(gap, 0.0))) >= least_speed * least_speed;
  }

  /// When it has closed by `distance`, and is still closing.
  [[nodiscard]] double time_to(double distance) const {
    if (distance <= 0 && approach > 0) return 0;
    const double squared = speed_squared_after(std::max(distance, 0.0));
    if (squared <= 0) return Forecast::never;
    if (approach > 0) return 2 * distance / (approach + std::sqrt(squared));
    return pull > 0 ? (std::sqrt(squared) - approach) / pull : Forecast::never;
  }

  void set_gap(float value) const {
    stored_gap = value;
    set(impulses, lane, {});
  }
};

template <class Visit>
void Arrivals::for_each_point(Piece& piece, const Tile& tile, bool with_supports, Visit visit) const {
  const SolverState& state = piece.state;
  const auto kick_of = [&](std::uint32_t body, Vec3<Pack> MotionBlock::* field) {
    return with_supports && supported_[body] ? Vec3f{} : state.of_body(body, field);
  };
  const auto visit_list = [&](int /*layout*/, auto& list) {
    for (std::size_t index = 0; index < list.size; ++index) {
      const ContactView contact(list, index);
      const auto closing = [&](int i, auto of, Vec3<Pack> MotionBlock::* linear, Vec3<Pack> MotionBlock::* angular) {
        const PairTerms& pair = contact.pair;
        return -dot(contact.normal, contact.relative(i, of(pair.a, linear), of(pair.a, angular), of(pair.b, linear),
                                                     of(pair.b, angular)));
      };
      const auto field_of = [&](std::uint32_t body, Vec3<Pack> MotionBlock::* field) {
        return state.of_body(body, field);
      };
      const double least_speed =
          std::max<double>(bounce_speed(static_cast<float>(piece.restitution_threshold), contact.pair.grip.speed_scale),
                           tuning::slip_speed * contact.pair.grip.speed_scale);
      const Place at(index);
      for (int i = 0; i < contact.count; ++i) {
        auto& stored = point_of(list.blocks[at.block], i);
        visit(Point{contact.pair, contact.points[i].gap,
                    closing(i, field_of, &MotionBlock::start_velocity, &MotionBlock::start_spin),
                    double{closing(i, kick_of, &MotionBlock::kick, &MotionBlock::spin_kick)} / piece.terms.substep,
                    least_speed, stored.gap[at.lane], stored.impulse, at.lane});
      }
    }
  };
  for_each_layout(visit_list, piece.state.tiles[tile.index]);
}

Forecast Arrivals::look(Piece& piece) {
  const std::uint32_t bodies = piece.state.body_count;
  supported_.assign(piece.state.ground() + 1, false);
  forecasts_.assign(tiles_for(bodies), {});
  piece.machine.for_each_tile(bodies, [&](const Tile& tile, std::size_t /*worker*/) {
    open_contacts(piece.state, tile);
    for_each_point(piece, tile, false, [&](const Point& point) {
      if (!point.fast() && point.gap < rest_margin_of(point.size())) flag_own_bodies(supported_, tile, point.pair);
    });
  });
  piece.machine.for_each_tile(bodies, [&](const Tile& tile, std::size_t /*worker*/) {
    Forecast& forecast = forecasts_[tile.index];
    for_each_point(piece, tile, true, [&](const Point& point) {
      if (!point.fast()) return;
      forecast.impact = std::min(forecast.impact, point.time_to(point.gap));
      forecast.passage =
          std::min(forecast.passage, point.time_to(std::max(point.gap, 0.0) + tuning::trial_depth * point.size()));
      forecast.overlap |= point.gap <= 0 && point.approach > 0;
    });
  });
  Forecast first;
  for (const Forecast& forecast : forecasts_) {
    first = {std::min(first.impact, forecast.impact), std::min(first.passage, forecast.passage),
             first.overlap || forecast.overlap};
  }
  piece.clock.book(Phase::impacts);
  return first;
}

void Arrivals::fly(Piece& piece, ContactMethod& method) {
  SolverState& state = piece.state;
  engaged_.assign(state.body_count, false);
  piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    for_each_point(piece, tile, true, [&](const Point& point) {
      if (point.fast()) {
        point.set_gap(out_of_reach);
      } else {
        flag_own_bodies(engaged_, tile, point.pair);
      }
    });
  });
  method.solve(piece);

  const auto half = static_cast<float>(piece.terms.dt / 2);
  piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t body = tile.first; body < tile.first + tile.count; ++body) {
      if (engaged_[body]) continue;
      const auto [block, lane] = Place(body);
      MotionBlock& motion = state.motions[block];
      set(motion.extra_travel, lane, get(motion.velocity_change, lane) * half);
      set(motion.turn, lane, (get(motion.start_spin, lane) + get(motion.spin, lane)) * half);
    }
  });
  piece.predicted = false;
}

void Arrivals::respond(Piece& piece, ContactMethod& method, double min_step) {
  SolverState& state = piece.state;
  piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    for_each_point(piece, tile, true, [&](const Point& point) {
      const bool arriving = point.fast() && point.approach > 0;
      const bool touches =
          arriving ? point.time_to(point.gap) <= min_step : point.gap <= tuning::touching_gap * point.size();
      point.set_gap(touches ? 0 : out_of_reach);
    });
  });
  for (MotionBlock& motion : state.motions) motion.kick = motion.spin_kick = {};
  std::ranges::fill(state.decays, Decay<Pack>{});
  method.solve(piece);
}

}  // namespace throng::detail
