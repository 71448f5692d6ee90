#include "bench/viewer/drawing.hpp"

#include "solver/geometry/tessellation.hpp"
#include "tests/bench/viewer/checks.hpp"

namespace throng::viewer {
namespace {

struct Photo {
  Photo(const World& world, const DrawOptions& wanted) : options(wanted), rgb(draw(world, wanted)) {}

  DrawOptions options;
  std::vector<std::uint8_t> rgb;

  [[nodiscard]] Vec3d at(int column, int row) const {
    const int pixel = row * options.width + column;
    const std::size_t first = 3 * static_cast<std::size_t>(pixel);
    return cast<double>(Vec3<std::uint8_t>{rgb.at(first), rgb.at(first + 1), rgb.at(first + 2)});
  }
  /// Orange is the colour of an awake body, and of the first material that is added.
  [[nodiscard]] bool shows_body(int column, int row) const { return at(column, row).x > 1.3 * at(column, row).z; }
  [[nodiscard]] int pixels_of_bodies() const {
    int count = 0;
    for (int i = 0; i < options.width * options.height; ++i)
      count += shows_body(i % options.width, i / options.width) ? 1 : 0;
    return count;
  }
};

constexpr DrawOptions thumbnail{.width = 48, .height = 32, .colouring = Colouring::sleep};

/// The picture is `height` m high at the target.
DrawOptions aimed_at(const Vec3d& target, double height, double yaw, double pitch) {
  DrawOptions options = thumbnail;
  options.yaw = yaw;
  options.pitch = pitch;
  options.target = target;
  options.distance = height / 2 / Camera::slope;
  return options;
}

/// How many of the rays through the corners of a pixel hit something.
int corners_hit(const World& world, const DrawOptions& options, int column, int row) {
  const Camera camera{.target = *options.target,
                      .yaw = options.yaw * degree,
                      .pitch = options.pitch * degree,
                      .distance = *options.distance};
  int hits = 0;
  for (const int x : {column, column + 1}) {
    for (const int y : {row, row + 1}) {
      const Spot spot{(2.0 * x - options.width) / options.height, 1 - 2.0 * y / options.height};
      hits += world.cast_ray(camera.ray_through(spot)) ? 1 : 0;
    }
  }
  return hits;
}

std::vector<test::Sample> every_shape(double size) {
  const Triangles cube = geometry::surface_of(Box{all(size / 2)});
  const std::array<Vec3d, 3> points{{{}, x_axis * size, y_axis * size}};
  std::vector<test::Sample> samples = test::sample_shapes(size);
  samples.push_back({"hull", Hull(cube)});
  samples.push_back({"compound", Compound{{Hull(cube), {}}, {Capsule{size / 4, size}, x_axis * size, {1, 1, 0, 0}}}});
  samples.push_back({"points", PointSet(points, size / 3)});
  samples.push_back({"mesh", Mesh(cube)});
  // A field takes long to draw.
  if (size > 1) samples.push_back({"field", Field::torus(0.7 * size, 0.3 * size)});
  return samples;
}

TEST(Drawing, ShowsEachShapeWhereRaysHitItAtAnySizeAndPlace) {
  Random random(5);
  for (const auto& [size, place] : {std::pair{5e-5, Vec3d{100, 20, -300}}, {2.0, {1e8, -2e8, 3e8}}}) {
    for (const auto& [name, shape] : every_shape(size)) {
      World world;
      world.add_plane({.offset = place.y - 3 * size, .filter = {0, 0}});  // Rays pass through it.
      const bool is_scenery = name == "mesh" || name == "field";
      const MaterialId orange = world.add_material({.name = "orange"});
      world.add({.shape = shape,
                 .position = place,
                 .orientation = random.rotation(),
                 .material = orange,
                 .motion = is_scenery ? Motion::fixed : Motion::dynamic});
      DrawOptions options = aimed_at(place + Vec3d{0.5, 0.3, 0} * size, 3 * size, 50, -10);
      options.colouring = Colouring::material;
      const Photo photo(world, options);
      int wrong = 0;
      for (int row = 0; row < options.height; ++row) {
        for (int column = 0; column < options.width; ++column)
          wrong += corners_hit(world, options, column, row) == (photo.shows_body(column, row) ? 0 : 4) ? 1 : 0;
      }
      EXPECT_EQ(wrong, 0) << name << " of size " << size;
      EXPECT_GT(photo.pixels_of_bodies(), 30) << name << " of size " << size;
    }
  }
}

TEST(Drawing, ShowsAPointOnNoLayerInAPeriodicWorldWithoutGravity) {
  World world({.gravity = {}, .periodic = {.x = Ends{0, 8}}});
  world.add({.shape = Particle{0}, .position = {5, 1, 0}, .mass = 1, .filter = {0, 0}});
  const Photo photo(world, aimed_at({3, 0, 0}, 8, 0, 0));
  EXPECT_TRUE(photo.shows_body(24 + 8, 16 - 4));
  EXPECT_LE(photo.pixels_of_bodies(), 9);
  EXPECT_LT(largest(photo.at(24, 0)), 60) << "the sky is dark";
}

TEST(Drawing, TheNearerBodyHidesTheFarther) {
  World world;
  world.add({.shape = Box{{3, 3, 0.1}}});
  world.add({.shape = Sphere{1}, .position = {0, 0, 1.5}, .asleep = true});
  EXPECT_FALSE(Photo(world, aimed_at({}, 8, 0, 0)).shows_body(24, 16));
  EXPECT_TRUE(Photo(world, aimed_at({}, 8, 180, 0)).shows_body(24, 16));
}

TEST(Drawing, ShowsABoxThatReachesBehindTheEye) {
  World world;
  world.add({.shape = Box{{1000, 1, 1000}}, .position = {0, -2, 0}});
  const Photo photo(world, aimed_at({}, 1, 0, 0));
  EXPECT_EQ(photo.pixels_of_bodies(), 48 * 16) << "all below the horizon";
  EXPECT_TRUE(photo.shows_body(0, 31));
}

TEST(Drawing, ABallCastsItsShadowAwayFromTheSun) {
  World world;
  world.add_plane({});
  world.add({.shape = Sphere{1}, .position = {0, 4, 0}});
  // The sun stands 52 degrees high, and 25 degrees from z towards -x.
  const Vec3d shadow = Vec3d{std::sin(25 * degree), 0, -std::cos(25 * degree)} * (4 / std::tan(52 * degree));
  const auto brightness = [&](const Vec3d& spot) { return Photo(world, aimed_at(spot, 8, 0, 90)).at(24, 16).y; };
  EXPECT_LT(brightness(shadow), 0.8 * brightness(-shadow));
}

TEST(Drawing, ContainersDoNotHideTheirBodies) {
  const auto pixels_in = [](const Shape& container, Scenery scenery) {
    World world;
    world.add_plane({{0, 0, -1}, -3});
    world.add({.shape = container, .motion = Motion::fixed});
    world.add({.shape = Sphere{1}});
    DrawOptions options = aimed_at({}, 6, 30, 24);
    options.scenery = scenery;
    return Photo(world, options).pixels_of_bodies();
  };
  const Mesh crate(geometry::surface_of(Box{all(2)}));
  const double disc = pi * std::pow(32.0 / 6, 2);
  EXPECT_EQ(pixels_in(crate, Scenery::solid), 0);
  EXPECT_NEAR(pixels_in(crate, Scenery::glass), disc, 0.25 * disc);
  EXPECT_NEAR(pixels_in(crate, Scenery::automatic), disc, 0.25 * disc);
  EXPECT_NEAR(pixels_in(Field::sphere(2).inverted(), Scenery::solid), disc, 0.25 * disc);
}

TEST(Drawing, FramesTinySceneryAloneAndZoomsIn) {
  World world;
  world.add({.shape = Sphere{1e-4}, .material = world.add_material({.name = "orange"}), .motion = Motion::fixed});
  DrawOptions options = thumbnail;
  options.colouring = Colouring::material;
  const int whole = Photo(world, options).pixels_of_bodies();
  EXPECT_GT(whole, 200);
  options.zoom = 0.5;
  EXPECT_NEAR(Photo(world, options).pixels_of_bodies(), whole / 4.0, whole / 20.0);
}

TEST(Drawing, AnEmptyWorldIsSky) {
  const Photo photo(World(), thumbnail);
  EXPECT_EQ(photo.rgb.size(), 3U * 48 * 32);
  EXPECT_TRUE(near(photo.at(0, 0), {235, 237, 241}, 1));
}

TEST(Drawing, ChangesNoBitOfTheWorld) {
  Player drawn(small_scene("ragdolls", 40));
  Player unseen(small_scene("ragdolls", 40));
  for (const Colouring colouring : colourings) {
    draw(drawn.world(), {.width = 16, .height = 16, .colouring = colouring});
    ASSERT_TRUE(drawn.step() && unseen.step());
  }
  EXPECT_EQ(drawn.world().save(), unseen.world().save());
}

TEST(Drawing, NamesTheOptionThatItRefuses) {
  const World world;
  const double nan = std::nan("");
  const std::vector<std::pair<std::string_view, DrawOptions>> cases{
      {"width", {.width = 15}},      {"height", {.height = 4097}}, {"yaw", {.yaw = nan}},
      {"pitch", {.pitch = 91}},      {"zoom", {.zoom = 0}},        {"target", {.target = Vec3d{0, unlimited, 0}}},
      {"distance", {.distance = -1}}};
  for (const auto& bad : cases) EXPECT_TRUE(test::refuses(world, {bad.first}, [&] { draw(world, bad.second); }));
}

}  // namespace
}  // namespace throng::viewer
