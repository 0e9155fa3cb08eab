#include "analysis/facts/neighbours.h"

#include "analysis/facts/cost.h"

#include <string.h>

enum { GROUP_BYTES = 32, MAX_GROUP_BYTES = 256, WIDEST_FUSION = 16, MAX_UNROLLED_TRIPS = 64, MAX_COMPARED = 512 };

typedef struct {
  const Access *access;
  uint32_t interval; // how many barriers come before it
} Member;

typedef VEC(Member) MemberList;

struct Neighbours {
  Model *model;
  Map members; // by storage, kind and the part of the offset that depends on the thread
};

static uint64_t family_of(Model *model, const Access *access) {
  return hash_mix(access->object->storage << 2 | access->site->kind,
                  term_part(&model->terms, access->offset, ON_THREAD)->id);
}

Neighbours *neighbours_create(Model *model) {
  Neighbours *neighbours = ARENA_NEW(model->arena, Neighbours);
  neighbours->model = model;
  const ValueList *effects = &model->kernel->effects;
  uint32_t passed = 0, interval = 0;
  VEC_EACH (access, model->accesses) {
    for (; effects->items[passed] != access->id; passed++)
      interval += kernel_waits_for_others(model->kernel, effects->items[passed]);
    MemberList *family = map_get(&neighbours->members, family_of(model, access));
    if (!family)
      map_put(model->arena, &neighbours->members, family_of(model, access),
              family = ARENA_NEW(model->arena, MemberList));
    VEC_PUSH(model->arena, *family, (Member){access, interval});
  }
  return neighbours;
}

// The loop's counter, if the summand is a constant multiple of one with few trips.
static const Atom *short_counter(const Summand *summand) {
  const Atom *atom = summand->product->atoms[0];
  return summand->product->degree == 1 && atom->kind == ATOM_COUNTER && atom->range.high < MAX_UNROLLED_TRIPS ? atom
                                                                                                              : NULL;
}

// The part of the offset that short loops add, as long as it stays within `window` bytes.
static const Term *sweep_of(Model *model, const Access *access, int64_t window) {
  const Term *sweep = model->terms.zero;
  TERM_EACH (summand, access->offset) {
    const Term *wider =
        short_counter(summand) ? term_add(&model->terms, sweep, term_of_summand(&model->terms, *summand)) : sweep;
    if (range_count(wider->range) <= window - access->site->size + 1) sweep = wider;
  }
  return sweep;
}

static void mark_sweep(bool *used, int64_t at, const Summand *summand, const Summand *end, uint32_t size) {
  if (summand == end) memset(used + at, true, size);
  for (int64_t trip = 0; summand != end && trip <= summand->product->range.high; trip++)
    mark_sweep(used, at + trip * summand->coefficient, summand + 1, end, size);
}

// Members of a family that are near in the program; a long one is mostly the same few, unrolled.
static MemberList family_near(const Neighbours *neighbours, const Access *access, const Member **own) {
  MemberList family = *(MemberList *)map_get(&neighbours->members, family_of(neighbours->model, access));
  uint32_t low = 0;
  for (uint32_t high = family.count; high - low > 1;)
    *(family.items[(low + high) / 2].access <= access ? &low : &high) = (low + high) / 2;
  *own = &family.items[low];
  uint32_t first = low > MAX_COMPARED / 2 ? low - MAX_COMPARED / 2 : 0,
           count = (uint32_t)lesser(family.count - first, MAX_COMPARED);
  return (MemberList){family.items + first, count, count};
}

