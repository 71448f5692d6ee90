# The extension module, its stubs, and all else that a wheel has beside the package's Python. pyproject.toml builds them.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
# nanobind's own sources are not held to our warnings, and cannot be compiled as one.
get_target_property(nanobind_library _core LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD OFF)

target_link_libraries(_core PRIVATE throng_viewer)
# The loops over arrays need no more than this, and the rest is slow to optimise.
target_compile_options(_core PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# No other copy of the engine in the process may take the place of this one.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

set(stubs ${CMAKE_CURRENT_BINARY_DIR}/stubs)
file(MAKE_DIRECTORY ${stubs})
function(throng_add_stub target module file)
  nanobind_add_stub(${target} MODULE ${module} OUTPUT ${stubs}/${file}
    PYTHON_PATH $<TARGET_FILE_DIR:_core> PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_imports.txt
    DEPENDS _core ${CMAKE_CURRENT_SOURCE_DIR}/stub_imports.txt
  )
endfunction()
throng_add_stub(core_stub _core __init__.pyi)
throng_add_stub(kernels_stub _core._kernels _kernels.pyi)

set(programs throng_command)
if(TARGET throng_view)
  list(APPEND programs throng_view)
endif()
add_custom_target(throng_wheel)
add_dependencies(throng_wheel core_stub kernels_stub ${programs})

if(SKBUILD)
  install(TARGETS _core DESTINATION throng COMPONENT wheel)
  install(DIRECTORY ${stubs}/ DESTINATION throng/_core COMPONENT wheel)
  install(TARGETS ${programs} DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/throng-plot DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
