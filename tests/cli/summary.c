// The summary, and what keeps a check from passing over code.
#include "tests/support/program.h"
#include "tests/support/samples.h"

static const cJSON *summary_of(Arena *arena, const char *folder, const char *mode) {
  return json_at(test_parse_json(LANEWISE(folder, mode, "--format=json").output), "summary");
}

TEST(the_summary_counts_each_kernel_once_by_its_worst_instance) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "proved.cu", STRIDED "void again(float *a, float *b) { strided<<<1, 32>>>(a, b); }\n");
  test_write(arena, folder, "conditional.cu",
             "__global__ void k(int *p, int *q) { p[blockIdx.x * 256 + threadIdx.x] += q[threadIdx.x * 2]; }\n");
  test_write(arena, folder, "unknown.cu", test_replace(arena, ORDERED, "__syncthreads();", ""));
  test_write(arena, folder, "racy.cu",
             "__global__ void k(int *p) { p[threadIdx.x / 2] = threadIdx.x; }\n"
             "void run(int *p) { k<<<1, 1>>>(p); k<<<1, 64>>>(p); }\n");
  test_write(arena, folder, "partly.cu", "__device__ void f(int *);\n__global__ void k(int *p) { f(p); }\n");
  test_write(arena, folder, "broken.cu", "__global__ void broken(float *p) { p[threadIdx.x = ; }\n");
  static const char expected[] =
      "{\"kernels\":6,\"proved\":1,\"conditional\":1,\"unknown\":1,\"racy\":1,\"not_analysed\":2}";
  CHECK_JSON(summary_of(arena, folder, "--check"), "", expected);
  CHECK_JSON(summary_of(arena, folder, "--facts"), "", expected);
  CHECK_CONTAINS(LANEWISE(folder, "--check").output,
                 "Checked 6 kernels: 1 proved race-free, 1 conditional, 1 unknown, 1 racy, 2 not analysed. ");
}

TEST(a_folder_without_kernels_fails_and_a_file_or_a_shard_does_not) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "host/main.cpp", "int main() {}\n");
  test_write(arena, folder, "gpu/k.cu", STRIDED);
  Outcome outcome = LANEWISE(folder, "--check", "--format=json", "host");
  CHECK_INT(outcome.status, 2);
  CHECK_CONTAINS(outcome.errors, "lanewise: no kernel found in 'host', so nothing was checked\n");
  CHECK_JSON(test_parse_json(outcome.output), "summary.kernels", "0");
  CHECK_INT(LANEWISE(folder, "--diff", "host").status, 2);
  CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=b.json", "host").status, 2);
  CHECK_INT(LANEWISE(folder, "--check", "host", "gpu").status, 0);
  CHECK_INT(LANEWISE(folder, "--facts", "host").status, 0);
  outcome = LANEWISE(folder, "--check", "host/main.cpp");
  CHECK_INT(outcome.status, 0);
  CHECK_STRING(outcome.output, "No kernel found.\n");
  CHECK_INT(LANEWISE(folder, "--check", "--shard=1/2").status + LANEWISE(folder, "--check", "--shard=2/2").status, 0);
}

TEST(every_language_s_suffix_counts_in_capitals) {
  static const char *const names[] = {"CU", "Cl", "WGSL", "PY", "RS"}, *const lower[] = {"cu", "cl", "wgsl", "py",
                                                                                         "rs"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *text =
        test_read_file(arena, test_path(arena, arena_printf(arena, "tests/languages/kernels/shapes.%s", lower[i])));
    const char *folder = test_folder(arena), *other = test_folder(arena);
    test_write(arena, folder, arena_printf(arena, "k.%s", lower[i]), text);
    test_write(arena, other, arena_printf(arena, "K.%s", names[i]), text);
    CHECK(cJSON_GetArraySize(KERNELS(folder, ".")) > 0);
    CHECK_EACH(KERNELS(other, "."), "race_free", test_show_each(arena, KERNELS(folder, "."), "race_free"));
  }
}

