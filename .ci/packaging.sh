#!/usr/bin/env bash
# Builds and runs the README's first C++ program outside the checkout, as a user's project: once on an install, and
# once through FetchContent, which takes the last commit.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r tests/packaging "$outside/project"
awk '/^```cpp$/ {inside = 1; next} inside && /^```$/ {exit} inside' README.md >"$outside/project/readme.cpp"
awk '/^```c\+\+$/ {inside = 1; next} inside && /^```$/ {exit} inside' docs/clusters.md >"$outside/project/shared_hash.cpp"
cmake --install build/release --prefix "$outside/prefix" >/dev/null
fetch=(-DTHRONG_URL="file://$root" -DTHRONG_COMMIT="$(git rev-parse HEAD)")
cd "$outside"

# Configures and builds the project in the folder $1, where the packages in the list $2 cannot be found.
build_without() {
  local folder=$1 package options=(-U 'CMAKE_DISABLE_FIND_PACKAGE_*' "${@:3}")
  for package in $2; do options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
  cmake -S project -B "$folder" --no-warn-unused-cli "${options[@]}" >/dev/null
  cmake --build "$folder"
}

expected=$(prefix/bin/throng run project/scene.json --steps 120 --json | hash_in_report)
expect_same_state() {
  [[ $("$1/final_hash" project/scene.json 120) == "$expected" ]] || fail "The $1 library changes the bits."
}

build_without installed "xsimd Eigen3 nlohmann_json CLI11 GTest" -DCMAKE_PREFIX_PATH="$outside/prefix" \
  -DTHRONG_COMPONENTS="COMPONENTS;geometry;io;mpi"
installed/readme
installed/rocks project/wedge.obj
expect_same_state installed

# link_with_pkg_config MODULE PROGRAM. examples.sh compiles and links with the module throng-io.
link_with_pkg_config() {
  local flags
  read -ra flags <<<"$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --libs "$1")"
  ${CXX:-c++} "installed/CMakeFiles/$2.dir/$2.cpp.o" -o "$2" "${flags[@]}"
}
link_with_pkg_config throng readme
./readme
link_with_pkg_config throng-geometry rocks
./rocks project/wedge.obj
CXX=mpicxx link_with_pkg_config throng-mpi shared_hash

expected_awake=$(prefix/bin/throng run project/scene.json --steps 120 --no-sleep --json | hash_in_report)
local_mpirun 2
[[ $("${mpirun[@]}" installed/shared_hash project/scene.json) == "$expected_awake" ]] ||
  fail "The installed throng::mpi changes the bits."
[[ -x prefix/bin/throng-mpi ]] || fail "throng-mpi is not installed."
[[ $(ldd prefix/bin/throng) != *libmpi* ]] || fail "throng links MPI."

# A user's shared library that holds all of the static ones.
${CXX:-c++} -shared -o libuser.so -Wl,--whole-archive prefix/lib/libthrong*.a -Wl,--no-whole-archive
check_exports "$outside/libuser.so"

# Configures the project with the arguments $1 of find_package, where throng::io lacks a library that it links.
find_without_io() {
  cmake -S project -B components -DCMAKE_PREFIX_PATH="$outside/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_pugixml=ON \
    -DTHRONG_COMPONENTS="$1" 2>&1 | tr -s ' \n' ' '
}
# expect_not_found COMPONENT REASON
expect_not_found() {
  local said
  ! said=$(find_without_io "COMPONENTS;$1") || fail "find_package finds the component $1, which is not there."
  [[ $said == *"Reason given by package: $2"* ]] || fail "For the component $1, find_package says: $said"
}
find_without_io "COMPONENTS;geometry;OPTIONAL_COMPONENTS;io" >/dev/null || fail "An optional component is demanded."
expect_not_found io "there is no throng::io; for that, install libpugixml-dev"
expect_not_found joints "this install has no component joints"

# Those who have no MPI get the rest of an install that has throng::mpi.
without_mpi=(-DCMAKE_DISABLE_FIND_PACKAGE_pugixml=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)
cmake -S project -B components "${without_mpi[@]}" -DTHRONG_COMPONENTS= >/dev/null || fail "find_package needs MPI."

# A parent with no build type and reckless flags must get an optimised engine that gives the same bits.
build_without fetched "nlohmann_json CLI11 GTest benchmark" "${fetch[@]}" -DTHRONG_SKIP_ISAS="sse2;avx2;avx512" \
  -DCMAKE_CXX_COMPILER="$clang" -DCMAKE_CXX_FLAGS="-ffast-math -march=native" -DBUILD_SHARED_LIBS=ON \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DTHRONG_MPI=OFF
fetched/readme
fetched/rocks project/wedge.obj
grep '"command".*throng\.dir' fetched/compile_commands.json >commands
! grep -qv -e ' -O3 ' commands || fail "The engine is not optimised in a parent with no build type."
build_without fetched "CLI11 GTest benchmark"
expect_same_state fetched
mapfile -t libraries < <(find "$outside/fetched" -name 'libthrong*.so')
check_exports --private "${libraries[@]}"
programs=$(find fetched/_deps/throng-build -type f -executable -not -name '*.so.*')
[[ -z $programs ]] || fail "As a subproject, throng built programs: $programs"
