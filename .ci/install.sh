#!/usr/bin/env bash
# Installs what the checks need.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_missing "${build_needs[@]}" "${test_needs[@]}" "${viewer_needs[@]}" git=git ccache=ccache \
  shellcheck=shellcheck xvfb=xvfb-run xauth=xauth xdotool=xdotool x11-utils=xprop netpbm=pngtopnm \
  "python3=$python" python3-vtk9=pvtkpython \
  clang-19=clang++-19 libclang-rt-19-dev=/usr/lib/llvm-19/lib/clang/19/include/sanitizer/asan_interface.h \
  clang-format-19=clang-format-19 clang-tidy-19=clang-tidy-19 qemu-user=qemu-aarch64 \
  g++-aarch64-linux-gnu=aarch64-linux-gnu-g++

# Unpacks the Arm builds of these -dev packages, and of their shared libraries, into the sysroot. apt keeps its lists
# for them under build/, so the system stays as it is.
unpack_for_arm() (
  local folder=${arm_sysroot%/*} libraries package
  [[ $(cat "$folder/unpacked" 2>/dev/null) != "$*" ]] || exit 0
  echo "Unpacking for Arm: $*"
  rm -rf "$folder" && mkdir -p "$folder/lists/partial" && cd "$folder"
  local arm=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$folder/lists"
    -o Dir::Cache="$folder")
  apt-get -qq "${arm[@]}" update
  mapfile -t libraries < <(apt-cache "${arm[@]}" depends "${@/%/:arm64}" | grep -oP '^  Depends: \Klib(?!c6)[^:]+')
  apt-get -qq "${arm[@]}" download "${@/%/:arm64}" "${libraries[@]/%/:arm64}"
  for package in *.deb; do dpkg -x "$package" "$arm_sysroot"; done
  echo "$*" >unpacked
)
unpack_for_arm libqhull-dev libicu-dev libpugixml-dev nettle-dev

from_conda=()
[[ -d $conda_tools/include/xsimd ]] || from_conda+=(xsimd=14)
[[ -z $(files '*.py') || -x $conda_tools/bin/mypy ]] || from_conda=(xsimd=14 ruff mypy)
if ((${#from_conda[@]} > 0)); then
  has micromamba || fail "Please install micromamba, which fetches from conda-forge: ${from_conda[*]}"
  echo "Installing from conda-forge: ${from_conda[*]}"
  micromamba create --quiet --yes --prefix "$conda_tools" --channel conda-forge "${from_conda[@]}"
fi
