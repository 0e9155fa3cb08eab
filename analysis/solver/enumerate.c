#include "analysis/solver/enumerate.h"

#include "analysis/terms/evaluate.h"

#include <stdlib.h>

// An atom that cannot be evaluated is itself a variable if it has few values, as the parity of an endless loop has.
enum { MAX_VALUES = 4096, MAX_CUT_VALUES = 64, MAX_VARIABLES = 16, FIRST_POINTS = 1 << 9, MAX_POINTS = 1 << 18 };
// The variables fall into three groups, each of which is enumerated as one mixed-radix number.
enum { FIRST, SECOND, COMMON, BOTH, GROUPS = BOTH };

typedef struct {
  const Atom *atom;
  int64_t place; // the value of its digit in its group's number
} Digit;

typedef struct {
  int64_t offset;
  uint32_t number, thread;
} Point;

typedef struct {
  Terms *terms;
  Arena *arena;
  Digit digits[MAX_VARIABLES];
  uint32_t digit_count;
  int64_t counts[GROUPS];
  Map evaluable; // atoms that are known to be
  TermList truths[BOTH + 1];
  Evaluator evaluator;
  uint32_t numbers[GROUPS][BATCH_SIZE];
  uint32_t collisions; // waiting in `numbers` to be checked
} Enumeration;

static int group_of(uint32_t depends) {
  return (depends & ON_EITHER) == ON_EITHER ? BOTH : depends & ON_FIRST ? FIRST : depends & ON_SECOND ? SECOND : COMMON;
}

static bool admit_term(Enumeration *enumeration, const Term *term, bool may_add);

static bool admit_atom(Enumeration *enumeration, const Atom *atom, bool may_add) {
  if (map_get(&enumeration->evaluable, atom->id)) return true;
  bool is_function = atom->kind >= ATOM_DIVIDE && atom->kind <= ATOM_ALL, admitted = is_function;
  for (uint32_t i = 0; admitted && i < atom->argument_count; i++)
    admitted = admit_term(enumeration, atom->arguments[i], may_add);
  int group = group_of(atom->depends);
  int64_t count = range_count(atom->range);
  if (!admitted) {
    if (!may_add || group == BOTH || enumeration->digit_count == MAX_VARIABLES ||
        count > (atom->kind <= ATOM_COUNTER ? MAX_VALUES : MAX_CUT_VALUES))
      return false;
    if (enumeration->counts[group] * count > MAX_POINTS) return false;
    enumeration->digits[enumeration->digit_count++] = (Digit){atom, enumeration->counts[group]};
    enumeration->counts[group] *= count;
  }
  map_put(enumeration->arena, &enumeration->evaluable, atom->id, atom);
  return true;
}

static bool admit_term(Enumeration *enumeration, const Term *term, bool may_add) {
  TERM_EACH (summand, term) {
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      if (!admit_atom(enumeration, summand->product->atoms[i], may_add)) return false;
    }
  }
  return true;
}

static bool supply(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  const Enumeration *enumeration = evaluator->context;
  for (const Digit *digit = enumeration->digits; digit < enumeration->digits + enumeration->digit_count; digit++) {
    if (digit->atom != atom) continue;
    const uint32_t *numbers = enumeration->numbers[group_of(atom->depends)];
    uint32_t place = (uint32_t)digit->place, count = (uint32_t)range_count(atom->range);
    batch->varies = group_of(atom->depends) != COMMON;
    bool by_bits = is_power_of_two(place) && is_power_of_two(count);
    int shift = __builtin_ctz(place);
    for (uint32_t point = 0; point < (batch->varies ? BATCH_SIZE : 1); point++)
      batch->values[point] =
          atom->range.low + (by_bits ? numbers[point] >> shift & (count - 1) : numbers[point] / place % count);
    return true;
  }
  return false;
}

static uint64_t holding(Enumeration *enumeration, int group, uint32_t points) {
  uint64_t holds = first_bits(points);
  VEC_EACH (truth, enumeration->truths[group]) holds &= holds ? evaluate_truth(&enumeration->evaluator, *truth) : 0;
  return holds;
}

