#include "solver/python/bridge/guarded.hpp"

#include <algorithm>
#include <chrono>

#include <throng/error.hpp>

#include "solver/python/bridge/interpreter.hpp"

namespace throng::python {
namespace {

struct Activity {
  int turns = 0;  ///< Had, or waited for.
  int forks = 0;  ///< Under way.
};
Activity of_all_threads;
thread_local Activity of_this_thread;

void count(int Activity::* kind, int change) {
  of_all_threads.*kind += change;
  of_this_thread.*kind += change;
}

bool others_have_no(int Activity::* kind) { return of_all_threads.*kind == of_this_thread.*kind; }

/// It polls, since a condition variable would not survive a fork.
void let_others_run() {
  without_gil([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
}

}  // namespace

void Turns::lock() {
  const std::thread::id self = std::this_thread::get_id();
  if (std::ranges::count(queue_, self) > 0) throw Error("the object is in use by an unfinished call of this thread");
  // A fork waits for a thread that already has a turn, so that one must go on.
  while (of_this_thread.turns == 0 && !others_have_no(&Activity::forks)) let_others_run();
  queue_.push_back(self);
  count(&Activity::turns, 1);
  try {
    while (queue_.front() != self) {
      let_others_run();
      check_signals();
    }
  } catch (...) {
    unlock();
    throw;
  }
}

void Turns::unlock() {
  std::erase(queue_, std::this_thread::get_id());
  count(&Activity::turns, -1);
}

void Turns::hold_up_forks() {
  const auto before = [] {
    count(&Activity::forks, 1);
    while (!others_have_no(&Activity::turns)) let_others_run();
  };
  const auto in_parent = [] { count(&Activity::forks, -1); };
  const auto in_child = [] {
    count(&Activity::forks, -1);
    of_all_threads = of_this_thread;
  };
  nb::module_::import_("os").attr("register_at_fork")(nb::arg("before") = nb::cpp_function(before),
                                                      nb::arg("after_in_parent") = nb::cpp_function(in_parent),
                                                      nb::arg("after_in_child") = nb::cpp_function(in_child));
}

}  // namespace throng::python
