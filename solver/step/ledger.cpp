#include "solver/step/ledger.hpp"

#include <algorithm>
#include <bit>

#include "core/tuning/contacts.hpp"
#include "solver/contacts/contact_cache.hpp"
#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

float distance_between(const Touch& touch, const Vec3f& arm, const Vec3f& normal) {
  return length(patch_anchor(touch.arm, touch.normal) - patch_anchor(arm, normal));
}

Vec3d position_of(Tag tag, const BodyTable& bodies) {
  return tag.kind() == ShapeKind::plane ? Vec3d{} : get(bodies.position, bodies.row_of_slot(tag.index()));
}

std::uint32_t solver_body(Tag tag, const Piece& piece) {
  const BodyTable& bodies = piece.population.bodies;
  if (tag.kind() == ShapeKind::plane) return piece.state.ground();
  return piece.state.body_in(bodies, bodies.row_of_slot(tag.index()));
}

}  // namespace

void Ledger::clear() {
  pieces_ = 0;
  dead_heads_ = 0;
  pending_.clear();
  entries_.clear();
  pairs_.clear();
  heads_.assign(std::max<std::size_t>(heads_.size(), 64), none);
}

template <class Visit>
void Ledger::for_each_entry(const Piece& piece, TouchLists lists, bool last, Visit visit) {
  for (const std::span<const Touch> touches : lists) {
    for (const Touch& touch : touches) {
      const Vec3d centre = position_of(touch.a, piece.population.bodies);
      visit(Entry{touch, centre, centre - position_of(touch.b, piece.population.bodies), pieces_, last});
    }
  }
  ++pieces_;
}

void Ledger::read(const Piece& piece) {
  for_each_entry(piece, touches_.read(piece.state, piece.record_over(1), piece.machine), false,
                 [&](const Entry& entry) { pending_.push_back(entry); });
}

void Ledger::follow_owners(Population& population) {
  Spread& spread = *population.spread;
  const BodyTable& bodies = population.bodies;
  std::vector<std::uint32_t> leaving;
  std::vector<std::uint32_t> owners;
  const auto leaves = [&](std::uint32_t first) {
    const Touch& touch = entries_[first].touch;
    const std::uint32_t slot = (touch.a.dynamic() ? touch.a : touch.b).index();
    if (const std::uint32_t row = bodies.row_of_slot(slot); row == BodyTable::no_row || bodies.holds(row)) return false;
    leaving.push_back(first);
    owners.push_back(slot);
    return true;
  };
  if (std::exchange(departures_seen_, spread.departures()) != spread.departures())
    pairs_.resize(pairs_.size() - std::ranges::remove_if(pairs_, leaves).size());
  if (!spread.team().any(!leaving.empty())) return;

  dead_heads_ += leaving.size();
  const std::vector<std::uint32_t> rows = spread.rows_of(owners);
  std::vector<std::vector<Entry>> lists(spread.team().size());
  for (std::size_t pair = 0; pair < leaving.size(); ++pair) {
    for (std::uint32_t i = leaving[pair]; i != none; i = entries_[i].next) {
      lists[spread.partition().owner_of(rows[pair])].push_back(entries_[i]);
      entries_[i].touch.a = entries_[i].touch.b = {};  // No search finds it again.
    }
  }
  for (const std::vector<Entry>& list : spread.team().deal(std::move(lists))) {
    for (bool is_first = true; Entry entry : list) {
      const auto index = static_cast<std::uint32_t>(entries_.size());
      if (std::exchange(is_first, entry.next == none)) {
        make_room(1);
        pairs_.push_back(head_of(entry.touch.a, entry.touch.b) = index);
      }
      if (entry.next != none) entry.next = index + 1;
      entries_.push_back(entry);
    }
  }
}

void Ledger::add(const Piece& round, bool last) {
  if (round.population.spread != nullptr) follow_owners(round.population);
  const TouchLists lists = last ? touches_.read(round.state, round.record_over(1), round.machine) : add_known(round);
  for_each_entry(round, lists, last, [&](const Entry& entry) { enter(entry); });
}

