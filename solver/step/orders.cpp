#include "solver/step/orders.hpp"

#include <algorithm>
#include <ranges>

#include "core/rotation.hpp"
#include "solver/step/stages.hpp"

namespace throng::detail {
namespace {

/// Moves them to the first awake rows, and returns the end of those.
std::uint32_t gather_drowsy(Simulation& world) {
  BodyTable& bodies = world.bodies;
  std::uint32_t end = bodies.resting_count();
  for (std::uint32_t row = end; row < bodies.size(); ++row) {
    if (world.records[bodies.id[row].index].drowsy) bodies.swap_rows(row, end++);
  }
  return end;
}

/// Of the bodies in focus, where they are now.
std::vector<TagPair> list_near_pairs(Simulation& world) {
  const BodyTable& bodies = world.bodies;
  find_pairs(world, plan_piece(world, world.contacts.state, 1, tuning::instant_piece, tuning::instant_piece));
  std::vector<TagPair> pairs;
  const auto add = [&](std::uint32_t a, std::uint32_t b) {
    pairs.emplace_back(bodies.tag[a],
                       b < bodies.size() ? bodies.tag[b] : world.planes[b - world.first_plane_row()].tag());
  };
  const auto add_list = [&](ShapeKind /*a*/, ShapeKind /*b*/, const PairList& list) { list.for_each(add); };
  for (std::size_t tile = 0; tile < tiles_for(bodies.awake_count()); ++tile) {
    const TilePairs& found = world.broad_phase.pairs(tile);
    found.table.for_each(add_list);
    found.with_sleepers.for_each(add_list);
    for (const Crossing& pair : found.crossings) add(pair.a, pair.b);
    for (const Crossing& pair : found.crossings_with_sleepers) add(pair.a, pair.b);
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

void retire_drowsy(Simulation& world) {
  if (!world.has_drowsy) return;
  BodyTable& bodies = world.bodies;
  retire_bodies(world, false);
  std::vector<TagPair> pairs;
  bodies.focus(bodies.resting_count(), gather_drowsy(world));
  try {
    pairs = list_near_pairs(world);
  } catch (...) {
    bodies.unfocus();
    throw;
  }
  const std::uint32_t count = bodies.awake_count();
  bodies.unfocus();
  for (const BodyId id : std::span(bodies.id.data() + bodies.resting_count(), count))
    world.records[id.index].drowsy = false;
  world.has_drowsy = false;
  if (!world.settings.sleep) return;
  world.broad_phase.bound_resting(world.islands.retire_first(count, world, pairs, world.contacts), bodies,
                                  world.machine);
  ++world.revision;
  world.clock.book(Phase::sleep);
}

void PoseTargets::reserve_more(std::size_t count) {
  if (targets_.size() + count > targets_.capacity()) targets_.reserve(2 * targets_.size() + count);
}

void PoseTargets::set_out(Simulation& world, double dt) {
  BodyTable& bodies = world.bodies;
  std::erase_if(targets_, [&](const Target& target) {
    return bodies.find(target.body) == BodyTable::no_row ||
           world.records[target.body.index].motion != Motion::kinematic;
  });
  for (Target& target : targets_) {
    world.wake({&target.body, 1});
    const std::uint32_t row = bodies.find(target.body);
    target.old_velocity = get(bodies.velocity, row);
    target.old_spin = get(bodies.spin, row);
    const Quatd turn =
        cast<double>(cast<float>(target.pose.orientation)) * conjugate(cast<double>(get(bodies.orientation, row)));
    set(bodies.velocity, row, world.cell.nearest(target.pose.position - get(bodies.position, row)) / dt);
    set(bodies.spin, row, saturated(cast<double>(rotation_vector(cast<float>(short_way(turn)))) / dt));
  }
}

void PoseTargets::turn_back(Simulation& world) noexcept {
  for (std::size_t i = targets_.size(); i-- > 0;) {
    const std::uint32_t row = world.bodies.find(targets_[i].body);
    if (row == BodyTable::no_row) continue;
    set(world.bodies.velocity, row, targets_[i].old_velocity);
    set(world.bodies.spin, row, targets_[i].old_spin);
  }
}

void PoseTargets::arrive(Simulation& world) {
  BodyTable& bodies = world.bodies;
  for (const Target& target : targets_) {
    const std::uint32_t row = bodies.find(target.body);
    // One that had no way to go may have been retired.
    if (row == BodyTable::no_row || row < bodies.resting_count()) continue;
    set(bodies.position, row, target.pose.position);
    set(bodies.velocity, row, {});
    write_rotation(bodies, row, target.pose.orientation, {});
    world.cell.wrap(bodies, row);
    ++world.revision;
  }
  targets_.clear();
}

void PoseTargets::save(ByteWriter& out) const {
  out.count(targets_.size());
  for (const Target& target : targets_) out(target.body, target.pose.position, target.pose.orientation);
}

void PoseTargets::load(ByteReader& in) {
  targets_.resize(in.count(sizeof(BodyId) + sizeof(Pose)));
  for (Target& target : targets_) {
    in(target.body, target.pose.position, target.pose.orientation);
    const auto [w, x, y, z] = target.pose.orientation;
    ByteReader::require(abs(w * w + x * x + y * y + z * z - 1) < 0.01, "a target's orientation is not of unit length");
  }
}

}  // namespace throng::detail
