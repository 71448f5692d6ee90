#!/usr/bin/env bash
# Installs what the checks need.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# micromamba and apt each keep only one core busy.
{
  from_conda "$conda_tools" ruff mypy
  from_conda "$newest" --file environment.yml
  install_python
  python_version=$("$python_environment/bin/python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  from_conda "$clean_python" "python=$python_version" pip "${python_needs[@]}" pytest mypy
} &
conda=$!

install_missing "${build_needs[@]}" "${test_needs[@]}" "${viewer_needs[@]}" "${mpi_needs[@]}" \
  git=git ccache=ccache "libmimalloc2.0=$mimalloc" procps=pgrep \
  shellcheck=shellcheck xvfb=xvfb-run xauth=xauth xdotool=xdotool x11-utils=xprop netpbm=pngtopnm \
  "python3=$python" python3-vtk9=pvtkpython python3-matplotlib=/usr/lib/python3/dist-packages/matplotlib/pyplot.py \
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

wait "$conda"
