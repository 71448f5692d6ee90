// The parts of the module, in the order in which module.cpp binds them. A type is bound before a signature names it.
#pragma once

#include <throng/throng.hpp>

#include "solver/python/bridge/structs.hpp"

namespace throng::python {

template <>
inline constexpr bool is_guarded<World> = true;

using Ids = Each<BodyId>;

void bind_settings(nb::handle module);
void bind_world(nb::handle module);
void bind_materials(nb::handle module);
void bind_shapes(nb::handle module);
void bind_fields(nb::handle module);
void bind_bodies(nb::handle module);
void bind_states(nb::handle module);
void bind_forces(nb::handle module);
void bind_joints(nb::handle module);
void bind_processes(nb::handle module);
void bind_queries(nb::handle module);
void bind_reports(nb::handle module);
void bind_scenes(nb::handle module);
void bind_steps(nb::handle module);
void bind_pictures(nb::handle module);
void bind_kernels(nb::module_& module);

/// `read(key)` for each.
template <class Key, class Read>
auto read_for_each(const Each<Key>& keys, const Read& read) {
  Each<decltype(read(keys[0]))> values{{}, keys.single};
  values.reserve(keys.size());
  for (const Key& key : keys) values.push_back(read(key));
  return values;
}

}  // namespace throng::python
