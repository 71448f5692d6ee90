cmake_minimum_required(VERSION 3.22)
project(throng VERSION 0.1.0 DESCRIPTION "A rigid-body contact engine for large crowds" LANGUAGES CXX)

option(THRONG_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(THRONG_ASSERTIONS "Check the engine's invariants at run time" OFF)
option(THRONG_STD_THREADS "Use std::thread in place of oneTBB, as ThreadSanitizer needs" OFF)
option(THRONG_UNITY_BUILD "Compile the sources of each target as one, which is quicker from scratch" ON)
option(THRONG_FUZZ "Build the fuzzers with the tests, which needs Clang" OFF)
option(THRONG_PYTHON "Build the Python module, as pip does" OFF)
option(THRONG_MPI "Build throng::mpi and throng-mpi if MPI is found" ON)
option(THRONG_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_REQUIRE_GEOMETRY "Fail if Qhull, ICU or tinyobjloader is missing" ${PROJECT_IS_TOP_LEVEL})
set(THRONG_SKIP_ISAS "" CACHE STRING "Instruction sets to leave out for a quicker build, such as sse2;avx512")
set(THRONG_KERNEL_OPTIONS "" CACHE STRING "More compiler options for the kernels alone")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Only what <throng/export.hpp> marks leaves a library.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(BUILD_SHARED_LIBS)
  add_compile_definitions(THRONG_SHARED)
endif()

# A parent project that names no kind of build still wants a fast engine.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")

# A fused or reordered sum rounds differently, and every instruction set must give the same bits. These undo a
# parent's -ffast-math and -march; the wide kernels then ask for what they need. Link-time optimisation would mix
# code of different instruction sets.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_compile_options(-mno-avx)
endif()

add_compile_definitions(THRONG_ASSERTIONS=$<BOOL:${THRONG_ASSERTIONS}>)

if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${THRONG_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# Most of a compiler's time goes into headers, which this reads once. So names must be unique within a target.
set(CMAKE_UNITY_BUILD ${THRONG_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(THRONG_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-subobject-linkage) # GCC takes each source for a header.
endif()

add_library(throng)
add_library(throng::throng ALIAS throng)
target_compile_features(throng PUBLIC cxx_std_20)
target_include_directories(throng PRIVATE ${PROJECT_SOURCE_DIR})

set(THRONG_PUBLIC_INCLUDES core/include kernels/include solver/include)
list(TRANSFORM THRONG_PUBLIC_INCLUDES PREPEND ${PROJECT_SOURCE_DIR}/)
target_include_directories(throng PUBLIC "$<BUILD_INTERFACE:${THRONG_PUBLIC_INCLUDES}>")

include(throng-dependencies.cmake)
target_link_libraries(throng PRIVATE ${threads_library})

# fmt is used as a header, so nothing links it.
include_directories(SYSTEM ${FMT_INCLUDE_DIR})
add_compile_definitions(FMT_HEADER_ONLY)

add_subdirectory(core)
add_subdirectory(soa)
add_subdirectory(kernels)
add_subdirectory(solver)
add_subdirectory(solver/geometry)
set(extra_libraries geometry)
if(lacking_for_io)
  list(JOIN lacking_for_io ", " lacking_for_io)
  message(STATUS "throng: there is no throng::io; for that, install ${lacking_for_io}")
else()
  add_subdirectory(solver/io)
  list(APPEND extra_libraries io)
endif()
if(has_mpi AND TARGET throng_io)
  add_subdirectory(solver/mpi)
  list(APPEND extra_libraries mpi)
endif()

list(TRANSFORM extra_libraries PREPEND throng_ OUTPUT_VARIABLE libraries)
list(APPEND libraries throng)
set_target_properties(${libraries} PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
  if(THRONG_PYTHON)
    add_subdirectory(solver/python)
  endif()
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(THRONG_INSTALL)
  include(throng-install.cmake)
endif()
