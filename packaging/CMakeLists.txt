if(SKBUILD)
  set(programs ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  set(programs bin)
  set(share share)
endif()

install(TARGETS lanewise DESTINATION ${programs})
install(FILES lanewise.1 DESTINATION ${share}/man/man1)
install(DIRECTORY ../editors/nvim DESTINATION ${share}/lanewise)

# The manual is laid out as in the repository, so that its links hold.
set(manual ${share}/doc/lanewise)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${manual})
install(FILES NOTICES.md DESTINATION ${manual}/packaging)
install(FILES ../tests/README.md DESTINATION ${manual}/tests)
install(DIRECTORY ../docs ${licenses} DESTINATION ${manual})

set(packages ${PROJECT_BINARY_DIR}/grammar/packages/node_modules)
foreach(package tree-sitter tree-sitter-cuda tree-sitter-python tree-sitter-rust
                @tree-sitter-grammars/tree-sitter-toml)
  get_filename_component(name ${package} NAME)
  add_license(${name} ${packages}/${package}/LICENSE)
endforeach()
add_license(icu ${packages}/tree-sitter/vendor/tree-sitter/lib/src/unicode/LICENSE)

set(LANEWISE_HOST_PROGRAM $<TARGET_FILE:lanewise> CACHE STRING "A lanewise that runs here, to print the completions")
function(install_completions shell folder name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND [[${LANEWISE_HOST_PROGRAM}]] --completions ${shell} OUTPUT_FILE [[${file}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${share}/${folder})
endfunction()
install_completions(bash bash-completion/completions lanewise)
install_completions(zsh zsh/vendor-completions _lanewise)
install_completions(fish fish/vendor_completions.d lanewise.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Memory access analysis for GPU kernels")
set(CPACK_PACKAGE_DESCRIPTION "A language server and linter that shows the stride, alignment, uniqueness and cost
of each memory access in CUDA, HIP, OpenCL, WGSL, Taichi, Triton and CubeCL kernels, with no GPU or toolkit.")
set(CPACK_PACKAGE_CONTACT "The lanewise authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
