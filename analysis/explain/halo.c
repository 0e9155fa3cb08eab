// Stencils: loads of one buffer that reach the elements of neighbouring threads.
#include "analysis/explain/draft.h"
#include "grammar/base/text.h"

enum { MAX_REACH = 31, MAX_AXES = 3, MAX_TAPS = 128 };

typedef struct {
  const Term *step; // in bytes
  int thread_axis;  // or -1 for the rows that the kernel splits a flat index into

} Axis;

// Steps along each axis from the first element of the access.
typedef struct {
  Range along[MAX_AXES];
} Box;

typedef struct {
  Draft *draft;
  VEC(Box) taps;
  Axis axes[MAX_AXES]; // by falling step
  uint32_t count;
} Stencil;

static const Term *unclamped(Draft *draft, const Access *access) {
  const Term **known = &draft->explainer->unclamped[access - draft->model->accesses.items];
  if (!*known) *known = without_clamps(draft->terms, access->offset);
  return *known;
}

static bool is_larger(const Term *a, const Term *b) {
  uint32_t a_degree = a->count ? a->summands[a->count - 1].product->degree : 0,
           b_degree = b->count ? b->summands[b->count - 1].product->degree : 0;
  return a_degree != b_degree ? a_degree > b_degree : magnitude(a->constant) > magnitude(b->constant);
}

static void add_axis(Stencil *stencil, const Term *step, int thread_axis) {
  if (step == stencil->draft->terms->zero || !is_fixed(step) || stencil->count == MAX_AXES) return;
  for (uint32_t i = 0; i < stencil->count; i++) {
    if (stencil->axes[i].step == step) return;
  }
  uint32_t at = stencil->count++;
  for (; at > 0 && is_larger(step, stencil->axes[at - 1].step); at--) stencil->axes[at] = stencil->axes[at - 1];
  stencil->axes[at] = (Axis){step, thread_axis};
}

static void find_axes(Stencil *stencil, const Access *access) {
  Draft *draft = stencil->draft;
  Model *model = draft->model;
  for (int axis = 0; axis < 3; axis++)
    add_axis(stencil, step_of(draft->terms, unclamped(draft, access), model->thread[axis]), axis);
  if (stencil->count != 1) return;
  const Term *step = stencil->axes[0].step;
  AtomList atoms = {0};
  Map seen = {0};
  term_atoms(model->arena, access->guard, ON_THREAD, &seen, &atoms);
  term_atoms(model->arena, access->offset, ON_THREAD, &seen, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_MODULO && (*atom)->arguments[1]->range.high > MAX_REACH / 4)
      add_axis(stencil, term_multiply(draft->terms, step, (*atom)->arguments[1]), -1);
  }
}

// How many steps along each axis make up `gap`. False if no few do.
static bool locate(const Stencil *stencil, const Term *gap, int64_t *steps) {
  for (uint32_t i = 0; i < stencil->count; i++) {
    const Term *step = stencil->axes[i].step;
    const Summand *leading = step->count ? &step->summands[step->count - 1] : NULL;
    int64_t size = leading ? leading->coefficient : step->constant,
            amount = leading ? term_coefficient(gap, leading->product) : gap->constant;
    if (magnitude(size) > INT32_MAX || magnitude(amount) / magnitude(size) > MAX_REACH) return false;
    steps[i] = floor_divide(2 * amount + magnitude(size), 2 * magnitude(size)) * (size < 0 ? -1 : 1);
    gap = term_add_scaled(stencil->draft->terms, gap, -steps[i], step);
  }
  return gap == stencil->draft->terms->zero;
}

// The elements that one load reaches: from `first` on, and further along the axes that its short loops step along.
typedef struct {
  const Term *first;
  Box reach;
} Taps;

static Taps taps_of(const Stencil *stencil, const Access *access) {
  Draft *draft = stencil->draft;
  Taps taps = {.first = unclamped(draft, access)};
  for (uint32_t loop = access->loop; loop; loop = kernel_loop(draft->model->kernel, loop)->parent) {
    const Term *counter = model_loop(draft->model, loop)->counter;
    const Term *step = counter->range.high <= MAX_REACH ? step_of(draft->terms, taps.first, counter) : NULL;
    for (uint32_t i = 0; step && i < stencil->count; i++) {
      int sign = (step == stencil->axes[i].step) - (step == term_scale(draft->terms, stencil->axes[i].step, -1));
      if (!sign) continue;
      taps.reach.along[i] = range_add(taps.reach.along[i], range_multiply(counter->range, (Range){sign, sign}));
      taps.first = term_substitute(draft->terms, taps.first, counter, draft->terms->zero);
    }
  }
  return taps;
}

