#include "server/lsp/quick_fixes.h"

#include "server/base/strings.h"

// Each takes a few checks of the file. The rest get theirs as the first are mended.
enum { MAX_OWN_FIXES = 24 };

bool results_may_have_quick_fixes(const Results *results) {
  VEC_EACH (issue, results->issues) {
    if (issue_wants_layout(issue) || fix_kind_for(issue)) return true;
  }
  return false;
}

// The search's own memory is not kept.
static Fix find_own_fix(const CheckRequest *request, Results *results, const Issue *issue) {
  Arena *scratch = arena_create(), *arena = results->arena;
  Fix found = fix_kind_for(issue)->find(scratch, request, issue);
  Fix fix = {.subject = found.subject, .title = found.title ? arena_strdup(arena, found.title) : NULL};
  VEC_EACH (edit, found.edits)
    VEC_PUSH(arena, fix.edits, (Edit){edit->begin, edit->end, arena_strdup(arena, edit->text)});
  arena_destroy(scratch);
  return fix;
}

static Map layouts_by_declaration(const CheckRequest *request, Results *results) {
  Map layouts = {0};
  VEC_EACH (issue, results->issues) {
    if (!issue_wants_layout(issue) || !span_is_in(issue->access->declaration, request->named.items[0])) continue;
    FixList fixes = fix_layouts(results->arena, request, issue->access->declaration.file);
    VEC_EACH (fix, fixes) map_put(results->arena, &layouts, span_hash(fix->subject), fix);
    break;
  }
  return layouts;
}

QuickFixList quick_fixes_find(const CheckRequest *request, Results *results) {
  QuickFixList quick_fixes = {0};
  uint32_t searches = 0;
  Map layouts = layouts_by_declaration(request, results);
  VEC_EACH (issue, results->issues) {
    const Fix *layout = issue_wants_layout(issue) ? map_get(&layouts, span_hash(issue->access->declaration)) : NULL;
    const FixKind *kind = fix_kind_for(issue);
    bool is_here = kind && span_is_in(kind->subject_of(issue), request->named.items[0]) && searches++ < MAX_OWN_FIXES;
    Fix own = is_here ? find_own_fix(request, results, issue) : (Fix){0};
    if (layout && layout->title) VEC_PUSH(results->arena, quick_fixes, (QuickFix){issue, *layout});
    if (own.title) VEC_PUSH(results->arena, quick_fixes, (QuickFix){issue, own});
  }
  return quick_fixes;
}
