// Ships in zero gravity, which turn to a new heading every few seconds and fire along their noses.
#include <cstddef>
#include <cstdint>
#include <locale>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/scenes/builder.hpp"

namespace throng::bench {
namespace {

constexpr Vec3d hull{2, 0.5, 1};  // m, half extents
constexpr double ship_mass = 1000;
constexpr double couple_force = 2000;
constexpr double spacing = 20;

constexpr Vec3d muzzle{2.5, 0, 0};
constexpr double shot_radius = 0.1;
constexpr double shot_mass = 2;
constexpr double shot_speed = 60;

constexpr std::size_t steps_per_heading = 240;
constexpr std::size_t steps_per_shot = 120;
constexpr std::size_t shot_lifetime = 120;  // steps

/// The ships take turns, so that every step has its share of the orders and the shots. They are the first bodies.
class Battle {
 public:
  Battle(std::size_t ships, std::uint64_t seed) : ships_(ships), seed_(seed) {}

  /// "fleet", the numbers of ships, seed and step, and then each volley as a count and that many ids. Checkpoints hold
  /// this, so later releases must go on reading it.
  [[nodiscard]] std::string description() const {
    std::string text = fmt::format("fleet {} {} {}", ships_, seed_, step_);
    for (const std::vector<BodyId>& volley : volleys_) {
      text += fmt::format(" {}", volley.size());
      for (const BodyId shot : volley) text += fmt::format(" {} {}", shot.index, shot.generation);
    }
    return text;
  }

  static std::optional<Battle> described(const std::string& description, const World& world) {
    std::istringstream text(description);
    text.imbue(std::locale::classic());
    std::string name;
    Battle battle(0, 0);
    text >> name >> battle.ships_ >> battle.seed_ >> battle.step_;
    for (std::vector<BodyId>& volley : battle.volleys_) {
      std::size_t count = 0;
      text >> count;
      for (BodyId shot; volley.size() < count && text >> shot.index >> shot.generation;) volley.push_back(shot);
    }
    if (name != "fleet" || text.fail() || !text.eof() || battle.ships_ > world.body_count()) return std::nullopt;
    return battle;
  }

  void play(World& world) {
    give_orders(world);
    std::vector<BodyId>& volley = volleys_[step_ % shot_lifetime];
    world.remove(volley);
    volley = fire(world);
    ++step_;
  }

 private:
  [[nodiscard]] std::vector<BodyId> ships_due(std::size_t period) const {
    std::vector<BodyId> due;
    for (std::size_t i = step_ % period; i < ships_; i += period) due.push_back({static_cast<std::uint32_t>(i)});
    return due;
  }

  void give_orders(World& world) const {
    const std::vector<BodyId> due = ships_due(step_ == 0 ? 1 : steps_per_heading);
    Random random(seed_ + step_);  // Anew in each step, so that there is no engine to save.
    std::vector<Steering> orders(due.size());
    for (Steering& order : orders) order.orientation = random.rotation();
    world.steer(due, orders);
  }

  /// A ship recoils by all of its shot's momentum, so firing changes neither total momentum nor angular momentum.
  [[nodiscard]] std::vector<BodyId> fire(World& world) const {
    const std::vector<BodyId> due = ships_due(steps_per_shot);
    std::vector<BodyDefinition> shots;
    std::vector<Impulse> recoils;
    for (const BodyId id : due) {
      const BodyState ship = world.state(id);
      const Vec3d arm = rotate(ship.orientation, muzzle);
      const Vec3d velocity = ship.velocity + cross(ship.spin, arm) + rotate(ship.orientation, {shot_speed, 0, 0});
      shots.push_back({.shape = Sphere{shot_radius},
                       .position = ship.position + arm,
                       .velocity = velocity,
                       .mass = shot_mass,
                       .material = metal});
      recoils.push_back({.linear = velocity * -shot_mass, .point = ship.position + arm});
    }
    world.apply_impulses(due, recoils);
    return world.add(shots);
  }

  std::size_t ships_;
  std::uint64_t seed_;
  std::vector<std::vector<BodyId>> volleys_{shot_lifetime};  ///< The shots of each recent step.
  std::size_t step_ = 0;
};

/// `scene` is a `SceneBuilder` or an `io::Scene`.
void attach_battle(auto& scene, Battle battle) {
  const auto shared = std::make_shared<Battle>(std::move(battle));
  scene.script = [shared](World& world) { shared->play(world); };
  scene.describe_script = [shared] { return shared->description(); };
}

}  // namespace

bool resume_fleet(io::Scene& scene, const std::string& description) {
  std::optional<Battle> battle = Battle::described(description, scene.world);
  if (!battle) return false;
  attach_battle(scene, std::move(*battle));
  return true;
}

void build_fleet(SceneBuilder& scene, std::size_t bodies) {
  World& world = scene.world();
  WorldSettings settings = world.settings();
  settings.gravity = {};
  world.set_settings(settings);

  const std::size_t side = least_size_for(bodies, [](std::size_t n) { return n * n * n; });
  scene.fill({.side = side, .layers = side, .pitch = spacing, .jitter = spacing / 4}, bodies, [&] {
    return BodyDefinition{
        .shape = Box{hull}, .orientation = scene.random().rotation(), .mass = ship_mass, .material = metal};
  });
  scene.flush();

  const std::vector<Thruster> thrusters = thrusters_of({.arms = hull, .couple_force = couple_force});
  for (std::uint32_t ship = 0; ship < bodies; ++ship) world.set_thrusters({ship}, thrusters);
  attach_battle(scene, Battle(bodies, scene.random().below(SIZE_MAX)));
}

}  // namespace throng::bench
