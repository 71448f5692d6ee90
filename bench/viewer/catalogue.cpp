#include "bench/viewer/catalogue.hpp"

#include <variant>

#include "bench/viewer/field_model.hpp"
#include "bench/viewer/quantile.hpp"
#include "solver/io/recording/regions.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng::viewer {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

Drawable ball_drawable(double radius) { return {.radius = static_cast<float>(radius)}; }
Drawable plain_drawable(const Sphere& sphere) { return ball_drawable(sphere.radius); }
Drawable plain_drawable(const Particle& particle) { return ball_drawable(particle.radius); }
Drawable plain_drawable(const Box& box) { return {stock_box, cast<float>(box.half_extents)}; }

Drawable plain_drawable(const Capsule& capsule) {
  return {stock_capsule, cast<float>(y_axis * capsule.half_length), static_cast<float>(capsule.radius)};
}

CompactLook compact_look_of(const Look& look) {
  if (look.drawables.size() != 1 || look.sensor || look.point_set || !look.thrusters.empty())
    return {look.id, look.dynamic};
  const Drawable& drawable = look.drawables[0];
  const bool whole = drawable.model <= stock_flame && drawable.offset == Vec3d{} && drawable.turn == Quatd{};
  return {look.id, look.dynamic, whole, static_cast<std::uint8_t>(drawable.model), drawable.half, drawable.radius};
}

/// The box that holds the middle nine tenths of `points` along each axis.
Aabb core_of(const std::vector<Vec3d>& points) {
  Aabb core;
  for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
    const auto coordinate = [&](std::size_t i) { return points[i].*axis; };
    core.low.*axis = quantile(points.size(), 0.05, coordinate);
    core.high.*axis = quantile(points.size(), 0.95, coordinate);
  }
  return core;
}

/// The bounding radius of the largest body that a feed makes.
double greatest_reach(const Fill& bodies) {
  double size = bodies.size ? bodies.size->greatest : 0;
  for (const SizeShare& row : bodies.sizes) size = std::max(size, row.size.greatest);
  const double width = geometry::width_of(bodies.body.shape);
  return geometry::reach_of(bodies.body.shape) * (size > 0 && width > 0 ? size / width : 1);
}

}  // namespace

Catalogue::Catalogue() {
  for (const Model& model : {Model{}, box_model(), capsule_model(), flame_model()}) add_model(model);
}

void Catalogue::update(const World& world) {
  const bool had_crowd = has_crowd_;
  std::vector<BodyId> fields;
  for (const BodyId id : world.bodies().ids) {
    if (id.index >= compact_looks_.size()) {
      looks_.resize(id.index + 1);
      compact_looks_.resize(id.index + 1);
    }
    if (compact_look(id).id == id) continue;
    const BodyDefinition body = world.definition(id);
    describe(world, id, body);
    compact_looks_[id.index] = compact_look_of(looks_[id.index]);
    if (!compact_look(id).dynamic) scenery_bodies_.push_back(id);
    has_crowd_ = has_crowd_ || compact_look(id).dynamic;
    if (std::holds_alternative<Field>(body.shape)) fields.push_back(id);
  }
  feeds_ = io::recording::box_around_feeds(world);
  if (!had_crowd) grain_ = measure_grain(world);

  // How much of a field is drawn depends on where the other bodies are.
  for (const BodyId id : fields) {
    const BodyDefinition body = world.definition(id);
    const auto& field = std::get<Field>(body.shape);
    looks_[id.index].drawables = {scenery_drawable(field, [&] {
      const Aabb bodies = crowd(world);
      const Vec3d centre =
          rotate(conjugate(body.orientation), bodies.empty() ? Vec3d{} : bodies.centre() - body.position);
      return model_of(field, Aabb::cube(centre, std::max(width_of(bodies) / 2, 10 * grain_)));
    })};
  }
}

