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

static bool is_marked(MarkList marks, const RuleInfo *rule, Span place) {
  VEC_EACH (known, marks) {
    if (known->issue->finding.rule == rule && span_compare(known->place, place) == 0) return true;
  }
  return false;
}

// Both sides of each race of the cause are marked.
static void add_sides(Arena *arena, const Document *document, MarkList *marks, const Issue *cause) {
  for (uint32_t i = 0; i <= cause->other_count; i++) {
    const Timeline *timeline = (i ? &cause->others[i - 1] : cause)->finding.timeline;
    for (MomentKind side = MOMENT_FIRST; timeline && side <= MOMENT_SECOND; side++) {
      Span place = timeline_side(timeline, side)->span;
      if (span_is_in(place, document->path) && timeline_side(timeline, !side)->span.file &&
          !is_marked(*marks, cause->finding.rule, place))
        VEC_PUSH(arena, *marks, (Mark){cause, place, timeline, side});
    }
  }
}

MarkList marks_of(Arena *arena, const Document *document) {
  IssueList issues = document->findings.results->issues;
  MarkList marks = {0};
  VEC_EACH (issue, issues) {
    Span place = place_in(document, issue);
    if (place.file) VEC_PUSH(arena, marks, (Mark){.issue = issue, .place = place});
  }
  VEC_EACH (issue, issues) add_sides(arena, document, &marks, issue);
  return marks;
}

static const char *side_message(Arena *arena, Mark mark) {
  const Moment *rival = timeline_side(mark.race, !mark.side);
  const char *where = span_is_in(rival->span, mark.place.file->path)
                          ? arena_printf(arena, "line %u", span_start(rival->span).line)
                          : place_text(arena, rival->span);
  return arena_printf(arena, "a side of a race: %s %s here what %s %s at %s", mark.race->threads[mark.side],
                      timeline_side(mark.race, mark.side)->text, mark.race->threads[!mark.side], rival->text, where);
}

static void add_related(const Session *session, Arena *arena, cJSON *list, Span span, const char *message) {
  cJSON *item = json_push_object(list), *location = json_set_object(item, "location");
  json_set_string(location, "uri", document_uri_of(session, arena, span.file->path));
  json_set(location, "range", range_json(session->client.encoding, span));
  json_set_string(item, "message", message);
}

cJSON *diagnostic_json(const Session *session, Arena *arena, Mark mark) {
  static const int severities[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
  const Finding *finding = &mark.issue->finding;
  Span place = mark.place;
  cJSON *diagnostic = cJSON_CreateObject();
  json_set(diagnostic, "range", range_json(session->client.encoding, place));
  json_set_integer(diagnostic, "severity", severities[mark.race ? SEVERITY_NOTE : finding->severity]);
  json_set_string(diagnostic, "source", "lanewise");
  json_set_string(diagnostic, "code", finding->rule->id);
  const char *page = rule_page_path(arena, finding->rule);
  if (page) json_set_string(json_set_object(diagnostic, "codeDescription"), "href", path_to_uri(arena, page));
  json_set_string(diagnostic, "message", mark.race ? side_message(arena, mark) : finding->message);
  if (finding->rule == &rule_unused_suppression)
    json_set(diagnostic, "tags", cJSON_CreateIntArray((int[]){TAG_UNNECESSARY}, 1));
  cJSON *related = json_set_array(diagnostic, "relatedInformation");
  if (span_compare(place, finding->span) != 0)
    add_related(session, arena, related, finding->span, mark.race ? "it is reported here" : "it happens here");
  if (mark.race) return diagnostic;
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
  MarkList marks = marks_of(arena, document);
  VEC_EACH (mark, marks) {
    cJSON_AddItemToArray(list, diagnostic_json(document->session, arena, *mark));
    document->shows_witness |= mark->issue->finding.witness && mark->issue->finding.severity > SEVERITY_NOTE;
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
