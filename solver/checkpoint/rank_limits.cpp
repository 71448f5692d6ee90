#include "solver/checkpoint/rank_limits.hpp"

#include <string_view>
#include <variant>

namespace throng::detail {

void check_ranks_allow_sections(const SectionReader& reader, const Simulation& world) {
  if (world.spread == nullptr) return;
  world.check_method_suits(world.settings);
  const auto refuse_if = [&](Section section, std::string_view feature, bool (*has_any)(ByteReader&)) {
    bool found = false;
    reader.read(section, [&](ByteReader& in) {
      found = has_any(in);
      in.skip(in.remaining());
    });
    if (found) world.require_alone(Subject("checkpoint"), feature);
  };
  refuse_if(Section::ships, "a thruster", [](ByteReader& in) { return in.count(1) > 0; });
  refuse_if(Section::joints, "a joint", [](ByteReader& in) {
    SlotMap().load(in, JointTable::max_count);
    return in.count(1) > 0;
  });
  // The first list is of the changes that sensors have yet to see, and the second of the sensors.
  refuse_if(Section::sensors, "a sensor", [](ByteReader& in) {
    const bool has_changes = in.count(sizeof(BodyId)) > 0;
    return has_changes || in.count(sizeof(BodyId)) > 0;
  });
}

void check_ranks_allow_bodies(const Simulation& world) {
  if (world.spread == nullptr) return;
  const Subject subject("checkpoint");
  bool has_sleepers = world.has_drowsy;
  bool has_sensors = false;
  world.bodies.for_each_held([&](std::uint32_t row) {
    has_sleepers |= world.bodies.sleeping(row);
    has_sensors |= world.records[world.bodies.id[row].index].sensor;
  });
  if (world.has_locks) world.require_alone(subject, "a lock");
  if (world.machine.team.any(has_sensors)) world.require_alone(subject, "a sensor");
  if (has_sleepers) world.require_alone(subject, "a sleeping body");
}

void check_ranks_allow_plans(const Simulation& world) {
  if (world.spread == nullptr) return;
  const Subject subject("checkpoint");
  if (!world.islands.woken_touches().empty())
    world.require_alone(subject, "a body that has woken from sleep since the last step");
  if (!world.targets.empty()) world.require_alone(subject, "set_target");
  for (const auto& [wall, actor] : world.processes.actors) {
    if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come)) world.check_allows(subject, *body);
  }
  for (const Feeder& feeder : world.processes.feeders) world.check_allows(subject, feeder.feed().bodies.body);
}

}  // namespace throng::detail
