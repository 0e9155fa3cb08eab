#include "server/check/baseline_file.h"

#include "server/base/file.h"
#include "server/base/json.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/platform/system.h"

#include <math.h>
#include <stdlib.h>

enum { BASELINE_VERSION = 2 };

Baseline baseline_empty(Arena *arena, const char *path) {
  const char *folder = path_parent(arena, path) ? path_parent(arena, path) : path;
  return (Baseline){.folder = folder, .real_folder = file_real_path(arena, folder)};
}

// A link inside the tree keeps its name, since its target may be elsewhere on another machine.
const char *baseline_name(Arena *arena, const Baseline *baseline, const char *path) {
  if (path_is_within(path, baseline->folder)) return utf8_repair(arena, path_relative(arena, baseline->folder, path));
  path = path_resolve(arena, file_real_path(arena, path_parent(arena, path)), path_name(path));
  return utf8_repair(arena, path_relative(arena, baseline->real_folder, path));
}

const char *baseline_real_path(Arena *arena, const Baseline *baseline, const char *name) {
  return file_real_path(arena, path_resolve(arena, baseline->real_folder, name));
}

static const char *copy_at(Arena *arena, const cJSON *item, const char *key) {
  return json_string_at(item, key) ? arena_strdup(arena, json_string_at(item, key)) : NULL;
}

static const char *read_finding(Arena *arena, Baseline *baseline, const cJSON *item) {
  const cJSON *cost = json_at(item, "cost");
  AcceptedFinding entry = {copy_at(arena, item, "file"),       copy_at(arena, item, "rule"),
                           copy_at(arena, item, "kernel"),     copy_at(arena, item, "text"),
                           copy_at(arena, item, "defined_in"), cost ? cost->valuedouble : 0};
  if (!entry.file || !entry.rule || !entry.kernel || !entry.text || (cost && !cJSON_IsNumber(cost)))
    return "the strings file, rule, kernel and text, and any cost as a number";
  VEC_PUSH(arena, baseline->findings, entry);
  return NULL;
}

static const char *read_kernel(Arena *arena, Baseline *baseline, const cJSON *item) {
  RecordedKernel entry = {copy_at(arena, item, "file"), copy_at(arena, item, "kernel"), STATUS_PROVED};
  const char *verdict = json_string_at(item, "verdict");
  while (verdict && entry.status < STATUS_COUNT && !string_equal(status_name(entry.status), verdict)) entry.status++;
  if (!entry.file || !entry.kernel || !verdict || entry.status == STATUS_COUNT)
    return "the strings file and kernel, and a verdict of proved, conditional, unknown, not_analysed or racy";
  VEC_PUSH(arena, baseline->kernels, entry);
  return NULL;
}

// cJSON keeps no positions, so the text, which is known to be JSON, is read again. Entries count from 1.
static uint32_t entry_line(Arena *arena, const char *path, const char *list, uint32_t number) {
  Contents contents;
  const char *at =
      file_read(arena, path, INT32_MAX, &contents) ? NULL : strstr(contents.text, arena_printf(arena, "\"%s\"", list));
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

static const char *read_list(Arena *arena, Baseline *baseline, const char *path, const cJSON *list,
                             const char *(*read)(Arena *arena, Baseline *baseline, const cJSON *item)) {
  uint32_t number = 0;
  const cJSON *item = NULL;
  cJSON_ArrayForEach(item, list) {
    const char *need = read(arena, baseline, item);
    number++;
    if (need)
      return arena_printf(arena, "%s:%u: entry %u needs %s", path, entry_line(arena, path, list->string, number),
                          number, need);
  }
  return NULL;
}

static const char *read_tree(Arena *arena, Baseline *baseline, const char *path, const cJSON *tree) {
  uint32_t version = 0;
  const cJSON *accepted = json_at(tree, "accepted"), *kernels = json_at(tree, "kernels");
  if (json_count_at(tree, "version", &version) && (version < 1 || version > BASELINE_VERSION))
    return arena_printf(arena, "%s:1: this release reads only baselines of versions 1 and 2", path);
  if (!version || !cJSON_IsArray(accepted))
    return arena_printf(arena, "%s:1: this is not a baseline: it needs \"version\" and \"accepted\"", path);
  if (version > 1 && !cJSON_IsArray(kernels))
    return arena_printf(arena, "%s:1: a baseline of version 2 needs \"kernels\"", path);
  const char *error = read_list(arena, baseline, path, accepted, read_finding);
  return error || version == 1 ? error : read_list(arena, baseline, path, kernels, read_kernel);
}

const char *baseline_load(Arena *arena, const char *path, Baseline *baseline) {
  *baseline = baseline_empty(arena, path);
  const char *error = NULL;
  cJSON *tree = json_load(arena, path, &error);
  if (tree) error = read_tree(arena, baseline, path, tree);
  cJSON_Delete(tree);
  return error;
}

typedef struct {
  const char *file, *owner;
  uint32_t position;
  cJSON *entry;
} Line;

typedef VEC(Line) LineList;

static cJSON *add_line(Arena *arena, LineList *lines, const char *file, const char *owner) {
  VEC_PUSH(arena, *lines, (Line){file, owner ? owner : "", lines->count, cJSON_CreateObject()});
  json_set_string(VEC_LAST(*lines).entry, "file", file);
  return VEC_LAST(*lines).entry;
}

static int compare_lines(const void *left, const void *right) {
  const Line *a = left, *b = right;
  int order = strcmp(a->file, b->file);
  if (!order) order = strcmp(a->owner, b->owner);
  return order ? order : (a->position > b->position) - (a->position < b->position);
}

// One entry to a line, so that a change to the baseline is easy to review.
static void write_list(FILE *stream, const char *key, LineList lines) {
  if (lines.count) qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
  fprintf(stream, ", \"%s\": [", key);
  VEC_EACH (line, lines) {
    fputs(line == lines.items ? "\n" : ",\n", stream);
    json_write(stream, line->entry);
  }
  fputs("\n]", stream);
}

const char *baseline_save(Arena *arena, const char *path, const Baseline *baseline) {
  LineList findings = {0}, kernels = {0};
  VEC_EACH (finding, baseline->findings) {
    cJSON *entry = add_line(arena, &findings, finding->file, finding->defined_in);
    json_set_string(entry, "rule", finding->rule);
    json_set_string(entry, "kernel", finding->kernel);
    if (finding->defined_in) json_set_string(entry, "defined_in", finding->defined_in);
    json_set_string(entry, "text", finding->text);
    if (finding->cost > 0) json_set(entry, "cost", cJSON_CreateNumber(round(finding->cost * 100) / 100));
  }
  VEC_EACH (kernel, baseline->kernels) {
    cJSON *entry = add_line(arena, &kernels, kernel->file, NULL);
    json_set_string(entry, "kernel", kernel->kernel);
    json_set_string(entry, "verdict", status_name(kernel->status));
  }
  Capture capture;
  FILE *stream = capture_begin(&capture);
  fprintf(stream, "{\"version\": %d", BASELINE_VERSION);
  write_list(stream, "accepted", findings);
  write_list(stream, "kernels", kernels);
  fputs("}\n", stream);
  Text text = capture_end(&capture, arena);
  const char *cause = file_replace(arena, path, text.bytes, text.length);
  return cause ? arena_printf(arena, "cannot write %s: %s", path, cause) : NULL;
}
