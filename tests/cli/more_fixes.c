// Layouts behind pointers, and the fixes that --unsafe-fixes adds.
#include "tests/support/program.h"
#include "tests/support/samples.h"

typedef struct {
  const char *text, *said, *left;
} Fixed;

// Also checks that the diff makes the same file, and that a second run changes nothing.
static Fixed fix_file(Arena *arena, const char *name, const char *text) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, name, text);
  test_write(arena, folder, "fix.diff", LANEWISE(folder, "--diff", "--unsafe-fixes").output);
  test_shell(arena, folder, "test ! -s fix.diff || git apply fix.diff");
  const char *patched = test_read_file(arena, path);
  test_write(arena, folder, name, text);
  Outcome outcome = LANEWISE(folder, "--fix", "--unsafe-fixes");
  Fixed fixed = {test_read_file(arena, path), outcome.errors, outcome.output};
  CHECK_STRING(patched, fixed.text);
  CHECK_STRING(LANEWISE(folder, "--diff", "--unsafe-fixes").output, "");
  return fixed;
}

static Fixed fix(Arena *arena, const char *text) { return fix_file(arena, "k.cu", text); }

TEST(a_barrier_is_added_only_when_asked_for) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", RACY);
  CHECK_STRING(LANEWISE(folder, "--diff").output, "");
  CHECK_INT(LANEWISE(folder, "--check", "--unsafe-fixes").status, 2);
  Fixed fixed = fix(arena, RACY);
  CHECK_STRING(fixed.text, test_replace(arena, RACY, "  out[", "  __syncthreads();\n  out["));
  CHECK_CONTAINS(fixed.said, "Add a barrier before line 4");
  CHECK_CONTAINS(fixed.left, "1 proved race-free");
}

TEST(a_loop_over_tiles_gets_both_its_barriers_and_keeps_its_pragma) {
  Fixed fixed = fix(arena, "__global__ void k(float *out, const float *in) {\n"
                           "  __shared__ float s[64];\n  float sum = 0;\n"
                           "  for (int i = 0; i < 8; i++) {\n"
                           "    if (i < 4) s[threadIdx.x] = in[64 * i + threadIdx.x];\n"
                           "    else { s[threadIdx.x] = 0; }\n"
                           "#pragma unroll\n    for (int j = 0; j < 64; j++) sum += s[j];\n  }\n"
                           "  out[threadIdx.x] = sum;\n}\n"
                           "void run(float *a, float *b) { k<<<1, 64>>>(a, b); }\n");
  CHECK_CONTAINS(fixed.text, "= 0; }\n    __syncthreads();\n#pragma unroll\n");
  CHECK_CONTAINS(fixed.text, "s[j];\n    __syncthreads();\n  }\n");
  CHECK_CONTAINS(fixed.left, "1 proved race-free");
}

TEST(a_barrier_goes_between_the_calls_that_race_and_in_each_language) {
  CHECK_CONTAINS(
      fix(arena,
          "__device__ void put(float *s) { s[threadIdx.x] = 1; }\n"
          "__device__ float get(float *s) { return s[63 - threadIdx.x]; }\n"
          "__global__ void k(float *out) {\n  __shared__ float s[64];\n  put(s);\n  out[threadIdx.x] = get(s);\n}\n"
          "void run(float *a) { k<<<1, 64>>>(a); }\n")
          .text,
      "  put(s);\n  __syncthreads();\n");
  CHECK_CONTAINS(
      fix_file(
          arena, "k.cl",
          "__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(__global float *out) {\n"
          "  __local float s[64];\n  s[get_local_id(0)] = 1;\n  out[get_global_id(0)] = s[63 - get_local_id(0)];\n}\n")
          .text,
      "= 1;\n  barrier(CLK_LOCAL_MEM_FENCE);\n");
  CHECK_CONTAINS(fix_file(arena, "k.wgsl",
                          "var<workgroup> s: array<f32, 64>;\n@compute @workgroup_size(64)\n"
                          "fn k(@builtin(local_invocation_index) t: u32) {\n  s[t] = 1;\n  let v = s[63 - t];\n}\n")
                     .text,
                 "= 1;\n  workgroupBarrier();\n");
}

