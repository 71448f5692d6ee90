// World: materials, and the table of their pairs.
#include "solver/io/scene/friction_keys.hpp"
#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

/// As in a scene file: `friction` sets both coefficients, and one that is left out gives way to one that is given.
template <class T>
T with_friction(T old, Surface& (*surface_of)(T&), std::optional<double> friction, const Changes<T>& changes) {
  if (friction) surface_of(old).static_friction = surface_of(old).dynamic_friction = *friction;
  T changed = changes.applied_to(std::move(old));
  io::reconcile_friction(surface_of(changed), friction || changes.has("static_friction"),
                         friction || changes.has("dynamic_friction"));
  return changed;
}

Surface& surface_of_material(Material& material) { return material.surface; }
Surface& surface_itself(Surface& surface) { return surface; }

void bind_material_records(nb::handle module) {
  Struct<Surface> surface;
  surface.keywords();
  surface.member("static_friction", surface.it.static_friction, "The coefficient that holds.");
  surface.member("dynamic_friction", surface.it.dynamic_friction, "The one that slides, at most static_friction.");
  surface.member("rolling_friction", surface.it.rolling_friction, "A torque of up to this x normal force x radius.");
  surface.member("twisting_friction", surface.it.twisting_friction, "The same about the normal. None is as rolling.");
  surface.member("restitution", surface.it.restitution, "From 0, no bounce, to 1.");
  surface.member("adhesion", surface.it.adhesion, "The work of adhesion w, in J/m^2. A contact holds 1.5 pi w R.");
  surface.publish(module, "Surface", "The coefficients of a contact.");

  Struct<Material> material;
  material.member("name", material.it.name, "By which calls may refer to it.");
  material.keywords();
  material.include(material.it.surface);
  material.member("density", material.it.density, "kg/m^3.");
  material.publish(module, "Material", "What a body is made of.");
}

}  // namespace

void bind_materials(nb::handle module) {
  bind_material_records(module);
  const Class type = Class::of<World>();
  type.def("add_material", {"name", "*, friction=None", members_but("name")},
           "Adds a material, and returns its number. friction sets both coefficients. The defaults are Material()'s.",
           [](World& world, const std::string& name, std::optional<double> friction, const Changes<Material>& changes) {
             return world.add_material(with_friction(Material{.name = name}, surface_of_material, friction, changes));
           });
  type.def("set_material", {"material", "*, friction=None", members},
           "Changes what is given. friction sets both coefficients. Bodies that exist keep their masses.",
           [](World& world, MaterialId id, std::optional<double> friction, const Changes<Material>& changes) {
             const Material old = id.index < world.materials().size() ? world.materials()[id.index] : Material{};
             world.set_material(id, with_friction(old, surface_of_material, friction, changes));
           });
  type.def("materials", {}, "All materials, by their numbers.",
           [](const World& world) { return std::vector(world.materials().begin(), world.materials().end()); });
  type.def("find_material", {"name"}, "The number of the material with this name, if there is one.",
           [](const World& world, const std::string& name) { return world.find_material(name); });

  type.def("set_surface", {"a", "b", "condition='normal'", "*, friction=None", members},
           "Enters a pair of materials in the table. The coefficients that are left out stay as they apply now.",
           [](World& world, MaterialId a, MaterialId b, Condition condition, std::optional<double> friction,
              const Changes<Surface>& changes) {
             world.set_surface(a, b, with_friction(world.surface(a, b, condition), surface_itself, friction, changes),
                               condition);
           });
  type.def("surface", {"a", "b", "condition=None"},
           "The coefficients between two materials, by default under the world's condition.",
           [](const World& world, MaterialId a, MaterialId b, std::optional<Condition> condition) {
             return world.surface(a, b, condition);
           });
}

}  // namespace throng::python
