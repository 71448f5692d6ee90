// What the classes of hulls, compounds, point sets, meshes and fields have in common.
#pragma once

#include <cstdint>

#include "solver/python/api/checkpoints.hpp"

namespace throng::python {

/// As (vertices, triangles), which `Mesh(*triangles)` takes.
template <>
struct Value<Triangles> {
  using Arrays = std::tuple<decltype(Triangles::vertices), decltype(Triangles::indices)>;
  static std::string gives() { return Value<Arrays>::gives(); }
  static nb::object write(const Triangles& surface) {
    return Value<Arrays>::write({surface.vertices, surface.indices});
  }
};

/// A checkpoint of a world that has nothing but the shape. No other form keeps every bit of every kind.
Bytes pickled_shape(const Shape& shape);
Shape unpickled_shape(const Bytes& checkpoint);

template <class Kind>
Class shared_shape_class(nb::handle module, const char* name, const char* doc) {
  const Class type = Class::make<Kind>(module, name, doc);
  type.def("__eq__", {"other"}, "Whether the two share their data.",
           [](const Kind& shape, const Object<"object">& other) {
             const Kind* same_kind = instance_of<Kind>(other.object);
             return same_kind != nullptr && *same_kind == shape;
           });
  type.def("__hash__", {}, "Of its identity.",
           [](const Kind& shape) { return reinterpret_cast<std::intptr_t>(&geometry_of(shape)); });
  type.pickle([](const Kind& shape) { return pickled_shape(shape); },
              [](const Bytes& checkpoint) {
                const Shape shape = unpickled_shape(checkpoint);
                if (!std::holds_alternative<Kind>(shape)) throw InputError("pickle", "it holds another kind of shape");
                return std::get<Kind>(shape);
              });
  return type;
}

}  // namespace throng::python
