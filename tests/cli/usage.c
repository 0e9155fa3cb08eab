#include "server/base/strings.h"
#include "server/cli/flags.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

TEST(bad_usage_gets_one_line_and_status_2) {
  static const struct {
    const char *first, *second, *complaint;
  } cases[] = {
      {"--chek", NULL, "unknown flag '--chek'"},
      {"--check", "--facts", "cannot be used with --check"},
      {"--check", "--format", "--format needs a value"},
      {"--check", "--format=xml", "'xml' is not one of text, concise"},
      {"--facts", "--format=sarif", "use it with --check"},
      {"--check", "--target=sm_9", "sm_50, sm_52"},
      {"--check", "--block=0", "positive numbers"},
      {"--check", "--block=32,", "positive numbers"},
      {"--check", "--block=1,2,3,4", "positive numbers"},
      {"--check", "--block=64,32", "at most 1024 threads"},
      {"--check", "--grid=99999999999999999999", "positive numbers"},
      {"--check", "--jobs=0", "positive number"},
      {"--check", "--shard=3/2", "I from 1 to N"},
      {"--check", "--rule=rase=off", "unknown rule 'rase'"},
      {"--check", "--rule=race=loud", "unknown level 'loud'"},
      {"--check", "-D=1", "macro's name"},
      {"--check", "--assume=n %% (", "'n %% (' is not a C expression"},
      {"--check", "--isolated=yes", "takes no value"},
      {"--check", "-", "needs --stdin-filename"},
      {"--check", "gone.cu", "cannot read gone.cu: no such file"},
      {"kernel.cu", NULL, "needs --check or --facts"},
      {"--explain", "nothing", "is not one of race"},
  };
  const char *folder = test_folder(arena);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = LANEWISE(folder, cases[i].first, cases[i].second);
    CHECK_INT(outcome.status, 2);
    CHECK_CONTAINS(outcome.errors, cases[i].complaint);
    CHECK_INT(strcspn(outcome.errors, "\n") + 1, strlen(outcome.errors));
    CHECK_STRING(outcome.output, "");
  }
}

TEST(only_errors_fail_a_check_by_default) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "slow.cu", STRIDED);
  test_write(arena, folder, "racy.cu", RACY);
  CHECK_INT(LANEWISE(folder, "--check", "slow.cu").status, 0);
  CHECK_INT(LANEWISE(folder, "--check", "slow.cu", "--fail-on", "warning").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "slow.cu", "--rule", "uncoalesced=error").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "racy.cu").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "racy.cu", "--fail-on", "never").status, 0);
  CHECK_INT(LANEWISE(folder, "--facts", "racy.cu").status, 0);
}

TEST(flags_reach_the_analysis) {
  const char *folder = test_folder(arena), *headers = test_folder(arena);
  test_write(arena, headers, "scale.h", "#define SCALE 3\n");
  test_write(arena, folder, "k.cu",
             "#include <scale.h>\n__global__ void k(float *p) { p[AT(threadIdx.x) * SCALE] = 0; }\n");
  const cJSON *kernels =
      KERNELS(folder, "-DAT(i)=(2 * (i))", "-I", headers, "--block", "16,2", "--grid=5", "--target=gfx942");
  CHECK_JSON(kernels, "0.accesses.0.stride", "24");
  CHECK_JSON(kernels, "0.block", "16,2,1");
  CHECK_JSON(kernels, "0.grid", "5,1,1");
  CHECK_JSON(kernels, "0.launch", "option");
  CHECK_JSON(kernels, "0.target", "gfx942");
}

TEST(standard_input_stands_in_for_a_file) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cuh", "// The saved text has no kernel.\n");
  test_write(arena, folder, "main.cu", "#include \"k.cuh\"\n" STRIDED_LAUNCH);
  Outcome outcome = program_run(arena, folder, STRIDED_KERNEL,
                                ARGUMENTS(lanewise_program, "--check", "--stdin-filename", "k.cuh", "-"));
  CHECK_CONTAINS(outcome.output, "k.cuh:3:12: warning[uncoalesced]");
  CHECK_CONTAINS(outcome.output, "main.cu:2: launched here");
}

TEST(the_help_the_manual_and_the_completions_name_every_flag) {
  const char *folder = test_folder(arena);
  const char *manual = program_run(arena, folder, test_read_file(arena, test_path(arena, "packaging/lanewise.1")),
                                   ARGUMENTS("tr", "-d", "\\\\"))
                           .output;
  const char *texts[] = {manual, LANEWISE(folder, "--help").output, LANEWISE(folder, "--completions", "bash").output,
                         LANEWISE(folder, "--completions", "zsh").output,
                         test_read_file(arena, test_path(arena, "docs/command-line.md"))};
  for (FlagId id = 0; id < FLAG_COUNT; id++) {
    for (size_t i = 0; i < COUNT_OF(texts); i++) CHECK_CONTAINS(texts[i], flag_get(id)->name);
  }
  CHECK_CONTAINS(LANEWISE(folder, "--completions", "fish").output, "-l color -x -a 'auto always never'");
  CHECK_STRING(LANEWISE(folder, "--version").output, "lanewise " LANEWISE_VERSION "\n");
}

TEST(bash_completes_flags_and_their_values) {
  const char *folder = test_folder(arena);
  const char *script = arena_printf(
      arena,
      "%s\n_lanewise lanewise --fa ''; echo ${COMPREPLY[*]}; _lanewise lanewise gi --format; echo ${COMPREPLY[*]}",
      LANEWISE(folder, "--completions", "bash").output);
  CHECK_STRING(program_run(arena, folder, script, ARGUMENTS("bash")).output, "--facts --fail-on\ngithub gitlab\n");
}
