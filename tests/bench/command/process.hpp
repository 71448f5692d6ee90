// The command in the background, for tests that signal it.
#pragma once

#include <chrono>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace throng::test {

/// Returns whether `condition` came true. The deadline only keeps a failing test from hanging.
template <class Condition>
[[nodiscard]] bool eventually(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

class Process {
 public:
  /// Starts `throng ARGUMENTS` in `folder`, with its streams in the files stdout and stderr there, after the shell has
  /// run `prelude`.
  Process(const std::filesystem::path& folder, const std::string& arguments, const std::string& prelude = "true") {
    const std::string line =
        "cd '" + folder.string() + "' && " + prelude + " && exec '" THRONG_COMMAND "' >stdout 2>stderr " + arguments;
    id_ = ::fork();
    if (id_ != 0) return;
    // The tests themselves may run in the background, or under nohup.
    for (const int signal : {SIGHUP, SIGINT}) static_cast<void>(std::signal(signal, SIG_DFL));
    ::execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
    ::_exit(127);
  }
  Process(const Process&) = delete;
  Process(Process&&) = delete;
  Process& operator=(const Process&) = delete;
  Process& operator=(Process&&) = delete;
  ~Process() {
    send(SIGKILL);
    if (id_ > 0) ::waitpid(id_, nullptr, 0);
  }

  void send(int signal) const {
    if (id_ > 0) ::kill(id_, signal);
  }

  [[nodiscard]] bool ended() {
    if (id_ > 0 && ::waitpid(id_, &status_, WNOHANG) == id_) id_ = -1;
    return id_ < 0;
  }

  /// Waits for the end. Returns the signal that caused it, or 0 if none did.
  [[nodiscard]] int fatal_signal() {
    return eventually([&] { return ended(); }) && WIFSIGNALED(status_) ? WTERMSIG(status_) : 0;
  }

 private:
  pid_t id_ = -1;
  int status_ = 0;
};

}  // namespace throng::test
