# Shared by the scripts and .ci. It prints only to standard error, which keeps --json output clean.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/cores.sh
source "$root/scripts/cores.sh"
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# One job for each core that a CPU quota leaves, unless the user has chosen.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores /proc/self)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

# Configures build/release with the given CMake options.
configure_release() {
  cmake -S "$root" --preset release --log-level=WARNING "$@" >/dev/null
}

# Sets `mpirun` to the words that make Open MPI start $1 ranks on this machine alone, however few cores it has.
local_mpirun() {
  local crowded=$(($1 > $(cores /proc/self)))
  # shellcheck disable=SC2034,SC2054 # It is for the caller, and the comma is Open MPI's.
  mpirun=(mpirun --quiet --allow-run-as-root --oversubscribe --bind-to none --host "localhost:$1" -n "$1"
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle "$crowded")
}
