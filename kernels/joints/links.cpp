// Links: the bodies that have joints or locks.
//
// The body pass keeps a body's inertia as it was at the start of the round, so the `spin` of a motion only stands for
// its angular momentum, L = I₀·spin. That will not do for a joint: a rod's arm would soon point off its easy axis, and
// a gyroscope would not precess. So here each link also turns freely with that momentum in every substep.
#include "core/target.hpp"
#include "kernels/bodies/body_rows.hpp"
#include "kernels/joints/joint_math.hpp"
#include "kernels/joints/joints.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// Calls `work(block, lane, row)` for each register's worth of the blocks that have links.
template <class Work>
[[gnu::always_inline]] inline void for_each_link(const LinkTile& tile, Work work) {
  for_each_row(tile.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    if (tile.flags[block].linked) work(block, lane, row);
  });
}

/// Nearly `rotation_by`, to the fifth order, and of unit length within the same.
Quat<Floats> small_rotation(const Vec3<Floats>& turn) {
  const Floats square = min(dot(turn, turn), Floats(9));
  const Vec3<Floats> axis = turn * (0.5F - square * (1.0F / 48 - square * (1.0F / 3840)));
  return {1.0F - square * (0.125F - square * (1.0F / 384 - square * (1.0F / 46080))), axis.x, axis.y, axis.z};
}

[[gnu::flatten]] void begin_links(const LinkTile& tile, const BodyRun& run) {
  for_each_link(tile, [&](std::uint32_t block, int lane, std::uint32_t row) {
    LinkState<Floats> link{};
    link.start = read(run.bodies.orientation, row);
    link.size = size_at(run, row);
    link.inverse_inertia = load(tile.motions[block].inverse_inertia, lane);
    if (tile.flags[block].lopsided) {
      const auto [x, y, z] = read(run.bodies.inverse_inertia, row);
      const Floats one = 1.0F;
      link.start_inertia = to_world(frame_of(principal_orientation(run, row)),
                                    {divide_or_zero(one, x), divide_or_zero(one, y), divide_or_zero(one, z)});
      link.middle = max(min(x, y), min(max(x, y), z));
    } else {
      link.middle = read(run.bodies.inverse_inertia.x, row);
    }
    store(tile.states[block], lane, link);
    store_rows(tile.links.inertias + row, LinkInertia<Floats>{link.inverse_inertia, 0.0F, 0.0F});
    store_rows(tile.links.sums + row, ImpulseSum<Floats>{{}, load(tile.joint_counts + row), {}, 0.0F});
  });
}

/// The rotation that a lopsided link makes with this integral of its angular momentum. As in `turn_freely`, it turns
/// about the momentum as a ball would, and besides by what its inertia differs from that.
Quat<Floats> free_rotation(const LinkTile& tile, std::uint32_t block, int lane, const Vec3<Floats>& turn) {
  const LinkState<Pack>& state = tile.states[block];
  const Sym3<Floats> inverse_inertia = load(state.inverse_inertia, lane);
  const Floats middle = load(state.middle, lane);
  const Vec3<Floats> momentum = load(state.start_inertia, lane) * turn;
  const auto excess = [&](const Vec3<Floats>& own) { return inverse_inertia * own - own * middle; };
  Vec3<Floats> about_momentum = select(middle > 0.0F, momentum * middle, turn);
  Vec3<Floats> besides = excess(momentum + cross(momentum, excess(momentum)) * 0.5F);
  if (tile.flags[block].locked) {
    const Vec3<Floats> freedom = load(tile.freedom[block].angular, lane);
    const Bools locked = smallest(freedom) == 0.0F;
    about_momentum = select(locked, times(inverse_inertia * momentum, freedom), about_momentum);
    besides = select(locked, {}, besides);
  }
  return small_rotation(about_momentum) * small_rotation(besides);
}

/// Catches up with the motion's `turn`, whatever has added to that. Returns the rotation since the start.
Quat<Floats> turn_links(const LinkTile& tile, std::uint32_t block, int lane) {
  LinkState<Pack>& state = tile.states[block];
  const Vec3<Floats> whole = load(tile.motions[block].turn, lane);
  const Vec3<Floats> turn = whole - load(state.turn_seen, lane);
  const bool lopsided = tile.flags[block].lopsided;
  const Quat<Floats> rotation = normalized((lopsided ? free_rotation(tile, block, lane, turn) : small_rotation(turn)) *
                                           load(state.rotation, lane));
  store(state.turn_seen, lane, whole);
  store(state.rotation, lane, rotation);
  if (lopsided) {
    store(state.inverse_inertia, lane,
          to_local(frame_of(conjugate(rotation)), load(tile.motions[block].inverse_inertia, lane)));
  }
  return rotation;
}

