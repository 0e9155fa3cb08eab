#include "analysis/lower/languages.h"

#include "analysis/lower/c/c.h"
#include "analysis/lower/cubecl/cubecl.h"
#include "analysis/lower/taichi/taichi.h"
#include "analysis/lower/triton/triton.h"
#include "analysis/lower/wgsl/wgsl.h"

#include <string.h>

static const Language languages[] = {
    {"cuda", ".cu", ".cuh", "//", cuda_lower_file, "sm_90", .dialect = DIALECT_C, .arrays = ARRAYS_IN_DECLARATOR,
     .static_shared_kib = 48, .has_assert = true, .wide_integer = "long long",
     .barriers = {"__syncthreads();", "__syncthreads();"}},
    {"hip", ".hip", NULL, "//", hip_lower_file, "gfx942", .dialect = DIALECT_C, .header_folder = "hip/",
     .arrays = ARRAYS_IN_DECLARATOR, .static_shared_kib = 48, .has_assert = true, .wide_integer = "long long",
     .barriers = {"__syncthreads();", "__syncthreads();"}},
    {"opencl", ".cl", ".clh", "//", opencl_lower_file, "sm_90", .dialect = DIALECT_C, .kernel_mark = "__kernel",
     .is_built_at_run_time = true, .joins_files = true, .arrays = ARRAYS_IN_DECLARATOR, .static_shared_kib = 48,
     .wide_integer = "long", .barriers = {"barrier(CLK_GLOBAL_MEM_FENCE);", "barrier(CLK_LOCAL_MEM_FENCE);"}},
    {"wgsl", ".wgsl", NULL, "//", wgsl_lower_file, "sm_90", .dialect = DIALECT_C, .joins_files = true,
     .arrays = ARRAYS_IN_TYPE, .static_shared_kib = 16, .barriers = {"storageBarrier();", "workgroupBarrier();"}},
    {"taichi", ".py", NULL, "#", taichi_lower_file, "sm_90", .dialect = DIALECT_PYTHON, .kernel_mark = "kernel",
     .joins_files = true, .telling_names = (const char *const[]){"taichi", "ti", "gstaichi", "quadrants", NULL}},
    {"triton", ".py", NULL, "#", triton_lower_file, "sm_90", .dialect = DIALECT_PYTHON, .kernel_mark = "jit",
     .joins_files = true, .telling_names = (const char *const[]){"triton", NULL}},
    {"cubecl", ".rs", NULL, "//", cubecl_lower_file, "sm_90", .dialect = DIALECT_RUST, .kernel_mark = "cube",
     .joins_files = true, .telling_names = (const char *const[]){"launch", "launch_unchecked", NULL}},
};

const Language *language_at(uint32_t index) { return index < COUNT_OF(languages) ? &languages[index] : NULL; }

const Language *language_named(const char *name) {
  for (const Language *language = languages; language < languages + COUNT_OF(languages); language++) {
    if (strcmp(language->name, name) == 0) return language;
  }
  return NULL;
}
