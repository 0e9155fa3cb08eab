# Runs at installation, with `program` set to the built program and `scratch` to a folder of the build.

function(install_completions shell folder name)
  execute_process(COMMAND ${program} --completions ${shell} OUTPUT_FILE ${scratch}/${name} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "could not generate the completions for ${shell}")
  endif()
  file(INSTALL ${scratch}/${name} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/${folder})
endfunction()

install_completions(bash bash-completion/completions lanewise)
install_completions(zsh zsh/vendor-completions _lanewise)
install_completions(fish fish/vendor_completions.d lanewise.fish)

# Under /usr the system's packages supply the libraries. Any other installation carries its own, so it can be moved.
if(NOT CMAKE_INSTALL_PREFIX MATCHES "/usr/?$")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_INCLUDE_REGEXES "^lib(uv|cjson|isl|gmp)\\." PRE_EXCLUDE_REGEXES ".")
  foreach(library ${libraries})
    file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/lanewise FOLLOW_SYMLINK_CHAIN)
    get_filename_component(name ${library} NAME_WE)
    get_filename_component(folder ${library} DIRECTORY)
    file(GLOB notices ${folder}/../../share/doc/${name}[0-9]*/copyright /usr/share/doc/${name}[0-9]*/copyright)
    foreach(notice ${notices})
      file(INSTALL ${notice} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/lanewise/licenses RENAME ${name})
    endforeach()
  endforeach()
endif()
