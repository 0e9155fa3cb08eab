// Which files a check reads, and files as people save them.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/workspace/snapshot.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <sys/stat.h>
#include <unistd.h>

TEST(a_header_gets_the_launches_and_macros_of_its_includers) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "include/k.cuh", test_replace(arena, STRIDED_KERNEL, "* 2", "* STEP"));
  test_write(arena, folder, "src/a.cu", "#define STEP 3\n#include \"k.cuh\"\n");
  test_write(arena, folder, "src/b.cpp", "#define STEP 3\n#include \"k.cuh\"\n" STRIDED_LAUNCH);
  static const char *const paths[] = {".", "include", "include/k.cuh", "src/b.cpp"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const cJSON *kernels = KERNELS(folder, paths[i]);
    CHECK_EACH(kernels, "launched_at.file", "src/b.cpp");
    CHECK_EACH(kernels, "accesses.0.stride", "12");
  }
  CHECK_EACH(KERNELS(folder, "src/a.cu"), "name", "");
}

TEST(a_kernel_that_nothing_launches_is_analysed_once) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "shared.cuh", test_replace(arena, STRIDED_KERNEL, "* 2", "* STEP"));
  test_write(arena, folder, "a.cu", "#define STEP 3\n#include \"shared.cuh\"\n");
  test_write(arena, folder, "b.cu", "#define STEP 5\n#include \"shared.cuh\"\n");
  test_write(arena, folder, "unused.h", STRIDED_KERNEL);
  const cJSON *kernels = KERNELS(folder, ".");
  CHECK_EACH(kernels, "file", "shared.cuh,unused.h");
  CHECK_EACH(kernels, "launch", "assumed,assumed");
  CHECK_EACH(kernels, "accesses.0.stride", "12,8");
}

TEST(a_file_that_only_includes_its_kernel_is_checked) {
  const char *folder = test_folder(arena), *elsewhere = test_folder(arena);
  test_write(arena, elsewhere, "body.h", STRIDED_KERNEL);
  test_write(arena, folder, "k.cu", "#include \"body.h\"\n");
  CHECK_EACH(KERNELS(folder, "-I", elsewhere, "k.cu"), "name", "strided");
}

TEST(instances_share_one_finding) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cuh",
             arena_printf(arena, "template <int N>\n%s", test_replace(arena, STRIDED_KERNEL, "* 2", "* N")));
  test_write(arena, folder, "a.cu",
             "#include \"k.cuh\"\nvoid a(float *p, float *q) { strided<2><<<1, 64>>>(p, q); }\n");
  test_write(arena, folder, "b.cu",
             "#include \"k.cuh\"\nvoid b(float *p, float *q) { strided<8><<<1, 64>>>(p, q); }\n");
  CHECK_EACH(KERNELS(folder, "."), "instance", "strided<2>,strided<8>");
  CHECK_EACH(FINDINGS(folder, "."), "kernel", "strided<8>");
}

TEST(the_language_follows_the_suffix_and_the_includes) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a.hip", STRIDED);
  test_write(arena, folder, "b.cpp", "#include <hip/hip_runtime.h>\n" STRIDED);
  test_write(arena, folder, "c.cu", "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#endif\n" STRIDED);
  test_write(arena, folder, "d.cl", "kernel void k(global float *p) { p[get_global_id(0)] = 0; }\n");
  test_write(arena, folder, "e.cpp", "// __global__ void a() {}\nauto s = R\"x(\" __global__ void b() {} )x\";\n");
  const cJSON *kernels = KERNELS(folder, ".");
  CHECK_EACH(kernels, "file", "a.hip,b.cpp,c.cu,d.cl");
  CHECK_EACH(kernels, "target", "gfx942,gfx942,sm_90,sm_90");
}

TEST(ignored_hidden_and_generated_files_are_skipped) {
  static const char *const names[] = {"kept.cu",         "x.gen.cu",          "keep.gen.cu",      "vendor/k.cu",
                                      "src/vendor/k.cu", "src/deep/old/k.cu", "src/local.cu",     "build/k.cu",
                                      "out/k.cu",        ".cache/k.cu",       "node_modules/k.cu"};
  const char *folder = test_folder(arena);
  for (size_t i = 0; i < COUNT_OF(names); i++) test_write(arena, folder, names[i], STRIDED);
  test_write(arena, folder, ".git/HEAD", "");
  test_write(arena, folder, ".gitignore", "# generated\r\n*.gen.cu\r\n!keep.gen.cu\r\n/vendor/\r\nsrc/**/old\r\n");
  test_write(arena, folder, "src/.gitignore", "local.cu");
  test_write(arena, folder, "out/CMakeCache.txt", "");
  CHECK_EACH(FINDINGS(folder, "."), "file", "keep.gen.cu,kept.cu,src/vendor/k.cu");
  CHECK_EACH(FINDINGS(folder, "src"), "file", "src/vendor/k.cu");
  CHECK_EACH(FINDINGS(folder, "build", "x.gen.cu"), "file", "build/k.cu,x.gen.cu");
}

