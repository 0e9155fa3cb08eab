// --fix changes an array only with a proof, and a file only if it may.
#include "grammar/base/text.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_refused(Arena *arena, const char *folder, const char *name, const char *text, const char *why) {
  const char *path = test_write(arena, folder, name, text);
  CHECK_CONTAINS(LANEWISE(folder, "--fix").errors, why);
  CHECK_STRING(test_read_file(arena, path), text);
}

static const char *with(Arena *arena, const char *before, const char *statement) {
  const char *body =
      test_replace(arena, CONFLICTED, "= tile[x][y];", arena_printf(arena, "= tile[x][y];\n%s\n", statement));
  return arena_printf(arena, "%s%s", before, body);
}

#define BY_CHIP(newer, older) "#if __CUDA_ARCH__ >= 800\n" newer "\n#else\n" older "\n#endif\n"

TEST(fix_needs_every_use_proved_in_every_build) {
  static const struct {
    const char *before, *statement, *why;
  } cases[] = {
      {"__device__ int order[1024];\n", "out[y * 32 + x] += tile[0][order[y * 32 + x]];",
       "line 8 may run past its extent"},
      {"", "out[y * 32 + x] += tile[1][x - 1];", "line 7 may run past its extent"},
      {"", "#ifdef FLAT\nout[y * 32 + x] += tile[0][y * 32 + x];\n#endif",
       "line 8 uses it in a way that was not analysed"},
      {"", "if (sizeof(int) == 2) out[x] = tile[0][y * 32 + x];", "line 7 uses it in a way that was not analysed"},
      {"", "#ifdef FLAT\nx += 32 * y;\n#endif\nout[y * 32 + threadIdx.x] += tile[0][x];",
       "line 7 has an #if that bears on"},
      {BY_CHIP("#define COLUMN x", "#define COLUMN (y * 32 + x)"), "out[y * 32 + x] += tile[0][COLUMN];",
       "has an #if that bears on COLUMN"},
      {BY_CHIP("#define READ(cell) (cell)", "#define READ(cell) ((&cell)[32])"), "out[y * 32 + x] += READ(tile[0][x]);",
       "has an #if that bears on READ"},
      {BY_CHIP("const int skip = 0;", "const int skip = 32;") "#define SKIP skip\n",
       "int column = x + SKIP; out[y * 32 + x] += tile[0][column];", "has an #if that bears on skip"},
      {"__device__ int skip() {\n" BY_CHIP("return 0;", "return 32;") "}\n", "out[y * 32 + x] += tile[0][x + skip()];",
       "has an #if that bears on skip"},
      {BY_CHIP("#define LIMIT 1", "#define LIMIT 2"), "if (y < LIMIT) out[y * 32 + x] += tile[0][y * 32 + x];",
       "has an #if that bears on LIMIT"},
      {"struct P {\n" BY_CHIP("int skip = 0;", "int skip = 32;") "};\n", "P p; out[y * 32 + x] += tile[0][x + p.skip];",
       "has an #if that bears on skip"},
      {BY_CHIP("typedef char T;", "typedef double T;"), "out[y * 32 + x] += tile[0][x * sizeof(T)];",
       "has an #if that bears on T"},
      {"enum {\n" BY_CHIP("", "PAD,") "SKIP };\n", "out[y * 32 + x] += tile[0][x + SKIP];",
       "has an #if that bears on SKIP"},
      {"", "out[y * 32 + x] += tile[0][x + (__CUDA_ARCH__ < 800)];", "line 7 has __CUDA_ARCH__, which differs by chip"},
      {"__device__ void missing(float *);\n", "missing(out);", "flip is only partly analysed"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    check_refused(arena, test_folder(arena), "k.cu", with(arena, cases[i].before, cases[i].statement), cases[i].why);
}

TEST(fix_follows_a_choice_of_headers_and_a_launcher_s_callers) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "narrow.h", "#define SKIP 0\n");
  test_write(arena, folder, "wide.h", "#define SKIP 32\n");
  check_refused(
      arena, folder, "k.cu",
      with(arena, BY_CHIP("#include \"narrow.h\"", "#include \"wide.h\""), "out[y * 32 + x] += tile[0][x + SKIP];"),
      "line 1 has an #if that bears on SKIP");
  const char *text =
      test_replace(arena, CONFLICTED "int main() {\n#ifdef WIDE\nrun(0, 64);\n#else\nrun(0, 32);\n#endif\n}\n",
                   "*a) { flip<<<1, dim3(32, 32)", "*a, int width) { flip<<<1, dim3(width, 1024 / width)");
  check_refused(arena, test_folder(arena), "k.cu", text, "line 10 has an #if that bears on run");
}