TEST(what_git_tracks_is_checked_whatever_would_skip_it) {
  static const char *const ways[] = {
      "git init -q; git add -f $F",
      "git init -q; git add -f $F; git update-index --index-version 4",
      "git init -q; git add -f $F; git update-index --split-index",
      "git init -q; git add -f -N $F",
      "git init -q --object-format=sha256; git add -f $F",
      "git init -q --separate-git-dir=.elsewhere; git add -f $F",
  };
  static const char *const names[] = {".ci/k.cu",         "build_tools/k.cu", "gen/a.cu",
                                      "gen/untracked.cu", "gen/gone.cu",      "k.cu"};
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    const char *folder = test_folder(arena);
    for (size_t j = 0; j < COUNT_OF(names); j++) test_write(arena, folder, names[j], STRIDED);
    test_write(arena, folder, ".gitignore", "gen/\n/k.cu\n");
    test_shell(arena, folder,
               arena_printf(arena, "F='.ci build_tools gen/a.cu gen/gone.cu k.cu'; %s; rm gen/gone.cu", ways[i]));
    CHECK_EACH(FINDINGS(folder, "."), "file", ".ci/k.cu,build_tools/k.cu,gen/a.cu,k.cu");
    CHECK_INT(LANEWISE(folder, "--check").status, 0);
  }
}

TEST(a_repository_inside_another_has_its_own_tracked_files) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "lib/k.gen.cu", STRIDED);
  test_write(arena, folder, ".gitignore", "*.gen.cu\n");
  test_shell(arena, folder, "git init -q; cd lib; git init -q; git add .");
  CHECK_EACH(FINDINGS(folder, "."), "file", "lib/k.gen.cu");
}

TEST(kernels_in_other_languages_are_counted_and_named) {
  static const struct {
    const char *file, *text, *message;
  } cases[] = {
      {"a.py",
       "import triton\n@gluon.jit\ndef helper(x):\n    return x\n\n@triton.autotune(configs=[])\n@gluon.jit\ndef "
       "add(p):\n    helper(p)\n",
       "`add` is not analysed: lanewise does not read Gluon"},
      {"a.py",
       "import numba\n@numba.jit\ndef host(): pass\n@numba.cuda.jit(fastmath=True)\ndef scale(p): pass\nscale[1, "
       "2](p)\n",
       "`scale` is not analysed: lanewise does not read Numba"},
      {"a.metal", "kernel void blur(device float *p [[buffer(0)]]) {}\nvoid helper() {}\n",
       "`blur` is not analysed: lanewise does not read Metal"},
      {"a.HLSL", "void helper() {}\n[numthreads(8, 8, 1)]\nvoid Blur(uint3 id : SV_DispatchThreadID) {}\n",
       "`Blur` is not analysed: lanewise does not read HLSL"},
      {"a.comp", "layout(local_size_x = 64) in;\nvoid helper() {}\nvoid main() {}\n",
       "`main` is not analysed: lanewise does not read GLSL"},
      {"a.cpp", "void f(sycl::queue q) { q.parallel_for(n, [=](auto i) {}); }\n",
       "`parallel_for` is not analysed: lanewise does not read SYCL"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *folder = test_folder(arena);
    test_write(arena, folder, cases[i].file, cases[i].text);
    test_write(arena, folder, "plain.py",
               "import jax, triton\n@jax.jit\ndef f(): pass\n# @triton.jit\ndef g(): triton.jit(f)\ndef h(): pass\n");
    const char *message =
        arena_printf(arena, "%s; check it by other means, and list its file in `excludes`", cases[i].message);
    CHECK_EACH(FINDINGS(folder, "."), "message", message);
    CHECK_EACH(FINDINGS(folder, cases[i].file), "message", message);
    CHECK_CONTAINS(LANEWISE(folder, "--check").output,
                   "Checked 1 kernel: 0 proved race-free, 0 conditional, 0 unknown, 0 racy, 1 not analysed. 1 note.");
  }
}

TEST(a_kernel_that_a_macro_marks_is_found_in_any_file) {
  const char *folder = test_folder(arena), *elsewhere = test_folder(arena);
  test_write(arena, folder, "marks.h", "#define ENTRY \\\n  __global__\n");
  test_write(arena, folder, "a.h", test_replace(arena, "#include \"marks.h\"\n" STRIDED_KERNEL, "__global__", "ENTRY"));
  test_write(arena, elsewhere, "library.h", "#define LIBRARY_GLOBAL __global__\n");
  test_write(arena, folder, "b.hpp",
             test_replace(arena, "#include <library.h>\n" STRIDED_KERNEL, "__global__", "LIBRARY_GLOBAL"));
  CHECK_EACH(KERNELS(folder, "-I", elsewhere), "file", "a.h,b.hpp");
}

TEST(a_source_that_cannot_be_read_is_never_passed_over_in_silence) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", STRIDED);
  test_write_bytes(arena, folder, "wide.cpp", "\xFF\xFE/\0/\0", 6);
  CHECK_CONTAINS(LANEWISE(folder, "--check").output,
                 "wide.cpp:1:1: note[not-analysed] this file was not analysed: it is encoded as UTF-16");
}
