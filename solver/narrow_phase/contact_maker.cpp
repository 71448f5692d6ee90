#include "solver/narrow_phase/contact_maker.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <type_traits>

#include "kernels/common/contact_math.hpp"
#include "solver/shapes/compound.hpp"

namespace throng::detail {
namespace {

class ContactMaker {
 public:
  ContactMaker(const ContactSources& sources, NarrowPhase& scratch, ContactTable& contacts, const ReadAhead& ahead)
      : sources_(sources), bodies_(sources.population.bodies), scratch_(scratch), contacts_(contacts), ahead_(ahead) {}

  /// Adds contacts that have no impulses until `warm_start`.
  template <bool OnPlane>
  void add_convex(ShapeKind a, ShapeKind b, const PairList& list) {
    const auto collide = sources_.kernels.narrow_phase.collide[static_cast<int>(a)][static_cast<int>(b)];
    collide_in_turns(collide, sources_.input, list, scratch_.manifolds, [&](const PairBlock* pairs, std::size_t count) {
      sources_.kernels.warm_start.measure_nearness(scratch_.manifolds.begin(), blocks_for(count),
                                                   scratch_.nearness.begin());
      if (is_round(a, b)) return add_all<OnPlane>(contacts_.round, pairs, count);
      add_all<OnPlane>(contacts_.corner, pairs, count);
      if (a == ShapeKind::sphere) return;
      add_all<OnPlane>(contacts_.edge, pairs, count);
      add_all<OnPlane>(contacts_.triangle, pairs, count);
      add_all<OnPlane>(contacts_.face, pairs, count);
    });
  }

  void warm_start() {
    const ContactRuns runs = contacts_.runs();
    for_each_layout(
        [&](int layout, auto& list) {
          for (std::size_t first = 0; first < list.size; first += TileCache::most_searches) {
            warm_start(runs, layout, list, first);
          }
        },
        contacts_);
  }

  /// For pairs that may have several patches.
  template <bool OnPlane>
  void add_concave(ShapeKind a, ShapeKind b, const PairList& list) {
    std::span<const PairPatch> patches =
        scratch_.patches.find(a, b, sources_.input, list, sources_.kernels, scratch_.manifolds);
    Column<PatchWarmStart>& warm_starts = scratch_.warm_starts;
    while (!patches.empty()) {
      const PairPatch& first = patches[0];
      const std::span<const PairPatch> own(patches.begin(), std::ranges::find_if(patches, [&](const PairPatch& next) {
                                             return !next.same_pair(first);
                                           }));
      const PairTerms pair = terms_of<OnPlane>(first.a, first.b);
      const TileCache::Search past = search_for(pair.a, pair.b, pair.name_a, pair.name_b);
      warm_starts.assign(own.size(), {});
      match_cached_points(*past.cache, past.key, own, sources_.substep / past.cache->substep(), warm_starts.data());
      for (std::size_t i = 0; i < own.size(); ++i) {
        PairTerms terms = pair;
        terms.part = static_cast<std::uint32_t>(i + 1);
        terms.rolling_moment = warm_starts[i].rolling_moment;
        weigh(terms, nearness_of(own[i].size, own[i].nearest_gap(), own[i].least_gap));
        const Vec3f& arm = own[i].points[0].arm_a;
        if (terms.rolling_lever > 0)
          set_rolling_lever(terms, first.a, first.b, own[i].normal, arm, arm + own[i].arms_apart);
        add(terms, own[i], warm_starts[i].impulses);
      }
      patches = patches.subspan(own.size());
    }
  }

 private:
  static constexpr std::size_t pairs_per_advance = 4;

  /// Where to look in the cache for a pair of the solver's bodies.
  [[gnu::always_inline, nodiscard]] TileCache::Search search_for(std::uint32_t a, std::uint32_t b, std::uint32_t name_a,
                                                                 std::uint32_t name_b) const {
    const auto tile_of = [&](std::uint32_t body) { return bodies_.cache_tile[bodies_.first_awake() + body]; };
    const auto voided = [&](std::uint32_t body) {
      return body != sources_.ground && tile_of(body) == ContactCache::voided;
    };
    // Both copies of a pair across two tiles must look in the same place.
    const TileCache& cache = sources_.cache.at(tile_of(Tag(name_a).dynamic() ? a : b));
    const bool void_now = sources_.cache.any_voided && (voided(a) || voided(b));
    return {&cache, void_now ? no_pair : pair_key(name_a, name_b)};
  }

