#include "solver/continuous/motion_clamping.hpp"

#include <algorithm>
#include <tuple>

#include "core/rotation.hpp"
#include "core/tuning/solver.hpp"
#include "kernels/collision/fields/fields.hpp"
#include "kernels/collision/narrow_phase.hpp"
#include "solver/casts/shape_queries.hpp"
#include "solver/ranks/spread.hpp"
#include "solver/shapes/field_data.hpp"

namespace throng::detail {
namespace {

using Clamp = MotionClamping::Clamp;

/// Sweeps the cores of deflected bodies against other bodies, a block at a time. A *core* is a small ball inside a
/// body.
class CoreSweep {
 public:
  CoreSweep(const Population& population, const SolverState& state, const StepTerms& terms, const KernelTable& kernels,
            Column<Clamp>& clamps)
      : bodies_(population.bodies), state_(state), terms_(terms), kernels_(kernels), clamps_(clamps) {}

  /// `shift` takes the swept body to a periodic image.
  void add(std::uint32_t swept, std::uint32_t other, ShapeKind kind, const Vec3d& shift = {}) {
    if (!is_convex(kind)) {
      sweep_concave(swept, other, shift);
      return;
    }
    if (count_ == block_size || (count_ > 0 && kind != kind_)) flush();
    kind_ = kind;
    shifts_[count_] = shift;
    rows_.a[count_] = swept;
    rows_.b[count_++] = other;
  }

  void flush() {
    if (count_ == 0) return;
    Array<Collider<float>, 2 * block_size> colliders;
    Array<ColliderFrame<float>, 2 * block_size> frames;
    Array<const Geometry*, 2 * block_size> geometry{};
    PairBlock pairs;
    for (int lane = 0; lane < block_size; ++lane) {
      const int source = std::min(lane, count_ - 1);
      const std::uint32_t swept = rows_.a[source];
      const std::uint32_t other = rows_.b[source];
      pairs.a[lane] = static_cast<std::uint32_t>(lane);
      pairs.b[lane] = static_cast<std::uint32_t>(block_size + lane);
      colliders[lane] = shifted(travelling(swept), shifts_[source]);
      colliders[lane].radius = core_radius(swept);
      colliders[block_size + lane] = travelling(other);
      if (kind_ == ShapeKind::sphere) continue;
      frames[block_size + lane] = bodies_.frames[other];
      if (kind_ == ShapeKind::hull) geometry[block_size + lane] = bodies_.geometry[other];
      if (kind_ != ShapeKind::plane) frames[block_size + lane].spin = turn_of(other) / dt();
    }
    Pack times;
    kernels_.narrow_phase.sweep[static_cast<int>(ShapeKind::sphere)][static_cast<int>(kind_)](
        {colliders.begin(), frames.begin(), dt(), geometry.begin()}, &pairs, 1, &times);
    for (int lane = 0; lane < count_; ++lane) {
      // A core that starts inside is an overlap, which contacts are already undoing.
      if (times[lane] > 0 && times[lane] <= dt()) add_clamp(rows_.a[lane], rows_.b[lane], times[lane] / dt());
    }
    count_ = 0;
  }

 private:
  [[nodiscard]] float dt() const { return static_cast<float>(terms_.dt); }

  [[nodiscard]] std::uint32_t body_of(std::uint32_t row) const { return state_.body_in(bodies_, row); }
  [[nodiscard]] Vec3f travel_of(std::uint32_t row) const { return state_.predictions[body_of(row)].travel; }
  [[nodiscard]] Vec3f turn_of(std::uint32_t row) const { return state_.predictions[body_of(row)].turn; }

  [[nodiscard]] Collider<float> travelling(std::uint32_t row) const {
    Collider<float> collider = bodies_.colliders[row];
    collider.velocity = travel_of(row) / dt();
    return collider;
  }

  [[nodiscard]] float core_radius(std::uint32_t row) const {
    return tuning::swept_core * (get(bodies_.half, row) == Vec3f{} ? bodies_.radius[row] : bodies_.size_of(row));
  }

  [[nodiscard]] bool lies_on_field(const Geometry& shape, const Vec3d& point, double travel) const {
    if (shape.kind != ShapeKind::field) return false;
    const auto& field = static_cast<const FieldRows&>(shape);
    const auto [base, offset] = split_point(point);
    float distance = 0;
    kernels_.fields.distances(field, base, 1, {&offset.x, &offset.y, &offset.z}, &distance, {});
    return abs(distance) <= field.noise + 1e-5F * static_cast<float>(travel);
  }

