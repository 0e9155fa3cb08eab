// The two sides of a race in the order in which they run, with the block's barriers on either side of them.
#include "analysis/rules/rule.h"

static bool is_block_barrier(const Kernel *kernel, ValueId id) {
  return kernel_at(kernel, id)->op == OP_BARRIER && kernel_site(kernel, id)->scope >= SCOPE_BLOCK;
}

// The first barrier between two instructions, or the last; 0 if there is none.
static ValueId barrier_between(const Kernel *kernel, ValueId after, ValueId before, bool last) {
  ValueId found = 0;
  VEC_EACH (id, kernel->effects) {
    if (*id > after && *id < before && is_block_barrier(kernel, *id) && (last || !found)) found = *id;
  }
  return found;
}

// The loop whose back lies between two sides that a barrier keeps apart within one trip; 0 if it is not so.
static uint32_t loop_gone_round(const Kernel *kernel, ValueId first, ValueId barrier, ValueId second) {
  uint32_t loop = kernel_at(kernel, first)->loop;
  while (!graph_loop_within(&kernel->graph, kernel_at(kernel, second)->loop, loop))
    loop = kernel_loop(kernel, loop)->parent;
  if (!loop || kernel_at(kernel, barrier)->loop != loop) return 0;
  // The barrier has to be in every trip that the sides are in.
  ValueId guard = kernel_at(kernel, barrier)->guard;
  bool is_certain = guard == kernel_at(kernel, first)->guard || guard == kernel_at(kernel, second)->guard ||
                    guard == kernel_at(kernel, kernel_loop(kernel, loop)->start)->guard;
  return is_certain ? loop : 0;
}

// A loop that goes round reaches its own first barrier before any that follows it.
static ValueId barrier_after(const Kernel *kernel, ValueId id) {
  ValueId next = barrier_between(kernel, id, UINT32_MAX, false);
  for (uint32_t loop = kernel_at(kernel, id)->loop; loop; loop = kernel_loop(kernel, loop)->parent) {
    if (next && graph_loop_within(&kernel->graph, kernel_at(kernel, next)->loop, loop)) break;
    VEC_EACH (first, kernel->effects) {
      if (is_block_barrier(kernel, *first) && graph_loop_within(&kernel->graph, kernel_at(kernel, *first)->loop, loop))
        return *first;
    }
  }
  return next;
}

static void add_moment(RuleContext *context, Timeline *timeline, ValueId id, MomentKind kind, const char *text) {
  Span span = id ? telling_span(kernel_site(context->kernel, id)) : (Span){0};
  VEC_PUSH(context->arena, timeline->moments, (Moment){kind, span, text});
}

static void add_side(RuleContext *context, Timeline *timeline, const Fault *fault, MomentKind side) {
  ValueId id = side == MOMENT_FIRST ? fault->instruction : fault->other;
  add_moment(context, timeline, id, side, access_verb(kernel_site(context->kernel, id)));
}

const Timeline *race_timeline(RuleContext *context, const Fault *fault) {
  const Kernel *kernel = context->kernel;
  const WitnessThread *threads = fault->witness.threads.items;
  if (!fault->other || fault->witness.threads.count != 2) return NULL;
  Timeline *timeline = ARENA_NEW(context->arena, Timeline);
  for (uint32_t i = 0; i < 2; i++) timeline->threads[i] = thread_text(context, fault, i);
  bool is_swapped = fault->other < fault->instruction;
  ValueId early = is_swapped ? fault->other : fault->instruction, late = is_swapped ? fault->instruction : fault->other;
  bool shares_barriers = memcmp(threads[0].block, threads[1].block, sizeof threads->block) == 0 &&
                         !context->is_parallel_loop && !kernel_site(kernel, early)->tile;
  ValueId between = shares_barriers ? barrier_between(kernel, early, late, false) : 0;
  uint32_t loop = between && fault->hazard == HAZARD_UNORDERED ? loop_gone_round(kernel, early, between, late) : 0;
  is_swapped ^= loop != 0;

  ValueId before = barrier_between(kernel, 0, loop ? late : early, true),
          after = loop ? between : barrier_after(kernel, late);
  if (shares_barriers) add_moment(context, timeline, before, MOMENT_BOTH, before ? "barrier" : "the kernel starts");
  add_side(context, timeline, fault, is_swapped ? MOMENT_SECOND : MOMENT_FIRST);
  if (loop)
    VEC_PUSH(context->arena, timeline->moments, (Moment){MOMENT_NOTE, kernel_loop(kernel, loop)->span, "a later trip"});
  else if (between)
    add_moment(context, timeline, between, MOMENT_NOTE, "this barrier does not order them");
  add_side(context, timeline, fault, is_swapped ? MOMENT_FIRST : MOMENT_SECOND);
  if (shares_barriers)
    add_moment(context, timeline, after, MOMENT_BOTH, after ? "barrier" : "the kernel ends");
  else
    add_moment(context, timeline, 0, MOMENT_NOTE, "nothing orders them");
  return timeline;
}