TEST(no_barrier_goes_where_only_some_threads_would_reach_it) {
  const char *text = test_replace(
      arena, test_replace(arena, RACY, "  s[threadIdx.x] =", "  if (threadIdx.x < 48) {\n  s[threadIdx.x] ="), "1];\n",
      "1];\n  }\n");
  Fixed fixed = fix(arena, text);
  CHECK_STRING(fixed.text, text);
  CHECK_CONTAINS(fixed.said, "the race was not fixed");
}

#define COPYING(SIZE, WAIT, READ)                                                                                      \
  "__device__ void copy(void *to, const void *from) {\n"                                                               \
  "  unsigned address = __cvta_generic_to_shared(to);\n"                                                               \
  "  asm volatile(\"cp.async.ca.shared.global [%0], [%1], 16;\" ::\"r\"(address), \"l\"(from));\n}\n"                  \
  "__global__ void k(float *out, const float *in) {\n"                                                                 \
  "  __shared__ __align__(16) float tile" SIZE ";\n  int t = threadIdx.x;\n"                                           \
  "  copy(&tile[t / 8][t % 8 * 4], in + 4 * t);\n" WAIT "  __syncthreads();\n"                                         \
  "  " READ "\n}\nvoid run(float *a, float *b) { k<<<1, 256>>>(a, b); }\n"

TEST(a_wait_goes_before_the_barrier) {
  Fixed fixed = fix(arena, COPYING("[32][32]", "", "out[t] = tile[t / 32][t % 32];"));
  CHECK_CONTAINS(fixed.text, "  asm volatile(\"cp.async.wait_all;\" ::: \"memory\");\n  __syncthreads();\n");
  CHECK_CONTAINS(fixed.left, "1 proved race-free");
}

#define BULK(BARRIERS, INIT, BARRIER, LOOP)                                                                            \
  "#include <cuda/ptx>\nnamespace ptx = cuda::ptx;\n__global__ void k(float *out, const float *in) {\n"                \
  "  __shared__ alignas(128) float tile[64];\n  __shared__ uint64_t " BARRIERS ";\n"                                   \
  "  if (threadIdx.x == 0) { " INIT " ptx::fence_proxy_async(ptx::space_shared); }\n"                                  \
  "  __syncthreads();\n  float sum = 0;\n  " LOOP " {\n    if (threadIdx.x == 0) {\n"                                  \
  "      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, " BARRIER ", 256);\n"     \
  "      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in + 64 * t, 256, " BARRIER ");\n    }\n"     \
  "    sum += tile[threadIdx.x];\n    ptx::fence_proxy_async(ptx::space_shared);\n    __syncthreads();\n  }\n"         \
  "  out[threadIdx.x] = sum;\n}\nvoid run(float *a, float *b) { k<<<1, 64>>>(a, b); }\n"
#define ONE_BARRIER(LOOP) BULK("ready", "ptx::mbarrier_init(&ready, 1);", "&ready", LOOP)

