#include "solver/support/memory.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "solver/support/control_groups.hpp"

namespace throng::detail {

std::uint64_t usable_memory() {
  struct sysinfo machine{};
  std::uint64_t bytes = UINT64_MAX;
  if (::sysinfo(&machine) == 0) {
    bytes = std::min<std::uint64_t>(machine.totalram * machine.mem_unit, memory_limit().value_or(UINT64_MAX)) +
            machine.totalswap * machine.mem_unit;
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

std::string in_binary_units(double bytes) {
  constexpr double mib = 1024 * 1024;
  if (bytes < mib) return fmt::format("{:.0f} bytes", bytes);
  return bytes < 1024 * mib ? fmt::format("{:.1f} MiB", bytes / mib) : fmt::format("{:.1f} GiB", bytes / mib / 1024);
}

}  // namespace throng::detail
