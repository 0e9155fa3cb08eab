#include "server/lsp/diagnostics.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/config/rules.h"
#include "server/lsp/document.h"
#include "server/lsp/methods.h"

enum { TAG_UNNECESSARY = 1 };

// A finding in a helper from another file is shown at the call that leads to it. Nowhere if it is no concern here.
static Span place_in(const Document *document, const Issue *issue) {
  if (span_is_in(issue->finding.span, document->path)) return issue->finding.span;
  for (uint32_t i = 0; i < issue->other_count; i++) {
    if (span_is_in(issue->others[i].finding.span, document->path)) return issue->others[i].finding.span;
  }
  if (!issue->kernel || !span_is_in(issue->kernel->span, document->path)) return (Span){0};
  VEC_EACH (related, issue->finding.related) {
    if (span_is_in(related->span, document->path) && span_compare(related->span, issue->kernel->launch_span) != 0)
      return related->span;
  }
  return issue->kernel->span;
}

static void add_related(const Session *session, Arena *arena, cJSON *list, Span span, const char *message) {
  cJSON *item = json_push_object(list), *location = json_set_object(item, "location");
  json_set_string(location, "uri", document_uri_of(session, arena, span.file->path));
  json_set(location, "range", range_json(session->client.encoding, span));
  json_set_string(item, "message", message);
}

