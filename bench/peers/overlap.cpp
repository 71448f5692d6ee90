#include "bench/peers/overlap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include <throng/error.hpp>

namespace throng::bench {
namespace {

constexpr double least_depth = 1e-6;
constexpr std::array<Vec3d, 3> unit_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

double length(const Vec3d& v) { return std::sqrt(dot(v, v)); }

double distance_to_segment(const Vec3d& point, const Vec3d& from, const Vec3d& to) {
  const Vec3d line = to - from;
  return length(point - from - line * std::clamp(dot(point - from, line) / dot(line, line), 0.0, 1.0));
}

/// A rounded box, a hull or a triangle in the world. Its core is the shape without the radius.
struct Solid : RoundedBox {
  Vec3d centre;
  std::array<Vec3d, 3> axes;
  Triangles hull;  ///< About the centre, in world axes. Empty for any other shape.

  explicit Solid(const BodyDefinition& body) : RoundedBox(rounded_box(body.shape)), centre(body.position) {
    const auto [w, x, y, z] = body.orientation;
    const double norm = std::sqrt(w * w + x * x + y * y + z * z);
    const Quatd rotation{w / norm, x / norm, y / norm, z / norm};
    std::ranges::transform(unit_axes, axes.begin(), [&](const Vec3d& axis) { return rotate(rotation, axis); });
    if (const auto* shape = std::get_if<Hull>(&body.shape)) hull = shape->surface();
    for (Vec3d& vertex : hull.vertices) vertex = rotate(rotation, vertex);
  }

  /// A triangle is a flat hull with two faces.
  Solid(const Vec3d& a, const Vec3d& b, const Vec3d& c)
      : centre(a), axes(unit_axes), hull{{{}, b - a, c - a}, {{0, 1, 2}, {0, 2, 1}}} {}

  [[nodiscard]] bool is_triangle() const { return hull.vertices.size() == 3; }
  [[nodiscard]] bool is_hull() const { return !hull.vertices.empty(); }
  [[nodiscard]] bool has_corners() const { return half.x > 0 || is_hull(); }

  [[nodiscard]] Vec3d folded(const Vec3d& v) const {
    return {std::abs(dot(axes[0], v)), std::abs(dot(axes[1], v)), std::abs(dot(axes[2], v))};
  }

  /// How far the solid reaches from its centre along a unit direction.
  [[nodiscard]] double reach(const Vec3d& direction) const {
    double furthest = dot(folded(direction), half) + radius;
    for (const Vec3d& vertex : hull.vertices) furthest = std::max(furthest, dot(vertex, direction));
    return furthest;
  }

  /// Those of its core, from the centre.
  [[nodiscard]] std::vector<Vec3d> corners() const {
    if (is_hull()) return hull.vertices;
    std::vector<Vec3d> result;
    for (const double x : {-half.x, half.x}) {
      for (const double y : {-half.y, half.y}) {
        for (const double z : {-half.z, half.z}) result.push_back(axes[0] * x + axes[1] * y + axes[2] * z);
      }
    }
    return result;
  }

  /// Of any length.
  [[nodiscard]] std::vector<Vec3d> normals() const {
    if (!is_hull()) return {axes.begin(), axes.end()};
    std::vector<Vec3d> result;
    result.reserve(hull.indices.size());
    for (const auto& [a, b, c] : hull.indices) {
      result.push_back(cross(hull.vertices[b] - hull.vertices[a], hull.vertices[c] - hull.vertices[a]));
    }
    return result;
  }

  [[nodiscard]] std::vector<Vec3d> edges() const {
    if (!is_hull()) return {axes.begin(), axes.end()};
    std::vector<Vec3d> result;
    for (const auto& corners : hull.indices) {
      for (std::size_t i = 0; i < 3; ++i) {
        const auto [from, to] = std::pair(corners[i], corners[(i + 1) % 3]);
        if (from < to) result.push_back(hull.vertices[to] - hull.vertices[from]);
      }
    }
    return result;
  }

  [[nodiscard]] double distance_to_core(const Vec3d& point) const {
    if (is_hull()) return distance_to_hull(point - centre);
    const Vec3d beyond = folded(point - centre) - half;
    return length({std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)});
  }

  /// To the nearest of the triangles that face the point. None faces a point inside.
  [[nodiscard]] double distance_to_hull(const Vec3d& point) const {
    double least = HUGE_VAL;
    for (const auto& [i, j, k] : hull.indices) {
      const auto [a, b, c] = std::array{hull.vertices[i], hull.vertices[j], hull.vertices[k]};
      const Vec3d normal = cross(b - a, c - a);
      if (dot(normal, point - a) < 0) continue;
      bool over = true;
      for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        over = over && dot(cross(to - from, point - from), normal) >= 0;
        least = std::min(least, distance_to_segment(point, from, to));
      }
      if (over) least = std::min(least, dot(normal, point - a) / length(normal));
    }
    return least == HUGE_VAL ? 0 : least;
  }
};

