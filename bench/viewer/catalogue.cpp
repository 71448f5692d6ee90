#include "bench/viewer/catalogue.hpp"

#include <variant>

#include "bench/viewer/field_model.hpp"
#include "bench/viewer/quantile.hpp"

namespace throng::viewer {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

Piece ball_piece(double radius) { return {.radius = static_cast<float>(radius)}; }
Piece plain_piece(const Sphere& sphere) { return ball_piece(sphere.radius); }
Piece plain_piece(const Particle& particle) { return ball_piece(particle.radius); }
Piece plain_piece(const Box& box) { return {stock_box, as<float>(box.half_extents)}; }

Piece plain_piece(const Capsule& capsule) {
  return {stock_capsule, as<float>(y_axis * capsule.half_length), static_cast<float>(capsule.radius)};
}

Sketch sketch_of(const Look& look) {
  if (look.pieces.size() != 1 || look.point_set || !look.thrusters.empty()) return {look.id, look.dynamic};
  const Piece& piece = look.pieces[0];
  const bool whole = piece.model <= stock_flame && piece.offset == Vec3d{} && piece.turn == Quatd{};
  return {look.id, look.dynamic, whole, static_cast<std::uint8_t>(piece.model), piece.half, piece.radius};
}

/// The box that holds the middle nine tenths of `points` along each axis.
Extent core_of(const std::vector<Vec3d>& points) {
  Extent core;
  for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
    const auto coordinate = [&](std::size_t i) { return points[i].*axis; };
    core.low.*axis = quantile(points.size(), 0.05, coordinate);
    core.high.*axis = quantile(points.size(), 0.95, coordinate);
  }
  return core;
}

}  // namespace

Catalogue::Catalogue() {
  for (const Model& model : {Model{}, box_model(), capsule_model(), flame_model()}) add_model(model);
}

void Catalogue::update(const World& world) {
  std::vector<BodyId> fields;
  for (const BodyId id : world.bodies().ids) {
    if (id.index >= sketches_.size()) {
      looks_.resize(id.index + 1);
      sketches_.resize(id.index + 1);
    }
    if (sketch(id).id == id) continue;
    const BodyDefinition body = world.definition(id);
    describe(world, id, body);
    sketches_[id.index] = sketch_of(looks_[id.index]);
    if (!sketch(id).dynamic) scenery_bodies_.push_back(id);
    if (std::holds_alternative<Field>(body.shape)) fields.push_back(id);
  }
  if (grain_ == 0) grain_ = measure_grain(world);

  // How much of a field is drawn depends on where the other bodies are.
  for (const BodyId id : fields) {
    const BodyDefinition body = world.definition(id);
    const auto& field = std::get<Field>(body.shape);
    looks_[id.index].pieces = {scenery_piece(field, [&] {
      const Extent bodies = crowd(world);
      const Vec3d centre =
          rotate(conjugate(body.orientation), bodies.empty() ? Vec3d{} : bodies.centre() - body.position);
      return model_of(field, Extent::around(centre, std::max(bodies.width() / 2, 10 * grain_)));
    })};
  }
}

void Catalogue::describe(const World& world, BodyId id, const BodyDefinition& body) {
  Look& look =
      looks_[id.index] = {.id = id, .dynamic = body.motion == Motion::dynamic, .thrusters = world.thrusters(id)};
  has_ships_ = has_ships_ || (look.dynamic && !look.thrusters.empty());

  const Overloaded convex{[&](const Hull& hull) { return piece_of(hull); },
                          [](const auto& plain) { return plain_piece(plain); }};
  const auto add_parts = [&](const Compound& compound) {
    for (const Part& part : compound.parts()) {
      Piece& piece = look.pieces.emplace_back(std::visit(convex, part.shape));
      piece.offset = part.position - compound.mass_properties().centre + rotate(part.orientation, piece.offset);
      piece.turn = part.orientation;
    }
  };
  const auto add_points = [&](const PointSet& set) {
    look.point_set = true;
    look.pieces = {ball_piece(set.radius())};
    for (const Vec3d& point : set.points()) {
      look.reach = std::max(look.reach, length(point - set.mass_properties().centre) + set.radius());
    }
  };
  const auto add_mesh = [&](const Mesh& mesh) {
    look.pieces = {scenery_piece(mesh, [&] {
      Model model = model_of(mesh.triangles());
      model.two_sided = true;
      return model;
    })};
  };
  std::visit(Overloaded{add_parts, add_points, add_mesh, [](const Field&) {},
                        [&](const auto& shape) { look.pieces = {convex(shape)}; }},
             body.shape);

  for (const Piece& piece : look.pieces) {
    const Extent box = extent_of(piece);
    look.reach = std::max(look.reach, largest(upper(-box.low, box.high)));
  }
}