TEST(a_wait_for_the_right_phase_goes_before_the_use) {
  static const struct {
    const char *text, *title;
  } cases[] = {
      {ONE_BARRIER("int t = 0;"), "Add a wait for phase 0 of ready before line 14"},
      {ONE_BARRIER("for (int t = 0; t < 7; t++)"), "Add a wait for phase t % 2 of ready before line 14"},
      {BULK("full[2]", "ptx::mbarrier_init(&full[0], 1); ptx::mbarrier_init(&full[1], 1);", "&full[t % 2]",
            "for (int t = 0; t < 7; t++)"),
       "Add a wait for phase t / 2 % 2 of full[t % 2] before line 14"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Fixed fixed = fix(arena, cases[i].text);
    CHECK_CONTAINS(fixed.said, cases[i].title);
    CHECK_CONTAINS(fixed.left, "1 proved race-free");
  }
  const char *other_phases = ONE_BARRIER("for (int t = 0; t < 14; t += 2)");
  CHECK_STRING(fix(arena, other_phases).text, other_phases);
}

TEST(an_array_that_copies_and_vectors_reach_keeps_their_alignment) {
  Fixed fixed = fix(arena, COPYING("[32][32]", "  asm volatile(\"cp.async.wait_all;\");\n",
                                   "((float4 *)out)[t] = *reinterpret_cast<float4 *>(&tile[t % 32][t / 32 * 4]);"));
  CHECK_CONTAINS(fixed.text, "tile[32][36];");
  CHECK_CONTAINS(fixed.left, "No findings");
}

#define FLAT(DECLARATION, START, BYTES)                                                                                \
  "__global__ void k(float4 *out, const float4 *in) {\n  " DECLARATION ";\n  int t = threadIdx.x;\n"                   \
  "  *(float4 *)&s[4 * t] = in[t];\n  __syncthreads();\n"                                                              \
  "  out[t] = " START ";\n}\n"                                                                                         \
  "void run(float4 *a, float4 *b, int n) { k<<<1, 256, " BYTES ">>>(a, b); }\n"
#define COLUMN "*(float4 *)&s[t % 32 * 32 + t / 32 * 4]"

TEST(a_swizzle_moves_whole_vectors_in_static_and_dynamic_memory) {
  const char *texts[] = {FLAT("__shared__ __align__(16) float s[1024]", COLUMN, "0"),
                         FLAT("extern __shared__ float s[]", COLUMN, "4096")};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Fixed fixed = fix(arena, texts[i]);
    CHECK_CONTAINS(fixed.text, "&s[(4 * t) ^ ((4 * t) / 32 % 8 * 4)]");
    CHECK_CONTAINS(fixed.left, "1 proved race-free, 0 conditional, 0 unknown, 0 racy, 0 not analysed. No findings");
  }
}

TEST(a_swizzle_is_refused_where_it_would_change_a_result) {
  const char *texts[] = {
      FLAT("__shared__ __align__(16) float s[1024]", "((float4 *)&s[t % 32 * 32])[t / 32]", "0"),
      FLAT("extern __shared__ float s[]", COLUMN, "n"),
      FLAT("extern __shared__ float s[]; extern __shared__ float4 same[]", COLUMN "; out[256 + t] = same[t]", "4096"),
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Fixed fixed = fix(arena, texts[i]);
    CHECK_LACKS(fixed.text, "^");
    CHECK_CONTAINS(fixed.said, "s was not fixed");
  }
}

TEST(the_assertion_has_all_that_the_kernel_needs) {
  Fixed fixed = fix(arena, "__global__ void k(float4 *out, const float *a, const float *b, int n, int m) {\n"
                           "  out[threadIdx.x] = *(const float4 *)(a + n + 4 * threadIdx.x);\n"
                           "  out[32 + threadIdx.x] = *(const float4 *)(b + m + 4 * threadIdx.x);\n}\n"
                           "void run(float4 *out, float *a, int n, int m) { k<<<1, 32>>>(out, a, a, n, m); }\n");
  CHECK_CONTAINS(fixed.text, "  assert(n % 4 == 0 && m % 4 == 0);\n");
  CHECK_CONTAINS(fixed.left, "No findings");
}

TEST(a_struct_is_aligned_unless_it_would_grow) {
  const char *text =
      "struct Other { float a, b; };\ntypedef struct { float r, g, b, a; } Pixel;\n"
      "template <class T> __global__ void k(T *out, const T *in) { out[threadIdx.x] = in[threadIdx.x]; }\n"
      "void run(Pixel *a, Pixel *b) { k<<<1, 64>>>(a, b); }\n";
  Fixed fixed = fix(arena, text);
  CHECK_STRING(fixed.text, test_replace(arena, text, "typedef struct", "typedef struct alignas(16)"));
  CHECK_CONTAINS(fixed.said, "Align Pixel to 16 B: from 4 requests to 1");
  text = test_replace(arena, text, "r, g, b, a", "r, g, b");
  CHECK_STRING(fix(arena, text).text, text);
}

