# Each of these is written once and compiled for every instruction set.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(baseline_sources dispatch/dispatch.cpp public/public_kernels.cpp)
list(REMOVE_ITEM kernel_sources ${baseline_sources})

# A register's worth of vectors goes through memory in every call that is not inlined, and GCC's usual limits stop early.
set(deeply_inlined
  averaged/averaged.cpp bodies/integration.cpp broad_phase/broad_phase.cpp joints/joints.cpp joints/links.cpp
  methods/classic/classic.cpp
)
foreach(source IN LISTS deeply_inlined)
  if(NOT source IN_LIST kernel_sources)
    message(FATAL_ERROR "kernels/${source} has moved: name its new place here, or it loses its inlining and its speed")
  endif()
endforeach()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT THRONG_KERNEL_OPTIONS)
  set_source_files_properties(${deeply_inlined} PROPERTIES COMPILE_OPTIONS
    "-finline-limit=2000;--param=inline-unit-growth=1000;--param=large-function-growth=1000"
  )
endif()

# Gives `target` the flags under which core/target.hpp means the instruction set `isa`.
function(throng_compile_for_isa target isa)
  set(lanes_scalar 1)
  set(lanes_sse2 4)
  set(lanes_neon 4)
  set(lanes_avx2 8)
  set(lanes_avx512 16)
  set(flags_avx2 -mavx2 -mbmi -mpopcnt)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512vl -mprefer-vector-width=512)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags_avx512 -Wno-uninitialized -Wno-maybe-uninitialized) # GCC 12 warns inside its own headers.
    # Else it copies a struct of vectors in halves of registers, and each whole load of it then stalls.
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      list(APPEND flags_avx2 -mmove-max=256 -mstore-max=256)
    endif()
  endif()
  target_compile_definitions(${target} PRIVATE THRONG_TARGET=${isa} THRONG_LANES=${lanes_${isa}})
  # Optimised in every kind of build: a helper that is not inlined could be shared with a narrower target.
  target_compile_options(${target} PRIVATE ${flags_${isa}} -O3 ${THRONG_KERNEL_OPTIONS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${THRONG_PUBLIC_INCLUDES})
  target_link_libraries(${target} PRIVATE xsimd)
endfunction()

set(THRONG_ISAS scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND THRONG_ISAS sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  list(APPEND THRONG_ISAS neon)
endif()
list(REMOVE_ITEM THRONG_ISAS ${THRONG_SKIP_ISAS} "")
if(NOT scalar IN_LIST THRONG_ISAS)
  message(FATAL_ERROR "THRONG_SKIP_ISAS cannot hold scalar, which is the fallback on every CPU")
endif()
string(TOUPPER "${THRONG_ISAS}" THRONG_ISA_DEFINITIONS)
list(TRANSFORM THRONG_ISA_DEFINITIONS PREPEND THRONG_HAS_)
target_compile_definitions(throng PRIVATE ${THRONG_ISA_DEFINITIONS})
set(THRONG_ISAS ${THRONG_ISAS} PARENT_SCOPE)
set(THRONG_ISA_DEFINITIONS ${THRONG_ISA_DEFINITIONS} PARENT_SCOPE)

target_sources(throng PRIVATE ${baseline_sources})
foreach(isa IN LISTS THRONG_ISAS)
  add_library(throng_${isa} OBJECT ${kernel_sources})
  throng_compile_for_isa(throng_${isa} ${isa})
  target_sources(throng PRIVATE $<TARGET_OBJECTS:throng_${isa}>)
endforeach()
