#include "server/cli/fixing.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/check/causes.h"
#include "server/fix/fix.h"
#include "server/report/describe.h"

typedef struct {
  const SourceFile *before, *after;
  StringList titles;
} ChangedFile;

typedef struct {
  Arena *arena;
  const Console *console;
  CheckRequest *request;
  ConfigFinder *configs;
  bool makes_unsafe;
  Map given; // by path without links
  Map done;  // likewise
  VEC(ChangedFile) files;
  StringList refusals;
} Fixer;

static const SourceFile *copy_source(Arena *arena, const char *path, const char *text, size_t size) {
  return source_create(arena, arena_strdup(arena, path), arena_string(arena, text, size), (uint32_t)size);
}

// A link that was met in a folder does not make its target one of those given; one that was named does.
static void list_given(Fixer *fixer) {
  Arena *arena = fixer->arena;
  VEC_EACH (path, fixer->request->named) map_set(arena, &fixer->given, file_real_path(arena, *path), path);
  VEC_EACH (path, fixer->request->found) {
    if (!file_link_target(arena, *path)) map_set(arena, &fixer->given, file_real_path(arena, *path), path);
  }
}

static const char *why_untouchable(const Fixer *fixer, const char *path) {
  const char *real = file_real_path(fixer->arena, path);
  StringList names = index_aliases(workspace_index(fixer->request->workspace), path, fixer->arena);
  VEC_PUSH(fixer->arena, names, real);
  VEC_EACH (name, names) {
    if (config_excludes(config_for(fixer->configs, *name), *name)) return "its file is excluded";
  }
  if (!map_find(&fixer->given, real)) return "its file is not among those given";
  return file_is_read_only(path) ? "its file is read-only" : NULL;
}

static void note_refusal(Fixer *fixer, Span declaration, const char *name, const char *why) {
  const char *place = describe_place(fixer->arena, declaration, fixer->console->folder);
  VEC_PUSH(fixer->arena, fixer->refusals, arena_printf(fixer->arena, "%s: %s was not fixed: %s", place, name, why));
}

// What the issue's own fix would change; nowhere if it has none, or none that was asked for.
static Span own_subject(const Fixer *fixer, const Issue *issue) {
  const FixKind *kind = fix_kind_for(issue);
  return kind && (kind->is_safe || fixer->makes_unsafe) ? kind->subject_of(issue) : (Span){0};
}

// The first that can be made, since two may change the same code; failing that, all the refusals.
static FixList next_own_fix(Fixer *fixer, const char *path) {
  FixList fixes = {0};
  CheckRequest request = *fixer->request;
  request.named = (StringList){&path, 1, 1};
  request.found = (StringList){0};
  Results *results = check_run(&request);
  IssueList ranked = results ? causes_ranked(fixer->arena, results->issues) : (IssueList){0};
  VEC_EACH (issue, ranked) {
    if (!span_is_in(own_subject(fixer, issue), path)) continue;
    Fix fix = fix_kind_for(issue)->find(fixer->arena, fixer->request, issue);
    fix.name = arena_strdup(fixer->arena, fix.name);
    VEC_PUSH(fixer->arena, fixes, fix);
    if (fix.title) break;
  }
  results_destroy(results);
  return fixes;
}

// Makes the file's fixes in the request's workspace. False if it made none.
static bool fix_once(Fixer *fixer, ChangedFile *changed, Workspace *original, bool own) {
  Arena *arena = fixer->arena;
  Workspace *workspace = fixer->request->workspace;
  const SourceFile *file = &workspace_read(workspace, changed->before->path)->source;
  FixList fixes = own ? next_own_fix(fixer, file->path) : fix_layouts(arena, fixer->request, file);
  EditList edits = {0};
  VEC_EACH (fix, fixes) {
    if (fix->title)
      VEC_EACH (edit, fix->edits) VEC_PUSH(arena, edits, *edit);
    const char *place = describe_place(arena, fix->subject, fixer->console->folder);
    if (fix->title) VEC_PUSH(arena, changed->titles, arena_printf(arena, "%s: %s", place, fix->title));
  }
  if (!edits.count) {
    VEC_EACH (fix, fixes) note_refusal(fixer, fix->subject, fix->name, fix->refusal);
    return false;
  }
  Text text = edits_apply(arena, file, edits_sorted(arena, edits));
  changed->after = copy_source(arena, file->path, text.bytes, text.length);
  StringList names = index_aliases(workspace_index(workspace), changed->before->path, arena);
  fixer->request->workspace = workspace_with_text(workspace, names, text.bytes, text.length);
  if (workspace != original) workspace_destroy(workspace);
  return true;
}