static const char *make_tree(Arena *arena) {
  const char *folder = test_folder(arena);
  for (int i = 0; i < 12; i++) {
    test_write(arena, folder, arena_printf(arena, "k%d.cuh", i), STRIDED_KERNEL);
    test_write(arena, folder, arena_printf(arena, "main%d.cu", i),
               arena_printf(arena, "#include \"k%d.cuh\"\n%s", i, i % 3 ? STRIDED_LAUNCH : RACY));
  }
  return folder;
}

TEST(the_report_is_the_same_on_any_number_of_threads) {
  const char *folder = make_tree(arena), *alone = LANEWISE(folder, "--facts", "--jobs=1").output;
  CHECK_CONTAINS(alone, "Checked 16 kernels");
  CHECK_STRING(LANEWISE(folder, "--facts", "--jobs=7").output, alone);
}

static void add_each(Arena *arena, StringList *list, const cJSON *array) {
  for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
    VEC_PUSH(arena, *list, test_show_json(arena, item));
}

// A check leaves out the proofs of uniqueness.
TEST(a_check_finds_what_a_run_for_the_facts_finds) {
  const char *folder = test_path(arena, "tests/kernels/faults");
  const cJSON *with_facts =
      json_at(test_parse_json(LANEWISE(folder, "--facts", "--format=json", ".", "../races").output), "findings");
  CHECK(cJSON_GetArraySize(with_facts) > 0);
  CHECK(cJSON_Compare(FINDINGS(folder, ".", "../races"), with_facts, true));
}

TEST(the_shards_together_are_the_whole) {
  const char *folder = make_tree(arena);
  StringList whole = {0}, parts = {0};
  add_each(arena, &whole, KERNELS(folder, "."));
  for (int shard = 1; shard <= 3; shard++) {
    uint32_t before = parts.count;
    add_each(arena, &parts, KERNELS(folder, "--shard", arena_printf(arena, "%d/3", shard)));
    CHECK(parts.count - before < whole.count);
  }
  CHECK_INT(parts.count, 16);
  string_list_sort(&whole);
  string_list_sort(&parts);
  CHECK_STRING(string_list_join(arena, parts, "\n"), string_list_join(arena, whole, "\n"));
}

static const char *with_line_ends(Arena *arena, const char *text, const char *ending) {
  Text changed = {.arena = arena};
  for (; *text; text++) text_append(&changed, *text == '\n' ? ending : text, *text == '\n' ? strlen(ending) : 1);
  return changed.bytes;
}

TEST(the_way_a_file_is_saved_changes_nothing) {
  const char *variants[] = {with_line_ends(arena, STRIDED, "\r\n"),
                            with_line_ends(arena, STRIDED, "\r"),
                            "\xEF\xBB\xBF" STRIDED,
                            arena_string(arena, STRIDED, strlen(STRIDED) - 1),
                            test_replace(arena, STRIDED, "  out", "\t\tout"),
                            test_replace(arena, STRIDED, "{\n", "{ // caf\xE9\n"),
                            test_replace(arena, STRIDED, "{\n", "{ /* 行列の転置 */\n"),
                            test_replace(arena, STRIDED, "{\n", "{ // \x8D\x73\x97\xF1\n")};
  const char *folder = test_folder(arena), *name = "é dir/my kernel.cu";
  test_write(arena, folder, name, STRIDED);
  const char *clean = LANEWISE(folder, "--facts", "--format=json").output;
  CHECK_CONTAINS(clean, "\"file\":\"é dir/my kernel.cu\",\"line\":3,\"column\":12");
  for (size_t i = 0; i < COUNT_OF(variants); i++) {
    test_write(arena, folder, name, variants[i]);
    CHECK_STRING(LANEWISE(folder, "--facts", "--format=json").output, clean);
  }
}

TEST(columns_count_characters_and_carets_follow_their_width) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", test_replace(arena, STRIDED, "  out", "\t/*行列\xE9*/out"));
  const char *output = LANEWISE(folder, "--check").output;
  CHECK_CONTAINS(output, "k.cu:3:18:");
  CHECK_CONTAINS(output, " 3 |     /*行列�*/out[i] = in[i * 2];\n   |                       ^^^^^^^^^\n");
}

