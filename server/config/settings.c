#include "server/config/settings.h"

#include "server/base/strings.h"
#include "server/config/rules.h"

#include <ctype.h>

StringList language_names(Arena *arena) {
  StringList names = {0};
  for (uint32_t i = 0; language_at(i); i++) VEC_PUSH(arena, names, language_at(i)->name);
  return names;
}

const char *settings_set_language(Arena *arena, Settings *settings, const char *name) {
  if (language_named(name)) {
    settings->language = language_named(name);
    return NULL;
  }
  const char *known = string_list_join(arena, language_names(arena), ", ");
  return arena_printf(arena, "unknown language '%s'; the languages are %s", name, known);
}

const char *settings_set_target(Arena *arena, Settings *settings, const char *name) {
  settings->target = target_find(name);
  if (settings->target) return NULL;
  StringList known = {0};
  for (uint32_t i = 0; target_at(i); i++) VEC_PUSH(arena, known, target_at(i)->name);
  return arena_printf(arena, "unknown target '%s'; the targets are %s", name, string_list_join(arena, known, ", "));
}

const char *settings_add_define(Arena *arena, Settings *settings, const char *definition) {
  if (!isalpha((unsigned char)*definition) && *definition != '_')
    return arena_printf(arena, "'%s' does not start with a macro's name", definition);
  VEC_PUSH(arena, settings->defines, definition);
  return NULL;
}

bool assumption_is_expression(const char *text) {
  Arena *arena = arena_create();
  Unit *unit = unit_load(arena, source_create(arena, "", "", 0), &(UnitOptions){.files = &(FileProvider){0}});
  const Node *node = unit_parse(unit, unit_expression(unit, text));
  bool is_expression = node && !node->broken;
  arena_destroy(arena);
  return is_expression;
}

bool severity_parse(const char *name, Severity *severity) {
  for (Severity each = SEVERITY_NOTE; each <= SEVERITY_ERROR; each++) {
    if (!string_equal(severity_name(each), name)) continue;
    *severity = each;
    return true;
  }
  return false;
}

const char *settings_set_level(Arena *arena, Settings *settings, const char *rule, const char *level) {
  RuleLevel chosen = {.rule = known_rule_find(rule), .off = string_equal(level, "off")};
  if (!chosen.rule) return unknown_rule(arena, rule);
  if (!chosen.off && !severity_parse(level, &chosen.severity))
    return arena_printf(arena, "unknown level '%s'; the levels are error, warning, note, off", level);
  VEC_PUSH(arena, settings->levels, chosen);
  return NULL;
}

const char *settings_set_max_elements(Settings *settings, int64_t count) {
  if (count < 1 || count == INT64_MAX) return "it takes a positive number of elements, such as 4000000000";
  settings->max_elements = count;
  return NULL;
}

void launch_merge(Arena *arena, LaunchOverride *launch, const LaunchOverride *over) {
  if (over->block[0]) memcpy(launch->block, over->block, sizeof launch->block);
  if (over->grid[0]) memcpy(launch->grid, over->grid, sizeof launch->grid);
  string_list_extend(arena, &launch->assumptions, over->assumptions);
  string_list_extend(arena, &launch->instances, over->instances);
}

void settings_merge(Arena *arena, Settings *settings, const Settings *over) {
  if (over->language) settings->language = over->language;
  if (over->target) settings->target = over->target;
  if (over->max_elements) settings->max_elements = over->max_elements;
  if (over->compile_commands) settings->compile_commands = over->compile_commands;
  string_list_extend(arena, &settings->defines, over->defines);
  string_list_extend(arena, &settings->forced_includes, over->forced_includes);
  // The first folder that holds a header supplies it, so those that should win go first.
  StringList folders = {0};
  string_list_extend(arena, &folders, over->include_folders);
  string_list_extend(arena, &folders, settings->include_folders);
  settings->include_folders = folders;
  launch_merge(arena, &settings->launch, &over->launch);
  VEC_EACH (level, over->levels) VEC_PUSH(arena, settings->levels, *level);
}

Settings settings_copy(Arena *arena, const Settings *settings) {
  Settings copy = {0};
  settings_merge(arena, &copy, settings);
  copy.defines = string_list_copy(arena, copy.defines);
  copy.include_folders = string_list_copy(arena, copy.include_folders);
  copy.forced_includes = string_list_copy(arena, copy.forced_includes);
  copy.launch.assumptions = string_list_copy(arena, copy.launch.assumptions);
  copy.launch.instances = string_list_copy(arena, copy.launch.instances);
  if (copy.compile_commands) copy.compile_commands = arena_strdup(arena, copy.compile_commands);
  return copy;
}

const RuleLevel *settings_level(const Settings *settings, const RuleInfo *rule) {
  const RuleLevel *last = NULL;
  VEC_EACH (level, settings->levels) {
    if (string_equal(level->rule->id, rule->id)) last = level;
  }
  return last;
}
