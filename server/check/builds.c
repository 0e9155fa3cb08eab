#include "server/check/builds.h"

#include "server/base/strings.h"

static Settings chosen_settings(Plan *plan, const char *root) {
  Settings chosen = {0};
  settings_merge(plan->arena, &chosen, &config_for(plan->configs, root)->settings);
  settings_merge(plan->arena, &chosen, plan->request->settings);
  return chosen;
}

static CompileEntries entries_of(Plan *plan, const Settings *chosen, const char *root) {
  if (!chosen->compile_commands && plan->request->config.isolated) return (CompileEntries){0};
  return compile_commands_find(plan->request->caches->databases, plan->arena, chosen->compile_commands, root);
}

bool builds_compile(Plan *plan, const char *path) {
  Settings chosen = chosen_settings(plan, path);
  return entries_of(plan, &chosen, path).entries.count;
}

StringList builds_forced_includes(Plan *plan, const char *root) {
  Settings chosen = chosen_settings(plan, root);
  CompileEntries found = entries_of(plan, &chosen, root);
  StringList headers = {0};
  VEC_EACH (entry, found.entries) string_list_extend(plan->arena, &headers, entry->settings.forced_includes);
  return headers;
}

static bool tests_for(Plan *plan, StringList files, const Target *target) {
  for (const char *const *macro = target->macros; *macro; macro++) {
    const char *name = arena_string(plan->arena, *macro, strcspn(*macro, "=("));
    VEC_EACH (path, files) {
      if (outline_mentions(workspace_outline(plan->request->workspace, *path), name)) return true;
    }
  }
  return false;
}

static StringList files_of(Plan *plan, const char *root, const Settings *settings) {
  StringList files = workspace_reachable(plan->request->workspace, plan->arena, root);
  VEC_EACH (header, settings->forced_includes)
    string_list_extend(plan->arena, &files, workspace_reachable(plan->request->workspace, plan->arena, *header));
  return files;
}

static uint64_t settings_hash(const Settings *settings) {
  uint64_t hash = hash_mix(map_key(settings->language), map_key(settings->target));
  return hash_strings(hash_strings(hash_strings(hash, settings->defines), settings->include_folders),
                      settings->forced_includes);
}

static void add_build(Plan *plan, SettingsList *builds, Settings flags, const Settings *chosen) {
  Settings settings = {0};
  settings_merge(plan->arena, &settings, &flags);
  settings_merge(plan->arena, &settings, chosen);
  VEC_EACH (earlier, *builds) {
    if (settings_hash(earlier) == settings_hash(&settings)) return;
  }
  VEC_PUSH(plan->arena, *builds, settings);
}

// The last chip stands for the others, unless their warps differ or the code can tell them apart. An editor cannot
// wait for more than the last.
static void add_entry(Plan *plan, SettingsList *builds, const char *root, const CompilerFlags *entry,
                      const Settings *chosen) {
  Settings flags = entry->settings;
  const Target *last = entry->targets.count ? VEC_LAST(entry->targets) : NULL;
  flags.target = last;
  add_build(plan, builds, flags, chosen);
  if (entry->targets.count < 2 || chosen->target) return;
  StringList files = files_of(plan, root, &flags);
  VEC_EACH (target, entry->targets) {
    flags.target = *target;
    if (*target == last ||
        !((*target)->lanes != last->lanes || tests_for(plan, files, *target) || tests_for(plan, files, last)))
      continue;
    if (plan->request->document)
      plan->results->is_partial = true;
    else
      add_build(plan, builds, flags, chosen);
  }
}

static void warn_of_ignored(Plan *plan, const char *database, const char *what) {
  string_list_add(plan->arena, &plan->results->warnings, arena_printf(plan->arena, "%s: ignoring %s", database, what));
}

static void note_dropped_flags(Plan *plan, const char *database, const CompilerFlags *entry, const Settings *chosen) {
  Arena *arena = plan->arena;
  Results *results = plan->results;
  string_list_extend(arena, &results->sought, entry->files);
  VEC_EACH (what, entry->ignored) warn_of_ignored(plan, database, *what);
  if (chosen->target) return;
  if (entry->vague_target)
    warn_of_ignored(plan, database,
                    arena_printf(arena, "-arch=%s, since it names no chip; --target does", entry->vague_target));
  VEC_EACH (name, entry->unknown_targets) {
    const char *cause = settings_set_target(arena, &(Settings){0}, *name);
    if (entry->targets.count)
      warn_of_ignored(plan, database, cause);
    else
      string_list_add(arena, &results->config_errors,
                      arena_printf(arena, "%s: %s. Choose one with --target or in lanewise.toml", database, cause));
  }
}

// A database knows nothing of a header, a shader or a script, and a host's source does not need it.
static void note_use(Plan *plan, const CompileEntries *found, const char *root) {
  FileType type = file_type(root);
  if (found->entries.count)
    map_set(plan->arena, &plan->used_databases, found->database, plan);
  else if (type.role == ROLE_SOURCE && !type.language->joins_files && (type.for_gpu || plan_traits(plan, root)))
    string_list_add(plan->arena, &plan->missed_databases, found->database);
}

SettingsList builds_of(Plan *plan, const char *root) {
  Settings chosen = chosen_settings(plan, root);
  CompileEntries found = entries_of(plan, &chosen, root);
  if (plan->request->document) string_list_extend(plan->arena, &plan->results->sought, found.sought);
  if (found.error)
    string_list_add(plan->arena, &plan->results->config_errors, found.error);
  else if (found.database)
    note_use(plan, &found, root);
  SettingsList builds = {0};
  VEC_EACH (entry, found.entries) {
    note_dropped_flags(plan, found.database, entry, &chosen);
    add_entry(plan, &builds, root, entry, &chosen);
  }
  if (!builds.count) VEC_PUSH(plan->arena, builds, chosen);
  return builds;
}

void builds_review(Plan *plan) {
  VEC_EACH (database, plan->missed_databases) {
    if (!map_find(&plan->used_databases, *database))
      VEC_PUSH(
          plan->arena, plan->results->warnings,
          arena_printf(plan->arena, "%s matches no file that was checked, so none of its flags were used", *database));
  }
}
