// Says what a witness shows, for the rule that reports it as certain and for the note that reports it as possible.
#include "analysis/rules/rule.h"
#include "grammar/base/text.h"

#include <ctype.h>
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
  for (uint32_t i = 0; i < fault->witness.threads.count; i++)
    axes = threads[i].block[2] ? 3 : threads[i].block[1] && axes < 3 ? 2 : axes;
  bool is_one =
      fault->witness.threads.count > 1 && memcmp(threads[0].block, threads[1].block, sizeof threads->block) == 0;
  if (is_one && index) return "another";
  return arena_printf(arena, "%sprogram %s", is_one ? "one thread of " : "",
                      ids_text(arena, threads[index].block, axes));
}

const char *thread_text(RuleContext *context, const Fault *fault, uint32_t index) {
  if (kernel_site(context->kernel, fault->other ? fault->other : fault->instruction)->tile)
    return program_text(context->arena, fault, index);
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
  if (site->sync) return site->sync == SYNC_INIT ? "initialises" : site->sync >= SYNC_WAIT ? "waits at" : "signals";
  return (const char *[]){"reads", "writes", "atomically updates"}[site->kind];
}

const char *access_verb(const Site *site) { return verb(site); }

// Who makes the access: the thread, or what it has started.
static const char *agent_text(RuleContext *context, const Fault *fault, uint32_t index) {
  const Site *site = kernel_site(context->kernel, index ? fault->other : fault->instruction);
  const char *thread = thread_text(context, fault, index);
  if (!site->queue || site->sync) return thread;
  return arena_printf(context->arena, "the %s of %s", site->queue >= QUEUE_MATRIX ? "matrix product" : "copy", thread);
}

static const char *where_text(RuleContext *context, const Fault *fault, ValueId id) {
  const Site *site = kernel_site(context->kernel, id);
  Span own = telling_span(kernel_site(context->kernel, fault->instruction)), other = telling_span(site);
  if (span_equals(own, other)) return "here too";
  return own.file == other.file ? arena_printf(context->arena, "at line %u", span_start(other).line)
                                : arena_printf(context->arena, "at %s", place_text(context->arena, other));
}

static bool is_name_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

// The access as it is written, if that goes by another name than the witness's element; else NULL.
static const char *alias_text(RuleContext *context, ValueId id) {
  enum { LONGEST_ALIAS = 48 };
  const Site *site = kernel_site(context->kernel, id);
  if (site->sync || site->queue || site->tile || !site->span.file || kernel_at(context->kernel, id)->op != OP_ACCESS)
    return NULL;
  const char *text = span_text(context->arena, site->span), *name = kernel_object(context->kernel, id)->name;
  for (const char *found = text; *name && (found = strstr(found, name)); found++) {
    if (!is_name_byte(found[strlen(name)]) && (found == text || !is_name_byte(found[-1]))) return NULL;
  }
  return *text && strlen(text) <= LONGEST_ALIAS ? text : NULL;
}

static const char *element_as_written(RuleContext *context, const Fault *fault) {
  const char *alias = alias_text(context, fault->instruction);
  return alias ? arena_printf(context->arena, "`%s`, which is %s,", alias, fault->witness.element)
               : fault->witness.element;
}

static const char *race_text(RuleContext *context, const Fault *fault) {
  Arena *arena = context->arena;
  if (fault->hazard == HAZARD_PRODUCT)
    return arena_printf(arena, "%s stores the matrix product %s before a wait has covered it",
                        thread_text(context, fault, 0), where_text(context, fault, fault->other));
  const char *access =
      arena_printf(arena, "%s %s %s here", agent_text(context, fault, 0),
                   verb(kernel_site(context->kernel, fault->instruction)), element_as_written(context, fault));
  if (fault->hazard == HAZARD_EARLY_START)
    return arena_printf(arena, "%s before it waits for the launch before, which writes it at %s", access,
                        place_text(arena, fault->elsewhere));
  if (fault->hazard == HAZARD_LIFETIME) {
    const uint32_t *block = fault->witness.threads.items[1].block;
    return arena_printf(arena, "%s in the memory of block %s, which may have ended or not yet started", access,
                        ids_text(arena, block,
                                 block[2]   ? 3
                                 : block[1] ? 2
                                            : 1));
  }
  bool is_one_place = span_equals(kernel_site(context->kernel, fault->other)->span,
                                  kernel_site(context->kernel, fault->instruction)->span);
  const char *alias = is_one_place ? NULL : alias_text(context, fault->other);
  const char *other = arena_printf(
      arena, "%s %s it %s%s", agent_text(context, fault, 1), verb(kernel_site(context->kernel, fault->other)),
      alias ? arena_printf(arena, "as `%s` ", alias) : "", where_text(context, fault, fault->other));
  if (fault->hazard == HAZARD_PROXY)
    return arena_printf(arena, "%s, but no `fence.proxy.async` follows where %s", access, other);
  const char *cause =
      fault->hazard == HAZARD_UNFENCED  ? "; an atomic orders them only after a fence for the whole grid"
      : fault->hazard != HAZARD_PENDING ? ""
      : fault->wait ? arena_printf(arena, "; the wait %s does not cover that", where_text(context, fault, fault->wait))
                    : "; nothing has waited for that";
  return arena_printf(arena, "%s while %s%s", access, other, cause);
}

static const char *deadlock_text(RuleContext *context, const Fault *fault) {
  Arena *arena = context->arena;
  const char *barrier =
      fault->witness.element ? fault->witness.element : arena_printf(arena, "barrier %" PRId64, fault->offset);
  const char *lack =
      fault->detail ? arena_printf(arena, "lacks %" PRId64 " arrival%s", fault->detail, fault->detail == 1 ? "" : "s")
      : fault->missing_bytes > 0 ? arena_printf(arena, "lacks %" PRId64 " B", fault->missing_bytes)
                                 : arena_printf(arena, "got %" PRId64 " B more than it expects", -fault->missing_bytes);
  const char *other = fault->other ? arena_printf(arena, ", while %s waits %s", thread_text(context, fault, 1),
                                                  where_text(context, fault, fault->other))
                                   : "";
  return arena_printf(arena, "%s waits here for ever: this phase of %s %s%s", thread_text(context, fault, 0), barrier,
                      lack, other);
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
  case FAULT_DEADLOCK: return deadlock_text(context, fault);
  case FAULT_SHUFFLE_MASK: return mask_text(context, fault);
  default: return race_text(context, fault);
  }
}

const char *values_text(RuleContext *context, const Fault *fault) {
  Text text = {.arena = context->arena};
  VEC_EACH (value, fault->witness.values) {
    int length = (int)strcspn(value->name, "'");
    text_printf(&text, "%s%.*s = %" PRId64, text.length ? ", " : " (with ", length, value->name, value->value);
    if (value->name[length]) text_add(&text, " for the second access");
  }
  if (text.length) text_add(&text, ")");
  return text_string(&text);
}
