// A run from the start of a long kernel seldom gets to its later parts: the budget ends, or the way there depends on
// data. So two accesses that no barrier stands between are also run on their own.
#include "analysis/proofs/checker.h"
#include "analysis/proofs/conflicts.h"
#include "analysis/proofs/contents.h"

enum { MAX_STEPS = 1500000, MAX_PAIRS = 256, MAX_GUARD_DEPTH = 64 };

typedef struct {
  Checker *checker;
  const Kernel *kernel;
  ValueList barriers; // of the whole block, in program order
  Map tried;          // by the two groups
  uint64_t step_limit;
} Finder;

static void add_tests(Arena *arena, const Kernel *kernel, ValueId guard, ValueList *tests, int depth) {
  const Instruction *test = kernel_at(kernel, guard);
  if (test->op != OP_AND || depth > MAX_GUARD_DEPTH) {
    VEC_PUSH(arena, *tests, guard);
    return;
  }
  for (int i = 0; i < 2; i++) add_tests(arena, kernel, test->operands[i], tests, depth + 1);
}

static const Term *replace_counter(Rewrite *rewrite, const Atom *atom) {
  return atom->kind == ATOM_COUNTER ? rewrite->terms->zero : NULL;
}

// The tests of data in an access's guard on which the whole block agrees.
static ValueList uniform_tests(Model *model, ValueId access) {
  ValueList tests = {0}, uniform = {0};
  add_tests(model->arena, model->kernel, kernel_at(model->kernel, access)->guard, &tests, 0);
  VEC_EACH (test, tests) {
    uint32_t depends = model_value(model, *test)->depends;
    if ((depends & ON_OPAQUE) && !(depends & ON_THREAD)) VEC_PUSH(model->arena, uniform, *test);
  }
  return uniform;
}

// Two tests may be the same only in their loops' first trips. 0 if none is the same.
static ValueId same_test(Model *model, ValueId test, ValueList others) {
  Rewrite at_start = {.terms = &model->terms, .mask = ON_COUNTER, .replace = replace_counter};
  const Term *truth = term_rewrite(&at_start, model_value(model, test));
  VEC_EACH (other, others) {
    if (term_rewrite(&at_start, model_value(model, *other)) == truth) return *other;
  }
  return 0;
}

// Passes the tests of data that lead a whole block to both accesses or to neither, and those of one access if the other
// has none of its own: unless that code is dead, they hold for some data.
static void pass_common_tests(Model *model, Stretch *stretch) {
  const ValueList tests[] = {uniform_tests(model, stretch->ends[0]), uniform_tests(model, stretch->ends[1])};
  bool has_own[2] = {0};
  for (int side = 0; side < 2; side++) {
    VEC_EACH (test, tests[side]) has_own[side] |= !same_test(model, *test, tests[!side]);
  }
  for (int side = 0; side < 2; side++) {
    VEC_EACH (test, tests[side]) {
      ValueId other = same_test(model, *test, tests[!side]);
      if (!other && has_own[!side]) continue;
      VEC_PUSH(model->arena, stretch->passing, *test);
      stretch->is_brief |= other != *test || !graph_loop_within(&model->kernel->graph, stretch->loop,
                                                                kernel_at(model->kernel, *test)->loop);
    }
  }
}

// Unless the access is dead code, some data passes all its tests.
static void pass_all_tests(Model *model, Stretch *stretch, const Access *access) {
  ValueList tests = {0};
  add_tests(model->arena, model->kernel, kernel_at(model->kernel, access->id)->guard, &tests, 0);
  VEC_EACH (test, tests) {
    if (model_value(model, *test)->depends & ON_OPAQUE) VEC_PUSH(model->arena, stretch->passing, *test);
  }
  stretch->is_brief = true;
}

// Dynamic shared memory holds many arrays, so a race in one part does not speak for the rest.
static bool is_known_to_race(const Checker *checker, const Access *access) {
  if (!access->object->is_dynamic) return has_sure_race(checker, access->object->storage);
  uint32_t group = checker->witnesses.group_of[access->id];
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->race.dependence == DEPENDS_ON_NOTHING &&
        ((*collision)->groups[0] == group || (*collision)->groups[1] == group))
      return true;
  }
  return false;
}

