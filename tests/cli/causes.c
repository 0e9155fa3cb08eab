#include "server/base/strings.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#define STORES                                                                                                         \
  "__global__ void k(float *out, const float *scale, const float *in) {\n"                                             \
  "  __shared__ float tile[3][1024];\n"                                                                                \
  "  float v = in[threadIdx.x];\n"                                                                                     \
  "  tile[0][32 * threadIdx.x] = v;\n"                                                                                 \
  "  tile[1][32 * threadIdx.x] = v;\n"                                                                                 \
  "  tile[2][32 * threadIdx.x] = v;\n"                                                                                 \
  "  out[threadIdx.x] = scale[2 * threadIdx.x];\n"                                                                     \
  "}\n"                                                                                                                \
  "void run(float *out, float *scale, float *in) { k<<<1, 32>>>(out, scale, in); }\n"

static const char *folder_with(Arena *arena, const char *text) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", text);
  return folder;
}

TEST(errors_come_first_then_warnings_by_weight_and_notes_are_counted) {
  const char *folder = folder_with(arena, STRIDED STORES RACY);
  const char *output = LANEWISE(folder, "--check").output;
  const char *race = strstr(output, "error[race]"), *conflict = strstr(output, "warning[bank-conflict]"),
             *strided = strstr(output, "warning[uncoalesced]");
  CHECK(race && conflict > race && strided > conflict);
  CHECK_CONTAINS(output, "= same cause: k.cu:10, 11\n");
  CHECK_LACKS(output, "note[");
  CHECK_CONTAINS(output, "Notes, which --notes prints: 1 uncoalesced.\n");
  CHECK_CONTAINS(LANEWISE(folder, "--check", "--notes").output, "note[uncoalesced] load of `scale`");
  CHECK_CONTAINS(LANEWISE(folder, "--check", "--fail-on=note").output, "note[uncoalesced] load of `scale`");
  CHECK_EACH(FINDINGS(folder, "."), "severity", "warning,warning,note,error");
}

TEST(a_level_raises_only_what_weighs_enough) {
  CHECK_EACH(FINDINGS(folder_with(arena, STORES), "--rule", "uncoalesced=error", "--rule", "bank-conflict=error"),
             "severity", "error,note");
}

static const char *suppressed_at(Arena *arena, const char *text, const char *code, const char *rule) {
  return test_replace(arena, text, code, arena_printf(arena, "%s // lanewise: ignore[%s] known", code, rule));
}

TEST(a_comment_hides_its_place_or_where_the_cause_is_shown_all_of_it) {
  const char *first = suppressed_at(arena, STORES, "[0][32 * threadIdx.x] = v;", "bank-conflict");
  CHECK_EACH(FINDINGS(folder_with(arena, first), "."), "rule", "uncoalesced");
  const char *both = suppressed_at(arena, first, "[1][32 * threadIdx.x] = v;", "bank-conflict");
  CHECK_EACH(FINDINGS(folder_with(arena, both), "."), "rule", "uncoalesced");
  const cJSON *rest =
      FINDINGS(folder_with(arena, suppressed_at(arena, STORES, "[1][32 * threadIdx.x] = v;", "bank-conflict")), ".");
  CHECK_JSON(rest, "0.line", "4");
  CHECK_EACH(test_json_at(rest, "0.same_cause"), "line", "6");
}

TEST(a_comment_on_one_race_never_hides_another) {
  const char *text = "__global__ void k(float *out) {\n  __shared__ float a[64], b[64];\n"
                     "  a[threadIdx.x] = 1;\n  b[threadIdx.x] = 2;\n"
                     "  float x = a[63 - threadIdx.x];\n  out[threadIdx.x] = x + b[63 - threadIdx.x];\n}\n"
                     "void run(float *out) { k<<<1, 64>>>(out); }\n";
  const cJSON *findings = FINDINGS(folder_with(arena, text), ".");
  CHECK_EACH(findings, "line", "5");
  CHECK_EACH(test_json_at(findings, "0.related"), "line", "3,8,6,4");
  CHECK_EACH(FINDINGS(folder_with(arena, suppressed_at(arena, text, "a[63 - threadIdx.x];", "race")), "."), "line",
             "6");
}

// As release 0.1.0 wrote it: an entry for each place, for the helper's line, and for only the first of a vector.
TEST(a_baseline_from_before_causes_covers_what_it_did) {
  const char *folder = folder_with(
      arena, STORES "__device__ float get(const float *p, int i) { return p[i]; }\n"
                    "__global__ void far(float *q, float *p) { q[threadIdx.x] = get(p, 32 * threadIdx.x); }\n"
                    "__global__ void pair(float *p) { p[2 * threadIdx.x] = 0; p[2 * threadIdx.x + 1] = 1; }\n");
  test_write(
      arena, folder, "old.json",
      "{\"version\": 1, \"accepted\": [\n"
      "{\"file\":\"k.cu\",\"rule\":\"bank-conflict\",\"kernel\":\"k\",\"text\":\"tile[0][32 * "
      "threadIdx.x]\",\"cost\":32},\n"
      "{\"file\":\"k.cu\",\"rule\":\"bank-conflict\",\"kernel\":\"k\",\"text\":\"tile[1][32 * "
      "threadIdx.x]\",\"cost\":32},\n"
      "{\"file\":\"k.cu\",\"rule\":\"bank-conflict\",\"kernel\":\"k\",\"text\":\"tile[2][32 * "
      "threadIdx.x]\",\"cost\":32},\n"
      "{\"file\":\"k.cu\",\"rule\":\"uncoalesced\",\"kernel\":\"k\",\"text\":\"scale[2 * threadIdx.x]\",\"cost\":8},\n"
      "{\"file\":\"k.cu\",\"rule\":\"uncoalesced\",\"kernel\":\"far\",\"text\":\"p[i]\",\"cost\":32},\n"
      "{\"file\":\"k.cu\",\"rule\":\"vectorizable\",\"kernel\":\"pair\",\"text\":\"p[2 * threadIdx.x]\"}\n]}\n");
  CHECK_EACH(FINDINGS(folder, "."), "line", "4,7,11,12");
  CHECK_EACH(FINDINGS(folder, "--baseline=old.json"), "line", "");
  const char *stored = test_read_file(arena, arena_printf(arena, "%s/old.json", folder));
  test_write(arena, folder, "old.json", test_replace(arena, stored, "tile[1]", "tile[9]"));
  CHECK_EACH(FINDINGS(folder, "--baseline=old.json"), "line", "");
}

TEST(a_new_place_of_an_accepted_warning_is_reported) {
  const char *folder = folder_with(arena, STORES);
  CHECK_INT(LANEWISE(folder, "--check", "--write-baseline=base.json").status, 0);
  test_write(arena, folder, "k.cu",
             test_replace(arena, STORES, "  out[", "  tile[2][32 * threadIdx.x + 2] = v;\n  out["));
  CHECK_EACH(FINDINGS(folder, "--baseline=base.json"), "line", "7");
}

TEST(a_note_on_code_that_was_not_analysed_says_what_to_pass) {
  const char *folder = folder_with(arena, "#include \"shapes.h\"\n"
                                          "__global__ void a(float *p) { move(p); }\n"
                                          "__global__ void b(float *p) { turn(p); }\n"
                                          "#ifdef FAST\n__global__ void c(float *p) { p[threadIdx.x] = 0; }\n#endif\n");
  const cJSON *notes = FINDINGS(folder, ".");
  CHECK_EACH(notes, "line", "2,5");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(notes, "0.message")),
                 "shapes.h was not found, so pass -I with its folder");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(notes, "1.message")), "pass -DFAST");
}
