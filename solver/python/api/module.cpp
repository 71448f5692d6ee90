// The extension module, and how the engine's errors reach Python.
#include <exception>

#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

/// Raises one of the classes in _errors.py.
template <class... Details>
void raise_error(const char* kind, const Error& error, const Details&... details) {
  const nb::object type = in_package("_errors", kind);
  const nb::object raised = type(write_text(error.what()), Value<Details>::write(details)...);
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_error("InputError", error, error.row());
  } catch (const ContactLimitError& error) {
    raise_error("ContactLimitError", error, error.body(), error.world());
  } catch (const StepError& error) {
    raise_error("StepError", error, error.body(), error.world());
  } catch (const Error& error) {
    raise_error("Error", error);
  }
}

}  // namespace
}  // namespace throng::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own signature.
  using namespace throng::python;
  // A daemon thread or a traceback may rightly hold a world when Python exits.
  nb::set_leak_warnings(false);
  Turns::hold_up_forks();
  nb::register_exception_translator(translate_error);
  def(module, "version", {}, "The engine's version, as 'major.minor.patch'.",
      [] { return std::string(throng::version()); });

  for (const auto bind :
       {bind_settings, bind_world, bind_materials, bind_shapes, bind_fields, bind_bodies, bind_states, bind_forces,
        bind_joints, bind_processes, bind_queries, bind_reports, bind_scenes, bind_steps, bind_pictures}) {
    bind(module);
  }
  bind_kernels(module);
}
