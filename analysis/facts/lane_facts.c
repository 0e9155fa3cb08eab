#include "analysis/facts/lane_facts.h"

#include "analysis/facts/neighbours.h"
#include "analysis/facts/pattern.h"
#include "analysis/facts/sampler.h"
#include "analysis/targets/cost.h"
#include "grammar/base/text.h"

#include <inttypes.h>
#include <string.h>

// An unrolled site is costed from this many of its instructions, and a large struct from this many of its pieces.
enum { MAX_COSTED_INSTRUCTIONS = 16, MAX_COSTED_PIECES = 8, MAX_NAMED_UNKNOWNS = 4 };

typedef struct {
  Arena *arena;
  Model *model;
  Sampler *sampler;
  Neighbours *neighbours;
  Map tallies, strides; // by what decides them, since unrolled and repeated accesses mostly agree in that
} Context;

// What the samples of one access add up to.
typedef struct {
  const Model *model;
  const Access *access;
  uint32_t width, pieces, used; // each piece is a request; `used` of its bytes are wanted
  AccessKind kind;              // as the hardware serves it
  Sampling sampling;
  double weight, actual, ideal;
  uint64_t address_bits; // set in any active address
  bool has_step, steps_differ;
  int64_t step;
  WarpPicture picture;
} Tally;

static void tally_steps(Tally *tally, const Sample *sample) {
  for (uint64_t pairs = sample->active & sample->active >> 1 & pattern_stepping_lanes(tally->model, sample->warp);
       pairs && !tally->steps_differ; pairs &= pairs - 1) {
    int lane = __builtin_ctzll(pairs);
    int64_t step = (int64_t)((uint64_t)sample->addresses[lane + 1] - (uint64_t)sample->addresses[lane]);
    tally->steps_differ = tally->has_step && step != tally->step;
    tally->has_step = true;
    tally->step = step;
  }
}

static void tally_sample(void *context, const Sample *sample) {
  Tally *tally = context;
  const Target *target = tally->model->kernel->target;
  int64_t addresses[MAX_LANES];
  uint32_t pieces = (uint32_t)lesser(tally->pieces, MAX_COSTED_PIECES);
  for (uint32_t piece = 0; piece < pieces; piece++) {
    for (uint32_t lane = 0; lane < target->lanes; lane++)
      addresses[lane] = (int64_t)((uint64_t)sample->addresses[lane] + (uint64_t)piece * tally->width);
    RequestCost cost = request_cost(
        target, &(Request){tally->access->object->space, tally->kind, tally->width, sample->active, addresses});
    uint32_t wanted = ((uint32_t)__builtin_popcountll(sample->active) * tally->used + target->sector_bytes - 1) /
                      target->sector_bytes;
    tally->actual += sample->weight * cost.actual / pieces;
    tally->ideal += sample->weight * (tally->used < tally->width && wanted < cost.ideal ? wanted : cost.ideal) / pieces;
  }
  tally->weight += sample->weight;
  for (uint64_t lanes = sample->active; lanes; lanes &= lanes - 1)
    tally->address_bits |= (uint64_t)sample->addresses[__builtin_ctzll(lanes)];
  tally_steps(tally, sample);
  if (tally->picture.active) return;
  tally->picture.active = sample->active;
  tally->picture.width = tally->width;
  memcpy(tally->picture.offsets, sample->addresses, target->lanes * sizeof *sample->addresses);
}

static const Tally *tally_of(Context *context, const Access *access, Tally shape, GuessStyle style, bool thorough) {
  uint64_t key = hash_mix(
      hash_mix((uint64_t)access->offset->id << 32 | access->guard->id, (uint64_t)shape.width << 32 | shape.used),
      (uint64_t)shape.pieces << 32 | access->loop);
  key = hash_mix(key, access->object->space | (access->object->space == SPACE_SHARED ? shape.kind : 0) << 2 |
                          style << 5 | thorough << 6);
  Tally *tally = map_get(&context->tallies, key);
  if (tally) return tally;
  tally = arena_copy(context->model->arena, &shape, 1, sizeof shape);
  tally->model = context->model;
  tally->access = access;
  tally->sampling = sampler_run(context->sampler, access, style, thorough, tally_sample, tally);
  map_put(context->model->arena, &context->tallies, key, tally);
  return tally;
}

