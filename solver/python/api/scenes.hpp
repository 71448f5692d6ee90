// A scene whose world Python can hold on its own.
#pragma once

#include <utility>

#include <throng/io.hpp>

#include "solver/python/api/api.hpp"

namespace throng::python {

struct SharedScene {
  nb::object world;  ///< Its lock guards `rest` too.
  io::Scene rest;    ///< Has the world only within a `SceneTurn`.

  static SharedScene of(io::Scene scene) { return {Value<World>::write(std::move(scene.world)), std::move(scene)}; }
};

/// Locks a scene's world, and puts it into the `io::Scene` for so long.
class SceneTurn {
 public:
  explicit SceneTurn(SharedScene& shared)
      : world_(*instance_of<World>(shared.world)), turn_(world_.turns), scene_(shared.rest) {
    std::swap(scene_.world, world_.value);
  }
  SceneTurn(const SceneTurn&) = delete;
  SceneTurn& operator=(const SceneTurn&) = delete;
  ~SceneTurn() { std::swap(scene_.world, world_.value); }

  io::Scene& operator*() const { return scene_; }
  io::Scene* operator->() const { return &scene_; }

 private:
  Guarded<World>& world_;
  std::scoped_lock<Turns> turn_;
  io::Scene& scene_;
};

using SceneSelf = const Itself<SharedScene>&;

}  // namespace throng::python
