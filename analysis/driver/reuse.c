#include "analysis/driver/reuse.h"

#include "analysis/driver/cache.h"
#include "analysis/ir/range.h"
#include "analysis/report/copy.h"

// The instances of one kernel: a slice of a report.
typedef struct {
  uint64_t key;
  uint32_t first, count;
  bool has_proofs;
  KeyList facts; // that they came from, which the next full run will want again
} Entry;

typedef VEC(Entry) EntryList;

struct SavedReports {
  Arena *arena;
  uint64_t surroundings;
  Report report; // its spans are in files that have paths and lines, but no text
  Map entries;   // by key
};

// A file of this run, with its private bodies in the order of the text.
typedef struct {
  const SourceFile *file;
  SpanList bodies;
  const SourceFile *outline; // what is kept of it, once a span needs that
} Source;

struct Reuse {
  Arena *scratch, *arena;
  Report *report;
  const Program *program;
  const AnalysisOptions *options;
  Map sources; // by path
  uint64_t surroundings;
  uint32_t growth;
  const SavedReports *last; // NULL if the surroundings have changed
  SavedReports *next;
  EntryList entries;
  bool has_reused;
};

void saved_reports_destroy(SavedReports *saved_reports) {
  if (saved_reports) arena_destroy(saved_reports->arena);
}

// Lowering a body may read more files and meet problems, which a run that skipped it would miss.
static uint32_t growth_of(const Program *program) {
  return program->files.count + program->problems.count + program->unit->problems.count;
}

// The length of a line without its `//` comment, if that is surely one, and neither closes another nor runs on.
static uint32_t code_length(const char *line, uint32_t length) {
  uint32_t code = 0;
  while (code + 1 < length && line[code] != '"' && (line[code] != '/' || line[code + 1] != '/')) code++;
  bool is_comment = code + 1 < length && line[code] == '/' && (!code || line[code - 1] != '*') &&
                    !memchr(line + code, '*', length - code) && !memchr(line + code, '\\', length - code);
  return is_comment ? code : length;
}

// What such comments say reaches a kernel only as its override.
static uint64_t hash_code(uint64_t hash, const SourceFile *file, uint32_t begin, uint32_t end) {
  for (uint32_t at = begin, length = 0; at < end; at += length + 1) {
    const char *line = file->text + at;
    length = (uint32_t)lesser((int64_t)strcspn(line, "\r\n"), end - at);
    hash = hash_mix(hash_bytes(hash, line, code_length(line, length)), at + length < end ? (uint64_t)line[length] : 0);
  }
  return hash;
}

static uint64_t hash_outside_bodies(uint64_t hash, const Source *source) {
  const SourceFile *file = source->file;
  uint32_t from = 0;
  VEC_EACH (body, source->bodies) {
    Position end = source_position(file, body->end);
    hash = hash_mix(hash_code(hash, file, from, body->begin), (uint64_t)end.line << 32 | end.column);
    from = body->end;
  }
  return hash_code(hash_string(hash, file->path), file, from, file->size);
}

static void list_sources(Reuse *reuse) {
  VEC_EACH (file, reuse->program->files) {
    if (!map_find(&reuse->sources, (*file)->path))
      map_set(reuse->scratch, &reuse->sources, (*file)->path,
              arena_copy(reuse->scratch, &(Source){.file = *file}, 1, sizeof(Source)));
  }
  VEC_EACH (body, reuse->program->private_bodies) {
    Source *source = map_find(&reuse->sources, body->file->path);
    // A header that is included twice has its bodies twice.
    if (source && (!source->bodies.count || VEC_LAST(source->bodies).end < body->begin))
      VEC_PUSH(reuse->scratch, source->bodies, *body);
  }
}

static uint64_t hash_surroundings(const Reuse *reuse) {
  const AnalysisOptions *options = reuse->options;
  uint64_t hash = hash_mix(hash_mix(map_key(options->language), map_key(options->target)), options->explains);
  hash =
      hash_strings(hash_strings(hash_mix(hash, options->skip_uniqueness), options->defines), options->include_folders);
  hash = hash_mix(hash, (uint64_t)options->max_elements);
  VEC_EACH (file, reuse->program->files) {
    const Source *source = map_find(&reuse->sources, (*file)->path);
    bool is_likely_edited = source->bodies.count || file == reuse->program->files.items;
    hash = is_likely_edited ? hash_outside_bodies(hash, source)
                            : hash_string(hash_mix(hash, (*file)->hash), (*file)->path);
  }
  // An #if that a body leaves open changes which of the same text is read.
  VEC_EACH (declaration, reuse->program->unit->declarations) {
    if (!(*declaration)->is_kernel && !(*declaration)->built_in) hash = hash_mix(hash, (*declaration)->token_count);
  }
  return hash;
}

Reuse *reuse_open(Arena *scratch, Arena *arena, Report *report, const Program *program,
                  const AnalysisOptions *options) {
  if (!options->cache || options->probe || !program->private_bodies.count) return NULL;
  Reuse *reuse = ARENA_NEW(scratch, Reuse);
  *reuse = (Reuse){scratch, arena, report, program, options, .growth = growth_of(program)};
  list_sources(reuse);
  reuse->surroundings = hash_surroundings(reuse);
  const SavedReports *last = *cache_saved_reports(options->cache);
  reuse->last = last && last->surroundings == reuse->surroundings ? last : NULL;
  return reuse;
}

