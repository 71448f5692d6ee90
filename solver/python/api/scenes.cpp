// Scenes, and the files that a run writes.
#include "solver/python/api/scenes.hpp"

#include <throng/checkpoint.hpp>
#include <throng/recorder.hpp>
#include <throng/series.hpp>

#include "bench/scenes/scene_options.hpp"
#include "bench/scenes/scenes.hpp"
#include "solver/python/api/checkpoints.hpp"
#include "solver/support/checks.hpp"

namespace throng::python {

template <>
inline constexpr bool is_guarded<io::Recorder> = true;
template <>
inline constexpr bool is_guarded<io::SeriesWriter> = true;

namespace {

using File = std::filesystem::path;

/// Users store it, so later versions must read it.
struct PickledScene {
  PickledWorld world;
  double dt = 0;
  std::optional<double> duration;
  std::string script;
};

void bind_scene_pickles(const Class& type) {
  Struct<PickledScene> pickled;
  pickled.include(pickled.it.world);
  pickled.needed("dt", pickled.it.dt);
  pickled.member("duration", pickled.it.duration, "");
  pickled.member("script", pickled.it.script, "");
  type.pickle(
      [](SceneSelf self) {
        const SceneTurn scene(*self);
        return state_of(PickledScene{PickledWorld::of(scene->world), scene->dt, scene->duration,
                                     scene->describe_script ? scene->describe_script() : ""});
      },
      [](const Dict& state) {
        const auto kept = read_record<PickledScene>(state.object, state.source);
        io::Scene scene{.world = kept.world.restored(), .dt = kept.dt, .duration = kept.duration};
        if (!kept.script.empty()) bench::resume_script(scene, kept.script, "pickle");
        return SharedScene::of(std::move(scene));
      });
}

void bind_scene_class(nb::handle module) {
  const Class type = Class::make<SharedScene>(module, "Scene", "A world, and the step that it is meant to take.");
  type.init({"world", "dt=1 / 60"}, "It shares the world. dt is in s.", [](const Itself<World>& world, double dt) {
    detail::check_dt(dt);
    return SharedScene{world.object, {.world = World({.threads = 1}), .dt = dt}};
  });
  type.property("world", "Always the same object.", [](SceneSelf self) -> Object<"World"> { return {self->world}; });
  type.property(
      "dt", "The step, in s.", [](SceneSelf self) { return SceneTurn(*self)->dt; },
      [](SceneSelf self, double dt) {
        detail::check_dt(dt);
        SceneTurn(*self)->dt = dt;
      });
  type.property("duration",
                "s that a run should last, if the scene says. The command takes round(duration / dt) steps.",
                [](SceneSelf self) { return self->rest.duration; });
  type.property("files", "Those that it was read from.", [](SceneSelf self) { return self->rest.source.files; });
  type.def("ignored_settings", {},
           "A sentence for each setting in its file that has no effect under the present method.",
           [](SceneSelf self) { return io::ignored_settings(*SceneTurn(*self)); });
  type.def("save", {"file"}, "Writes a checkpoint, which load_scene() and the command go on from with the same bits.",
           [](SceneSelf self, const File& file) {
             const SceneTurn scene(*self);
             without_gil([&] { io::save_checkpoint(file, *scene); });
           });
  type.def("__repr__", {}, "Its world and its step.", [](SceneSelf self) {
    return fmt::format("<throng.Scene: {}, in steps of {:g} s>", repr_of(self->world), self->rest.dt);
  });
  bind_scene_pickles(type);
}

SharedScene load_scene(const File& name, std::optional<std::size_t> bodies, std::optional<std::uint64_t> seed,
                       int threads, Isa isa) {
  bench::SceneOptions options;
  std::tie(options.scene, options.bodies, options.seed, options.threads, options.isa) =
      std::tie(name, bodies, seed, threads, isa);
  options.flag_prefix = "";
  io::Scene scene = without_gil([&] { return bench::open_scene(options); });
  for (const std::string& warning : io::ignored_settings(scene)) {
    nb::module_::import_("warnings").attr("warn")(write_text(warning));
  }
  return SharedScene::of(std::move(scene));
}

void bind_tables_in_files(nb::handle module) {
  const Class type = Class::of<World>();
  type.def("write_state", {"file"}, "Writes a state table, which has a row for each body.",
           [](const World& world, const File& file) { without_gil([&] { io::write_state(file, world); }); });
  type.def("read_state", {"file"}, "Gives bodies the states that such a table has for their ids.",
           [](World& world, const File& file) { without_gil([&] { io::read_state(file, world); }); });
  type.def("write_contacts", {"file"}, "Writes a contacts table, with the mean forces over the last step in N.",
           [](const World& world, const File& file) {
             // Before the first step there is no dt, and no contact to need one.
             without_gil([&] { io::write_contacts(file, world, world.steps_taken() > 0 ? world.last_dt() : 1); });
           });
  def(module, "check_writable", {"file"}, "Raises InputError now if a writer could not make the file later.",
      [](const File& file) { io::check_writable(file); });
  def(module, "is_checkpoint", {"file"}, "Whether a file begins as a checkpoint does.",
      [](const File& file) { return io::is_checkpoint(file); });
}

void bind_recorders(nb::handle module) {
  const Class recorder =
      Class::make<io::Recorder>(module, "Recorder", "Writes a run as frames. There is nothing to close.");
  recorder.init({"file", "*, contacts=False"},
                "The file ends in .pvd for ParaView, or .dump for OVITO. contacts adds stresses and forces.",
                [](const File& file, bool contacts) { return io::Recorder(file, {contacts}); });
  recorder.def(
      "record", {"world", "*, step=None", "time=None"},
      "Adds a frame, by default at the world's own step and its time in s.",
      [](io::Recorder& frames, const World& world, std::optional<std::uint64_t> step, std::optional<double> time) {
        without_gil([&] { frames.record(world, step.value_or(world.steps_taken()), time.value_or(world.time())); });
      });
  recorder.def("check_start", {"world"}, "Raises now what the first frame would, if the file is of another run.",
               [](const io::Recorder& frames, const World& world) { frames.check_start(world); });

  const Class series = Class::make<io::SeriesWriter>(
      module, "SeriesWriter", "Writes energies, loads and flows over time. There is nothing to close.");
  series.init({"file", "world"}, "The series starts from the world as it is now.",
              [](const File& file, const World& world) { return io::SeriesWriter(file, world); });
  series.def("write", {"world"}, "Adds a row, whose loads are the means since the last.",
             [](io::SeriesWriter& table, const World& world) { without_gil([&] { table.write(world); }); });
}

}  // namespace

void bind_scenes(nb::handle module) {
  bind_scene_class(module);
  def(module, "load_scene", {"scene", "*, bodies=None", "seed=None", "threads=0", "isa='auto'"},
      "Opens what `throng run` does: a scene file, a bodies table, a checkpoint, or the name of a built-in scene.\n"
      "Only the last takes a number of bodies and a seed.",
      load_scene);
  def(module, "built_in_scenes", {}, "What each built-in scene shows, by its name.", [] {
    std::map<std::string, std::string> scenes;
    for (const bench::BuiltInScene& scene : bench::built_in_scenes()) scenes.emplace(scene.name, scene.description);
    return scenes;
  });
  bind_tables_in_files(module);
  bind_recorders(module);
}

}  // namespace throng::python
