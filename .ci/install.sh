#!/usr/bin/env bash
# Installs what the checks need.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_missing "${build_needs[@]}" "${test_needs[@]}" "${viewer_needs[@]}" git=git ccache=ccache \
  shellcheck=shellcheck xvfb=xvfb-run xauth=xauth xdotool=xdotool netpbm=pngtopnm python3-vtk9=pvtkpython \
  clang-19=clang++-19 libclang-rt-19-dev=/usr/lib/llvm-19/lib/clang/19/include/sanitizer/asan_interface.h \
  clang-format-19=clang-format-19 clang-tidy-19=clang-tidy-19 qemu-user=qemu-aarch64 \
  g++-aarch64-linux-gnu=aarch64-linux-gnu-g++

from_conda=()
[[ -d $conda_tools/include/xsimd ]] || from_conda+=(xsimd=14)
[[ -z $(files '*.py') || -x $conda_tools/bin/mypy ]] || from_conda=(xsimd=14 ruff mypy)
if ((${#from_conda[@]} > 0)); then
  has micromamba || fail "Please install micromamba, which fetches from conda-forge: ${from_conda[*]}"
  echo "Installing from conda-forge: ${from_conda[*]}"
  micromamba create --quiet --yes --prefix "$conda_tools" --channel conda-forge "${from_conda[@]}"
fi
