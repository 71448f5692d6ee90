#!/usr/bin/env bash
# The tests under AddressSanitizer and UndefinedBehaviorSanitizer, and a short run of each fuzzer.
# This is also the build against xsimd 14.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The wide kernels share their source, so one will do.
cmake --preset asan -DCMAKE_CXX_COMPILER="$clang" -Dxsimd_ROOT="$conda_tools" -DTHRONG_SKIP_ISAS="sse2;avx512" \
  -DTHRONG_PEERS=OFF -DTHRONG_VIEWER=OFF -DTHRONG_FUZZ=ON >/dev/null
grep -q "$conda_tools/include" build/asan/compile_commands.json || fail "The build did not find xsimd 14."
cmake --build --preset asan
ctest --preset asan
expect_same_bits build/asan/bin/throng run

# fuzz NAME RUNS SEED_FILE... Its corpus starts afresh, so that runs are alike.
fuzz() {
  local name=$1 count=$2 corpus=build/asan/corpus/$1
  shift 2
  rm -rf "$corpus" && mkdir -p "$corpus" && cp "$@" "$corpus"
  "build/asan/tests/fuzz/${name}_fuzzer" -seed=1 -runs="$count" -timeout=60 -artifact_prefix="$corpus-" "$corpus" \
    2>"$corpus.log" || { tail -n 60 "$corpus.log" && fail "${name}_fuzzer found a fault."; }
  echo "${name}_fuzzer: $(tail -n 1 "$corpus.log")"
}
fuzz table 1500 tests/fuzz/seeds/table/*
fuzz scene 3000 tests/fuzz/seeds/scene/*
fuzz mesh 3000 tests/fuzz/seeds/mesh/*
fuzz checkpoint 1000 tests/data/*.throng

# Only the lane layer names xsimd.
configure xsimd14 -Dxsimd_ROOT="$conda_tools"
cmake --build build/xsimd14 --target lane_probe_sse2 lane_probe_avx512
