#include "server/check/baseline.h"

#include "server/base/file.h"
#include "server/base/json.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"

#include <math.h>

enum { BASELINE_VERSION = 1, MAX_TEXT_BYTES = 1000 };
// Costs are stored to two decimals.
static const double cost_tolerance = 0.011;

typedef struct {
  const char *file, *rule, *kernel, *text;
} Identity;

typedef struct Entry {
  double cost; // 0 if it has none
  struct Entry *twin;
} Entry;

struct Baseline {
  Arena *arena;
  const char *folder;
  Map entries; // by identity; each is used once
};

static Identity identify(Arena *arena, const Issue *issue, const char *folder) {
  Span span = issue->finding.span;
  if (span.end - span.begin > MAX_TEXT_BYTES) span.end = span.begin + MAX_TEXT_BYTES;
  return (Identity){utf8_repair(arena, path_relative(arena, folder, span.file->path)), issue->finding.rule->id,
                    issue->kernel ? issue->kernel->name : "", utf8_repair(arena, span_text(arena, span))};
}

// Spaces do not count, so that reformatting the code keeps the baseline.
static uint64_t identity_hash(Identity identity) {
  uint64_t hash = hash_string(hash_string(hash_string(0, identity.file), identity.rule), identity.kernel);
  for (const char *at = identity.text; *at; at++) {
    if (*at != ' ') hash = hash_mix(hash, (unsigned char)*at);
  }
  return hash;
}

static double cost_of(const Issue *issue) {
  static const char *const cost_rules[] = {"uncoalesced", "bank-conflict", NULL};
  bool has_cost = string_is_one_of(issue->finding.rule->id, cost_rules) && issue->access && issue->access->cost.known;
  return has_cost ? issue->access->cost.mean : 0;
}

uint64_t *issue_fingerprints(Arena *arena, const Results *results, const char *folder) {
  uint64_t *fingerprints = ARENA_ARRAY(arena, uint64_t, results->issues.count);
  Map latest = {0};
  for (uint32_t i = 0; i < results->issues.count; i++) {
    uint64_t identity = identity_hash(identify(arena, &results->issues.items[i], folder));
    const uint64_t *twin = map_get(&latest, identity);
    fingerprints[i] = twin ? hash_mix(*twin, 1) : identity;
    map_put(arena, &latest, identity, &fingerprints[i]);
  }
  return fingerprints;
}

static bool add_entry(Baseline *baseline, const cJSON *item) {
  Identity identity = {json_string_at(item, "file"), json_string_at(item, "rule"), json_string_at(item, "kernel"),
                       json_string_at(item, "text")};
  const cJSON *cost = json_at(item, "cost");
  if (!identity.file || !identity.rule || !identity.kernel || !identity.text || (cost && !cJSON_IsNumber(cost)))
    return false;
  Entry *entry = ARENA_NEW(baseline->arena, Entry);
  *entry = (Entry){cost ? cost->valuedouble : 0, map_get(&baseline->entries, identity_hash(identity))};
  map_put(baseline->arena, &baseline->entries, identity_hash(identity), entry);
  return true;
}

// cJSON keeps no positions, so the text, which is known to be JSON, is read again. Entries count from 1.
static uint32_t entry_line(Arena *arena, const char *path, uint32_t number) {
  Contents contents;
  const char *at = file_read(arena, path, INT32_MAX, &contents) ? NULL : strstr(contents.text, "\"accepted\"");
  at = at ? strchr(at, '[') : NULL;
  if (!at) return 1;
  bool in_string = false;
  for (int depth = 0; number > 1 && at[1]; at++) {
    if (in_string && at[1] == '\\' && at[2])
      at++;
    else if (at[1] == '"')
      in_string = !in_string;
    else if (!in_string && at[1] == ',')
      number -= depth == 0;
    else if (!in_string)
      depth += (at[1] == '{' || at[1] == '[') - (at[1] == '}' || at[1] == ']');
  }
  at += 1 + strspn(at + 1, " \t\r\n");
  const SourceFile *file = source_create(arena, path, contents.text, (uint32_t)contents.size);
  return source_position(file, (uint32_t)(at - contents.text)).line;
}

