// The separating-axis test (SAT), for the pairs whose normal GJK could not prove. Pairs of edges are pruned on the
// Gauss map, as in Gregorius, "The Separating Axis Test between Convex Polyhedra" (2013).
//
// Such pairs are few and unlike each other, so each is taken alone, and the lanes hold its vertices, edges or axes.
// An estimate of the normal rules out most features: the best two lie in a thin slab about the plane of touch.
#include "core/assert.hpp"
#include "kernels/collision/hulls/hulls.hpp"
#include "kernels/collision/pair_queue.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// One pair, in b's axes.
template <class T>
struct SatPair {
  Frame<T> axes;
  Vec3<T> centre, scale;  ///< Of a. So are the axes.
  Vec3<T> normal;
  T gap, most_distance, bias;
};

int below(int index, int count) { return index < count ? index : count - 1; }

/// The vertices of one shape, in b's axes.
class PlacedVertices {
 public:
  template <class Place>
  PlacedVertices(const HullRows& rows, const Vec3<Floats>& toward, Place place) : rows_(rows) {
    THRONG_ASSERT(rows.vertex_count <= most_hull_vertices && rows.edge_count <= most_hull_edges);
    Floats tops = -never;
    for (int first = 0; first < rows.vertex_count; first += width) {
      const Vec3<Floats> at =
          place(gather_by(rows.vertices, [&](int i) { return below(first + i, rows.vertex_count); }).at);
      store(&x_[first], at.x);
      store(&y_[first], at.y);
      store(&z_[first], at.z);
      store(&heights_[first], dot(at, toward));
      tops = max(tops, dot(at, toward));
    }
    top_ = -least_lane(-tops);
  }

  [[nodiscard]] Vec3<Floats> at(int vertex) const { return {x_[vertex], y_[vertex], z_[vertex]}; }

  /// The first of the vertices that reach furthest toward the other shape.
  [[nodiscard]] Vec3<Floats> tip() const {
    for (int first = 0; first < rows_.vertex_count; first += width) {
      const std::uint32_t tips = bits(load(&heights_[first]) >= top_);
      if (tips != 0) return at(first + __builtin_ctz(tips));
    }
    return at(0);
  }

  [[nodiscard]] Floats extent(const Vec3<Floats>& direction) const {
    Floats greatest = -never;
    for (int i = 0; i < rows_.vertex_count; ++i) greatest = max(greatest, dot(at(i), direction));
    return greatest;
  }

  /// Lists the edges that come within `depth` of the tip's height, and returns their number.
  int edges_within(float depth, Array<HullEdge, most_hull_edges>& edges) const {
    const float level = top_ - depth;
    int count = 0;
    for (int i = 0; i < rows_.edge_count; ++i) {
      const HullEdge& edge = rows_.edges[i];
      edges[count] = edge;
      count += static_cast<int>(heights_[edge.from] >= level) | static_cast<int>(heights_[edge.to] >= level);
    }
    return count;
  }

 private:
  const HullRows& rows_;
  alignas(Pack) Array<float, most_hull_vertices> x_, y_, z_, heights_;
  float top_;
};

class SeparatingAxisTest {
 public:
  /// Every lane of `pair` holds the same pair.
  SeparatingAxisTest(const HullRows& a, const HullRows& b, bool stretched, const SatPair<Floats>& pair, float bias)
      : rows_a_(a),
        rows_b_(b),
        stretched_(stretched),
        pair_(pair),
        a_(a, -pair.normal, [&](const Vec3<Floats>& at) { return place(at); }),
        b_(b, pair.normal, [](const Vec3<Floats>& at) { return at; }),
        bias_(bias),
        worth_trying_(pair.gap - pair.bias * 2.0F) {}