/// SAT: the least overlap of the two projections on any face normal or cross product of edges. It is the depth if the
/// cores meet. The search ends at the first separating axis.
double least_shadow_overlap(const Solid& a, const Solid& b) {
  double least = HUGE_VAL;
  const auto project_on = [&](const Vec3d& line) {
    if (least <= 0 || length(line) == 0) return;
    for (const Vec3d& unit : {line / length(line), line / -length(line)}) {
      least = std::min(least, a.reach(-unit) + b.reach(unit) - dot(unit, a.centre - b.centre));
    }
  };
  std::ranges::for_each(a.normals(), project_on);
  std::ranges::for_each(b.normals(), project_on);
  if (least <= 0) return least;
  const std::vector<Vec3d> edges = a.edges();
  for (const Vec3d& edge : b.edges()) {
    for (const Vec3d& other : edges) project_on(cross(edge, other));
  }
  return least;
}

/// The distance from the segment or point at the core of `round`. The distance to a convex set is convex along any
/// line, so a golden-section search finds its minimum.
double distance_between_cores(const Solid& round, const Solid& other) {
  const auto distance_at = [&](double along) { return other.distance_to_core(round.centre + round.axes[1] * along); };
  double from = -round.half.y;
  double to = round.half.y;
  for (int refinement = 0; refinement < 60 && from < to; ++refinement) {
    const double kept = (to - from) / std::numbers::phi;
    if (distance_at(to - kept) < distance_at(from + kept)) {
      to = from + kept;
    } else {
      from = to - kept;
    }
  }
  return distance_at(from);
}

double depth_between(const Solid& a, const Solid& b) {
  if (a.has_corners() && !b.has_corners()) return depth_between(b, a);
  if (b.has_corners()) {
    const double shadows = least_shadow_overlap(a, b);
    if (a.has_corners() || shadows <= 0 || shadows > a.radius) return std::max(shadows, 0.0);
  }
  return std::max(a.radius + b.radius - distance_between_cores(a, b), 0.0);
}

double depth_behind(const Solid& solid, const PlaneDefinition& plane) {
  return std::max(plane.offset - dot(plane.normal, solid.centre) + solid.reach(-plane.normal), 0.0);
}

double distance_from_z_axis(const Vec3d& point) { return std::hypot(point.x, point.y); }

double depth_beyond_bore(const Solid& solid, double bore) {
  double furthest = 0;
  for (const Vec3d& corner : solid.corners())
    furthest = std::max(furthest, distance_from_z_axis(solid.centre + corner));
  return std::max(furthest + solid.radius - bore, 0.0);
}

/// Whether a plumb line from the point meets the triangle.
bool hangs_over(const Vec3d& point, const Solid& triangle) {
  const std::vector<Vec3d>& corners = triangle.hull.vertices;
  const Vec3d normal = cross(corners[1], corners[2]);
  const Vec3d offset = point - triangle.centre;
  for (std::size_t i = 0; i < 3; ++i) {
    if (cross(corners[(i + 1) % 3] - corners[i], offset - corners[i]).y * normal.y < 0) return false;
  }
  return dot(normal, offset) * normal.y > 0;
}

struct Bounds {
  Vec3d low, high;
  const Solid* solid;
};

/// Calls `visit` once for each two solids whose bounds meet: cuts the world into strips along z, and sweeps each in x.
/// A triangle's bounds have no top, so that it is visited with all that hangs over it.
template <class Visit>
void for_each_near_pair(const std::vector<Solid>& solids, Visit visit) {
  std::vector<Bounds> all;
  double widths = 0;
  for (const Solid& solid : solids) {
    const auto corner = [&](double sign) {
      const auto along = [&](std::size_t axis) { return sign * solid.reach(unit_axes.at(axis) * sign); };
      return solid.centre + Vec3d{along(0), along(1), along(2)};
    };
    all.push_back({corner(-1), corner(1), &solid});
    if (solid.is_triangle()) all.back().high.y = HUGE_VAL;
    widths += all.back().high.z - all.back().low.z;
  }
  const double strip_width = std::max(4 * widths / static_cast<double>(solids.size()), least_depth);
  const auto strip_of = [&](double z) { return std::llround(std::clamp(z / strip_width, -1e18, 1e18)); };

  std::ranges::sort(all, {}, [](const Bounds& bounds) { return bounds.low.x; });
  std::map<long long, std::vector<Bounds>> strips;
  for (const Bounds& bounds : all) {
    for (auto strip = strip_of(bounds.low.z); strip <= strip_of(bounds.high.z); ++strip)
      strips[strip].push_back(bounds);
  }
  for (const auto& [strip, members] : strips) {
    for (auto a = members.begin(); a != members.end(); ++a) {
      for (auto b = a + 1; b != members.end() && b->low.x <= a->high.x; ++b) {
        if (a->low.y > b->high.y || b->low.y > a->high.y || a->low.z > b->high.z || b->low.z > a->high.z) continue;
        // A pair belongs to the first strip that holds both.
        if (strip_of(std::max(a->low.z, b->low.z)) == strip) visit(*a->solid, *b->solid);
      }
    }
  }
}