// Every fix lowers a cost or removes a finding, so this ends, and it ends where a second run would find nothing to do.
static void fix_file(Fixer *fixer, const Results *results, const SourceFile *file, Workspace *original) {
  bool has_own = false;
  VEC_EACH (issue, results->kernel_issues) has_own |= span_is_in(own_subject(fixer, issue), file->path);
  ChangedFile changed = {.before = copy_source(fixer->arena, file->path, file->text, file->size)};
  while (has_own && fix_once(fixer, &changed, original, true)) continue;
  while (fix_once(fixer, &changed, original, false)) continue;
  if (changed.after) VEC_PUSH(fixer->arena, fixer->files, changed);
}

static void fix_files(Fixer *fixer, const Results *results) {
  Workspace *original = fixer->request->workspace;
  Map refused = {0};
  VEC_EACH (issue, results->kernel_issues) {
    Span own = own_subject(fixer, issue);
    if (!own.file && !issue_wants_layout(issue)) continue;
    Span subject = own.file ? own : issue->access->declaration;
    const char *real = file_real_path(fixer->arena, subject.file->path);
    if (map_find(&fixer->done, real) || map_get(&refused, span_hash(subject))) continue;
    const char *why = why_untouchable(fixer, subject.file->path);
    if (why) {
      map_put(fixer->arena, &refused, span_hash(subject), why);
      note_refusal(
          fixer, subject,
          own.file && !issue->finding.struct_span.file ? span_text(fixer->arena, subject) : issue->access->base, why);
    } else {
      map_set(fixer->arena, &fixer->done, real, real);
      fix_file(fixer, results, subject.file, original);
    }
  }
}

static const char *write_file(Arena *arena, const ChangedFile *changed) {
  const SourceFile *before = changed->before;
  Contents now;
  const char *cause = file_read(arena, before->path, MAX_SOURCE_BYTES, &now);
  if (cause) return cause;
  if (now.size != before->size || memcmp(now.text, before->text, now.size) != 0) return "it changed during the check";
  return file_replace(arena, before->path, changed->after->text, changed->after->size);
}

static void say(const Fixer *fixer, StringList lines) {
  VEC_EACH (line, lines) fprintf(fixer->console->errors, "%s\n", utf8_printable(fixer->arena, *line, strlen(*line)));
}

int fixing_run(Arena *arena, const Console *console, const Options *options, CheckRequest *request, Results **results) {
  Fixer fixer = {.arena = arena,
                 .console = console,
                 .request = request,
                 .configs = config_finder_create(request->config),
                 .makes_unsafe = options->given[FLAG_UNSAFE_FIXES]};
  bool only_diff = options->given[FLAG_DIFF];
  Workspace *original = request->workspace;
  list_given(&fixer);
  fix_files(&fixer, *results);
  config_finder_destroy(fixer.configs);
  if (fixer.files.count) {
    results_destroy(*results);
    workspace_destroy(original);
    *results = check_run(request);
  }
  int status = EXIT_CLEAN;
  VEC_EACH (changed, fixer.files) {
    const char *path = changed->before->path, *cause = only_diff ? NULL : write_file(arena, changed);
    if (only_diff)
      print_diff(console->output, arena, path_relative(arena, console->folder, path), changed->before, changed->after);
    if (cause)
      status = console_complain(console, arena_printf(arena, "cannot write %s: %s", path, cause));
    else
      say(&fixer, changed->titles);
  }
  say(&fixer, fixer.refusals);
  return status ? status : only_diff && fixer.files.count ? EXIT_FINDINGS : EXIT_CLEAN;
}
