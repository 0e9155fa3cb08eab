#include "server/config/rules.h"
#include "tests/support/program.h"

#include <string.h>

// The rules that the first block of code after a heading breaks, against the baseline that is in the folder.
static const char *rules_under(Arena *arena, const char *folder, const char *page, const char *heading) {
  const char *section = strstr(page, heading), *fence = section ? strstr(section, "```cuda\n") : NULL;
  const char *code = fence ? fence + strlen("```cuda\n") : NULL, *end = code ? strstr(code, "```") : NULL;
  if (!end) return "no example";
  test_write_bytes(arena, folder, "example.cu", code, (size_t)(end - code));
  return test_show_each(arena, FINDINGS(folder, "--baseline=baseline.json"), "rule");
}

TEST(each_rule_has_a_page_whose_examples_break_it_and_keep_it) {
  const char *folder = test_folder(arena), *index = test_read_file(arena, test_path(arena, "docs/rules.md"));
  for (uint32_t i = 0; known_rule_at(i); i++) {
    const RuleInfo *rule = known_rule_at(i);
    const char *page = LANEWISE(folder, "--explain", rule->id).output;
    CHECK_CONTAINS(page, arena_printf(arena, "# %s\n", rule->id));
    CHECK_CONTAINS(index, arena_printf(arena, "(rules/%s.md) | %s |", rule->id, severity_name(rule->severity)));
    test_write(arena, folder, "baseline.json", "{\"version\": 1, \"accepted\": []}");
    const char *left = rules_under(arena, folder, page, "## Fixed");
    if (*left) FAIL("the fixed example of %s gets %s", rule->id, left);
    if (rule == &rule_lost_proof) LANEWISE(folder, "--check", "--write-baseline=baseline.json");
    CHECK_STRING(rules_under(arena, folder, page, "## Reported"), rule->id);
  }
}