void add_fixture(const BodyDefinition& fixture, std::vector<Solid>& solids) {
  const auto* mesh = std::get_if<Mesh>(&fixture.shape);
  if (mesh == nullptr) {
    solids.emplace_back(fixture);
    return;
  }
  const Solid pose({.position = fixture.position, .orientation = fixture.orientation});
  const Triangles& surface = mesh->triangles();
  const auto corner = [&](std::uint32_t index) {
    const auto [x, y, z] = surface.vertices[index];
    return pose.centre + pose.axes[0] * x + pose.axes[1] * y + pose.axes[2] * z;
  };
  for (const auto& [a, b, c] : surface.indices) solids.emplace_back(corner(a), corner(b), corner(c));
}

/// The depths of all overlaps, and the number of bodies that have got out.
struct Survey {
  std::vector<double> depths;
  std::size_t escaped = 0;

  /// `numbers` are those of the bodies that `solids` stand for.
  Survey(std::vector<Solid> solids, const std::vector<std::size_t>& numbers, const Surroundings& around) {
    const std::size_t bodies = solids.size();
    for (const BodyDefinition& fixture : around.fixtures) add_fixture(fixture, solids);
    const bool has_ground = std::ranges::any_of(solids, &Solid::is_triangle);
    std::vector<double> ground_depths(bodies);
    std::vector<bool> over_ground(bodies);
    for_each_near_pair(solids, [&](const Solid& a, const Solid& b) {
      const auto [body, other] = std::minmax({&a, &b});
      const auto index = static_cast<std::size_t>(body - solids.data());
      const auto partner = static_cast<std::size_t>(other - solids.data());
      if (index >= bodies || (partner < bodies && around.exempt.contains({numbers[index], numbers[partner]}))) return;
      const double depth = depth_between(*body, *other);
      if (!other->is_triangle()) {
        note(depth);
        return;
      }
      ground_depths[index] = std::max(ground_depths[index], depth);
      if (hangs_over(body->centre, *other)) over_ground[index] = true;
    });
    for (std::size_t i = 0; i < bodies; ++i) {
      note(ground_depths[i]);
      const bool is_within_walls = note_walls(solids[i], around);
      if (!is_within_walls || (has_ground && !over_ground[i])) ++escaped;
    }
  }

  void note(double depth) {
    if (depth > least_depth) depths.push_back(depth);
  }

  /// Returns whether its centre is within them.
  bool note_walls(const Solid& solid, const Surroundings& around) {
    bool within = !around.bore || distance_from_z_axis(solid.centre) <= *around.bore;
    if (around.bore) note(depth_beyond_bore(solid, *around.bore));
    for (const PlaneDefinition& plane : around.planes) {
      note(depth_behind(solid, plane));
      within = within && dot(plane.normal, solid.centre) >= plane.offset;
    }
    return within;
  }
};

}  // namespace

RoundedBox rounded_box(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return {.half = box->half_extents};
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return {{0, capsule->half_length, 0}, capsule->radius};
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return {.radius = sphere->radius};
  if (std::holds_alternative<Hull>(shape)) return {};
  throw InputError("shape", "only spheres, boxes, capsules and hulls can be scored");
}

double overlap(const BodyDefinition& a, const BodyDefinition& b) { return depth_between(Solid(a), Solid(b)); }

double overlap(const BodyDefinition& body, const PlaneDefinition& plane) { return depth_behind(Solid(body), plane); }

Score score(std::span<const BodyDefinition> bodies, const Surroundings& around) {
  Score result;
  std::vector<Solid> solids;
  std::vector<std::size_t> numbers;
  double square_speeds = 0;
  for (const BodyDefinition& body : bodies) {
    const Solid solid(body);
    if (!std::isfinite(length(solid.centre) + length(solid.axes[0]) + length(body.velocity))) continue;
    solids.push_back(solid);
    numbers.push_back(static_cast<std::size_t>(&body - bodies.data()));
    square_speeds += dot(body.velocity, body.velocity);
  }
  result.lost = bodies.size() - solids.size();
  if (solids.empty()) return result;
  result.rms_speed = std::sqrt(square_speeds / static_cast<double>(solids.size()));

  auto [depths, escaped] = Survey(std::move(solids), numbers, around);
  result.lost += escaped;
  if (depths.empty()) return result;
  std::ranges::sort(depths);
  result.overlaps = depths.size();
  result.mean_depth = std::reduce(depths.begin(), depths.end()) / static_cast<double>(depths.size());
  result.p99_depth = depths[depths.size() - 1 - depths.size() / 100];
  result.max_depth = depths.back();
  return result;
}

}  // namespace throng::bench
