#include "solver/checkpoint/shape_list.hpp"

#include <map>
#include <tuple>
#include <unordered_set>

#include "solver/checkpoint/sections.hpp"
#include "solver/step/simulation.hpp"

namespace throng::detail {
namespace {

/// Two shapes are the same if they have one kind and one record, and use the very same shapes.
using Likeness = std::tuple<StoredKind, std::array<std::uint64_t, 2>, std::vector<const void*>>;

Likeness likeness_of(StoredKind kind, std::span<const std::byte> record, std::span<const StoredShape> used) {
  std::vector<const void*> identities(used.size());
  std::ranges::transform(used, identities.begin(), identity_of);
  return {kind, digest_of(record), std::move(identities)};
}

std::multimap<Likeness, const StoredShape*> by_likeness(std::span<const StoredShape> shapes) {
  std::multimap<Likeness, const StoredShape*> found;
  std::vector<std::byte> record;
  for (const StoredShape& shape : shapes) {
    ByteWriter out(record);
    write_shape_record(out, shape);
    found.emplace(likeness_of(kind_of(shape), out.written(), shapes_used_by(shape)), &shape);
  }
  return found;
}

/// Their numbers, in the order in which they first come.
std::vector<std::uint64_t> shapes_of_own_rows(const Simulation& world) {
  if (!world.bodies.has_forms()) return {};
  std::vector<std::uint64_t> numbers;
  std::unordered_set<const Geometry*> seen;
  for (const std::uint32_t row : world.bodies.own_rows().items()) {
    const Geometry* geometry = world.records[world.bodies.id[row].index].geometry();
    if (geometry != nullptr && seen.insert(geometry).second) numbers.push_back(world.shapes.number_of(geometry));
  }
  return numbers;
}

}  // namespace

ShapeList::ShapeList(const Simulation& world) {
  const auto add_if_shared = [&](const Shape& shape) {
    std::visit(
        [&]<class Kind>(const Kind& own) {
          if constexpr (std::derived_from<Kind, SharedShape>) add(own);
        },
        shape);
  };
  std::vector<std::uint64_t> numbers = shapes_of_own_rows(world);
  world.machine.team.pool(numbers);
  for (const std::uint64_t number : numbers) add_if_shared(world.shapes.at(world.shapes.numbered(number)));
  world.processes.for_each_shape(add_if_shared);
}

void ShapeList::add(const StoredShape& shape) {
  if (indices_.contains(identity_of(shape))) return;
  for (const StoredShape& used : shapes_used_by(shape)) add(used);
  indices_.emplace(identity_of(shape), static_cast<std::uint32_t>(shapes_.size()));
  shapes_.push_back(shape);
}

void ShapeList::write(ByteWriter& out) const {
  out.count(shapes_.size());
  for (const StoredShape& shape : shapes_) {
    out.choice(kind_of(shape), StoredKind::grid);
    const std::vector<StoredShape> used = shapes_used_by(shape);
    out.count(used.size());
    for (const StoredShape& other : used) out(index_of(identity_of(other)));
    out.measured([&] { write_shape_record(out, shape); });
  }
}

std::vector<StoredShape> ShapeList::read(ByteReader& in) const {
  auto at_hand = by_likeness(shapes_);
  std::vector<StoredShape> shapes;
  std::vector<StoredShape> used;
  for (std::size_t left = in.count(1); left > 0; --left) {
    StoredKind kind{};
    in.choice(kind, StoredKind::grid);
    used.clear();
    for (std::size_t uses = in.count(4, Compound::max_parts); uses > 0; --uses) {
      used.push_back(shapes[in.index_below(shapes.size())]);
    }
    const std::span<const std::byte> record = in.measured();
    // Each is taken once, or two shapes that were only alike would become one.
    const Likeness wanted = likeness_of(kind, record, used);
    if (const auto same = at_hand.lower_bound(wanted); same != at_hand.end() && same->first == wanted) {
      shapes.push_back(*same->second);
      at_hand.erase(same);
    } else {
      shapes.push_back(read_shape_record(ByteReader(record, in.version()), kind, used));
    }
  }
  return shapes;
}

}  // namespace throng::detail
