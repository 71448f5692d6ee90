// What every contact method works on: the awake bodies' motions, and each tile's contacts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/assert.hpp"
#include "soa/body_table.hpp"
#include "soa/contact_table.hpp"
#include "soa/motion.hpp"
#include "solver/contacts/kept_table.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

/// The impulse of one impact at one point. It is not in the point's `total`, and warm starts nothing.
struct ImpactImpulse {
  std::uint32_t name_a, name_b, part;
  int point;
  float speed;     ///< Of approach.
  Vec3f impulse;   ///< On a.
  Vec3f travel_a;  ///< From the start of the step to the impact.
  float restitution = 0;
};

/// Where an impact bent a body's path.
struct PathCorner {
  std::uint32_t body;
  float time;    ///< From the start of the piece.
  Vec3f travel;  ///< In the solver's frame.
};

/// All that a state has of one body.
struct BodyCopy {
  BodyMotion<float> motion;
  Prediction<float> prediction;
};

/// The solver's body i is in row `first_awake() + i` of the body table.
struct SolverState {
  std::uint32_t body_count = 0;
  Share own;                         ///< Beyond these it has only ghosts, and no contacts.
  Vec3f frame_velocity;              ///< What all velocities here are relative to.
  Column<BodyMotion<Pack>> motions;  ///< Has a block more than the bodies need, for the ground.
  Column<Decay<Pack>> decays;        ///< Empty if nothing is damped.
  /// The motions again, as rows for contacts to gather. After the solve, where the bodies end.
  Column<Prediction<float>> predictions;
  ByTile<ContactTable> tiles;
  ByTile<KeptTable> kept;  ///< For each of them, until it goes to the contact cache.
  Column<ImpactImpulse> impact_impulses;

  // Only the averaged method writes these.
  bool keeps_corners = false;  ///< Whether sensors need the next.
  Column<PathCorner> corners;
  Column<Squeeze> squeezes;
  Column<float> slight_overlaps;  ///< For each tile, the deepest that `squeezes` leaves out.
  Column<bool> deferred;  ///< By body, or empty. Whether it is to take the round again, so its contacts do not count.

  /// Makes room for the bodies, whose motions and contacts the caller fills.
  void reset(Share bodies, bool damped, const Vec3f& frame, const Halo& halo = {}) {
    const std::uint32_t count = bodies.count;
    const std::size_t blocks = blocks_for(count) + 1;
    body_count = 0;  // In case memory runs out.
    own = bodies;
    halo.fit(motions, blocks, bodies.in_units_of(block_size));
    halo.fit(decays, damped ? blocks : 0, bodies.in_units_of(block_size));
    halo.fit(predictions, blocks * block_size, bodies);
    tiles.fit(tiles_of(bodies));
    kept.fit(tiles_of(bodies));
    impact_impulses.clear();
    corners.clear();
    deferred.clear();
    body_count = count;
    frame_velocity = frame;
    motions[blocks - 1] = {};
    set(motions[blocks - 1].start_velocity, 0, -frame_velocity);
  }

  /// None once it has been cleared.
  [[nodiscard]] Share own_tiles() const { return body_count == 0 ? Share() : tiles_of(own); }

  /// The one body that stands for all planes and resting bodies.
  [[nodiscard]] std::uint32_t ground() const { return static_cast<std::uint32_t>(blocks_for(body_count) * block_size); }

  [[nodiscard]] Prediction<float> ground_at(float time) const {
    return {-frame_velocity, {}, -frame_velocity * time, {}};
  }

  [[nodiscard]] BodyMotion<Pack>* motions_of(const Tile& tile) { return &motions[tile.first_block()]; }
  [[nodiscard]] Decay<Pack>* decays_of(const Tile& tile) {
    return decays.empty() ? nullptr : &decays[tile.first_block()];
  }

  /// The solver's body for a row of colliders.
  [[nodiscard]] std::uint32_t body_in(const BodyTable& bodies, std::uint32_t row) const {
    THRONG_ASSERT(body_count == bodies.awake_count());
    const std::uint32_t body = row - bodies.first_awake();
    return body < body_count ? body : ground();
  }

