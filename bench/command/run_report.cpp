#include "bench/command/run_report.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "bench/common/text.hpp"
#include "solver/geometry/input_file.hpp"
#include "solver/geometry/text_file.hpp"
#include "solver/world/world_part.hpp"

namespace throng::bench {
namespace {

using Json = nlohmann::ordered_json;

/// VmHWM is this program's own peak. getrusage's can be that of the program which started it.
double own_peak_rss_mib() {
  std::ifstream status("/proc/self/status");
  double kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kib) return kib / 1024;
  }
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

double peak_rss_mib(const detail::Team& ranks) { return ranks.most(own_peak_rss_mib()); }

/// The means for a step, each of the rank that has the most.
struct StepTraffic {
  double collectives, messages, bytes;

  StepTraffic(const RunRecord& record, const detail::Team& ranks) {
    const auto most = [&](std::uint64_t own) {
      return static_cast<double>(ranks.most(own)) / static_cast<double>(std::max<std::size_t>(record.steps, 1));
    };
    collectives = most(record.traffic.collectives);
    messages = most(record.traffic.messages);
    bytes = most(record.traffic.bytes);
  }
};

double length(const Vec3d& v) { return std::hypot(v.x, v.y, v.z); }

std::string table_row(std::string_view label, std::string_view first, std::string_view second = "") {
  return fmt::format("  {:28}{:>16}{:>{}}\n", label, first, second, second.empty() ? 0 : 12);
}

std::string time_table(const RunRecord& record) {
  const auto row = [&](std::string_view name, double seconds) {
    return table_row(name, fmt::format("{:.3f}", record.ms_per_step(seconds)),
                     fmt::format("{:.0f}%", 100 * seconds / record.seconds));
  };
  std::string text = table_row("phase", "ms per step", "share");
  for (const PhaseTime& phase : record.phases) text += row(phase.name, phase.seconds);
  return text + row("whole step", record.seconds);
}

std::string totals_table(const Totals& start, const Totals& end) {
  const auto row = [](std::string_view name, double before, double after) {
    return table_row(name, fmt::format("{:.4g}", before), fmt::format("{:.4g}", after));
  };
  return table_row("", "start", "end") + row("kinetic energy, J", start.kinetic_energy, end.kinetic_energy) +
         row("potential energy, J", start.potential_energy, end.potential_energy) +
         row("momentum, kg m/s", length(start.momentum), length(end.momentum)) +
         row("angular momentum, kg m^2/s", length(start.angular_momentum), length(end.angular_momentum));
}

std::string traffic_table(const StepTraffic& traffic) {
  return table_row("the busiest rank's", "per step") +
         table_row("collectives", fmt::format("{:.1f}", traffic.collectives)) +
         table_row("messages", fmt::format("{:.1f}", traffic.messages)) +
         table_row("KiB in messages", fmt::format("{:.1f}", traffic.bytes / 1024));
}

std::string flows_table(const std::vector<Flow>& flows) {
  std::string text = table_row("feed or outlet", "bodies", "kg");
  for (const Flow& flow : flows) {
    text += table_row(input::percent_escaped(flow.name), grouped(flow.count), fmt::format("{:.4g}", flow.mass));
    if (flow.choked > 0) text += table_row("  choked, s", fmt::format("{:.3g}", flow.choked));
  }
  return text;
}

/// m by which the joints' anchors are off their places.
struct JointErrors {
  double mean = 0, max = 0;

  explicit JointErrors(const World& world) {
    const std::span<const JointId> ids = world.joints().ids;
    for (const JointId id : ids) {
      const double error = world.joint_state(id).error;
      mean += error / static_cast<double>(ids.size());
      max = std::max(max, error);
    }
  }
};

std::string joint_rows(const RunRecord& record, const World& world) {
  if (world.joints().size() + record.broken_joints == 0) return "";
  const JointErrors errors(world);
  return table_row("joints: whole, broken", grouped(world.joints().size()), grouped(record.broken_joints)) +
         table_row("joint error, mm: mean, most", fmt::format("{:.3g}", 1000 * errors.mean),
                   fmt::format("{:.3g}", 1000 * errors.max));
}

std::string sensor_row(const RunRecord& record, const World& world) {
  const detail::WorldPart own(world);  // Where that is not the whole, there are no sensors.
  const auto is_sensor = [&](BodyId id) { return own.definition(id).sensor; };
  if (record.entered + record.left == 0 && std::ranges::none_of(world.bodies().ids, is_sensor)) return "";
  return table_row("sensors: entered, left", grouped(record.entered), grouped(record.left));
}

double mean_substeps(const RunRecord& record) {
  return static_cast<double>(record.substeps) / static_cast<double>(std::max<std::size_t>(record.steps, 1));
}

Json to_json(const Totals& totals) {
  const auto list = [](const Vec3d& v) { return Json::array({v.x, v.y, v.z}); };
  Json object;
  object["mass"] = totals.mass;
  object["kinetic_energy"] = totals.kinetic_energy;
  object["potential_energy"] = totals.potential_energy;
  object["momentum"] = list(totals.momentum);
  object["angular_momentum"] = list(totals.angular_momentum);
  return object;
}

}  // namespace

