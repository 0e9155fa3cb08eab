file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lanewise_analysis STATIC ${sources})
target_link_libraries(lanewise_analysis PUBLIC lanewise_grammar PRIVATE m)
