# What a build needs, and how to get it: from apt, or else from conda-forge.
# shellcheck shell=bash disable=SC2034,SC2154 # The lists are for the scripts that source this one, which set `root`.

# Each need is a Debian package and the sign that it is there: a program, a header, a library or a Python module.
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
mpi_needs=(
  openmpi-bin=mpirun
  libopenmpi-dev=mpi.h
)
test_needs=(
  libgtest-dev=gtest/gtest.h
  libgmock-dev=gmock/gmock.h
)
# throng-dependencies.cmake and environment.yml have the same.
declare -A oldest_versions=(
  [cmake]=3.22 [libxsimd-dev]=8.1 [libtbb-dev]=2021 [libeigen3-dev]=3.4 [libfmt-dev]=9.1 [nlohmann-json3-dev]=3.11
  [libcli11-dev]=2.1
)

# Whether an environment like that of environment.yml is active. It has a compiler of its own, which apt cannot serve.
in_conda_environment() {
  [[ -n ${CONDA_PREFIX:-} && -x $CONDA_PREFIX/bin/c++ && -d $CONDA_PREFIX/include/xsimd ]]
}

has() {
  local compiler=${CXX:-c++}
  [[ $1 != mpi.h ]] || compiler=mpicxx
  if [[ $1 == *.h || $1 == *.hpp ]]; then
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | $compiler -x c++ -E - &>/dev/null
  elif [[ $1 == *.py || $1 == *.so.* ]]; then
    [[ -f $1 ]]
  else
    command -v "${1%% *}" &>/dev/null
  fi
}

# Prints the packages of those needs that are not met.
missing() {
  local need
  ! in_conda_environment || return 0
  for need in "$@"; do
    has "${need#*=}" || printf '%s ' "${need%%=*}"
  done
}

# Prints a line for each need that apt would meet, or has met, with too old a version.
too_old_in_apt() {
  local need package oldest policy version
  for need in "$@"; do
    package=${need%%=*}
    oldest=${oldest_versions[$package]:-}
    [[ -n $oldest ]] || continue
    policy=$(LC_ALL=C apt-cache policy "$package")
    # The user has a copy from elsewhere, which CMake will judge.
    if [[ $policy != *"Installed: "[0-9]* ]] && has "${need#*=}"; then continue; fi
    version=$(sed -En 's/^ *Candidate: ([0-9]+:)?([0-9][0-9.]*).*/\2/p' <<<"$policy")
    dpkg --compare-versions "$version" ge "$oldest" || echo "  $package: ${version:-none}, not $oldest or later"
  done
}

name_conda_environment() {
  cat <<END
On any Linux, conda-forge has all that throng needs. With micromamba, in the root of the checkout:
  micromamba create --file environment.yml
  micromamba run --name throng scripts/run
END
}

install_missing() {
  local packages too_old as_root=()
  read -ra packages <<<"$(missing "$@")"
  ((${#packages[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)

  if ! has apt-get || ! has "${as_root[0]:-apt-get}"; then
    echo "Please install these packages, given by their Debian names: ${packages[*]}"
    name_conda_environment
    has "${CXX:-c++}" && has cmake && has ninja || exit 1
    echo "Trying without them, in case CMake finds them elsewhere."
    return 0
  fi
  echo "Asking apt for: ${packages[*]}"
  "${as_root[@]}" apt-get -qq update || echo "apt-get update failed, so its old lists are used."
  too_old=$(too_old_in_apt "$@")
  if [[ -n $too_old ]]; then
    printf '%s\n' "Nothing was installed, since apt's versions of these are too old:" "$too_old"
    name_conda_environment
    exit 1
  fi
  echo "Installing with apt: ${packages[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${packages[@]}"
} >&2

# from_conda PREFIX ARGUMENT... Makes the environment again whenever environment.yml or the arguments have changed.
from_conda() {
  local wanted
  wanted=$(echo "${*:2}" | cat - "$root/environment.yml")
  [[ $(cat "$1/wanted" 2>/dev/null) != "$wanted" ]] || return 0
  has micromamba || { echo "Please install micromamba, which fetches from conda-forge: ${*:2}" && exit 1; }
  echo "Installing from conda-forge: ${*:2}"
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
  echo "$wanted" >"$1/wanted"
} >&2

# What the package and its examples import, by conda-forge's names.
python_needs=(numpy pandas matplotlib-base pillow)
python_environment=$root/build/python

install_python() {
  from_conda "$python_environment" python pip nanobind scikit-build-core "${python_needs[@]}"
}
