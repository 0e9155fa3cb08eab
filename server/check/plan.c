#include "server/check/plan.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/check/builds.h"
#include "server/check/dependents.h"
#include "server/config/rules.h"
#include "server/workspace/unsupported.h"

// An editor cannot wait for every includer of a popular header.
enum { MAX_DOCUMENT_SOURCES = 3, BEST_RELEVANCE = 3 };

unsigned plan_traits(const Plan *plan, const char *path) {
  return workspace_outline(plan->request->workspace, path)->traits;
}

static StringList includers_of(const Plan *plan, const char *path) {
  return index_includers(workspace_index(plan->request->workspace), path);
}

bool plan_excludes(const Plan *plan, const char *path) {
  return config_excludes(config_for(plan->configs, path), path);
}

static void note_not_analysed(Plan *plan, Span span, const char *message) {
  VEC_PUSH(plan->arena, plan->refused, not_analysed_note(plan->arena, span, message, NULL));
}

void plan_refuse(Plan *plan, const Snapshot *snapshot) {
  note_not_analysed(plan, (Span){&snapshot->source, 0, 0},
                    arena_printf(plan->arena, "this file was not analysed: %s", snapshot->cause));
}

// A source that is not read may hold kernels, and so may one in another language. A header is noted by its includers.
static void note_unread(Plan *plan, const char *path) {
  const Outline *outline = workspace_outline(plan->request->workspace, path);
  bool is_lost = outline->is_unread && file_type(path).role != ROLE_HEADER;
  if (!(is_lost || unsupported_may_be_in(path, outline)) || !plan_in_shard(plan, path)) return;
  const Snapshot *snapshot = workspace_read(plan->request->workspace, path);
  if (!snapshot) return;
  if (snapshot->cause) plan_refuse(plan, snapshot);
  UnsupportedList kernels = unsupported_find(plan->arena, &snapshot->source, snapshot->outline);
  VEC_EACH (kernel, kernels) {
    const char *name = span_text(plan->arena, kernel->name);
    VEC_PUSH(plan->arena, plan->unsupported,
             (CheckedKernel){.name = name, .span = kernel->name, .status = STATUS_NOT_ANALYSED});
    note_not_analysed(
        plan, kernel->name,
        arena_printf(plan->arena, "`%s` is not analysed: lanewise does not read %s", name, kernel->language));
  }
}

// An odd .h or .cpp met in a folder, a UTF-16 resource file for one, does not fail the check.
static bool check_readable(Plan *plan, const char *path) {
  bool matters = (map_find(&plan->is_named, path) && !plan->request->document) || file_type(path).for_gpu;
  if (!matters && (file_is_readable(path) || !file_exists(path))) return true;
  const Snapshot *snapshot = workspace_read(plan->request->workspace, path);
  if (snapshot && snapshot->state == SNAPSHOT_READ) return true;
  if (!plan_in_shard(plan, path)) return false;
  const char *cause = snapshot ? snapshot->cause : "no such file or directory";
  if (snapshot && snapshot->state == SNAPSHOT_REFUSED)
    plan_refuse(plan, snapshot);
  else
    VEC_PUSH(plan->arena, plan->results->errors, arena_printf(plan->arena, "cannot read %s: %s", path, cause));
  return false;
}

static void select_files(Plan *plan) {
  StringList all = {0};
  string_list_extend(plan->arena, &all, plan->request->named);
  string_list_extend(plan->arena, &all, plan->request->found);
  string_list_sort(&all);
  VEC_EACH (path, plan->request->named) {
    map_set(plan->arena, &plan->is_named, *path, plan);
    map_put(plan->arena, &plan->named_texts, workspace_outline(plan->request->workspace, *path)->text_hash, plan);
  }
  VEC_EACH (path, all) {
    const char *config = config_for(plan->configs, *path)->path;
    if (config) VEC_PUSH(plan->arena, plan->results->files, arena_strdup(plan->arena, config));
    if (plan_excludes(plan, *path)) {
      plan->results->excluded_files++;
    } else if (check_readable(plan, *path)) {
      VEC_PUSH(plan->arena, plan->selected, *path);
      map_set(plan->arena, &plan->is_selected, *path, plan);
    }
  }
}

// A source that launches nothing and that another includes, as kernels.cu often is, is treated as a header.
static bool is_source(const Plan *plan, const char *path) {
  FileType type = file_type(path);
  if (workspace_outline(plan->request->workspace, path)->embeds_kernels) return true;
  if (type.role == ROLE_HEADER) return false;
  return type.language->is_built_at_run_time || (plan_traits(plan, path) & TRAIT_LAUNCH) ||
         !includers_of(plan, path).count;
}