bool neighbours_group(Neighbours *neighbours, const Access *access, Widened *group) {
  Model *model = neighbours->model;
  Terms *terms = &model->terms;
  int64_t window = lesser(greater(GROUP_BYTES, access->object->element_size), MAX_GROUP_BYTES);
  if (access->site->size > window) return false;
  const Term *own_sweep = sweep_of(model, access, window), *base = term_subtract(terms, access->offset, own_sweep);
  // Bytes are marked relative to the base, which sits in the middle.
  bool used[4 * MAX_GROUP_BYTES] = {0};
  int64_t middle = 2 * (int64_t)MAX_GROUP_BYTES, low = own_sweep->range.low,
          high = own_sweep->range.high + access->site->size;
  const Member *own = NULL;
  MemberList family = family_near(neighbours, access, &own);
  VEC_EACH (member, family) {
    const Term *sweep = sweep_of(model, member->access, window),
               *gap = term_subtract(terms, term_subtract(terms, member->access->offset, sweep), base);
    if (!term_is_constant(gap) || magnitude(gap->constant) > window) continue;
    int64_t first = lesser(low, gap->constant + sweep->range.low),
            end = greater(high, gap->constant + sweep->range.high + member->access->site->size);
    if (end - first > window) continue;
    low = first;
    high = end;
    mark_sweep(used, middle + gap->constant, sweep->summands, sweep->summands + sweep->count,
               member->access->site->size);
  }
  *group = (Widened){*access, (uint32_t)(high - low), 0};
  group->access.offset = term_offset(terms, base, low);
  for (int64_t at = low; at < high; at++) group->used += used[middle + at];
  return group->span > access->site->size;
}

static bool has_barrier(const Kernel *kernel, uint32_t loop) {
  VEC_EACH (id, kernel->effects) {
    if (kernel_waits_for_others(kernel, *id) && graph_loop_within(&kernel->graph, kernel_at(kernel, *id)->loop, loop))
      return true;
  }
  return false;
}

// Whether the compiler lays the trips of the loop side by side, with those of every loop between it and the access.
static bool is_unrolled(Model *model, const Access *access, uint32_t outermost) {
  for (uint32_t index = access->loop;; index = kernel_loop(model->kernel, index)->parent) {
    const LoopModel *loop = model_loop(model, index);
    if (!loop->passes_exact || !term_is_constant(loop->passes) || kernel_loop(model->kernel, index)->unroll == 1)
      return false;
    if (index == outermost)
      return !has_barrier(model->kernel, index) && !term_mentions(&model->terms, access->guard, loop->counter);
  }
}

// Whether some values of the unknowns would align the offset: no part of it that is known rules that out.
static bool may_be_aligned(const Term *offset, int64_t width) {
  TERM_EACH (summand, offset) {
    if (summand->coefficient % width && !(summand->product->depends & ON_PARAMETER)) return false;
  }
  return offset->constant % width == 0;
}

static bool is_aligned_to(const Term *offset, int64_t width) {
  return congruence_alignment(offset->congruence, width) == width;
}

// The counter behind a summand that steps with each trip: `i` itself, or `i % 4` where `rest` only changes with `i /
// 4`.
static const Atom *stepping_counter(Terms *terms, const Summand *summand, const Term *rest) {
  const Atom *atom = summand->product->atoms[0];
  if (summand->product->degree != 1 || atom->kind != ATOM_MODULO) return short_counter(summand);
  const Term *dividend = atom->arguments[0], *period = atom->arguments[1];
  const Atom *counter = term_as_atom(dividend) ? short_counter(dividend->summands) : NULL;
  if (!counter || !term_is_constant(period) || (counter->range.high + 1) % period->constant) return NULL;
  const Term *first = term_multiply(terms, period, term_divide(terms, dividend, period));
  return term_substitute(terms, rest, dividend, first) == rest ? counter : NULL;
}

// The offset with the counter of a loop that steps by one element rounded down to a multiple of `width`.
static const Term *fuse_trips(Model *model, const Access *access, int64_t width,
                              bool (*fits)(const Term *start, int64_t width)) {
  Terms *terms = &model->terms;
  int64_t size = access->site->size;
  TERM_EACH (summand, access->offset) {
    if (summand->coefficient != size || summand->product->depends != ON_COUNTER) continue;
    const Term *rest = term_subtract(terms, access->offset, term_of_summand(terms, *summand));
    const Atom *counter = stepping_counter(terms, summand, rest), *step = summand->product->atoms[0];
    if (!counter || step->range.high + 1 < width / size || !is_unrolled(model, access, (uint32_t)counter->value))
      continue;
    // Trips that are left over stay narrow, so they may only be few.
    if ((step->range.high + 1) % (width / size) && step->range.high < 4 * width / size) continue;
    if (fits(rest, width))
      return term_add_scaled(terms, rest, width, term_divide(terms, step->term, term_constant(terms, width / size)));
  }
  return NULL;
}

