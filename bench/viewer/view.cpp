#include "bench/viewer/view.hpp"

#include "bench/viewer/contact_marks.hpp"
#include "bench/viewer/joint_marks.hpp"
#include "solver/io/recording/regions.hpp"

namespace throng::viewer {

void View::fit(const World& world, const Catalogue& catalogue, double aspect) {
  stage_ = io::recording::with_periodic_ends(reaching_outlets(world, reaching_anchors(world, catalogue.extent(world))),
                                             world.settings().periodic);
  cut_planes(world);
  Aabb extent = stage_;
  if (const auto& floor = backdrop_.floor) {
    // Where the bodies will land belongs in the picture, unless it is very far.
    const double height = dot(floor->normal, extent.centre()) - floor->offset;
    if (height < 100 * width_of(extent)) extent.include(extent.centre() - floor->normal * height);
  }
  outlines_ = outlines_of(world, extent);
  followed_.reset();
  camera.frame = upright(world);
  camera.fit(extent, aspect);
}

void View::cut_planes(const World& world) {
  planes_ = world.planes();
  backdrop_ = Backdrop::of(world, stage_);
  picture_.panes.model = std::make_shared<const Model>(backdrop_.pane_model());
}

void View::follow(const Player& player) {
  std::optional<BodyId> ship = player.pilot.ship();
  if (ship && !player.world().contains(*ship)) ship.reset();
  if (ship != followed_ && ship) {
    camera = {.yaw = -90 * degree, .pitch = 22 * degree, .distance = 9 * player.catalogue()[*ship].reach};
  }
  if (ship != followed_ && !ship) camera.frame = upright(player.world());
  followed_ = ship;
  if (!ship) return;
  const BodyState state = player.world().state(*ship);
  camera.target = state.position;
  camera.frame = state.orientation;
}

const Picture& View::compose(const World& world, const Catalogue& catalogue, double dt) {
  if (world.planes() != planes_) cut_planes(world);
  eye_ = camera.eye();
  picture_.camera = cast<float>(camera.orientation());
  picture_.distance = static_cast<float>(camera.distance);
  picture_.grain = static_cast<float>(catalogue.grain());
  picture_.up = cast<float>(rotate(upright(world), y_axis));
  picture_.night = world.settings().gravity == Vec3d{} && !backdrop_.floor;
  picture_.lines.clear();
  picture_.marks.clear();

  const Aabb extent = catalogue.extent(world, 2000);
  picture_.haze_range =
      static_cast<float>(std::max(camera.distance, length(extent.centre() - eye_) + radius_of(extent)));
  add_sun(extent, upright(world));
  add_bodies(world, catalogue, dt);
  add_backdrop();
  add_outlines(world.time());
  if (show_joints) add_joints(world, catalogue);
  if (show_contacts) add_contacts(world, catalogue, dt);
  return picture_;
}

const Picture& View::compose(const Player& player) {
  const World& world = player.world();
  compose(world, player.catalogue(), player.dt());
  if (const std::optional<BodyId> held = player.hand.body(); held && world.contains(*held)) {
    picture_.marks.push_back(stroke(world.state(*held).position, player.hand.goal(), contact_colour, 2));
    picture_.marks.push_back(stroke(player.hand.goal(), player.hand.goal(), normal_colour, 8));
  }
  return picture_;
}

void View::add_bodies(const World& world, const Catalogue& catalogue, double dt) {
  picture_.batches.resize(catalogue.models().size());
  for (std::size_t model = 0; model < picture_.batches.size(); ++model) {
    Batch& batch = picture_.batches[model];
    batch.model = catalogue.models()[model];
    batch.solid.clear();
    batch.glass.clear();
  }

  const std::vector<Colour>& colours = painter_.paint(world, dt, catalogue, colouring);
  const BodyColumns bodies = world.bodies();
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    const CompactLook& compact = catalogue.compact_look(bodies.ids[row]);
    if (compact.whole && compact.dynamic) {
      picture_.batches[compact.model].solid.push_back({cast<float>(bodies.positions[row] - eye_), colours[row],
                                                       bodies.orientations[row], compact.half, compact.radius});
    } else {
      add_body(world, catalogue[compact.id], bodies.positions[row], cast<double>(bodies.orientations[row]),
               colours[row]);
    }
  }
}

void View::add_body(const World& world, const Look& look, const Vec3d& position, const Quatd& orientation,
                    Colour colour) {
  const bool glass = look.sensor || (see_through && !look.dynamic);
  if (look.sensor) colour = sensor_colour;
  if (look.point_set) {
    for (const Vec3d& point : world.points(look.id)) add_drawable(look.drawables[0], point, {}, colour, glass);
  } else {
    for (const Drawable& drawable : look.drawables) add_drawable(drawable, position, orientation, colour, glass);
  }
  // From farther away, a whole ship is a few pixels.
  if (!look.thrusters.empty() && length(position - eye_) < 700 * look.reach) add_thrusters(world, look);
}

void View::add_drawable(const Drawable& drawable, const Vec3d& position, const Quatd& orientation, Colour colour,
                        bool glass) {
  // A ball of glass is drawn as a capsule of no length.
  Batch& batch =
      picture_.batches[glass && drawable.model == stock_ball ? std::uint32_t{stock_capsule} : drawable.model];
  (glass ? batch.glass : batch.solid)
      .push_back({cast<float>(position - eye_ + rotate(orientation, drawable.offset)), colour,
                  cast<float>(orientation * drawable.turn), drawable.half, drawable.radius});
}

