#include "solver/python/bridge/classes.hpp"

namespace throng::python {

void Class::add_reduce() const {
  def(
      "__reduce__", {}, pickle_doc, [](const Object<"Any">& self) -> Object<"tuple[Any, ...]"> {
        const nb::object allocate = nb::module_::import_("copyreg").attr("__newobj__");
        return {nb::make_tuple(allocate, nb::make_tuple(self.object.type()), self.object.attr("__getstate__")())};
      });
}

void Class::add_accessors(const char* name, const char* doc, const Callable& get,
                          const std::optional<Callable>& set) const {
  std::optional<Function> setter;
  if (set) setter = function_of(name, Role::method, {"value"}, *set);
  add_property(type_, name, function_of(name, Role::method, {}, get), setter ? &*setter : nullptr, doc);
}

}  // namespace throng::python
