// The loops of the narrow phase, for the pairings that have a hull in them. A sphere's, capsule's or box's core is read
// as a hull too.
#include "core/assert.hpp"
#include "kernels/collision/hulls/hulls.hpp"
#include "kernels/collision/pair_loops.hpp"
#include "kernels/collision/pair_rows.hpp"
#include "soa/unit_hulls.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

int greater(int a, int b) { return a > b ? a : b; }

/// Reads pairs that have a hull. Their solids point into the reader, so a pair is valid only until the next read.
class HullReader {
 public:
  /// `kind_a` is the true kind of each a. A pairing whose a is a hull takes boxes too.
  HullReader(const NarrowPhaseInput& input, ShapeKind kind_a) : input_(input), kind_a_(kind_a) {}

  template <class Pairing>
  Pair<Floats> read(const PairBlock& pairs, int lane) {
    Pair<Floats> pair = load_pair<Pairing>(input_, pairs, lane);
    pair.a.hull = &fill(a_.item, kind_a_, pairs.a, lane, pair.a.half);
    if (Pairing::b == ShapeKind::hull) pair.b.hull = &fill(b_.item, ShapeKind::hull, pairs.b, lane, pair.b.half);
    return pair;
  }

 private:
  [[gnu::noinline, gnu::flatten]] HullLanes<Floats>& fill(HullLanes<Floats>& hull, ShapeKind kind,
                                                          const IndexPack& rows, int lane,
                                                          const Vec3<Floats>& half) const {
    THRONG_ASSERT(kind <= ShapeKind::hull);
    hull.stretched = kind != ShapeKind::hull;
    hull.scale = hull.stretched ? half : Vec3<Floats>{1.0F, 1.0F, 1.0F};
    hull.size = gather(input_.colliders, rows, lane).size;
    hull.most_vertices = hull.most_faces = hull.most_broad_faces = 0;
    Pack vertex_counts;
    Pack broad_faces;
    for (int i = 0; i < width; ++i) {
      const HullRows* own = hull.stretched ? unit_cores[static_cast<int>(kind)]
                                           : static_cast<const HullRows*>(input_.geometry[rows[lane + i]]);
      THRONG_ASSERT(own->vertex_count > 0 && own->vertex_count <= most_hull_vertices);
      hull.rows[i] = own;
      vertex_counts[i] = static_cast<float>(own->vertex_count);
      broad_faces[i] = static_cast<float>(own->broad_faces);
      hull.most_vertices = greater(hull.most_vertices, own->vertex_count);
      hull.most_faces = greater(hull.most_faces, own->face_count);
      hull.most_broad_faces = greater(hull.most_broad_faces, own->broad_faces);
    }
    hull.vertex_count = load(vertex_counts, 0);
    hull.broad_faces = load(broad_faces, 0);

    for (int first = 0; first < hull.most_vertices; first += hull_row_group) {
      Blank<Array<HullVertex<Floats>, hull_row_group>> group;
      rows_to_lanes<hull_row_group>(
          [&](int i) { return &hull.rows[i]->vertices[group_start(first, hull.rows[i]->vertex_count)].at.x; },
          reinterpret_cast<Floats*>(&group.item));
      for (int i = 0; i < hull_row_group; ++i) hull.vertices[first + i].at = times(group.item[i].at, hull.scale);
    }
    return hull;
  }

  const NarrowPhaseInput& input_;
  ShapeKind kind_a_;
  Blank<HullLanes<Floats>> a_, b_;
};

template <ShapeKind A, ShapeKind B>
using HullPairing =
    std::conditional_t<B == ShapeKind::plane, HullOnPlane,
                       std::conditional_t<A == ShapeKind::sphere, SphereHull,
                                          std::conditional_t<A == ShapeKind::capsule, CapsuleHull, HullHull>>>;

}  // namespace

template <ShapeKind A, ShapeKind B>
void HullKernels<A, B>::collide(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks,
                                Manifold<Pack>* manifolds) {
  HullReader reader(input, A);
  collide_pairs<HullPairing<A, B>>(reader, input, pairs, blocks, manifolds);
}

template <ShapeKind A, ShapeKind B>
void HullKernels<A, B>::sweep(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks, Pack* times) {
  HullReader reader(input, A);
  sweep_pairs<HullPairing<A, B>>(reader, input.dt, pairs, blocks, times);
}

template struct HullKernels<ShapeKind::sphere, ShapeKind::hull>;
template struct HullKernels<ShapeKind::capsule, ShapeKind::hull>;
template struct HullKernels<ShapeKind::box, ShapeKind::hull>;
template struct HullKernels<ShapeKind::hull, ShapeKind::hull>;
template struct HullKernels<ShapeKind::hull, ShapeKind::plane>;

}  // namespace throng::detail::THRONG_TARGET
