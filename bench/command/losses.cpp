#include "bench/command/losses.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/algebra.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/shapes/shape_tools.hpp"
#include "solver/support/union_find.hpp"

namespace throng::bench {
namespace {

/// How far a shape reaches from its body's position along a unit direction, or somewhat more.
double extent_along(const BodyDefinition& body, const Vec3d& direction) {
  const Vec3d way = detail::frame_of(body.orientation).to_local(direction);
  if (const Mesh* mesh = std::get_if<Mesh>(&body.shape)) {
    return dot(way,
               std::ranges::max(mesh->triangles().vertices, {}, [&](const Vec3d& vertex) { return dot(way, vertex); }));
  }
  const detail::Subject subject("body");
  const detail::ShapeSummary summary = std::visit(detail::Summarize{subject}, body.shape);
  return detail::largest(summary.half) >= detail::boundless ? unlimited
                                                            : dot(detail::abs(way), summary.half) + summary.radius;
}

/// A unit vector, or zero. What falls along a periodic axis comes round again, so that part of gravity is left out.
Vec3d way_down(const WorldSettings& settings) {
  const auto& [x, y, z] = settings.periodic;
  const Vec3d pull{x ? 0 : settings.gravity.x, y ? 0 : settings.gravity.y, z ? 0 : settings.gravity.z};
  return pull == Vec3d{} ? pull : pull / detail::length(pull);
}

/// What could still catch a body that falls.
class Ground {
 public:
  explicit Ground(const World& world) : world_(&world), down_(way_down(world.settings())) {
    for (const Outlet& outlet : world.outlets()) {
      if (outlet.during.until <= world.time()) continue;
      deepest_outlet_ = std::max(deepest_outlet_, extent_along({.shape = outlet.region}, down_));
    }
    for (const PlaneId id : world.planes()) planes_.push_back(world.plane(id));
    for (const BodyId id : world.bodies().ids) {
      const BodyDefinition body = world.definition(id);
      if (body.motion == Motion::dynamic || body.sensor) continue;
      const double depth = dot(down_, body.position) + extent_along(body, down_);
      const auto alike = std::ranges::find(levels_, body.filter, &Level::filter);
      double& deepest = (alike != levels_.end() ? *alike : levels_.emplace_back(Level{body.filter, depth})).depth;
      deepest = std::max(deepest, depth);
    }
  }

  [[nodiscard]] bool is_behind_plane(const BodyDefinition& body) const {
    return std::ranges::any_of(planes_, [&](const PlaneDefinition& plane) {
      return collide(body.filter, plane.filter) &&
             plane.offset - dot(plane.normal, body.position) > resting_depth(body);
    });
  }

  /// Whether the body is on its way down, below all that could stop or take it, and with nothing to pull it up again.
  [[nodiscard]] bool falls_for_ever(BodyId id, const BodyDefinition& body) {
    const Vec3d pull = world_->settings().gravity * body.gravity_scale + body.force / body.mass.value_or(1);
    if (dot(body.velocity, down_) <= 0 || dot(pull, down_) <= 0) return false;
    const auto is_floor = [&](const PlaneDefinition& plane) {
      return dot(plane.normal, down_) < 0 && collide(body.filter, plane.filter);
    };
    const double top = dot(down_, body.position) - geometry::reach_of(body.shape);
    const auto is_below = [&](const Level& level) { return level.depth >= top && collide(body.filter, level.filter); };
    return top > deepest_outlet_ && std::ranges::none_of(planes_, is_floor) &&
           std::ranges::none_of(levels_, is_below) && world_->thrusters(id).empty() && !hangs(id);
  }

 private:
  /// How far down the static and kinematic bodies of one filter reach.
  struct Level {
    CollisionFilter filter;
    double depth;
  };

  /// Whether contacts and joints link the body to the world or to one that is not dynamic, as in a chain from a hook.
  bool hangs(BodyId id) {
    const auto scenery = static_cast<std::uint32_t>(world_->bodies().size());
    const auto node = [&](BodyId body) {
      return body == BodyId{} ? scenery : static_cast<std::uint32_t>(world_->row(body));
    };
    const JointColumns joints = world_->joints();
    if (levels_.empty() && joints.size() == 0) return false;
    if (!links_) {
      links_.emplace().reset(scenery + 1);
      for (const Contact& contact : world_->contacts()) {
        if (!contact.plane) links_->join(node(contact.a), node(contact.b));
      }
      for (std::size_t row = 0; row < joints.size(); ++row) links_->join(node(joints.a[row]), node(joints.b[row]));
      for (const BodyId body : world_->bodies().ids) {
        if (world_->definition(body).motion != Motion::dynamic) links_->join(node(body), scenery);
      }
    }
    return links_->find(node(id)) == links_->find(scenery);
  }

  const World* world_;
  Vec3d down_;
  double deepest_outlet_ = -unlimited;  ///< m along `down_`, of those that are not closed for good
  std::vector<PlaneDefinition> planes_;
  std::vector<Level> levels_;
  std::optional<detail::UnionFind> links_;
};

}  // namespace

LostBodies count_lost(const World& world, WallWatch& walls) {
  walls.finish(world);
  Ground ground(world);
  LostBodies lost;
  for (const BodyId id : world.bodies().ids) {
    BodyDefinition body = world.definition(id);
    if (body.motion != Motion::dynamic) continue;
    if (body.sensor) body.filter.mask = 0;
    if (ground.is_behind_plane(body)) {
      ++lost.behind_planes;
    } else if (walls.got_through(id)) {
      ++lost.through_walls;
    } else if (ground.falls_for_ever(id, body)) {
      ++lost.falling;
    }
  }
  return lost;
}

}  // namespace throng::bench