static Tally plain_shape(const Access *access) {
  uint32_t width = request_width(access->site->size, access->site->alignment);
  // A matrix load is served in fixed phases, as a store is.
  return (Tally){.width = width,
                 .pieces = access->site->size / width,
                 .used = width,
                 .kind = access->site->by_rows ? ACCESS_STORE : access->site->kind};
}

static LaneStride proved_stride(Context *context, const Access *access) {
  Model *model = context->model;
  uint64_t key = (uint64_t)term_part(&model->terms, access->offset, ON_THREAD)->id << 32 | access->guard->id;
  LaneStride *stride = map_get(&context->strides, key);
  if (stride) return *stride;
  stride = ARENA_NEW(model->arena, LaneStride);
  if (kernel_threads(model->kernel) > 1)
    *stride = pattern_stride(model, access);
  else
    *stride = (LaneStride){STRIDE_CONSTANT, model->terms.zero, 0};
  map_put(model->arena, &context->strides, key, stride);
  return *stride;
}

// Where no proof gives the stride, the samples may: two that differ show that it varies, and all of them show it whole.
static LaneStride stride_of(Context *context, const Access *access) {
  LaneStride stride = proved_stride(context, access);
  if (stride.kind == STRIDE_CONSTANT || stride.kind == STRIDE_SYMBOLIC) return stride;
  const Tally *tally = tally_of(context, access, plain_shape(access), GUESS_LARGE, stride.kind == STRIDE_UNKNOWN);
  if (tally->steps_differ || tally->sampling.lane_data)
    return (LaneStride){.kind = tally->sampling.lane_data ? STRIDE_UNKNOWN : STRIDE_VARIES};
  if (tally->sampling.exhaustive && tally->has_step)
    return (LaneStride){STRIDE_CONSTANT, term_constant(&context->model->terms, tally->step), 0};
  return tally->sampling.guessed && tally_of(context, access, plain_shape(access), GUESS_FRIENDLY, false)->steps_differ
             ? (LaneStride){.kind = STRIDE_VARIES}
             : stride;
}

const char *unknowns_text(Arena *arena, Model *model, const Term *term, uint32_t *count) {
  AtomList atoms = {0}, named = {0};
  term_atoms(model->arena, term, ON_PARAMETER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER) VEC_PUSH(model->arena, named, *atom);
  }
  *count = named.count;
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < named.count && i <= MAX_NAMED_UNKNOWNS; i++)
    text_printf(&text, "%s%s",
                !i                                                ? ""
                : i + 1 == named.count || i == MAX_NAMED_UNKNOWNS ? " and "
                                                                  : ", ",
                i == MAX_NAMED_UNKNOWNS && named.count > i + 1 ? "others" : named.items[i]->name);
  return text.bytes;
}

static void describe_stride(Context *context, AccessGroup group, AccessReport *report) {
  LaneStride stride = stride_of(context, group.items[0]);
  for (uint32_t i = 1; i < group.count && stride.kind != STRIDE_UNKNOWN; i++) {
    LaneStride other = stride_of(context, group.items[i]);
    if (other.kind == STRIDE_UNKNOWN || other.bytes != stride.bytes)
      stride = (LaneStride){.kind = other.kind == STRIDE_UNKNOWN ? STRIDE_UNKNOWN : STRIDE_VARIES};
    else
      stride.size_multiple = greater(stride.size_multiple, other.size_multiple);
  }
  report->stride = (Stride){.kind = stride.kind};
  if (stride.kind == STRIDE_CONSTANT) report->stride.bytes = stride.bytes->constant;
  if (stride.kind == STRIDE_SYMBOLIC && !(report->stride.text = term_text(context->arena, stride.bytes)))
    report->stride.kind = STRIDE_UNKNOWN;
  if (report->stride.kind == STRIDE_UNKNOWN)
    report->unknown = "the stride is the same in the warps that were tried, but that is not proved of all";
  if (stride.size_multiple)
    string_list_add(context->arena, &report->assumes,
                    arena_printf(context->arena, "the sizes that the index is divided by are multiples of %" PRId64,
                                 stride.size_multiple));
}

