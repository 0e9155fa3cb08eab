#include "server/lsp/quick_fixes.h"

#include "server/base/strings.h"

bool results_may_have_quick_fixes(const Results *results) {
  VEC_EACH (issue, results->issues) {
    if (issue_wants_layout(issue) || issue_wants_assertion(issue)) return true;
  }
  return false;
}

// The search's own memory is not kept.
static Fix find_fix(const CheckRequest *request, Results *results, const Issue *issue) {
  Arena *scratch = arena_create(), *arena = results->arena;
  Fix found = (issue_wants_layout(issue) ? fix_layout : fix_assertion)(scratch, request, results, issue);
  Fix fix = {.subject = found.subject, .title = found.title ? arena_strdup(arena, found.title) : NULL};
  VEC_EACH (edit, found.edits)
    VEC_PUSH(arena, fix.edits, (Edit){edit->begin, edit->end, arena_strdup(arena, edit->text)});
  arena_destroy(scratch);
  return fix;
}

QuickFixList quick_fixes_find(const CheckRequest *request, Results *results) {
  QuickFixList quick_fixes = {0};
  Map layouts = {0}; // by declaration
  VEC_EACH (issue, results->issues) {
    bool is_layout = issue_wants_layout(issue);
    if (!is_layout && !issue_wants_assertion(issue)) continue;
    Span subject = is_layout ? issue->access->declaration : issue->kernel->span;
    if (!span_is_in(subject, request->named.items[0])) continue;
    const Fix *known = is_layout ? map_get(&layouts, span_hash(subject)) : NULL;
    Fix fix = known ? *known : find_fix(request, results, issue);
    if (is_layout)
      map_put(results->arena, &layouts, span_hash(subject), arena_copy(results->arena, &fix, 1, sizeof fix));
    if (fix.title) VEC_PUSH(results->arena, quick_fixes, (QuickFix){issue, fix});
  }
  return quick_fixes;
}