Piece Catalogue::piece_of(const Hull& hull) {
  const auto [entry, is_new] = hulls_.try_emplace(hull);
  if (is_new) entry->second = add_model(model_of(hull.surface()));
  return entry->second;
}

template <class Scenery, class Make>
Piece Catalogue::scenery_piece(const Scenery& shape, Make make) {
  for (const auto& [known, piece] : scenery_) {
    if (const auto* same_kind = std::get_if<Scenery>(&known); same_kind != nullptr && *same_kind == shape) return piece;
  }
  return scenery_.emplace_back(shape, add_model(make())).second;
}

Piece Catalogue::add_model(Model model) {
  const Piece piece{.model = static_cast<std::uint32_t>(models_.size()), .half = {1, 1, 1}, .offset = model.origin};
  model_extents_.push_back(model.extent().placed({}, -model.origin));
  models_.push_back(std::make_shared<const Model>(std::move(model)));
  return piece;
}

Extent Catalogue::extent_of(const Piece& piece) const {
  const Vec3d half = as<double>(piece.half) + all(piece.radius);
  return (piece.model <= stock_flame ? Extent{-half, half} : model_extents_[piece.model])
      .placed(piece.turn, piece.offset);
}

Extent Catalogue::crowd(const World& world, std::size_t most) const {
  const BodyColumns bodies = world.bodies();
  const std::size_t stride = 1 + (bodies.size() - std::min(bodies.size(), scenery_bodies_.size())) / most;
  std::vector<Vec3d> places;
  places.reserve(bodies.size() / stride + 1);
  for (std::size_t row = 0; row < bodies.size(); row += stride) {
    if ((*this)[bodies.ids[row]].dynamic) places.push_back(bodies.positions[row]);
  }
  const Extent core = core_of(places);
  const Extent near = core.grown(core.width() / 2 + 10 * grain_);
  Extent box;
  for (std::size_t row = 0; row < bodies.size(); row += stride) {
    const Look& look = (*this)[bodies.ids[row]];
    if (look.dynamic && near.holds(bodies.positions[row])) box.add(Extent::around(bodies.positions[row], look.reach));
  }
  return box;
}

double Catalogue::measure_grain(const World& world) const {
  std::vector<double> reaches;
  for (const Look& look : looks_) {
    if (look.dynamic) reaches.push_back(look.reach);
  }
  const double typical = quantile(reaches.size(), 0.5, [&](std::size_t i) { return reaches[i]; });
  if (typical > 0) return typical;
  const double width = crowd(world).width();
  return width > 0 ? width / 100 : 0.5;
}

Extent Catalogue::extent(const World& world, std::size_t most) const {
  Extent scenery;
  for (const BodyId id : scenery_bodies_) {
    if (!world.contains(id)) continue;
    const BodyState state = world.state(id);
    for (const Piece& piece : (*this)[id].pieces)
      scenery.add(extent_of(piece).placed(state.orientation, state.position));
  }
  Extent box = crowd(world, most);
  box.add(box.empty() ? scenery : scenery.within(box.grown(box.width() + 40 * grain_)));
  if (box.empty()) return Extent::around({}, 10 * grain_);
  box.add(Extent::around(box.centre(), grain_));
  return box;
}

}  // namespace throng::viewer
