// --fix and --diff.
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <sys/stat.h>

typedef struct {
  Outcome outcome;
  const char *text;
} Fixed;

// Also checks that a second run changes nothing.
static Fixed fix_file(Arena *arena, const char *name, const char *text) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, name, text);
  Fixed fixed = {.outcome = LANEWISE(folder, "--fix")};
  fixed.text = test_read_file(arena, path);
  LANEWISE(folder, "--fix");
  CHECK_STRING(test_read_file(arena, path), fixed.text);
  return fixed;
}

static Fixed fix(Arena *arena, const char *text) { return fix_file(arena, "k.cu", text); }

static const char *varied(Arena *arena, const char *old, const char *replacement) {
  return test_replace(arena, CONFLICTED, old, replacement);
}

TEST(fix_pads_by_the_least_that_helps_and_reports_what_is_left) {
  Fixed fixed = fix(arena, CONFLICTED STRIDED);
  CHECK_STRING(fixed.text, test_replace(arena, CONFLICTED STRIDED, "[32][32]", "[32][33]"));
  CHECK_STRING(fixed.outcome.errors,
               "k.cu:2: Pad the rows of tile by 1: from 32 to 1 wavefronts per request, 128 B more shared memory\n");
  CHECK_CONTAINS(fixed.outcome.output, "uncoalesced");
  CHECK_LACKS(fixed.outcome.output, "bank-conflict");
  CHECK_INT(fixed.outcome.status, 0);
}

TEST(fix_does_not_move_a_conflict_to_another_access) {
  const char *narrow = test_replace(arena, varied(arena, "[32][32]", "[16][16]"), "(32, 32)", "(16, 16)");
  CHECK_CONTAINS(fix(arena, narrow).text, "tile[x][y ^ (x % 16)];");
}

TEST(fix_keeps_the_meaning_of_an_extent) {
  CHECK_CONTAINS(fix(arena, varied(arena, "[32][32]", "[32][2 * 16]")).text, "[32][2 * 16 + 1]");
  CHECK_CONTAINS(fix(arena, varied(arena, "[32][32]", "[32][1 << 5]")).text, "[32][(1 << 5) + 1]");
  CHECK_CONTAINS(fix(arena, test_replace(arena, "#define N 1 << 5\n" CONFLICTED, "[32][32]", "[32][N]")).text,
                 "[32][(N) + 1]");
}

TEST(fix_changes_every_array_of_a_file) {
  const char *second =
      test_replace(arena, varied(arena, "void flip", "void flop"), "run(float *a) { flip", "go(float *a) { flop");
  CHECK_LACKS(fix(arena, arena_printf(arena, "%s%s", CONFLICTED, second)).text, "[32][32]");
}

TEST(fix_swizzles_where_padding_would_pass_the_limit) {
  const char *text = fix(arena, varied(arena, "[32][32]", "[384][32]")).text;
  CHECK_CONTAINS(text, "tile[384][32];\n");
  CHECK_CONTAINS(text, "tile[y][x ^ (y % 32)] =");
  CHECK_CONTAINS(text, "= tile[x][y ^ (x % 32)];");
  text = fix(arena, test_replace(arena, "#define N 32\n" CONFLICTED, "[32][32]", "[384][N]")).text;
  CHECK_CONTAINS(text, "tile[384][N]; static_assert(N % 32 == 0, ");
}

static const char *flat(Arena *arena, const char *size) {
  const char *text = test_replace(arena, varied(arena, "[32][32]", size), "[y][x]", "[y * 32 + x]");
  return test_replace(arena, text, "[x][y]", "[x * 32 + y]");
}

TEST(fix_swizzles_a_flat_array_only_within_its_size) {
  CHECK_CONTAINS(fix(arena, flat(arena, "[1024]")).text, "tile[(x * 32 + y) ^ ((x * 32 + y) / 32 % 32)]");
  Fixed odd = fix(arena, flat(arena, "[1025]"));
  CHECK_CONTAINS(odd.text, "tile[1025 + 1025 / 32];");
  CHECK_LACKS(odd.text, "^");
}

