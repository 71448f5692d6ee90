#include "solver/narrow_phase/fields/polytope_probes.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "kernels/collision/fields/paths.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {

void PolytopeProbes::List::clear(const Vec3f& centre) {
  blocks_.clear();
  owners_.clear();
  centre_ = centre;
}

void PolytopeProbes::List::add(int owner, const Vec3f& arm, const Vec3f& direction, float slope) {
  const auto [block, lane] = Place(size());
  owners_.push_back(owner);
  if (lane == 0) blocks_.resize(block + 1, {});
  // A block's first probe fills it, so that spare lanes ask for no other work.
  for (int i = lane; i < (lane == 0 ? block_size : lane + 1); ++i) {
    set(blocks_[block].at, i, centre_ + arm);
    set(blocks_[block].direction, i, direction);
    blocks_[block].slope[i] = slope;
  }
}

FieldProbe<float> PolytopeProbes::List::operator[](std::size_t i) const {
  THRONG_ASSERT(i < size());
  const auto [block, lane] = Place(i);
  const FieldProbe<Pack>& probes = blocks_[block];
  return {get(probes.at, lane) - centre_,
          get(probes.direction, lane),
          probes.slope[lane],
          {probes.found.distance[lane], get(probes.found.normal, lane)}};
}

std::span<const NearPoint> PolytopeProbes::find(const FieldKernels& kernels, const FieldRows& field,
                                                const FieldComponent& component, const Polytope& body,
                                                const SplitPoint<float>& centre, const Quatf& orientation,
                                                float range) {
  kernels_ = &kernels;
  body_ = body;
  centre_ = centre.offset;
  axes_ = frame_of(orientation);
  range_ = range + body.radius;
  target_ = {&field, &component, centre.base, range_ + 2 * body.reach};
  near_.clear();

  probe_vertices();
  clearance_ = at_centre_.distance - body.reach - body.radius;
  if (clearance_ > range) return {};
  clearance_ = range;
  if (exists(at_centre_) && at_centre_.distance < 0) {
    depenetrate();
  } else if (component.role == FieldComponent::Role::wall) {
    for (const FieldProbe<float>& vertex : vertices_) add(vertex.at, vertex.found, PointRank::lowest);
    if (component.curve == FieldComponent::Curve::convex || component.curve == FieldComponent::Curve::mixed) {
      const bool pierced = probe_edges();
      if (!probe_faces() && pierced && exists(at_centre_)) depenetrate();
    }
  }
  return near_.first(near_.size());
}

NearPoint PolytopeProbes::past_flush_edge(const NearPoint& point, const Vec3f& travel, const Vec3f& fallen) const {
  const auto& [distance, wall] = point.apart;
  const float highest = body_.size * tuning::internal_edge_height;
  const float closing = -dot(travel, wall) - highest * tuning::sunk_doubt;
  const bool has_edges = target_.component->curve != FieldComponent::Curve::flat;
  if (!has_edges || point.rank != PointRank::lowest || 2 * closing < max(distance, 0.0F)) return point;

  const Vec3f on_wall = point.arm - wall * distance;
  for (int face = 0; face < body_.hull->face_count; ++face) {
    const Vec3f up = -axes_.to_world(body_.hull->planes[face].normal);
    const float height = dot(on_wall, up) + body_.hull->planes[face].offset;
    const Vec3f uphill = up - wall * dot(up, wall);
    const float tolerance = highest + abs(dot(fallen, up));
    if (abs(height) > tolerance || -dot(travel, up) > closing || length(uphill) < tuning::level_slope) continue;
    // A true wall goes on upward. Over an edge, the nearest surface is the floor.
    const float climb = body_.size * tuning::flush_height;
    const Vec3f above = centre_ + on_wall + uphill * ((climb - height) / dot(uphill, uphill));
    FieldSample<float> floor{};
    kernels_->distances(*target_.field, target_.base, 1, {&above.x, &above.y, &above.z}, &floor.distance,
                        {&floor.normal.x, &floor.normal.y, &floor.normal.z});
    const float gap = floor.distance - climb;
    if (abs(gap) < tolerance && dot(floor.normal, up) > tuning::same_normal_cosine)
      return {point.arm, {gap, up}, point.rank};
  }
  return point;
}

