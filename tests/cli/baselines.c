// The proofs that a baseline holds, checks of a part of its tree, and what an earlier release stored.
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>

static const char *recorded(Arena *arena, const char *text) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", text);
  test_write(arena, folder, "other.cu", RACY);
  CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=b.json").status, 0);
  return folder;
}

static const char *unordered(Arena *arena) { return test_replace(arena, ORDERED, "__syncthreads();", ""); }

static const cJSON *news(Arena *arena, const char *folder, const char *text) {
  test_write(arena, folder, "k.cu", text);
  return FINDINGS(folder, "--baseline=b.json");
}

TEST(a_deleted_barrier_fails_without_a_witness_and_names_the_open_accesses) {
  const char *folder = recorded(arena, ORDERED);
  CHECK_EACH(news(arena, folder, "\n\n" ORDERED), "rule", "");
  const cJSON *findings = news(arena, folder, unordered(arena));
  CHECK_EACH(findings, "rule", "lost-proof");
  CHECK_EACH(test_json_at(findings, "0.related"), "line", "3,5");
  CHECK_INT(LANEWISE(folder, "--check", "--baseline=b.json").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "--baseline=b.json", "k.cu").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "--baseline=b.json", "other.cu").status, 0);
  CHECK_INT(LANEWISE(folder, "--check", "--baseline=b.json", "--rule=lost-proof=warning").status, 0);
  CHECK_INT(LANEWISE(folder, "--check", "k.cu").status, 0);
  const char *excused = arena_printf(arena, "// lanewise: ignore[lost-proof] the indices differ\n%s", unordered(arena));
  CHECK_EACH(news(arena, folder, excused), "rule", "");
  CHECK_EACH(FINDINGS(folder, "k.cu"), "rule", "");
}

TEST(a_proof_is_lost_with_its_launch_its_syntax_or_its_file_s_text) {
  const char *folder = recorded(arena, ORDERED);
  CHECK_EACH(news(arena, folder, test_replace(arena, ORDERED, "void run", "// void run")), "rule", "lost-proof");
  CHECK_EACH(news(arena, folder, test_replace(arena, ORDERED, "__syncthreads();", "s[ = ;")), "rule",
             "lost-proof,not-analysed");
  CHECK_EACH(news(arena, folder, "#ifdef OFF\n" ORDERED "#endif\n"), "rule", "lost-proof,not-analysed");
  test_write_bytes(arena, folder, "k.cu", "_\0_\0g\0", 6);
  CHECK_EACH(FINDINGS(folder, "--baseline=b.json"), "rule", "lost-proof,not-analysed");
}

TEST(a_kernel_keeps_its_record_when_it_moves_and_may_be_deleted) {
  const char *folder = recorded(arena, ORDERED);
  CHECK_EACH(news(arena, folder, "// Nothing is left.\n"), "rule", "");
  test_write(arena, folder, "moved/k.cu", unordered(arena));
  CHECK_EACH(FINDINGS(folder, "--baseline=b.json"), "file", "moved/k.cu");
  CHECK_EACH(news(arena, folder, ORDERED), "rule", "");
}

TEST(namesakes_may_be_reordered_and_each_keeps_its_proof) {
  const char *open = arena_printf(arena, "namespace a {\n%s}\n", unordered(arena)),
             *proved = "namespace b {\n" ORDERED "}\n";
  const char *folder = recorded(arena, arena_printf(arena, "%s%s", open, proved));
  CHECK_EACH(news(arena, folder, arena_printf(arena, "%s%s", proved, open)), "rule", "");
  CHECK_EACH(news(arena, folder, open), "rule", "");
  CHECK_EACH(
      news(arena, folder, arena_printf(arena, "%s%s", open, test_replace(arena, proved, "__syncthreads();", ""))),
      "line", "11");
}

TEST(a_proof_that_becomes_conditional_names_only_its_conditions) {
  const char *rows = "__global__ void k(float *p, int n, int pitch) {\n"
                     "  if (threadIdx.x < n) p[blockIdx.x * n + threadIdx.x] = threadIdx.x + blockIdx.x;\n}\n"
                     "void run(float *p, int n, int pitch) { k<<<4, 32>>>(p, n, pitch); }\n";
  const cJSON *findings = news(arena, recorded(arena, rows), test_replace(arena, rows, "* n", "* pitch"));
  CHECK_CONTAINS(test_show_json(arena, test_json_at(findings, "0.message")), "now it assumes that pitch >= ");
}

TEST(a_lost_conditional_proof_is_a_warning) {
  const char *unlaunched = test_replace(arena, ORDERED, "void run", "// void run");
  const cJSON *findings =
      news(arena, recorded(arena, unlaunched), test_replace(arena, unlaunched, "__syncthreads();", ""));
  CHECK_EACH(findings, "rule", "lost-proof");
  CHECK_EACH(findings, "severity", "warning");
}

