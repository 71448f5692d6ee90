// Objects that change, and that calls use without the GIL. Each serves one thread at a time.
#pragma once

#include <thread>
#include <utility>
#include <vector>

namespace throng::python {

/// A mutex for threads that hold the GIL, which guards its state. They wait without the GIL, in the order of arrival,
/// and Ctrl-C ends the wait.
class Turns {
 public:
  /// Throws `Error` if this thread already has its turn, as it may in a callback.
  void lock();
  void unlock();

  /// Makes `os.fork` wait until no other thread has a turn. The child has none of those threads, so it would get an
  /// object that is half changed, and locked for ever.
  static void hold_up_forks();

 private:
  std::vector<std::thread::id> queue_;  ///< It is the turn of the first.
};

template <class T>
struct Guarded {
  explicit Guarded(T&& initial) : value(std::move(initial)) {}

  T value;
  Turns turns;
};

/// Whether Python holds a `T` as a `Guarded<T>`. All other objects never change.
template <class T>
inline constexpr bool is_guarded = false;

}  // namespace throng::python
