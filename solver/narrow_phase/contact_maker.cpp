#include "solver/narrow_phase/contact_maker.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>
#include <utility>

#include "kernels/common/contact_math.hpp"
#include "solver/contacts/cache_reader.hpp"
#include "solver/narrow_phase/sides.hpp"

namespace throng::detail {
namespace {

/// A ball rolls on its own radius, so its arms do not matter.
std::pair<Vec3f, Vec3f> arms_of(const RoundBlock& /*block*/, int /*lane*/) { return {}; }

template <int Points>
std::pair<Vec3f, Vec3f> arms_of(const PatchBlock<Points>& block, int lane) {
  return {get(block.arm_a, lane), get(block.arm_b, lane)};
}

/// 0 for round pairs.
int most_points_of(ShapeKind a, ShapeKind b) { return is_round(a, b) ? 0 : a == ShapeKind::sphere ? 1 : max_points; }

class ContactMaker {
 public:
  ContactMaker(const Tile& tile, const ContactSources& sources, NarrowPhase& scratch, ContactTable& contacts,
               KeptTable& kept, const ReadAhead& ahead)
      : sources_(sources),
        bodies_(sources.population.bodies),
        scratch_(scratch),
        contacts_(contacts),
        cache_(sources.cache, bodies_, tile, sources.substep),
        keeping_{sources.input, sources.kernels.keeping, sources.pairs,
                 bodies_,       sources.cache,           ContactCache::usual_tile_of(tile, bodies_),
                 kept},
        ahead_(ahead),
        has_extras_(sources.surfaces.has_extras() || !sources.population.drives.belts.empty()),
        has_child_materials_(sources.population.shapes.has_child_materials()) {}

  /// Adds contacts that have no coefficients and no impulses until `finish_filed`.
  void file_convex(ShapeKind a, ShapeKind b, const PairList& list) {
    const NarrowPhaseKernels::Collide collide = sources_.kernels.narrow_phase.collide_for(a, b);
    const int most_points = most_points_of(a, b);
    ManifoldScratch& manifolds = scratch_.manifolds;
    if (!sources_.keeps || !is_kept(a, b)) {
      collide_in_turns(collide, sources_.input, list, manifolds,
                       [&](const PairBlock* pairs, std::size_t count) { file(pairs, count, most_points); });
      return;
    }
    for (StalePairs& stale : file_kept(list, true)) {
      NarrowPhaseInput input = sources_.input;
      input.axes = stale.axes.data();
      collide_in_turns(collide, input, stale.pairs, manifolds, [&](const PairBlock* pairs, std::size_t count) {
        const auto first = static_cast<std::size_t>(pairs - stale.pairs.blocks()) * block_size;
        PairKeeper::keep_manifolds(keeping_, stale, first, count, manifolds.begin());
        file(pairs, count, most_points);
      });
      PairKeeper::keep_axes(keeping_, stale);
    }
  }

  /// For pairs that may have several patches. Those that are found anew wait for `add_new_patches`.
  void file_concave(ShapeKind a, ShapeKind b, const PairList& list) {
    const auto find = [&](const PairList& pairs) {
      const auto patches = scratch_.patches.find(a, b, sources_.input, pairs, sources_.kernels, scratch_.manifolds);
      for (const PairPatch& patch : patches) scratch_.new_patches.push_back(patch);
      return patches;
    };
    if (!sources_.keeps || !is_kept(a, b)) {
      find(list);
      return;
    }
    for (const StalePairs& stale : file_kept(list, false)) PairKeeper::keep_patches(keeping_, stale, find(stale.pairs));
  }

