// Follows a run from outside, and notes the bodies that get into or through its walls.
#pragma once

#include <cstddef>
#include <vector>

#include <throng/world.hpp>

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
class WallWatch {
 public:
  explicit WallWatch(const World& world);

  /// Call it after each step.
  void follow(const World& world);
  /// Ends all legs, and looks for the bodies that lie inside a static or kinematic one.
  void finish(const World& world);

  [[nodiscard]] bool got_through(BodyId id) const {
    return id.index < trails_.size() && trails_[id.index].id == id && trails_[id.index].got_through;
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

    Mover(const World& its_world, BodyId its_id) : world(&its_world), id(its_id), body(its_world.definition(its_id)) {}
  };

  /// Copies the bodies of one kind of motion, but neither sensors nor those that come or go.
  void copy_walls(const World& world, Motion motion);
  /// `wall` is one of `walls_`.
  [[nodiscard]] bool stops(BodyId wall, const Mover& mover) const;
  static Trail trail_of(const World& world, BodyId id);
  /// Starts one for a body that is new, which may have the index of one that has gone.
  Trail& trail_for(const World& world, BodyId id);
  [[nodiscard]] bool may_have_wrapped(const Trail& trail, const Vec3d& way, const Vec3d& travel) const;
  void end_legs(const World& world, std::size_t first_row, bool however_short);
  void judge_leg(const Mover& mover, Trail& trail, const Vec3d& end) const;
  [[nodiscard]] bool blocks(const Vec3d& from, const Vec3d& to, const Mover& mover) const;
  [[nodiscard]] bool is_in_wall(const Vec3d& point, const Mover& mover, double depth = 0) const;

  World walls_;                    ///< Copies of the static bodies, so that no ray has to search the crowd.
  std::vector<BodyId> originals_;  ///< Their ids in the run, by the copies' indices.
  std::vector<Trail> trails_;      ///< By `BodyId::index`.
  Vec3d periods_;                  ///< m. 0 along an axis that is not periodic.
  bool has_flows_;                 ///< Whether steps add and remove bodies.
};

}  // namespace throng::bench