  void sweep_concave(std::uint32_t swept, std::uint32_t other, const Vec3d& shift) {
    // In the other body's own axes, at each end of the step.
    const Quatd before = conjugate(cast<double>(get(bodies_.orientation, other)));
    const Quatd after = before * cast<double>(rotation_by(-turn_of(other)));
    const Vec3d offset = get(bodies_.position, swept) - get(bodies_.position, other) + shift;
    const Vec3d start = rotate(before, offset);
    const Vec3d end = rotate(after, offset + cast<double>(travel_of(swept) - travel_of(other)));
    const Geometry& shape = *bodies_.geometry[other];
    // A point that the particle rule has put on a field's surface would seem to run into it.
    if (core_radius(swept) == 0 && lies_on_field(shape, end, length(end - start))) return;
    double time = time_to_reach(shape, start, end - start, core_radius(swept), kernels_);
    // A mesh pushes out on whichever side the centre is, so that must not cross even if the core has sunk in.
    if (time == 0 && shape.kind == ShapeKind::mesh) time = time_to_reach(shape, start, end - start, 0, kernels_);
    if (time > 0 && time <= 1) add_clamp(swept, other, static_cast<float>(time));
  }

  void add_clamp(std::uint32_t swept, std::uint32_t other, float time) {
    // Back far enough for the whole body to be clear, and not just its core.
    const float outer_radius = length(get(bodies_.half, swept)) + bodies_.radius[swept];
    const float clearance = outer_radius - core_radius(swept) + tuning::clamping_gap * bodies_.colliders[swept].size;
    time = std::max(0.0F, time - clearance / length(travel_of(swept) - travel_of(other)));
    // The faster one waits, so that neither is carried further than it went.
    const Vec3f at_rest = state_.predictions[state_.ground()].travel;
    const bool other_waits =
        state_.movable(body_of(other)) && length(travel_of(other) - at_rest) > length(travel_of(swept) - at_rest);
    clamps_.push_back(other_waits ? Clamp{body_of(other), body_of(swept), time}
                                  : Clamp{body_of(swept), body_of(other), time});
  }

  const BodyTable& bodies_;
  const SolverState& state_;
  const StepTerms& terms_;
  const KernelTable& kernels_;
  Column<Clamp>& clamps_;
  PairBlock rows_{};
  Array<Vec3d, block_size> shifts_{};
  ShapeKind kind_{};
  int count_ = 0;
};

/// A body that waits at turning scenery must go round with it, or the wall would sweep through it.
void carry_round(const Clamp& clamp, const Population& population, SolverState& state) {
  const BodyTable& bodies = population.bodies;
  const Prediction<float>& obstacle = state.predictions[clamp.obstacle];
  const std::uint32_t first = bodies.first_awake();
  if (obstacle.turn == Vec3f{} || !is_scenery(bodies.tag[first + clamp.obstacle].kind())) return;
  const Vec3f& travel = state.predictions[clamp.body].travel;
  const Vec3f offset =
      cast<float>(population.cell.arm_to(get(bodies.position, first + clamp.body), bodies, first + clamp.obstacle)) +
      (travel - obstacle.travel);
  state.add_travel(clamp.body, rotate(rotation_by(obstacle.turn * (1 - clamp.time)), offset) - offset);
}

/// One clamp may follow from another, and they are few. So every rank applies them all, to copies of their bodies.
void fetch_clamped(std::span<const Clamp> clamps, Population& population, SolverState& state) {
  Route route(population.spread->team());
  for (const Clamp& clamp : clamps) {
    for (const std::uint32_t body : {clamp.body, clamp.obstacle}) {
      if (body != state.ground() && !state.own.has(body)) route.ask(population.spread->owner_of_body(body), body, body);
    }
  }
  route.agree();
  population.spread->borrow_along(route, population.bodies.first_awake());
  state.fetch_copies(route);
}

}  // namespace

void MotionClamping::clamp_deflected(Population& population, BroadPhase& broad_phase, SolverState& state,
                                     const StepTerms& terms, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  tiles_.fit(tiles_of(state.own));
  machine.for_each_tile(state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    TileClamps& own = tiles_[tile.index];
    const std::uint32_t first = bodies.first_awake() + tile.first;
    own.any = machine.kernels->integration.find_deflected(bodies.run(first, tile.count), terms, state.motions_of(tile),
                                                          own.lanes.begin());
  });
  active_tiles_.clear();
  for (const std::uint32_t tile : tiles_of(state.own).items()) {
    if (tiles_[tile].any) active_tiles_.push_back(tile);
  }
  if (!machine.team.any(!active_tiles_.empty())) return;

