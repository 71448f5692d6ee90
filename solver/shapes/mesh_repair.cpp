#include "solver/shapes/mesh_repair.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/tuning/meshes.hpp"

namespace throng::detail {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// For each of `count` things, the first that has the same key.
template <class Key>
std::vector<std::uint32_t> first_alike(std::size_t count, Key key) {
  std::vector<std::pair<decltype(key(0U)), std::uint32_t>> sorted(count);
  for (std::uint32_t i = 0; i < count; ++i) sorted[i] = {key(i), i};
  std::ranges::sort(sorted);
  std::vector<std::uint32_t> first(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
    first[sorted[i].second] = repeats ? first[sorted[i - 1].second] : sorted[i].second;
  }
  return first;
}

Corners ascending(Corners corners) {
  std::ranges::sort(corners);
  return corners;
}

/// Side k of triangle t has the number 3t + k.
class MeshSides {
 public:
  explicit MeshSides(const Triangles& surface) : surface_(surface), twins_(3 * surface.indices.size(), no_twin) {
    const std::vector<std::uint32_t> edges = first_alike(twins_.size(), [&](std::uint32_t side) {
      return std::uint64_t{std::min(from(side), to(side))} << 32U | std::max(from(side), to(side));
    });
    std::vector<std::uint32_t> uses(edges.size());
    for (const std::uint32_t edge : edges) ++uses[edge];
    for (std::uint32_t side = 0; side < edges.size(); ++side) {
      if (uses[side] % 2 == 1) open_.push_back(side);
      if (uses[side] == 1 && !lone_) lone_ = side;
      if (edges[side] == side || uses[edges[side]] != 2) continue;
      twins_[side] = edges[side];
      twins_[edges[side]] = side;
    }
  }

  /// A side for each edge that has an odd number of them.
  [[nodiscard]] const std::vector<std::uint32_t>& open() const { return open_; }
  /// A side that has no other along its edge.
  [[nodiscard]] std::optional<std::uint32_t> lone() const { return lone_; }
  /// The other side along the same edge, or `no_twin` unless there is just one.
  [[nodiscard]] std::uint32_t twin(std::uint32_t side) const { return twins_[side]; }
  [[nodiscard]] std::vector<std::uint32_t> twins() && { return std::move(twins_); }
  [[nodiscard]] std::uint32_t from(std::uint32_t side) const { return surface_.indices[side / 3][side % 3]; }
  [[nodiscard]] std::uint32_t to(std::uint32_t side) const { return surface_.indices[side / 3][(side + 1) % 3]; }

