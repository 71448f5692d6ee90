// The CPU time that Linux's control groups allow this process, as `docker run --cpus` or a Kubernetes limit sets it.
#pragma once

#include <filesystem>
#include <optional>

namespace throng::detail {

/// In cores, rounded up, or nothing if there is no quota. `process` is a folder such as /proc/self.
[[nodiscard]] std::optional<int> read_cpu_quota(const std::filesystem::path& process);

/// This process's, as it was at the first call.
[[nodiscard]] std::optional<int> cpu_quota();

}  // namespace throng::detail
