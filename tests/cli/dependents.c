// Checking a file checks the kernels that it affects, as a commit's hook needs.
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>

#define HELPER                                                                                                         \
  "__device__ float swap(float *s, float value) {\n"                                                                   \
  "  s[threadIdx.x] = value;\n"                                                                                        \
  "  return s[threadIdx.x ^ 1];\n"                                                                                     \
  "}\n"
#define CALLER                                                                                                         \
  "__global__ void k(float *out) { __shared__ float s[64]; out[threadIdx.x] = swap(s, threadIdx.x); }\n"               \
  "void run(float *out) { k<<<1, 64>>>(out); }\n"
#define SIZED                                                                                                          \
  "__global__ void k(float *out) { __shared__ float s[SIZE]; s[threadIdx.x] = 1; out[threadIdx.x] = 1; "               \
  "}\n"
#define SIZED_LAUNCH "void run(float *out) { k<<<1, 64>>>(out); }\n"

// Each folder also has a fault that the named file has nothing to do with.
static const char *project(Arena *arena) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "other/racy.cu", RACY);
  return folder;
}

#define CHECK_ONLY(folder, path, rule) CHECK_EACH(FINDINGS(folder, path), "rule", rule)

TEST(a_header_of_helpers_checks_their_callers) {
  const char *folder = project(arena);
  test_write(arena, folder, "include/swap.h", HELPER);
  test_write(arena, folder, "include/all.hpp", "#include \"swap.h\"\n");
  test_write(arena, folder, "src/k.cu", "#include <all.hpp>\n" CALLER);
  CHECK_ONLY(folder, "include/swap.h", "race");
  CHECK_INT(LANEWISE(folder, "--check", "include/swap.h").status, 1);
}

TEST(a_header_of_sizes_checks_kernels_that_nothing_launches_and_that_others_do) {
  const char *folder = project(arena);
  test_write(arena, folder, "sizes.h", "#define SIZE 32\n");
  test_write(arena, folder, "k.cuh", SIZED);
  test_write(arena, folder, "main.cpp", "#include \"sizes.h\"\n#include \"k.cuh\"\n" SIZED_LAUNCH);
  test_write(arena, folder, "idle.cuh", "#include \"sizes.h\"\n" STRIDED_KERNEL);
  CHECK_ONLY(folder, "sizes.h", "uncoalesced,out-of-bounds");
}

TEST(a_file_of_launches_and_its_headers_check_the_kernel_s_own_file) {
  const char *folder = project(arena);
  test_write(arena, folder, "k.cu", "#define SIZE 32\n" SIZED);
  test_write(arena, folder, "threads.h", "const int threads = 64;\n");
  test_write(arena, folder, "main.cu",
             "#include \"threads.h\"\n__global__ void k(float *);\nvoid run(float *out) { k<<<1, threads>>>(out); }\n");
  CHECK_ONLY(folder, "main.cu", "out-of-bounds");
  CHECK_ONLY(folder, "threads.h", "out-of-bounds");
}

TEST(a_host_that_calls_a_launcher_checks_its_kernel) {
  const char *folder = project(arena);
  test_write(arena, folder, "k.cu", "#define SIZE 32\n" SIZED "void launch(float *out, int n) { k<<<1, n>>>(out); }\n");
  test_write(arena, folder, "main.cpp",
             "void launch(float *, int);\nint main() { float *p; cudaMalloc(&p, 4096); launch(p, 64); }\n");
  CHECK_ONLY(folder, "main.cpp", "out-of-bounds");
}

TEST(a_source_of_device_functions_checks_their_callers) {
  const char *folder = project(arena);
  test_write(arena, folder, "swap.cu", HELPER);
  test_write(arena, folder, "k.cu", "__device__ float swap(float *, float);\n" CALLER);
  CHECK_ONLY(folder, "swap.cu", "race");
}

