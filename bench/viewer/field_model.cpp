// Dual contouring: each cell that the surface crosses gets a vertex, and each crossed edge joins its four cells.
#include "bench/viewer/field_model.hpp"

#include <cstddef>
#include <optional>

namespace throng::viewer {
namespace {

/// Distances from a grid are only nearly true.
constexpr double distance_slack = 1.2;

/// A field's distances and gradients on a cube of lattice points.
class Samples {
 public:
  /// `point_at` gives the place of each site.
  template <class PointAt>
  void take(const Field& field, std::size_t side, PointAt point_at) {
    for (std::vector<float>* column : {&x_, &y_, &z_, &distances_, &gx_, &gy_, &gz_})
      column->resize(side * side * side);
    for (std::size_t i = 0; i < size(); ++i) {
      const Vec3f point =
          as<float>(point_at(as<double>(Vec3<std::size_t>{i % side, i / side % side, i / side / side})));
      x_[i] = point.x;
      y_[i] = point.y;
      z_[i] = point.z;
    }
    field.sample({x_, y_, z_}, distances_, {gx_, gy_, gz_});
  }

  [[nodiscard]] std::size_t size() const { return x_.size(); }
  [[nodiscard]] Vec3d point(std::size_t i) const { return {x_[i], y_[i], z_[i]}; }
  [[nodiscard]] Vec3d gradient(std::size_t i) const { return {gx_[i], gy_[i], gz_[i]}; }
  [[nodiscard]] double distance(std::size_t i) const { return distances_[i]; }
  [[nodiscard]] bool solid(std::size_t i) const { return distances_[i] < 0; }

 private:
  std::vector<float> x_, y_, z_, distances_, gx_, gy_, gz_;
};

/// Drops the parts of `region` that are too far from the surface to hold any of it, until little more can go.
Extent closed_in(const Field& field, Extent region) {
  constexpr std::size_t side = 40;
  Samples samples;
  for (int round = 0; round < 30 && !region.empty(); ++round) {
    const Vec3d cell = (region.high - region.low) / side;
    samples.take(field, side, [&](const Vec3d& site) {
      return region.low + cell / 2 + Vec3d{site.x * cell.x, site.y * cell.y, site.z * cell.z};
    });
    Extent kept;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (std::abs(samples.distance(i)) > distance_slack * length(cell) / 2) continue;
      kept.add({samples.point(i) - cell / 2, samples.point(i) + cell / 2});
    }
    if (kept.radius() > 0.97 * region.radius() && !kept.empty()) return kept;
    region = kept;
  }
  return region;
}

/// Where the surface is, for a crowd of the given width about the origin.
Extent surface_extent(const Field& field, double crowd_width) {
  const double gap = std::abs(field.distance({}));
  const double horizon = 1000 * (crowd_width + gap);
  const Extent found = closed_in(field, Extent::around({}, horizon));
  const bool endless = !found.empty() && largest(upper(-found.low, found.high)) > 0.99 * horizon;
  return endless ? closed_in(field, Extent::around({}, std::max(0.75 * crowd_width, 1.5 * gap))) : found;
}

class Contour {
 public:
  /// Covers a box about the origin, with `cells` along its longest side.
  Contour(const Field& field, const Vec3d& half, int cells) : field_(&field), cell_(2 * largest(half) / cells) {
    // Off the round numbers, on which flat faces tend to lie.
    low_ = -half - all(0.37 * cell_);
    const auto blocks = as<int>((half - low_) / (cell_ * block) + all(1));
    for (int i = 0; i < blocks.x * blocks.y * blocks.z; ++i) {
      add_block(as<double>(Vec3<int>{i % blocks.x, i / blocks.x % blocks.y, i / blocks.x / blocks.y}) * block);
    }
  }

  /// Whether walls or slits that are thinner than a cell have left more than a few holes.
  [[nodiscard]] bool ragged() const { return 100 * missed_edges_ > model_.triangles.size(); }
  [[nodiscard]] Model take() { return std::move(model_); }

 private:
  static constexpr std::size_t block = 8;         ///< Cells along each side of what is sampled at once.
  static constexpr std::size_t side = block + 2;  ///< An edge needs the cells before it too.
  static constexpr std::array<std::size_t, 3> strides{1, side, side* side};