/// Only one tile owns a pair, so no two threads write to an entry.
TouchLists Ledger::add_known(const Piece& round) {
  const auto foresee = [&](Tag a, Tag b) {
    const std::uint32_t head = heads_[hash_of_pair(a, b) & (heads_.size() - 1)];
    if (head != none) prefetch(&entries_[head]);
  };
  const auto read_tile = [&](const TouchReader& reader, std::size_t tile, Column<Touch>& others) {
    reader.for_each_pushed(tile, foresee, [&](const ContactView& contact) {
      const Tag a(contact.pair.name_a);
      const Tag b(contact.pair.name_b);
      if (const std::uint32_t known = is_round(a.kind(), b.kind()) ? head_of(a, b) : none; known != none) {
        reader.add_to(contact, entries_[known].touch);
      } else {
        reader.read_briefly(contact, others);
      }
    });
    if (round.state.tiles[tile].has_parts()) gather_pairs({others.begin(), others.end()});
  };
  return touches_.read_with(round.state, round.record_over(1), round.machine, read_tile);
}

std::uint32_t& Ledger::head_of(Tag a, Tag b) {
  for (std::size_t i = hash_of_pair(a, b);; ++i) {
    std::uint32_t& head = heads_[i & (heads_.size() - 1)];
    if (head == none || (entries_[head].touch.a == a && entries_[head].touch.b == b)) return head;
  }
}

void Ledger::make_room(std::size_t more) {
  if (2 * (pairs_.size() + dead_heads_ + more) <= heads_.size()) return;
  dead_heads_ = 0;
  heads_.assign(std::bit_ceil(4 * (pairs_.size() + more)), none);
  for (const std::uint32_t first : pairs_) head_of(entries_[first].touch.a, entries_[first].touch.b) = first;
}

void Ledger::keep() {
  for (const Entry& entry : pending_) enter(entry);
  drop();
}

void Ledger::enter(const Entry& entry) {
  const Touch& touch = entry.touch;
  // A round pair has one entry. Pairs come in much the same order in each piece, which spares most of them the search.
  for (std::size_t i = expected_;
       is_round(touch.a.kind(), touch.b.kind()) && i < std::min(expected_ + 3, entries_.size()); ++i) {
    if (entries_[i].touch.a != touch.a || entries_[i].touch.b != touch.b) continue;
    merge(entry, entries_[i]);
    return;
  }
  make_room(1);
  const auto index = static_cast<std::uint32_t>(entries_.size());
  entries_.reserve(index + 1);
  std::uint32_t* link = &head_of(touch.a, touch.b);
  if (*link == none) pairs_.push_back(index);

  Entry* nearest = nullptr;
  float least = 0;
  int count = 0;
  for (; *link != none; link = &entries_[*link].next, ++count) {
    Entry& old = entries_[*link];
    const float distance =
        is_round(touch.a.kind(), touch.b.kind()) ? 0 : distance_between(old.touch, touch.arm, touch.normal);
    if (old.piece == entry.piece || (nearest != nullptr && distance >= least)) continue;
    nearest = &old;
    least = distance;
  }
  if (nearest == nullptr || (count < max_points && least > tuning::merged_point_distance * length(touch.arm))) {
    *link = index;
    entries_.push_back(entry);
    return;
  }
  merge(entry, *nearest);
}

void Ledger::merge(const Entry& entry, Entry& into) {
  const Vec3f force = into.touch.force + entry.touch.force;
  const float speed = std::max(into.touch.speed, entry.touch.speed);
  const std::uint32_t next = into.next;
  into = entry;
  into.next = next;
  into.touch.force = force;
  into.touch.speed = speed;
  expected_ = static_cast<std::size_t>(&into - entries_.data()) + 1;
}

void Ledger::find_nearest(const ContactView& contact, PointPlace place) {
  for (std::uint32_t i = head_of(Tag(contact.pair.name_a), Tag(contact.pair.name_b)); i != none; i = entries_[i].next) {
    Entry& entry = entries_[i];
    for (place.point = 0; place.point < static_cast<std::uint8_t>(contact.count); ++place.point) {
      const float distance =
          distance_between(entry.touch, contact.arm_a + contact.points[place.point].offset, contact.normal);
      if (entry.place.tile != none && distance >= entry.distance) continue;
      entry.distance = distance;
      entry.place = place;
      entry.touch.number = contact.pair.part * max_points;
    }
  }
}