#define PASSED                                                                                                         \
  "__device__ int cell(int x, int y) { return x * 32 + y; }\n"                                                         \
  "template <class T> __device__ T turn(T value, T *room) {\n"                                                         \
  "  room[cell(threadIdx.y, threadIdx.x)] = value;\n"                                                                  \
  "  __syncthreads();\n"                                                                                               \
  "  return room[cell(threadIdx.x, threadIdx.y)];\n"                                                                   \
  "}\n"                                                                                                                \
  "__global__ void flip(float *out) {\n"                                                                               \
  "  __shared__ float tile[32 * 32];\n"                                                                                \
  "  out[threadIdx.y * 32 + threadIdx.x] = turn<float>(1, tile);\n"                                                    \
  "}\n"                                                                                                                \
  "void run(float *a) { flip<<<1, dim3(32, 32)>>>(a); }\n"

TEST(fix_swizzles_a_flat_array_in_the_helper_that_it_is_passed_to) {
  Fixed fixed = fix(arena, PASSED);
  CHECK_CONTAINS(fixed.outcome.errors, "Swizzle tile: from 32 to 1 wavefronts per request");
  CHECK_CONTAINS(fixed.text,
                 "room[cell(threadIdx.y, threadIdx.x) ^ (cell(threadIdx.y, threadIdx.x) / 32 % 32)] = value;");
  CHECK_CONTAINS(fixed.text, "tile[32 * 32]; static_assert(");
}

TEST(fix_tells_a_helper_in_a_namespace_from_its_namesakes) {
  const char *text =
      arena_printf(arena, "namespace own {\n%s", test_replace(arena, PASSED, "__global__", "}\n__global__"));
  text = test_replace(arena, text, "= turn<", "= own::turn<");
  const char *namesake = "#include \"k.cuh\"\n__device__ float turn(float *p) { return p[0]; }\n"
                         "__global__ void other(float *p) { p[1] = turn(p); }\n";
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cuh", text);
  test_write(arena, folder, "other.cu", arena_printf(arena, "%susing namespace own;\n", namesake));
  CHECK_CONTAINS(LANEWISE(folder, "--fix").errors, "another file uses turn");
  CHECK_STRING(test_read_file(arena, path), text);
  test_write(arena, folder, "other.cu", namesake);
  CHECK_CONTAINS(LANEWISE(folder, "--fix").errors, "Swizzle tile: from 32 to 1 wavefronts per request");
}

