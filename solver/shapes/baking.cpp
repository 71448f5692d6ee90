// Samples the signed distance from a closed mesh.
//
// Samples near the surface find their nearest triangle exactly, by halving the grid and its list of triangles. The rest
// learn theirs from their neighbours. The sign is the winding number along each row, which no sliver can upset.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include <throng/field.hpp>

#include "core/float_mode.hpp"
#include "core/tuning/fields.hpp"
#include "solver/shapes/mesh_repair.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/support/executor.hpp"

namespace throng {
namespace detail {
namespace {

using Index = std::array<std::size_t, 3>;
using CornerPlaces = std::array<Vec3d, 3>;

constexpr std::uint32_t no_triangle = UINT32_MAX;

double distance_to(const CornerPlaces& triangle, const Vec3d& point) {
  const Vec3d normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d edge = triangle[(i + 1) % 3] - triangle[i];
    const Vec3d way = point - triangle[i];
    if (dot(cross(edge, way), normal) > 0) continue;
    const Vec3d miss = way - edge * clamp(dot(way, edge) / max(dot(edge, edge), 1e-300), 0.0, 1.0);
    least = min(least, dot(miss, miss));
  }
  return least < HUGE_VAL ? sqrt(least) : abs(dot(point - triangle[0], normal)) / length(normal);
}

/// Twice the area that an edge makes with the x axis, as seen along it. Two triangles that share the edge get opposite
/// signs, also when the axis meets it: that is decided as if the axis lay a hair aside.
double sided_area(const Vec3d& from, const Vec3d& to) {
  const double area = from.y * to.z - from.z * to.y;
  if (area != 0) return area;
  return 1e-150 * (from.z != to.z ? from.z - to.z : to.y - from.y);
}

Vec3d place_of(const Index& index) { return cast<double>(Vec3<std::size_t>{index[0], index[1], index[2]}); }

/// All lengths are in cells, from the first sample.
class Baker {
 public:
  Baker(const Triangles& surface, FieldGrid& grid, int threads)
      : grid_(grid), counts_(grid.counts), executor_(threads), nearest_(grid.distances.size(), no_triangle) {
    const auto place = [&](std::uint32_t vertex) { return (surface.vertices[vertex] - grid.origin) / grid.spacing; };
    triangles_.reserve(surface.indices.size());
    for (std::size_t i = 0; i < surface.indices.size(); ++i) {
      const auto& [a, b, c] = surface.indices[i];
      if (!is_inner_face(surface, i)) triangles_.push_back({place(a), place(b), place(c)});
    }
  }

  void run() {
    measure_band();
    for (const std::size_t axis : {0U, 1U, 2U, 0U, 1U, 2U}) spread_along(axis);
    apply_signs();
  }

 private:
  struct Block {
    Index first, last;
    std::vector<std::uint32_t> triangles;  ///< Those that may be within the band of any of its samples.
  };

  [[nodiscard]] std::size_t offset_of(const Index& at) const {
    return at[0] + counts_[0] * (at[1] + counts_[1] * at[2]);
  }

  void offer(const Index& at, std::uint32_t triangle) {
    const std::size_t offset = offset_of(at);
    if (triangle == no_triangle || triangle == nearest_[offset]) return;
    const auto distance = static_cast<float>(distance_to(triangles_[triangle], place_of(at)));
    if (distance >= grid_.distances[offset]) return;
    grid_.distances[offset] = distance;
    nearest_[offset] = triangle;
  }

  /// Settles a block of one sample, or else adds its halves to `blocks`.
  void halve(const Block& block, std::vector<Block>& blocks) {
    const Vec3d size = place_of(block.last) - place_of(block.first);
    if (size == Vec3d{}) {
      for (const std::uint32_t triangle : block.triangles) offer(block.first, triangle);
      return;
    }
    const std::size_t axis = size.x == largest(size) ? 0 : 1 + static_cast<std::size_t>(size.z > size.y);
    std::array<Block, 2> halves{{{block.first, block.last, {}}, {block.first, block.last, {}}}};
    halves[0].last[axis] = std::midpoint(block.first[axis], block.last[axis]);
    halves[1].first[axis] = halves[0].last[axis] + 1;
    for (Block& half : halves) {
      const Vec3d centre = (place_of(half.first) + place_of(half.last)) / 2;
      const double reach = length(centre - place_of(half.first)) + tuning::baking_band;
      for (const std::uint32_t triangle : block.triangles) {
        if (distance_to(triangles_[triangle], centre) <= reach) half.triangles.push_back(triangle);
      }
      if (!half.triangles.empty()) blocks.push_back(std::move(half));
    }
  }

  void measure_band() {
    std::vector<Block> tasks{{{}, {counts_[0] - 1, counts_[1] - 1, counts_[2] - 1}, {}}};
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) tasks[0].triangles.push_back(i);
    for (int level = 0; level < tuning::baking_task_halvings; ++level) {
      for (const Block& block : std::exchange(tasks, {})) halve(block, tasks);
    }
    executor_.for_each(tasks.size(), [&](std::size_t task, std::size_t /*worker*/) {
      std::vector<Block> blocks{std::move(tasks[task])};
      while (!blocks.empty()) {
        const Block block = std::move(blocks.back());
        blocks.pop_back();
        halve(block, blocks);
      }
    });
  }

