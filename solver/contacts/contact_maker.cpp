#include "solver/contacts/contact_maker.hpp"

#include <algorithm>

#include "kernels/contact_math.hpp"
#include "kernels/tolerances.hpp"
#include "solver/geometry/compound.hpp"

namespace throng::detail {
namespace {

/// Fills the fields that a patch of `Points` points has.
template <int Points>
[[gnu::always_inline]] inline void read_lane(const Manifold<Pack>& manifolds, int lane, Manifold<float>& manifold) {
  manifold.normal = get(manifolds.normal, lane);
  manifold.arm_a = get(manifolds.arm_a, lane);
  manifold.arm_b = get(manifolds.arm_b, lane);
  manifold.points[0].gap = manifolds.points[0].gap[lane];
  for (int i = 1; i < Points; ++i) {
    const ManifoldPoint<Pack>& point = manifolds.points[i];
    manifold.points[i] = {point.along_first[lane], point.along_second[lane], point.gap[lane]};
  }
}

class ContactMaker {
 public:
  ContactMaker(const ContactSources& sources, ContactTable& contacts)
      : sources_(sources),
        bodies_(sources.population.bodies),
        contacts_(contacts),
        impulse_scale_(sources.substep / sources.history.substep) {}

  template <bool OnPlane>
  void add_round(std::uint32_t a, std::uint32_t b, const Manifold<Pack>& manifolds, int lane) {
    const Pairing pair = pairing<OnPlane>(a, b, manifolds, lane, 0);
    const Vec3f impulse = pair.old == nullptr ? Vec3f{} : pair.old->impulse * impulse_scale_;
    contacts_.add_round(pair.terms, get(manifolds.normal, lane), manifolds.points[0].gap[lane],
                        bodies_.colliders[a].radius, bodies_.colliders[b].radius, impulse);
  }

  template <bool OnPlane>
  void add_patch(std::uint32_t a, std::uint32_t b, const Manifold<Pack>& manifolds, int lane) {
    contacts_.with_patches(static_cast<int>(manifolds.count[lane]),
                           [&]<int Points>(ContactList<PatchBlock<Points>>& list) {
                             const Pairing pair = pairing<OnPlane>(a, b, manifolds, lane, Points);
                             read_lane<Points>(manifolds, lane, manifold_);
                             PointImpulses impulses{};
                             if (pair.old != nullptr && Points == 1) impulses[0] = pair.old->impulse * impulse_scale_;
                             if (pair.old != nullptr && Points > 1) {
                               impulses = hand_over<Points>(pair.history->points(*pair.old), manifold_, impulse_scale_);
                             }
                             contacts_.add_patch(list, pair.terms, manifold_, impulses);
                           });
  }

  /// For pairs that may have several patches.
  void add_patches(std::span<const PairPatch> patches, bool on_plane, Column<Inheritance>& inheritances) {
    while (!patches.empty()) {
      const PairPatch& first = patches[0];
      const std::span<const PairPatch> own(patches.begin(), std::ranges::find_if(patches, [&](const PairPatch& next) {
                                             return !next.same_pair(first);
                                           }));
      const Pairing pair = on_plane ? pairing<true>(first.a, first.b, 0) : pairing<false>(first.a, first.b, 0);
      inheritances.assign(own.size(), {});
      if (pair.old != nullptr) inherit(*pair.history, pair.old->key, own, impulse_scale_, inheritances.data());
      for (std::size_t i = 0; i < own.size(); ++i) {
        PairTerms terms = pair.terms;
        terms.part = static_cast<std::uint32_t>(i + 1);
        terms.rolling_moment = inheritances[i].rolling_moment;
        weigh(terms, own[i].size, own[i].nearest_gap(), own[i].least_gap);
        add(terms, own[i], inheritances[i].impulses);
      }
      patches = patches.subspan(own.size());
    }
  }

 private:
  struct Pairing {
    PairTerms terms;
    const TileHistory* history;
    const RememberedPair* old;
  };

