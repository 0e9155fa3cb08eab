// Input past each stated limit, given to the real program under a cap on its memory and processor time.
#include "grammar/base/text.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// A sanitizer reserves terabytes of addresses, so it has to keep the cap itself.
#if SANITIZED
#define CAPPED "env", "ASAN_OPTIONS=hard_rss_limit_mb=1000", "prlimit", "--cpu=60"
#else
#define CAPPED "prlimit", "--cpu=20", "--data=500000000"
#endif

// `source` follows a kernel with a finding, and both are checked beside a sound file.
static void check_refused(Arena *arena, const char *folder, const char *source, const char *cause) {
  test_write(arena, folder, "hard.cu", arena_printf(arena, "%s%s\n", RACY, source));
  test_write(arena, folder, "sound.cu", STRIDED);
  const char *output =
      program_run(arena, folder, NULL, ARGUMENTS(CAPPED, lanewise_program, "--check", "--format=concise", "--jobs=2"))
          .output;
  CHECK_CONTAINS(output, "note[not-analysed]");
  CHECK_CONTAINS(output, cause);
  CHECK_CONTAINS(output, "error[race]");
  CHECK_CONTAINS(output, "sound.cu:3:12: warning[uncoalesced]");
}

static const char *kernel_with(Arena *arena, const char *value) {
  return arena_printf(arena, "__global__ void hard(int *out) { out[threadIdx.x] = %s; }", value);
}

TEST(a_hundred_thousand_parentheses_cost_one_kernel) {
  const char *value = arena_printf(arena, "%s1%s", repeated(arena, "(", 100000), repeated(arena, ")", 100000));
  check_refused(arena, test_folder(arena), kernel_with(arena, value), "nesting limit of 256");
}

TEST(a_helper_past_the_limit_names_it_too) {
  const char *helper = arena_printf(arena, "__device__ int deep() { return %s1%s; }\n", repeated(arena, "(", 300),
                                    repeated(arena, ")", 300));
  check_refused(arena, test_folder(arena), arena_printf(arena, "%s%s", helper, kernel_with(arena, "deep()")),
                "deep passes the nesting limit of 256");
}

TEST(a_doubling_macro_costs_one_kernel) {
  Text source = {.arena = arena};
  for (int i = 0; i < 60; i++) text_printf(&source, "#define M%d M%d + M%d\n", i, i + 1, i + 1);
  text_add(&source, kernel_with(arena, "M0"));
  check_refused(arena, test_folder(arena), source.bytes, "limit of 1000000 expanded tokens");
}

TEST(calls_that_double_cost_one_kernel) {
  Text source = {.arena = arena};
  text_add(&source, "__device__ int f0(int x) { return x + 1; }\n");
  for (int i = 1; i < 40; i++)
    text_printf(&source, "__device__ int f%d(int x) { return f%d(x) * f%d(x + 1); }\n", i, i - 1, i - 1);
  text_add(&source, kernel_with(arena, "f39(out[0])"));
  check_refused(arena, test_folder(arena), source.bytes, "once its calls are inlined (the limit is");
}

TEST(a_long_chain_of_calls_costs_one_kernel) {
  Text source = {.arena = arena};
  text_add(&source, "__device__ int f0(int x) { return x; }\n");
  for (int i = 1; i < 100; i++) text_printf(&source, "__device__ int f%d(int x) { return f%d(x); }\n", i, i - 1);
  text_add(&source, kernel_with(arena, "f99(1)"));
  check_refused(arena, test_folder(arena), source.bytes, "more than 64 deep");
}

TEST(an_include_cycle_costs_one_inclusion) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a.h", "#include \"b.h\"\n");
  test_write(arena, folder, "b.h", "#include \"a.h\"\n");
  check_refused(arena, folder, "#include \"a.h\"", "include depth limit of 64");
}

TEST(a_pipe_or_a_device_is_never_read) {
  const char *folder = test_folder(arena);
  REQUIRE(mkfifo(arena_printf(arena, "%s/pipe.h", folder), 0600) == 0);
  check_refused(arena, folder, "#include \"pipe.h\"", "not a regular file");
  check_refused(arena, test_folder(arena), "#include \"/dev/zero\"", "not a regular file");
}