TEST(unreadable_files_are_reported_and_the_rest_is_checked) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "good.cu", STRIDED);
  test_write_bytes(arena, folder, "wide.cu", "\xFF\xFE/\0/\0", 6);
  test_write_bytes(arena, folder, "resource.h", "\xFF\xFE/\0/\0", 6);
  REQUIRE(mkfifo(arena_printf(arena, "%s/pipe.cu", folder), 0600) == 0);
  REQUIRE(symlink("loop.cu", arena_printf(arena, "%s/loop.cu", folder)) == 0);
  REQUIRE(symlink(".", arena_printf(arena, "%s/again", folder)) == 0);
  Outcome outcome = LANEWISE(folder, "--check");
  CHECK_INT(outcome.status, 2);
  CHECK_STRING(outcome.errors, "lanewise: cannot read loop.cu: no such file or directory\n"
                               "lanewise: cannot read pipe.cu: it is not a regular file\n"
                               "lanewise: cannot read wide.cu: it is encoded as UTF-16; save it as UTF-8\n");
  CHECK_CONTAINS(outcome.output, "Checked 1 kernel");
}

TEST(huge_and_binary_files_and_odd_includes_are_refused_with_the_cause) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a.cu", "#include \"pipe.h\"\n" STRIDED);
  REQUIRE(mkfifo(arena_printf(arena, "%s/pipe.h", folder), 0600) == 0);
  test_write_bytes(arena, folder, "binary.cu", "\177ELF\0\0", 6);
  REQUIRE(truncate(test_write(arena, folder, "huge.cu", STRIDED), MAX_SOURCE_BYTES + 1) == 0);
  Outcome outcome = LANEWISE(folder, "--check", "--format=concise");
  CHECK_INT(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "a.cu:4:12: warning[uncoalesced]");
  CHECK_CONTAINS(outcome.output, "binary.cu:1:1: note[not-analysed] this file was not analysed: it holds NUL bytes");
  CHECK_CONTAINS(
      outcome.output,
      "huge.cu:1:1: note[not-analysed] this file was not analysed: it is larger than the file size limit of 8 MiB");
  CHECK_CONTAINS(outcome.output, "pipe.h:1:1: note[not-analysed] this file was not analysed: it is not a regular file");
}

TEST(a_home_folder_is_no_project) {
  const char *home = test_folder(arena), *variable = arena_printf(arena, "HOME=%s", home);
  test_write(arena, home, "k.cuh", STRIDED_KERNEL);
  test_write(arena, home, "other/main.cu", "#include \"../k.cuh\"\n" STRIDED_LAUNCH);
  CHECK_CONTAINS(LANEWISE(home, "--facts", "k.cuh").output, "from other/main.cu:2");
  CHECK_CONTAINS(
      program_run(arena, home, NULL, ARGUMENTS("env", variable, lanewise_program, "--facts", "k.cuh")).output,
      "(assumed)");
}

TEST(a_suffix_counts_in_capitals_too) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "K.CU", STRIDED_KERNEL);
  CHECK_EACH(KERNELS(folder, "."), "file", "K.CU");
}

TEST(an_archive_s_headers_are_found_from_inside_its_sources) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "include/step.h", "#define STEP 3\n");
  test_write(arena, folder, "src/gpu/k.cu",
             test_replace(arena, "#include \"step.h\"\n" STRIDED_KERNEL, "* 2", "* STEP"));
  CHECK_EACH(KERNELS(arena_printf(arena, "%s/src/gpu", folder), "."), "accesses.0.stride", "12");
}

TEST(kernels_in_strings_are_checked_and_never_edited) {
  const char *
      folder = test_folder(arena),
     *text =
         "const char *source = \"__kernel void k(__global float *p) { __local float t[32][32]; int x = get_local_id(0) "
         "% 32;\"\n\"t[x][0] = x; barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = t[31 - x][0]; }\";\n";
  test_write(arena, folder, "source.h", text);
  test_write(arena, folder, "main.c", "#include \"source.h\"\n");
  CHECK_CONTAINS(LANEWISE(folder, "--check", "--block", "32", "--fix", "--unsafe-fixes").output,
                 "source.h:2:2: warning[bank-conflict]");
  CHECK_STRING(test_read_file(arena, arena_printf(arena, "%s/source.h", folder)), text);
}
