#include "solver/processes/processes.hpp"

#include <algorithm>
#include <cmath>

#include "core/tuning/processes.hpp"

namespace throng::detail {

void Processes::check_name(const Subject& subject, const std::string& name) const {
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
    subject.fail("name must not hold a line break or another control character");
  }
  if (names.contains(name))
    subject.fail(fmt::format("name \"{}\" is repeated: a body, plane, feed or outlet has it already", name));
}

void Processes::rename(WallKey wall, const std::string& name) {
  names.erase(gauges.name_of(wall));
  if (!name.empty()) names.insert(name);
  gauges.name(wall, name);
}

void Processes::forget(WallKey wall, Drives& drives) {
  const auto actor = actors.extract(wall);
  if (!actor) return;
  Actor{actor.mapped().id, {}}.drive(drives);
  rename(wall, "");
}

Drives Processes::drives() const {
  Drives all;
  for (const auto& [wall, actor] : actors) actor.drive(all);
  return all;
}

void Processes::list_cuts(double start, double dt, double leeway, std::span<const Material> materials,
                          std::vector<double>& cuts) const {
  const double end = start + dt - leeway;
  cuts.clear();
  const auto cut_at = [&](double time) {
    if (time < end) cuts.push_back(std::max(time - start, leeway));
  };
  for (const auto& [wall, actor] : actors) actor.for_each_time(end, cut_at);
  for (const Drain& drain : drains) {
    const During& during = drain.outlet.during;
    if (!drain.is_open && during.until <= start + leeway) continue;
    if (!drain.is_open) cut_at(during.from);
    cut_at(during.until);
  }
  double spans = 1;
  for (const Feeder& feeder : feeders) {
    if (feeder.is_over() || feeder.start() >= end) continue;
    if (feeder.start() > start + leeway || feeder.is_due_at_once()) cut_at(feeder.start());
    cut_at(feeder.feed().during.until);
    spans = std::max(spans, std::min(std::ceil(dt / feeder.longest_span(materials)), tuning::most_feed_spans));
  }
  for (int span = 1; span < spans; ++span) cut_at(start + dt * span / spans);
  std::ranges::sort(cuts);
  double last = -unlimited;
  std::erase_if(cuts, [&](double cut) {
    if (cut - last < leeway) return true;
    last = cut;
    return false;
  });
}

void require_paced(const Subject& subject, const WorldSettings& settings, std::string_view feature) {
  if (is_paced(settings)) return;
  subject.fail(
      fmt::format("{} needs the averaged method with fixed stepping, not {}", feature,
                  settings.method == Method::averaged ? to_string(settings.stepping) : to_string(settings.method)));
}

void require_method_for(const Subject& subject, const WorldSettings& settings, const Locks& locks) {
  if (locks != Locks{}) require_paced(subject, settings, "a lock");
}

void require_method_for(const Subject& subject, const WorldSettings& settings, const Surface& surface) {
  if (surface.adhesion != 0) require_paced(subject, settings, "adhesion");
  if (twisting_friction_of(surface) != surface.rolling_friction) {
    require_paced(subject, settings, "twisting_friction that differs from rolling_friction");
  }
}

void require_method_for(const Subject& subject, const WorldSettings& settings, const Behaviour& behaviour) {
  if (behaviour.shake) require_paced(subject, settings, "shake");
  if (behaviour.press) require_paced(subject, settings, "press");
  const auto runs = [](const Change& change) { return change.surface_velocity.has_value(); };
  if (behaviour.surface_velocity != Vec3d{} || std::ranges::any_of(behaviour.schedule, runs)) {
    require_paced(subject, settings, "surface_velocity");
  }
}

}  // namespace throng::detail
