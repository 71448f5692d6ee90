// The sweep over joints, and what their bodies do in it. solver/joints/joint_solver.hpp explains the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/averaged/averaged.hpp"
#include "soa/body_columns.hpp"
#include "soa/joint_blocks.hpp"
#include "soa/motion.hpp"

namespace throng::detail {

/// Blocks of one variant. A lane that is not in use has the ground at both ends.
struct JointRun {
  JointVariant variant;
  JointBlock* blocks;
  JointExtras* extras;        ///< Null for points.
  SolvedPoint<Pack>* points;  ///< Null for the others.
  std::size_t count;
};

/// The columns of the joint table.
struct JointRows {
  const JointAnchors<float>* anchors;
  const JointFrames<float>* frames;
  const JointSettings<float>* settings;
  JointMemory<float>* memory;
};

/// By the solver's body.
struct LinkRows {
  LinkRow<float>* rows;
  LinkInertia<float>* inertias;
  ImpulseSum<float>* sums;  ///< Of the last impulses of each one's joints and locks.
};

struct SweepTerms {
  float substep;
  Softness softness;
  float step_dt;
  /// Whether it is the joint's first solve of the substep, and its last, which alone counts in its reaction.
  bool is_first = true, is_last = true;
  JointStrain<float>* strains = nullptr;  ///< If given, each body gets that of its worst joint.
  float overlap_tolerance = 0;
};

struct JointKernels {
  /// Fills all but the blocks' bodies, offsets and softening. `rows` has each lane's row of the table.
  void (*load)(const JointRun& joints, const IndexPack* rows, const JointRows& table, float substep);
  /// Adds the impulses that the joints came with to the sums.
  void (*warm_start)(const JointRun& joints, const LinkRows& links);
  /// Solves each joint against the sums of the others, and puts its new impulse in place of its last.
  void (*sweep)(const JointRun& joints, const LinkRows& links, const SweepTerms& terms);
  /// Writes the memory of the lanes that have a bit in `kept`, which has a word for each block.
  void (*store)(const JointRun& joints, const IndexPack* rows, const std::uint16_t* kept, const JointRows& table,
                float substep);
};

/// A tile's bodies. Kernels skip the blocks that have no link.
struct LinkTile {
  const LinkFlags* flags;
  const float* joint_counts;
  const Screw<Pack>* freedom;  ///< Of a locked block: 0 for each axis that is locked, and otherwise 1.
  LinkState<Pack>* states;
  LinkRows links;
  ImpulseSum<float>* contact_sums;
  BodyMotion<Pack>* motions;
  const Decay<Pack>* decays;  ///< May be null.
  std::uint32_t count;
  Vec3f frame_velocity;
};

struct LinkKernels {
  void (*begin)(const LinkTile& tile, const BodyRun& run);
  /// Turns the links as far as they have got at `time` into the round, and writes their rows.
  void (*show)(const LinkTile& tile, float time);
  /// Solves the locks, and adds the sums of joints and locks to those of the contacts.
  void (*add_sums)(const LinkTile& tile);
  /// Takes what rounding and shifts have left along locked axes out of the motions.
  void (*keep_locked)(const LinkTile& tile);
  /// Call it after `move_bodies`. Gives the links the orientations and spins that their joints have seen.
  void (*write_poses)(const LinkTile& tile, const BodyRun& run);
};

}  // namespace throng::detail
