# Finds the libraries that throng::geometry and throng::io link: for the build, and for users of a static install.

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
