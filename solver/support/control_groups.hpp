// The CPU time and memory that Linux's control groups allow a process, as Docker, Kubernetes or Slurm sets them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace throng::detail {

/// In cores, rounded up, or nothing if there is no quota. `process` is a folder such as /proc/self.
[[nodiscard]] std::optional<int> read_cpu_quota(const std::filesystem::path& process);

/// In bytes, without swap, or nothing if there is no limit.
[[nodiscard]] std::optional<std::uint64_t> read_memory_limit(const std::filesystem::path& process);

/// This process's limits, as they were at the first call.
[[nodiscard]] std::optional<int> cpu_quota();
[[nodiscard]] std::optional<std::uint64_t> memory_limit();

}  // namespace throng::detail
