#include "bench/command/losses.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/algebra.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/shapes/shape_tools.hpp"
#include "solver/support/union_find.hpp"
#include "solver/world/world_part.hpp"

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
  explicit Ground(const detail::WorldPart& own) : world_(&own.world()), down_(way_down(world_->settings())) {
    const World& world = own.world();
    for (const Outlet& outlet : world.outlets()) {
      if (outlet.during.until <= world.time()) continue;
      deepest_outlet_ = std::max(deepest_outlet_, extent_along({.shape = outlet.region}, down_));
    }
    for (const PlaneId id : world.planes()) planes_.push_back(world.plane(id));
    for (const BodyId id : world.bodies().ids) {
      const BodyDefinition body = own.definition(id);
      if (body.motion == Motion::dynamic || body.sensor) continue;
      const double depth = dot(down_, body.position) + extent_along(body, down_);
      const auto alike = std::ranges::find(levels_, body.filter, &Level::filter);
      double& deepest = (alike != levels_.end() ? *alike : levels_.emplace_back(Level{body.filter, depth})).depth;
      deepest = std::max(deepest, depth);
    }
    own.team().pool(levels_);
  }

  [[nodiscard]] bool has_bodies() const { return !levels_.empty(); }

  [[nodiscard]] bool is_behind_plane(const BodyDefinition& body) const {
    return std::ranges::any_of(planes_, [&](const PlaneDefinition& plane) {
      return collide(body.filter, plane.filter) &&
             plane.offset - dot(plane.normal, body.position) > resting_depth(body);
    });
  }

  /// Whether the body is on its way down, below all that could stop or take it, and with no force to lift it again.
  [[nodiscard]] bool lets_fall(BodyId id, const BodyDefinition& body) const {
    const Vec3d pull = world_->settings().gravity * body.gravity_scale + body.force / body.mass.value_or(1);
    if (dot(body.velocity, down_) <= 0 || dot(pull, down_) <= 0) return false;
    const auto is_floor = [&](const PlaneDefinition& plane) {
      return dot(plane.normal, down_) < 0 && collide(body.filter, plane.filter);
    };
    const double top = dot(down_, body.position) - geometry::reach_of(body.shape);
    const auto is_below = [&](const Level& level) { return level.depth >= top && collide(body.filter, level.filter); };
    return top > deepest_outlet_ && std::ranges::none_of(planes_, is_floor) &&
           std::ranges::none_of(levels_, is_below) && world_->thrusters(id).empty();
  }

 private:
  /// How far down the static and kinematic bodies of one filter reach.
  struct Level {
    CollisionFilter filter;
    double depth;
  };

  const World* world_;
  Vec3d down_;
  double deepest_outlet_ = -unlimited;  ///< m along `down_`, of those that are not closed for good
  std::vector<PlaneDefinition> planes_;
  std::vector<Level> levels_;
};

/// Finds the bodies that contacts and joints link to the world or to one that is not dynamic, as in a chain from a
/// hook.
class Hangers {
 public:
  explicit Hangers(const detail::WorldPart& own)
      : own_(own), hook_(static_cast<std::uint32_t>(own.world().bodies().size())) {
    links_.reset(hook_ + 1);
    own.for_each_contact([&](const Contact& contact) {
      if (!contact.plane) link(contact.a, contact.b);
    });
    const JointColumns joints = own.world().joints();
    for (std::size_t row = 0; row < joints.size(); ++row) link(joints.a[row], joints.b[row]);
    for (const BodyId id : own.world().bodies().ids) {
      if (own.motion(id) != Motion::dynamic) link(id, {});
    }
    link_across_ranks();
  }

  /// By the rows of `World::bodies`.
  [[nodiscard]] bool has(std::uint32_t row) { return links_.find(row) == links_.find(hook_); }

 private:
  /// None for a body of another rank.
  [[nodiscard]] std::optional<std::uint32_t> node_of(BodyId id) const {
    if (id == BodyId{}) return hook_;
    const std::optional<std::size_t> row = own_.row(id);
    return row ? std::optional(static_cast<std::uint32_t>(*row)) : std::nullopt;
  }

  void link(BodyId a, BodyId b) {
    const std::optional<std::uint32_t> node_a = node_of(a);
    const std::optional<std::uint32_t> node_b = node_of(b);
    if (node_a && node_b) {
      links_.join(*node_a, *node_b);
    } else if (node_a) {
      crossings_.emplace(b, *node_a);
    } else if (node_b) {
      crossings_.emplace(a, *node_b);
    }
  }

  /// The ranks tell each other which of the bodies at their borders hang, until none has found any more.
  void link_across_ranks() {
    const std::span<const BodyId> ids = own_.world().bodies().ids;
    std::vector<bool> is_told(hook_);
    for (bool any_news = true; any_news;) {
      std::vector<BodyId> news;
      for (const auto& [other, row] : crossings_) {
        if (is_told[row] || !has(row)) continue;
        is_told[row] = true;
        news.push_back(ids[row]);
      }
      own_.team().pool(news);
      for (const BodyId id : news) {
        for (auto [at, end] = crossings_.equal_range(id); at != end; ++at) links_.join(at->second, hook_);
      }
      any_news = !news.empty();
    }
  }

  detail::WorldPart own_;
  std::uint32_t hook_;  ///< The node after those of the rows, which stands for all that is not dynamic.
  detail::UnionFind links_;
  std::unordered_multimap<BodyId, std::uint32_t> crossings_;  ///< The rows that each body of another rank touches.
};

LostBodies count_own_lost(const detail::WorldPart& own, const WallWatch& walls) {
  const Ground ground(own);
  const std::span<const BodyId> ids = own.world().bodies().ids;
  LostBodies lost;
  std::vector<std::uint32_t> falling;
  for (std::uint32_t row = 0; row < ids.size(); ++row) {
    BodyDefinition body = own.definition(ids[row]);
    if (body.motion != Motion::dynamic) continue;
    if (body.sensor) body.filter.mask = 0;
    if (ground.is_behind_plane(body)) {
      ++lost.behind_planes;
    } else if (walls.got_through(ids[row], row)) {
      ++lost.through_walls;
    } else if (ground.lets_fall(ids[row], body)) {
      falling.push_back(row);
    }
  }
  if ((ground.has_bodies() || own.world().joints().size() > 0) && own.team().any(!falling.empty())) {
    Hangers hangers(own);
    std::erase_if(falling, [&](std::uint32_t row) { return hangers.has(row); });
  }
  lost.falling = falling.size();
  return lost;
}

}  // namespace

LostBodies count_lost(const World& world, WallWatch& walls) {
  walls.finish(world);
  const detail::WorldPart own(world);
  const detail::Team& team = own.team();
  LostBodies lost;
  team.together([&] { lost = count_own_lost(own, walls); });
  return {team.sum(lost.behind_planes), team.sum(lost.through_walls), team.sum(lost.falling)};
}

}  // namespace throng::bench
