#!/usr/bin/env bash
# Libraries that are too old, as Ubuntu 22.04's are, are named before anything is installed or compiled.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect_refusal TEXT... -- COMMAND...
expect_refusal() {
  local texts=() text message
  while [[ $1 != -- ]]; do texts+=("$1") && shift; done
  ! message=$("${@:2}" 2>&1) || fail "This should fail: ${*:2}"
  for text in "${texts[@]}"; do
    [[ $message == *"$text"* ]] || fail "There is no \"$text\" in: $message"
  done
}

# old_package NAME VERSION
old_package() {
  mkdir -p "$work/old/share/$1"
  touch "$work/old/share/$1/$1Config.cmake"
  echo "set(PACKAGE_VERSION $2)" >"$work/old/share/$1/$1ConfigVersion.cmake"
}
old_package xsimd 7.6.0
old_package nlohmann_json 3.10.5
old_package Eigen3 3.3.7
mkdir -p "$work/old/include/fmt"
echo '#define FMT_VERSION 80101' | tee "$work"/old/include/fmt/{core,format}.h >/dev/null
expect_refusal "libxsimd-dev 8.1 or later (found 7.6.0)" "nlohmann-json3-dev 3.11 or later (found 3.10.5)" \
  "libeigen3-dev 3.4 or later (found 3.3.7)" "libfmt-dev 9.1 or later (found 8.1.1)" environment.yml \
  -- cmake -S . -B "$work/build" -DCMAKE_PREFIX_PATH="$work/old"

# A machine whose compiler finds no header, and whose apt offers the versions in the folder `offers`, or else 9999.
mkdir "$work"/{bin,offers}
program() {
  printf '#!/bin/sh\n%s\n' "$2" >"$work/bin/$1"
  chmod +x "$work/bin/$1"
}
program c++ 'exit 1'
program sudo 'exec "$@"'
program apt-get "echo \"\$*\" >>$work/asked"
program apt-cache "echo '  Installed: (none)'; echo \"  Candidate: \$(cat $work/offers/\$2 2>/dev/null || echo 9999)\""
program cmake 'echo CMake was reached >&2; exit 1'
on_that_machine=(env -u CXX -u CONDA_PREFIX PATH="$work/bin:$PATH")

echo 7.6.0-2 >"$work/offers/libxsimd-dev"
echo 1:3.10.5-2 >"$work/offers/nlohmann-json3-dev"
for script in scripts/run scripts/test; do
  expect_refusal "libxsimd-dev: 7.6.0, not 8.1" "nlohmann-json3-dev: 3.10.5, not 3.11" environment.yml \
    -- "${on_that_machine[@]}" "$script"
done
! grep install "$work/asked" || fail "The scripts installed packages that cannot build throng."

rm "$work"/offers/*
expect_refusal "CMake was reached" -- "${on_that_machine[@]}" scripts/run
grep -q 'install.*libxsimd-dev' "$work/asked" || fail "The scripts did not install packages that are new enough."
echo "Old versions are refused at once"
