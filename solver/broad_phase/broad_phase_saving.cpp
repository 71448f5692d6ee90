// The broad phase in a checkpoint: when the awake rows will next be sorted, and the order of the resting bodies' tree.

#include "solver/broad_phase/broad_phase.hpp"

namespace throng::detail {
namespace {

/// A leaver lay still, so it has no velocity or spin.
void leaver_fields(auto& stream, auto& leaver) {
  auto& [slot, collider, frame] = leaver;
  stream(slot, collider.coarse, collider.fine, collider.radius, collider.margin, frame.orientation, frame.half,
         frame.reach);
}

constexpr std::size_t leaver_bytes = 68;

}  // namespace

void BroadPhase::save(ByteWriter& out, const BodyTable& bodies) const {
  out(just_sorted_);
  for (const float volume : bodies.least_volume.first(bodies.size())) out(volume);

  // A tree that all have left finds nothing.
  const auto leavers = bodies.leavers.first(bodies.first_awake() == 0 ? 0 : bodies.leavers.size());
  out.count(leavers.size());
  for (const BodyTable::Leaver& leaver : leavers) leaver_fields(out, leaver);
  for (std::size_t i = 0; i < bodies.first_awake() + leavers.size(); ++i) {
    const auto [leaf, lane] = Place(i % tile_size);
    out(resting_.tile(i / tile_size).leaves[static_cast<int>(leaf)].names[lane]);
  }
}

void BroadPhase::load(ByteReader& in, Population& population, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  in(just_sorted_);
  if (in.version() >= 2) {
    for (std::uint32_t row = 0; row < bodies.size(); ++row) in(bodies.least_volume[row]);
  } else {
    std::vector<float> of_leaves;
    in.list(of_leaves);
    for (std::uint32_t i = 0; i < bodies.awake_count() && i / block_size < of_leaves.size(); ++i) {
      bodies.least_volume[bodies.first_awake() + i] = of_leaves[i / block_size];
    }
  }
  for (const float volume : bodies.least_volume.first(bodies.size()))
    ByteReader::require(volume >= 0, "a volume is negative");

  // The leavers' colliders borrow the rows of the planes', which each step writes anew.
  const std::uint32_t first_leaver = population.first_plane_row();
  bodies.leavers.assign(in.count(leaver_bytes, bodies.slot_count()), {});
  bodies.colliders.resize(first_leaver + bodies.leavers.size());
  bodies.frames.resize(bodies.colliders.size());
  make_resting_colliders(bodies, machine);

  std::vector<std::uint32_t> unplaced_rows(bodies.slot_count(), BodyTable::no_row);
  for (std::uint32_t row = 0; row < bodies.first_awake(); ++row) unplaced_rows[bodies.id[row].index] = row;
  for (std::uint32_t row = first_leaver; BodyTable::Leaver & leaver : bodies.leavers) {
    leaver_fields(in, leaver);
    ByteReader::require(leaver.slot < unplaced_rows.size() && unplaced_rows[leaver.slot] == BodyTable::no_row,
                        "a body cannot have left the resting ones");
    bodies.colliders[row] = leaver.collider;
    bodies.frames[row] = leaver.frame;
    unplaced_rows[leaver.slot] = row++;
  }
  std::vector<std::uint32_t> rows(bodies.first_awake() + bodies.leavers.size());
  for (std::uint32_t& row : rows) {
    row = std::exchange(unplaced_rows[in.index_below(unplaced_rows.size())], BodyTable::no_row);
    ByteReader::require(row != BodyTable::no_row, "a body is out of place among the resting ones");
  }
  bound_in_order(rows, first_leaver, bodies, machine);
}

}  // namespace throng::detail
