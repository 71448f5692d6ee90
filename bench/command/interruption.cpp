#include "bench/command/interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>

#include <sys/resource.h>

namespace throng::bench {
namespace {

/// `timeout` and its like signal both the program and its group, which is one request and not two.
constexpr std::chrono::milliseconds echo_time{100};

std::atomic<int> noted_signal = 0;
std::atomic<std::int64_t> noted_at_ms = 0;

void end_by(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void note_signal(int signal) {
  const std::int64_t now_ms = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  std::int64_t first_ms = 0;
  if (noted_at_ms.compare_exchange_strong(first_ms, now_ms)) {
    noted_signal = signal;
  } else if (now_ms - first_ms >= echo_time.count() && (signal == SIGINT || signal == SIGTERM)) {
    // The others repeat with nobody asking: SIGXCPU comes every second.
    end_by(signal);
  }
}

void note_first_signal(int signal) {
  int none = 0;
  noted_signal.compare_exchange_strong(none, signal);
}

}  // namespace

void defer_interruptions(const detail::Team& team) {
  struct sigaction action{};
  action.sa_handler = team.is_alone() ? note_signal : note_first_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1}) {
    if (signal == SIGUSR1 && team.is_alone()) continue;
    struct sigaction inherited{};
    ::sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
}

bool interrupted(const detail::Team& team) {
  const int signal = team.most(noted_signal.load());
  note_first_signal(signal);
  return signal != 0;
}

void end_if_interrupted() {
  if (noted_signal == 0) return;
  const rlimit none{};
  ::setrlimit(RLIMIT_CORE, &none);  // SIGXCPU would dump all memory to the disk.
  end_by(noted_signal);
}

}  // namespace throng::bench