static uint32_t alignment_of(Context *context, const Access *access, const Tally *tally) {
  uint32_t proved = pattern_alignment(context->model, access);
  if (!tally || !tally->sampling.exhaustive) return proved;
  // A variable whose period is 1 was left at 0, and it only adds multiples of the largest alignment.
  return (uint32_t)greater(proved,
                           congruence_alignment((Congruence){0, (int64_t)(tally->address_bits % ALLOCATION_ALIGNMENT)},
                                                lesser(access->object->alignment, ALLOCATION_ALIGNMENT)));
}

static void describe_guesses(Context *context, const Access *access, const Sampling *sampling, AccessReport *report) {
  Arena *arena = context->arena;
  Model *model = context->model;
  AtomList atoms = {0};
  Map seen = {0};
  term_atoms(model->arena, access->offset, ON_PARAMETER, &seen, &atoms);
  TermList conjuncts = term_conjuncts(&access->guard);
  VEC_EACH (conjunct, conjuncts) {
    if (((*conjunct)->depends & ON_THREAD) && !((*conjunct)->depends & ON_OPAQUE))
      term_atoms(model->arena, *conjunct, ON_PARAMETER, &seen, &atoms);
  }
  const Term *large = model->terms.zero;
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_PARAMETER || model->kernel->unknowns.items[(*atom)->value].kind == UNKNOWN_GRID) continue;
    int64_t guess = guess_unknown(model, (uint32_t)(*atom)->value, GUESS_LARGE);
    if (scalar_is_float(model->kernel->unknowns.items[(*atom)->value].type))
      string_list_add(arena, &report->assumes, arena_printf(arena, "%s is 1", (*atom)->name));
    else if (guess >= 1024 && guess % 32 == 0)
      large = term_add(&model->terms, large, (*atom)->term);
    else
      string_list_add(arena, &report->assumes, arena_printf(arena, "%s is %" PRId64, (*atom)->name, guess));
  }
  uint32_t count = 0;
  const char *names = unknowns_text(model->arena, model, large, &count);
  if (names)
    string_list_add(
        arena, &report->assumes,
        arena_printf(arena, count > 1 ? "%s are large multiples of 32" : "%s is a large multiple of 32", names));
  if (sampling->lanes_assumed)
    string_list_add(arena, &report->assumes, "every lane passes the conditions on loaded data");
  if (sampling->trips_assumed) string_list_add(arena, &report->assumes, "no lane leaves the loop early");
  if (sampling->guard_ignored)
    string_list_add(arena, &report->assumes, "every lane passes the conditions on arguments");
  if (sampling->shared_data)
    string_list_add(arena, &report->assumes, "the offset that lanes share, which is not known, keeps the alignment");
}

static const char *opaque_reason(Arena *arena, const Atom *atom) {
  if (atom->kind == ATOM_UNKNOWN) return arena_printf(arena, "each lane's index is unknown, because %s", atom->name);
  return arena_printf(arena, "each lane's index comes from `%s`", atom->name);
}

typedef struct {
  double actual, ideal;
} Total;

static void add_to_total(Total *total, const Tally *tally) {
  total->actual += tally->actual;
  total->ideal += tally->ideal;
}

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

// Opaque data that scales the lanes' own part might be anything, 1 included.
static bool is_guesswork(Context *context, const Access *access) {
  const Term *varying = term_part(&context->model->terms, access->offset, ON_THREAD);
  return (varying->depends & ON_OPAQUE && proved_stride(context, access).kind != STRIDE_CONSTANT) ||
         has_untypical_unknown(context->model, varying);
}

static void describe_unit_step(Context *context, const Access *access, AccessFacts *facts) {
  const Kernel *kernel = context->model->kernel;
  TERM_EACH (summand, access->offset) {
    const Atom *atom = summand->product->atoms[0];
    if (summand->product->degree != 1 || magnitude(summand->coefficient) != access->site->size) continue;
    const char *variable = atom->kind == ATOM_COUNTER
                               ? kernel_at(kernel, kernel_loop_variable(kernel, (uint32_t)atom->value))->text
                               : NULL;
    if (variable && !facts->unit_step) facts->unit_step = arena_printf(context->arena, "the loop over `%s`", variable);
    if (atom->kind != ATOM_THREAD || atom->value == pattern_lane_axis(kernel)) continue;
    facts->unit_step = arena_printf(context->arena, "the block's %c axis", "xyz"[atom->value]);
    facts->unit_step_is_axis = true;
  }
}

