// The part of a wasteful index that pulls the lanes apart.
#include "analysis/explain/draft.h"
#include "analysis/facts/pattern.h"

#include <string.h>

enum { MAX_DESCENT = 8, MAX_CAUSE_LENGTH = 60 };

// The summands that move along the lanes by more than one element, or if there are none, all that move along them.
static const Term *spreading_part(Draft *draft, const Term *spelled) {
  Terms *terms = draft->terms;
  const Term *lane = draft->model->thread[pattern_lane_axis(draft->model->kernel)], *moving = terms->zero,
             *far = terms->zero;
  TERM_EACH (summand, spelled) {
    const Term *part = term_of_summand(terms, *summand), *step = step_of(terms, expand(draft, part), lane);
    if (step != terms->zero) moving = term_add(terms, moving, part);
    if (!range_within(step->range, -1, 1)) far = term_add(terms, far, part);
  }
  return far != terms->zero ? far : moving;
}

const char *explain_cause(Explainer *explainer, const Access *access) {
  Draft draft;
  draft_open(&draft, explainer, access->id);
  const Term *part = spell_index(&draft, access, usual_unit(access));
  // A variable alone says less than its formula does.
  for (int depth = 0; part && depth < MAX_DESCENT; depth++) {
    part = spreading_part(&draft, part);
    const Name *name = term_as_atom(part) ? name_defined(&draft, term_as_atom(part)) : NULL;
    if (!name) break;
    part = name->formula;
  }
  // With lanes one element apart, it is the element's size that spreads them.
  bool is_plain = !part || term_is_constant(part) || (term_as_atom(part) && term_as_atom(part)->kind == ATOM_THREAD);
  const char *text = is_plain || (part->depends & ON_UNKNOWN) ? NULL : term_text(explainer->arena, part);
  return text && strlen(text) <= MAX_CAUSE_LENGTH ? text : NULL;
}
