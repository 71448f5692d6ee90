// Finds the first hits of several casts together.
//
// In each round, every cast advances to its next body, all those bodies are read, and then all are tested. Each stage
// is a short loop whose turns do not depend on each other, so that their waits for memory overlap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "solver/queries/query_index.hpp"
#include "solver/queries/query_target.hpp"

namespace throng::detail {

/// One cast, and the nearest hit that it has been offered.
struct NearestHit {
  Cast path;
  QueryFilter filter;
  Vec3d shift{};  ///< If the cast is a periodic image, it sees only the bodies that have one.
  std::optional<CastHit> first{};

  void offer_planes(const Population& population) {
    for (const Plane& plane : population.planes) {
      if (sees(filter, plane))
        offer(cast_at_half_space(plane.definition.normal, plane.definition.offset, path), {}, plane.id);
    }
  }

  void offer(const std::optional<ShapeHit>& hit, BodyId body, std::optional<PlaneId> plane = {}) {
    if (!hit || hit->distance > path.reach) return;
    // No body's id sorts after the one that names none, so a body wins a tie with a plane.
    if (first && hit->distance == first->distance && body >= first->body) return;
    first = {body, plane, hit->distance, {}, hit->normal, hit->part};
    path.reach = hit->distance;
  }

  [[nodiscard]] std::optional<CastHit> answer() const {
    if (!first) return first;
    if (first->distance == 0) return CastHit{first->body, first->plane, 0, path.origin, -path.direction, first->part};
    CastHit hit = *first;
    hit.point = path.at(hit.distance) - hit.normal * path.radius;
    return hit;
  }
};

/// Of the body that a traversal has come to, or `no_row` if it was not in the last leaf.
inline std::uint32_t likely_row(const Traversal& way) {
  for (int lane = 0; lane < block_size; ++lane) {
    if (way.last_node->children[lane] == way.current) return way.last_node->rows[lane];
  }
  return BodyTable::no_row;
}

template <std::size_t Size>
class CastGroup {
 public:
  CastGroup(const Population& population, const KernelTable& kernels, QuerySearch& search)
      : population_(population), kernels_(kernels), search_(search) {}

  /// Up to `Size` times before each call of `answer`.
  void add(const Cast& path, const QueryFilter& filter, const Vec3d& shift = {}) {
    NearestHit& cast = casts_[count_] = {path, filter, shift};
    cast.offer_planes(population_);
    search_.begin(ways_[count_++], cast.path, filter.mask);
  }

  /// Writes a hit or none for each cast, and empties the group.
  void answer(std::optional<CastHit>* hits) {
    TraversalList going;
    for (std::uint32_t i = 0; i < count_; ++i) going.add_if(true, i);
    for (search_.advance(ways_.data(), going); going.count > 0; search_.advance(ways_.data(), going)) {
      test_bodies(read_bodies(going));
      for (const std::uint32_t i : going) ways_[i].reach = casts_[i].path.reach;
    }
    for (std::uint32_t i = 0; i < count_; ++i) {
      search_.end(ways_[i]);
      hits[i] = casts_[i].answer();
    }
    count_ = 0;
  }

 private:
  /// Returns the casts that can see the body that they have come to.
  TraversalList read_bodies(const TraversalList& going) {
    const BodyTable& bodies = population_.bodies;
    // A lone cast has no other work to fill its wait for the row's number, so it guesses.
    if (const std::uint32_t guess = Size == 1 ? likely_row(ways_[0]) : BodyTable::no_row; guess < bodies.size()) {
      QueryTarget::prefetch_row(bodies, guess);
    }
    std::array<std::uint32_t, Size> rows;
    for (const std::uint32_t i : going) rows[i] = bodies.row_of_slot(ways_[i].item());
    TraversalList seeing;
    for (const std::uint32_t i : going) {
      if (!search_.sees(rows[i], casts_[i].filter.mask)) continue;
      if (population_.cell.exists() && !population_.cell.repeats(bodies, rows[i], casts_[i].shift)) continue;
      targets_[i].read(bodies, rows[i]);
      seeing.add_if(targets_[i].id != casts_[i].filter.ignore, i);
    }
    return seeing;
  }

  void test_bodies(const TraversalList& seeing) {
    TraversalList at_meshes;
    for (const std::uint32_t i : seeing) {
      const QueryTarget& body = targets_[i];
      if (body.kind == ShapeKind::mesh) {
        mesh_casts_[i] = {static_cast<const MeshData*>(body.geometry), casts_[i].path.seen_from(body.place())};
        at_meshes.add_if(true, i);
      } else {
        casts_[i].offer(body.hit_by(casts_[i].path, kernels_), body.id);
      }
    }
    if (at_meshes.count == 0) return;
    cast_at_meshes(mesh_casts_.data(), mesh_ways_.data(), at_meshes, kernels_.queries);
    for (const std::uint32_t i : at_meshes) {
      std::optional<ShapeHit>& hit = mesh_casts_[i].first;
      if (hit) hit->normal = targets_[i].place().axes.to_world(hit->normal);
      casts_[i].offer(hit, targets_[i].id);
    }
  }

  const Population& population_;
  const KernelTable& kernels_;
  QuerySearch& search_;
  std::uint32_t count_ = 0;
  std::array<NearestHit, Size> casts_;
  std::array<QueryTarget, Size> targets_;
  std::array<MeshCast, Size> mesh_casts_;
  std::array<Traversal, Size> ways_, mesh_ways_;
};

}  // namespace throng::detail