  /// Does as `file_convex` and `file_concave` for the pairs across a periodic side. None keeps its manifolds.
  void file_crossings(std::span<const Crossing> crossings) {
    SeamPairs& seam = scratch_.seam;
    const NarrowPhaseInput images = seam.take(crossings, sources_.population, sources_.input);
    seam.convex.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
      const auto file_as_bodies = [&](const PairBlock* pairs, std::size_t count) {
        std::array<PairBlock, pairs_per_call / block_size> rows;
        for (std::size_t i = 0; i < blocks_for(count); ++i) {
          for (int lane = 0; lane < block_size; ++lane) {
            rows[i].a[lane] = seam.row_of(pairs[i].a[lane]);
            rows[i].b[lane] = seam.row_of(pairs[i].b[lane]);
          }
        }
        file(rows.data(), count, most_points_of(a, b));
      };
      collide_in_turns(sources_.kernels.narrow_phase.collide_for(a, b), images, list, scratch_.manifolds,
                       file_as_bodies);
    });
    seam.patched.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
      for (PairPatch patch : scratch_.patches.find(a, b, images, list, sources_.kernels, scratch_.manifolds)) {
        patch.a = seam.row_of(patch.a);
        patch.b = seam.row_of(patch.b);
        scratch_.new_patches.push_back(patch);
      }
    });
  }

  void finish_filed() {
    for_each_layout(
        [&](int layout, auto& list) {
          for (std::size_t first = 0; first < list.size; first += pairs_per_call) finish(layout, list, first);
        },
        contacts_);
  }

  /// The patches of a pair lie next to each other.
  void add_new_patches() {
    std::span<const PairPatch> patches = scratch_.new_patches.first(scratch_.new_patches.size());
    while (!patches.empty()) {
      const auto next =
          std::ranges::find_if(patches, [&](const PairPatch& patch) { return !patch.same_pair(patches[0]); });
      add_patches({patches.begin(), next});
      patches = {next, patches.end()};
    }
  }

 private:
  /// The manifolds are in the scratch memory.
  void file(const PairBlock* pairs, std::size_t count, int most_points) {
    ByLayout<ListEnd> ends = contacts_.make_room(count, most_points);
    sources_.kernels.filing.file(pairs, scratch_.manifolds.begin(), count, most_points == 0, ends, ahead_);
    contacts_.extend_to(ends);
  }

  /// Returns the other pairs.
  std::span<StalePairs> file_kept(const PairList& list, bool convex) {
    const auto take = [&](const PairBlock* pairs, std::size_t count, const PointChildren* const* children) {
      if (children != nullptr) file_children({children, count});
      file(pairs, count, max_points);
    };
    scratch_.keeper.recall(keeping_, list, convex, scratch_.manifolds, take);
    return scratch_.keeper.stale();
  }

  /// Gives them to the contacts that `file` is about to make of the manifolds in the scratch memory.
  void file_children(std::span<const PointChildren* const> children) {
    Array<std::size_t, max_points> filed{};
    for (std::size_t i = 0; i < children.size(); ++i) {
      const auto points = static_cast<int>(scratch_.manifolds[static_cast<int>(Place(i).block)].count[Place(i).lane]);
      if (points == 0) continue;
      contacts_.with_patches(points,
                             [&](auto& list) { list.set_children(list.size + filed[points - 1]++, *children[i]); });
    }
  }

  /// Of a contact between two rows. Null if it has no children, or none in the world has a material of its own.
  [[nodiscard]] const Coefficients<float>* own_coefficients(std::uint32_t a, std::uint32_t b,
                                                            const Children* children) const {
    if (!has_child_materials_ || children == nullptr) return nullptr;
    const PairSources& pairs = sources_.pairs;
    const MaterialId of_a = material_of(bodies_, a, children->a);
    if (b < pairs.first_plane_row) return &sources_.surfaces.at(of_a, material_of(bodies_, b, children->b));
    const PlaneName& plane = pairs.planes[b - pairs.first_plane_row];
    return &sources_.surfaces.at(of_a, plane.has_material ? plane.material : of_a);
  }

  /// What `PairSources::look_up` gives, with the coefficients of the children's materials.
  [[gnu::always_inline, nodiscard]] PairSources::Entry look_up(std::uint32_t a, std::uint32_t b,
                                                               const Children* children) const {
    PairSources::Entry entry = sources_.pairs.look_up(a, b);
    if (const Coefficients<float>* own = own_coefficients(a, b, children)) entry.coefficients = own;
    return entry;
  }

  /// Describes and warm starts a call's worth of a list's pairs, from `first` on.
  template <class Block>
  void finish(int layout, ContactList<Block>& list, std::size_t first) {
    const std::size_t count = std::min(list.size - first, pairs_per_call);
    const std::size_t first_block = first / block_size;
    const ContactRuns runs = contacts_.runs();
    std::array<BlockRemarks, pairs_per_call / block_size> remarks;
    std::array<CacheHit, pairs_per_call> hits;
    std::array<const Coefficients<float>*, pairs_per_call> own;
    const bool has_own = has_child_materials_ && first + count > list.first_part;
    for (std::size_t i = 0; has_own && i < blocks_for(count) * block_size; ++i) {
      const auto [block, lane] = Place(first + i);
      own[i] = i < count ? own_coefficients(list.blocks[block].a[lane], list.blocks[block].b[lane],
                                            list.children_of(first + i))
                         : nullptr;
    }
    sources_.kernels.filing.describe(runs, layout, first_block, count, sources_.pairs, has_own ? own.data() : nullptr,
                                     {contacts_.weight_sums(), contacts_.pair_counts()}, remarks.data());
    for (std::size_t i = 0; i < blocks_for(count); ++i) {
      const std::size_t block = first_block + i;
      cache_.find(remarks[i].rows, list.notes[block], contacts_.number_parts(list, block), &hits[i * block_size]);
      follow_up(list, block, remarks[i], &hits[i * block_size]);
    }
    sources_.kernels.warm_start.warm_start(runs, layout, first_block, blocks_for(count), hits.data());
  }

  template <class Block>
  void follow_up(ContactList<Block>& list, std::size_t index, const BlockRemarks& remarks, const CacheHit* hits) {
    const Block& block = list.blocks[index];
    if (remarks.friction) contacts_.note_friction();
    for_each_bit(remarks.struck, [&](int lane) { contacts_.note_struck(block.a[lane], block.b[lane]); });
    for_each_bit(remarks.driven, [&](int lane) {
      contacts_.note_driver(Tag(list.notes[index].name_a[lane]), Tag(list.notes[index].name_b[lane]));
    });
    for_each_bit(has_extras_ ? first_lanes(list.size - index * block_size) : remarks.turns, [&](int lane) {
      const std::size_t pair = index * block_size + static_cast<std::size_t>(lane);
      const std::uint32_t a = remarks.rows.a[lane];
      const std::uint32_t b = remarks.rows.b[lane];
      const PairSources::Entry entry = look_up(a, b, list.children_of(pair));
      const auto [arm_a, arm_b] = arms_of(block, lane);
      const Sides sides{{a, entry.a, arm_a}, {b, entry.b, arm_b}, get(block.normal, lane), entry.coefficients};
      const CacheHit& hit = hits[lane];
      const RollingTerms rolling = rolling_of(sides, hit.moment == nullptr ? Vec3f{} : *hit.moment * hit.scale);
      contacts_.set_rolling(list, pair, rolling);
      if (has_extras_) contacts_.set_extras(list, pair, extras_of(sides), rolling.moment);
    });
  }

  /// The patches are those of one pair.
  void add_patches(std::span<const PairPatch> patches) {
    const PairSources& pairs = sources_.pairs;
    const std::uint32_t a = patches[0].a;
    const std::uint32_t b = patches[0].b;
    const PairSources::Entry entry = pairs.look_up(a, b);
    PairTerms terms{.a = pairs.body_in(a),
                    .b = pairs.body_in(b),
                    .name_a = entry.a.word(),
                    .name_b = entry.b.word(),
                    .part = 0,
                    .grip = {},
                    .restitution = 0,
                    .weight = 0,
                    .rolling = {},
                    .closing = false};

    contacts_.note_driver(entry.a, entry.b);
    const TileCache& cache = sources_.cache.of_pair(bodies_, a, b, entry.a);
    Column<PatchWarmStart>& warm_starts = scratch_.warm_starts;
    match_cached_points(cache, sources_.cache.is_void(bodies_, a, b) ? no_pair : pair_key(entry.a, entry.b), patches,
                        sources_.substep / cache.substep(), warm_starts);
    Array<std::uint32_t, max_points> numbers{};
    for (const PatchWarmStart* next = warm_starts.data(); const PairPatch& patch : patches) {
      const PatchWarmStart& warm_start = *next++;
      terms.part = part_for(patch.count, numbers[patch.count - 1]++);
      const Vec3f& arm = patch.points[0].arm_a;
      const Coefficients<float>* own = own_coefficients(a, b, &patch.points[0].children);
      const Coefficients<float>& surface = own != nullptr ? *own : *entry.coefficients;
      terms.grip = {surface.static_friction, surface.dynamic_friction, speed_scale(patch.size)};
      terms.restitution = surface.restitution;
      terms.weight = pair_weight(patch.least_gap, patch.size);
      terms.closing = pairs.closing.closes_fast(patch.nearest_gap() - patch.least_gap, terms.grip.speed_scale,
                                                terms.restitution, std::max(terms.a, terms.b) == pairs.ground);
      const Sides sides{{a, entry.a, arm}, {b, entry.b, arm + patch.arms_apart}, patch.normal, &surface};
      terms.rolling = rolling_of(sides, warm_start.rolling_moment);
      add(terms, sides, patch, warm_start.impulses);
    }
  }

  void add(const PairTerms& terms, const Sides& sides, const PairPatch& patch, const PointImpulses& impulses) {
    const auto complete = [&](auto& list) {
      list.set_children(list.size - 1, patch.children());
      if (has_extras_) contacts_.set_extras(list, list.size - 1, extras_of(sides), terms.rolling.moment);
    };
    const bool on_still_scenery = is_scenery(Tag(terms.name_b).kind()) && terms.rolling.support_spin == Vec3f{};
    if (Tag(terms.name_a).kind() == ShapeKind::sphere && on_still_scenery) {
      contacts_.add_round(terms, patch.normal, patch.points[0].gap, bodies_.colliders[patch.a].radius, 0, impulses[0]);
      complete(contacts_.round);
      return;
    }
    contacts_.with_patches(patch.count, [&](auto& list) {
      contacts_.add_patch(list, terms, manifold_of(patch), impulses);
      complete(list);
    });
  }

  [[gnu::always_inline, nodiscard]] RollingTerms rolling_of(const Sides& pair, const Vec3f& moment) const {
    RollingTerms rolling{pair.coefficients->rolling_friction, moment, {}};
    if (rolling.lever > 0) rolling.lever *= pair.rolling_radius(bodies_);
    const std::uint32_t support = pair.a.tag.dynamic() ? pair.b.row : pair.a.row;
    if (pair.a.tag.dynamic() != pair.b.tag.dynamic() && sources_.pairs.body_in(support) != sources_.pairs.ground) {
      rolling.support_spin = get(bodies_.spin, support);
    }
    return rolling;
  }

  [[nodiscard]] ContactExtras<float> extras_of(const Sides& pair) const {
    const auto [twisting_excess, adhesion] = sources_.surfaces.extras_of(*pair.coefficients);
    const Drives& drives = sources_.population.drives;
    const Vec3f belt =
        drives.belt_of(pair.b.tag, bodies_, pair.b.row) - drives.belt_of(pair.a.tag, bodies_, pair.a.row);
    // The pull-off force of Johnson, Kendall and Roberts.
    const float pull = adhesion > 0 ? 1.5F * std::numbers::pi_v<float> * adhesion * pair.adhesion_radius(bodies_) : 0;
    return {twisting_excess * pair.rolling_radius(bodies_), tangential(belt, pair.normal), pull * sources_.substep, {}};
  }

  const ContactSources& sources_;
  const BodyTable& bodies_;
  NarrowPhase& scratch_;
  ContactTable& contacts_;
  CacheReader cache_;
  PairKeeper::Job keeping_;
  ReadAhead ahead_;
  bool has_extras_;  ///< Whether any pair of the world could have `ContactExtras`.
  bool has_child_materials_;
};