TEST(a_struct_is_aligned_in_its_own_header) {
  const char *folder = test_folder(arena), *header = "#pragma once\nstruct Pixel { float r, g, b, a; };\n";
  const char *path = test_write(arena, folder, "pixel.h", header);
  test_write(arena, folder, "k.cu",
             "#include \"pixel.h\"\n"
             "__global__ void k(Pixel *out, const Pixel *in) { out[threadIdx.x] = in[threadIdx.x]; }\n");
  CHECK_CONTAINS(LANEWISE(folder, "--fix", "--unsafe-fixes", "k.cu").errors, "its file is not among those given");
  CHECK_STRING(test_read_file(arena, path), header);
  CHECK_CONTAINS(LANEWISE(folder, "--fix", "--unsafe-fixes").errors, "pixel.h:2: Align Pixel to 16 B");
  CHECK_STRING(test_read_file(arena, path), test_replace(arena, header, "struct", "struct alignas(16)"));
}

#define CROSSED(LAUNCH)                                                                                                \
  "__global__ void k(float *out) {\n"                                                                                  \
  "  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;\n"               \
  "  out[row * 1024 + column] = row;\n}\nvoid run(float *a) { " LAUNCH " }\n"

TEST(the_axes_are_swapped_in_the_kernel_and_its_launch) {
  Fixed fixed = fix(arena, CROSSED("k<<<dim3(4, 4), dim3(8, 32)>>>(a);"));
  CHECK_CONTAINS(fixed.text,
                 "row = blockIdx.x * blockDim.y + threadIdx.y, column = blockIdx.y * blockDim.x + threadIdx.x;");
  CHECK_CONTAINS(fixed.text, "k<<<dim3(4, 4), dim3(32, 8)>>>");
  CHECK_CONTAINS(fixed.left, "No findings");
  CHECK_CONTAINS(fix(arena, CROSSED("dim3 b(8, 32), g(64 / b.x, 1024 / b.y); k<<<g, b>>>(a);")).text,
                 "dim3 b(32, 8), g(64 / b.y, 1024 / b.x);");
}

TEST(the_axes_stay_where_other_code_relies_on_them) {
  const char *texts[] = {
      "__global__ void other(float *p) { p[threadIdx.y * 8 + threadIdx.x] = 0; }\n" CROSSED(
          "dim3 b(8, 32); k<<<1, b>>>(a); other<<<1, b>>>(a);"),
      test_replace(arena, "__device__ int across() { return threadIdx.x; }\n" CROSSED("k<<<1, dim3(32, 32)>>>(a);"),
                   "= row;", "= across();"),
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Fixed fixed = fix(arena, texts[i]);
    CHECK_STRING(fixed.text, texts[i]);
    CHECK_CONTAINS(fixed.said, "k was not fixed");
  }
}

TEST(a_flat_array_whose_loads_fuse_is_padded_between_its_vectors) {
  Fixed fixed = fix(arena, "__global__ void k(float *out, const float4 *in) {\n"
                           "  __shared__ __align__(16) float s[1024];\n  int t = threadIdx.x;\n"
                           "  *(float4 *)&s[4 * t] = in[t];\n  __syncthreads();\n  float sum = 0;\n"
                           "  for (int i = 0; i < 8; i++) sum += s[t % 128 * 8 + i];\n  out[t] = sum;\n}\n"
                           "void run(float *a, float4 *b) { k<<<1, 256>>>(a, b); }\n");
  CHECK_CONTAINS(fixed.text, "float s[1024 + 1024 / 32 * 4];");
  CHECK_CONTAINS(fixed.text, "s[t % 128 * 8 + i + (t % 128 * 8 + i) / 32 * 4]");
  CHECK_CONTAINS(fixed.said, "from 8 to 4 wavefronts per request");
}
