// World: rays, sweeps and overlaps.
#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

constexpr const char* direction_doc = "Of any length but zero.";
constexpr const char* reach_doc = "m.";

void describe_casts() {
  Struct<QueryFilter> filter;
  filter.keywords();
  filter.member("mask", filter.it.mask, "32 bits. It sees what has a layer among them.");
  filter.member("ignore", filter.it.ignore, "A body that it does not see.");

  Struct<Ray> ray;
  ray.needed("origin", ray.it.origin, "m.");
  ray.needed("direction", ray.it.direction, direction_doc);
  ray.keywords();
  ray.member("max_distance", ray.it.max_distance, reach_doc);
  ray.include(ray.it.filter);

  Struct<SphereSweep> ball;
  ball.needed("origin", ball.it.origin, "m, of its centre.");
  ball.needed("direction", ball.it.direction, direction_doc);
  ball.needed("radius", ball.it.radius, "m.");
  ball.keywords();
  ball.member("max_distance", ball.it.max_distance, reach_doc);
  ball.include(ball.it.filter);
}

template <class Query>
void describe_placed_shape(Struct<Query>& query) {
  query.needed("shape", query.it.shape, "Any but a mesh or a field.");
  query.needed("position", query.it.position, "m.");
  if constexpr (std::is_same_v<Query, ShapeSweep>) query.needed("direction", query.it.direction, direction_doc);
  query.keywords();
  query.member("orientation", query.it.orientation, "w, x, y, z.");
  query.include(query.it.filter);
}

void describe_shape_queries() {
  Struct<ShapeSweep> sweep;
  describe_placed_shape(sweep);
  sweep.member("max_distance", sweep.it.max_distance, reach_doc);
  sweep.member("skin", sweep.it.skin, "m of gap with which it stops.");

  Struct<OverlapQuery> overlap;
  describe_placed_shape(overlap);
}

/// A row for each cast, whether it hit or not.
struct CastRow : CastHit {
  bool hit = false;
};

void describe_answers(nb::handle module) {
  Struct<CastHit> hit;
  hit.keywords();
  hit.member("body", hit.it.body, "Its id, or -1 if a plane was hit.");
  hit.member("plane", hit.it.plane, "Its id, or -1 if a body was hit.");
  hit.member("distance", hit.it.distance, "m that the ray, or the shape's centre, travelled.");
  hit.member("point", hit.it.point, "m, on the surface that was hit.");
  hit.member("normal", hit.it.normal, "Out of that surface.");
  hit.member("part", hit.it.part, "Which triangle of a mesh, or part of a compound.");
  hit.member("material", hit.it.material, "The number of that part's, or else the body's or the plane's.");
  hit.publish(module, "CastHit", "The first thing that a ray or a sweep touches.");

  Struct<CastRow> row;
  row.column("hit", row.it.hit);
  row.include<CastHit>(row.it);

  Struct<Overlap> overlap;
  overlap.column("query", overlap.it.query);
  overlap.column("body", overlap.it.body);
  overlap.column("plane", overlap.it.plane);

  Struct<Penetration> way_out;
  way_out.column("body", way_out.it.body);
  way_out.column("plane", way_out.it.plane);
  way_out.column("depth", way_out.it.depth);
  way_out.column("point", way_out.it.point);
  way_out.column("normal", way_out.it.normal);
  way_out.column("part", way_out.it.part);
}

template <class Cast, auto CastAll>
Table cast_all(const World& world, const Rows<Cast>& casts) {
  return table_of(without_gil([&] {
    constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
    const CastHit miss{
        .distance = unlimited, .point = {nowhere, nowhere, nowhere}, .normal = {nowhere, nowhere, nowhere}};
    std::vector<CastRow> rows;
    rows.reserve(casts.size());
    for (const std::optional<CastHit>& hit : (world.*CastAll)(casts))
      rows.push_back({hit.value_or(miss), hit.has_value()});
    return rows;
  }));
}

}  // namespace

void bind_queries(nb::handle module) {
  describe_casts();
  describe_shape_queries();
  describe_answers(module);
  const Class type = Class::of<World>();
  type.def("cast_ray", {members}, "The nearest hit of one ray, if any.",
           [](const World& world, const Members<Ray>& ray) { return world.cast_ray(ray); });
  type.def(
      "cast_rays", {members},
      "A row for each ray: hit, and the members of a CastHit. A miss has an infinite distance, and NaN as its point.\n"
      "Each argument is one value or N.",
      cast_all<Ray, &World::cast_rays>);
  type.def("sweep_sphere", {members}, "What a ball first touches as its centre moves along a ray, if anything.",
           [](const World& world, const Members<SphereSweep>& sweep) { return world.sweep_sphere(sweep); });
  type.def("sweep_spheres", {members}, "As cast_rays(), for balls.", cast_all<SphereSweep, &World::sweep_spheres>);
  type.def("sweep_shape", {members},
           "What a shape first touches as it moves along a line without turning, if anything.",
           [](const World& world, const Members<ShapeSweep>& sweep) { return world.sweep_shape(sweep); });
  type.def("sweep_shapes", {members}, "As cast_rays(), for shapes.", cast_all<ShapeSweep, &World::sweep_shapes>);
  type.def("overlaps", {members},
           "A row for each thing that a shape touches: query, body and plane. Each argument is one value or N.",
           [](const World& world, const Rows<OverlapQuery>& queries) {
             return table_of(without_gil([&] { return world.overlaps(queries); }));
           });
  type.def(
      "penetrations", {members},
      "The way out of each thing that one shape reaches into, the deepest first: body, plane, depth (m), point (m),\n"
      "normal and part.",
      [](const World& world, const Members<OverlapQuery>& query) { return table_of(world.penetrations(query)); });
}

}  // namespace throng::python
