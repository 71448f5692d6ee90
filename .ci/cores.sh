#!/usr/bin/env bash
# The scripts count cores within a CPU quota. The control groups here are plain files, on a made-up machine of 64 cores.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
nproc() { echo 64; }

# expect_cores COUNT CGROUP_LINE...
expect_cores() {
  printf '%s\n' "${@:2}" >cgroup
  [[ $(cores "$work") == "$1" ]] || fail "In ${*:2}, the scripts count $(cores "$work") cores, not $1."
}

mkdir -p v2/{pod/{job,small},large} v1/job
cat >mountinfo <<END
36 27 0:32 / $work/v2 rw shared:9 - cgroup2 cgroup2 rw
37 27 0:33 /docker/abc $work/v1 rw - cgroup cgroup rw,cpu,cpuacct
END
echo 250000 100000 >v2/pod/cpu.max
echo max 100000 >v2/pod/job/cpu.max
echo 5000 100000 >v2/pod/small/cpu.max
echo 9000000 100000 >v2/large/cpu.max
echo 100000 | tee v1/{,job/}cpu.cfs_period_us >/dev/null
echo 1200000 >v1/cpu.cfs_quota_us
echo -1 >v1/job/cpu.cfs_quota_us

expect_cores 64 0::/
expect_cores 64 0::/large
expect_cores 3 0::/pod/job
expect_cores 1 0::/pod/small
expect_cores 12 5:cpuset:/pod 4:cpu,cpuacct:/docker/abc/job 0::/
expect_cores 64 4:cpu,cpuacct:/docker/abcd 0::/
echo 200000 >v1/job/cpu.cfs_quota_us
expect_cores 2 4:cpu,cpuacct:/docker/abc/job 0::/
echo "The scripts keep to a CPU quota"
