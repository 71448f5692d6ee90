// Finds the part of a region that nothing in a world takes up.
#include "solver/packing/free_space.hpp"

#include <algorithm>
#include <utility>

#include "core/aabb.hpp"
#include "solver/ranks/rank_alone.hpp"
#include "solver/shapes/field_data.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/support/team.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

/// A box that holds the field's solid.
Aabb<double> bounds_of(const Field& field) {
  Aabb<float> bounds;
  for (const FieldComponent& component : data_of(field).components) bounds.include(component.bounds);
  return {cast<double>(bounds.low), cast<double>(bounds.high)};
}

bool spans(double width, double period) { return period > 0 && width >= period * (1 - tuning::fill_probe_rounding); }

/// Cuts bounds down to one period along each axis that they span: to the cell's own ends, or as near as they allow.
Aabb<double> one_period_of(Aabb<double> bounds, const Vec3d& cell_low, const Vec3d& periods) {
  for (const auto axis : each_axis) {
    if (!spans(bounds.size().*axis, periods.*axis)) continue;
    bounds.low.*axis = std::max(bounds.low.*axis, std::min(cell_low.*axis, bounds.high.*axis - periods.*axis));
    bounds.high.*axis = bounds.low.*axis + periods.*axis;
  }
  return bounds;
}

/// A cell about the origin, which is periodic along the axes that a region spans.
PeriodicCell cell_spanned_by(const Vec3d& half, const Vec3d& periods) {
  const auto ends = [](double extent, double period) -> std::optional<Ends> {
    if (!spans(2 * extent, period)) return {};
    return Ends{-period / 2, period / 2};
  };
  return PeriodicCell({ends(half.x, periods.x), ends(half.y, periods.y), ends(half.z, periods.z)});
}

/// Each rank calls `list(items)` for its own part of the world, and gets the items of all. A crowd's overlaps are thus
/// sifted where they are found, and never gathered.
template <class Item, class List>
std::vector<Item> listed_by_owners(const World& world, List list) {
  const Team team(world.settings().ranks);
  std::vector<Item> items;
  team.together([&] {
    const RankAlone own(world);
    list(items);
  });
  team.pool(items);
  return items;
}

}  // namespace

FreeSpace::FreeSpace(const World& world, Field region, Terms terms)
    : world_(&world), region_(std::move(region)), terms_(std::move(terms)) {
  const PeriodicCell world_cell(world.settings().periodic);
  // Centres the region twice, since its bounds are floats, which are coarse far from the origin.
  for (int round = 0; round < 2; ++round) {
    const Aabb<double> whole = bounds_of(region_);
    const Aabb<double> bounds = one_period_of(whole, world_cell.low() - middle_, world_cell.periods());
    if (largest(bounds.size()) >= boundless) {
      throw InputError("fill", "region must have an end; take its intersection with a box");
    }
    const Vec3d shift = bounds.centre();
    region_ = region_.moved(-shift);
    middle_ += shift;
    half_ = max(bounds.high - shift, Vec3d{});
    whole_ = {whole.low - shift, whole.high - shift};
  }
  cell_ = cell_spanned_by(half_, world_cell.periods());
  make_cover();
  find_solid_meshes(world_cell);
}

/// Balls all over the region and out to its ends, at the corners and centres of the cover's boxes.
std::vector<Ball> FreeSpace::spread_probes() const {
  std::vector<Ball> probes;
  for (const Vec3d& cell : cover_.cells) {
    const Aabb<double> box{cover_.at(cell), cover_.at(cell) + cover_.box};
    probes.push_back({box.centre()});
    for (unsigned corner = 0; corner < 8; ++corner) probes.push_back({box.corner(corner)});
  }
  // The outermost corners are just a radius inside, where rounding must not drop them.
  for (Ball& probe : probes) probe.radius = terms_.least_radius - tuning::fill_probe_rounding * largest(half_);
  keep_in_region(probes);
  return probes;
}

/// Those among the obstacles that touch the region's box. One that does not has the region wholly inside or outside it.
std::vector<BodyId> FreeSpace::find_closed_meshes() const {
  const Vec3d ones{1, 1, 1};
  const Vec3d half = half_ + ones * (tuning::fill_probe_rounding * largest(half_) + least_size);
  const OverlapQuery box{
      .shape = Box{min(half, ones * greatest_size)}, .position = middle_, .filter = {.mask = terms_.mask}};
  return listed_by_owners<BodyId>(*world_, [&](std::vector<BodyId>& meshes) {
    for (const Overlap& overlap : world_->overlaps(box)) {
      if (overlap.plane || !is_obstacle(overlap)) continue;
      const BodyDefinition body = world_->definition(overlap.body);
      const Mesh* shape = std::get_if<Mesh>(&body.shape);
      if (shape != nullptr && shape->closed()) meshes.push_back(overlap.body);
    }
  });
}

