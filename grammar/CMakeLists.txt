# tree-sitter comes from its npm packages, pinned by hash in package-lock.json: distributions ship a runtime too old
# for the grammar. The lock file is copied last, so an interrupted fetch is repeated.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package-lock.json)
execute_process(COMMAND ${CMAKE_COMMAND} -E compare_files ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json
                        ${packages}/fetched.json RESULT_VARIABLE stale OUTPUT_QUIET ERROR_QUIET)
if(stale)
  find_program(NPM npm REQUIRED)
  file(COPY package.json package-lock.json .npmrc DESTINATION ${packages})
  execute_process(COMMAND ${NPM} ci --loglevel=error WORKING_DIRECTORY ${packages} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npm could not fetch tree-sitter; see its message above")
  endif()
  configure_file(package-lock.json ${packages}/fetched.json COPYONLY)
endif()

set(runtime ${packages}/node_modules/tree-sitter/vendor/tree-sitter/lib)
set(cuda ${packages}/node_modules/tree-sitter-cuda/src)
add_library(tree_sitter STATIC ${runtime}/src/lib.c ${cuda}/parser.c ${cuda}/scanner.c wgsl/generated/parser.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src ${cuda})
# The generated parser is tables and one huge lexer, which takes minutes to instrument.
set_source_files_properties(${cuda}/parser.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-g0")

foreach(name python rust)
  set(folder ${packages}/node_modules/tree-sitter-${name}/src)
  target_sources(tree_sitter PRIVATE ${folder}/parser.c ${folder}/scanner.c)
  set_source_files_properties(${folder}/parser.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-g0")
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/wgsl/generated/[^/]*$")
add_library(lanewise_grammar STATIC ${sources})
target_compile_definitions(lanewise_grammar PRIVATE _GNU_SOURCE)
find_package(Threads REQUIRED)
target_link_libraries(lanewise_grammar PUBLIC lanewise_options PRIVATE tree_sitter Threads::Threads)

set(toml ${packages}/node_modules/@tree-sitter-grammars/tree-sitter-toml/src)
add_library(tree_sitter_toml STATIC ${toml}/parser.c ${toml}/scanner.c)
target_include_directories(tree_sitter_toml PRIVATE ${toml})
target_link_libraries(tree_sitter_toml PUBLIC tree_sitter)
