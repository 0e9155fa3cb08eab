#include "analysis/facts/waste.h"

#include "analysis/facts/pattern.h"
#include "analysis/facts/reuse.h"

#include <math.h>

enum { WORD_BYTES = 4, TELLING_STEPS = 4, FAR_BYTES = 128 };
// Waste below this many times the least mostly hides behind a kernel's other work, so a third of it counts towards a
// warning.
enum { MILD_RATIO = 3 };
// In the cycle that a wavefront takes, each of four schedulers can issue a multiplication fused with an addition.
enum { OPERATIONS_PER_WAVEFRONT = 8, SLOW_OPERATION = 8 };

// A macro, or an argument that counts bits to shift by, has no typical value.
static bool has_untypical_unknown(Model *model, const Term *term) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, ON_PARAMETER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_POWER_OF_TWO) return true;
    if ((*atom)->kind == ATOM_PARAMETER && model->kernel->unknowns.items[(*atom)->value].kind == UNKNOWN_SYMBOL)
      return true;
  }
  return false;
}

// As in `int(x * (float)(width - 1) / n)`, where nothing shows what `width` is.
static bool has_unknown_scale(Model *model, const Term *term) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, ON_THREAD, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    AtomList inner = {0};
    if ((*atom)->kind == ATOM_OPERATE) term_atoms(model->arena, (*atom)->term, ON_PARAMETER, &(Map){0}, &inner);
    VEC_EACH (each, inner) {
      const UnknownModel *unknown = (*each)->kind == ATOM_PARAMETER ? &model->unknowns[(*each)->value] : NULL;
      if (unknown && !unknown->is_size && !unknown->is_multiplier) return true;
    }
  }
  return false;
}

// Opaque data that scales the lanes' own part might be anything, 1 included.
static bool is_guesswork(Model *model, const Access *access, bool has_constant_stride) {
  const Term *varying = term_part(&model->terms, access->offset, ON_THREAD);
  return (varying->depends & ON_OPAQUE && !has_constant_stride) || has_untypical_unknown(model, varying) ||
         has_unknown_scale(model, varying) || access->object->is_layout_guessed ||
         (access->site->tile && access->site->tile->is_guessed);
}

static void describe_unit_step(Arena *arena, const Kernel *kernel, const Access *access, AccessFacts *facts) {
  TERM_EACH (summand, access->offset) {
    const Atom *atom = summand->product->atoms[0];
    if (summand->product->degree != 1 || magnitude(summand->coefficient) != access->site->size) continue;
    const char *variable = atom->kind == ATOM_COUNTER ? kernel_loop_name(kernel, (uint32_t)atom->value) : NULL;
    if (variable && !facts->unit_step) facts->unit_step = arena_printf(arena, "the loop over `%s`", variable);
    if (atom->kind != ATOM_THREAD || atom->value == pattern_lane_axis(kernel)) continue;
    facts->unit_step = arena_printf(arena, "the block's %c axis", "xyz"[atom->value]);
    facts->unit_axis = (int)atom->value;
  }
}

// With the thread's accesses within a sector or an element of it, as if they were one.
static Service service_with_neighbours(Tallier *tallier, const Access *access) {
  Widened wide;
  if (!neighbours_group(tallier->neighbours, access, &wide))
    wide = (Widened){*access, access->site->size, access->site->size};
  return (Service){.access = arena_copy(tallier->model->arena, &wide.access, 1, sizeof *access),
                   .width = wide.span,
                   .pieces = 1,
                   .used = wide.used,
                   .kind = access->site->kind};
}

static Service service_alone(Tallier *tallier, const Access *access) {
  Service service = service_as_compiled(tallier, access);
  service.with_partner = false;
  // Atomics that queue for one word are the algorithm, not its layout.
  if (service.kind == ACCESS_ATOMIC) service.kind = ACCESS_STORE;
  return service;
}

static Service service_of_all_lanes(Tallier *tallier, const Access *access) {
  Access *unguarded = arena_copy(tallier->model->arena, access, 1, sizeof *access);
  unguarded->guard = tallier->model->terms.one;
  unguarded->partner = NULL;
  return service_as_written(unguarded);
}

// Cost over ideal, at the least that the unknowns leave possible. 0 if it is not clear which lanes run.
static double least_ratio(Tallier *tallier, AccessGroup group, Service (*service_of)(Tallier *, const Access *)) {
  Total totals[2] = {0};
  for (uint32_t i = 0; i < group.count; i += tally_step(group)) {
    Service service = service_of(tallier, group.items[i]);
    bool has_unknowns = group.items[i]->offset->depends & ON_PARAMETER;
    for (int style = GUESS_LARGE; style <= GUESS_FRIENDLY; style++) {
      const Tally *tally = tally_of(tallier, service, has_unknowns ? (GuessStyle)style : GUESS_LARGE, false);
      if (tally->sampling.lanes_chosen) return 0;
      total_add(&totals[style], tally);
    }
  }
  if (totals[0].ideal <= 0 || totals[1].ideal <= 0) return 0;
  // Rows that a multiplier of 1 lays on top of each other want their bytes only once.
  if (group.items[0]->object->space == SPACE_GLOBAL)
    totals[1].ideal = fmin(totals[1].ideal,
                           fmax(totals[1].used_bytes / tallier->model->kernel->target->sector_bytes, totals[1].weight));
  return fmin(totals[0].actual / totals[0].ideal, totals[1].actual / totals[1].ideal);
}

