// The contacts of one tile of bodies: growing lists of the blocks that the averaged pass reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "core/assert.hpp"
#include "core/read_ahead.hpp"
#include "soa/colliders.hpp"
#include "soa/column.hpp"
#include "soa/contact_blocks.hpp"
#include "soa/contact_children.hpp"
#include "soa/lane_access.hpp"
#include "soa/motion.hpp"
#include "soa/tag.hpp"

namespace throng::detail {

/// See `Rolling`.
struct RollingTerms {
  float lever;  ///< Rolling friction times radius.
  Vec3f moment, support_spin;
};

/// All that a pair has beside its points.
struct PairTerms {
  std::uint32_t a, b;            ///< The solver's bodies.
  std::uint32_t name_a, name_b;  ///< What the caller knows the pair by.
  std::uint32_t part;            ///< Tells apart the patches of a pair that may have several. Otherwise 0.
  Grip<float> grip;
  float restitution;
  float weight;  ///< In mass splitting.
  RollingTerms rolling;
  bool closing;  ///< Whether it may be an impact in the first substep.
};

/// The part of a pair's patch that has so many points, and comes after `earlier` others with as many.
inline std::uint32_t part_for(int points, std::uint32_t earlier) {
  return earlier * max_points + static_cast<std::uint32_t>(points);
}

/// The reverse of `part_for`.
inline std::uint32_t points_of_part(std::uint32_t part) { return (part - 1) % max_points + 1; }

/// Impulses of one substep at each point, in world axes.
using PointImpulses = Array<Vec3f, max_points>;

template <class Block>
struct ContactList {
  Column<Block> blocks;
  Column<PairNotes> notes;
  Column<LaneSet> watched;
  Column<Rolling<Pack>> rolling;       ///< Empty until a pair needs it.
  Column<ContactExtras<Pack>> extras;  ///< Likewise.
  Column<IndexPack> parts;             ///< As far as any pair has one.
  ExtrasInUse uses{};
  std::size_t size = 0;
  std::size_t first_part = SIZE_MAX;  ///< No earlier pair has one.
  Column<Children> children;  ///< For each point, from the pair `first_with_children` on as far as any has them.
  std::size_t first_with_children = 0;

  /// Call it for pairs in rising order.
  void set_children(std::size_t pair, const PointChildren& of_points) {
    if (children.empty()) first_with_children = pair;
    THRONG_ASSERT(pair >= first_with_children && (pair - first_with_children) * Block::point_count >= children.size());
    children.resize((pair - first_with_children) * Block::point_count, {});
    for (int i = 0; i < Block::point_count; ++i) children.push_back(of_points[i]);
  }

  /// Those of each of a pair's points, or null if it has been given none.
  [[gnu::always_inline, nodiscard]] const Children* children_of(std::size_t pair) const {
    const std::size_t place = pair - first_with_children;
    return place < children.size() / Block::point_count ? children.data() + place * Block::point_count : nullptr;
  }

  /// Starts loading a later block's bodies, gaps and notes. A search that reads no more than those skips so much that
  /// the hardware's prefetcher does not follow it.
  [[gnu::always_inline]] void prefetch_after(const Block& block) const {
    const auto index = static_cast<std::size_t>(&block - blocks.data()) + 3;
    if (index >= blocks.size()) return;
    const Block& later = blocks[index];
    prefetch_each(later.a, later.b, later.grip.speed_scale, later.phased, notes[index]);
    for (int i = 0; i < Block::point_count; ++i) prefetch(&point_of(later, i).gap);
  }

  auto columns() { return std::tie(blocks, notes, watched, rolling, extras, parts, children); }
};

class ContactTable : public ByLayout<ContactList> {
 public:
  /// Empties the table, for the solver's bodies from `first_body` on.
  void reset(std::uint32_t first_body, std::uint32_t body_count);

  [[gnu::always_inline]] void add_round(const PairTerms& pair, const Vec3f& normal, float gap, float radius_a,
                                        float radius_b, const Vec3f& impulse) {
    const auto [block, lane] = add_pair(round, pair);
    set(block.normal, lane, normal);
    block.gap[lane] = gap;
    block.radius_a[lane] = radius_a;
    block.radius_b[lane] = radius_b;
    set(block.impulse, lane, impulse);
  }