  /// Puts the best axis in a lane of `pairs`, unless the estimate there is clearly better.
  void improve(SatPair<Pack>& pairs, int lane) {
    const float gap = pairs.gap[lane];
    try_faces();
    try_edges(max(pairs.most_distance[lane], -gap) - gap + 4 * bias_);
    weigh_axes();
    if (gap > best_gap_ + bias_) return;
    pairs.gap[lane] = best_gap_;
    pairs.normal.x[lane] = best_[0];
    pairs.normal.y[lane] = best_[1];
    pairs.normal.z[lane] = best_[2];
  }

 private:
  [[nodiscard]] Vec3<Floats> place(const Vec3<Floats>& on_a) const {
    return pair_.axes.to_world(times(on_a, pair_.scale)) + pair_.centre;
  }

  template <class Visit>
  static void for_each_face(const HullRows& rows, Visit visit) {
    for (int first = 0; first < rows.face_count; first += width) {
      visit(gather_by(rows.planes, [&](int i) { return below(first + i, rows.face_count); }),
            lane_numbers(0) < static_cast<float>(rows.face_count - first));
    }
  }

  /// Queues the face normals that could beat the estimate. A face's gap is at most the height of the other shape's tip.
  void try_faces() {
    const Vec3<Floats> tip_a = a_.tip();
    for_each_face(rows_b_, [&](const HullPlane<Floats>& plane, Bools exists) {
      add_axes(plane.normal, exists && dot(plane.normal, tip_a) - plane.offset > worth_trying_);
    });
    const Vec3<Floats> tip_b = pair_.axes.to_local(b_.tip() - pair_.centre);
    for_each_face(rows_a_, [&](const HullPlane<Floats>& plane, Bools exists) {
      const Floats offset = stretched_ ? dot(abs(plane.normal), pair_.scale) : plane.offset;
      add_axes(-pair_.axes.to_world(plane.normal), exists && dot(plane.normal, tip_b) - offset > worth_trying_);
    });
  }

  /// Goes by blocks of a's edges, so that the order of the axes is the same for every width.
  void try_edges(float slab) {
    Array<HullEdge, most_hull_edges> edges_a;
    Array<HullEdge, most_hull_edges> edges_b;
    const int count_a = a_.edges_within(slab, edges_a);
    const int count_b = count_a == 0 ? 0 : b_.edges_within(slab, edges_b);
    for (int first = 0; first < count_a; first += block_size) {
      const int count = below(block_size, count_a - first + 1);
      Blank<Array<EdgeLine<Floats>, block_size / width>> lines;
      for (int lane = 0; lane < count; lane += width) {
        lines.item[lane / width] = lines_of_a(&edges_a[first + lane], count - lane);
      }
      for (int i = 0; i < count_b; ++i) {
        const EdgeLine<Floats> other = line_of_b(edges_b[i]);
        for (int lane = 0; lane < count; lane += width) {
          try_crossing(lines.item[lane / width], other, lane_numbers(lane) < static_cast<float>(count));
        }
      }
    }
  }

  [[nodiscard]] EdgeLine<Floats> lines_of_a(const HullEdge* edges, int count) const {
    const auto rows = [&](const auto* table, std::uint16_t HullEdge::* index) {
      return gather_by(table, [&](int i) { return edges[below(i, count)].*index; });
    };
    const Vec3<Floats> from = rows(rows_a_.vertices, &HullEdge::from).at;
    const Vec3<Floats> span = times(rows(rows_a_.vertices, &HullEdge::to).at - from, pair_.scale);
    return {place(from), pair_.axes.to_world(span * (1.0F / max(length(span), Floats(tiny)))),
            pair_.axes.to_world(rows(rows_a_.planes, &HullEdge::left).normal),
            pair_.axes.to_world(rows(rows_a_.planes, &HullEdge::right).normal)};
  }

  [[nodiscard]] EdgeLine<Floats> line_of_b(const HullEdge& edge) const {
    return {b_.at(edge.from), b_.at(edge.to) - b_.at(edge.from), broadcast(rows_b_.planes[edge.left].normal),
            broadcast(rows_b_.planes[edge.right].normal)};
  }

