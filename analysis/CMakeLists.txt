file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lanewise_analysis STATIC ${sources})
target_include_directories(lanewise_analysis SYSTEM PRIVATE ${ISL_INCLUDE_DIR})
target_link_libraries(lanewise_analysis PUBLIC lanewise_grammar PRIVATE ${ISL_LIBRARY} m)

# A language's prelude is its files joined in this order, since each may build on those before it.
function(embed_prelude name folder)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/lower/build/embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/lower/${folder}/prelude/ OUTPUT_VARIABLE inputs)
  add_custom_command(OUTPUT ${output} DEPENDS ${inputs} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DINPUTS=${inputs}" -DOUTPUT=${output}
                             -P ${script})
  target_sources(lanewise_analysis PRIVATE ${output})
endfunction()

embed_prelude(cuda_prelude c/library common/intrinsics.cuh common/c.cuh
              cuda/core.cuh cuda/vectors.cuh cuda/maths.cuh cuda/random.cuh
              cuda/halves.cuh cuda/memory.cuh cuda/warp.cuh cuda/traits.cuh cuda/std.cuh cuda/containers.cuh
              cuda/runtime.cuh cuda/opencl_host.cuh cuda/textures.cuh cuda/groups.cuh cuda/async.cuh cuda/tensor_maps.cuh
              cuda/matrices.cuh cuda/cub.cuh cuda/cub_neighbours.cuh cuda/cub_parts.cuh cuda/cub_sorting.cuh
              cuda/torch.cuh cuda/nvfuser.cuh cuda/amd.cuh cuda/glm.cuh)
embed_prelude(opencl_prelude c/library common/intrinsics.cuh common/c.cuh
              opencl/core.cl opencl/maths.cl opencl/memory.cl opencl/groups.cl opencl/images.cl)
embed_prelude(cubecl_prelude cubecl core.rs memory.rs views.rs matrices.rs host.rs)
