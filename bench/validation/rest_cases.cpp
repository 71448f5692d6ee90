// Things that must stay where they are, or come to rest.
#include <algorithm>
#include <array>

#include "bench/common/random.hpp"
#include "bench/validation/cases.hpp"
#include "bench/validation/props.hpp"

namespace throng::validation {
namespace {

/// With sleep off, so that it hides nothing. `size` is the thickness of the bodies.
Checks stands_still(const std::vector<BodyDefinition>& structure, double size, double seconds) {
  Lab lab = Lab::floor();
  const std::vector<BodyId> ids = lab.add(structure);
  lab.run_for(seconds);
  double shift = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Vec3d moved = lab.position(ids[i]) - structure[i].position;
    shift = std::max(shift, std::hypot(moved.x, moved.z));
  }
  return {{"greatest shift sideways, thicknesses", shift / size, 0, 0.05},
          {"greatest speed, mm/s", 1e3 * lab.top_speed(), 0, 2 * std::sqrt(size)}};
}

Checks slab_on_columns() {
  std::vector<BodyDefinition> table{box_at({2.5, 0.1, 2.5}, {0, 2.6, 0})};
  for (const double x : {-2, 2}) {
    for (const double z : {-2, 2}) table.push_back(box_at({0.15, 1.25, 0.15}, {x, 1.25, z}));
  }
  return stands_still(table, 0.3, 20);
}

Checks crib() {
  std::vector<BodyDefinition> beams;
  for (int layer = 0; layer < 6; ++layer) {
    const double y = 0.2 * layer + 0.1;
    for (const double side : {-0.8, 0.8}) {
      beams.push_back(layer % 2 == 0 ? box_at({0.1, 0.1, 1}, {side, y, 0}) : box_at({1, 0.1, 0.1}, {0, y, side}));
    }
  }
  return stands_still(beams, 0.2, 30);
}

Checks tall_tower() {
  bench::Random random(1);
  std::vector<BodyDefinition> cubes(40);
  double y = -0.5;
  for (BodyDefinition& each : cubes)
    each = cube({random.between(-0.002, 0.002), y += 1, random.between(-0.002, 0.002)});
  return stands_still(cubes, 1, 60);
}

Checks tall_pyramid() {
  constexpr int base = 40;
  bench::Random random(1);
  std::vector<BodyDefinition> cubes;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i)
      cubes.push_back(cube({i + row / 2.0, row + 0.5, random.between(-0.001, 0.001)}));
  }
  return stands_still(cubes, 1, 20);
}

double count_awake(const World& world, std::span<const BodyId> bodies) {
  return static_cast<double>(std::ranges::count_if(bodies, [&](BodyId body) { return !world.asleep(body); }));
}

Checks crates_sleep() {
  bench::Random random(1);
  Lab lab = with_sleep(Lab::floor());
  std::vector<BodyId> crates;
  for (int stack = 0; stack < 20; ++stack) {
    for (int level = 0; level < 10; ++level) {
      const Vec3d error = random.in_cube(-0.025, 0.025);
      BodyDefinition crate = cube({3 * stack + error.x, level + 0.5, error.z});
      crate.orientation = turn(y_axis, random.between(-6, 6));
      crates.push_back(lab.add(crate));
    }
  }
  lab.run_for(2);
  return {{"awake after 2 s", count_awake(lab, crates), 0, 0}};
}

Checks debris_sleeps() {
  const auto hills = [](double x, double z) {
    return 0.8 * std::sin(x / 7) * std::cos(z / 5) + 0.08 * std::sin(0.9 * x + 0.7 * z);
  };
  bench::Random random(1);
  Lab lab = open_air();
  lab.add(fixed({.shape = landscape(64, 1.25, hills)}));
  std::vector<BodyId> pieces;
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column) {
      const double x = 1.9 * (row - 15.5);
      const double z = 1.9 * (column - 15.5);
      pieces.push_back(lab.add({Box{random.in_cube(0.1, 0.25)}, {x, hills(x, z) + 0.6, z}, random.rotation()}));
    }
  }
  lab.run_for(10);
  return {{"awake after 10 s", count_awake(lab, pieces), 0, 0}};
}

Checks overlap_adds_no_speed() {
  Lab lab = with_sleep(Lab::space());
  const BodyId left = lab.add(ball());
  const BodyId right = lab.add(ball({0.9, 0, 0}));
  lab.run_for(10);
  return {{"distance, m", length(lab.position(right) - lab.position(left)), 1, 0.015},
          {"greatest speed, mm/s", 1e3 * lab.top_speed(), 0, 1}};
}