 private:
  const Triangles& surface_;
  std::vector<std::uint32_t> twins_;
  std::vector<std::uint32_t> open_;
  std::optional<std::uint32_t> lone_;
};

/// Triangles that hang together.
struct Shell {
  std::vector<std::uint32_t> triangles;
  Aabb<double> bounds{};
  double volume = 0;  ///< Negative if they face inward.
};

/// Finds the shells, and winds each one's triangles alike. Returns none if that cannot be done.
std::vector<Shell> wind_shells(Triangles& surface, const MeshSides& sides) {
  enum class Winding : std::uint8_t { unknown, kept, reversed };
  std::vector<Winding> windings(surface.indices.size());
  std::vector<Shell> shells;
  for (std::uint32_t seed = 0; seed < windings.size(); ++seed) {
    if (windings[seed] != Winding::unknown) continue;
    windings[seed] = Winding::kept;
    std::vector<std::uint32_t>& reached = shells.emplace_back(Shell{{seed}}).triangles;
    for (std::size_t i = 0; i < 3 * reached.size(); ++i) {
      const auto side = static_cast<std::uint32_t>(3 * reached[i / 3] + i % 3);
      const std::uint32_t twin = sides.twin(side);
      if (twin == no_twin) continue;
      // Neighbours that agree run along their edge in opposite directions.
      const bool agree = sides.from(side) == sides.to(twin);
      const Winding wanted = agree == (windings[side / 3] == Winding::kept) ? Winding::kept : Winding::reversed;
      if (windings[twin / 3] == Winding::unknown) {
        windings[twin / 3] = wanted;
        reached.push_back(twin / 3);
      }
      if (windings[twin / 3] != wanted) return {};
    }
  }
  for (std::size_t i = 0; i < windings.size(); ++i) {
    if (windings[i] == Winding::reversed) std::swap(surface.indices[i][1], surface.indices[i][2]);
  }
  return shells;
}

void measure(Shell& shell, const Triangles& surface) {
  const Vec3d apex = surface.vertices[surface.indices[shell.triangles[0]][0]];
  for (const std::uint32_t triangle : shell.triangles) {
    const auto [a, b, c] = corners_of(surface, triangle, apex);
    shell.volume += dot(a, cross(b, c)) / 6;
    shell.bounds.include(Aabb<double>{apex + min(a, min(b, c)), apex + max(a, max(b, c))});
  }
}

/// Whether a point is inside a shell, by the parity of a ray's crossings.
bool holds(const Shell& shell, const Triangles& surface, const Vec3d& point) {
  bool inside = false;
  for (const std::uint32_t triangle : shell.triangles) inside ^= crossing(corners_of(surface, triangle, point)) != 0;
  return inside;
}

/// Whether `inner` lies wholly inside `outer`. Shells that only cut into each other, as the parts of an assembly do,
/// are all solid.
bool encloses(const Shell& outer, const Shell& inner, const Triangles& surface) {
  if (smallest(inner.bounds.low - outer.bounds.low) <= 0 || smallest(outer.bounds.high - inner.bounds.high) <= 0)
    return false;
  for (std::size_t i = 0; i < tuning::enclosure_samples; ++i) {
    const std::uint32_t triangle = inner.triangles[i * inner.triangles.size() / tuning::enclosure_samples];
    if (!holds(outer, surface, surface.vertices[surface.indices[triangle][i % 3]])) return false;
  }
  return true;
}

/// The ends of the open edges, in order along a direction that no model is likely to share, and how far along each is.
std::vector<std::pair<double, std::uint32_t>> rim_of(const Triangles& surface) {
  constexpr Vec3d direction{0.3564, 0.5513, 0.0923};  // Its parts add up to 1.
  const MeshSides sides(surface);
  std::vector<std::pair<double, std::uint32_t>> rim;
  for (const std::uint32_t side : sides.open()) {
    for (const std::uint32_t end : {sides.from(side), sides.to(side)}) {
      rim.emplace_back(dot(surface.vertices[end], direction), end);
    }
  }
  std::ranges::sort(rim);
  rim.erase(std::ranges::unique(rim).begin(), rim.end());
  return rim;
}

struct Welding {
  Triangles surface;
  std::vector<std::uint32_t> sources;  ///< See `Mended`.
  std::vector<bool> is_doubled;        ///< By triangle: whether it was given an even number of times.
};

/// Joins vertices that lie at one place, and drops unused ones. Drops triangles that repeat another or a vertex.
Welding weld(const Triangles& surface) {
  const std::vector<std::uint32_t> twins = first_alike(surface.vertices.size(), [&](std::uint32_t i) {
    return std::tuple(surface.vertices[i].x, surface.vertices[i].y, surface.vertices[i].z);
  });
  const auto joined = [&](std::uint32_t triangle) {
    const auto& [a, b, c] = surface.indices[triangle];
    return Corners{twins[a], twins[b], twins[c]};
  };
  const std::vector<std::uint32_t> originals =
      first_alike(surface.indices.size(), [&](std::uint32_t triangle) { return ascending(joined(triangle)); });

  std::vector<bool> is_odd(originals.size());
  for (const std::uint32_t original : originals) is_odd[original].flip();

  Welding welding;
  Triangles& result = welding.surface;
  std::vector<std::uint32_t> places(surface.vertices.size(), UINT32_MAX);
  for (std::uint32_t triangle = 0; triangle < originals.size(); ++triangle) {
    Corners corners = joined(triangle);
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    if (originals[triangle] != triangle) continue;
    for (std::uint32_t& corner : corners) {
      if (places[corner] == UINT32_MAX) {
        places[corner] = static_cast<std::uint32_t>(result.vertices.size());
        result.vertices.push_back(surface.vertices[corner]);
      }
      corner = places[corner];
    }
    result.indices.push_back(corners);
    welding.sources.push_back(triangle);
    welding.is_doubled.push_back(!is_odd[triangle]);
  }
  return welding;
}

/// Joins the vertices of open edges that only rounding keeps apart. Returns nothing if there are none.
std::optional<Welding> sealed(const Triangles& surface) {
  const auto rim = rim_of(surface);
  if (rim.empty()) return std::nullopt;
  const double crack = tuning::widest_crack * largest(bounds_of(surface).size());
  std::vector<Vec3d> vertices = surface.vertices;
  bool any_joined = false;
  for (auto first = rim.begin(), end = first; end != rim.end(); ++end) {
    while (first->first < end->first - crack) ++first;
    Vec3d& vertex = vertices[end->second];
    const auto twin = std::find_if(
        first, end, [&](const auto& other) { return largest(abs(vertices[other.second] - vertex)) <= crack; });
    if (twin == end) continue;
    vertex = vertices[twin->second];
    any_joined = true;
  }
  if (!any_joined) return std::nullopt;
  return weld({std::move(vertices), surface.indices});
}

/// If every edge is shared by an even number of triangles, and they have two sides, turns each so that it is
/// anticlockwise as seen from outside. A shell inside another is a hollow. Returns false for any other surface.
bool wind_outward(Triangles& surface) {
  const MeshSides sides(surface);
  if (!sides.open().empty()) return false;
  std::vector<Shell> shells = wind_shells(surface, sides);
  for (Shell& shell : shells) measure(shell, surface);
  std::ranges::stable_sort(shells, {}, [](const Shell& shell) { return -abs(shell.volume); });
  for (auto shell = shells.begin(); shell != shells.end(); ++shell) {
    const auto larger = shells.begin() + std::min(shell - shells.begin(), tuning::most_enclosing_shells);
    const bool hollow =
        std::count_if(shells.begin(), larger, [&](const Shell& outer) { return encloses(outer, *shell, surface); }) % 2;
    if (hollow == (shell->volume < 0)) continue;
    for (const std::uint32_t i : shell->triangles) std::swap(surface.indices[i][1], surface.indices[i][2]);
  }
  return !shells.empty();
}

/// Where two solids share a face, welding leaves one copy of it, and so three triangles at each of its edges.
std::optional<Mended> touching_solids(const Welding& welding) {
  Mended solids{{welding.surface.vertices, {}}, {}, true};
  const auto add = [&](const Corners& corners, std::size_t triangle) {
    solids.surface.indices.push_back(corners);
    solids.sources.push_back(welding.sources[triangle]);
  };
  const std::size_t count = welding.is_doubled.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (!welding.is_doubled[i]) add(welding.surface.indices[i], i);
  }
  if (solids.sources.size() == count || !wind_outward(solids.surface)) return std::nullopt;
  for (std::size_t i = 0; i < count; ++i) {
    if (!welding.is_doubled[i]) continue;
    const auto& [a, b, c] = welding.surface.indices[i];
    add({a, b, c}, i);
    add({a, c, b}, i);
  }
  return solids;
}

}  // namespace

