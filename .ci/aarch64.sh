#!/usr/bin/env bash
# The same states on 64-bit Arm, cross-built and emulated. install.sh has unpacked the Arm libraries that it links.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

libraries=$arm_sysroot/usr/lib/aarch64-linux-gnu
# With -Og it runs several times as fast as with -O0, and builds sooner too.
configure aarch64 -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-Og -DNDEBUG' \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -Dxsimd_ROOT="$(sed -n 's/^xsimd_DIR:PATH=//p' build/release/CMakeCache.txt)" \
  -DCMAKE_PREFIX_PATH="$arm_sysroot/usr" -DTHRONG_STD_THREADS=ON -DTHRONG_VIEWER=OFF -DBUILD_TESTING=OFF \
  -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON
cmake --build build/aarch64 --target throng_command
for isa in scalar neon; do
  expect_same_bits qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" build/aarch64/bin/throng run --isa "$isa"
done