  /// Two edges matter only if each is the furthest part of its shape along the axis that is square to both.
  void try_crossing(const EdgeLine<Floats>& a, const EdgeLine<Floats>& b, Bools exists) {
    const Bools crosses = exists && a.turns_past(b.direction) && b.turns_past(a.direction);
    if (!any(crosses)) return;
    const Vec3<Floats> across = cross(a.direction, b.direction);
    const Floats size = length(across);
    const Vec3<Floats> axis = across * copysign(1.0F / max(size, Floats(tiny)), dot(across, b.outward()));
    add_axes(axis,
             crosses && size > tiny && dot(axis, a.outward()) <= 0.0F && dot(axis, a.start - b.start) > worth_trying_);
  }

  void add_axes(const Vec3<Floats>& axes, Bools chosen) {
    if (!any(chosen)) return;
    Blank<Vec3<Pack>> from;
    store(from.item, 0, axes);
    for_each_bit(bits(chosen), [&](int lane) {
      copy_lane(from.item, lane, waiting_, waiting_count_, 3);
      if (++waiting_count_ == width) weigh_axes();
    });
  }

  /// Measures the queued axes. Gaps come from the vertices, so an axis that rounding has bent is still a true one.
  [[gnu::noinline, gnu::flatten]] void weigh_axes() {
    const Vec3<Floats> axes = load(waiting_, 0);
    const Floats gaps = -a_.extent(-axes) - b_.extent(axes);
    Pack each;
    store(each, 0, gaps);
    for_each_bit(bits(lane_numbers(0) < static_cast<float>(waiting_count_) && gaps > worth_trying_), [&](int lane) {
      if (each[lane] <= best_gap_ + bias_) return;
      best_gap_ = each[lane];
      best_ = {{waiting_.x[lane], waiting_.y[lane], waiting_.z[lane]}};
    });
    waiting_count_ = 0;
  }

  const HullRows &rows_a_, &rows_b_;
  bool stretched_;
  const SatPair<Floats>& pair_;
  PlacedVertices a_, b_;
  float bias_;
  Floats worth_trying_;
  Vec3<Pack> waiting_{};
  int waiting_count_ = 0;
  float best_gap_ = -never;
  Array<float, 3> best_{};
};

/// One lane of a block, in every lane.
SatPair<Floats> spread(const SatPair<Pack>& pairs, int lane) {
  Blank<SatPair<Floats>> blank;
  for (int i = 0; i < field_count<SatPair>; ++i) {
    reinterpret_cast<Floats*>(&blank.item)[i] = reinterpret_cast<const Pack*>(&pairs)[i][lane];
  }
  return blank.item;
}

}  // namespace

[[gnu::flatten]] void refine_by_sat(const Pair<Floats>& lanes, Bools chosen, Floats bias, Estimate& estimate) {
  const Frame<Floats>& world = lanes.b.axes;
  const auto& [x, y, z] = lanes.a.axes;
  Blank<SatPair<Pack>> blank;
  SatPair<Pack>& pairs = blank.item;
  store(pairs, 0,
        SatPair<Floats>{{world.to_local(x), world.to_local(y), world.to_local(z)},
                        world.to_local(lanes.offset),
                        lanes.a.hull->scale,
                        world.to_local(estimate.normal),
                        estimate.gap,
                        estimate.most_distance,
                        bias});
  for_each_bit(bits(chosen), [&](int lane) {
    const SatPair<Floats> pair = spread(pairs, lane);
    SeparatingAxisTest(*lanes.a.hull->rows[lane], *lanes.b.hull->rows[lane], lanes.a.hull->stretched, pair,
                       pairs.bias[lane])
        .improve(pairs, lane);
  });
  estimate.gap = load(pairs.gap, 0);
  estimate.normal = select(chosen, world.to_world(load(pairs.normal, 0)), estimate.normal);
}

}  // namespace throng::detail::THRONG_TARGET