static int by_offset(const void *left, const void *right) {
  const Point *a = left, *b = right;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static uint32_t list_points(Enumeration *enumeration, int side, const Term *offset, const Term *thread, int64_t limit,
                            Point *points) {
  uint32_t count = 0;
  bool is_sorted = true;
  for (uint32_t first = 0; first < lesser(enumeration->counts[side], limit); first += BATCH_SIZE) {
    for (uint32_t i = 0; i < BATCH_SIZE; i++) enumeration->numbers[side][i] = first + i;
    evaluator_invalidate(&enumeration->evaluator, side == FIRST ? ON_FIRST : ON_SECOND);
    uint64_t holds = holding(enumeration, side, (uint32_t)(enumeration->counts[side] - first));
    Batch offsets, threads;
    if (!holds) continue;
    evaluate_term(&enumeration->evaluator, offset, &offsets);
    evaluate_term(&enumeration->evaluator, thread, &threads);
    for (; holds; holds &= holds - 1) {
      uint32_t i = (uint32_t)__builtin_ctzll(holds);
      is_sorted &= !count || points[count - 1].offset <= batch_at(&offsets, i);
      points[count++] = (Point){batch_at(&offsets, i), first + i, (uint32_t)batch_at(&threads, i)};
    }
  }
  if (!is_sorted) qsort(points, count, sizeof *points, by_offset);
  return count;
}

// Whether the truths about both threads rule out every collision that is waiting.
static bool dismiss_collisions(Enumeration *enumeration) {
  evaluator_invalidate(&enumeration->evaluator, ON_EITHER);
  bool dismissed = !holding(enumeration, BOTH, enumeration->collisions);
  enumeration->collisions = 0;
  return dismissed;
}

static bool points_apart(Enumeration *enumeration, const Overlap *overlap, Point *const points[2],
                         const uint32_t counts[2], int64_t *budget) {
  const Point *start = points[1], *end = points[1] + counts[1];
  for (const Point *first = points[0]; first < points[0] + counts[0]; first++) {
    while (start < end && (__int128)start->offset + overlap->sizes[1] <= first->offset) start++;
    for (const Point *second = start; second < end && second->offset < (__int128)first->offset + overlap->sizes[0];
         second++) {
      if (--*budget < 0) return false;
      if (first->thread == second->thread) continue;
      enumeration->numbers[FIRST][enumeration->collisions] = first->number;
      enumeration->numbers[SECOND][enumeration->collisions] = second->number;
      if (++enumeration->collisions == BATCH_SIZE && !dismiss_collisions(enumeration)) return false;
    }
  }
  return dismiss_collisions(enumeration);
}

static bool run(Enumeration *enumeration, const Overlap *overlap, int64_t *budget) {
  Terms *terms = enumeration->terms;
  // What the two offsets have in common cancels, and need not be known.
  const Term *difference = term_subtract(terms, overlap->offsets[0], overlap->offsets[1]),
             *second = term_scale(terms, term_part(terms, difference, ON_SECOND), -1);
  const Term *offsets[] = {term_add(terms, difference, second), second};
  if (group_of(second->depends) == BOTH) return false;
  for (int side = 0; side < 2; side++) {
    if (!admit_term(enumeration, overlap->threads[side], true) || !admit_term(enumeration, offsets[side], true))
      return false;
  }
  VEC_EACH (truth, overlap->truths) {
    TermList conjuncts = term_conjuncts(truth);
    VEC_EACH (conjunct, conjuncts) {
      if (admit_term(enumeration, *conjunct, false))
        VEC_PUSH(enumeration->arena, enumeration->truths[group_of((*conjunct)->depends)], *conjunct);
    }
  }
  int64_t *counts = enumeration->counts, work = counts[COMMON] * (counts[FIRST] + counts[SECOND] + BATCH_SIZE);
  // Most values of the common variables tend to fail their own guards, which costs nothing.
  if (work > (counts[COMMON] > 1 ? 8 : 1) * lesser(*budget, MAX_POINTS)) return false;
  Point *points[] = {ARENA_ARRAY(enumeration->arena, Point, (size_t)counts[FIRST]),
                     ARENA_ARRAY(enumeration->arena, Point, (size_t)counts[SECOND])};
  for (uint32_t common = 0; common < counts[COMMON]; common++) {
    enumeration->numbers[COMMON][0] = common;
    evaluator_invalidate(&enumeration->evaluator, UINT32_MAX);
    if (!holding(enumeration, COMMON, 1)) continue;
    // Most overlaps show among the first points, so those are tried by themselves.
    bool is_large = common == 0 && counts[FIRST] > 4 * (int64_t)FIRST_POINTS;
    for (int64_t limit = is_large ? FIRST_POINTS : MAX_POINTS; limit <= MAX_POINTS;
         limit *= MAX_POINTS / FIRST_POINTS) {
      uint32_t listed[2];
      for (int side = 0; side < 2; side++)
        listed[side] = list_points(enumeration, side, offsets[side], overlap->threads[side], limit, points[side]);
      *budget -= lesser(counts[FIRST], limit) + lesser(counts[SECOND], limit);
      if (*budget < 0 || !points_apart(enumeration, overlap, points, listed, budget)) return false;
    }
  }
  return true;
}

bool enumerate_apart(Terms *terms, const Overlap *overlap, int64_t *budget) {
  Enumeration enumeration = {.terms = terms, .arena = arena_create(), .counts = {1, 1, 1}};
  enumeration.evaluator =
      (Evaluator){.arena = enumeration.arena, .points = BATCH_SIZE, .supply = supply, .context = &enumeration};
  bool apart = run(&enumeration, overlap, budget);
  arena_destroy(enumeration.arena);
  return apart;
}
