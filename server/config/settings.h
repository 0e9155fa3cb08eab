// settings.h: what a user can say about how code is analysed, whether by flags, a file or an editor.
// Bad input: a function that takes a user's word returns what is wrong with it, or NULL.
#pragma once
#include "analysis/analysis.h"

typedef struct {
  const RuleInfo *rule;
  bool off;
  Severity severity;
} RuleLevel;

// A zeroed one says nothing.
typedef struct {
  const Language *language;
  const Target *target;
  StringList defines, include_folders;
  StringList forced_includes;
  LaunchOverride launch;
  int64_t max_elements;
  VEC(RuleLevel) levels;        // the last for a rule counts
  const char *compile_commands; // the database's path
} Settings;

const char *settings_set_language(Arena *arena, Settings *settings, const char *name);
const char *settings_set_target(Arena *arena, Settings *settings, const char *name);
const char *settings_add_define(Arena *arena, Settings *settings, const char *definition);
const char *settings_set_level(Arena *arena, Settings *settings, const char *rule, const char *level);
const char *settings_set_max_elements(Settings *settings, int64_t count);
StringList language_names(Arena *arena);
// Only its syntax is checked: what it names differs from kernel to kernel.
bool assumption_is_expression(const char *text);
bool severity_parse(const char *name, Severity *severity);

// Lays `over` on top: lists are joined, and anything else that it says replaces. Strings are borrowed.
void settings_merge(Arena *arena, Settings *settings, const Settings *over);
// Borrows nothing.
Settings settings_copy(Arena *arena, const Settings *settings);
void launch_merge(Arena *arena, LaunchOverride *launch, const LaunchOverride *over);
// NULL if they say nothing about the rule.
const RuleLevel *settings_level(const Settings *settings, const RuleInfo *rule);
