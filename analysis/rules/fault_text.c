// Says what a witness shows, for the rule that reports it as certain and for the note that reports it as possible.
#include "analysis/rules/rule.h"

#include <inttypes.h>

static const char *ids_text(Arena *arena, const uint32_t ids[3], int axes) {
  if (axes == 1) return arena_printf(arena, "%u", ids[0]);
  return axes == 2 ? arena_printf(arena, "(%u,%u)", ids[0], ids[1])
                   : arena_printf(arena, "(%u,%u,%u)", ids[0], ids[1], ids[2]);
}

// The compiler of a tile language chooses the threads, so only the programs are named.
static const char *program_text(Arena *arena, const Fault *fault, uint32_t index) {
  const WitnessThread *threads = fault->witness.threads.items;
  int axes = 1;
  VEC_EACH (named, fault->witness.threads) axes = named->block[2] ? 3 : named->block[1] && axes < 3 ? 2 : axes;
  bool is_one =
      fault->witness.threads.count > 1 && memcmp(threads[0].block, threads[1].block, sizeof threads->block) == 0;
  if (is_one && index) return "another";
  return arena_printf(arena, "%sprogram %s", is_one ? "one thread of " : "",
                      ids_text(arena, threads[index].block, axes));
}

static const char *thread_text(RuleContext *context, const Fault *fault, uint32_t index) {
  if (kernel_site(context->kernel, fault->instruction)->tile) return program_text(context->arena, fault, index);
  const uint32_t *block = context->kernel->block;
  const WitnessThread *thread = &fault->witness.threads.items[index];
  if (context->is_parallel_loop) {
    uint32_t inside = thread->thread[0] + block[0] * (thread->thread[1] + block[1] * thread->thread[2]);
    return arena_printf(context->arena, "iteration %" PRIu64,
                        (uint64_t)thread->block[0] * kernel_threads(context->kernel) + inside);
  }
  const char *text = arena_printf(context->arena, "thread %s",
                                  ids_text(context->arena, thread->thread,
                                           block[2] > 1   ? 3
                                           : block[1] > 1 ? 2
                                                          : 1));
  int grid_axes = 0;
  VEC_EACH (named, fault->witness.threads) {
    for (int axis = grid_axes; axis < 3; axis++) grid_axes = named->block[axis] ? axis + 1 : grid_axes;
  }
  return grid_axes
             ? arena_printf(context->arena, "%s of block %s", text, ids_text(context->arena, thread->block, grid_axes))
             : text;
}

static const char *verb(const Site *site) {
  return (const char *[]){"reads", "writes", "atomically updates"}[site->kind];
}

static const char *race_text(RuleContext *context, const Fault *fault) {
  Arena *arena = context->arena;
  const Site *site = kernel_site(context->kernel, fault->instruction),
             *other = kernel_site(context->kernel, fault->other);
  const char *where = span_equals(site->span, other->span) ? "here too"
                      : site->span.file == other->span.file
                          ? arena_printf(arena, "at line %u", span_start(other->span).line)
                          : arena_printf(arena, "at %s", place_text(arena, other->span));
  return arena_printf(arena, "%s %s %s here while %s %s it %s", thread_text(context, fault, 0), verb(site),
                      fault->witness.element, thread_text(context, fault, 1), verb(other), where);
}

static const char *mask_text(RuleContext *context, const Fault *fault) {
  Arena *arena = context->arena;
  const char *first = thread_text(context, fault, 0);
  uint64_t mask = (uint64_t)fault->detail & UINT64_MAX >> (64 - context->kernel->target->lanes);
  if (fault->witness.threads.count == 1)
    return arena_printf(arena, "%s gets here, but its mask 0x%" PRIx64 " leaves it out", first, mask);
  return arena_printf(arena, "the mask 0x%" PRIx64 " of %s names %s, which does not get here with that mask", mask,
                      first, thread_text(context, fault, 1));
}

const char *fault_text(RuleContext *context, const Fault *fault) {
  Arena *arena = context->arena;
  const Site *site = kernel_site(context->kernel, fault->instruction);
  const char *first = thread_text(context, fault, 0);
  switch (fault->kind) {
  case FAULT_MISALIGNED:
    return arena_printf(arena, "%s %s %u B at byte %" PRId64 " of `%s`, an address that is no multiple of %u", first,
                        verb(site), site->size, fault->offset, kernel_object(context->kernel, fault->instruction)->name,
                        site->alignment);
  case FAULT_OUT_OF_BOUNDS:
    return arena_printf(arena, "%s %s %s, outside its %" PRId64 " B", first, verb(site), fault->witness.element,
                        fault->detail);
  case FAULT_DIVERGENT_BARRIER:
    return arena_printf(arena, "%s waits at this barrier, and %s does not", first, thread_text(context, fault, 1));
  case FAULT_SHUFFLE_MASK: return mask_text(context, fault);
  default: return race_text(context, fault);
  }
}
