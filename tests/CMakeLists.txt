file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
string(COMPARE NOTEQUAL "${LANEWISE_SANITIZE}" "" sanitized)
target_link_libraries(test_support PUBLIC lanewise_server)
target_compile_definitions(test_support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}" SANITIZED=${sanitized}
                                        PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")

# It measures, so it is no test.
file(GLOB sources CONFIGURE_DEPENDS benchmark/*.c)
add_executable(benchmark ${sources})
target_link_libraries(benchmark PRIVATE test_support tree_sitter)
add_dependencies(benchmark lanewise)

# Each other folder of C files is one program.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER sources EXCLUDE REGEX "^(support|benchmark)/")
foreach(source ${sources})
  get_filename_component(suite ${source} DIRECTORY)
  if(NOT TARGET test_${suite})
    add_executable(test_${suite})
    target_link_libraries(test_${suite} PRIVATE test_support)
    add_dependencies(test_${suite} lanewise)
    add_test(NAME ${suite} COMMAND test_${suite})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
  endif()
  target_sources(test_${suite} PRIVATE ${source})
endforeach()

# Tests that drive other programs. One that lacks its program exits with 77, which counts as a skip except in CI.
function(add_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT LANEWISE=$<TARGET_FILE:lanewise>)
  if(NOT "$ENV{CI}" STREQUAL "true")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

add_script_test(neovim tests/nvim/run.sh)
add_script_test(sarif tests/browser/run.sh sarif)
add_script_test(html tests/browser/run.sh html)
add_script_test(vscode tests/browser/run.sh vscode)
add_script_test(installation tests/install/run.sh)
# It builds on every processor, and would starve the browser.
set_tests_properties(installation PROPERTIES RUN_SERIAL ON)

option(LANEWISE_FUZZ "Link the libFuzzer targets, which needs clang" OFF)
add_subdirectory(fuzz)
