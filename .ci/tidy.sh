#!/usr/bin/env bash
# clang-tidy on every source, or on those given. Kernels are read as AVX-512, and the lane layer as scalar too.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=build/tidy
rm -rf "$work" && mkdir -p "$work"

read -ra flags <<<"$(pkg-config --cflags eigen3 imgui mpi-c | sed 's/-I/-isystem/g')"
flags+=(-isystem/usr/include/imgui/backends)
flags+=(-std=c++20 -fno-caret-diagnostics -I"$root" -I"$root"/{core,kernels,solver,solver/{io,geometry,mpi}}/include
  -DOMPI_SKIP_MPICXX -DTHRONG_HAS_{SCALAR,AVX512,BENCHMARKS} -DTHRONG_{VERSION,TEST_DATA,COMMAND}'=""' -DTHRONG_STD_THREADS=0 -DTHRONG_ASSERTIONS=1
  -DEIGEN_DONT_VECTORIZE -DFMT_HEADER_ONLY -DGL_GLEXT_PROTOTYPES -DGLFW_INCLUDE_NONE -DTHRONG_MIN_TIME_HAS_UNIT=1)
flags+=(-isystem "$python_environment"/include/python3.* -isystem "$python_environment"/lib/python3.??/site-packages/nanobind/include)
avx512=(-DTHRONG_TARGET=avx512 -DTHRONG_LANES=16 -mbmi -mpopcnt -mavx512{f,cd,dq,vl})

jobs=()
# job FILE FLAG...
job() {
  local folder=$work/${#jobs[@]}
  mkdir "$folder"
  printf '%s\n' "${@:2}" "${flags[@]}" >"$folder/compile_flags.txt"
  jobs+=("-p $folder $1")
}

# unit NAME PATHSPEC... Joins those sources that no unit has taken yet, since the time goes into walking the headers.
unit() {
  local source count=0
  for source in $(files "${@:2}" | grep '\.cpp$' | grep -vxFf "$work/taken"); do
    echo "$source" >>"$work/taken"
    echo "#define main entry_$((++count))"
    echo "#define LLVMFuzzerTestOneInput entry_$count"
    echo "#include \"$source\"  // NOLINT(bugprone-suspicious-include)"
    printf '#undef %s\n' main LLVMFuzzerTestOneInput
  done >"$work/$1.cpp"
}

if (($# > 0)); then
  for source in $(files "$@"); do job "$source" "${avx512[@]}"; done
else
  # The peers' drivers are left out, for want of their headers.
  files bench/peers/{box3d,bullet,jolt}.cpp >"$work/taken"
  unit stand_ins '*/thread_pool.cpp' '*/without_*' '*/not_built.cpp'
  unit python solver/python
  unit library core soa solver kernels/{dispatch/dispatch,public/public_kernels}.cpp
  unit lanes tests/core/lane_probe.cpp
  unit kernels kernels
  # The private names within each of these must differ.
  unit physics bench/validation tests/{support,physics} \
    tests/solver/{shapes,broad_phase,queries,narrow_phase,continuous,sleep,reports,methods,step,world}
  unit collision bench/peers tests/{kernels/collision,bench/peers}
  unit programs bench
  unit files tests/solver/{geometry,io,thrusters} tests/bench/{benchmarks,command,scenes} tests/{fuzz,packaging}
  unit other_tests '*.cpp'
  for name in library physics programs python files other_tests collision stand_ins; do job "$work/$name.cpp"; done
  job "$work/kernels.cpp" "${avx512[@]}"
  job "$work/lanes.cpp" "${avx512[@]}"
  job "$work/lanes.cpp" -DTHRONG_TARGET=scalar -DTHRONG_LANES=1
fi
printf '%s\n' "${jobs[@]}" | xargs -L 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" clang-tidy-19 --quiet --config-file=.clang-tidy