TEST(fix_leaves_alone_a_helper_that_it_would_break) {
  static const struct {
    const char *old, *replacement, *why;
  } cases[] = {
      {"void run", "__global__ void other(float *p) { turn(1.f, p); }\nvoid run",
       "line 11 uses turn, which it is passed to, without it"},
      {"  __syncthreads();", "  __syncthreads(); room += 0;", "line 4 uses it without all its subscripts"},
      {"(1, tile)", "(1, tile + 0)", "line 9 uses it without all its subscripts"},
      {"{ return x * 32", "{ atomicAdd((int *)64, 1); return x * 32", "may load or have a side effect"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text = test_replace(arena, PASSED, cases[i].old, cases[i].replacement);
    Fixed fixed = fix(arena, text);
    CHECK_STRING(fixed.text, text);
    CHECK_CONTAINS(fixed.outcome.errors, cases[i].why);
  }
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cuh", PASSED);
  test_write(arena, folder, "other.cu", "#include \"k.cuh\"\n__device__ void other(float *p) { turn(1.f, p); }\n");
  CHECK_CONTAINS(LANEWISE(folder, "--fix").errors, "another file uses turn");
  CHECK_STRING(test_read_file(arena, path), PASSED);
}

TEST(fix_does_not_repeat_a_side_effect) {
  const char *text = test_replace(arena, varied(arena, "[32][32]", "[384][32]"), "tile[x][y]", "tile[x++][y]");
  Fixed fixed = fix(arena, text);
  CHECK_STRING(fixed.text, text);
  CHECK_CONTAINS(fixed.outcome.errors, "past 48 KiB");
  CHECK_CONTAINS(fixed.outcome.errors, "line 6 may load or have a side effect");
}

TEST(fix_refuses_code_that_relies_on_the_layout_and_says_why) {
  static const struct {
    const char *statement, *why;
  } cases[] = {
      {"float *row = tile[y];", "line 5 uses it without all its subscripts"},
      {"int size = sizeof(tile);", "line 5 uses it without all its subscripts"},
      {"float *first = &(tile[0][0]);", "line 5 takes an element's address"},
      {"float4 four = (float4 &)tile[0][32 * y];", "line 5 may run past its extent"},
      {"float *first = &tile[0][0]; out[0] = first[32 * y];", "line 5 may run past its extent"},
      {"float sum = *(float *)((size_t)&tile[y][0] ^ 16);", "line 5 takes an element's address"},
      {"float &cell = tile[y][x]; cell += 1;", "line 5 uses it in a way that was not analysed"},
      {"tile[0][y * 32 + x] += 1;", "line 5 may run past its extent"},
      {"\n#if 0\n  clear(tile);\n#endif\n", "line 7 uses it without all its subscripts"},
      {"\n#define CELL(r, c) tile[r][c]\n", "the macro CELL names it"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text =
        varied(arena, "__syncthreads();", arena_printf(arena, "%s __syncthreads();", cases[i].statement));
    Fixed fixed = fix(arena, text);
    CHECK_STRING(fixed.text, text);
    CHECK_CONTAINS(fixed.outcome.errors, cases[i].why);
    CHECK_CONTAINS(fixed.outcome.output, "bank-conflict");
  }
}

TEST(fix_sees_a_row_overrun_without_a_launch) {
  const char *unlaunched = varied(arena, "void run", "// void run");
  const char *text = test_replace(arena, unlaunched, "tile[y][x] = x;", "tile[0][y * 32 + x + 32] = x;");
  Fixed fixed = fix(arena, text);
  CHECK_STRING(fixed.text, text);
  CHECK_CONTAINS(fixed.outcome.errors, "line 4 may run past its extent");
  CHECK_CONTAINS(fix(arena, unlaunched).text, "[32][33]");
}

TEST(fix_keeps_line_ends_marks_and_permissions) {
  const char *text = arena_printf(arena, "\xEF\xBB\xBF// caf\xE9\r\n%s// end", varied(arena, "32];\n", "32];\r\n"));
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", text);
  REQUIRE(chmod(path, 0640) == 0);
  LANEWISE(folder, "--check", "--fix", "k.cu");
  CHECK_STRING(test_read_file(arena, path), test_replace(arena, text, "[32][32]", "[32][33]"));
  struct stat status;
  REQUIRE(stat(path, &status) == 0);
  CHECK_INT(status.st_mode & 0777, 0640);
}

TEST(fix_leaves_alone_a_header_that_was_not_given) {
  const char *folder = test_folder(arena), *header = test_write(arena, folder, "k.cuh", CONFLICTED);
  test_write(arena, folder, "k.cu", "#include \"k.cuh\"\n");
  CHECK_CONTAINS(LANEWISE(folder, "--fix", "k.cu").errors, "its file is not among those given");
  CHECK_STRING(test_read_file(arena, header), CONFLICTED);
  LANEWISE(folder, "--fix");
  CHECK_CONTAINS(test_read_file(arena, header), "[32][33]");
}

TEST(diff_prints_the_fixes_and_writes_nothing) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", CONFLICTED);
  Outcome outcome = LANEWISE(folder, "--diff");
  CHECK_STRING(outcome.output, "--- a/k.cu\n+++ b/k.cu\n@@ -1,5 +1,5 @@\n"
                               " __global__ void flip(float *out) {\n"
                               "-  __shared__ float tile[32][32];\n"
                               "+  __shared__ float tile[32][33];\n"
                               "   int x = threadIdx.x, y = threadIdx.y;\n"
                               "   tile[y][x] = x;\n"
                               "   __syncthreads();\n");
  CHECK_INT(outcome.status, 1);
  CHECK_STRING(test_read_file(arena, path), CONFLICTED);
  test_write(arena, folder, "k.cu", STRIDED);
  outcome = LANEWISE(folder, "--diff");
  CHECK_STRING(outcome.output, "");
  CHECK_INT(outcome.status, 0);
}

TEST(fix_refuses_flags_that_it_cannot_serve) {
  const char *folder = test_folder(arena);
  CHECK_CONTAINS(LANEWISE(folder, "--facts", "--fix").errors, "--fix needs --check");
  CHECK_CONTAINS(LANEWISE(folder, "--diff", "--shard=1/2").errors, "--diff cannot be used with --shard");
}

static const char shader[] = "var<workgroup> tile: array<array<f32, 32>, 32>;\n"
                             "@group(0) @binding(0) var<storage, read_write> result: array<f32>;\n"
                             "@compute @workgroup_size(32, 32)\n"
                             "fn flip(@builtin(local_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {\n"
                             "  tile[id.y][id.x] = f32(id.x);\n"
                             "  workgroupBarrier();\n"
                             "  result[group.x * 1024 + id.y * 32 + id.x] = tile[id.x][id.y];\n"
                             "}\n";

TEST(fix_pads_and_swizzles_workgroup_arrays) {
  CHECK_STRING(fix_file(arena, "k.wgsl", shader).text, test_replace(arena, shader, "<f32, 32>", "<f32, 33>"));
  const char *flat = test_replace(arena, shader, "array<array<f32, 32>, 32>", "array<f32, 1024>");
  flat = test_replace(arena, test_replace(arena, flat, "[id.y][id.x]", "[id.y * 32 + id.x]"), "[id.x][id.y]",
                      "[id.x * 32 + id.y]");
  CHECK_CONTAINS(fix_file(arena, "k.wgsl", flat).text, "tile[(id.x * 32 + id.y) ^ ((id.x * 32 + id.y) / 32 % 32)];");
}

TEST(fix_leaves_a_workgroup_array_that_is_full_or_used_by_rows) {
  const char *full = test_replace(arena, shader, "32>, 32>", "32>, 128>");
  CHECK_CONTAINS(fix_file(arena, "k.wgsl", full).outcome.errors, "past 16 KiB");
  const char *by_rows =
      test_replace(arena, shader, "workgroupBarrier();", "workgroupBarrier(); let row = &tile[id.y];");
  CHECK_STRING(fix_file(arena, "k.wgsl", by_rows).text, by_rows);
}

// An argument that is 1 has no `.to`, so the factor that comes from the program's number is widened.
TEST(fix_widens_the_factor_of_a_triton_offset_that_is_a_tile) {
  static const char source[] = "import torch, triton\nimport triton.language as tl\n@triton.jit\ndef fill(x, pitch):\n"
                               "    tl.store(x + pitch * ROW + tl.arange(0, 128), 0)\n"
                               "fill[(1 << 20,)](torch.empty(1 << 21, 4096), 4096)\n";
  static const char *const rows[][2] = {{"tl.program_id(0)", "tl.program_id(0).to(tl.int64)"},
                                        {"-(-1 - tl.program_id(0))", "(-(-1 - tl.program_id(0))).to(tl.int64)"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    Fixed fixed = fix_file(arena, "k.py", test_replace(arena, source, "ROW", rows[i][0]));
    CHECK_STRING(fixed.text, test_replace(arena, source, "ROW", rows[i][1]));
    CHECK_INT(fixed.outcome.status, 0);
  }
}