// Its own body, if that is private, is the first that ends after its name.
static uint64_t kernel_key(const Reuse *reuse, const char *name, Span span) {
  Position start = span_start(span);
  uint64_t key = hash_string(hash_string((uint64_t)start.line << 32 | start.column, name), span.file->path);
  const Source *source = map_find(&reuse->sources, span.file->path);
  SpanList bodies = source ? source->bodies : (SpanList){0};
  uint32_t low = 0;
  for (uint32_t high = bodies.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (bodies.items[middle].end < span.begin)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < bodies.count)
    key = hash_bytes(key, span.file->text + bodies.items[low].begin, bodies.items[low].end - bodies.items[low].begin);
  const AnalysisOptions *options = reuse->options;
  LaunchOverride override = {0};
  if (options->override) options->override(options->context, name, span, reuse->scratch, &override);
  key = hash_bytes(hash_bytes(key, override.block, sizeof override.block), override.grid, sizeof override.grid);
  return hash_strings(hash_strings(key, override.instances), override.assumptions);
}

static uint32_t same_position_in(const SourceFile *file, const SourceFile *old, uint32_t offset) {
  Position position = source_position(old, offset);
  return file->line_starts.items[position.line - 1] + position.column - 1;
}

static Span into_this_run(const void *context, Span span) {
  const Source *source = map_find(&((const Reuse *)context)->sources, span.file->path);
  return (Span){source->file, same_position_in(source->file, span.file, span.begin),
                same_position_in(source->file, span.file, span.end)};
}

bool reuse_kernel(Reuse *reuse, const char *name, Span span) {
  if (!reuse) return false;
  AnalysisCache *cache = reuse->options->cache;
  Entry entry = {kernel_key(reuse, name, span), reuse->report->kernels.count,
                 .has_proofs = !reuse->options->skip_proofs};
  const Entry *known = reuse->last ? map_get(&reuse->last->entries, entry.key) : NULL;
  bool serves = known && (known->has_proofs || !entry.has_proofs);
  if (serves) {
    Report slice = {.kernels = {reuse->last->report.kernels.items + known->first, known->count, known->count}};
    Report copy = report_copy(reuse->arena, &slice, (SpanMapper){reuse, into_this_run}, true);
    VEC_EACH (kernel, copy.kernels) {
      kernel->is_reused = true;
      VEC_PUSH(reuse->arena, reuse->report->kernels, *kernel);
    }
    cache_keep_facts(cache, known->facts);
    entry = (Entry){entry.key, entry.first, known->count, known->has_proofs, known->facts};
    reuse->has_reused = true;
  }
  VEC_PUSH(reuse->scratch, reuse->entries, entry);
  cache_take_used_facts(cache);
  return serves;
}

void reuse_note_analysed(Reuse *reuse) {
  if (!reuse) return;
  Entry *entry = &VEC_LAST(reuse->entries);
  entry->count = reuse->report->kernels.count - entry->first;
  entry->facts = cache_take_used_facts(reuse->options->cache);
  // What an incomplete kernel lacks may turn up in a file that this run has not read.
  for (uint32_t i = entry->first; i < reuse->report->kernels.count; i++) {
    if (!reuse->report->kernels.items[i].complete) entry->count = 0;
  }
}

static Span into_saved_reports(const void *context, Span span) {
  const Reuse *reuse = context;
  Source *source = map_find(&reuse->sources, span.file->path);
  if (!source || span.file->built_in) return (Span){0};
  if (!source->outline) {
    Arena *arena = reuse->next->arena;
    SourceFile outline = {arena_strdup(arena, span.file->path), .size = span.file->size,
                          .line_starts = span.file->line_starts};
    VEC_DETACH(arena, outline.line_starts);
    source->outline = arena_copy(arena, &outline, 1, sizeof outline);
  }
  return (Span){source->outline, span.begin, span.end};
}

static void keep_entry(Reuse *reuse, Entry entry) {
  SavedReports *next = reuse->next;
  Report slice = {.kernels = {reuse->report->kernels.items + entry.first, entry.count, entry.count}};
  Report copy = report_copy(next->arena, &slice, (SpanMapper){reuse, into_saved_reports}, true);
  if (copy.kernels.count != entry.count) return;
  entry.first = next->report.kernels.count;
  VEC_DETACH(next->arena, entry.facts);
  VEC_EACH (kernel, copy.kernels) VEC_PUSH(next->arena, next->report.kernels, *kernel);
  map_put(next->arena, &next->entries, entry.key, arena_copy(next->arena, &entry, 1, sizeof entry));
}

bool reuse_close(Reuse *reuse) {
  if (!reuse) return false;
  if (growth_of(reuse->program) != reuse->growth) return reuse->has_reused;
  Arena *arena = arena_create();
  reuse->next =
      arena_copy(arena, &(SavedReports){.arena = arena, .surroundings = reuse->surroundings}, 1, sizeof(SavedReports));
  VEC_EACH (entry, reuse->entries) {
    if (entry->count) keep_entry(reuse, *entry);
  }
  SavedReports **kept = cache_saved_reports(reuse->options->cache);
  saved_reports_destroy(*kept);
  *kept = reuse->next;
  return reuse->has_reused;
}
