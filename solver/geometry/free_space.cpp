// Finds the part of a region that nothing in a world takes up.
#include <utility>

#include "core/aabb.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/geometry/packing.hpp"
#include "solver/shapes/field_data.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

/// A box that holds the field's solid.
Aabb<double> bounds_of(const Field& field) {
  Aabb<float> bounds;
  for (const FieldComponent& component : data_of(field).components) bounds.include(component.bounds);
  return {cast<double>(bounds.low), cast<double>(bounds.high)};
}

template <class Test>
void keep_if(std::vector<Ball>& balls, Test keeps_index) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    if (keeps_index(i)) balls[kept++] = balls[i];
  }
  balls.resize(kept);
}

}  // namespace

FreeSpace::FreeSpace(const World& world, Field region, std::uint32_t mask, double least_radius)
    : world_(&world), region_(std::move(region)), mask_(mask) {
  // Centres the region twice, since its bounds are floats, which are coarse far from the origin.
  for (int round = 0; round < 2; ++round) {
    const Aabb<double> bounds = bounds_of(region_);
    if (largest(bounds.size()) >= boundless) {
      throw InputError("fill", "region must have an end; take its intersection with a box");
    }
    const Vec3d shift = bounds.centre();
    region_ = region_.moved(-shift);
    middle_ += shift;
    half_ = max(bounds.high - shift, Vec3d{});
  }
  make_cover(least_radius);
  find_solid_meshes(least_radius);
}

/// Balls all over the region and out to its ends, at the corners and centres of the cover's boxes.
std::vector<Ball> FreeSpace::spread_probes(double least_radius) const {
  std::vector<Ball> probes;
  for (const Vec3d& cell : cover_.cells) {
    const Aabb<double> box{cover_.at(cell), cover_.at(cell) + cover_.box};
    probes.push_back({box.centre()});
    for (unsigned corner = 0; corner < 8; ++corner) probes.push_back({box.corner(corner)});
  }
  // The outermost corners are just a radius inside, where rounding must not drop them.
  for (Ball& probe : probes) probe.radius = least_radius - tuning::fill_probe_rounding * largest(half_);
  if (!probes.empty()) keep_in_region(probes);
  return probes;
}

void FreeSpace::find_solid_meshes(double least_radius) {
  std::vector<Ball> probes;
  const double clearance = std::max(least_radius, 2 * tuning::fill_probe_rounding * largest(half_));
  const auto holds_region = [&](const ClosedMesh& mesh) {
    if (probes.empty()) probes = spread_probes(least_radius);
    bool holds_any = false;
    for (const Ball& probe : probes) {
      if (mesh.touches(probe.centre, clearance)) continue;
      if (!mesh.encloses(probe.centre)) return false;
      holds_any = true;
    }
    return holds_any;
  };
  for (const BodyId id : world_->bodies().ids) {
    const BodyDefinition body = world_->definition(id);
    const Mesh* shape = std::get_if<Mesh>(&body.shape);
    if (shape == nullptr || !shape->closed() || (body.filter.layers & mask_) == 0) continue;
    const ClosedMesh mesh(*shape, Placement::of(body.position - middle_, body.orientation), world_->isa());
    if (mesh.bounds().overlaps({-half_, half_}) && !holds_region(mesh)) solid_meshes_.push_back(mesh);
  }
}

/// Halves the boxes again and again, and drops those that lie too far from the region.
void FreeSpace::make_cover(double least_radius) {
  const Vec3d inner = half_ - Vec3d{1, 1, 1} * least_radius;
  if (smallest(inner) <= 0) return;
  cover_ = {.corner = -inner, .box = inner * 2, .cells = {Vec3d{}}};
  double boxes_in_bounds = 1;
  for (int round = 0; round < tuning::cover_halvings; ++round) {
    if (cover_.cells.empty() || cover_.cells.size() >= tuning::cover_boxes) break;
    const double longest = largest(cover_.box);
    Vec3d axis{0, 0, 1};
    if (cover_.box.y == longest) axis = {0, 1, 0};
    if (cover_.box.x == longest) axis = {1, 0, 0};
    cover_.box -= axis * (longest / 2);
    boxes_in_bounds *= 2;
    std::vector<Vec3d> halves;
    std::vector<Ball> probes;
    for (const Vec3d& cell : std::exchange(cover_.cells, {})) {
      for (const Vec3d& half : {cell + times(cell, axis), cell + times(cell, axis) + axis}) {
        probes.push_back({cover_.at(half) + cover_.box / 2, least_radius - length(cover_.box) / 2,
                          static_cast<std::uint32_t>(halves.size())});
        halves.push_back(half);
      }
    }
    keep_in_region(probes);
    for (const Ball& probe : probes) cover_.cells.push_back(halves[probe.body]);
  }
  cover_.share = static_cast<double>(cover_.cells.size()) / boxes_in_bounds;
}

void FreeSpace::keep_free(std::vector<Ball>& balls) const {
  if (!balls.empty()) keep_in_region(balls);
  if (!balls.empty()) keep_clear_of_world(balls);
  keep_out_of_meshes(balls);
}

void FreeSpace::keep_out_of_meshes(std::vector<Ball>& balls) const {
  Aabb<double> batch;
  for (const Ball& ball : balls) batch.include(ball.centre);
  for (const ClosedMesh& mesh : solid_meshes_) {
    if (mesh.bounds().overlaps(batch))
      std::erase_if(balls, [&](const Ball& ball) { return mesh.encloses(ball.centre); });
  }
}

void FreeSpace::keep_in_region(std::vector<Ball>& balls) const {
  Vec3<std::vector<float>> centres;
  for (const Ball& ball : balls) {
    centres.x.push_back(static_cast<float>(ball.centre.x));
    centres.y.push_back(static_cast<float>(ball.centre.y));
    centres.z.push_back(static_cast<float>(ball.centre.z));
  }
  std::vector<float> distances(balls.size());
  region_.sample({centres.x, centres.y, centres.z}, distances, {}, world_->isa());
  keep_if(balls, [&](std::size_t i) { return -distances[i] >= balls[i].radius; });
}

void FreeSpace::keep_clear_of_world(std::vector<Ball>& balls) const {
  std::vector<OverlapQuery> queries;
  queries.reserve(balls.size());
  for (const Ball& ball : balls) {
    queries.push_back({.shape = Particle{ball.radius}, .position = middle_ + ball.centre, .filter = {.mask = mask_}});
  }
  std::vector<bool> touches(balls.size());
  for (const Overlap& overlap : world_->overlaps(queries)) touches[overlap.query] = true;
  keep_if(balls, [&](std::size_t i) { return !touches[i]; });
}

}  // namespace throng::geometry