  /// `Points` must be the manifold's count.
  template <int Points>
  [[gnu::always_inline]] void add_patch(ContactList<PatchBlock<Points>>& list, const PairTerms& pair,
                                        const Manifold<float>& manifold, const PointImpulses& impulses) {
    const auto [block, lane] = add_pair(list, pair);
    set(block.normal, lane, manifold.normal);
    set(block.arm_a, lane, manifold.arm_a);
    set(block.arm_b, lane, manifold.arm_b);
    for (int i = 0; i < Points; ++i) {
      block.points[i].along_first[lane] = i == 0 ? 0 : manifold.points[i].along_first;
      block.points[i].along_second[lane] = i == 0 ? 0 : manifold.points[i].along_second;
      block.points[i].gap[lane] = manifold.points[i].gap;
      set(block.points[i].impulse, lane, impulses[i]);
    }
  }

  /// Lets kernels append `count` pairs: patches of up to `most_points`, or round ones if that is 0. Then call
  /// `extend_to`.
  [[nodiscard]] ByLayout<ListEnd> make_room(std::size_t count, int most_points);
  void extend_to(const ByLayout<ListEnd>& ends);

  // What kernels leave to be done for the pairs that they append.
  [[nodiscard]] float* weight_sums() { return weights_.data(); }
  [[nodiscard]] float* pair_counts() { return pair_counts_.data(); }
  void note_friction() { has_friction_ = true; }
  void note_struck(std::uint32_t a, std::uint32_t b) { struck_.push_back(std::min(a, b)); }

  /// The pairs that kernels append from now on may have several patches, which lie next to each other.
  void begin_parts();
  /// Gives those of one block their parts, once they have names. Returns null if it has none of them.
  template <class Block>
  const IndexPack* number_parts(ContactList<Block>& list, std::size_t index) {
    const std::size_t first = std::max(list.first_part, index * block_size);
    const std::size_t end = std::min(list.size, (index + 1) * block_size);
    if (first >= end) return nullptr;
    has_parts_ = true;
    list.parts.resize(index + 1, {});
    for (std::size_t pair = first; pair < end; ++pair) {
      const int lane = Place(pair).lane;
      const auto [last_index, last_lane] = Place(pair == list.first_part ? pair : pair - 1);
      const bool follows = pair > list.first_part &&
                           list.notes[index].name_a[lane] == list.notes[last_index].name_a[last_lane] &&
                           list.notes[index].name_b[lane] == list.notes[last_index].name_b[last_lane];
      list.parts[index][lane] =
          follows ? list.parts[last_index][last_lane] + max_points : part_for(Block::point_count, 0);
    }
    return &list.parts[index];
  }

  template <class Block>
  void set_rolling(ContactList<Block>& list, std::size_t pair, const RollingTerms& terms) {
    if (terms.lever == 0 && terms.support_spin == Vec3f{}) return;
    const auto [index, lane] = Place(pair);
    list.rolling.resize(std::max(list.rolling.size(), index + 1), {});
    list.rolling[index].lever[lane] = terms.lever;
    set(list.rolling[index].moment, lane, terms.moment);
    set(list.rolling[index].support_spin, lane, terms.support_spin);
    list.uses.turning_support |= terms.support_spin != Vec3f{};
    note_friction();
  }

  /// `moment` is the warm start of a pair that resists only twisting.
  template <class Block>
  void set_extras(ContactList<Block>& list, std::size_t pair, const ContactExtras<float>& terms, const Vec3f& moment) {
    if (terms.twisting_excess == 0 && terms.belt == Vec3f{} && terms.adhesion <= 0) return;
    list.uses.twisting |= terms.twisting_excess != 0;
    list.uses.belt |= terms.belt != Vec3f{};
    list.uses.adhesion |= terms.adhesion > 0;
    const auto [index, lane] = Place(pair);
    list.rolling.resize(std::max(list.rolling.size(), index + 1), {});
    list.extras.resize(std::max(list.extras.size(), index + 1), {});
    set(list.rolling[index].moment, lane, moment);
    list.extras[index].twisting_excess[lane] = terms.twisting_excess;
    set(list.extras[index].belt, lane, terms.belt);
    list.extras[index].adhesion[lane] = terms.adhesion;
  }

  /// Calls `visit(list)` with the list of patches that have `points` points.
  template <class Visit>
  void with_patches(int points, Visit visit) {
    THRONG_ASSERT(points >= 1 && points <= max_points);
    switch (points) {
      case 1:
        return visit(corner);
      case 2:
        return visit(edge);
      case 3:
        return visit(triangle);
      default:
        return visit(face);
    }
  }

  /// Fills a list's last block with pairs that never touch, between `ground` and itself.
  template <class Block>
  void end_block(ContactList<Block>& list, std::uint32_t ground) {
    PairTerms pair{};
    pair.a = pair.b = ground;
    pair.weight = 1;
    Manifold<float> apart{};
    apart.normal = {0, 0, 1};
    for (ManifoldPoint<float>& point : apart.points) point.gap = far_gap;
    while (list.size % block_size != 0) {
      if constexpr (std::is_same_v<Block, RoundBlock>) {
        add_round(pair, apart.normal, far_gap, 0, 0, {});
      } else {
        add_patch(list, pair, apart, {});
      }
    }
  }
  /// Does that for all lists, but those pairs do not count in their sizes.
  void pad(std::uint32_t ground);