  /// Warm starts as many of a list's contacts, from `first` on, as can be searched for at once.
  template <class Block>
  void warm_start(const ContactRuns& runs, int layout, ContactList<Block>& list, std::size_t first) {
    const std::size_t count = std::min(list.size - first, TileCache::most_searches);
    std::array<TileCache::Search, TileCache::most_searches> searches;
    std::array<CacheHit, TileCache::most_searches> hits;
    for (std::size_t i = 0; i < count; ++i) {
      const auto [block, lane] = Place(first + i);
      searches[i] = search_for(list.blocks[block].a[lane], list.blocks[block].b[lane], list.notes[block].name_a[lane],
                               list.notes[block].name_b[lane]);
    }
    TileCache::find(std::span(searches).first(count), sources_.substep, hits.data());
    std::fill_n(hits.data() + count, blocks_for(count) * block_size - count, hits[0]);
    sources_.kernels.warm_start.warm_start(runs, layout, first / block_size, blocks_for(count), hits.data());

    for (std::size_t i = 0; i < count && first + i < list.rolling.size() * block_size; ++i) {
      const auto [block, lane] = Place(first + i);
      if (list.rolling[block].lever[lane] == 0) continue;
      set(list.rolling[block].moment, lane, searches[i].cache->rolling_moment(*hits[i].pair) * hits[i].scale);
    }
  }

  [[nodiscard]] std::uint32_t solver_body(std::uint32_t row) const {
    return row >= bodies_.first_awake() ? row - bodies_.first_awake() : sources_.ground;
  }

  /// Adds those of the manifolds that belong in the list. Taking one layout at a time leaves no branch to guess.
  template <bool OnPlane, class Block>
  [[gnu::noinline]] void add_all(ContactList<Block>& list, const PairBlock* pairs, std::size_t count) {
    constexpr int points = Block::point_count;
    Array<std::uint32_t, pairs_per_call + block_size> chosen;
    count = sources_.kernels.warm_start.with_points(scratch_.manifolds.begin(), count, points, chosen.begin());
    for (const std::uint32_t index : std::span(chosen.begin(), count)) {
      if (++added_ % pairs_per_advance == 0) ahead_.advance(pairs_per_advance);
      const auto [block, lane] = Place(index);
      const std::uint32_t a = pairs[block].a[lane];
      const std::uint32_t b = pairs[block].b[lane];
      const Manifold<Pack>& manifolds = scratch_.manifolds[static_cast<int>(block)];
      PairTerms pair = terms_of<OnPlane>(a, b);
      const auto& [speed_scale, weight, closing_travel] = scratch_.nearness[static_cast<int>(block)];
      weigh(pair, {speed_scale[lane], weight[lane], closing_travel[lane]});
      if (pair.rolling_lever > 0) {
        set_rolling_lever(pair, a, b, get(manifolds.normal, lane), get(manifolds.arm_a, lane),
                          get(manifolds.arm_b, lane));
      }
      if constexpr (std::is_same_v<Block, RoundBlock>) {
        contacts_.add_round(pair, get(manifolds.normal, lane), manifolds.points[0].gap[lane],
                            sources_.input.colliders[a].radius, sources_.input.colliders[b].radius, {});
      } else {
        contacts_.add_patch(list, pair, manifolds, lane);
      }
    }
  }

  void add(const PairTerms& terms, const PairPatch& patch, const PointImpulses& impulses) {
    const PairPatch::Point& first = patch.points[0];

    const bool on_still_scenery = is_scenery(Tag(terms.name_b).kind()) && terms.support_spin == Vec3f{};
    if (Tag(terms.name_a).kind() == ShapeKind::sphere && on_still_scenery) {
      contacts_.add_round(terms, patch.normal, first.gap, bodies_.colliders[patch.a].radius, 0, impulses[0]);
      return;
    }
    manifold_.normal = patch.normal;
    manifold_.arm_a = first.arm_a;
    manifold_.arm_b = first.arm_a + patch.arms_apart;
    const Frame<float> basis = contact_basis(patch.normal);
    for (int i = 0; i < patch.count; ++i) {
      const Vec3f offset = patch.points[i].arm_a - first.arm_a;
      manifold_.points[i] = {dot(offset, basis.y), dot(offset, basis.z), patch.points[i].gap};
    }
    contacts_.with_patches(patch.count, [&](auto& list) { contacts_.add_patch(list, terms, manifold_, impulses); });
  }

  [[gnu::always_inline]] void weigh(PairTerms& terms, const Nearness<float>& nearness) const {
    terms.grip.speed_scale = nearness.speed_scale;
    terms.weight = nearness.weight;
    const float speed = terms.restitution > 0 ? bounce_speed(sources_.restitution_threshold, nearness.speed_scale)
                                              : tuning::blow_speed * nearness.speed_scale;
    // A body that lies on the ground is expected to fall into it.
    const bool may_rest = terms.restitution == 0 && (terms.a == sources_.ground || terms.b == sources_.ground);
    terms.closing =
        nearness.closing_travel - (may_rest ? sources_.fall : 0) > speed * (tuning::watched_speed * sources_.input.dt);
  }