// Two sources reach one costly helper, and launch one kernel of a header in different ways.
static const char *tree(Arena *arena) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "lib/lib.cuh",
             "__device__ float gather(const float *in) { return in[threadIdx.x * 2]; }\n"
             "template <int N> __global__ void spread(float *out) { out[threadIdx.x * N] = 0; }\n");
  static const char user[] = "#include \"../lib/lib.cuh\"\n"
                             "__global__ void NAME(float *out, const float *in) { out[threadIdx.x] = gather(in); }\n"
                             "void run(float *p, float *q) { NAME<<<1, 64>>>(p, q); spread<STEP><<<1, 64>>>(p); }\n";
  for (int i = 0; i < 2; i++) {
    const char *name = i ? "b" : "a", *text = test_replace(arena, user, "STEP", i ? "2" : "8");
    test_write(arena, folder, arena_printf(arena, "%s/%s.cu", name, name),
               test_replace(arena, test_replace(arena, text, "NAME", name), "NAME", name));
  }
  test_write(arena, folder, "c/c.cu", RACY ORDERED);
  LANEWISE(folder, "--check", "--write-baseline=b.json");
  return folder;
}

static const char *const parts[] = {".", "a", "b", "c", "lib", "a/a.cu", "b/b.cu", "c/c.cu", "lib/lib.cuh"};

TEST(a_part_checked_against_the_whole_s_baseline_has_nothing_new) {
  const char *folder = tree(arena);
  for (size_t i = 0; i < COUNT_OF(parts); i++) CHECK_EACH(FINDINGS(folder, "--baseline=b.json", parts[i]), "rule", "");
  test_write(arena, folder, "d.cu",
             "#include \"lib/lib.cuh\"\n__global__ void d(float *out, float *in) { out[threadIdx.x] = gather(in); }\n");
  CHECK_EACH(FINDINGS(folder, "--baseline=b.json"), "kernel", "d");
}

TEST(writing_a_part_of_the_baseline_keeps_the_rest) {
  const char *folder = tree(arena), *path = arena_printf(arena, "%s/b.json", folder),
             *whole = test_read_file(arena, path);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=b.json", parts[i]).status, 0);
    CHECK_STRING(test_read_file(arena, path), whole);
  }
  test_write(arena, folder, "c/c.cu", STRIDED);
  test_shell(arena, folder, "mv a/a.cu a/new.cu");
  LANEWISE(folder, "--check", "--write-baseline=b.json", "c/c.cu", "a");
  const char *partly = test_read_file(arena, path);
  CHECK_LACKS(partly, "racy");
  LANEWISE(folder, "--check", "--write-baseline=b.json");
  CHECK_STRING(partly, test_read_file(arena, path));
}

TEST(a_baseline_holds_through_a_link_to_its_tree) {
  const char *folder = tree(arena), *outside = test_folder(arena), *real = arena_printf(arena, "%s/b.json", folder);
  const char *whole = test_read_file(arena, real), *through = arena_printf(arena, "%s/link", outside);
  test_link(arena, outside, "link", folder);
  CHECK_EACH(FINDINGS(outside, "--baseline", real, "link"), "rule", "");
  CHECK_EACH(FINDINGS(folder, "--baseline", arena_printf(arena, "%s/b.json", through)), "rule", "");
  LANEWISE(outside, "--check", "--write-baseline", real, "link");
  LANEWISE(folder, "--check", "--write-baseline", arena_printf(arena, "%s/b.json", through));
  CHECK_STRING(test_read_file(arena, real), whole);
}

// Release 0.1.0 wrote that folder's baseline, from its settings and comments.
TEST(what_an_earlier_release_stored_opens_whole) {
  const char *folder = test_folder(arena);
  test_shell(arena, folder, arena_printf(arena, "cp -R '%s/.' .", test_path(arena, "tests/cli/stored")));
  const cJSON *kernels = KERNELS(folder, ".");
  CHECK_EACH(kernels, "name", "first,racy,configured,commented,second");
  CHECK_EACH(kernels, "block.0", "64,64,32,16,64");
  CHECK_EACH(kernels, "race_free", "yes,no,yes,yes,yes");
  CHECK_JSON(kernels, "0.target", "sm_80");
  CHECK_EACH(FINDINGS(folder, "."), "severity", "error,error");
  static const char *const paths[] = {".", "src/a.cu", "src/b.cu", "src/gather.cuh"};
  for (size_t round = 0; round < 2; round++) {
    CHECK_CONTAINS(LANEWISE(folder, "--check", "--baseline=baseline.json").output,
                   "No findings, 3 suppressed, 2 in the baseline.");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
      CHECK_EACH(FINDINGS(folder, "--baseline=baseline.json", paths[i]), "rule", "");
    CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=baseline.json", "src/b.cu").status, 0);
  }
}
