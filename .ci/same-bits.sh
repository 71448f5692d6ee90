#!/usr/bin/env bash
# The same states on each instruction set here, and on a CPU without AVX.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

for isa in $(listed_in_info isas); do
  expect_same_bits "$release_command" run --isa "$isa"
done

old_cpu=(qemu-x86_64 -cpu Nehalem "$release_command")
expect_same_bits "${old_cpu[@]}" run
status=0
message=$("${old_cpu[@]}" run gas --isa avx2 2>&1) || status=$?
[[ $status == 2 && $message == *"avx2 is not available"* ]] || fail "Without AVX2, --isa avx2 gave $status: $message"
