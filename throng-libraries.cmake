# Finds the libraries that throng::geometry, throng::io and throng::mpi link: for the build, and for users of an install.

# For a C library that has no CMake package.
function(throng_import_library name header)
  find_path(THRONG_${name}_INCLUDE_DIR ${header})
  find_library(THRONG_${name}_LIBRARY ${name})
  if(THRONG_${name}_INCLUDE_DIR AND THRONG_${name}_LIBRARY AND NOT TARGET throng::${name})
    add_library(throng::${name} INTERFACE IMPORTED)
    target_include_directories(throng::${name} INTERFACE ${THRONG_${name}_INCLUDE_DIR})
    target_link_libraries(throng::${name} INTERFACE ${THRONG_${name}_LIBRARY})
  endif()
endfunction()

# Sets `missing` to those of the given Debian packages that were not found. Being a function, it leaves the caller's
# variables, such as ICU_LIBRARIES, alone.
function(throng_find_libraries missing)
  find_package(Qhull CONFIG QUIET)
  find_package(ICU QUIET COMPONENTS uc)
  find_package(pugixml CONFIG QUIET)
  throng_import_library(nettle nettle/base64.h)

  set(packages libqhull-dev libicu-dev libpugixml-dev nettle-dev)
  set(targets Qhull::qhull_r ICU::uc pugixml::pugixml throng::nettle)
  set(wanted "${ARGN}")
  foreach(package target IN ZIP_LISTS packages targets)
    if(TARGET ${target})
      list(REMOVE_ITEM wanted ${package})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES wanted)
  set(${missing} "${wanted}" PARENT_SCOPE)
endfunction()

# Sets `found` to whether there is an MPI, which is then MPI::MPI_CXX.
function(throng_find_mpi found)
  set(${found} OFF PARENT_SCOPE)
  # A conda environment's compiler cannot link the system's MPI.
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
  set(only_there "")
  if(IS_DIRECTORY ${compiler_folder}/../conda-meta)
    set(only_there ${compiler_folder} NO_DEFAULT_PATH)
  endif()
  set(wrapper ${MPI_CXX_COMPILER})
  if(NOT wrapper)
    find_program(throng_mpi_wrapper NAMES mpicxx mpic++ NO_CACHE PATH_SUFFIXES bin
      HINTS ${MPI_HOME} ENV MPI_HOME ${only_there}
    )
    set(wrapper ${throng_mpi_wrapper})
  endif()
  # Debian's mpirun comes with a compiler wrapper but no headers, at which FindMPI would end the configuring.
  if(wrapper)
    execute_process(COMMAND ${wrapper} -E -x c++ -include mpi.h /dev/null RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(NOT status EQUAL 0)
      return()
    endif()
  elseif(only_there)
    return()
  endif()
  find_package(MPI QUIET COMPONENTS CXX)
  set(${found} ${MPI_CXX_FOUND} PARENT_SCOPE)
endfunction()