  [[nodiscard]] std::uint32_t solver_body(std::uint32_t row) const {
    return row >= bodies_.first_awake() ? row - bodies_.first_awake() : sources_.ground;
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

  /// Sets the terms that depend on how near the pair is.
  [[gnu::always_inline]] void weigh(PairTerms& terms, float size, float nearest_gap, float least_gap) const {
    terms.grip.speed_scale = speed_scale(size);
    terms.weight = pair_weight(least_gap, size);
    terms.closing = nearest_gap - least_gap > sources_.closing_travel;
  }

  template <bool OnPlane>
  [[gnu::always_inline]] Pairing pairing(std::uint32_t a, std::uint32_t b, const Manifold<Pack>& manifolds, int lane,
                                         int layout) {
    Pairing pair = pairing<OnPlane>(a, b, layout);
    float nearest = manifolds.points[0].gap[lane];
    for (int i = 1; i < layout; ++i) nearest = min(manifolds.points[i].gap[lane], nearest);
    weigh(pair.terms, manifolds.size[lane], nearest, manifolds.least_gap[lane]);
    return pair;
  }

  template <bool OnPlane>
  [[gnu::always_inline]] Pairing pairing(std::uint32_t a, std::uint32_t b, int layout) {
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
    // Both copies of a pair across two tiles must look in the same place.
    const TileHistory& history = sources_.history.at(bodies_.home[tag_a.dynamic() ? a : b]);
    const RememberedPair* old = history.find(pair_key(tag_a, tag_b), last_found_[layout]);

    if (sources_.history.any_reweighed &&
        (bodies_.home[a] == ContactHistory::reweighed || (!OnPlane && bodies_.home[b] == ContactHistory::reweighed))) {
      old = nullptr;
    }

    const SurfaceTable::Entry& surface = sources_.surfaces.at(bodies_.material[a], material_b);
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
    if (surface.rolling_friction > 0) {
      terms.rolling_lever = surface.rolling_friction * rolling_radius(radius_of(a, tag_a), radius_of(b, tag_b));
      if (old != nullptr) terms.rolling_moment = history.rolling_moment(*old) * impulse_scale_;
    }
    return {terms, &history, old};
  }

  [[nodiscard]] float radius_of(std::uint32_t row, Tag tag) const {
    return tag.kind() == ShapeKind::compound ? as_compound(*bodies_.geometry[row]).rolling_radius
                                             : bodies_.colliders[row].radius;
  }

  /// The smaller radius of the pair's round shapes, or 0 if neither is round.
  [[nodiscard]] static float rolling_radius(float radius_a, float radius_b) {
    return radius_a > 0 && radius_b > 0 ? min(radius_a, radius_b) : max(radius_a, radius_b);
  }

  const ContactSources& sources_;
  const BodyTable& bodies_;
  ContactTable& contacts_;
  float impulse_scale_;
  Manifold<float> manifold_{};  ///< Kept, because clearing it for each pair would cost more than filling it.
  Array<std::uint32_t, ContactTable::layouts> last_found_{};
};

}  // namespace

void make_contacts(const ContactSources& sources, const PairTable& pairs, NarrowPhase& narrow_phase,
                   ContactTable& contacts) {
  const NarrowPhaseInput input = sources.population.narrow_phase_input(sources.dt);
  ContactMaker maker(sources, contacts);
  pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
    const auto for_each = [&](auto add) {
      for_each_manifold(sources.kernels.narrow_phase.collide[static_cast<int>(a)][static_cast<int>(b)], input, list,
                        narrow_phase.manifolds, add);
    };
    const bool plane = b == ShapeKind::plane;
    if (!is_convex(a) || !is_convex(b)) {
      maker.add_patches(narrow_phase.patches.find(a, b, input, list, sources.kernels, narrow_phase.manifolds), plane,
                        narrow_phase.inheritances);
    } else if (is_round(a, b) && plane) {
      for_each([&](const auto&... pair) { maker.add_round<true>(pair...); });
    } else if (is_round(a, b)) {
      for_each([&](const auto&... pair) { maker.add_round<false>(pair...); });
    } else if (plane) {
      for_each([&](const auto&... pair) { maker.add_patch<true>(pair...); });
    } else {
      for_each([&](const auto&... pair) { maker.add_patch<false>(pair...); });
    }
  });
}

}  // namespace throng::detail
