// The files are described in cgroups(7) and proc_pid_mountinfo(5). scripts/cores.sh reads them in the same way.
#include "solver/support/cpu_quota.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace throng::detail {
namespace {

/// A tree of control groups that can hold CPU quotas.
struct CgroupMount {
  int version = 0;
  std::filesystem::path top_group;  ///< A container sees only the groups from its own down.
  std::filesystem::path folder;
};

bool names_cpu_controller(const std::string& list) { return ("," + list + ",").find(",cpu,") != std::string::npos; }

/// A line reads "37 36 0:33 TOP_GROUP FOLDER rw,relatime - cgroup cgroup rw,cpu,cpuacct".
std::vector<CgroupMount> cgroup_mounts(const std::filesystem::path& process) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(process / "mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string skipped, top_group, folder, type, options;
    words >> skipped >> skipped >> skipped >> top_group >> folder;
    while (words && skipped != "-") words >> skipped;
    words >> type >> skipped >> options;
    if (type == "cgroup" && names_cpu_controller(options)) mounts.push_back({1, top_group, folder});
    if (type == "cgroup2") mounts.push_back({2, top_group, folder});
  }
  return mounts;
}

/// A line reads "4:cpu,cpuacct:GROUP" in version 1, and "0::GROUP" in version 2.
std::filesystem::path cgroup_of(const std::filesystem::path& process, int version) {
  std::ifstream file(process / "cgroup");
  for (std::string number, controllers, group;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    if (version == 1 ? names_cpu_controller(controllers) : controllers.empty()) return group;
  }
  return {};
}

/// A group may run for `quota` microseconds in each `period`. No limit is written -1 in version 1, and "max" in 2.
std::optional<int> quota_of_group(const std::filesystem::path& folder, int version) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (version == 1) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  } else {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

}  // namespace

std::optional<int> read_cpu_quota(const std::filesystem::path& process) {
  std::optional<int> least;
  for (const CgroupMount& mount : cgroup_mounts(process)) {
    const std::filesystem::path group = cgroup_of(process, mount.version).lexically_relative(mount.top_group);
    if (group.empty() || *group.begin() == "..") continue;
    // The quota of each group on the way down binds all those within it.
    std::filesystem::path folder = mount.folder;
    for (const std::filesystem::path& name : "." / group) {
      folder /= name;
      if (const auto cores = quota_of_group(folder, mount.version)) least = std::min(*cores, least.value_or(*cores));
    }
  }
  return least;
}

std::optional<int> cpu_quota() {
  static const std::optional<int> quota = read_cpu_quota("/proc/self");
  return quota;
}

}  // namespace throng::detail
