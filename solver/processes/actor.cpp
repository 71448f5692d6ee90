#include "solver/processes/actor.hpp"

#include "kernels/bodies/integration.hpp"

namespace throng::detail {
namespace {

constexpr double greatest_frequency = 1e9;

void check_bounded(const Subject& subject, std::string_view field, const std::optional<Vec3d>& value) {
  if (value) subject.in_range(field, *value, -state_limit, state_limit);
}

void check_belt(const Subject& subject, const Vec3d& velocity, std::optional<Motion> motion) {
  check_bounded(subject, "surface_velocity", velocity);
  if (velocity != Vec3d{} && motion == Motion::dynamic) {
    subject.fail("surface_velocity needs a body whose motion is static or kinematic");
  }
}

void check_press_force(const Subject& subject, std::string_view field, const Vec3d& force) {
  check_bounded(subject, field, force);
  if (largest(abs(force)) < 1e-30)
    subject.fail(fmt::format("{} must not be zero, since it gives the press its direction", field));
}

void check_change(const Change& change, const Behaviour& behaviour, std::optional<Motion> motion) {
  const Subject subject("change");
  subject.in_range("time", change.time, 0, state_limit);
  if (!change.velocity && !change.spin && !change.surface_velocity && !change.force) {
    subject.fail("velocity, spin, surface_velocity or force must be given");
  }
  check_bounded(subject, "velocity", change.velocity);
  check_bounded(subject, "spin", change.spin);
  check_bounded(subject, "force", change.force);
  if (change.surface_velocity) check_belt(subject, *change.surface_velocity, motion);
  if ((change.velocity || change.spin) && motion.value_or(Motion::fixed) == Motion::fixed) {
    subject.fail("velocity and spin need a body whose motion is kinematic or dynamic");
  }
  if (change.force && behaviour.press) check_press_force(subject, "force", *change.force);
  if (change.force && !behaviour.press && motion != Motion::dynamic)
    subject.fail("force needs a press or a dynamic body");
}

}  // namespace

void check_during(const Subject& subject, const During& during, std::string_view prefix) {
  subject.in_range(fmt::format("{}from", prefix), during.from, 0, state_limit);
  if (!(during.until > during.from)) {
    subject.fail(fmt::format("{0}until, {1}, must be later than {0}from, {2}", prefix, during.until, during.from));
  }
}

void check_behaviour(const Subject& subject, const Behaviour& behaviour, std::optional<Motion> motion) {
  const auto& [name, during, surface_velocity, shake, press, schedule] = behaviour;
  check_during(subject, during);
  check_belt(subject, surface_velocity, motion);
  if (shake && press) subject.fail("shake and press cannot both be given");
  if ((shake || press) && motion != Motion::kinematic) {
    subject.fail(fmt::format("{} needs a body whose motion is kinematic", shake ? "shake" : "press"));
  }
  if (shake) {
    subject.in_range("shake.amplitude", shake->amplitude, -1e6, 1e6);
    subject.in_range("shake.frequency", shake->frequency, 1e-9, greatest_frequency);
    check_during(subject, shake->during, "shake.");
  }
  if (press) {
    check_press_force(subject, "press.force", press->force);
    subject.in_range("press.speed", press->speed, 1e-15, 1e9);
  }
  for (std::size_t i = 0; i < schedule.size(); ++i) {
    try {
      check_change(schedule[i], behaviour, motion);
    } catch (const InputError& error) {
      subject.fail(fmt::format("schedule[{}]: {}", i, error.problem()));
    }
    if (i > 0 && schedule[i].time <= schedule[i - 1].time) {
      subject.fail(
          fmt::format("schedule[{}]: time, {}, must be later than the {} before it: the times are out of order", i,
                      schedule[i].time, schedule[i - 1].time));
    }
  }
}

void Actor::drive(Drives& drives) const {
  drives.belts.erase(key());
  if (is_present() && behaviour.surface_velocity != Vec3d{}) drives.belts[key()] = behaviour.surface_velocity;
  const auto* body = std::get_if<BodyId>(&id);
  if (body == nullptr) return;
  drives.movers.erase(body->index);
  if (is_shaking) drives.movers[body->index].shake = behaviour.shake;
  if (is_present() && behaviour.press) drives.movers[body->index].press = behaviour.press;
}

}  // namespace throng::detail
