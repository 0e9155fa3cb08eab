// rules.h: the analysis's rules together with those about baselines and comments, and the manual page of each.
#pragma once
#include "analysis/report/report.h"

extern const RuleInfo rule_lost_proof, rule_bad_directive, rule_unused_suppression;

// In order; NULL past the last.
const RuleInfo *known_rule_at(uint32_t index);
// NULL for an unknown id.
const RuleInfo *known_rule_find(const char *id);
// The complaint about an unknown id, which lists the known ones.
const char *unknown_rule(Arena *arena, const char *id);
// Markdown.
const char *rule_page(const RuleInfo *rule);
// The installed copy of the page, or NULL if it is not beside the program.
const char *rule_page_path(Arena *arena, const RuleInfo *rule);