void PolytopeProbes::add(const Vec3f& core_point, const FieldSample<float>& found, PointRank rank) {
  if (!exists(found) || found.distance > range_) return;
  const float allowance = body_.size * tuning::gap_resolution;
  const auto reaches_further = [&](const FieldProbe<float>& vertex) {
    const Vec3f way = vertex.at - core_point;
    const float lead = -dot(way, found.normal) - allowance;
    return lead > 0 && square(lead) > dot(way, way) * square(1.5F * tuning::level_slope);
  };
  if (std::ranges::any_of(vertices_, reaches_further)) rank = PointRank::follower;
  near_.push_back({core_point - found.normal * body_.radius, {found.distance - body_.radius, found.normal}, rank});
  clearance_ = min(clearance_, found.distance - body_.radius);
}

void PolytopeProbes::depenetrate() {
  near_.clear();
  const auto& [distance, normal] = at_centre_;
  for (const FieldProbe<float>& vertex : vertices_) {
    add(vertex.at, {distance + dot(vertex.at, normal), normal}, PointRank::lowest);
  }
}

void PolytopeProbes::probe_vertices() {
  const HullRows& hull = *body_.hull;
  points_.clear(centre_);
  points_.add(0, {});
  for (int i = 0; i < hull.vertex_count; ++i) points_.add(i, axes_.to_world(hull.vertices[i].at));
  points_.run(kernels_->probe_points, target_);
  at_centre_ = points_[0].found;
  vertices_.clear();
  for (std::size_t i = 1; i < points_.size(); ++i) vertices_.push_back(points_[i]);
}

int PolytopeProbes::divisions(float span, int most) const {
  if (target_.component->curve == FieldComponent::Curve::convex) return 1;
  return 1 + static_cast<int>(min(2 * span / target_.component->detail, static_cast<float>(most - 1)));
}

bool PolytopeProbes::probe_edges() {
  const HullRows& hull = *body_.hull;
  points_.clear(centre_);
  searches_.clear(centre_);
  for (int edge = 0; edge < hull.edge_count; ++edge) {
    const FieldProbe<float>& from = vertices_[hull.edges[edge].from];
    const FieldProbe<float>& to = vertices_[hull.edges[edge].to];
    const float span = length(to.at - from.at);
    if (from.found.distance + to.found.distance - span > 2 * range_) continue;
    const int stretches = divisions(span, tuning::most_edge_stretches);
    if (stretches == 1) search_stretch(edge, from, to);
    for (int i = 1; i < stretches; ++i) {
      points_.add(edge, from.at + (to.at - from.at) * (static_cast<float>(i) / static_cast<float>(stretches)));
    }
  }
  points_.run(kernels_->probe_points, target_);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const int edge = points_.owner(i);
    const FieldProbe<float> point = points_[i];
    if (i == 0 || points_.owner(i - 1) != edge) search_stretch(edge, vertices_[hull.edges[edge].from], point);
    const bool last = i + 1 == points_.size() || points_.owner(i + 1) != edge;
    search_stretch(edge, point, last ? vertices_[hull.edges[edge].to] : points_[i + 1]);
    add(point.at, point.found, PointRank::level);
  }

  searches_.run(kernels_->probe_edges, target_);
  bool pierced = false;
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    const FieldProbe<float> probe = searches_[i];
    pierced = pierced || (!exists(probe.found) && probe.found.distance < 0);
    add(probe.at, probe.found, probe.slope == 0 ? PointRank::lowest : PointRank::level);
  }
  return pierced;
}

void PolytopeProbes::search_stretch(int edge, const FieldProbe<float>& from, const FieldProbe<float>& to) {
  const Vec3f way = to.at - from.at;
  const float span = length(way);
  const float first = dot(from.found.normal, way);
  const float last = dot(to.found.normal, way);
  if (last - first < tuning::lowest_slope * span || from.found.distance + to.found.distance - span > 2 * range_) return;
  for (const float slope : {-tuning::level_slope, 0.0F, tuning::level_slope}) {
    if (first < slope * span && last >= slope * span) searches_.add(edge, from.at, way, slope);
  }
}

