// Adds bodies to a world in bulk, without holding the definitions of a whole file at once.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <throng/world.hpp>

#include "core/tuning/geometry.hpp"

namespace throng::io {

class BodyQueue {
 public:
  /// Names a body's place in its file. `origin` is what it was pushed with, and `body` the index that it would get.
  using Place = std::function<std::string(std::size_t origin, std::size_t body, std::string_view problem)>;

  BodyQueue(World& world, Place place) : world_(&world), place_(std::move(place)) {}

  void push(const BodyDefinition& body, std::size_t origin) {
    bodies_.push_back(body);
    origins_.push_back(origin);
    if (bodies_.size() == detail::tuning::body_queue_size) flush();
  }

  /// Call it after the last `push`.
  void flush() {
    try {
      world_->add(bodies_);
    } catch (const InputError& error) {
      const std::size_t row = error.row().value_or(0);
      throw InputError(place_(origins_[row], world_->body_count() + row, error.problem()), error.problem());
    }
    bodies_.clear();
    origins_.clear();
  }

  /// Refuses the body that would be next. If a queued one is bad too, the error is about that, as it comes first.
  [[noreturn]] void fail(std::size_t origin, const std::string& problem) {
    if (!bodies_.empty()) flush();
    throw InputError(place_(origin, world_->body_count(), problem), problem);
  }

 private:
  World* world_;
  Place place_;
  std::vector<BodyDefinition> bodies_;
  std::vector<std::size_t> origins_;
};

}  // namespace throng::io