  /// Whether some pair may have several contacts.
  [[nodiscard]] bool has_parts() const { return has_parts_; }

  /// Notes who the table's bodies are, and the row of the first, since rows change before reports are read.
  void note_members(std::uint32_t first_row, std::span<const Tag> tags);
  [[nodiscard]] std::uint32_t first_row() const { return first_row_; }
  [[nodiscard]] std::span<const Tag> members() const { return members_.first(members_.size()); }

  /// Notes a body that has a contact here, and may have no copy of it in a table of its own. A plane is left out.
  void note_outsider(Tag tag) {
    if (tag.kind() != ShapeKind::plane && (outsiders_.empty() || outsiders_.end()[-1] != tag))
      outsiders_.push_back(tag);
    has_dynamic_outsiders_ |= tag.dynamic();
  }
  /// The same for whichever of a pair is not dynamic.
  void note_driver(Tag a, Tag b) {
    if (a.dynamic() != b.dynamic()) note_outsider(a.dynamic() ? b : a);
  }
  /// Some may be there more than once.
  [[nodiscard]] std::span<const Tag> outsiders() const { return outsiders_.first(outsiders_.size()); }
  [[nodiscard]] bool has_dynamic_outsiders() const { return has_dynamic_outsiders_; }

  /// A body of each pair without restitution that is expected to close fast.
  [[nodiscard]] std::span<const std::uint32_t> struck() const { return struck_.first(struck_.size()); }

  [[nodiscard]] ContactRuns runs();
  /// Gives all contacts of one of its bodies less of that body's mass, by this factor, and so makes them softer.
  void soften(std::uint32_t body, float factor) { weights_[body - first_body_] *= factor; }
  [[nodiscard]] PairWeights pair_weights() const { return {weights_.data(), pair_counts_.data()}; }

  void add_blocks_to(ReadAhead& ahead, std::size_t most_bytes = SIZE_MAX) const;

  auto columns() {
    return std::tie(round, corner, edge, triangle, face, struck_, weights_, pair_counts_, members_, outsiders_);
  }

 private:
  template <class Block>
  struct Lane {
    Block& block;
    int lane;
  };

  template <class Block>
  [[gnu::always_inline]] Lane<Block> add_pair(ContactList<Block>& list, const PairTerms& pair) {
    const auto [index, lane] = Place(list.size++);
    if (lane == 0) {
      list.blocks.resize(index + 1);
      list.notes.resize(index + 1);
      prefetch(list.blocks.data() + index + 1);
      list.watched.push_back(0);
    }
    Block& block = list.blocks[index];
    block.a[lane] = pair.a;
    block.b[lane] = pair.b;
    block.grip.static_friction[lane] = pair.grip.static_friction;
    block.grip.dynamic_friction[lane] = pair.grip.dynamic_friction;
    block.grip.speed_scale[lane] = pair.grip.speed_scale;
    PairNotes& notes = list.notes[index];
    notes.name_a[lane] = pair.name_a;
    notes.name_b[lane] = pair.name_b;
    block.phased.weight[lane] = pair.weight;
    notes.restitution[lane] = pair.restitution;
    if (pair.closing) list.watched[index] |= static_cast<LaneSet>(1U << lane);
    if (pair.closing && pair.restitution == 0) note_struck(pair.a, pair.b);
    set_rolling(list, list.size - 1, pair.rolling);
    if (pair.part != 0) {
      list.first_part = std::min(list.first_part, list.size - 1);
      list.parts.resize(index + 1, {});
      list.parts[index][lane] = pair.part;
      has_parts_ = true;
    }
    has_friction_ |= pair.grip.static_friction > 0;
    for (const std::uint32_t body : {pair.a, pair.b}) {
      const std::uint32_t place = std::min(body - first_body_, body_count_);  // The last is for other tiles' bodies.
      weights_[place] += pair.weight;
      pair_counts_[place] += 1;
    }
    return {block, lane};
  }

  std::uint32_t first_body_ = 0;
  std::uint32_t body_count_ = 0;
  bool has_friction_ = false;
  bool has_parts_ = false;
  bool has_dynamic_outsiders_ = false;
  std::uint32_t first_row_ = 0;
  Column<Tag> members_, outsiders_;
  Column<std::uint32_t> struck_;
  Column<float> weights_, pair_counts_;
};

}  // namespace throng::detail
