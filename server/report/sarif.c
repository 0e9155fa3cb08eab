// SARIF 2.1.0, with the fields that GitHub's code scanning needs.
#include "grammar/base/text.h"
#include "server/base/json.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/check/baseline.h"
#include "server/config/rules.h"
#include "server/report/format.h"

#include <inttypes.h>

static void set_text(cJSON *object, const char *key, const char *text) {
  json_set_string(json_set_object(object, key), "text", text);
}

// A message's square brackets would be read as a link.
static void set_message(const Printer *printer, cJSON *object, const char *text) {
  char *escaped = arena_alloc(printer->arena, strlen(text) + 1, 2), *out = escaped;
  for (bool links = strstr(text, "]("); *text; *out++ = *text++) {
    if (links && strchr("[]\\", *text)) *out++ = '\\';
  }
  set_text(object, "message", escaped);
}

// A page links to others of the manual, which a reader of the log does not have. `[text](page.md)` becomes its text.
static const char *without_links(Arena *arena, const char *page) {
  Text text = {.arena = arena};
  bool is_code = false;
  for (; *page; page++) {
    if (string_starts_with(page, "\n```")) is_code = !is_code;
    const char *close = *page == '[' && !is_code ? strpbrk(page + 1, "[]\n") : NULL;
    const char *end = close && string_starts_with(close, "](") ? strchr(close, ')') : NULL;
    text_append(&text, end ? page + 1 : page, end ? (size_t)(close - page - 1) : 1);
    if (end) page = end;
  }
  return text_string(&text);
}

static void fill_rule(Arena *arena, cJSON *object, const RuleInfo *rule) {
  json_set_string(object, "id", rule->id);
  set_text(object, "shortDescription", rule->summary);
  set_text(object, "fullDescription", rule->summary);
  cJSON *help = json_set_object(object, "help");
  const char *page = without_links(arena, rule_page(rule));
  json_set_string(help, "text", page);
  json_set_string(help, "markdown", page);
  json_set_string(json_set_object(object, "defaultConfiguration"), "level", severity_name(rule->severity));
}

static void fill_location(const Printer *printer, cJSON *location, Span span) {
  cJSON *physical = json_set_object(location, "physicalLocation");
  cJSON *artifact = json_set_object(physical, "artifactLocation"), *region = json_set_object(physical, "region");
  json_set_string(artifact, "uri", path_escape(printer->arena, printer_path(printer, span)));
  json_set_string(artifact, "uriBaseId", "%SRCROOT%");
  Position start = character_position(span.file, span.begin), end = character_position(span.file, span.end);
  json_set_integer(region, "startLine", start.line);
  json_set_integer(region, "startColumn", start.column);
  json_set_integer(region, "endLine", end.line);
  json_set_integer(region, "endColumn", end.column);
}

static void fill_result(const Printer *printer, cJSON *result, const Finding *finding, uint64_t fingerprint) {
  Arena *arena = printer->arena;
  json_set_string(result, "ruleId", finding->rule->id);
  json_set_string(result, "level", severity_name(finding->severity));
  set_message(printer, result, finding->message);
  fill_location(printer, json_push_object(json_set_array(result, "locations")), finding->span);
  cJSON *places = json_set_array(result, "relatedLocations");
  VEC_EACH (related, finding->related) {
    cJSON *location = json_push_object(places);
    json_set_integer(location, "id", related - finding->related.items);
    fill_location(printer, location, related->span);
    set_message(printer, location, related->message);
  }
  if (finding->weight > 0) json_set_integer(result, "rank", (int64_t)(100 * finding->weight));
  cJSON *fingerprints = json_set_object(result, "partialFingerprints");
  json_set_string(fingerprints, "lanewise/v1", arena_printf(arena, "%016" PRIx64, fingerprint));
  // The only one by which GitHub follows an alert from commit to commit.
  json_set_string(fingerprints, "primaryLocationLineHash", arena_printf(arena, "%016" PRIx64 ":1", fingerprint));
}

void print_sarif(const Printer *printer) {
  cJSON *log = cJSON_CreateObject();
  json_set_string(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
  json_set_string(log, "version", "2.1.0");
  cJSON *run = json_push_object(json_set_array(log, "runs"));
  cJSON *driver = json_set_object(json_set_object(run, "tool"), "driver");
  json_set_string(driver, "name", "lanewise");
  json_set_string(driver, "version", LANEWISE_VERSION);
  cJSON *rules = json_set_array(driver, "rules");
  for (uint32_t i = 0; known_rule_at(i); i++) fill_rule(printer->arena, json_push_object(rules), known_rule_at(i));
  json_set_string(run, "columnKind", "unicodeCodePoints");
  cJSON *results = json_set_array(run, "results");
  const uint64_t *fingerprints = issue_fingerprints(printer->arena, printer->results, printer->folder);
  VEC_EACH (issue, printer->results->issues)
    fill_result(printer, json_push_object(results), &issue->finding, *fingerprints++);
  json_write(printer->stream, log);
  fputc('\n', printer->stream);
}
