// Code actions: the verified fixes, and the comments that suppress a finding.
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/config/rules.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/edits.h"

// The editor's own: it selects a text on a line, so that typing replaces it.
static const char command_select[] = "lanewise.select";

bool actions_are_wanted(const cJSON *parameters) {
  const cJSON *only = json_at(parameters, "context.only"), *kind = NULL;
  cJSON_ArrayForEach(kind, only) {
    if (cJSON_IsString(kind) && (!*kind->valuestring || string_equal(kind->valuestring, "quickfix"))) return true;
  }
  return !cJSON_GetArraySize(only);
}

static cJSON *add_action(const Call *call, cJSON *actions, const Fix *fix, Mark mark) {
  cJSON *action = json_push_object(actions);
  json_set_string(action, "title", fix->title);
  json_set_string(action, "kind", "quickfix");
  cJSON_AddItemToArray(json_set_array(action, "diagnostics"), diagnostic_json(call->session, call->arena, mark));
  json_set(action, "edit", workspace_edit_json(call, fix->edits));
  return action;
}

static void add_suppression(const Call *call, cJSON *actions, Mark mark, const char *where, EditList edits) {
  if (!edits.count) return;
  const char *title = arena_printf(call->arena, "Suppress %s %s, with a reason", mark.issue->finding.rule->id, where);
  cJSON *action = add_action(call, actions, &(Fix){.title = title, .edits = edits}, mark);
  if (!call->session->client.selects) return;
  cJSON *command = json_set_object(action, "command"), *arguments = json_set_array(command, "arguments");
  json_set_string(command, "title", "Give the reason");
  json_set_string(command, "command", command_select);
  cJSON_AddItemToArray(arguments, json_string(call->document->uri));
  cJSON_AddItemToArray(arguments, json_integer(source_position(mark.place.file, edits.items->begin).line - 1));
  cJSON_AddItemToArray(arguments, json_string(reason_placeholder));
}

// Each top-level loop of a Taichi function is a kernel, but the user means the function.
static Span function_around(Span kernel) {
  const SourceFile *file = kernel.file;
  size_t own = strspn(file->text + line_span(file, span_start(kernel).line).begin, " \t");
  for (uint32_t number = span_start(kernel).line; file->dialect == DIALECT_PYTHON && number; number--) {
    Span line = line_span(file, number);
    size_t indentation = strspn(file->text + line.begin, " \t");
    bool may_hold_it = indentation < own || number == span_start(kernel).line;
    if (may_hold_it && string_starts_with(file->text + line.begin + indentation, "def "))
      return (Span){file, line.begin + (uint32_t)indentation, line.end};
  }
  return kernel;
}

static void add_suppressions(const Call *call, cJSON *actions, Mark mark) {
  Arena *arena = call->arena;
  const KernelReport *kernel = mark.issue->kernel;
  const char *command = arena_printf(arena, "ignore[%s] %s", mark.issue->finding.rule->id, reason_placeholder);
  bool has_kernel = kernel && span_is_in(kernel->span, call->document->path);
  // Above the kernel's own line, a comment covers all of it anyway.
  if (!has_kernel || span_start(kernel->span).line != span_start(mark.place).line)
    add_suppression(call, actions, mark, "here", fix_comment(arena, mark.place, command));
  if (has_kernel)
    add_suppression(call, actions, mark, arena_printf(arena, "in all of %s", kernel->name),
                    comment_above_kernel(arena, function_around(kernel->span), command));
}

static bool touches(Span place, Span range) {
  return place.end && place.end >= range.begin && place.begin <= range.end;
}

static bool is_first(Arena *arena, Map *offered, uint64_t key) {
  bool is_new = !map_get(offered, key);
  map_put(arena, offered, key, offered);
  return is_new;
}

cJSON *on_code_action(Call *call) {
  Span range;
  if (!call_range(call, &range)) return NULL;
  cJSON *actions = cJSON_CreateArray();
  MarkList marks = actions_are_wanted(call->parameters) ? marks_of(call->arena, call->document) : (MarkList){0};
  Map offered = {0};
  VEC_EACH (mark, marks) {
    if (!touches(mark->place, range)) continue;
    VEC_EACH (quick_fix, call->document->findings.quick_fixes) {
      const Fix *fix = &quick_fix->fix;
      if (quick_fix->issue == mark->issue &&
          is_first(call->arena, &offered, hash_string(span_hash(fix->subject), fix->title)))
        add_action(call, actions, fix, *mark);
    }
  }
  VEC_EACH (mark, marks) {
    const RuleInfo *rule = mark->issue->finding.rule;
    if (touches(mark->place, range) && rule != &rule_bad_directive && rule != &rule_unused_suppression &&
        is_first(call->arena, &offered, hash_mix(map_key(rule), span_start(mark->place).line)))
      add_suppressions(call, actions, *mark);
  }
  return actions;
}
