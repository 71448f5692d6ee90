// What the built-in scenes are made with. To add a scene, declare its function here and list it in scenes.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <throng/io.hpp>

#include "bench/common/random.hpp"

namespace throng::bench {

/// A block of sites, `side` by `side` across and `layers` high, that stands centred on the floor.
struct Lattice {
  std::size_t side = 1;
  std::size_t layers = 1;
  double pitch = 1;   ///< m between sites
  double jitter = 0;  ///< m by which a body may miss its site along each axis

  [[nodiscard]] double width() const { return static_cast<double>(side) * pitch; }
};

class SceneBuilder {
 public:
  SceneBuilder(World& world, std::uint64_t seed) : world_(&world), random_(seed) {}

  World& world() { return *world_; }
  Random& random() { return random_; }

  /// These two are handed on to the `io::Scene`. The world moves after it is built, so a script must keep no reference
  /// to it.
  std::function<void(World&)> script;
  std::function<std::string()> describe_script;

  /// Bodies reach the world in batches, so that a large scene never holds all its definitions at once.
  /// Gives the id that the body will have, in a world from which none has been removed.
  BodyId add(const BodyDefinition& body) {
    const BodyId id{static_cast<std::uint32_t>(world_->body_count() + waiting_.size())};
    waiting_.push_back(body);
    if (waiting_.size() == batch_size) flush();
    return id;
  }

  void add_joint(const JointDefinition& joint) { waiting_joints_.push_back(joint); }
  void keep_from_colliding(BodyId a, BodyId b) { waiting_pairs_.emplace_back(a, b); }

  void flush() {
    world_->add(waiting_);
    if (!waiting_joints_.empty()) world_->add_joints(waiting_joints_);
    for (const auto& [a, b] : waiting_pairs_) world_->set_collision(a, b, false);
    waiting_.clear();
    waiting_joints_.clear();
    waiting_pairs_.clear();
  }

  void add_floor() { world_->add_plane({.normal = {0, 1, 0}}); }

  /// Four walls around a square that is centred on the origin.
  void add_walls(double width) {
    for (const Vec3d& normal : {Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}, Vec3d{0, 0, 1}, Vec3d{0, 0, -1}}) {
      world_->add_plane({.normal = normal, .offset = -width / 2});
    }
  }

  /// Puts `count` bodies from `make_body` on the lattice, from the bottom up. Spare sites are left empty at random.
  template <class MakeBody>
  void fill(const Lattice& lattice, std::size_t count, MakeBody make_body) {
    const auto centre = [&](std::size_t cell) { return (static_cast<double>(cell) + 0.5) * lattice.pitch; };
    const std::size_t layer = lattice.side * lattice.side;
    const std::size_t sites = layer * lattice.layers;
    for (std::size_t site = 0; count > 0; ++site) {
      if (random_.below(sites - site) >= count) continue;
      BodyDefinition body = make_body();
      body.position = {centre(site % lattice.side) - lattice.width() / 2, centre(site / layer),
                       centre(site % layer / lattice.side) - lattice.width() / 2};
      body.position += random_.in_cube(-lattice.jitter, lattice.jitter);
      add(body);
      --count;
    }
  }

 private:
  static constexpr std::size_t batch_size = 16'384;

  World* world_;
  Random random_;
  std::vector<BodyDefinition> waiting_;
  std::vector<JointDefinition> waiting_joints_;
  std::vector<std::pair<BodyId, BodyId>> waiting_pairs_;
};

/// The place of item `index` of `count`, `pitch` apart and centred on 0.
inline double centred(std::size_t index, std::size_t count, double pitch = 1) {
  return (static_cast<double>(index) - static_cast<double>(count - 1) / 2) * pitch;
}

/// The site `index` of a lattice that is `side` by `side` across, counted from the bottom up.
inline Vec3d lattice_site(std::size_t index, std::size_t side, double pitch) {
  const std::size_t layer = index / (side * side);
  return {centred(index % side, side, pitch), (static_cast<double>(layer) + 0.5) * pitch,
          centred(index / side % side, side, pitch)};
}

/// The least size, from 1 up, for which `capacity(size)` reaches `count`.
template <class Capacity>
std::size_t least_size_for(std::size_t count, Capacity capacity) {
  std::size_t size = 1;
  while (capacity(size) < count) ++size;
  return size;
}

void build_spheres(SceneBuilder& scene, std::size_t bodies);
void build_boxes(SceneBuilder& scene, std::size_t bodies);
void build_mixed(SceneBuilder& scene, std::size_t bodies);
void build_pyramids(SceneBuilder& scene, std::size_t bodies);
void build_gas(SceneBuilder& scene, std::size_t bodies);
void build_fleet(SceneBuilder& scene, std::size_t bodies);
void build_tower(SceneBuilder& scene, std::size_t bodies);
void build_big_pyramid(SceneBuilder& scene, std::size_t bodies);
void build_heaps(SceneBuilder& scene, std::size_t bodies);
void build_silo(SceneBuilder& scene, std::size_t bodies);
void build_giant(SceneBuilder& scene, std::size_t bodies);
void build_hulls(SceneBuilder& scene, std::size_t bodies);
void build_rocks(SceneBuilder& scene, std::size_t bodies);
void build_debris(SceneBuilder& scene, std::size_t bodies);
void build_level(SceneBuilder& scene, std::size_t bodies);
void build_terrain(SceneBuilder& scene, std::size_t bodies);
void build_hopper(SceneBuilder& scene, std::size_t bodies);
void build_drum(SceneBuilder& scene, std::size_t bodies);
void build_box_drum(SceneBuilder& scene, std::size_t bodies);
void build_particles(SceneBuilder& scene, std::size_t bodies);
void build_ragdolls(SceneBuilder& scene, std::size_t bodies);
void build_net(SceneBuilder& scene, std::size_t bodies);
void build_bridge(SceneBuilder& scene, std::size_t bodies);

/// Each gives the scene the script that `description` tells of, or returns false if that is another scene's.
bool resume_fleet(io::Scene& scene, const std::string& description);
bool resume_level(io::Scene& scene, const std::string& description);

}  // namespace throng::bench
