find_package(Threads REQUIRED)

# The rules' pages are compiled in, for --explain and SARIF.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(rows "")
foreach(page ${pages})
  get_filename_component(rule ${page} NAME_WE)
  file(READ ${page} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "{\"${rule}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT rule_pages.inc CONTENT "@rows@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.c platform/libc/*.c)
add_library(lanewise_server STATIC ${sources})
target_compile_definitions(lanewise_server PUBLIC _GNU_SOURCE LANEWISE_VERSION="${PROJECT_VERSION}")
target_include_directories(lanewise_server SYSTEM PUBLIC ${UV_INCLUDE_DIR} ${CJSON_INCLUDE_DIR}
                                                  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lanewise_server PUBLIC lanewise_analysis ${UV_LIBRARY} ${CJSON_LIBRARY} Threads::Threads m
                                      PRIVATE tree_sitter_toml)

add_executable(lanewise main.c)
target_link_libraries(lanewise PRIVATE lanewise_server)
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET mimalloc)
  target_link_libraries(lanewise PRIVATE mimalloc)
  set_source_files_properties(platform/posix.c PROPERTIES COMPILE_DEFINITIONS WITH_MIMALLOC)
endif()