static const char *read_entries(Baseline *baseline, const char *path, const cJSON *tree) {
  uint32_t version = 0, number = 0;
  const cJSON *accepted = json_at(tree, "accepted"), *item = NULL;
  if (!json_count_at(tree, "version", &version) || (version == BASELINE_VERSION && !cJSON_IsArray(accepted)))
    return arena_printf(baseline->arena, "%s:1: this is not a baseline: it needs \"version\" and \"accepted\"", path);
  if (version != BASELINE_VERSION)
    return arena_printf(baseline->arena, "%s:1: this release reads only baselines of version 1", path);
  cJSON_ArrayForEach(item, accepted) {
    number++;
    if (!add_entry(baseline, item))
      return arena_printf(baseline->arena,
                          "%s:%u: entry %u needs the strings file, rule, kernel and text, and any cost as a number",
                          path, entry_line(baseline->arena, path, number), number);
  }
  return NULL;
}

const char *baseline_load(Arena *arena, const char *path, Baseline **baseline) {
  *baseline = ARENA_NEW(arena, Baseline);
  **baseline = (Baseline){.arena = arena, .folder = path_parent(arena, path)};
  const char *error = NULL;
  cJSON *tree = json_load(arena, path, &error);
  if (tree) error = read_entries(*baseline, path, tree);
  cJSON_Delete(tree);
  return error;
}

static bool allows(const Entry *entry, double cost) { return entry->cost == 0 || cost <= entry->cost + cost_tolerance; }

// Uses up the tightest entry that allows the issue, so that twins keep their own whatever their order; or any entry.
static const Entry *take(Baseline *baseline, const Issue *issue, bool any) {
  uint64_t key = identity_hash(identify(baseline->arena, issue, baseline->folder));
  Entry *first = map_get(&baseline->entries, key), **best = NULL;
  for (Entry **link = &first; *link; link = &(*link)->twin) {
    if ((any || allows(*link, cost_of(issue))) && (!best || (*link)->cost < (*best)->cost)) best = link;
  }
  if (!best) return NULL;
  const Entry *taken = *best;
  *best = taken->twin;
  map_put(baseline->arena, &baseline->entries, key, first);
  return taken;
}

void baseline_apply(Baseline *baseline, Results *results) {
  uint32_t kept = 0;
  VEC_EACH (issue, results->issues) {
    if (!take(baseline, issue, false)) results->issues.items[kept++] = *issue;
  }
  results->baselined = results->issues.count - kept;
  results->issues.count = kept;
  VEC_EACH (issue, results->issues) {
    const Entry *cheaper = take(baseline, issue, true);
    if (!cheaper) continue;
    issue->finding.severity = SEVERITY_ERROR;
    issue->finding.message = arena_printf(results->arena, "%s (costs %.4g per request, up from %.4g in the baseline)",
                                          issue->finding.message, cost_of(issue), cheaper->cost);
  }
}

// One entry to a line, so that a change to the baseline is easy to review.
static void write_entries(FILE *stream, Arena *arena, const char *folder, const Results *results) {
  fprintf(stream, "{\"version\": %d, \"accepted\": [", BASELINE_VERSION);
  VEC_EACH (issue, results->issues) {
    Identity identity = identify(arena, issue, folder);
    cJSON *entry = cJSON_CreateObject();
    json_set_string(entry, "file", identity.file);
    json_set_string(entry, "rule", identity.rule);
    json_set_string(entry, "kernel", identity.kernel);
    json_set_string(entry, "text", identity.text);
    if (cost_of(issue) > 0) json_set(entry, "cost", cJSON_CreateNumber(round(cost_of(issue) * 100) / 100));
    fputs(issue == results->issues.items ? "\n" : ",\n", stream);
    json_write(stream, entry);
  }
  fputs("\n]}\n", stream);
}

const char *baseline_write(Arena *arena, const char *path, const Results *results) {
  Baseline *old = NULL;
  const char *error = file_exists(path) ? baseline_load(arena, path, &old) : NULL;
  if (error) return arena_printf(arena, "%s; it was left as it is", error);
  Capture capture;
  write_entries(capture_begin(&capture), arena, path_parent(arena, path), results);
  Text text = capture_end(&capture, arena);
  const char *cause = file_replace(arena, path, text.bytes, text.length);
  return cause ? arena_printf(arena, "cannot write %s: %s", path, cause) : NULL;
}