double rms_speed(const World& world) {
  const Vec3Span<const double> velocities = world.bodies().velocities;
  double sum = 0;
  detail::WorldPart(world).team().relay(sum, [&](double& so_far) {
    for (std::size_t row = 0; row < velocities.size(); ++row) so_far += dot(velocities[row], velocities[row]);
  });
  return world.body_count() == 0 ? 0 : std::sqrt(sum / static_cast<double>(world.body_count()));
}

std::string hash_text(const World& world) { return fmt::format("{:016x}", world.hash()); }

void RunRecord::add_step(double step_seconds, const StepStatistics& statistics) {
  ++steps;
  seconds += step_seconds;
  parallel_seconds += statistics.parallel_seconds;
  substeps += static_cast<std::uint64_t>(statistics.substeps);
  most_substeps = std::max(most_substeps, statistics.substeps);
  most_rounds = std::max(most_rounds, statistics.rounds);
  limited_steps += statistics.limited ? 1 : 0;
  for (const PhaseTime& phase : statistics.phases) {
    const auto known = std::ranges::find(phases, phase.name, &PhaseTime::name);
    (known == phases.end() ? phases.emplace_back(PhaseTime{phase.name}) : *known).seconds += phase.seconds;
  }
}

void RunRecord::add_traffic(const Traffic& before, const Traffic& after) {
  traffic.collectives += after.collectives - before.collectives;
  traffic.messages += after.messages - before.messages;
  traffic.bytes += after.bytes - before.bytes;
}

void RunRecord::add_events(const Events& events) {
  broken_joints += events.broken.size();
  entered += events.entered.size();
  left += events.left.size();
}

double RunRecord::ms_per_step(double total_seconds) const {
  return steps == 0 ? 0 : 1000 * total_seconds / static_cast<double>(steps);
}

std::vector<std::string> warnings_of(const RunRecord& record, const World& world) {
  std::vector<std::string> warnings;
  if (record.limited_steps > 0) {
    warnings.push_back(
        fmt::format("in {} of {}, max_substeps = {} kept some bodies from the substeps that they needed to stay "
                    "within overlap_tolerance = {:g}: raise max_substeps",
                    grouped(record.limited_steps), counted(record.steps, "step", "steps"),
                    world.settings().max_substeps, world.settings().overlap_tolerance));
  }
  for (const Flow& flow : world.flows()) {
    if (flow.choked == 0) continue;
    warnings.push_back(
        fmt::format("feed {} was choked for {:.3g} s, in which bodies waited for room: enlarge its region, "
                    "give them a velocity that clears it, or lower its rate",
                    input::in_quotes(flow.name), flow.choked));
  }
  return warnings;
}

