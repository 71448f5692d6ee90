// All that a world does by itself as time passes. solver/world/operator.hpp carries it out, between the *spans* into
// which these times cut a step.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "solver/processes/actor.hpp"
#include "solver/processes/feeder.hpp"
#include "solver/processes/gauges.hpp"
#include "solver/processes/outlets.hpp"

namespace throng::detail {

/// The sum of all steps. It keeps what rounding has lost, so a billion steps are as exact as one.
struct WorldTime {
  double seconds = 0, lost = 0;

  void advance(double dt) {
    const double more = dt + lost;
    const double sum = seconds + more;
    lost = more - (sum - seconds);
    seconds = sum;
  }
};

/// A rollback point copies it whole.
struct Processes {
  std::map<WallKey, Actor> actors;
  std::vector<Feeder> feeders;
  std::vector<Drain> drains;
  Gauges gauges;
  std::set<std::string> names;  ///< Of all gauges, feeds and outlets.

  [[nodiscard]] bool empty() const { return actors.empty() && feeders.empty() && drains.empty(); }

  /// Throws `InputError` if the name is taken, or is no line of text.
  void check_name(const Subject& subject, const std::string& name) const;
  /// See `Gauges::name`.
  void rename(WallKey wall, const std::string& name);
  /// Call it when a body or a plane is removed.
  void forget(WallKey wall, Drives& drives);
  [[nodiscard]] Drives drives() const;

  /// The times, from the start of a step, at which it must stop for something. None is within `leeway` of another or of
  /// either end.
  void list_cuts(double start, double dt, double leeway, std::span<const Material> materials,
                 std::vector<double>& cuts) const;

  /// Calls `visit(shape)` for each that no body of the table need have.
  template <class Visit>
  void for_each_shape(Visit visit) const {
    for (const auto& [wall, actor] : actors) {
      if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come)) visit(body->shape);
    }
    for (const Feeder& feeder : feeders) {
      visit(Shape(feeder.feed().bodies.region));
      visit(feeder.feed().bodies.body.shape);
    }
    for (const Drain& drain : drains) visit(Shape(drain.outlet.region));
  }
};

/// Throws `InputError`, which names the feature, unless the settings are of the averaged method with fixed stepping.
void require_paced(const Subject& subject, const WorldSettings& settings, std::string_view feature);
/// The same for whatever a surface, a behaviour or a body has that the other methods lack.
void require_method_for(const Subject& subject, const WorldSettings& settings, const Surface& surface);
void require_method_for(const Subject& subject, const WorldSettings& settings, const Behaviour& behaviour);
void require_method_for(const Subject& subject, const WorldSettings& settings, const Locks& locks);

inline bool is_paced(const WorldSettings& settings) {
  return settings.method == Method::averaged && settings.stepping == Stepping::fixed;
}

}  // namespace throng::detail
