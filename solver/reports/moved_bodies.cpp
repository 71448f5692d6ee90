#include "solver/reports/moved_bodies.hpp"

namespace throng::detail {
namespace {

bool is_under_way(const BodyTable& bodies, std::uint32_t row) {
  return get(bodies.velocity, row) != Vec3d{} || get(bodies.spin, row) != Vec3f{};
}

Tag tag_of_moved(std::uint32_t slot) { return {ShapeKind{}, slot, true}; }

}  // namespace

void MovedBodies::note_span(const BodyTable& bodies) {
  for (const std::uint32_t row : bodies.own_awake_rows().items()) {
    if (!bodies.tag[row].dynamic() && is_under_way(bodies, row)) in_earlier_spans_.push_back(bodies.id[row]);
  }
}

void MovedBodies::record(const BodyTable& bodies, const Machine& machine) {
  const std::uint32_t first = bodies.own_awake_rows().first;
  const std::uint32_t count = bodies.own_awake_rows().size();
  forget();
  awake_.clear();
  awake_.resize(count);
  machine.for_each_tile(count, [&](const Tile& tile, std::size_t /*worker*/) {
    const std::span<const Tag> tags(&bodies.tag[first + tile.first], tile.count);
    std::uint32_t common_bits = UINT32_MAX;
    for (const Tag tag : tags) common_bits &= tag.word();
    std::ranges::copy(tags, &awake_[tile.first]);
    if (Tag(common_bits).dynamic()) return;
    for (std::uint32_t body = tile.first; body < tile.first + tile.count; ++body) {
      if (!awake_[body].dynamic() && is_under_way(bodies, first + body))
        awake_[body] = tag_of_moved(awake_[body].index());
    }
  });
  machine.team.pool(in_earlier_spans_);
  for (const BodyId id : in_earlier_spans_) {
    if (const std::uint32_t body = bodies.find(id) - first; body < awake_.size()) awake_[body] = tag_of_moved(id.index);
  }
  in_earlier_spans_.clear();
}

template <class Visit>
void MovedBodies::for_each_slot(const BodyTable& bodies, Visit visit) const {
  for (const Tag tag : awake_) {
    if (tag.dynamic() && bodies.row_of_slot(tag.index()) != BodyTable::no_row) visit(tag.index());
  }
}

std::span<const BodyId> MovedBodies::ids(const BodyTable& bodies) const {
  const std::scoped_lock lock(mutex_);
  if (!built_) {
    ids_.clear();
    ids_.reserve(awake_.size());
    for_each_slot(bodies, [&](std::uint32_t slot) { ids_.push_back(bodies.id_of_slot(slot)); });
    built_ = true;
  }
  return ids_.first(ids_.size());
}

void MovedBodies::save(ByteWriter& out, const BodyTable& bodies) const {
  out.counted([&] {
    std::size_t count = 0;
    out.in_turns([&] {
      for_each_slot(bodies, [&](std::uint32_t slot) {
        out(slot);
        ++count;
      });
    });
    return count;
  });
}

void MovedBodies::load(ByteReader& in, const BodyTable& bodies) {
  if (in.version() < 2) return;
  const Share own = bodies.own_rows();
  const std::size_t count = in.count(4, bodies.size());
  awake_.reserve(std::min<std::size_t>(count, own.size()));
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t slot = in.index_below(bodies.slot_count());
    const std::uint32_t row = bodies.row_of_slot(slot);
    ByteReader::require(row != BodyTable::no_row, "a body that moved is unknown");
    if (own.has(row)) awake_.push_back(tag_of_moved(slot));
  }
}

}  // namespace throng::detail