void Catalogue::describe(const World& world, BodyId id, const BodyDefinition& body) {
  Look& look = looks_[id.index] = {
      .id = id, .dynamic = body.motion == Motion::dynamic, .sensor = body.sensor, .thrusters = world.thrusters(id)};
  has_ships_ = has_ships_ || (look.dynamic && !look.thrusters.empty());

  const Overloaded convex{[&](const Hull& hull) { return drawable_of(hull); },
                          [](const auto& plain) { return plain_drawable(plain); }};
  const auto add_parts = [&](const Compound& compound) {
    for (const Part& part : compound.parts()) {
      Drawable& drawable = look.drawables.emplace_back(std::visit(convex, part.shape));
      drawable.offset = part.position - compound.mass_properties().centre + rotate(part.orientation, drawable.offset);
      drawable.turn = part.orientation;
    }
  };
  const auto add_points = [&](const PointSet& set) {
    look.point_set = true;
    look.drawables = {ball_drawable(set.radius())};
    for (const Vec3d& point : set.points()) {
      look.reach = std::max(look.reach, length(point - set.mass_properties().centre) + set.radius());
    }
  };
  const auto add_mesh = [&](const Mesh& mesh) {
    look.drawables = {scenery_drawable(mesh, [&] {
      Model model = model_of(mesh.triangles());
      model.two_sided = true;
      return model;
    })};
  };
  std::visit(Overloaded{add_parts, add_points, add_mesh, [](const Field&) {},
                        [&](const auto& shape) { look.drawables = {convex(shape)}; }},
             body.shape);

  for (const Drawable& drawable : look.drawables) {
    const Aabb box = extent_of(drawable);
    look.reach = std::max(look.reach, largest(detail::max(-box.low, box.high)));
  }
}

Drawable Catalogue::drawable_of(const Hull& hull) {
  const auto [entry, is_new] = hulls_.try_emplace(hull);
  if (is_new) entry->second = add_model(model_of(hull.surface()));
  return entry->second;
}

template <class Kind, class Make>
Drawable Catalogue::scenery_drawable(const Kind& shape, Make make) {
  for (const auto& [known, drawable] : scenery_) {
    if (const auto* same_kind = std::get_if<Kind>(&known); same_kind != nullptr && *same_kind == shape) return drawable;
  }
  return scenery_.emplace_back(shape, add_model(make())).second;
}

Drawable Catalogue::add_model(Model model) {
  const Drawable drawable{
      .model = static_cast<std::uint32_t>(models_.size()), .half = {1, 1, 1}, .offset = model.origin};
  model_extents_.push_back(placed(model.extent(), {}, -model.origin));
  models_.push_back(std::make_shared<const Model>(std::move(model)));
  return drawable;
}

Aabb Catalogue::extent_of(const Drawable& drawable) const {
  const Vec3d half = cast<double>(drawable.half) + all(drawable.radius);
  return placed(drawable.model <= stock_flame ? Aabb{-half, half} : model_extents_[drawable.model], drawable.turn,
                drawable.offset);
}

Aabb Catalogue::crowd(const World& world, std::size_t most) const {
  const BodyColumns bodies = world.bodies();
  const std::size_t stride = 1 + (bodies.size() - std::min(bodies.size(), scenery_bodies_.size())) / most;
  std::vector<Vec3d> places;
  places.reserve(bodies.size() / stride + 1);
  for (std::size_t row = 0; row < bodies.size(); row += stride) {
    if ((*this)[bodies.ids[row]].dynamic) places.push_back(bodies.positions[row]);
  }
  const Aabb core = core_of(places);
  const Aabb near = core.grown(width_of(core) / 2 + 10 * grain_);
  Aabb box = feeds_;
  for (std::size_t row = 0; row < bodies.size(); row += stride) {
    const Look& look = (*this)[bodies.ids[row]];
    if (look.dynamic && near.contains(bodies.positions[row]))
      box.include(Aabb::cube(bodies.positions[row], look.reach));
  }
  return box;
}

double Catalogue::measure_grain(const World& world) const {
  std::vector<double> reaches;
  for (const Look& look : looks_) {
    if (look.dynamic) reaches.push_back(look.reach);
  }
  for (const Feed& feed : world.feeds()) reaches.push_back(greatest_reach(feed.bodies));
  const double typical = quantile(reaches.size(), 0.5, [&](std::size_t i) { return reaches[i]; });
  if (typical > 0) return typical;
  const double width = width_of(crowd(world));
  return width > 0 ? width / 100 : 0.5;
}

Aabb Catalogue::extent(const World& world, std::size_t most) const {
  Aabb scenery;
  for (const BodyId id : scenery_bodies_) {
    if (!world.contains(id)) continue;
    const BodyState state = world.state(id);
    for (const Drawable& drawable : (*this)[id].drawables)
      scenery.include(placed(extent_of(drawable), state.orientation, state.position));
  }
  Aabb box = crowd(world, most);
  // A feed is only where its bodies start, and they may go far.
  const double widths = feeds_.empty() ? 1 : 10;
  if (!box.empty()) scenery = scenery.intersection(box.grown(widths * width_of(box) + 40 * grain_));
  if (!scenery.empty()) box.include(scenery);
  if (box.empty()) return Aabb::cube({}, 10 * grain_);
  // Scenery alone may be far smaller than the guess at a grain.
  if (has_crowd_ || !feeds_.empty() || width_of(box) == 0) box.include(Aabb::cube(box.centre(), grain_));
  return box;
}

}  // namespace throng::viewer