  for (int round = 0; round < tuning::most_clamping_rounds; ++round) {
    machine.executor.for_each(active_tiles_.size(), [&](std::size_t task, std::size_t /*worker*/) {
      const Tile tile(active_tiles_[task], state.body_count);
      for (std::uint32_t body = tile.first; body < tile.first + tile.count; ++body) {
        bodies.colliders[bodies.first_awake() + body].velocity =
            state.predictions[body].travel / static_cast<float>(terms.dt) + cast<float>(terms.frame_velocity);
      }
    });
    broad_phase.search_again(active_tiles_.first(active_tiles_.size()), population, terms, machine);
    state.refresh_ghosts(machine.halo);
    sweep_deflected(population, broad_phase, state, terms, machine);
    list_clamps(machine.team);
    if (clamps_.empty()) break;
    if (population.spread != nullptr) fetch_clamped(clamps_.first(clamps_.size()), population, state);
    for (const Clamp& clamp : clamps_) {
      const Vec3f apart = state.predictions[clamp.obstacle].travel - state.predictions[clamp.body].travel;
      state.add_travel(clamp.body, apart * (1 - clamp.time));
    }
    for (const Clamp& clamp : clamps_) carry_round(clamp, population, state);
  }
}

void MotionClamping::sweep_deflected(const Population& population, const BroadPhase& broad_phase,
                                     const SolverState& state, const StepTerms& terms, const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  machine.executor.for_each(active_tiles_.size(), [&](std::size_t task, std::size_t /*worker*/) {
    const Tile tile(active_tiles_[task], state.body_count);
    TileClamps& own = tiles_[tile.index];
    const auto is_deflected = [&](std::uint32_t row) {
      const std::uint32_t i = row - (bodies.first_awake() + tile.first);
      return i < tile.count && (own.lanes[static_cast<int>(i / block_size)] >> i % block_size & 1) != 0;
    };
    own.clamps.clear();
    CoreSweep sweep(population, state, terms, *machine.kernels, own.clamps);
    const auto sweep_list = [&](ShapeKind kind_a, ShapeKind kind_b, const PairList& list) {
      list.for_each([&](std::uint32_t a, std::uint32_t b) {
        if (is_deflected(a)) sweep.add(a, b, kind_b);
      });
      list.for_each([&](std::uint32_t a, std::uint32_t b) {
        if (is_deflected(b)) sweep.add(b, a, kind_a);
      });
    };
    const auto sweep_across = [&](const Crossing& pair) {
      const Vec3d& shift = population.cell.shifts()[pair.image];
      if (is_deflected(pair.a)) sweep.add(pair.a, pair.b, bodies.tag[pair.b].kind(), shift);
      if (is_deflected(pair.b)) sweep.add(pair.b, pair.a, bodies.tag[pair.a].kind(), -shift);
    };
    const TilePairs& pairs = broad_phase.pairs(tile.index);
    pairs.table.for_each(sweep_list);
    pairs.with_sleepers.for_each(sweep_list);
    std::ranges::for_each(pairs.crossings, sweep_across);
    std::ranges::for_each(pairs.crossings_with_sleepers, sweep_across);
    sweep.flush();
  });
}

void MotionClamping::list_clamps(const Team& team) {
  // Each body obeys its earliest clamp.
  clamps_.clear();
  for (const std::size_t tile : active_tiles_) {
    for (const Clamp& clamp : tiles_[tile].clamps) clamps_.push_back(clamp);
  }
  team.pool(clamps_);
  std::ranges::sort(clamps_, {}, [](const Clamp& clamp) { return std::tuple(clamp.body, clamp.time, clamp.obstacle); });
  clamps_.resize(clamps_.size() - std::ranges::unique(clamps_, {}, &Clamp::body).size());
  std::ranges::sort(clamps_, {}, [](const Clamp& clamp) { return std::tuple(clamp.time, clamp.body); });
}

}  // namespace throng::detail
