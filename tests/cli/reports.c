#include "server/base/strings.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

static const char *folder_with(Arena *arena, const char *text) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", text);
  return folder;
}

TEST(text_shows_the_source_with_carets_and_ends_with_a_summary) {
  const char *output = LANEWISE(folder_with(arena, STRIDED), "--check").output;
  CHECK(string_starts_with(output, "k.cu:3:12: warning[uncoalesced] "));
  CHECK_CONTAINS(output, "\n 3 |   out[i] = in[i * 2];\n   |            ^^^^^^^^^\n   = k.cu:5: launched here");
  CHECK_CONTAINS(
      output, "\nChecked 1 kernel: 1 proved race-free, 0 conditional, 0 unknown, 0 racy, 0 not analysed. 1 warning.\n");
  CHECK_LACKS(output, "\033");
}

TEST(a_race_is_shown_with_its_witness) {
  const char *folder = folder_with(arena, RACY);
  const char *output = LANEWISE(folder, "--check").output;
  CHECK_CONTAINS(output, "thread 0 reads s[1] here while thread 1 writes it at line 3\n");
  CHECK_LACKS(strchr(output, '\n'), "thread 1");
  const cJSON *findings = FINDINGS(folder, ".");
  CHECK_EACH(findings, "rule", "race");
  CHECK_EACH(test_json_at(findings, "0.witness.threads"), "block", "0,0,0,0,0,0");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(findings, "0.witness.element")), "s[");
}

TEST(the_table_gives_a_row_to_each_access) {
  CHECK_CONTAINS(LANEWISE(folder_with(arena, STRIDED), "--facts").output,
                 "k.cu:1: strided · block 64, grid 4, from k.cu:5 · race-free\n"
                 "  line  access     kind               stride  aligned  unique  cost/ideal\n"
                 "  3     in[i * 2]  global load, 4 B   8 B     8 B      yes     8/4\n"
                 "  3     out[i]     global store, 4 B  4 B     4 B      yes     4/4\n");
}

TEST(the_listing_gives_four_facts_for_each_access) {
  const char *output = LANEWISE(folder_with(arena, STRIDED), "--facts", "--details").output;
  CHECK_CONTAINS(output, "k.cu:1: strided\n   = sm_90: block 64, grid 4, from k.cu:5\n   = verdict: race-free\n");
  CHECK_CONTAINS(output, "^^^^^^^^^ global load, 4 B\n   = stride 8 B · aligned to 8 B · unique per thread · 8 sectors "
                         "per request, ideal 4\n");
}

TEST(json_has_kernels_only_with_facts) {
  const char *folder = folder_with(arena, STRIDED);
  const cJSON *check = test_parse_json(LANEWISE(folder, "--check", "--format", "json").output);
  CHECK_JSON(check, "version", "1");
  CHECK_JSON(check, "kernels", "missing");
  CHECK_JSON(check, "findings.0.witness", "null");
  CHECK_JSON(check, "findings.0.end_column", "21");
  const cJSON *kernel = test_json_at(KERNELS(folder, "."), "0"), *load = test_json_at(kernel, "accesses.0");
  CHECK_JSON(kernel, "launched_at", "{\"file\":\"k.cu\",\"line\":5}");
  CHECK_JSON(kernel, "unknown", "null");
  CHECK_JSON(load, "text", "in[i * 2]");
  CHECK_JSON(load, "column", "12");
  CHECK_JSON(load, "cost", "{\"mean\":8,\"ideal\":4,\"requests\":1}");
}

TEST(broken_syntax_costs_only_its_function) {
  const char *folder = folder_with(arena, "__global__ void broken(float *p) { p[threadIdx.x = ; }\n" STRIDED);
  CHECK_EACH(FINDINGS(folder, "."), "rule", "not-analysed,uncoalesced");
}

TEST(source_cannot_command_the_terminal) {
  const char *folder = folder_with(arena, test_replace(arena, STRIDED, "2];", "2]; // \033[2J\a"));
  const char *output = LANEWISE(folder, "--check", "--color=always").output;
  CHECK_CONTAINS(output, "\033[1;33mwarning[uncoalesced]\033[0m");
  CHECK_CONTAINS(output, "// �[2J�\n");
}

TEST(a_long_line_is_cut_around_the_mark) {
  const char *folder =
      folder_with(arena, test_replace(arena, STRIDED, "out[i] =", arena_printf(arena, "out[i] =%5000s", "")));
  const char *output = LANEWISE(folder, "--check").output;
  CHECK_CONTAINS(output, " 3 | … ");
  CHECK(strlen(output) < 1000);
}

TEST(concise_and_statistics_have_no_excerpts) {
  const char *folder = folder_with(arena, STRIDED RACY);
  CHECK_LACKS(LANEWISE(folder, "--check", "--format=concise").output, " | ");
  const char *statistics = LANEWISE(folder, "--check", "--statistics").output;
  CHECK_CONTAINS(statistics, "    1  race ");
  CHECK_CONTAINS(statistics, "    1  uncoalesced ");
}

TEST(a_file_name_cannot_forge_a_github_command) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a,b\n::error::100%.cu", STRIDED);
  const char *output = LANEWISE(folder, "--check", "--format=github").output;
  CHECK(string_starts_with(
      output, "::warning file=a%2Cb%0A%3A%3Aerror%3A%3A100%25.cu,line=3,endLine=3,col=12,endColumn=21,title=lanewise "
              "(uncoalesced)::"));
  CHECK_LACKS(output, "\n::");
}

TEST(gitlab_fingerprints_differ_for_twins_and_survive_moved_lines) {
  const char *twins = test_replace(arena, STRIDED, "2];", "8];\n  in = out + 4096; out[i] = in[i * 8];"),
             *folder = folder_with(arena, twins);
  const cJSON *before = test_parse_json(LANEWISE(folder, "--check", "--format=gitlab").output);
  test_write(arena, folder, "k.cu", arena_printf(arena, "\n\n%s", twins));
  const cJSON *after = test_parse_json(LANEWISE(folder, "--check", "--format=gitlab").output);
  CHECK_EACH(before, "location.lines.begin", "3,4");
  CHECK_EACH(after, "location.lines.begin", "5,6");
  CHECK_EACH(after, "fingerprint", test_show_each(arena, before, "fingerprint"));
  CHECK(!cJSON_Compare(test_json_at(after, "0.fingerprint"), test_json_at(after, "1.fingerprint"), true));
}
