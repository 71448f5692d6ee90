if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "THRONG_FUZZ needs Clang, for libFuzzer")
endif()

# Coverage of the readers guides the search. The rest of the engine keeps its speed.
foreach(reader throng_io throng_geometry)
  target_compile_options(${reader} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(${reader} INTERFACE $<BUILD_INTERFACE:-fsanitize=fuzzer-no-link>)
endforeach()

# NAME_fuzzer.cpp becomes NAME_fuzzer. .ci/sanitizers.sh runs it from the files in seeds/NAME.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  get_filename_component(fuzzer ${source} NAME_WE)
  add_executable(${fuzzer} ${source})
  target_include_directories(${fuzzer} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${fuzzer} PRIVATE throng_internals)
endforeach()
