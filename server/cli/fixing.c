#include "server/cli/fixing.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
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
  Results *results;
  VEC(ChangedFile) files;
  StringList refusals; // of the latest round
} Fixer;

static const SourceFile *copy_source(Arena *arena, const char *path, const char *text, size_t size) {
  return source_create(arena, arena_strdup(arena, path), arena_string(arena, text, size), (uint32_t)size);
}

static ChangedFile *changed_file(Fixer *fixer, const SourceFile *file) {
  VEC_EACH (changed, fixer->files) {
    if (string_equal(changed->before->path, file->path)) return changed;
  }
  const SourceFile *before = copy_source(fixer->arena, file->path, file->text, file->size);
  VEC_PUSH(fixer->arena, fixer->files, (ChangedFile){.before = before});
  return &VEC_LAST(fixer->files);
}

static const SourceFile *accept_fix(Fixer *fixer, const Fix *fix, const char *place) {
  ChangedFile *changed = changed_file(fixer, fix->subject.file);
  Text text = edits_apply(fixer->arena, fix->subject.file, fix->edits);
  changed->after = copy_source(fixer->arena, changed->before->path, text.bytes, text.length);
  VEC_PUSH(fixer->arena, changed->titles, arena_printf(fixer->arena, "%s: %s", place, fix->title));
  return changed->after;
}

static bool was_asked_for(const CheckRequest *request, const char *path) {
  const StringList lists[] = {request->named, request->found};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    VEC_EACH (each, lists[i]) {
      if (string_equal(*each, path)) return true;
    }
  }
  return false;
}

// The file's new text, or NULL if the fix was refused.
static const SourceFile *attempt(Fixer *fixer, const Issue *issue) {
  Arena *scratch = arena_create();
  Span declaration = issue->access->declaration;
  Fix fix = was_asked_for(fixer->request, declaration.file->path)
                ? fix_layout(scratch, fixer->request, fixer->results, issue)
                : (Fix){.refusal = "its file is not among those given"};
  const char *place = describe_place(scratch, declaration, fixer->console->folder);
  if (fix.refusal)
    VEC_PUSH(fixer->arena, fixer->refusals,
             arena_printf(fixer->arena, "%s: %s was not fixed: %s", place, issue->access->base, fix.refusal));
  const SourceFile *fixed = fix.refusal ? NULL : accept_fix(fixer, &fix, place);
  arena_destroy(scratch);
  return fixed;
}

static void recheck(Fixer *fixer, const SourceFile *const *files, uint32_t count) {
  results_destroy(fixer->results);
  for (uint32_t i = 0; i < count; i++) {
    Workspace *old = fixer->request->workspace;
    fixer->request->workspace = workspace_with_text(old, files[i]->path, files[i]->text, files[i]->size);
    workspace_destroy(old);
  }
  fixer->results = check_run(fixer->request);
}

// Makes at most one fix in each file, since a fix moves the text under the others. False if it made none.
static bool fix_round(Fixer *fixer) {
  Map tried = {0}, fixed_paths = {0};
  VEC(const SourceFile *) fixed = {0};
  fixer->refusals.count = 0;
  VEC_EACH (issue, fixer->results->issues) {
    if (!issue_wants_layout(issue)) continue;
    Span declaration = issue->access->declaration;
    if (map_get(&tried, span_hash(declaration)) || map_find(&fixed_paths, declaration.file->path)) continue;
    map_put(fixer->arena, &tried, span_hash(declaration), issue);
    const SourceFile *file = attempt(fixer, issue);
    if (!file) continue;
    VEC_PUSH(fixer->arena, fixed, file);
    map_set(fixer->arena, &fixed_paths, file->path, file);
  }
  if (fixed.count) recheck(fixer, fixed.items, fixed.count);
  return fixed.count && fixer->results;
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

int fixing_run(Arena *arena, const Console *console, bool only_diff, CheckRequest *request, Results **results) {
  Fixer fixer = {.arena = arena, .console = console, .request = request, .results = *results};
  // Every fix lowers a cost, so this ends, and it ends where a second run would find nothing to do.
  while (fix_round(&fixer)) continue;
  *results = fixer.results;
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
