# What the checks share. Each runs in the root of the repository, and builds under build/.
# shellcheck shell=bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$root"

# mimalloc saves each compiler a tenth of its time. ccache is for the wheel, and for those who run the checks again.
mimalloc=/usr/lib/x86_64-linux-gnu/libmimalloc.so.2
export CMAKE_CXX_COMPILER_LAUNCHER="env;LD_PRELOAD=$mimalloc;MIMALLOC_LARGE_OS_PAGES=1;ccache"
export CCACHE_DIR=${CCACHE_DIR:-$root/build/ccache}
export CCACHE_BASEDIR=$root # So that one build folder can use what another has compiled.
export CCACHE_DEPEND=1 # A miss then runs the preprocessor once, and not twice.
export CMAKE_GENERATOR=Ninja

# A second compiler must give the same bits too, and this one is the quicker by far under a sanitizer.
export clang=clang++-19

# Huge pages speed up Clang's tools.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
# GCC saves nearly a tenth if it collects no garbage below 3 GiB. The builds with Clang set their own flags.
export CXXFLAGS=--param=ggc-min-heapsize=3145728

export python=/usr/bin/python3 # Debian's own, which sees its packages.
export conda_tools=$root/build/conda
export newest=$root/build/environment # What environment.yml gives: the newest version of each library.
export clean_python=$root/build/clean_python # It has what a user of the wheel has, and the tests' tools.
export arm_sysroot=$root/build/arm64/sysroot
release_command=$root/build/release/bin/throng

# shellcheck disable=SC2034 # python.sh checks their types, and format.sh those of the others.
programs_that_import_throng=('docs/examples/python/*.py' scripts/python_speed.py)

fail() {
  echo "$*" >&2
  exit 1
}

# The files in the repository that match the patterns, and new ones that would be.
files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

# Configures build/NAME like the release preset, with more options.
configure() {
  local name=$1
  shift
  configure_release -B "build/$name" -DTHRONG_WARNINGS_AS_ERRORS=ON -DTHRONG_PEERS=OFF "$@"
}

# Fails if the build in the folder $1 found one of throng's dependencies outside conda-forge's environment.
# CMake also looks for stb and for parts of OpenGL that such a build does not use.
expect_newest_libraries() {
  ! grep -E '^\w+_(DIR|LIBRARY\w*):(FILE)?PATH=/usr/' "$1/CMakeCache.txt" | grep -vE '^(STB|OPENGL)_' ||
    fail "$1 takes these from the system. If it is an old build, remove it."
}

# check_exports [--private] LIBRARY... by their full paths.
check_exports() (
  cd "$root"
  "$python" -B .ci/check_exports.py "$@"
)

# The words in one list of `throng info`.
listed_in_info() {
  "$release_command" info --json | grep -oP "\"$1\":\\[\\K[^]]+" | tr '",' ' '
}

hash_in_report() {
  grep -oP '"hash":"\K[0-9a-f]+'
}

# The state hash that the release build reaches in each run, by the run's arguments.
declare -A expected_hashes=()

find_expected_hashes() {
  local run runs=() scene method options
  runs+=({mixed,gas,pyramids}" --bodies 300 --steps 80" {terrain,drum,particles,rocks}" --bodies 60 --steps 60")
  runs+=({ragdolls,net,bridge}" --bodies 30 --steps 40")
  for method in $(listed_in_info methods); do
    runs+=("mixed --bodies 10 --steps 50 --method $method")
  done
  # Crowds of three tiles. The fall is slow to emulate, so they start from a checkpoint. After it, the bodies of a pile
  # touch in one group that is larger than a tile, so contacts must cross tiles.
  mkdir -p build/crowds
  for scene in mixed rocks drum gas; do
    "$release_command" run "$scene" --bodies 2200 --steps 150 --save "build/crowds/$scene.throng" >/dev/null
    runs+=("build/crowds/$scene.throng --steps 4")
  done
  for run in "${runs[@]}"; do
    read -ra options <<<"$run --json"
    expected_hashes[$run]=$("$release_command" run "${options[@]}" --isa scalar --threads 1 | hash_in_report)
  done
}

# Fails unless the command given, which ends in `throng run` and options, reaches the states of the release build.
expect_same_bits() {
  local run options found
  ((${#expected_hashes[@]} > 0)) || find_expected_hashes
  for run in "${!expected_hashes[@]}"; do
    read -ra options <<<"$run --json"
    found=$("$@" "${options[@]}" | hash_in_report)
    [[ $found == "${expected_hashes[$run]}" ]] || fail "$run ends as $found, not ${expected_hashes[$run]}, with: $*"
  done
  echo "same bits: $*"
}
