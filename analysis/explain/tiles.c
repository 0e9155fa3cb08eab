// Splits, which make rows and columns of one number, and merges, which make one number of several.
#include "analysis/explain/draft.h"
#include "grammar/base/text.h"

#include <inttypes.h>

enum { MAX_SPLITS = 3, MAX_MERGES = 2, MAX_DIGITS = 5 };

static const Atom *find_division(AtomList atoms, AtomKind kind, const Atom *like) {
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == kind && (*atom)->arguments[0] == like->arguments[0] &&
        (*atom)->arguments[1] == like->arguments[1])
      return *atom;
  }
  return NULL;
}

// "a 32×8 tile", or "rows of n".
static const char *tile_text(Draft *draft, const Atom *division) {
  const Term *width = expand(draft, division->arguments[1]);
  Range rows = term_divide(draft->terms, expand(draft, division->arguments[0]), width)->range;
  if (!term_is_constant(width) || !range_is_bounded(rows) || rows.low != 0)
    return arena_printf(draft->arena, "rows of %s", draft_text(draft, division->arguments[1]));
  return arena_printf(draft->arena, "a tile of %" PRId64 "×%" PRId64, range_count(rows), width->constant);
}

// False if there is nothing to say: a wrap-around of the type is no tile, nor is one half of a loop's counter.
static bool add_split(Draft *draft, const Atom *row, const Atom *column) {
  const Atom *either = row ? row : column;
  const Term *whole = expand(draft, either->arguments[0]), *width = expand(draft, either->arguments[1]);
  if (!(whole->depends & (row && column ? ON_POSITION : ON_THREAD | ON_BLOCK)) || !is_fixed(width) ||
      width->range.low > INT32_MAX)
    return false;
  const char *tile = tile_text(draft, either), *number = draft_text(draft, either->arguments[0]);
  if (row && column)
    draft_add_idiom(draft, IDIOM_SPLIT, "`%s` and `%s` split `%s` into %s", draft_text(draft, row->term),
                    draft_text(draft, column->term), number, tile);
  else
    draft_add_idiom(draft, IDIOM_SPLIT, "`%s` is the %s of `%s` in %s", draft_text(draft, either->term),
                    row ? "row" : "column", number, tile);
  return true;
}

void explain_splits(Draft *draft) {
  AtomList atoms = {0};
  Map seen = {0};
  VEC_EACH (formula, draft->formulas)
    term_atoms(draft->model->arena, *formula, ON_POSITION | ON_PLACEHOLDER, &seen, &atoms);
  uint32_t splits = 0;
  VEC_EACH (each, atoms) {
    const Atom *atom = *each;
    if (splits == MAX_SPLITS) return;
    if (atom->kind == ATOM_DIVIDE)
      splits += add_split(draft, atom, find_division(atoms, ATOM_MODULO, atom));
    else if (atom->kind == ATOM_MODULO && !find_division(atoms, ATOM_DIVIDE, atom))
      splits += add_split(draft, NULL, atom);
  }
}

typedef struct {
  const Term *value, *radix;
} Digit;

static bool stays_below(Draft *draft, const Term *spelled, const Term *radix) {
  const Term *low = draft_bound(draft, spelled, -1),
             *high = low && low->range.low >= 0 ? draft_bound(draft, spelled, 1) : NULL;
  return high && term_subtract(draft->terms, expand(draft, radix), high)->range.low >= 1;
}

// Writes `*number` as `radix * rest + digit` with `0 <= digit < radix`, for the radix that leaves the shortest digit.
static Digit take_digit(Draft *draft, const Term **number) {
  Digit best = {0};
  const Term *whole = *number;
  TERM_EACH (summand, whole) {
    AtomList moving;
    const Term *radix = NULL, *rest = NULL, *digit = NULL;
    split_summand(draft, summand, &moving, &radix);
    if (!moving.count || radix == draft->terms->one || radix->range.low < 0) continue;
    term_split(draft->terms, whole, radix, &rest, &digit);
    if ((best.value && best.value->count <= digit->count) || is_fixed(expand(draft, digit)) ||
        !stays_below(draft, digit, radix))
      continue;
    best = (Digit){digit, radix};
    *number = rest;
  }
  return best;
}

static bool add_merge(Draft *draft, const Term *formula) {
  Digit digits[MAX_DIGITS];
  uint32_t count = 0;
  const Term *rest = formula;
  while (count < MAX_DIGITS && (digits[count] = take_digit(draft, &rest)).value) count++;
  // `blockIdx.x*blockDim.x + threadIdx.x` is too ordinary to be worth a remark.
  if (!count || (count == 1 && (rest->depends & ON_BLOCK))) return false;
  Text text = {.arena = draft->model->arena};
  for (uint32_t i = count; i-- > 0;)
    text_printf(&text, "%s`%s` (below %s)", i ? ", " : " and ", draft_text(draft, digits[i].value),
                draft_text(draft, digits[i].radix));
  draft_add_idiom(draft, IDIOM_MERGE, "`%s`%s merge without overlap", draft_text(draft, rest), text.bytes);
  return true;
}

void explain_merges(Draft *draft) {
  uint32_t merges = 0;
  for (uint32_t i = 0; i < draft->formulas.count && merges < MAX_MERGES; i++)
    merges += add_merge(draft, draft->formulas.items[i]);
}
