// Which bodies are in which sensors, and how the last step changed that. Each pair is in a linked list of its sensor
// and in one of its body, so a change costs nothing for the pairs that it leaves alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <throng/report.hpp>

#include "core/bytes.hpp"
#include "soa/body_table.hpp"

namespace throng::detail {

class Occupancy {
 public:
  [[nodiscard]] bool holds(const SensorPair& pair) const { return find(pair) != no_link; }
  /// Sorted, and with any that have been removed since the last step.
  [[nodiscard]] std::vector<BodyId> bodies_in(BodyId sensor) const;
  [[nodiscard]] std::span<const SensorPair> entered() const { return entered_.first(entered_.size()); }
  [[nodiscard]] std::span<const SensorPair> left() const { return left_.first(left_.size()); }
  /// In no set order.
  [[nodiscard]] std::vector<SensorPair> pairs() const;

  void begin_step() { changes_.clear(); }

  // For each span: `begin_span`, then `confirm` or `pass` for what was found, then `drop_unconfirmed`.
  void begin_span(std::size_t slot_count);
  /// The pair touches at the end of the span.
  void confirm(const SensorPair& pair);
  /// The pair did not touch before the span, and did within it.
  void pass(const SensorPair& pair) { log(pair, false); }
  /// Call it for each slot all of whose pairs were tested.
  void drop_unconfirmed(std::uint32_t slot);

  /// Lists the events. A pair that parted and met again within the step has none.
  void end_step();

  void save(ByteWriter& out) const;
  void load(ByteReader& in, std::size_t slot_count);

 private:
  static constexpr std::uint32_t no_link = UINT32_MAX;

  /// One for the list of the sensor, and one for that of the body.
  using Links = std::array<std::uint32_t, 2>;
  static constexpr std::size_t of_sensor = 0, of_body = 1;

  struct Link {
    SensorPair pair;  ///< Names no bodies if the link is free.
    Links next, previous;
    std::uint64_t confirmed;  ///< The number of the span.

    [[nodiscard]] std::uint32_t slot(std::size_t side) const {
      return (side == of_sensor ? pair.sensor : pair.body).index;
    }
  };
  struct Change {
    SensorPair pair;
    std::size_t number;
    bool held;  ///< Before it.
  };

  [[nodiscard]] std::uint32_t find(const SensorPair& pair) const;
  void link(const SensorPair& pair);
  void unlink(std::uint32_t index);
  void log(const SensorPair& pair, bool held) { changes_.push_back({pair, changes_.size(), held}); }

  Column<Link> links_;
  Column<std::uint32_t> free_links_;
  Column<Links> heads_;  ///< By slot.
  std::uint64_t span_ = 0;
  Column<Change> changes_;
  Column<SensorPair> entered_, left_;
};

}  // namespace throng::detail