std::span<const std::uint16_t> PolytopeProbes::corners_of(int face) const {
  const HullRows& hull = *body_.hull;
  return {hull.corners + hull.face_starts[face], hull.corners + hull.face_starts[face + 1]};
}

bool PolytopeProbes::may_touch(int face, const Vec3f& normal) const {
  const auto faces_it = [&](const FieldSample<float>& found) {
    return dot(found.normal, normal) < -tuning::lowest_slope;
  };
  const auto corners = corners_of(face);
  if (target_.component->curve == FieldComponent::Curve::mixed) {
    return faces_it(at_centre_) ||
           std::ranges::any_of(corners, [&](std::uint16_t i) { return faces_it(vertices_[i].found); });
  }
  // A convex component that shows all corners one normal is flat beneath the face.
  return faces_it(at_centre_) &&
         std::ranges::any_of(corners, [&](std::uint16_t i) { return vertices_[i].found.normal != at_centre_.normal; });
}

void PolytopeProbes::seed_face(int face) {
  const Vec3f normal = axes_.to_world(body_.hull->planes[face].normal);
  if (!may_touch(face, normal)) return;
  const auto corners = corners_of(face);
  Vec3f middle;
  for (const std::uint16_t i : corners) middle += vertices_[i].at / static_cast<float>(corners.size());
  float radius = 0;
  float least = never;
  for (const std::uint16_t i : corners) {
    const float from_middle = length(vertices_[i].at - middle);
    radius = max(radius, from_middle);
    least = min(least, vertices_[i].found.distance - from_middle);
  }
  if (least > range_) return;

  // Probes stay inside the body, and so outside the field, where its normals are smooth.
  const auto seed = [&](const Vec3f& way, float slope) {
    searches_.add(face, middle + way - normal * body_.size, normal, slope);
  };
  seed({}, tuning::lowest_slope);
  const int rings = divisions(radius, tuning::most_face_rings);
  Vec3f previous = vertices_[corners.back()].at - middle;
  for (const std::uint16_t i : corners) {
    const Vec3f way = vertices_[i].at - middle;
    seed(way * tuning::face_seed_inset, tuning::level_slope);
    for (int ring = 1; ring < rings; ++ring) {
      const float share = static_cast<float>(ring) / static_cast<float>(rings);
      seed(way * share, tuning::lowest_slope);
      seed((way + previous) * (0.5F * share), tuning::lowest_slope);
    }
    previous = way;
  }
}

bool PolytopeProbes::holds(int face, const Vec3f& normal, const Vec3f& point) const {
  const auto corners = corners_of(face);
  Vec3f previous = vertices_[corners.back()].at;
  for (const std::uint16_t i : corners) {
    if (dot(cross(vertices_[i].at - previous, point - previous), normal) < 0) return false;
    previous = vertices_[i].at;
  }
  return true;
}

bool PolytopeProbes::probe_faces() {
  searches_.clear(centre_);
  for (int face = 0; face < body_.hull->face_count; ++face) seed_face(face);
  searches_.run(kernels_->probe_faces, target_);
  bool touched = false;
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    const auto [at, normal, slope, found] = searches_[i];
    const float tilt = length(cross(found.normal, normal));
    if (found.distance <= 0 || dot(found.normal, normal) >= 0 || tilt > 2 * tuning::level_slope) continue;
    const Vec3f summit = at - found.normal * found.distance;
    if (!holds(searches_.owner(i), normal, summit)) continue;
    const float gap = dot(summit, normal) - body_.hull->planes[searches_.owner(i)].offset;
    add(summit - normal * gap, {gap, found.normal},
        tilt < 2 * tuning::lowest_slope ? PointRank::lowest : PointRank::level);
    touched = touched || gap < 0;
  }
  return touched;
}

}  // namespace throng::detail