// The trips of a short unrolled loop, which together touch `bytes` bytes from `start` on. An access in no such loop is
// a run of one.
typedef struct {
  const Term *start;
  int64_t bytes;
  uint32_t loop; // the one around the whole run
} Run;

static Run run_of(Model *model, const Access *access, int64_t width) {
  TERM_EACH (summand, access->offset) {
    const Atom *counter = short_counter(summand);
    int64_t bytes = counter ? (counter->range.high + 1) * access->site->size : width;
    if (bytes < width && summand->coefficient == access->site->size && counter->value == access->loop &&
        is_unrolled(model, access, access->loop))
      return (Run){term_subtract(&model->terms, access->offset, term_of_summand(&model->terms, *summand)), bytes,
                   kernel_loop(model->kernel, access->loop)->parent};
  }
  return (Run){access->offset, access->site->size, access->loop};
}

// Whether the access's neighbouring statements touch all the `width` bytes from `start` on.
static bool statements_cover(Neighbours *neighbours, const Access *access, const Term *start, int64_t width) {
  const Member *own = NULL;
  MemberList family = family_near(neighbours, access, &own);
  uint32_t covered = 0, loop = run_of(neighbours->model, access, width).loop;
  VEC_EACH (member, family) {
    const Access *other = member->access;
    if (member->interval != own->interval || other->guard != access->guard || other->site->is_unfused ||
        other->site->route)
      continue;
    Run run = run_of(neighbours->model, other, width);
    const Term *gap = term_subtract(&neighbours->model->terms, run.start, start);
    if (run.loop == loop && range_within(gap->range, 0, width - run.bytes) && term_is_constant(gap))
      covered |= (uint32_t)first_bits((uint32_t)run.bytes) << gap->constant;
  }
  return covered == first_bits((uint32_t)width);
}

// The offset of the aligned `width` bytes around the access, if its neighbouring statements touch them all.
static const Term *fuse_statements(Neighbours *neighbours, const Access *access, int64_t width) {
  Run run = run_of(neighbours->model, access, width);
  int64_t into = floor_modulo(run.start->congruence.residue, width);
  if (run.start->congruence.modulus % width || into + run.bytes > width) return NULL;
  const Term *start = term_offset(&neighbours->model->terms, run.start, -into);
  return statements_cover(neighbours, access, start, width) ? start : NULL;
}

uint32_t neighbours_vector(Neighbours *neighbours, const Access *access, bool *is_aligned) {
  const Site *site = access->site;
  if (access->object->space != SPACE_GLOBAL || site->is_unfused || site->route || site->kind == ACCESS_ATOMIC ||
      site->bulk || !is_power_of_two(site->size) || !(access->offset->depends & ON_THREAD))
    return 0;
  for (int64_t width = lesser(4 * (int64_t)site->size, WIDEST_FUSION); width > site->size; width /= 2) {
    const Term *start = fuse_trips(neighbours->model, access, width, may_be_aligned);
    if (!start && may_be_aligned(access->offset, width) && statements_cover(neighbours, access, access->offset, width))
      start = access->offset;
    // The third of four is not the first of a pair.
    if (!start && fuse_statements(neighbours, access, width)) return 0;
    if (!start) continue;
    *is_aligned = is_aligned_to(start, width);
    return (uint32_t)width;
  }
  return 0;
}

bool neighbours_fuse(Neighbours *neighbours, const Access *access, Widened *fused) {
  const Site *site = access->site;
  if (access->object->space != SPACE_SHARED || site->is_unfused || site->route || site->kind == ACCESS_ATOMIC ||
      site->bulk || !is_power_of_two(site->size))
    return false;
  for (int64_t width = WIDEST_FUSION; width >= site->size && width > request_width(site->size, site->alignment);
       width /= 2) {
    const Term *start = width > site->size ? fuse_trips(neighbours->model, access, width, is_aligned_to) : NULL;
    if (!start) start = fuse_statements(neighbours, access, width);
    if (!start) continue;
    *fused = (Widened){*access, (uint32_t)width, (uint32_t)width};
    fused->access.offset = start;
    return true;
  }
  return false;
}
