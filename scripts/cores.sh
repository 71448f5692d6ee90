# How many jobs to run at once. solver/support/control_groups.cpp reads the control groups in the same way, and explains them.
# shellcheck shell=bash

# Prints, in cores, the quota of the group whose folder is $1, if it has one.
quota_of_group() {
  local quota period
  read -r quota period <<<"$(cat "$1"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | tr '\n' ' ')"
  [[ ! "$quota $period" =~ ^[1-9][0-9]*\ [1-9][0-9]*$ ]] || echo $(((quota + period - 1) / period))
}

# Prints the quotas of the groups that a process is within. $1 is its folder, such as /proc/self.
cpu_quotas() {
  local top_group folder rest controllers group
  while read -r _ _ _ top_group folder rest; do
    case "$rest," in
      *" - cgroup2 "*) controllers='' ;;
      *" - cgroup "*,cpu,*) controllers='([^:]*,)?cpu(,[^:]*)?' ;;
      *) continue ;;
    esac
    group=$(sed -En "/^[0-9]+:$controllers:/ {s/^[^:]*:[^:]*://p; q}" "$1/cgroup")/
    [[ $group == "${top_group%/}"/* && $group != /../* ]] || continue
    group=${group#"${top_group%/}"}
    while [[ $group == */* ]]; do
      group=${group%/*}
      quota_of_group "$folder$group"
    done
  done <"$1/mountinfo"
}

# The cores that the process whose folder is $1 may run on, or its least CPU quota if that is fewer.
cores() {
  { nproc && cpu_quotas "$1"; } | sort -n | sed -n 1p
}
