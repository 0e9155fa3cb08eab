set(documents share/doc/lanewise)
install(TARGETS lanewise DESTINATION bin)
install(FILES lanewise.1 DESTINATION share/man/man1)
install(FILES ../README.md ../LICENSE NOTICES.md DESTINATION ${documents})
install(DIRECTORY ../docs/ DESTINATION ${documents})
install(DIRECTORY ../editors/nvim DESTINATION share/lanewise)

set(packages ${PROJECT_BINARY_DIR}/grammar/packages/node_modules)
foreach(package tree-sitter tree-sitter-cuda tree-sitter-python tree-sitter-rust
                @tree-sitter-grammars/tree-sitter-toml)
  get_filename_component(name ${package} NAME)
  install(FILES ${packages}/${package}/LICENSE DESTINATION ${documents}/licenses RENAME ${name})
endforeach()

install(CODE "set(program \"$<TARGET_FILE:lanewise>\")\nset(scratch \"${CMAKE_CURRENT_BINARY_DIR}\")")
install(SCRIPT install_extras.cmake)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Memory access analysis for GPU kernels")
set(CPACK_PACKAGE_DESCRIPTION "A language server and linter that shows the stride, alignment, uniqueness and cost
of each memory access in CUDA, HIP, OpenCL, WGSL, Taichi, Triton and CubeCL kernels, with no GPU or toolkit.")
set(CPACK_PACKAGE_CONTACT "The lanewise authors")
set(CPACK_PACKAGE_FILE_NAME lanewise-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