static cJSON *diagnostic_json(const Session *session, Arena *arena, const Finding *finding, Span place) {
  static const int severities[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
  cJSON *diagnostic = cJSON_CreateObject();
  json_set(diagnostic, "range", range_json(session->client.encoding, place));
  json_set_integer(diagnostic, "severity", severities[finding->severity]);
  json_set_string(diagnostic, "source", "lanewise");
  json_set_string(diagnostic, "code", finding->rule->id);
  const char *page = rule_page_path(arena, finding->rule);
  if (page) json_set_string(json_set_object(diagnostic, "codeDescription"), "href", path_to_uri(arena, page));
  json_set_string(diagnostic, "message", finding->message);
  if (finding->rule == &rule_unused_suppression)
    json_set(diagnostic, "tags", cJSON_CreateIntArray((int[]){TAG_UNNECESSARY}, 1));
  cJSON *related = json_set_array(diagnostic, "relatedInformation");
  if (span_compare(place, finding->span) != 0) add_related(session, arena, related, finding->span, "it happens here");
  VEC_EACH (each, finding->related) add_related(session, arena, related, each->span, each->message);
  return diagnostic;
}

static uint64_t hash_json(const cJSON *tree) {
  char *text = cJSON_PrintUnformatted(tree);
  uint64_t hash = text ? hash_string(0, text) : 0;
  cJSON_free(text);
  return hash;
}

// Builds the list and records it as the one that the editor has; *changed says whether it differs from the last.
static cJSON *take_diagnostics(Document *document, bool *changed) {
  Arena *arena = arena_create();
  cJSON *list = cJSON_CreateArray();
  document->shows_witness = false;
  VEC_EACH (issue, document->findings.results->issues) {
    Span place = place_in(document, issue);
    if (!place.file) continue;
    cJSON_AddItemToArray(list, diagnostic_json(document->session, arena, &issue->finding, place));
    document->shows_witness |= issue->finding.witness && issue->finding.severity > SEVERITY_NOTE;
  }
  arena_destroy(arena);
  uint64_t hash = hash_mix(hash_json(list), document->revision);
  *changed = hash != document->published;
  document->published = hash;
  return list;
}

// The fast pass finds no races. Where one is on show, its squiggle would blink at each key if the fast findings went
// out.
bool diagnostics_are_ready(const Document *document) {
  const Capabilities *client = &document->session->client;
  bool can_follow_up = !client->pulls_diagnostics || client->refreshes_diagnostics;
  if (!document_has_facts(document) || (document->findings.superseded && !can_follow_up)) return false;
  return document->findings.proved || (can_follow_up && !document->shows_witness);
}

static void publish(Document *document, cJSON *list) {
  cJSON *parameters = cJSON_CreateObject();
  json_set_string(parameters, "uri", document->uri);
  json_set_integer(parameters, "version", document->version);
  json_set(parameters, "diagnostics", list);
  rpc_notify(document->session, "textDocument/publishDiagnostics", parameters);
}

void diagnostics_update(Document *document) {
  const Capabilities *client = &document->session->client;
  if (!diagnostics_are_ready(document)) return;
  bool changed = false;
  cJSON *list = take_diagnostics(document, &changed);
  if (changed && !client->pulls_diagnostics) {
    publish(document, list);
    return;
  }
  cJSON_Delete(list);
  // After an edit the editor pulls by itself; it needs telling only about what changes once it has.
  if (changed && client->refreshes_diagnostics && document->pulled_revision == document->revision)
    rpc_request(document->session, "workspace/diagnostic/refresh", NULL);
}

void diagnostics_clear(Document *document) {
  if (!document->session->client.pulls_diagnostics) publish(document, cJSON_CreateArray());
}

cJSON *on_diagnostics(Call *call) {
  bool changed = false;
  cJSON *report = cJSON_CreateObject();
  json_set_string(report, "kind", "full");
  json_set(report, "items", call->document ? take_diagnostics(call->document, &changed) : cJSON_CreateArray());
  if (call->document) call->document->pulled_revision = call->document->revision;
  return report;
}

static void add_action(const Call *call, cJSON *actions, const Fix *fix, const Finding *finding, Span place) {
  cJSON *action = json_push_object(actions);
  json_set_string(action, "title", fix->title);
  json_set_string(action, "kind", "quickfix");
  cJSON_AddItemToArray(json_set_array(action, "diagnostics"),
                       diagnostic_json(call->session, call->arena, finding, place));
  cJSON *changes = json_set_object(json_set_object(action, "edit"), "changes");
  cJSON *edits = cJSON_AddArrayToObject(changes, call->document->uri);
  VEC_EACH (edit, fix->edits) {
    cJSON *item = json_push_object(edits);
    json_set(item, "range", range_json(call->session->client.encoding, (Span){place.file, edit->begin, edit->end}));
    json_set_string(item, "newText", edit->text);
  }
}

static void add_suppression(const Call *call, cJSON *actions, const Finding *finding, Span place) {
  const char *rule = finding->rule->id;
  Fix fix = {.title = arena_printf(call->arena, "Suppress %s here, with a reason", rule),
             .edits = fix_comment(call->arena, place, arena_printf(call->arena, "ignore[%s] TODO: say why", rule))};
  if (fix.edits.count) add_action(call, actions, &fix, finding, place);
}

static bool touches(Span place, Span range) {
  return place.file && place.end && place.end >= range.begin && place.begin <= range.end;
}

static void add_fixes(const Call *call, cJSON *actions, Span range) {
  Map offered = {0};
  VEC_EACH (quick_fix, call->document->findings.quick_fixes) {
    const Fix *fix = &quick_fix->fix;
    Span place = place_in(call->document, quick_fix->issue);
    uint64_t key = hash_string(span_hash(fix->subject), fix->title);
    if (!touches(place, range) || map_get(&offered, key)) continue;
    map_put(call->arena, &offered, key, quick_fix);
    add_action(call, actions, fix, &quick_fix->issue->finding, place);
  }
}

cJSON *on_code_action(Call *call) {
  Span range;
  if (!call_range(call, &range)) return NULL;
  cJSON *actions = cJSON_CreateArray();
  add_fixes(call, actions, range);
  Map offered = {0};
  VEC_EACH (issue, call->document->findings.results->issues) {
    const Finding *finding = &issue->finding;
    Span place = place_in(call->document, issue);
    if (!touches(place, range)) continue;
    uint64_t key = hash_mix(map_key(finding->rule), span_start(place).line);
    if (finding->rule == &rule_bad_directive || finding->rule == &rule_unused_suppression || map_get(&offered, key))
      continue;
    map_put(call->arena, &offered, key, issue);
    add_suppression(call, actions, finding, place);
  }
  return actions;
}
