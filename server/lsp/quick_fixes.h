// quick_fixes.h: a document's verified fixes. A pass of their own finds them, once the editor asks for actions.
#pragma once
#include "server/fix/fix.h"

typedef struct {
  const Issue *issue;
  Fix fix;
} QuickFix;

typedef VEC(QuickFix) QuickFixList;

bool results_may_have_quick_fixes(const Results *results);
// Slow, so never called on the loop. The fixes live as long as the results, and change only the request's document.
QuickFixList quick_fixes_find(const CheckRequest *request, Results *results);