  template <class Field>
  [[nodiscard]] auto of_body(std::uint32_t body, Field BodyMotion<Pack>::* field) const {
    THRONG_ASSERT(body < body_count || body == ground());
    const auto [block, lane] = Place(body);
    return get(motions[block].*field, lane);
  }

  [[nodiscard]] BodyCopy copy_of(std::uint32_t body) const {
    BodyCopy copy{{}, predictions[body]};
    const std::size_t block = Place(body).block;
    const int lane = Place(body).lane;
    copy.motion.inverse_mass = motions[block].inverse_mass[lane];
    zip_motions(motions[block], copy.motion, [lane](const auto& packs, auto& value) { value = get(packs, lane); });
    return copy;
  }
  void take_copy(std::uint32_t body, const BodyCopy& copy) {
    const std::size_t block = Place(body).block;
    const int lane = Place(body).lane;
    motions[block].inverse_mass[lane] = copy.motion.inverse_mass;
    zip_motions(motions[block], copy.motion, [lane](auto& packs, const auto& value) { set(packs, lane, value); });
    predictions[body] = copy.prediction;
  }
  /// Of other ranks' bodies.
  void fetch_copies(const Route& route) {
    route.fetch([&](std::uint32_t body) { return copy_of(body); },
                [&](std::uint32_t body, const BodyCopy& copy) { take_copy(body, copy); });
  }
  void refresh_ghosts(const Halo& halo) {
    if (halo.exists()) fetch_copies(halo.route());
  }

  [[nodiscard]] bool expects_blows(const Team& team) const {
    const auto is_struck = [&](std::uint32_t tile) { return !tiles[tile].struck().empty(); };
    return team.any(std::ranges::any_of(own_tiles().items(), is_struck));
  }

  [[nodiscard]] bool is_deferred(std::uint32_t body) const { return body < deferred.size() && deferred[body]; }
  void defer(std::uint32_t body) {
    deferred.resize(body_count, false);
    deferred[body] = true;
  }

  [[nodiscard]] bool movable(std::uint32_t body) const { return of_body(body, &BodyMotion<Pack>::inverse_mass) > 0; }

  // The one way to change a body between passes, or after them. They keep its motion and its prediction in step.
  [[gnu::always_inline]] void add_travel(std::uint32_t body, const Vec3f& change) {
    add(body, &BodyMotion<Pack>::extra_travel, &Prediction<float>::travel, change);
  }
  [[gnu::always_inline]] void add_turn(std::uint32_t body, const Vec3f& change) {
    add(body, &BodyMotion<Pack>::turn, &Prediction<float>::turn, change);
  }
  [[gnu::always_inline]] void add_velocity(std::uint32_t body, const Vec3f& change) {
    add(body, &BodyMotion<Pack>::velocity_change, &Prediction<float>::velocity, change);
  }
  [[gnu::always_inline]] void add_spin(std::uint32_t body, const Vec3f& change) {
    add(body, &BodyMotion<Pack>::spin, &Prediction<float>::spin, change);
  }

 private:
  /// All fields but the inverse mass.
  static void zip_motions(auto& a, auto& b, auto visit) {
    visit(a.start_velocity, b.start_velocity);
    visit(a.start_spin, b.start_spin);
    visit(a.velocity_change, b.velocity_change);
    visit(a.extra_travel, b.extra_travel);
    visit(a.spin, b.spin);
    visit(a.turn, b.turn);
    visit(a.kick, b.kick);
    visit(a.spin_kick, b.spin_kick);
    visit(a.inverse_inertia, b.inverse_inertia);
  }

  [[gnu::always_inline]] void add(std::uint32_t body, Vec3<Pack> BodyMotion<Pack>::* moved,
                                  Vec3f Prediction<float>::* predicted, const Vec3f& change) {
    THRONG_ASSERT(body < body_count);
    const auto [block, lane] = Place(body);
    set(motions[block].*moved, lane, get(motions[block].*moved, lane) + change);
    predictions[body].*predicted += change;
  }
};

}  // namespace throng::detail