TEST(a_header_is_followed_however_it_is_reached) {
  const char *folder = project(arena);
  test_write(arena, folder, "a/sizes.h", "#define SIZE 32\n");
  test_write(arena, folder, "b/sizes.h", "#define SIZE 64\n");
  test_link(arena, folder, "linked.h", "a/sizes.h");
  static const struct {
    const char *line, *flags;
  } cases[] = {{"#include \"sizes.h\"\n", "-Ia"},
               {"", "-include a/sizes.h"},
               {"#include HEADER\n", "'-DHEADER=<a/sizes.h>'"},
               {"#include \"linked.h\"\n", ""}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    test_write(arena, folder, "k.cu", arena_printf(arena, "%s%s", cases[i].line, SIZED SIZED_LAUNCH));
    test_write(
        arena, folder, "compile_commands.json",
        arena_printf(arena, "[{\"directory\": \".\", \"file\": \"k.cu\", \"command\": \"nvcc %s\"}]", cases[i].flags));
    CHECK_ONLY(folder, "a/sizes.h", "out-of-bounds");
    CHECK_EACH(KERNELS(folder, "b/sizes.h"), "name", "");
  }
}

TEST(other_languages_follow_their_own_ways_of_joining_files) {
  static const struct {
    const char *named, *text, *user, *kernel;
  } cases[] = {
      {"sizes.py", "STEP = 8\n", "k.py",
       "import taichi as ti\nfrom sizes import STEP\n@ti.kernel\ndef k(a: ti.types.ndarray(ti.i32, 1)):\n    for i in "
       "range(64):\n        a[i * STEP] = i\n"},
      {"sizes.wgsl", "const STEP = 8u;\n", "k.wgsl",
       "@group(0) @binding(0) var<storage, read_write> a: array<u32>;\n@compute @workgroup_size(64) fn "
       "k(@builtin(global_invocation_id) i: vec3u) { a[i.x * STEP] = i.x; }\n"},
      {"sizes.rs", "pub const STEP: u32 = 8;\n", "k.rs",
       "use crate::sizes::STEP;\n#[cube(launch)]\nfn k(a: &mut Array<u32>) { a[ABSOLUTE_POS * STEP] = 1; }\n"},
      {"sizes.clh", "int place(int i) { return i * 8; }\n", "k.cl",
       "kernel void k(global int *a) { a[place(get_global_id(0))] = 1; }\n"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *folder = project(arena);
    test_write(arena, folder, cases[i].named, cases[i].text);
    test_write(arena, folder, cases[i].user, cases[i].kernel);
    CHECK_ONLY(folder, cases[i].named, "uncoalesced");
  }
}

TEST(an_excluded_header_hides_its_costs_and_not_the_faults_of_its_callers) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "lanewise.toml", "excludes = ['vendor']\n");
  test_write(arena, folder, "vendor/swap.h",
             test_replace(arena, HELPER RACY, "  return", "  value += table[threadIdx.x * 8];\n  return value +"));
  test_write(arena, folder, "k.cu", "__device__ float table[512];\n#include \"vendor/swap.h\"\n" CALLER);
  CHECK_ONLY(folder, ".", "race");
  CHECK_ONLY(folder, "vendor/swap.h", "race");
  CHECK_EACH(FINDINGS(folder, "."), "kernel", "k");
}

TEST(the_hook_takes_every_file_that_can_affect_a_kernel) {
  const char *hook = strstr(test_read_file(arena, test_path(arena, ".pre-commit-hooks.yaml")), "files: ");
  REQUIRE(hook);
  const char *pattern = arena_string(arena, hook + strlen("files: "), strcspn(hook, "\n") - strlen("files: "));
  static const char taken[] = "a.h\na.hpp\na.cpp\na.cc\na.inl\nK.CU\na.clh\na.py\n";
  Outcome outcome =
      program_run(arena, "/", arena_printf(arena, "%sa.md\na.html\n", taken), ARGUMENTS("grep", "-P", pattern));
  CHECK_STRING(outcome.output, taken);
}