  /// Hands each sample's triangle on to the next, there and back.
  void spread_along(std::size_t axis) {
    const std::size_t outer = axis == 2 ? 1 : 2;
    const std::size_t inner = axis == 0 ? 1 : 0;
    executor_.for_each(counts_[outer], [&](std::size_t layer, std::size_t /*worker*/) {
      const auto hand_on = [&](std::size_t from, std::size_t to) {
        Index at{};
        at[outer] = layer;
        for (; at[inner] < counts_[inner]; ++at[inner]) {
          at[axis] = from;
          const std::uint32_t triangle = nearest_[offset_of(at)];
          at[axis] = to;
          offer(at, triangle);
        }
      };
      for (std::size_t i = 1; i < counts_[axis]; ++i) hand_on(i - 1, i);
      for (std::size_t i = counts_[axis] - 1; i > 0; --i) hand_on(i, i - 1);
    });
  }

  /// Notes, at the first sample behind it on each row, whether a triangle leads in or out.
  void cross_rows(const CornerPlaces& triangle, std::vector<std::uint32_t>& crossings) const {
    const Vec3d low = min(min(triangle[0], triangle[1]), triangle[2]);
    const Vec3d high = max(max(triangle[0], triangle[1]), triangle[2]);
    const auto up = [](double x) { return static_cast<std::size_t>(std::ceil(x)); };
    for (std::size_t z = up(low.z); z <= up(high.z); ++z) {
      for (std::size_t y = up(low.y); y <= up(high.y); ++y) {
        const Vec3d row = place_of({0, y, z});
        const CornerPlaces seen{triangle[0] - row, triangle[1] - row, triangle[2] - row};
        const Vec3d shares{sided_area(seen[1], seen[2]), sided_area(seen[2], seen[0]), sided_area(seen[0], seen[1])};
        if (smallest(shares) <= 0 && largest(shares) >= 0) continue;
        const double x = dot(shares, {seen[0].x, seen[1].x, seen[2].x}) / (shares.x + shares.y + shares.z);
        crossings[offset_of({up(clamp(x, low.x, high.x)), y, z})] += shares.x > 0 ? 1 : UINT32_MAX;
      }
    }
  }

  void apply_signs() {
    std::vector<std::uint32_t> crossings = std::move(nearest_);
    std::ranges::fill(crossings, 0);
    for (const CornerPlaces& triangle : triangles_) cross_rows(triangle, crossings);
    std::uint32_t winding = 0;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      winding = (i % counts_[0] == 0 ? 0 : winding) + crossings[i];
      grid_.distances[i] *= static_cast<float>(winding == 0 ? grid_.spacing : -grid_.spacing);
    }
  }

  FieldGrid& grid_;
  Index counts_;
  Executor executor_;
  std::vector<CornerPlaces> triangles_;
  std::vector<std::uint32_t> nearest_;  ///< By sample.
};

FieldGrid grid_around(const Triangles& surface, double spacing, const Subject& subject) {
  const Aabb<double> bounds = bounds_of(surface);
  const auto cells_for = [&](double width) { return std::ceil(width / spacing) + 2 * tuning::baking_padding; };
  const Vec3d cells{cells_for(bounds.size().x), cells_for(bounds.size().y), cells_for(bounds.size().z)};
  const double samples = (cells.x + 1) * (cells.y + 1) * (cells.z + 1);
  if (samples > Field::max_samples) {
    subject.fail("spacing makes more samples than the limit of " + std::to_string(Field::max_samples));
  }
  const auto [x, y, z] = cast<std::size_t>(cells);
  return {{x + 1, y + 1, z + 1},
          (bounds.low + bounds.high - cells * spacing) / 2,
          spacing,
          std::vector<float>(static_cast<std::size_t>(samples), HUGE_VALF)};
}

}  // namespace
}  // namespace detail

Field Field::baked(const Mesh& mesh, double spacing, int threads) {
  const detail::StandardFloatMode mode;
  const detail::Subject subject("baked field");
  subject.in_range("spacing", spacing, detail::least_size, detail::greatest_size);
  subject.in_range("threads", threads, 0, 4096);
  if (!mesh.closed())
    subject.fail("mesh must be closed, since an open one has no inside: " + detail::why_open(mesh.triangles()));
  FieldGrid samples = detail::grid_around(mesh.triangles(), spacing, subject);
  detail::Baker(mesh.triangles(), samples, threads).run();
  if (std::ranges::none_of(samples.distances, [](float distance) { return distance < 0; })) {
    subject.fail("spacing is too coarse: no sample lies inside the mesh");
  }
  return grid(std::move(samples));
}

}  // namespace throng