Checks dice() {
  constexpr double half = 0.008;
  bench::Random random(1);
  Lab lab = with_sleep(Lab::floor());
  std::array<BodyId, 12> thrown;
  double z = 0;
  for (BodyId& die : thrown) {
    die = lab.add({.shape = Box{{half, half, half}},
                   .position = {0, 0.1, z += 1},
                   .orientation = random.rotation(),
                   .velocity = {1, 0, 0},
                   .spin = random.direction() * 35,
                   .material = wood});
  }
  lab.run_for(4);
  double error = 0;
  for (const BodyId die : thrown) error = std::max(error, std::abs(lab.position(die).y - half));
  return {{"worst error in height, mm", 1e3 * error, 0, 0.2}, {"greatest speed, mm/s", 1e3 * lab.top_speed(), 0, 1}};
}

Checks slab_on_mesh() {
  constexpr double half = 0.015;
  const Hull sheet = regular_prism(4, std::numbers::sqrt2, half);
  bench::Random random(1);
  Lab lab = open_air();
  lab.add(fixed({.shape = level_ground(120)}));
  std::array<BodyId, 12> slabs;
  double along = -78;
  for (BodyId& each : slabs) {
    along += 12;
    each = lab.add({.shape = sheet,
                    .position = {along, 2, along},
                    .orientation = random.rotation(),
                    .spin = random.direction() * 3});
  }
  lab.run_for(8);
  double error = 0;
  for (const BodyId each : slabs) error = std::max(error, std::abs(lab.position(each).y - half));
  return {{"worst error in height, mm", 1e3 * error, 0, 1}};
}

Checks falling_rod() {
  constexpr double radius = 0.01;
  constexpr double lean = 0.2;
  Lab lab = with_sleep(Lab::floor());
  const BodyId rod = lab.add({.shape = regular_prism(12, radius, 1),
                              .position = {0, std::cos(lean) + radius * std::sin(lean), 0},
                              .orientation = turn(z_axis, degrees_in(lean)),
                              .spin = {0, 3, 0}});
  lab.run_for(5);
  return {{"height, mm", 1e3 * lab.position(rod).y, 1e3 * radius * std::cos(radians(15)), 0.5},
          {"speed, m/s", lab.speed(rod), 0, 0.01}};
}

/// It is all but still for seconds at the top. A rolling ball has 5/7 of a sliding one's acceleration.
Checks sleep_at_apex() {
  constexpr double slope = 0.002;
  constexpr double rolling = 0.001;
  constexpr double speed = 0.05;
  constexpr double braking = 5.0 / 7 * g * (slope + rolling);
  constexpr double return_acceleration = 5.0 / 7 * g * (slope - rolling);
  constexpr double end = squared(speed) / (2 * braking) - return_acceleration * squared(20 - speed / braking) / 2;
  Lab lab = with_sleep(Lab::slope(-degrees_in(slope), {0.5, 0.5, rolling, 0}));
  const BodyId body = lab.add({.position = {0, 0.5, 0}, .velocity = {speed, 0, 0}, .spin = {0, 0, -2 * speed}});
  lab.run_for(20);
  return {{"place after 20 s, m", lab.position(body).x, end, 0.03}};
}

constexpr auto all_rest_cases = std::to_array<Case>({
    {"slab_on_columns", "A slab of 5 m on four loose columns, for 20 s, sleep off", slab_on_columns},
    {"crib", "Six layers of crossed beams, for 30 s, sleep off", crib},
    {"tall_tower", "40 cubes within 2 mm of true, for 60 s, sleep off", tall_tower},
    {"tall_pyramid", "A flat pyramid of 40 rows, for 20 s, sleep off", tall_pyramid},
    {"crates_sleep", "20 stacks of ten crates, each up to 25 mm off centre", crates_sleep},
    {"debris_sleeps", "1,024 boxes of 0.2 to 0.5 m drop on hills of mesh", debris_sleeps},
    {"overlap_adds_no_speed", "Two balls at rest overlap by 10 cm", overlap_adds_no_speed},
    {"dice", "Twelve wooden dice of 16 mm are thrown", dice},
    {"slab_on_mesh", "Twelve sheets of 2 m by 30 mm tumble onto two triangles", slab_on_mesh},
    {"falling_rod", "A rod of twelve sides, 2 m by 2 cm, topples as it turns", falling_rod},
    {"sleep_at_apex", "A ball rolls up a slope of 0.002 and back, rolling friction 0.001", sleep_at_apex},
});

}  // namespace

std::span<const Case> rest_cases() { return all_rest_cases; }

}  // namespace throng::validation
