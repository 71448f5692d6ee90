// throng-peers: runs one built-in scene in one engine, and prints its time and the score of its final state as JSON.
// Each run has a process of its own, so that none inherits another's heap. scripts/performance.py interleaves them.
// With --rays, it times several engines' rays at the state that throng reaches after some steps.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <iostream>

#include <nlohmann/json.hpp>

#include "bench/common/text.hpp"
#include "bench/peers/engine.hpp"
#include "bench/peers/race.hpp"
#include "bench/scenes/scenes.hpp"

namespace throng::bench {
namespace {

struct Maker {
  std::string_view name;
  std::unique_ptr<Engine> (*make)(const Trial& trial);
  bool iterates = false;
};

constexpr std::array makers{
    Maker{"throng", make_throng},
#ifdef THRONG_HAS_BOX3D
    Maker{"box3d", make_box3d},
#endif
#ifdef THRONG_HAS_JOLT
    Maker{"jolt", make_jolt, true},
#endif
#ifdef THRONG_HAS_BULLET
    Maker{"bullet", make_bullet, true},
#endif
};

int positive(const std::string& name, const std::string& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < 1) {
    throw InputError(name, "must be a positive whole number, not \"" + text + "\"");
  }
  return number;
}

io::Scene scene_of(const std::string& name, const std::string& bodies) {
  const BuiltInScene* const built_in = find_built_in_scene(name);
  if (built_in == nullptr) throw InputError(name, "is not a built-in scene: `throng info` lists them");
  return make_scene(*built_in, static_cast<std::size_t>(positive("BODIES", bodies)), 1, {.threads = 1});
}

const Maker& maker_of(const std::string& name) {
  const auto* const maker = std::ranges::find(makers, name, &Maker::name);
  if (maker == makers.end()) throw InputError(name, "is not in this build, which has " + joined(makers, &Maker::name));
  return *maker;
}

/// The engines are not destroyed, because Bullet takes quadratic time over that.
[[noreturn]] void print_and_exit(const Json& report) {
  std::cout << report << "\n" << std::flush;
  std::quick_exit(std::cout ? 0 : 1);
}

/// ENGINE SCENE BODIES STEPS THREADS [SUBSTEPS [ITERATIONS]]
void race_steps(std::span<const std::string> words) {
  const Maker& maker = maker_of(words[0]);
  const int steps = positive("STEPS", words[3]);
  Trial trial = trial_of(words[1], scene_of(words[1], words[2]));
  trial.threads = positive("THREADS", words[4]);
  if (trial.level && trial.threads > 1) throw InputError("THREADS", "must be 1 here, since the peers cast rays on one");
  if (words.size() >= 6) trial.substeps = positive("SUBSTEPS", words[5]);
  if (words.size() == 7) trial.iterations = positive("ITERATIONS", words[6]);
  if (trial.iterations && !maker.iterates) throw InputError("ITERATIONS", "cannot be set for " + words[0]);
  const std::unique_ptr<Engine> engine = maker.make(trial);
  print_and_exit(time_steps(*engine, trial, steps));
}

/// SCENE BODIES STEPS ENGINE...
void race_rays(std::span<const std::string> words) {
  std::vector<const Maker*> chosen;
  for (const std::string& name : words.subspan(3)) chosen.push_back(&maker_of(name));
  io::Scene scene = scene_of(words[0], words[1]);
  for (int left = positive("STEPS", words[2]); left > 0; --left) scene.world.step(scene.dt);
  const Trial trial = trial_of(words[0], scene);
  std::vector<std::unique_ptr<Engine>> engines;
  engines.reserve(chosen.size());
  for (const Maker* maker : chosen) engines.push_back(maker->make(trial));
  Json runs = time_rays(engines, trial);
  for (std::size_t i = 0; i < chosen.size(); ++i) runs[i]["engine"] = chosen[i]->name;
  print_and_exit({{"runs", runs}});
}

void run_command(std::span<const std::string> words) {
  if (words.size() == 1 && words[0] == "--list") {
    for (const Maker& maker : makers) std::cout << maker.name << "\n";
  } else if (words.size() >= 5 && words[0] == "--rays") {
    race_rays(words.subspan(1));
  } else if (words.size() >= 5 && words.size() <= 7) {
    race_steps(words);
  } else {
    throw InputError("usage",
                     "throng-peers ENGINE SCENE BODIES STEPS THREADS [SUBSTEPS [ITERATIONS]], throng-peers --rays "
                     "SCENE BODIES STEPS ENGINE..., or throng-peers --list");
  }
}

}  // namespace
}  // namespace throng::bench

int main(int argc, char** argv) {
  try {
    throng::bench::run_command(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "throng-peers: " << error.what() << "\n";
    return dynamic_cast<const throng::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