std::string text_report(const RunRecord& record, const io::Scene& scene) {
  const World& world = scene.world;
  const detail::Team ranks(world.settings().ranks);
  std::string text = fmt::format("{}: {}, {}, {:.4g} s simulated in {:.2f} s\n", input::percent_escaped(record.scene),
                                 counted(world.body_count(), "body", "bodies"), counted(record.steps, "step", "steps"),
                                 static_cast<double>(record.steps) * scene.dt, record.seconds);
  text += fmt::format("{} method, {}, {}, {}{}\n\n", to_string(world.settings().method),
                      counted(static_cast<std::size_t>(world.settings().substeps), "substep", "substeps"),
                      to_string(world.isa()), ranks.is_alone() ? "" : counted(ranks.size(), "rank", "ranks") + " of ",
                      counted(static_cast<std::size_t>(world.threads()), "thread", "threads"));
  if (record.seconds > 0) text += time_table(record) + "\n";
  if (ranks.size() > 1 && record.steps > 0) text += traffic_table({record, ranks}) + "\n";
  text += totals_table(record.at_start, world.totals()) + "\n";
  if (const std::vector<Flow> flows = world.flows(); !flows.empty()) text += flows_table(flows) + "\n";
  if (record.most_substeps > 0) {
    text += table_row("substeps taken: mean, most", fmt::format("{:.1f}", mean_substeps(record)),
                      grouped(static_cast<std::size_t>(record.most_substeps)));
  }
  const OverlapStatistics overlap = world.overlap_statistics();
  text += table_row("overlap, %: p99, most", fmt::format("{:.2f}", 100 * overlap.p99),
                    fmt::format("{:.2f}", 100 * overlap.max));
  text += table_row("touching pairs", grouped(world.touching_pairs()));
  text += joint_rows(record, world) + sensor_row(record, world);
  text += table_row("bodies awake", grouped(world.statistics().awake_bodies));
  const LostBodies& lost = record.lost;
  text += table_row("bodies lost", grouped(lost.total()));
  for (const auto& [cause, count] : {std::pair{"  behind a plane", lost.behind_planes},
                                     {"  in or through a wall", lost.through_walls},
                                     {"  falling for ever", lost.falling}}) {
    if (count > 0) text += table_row(cause, grouped(count));
  }
  text += table_row("RMS speed, m/s", fmt::format("{:.3g}", rms_speed(world)));
  text += table_row("peak memory, MiB", fmt::format("{:.0f}", peak_rss_mib(ranks)));
  return text + table_row("state hash", hash_text(world));
}

std::string json_report(const RunRecord& record, const io::Scene& scene) {
  const World& world = scene.world;
  const detail::Team ranks(world.settings().ranks);
  Json report;
  report["scene"] = record.scene;
  report["bodies"] = world.body_count();
  report["steps"] = record.steps;
  report["interrupted"] = record.interrupted;
  report["dt"] = scene.dt;
  report["time"] = world.time();
  report["substeps"] = world.settings().substeps;
  report["substeps_taken"] = {{"mean", mean_substeps(record)}, {"max", record.most_substeps}};
  report["rounds_max"] = record.most_rounds;
  report["threads"] = world.threads();
  if (!ranks.is_alone()) {
    const auto [collectives, messages, bytes] = StepTraffic(record, ranks);
    report["ranks"] = ranks.size();
    report["traffic"] = {{"collectives", collectives}, {"messages", messages}, {"bytes", bytes}};
  }
  report["isa"] = to_string(world.isa());
  report["method"] = to_string(world.settings().method);
  report["seconds"] = record.seconds;
  report["ms_per_step"] = record.ms_per_step(record.seconds);
  report["parallel_ms"] = record.ms_per_step(record.parallel_seconds);
  report["phases_ms"] = Json::object();
  for (const PhaseTime& phase : record.phases) report["phases_ms"][phase.name] = record.ms_per_step(phase.seconds);
  report["contacts"] = world.touching_pairs();
  const OverlapStatistics overlap = world.overlap_statistics();
  report["overlap"] = {{"mean", overlap.mean}, {"p99", overlap.p99}, {"max", overlap.max}};
  const JointErrors errors(world);
  report["joints"] = {{"count", world.joints().size()},
                      {"broken", record.broken_joints},
                      {"error_mean", errors.mean},
                      {"error_max", errors.max}};
  report["sensors"] = {{"entered", record.entered}, {"left", record.left}};
  report["awake"] = world.statistics().awake_bodies;
  const LostBodies& lost = record.lost;
  report["lost"] = lost.total();
  report["lost_by"] = {
      {"behind_planes", lost.behind_planes}, {"through_walls", lost.through_walls}, {"falling", lost.falling}};
  report["flows"] = Json::array();
  for (const Flow& flow : world.flows()) {
    report["flows"].push_back(
        {{"name", flow.name}, {"count", flow.count}, {"mass", flow.mass}, {"choked", flow.choked}});
  }
  report["speed_rms"] = rms_speed(world);
  report["totals_start"] = to_json(record.at_start);
  report["totals_end"] = to_json(world.totals());
  report["peak_rss_mib"] = peak_rss_mib(ranks);
  report["hash"] = hash_text(world);
  report["warnings"] = record.warnings;
  report["error"] = record.error ? Json(*record.error) : Json();
  // A file's name need not be valid UTF-8.
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace throng::bench