TEST(fix_is_not_put_off_by_what_cannot_change_a_subscript) {
  const char *before = "#ifndef FLIP_H\n#define FLIP_H\n#ifndef N\n#define N 32\n#endif\n" BY_CHIP(
      "#define SCALE 2", "#define SCALE 3") "#ifndef NO_FLIP\n";
  const char *text =
      with(arena, before, "out[y * N + x] *= SCALE * tile[y][x % N];\n#ifdef TRACE\nprintf(\"done\");\n#endif");
  const char *folder = test_folder(arena),
             *path = test_write(arena, folder, "k.cu", arena_printf(arena, "%s#endif\n#endif\n", text));
  LANEWISE(folder, "--fix");
  CHECK_CONTAINS(test_read_file(arena, path), "tile[32][33]");
}

#define OFFSET_KERNEL                                                                                                  \
  "template <int SKIP> __global__ void flip(float *out) {\n"                                                           \
  "  __shared__ float tile[32][32];\n"                                                                                 \
  "  int x = threadIdx.x, y = threadIdx.y;\n"                                                                          \
  "  tile[y][x] = x;\n"                                                                                                \
  "  __syncthreads();\n"                                                                                               \
  "  out[y * 32 + x] = tile[x][y] + tile[0][x + SKIP];\n"                                                              \
  "}\n"
#define LAUNCH(skip) "void run" #skip "(float *a) { flip<" #skip "><<<1, dim3(32, 32)>>>(a); }\n"

TEST(fix_needs_every_instance) {
  check_refused(arena, test_folder(arena), "k.cu", OFFSET_KERNEL, "flip has no launch to give its template arguments");
  check_refused(arena, test_folder(arena), "k.cu", OFFSET_KERNEL LAUNCH(0) "#ifdef WIDE\n" LAUNCH(32) "#endif\n",
                "line 9 has an #if that bears on flip");
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a.cu", "#include \"k.cuh\"\n" LAUNCH(0));
  test_write(arena, folder, "old/b.cu", "#include \"k.cuh\"\n" LAUNCH(32));
  check_refused(arena, folder, "k.cuh", OFFSET_KERNEL, "line 6 may run past its extent");
  test_write(arena, folder, "lanewise.toml", "excludes = ['old']\n");
  check_refused(arena, folder, "k.cuh", OFFSET_KERNEL, "b.cu uses flip, and was not analysed with it");
  Text many = {.arena = arena};
  text_add(&many, test_replace(arena, OFFSET_KERNEL, "x + SKIP]", "x + (SKIP == 37) * 32] + SKIP"));
  for (int skip = 0; skip < 40; skip++)
    text_printf(&many, "void run%d(float *a) { flip<%d><<<1, dim3(32, 32)>>>(a); }\n", skip, skip);
  check_refused(arena, test_folder(arena), "k.cu", many.bytes, "tile was not fixed");
}

TEST(fix_does_not_trust_a_guessed_block_that_could_be_wider) {
  const char *text = "__global__ void flip(float *out) {\n"
                     "  __shared__ float tile[32][32];\n"
                     "  tile[0][threadIdx.x] = 1;\n"
                     "  __syncthreads();\n"
                     "  out[threadIdx.x] = tile[threadIdx.x % 32][0];\n"
                     "}\n";
  check_refused(arena, test_folder(arena), "k.cu", text, "tile was not fixed");
}

TEST(fix_does_not_swizzle_by_a_row_that_runs_on_into_the_next_plane) {
  const char *text = test_replace(arena, CONFLICTED, "tile[32][32]", "tile[24][16][32]");
  text = test_replace(arena, test_replace(arena, text, "tile[y][x]", "tile[y / 16][y % 16][x]"), "tile[x][y]",
                      "tile[0][x][y]");
  check_refused(arena, test_folder(arena), "k.cu", text,
                "no swizzle, since a subscript on line 6 may run past its extent");
}

