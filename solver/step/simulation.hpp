// All that a world holds. step.cpp advances it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <throng/settings.hpp>

#include "core/material_table.hpp"
#include "core/tuning/scheduling.hpp"
#include "solver/bodies/body_records.hpp"
#include "solver/bodies/population.hpp"
#include "solver/broad_phase/broad_phase.hpp"
#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/step_contacts.hpp"
#include "solver/joints/reactions.hpp"
#include "solver/methods/registry.hpp"
#include "solver/processes/processes.hpp"
#include "solver/queries/query_index.hpp"
#include "solver/ranks/spread.hpp"
#include "solver/reports/moved_bodies.hpp"
#include "solver/reports/reports.hpp"
#include "solver/sensors/sensors.hpp"
#include "solver/sleep/islands.hpp"
#include "solver/step/orders.hpp"
#include "solver/step/piecewise_step.hpp"
#include "solver/step/workspace.hpp"
#include "solver/support/phase_clock.hpp"
#include "solver/thrusters/ship_table.hpp"

namespace throng::detail {

struct Simulation : Population {
  explicit Simulation(const WorldSettings& initial)
      : settings(initial), machine(initial.isa, initial.threads, initial.jobs, initial.ranks) {
    cell = PeriodicCell(initial.periodic);
    if (initial.ranks != nullptr) spread = (own_spread = std::make_unique<Spread>(machine, *this, records)).get();
  }

  // What the user gave, beside the bodies and planes.
  WorldSettings settings;
  Machine machine;
  MaterialTable materials;
  ShipTable ships;
  BodyRecords records;
  std::unique_ptr<Spread> own_spread;
  std::uint32_t planes_added = 0;
  Processes processes;
  PoseTargets targets;

  // What one step leaves for the next.
  std::uint64_t steps_taken = 0;
  WorldTime time;
  BroadPhase broad_phase;
  ContactCache contact_cache;
  UsualSubstep usual_substep;
  Methods methods;
  Islands islands;
  Sensors sensors;

  // What a step leaves for the user.
  StepContacts contacts;
  ContactReport report;
  MovedBodies moved;
  EventLog events;
  Reactions reactions;
  PhaseClock clock;
  StepStatistics statistics;

  // What follows from the rest, or is scratch. None of it is in a checkpoint.
  SurfaceTable surfaces;
  QueryIndex query_index;
  Workspace* workspace = nullptr;            ///< Only during a step.
  std::unique_ptr<Workspace> own_workspace;  ///< Null until it takes a step without that of a thread.
  Catcher catcher;
  PiecewiseStep piecewise_step{*this};
  StepContacts contacts_before;  ///< The last step's, while one that may be refused is taken.
  std::vector<BodyId> waking;
  bool is_torn = false;  ///< See `check_whole`.

  [[nodiscard]] bool is_small() const { return spread == nullptr && bodies.size() <= tuning::bodies_in_small_world; }

  /// Lets every rank read and change these bodies as one process would, until the next such call or step. It passes
  /// over stale ids.
  void borrow(std::span<const BodyId> ids) {
    if (spread == nullptr) return;
    check_whole();
    spread->borrow_bodies(ids);
  }

  /// Throws `Error` if ranks share the world, and could not put it back after a step that failed.
  void check_whole() const {
    if (is_torn) throw Error("the world is lost: a step failed half way, and ranks keep no copy to go back to");
  }

  /// Throws `InputError`, which names the feature, if ranks share the world.
  void require_alone(const Subject& subject, std::string_view feature) const {
    if (spread != nullptr) subject.fail(fmt::format("{} is not available in a world that ranks share", feature));
  }

  /// Throws `InputError` if the method or the ranks cannot do what a body asks for.
  void check_allows(const Subject& subject, const BodyDefinition& body) const {
    require_method_for(subject, settings, body.locks);
    if (body.locks != Locks{}) require_alone(subject, "a lock");
    if (body.sensor) require_alone(subject, "a sensor");
    if (body.asleep) require_alone(subject, "sleep");
  }

  /// Waking moves rows, and `ids` may be a span of the table itself. So this returns a copy to go on with.
  std::span<const BodyId> wake(std::span<const BodyId> ids) {
    waking.assign(ids.begin(), ids.end());
    islands.wake(bodies, waking);
    for (std::size_t i = 0; has_drowsy && i < waking.size(); ++i) records[waking[i].index].drowsy = false;
    for (const BodyId id : waking) sensors.note_change(id);
    return waking;
  }

  /// Call it when a change to the whole world may upset any body's rest.
  void disturb_all() {
    islands.wake_all(bodies);
    surfaces.invalidate();
  }

  /// Throws `InputError` if the settings' method cannot do something that they, or the world, ask for.
  void check_method_suits(const WorldSettings& wanted) const {
    const Subject subject("settings");
    if (wanted.ranks != settings.ranks) subject.fail("ranks cannot be changed");
    if (wanted.method != Method::averaged) require_alone(subject, fmt::format("method {}", to_string(wanted.method)));
    if (wanted.stepping != Stepping::fixed)
      require_alone(subject, fmt::format("stepping {}", to_string(wanted.stepping)));
    if (wanted.sleep) require_alone(subject, "sleep");
    if (wanted.events) require_alone(subject, "events");
    if (wanted.periodic != Periodic{}) require_paced(subject, wanted, "periodic");
    if (!joints.empty()) require_paced(subject, wanted, "a joint");
    for (std::uint32_t row = 0; has_locks && !is_paced(wanted) && row < bodies.size(); ++row) {
      require_method_for(subject, wanted, records[bodies.id[row].index].locks.unpacked());
    }
    materials.for_each_surface([&](const Surface& surface) { require_method_for(subject, wanted, surface); });
    for (const auto& [wall, actor] : processes.actors) {
      require_method_for(subject, wanted, actor.behaviour);
      if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come))
        require_method_for(subject, wanted, body->locks);
    }
    for (const Feeder& feeder : processes.feeders) require_method_for(subject, wanted, feeder.feed().bodies.body.locks);
  }

  [[nodiscard]] ReportSources report_sources() const {
    check_whole();
    return {bodies, contacts, islands, machine, cell, planes, spread};
  }
};

}  // namespace throng::detail