  template <bool OnPlane>
  [[gnu::always_inline]] PairTerms terms_of(std::uint32_t a, std::uint32_t b) {
    const Tag tag_a = bodies_.tag[a];
    Tag tag_b;
    MaterialId material_b;
    if constexpr (OnPlane) {
      const Plane& plane = sources_.population.planes[b - sources_.population.first_plane_row()];
      tag_b = plane.tag();
      material_b = plane.definition.material.value_or(bodies_.material[a]);
    } else {
      tag_b = bodies_.tag[b];
      material_b = bodies_.material[b];
    }
    const SurfaceTable::Entry& surface = sources_.surfaces.at(bodies_.material[a], material_b);
    THRONG_ASSERT(tag_a < tag_b && (tag_a.dynamic() || tag_b.dynamic()));
    PairTerms terms{.a = solver_body(a),
                    .b = OnPlane ? sources_.ground : solver_body(b),
                    .name_a = tag_a.word(),
                    .name_b = tag_b.word(),
                    .part = 0,
                    .grip = {surface.static_friction, surface.dynamic_friction, 0},
                    .restitution = surface.restitution,
                    .weight = 0,
                    .rolling_lever = 0,
                    .rolling_moment = {},
                    .support_spin = {},
                    .closing = false};
    if (!OnPlane && tag_a.dynamic() != tag_b.dynamic()) terms.support_spin = get(bodies_.spin, tag_a.dynamic() ? b : a);
    terms.rolling_lever = surface.rolling_friction;  // Until `set_rolling_lever`.
    return terms;
  }

  [[nodiscard]] float radius_of(std::uint32_t row, Tag tag) const {
    return tag.kind() == ShapeKind::compound ? as_compound(*bodies_.geometry[row]).rolling_radius
                                             : bodies_.colliders[row].radius;
  }

  /// Multiplies the coefficient by the radius on which the pair rolls: the smaller of its round shapes'. If neither is
  /// round, it is the lesser height of a dynamic body's centre above the contact.
  void set_rolling_lever(PairTerms& terms, std::uint32_t a, std::uint32_t b, const Vec3f& normal, const Vec3f& arm_a,
                         const Vec3f& arm_b) const {
    const Tag tag_a(terms.name_a);
    const Tag tag_b(terms.name_b);
    const float radius_a = radius_of(a, tag_a);
    const float radius_b = radius_of(b, tag_b);
    const auto height = [&](Tag tag, const Vec3f& arm) {
      return tag.dynamic() ? abs(dot(arm, normal)) : size_of_scenery;
    };
    if (radius_a > 0 && radius_b > 0) {
      terms.rolling_lever *= min(radius_a, radius_b);
    } else if (radius_a > 0 || radius_b > 0) {
      terms.rolling_lever *= max(radius_a, radius_b);
    } else {
      terms.rolling_lever *= min(height(tag_a, arm_a), height(tag_b, arm_b));
    }
  }

  const ContactSources& sources_;
  const BodyTable& bodies_;
  NarrowPhase& scratch_;
  ContactTable& contacts_;
  ReadAhead ahead_;

  std::size_t added_ = 0;
  Manifold<float> manifold_{};  ///< Kept, because clearing it for each pair would cost more than filling it.
};

/// What follows the filing of a tile's contacts: the search of its cache, and the next tile's narrow phase.
ReadAhead read_ahead_of(const Tile& tile, const ContactSources& sources, const PairTable& pairs) {
  const BodyTable& bodies = sources.population.bodies;
  ReadAhead ahead;
  if (bodies.awake_count() <= tuning::bodies_in_cache) return ahead;
  // Most of a tile's bodies were in one tile in the last step too.
  sources.cache.at(bodies.cache_tile[bodies.first_awake() + tile.first + tile.count / 2]).add_index_to(ahead);
  if (const std::optional<Tile> next = tile.next(Direction::forwards, bodies.awake_count())) {
    const std::uint32_t row = bodies.first_awake() + next->first;
    ahead.add(&bodies.colliders[row], next->count);
    if (sources.population.has_frames) ahead.add(&bodies.frames[row], next->count);
    ahead.add(&bodies.tag[row], next->count);
    ahead.add(&bodies.material[row], next->count);
  }
  std::size_t candidates = 0;
  pairs.for_each([&](ShapeKind /*a*/, ShapeKind /*b*/, const PairList& list) { candidates += list.size(); });
  ahead.start(candidates / 2);  // Of boxes, only about half become contacts.
  return ahead;
}

}  // namespace

void make_tile_contacts(const Tile& tile, const ContactSources& sources, const PairTable& pairs,
                        NarrowPhase& narrow_phase, ContactTable& contacts) {
  contacts.reset(tile.first, tile.count);
  ContactMaker maker(sources, narrow_phase, contacts, read_ahead_of(tile, sources, pairs));
  pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    if (!is_convex(a) || !is_convex(b)) return;
    b == ShapeKind::plane ? maker.add_convex<true>(a, b, list) : maker.add_convex<false>(a, b, list);
  });
  maker.warm_start();
  pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    if (is_convex(a) && is_convex(b)) return;
    b == ShapeKind::plane ? maker.add_concave<true>(a, b, list) : maker.add_concave<false>(a, b, list);
  });
}

}  // namespace throng::detail
