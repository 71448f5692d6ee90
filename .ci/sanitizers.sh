#!/usr/bin/env bash
# The tests under AddressSanitizer and UndefinedBehaviorSanitizer, and a short run of each fuzzer.
# This build takes the newest version of each library.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# It compiles sooner with less inlining, and with traps for UBSan's pointer checks. A trap shows only its stack;
# the preset alone gives the message too.
flags="-O1 -g1 -Qunused-arguments -mllvm -inline-threshold=75"
flags+=" -fsanitize-trap=null,alignment,object-size,pointer-overflow"
export ASAN_OPTIONS=handle_sigill=1:external_symbolizer_path=/usr/bin/addr2line

# The wide kernels share their source, so one will do. conda-forge's libraries need its C++ library too.
cmake --preset asan -DCMAKE_CXX_COMPILER="$clang" -DCMAKE_CXX_FLAGS_DEBUG="$flags" -DTHRONG_SKIP_ISAS="sse2;avx512" \
  -DCMAKE_PREFIX_PATH="$newest" -DCMAKE_EXE_LINKER_FLAGS="-L$newest/lib -Wl,-rpath,$newest/lib" \
  -DTHRONG_PEERS=OFF -DTHRONG_VIEWER=OFF -DTHRONG_FUZZ=ON >/dev/null
expect_newest_libraries build/asan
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