static bool is_suspect(const Finder *finder, const Access *access) {
  const Checker *checker = finder->checker;
  uint32_t storage = access->object->storage;
  // A thread's wait for its own copies orders nothing for the others.
  bool is_ordered_by_barriers =
      !access->site->queue || (access->site->queue == QUEUE_COPY && access->object->space == SPACE_SHARED);
  return access->object->space != SPACE_LOCAL && is_ordered_by_barriers && checker->by_storage[storage].count &&
         !is_proved(&checker->races[storage]) && !is_known_to_race(checker, access);
}

// In global memory, most that stays open is about other blocks or about strides, which no stretch settles.
static bool is_worth_a_run(Model *model, const Access *first, const Access *second) {
  if (first->object->storage != second->object->storage || first->site == second->site ||
      !accesses_conflict(first, second, SCOPE_BLOCK))
    return false;
  if (!((first->offset->depends | second->offset->depends) & ON_OPAQUE)) return first->object->space == SPACE_SHARED;
  return may_be_led_to(model, first, second) || may_be_led_to(model, second, first);
}

static bool is_spent(const Finder *finder) {
  return finder->tried.count >= MAX_PAIRS || finder->checker->witnesses.steps > finder->step_limit ||
         is_cancelled(finder->checker);
}

// `scope` is the loop in one trip of which both are run.
static void try_pair(Finder *finder, const Access *first, const Access *second, uint32_t scope) {
  Checker *checker = finder->checker;
  const uint32_t *group_of = checker->witnesses.group_of;
  uint64_t key = hash_mix((uint64_t)group_of[first->id] << 32 | group_of[second->id], scope);
  if (!is_worth_a_run(checker->model, first, second) || map_get(&finder->tried, key) || !is_suspect(finder, second))
    return;
  map_put(checker->model->arena, &finder->tried, key, first);
  if (prove_disjoint(&checker->proofs, first, second, (DisjointQuery){.is_for_race = true}) == DISJOINT_PROVED) return;
  Stretch stretch = {.loop = scope, .ends = {first->id, second->id}};
  // A test that is merely taken to pass may be what keeps an index from the data in its place.
  if (!((first->offset->depends | second->offset->depends) & ON_OPAQUE))
    pass_common_tests(checker->model, &stretch);
  else if (clears_bins(checker->model, first, second))
    pass_all_tests(checker->model, &stretch, first->site->kind == ACCESS_ATOMIC ? first : second);
  // Code that takes a warp to run in step does so throughout, and one such race says it.
  witnesses_search_stretch(&checker->witnesses, &stretch, has_sure_race(checker, first->object->storage));
}

// The first barrier past an instruction.
static ValueId next_barrier(const Finder *finder, ValueId id) {
  VEC_EACH (barrier, finder->barriers) {
    if (*barrier > id) return *barrier;
  }
  return finder->kernel->graph.instructions.count;
}

static uint32_t common_loop(const Kernel *kernel, uint32_t first, uint32_t second) {
  while (!graph_loop_within(&kernel->graph, second, first)) first = kernel_loop(kernel, first)->parent;
  return first;
}

// The accesses that follow it before a barrier does, in the text or at the top of a loop's next trip.
static void try_followers(Finder *finder, const Access *first) {
  const Kernel *kernel = finder->kernel;
  const Model *model = finder->checker->model;
  const Access *end = model->accesses.items + model->accesses.count;
  ValueId barrier = next_barrier(finder, first->id);
  for (const Access *next = first + 1; next < end && next->id < barrier && !is_spent(finder); next++)
    try_pair(finder, first, next, common_loop(kernel, first->loop, next->loop));
  for (uint32_t loop = first->loop; loop && kernel_loop(kernel, loop)->start < barrier;
       loop = kernel_loop(kernel, loop)->parent) {
    const Access *top = first;
    while (top > model->accesses.items && graph_loop_within(&kernel->graph, top[-1].loop, loop)) top--;
    ValueId top_barrier = next_barrier(finder, top->id);
    for (; top < first && top->id < top_barrier && !is_spent(finder); top++)
      try_pair(finder, first, top, kernel_loop(kernel, loop)->parent);
  }
}

void search_stretches(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  Finder finder = {checker, kernel, .step_limit = checker->witnesses.steps + MAX_STEPS};
  if (kernel->has_partial_barriers) return;
  VEC_EACH (barrier, checker->proofs.barriers) {
    if (kernel_site(kernel, *barrier)->scope != SCOPE_WARP) VEC_PUSH(checker->model->arena, finder.barriers, *barrier);
  }
  VEC_EACH (access, checker->model->accesses) {
    if (!is_spent(&finder) && is_suspect(&finder, access)) try_followers(&finder, access);
  }
}
