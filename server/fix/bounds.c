#include "server/fix/bounds.h"

#include "server/base/strings.h"
#include "server/fix/layouts.h"

enum { AXES = 3 };
static const uint32_t widest_block[AXES] = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, 64};

static const KernelReport *guessed_instance(const CheckedKernel *kernel) {
  for (uint32_t i = 0; i < kernel->count; i++) {
    if (kernel->items[i]->launch == LAUNCH_ASSUMED) return kernel->items[i];
  }
  return NULL;
}

// A flat array has no subscript that could run on into another row, under any block.
static const KernelReport *guess_behind(const SharedArray *array) {
  VEC_EACH (reach, array->reaches) {
    if ((array->declarator.subscripts.count > 1 || array->pointer_code.count) && guessed_instance(reach->kernel))
      return guessed_instance(reach->kernel);
  }
  return NULL;
}

// The blocks that were guessed. An edited array would suggest others, so trials are given these.
static KernelConfigList guessed_launches(const Original *base) {
  KernelConfigList launches = {0};
  VEC_EACH (kernel, base->proved.results->checked) {
    const KernelReport *instance = guessed_instance(kernel);
    if (!instance) continue;
    VEC_PUSH(base->arena, launches, (KernelConfig){.name = kernel->name});
    memcpy(VEC_LAST(launches).launch.block, instance->block, sizeof instance->block);
  }
  return launches;
}

// A trial gives a block to every instance of that name, so it must not hide a launch with another.
static bool has_one_block(const KernelConfigList *launches, const CheckedKernel *kernel) {
  VEC_EACH (launch, *launches) {
    for (uint32_t i = 0; i < kernel->count && string_equal(launch->name, kernel->name); i++) {
      if (memcmp(kernel->items[i]->block, launch->launch.block, sizeof launch->launch.block) != 0) return false;
    }
  }
  return true;
}

// Along one axis, and 1 along the others; a width of 0 is one more than the guess.
static KernelConfigList widened(Arena *arena, KernelConfigList launches, int axis, uint32_t width) {
  VEC_DETACH(arena, launches);
  VEC_EACH (each, launches) {
    uint32_t *block = each->launch.block, next = block[axis] < widest_block[axis] ? block[axis] + 1 : block[axis];
    block[0] = block[1] = block[2] = 1;
    block[axis] = width ? width : next;
  }
  return launches;
}

static bool saw_whole(const CheckedKernel *kernel) {
  for (uint32_t i = 0; kernel && i < kernel->count; i++) {
    if (!kernel->items[i]->complete || kernel->items[i]->has_skipped_launches) return false;
  }
  return kernel && kernel->count;
}

// The first use that the trial does not prove, or NULL. Under a trial's own block, a use may never run.
static const Mention *find_unproved(const Original *base, const Trial *trial, const SharedArray *array,
                                    bool needs_all) {
  VEC_EACH (reach, array->reaches) {
    if (!saw_whole(analysed_kernel(base, &trial->after, reach->kernel))) return array->uses.items;
  }
  const Mention *pointer = array->uses.items;
  VEC_EACH (use, array->uses) {
    const Place *place = place_after(trial, use->name->span.begin);
    pointer = use->is_pointer ? use : pointer;
    if (use->is_pointer) continue;
    if (needs_all && !place->accesses.count) return use;
    VEC_EACH (access, place->accesses) {
      if ((*access)->in_bounds != VERDICT_YES) return use;
    }
  }
  UseList uses = uses_after(trial, array_access(array)->declaration.begin);
  VEC_EACH (use, uses) {
    if (use->access->in_bounds != VERDICT_YES) return pointer;
  }
  return needs_all && array->pointer_code.count && uses.count < array->reaches.count ? pointer : NULL;
}

static bool is_overrun(const Trial *trial, const SharedArray *array) {
  UseList uses = uses_after(trial, array_access(array)->declaration.begin);
  VEC_EACH (use, uses) {
    if (use->access->in_bounds == VERDICT_NO) return true;
  }
  return false;
}

static EditList edits_for(const Original *base, BoundsQueries queries) {
  EditList edits = {0};
  VEC_EACH (query, queries) {
    EditList own = query->by_chunk ? layout_with_one_chunk(base->arena, query->array)
                                   : layout_with_one_axis(base->arena, query->array, query->axis);
    VEC_EACH (edit, own) VEC_PUSH(base->arena, edits, *edit);
  }
  return edits;
}

static void doubt_all(BoundsQueries queries, const char *doubt) {
  VEC_EACH (query, queries) query->doubt = query->doubt ? query->doubt : doubt;
}

// The real block may be wider than the guess, unless one more thread would already leave the array as it is written.
static void prove_for_wider_blocks(const Original *base, BoundsQueries queries, KernelConfigList guesses, int axis) {
  Trial widest, next;
  if (!trial_open(&widest, base, edits_for(base, queries), true,
                  widened(base->arena, guesses, axis, widest_block[axis]))) {
    doubt_all(queries, trial_cancelled);
    return;
  }
  bool has_next = trial_open(&next, base, (EditList){0}, true, widened(base->arena, guesses, axis, 0));
  VEC_EACH (query, queries) {
    const KernelReport *guess = query->doubt ? NULL : guess_behind(query->array);
    if (!guess || !find_unproved(base, &widest, query->array, false) || (has_next && is_overrun(&next, query->array)))
      continue;
    query->doubt = arena_printf(base->arena,
                                "the block of %s is a guess, and in a wider one a subscript may run past its extent; "
                                "state it with a `lanewise: block` comment",
                                guess->name);
  }
  if (has_next) trial_close(&next);
  trial_close(&widest);
}

void bounds_prove(const Original *base, BoundsQueries queries) {
  KernelConfigList guesses = guessed_launches(base);
  Trial trial;
  if (!queries.count || !trial_open(&trial, base, edits_for(base, queries), true, guesses)) {
    doubt_all(queries, trial_cancelled);
    return;
  }
  bool rests_on_guess = false;
  VEC_EACH (query, queries) {
    const Mention *use = find_unproved(base, &trial, query->array, true);
    if (use)
      query->doubt = arena_printf(base->arena,
                                  query->by_chunk ? "a wide access on line %u may not start at a multiple of its width"
                                                  : "a subscript on line %u may run past its extent",
                                  span_start(use->name->span).line);
    VEC_EACH (reach, query->array->reaches) {
      if (!has_one_block(&guesses, reach->kernel))
        query->doubt = arena_printf(base->arena, "the block of some launch of %s is not known", reach->kernel->name);
    }
    rests_on_guess |= !query->doubt && guess_behind(query->array);
  }
  trial_close(&trial);
  for (int axis = 0; rests_on_guess && axis < AXES; axis++) prove_for_wider_blocks(base, queries, guesses, axis);
}
