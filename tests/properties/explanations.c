// No range, residue, uniformity or step of an explained index may contradict what the interpreter sees.
#include "analysis/driver/passes.h"
#include "analysis/facts/facts.h"
#include "tests/properties/trace.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENT_BYTES = 4 };

// How many of each were put to the test.
typedef struct {
  uint64_t bounds, symbolic_bounds, residues, uniform, steps;
} Checked;

// False unless the text is a sum of products of numbers and `n`.
static bool evaluate(const char *text, int64_t n, int64_t *sum) {
  if (!text || text[strspn(text, "0123456789n*+- ")]) return false;
  int64_t product = 1;
  for (*sum = 0; *text;) {
    char *end = NULL;
    if (*text >= '0' && *text <= '9') product *= strtoll(text, &end, 10);
    if (*text == 'n') product *= n;
    if (*text == '-') product = -product;
    text = end ? end : text + 1;
    if (*text && (*text != ' ' || !strchr("+-", text[1]))) continue;
    *sum += product;
    product = 1;
  }
  return true;
}

static const AxisStep *plain_step_along_x(const Explanation *index) {
  VEC_EACH (idiom, index->idioms) {
    if (idiom->kind == IDIOM_UNROLLED) return NULL;
  }
  const AxisStep *first = index->steps.items;
  return first && strcmp(first->along, "threadIdx.x") == 0 && !first->is_clamped ? first : NULL;
}

// What is wrong with the explanation at one step of the trace, or NULL. `before` is the lane before it, or NULL.
static const char *contradiction(const Explanation *index, const Step *step, const Step *before, uint32_t x, int64_t n,
                                 Checked *checked) {
  const Profile *profile = &index->profile;
  int64_t value = step->event.offset / ELEMENT_BYTES, claimed = 0;
  if (evaluate(profile->low, n, &claimed) && value < claimed) return "the lower bound";
  if (evaluate(profile->high, n, &claimed) && value > claimed) return "the upper bound";
  if (profile->modulus > 1 && (value - profile->residue) % profile->modulus) return "the residue";
  checked->bounds += evaluate(profile->high, n, &claimed);
  checked->symbolic_bounds += evaluate(profile->high, n, &claimed) && strchr(profile->high, 'n');
  checked->residues += profile->modulus > 1;
  if (!before) return NULL;
  int64_t change = value - before->event.offset / ELEMENT_BYTES;
  if (profile->uniform != SCOPE_THREAD && change) return "the uniformity";
  checked->uniform += profile->uniform != SCOPE_THREAD;
  const AxisStep *along = x && before->event.thread + 1 == step->event.thread ? plain_step_along_x(index) : NULL;
  if (!along || !evaluate(along->period && x % along->period == 0 ? along->jump : along->amount, n, &claimed))
    return NULL;
  checked->steps++;
  return change == claimed ? NULL : "the step";
}

static void check_specimen(Arena *arena, uint64_t seed, Checked *checked) {
  static const int64_t sizes[] = {1, 6, 37};
  Specimen specimen = specimen_generate(arena, seed, true);
  const Kernel *kernel = specimen_flatten(arena, &specimen);
  REQUIRE(kernel);
  Map by_line = {0};
  const Facts *facts = facts_compute(arena, kernel, DEPTH_FAST, NULL);
  VEC_EACH (access, facts->accesses)
    map_put(arena, &by_line, span_start(kernel_site(kernel, access->instruction)->span).line, access->report.index);
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    Trace trace = kernel_trace(arena, kernel, &specimen, sizes[i]);
    VEC_EACH (step, trace) {
      const Explanation *index = map_get(&by_line, step->line);
      REQUIRE(index);
      const Step *before = step > trace.items && same_request(step, step - 1) ? step - 1 : NULL;
      const char *wrong = contradiction(index, step, before, step->event.thread % specimen.block[0], sizes[i], checked);
      if (!wrong) continue;
      FAIL("seed %" PRIu64 ", block %u,%u, n = %" PRId64 ": %s of `%s` is wrong at line %u of\n%s", seed,
           specimen.block[0], specimen.block[1], sizes[i], wrong, index->profile.formula ? index->profile.formula : "",
           step->line - FIRST_LINE + 1, specimen.body);
      return;
    }
  }
}

TEST(explanations_agree_with_brute_force) {
  Checked checked = {0};
  uint64_t count = seed_count(250);
  for (uint64_t seed = 0; seed < count; seed++) {
    Arena *scratch = arena_create();
    check_specimen(scratch, seed, &checked);
    arena_destroy(scratch);
  }
  CHECK(checked.bounds > count && checked.symbolic_bounds > count && checked.residues > count);
  CHECK(checked.uniform > count && checked.steps > count);
}
