// Suppression comments and baselines.
#include "tests/support/program.h"
#include "tests/support/samples.h"

static const char *rules_found(Arena *arena, const char *text) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", text);
  return test_show_each(arena, FINDINGS(folder, "."), "rule");
}

TEST(a_suppression_covers_its_line_the_next_statement_a_kernel_or_a_file) {
  CHECK_STRING(rules_found(arena, test_replace(arena, STRIDED, "2];", "2]; // lanewise: ignore[uncoalesced] rare")),
               "");
  CHECK_STRING(rules_found(arena, test_replace(arena, STRIDED, "  out[i] =",
                                               "  // lanewise: ignore[uncoalesced] rare;\n  // really\n  out[i] =\n")),
               "");
  CHECK_STRING(rules_found(arena, "/* lanewise: ignore[uncoalesced] rare */\n" STRIDED), "");
  CHECK_STRING(rules_found(arena, STRIDED RACY "// lanewise: ignore-file[race, uncoalesced] generated\n"), "");
}

TEST(either_side_of_a_race_can_suppress_it) {
  CHECK_STRING(
      rules_found(arena, test_replace(arena, RACY, "= threadIdx.x;", "= threadIdx.x; // lanewise: ignore[race] known")),
      "");
  CHECK_STRING(rules_found(arena, test_replace(arena, RACY, "^ 1];", "^ 1]; // lanewise: ignore[race] known")), "");
}

TEST(a_comment_that_is_wrong_or_idle_is_reported_and_hides_nothing) {
  static const struct {
    const char *comment, *rules;
  } cases[] = {
      {"ignore[race] another rule", "unused-suppression,uncoalesced"},
      {"ignore[uncoalesced, race] one of two", "unused-suppression"},
      {"ignore[uncoalesced]", "bad-directive,uncoalesced"},
      {"ignore because", "bad-directive,uncoalesced"},
      {"ignore[uncoalesed] a slip", "bad-directive,uncoalesced"},
      {"block many", "bad-directive,uncoalesced"},
      {"disable", "bad-directive,uncoalesced"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    CHECK_STRING(rules_found(arena, arena_printf(arena, "// lanewise: %s\n%s", cases[i].comment, STRIDED)),
                 cases[i].rules);
  CHECK_STRING(rules_found(arena, STRIDED "// lanewise: block 32\nint x;\n"), "uncoalesced,bad-directive");
  CHECK_STRING(rules_found(arena, "auto s = \"// lanewise: ignore-file[uncoalesced] no comment\";\n" STRIDED),
               "uncoalesced");
}

static const char *folder_with_baseline(Arena *arena) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", "#define STEP 4\n");
  test_write(arena, folder, "src/k.cu",
             arena_printf(arena, "#include \"../k.cu\"\n%s%s", test_replace(arena, STRIDED, "* 2", "* STEP"), RACY));
  CHECK_STRING(LANEWISE(folder, "--check", "--write-baseline", "known.json").output,
               "Accepted 2 findings into the baseline.\n");
  return folder;
}

TEST(a_baseline_survives_moved_lines_and_another_working_folder) {
  const char *folder = folder_with_baseline(arena), *source = arena_printf(arena, "%s/src", folder);
  const char *text = test_read_file(arena, arena_printf(arena, "%s/k.cu", source));
  test_write(arena, source, "k.cu", arena_printf(arena, "\n\n\n%s", test_replace(arena, text, "i * STEP", "i*STEP")));
  Outcome outcome = LANEWISE(source, "--check", "--baseline", "../known.json", "--fail-on=note");
  CHECK_INT(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "No findings, 2 in the baseline.");
  test_write(arena, source, "k.cu", test_replace(arena, text, "STEP];", "STEP];\n  out[i] += in[i * STEP];"));
  CHECK_EACH(FINDINGS(folder, "--baseline=known.json"), "line", "5");
}

TEST(a_known_access_that_gets_dearer_fails_and_a_cheaper_one_does_not) {
  const char *folder = folder_with_baseline(arena);
  test_write(arena, folder, "k.cu", "#define STEP 2\n");
  CHECK_INT(LANEWISE(folder, "--check", "--baseline=known.json", "--fail-on=note").status, 0);
  test_write(arena, folder, "k.cu", "#define STEP 8\n");
  Outcome outcome = LANEWISE(folder, "--check", "--baseline=known.json");
  CHECK_INT(outcome.status, 1);
  CHECK_CONTAINS(outcome.output, "costs 32 per request, up from 16 in the baseline");
}

TEST(a_broken_baseline_is_named_and_never_overwritten) {
  static const struct {
    const char *text, *complaint;
  } cases[] = {
      {"{\"version\": 1, \"accepted\": [\n<<<<<<< HEAD\n]}", "known.json:2: this is not valid JSON"},
      {"{\"name\": \"something else\"}", "known.json:1: this is not a baseline"},
      {"{\"version\": 3}", "known.json:1: this release reads only baselines of versions 1 and 2"},
      {"{\"version\": 2, \"accepted\": []}", "known.json:1: a baseline of version 2 needs \"kernels\""},
      {"{\"version\": 2, \"accepted\": [], \"kernels\": [\n{\"file\": \"\", \"kernel\": \"\", \"verdict\": \"yes\"}]}",
       "known.json:2: entry 1 needs the strings file and kernel, and a verdict"},
      {"{\"version\": 1, \"accepted\": [{\"rule\": 3}]}", "known.json:1: entry 1 needs"},
      {"{\"version\": 1, \"accepted\": [\n{\"file\": \"\", \"rule\": \"\", \"kernel\": \"\", \"text\": "
       "\"\\\"},\"},\n7]}",
       "known.json:3: entry 2 needs"},
  };
  static const char *const flags[] = {"--baseline=known.json", "--write-baseline=known.json"};
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", STRIDED);
  for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
    const char *path = test_write(arena, folder, "known.json", cases[i / 2].text);
    Outcome outcome = LANEWISE(folder, "--check", flags[i % 2]);
    CHECK_INT(outcome.status, 2);
    CHECK_CONTAINS(outcome.errors, cases[i / 2].complaint);
    CHECK_STRING(test_read_file(arena, path), cases[i / 2].text);
  }
}

TEST(a_baseline_is_not_rewritten_from_a_partial_check) {
  const char *folder = folder_with_baseline(arena), *path = arena_printf(arena, "%s/known.json", folder);
  const char *before = test_read_file(arena, path);
  CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=known.json", "scr").status, 2);
  CHECK_STRING(test_read_file(arena, path), before);
}
