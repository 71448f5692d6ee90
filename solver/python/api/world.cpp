// World: its settings, its clock and its checkpoints. The other files add to the class.
#include "solver/python/api/checkpoints.hpp"

namespace throng::python {

Bytes Value<Bytes>::read(nb::handle given, const Source& source) {
  if (PyObject_CheckBuffer(given.ptr()) == 0) source.expected("bytes", given);
  return {nb::bytes(given)};
}

PickledWorld PickledWorld::of(const World& world) {
  return {Bytes::of(without_gil([&] { return world.save(); })), world.settings().threads, world.settings().isa};
}

World PickledWorld::restored() const {
  World world({.threads = threads, .isa = std::ranges::count(available_isas(), isa) > 0 ? isa : Isa::automatic});
  without_gil([&, bytes = checkpoint.span()] { world.restore(bytes); });
  return world;
}

namespace {

void bind_checkpoints(nb::handle module, const Class& type) {
  type.def("save", {}, "The whole world, as bytes that any later version can restore on any platform.",
           [](const World& world) { return PickledWorld::of(world).checkpoint; });
  type.def("restore", {"checkpoint"},
           "Becomes the world that save() gave, and goes on with the same bits. It keeps its threads and isa.",
           [](World& world, const Bytes& checkpoint) {
             without_gil([&, bytes = checkpoint.span()] { world.restore(bytes); });
           });

  Class::make<RollbackPoint>(module, "RollbackPoint", "A world as it was, in memory. It cannot be pickled.");
  type.def("rollback_point", {}, "Like save(), but quicker: it shares whatever has lain at rest with the world.",
           [](World& world) { return without_gil([&] { return world.rollback_point(); }); });
  type.def("roll_back", {"point"}, "Like restore(), but it writes only what differs.",
           [](World& world, const RollbackPoint& to) { without_gil([&] { world.roll_back(to); }); });

  Struct<PickledWorld> pickled;
  pickled.needed("checkpoint", pickled.it.checkpoint);
  pickled.member("threads", pickled.it.threads, "");
  pickled.member("isa", pickled.it.isa, "");
  type.pickle([](const World& world) { return state_of(PickledWorld::of(world)); },
              [](const Dict& state) { return read_record<PickledWorld>(state.object, state.source).restored(); });
}

}  // namespace

void bind_world(nb::handle module) {
  const Class type =
      Class::make<World>(module, "World",
                         "A world of rigid bodies. Units are SI, and quaternions are w, x, y, z.\n\n"
                         "A call that raises InputError has changed nothing. Threads that share a world take turns.");
  type.init({members}, "An empty world.", [](const Members<WorldSettings>& settings) { return World(settings); });

  type.property("settings", "All of them. set_settings() changes them.",
                [](const World& world) { return world.settings(); });
  type.def("set_settings", {members}, "Changes the settings that are given.",
           [](World& world, const Changes<WorldSettings>& changes) {
             world.set_settings(changes.applied_to(world.settings()));
           });
  type.property("isa", "The instruction set in use, never 'auto'.", [](const World& world) { return world.isa(); });
  type.property("threads", "The number of threads in use, never 0.",
                [](const World& world) { return world.threads(); });

  type.property("time", "The sum of all steps, in s.", [](const World& world) { return world.time(); });
  type.property("steps_taken", "Since the world was made.", [](const World& world) { return world.steps_taken(); });
  type.property("last_dt", "The length of the last step in s, or 0.",
                [](const World& world) { return world.last_dt(); });
  type.property("body_count", "Planes do not count.", [](const World& world) { return world.body_count(); });

  type.def("hash", {}, "A digest of every body's id and state. The command prints it as f'{world.hash():016x}'.",
           [](const World& world) { return world.hash(); });
  type.def("__repr__", {}, "Its size and its time.", [](const World& world) {
    return fmt::format("<throng.World: {} bodies, {} joints, {} planes, at {:g} s>", world.body_count(),
                       world.joints().size(), world.planes().size(), world.time());
  });
  bind_checkpoints(module, type);
}

}  // namespace throng::python