// The cost that the rules go by: the least that the code leaves possible, with the thread's neighbouring accesses.
static double judged_waste(Context *context, AccessGroup group, uint32_t step) {
  Total totals[2] = {0};
  for (uint32_t i = 0; i < group.count; i += step) {
    const Access *access = group.items[i];
    Widened wide = {*access, access->site->size, access->site->size};
    bool is_global = access->object->space == SPACE_GLOBAL,
         widened = is_global ? neighbours_group(context->neighbours, access, &wide)
                             : neighbours_fuse(context->neighbours, access, &wide);
    Tally shape = is_global || widened
                      ? (Tally){.width = wide.span, .pieces = 1, .used = wide.used, .kind = access->site->kind}
                      : plain_shape(access);
    // Atomics that queue for one word are the algorithm, not its layout.
    if (shape.kind == ACCESS_ATOMIC) shape.kind = ACCESS_STORE;
    const Access *judged = arena_copy(context->model->arena, widened ? &wide.access : access, 1, sizeof *access);
    for (int style = GUESS_LARGE; style <= GUESS_FRIENDLY; style++) {
      const Tally *tally = tally_of(context, judged, shape,
                                    access->offset->depends & ON_PARAMETER ? (GuessStyle)style : GUESS_LARGE, false);
      const Sampling *sampling = &tally->sampling;
      if (sampling->guard_ignored || sampling->lanes_chosen || is_guesswork(context, access)) return 0;
      add_to_total(&totals[style], tally);
    }
  }
  if (totals[0].ideal <= 0 || totals[1].ideal <= 0) return 0;
  double large = totals[0].actual / totals[0].ideal, friendly = totals[1].actual / totals[1].ideal;
  return large < friendly ? large : friendly;
}

static const Tally *costed_tally(Context *context, const Access *access, AccessReport *report) {
  Widened fused;
  if (!neighbours_fuse(context->neighbours, access, &fused))
    return tally_of(context, access, plain_shape(access), GUESS_LARGE, false);
  string_list_add(
      context->arena, &report->assumes,
      arena_printf(context->arena, "the compiler fuses it into one %u-byte access with its neighbours", fused.span));
  return tally_of(context, arena_copy(context->model->arena, &fused.access, 1, sizeof fused.access),
                  (Tally){.width = fused.span, .pieces = 1, .used = fused.span, .kind = access->site->kind},
                  GUESS_LARGE, false);
}

// False if no thread runs any of the group.
static bool describe_cost(Context *context, AccessGroup group, AccessFacts *facts) {
  AccessReport *report = &facts->report;
  uint32_t step = (group.count + MAX_COSTED_INSTRUCTIONS - 1) / MAX_COSTED_INSTRUCTIONS | 1;
  Total total = {0};
  double weight = 0;
  bool is_dead = step == 1;
  const Atom *lane_data = NULL;
  report->alignment = ALLOCATION_ALIGNMENT;
  for (uint32_t i = 0; i < group.count; i++) {
    const Access *access = group.items[i];
    const Tally *tally = i % step ? NULL : costed_tally(context, access, report);
    if (tally && !tally->sampling.samples && tally->sampling.exhaustive) continue;
    bool is_own = tally && tally->access->offset == access->offset;
    report->alignment = (uint32_t)lesser(report->alignment, alignment_of(context, access, is_own ? tally : NULL));
    if (!tally) continue;
    is_dead = false;
    if (tally->sampling.lane_data)
      lane_data = tally->sampling.lane_data;
    else if (!report->picture.active)
      describe_guesses(context, access, &tally->sampling, report);
    if (!report->picture.active && !lane_data) report->picture = tally->picture;
    report->cost.requests = tally->pieces;
    add_to_total(&total, tally);
    weight += tally->weight;
  }
  report->gather = lane_data && lane_data->kind != ATOM_UNKNOWN;
  if (lane_data)
    report->unknown = opaque_reason(context->arena, lane_data);
  else if (group.items[0]->site->bulk)
    report->unknown = "the library decides how it is cut into requests";
  else if (sampler_is_exhausted(context->sampler))
    report->unknown = "the kernel is too large for every access to be costed";
  else if (weight <= 0)
    report->unknown = "no request was found in which a lane runs it";
  else
    report->cost = (Cost){true, total.actual / weight, total.ideal / weight, report->cost.requests};
  if (report->cost.known && report->cost.mean > 1.9 * report->cost.ideal &&
      group.items[0]->object->space <= SPACE_SHARED) {
    double judged = judged_waste(context, group, step), own = report->cost.mean / report->cost.ideal;
    facts->waste = judged < own ? judged : own;
    describe_unit_step(context, group.items[0], facts);
  }
  return !is_dead;
}