Aabb<double> bounds_of(const Triangles& surface) {
  Aabb<double> bounds;
  for (const Vec3d& vertex : surface.vertices) bounds.include(vertex);
  return bounds;
}

std::vector<std::uint32_t> twin_sides(const Triangles& surface) { return MeshSides(surface).twins(); }

Mended mend(const Triangles& surface) {
  Welding welding = weld(surface);
  if (wind_outward(welding.surface)) return {std::move(welding.surface), std::move(welding.sources), true};
  if (std::optional<Welding> whole = sealed(welding.surface); whole && wind_outward(whole->surface)) {
    for (std::uint32_t& source : whole->sources) source = welding.sources[source];
    return {std::move(whole->surface), std::move(whole->sources), true};
  }
  if (std::optional<Mended> solids = touching_solids(welding)) return std::move(*solids);
  return {std::move(welding.surface), std::move(welding.sources), false};
}

bool is_inner_face(const Triangles& surface, std::size_t triangle) {
  const auto repeats_last = [&](std::size_t i) {
    return i > 0 && i < surface.indices.size() && ascending(surface.indices[i]) == ascending(surface.indices[i - 1]);
  };
  return repeats_last(triangle) || repeats_last(triangle + 1);
}

std::string why_open(const Triangles& surface) {
  const std::optional<Welding> joined = sealed(surface);
  const Triangles& whole = joined ? joined->surface : surface;
  const MeshSides sides(whole);
  if (sides.open().empty()) return "it encloses no volume";
  const std::uint32_t side = sides.lone().value_or(sides.open().front());
  const auto place = [&](std::uint32_t vertex) {
    const auto& [x, y, z] = whole.vertices[vertex];
    return fmt::format("({:g}, {:g}, {:g})", x, y, z);
  };
  return fmt::format("it has {} the edge from {} to {}",
                     sides.lone() ? "a hole beside" : "an odd number of triangles at", place(sides.from(side)),
                     place(sides.to(side)));
}

}  // namespace throng::detail
