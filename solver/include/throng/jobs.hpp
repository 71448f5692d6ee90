// Running a world on the application's own threads. docs/jobs.md has an example.
#pragma once

#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Work in numbered parts.
class Job {
 public:
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Any thread may call it. It never waits for another part, and it keeps the thread's floating-point mode.
  virtual void run(int part) noexcept = 0;

 protected:
  Job() = default;
  ~Job() = default;
};

/// What `WorldSettings::jobs` names. It changes the speed and never the result.
class JobSystem {
 public:
  JobSystem() = default;
  JobSystem(const JobSystem&) = delete;
  JobSystem& operator=(const JobSystem&) = delete;
  virtual ~JobSystem() = default;

  /// How many parts can run at once, from 1 to 4,096. No job has more than it was when the world was given the system.
  [[nodiscard]] virtual int threads() const = 0;

  /// Calls `job.run(part)` once for each part from 0 to `parts` − 1, in any order and on any threads, and returns when
  /// all have. Meanwhile the calling thread must start no other work that uses the same world.
  virtual void run(Job& job, int parts) = 0;
};

THRONG_END_EXPORT

}  // namespace throng