static void describe_place(Context *context, const Access *access, AccessReport *report) {
  const Object *object = access->object;
  const Term *index = NULL, *rest = NULL;
  Terms *terms = &context->model->terms;
  term_split(terms, term_offset(terms, access->offset, -object->start),
             term_constant(terms, object->element_size ? object->element_size : access->site->size), &index, &rest);
  if (term_is_constant(rest)) report->formula = term_text(context->arena, index);
  for (uint32_t lane = 0; lane < MAX_LANES; lane++)
    report->picture.offsets[lane] = (int64_t)((uint64_t)report->picture.offsets[lane] - (uint64_t)object->start);
  if (object->alignment_assumed)
    string_list_add(context->arena, &report->assumes,
                    arena_printf(context->arena, "`%s` is aligned to %u B", object->name, object->alignment));
}

// A private array stays in registers if unrolling makes every index a constant.
static bool *find_spilled(Model *model) {
  bool *spilled = ARENA_ARRAY(model->arena, bool, model->kernel->objects.count);
  VEC_EACH (access, model->accesses) {
    if (access->object->space != SPACE_LOCAL) continue;
    AtomList atoms = {0};
    term_atoms(model->arena, access->offset, ON_COUNTER, &(Map){0}, &atoms);
    bool is_static = !(access->offset->depends & ~(uint32_t)ON_COUNTER);
    VEC_EACH (atom, atoms)
      is_static &= (*atom)->kind != ATOM_COUNTER || ((*atom)->range.high != INT64_MAX &&
                                                     kernel_loop(model->kernel, (uint32_t)(*atom)->value)->unroll != 1);
    // An array of unknown size has an extent that a macro or a template argument decides, and so do its loops.
    spilled[access->object->storage] |=
        !is_static && (access->object->size || (access->offset->depends & ~(uint32_t)(ON_COUNTER | ON_PARAMETER)));
  }
  return spilled;
}

static AccessGroupList group_accesses(Model *model) {
  AccessGroupList groups = {0};
  Map by_site = {0};
  const bool *spilled = find_spilled(model);
  VEC_EACH (access, model->accesses) {
    if (access->object->space == SPACE_LOCAL && !spilled[access->object->storage]) continue;
    // Each call of an inlined function has private arrays of its own, which are one to the user.
    uint64_t key = hash_bytes((uint64_t)kernel_at(model->kernel, access->id)->value, access->object->name,
                              strlen(access->object->name));
    if (!map_get(&by_site, key)) {
      VEC_PUSH(model->arena, groups, (AccessGroup){0});
      map_put_number(model->arena, &by_site, key, groups.count);
    }
    VEC_PUSH(model->arena, groups.items[map_get_number(&by_site, key) - 1], access);
  }
  return groups;
}

const uint32_t *lane_facts_compute(Arena *arena, Model *model, Facts *facts, FactsDepth depth,
                                   const atomic_bool *cancelled) {
  Context context = {
      .arena = arena, .model = model, .sampler = sampler_create(model), .neighbours = neighbours_create(model)};
  AccessGroupList all = group_accesses(model);
  uint32_t *group_of = ARENA_ARRAY(model->arena, uint32_t, model->kernel->graph.instructions.count);
  VEC_EACH (group, all) {
    if (cancelled && *cancelled) break;
    AccessFacts access = {.instruction = group->items[0]->id};
    if (depth != DEPTH_FAULTS) {
      describe_stride(&context, *group, &access.report);
      if (!describe_cost(&context, *group, &access)) continue;
      describe_place(&context, group->items[0], &access.report);
      access.vector_bytes = neighbours_vector(context.neighbours, group->items[0], &access.vector_is_aligned);
    }
    VEC_PUSH(arena, facts->accesses, access);
    VEC_EACH (member, *group) group_of[(*member)->id] = facts->accesses.count;
  }
  return group_of;
}
