#include "analysis/lower/c/library.h"

// Made by the build from the files under prelude/. HIP shares CUDA's.
extern const char cuda_prelude[], opencl_prelude[];

const SourceFile *prelude_source(Arena *arena, Flavour flavour) {
  const char *text = flavour == FLAVOUR_OPENCL ? opencl_prelude : cuda_prelude;
  // No report points into it, so its lines are not counted.
  SourceFile *file = source_create(arena, "<built-in>", "", 0);
  file->text = text;
  file->size = (uint32_t)strlen(text);
  file->built_in = true;
  return file;
}

static void add_all(Arena *arena, StringList *defines, const char *const *macros) {
  for (; *macros; macros++) VEC_PUSH(arena, *defines, *macros);
}

void prelude_macros(Arena *arena, Flavour flavour, const Target *target, StringList *defines) {
  static const char *const cpp[] = {"__cplusplus=201703L", "__GNUC__=11",  "__GNUC_MINOR__=4", "__linux__=1",
                                    "__unix__=1",          "__x86_64__=1", "__LP64__=1",       NULL};
  static const char *const nvcc[] = {
      "__CUDACC__=1",           "__NVCC__=1",         "__CUDACC_VER_MAJOR__=12", "__CUDACC_VER_MINOR__=8",
      "__CUDACC_VER_BUILD__=0", "CUDA_VERSION=12080", "CUDART_VERSION=12080",    NULL};
  static const char *const hip[] = {"__HIPCC__=1",         "__HIP_DEVICE_COMPILE__=1", "HIP_VERSION=60400000",
                                    "HIP_VERSION_MAJOR=6", "HIP_VERSION_MINOR=4",      NULL};
  static const char *const hip_on_amd[] = {"__HIP__=1", "__HIP_PLATFORM_AMD__=1", "__AMDGPU__=1", "__clang__=1", NULL};
  static const char *const opencl[] = {"__OPENCL_VERSION__=200", "__OPENCL_C_VERSION__=200", "__ENDIAN_LITTLE__=1",
                                       "__IMAGE_SUPPORT__=1", NULL};
  if (flavour == FLAVOUR_OPENCL) {
    add_all(arena, defines, opencl);
    return;
  }
  bool on_amd = strncmp(target->name, "gfx", 3) == 0;
  add_all(arena, defines, cpp);
  add_all(arena, defines, target->macros);
  if (flavour == FLAVOUR_CUDA || !on_amd) add_all(arena, defines, nvcc);
  if (flavour == FLAVOUR_HIP) add_all(arena, defines, hip);
  if (flavour == FLAVOUR_HIP)
    add_all(arena, defines, on_amd ? hip_on_amd : (const char *[]){"__HIP_PLATFORM_NVIDIA__=1", NULL});
}
