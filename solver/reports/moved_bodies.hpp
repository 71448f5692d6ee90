// The bodies that the last step moved. The step only copies the tags of the awake rows, and the list of ids is built
// when it is asked for.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <tuple>

#include "core/bytes.hpp"
#include "soa/body_table.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

/// Safe to read from several threads at once.
class MovedBodies {
 public:
  /// Call it where processes cut a step, before they act. They may stop a kinematic body for the rest of it.
  void note_span(const BodyTable& bodies);
  /// Call it when a step has been kept, while its bodies are awake and have their velocities.
  void record(const BodyTable& bodies, const Machine& machine);
  /// Call it when bodies have been removed.
  void forget() { built_ = false; }

  [[nodiscard]] std::span<const BodyId> ids(const BodyTable& bodies) const;

  void save(ByteWriter& out, const BodyTable& bodies) const;
  void load(ByteReader& in, const BodyTable& bodies);

  auto columns() { return std::tie(awake_); }

 private:
  template <class Visit>
  void for_each_slot(const BodyTable& bodies, Visit visit) const;

  /// Here a tag is dynamic if its body moved. No slot passes to another body until the next step is kept.
  Column<Tag> awake_;
  Column<BodyId> in_earlier_spans_;  ///< The kinematic bodies that moved in those of the step being taken.

  mutable std::mutex mutex_;
  mutable bool built_ = false;
  mutable Column<BodyId> ids_;
};

}  // namespace throng::detail
