// Follows a run from outside, and notes the bodies that get into or through its walls.
#pragma once

#include <cstddef>
#include <vector>

#include <throng/world.hpp>

#include "solver/world/world_part.hpp"

namespace throng::bench {

inline bool collide(const CollisionFilter& a, const CollisionFilter& b) {
  return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0;
}

/// m. How far the body's centre may lie behind a surface that it rests on. A point has no size to keep it in front.
inline double resting_depth(const BodyDefinition& body) {
  return std::holds_alternative<Particle>(body.shape) ? 0.01 : 0;
}

/// Each body leaves a trail of straight legs, each at least as long as the body is wide. One that a static body blocks,
/// with no way round nearby, went through it. Rays are cast only when a leg is complete, so a pile at rest costs none.
/// Walls that come or go during the run are left out.
///
/// Ranks that share a world make one together, and call `follow` and `finish` together. Each follows its own bodies.
class WallWatch {
 public:
  explicit WallWatch(const World& world);

  /// Call it after each step.
  void follow(const World& world);
  /// Ends all legs, and looks for the bodies that lie inside a static or kinematic one.
  void finish(const World& world);

  /// Of the body with this id and this row of `World::bodies`, after `finish`.
  [[nodiscard]] bool got_through(BodyId id, std::size_t row) const {
    const std::size_t place = place_of_trail(id, row);
    return place < trails_.size() && trails_[place].id == id && trails_[place].got_through;
  }

 private:
  struct Trail {
    Vec3d start{};  ///< Of the present leg.
    Vec3f mark{};   ///< A point within the body, in its axes. A compound's centre may lie outside its parts.
    float leg = 0;  ///< m. 0 for a body that is not followed.
    BodyId id{};
    bool got_through = false;
  };

  /// A body of the run, for telling which walls would stop it.
  struct Mover {
    const World* world;
    BodyId id;
    BodyDefinition body;

    Mover(const detail::WorldPart& own, BodyId its_id)
        : world(&own.world()), id(its_id), body(own.definition(its_id)) {}
  };

  /// Copies the bodies of one kind of motion, but neither sensors nor those that come or go.
  void copy_walls(const detail::WorldPart& own, Motion motion);
  /// `wall` is one of `walls_`.
  [[nodiscard]] bool stops(BodyId wall, const Mover& mover) const;
  static Trail trail_of(const detail::WorldPart& own, BodyId id, std::size_t row);
  [[nodiscard]] std::size_t place_of_trail(BodyId id, std::size_t row) const { return is_shared_ ? row : id.index; }
  /// Starts one for a body that is new, which may have the index of one that has gone.
  Trail& trail_for(const detail::WorldPart& own, BodyId id, std::size_t row);
  /// Where ranks share the world, takes each trail to the rank and the row that its body now has.
  void move_trails(const detail::WorldPart& own);
  [[nodiscard]] bool may_have_wrapped(const Trail& trail, const Vec3d& way, const Vec3d& travel) const;
  /// `first_row` is one of the whole world.
  void end_legs(const detail::WorldPart& own, std::size_t first_row, bool however_short);
  void judge_leg(const Mover& mover, Trail& trail, const Vec3d& end) const;
  [[nodiscard]] bool blocks(const Vec3d& from, const Vec3d& to, const Mover& mover) const;
  [[nodiscard]] bool is_in_wall(const Vec3d& point, const Mover& mover, double depth = 0) const;

  World walls_;                    ///< Copies of the static bodies, so that no ray has to search the crowd.
  std::vector<BodyId> originals_;  ///< Their ids in the run, by the copies' indices.
  std::vector<Trail> trails_;      ///< By `BodyId::index`, or by row if shared: a rank's indices are far apart.
  Vec3d periods_;                  ///< m. 0 along an axis that is not periodic.
  bool has_flows_;                 ///< Whether steps add and remove bodies.
  bool is_shared_;
};

}  // namespace throng::bench