void View::add_thrusters(const World& world, const Look& look) {
  constexpr Colour nozzle_colour{70, 74, 84};
  constexpr Colour flame_colour{255, 150, 40, 0};
  const BodyState ship = world.state(look.id);
  const std::vector<double> thrusts = world.thrusts(look.id);
  const double strongest = std::ranges::max(look.thrusters, {}, &Thruster::max_force).max_force;
  for (std::size_t i = 0; i < thrusts.size(); ++i) {
    const Thruster& thruster = look.thrusters[i];
    const double size = look.reach * std::cbrt(thruster.max_force / strongest);
    add_drawable({.radius = static_cast<float>(size / 12), .offset = thruster.point}, ship.position, ship.orientation,
                 nozzle_colour, false);
    const double throttle = std::abs(thrusts[i]) / thruster.max_force;
    if (throttle < 0.01) continue;
    const Vec3d flame = Vec3d{0.15, 1.3, 0.15} * (size * std::sqrt(throttle));
    const Quatd exhaust = y_onto(thruster.direction * -thrusts[i]);
    add_drawable({.model = stock_flame, .half = cast<float>(flame), .offset = thruster.point, .turn = exhaust},
                 ship.position, ship.orientation, flame_colour, false);
  }
}

void View::add_backdrop() {
  constexpr Colour pane_colour{230, 230, 230};
  constexpr Colour frame_colour{112, 130, 152};
  const Colour grid_colour = picture_.night ? Colour{48, 58, 80} : Colour{184, 192, 202};
  picture_.panes.glass = {
      {.position = cast<float>(picture_.panes.model->origin - eye_), .colour = pane_colour, .half = {1, 1, 1}}};
  for (const std::vector<Vec3d>& pane : backdrop_.panes) {
    for (std::size_t i = 0; i < pane.size(); ++i) {
      picture_.lines.push_back(stroke(pane[i], pane[(i + 1) % pane.size()], frame_colour, 1.2F));
    }
  }
  for (const auto& [from, to] : backdrop_.grid) picture_.lines.push_back(stroke(from, to, grid_colour, 1));

  picture_.floor.reset();
  if (const auto& floor = backdrop_.floor) {
    const Quatd frame = y_onto(floor->normal);
    const double spacing = grid_spacing(camera.distance / 3);
    const Vec3d eye = rotate(conjugate(frame), eye_);
    const Vec3d near{std::fmod(eye.x, 10 * spacing), eye.y - floor->offset, std::fmod(eye.z, 10 * spacing)};
    if (near.y > 0) picture_.floor = Floor{cast<float>(frame), cast<float>(near), static_cast<float>(spacing)};
  }
}

void View::add_outlines(double time) {
  for (const Outline& outline : outlines_) {
    for (const auto& [from, to] : outline.lines)
      picture_.lines.push_back(stroke(from, to, outline.colour_at(time), 1.6F));
  }
}

void View::add_contacts(const World& world, const Catalogue& catalogue, double dt) {
  const double ahead = steps_ahead * dt;
  const double tick = catalogue.grain() / 2;
  for (const ContactMark& mark : contact_marks(world, camera.target, most_contacts)) {
    const Vec3d& point = mark.point;
    picture_.marks.push_back(stroke(point, point + mark.normal * tick, normal_colour, 1.2F));
    picture_.marks.push_back(stroke(point, point + mark.normal_velocity * ahead, normal_velocity_colour, 2));
    picture_.marks.push_back(stroke(point, point + mark.tangential_velocity * ahead, tangential_velocity_colour, 2));
    picture_.marks.push_back(stroke(point, point, contact_colour, 4.5F));
  }
}

void View::add_joints(const World& world, const Catalogue& catalogue) {
  for (const JointMark& mark : joint_marks(world, catalogue, camera.target, most_joints)) {
    // From farther away, the marks of a crowd's joints would hide its bodies.
    if (length(mark.anchor_a - eye_) > 60 * mark.size) continue;
    picture_.marks.push_back(stroke(mark.centre_a, mark.anchor_a, joint_colour, 1.2F));
    picture_.marks.push_back(stroke(mark.centre_b, mark.anchor_b, joint_colour, 1.2F));
    picture_.marks.push_back(stroke(mark.anchor_a, mark.anchor_b, joint_colour, 2));
    if (mark.half_axis != Vec3d{}) {
      picture_.marks.push_back(stroke(mark.anchor_b - mark.half_axis, mark.anchor_b + mark.half_axis, axis_colour, 2));
    }
    for (const Vec3d& anchor : {mark.anchor_a, mark.anchor_b})
      picture_.marks.push_back(stroke(anchor, anchor, joint_colour, 5));
  }
}

void View::add_sun(const Aabb& extent, const Quatd& frame) {
  const Quatd orientation = frame * about(y_axis, -25 * degree) * about(x_axis, -52 * degree);
  // Close up, the shadow map is spent on what is near.
  const bool close = 1.5 * camera.distance < radius_of(extent);
  const double wanted = close ? 1.5 * camera.distance : 1.1 * radius_of(extent);
  // The map grows in jumps and moves by whole texels, so that the shadows of still things keep still.
  const double radius = std::exp2(std::ceil(2 * std::log2(wanted)) / 2);
  const double texel = 2 * radius / Sun::map_size;
  Vec3d centre = rotate(conjugate(orientation), close ? camera.target : extent.centre());
  centre = rotate(orientation, {std::round(centre.x / texel) * texel, std::round(centre.y / texel) * texel, centre.z});
  picture_.sun = {cast<float>(orientation), cast<float>(centre - eye_), static_cast<float>(radius),
                  static_cast<float>(4 * radius)};
}

Stroke View::stroke(const Vec3d& from, const Vec3d& to, Colour colour, float width) const {
  return {cast<float>(from - eye_), cast<float>(to - eye_), colour, width};
}

}  // namespace throng::viewer