// The first few steps from lane to lane tell patterns apart, however they are written.
static uint64_t pattern_of(const WarpPicture *picture) {
  uint64_t pattern = 0, lanes = picture->active;
  for (int steps = 0; steps < TELLING_STEPS && (lanes & (lanes - 1)); steps++, lanes &= lanes - 1) {
    uint64_t own = (uint64_t)picture->offsets[__builtin_ctzll(lanes)];
    pattern = hash_mix(pattern, (uint64_t)picture->offsets[__builtin_ctzll(lanes & (lanes - 1))] - own);
  }
  return pattern;
}

static bool has_gaps(uint64_t lanes) { return (lanes + (lanes & -lanes)) & lanes; }

void waste_judge(Arena *arena, Tallier *tallier, AccessGroup group, const Total *total, bool has_constant_stride,
                 AccessFacts *facts) {
  Model *model = tallier->model;
  const Access *access = group.items[0];
  const Cost *cost = &facts->report.cost;
  Waste *waste = &facts->waste;
  *waste = (Waste){.pattern = pattern_of(&facts->report.picture), .paid = cost->mean};
  double least = fmax(total->least / total->weight, cost->ideal);
  // Lanes that lie side by side already are not worth a word.
  bool are_adjacent = has_constant_stride && magnitude(facts->report.stride.bytes) <= access->site->size;
  double bar = are_adjacent ? least : cost->ideal;
  if (cost->mean < WASTEFUL * bar || access->object->space > SPACE_SHARED) return;
  if (!is_guesswork(model, access, has_constant_stride))
    waste->ratio = fmin(least_ratio(tallier, group, service_alone), cost->mean / bar);
  waste->paid = fmax(waste->ratio * bar, least);
  waste->least = least;
  if (waste->ratio < WASTEFUL) return;
  describe_unit_step(arena, model->kernel, access, facts);
  if (access->object->space == SPACE_SHARED) return;
  double together = least_ratio(tallier, group, service_with_neighbours);
  waste->is_made_up_for = together < WASTEFUL;
  waste->paid = fmin(waste->paid, fmax(together * cost->ideal, least));
  waste->lines = total->lines / total->weight;
  // The cache serves a word to each lane in one step, so narrower accesses gain nothing below that.
  waste->least = fmax(least, cost->ideal * WORD_BYTES * cost->requests / access->site->size);
  // Gaps that only idle lanes leave are not the layout's doing.
  if (waste_is_avoidable(waste) && has_gaps(facts->report.picture.active) &&
      least_ratio(tallier, group, service_of_all_lanes) < WASTEFUL)
    waste->least = waste->paid;
}

// Whether the kernel also takes a distant element of the same rows, as it does at the two edges of a grid.
static bool has_other_edge(Model *model, const Access *access, int64_t pitch) {
  VEC_EACH (other, model->accesses) {
    if (other->object != access->object) continue;
    const Term *distance = term_subtract(&model->terms, other->offset, access->offset);
    int64_t bytes = magnitude(distance->constant);
    if (distance->depends ? distance->depends == ON_PARAMETER && !pitch : bytes >= FAR_BYTES && bytes < pitch)
      return true;
  }
  return false;
}

// Rows that share no line, and of which no other thread, block or trip takes the next element, are fetched as they are
// whatever the lanes do. A plain multiple of an id is no column of anything, and its elements could lie side by side.
static bool picks_column(Model *model, const Access *access, const AccessFacts *facts) {
  const Term *offset = access->offset;
  if (access->object->element_size > access->site->size || facts->unit_step ||
      WASTEFUL * facts->waste.lines <= facts->report.cost.mean ||
      reuse_has_short_step(offset, model->kernel->target->sector_bytes))
    return false;
  bool is_plain = term_part(&model->terms, offset, ON_POSITION)->count == offset->count &&
                  term_part(&model->terms, offset, ON_THREAD)->count == 1 && facts->report.stride.kind != STRIDE_VARIES;
  return !is_plain || has_other_edge(model, access, magnitude(facts->report.stride.bytes));
}

// A sector that the warp uses next is fetched once, but each request still has to look up each of its lines.
static void allow_for_reuse(Footprints *footprints, const Access *access, AccessFacts *facts) {
  Waste *waste = &facts->waste;
  if (!waste_is_avoidable(waste)) return;
  bool is_column = picks_column(footprints->model, access, facts);
  if (waste->lines >= waste->paid && !is_column) return;
  double own_part = reuse_own_part(footprints, access);
  waste->paid =
      fmin(waste->paid, fmax(fmax(facts->report.cost.mean * own_part, waste->lines), facts->report.cost.ideal));
  // A column and the one beside it, as a boundary condition takes them, are still no row.
  waste->is_column = is_column && own_part >= 0.5;
  if (waste->is_column) waste->least = waste->paid;
}

