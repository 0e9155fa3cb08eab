#include "server/config/rules.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"

const RuleInfo rule_lost_proof = {.id = "lost-proof",
                                  .severity = SEVERITY_ERROR,
                                  .summary = "A kernel that the baseline has as proved no longer is."};
const RuleInfo rule_bad_directive = {
    .id = "bad-directive", .severity = SEVERITY_WARNING, .summary = "A `lanewise:` comment cannot be understood."};
const RuleInfo rule_unused_suppression = {
    .id = "unused-suppression", .severity = SEVERITY_NOTE, .summary = "A suppression comment hides no finding."};

// Made by the build from docs/rules/.
static const struct {
  const char *id, *text;
} pages[] = {
#include "rule_pages.inc"
    {NULL, NULL},
};

const RuleInfo *known_rule_at(uint32_t index) {
  static const RuleInfo *const own[] = {&rule_lost_proof, &rule_bad_directive, &rule_unused_suppression};
  uint32_t analysis_rules = 0;
  while (rule_at(analysis_rules)) analysis_rules++;
  if (index < analysis_rules) return rule_at(index);
  return index - analysis_rules < COUNT_OF(own) ? own[index - analysis_rules] : NULL;
}

const RuleInfo *known_rule_find(const char *id) {
  uint32_t index = 0;
  while (known_rule_at(index) && !string_equal(known_rule_at(index)->id, id)) index++;
  return known_rule_at(index);
}

const char *unknown_rule(Arena *arena, const char *id) {
  StringList names = {0};
  for (uint32_t i = 0; known_rule_at(i); i++) VEC_PUSH(arena, names, known_rule_at(i)->id);
  return arena_printf(arena, "unknown rule '%s'; the rules are %s", id, string_list_join(arena, names, ", "));
}

const char *rule_page(const RuleInfo *rule) {
  for (size_t i = 0; pages[i].id; i++) {
    if (string_equal(pages[i].id, rule->id)) return pages[i].text;
  }
  return rule->summary;
}

const char *rule_page_path(Arena *arena, const RuleInfo *rule) {
  // As installed, and as built inside the source tree.
  static const char *const folders[] = {"../../share/doc/lanewise/docs/rules", "../../docs/rules"};
  const char *program = program_path(arena);
  for (size_t i = 0; program && i < COUNT_OF(folders); i++) {
    const char *page = path_resolve(arena, program, arena_printf(arena, "%s/%s.md", folders[i], rule->id));
    if (file_exists(page)) return page;
  }
  return NULL;
}