TEST(a_fix_must_lower_the_cost) {
  const char *shader = "var<workgroup> tile: array<array<vec3f, 128>, 4>;\n"
                       "@group(0) @binding(0) var<storage, read_write> result: array<vec3f>;\n"
                       "@compute @workgroup_size(32)\n"
                       "fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {\n"
                       "  for (var r = 0u; r < 4u; r++) { tile[r][4 * i] = result[id.x]; }\n"
                       "  workgroupBarrier();\n"
                       "  result[id.x] = tile[id.y % 4][4 * i];\n"
                       "}\n";
  check_refused(arena, test_folder(arena), "k.wgsl", shader, "it would not lower the cost");
  const char *overridden = test_replace(arena, shader, "@compute @workgroup_size(32)",
                                        "override width = 32;\n@compute @workgroup_size(width)");
  check_refused(arena, test_folder(arena), "k.wgsl", overridden, "line 3 lets a pipeline override width");
}

TEST(fix_leaves_read_only_and_excluded_files_alone_links_included) {
  const char *folder = test_folder(arena), *outside = test_folder(arena);
  const char *paths[] = {test_write(arena, folder, "locked.cu", CONFLICTED),
                         test_write(arena, folder, "vendor/k.cu", CONFLICTED),
                         test_write(arena, outside, "k.cu", CONFLICTED)};
  REQUIRE(chmod(paths[0], 0444) == 0);
  test_write(arena, folder, "lanewise.toml", "excludes = ['vendor']\n");
  test_link(arena, folder, "vendored.cu", "vendor/k.cu");
  test_link(arena, folder, "shared.cu", paths[2]);
  CHECK_STRING(LANEWISE(folder, "--fix").errors, "locked.cu:2: tile was not fixed: its file is read-only\n"
                                                 "shared.cu:2: tile was not fixed: its file is not among those given\n"
                                                 "vendored.cu:2: tile was not fixed: its file is excluded\n");
  CHECK_CONTAINS(LANEWISE(folder, "--fix", "vendored.cu").errors, "its file is excluded");
  for (size_t i = 0; i < COUNT_OF(paths); i++) CHECK_STRING(test_read_file(arena, paths[i]), CONFLICTED);
}

TEST(fix_keeps_a_file_s_owner_and_links) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", CONFLICTED);
  test_link(arena, folder, "link.cu", "k.cu");
  test_write(arena, folder, "twice.cu", CONFLICTED);
  test_shell(arena, folder, "ln twice.cu twin.cu");
  // Only the superuser can give a file away.
  uid_t owner = chown(path, 4321, 4321) == 0 ? 4321 : getuid();
  Outcome outcome = LANEWISE(folder, "--fix");
  CHECK_INT(outcome.status, 0);
  CHECK_LACKS(outcome.output, "bank-conflict");
  struct stat status;
  REQUIRE(stat(path, &status) == 0);
  CHECK_INT(status.st_uid, owner);
  test_shell(
      arena, folder,
      "test -L link.cu; test twice.cu -ef twin.cu; test $(grep -l '32..33' * | wc -l) = 4; test $(ls | wc -l) = 4");
}

TEST(arrays_that_fit_only_one_by_one_are_padded_as_far_as_they_fit) {
  const char *text = test_replace(arena, CONFLICTED, "tile[32][32];", "tile[32][32], twin[32][32], rest[10208];");
  text = test_replace(arena, text, "= x;", "= x; twin[y][x] = y; rest[y * 32 + x] = 1;");
  text = test_replace(arena, text, "tile[x][y];", "tile[x][y] + twin[x][y] + rest[x];");
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", text);
  CHECK_LACKS(LANEWISE(folder, "--fix").output, "bank-conflict");
  CHECK_CONTAINS(test_read_file(arena, path), "tile[32][33], twin[32][32]");
}

// One analysis for each array would need minutes.
TEST(all_the_arrays_of_a_file_are_fixed_together) {
  Text text = {.arena = arena};
  for (int i = 0; i < 200; i++)
    text_printf(&text, "namespace n%d {\n%s}\n", i,
                test_replace(arena, test_replace(arena, CONFLICTED, "flip", arena_printf(arena, "k%d", i)), "flip",
                             arena_printf(arena, "k%d", i)));
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", text.bytes);
  program_run(arena, folder, NULL,
              ARGUMENTS("prlimit", SANITIZED ? "--cpu=100" : "--cpu=15", lanewise_program, "--fix"));
  CHECK_LACKS(test_read_file(arena, path), "[32][32]");
}