/// What follows the filing of a tile's contacts: the search of its cache, and the next tile's narrow phase.
ReadAhead read_ahead_of(const Tile& tile, const ContactSources& sources, const PairTable& pairs) {
  const BodyTable& bodies = sources.population.bodies;
  ReadAhead ahead;
  if (bodies.awake_count() <= tuning::bodies_in_cache) return ahead;
  sources.cache.at(ContactCache::usual_tile_of(tile, bodies)).add_to(ahead);
  if (const std::optional<Tile> next = tile.next(Direction::forwards, bodies.own_awake())) {
    sources.cache.at(ContactCache::usual_tile_of(*next, bodies)).kept.pairs.add_to(ahead);
    const std::uint32_t row = bodies.first_awake() + next->first;
    ahead.add(&bodies.colliders[row], next->count);
    if (sources.population.has_frames) ahead.add(&bodies.frames[row], next->count);
    ahead.add(&bodies.tag[row], next->count);
    ahead.add(&bodies.material[row], next->count);
  }
  std::size_t candidates = 0;
  pairs.for_each([&](ShapeKind /*a*/, ShapeKind /*b*/, const PairList& list) { candidates += list.size(); });
  ahead.start(candidates);
  return ahead;
}

}  // namespace

void make_tile_contacts(const Tile& tile, const ContactSources& sources, const TilePairs& found,
                        NarrowPhase& narrow_phase, ContactTable& contacts, KeptTable& kept) {
  const PairTable& pairs = found.table;
  kept.clear();
  narrow_phase.new_patches.clear();
  contacts.reset(tile.first, tile.count);
  const BodyTable& bodies = sources.population.bodies;
  const std::uint32_t first_row = bodies.first_awake() + tile.first;
  contacts.note_members(first_row, {&bodies.tag[first_row], tile.count});
  ContactMaker maker(tile, sources, narrow_phase, contacts, kept, read_ahead_of(tile, sources, pairs));
  pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    if (is_convex(a) && is_convex(b)) maker.file_convex(a, b, list);
  });
  if (!found.crossings.empty()) maker.file_crossings(found.crossings);
  contacts.begin_parts();
  pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    if (!is_convex(a) || !is_convex(b)) maker.file_concave(a, b, list);
  });
  maker.finish_filed();
  maker.add_new_patches();
  if (!kept.pairs.entries.empty()) kept.pairs.index();
}

}  // namespace throng::detail
