#!/usr/bin/env bash
# The command and the viewer as environment.yml builds them, with its own compiler and CMake. sanitizers.sh runs the
# tests with its libraries. This is also the build of the programs beside shared libraries.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

if [[ ${1:-} == --inside ]]; then
  in_conda_environment || fail "The scripts do not recognise the environment."
  # It runs little, so only its kernels are optimised, as they are in any build.
  configure newest -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-DNDEBUG \
    -DBUILD_SHARED_LIBS=ON -DTHRONG_SKIP_ISAS="sse2;avx2;avx512"
  cmake --build build/newest --target throng_command throng_view throng_io
  # Only the lane layer names xsimd.
  configure lanes
  cmake --build build/lanes --target lane_probe_sse2 lane_probe_avx512
  exit
fi

micromamba run --prefix "$newest" bash .ci/newest.sh --inside
expect_newest_libraries build/newest
check_exports --private "$root"/build/newest/{,solver/*/}libthrong*.so
expect_same_bits build/newest/bin/throng run
bash .ci/viewer.sh build/newest