typedef struct {
  double total;
  uint32_t size, unit;
} IdealCount;

static void count_ideal(void *context, const Sample *sample) {
  IdealCount *count = context;
  count->total += sample->weight * ceil((double)__builtin_popcountll(sample->active) * count->size / count->unit);
}

// An access without a cost, such as a gather or a bulk copy, is traffic too. It counts at its ideal.
static double ideal_traffic(Tallier *tallier, AccessGroup group) {
  const Target *target = tallier->model->kernel->target;
  Access anywhere = *group.items[0];
  anywhere.offset = tallier->model->terms.zero;
  anywhere.partner = NULL;
  IdealCount count = {0, anywhere.site->size,
                      anywhere.object->space == SPACE_SHARED ? WORD_BYTES * target->banks : target->sector_bytes};
  Sampling sampling = sampler_run(tallier->sampler, &anywhere, GUESS_LARGE, false, count_ideal, &count);
  return count.total * sampling.per_block * group.count;
}

// The time that a block's arithmetic takes, in sectors or wavefronts. That of indices is mostly optimised away.
static double arithmetic_time(Tallier *tallier) {
  const Graph *graph = &tallier->model->kernel->graph;
  double *by_loop = ARENA_ARRAY(tallier->model->arena, double, graph->loops.count), operations = 0;
  VEC_EACH (instruction, graph->instructions) {
    Op op = instruction->op;
    bool is_float = scalar_is_float(instruction->type);
    if (!(instruction->is_data || is_float) || !(op < OP_STAND_IN || op == OP_SQUARE_ROOT || op == OP_APPLY)) continue;
    bool is_slow = op == OP_DIVIDE || op == OP_REMAINDER || op == OP_SQUARE_ROOT ||
                   (op == OP_APPLY && is_float && scalar_is_float(graph_type(graph, instruction->operands[0])));
    by_loop[instruction->loop] += is_slow ? SLOW_OPERATION : 1;
  }
  for (uint32_t loop = 0; loop < graph->loops.count; loop++) {
    if (by_loop[loop] > 0 && (!loop || kernel_loop(tallier->model->kernel, loop)->start))
      operations += by_loop[loop] * sampler_warp_trips(tallier->sampler, loop);
  }
  return operations / OPERATIONS_PER_WAVEFRONT;
}

static uint64_t own_cause(const Object *object, const Waste *waste) {
  return hash_mix(object->storage, waste->pattern);
}

// What is too light to stand alone is pooled: a shared array has one layout, and a global pattern one index behind it.
static uint64_t pooled_cause(const Object *object, const Waste *waste) {
  if (waste->is_heavy) return waste->cause;
  if (object->space == SPACE_SHARED) return hash_mix(object->storage, UINT64_MAX);
  return hash_mix(UINT64_MAX, waste->excess > 0 ? waste->pattern : 0);
}

static void weigh_causes(Model *model, Facts *facts, double time,
                         uint64_t (*cause_of)(const Object *object, const Waste *waste)) {
  Map sums = {0};
  VEC_EACH (access, facts->accesses) {
    uint64_t cause = access->waste.cause = cause_of(kernel_object(model->kernel, access->instruction), &access->waste);
    if (!map_get(&sums, cause)) map_put(model->arena, &sums, cause, ARENA_NEW(model->arena, double));
    *(double *)map_get(&sums, cause) +=
        access->waste.excess * (access->waste.paid < MILD_RATIO * access->waste.least ? 1.0 / 3 : 1);
  }
  VEC_EACH (access, facts->accesses) {
    double sum = *(double *)map_get(&sums, access->waste.cause);
    access->waste.is_heavy = access->waste.excess > 0 && sum >= WORTH_A_WARNING * time;
  }
}

void waste_weigh(Tallier *tallier, AccessGroupList groups, const uint32_t *group_of, Facts *facts) {
  Footprints footprints = {.model = tallier->model, .sampler = tallier->sampler};
  bool has_waste = false;
  VEC_EACH (access, facts->accesses) has_waste |= access->waste.ratio >= WASTEFUL;
  VEC_EACH (group, groups) {
    const Access *first = group->items[0];
    if (!has_waste || !group_of[first->id] || first->object->space == SPACE_CONSTANT) continue;
    AccessFacts *access = &facts->accesses.items[group_of[first->id] - 1];
    const Cost *cost = &access->report.cost;
    if (first->object->space == SPACE_GLOBAL) allow_for_reuse(&footprints, first, access);
    if (waste_is_avoidable(&access->waste))
      access->waste.excess = (access->waste.paid - access->waste.least) * cost->per_block;
    *(first->object->space == SPACE_SHARED ? &facts->shared_traffic : &facts->global_traffic) +=
        cost->known ? access->waste.paid * cost->per_block : ideal_traffic(tallier, *group);
  }
  // Traffic and arithmetic overlap, so the longer of the two is what the kernel takes.
  double time = has_waste ? fmax(facts_traffic(facts), arithmetic_time(tallier)) : 0;
  weigh_causes(tallier->model, facts, time, own_cause);
  weigh_causes(tallier->model, facts, time, pooled_cause);
}