[[gnu::flatten]] void show_links(const LinkTile& given, float time) {
  const LinkTile tile = given;
  for_each_link(tile, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const BodyMotion<Pack>& motion = tile.motions[block];
    const LinkState<Pack>& state = tile.states[block];
    const ImpulseSum<Floats> contacts = load_rows(tile.contact_sums + row);
    const Vec3<Floats> start_velocity = load(motion.start_velocity, lane);
    LinkRow<Floats> link;
    link.orientation = turn_links(tile, block, lane) * load(state.start, lane);
    link.travel = start_velocity * time + load(motion.extra_travel, lane);
    link.size = load(state.size, lane);
    link.inverse_mass = load(motion.inverse_mass, lane);
    link.inverse_inertia = load(state.middle, lane);
    link.velocity = start_velocity + load(motion.velocity_change, lane);
    link.spin = load(motion.spin, lane);
    if (tile.decays != nullptr) {
      const Decay<Floats> decay = load(tile.decays[block], lane);
      link.velocity -= (link.velocity + broadcast(tile.frame_velocity)) * decay.linear;
      link.spin -= link.spin * decay.angular;
    }
    link.velocity += load(motion.kick, lane) + contacts.linear * link.inverse_mass;
    link.spin += load(motion.spin_kick, lane);
    if (tile.flags[block].lopsided) {
      const Sym3<Floats> inverse_inertia = load(state.inverse_inertia, lane);
      const Vec3<Floats> momentum = load(state.start_inertia, lane) * link.spin + contacts.angular;
      link.spin = select(link.inverse_inertia > 0.0F, inverse_inertia * momentum, link.spin);
      store_rows(tile.links.inertias + row, LinkInertia<Floats>{inverse_inertia, 0.0F, 0.0F});
    } else {
      link.spin += contacts.angular * link.inverse_inertia;
    }
    store_rows(tile.links.rows + row, link);
  });
}

/// Adds the impulse that stops all motion on the locked axes. It stays in the sums, as the next warm start.
void solve_locks(const LinkTile& tile, std::uint32_t block, int lane, std::uint32_t row) {
  const Vec3<Floats> ones{1.0F, 1.0F, 1.0F};
  const Screw<Floats> freedom = load(tile.freedom[block], lane);
  const LinkRow<Floats> link = load_rows(tile.links.rows + row);
  ImpulseSum<Floats> sum = load_rows(tile.links.sums + row);
  const Vec3<Floats> velocity = link.velocity + sum.linear * link.inverse_mass + broadcast(tile.frame_velocity);
  sum.linear -= times(ones - freedom.linear, velocity) * divide_or_zero(Floats(1), link.inverse_mass);

  const Sym3<Floats> response = load(tile.states[block].inverse_inertia, lane);
  sum.angular += stopping_torque(response, ones - freedom.angular, link.spin + response * sum.angular);
  store_rows(tile.links.sums + row, sum);
}

[[gnu::flatten]] void add_link_sums(const LinkTile& given) {
  const LinkTile tile = given;
  for_each_link(tile, [&](std::uint32_t block, int lane, std::uint32_t row) {
    if (tile.flags[block].locked) solve_locks(tile, block, lane, row);
    const auto* from = reinterpret_cast<const float*>(tile.links.sums + row);
    auto* to = reinterpret_cast<float*>(tile.contact_sums + row);
#pragma GCC unroll 8
    for (int i = 0; i < field_count<ImpulseSum> * width; i += width) store(to + i, load(to + i) + load(from + i));
  });
}

void keep_links_locked(const LinkTile& tile) {
  for_each_link(tile, [&](std::uint32_t block, int lane, std::uint32_t /*row*/) {
    if (!tile.flags[block].locked) return;
    const Vec3<Floats> freedom = load(tile.freedom[block].linear, lane);
    BodyMotion<Pack>& motion = tile.motions[block];
    store(motion.velocity_change, lane, times(load(motion.velocity_change, lane), freedom));
    store(motion.extra_travel, lane, times(load(motion.extra_travel, lane), freedom));
  });
}

[[gnu::flatten]] void write_link_poses(const LinkTile& tile, const BodyRun& run) {
  for_each_link(tile, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const LinkState<Pack>& state = tile.states[block];
    const LinkFlags flags = tile.flags[block];
    const Vec3<Floats> ones{1.0F, 1.0F, 1.0F};
    const Vec3<Floats> freedom = flags.locked ? load(tile.freedom[block].angular, lane) : ones;
    const Bools jointed = load(tile.joint_counts + row) > 0.0F;
    const Floats middle = load(state.middle, lane);
    const Bools own = (jointed || smallest(freedom) == 0.0F) && middle > 0.0F;

    const Quat<Floats> rotation = turn_links(tile, block, lane);
    const Quat<Floats> start = load(state.start, lane);
    // Normalising is not quite idempotent, and a body that does not turn must keep its bits.
    const Bools turned = largest(abs(Vec3<Floats>{rotation.x, rotation.y, rotation.z})) > 0.0F;
    const Quat<Floats> orientation = select(turned, normalized(rotation * start), start);
    Vec3<Floats> spin = load(tile.motions[block].spin, lane);
    Vec3<Floats> momentum = spin * divide_or_zero(Floats(1), middle);
    if (flags.lopsided) {
      momentum = load(state.start_inertia, lane) * spin;
      spin = times(load(state.inverse_inertia, lane) * momentum, freedom);
    }
    const BodyFields<Pointer>& bodies = run.bodies;
    write(bodies.orientation, row, select(own, orientation, read(bodies.orientation, row)));
    write(bodies.spin, row, select(own, spin, read(bodies.spin, row)));
    write(bodies.angular_momentum, row, select(own, momentum, read(bodies.angular_momentum, row)));
    // A path that a joint bends costs no energy.
    store(run.pace.glided_angle + row, select(jointed, Floats(0), read(run.pace.glided_angle, row)));
  });
}

}  // namespace

extern constinit const LinkKernels link_kernels{begin_links, show_links, add_link_sums, keep_links_locked,
                                                write_link_poses};

}  // namespace throng::detail::THRONG_TARGET