  void add_block(const Vec3d& first) {
    const Vec3d centre = low_ + (first + all(block / 2.0)) * cell_;
    if (std::abs(field_->distance(centre)) > distance_slack * length(all(block * cell_ / 2))) return;
    samples_.take(*field_, side, [&](const Vec3d& site) { return low_ + (first + site - all(1)) * cell_; });
    vertices_.assign(samples_.size(), std::nullopt);
    for (std::size_t i = 0; i < block * block * block; ++i) {
      const std::size_t site = (1 + i % block) + (1 + i / block % block) * side + (1 + i / block / block) * side * side;
      for (std::size_t axis = 0; axis < 3; ++axis) add_edge(site, axis);
    }
  }

  void add_edge(std::size_t from, std::size_t axis) {
    const std::size_t to = from + strides[axis];
    if (samples_.solid(from) == samples_.solid(to)) {
      if (jumps_a_wall(from, to)) ++missed_edges_;
      return;
    }
    std::size_t u = strides[(axis + 1) % 3];
    std::size_t v = strides[(axis + 2) % 3];
    if (samples_.solid(to)) std::swap(u, v);
    add_quad({vertex_in(from - u - v), vertex_in(from - v), vertex_in(from), vertex_in(from - u)});
  }

  /// Whether both ends are near a surface, and face away from each other.
  [[nodiscard]] bool jumps_a_wall(std::size_t from, std::size_t to) const {
    return std::abs(samples_.distance(from) + samples_.distance(to)) < cell_ &&
           dot(samples_.gradient(from), samples_.gradient(to)) < -0.8;
  }

  void add_quad(std::array<Vertex, 4> quad) {
    const Vec3f normal = as<float>(
        unit(cross(as<double>(quad[2].position - quad[0].position), as<double>(quad[3].position - quad[1].position))));
    const auto first = static_cast<std::uint32_t>(model_.vertices.size());
    for (Vertex& vertex : quad) {
      const bool on_crease = dot(vertex.normal, normal) < 0.98F;
      model_.vertices.push_back({vertex.position, on_crease ? normal : vertex.normal});
    }
    model_.triangles.push_back({first, first + 1, first + 2});
    model_.triangles.push_back({first, first + 2, first + 3});
  }

  /// A cell has the number of its lowest corner.
  Vertex vertex_in(std::size_t cell) {
    if (!vertices_[cell]) vertices_[cell] = fitted(cell);
    return *vertices_[cell];
  }

  /// Starts amid the crossings, and moves to where the surface's tangent planes meet, which keeps creases sharp.
  Vertex fitted(std::size_t cell) {
    ends_.clear();
    Vec3d point;
    Vec3d normal;
    for (std::size_t edge = 0; edge < 12; ++edge) {
      const std::size_t axis = edge / 4;
      const std::size_t from = cell + edge % 2 * strides[(axis + 1) % 3] + edge / 2 % 2 * strides[(axis + 2) % 3];
      const std::size_t to = from + strides[axis];
      if (samples_.solid(from) == samples_.solid(to)) continue;
      const double share = samples_.distance(from) / (samples_.distance(from) - samples_.distance(to));
      point += samples_.point(from) * (1 - share) + samples_.point(to) * share;
      ends_.push_back(share < 0.5 ? from : to);
      normal += samples_.gradient(ends_.back());
    }
    const auto count = static_cast<double>(ends_.size());
    point = point / count;
    for (int round = 0; round < 12; ++round) {
      Vec3d error;
      for (const std::size_t end : ends_) {
        error += samples_.gradient(end) *
                 (samples_.distance(end) + dot(samples_.gradient(end), point - samples_.point(end)));
      }
      point -= error * (1.5 / count);
    }
    const Vec3d corner = samples_.point(cell);
    return {as<float>(upper(corner - all(cell_ / 2), lower(point, corner + all(1.5 * cell_)))),
            as<float>(unit(normal))};
  }

  const Field* field_;
  double cell_;
  Vec3d low_;
  Model model_;
  std::size_t missed_edges_ = 0;
  // Of the block at hand.
  Samples samples_;
  std::vector<std::optional<Vertex>> vertices_;
  std::vector<std::size_t> ends_;
};

}  // namespace

Model model_of(const Field& field, const Extent& crowd) {
  constexpr int most_cells = 384;
  // Samples are floats, so the field is brought to them.
  const Field nearby = field.moved(-crowd.centre());
  const Extent region = surface_extent(nearby, crowd.width());
  if (region.empty()) return {};
  const Field centred = nearby.moved(-region.centre());
  for (int cells = 96;; cells *= 2) {
    Contour contour(centred, region.high - region.centre(), cells);
    if (contour.ragged() && cells < most_cells) continue;
    Model model = contour.take();
    model.origin = crowd.centre() + region.centre();
    return model;
  }
}

}  // namespace throng::viewer
