#include "solver/support/control_groups.hpp"

#include <optional>
#include <string>

#include <gtest/gtest.h>

#include "solver/support/executor.hpp"
#include "tests/support/files.hpp"

namespace throng::test {
namespace {

/// The test's folder stands for /proc/self, and holds the trees of groups too.
class ControlGroups : public WithFiles {
 protected:
  void mount(const std::string& top_group, const std::string& name, const std::string& type_and_options) const {
    write("mountinfo", read("mountinfo") + "37 36 0:33 " + top_group + " " + (folder / name).string() +
                           " rw,nosuid shared:9 - " + type_and_options + "\n");
  }

  void limit_in_version_1(const std::string& group, const std::string& quota) const {
    write(group + "/cpu.cfs_quota_us", quota + "\n");
    write(group + "/cpu.cfs_period_us", "100000\n");
  }

  [[nodiscard]] std::optional<int> quota() const { return detail::read_cpu_quota(folder); }
};

using CpuQuota = ControlGroups;
using ContainerMemory = ControlGroups;

TEST_F(CpuQuota, IsRoundedUpToWholeCores) {
  mount("/", "v2", "cgroup2 cgroup2 rw");
  write("cgroup", "0::/\n");
  const auto quota_for = [&](const std::string& text) {
    write("v2/cpu.max", text);
    return quota();
  };
  EXPECT_EQ(quota_for("200000 100000\n"), 2);
  EXPECT_EQ(quota_for("250000 100000\n"), 3);
  EXPECT_EQ(quota_for("1000 100000\n"), 1);
  EXPECT_EQ(quota_for("200000 50000\n"), 4);
  for (const char* none : {"max 100000\n", "", "200000\n", "200000 0\n", "words\n"}) {
    EXPECT_EQ(quota_for(none), std::nullopt) << none;
  }
}

TEST_F(CpuQuota, IsTheLeastOfNestedGroups) {
  mount("/", "v2", "cgroup2 cgroup2 rw");
  write("cgroup", "0::/pods/pod:1/job\n");
  write("v2/pods/cpu.max", "800000 100000\n");
  write("v2/pods/pod:1/cpu.max", "300000 100000\n");
  write("v2/pods/pod:1/job/cpu.max", "max 100000\n");
  write("v2/pods/neighbour/cpu.max", "100000 100000\n");
  EXPECT_EQ(quota(), 3);
  write("v2/pods/pod:1/job/cpu.max", "200000 100000\n");
  EXPECT_EQ(quota(), 2);
}

TEST_F(CpuQuota, ComesFromTheCpuControllerInVersion1) {
  mount("/", "cpuset", "cgroup cgroup rw,cpuset");
  mount("/", "cpu", "cgroup cgroup rw,cpu,cpuacct");
  mount("/", "unified", "cgroup2 cgroup2 rw");
  write("cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/jobs/mine\n0::/other\n");
  limit_in_version_1("cpuset", "100000");
  limit_in_version_1("cpu/other", "100000");
  limit_in_version_1("cpu/jobs/mine", "-1");
  EXPECT_EQ(quota(), std::nullopt);
  limit_in_version_1("cpu/jobs", "400000");
  EXPECT_EQ(quota(), 4);
}

TEST_F(CpuQuota, IsFoundInAContainerThatSeesOnlyItsOwnGroups) {
  mount("/docker/abc", "cpu", "cgroup cgroup ro,cpu");
  limit_in_version_1("cpu", "600000");
  limit_in_version_1("cpu/job", "200000");
  write("cgroup", "4:cpu:/docker/abc\n");
  EXPECT_EQ(quota(), 6);
  write("cgroup", "4:cpu:/docker/abc/job\n");
  EXPECT_EQ(quota(), 2);
  write("cgroup", "4:cpu:/docker/abcd\n");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(ContainerMemory, IsTheLeastOfNestedGroups) {
  mount("/", "v2", "cgroup2 cgroup2 rw");
  write("cgroup", "0::/pods/job\n");
  write("v2/pods/job/memory.max", "max\n");
  EXPECT_EQ(detail::read_memory_limit(folder), std::nullopt);
  write("v2/pods/memory.max", "8589934592\n");
  EXPECT_EQ(detail::read_memory_limit(folder), 8589934592U);
  write("v2/pods/job/memory.max", "4294967296\n");
  EXPECT_EQ(detail::read_memory_limit(folder), 4294967296U);
}

TEST_F(ContainerMemory, ComesFromTheMemoryControllerInVersion1) {
  mount("/", "cpu", "cgroup cgroup rw,cpu,cpuacct");
  mount("/", "memory", "cgroup cgroup rw,memory");
  write("cgroup", "5:memory:/job\n4:cpu,cpuacct:/other\n");
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("memory/other/memory.limit_in_bytes", "1048576\n");
  write("memory/job/memory.limit_in_bytes", "4294967296\n");
  EXPECT_EQ(detail::read_memory_limit(folder), 4294967296U);
}

TEST_F(CpuQuota, IsAbsentWithoutControlGroups) { EXPECT_EQ(quota(), std::nullopt); }

TEST_F(CpuQuota, BoundsOnlyTheDefaultNumberOfThreads) {
  const auto threads = [](int wanted, std::optional<int> cores) { return detail::Executor(wanted, cores).threads(); };
  EXPECT_EQ(threads(0, 1), 1);
  EXPECT_EQ(threads(0, 100'000), threads(0, std::nullopt));
  EXPECT_EQ(threads(2, 1), threads(2, std::nullopt));
}

}  // namespace
}  // namespace throng::test