static StringList sources_that_include(Plan *plan, StringList headers) {
  StringList sources = {0}, queue = {0};
  Map seen = {0};
  string_list_extend(plan->arena, &queue, headers);
  for (uint32_t i = 0; i < queue.count; i++) {
    StringList includers = includers_of(plan, queue.items[i]);
    VEC_EACH (includer, includers) {
      if (map_find(&seen, *includer)) continue;
      map_set(plan->arena, &seen, *includer, plan);
      VEC_PUSH(plan->arena, queue, *includer);
      if (is_source(plan, *includer) && !plan_excludes(plan, *includer)) VEC_PUSH(plan->arena, sources, *includer);
    }
  }
  return sources;
}

static int relevance(const Plan *plan, const char *source, const char *header) {
  const char *name = path_name(header);
  bool same_stem = strncmp(path_name(source), name, strcspn(name, ".") + 1) == 0;
  return (plan_traits(plan, source) & (plan->for_helpers ? TRAIT_KERNEL : TRAIT_LAUNCH) ? 2 : 0) + same_stem;
}

// `sources` come nearest first, which breaks ties.
static StringList most_relevant(Plan *plan, StringList sources, const char *header) {
  StringList best = {0};
  for (int wanted = BEST_RELEVANCE; wanted >= 0; wanted--) {
    VEC_EACH (source, sources) {
      if (best.count < MAX_DOCUMENT_SOURCES && relevance(plan, *source, header) == wanted)
        VEC_PUSH(plan->arena, best, *source);
    }
  }
  return best;
}

// It takes a survey of the project, which a plain file is not worth.
static bool has_kernel_macro(const Plan *plan, const char *path) {
  const Outline *outline = workspace_outline(plan->request->workspace, path);
  return dialect_of(path) == DIALECT_C &&
         (outline_mentions(outline, "threadIdx") || outline_mentions(outline, "blockIdx")) &&
         index_has_kernel_macro(workspace_index(plan->request->workspace), outline);
}

// Macros can hide the marks of a kernel, so a file whose suffix or user says that it is GPU code needs none.
static bool is_presumed_gpu_code(const Plan *plan, const char *path) {
  FileType type = file_type(path);
  bool is_named = map_find(&plan->is_named, path) && !plan->request->document;
  if (type.role == ROLE_UNSUPPORTED) return is_named && plan->request->settings->language;
  return (type.for_gpu && type.role == ROLE_SOURCE) || (is_named && dialect_of(path) == DIALECT_C) ||
         (type.role == ROLE_NONE && plan->request->settings->language) ||
         (type.role == ROLE_SOURCE && map_find(&plan->is_dependent, path));
}

// `sought` collects the headers whose includers are to be analysed.
static void classify(Plan *plan, const char *path, StringList *sought) {
  unsigned traits = plan_traits(plan, path);
  bool only_helpers = plan->request->document && (traits & TRAIT_DEVICE) && !(traits & TRAIT_KERNEL);
  bool shows_gpu_code = file_type(path).role != ROLE_UNSUPPORTED &&
                        (only_helpers || (traits & TRAIT_GPU) || has_kernel_macro(plan, path));
  if (!shows_gpu_code && !is_presumed_gpu_code(plan, path)) return;
  if (is_source(plan, path)) {
    VEC_PUSH(plan->arena, plan->sources, path);
    return;
  }
  if (file_type(path).role == ROLE_SOURCE && builds_compile(plan, path)) VEC_PUSH(plan->arena, plan->sources, path);
  VEC_PUSH(plan->arena, plan->headers, path);
  if (shows_gpu_code || file_type(path).role != ROLE_HEADER) VEC_PUSH(plan->arena, *sought, path);
  plan->for_helpers = only_helpers;
}

static void add_dependents(Plan *plan, StringList *sought) {
  StringList dependents = dependents_find(plan);
  string_list_sort(&dependents);
  VEC_EACH (path, dependents) {
    if (map_find(&plan->is_selected, *path) || plan_excludes(plan, *path)) continue;
    map_set(plan->arena, &plan->is_dependent, *path, plan);
    VEC_PUSH(plan->arena, plan->dependents, *path);
    classify(plan, *path, sought);
  }
}

