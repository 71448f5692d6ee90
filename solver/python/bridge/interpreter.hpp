// What the binding asks of the interpreter: modules, signals and the GIL.
#pragma once

#include <chrono>

#include <nanobind/nanobind.h>

namespace throng::python {

namespace nb = nanobind;

/// It is imported when first needed, so that the build can write the stubs without it.
nb::handle numpy();

/// A name from the package's Python half, such as `in_package("_tables", "Table")`.
nb::object in_package(const char* module, const char* name);

/// Runs Python's signal handlers, and throws what they raise, such as `KeyboardInterrupt`.
void check_signals();

/// How long a call goes on or waits before it checks for signals. To take the GIL from a busy thread costs 5 ms.
inline constexpr std::chrono::milliseconds signal_interval{100};

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// `work` must touch no Python object.
template <class Work>
decltype(auto) without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

}  // namespace throng::python
