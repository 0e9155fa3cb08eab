#include "analysis/lower/languages.h"

#include "analysis/lower/c/c.h"
#include "analysis/lower/cubecl/cubecl.h"
#include "analysis/lower/taichi/taichi.h"
#include "analysis/lower/triton/triton.h"
#include "analysis/lower/wgsl/wgsl.h"

#include <string.h>

static const Language languages[] = {
    {"cuda", ".cu", ".cuh", DIALECT_C, "//", cuda_lower_file, "sm_90", .arrays = ARRAYS_IN_DECLARATOR,
     .static_shared_kib = 48, .has_assert = true, .wide_integer = "long long"},
    {"hip", ".hip", NULL, DIALECT_C, "//", hip_lower_file, "gfx942", .header_folder = "hip/",
     .arrays = ARRAYS_IN_DECLARATOR, .static_shared_kib = 48, .has_assert = true, .wide_integer = "long long"},
    {"opencl", ".cl", ".clh", DIALECT_C, "//", opencl_lower_file, "sm_90", .kernel_mark = "__kernel",
     .is_built_at_run_time = true, .joins_files = true, .arrays = ARRAYS_IN_DECLARATOR, .static_shared_kib = 48,
     .wide_integer = "long"},
    {"wgsl", ".wgsl", NULL, DIALECT_C, "//", wgsl_lower_file, "sm_90", .joins_files = true, .arrays = ARRAYS_IN_TYPE,
     .static_shared_kib = 16},
    {"taichi", ".py", NULL, DIALECT_PYTHON, "#", taichi_lower_file, "sm_90", .kernel_mark = "kernel",
     .joins_files = true, .telling_names = (const char *const[]){"taichi", "ti", "gstaichi", "quadrants", NULL}},
    {"triton", ".py", NULL, DIALECT_PYTHON, "#", triton_lower_file, "sm_90", .kernel_mark = "jit", .joins_files = true,
     .telling_names = (const char *const[]){"triton", NULL}},
    {"cubecl", ".rs", NULL, DIALECT_RUST, "//", cubecl_lower_file, "sm_90", .kernel_mark = "cube", .joins_files = true,
     .telling_names = (const char *const[]){"launch", "launch_unchecked", NULL}},
};

const Language *language_at(uint32_t index) { return index < COUNT_OF(languages) ? &languages[index] : NULL; }

const Language *language_named(const char *name) {
  for (const Language *language = languages; language < languages + COUNT_OF(languages); language++) {
    if (strcmp(language->name, name) == 0) return language;
  }
  return NULL;
}
