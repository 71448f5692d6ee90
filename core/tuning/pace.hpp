// Tuning of the pace: how many rounds of collision detection a group of bodies gets, and how many substeps.
#pragma once

namespace throng::detail::tuning {

// The usual substep, which sets the stiffness of a group that needs no more.

/// The share by which it shortens in a step. One short step must not make contacts stiff and then soft again.
inline constexpr float stiffening_per_step = 0.02F;
/// The share by which it lengthens in a step.
inline constexpr float softening_per_step = 0.1F;
/// A step that differs from the last one, and by less than this factor from the usual one, is jitter.
inline constexpr float jitter_factor = 2;
/// It is never shorter than a step's own by more than this factor, which bounds the cost of a long step after short
/// ones.
inline constexpr float greatest_step_factor = 8;

// What a round must be short enough for.

/// Of its thickness: how far a body may fall from rest in a round. Margins must hold that fall.
inline constexpr float fall_per_round = 0.005F;

/// Of its size: how far contacts may move a body off the path along which its pairs were found.
inline constexpr float deflection_per_round = 0.5F;
/// Of its size: how far a point of a turning body may leave the straight line that contacts take it to follow.
inline constexpr float curving_per_round = 0.25F;
/// In radians, for a restitution of 1. An impact has the inertia of the round's start, and loses energy for that.
inline constexpr float bouncing_turn = 0.02F;

// Rattling. A pair's normal is right for a body's first bounce of a round. Later ones find it out of date, which in a
// sheared crowd acts as more friction.

/// In radians, for a restitution of 1: how far it may then have turned. With four times this, a chute runs 10% slow.
inline constexpr float rattling_turn = 0.0066F;
/// The most that one body's strain counts in its crowd's mean, so that the odd second bounce in a gas does nothing.
inline constexpr float greatest_rattling = 3;

// Gliding. A supported body whose path turns by θ in a round loses the share θ² of its energy to the frozen normals.

/// In radians. A body must have glided so far round a bend before its rounds are shortened.
inline constexpr float glided_angle = 0.3F;
/// The share of that angle that is forgotten as the body flies its own size.
inline constexpr float flying_leeway = 0.25F;
/// And in radians, this times the square of the share of its energy that contacts really take or give.
inline constexpr float struck_leeway = 30;
/// In radians: how far its path may then turn in a round, which is also the share that it loses in each radian.
inline constexpr float gliding_turn = 0.003F;
/// Of the speed scale. A slower body has too little energy to matter.
inline constexpr float gliding_speed = 0.25F;
/// Of its size. A path that bends more tightly has met something, and is not gliding.
inline constexpr float least_gliding_radius = 0.7F;

// From bodies to their group. A *strain* is what happened over what is allowed.

/// A group's strain is the mean of its bodies' by the fourth power, but at least that of the worst over this.
inline constexpr float worst_overlap = 6;
/// A group of n bodies counts its mean as 1 + this/n times as much. No neighbours hide the sag of a lone stack.
inline constexpr float small_group = 30;
/// The same for rounds. A body that leaves its path by much more than its size could pass through another.
inline constexpr float worst_round = 4;
/// The share that counts of the overlap which a blow gives outside a cluster. There rigid impacts bound it instead, and
/// springs undo it, unless the crowd is confined.
inline constexpr float crowded_sinking = 0.05F;

/// A smaller strain is taken as none, which spares most contacts the bookkeeping.
inline constexpr float least_counted_strain = 0.125F;
/// The same at the usual substep, which cannot be lengthened, so that only greater strains matter.
inline constexpr float least_usual_strain = 0.4F;
/// A smaller group begins each step with one round, unless that is sure to be too long. To take it again costs little,
/// while a crowd that came near would have to share the shorter rounds.
inline constexpr unsigned least_crowd = 64;
/// A crowd *carries* smaller bodies in its own rounds, as long as it has so many bodies for each.
inline constexpr unsigned bodies_per_carried = 64;
/// In a step. Each costs a search for pairs, and those that are carried may be at the edge of a whole heap.
inline constexpr int most_tries_to_carry = 3;
/// In a crowd, a plain deflection counts as no greater strain. Continuous collision deals with a few bullets.
inline constexpr float greatest_crowd_deflection = 3.9F;
/// In radians. A convex body that turns by less in a round is only deflected, and does not whirl.
inline constexpr float whirling_turn = 0.5F;
/// With a greater strain a round is taken again. With a smaller one above 1, only the next is changed.
inline constexpr float retaken_strain = 2;
/// The allowed overlap grows by this times the group's strain by rounds. Among bodies that knock each other about, an
/// overlap is soon over, and to keep it under the tolerance would take tens of times the substeps.
inline constexpr float agitation_leeway = 9;
/// It grows by no more than this factor, and that of the group's worst body by its square.
inline constexpr float greatest_leeway = 3;
/// A substep is shortened or lengthened to this strain, which leaves room for the load to vary.
inline constexpr float aimed_strain = 0.6F;
/// Rounds are doubled in length if that would leave their strain under this.
inline constexpr float eased_round_strain = 0.8F;
/// Bodies that must take a round again are left out of it afterwards, unless they are more than this share.
inline constexpr float greatest_deferred_share = 0.25F;
/// The strain must first have been low for a whole swing of the group on its contacts, and then the substep grows by √2
/// in each swing, or it would set the group swinging. In seconds at 1 m, this is a swing of a tall stack.
inline constexpr float swing_time = 0.7F;
/// A swing takes no more than so many substeps, which bounds what a blow costs afterwards.
inline constexpr float swing_substeps = 20000;
/// Easing is quicker by the root of a lower strain, as swings are, down to this.
inline constexpr float least_swing_strain = 0.03F;
/// Stiffened contacts take up to so many times as long to relax as others, which suits the sway of a top-heavy stack.
inline constexpr float slowest_relaxation = 4;
/// The greatest factor on their damping ratio. With more, their quick vibrations would last.
inline constexpr float greatest_damping = 32;
/// The greatest factor by which a substep or round is shortened at once. The strain of a far too soft round says
/// little.
inline constexpr float greatest_tightening = 8;
/// A contact's load counts up to so many times the net contact forces on all bodies of its group. More than that
/// comes of being jammed or crushed, which no stiffness mends.
inline constexpr float group_leverage = 2;
/// And up to so many times the greatest on one body, which a wedge or a lever may multiply.
inline constexpr float body_leverage = 16;
/// A crowd's virial, the sum of its bodies' greatest loads times their thicknesses, is up to so many times the net
/// forces on it times its extent. That is for a bed under a lid; one under its own weight has half.
inline constexpr float virial_leverage = 2;

// Confined crowds. solver/step/confinement.hpp has the rules.

/// Its depth over its width. The walls of a shallower bed have little hold on it.
inline constexpr double confined_aspect = 2;
/// That ratio times the friction on its walls. Between smoother ones it swells freely.
inline constexpr double confining_friction = 0.5;
/// Of the area that it will turn to a wall: how much must be near one already. A column that is still falling has
/// little.
inline constexpr double least_wall_cover = 0.1;
/// In place of `crowded_sinking`, once it is stiffened. With none, a bed 27 deep ends 6% lower.
inline constexpr float confined_sinking = 0.5F;
/// The greatest upright part of a wall's normal.
inline constexpr float wall_slope = 0.3F;

}  // namespace throng::detail::tuning
