# Installs the libraries and their headers, with a CMake package and pkg-config files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/throng)

install(TARGETS throng EXPORT throng-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT throng-targets NAMESPACE throng:: DESTINATION ${package_dir})
list(TRANSFORM THRONG_PUBLIC_INCLUDES APPEND /throng OUTPUT_VARIABLE public_headers)
install(DIRECTORY ${public_headers} TYPE INCLUDE)
foreach(name ${extra_libraries})
  install(TARGETS throng_${name} EXPORT throng-${name}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT throng-${name}-targets NAMESPACE throng:: DESTINATION ${package_dir})
  install(DIRECTORY solver/${name}/include/throng TYPE INCLUDE)
endforeach()
install(FILES LICENSE TYPE DOC)

get_target_property(throng_type throng TYPE)
configure_file(throng-config.cmake.in throng-config.cmake @ONLY)
write_basic_package_version_file(throng-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/throng-config.cmake ${PROJECT_BINARY_DIR}/throng-config-version.cmake
  throng-libraries.cmake DESTINATION ${package_dir}
)

if(BUILD_SHARED_LIBS)
  set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
endif()

# Whoever links a static library must also link what it uses, which the modules in ARGN give. The paths are relative,
# so that an install can be moved.
function(throng_install_pkgconfig target description requires)
  string(REPLACE _ - name ${target})
  set(libs -l${target})
  if(throng_type STREQUAL "STATIC_LIBRARY")
    list(JOIN ARGN " " used)
    string(STRIP "${requires} ${used}" requires)
    if(THRONG_STD_THREADS)
      string(APPEND libs " -pthread")
    endif()
  endif()
  file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(throng.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(threads_module "")
if(NOT THRONG_STD_THREADS)
  set(threads_module tbb)
endif()
throng_install_pkgconfig(throng "${PROJECT_DESCRIPTION}" "" ${threads_module})

set(geometry_modules ${geometry_packages})
list(TRANSFORM geometry_modules REPLACE libqhull-dev qhull_r)
list(TRANSFORM geometry_modules REPLACE libicu-dev icu-uc)
throng_install_pkgconfig(throng_geometry "Mesh files, convex hulls and filling, for throng" throng ${geometry_modules})

if(TARGET throng_io)
  throng_install_pkgconfig(throng_io "Scene files, tables and recordings, for throng" throng-geometry pugixml nettle)
endif()

# MPIs have no module name in common, so their flags are left to mpicxx.
if(TARGET throng_mpi)
  throng_install_pkgconfig(throng_mpi "Worlds that MPI's ranks share, for throng. Compile with mpicxx" throng-io)
endif()
