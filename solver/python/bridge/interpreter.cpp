#include "solver/python/bridge/interpreter.hpp"

#include <string>

#include <unistd.h>

namespace throng::python {

nb::handle numpy() {
  // An import may release the GIL, so it must not run under the lock that guards a static's initialiser.
  static constinit PyObject* module = nullptr;
  if (module == nullptr) module = nb::module_::import_("numpy").release().ptr();
  return module;
}

nb::object in_package(const char* module, const char* name) {
  return nb::module_::import_((std::string("throng.") + module).c_str()).attr(name);
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

ReleasedGil::~ReleasedGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // As it exits, a Python before 3.14 ends its daemon threads by unwinding them, which would abort the process.
    while (true) ::pause();
  }
}

}  // namespace throng::python