TEST(an_include_through_a_loop_of_links_ends) {
  const char *folder = test_folder(arena);
  REQUIRE(symlink(".", arena_printf(arena, "%s/again", folder)) == 0);
  REQUIRE(symlink("knot.h", arena_printf(arena, "%s/knot.h", folder)) == 0);
  test_write(arena, folder, "a.h", "#include \"knot.h\"\n#include \"again/a.h\"\n#include \"again/again/a.h\"\n");
  check_refused(arena, folder, "#include \"a.h\"", "limit of");
}

TEST(a_table_of_ten_megabytes_costs_its_header) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "table.h",
             arena_printf(arena, "__device__ int table[] = {%s};", repeated(arena, "12345678, ", 1 << 20)));
  check_refused(arena, folder, "#include \"table.h\"", "file size limit of 8 MiB");
}

TEST(a_binary_header_costs_only_itself) {
  const char *folder = test_folder(arena);
  test_write_bytes(arena, folder, "blob.h", "\177ELF\2\1\0\0{(", 10);
  check_refused(arena, folder, "#include \"blob.h\"", "NUL bytes");
}

#if !SANITIZED
// Each file takes some 50 MB to read, so all at once would take several times the budget.
TEST(memory_does_not_grow_with_the_threads) {
  const char *folder = test_folder(arena);
  for (int i = 0; i < 32; i++) {
    test_write(arena, folder, arena_printf(arena, "part%d.h", i),
               repeated(arena, "extern int a, b, c, d, e, f, g, h;\n", 1000));
    Text source = {.arena = arena};
    for (int part = 0; part < 32; part++) text_printf(&source, "#include \"part%d.h\"\n", part);
    test_write(arena, folder, arena_printf(arena, "k%d.cu", i), arena_printf(arena, "%s%s", source.bytes, STRIDED));
  }
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  struct rusage usage;
  pid_t process = program_start(folder, ARGUMENTS(lanewise_program, "--check", "--jobs=32"), nothing, nothing, nothing);
  CHECK_INT(program_wait_measured(process, &usage), 0);
  close(nothing);
  if (usage.ru_maxrss > 700 << 10) FAIL("it took %ld MiB", usage.ru_maxrss >> 10);
}
#endif

TEST(the_manual_gives_the_program_s_limit_on_a_file) {
  const char *folder = test_folder(arena);
  static const char *const names[] = {"k.cu", "k.py"}, *const pages[] = {"docs/limits.md", "docs/command-line.md"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *spaces = repeated(arena, " ", (8 << 20) - 1);
    test_write(arena, folder, names[i], arena_printf(arena, "%s\n", spaces));
    CHECK_EACH(FINDINGS(folder, names[i]), "rule", "");
    test_write(arena, folder, names[i], arena_printf(arena, "%s\n\n", spaces));
    CHECK_CONTAINS(LANEWISE(folder, "--check", names[i]).output, "file size limit of 8 MiB");
    CHECK_CONTAINS(test_read_file(arena, test_path(arena, pages[i])), "8 MiB");
  }
}

TEST(costly_sources_that_only_instantiate_are_sampled_and_prove_nothing) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cuh",
             "template <int N, int M> struct Sum { static constexpr int value = M + M + M + M + M + M + M + M + Sum<N "
             "- 1, 2 * M>::value % 2 + Sum<N - 1, 2 * M + 1>::value % 2; };\n"
             "template <int M> struct Sum<0, M> { static constexpr int value = 1; };\n"
             "template <int N> __global__ void k(int *p) { p[threadIdx.x] = Sum<DEPTH, 0>::value + N; }\n"
             "template <int N> void run(int *p) { k<N><<<1, 32>>>(p); }\n");
  for (int i = 0; i < 9; i++)
    test_write(arena, folder, arena_printf(arena, "i%d.cu", i),
               arena_printf(arena, "#include \"k.cuh\"\ntemplate void run<%d>(int *);\n", i));
  CHECK_EACH(KERNELS(folder, "-DDEPTH=1"), "race_free", "yes,yes,yes,yes,yes,yes,yes,yes,yes");
  const cJSON *kernels = KERNELS(folder, "-DDEPTH=16");
  CHECK_EACH(kernels, "race_free", "unknown,unknown,unknown,unknown");
  CHECK_CONTAINS(json_string_at(cJSON_GetArrayItem(kernels, 0), "unknown"), "5 of the 9 files");
}