static bool touches_shard(Plan *plan, const char *source) {
  Arena *scratch = arena_create();
  StringList reached = workspace_reachable(plan->request->workspace, scratch, source);
  bool touches = plan_in_shard(plan, source);
  VEC_EACH (path, reached) touches |= (plan_traits(plan, *path) & TRAIT_KERNEL) && plan_in_shard(plan, *path);
  arena_destroy(scratch);
  return touches;
}

static void keep_shard(Plan *plan, StringList *paths) {
  uint32_t kept = 0;
  VEC_EACH (path, *paths) {
    if (touches_shard(plan, *path)) paths->items[kept++] = *path;
  }
  paths->count = kept;
}

static void read_outline(void *context, uint32_t index) {
  const Plan *plan = context;
  plan_traits(plan, plan->selected.items[index]);
}

void plan_make(Plan *plan) {
  select_files(plan);
  parallel_for(plan->selected.count, plan->request->jobs, read_outline, plan);
  StringList sought = {0};
  VEC_EACH (path, plan->selected) {
    classify(plan, *path, &sought);
    if (!plan->request->document) note_unread(plan, *path);
  }
  if (!plan->request->document) add_dependents(plan, &sought);
  StringList context = sources_that_include(plan, sought);
  if (plan->request->document && sought.count) {
    plan->results->is_partial = context.count > MAX_DOCUMENT_SOURCES;
    context = most_relevant(plan, context, sought.items[0]);
  }
  string_list_extend(plan->arena, &plan->sources, context);
  string_list_sort(&plan->sources);
  if (plan->request->shard.count) {
    keep_shard(plan, &plan->sources);
    keep_shard(plan, &plan->headers);
  }
}

StringList plan_unread_headers(Plan *plan, const Map *read) {
  StringList unread = {0}, outermost = {0};
  Map is_unread = {0};
  VEC_EACH (header, plan->headers) {
    if (map_find(read, *header)) continue;
    VEC_PUSH(plan->arena, unread, *header);
    map_set(plan->arena, &is_unread, *header, plan);
  }
  VEC_EACH (header, unread) {
    StringList includers = includers_of(plan, *header);
    bool inner = false;
    VEC_EACH (includer, includers) inner |= map_find(&is_unread, *includer) != NULL;
    if (!inner) VEC_PUSH(plan->arena, outermost, *header);
  }
  // Headers that include each other have no outermost one.
  return outermost.count ? outermost : unread;
}

bool plan_in_shard(const Plan *plan, const char *path) {
  const Shard *shard = &plan->request->shard;
  if (!shard->count) return true;
  Arena *scratch = arena_create();
  uint64_t hash = hash_string(0, path_relative(scratch, shard->folder, path));
  arena_destroy(scratch);
  return hash % shard->count == shard->index;
}

static bool is_covered(const Plan *plan, const char *path) {
  return map_find(&plan->is_selected, path) || map_find(&plan->is_dependent, path);
}

bool plan_is_unaffected(const Plan *plan, const Run *run) {
  if (!map_find(&plan->is_dependent, run->snapshots.items[0]->source.path)) return false;
  VEC_EACH (snapshot, run->snapshots) {
    if (map_find(&plan->is_selected, (*snapshot)->source.path) ||
        map_get(&plan->named_texts, (*snapshot)->outline->text_hash))
      return false;
  }
  return true;
}

bool plan_concerns(const Plan *plan, const char *root, const char *path) {
  bool covered = is_covered(plan, path);
  if (plan->request->document) return covered || plan->for_helpers;
  if (!covered && (!is_covered(plan, root) || plan_excludes(plan, path))) return false;
  return !plan->request->shard.count || plan_in_shard(plan, plan_traits(plan, path) & TRAIT_KERNEL ? path : root);
}

bool plan_assumes_launch(const Plan *plan, const char *root, const char *path) {
  if (is_covered(plan, path) || plan->for_helpers) return true;
  if (!map_find(&plan->is_named, root) && !map_find(&plan->is_dependent, root)) return false;
  // The header of a named file counts if no other file could launch its kernels, as none can in OpenCL.
  if (file_type(root).language->is_built_at_run_time) return true;
  StringList includers = includers_of(plan, path);
  if (includers.count) return includers.count == 1 && string_equal(includers.items[0], root);
  // One from outside the project is probably a library's, unless it is all that the file has.
  return !(plan_traits(plan, root) & TRAIT_GPU) || strncmp(root, path, (size_t)(path_name(root) - root)) == 0;
}
