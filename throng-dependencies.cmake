# Finds what the build needs, and names all that is missing or too old before anything is compiled.
# scripts/packages.sh and environment.yml have the same oldest versions.
include(${CMAKE_CURRENT_LIST_DIR}/throng-libraries.cmake)

# Libraries must all come from the system or all from a conda environment, whichever the compiler is of. CMake would take
# some from each, and a Python environment on PATH often has ICU and Qhull. What the user names still comes first.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH compiler_prefix)
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST named_prefixes)
if(PROJECT_IS_TOP_LEVEL AND IS_DIRECTORY ${compiler_prefix}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${named_prefixes} ${compiler_prefix})
elseif(THRONG_PYTHON)
  list(APPEND CMAKE_PREFIX_PATH ${named_prefixes} ${CMAKE_SYSTEM_PREFIX_PATH})
endif()

# Adds a Debian package to the list named `names` unless `version` is at least `oldest`. find_package cannot do this,
# since the version files of xsimd and Eigen reject every other major version.
function(throng_check_version names package oldest version)
  if(NOT version)
    list(APPEND ${names} "${package} ${oldest} or later")
  elseif(version VERSION_LESS oldest)
    list(APPEND ${names} "${package} ${oldest} or later (found ${version})")
  endif()
  set(${names} "${${names}}" PARENT_SCOPE)
endfunction()

# fmt writes 9.1.0 as 90100, in one of two headers. Its CMake package would ask a cross build for the library too.
function(throng_read_fmt_version version)
  file(GLOB headers ${FMT_INCLUDE_DIR}/fmt/base.h ${FMT_INCLUDE_DIR}/fmt/core.h)
  foreach(header IN LISTS headers)
    file(STRINGS ${header} line REGEX "^#define FMT_VERSION ")
    if(line MATCHES "([0-9]+)0([0-9])0([0-9])$")
      set(${version} ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# throng::throng. It uses all but the threads as headers.
set(lacking "")
find_package(xsimd QUIET)
throng_check_version(lacking libxsimd-dev 8.1 "${xsimd_VERSION}")
find_package(Eigen3 QUIET NO_MODULE)
throng_check_version(lacking libeigen3-dev 3.4 "${Eigen3_VERSION}")
find_path(FMT_INCLUDE_DIR fmt/format.h)
throng_read_fmt_version(fmt_header_version)
throng_check_version(lacking libfmt-dev 9.1 "${fmt_header_version}")
find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  list(APPEND lacking libxxhash-dev)
endif()
if(THRONG_STD_THREADS)
  set(threads_package Threads)
  set(threads_library Threads::Threads)
  find_package(Threads REQUIRED)
else()
  set(threads_package TBB)
  set(threads_library TBB::tbb)
  find_package(TBB QUIET)
  throng_check_version(lacking libtbb-dev 2021 "${TBB_VERSION}")
endif()

# Without one of these, throng::geometry says so when it is asked for what it lacks.
set(geometry_packages libqhull-dev libicu-dev)
throng_find_libraries(lacking_for_geometry ${geometry_packages})
list(REMOVE_ITEM geometry_packages "" ${lacking_for_geometry})
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h)
if(NOT TINYOBJLOADER_INCLUDE_DIR)
  list(APPEND lacking_for_geometry libtinyobjloader-dev)
endif()
if(THRONG_REQUIRE_GEOMETRY)
  list(APPEND lacking ${lacking_for_geometry})
endif()

# A parent project gets throng::io if all of these are there, and needs them for nothing else.
set(io_packages libicu-dev libpugixml-dev nettle-dev)
throng_find_libraries(lacking_for_io ${io_packages})
find_package(nlohmann_json QUIET)
throng_check_version(lacking_for_io nlohmann-json3-dev 3.11 "${nlohmann_json_VERSION}")

# throng::mpi. A parent project may want MPI's old C++ bindings for itself.
set(has_mpi OFF)
if(THRONG_MPI AND NOT CMAKE_CROSSCOMPILING)
  if(PROJECT_IS_TOP_LEVEL)
    set(MPI_CXX_SKIP_MPICXX ON)
  endif()
  throng_find_mpi(has_mpi)
endif()

if(PROJECT_IS_TOP_LEVEL)
  list(APPEND lacking ${lacking_for_io})
  find_package(CLI11 QUIET)
  throng_check_version(lacking libcli11-dev 2.1 "${CLI11_VERSION}")
endif()

if(lacking)
  list(REMOVE_DUPLICATES lacking)
  list(JOIN lacking "\n  " lacking)
  message(FATAL_ERROR "throng needs these, given by their Debian names:\n  ${lacking}\n"
    "On any Linux, environment.yml gets them from conda-forge. docs/building.md says how, and which can be left out."
  )
endif()