void FreeSpace::find_solid_meshes(const PeriodicCell& world_cell) {
  if (cover_.cells.empty()) return;
  std::vector<Ball> probes;
  const double clearance = std::max(terms_.least_radius, 2 * tuning::fill_probe_rounding * largest(half_));
  const auto holds_region = [&](const ClosedMesh& mesh) {
    if (probes.empty()) probes = spread_probes();
    bool holds_any = false;
    for (const Ball& probe : probes) {
      if (mesh.touches(probe.centre, clearance)) continue;
      if (!mesh.encloses(probe.centre)) return false;
      holds_any = true;
    }
    return holds_any;
  };
  for (const BodyId id : find_closed_meshes()) {
    const BodyDefinition body = world_->definition(id);
    const auto& shape = std::get<Mesh>(body.shape);
    for (const Vec3d& shift : world_cell.shifts()) {
      const ClosedMesh mesh(shape, Placement::of(body.position + shift - middle_, body.orientation), world_->isa());
      const bool exists = PeriodicCell::has_image(world_cell.periods_for(mesh.bounds().size()), shift);
      if (exists && mesh.bounds().overlaps({-half_, half_}) && !holds_region(mesh)) solid_meshes_.push_back(mesh);
    }
  }
}

/// Halves the boxes again and again, and drops those that lie too far from the region.
void FreeSpace::make_cover() {
  Vec3d inner = half_;
  for (const auto axis : each_axis) {
    if (cell_.periods().*axis == 0) inner.*axis -= terms_.least_radius;
  }
  if (smallest(inner) <= 0) return;
  cover_ = {.corner = -inner, .box = inner * 2, .cells = {Vec3d{}}};
  double boxes_in_bounds = 1;
  for (int round = 0; round < tuning::cover_halvings; ++round) {
    if (cover_.cells.empty() || cover_.cells.size() >= terms_.cover_boxes) break;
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
        probes.push_back({cover_.at(half) + cover_.box / 2, terms_.least_radius - length(cover_.box) / 2,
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
  keep_in_region(balls);
  const std::vector<bool> blocked = find_blocked(balls);
  keep_if(balls, [&](std::size_t i) { return !blocked[i]; });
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
  const std::vector<float> depths = depths_of(balls);
  keep_if(balls, [&](std::size_t i) { return depths[i] >= balls[i].radius; });
}

/// A region's ends at a seam are no walls, so a ball near one is judged at a place that is just clear of it.
Vec3d FreeSpace::off_seams(const Ball& ball) const {
  Vec3d place = cell_.wrapped(ball.centre);
  const double margin = tuning::relaxing_swell * std::max(ball.radius, terms_.least_radius) +
                        tuning::fill_probe_rounding * largest(cell_.periods());
  for (const auto axis : each_axis) {
    if (cell_.periods().*axis == 0) continue;
    place.*axis = std::max(std::min(place.*axis, whole_.high.*axis - margin), whole_.low.*axis + margin);
  }
  return place;
}

std::vector<float> FreeSpace::depths_of(std::span<const Ball> balls, Vec3<std::vector<float>>* outwards) const {
  std::vector<float> depths(balls.size());
  Vec3<std::vector<float>> centres{depths, depths, depths};
  for (std::size_t i = 0; i < balls.size(); ++i) {
    const Vec3f centre = cast<float>(cell_.exists() ? off_seams(balls[i]) : balls[i].centre);
    centres.x[i] = centre.x;
    centres.y[i] = centre.y;
    centres.z[i] = centre.z;
  }
  Vec3Span<float> gradients;
  if (outwards != nullptr) {
    *outwards = {depths, depths, depths};
    gradients = {outwards->x, outwards->y, outwards->z};
  }
  region_.sample({centres.x, centres.y, centres.z}, depths, gradients, world_->isa());
  for (float& depth : depths) depth = -depth;
  return depths;
}

std::vector<bool> FreeSpace::find_blocked(std::span<const Ball> balls) const {
  std::vector<bool> blocked(balls.size());
  std::vector<OverlapQuery> queries;
  for (std::size_t first = 0; first < balls.size(); first += tuning::fill_batch) {
    queries.clear();
    for (const Ball& ball : balls.subspan(first, std::min(tuning::fill_batch, balls.size() - first))) {
      queries.push_back(
          {.shape = Particle{ball.radius}, .position = middle_ + ball.centre, .filter = {.mask = terms_.mask}});
    }
    const auto list_blocked = [&](std::vector<std::size_t>& own) {
      for (const Overlap& overlap : world_->overlaps(queries)) {
        if ((own.empty() || own.back() != overlap.query) && is_obstacle(overlap)) own.push_back(overlap.query);
      }
    };
    for (const std::size_t query : listed_by_owners<std::size_t>(*world_, list_blocked)) blocked[first + query] = true;
  }
  return blocked;
}

std::vector<std::optional<CastHit>> FreeSpace::sweep(std::span<const Move> moves) const {
  std::vector<SphereSweep> sweeps;
  sweeps.reserve(moves.size());
  for (const auto& [start, way, radius] : moves)
    sweeps.push_back({middle_ + start, way, radius, length(way), {.mask = terms_.mask}});
  return world_->sweep_spheres(sweeps);
}

}  // namespace throng::geometry