static void add_taps(Stencil *stencil, const Term *origin, const Access *access) {
  Taps taps = taps_of(stencil, access);
  const Term *gap = term_subtract(stencil->draft->terms, taps.first, origin);
  int64_t steps[MAX_AXES];
  if (!is_fixed(gap) || !locate(stencil, gap, steps)) return;
  for (uint32_t i = 0; i < stencil->count; i++)
    taps.reach.along[i] = range_add(taps.reach.along[i], (Range){steps[i], steps[i]});
  VEC_PUSH(stencil->draft->model->arena, stencil->taps, taps.reach);
}

// The step of a reduction reaches a neighbour's element too, but in few threads.
static bool most_threads_run(Model *model, const Access *access) {
  uint32_t threads = 0;
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++)
    threads += (uint32_t)__builtin_popcountll(model_possible_lanes(model, access->guard, warp));
  return 2 * threads > kernel_threads(model->kernel);
}

// The loads before or after the access, as far as the next store to its buffer.
static void add_neighbours(Stencil *stencil, const Term *origin, const Access *access, int direction) {
  Model *model = stencil->draft->model;
  const Term *lanes = term_part(&model->terms, origin, ON_THREAD);
  int64_t index = access - model->accesses.items + (direction > 0);
  for (int seen = 0; index >= 0 && index < model->accesses.count && seen < MAX_TAPS; index += direction, seen++) {
    const Access *other = &model->accesses.items[index];
    if (other->object->storage != access->object->storage) continue;
    if (other->site->kind != ACCESS_LOAD) return;
    if (term_part(&model->terms, unclamped(stencil->draft, other), ON_THREAD) == lanes &&
        most_threads_run(model, other))
      add_taps(stencil, origin, other);
  }
}

// Grows from the access's own element over the taps that touch it. The others are a thread's further elements.
static Box connected_taps(const Stencil *stencil) {
  Box box = {0};
  for (bool grew = true; grew;) {
    grew = false;
    VEC_EACH (tap, stencil->taps) {
      bool touches = true;
      for (uint32_t i = 0; i < stencil->count; i++)
        touches &= tap->along[i].low <= box.along[i].high + 1 && tap->along[i].high >= box.along[i].low - 1;
      for (uint32_t i = 0; touches && i < stencil->count; i++) {
        grew |= !range_within(tap->along[i], box.along[i].low, box.along[i].high);
        box.along[i] = range_union(box.along[i], tap->along[i]);
      }
    }
  }
  return box;
}

void explain_halo(Draft *draft, const Access *access) {
  if (access->site->kind != ACCESS_LOAD || !(access->offset->depends & ON_THREAD) ||
      !most_threads_run(draft->model, access))
    return;
  Stencil stencil = {.draft = draft};
  find_axes(&stencil, access);
  if (!stencil.count) return;
  const Term *origin = taps_of(&stencil, access).first;
  for (int direction = -1; direction <= 1; direction += 2) add_neighbours(&stencil, origin, access, direction);
  Text widths = {.arena = draft->model->arena}, halos = widths;
  Box box = connected_taps(&stencil);
  uint32_t axes = 0;
  for (uint32_t i = stencil.count; i-- > 0;) {
    const Axis *axis = &stencil.axes[i];
    int width = (int)range_count(box.along[i]);
    if (width < 2) continue;
    text_printf(&widths, "%s%d", axes ? "×" : "", width);
    text_printf(&halos, "%s%d%s ", axes++ ? ", " : "", width % 2 ? width / 2 : width - 1,
                width % 2 ? " on each side" : "");
    if (axis->thread_axis < 0)
      text_add(&halos, "across rows");
    else
      text_printf(&halos, "along %c", "xyz"[axis->thread_axis]);
  }
  if (axes)
    draft_add_idiom(draft, IDIOM_HALO, "a stencil %s%s: its halo is %s", axes > 1 ? "of " : "of width ", widths.bytes,
                    halos.bytes);
}
