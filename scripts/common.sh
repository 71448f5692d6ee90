# Shared by scripts/run, scripts/test and .ci. It prints only to standard error, which keeps --json output clean.
# shellcheck shell=bash disable=SC2034 # The lists of needs are for the scripts that source this one.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/cores.sh
source "$root/scripts/cores.sh"

# One job for each core that a CPU quota leaves, unless the user has chosen.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores /proc/self)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

# Each need is a Debian package and the sign that it is there: a program or a header.
build_needs=(
  "g++=${CXX:-c++}"
  cmake=cmake
  ninja-build=ninja
  libxsimd-dev=xsimd/xsimd.hpp
  libtbb-dev=oneapi/tbb.h
  libeigen3-dev=eigen3/Eigen/src/Core/Matrix.h
  libxxhash-dev=xxhash.h
  libfmt-dev=fmt/format.h
  libqhull-dev=libqhull_r/libqhull_r.h
  libtinyobjloader-dev=tiny_obj_loader.h
  libicu-dev=unicode/ucnv.h
  libpugixml-dev=pugixml.hpp
  nettle-dev=nettle/base64.h
  libcli11-dev=CLI/CLI.hpp
  nlohmann-json3-dev=nlohmann/json.hpp
  libbenchmark-dev=benchmark/benchmark.h
)
viewer_needs=(
  pkgconf=pkg-config
  libglfw3-dev=GLFW/glfw3.h
  libgl-dev=GL/glcorearb.h
  libimgui-dev=imgui/imgui.h
  libpng-dev=png.h
)
test_needs=(
  libgtest-dev=gtest/gtest.h
  libgmock-dev=gmock/gmock.h
)

has() {
  if [[ $1 == *.h || $1 == *.hpp ]]; then
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | ${CXX:-c++} -x c++ -E - &>/dev/null
  else
    command -v "${1%% *}" &>/dev/null
  fi
}

# Prints the packages of those needs that are not met.
missing() {
  local need
  for need in "$@"; do
    has "${need#*=}" || printf '%s ' "${need%%=*}"
  done
}

install_missing() {
  local packages as_root=()
  read -ra packages <<<"$(missing "$@")"
  ((${#packages[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)

  if ! has apt-get || ! has "${as_root[0]:-apt-get}"; then
    echo "Please install these packages, given by their Debian names: ${packages[*]}" >&2
    has "${CXX:-c++}" && has cmake && has ninja || exit 1
    echo "Trying without them, in case CMake finds them elsewhere." >&2
    return 0
  fi
  echo "Installing with apt: ${packages[*]}" >&2
  "${as_root[@]}" apt-get -qq update >&2 || echo "apt-get update failed, so its old lists are used." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${packages[@]}" >&2
}

# Configures build/release with the given CMake options.
configure_release() {
  cmake -S "$root" --preset release --log-level=WARNING "$@" >/dev/null
}
