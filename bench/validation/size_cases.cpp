// Small bodies, deep beds and heavy loads, which all need stiffer contacts than a crate does.
#include <algorithm>
#include <array>

#include "bench/validation/cases.hpp"
#include "bench/validation/props.hpp"

namespace throng::validation {
namespace {

/// The mean height, in grains, of a thousand that have fallen into a bin.
double height_of_pile(double grain) {
  Lab lab = with_sleep(Lab::floor());
  lab.add_walls(8 * grain);
  const std::vector<BodyId> grains = scatter_balls(lab, Vec3d{-4, 0, -4} * grain, Vec3d{4, 60, 4} * grain, grain, 1000);
  lab.run_for(0.2 + 8 * std::sqrt(grain));
  return mean_height(lab, grains) / grain;
}

/// Rigid bodies have no length of their own, so the pile of 1 m stands for theory.
Checks pile_of_grains() {
  const double of_boulders = height_of_pile(1);
  return {{"mean height against a pile of 1 m, grains", height_of_pile(0.004), of_boulders, 0.03 * of_boulders}};
}

Checks beads_in_a_box() {
  constexpr double half = 0.06;
  Lab lab = open_air();
  lab.add(boxed_room(half, 0.01));
  const std::vector<BodyId> beads = scatter_balls(lab, {-half, -half, -half}, {half, half, half}, 0.01, 1500);
  lab.run_for(1);
  return {{"beads outside", count_outside(lab, beads, half), 0, 0}};
}

/// LAMMPS gives 117 mm for such a bed, with 0.6% of overlap. Without any it would be a little higher.
Checks deep_bed() {
  Lab lab = with_sleep(Lab::floor(rough(0.5, 0.5)));
  lab.add_walls(0.012);
  const std::vector<BodyId> beads = scatter_balls(lab, {-0.006, 0, -0.006}, {0.006, 0.5, 0.006}, 0.003, 1200);
  lab.run_for(1.5);
  return {{"mean height, mm", 1e3 * mean_height(lab, beads), 120, 5}};
}

Checks steel_on_wood() {
  Lab lab = open_air();
  lab.add(fixed(box_at({2, 0.01, 2}, {0, -0.01, 0})));
  lab.add(box_at({0.05, 0.05, 0.05}, {0, 0.05, 0}, wood));
  const BodyId steel = lab.add(box_at({0.25, 0.25, 0.25}, {0, 0.35, 0}, metal));
  lab.run_for(5);
  return {{"gap under the steel, mm", 1e3 * (lab.position(steel).y - 0.25), 100, 4}};
}

Checks block_tower() {
  constexpr double height = 0.015;
  std::vector<BodyDefinition> blocks;
  for (int layer = 0; layer < 18; ++layer) {
    const Quatd crosswise = turn(y_axis, layer % 2 * 90);
    for (const double side : {-0.0255, 0.0, 0.0255}) {
      blocks.push_back(
          box_at({0.0375, height / 2, 0.0125}, rotate(crosswise, {0, (layer + 0.5) * height, side}), wood));
      blocks.back().orientation = crosswise;
    }
  }
  Lab lab = with_sleep(Lab::floor());
  const std::vector<BodyId> ids = lab.add(blocks);
  lab.run_for(10);
  double shift = 0;
  for (std::size_t i = 0; i < ids.size(); ++i)
    shift = std::max(shift, length(lab.position(ids[i]) - blocks[i].position));
  return {{"greatest shift, block heights", shift / height, 0, 0.2}};
}

Checks card_deck() {
  constexpr double thickness = 0.0003;
  Lab lab = with_sleep(Lab::floor());
  std::array<BodyId, 52> cards;
  double top = -thickness / 2;
  for (BodyId& card : cards) card = lab.add(box_at({0.044, thickness / 2, 0.0315}, {0, top += thickness, 0}));
  lab.run_for(5);
  double below = 0;
  double swapped = 0;
  double shift = 0;
  for (const BodyId card : cards) {
    const auto [x, y, z] = lab.position(card);
    swapped += y <= below ? 1 : 0;
    below = y;
    shift = std::max(shift, std::hypot(x, z));
  }
  return {{"top card's height, mm", 1e3 * below, 1e3 * top, 0.78},
          {"cards out of order", swapped, 0, 0},
          {"greatest shift sideways, mm", 1e3 * shift, 0, 0.63}};
}

/// Friction could hold 40 times the rod's weight.
Checks pinch() {
  constexpr double radius = 0.005;
  constexpr double half = 0.05;
  Lab lab = open_air();
  lab.add_plane({.material = lab.add_material({"smooth", frictionless(), 1000})});
  lab.add(fixed(box_at({half, half, half}, {-half - radius, half, 0})));
  const BodyId rod = lab.add(
      {.shape = Capsule{radius, 0.03}, .position = {0, half, 0}, .orientation = turn(x_axis, 90), .mass = 0.05});
  const BodyId jaw = lab.add(
      {.shape = Box{{half, half, half}}, .position = {half + radius, half, 0}, .mass = 1, .force = {-20, 0, 0}});
  lab.run_for(20);
  return {{"rod's slip, mm", 1e3 * (half - lab.position(rod).y), 0, 0.5},
          {"gap at the jaw, mm", 1e3 * (lab.position(jaw).x - half + radius), 10, 1}};
}

Checks small_bounce() {
  constexpr double radius = 0.00112;
  Lab lab = with_sleep(Lab::floor(rough(0.5, 0.94)));
  lab.add({.shape = Sphere{radius}, .position = {0, 3 * radius, 0}, .mass = 1});
  lab.run(3);
  return {{"share of energy kept", (lab.energy() / g - radius) / (2 * radius), squared(0.94), 0.02}};
}

constexpr auto all_size_cases = std::to_array<Case>({
    {"small_grains", "1,000 grains of 4 mm fall into a bin", pile_of_grains},
    {"beads_in_a_box", "1,500 beads of 1 cm settle in a closed box", beads_in_a_box},
    {"deep_bed", "1,200 beads of 3 mm fall up to 0.5 m in a tube, e = 0.5", deep_bed},
    {"steel_on_wood", "A steel cube of 0.5 m on a wooden one of 10 cm", steel_on_wood},
    {"block_tower", "A game tower of 54 wooden blocks, 15 mm high each", block_tower},
    {"card_deck", "52 cards of 0.3 mm", card_deck},
    {"pinch", "A 1 kg jaw holds a 10 mm rod against a wall with 20 N", pinch},
    {"small_bounce", "A bead of 2.24 mm bounces once from its own height, e = 0.94", small_bounce},
});

}  // namespace

std::span<const Case> size_cases() { return all_size_cases; }

}  // namespace throng::validation
