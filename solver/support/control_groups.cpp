// The files are described in cgroups(7) and proc_pid_mountinfo(5). scripts/cores.sh reads them in the same way.
#include "solver/support/control_groups.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace throng::detail {
namespace {

/// A tree of control groups, or one group in it.
struct Cgroup {
  int version = 0;
  std::filesystem::path folder;
};

struct CgroupMount {
  Cgroup top;
  std::filesystem::path top_name;  ///< A container sees only the groups from its own down.
};

bool names(const std::string& list, const std::string& controller) {
  return ("," + list + ",").find("," + controller + ",") != std::string::npos;
}

/// A line reads "37 36 0:33 TOP_NAME FOLDER rw,relatime - cgroup cgroup rw,cpu,cpuacct".
std::vector<CgroupMount> cgroup_mounts(const std::filesystem::path& process, const std::string& controller) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(process / "mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string skipped, top_name, folder, type, options;
    words >> skipped >> skipped >> skipped >> top_name >> folder;
    while (words && skipped != "-") words >> skipped;
    words >> type >> skipped >> options;
    if (type == "cgroup" && names(options, controller)) mounts.push_back({{1, folder}, top_name});
    if (type == "cgroup2") mounts.push_back({{2, folder}, top_name});
  }
  return mounts;
}

/// A line reads "4:cpu,cpuacct:NAME" in version 1, and "0::NAME" in version 2.
std::filesystem::path cgroup_name(const std::filesystem::path& process, const std::string& controller, int version) {
  std::ifstream file(process / "cgroup");
  for (std::string number, controllers, name;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, name);) {
    if (version == 1 ? names(controllers, controller) : controllers.empty()) return name;
  }
  return {};
}

/// The least that `limit_of` gives for the process's group and those around it, each of which binds it.
template <class Limit>
std::optional<Limit> least_limit(const std::filesystem::path& process, const std::string& controller,
                                 std::optional<Limit> (*limit_of)(const Cgroup&)) {
  std::optional<Limit> least;
  for (const CgroupMount& mount : cgroup_mounts(process, controller)) {
    Cgroup group = mount.top;
    const auto way_down = cgroup_name(process, controller, group.version).lexically_relative(mount.top_name);
    if (way_down.empty() || *way_down.begin() == "..") continue;
    for (const std::filesystem::path& name : "." / way_down) {
      group.folder /= name;
      if (const auto limit = limit_of(group)) least = std::min(*limit, least.value_or(*limit));
    }
  }
  return least;
}

/// A group may run for `quota` microseconds in each `period`. No limit is written -1 in version 1, and "max" in 2.
std::optional<int> quota_of(const Cgroup& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (group.version == 1) {
    std::ifstream(group.folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group.folder / "cpu.cfs_period_us") >> period;
  } else {
    std::ifstream(group.folder / "cpu.max") >> quota >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

/// No limit is written as a huge number in version 1, and "max" in 2.
std::optional<std::uint64_t> memory_of(const Cgroup& group) {
  std::uint64_t bytes = 0;
  std::ifstream(group.folder / (group.version == 1 ? "memory.limit_in_bytes" : "memory.max")) >> bytes;
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

}  // namespace

std::optional<int> read_cpu_quota(const std::filesystem::path& process) {
  return least_limit(process, "cpu", quota_of);
}

std::optional<std::uint64_t> read_memory_limit(const std::filesystem::path& process) {
  return least_limit(process, "memory", memory_of);
}

std::optional<int> cpu_quota() {
  static const std::optional<int> quota = read_cpu_quota("/proc/self");
  return quota;
}

std::optional<std::uint64_t> memory_limit() {
  static const std::optional<std::uint64_t> limit = read_memory_limit("/proc/self");
  return limit;
}

}  // namespace throng::detail