void Ledger::add_parted(Entry& entry, Piece& end) {
  const BodyTable& bodies = end.population.bodies;
  Touch& touch = entry.touch;
  PairTerms pair{};
  pair.a = solver_body(touch.a, end);
  pair.b = solver_body(touch.b, end);
  pair.name_a = touch.a.word();
  pair.name_b = touch.b.word();
  pair.grip.dynamic_friction = touch.sliding ? 0 : 1e6F;  // So that the report finds the same.
  touch.number = 0;

  const Vec3d centre = position_of(touch.a, bodies);
  const Vec3f moved_apart = cast<float>(centre - position_of(touch.b, bodies) - entry.apart);
  Manifold<float> point{};
  point.normal = touch.normal;
  point.arm_a = touch.arm + cast<float>(entry.centre - centre);
  point.points[0].gap = std::max(dot(touch.normal, moved_apart) - touch.depth, 0.0F);

  const std::uint32_t tile = (touch.a.dynamic() ? pair.a : pair.b) / tile_size;
  ContactTable& contacts = end.state.tiles[tile];
  entry.place = {tile, static_cast<std::uint32_t>(contacts.corner.size), 1, 0};
  contacts.add_patch(contacts.corner, pair, point, {});
  contacts.corner.set_children(entry.place.index, {{touch.children()}});
  contacts.note_outsider(touch.a.dynamic() ? touch.b : touch.a);
}

/// A touch of an early round is moved to where its bodies are now.
void Ledger::borrow_parted(Population& population) const {
  population.spread->dismiss();
  std::vector<std::uint32_t> slots;
  for (const Entry& entry : entries_) {
    for (const Tag tag : {entry.touch.a, entry.touch.b}) {
      if (entry.last || entry.touch.a == entry.touch.b || tag.kind() == ShapeKind::plane) continue;
      if (population.bodies.row_of_slot(tag.index()) == BodyTable::elsewhere) slots.push_back(tag.index());
    }
  }
  sort_and_thin(slots);
  population.spread->borrow_slots(slots);
}

void Ledger::list(Population& population, double dt, TouchList& touches) const {
  const BodyTable& bodies = population.bodies;
  if (population.spread != nullptr) borrow_parted(population);
  const PeriodicCell& cell = population.cell;
  for (const std::uint32_t first : pairs_) {
    if (!still_exists(entries_[first].touch, bodies)) continue;
    std::uint32_t place = 0;
    for (std::uint32_t i = first; i != none; i = entries_[i].next) {
      const Entry& entry = entries_[i];
      Touch touch = entry.touch;
      touch.force = touch.force / static_cast<float>(dt);
      if (touch.number < max_points) touch.number = place++;  // Points of different pieces may have had one number.
      if (!entry.last) {
        const Vec3d centre = position_of(touch.a, bodies);
        const Vec3f moved_apart = cast<float>(cell.nearest(centre - position_of(touch.b, bodies) - entry.apart));
        touch.arm += cast<float>(cell.nearest(entry.centre - centre));
        touch.depth = std::min(touch.depth - dot(touch.normal, moved_apart), 0.0F);
      }
      touches.push_back(touch);
    }
  }
}

void Ledger::write(Piece& end) {
  SolverState& state = end.state;
  const auto open = [&](const Tile& tile, std::size_t /*worker*/) { open_contacts(state, tile); };
  end.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t worker) {
    open(tile, worker);
    for_each_owned_contact(state, tile,
                           [&](const ContactView& contact, const PointPlace& place) { find_nearest(contact, place); });
  });
  for (const std::uint32_t first : pairs_) {
    if (entries_[first].place.tile != none) continue;
    for (std::uint32_t i = first; i != none; i = entries_[i].next) add_parted(entries_[i], end);
  }
  end.machine.for_each_tile(state.body_count, open);

  std::ranges::fill(state.predictions, Prediction<float>{});
  for (const Entry& entry : entries_) {
    const Touch& touch = entry.touch;
    book_impulse(state, entry.place, touch.force, touch.force);
    if (touch.speed == 0) continue;
    state.impact_impulses.push_back(
        {touch.a.word(), touch.b.word(), touch.number / max_points, entry.place.point, touch.speed, {}, {}});
  }
}

}  // namespace throng::detail
