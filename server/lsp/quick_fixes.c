#include "server/lsp/quick_fixes.h"

#include "server/base/strings.h"

// Each takes two checks of the file. The rest get theirs as the first are mended.
enum { MAX_WIDENINGS = 16 };

bool results_may_have_quick_fixes(const Results *results) {
  VEC_EACH (issue, results->issues) {
    if (issue_wants_layout(issue) || issue_wants_assertion(issue) || issue_wants_widening(issue) ||
        issue_wants_neutral(issue))
      return true;
  }
  return false;
}

// The search's own memory is not kept.
static Fix find_own_fix(const CheckRequest *request, Results *results, const Issue *issue) {
  Arena *scratch = arena_create(), *arena = results->arena;
  Fix found = (issue_wants_widening(issue)  ? fix_widening
               : issue_wants_neutral(issue) ? fix_neutral
                                            : fix_assertion)(scratch, request, issue);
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
  uint32_t widenings = 0;
  Map layouts = layouts_by_declaration(request, results);
  VEC_EACH (issue, results->issues) {
    const Fix *layout = issue_wants_layout(issue) ? map_get(&layouts, span_hash(issue->access->declaration)) : NULL;
    bool asserts = issue_wants_assertion(issue) && span_is_in(issue->kernel->span, request->named.items[0]);
    bool widens = issue_wants_widening(issue) && span_is_in(issue->finding.span, request->named.items[0]) &&
                  widenings++ < MAX_WIDENINGS;
    bool fills = issue_wants_neutral(issue) && span_is_in(issue->finding.span, request->named.items[0]);
    Fix fix = layout ? *layout : asserts || widens || fills ? find_own_fix(request, results, issue) : (Fix){0};
    if (fix.title) VEC_PUSH(results->arena, quick_fixes, (QuickFix){issue, fix});
  }
  return quick_fixes;
}
