# One libFuzzer program for each target; tests/fuzz/run builds and runs them.
file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  if(LANEWISE_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  else()
    add_library(fuzz_${name} OBJECT ${source}) # so that every build compiles and lints it
  endif()
  target_link_libraries(fuzz_${name} PRIVATE lanewise_server)
endforeach()

# Tracing the parser's runtime would take most of the time, and steer the search into code that is not ours.
if(LANEWISE_FUZZ)
  target_compile_options(tree_sitter PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
