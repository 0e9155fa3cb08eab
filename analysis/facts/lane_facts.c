#include "analysis/facts/lane_facts.h"

#include "analysis/facts/pattern.h"
#include "analysis/facts/waste.h"
#include "grammar/base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NAMED_UNKNOWNS = 4 };

typedef struct {
  Arena *arena;
  Model *model;
  Tallier *tallier;
  Map strides; // by what decides them
} Context;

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
  const Tally *tally =
      tally_of(context->tallier, service_as_written(access), GUESS_LARGE, stride.kind == STRIDE_UNKNOWN);
  if (tally->steps_differ || tally->sampling.lane_data)
    return (LaneStride){.kind = tally->sampling.lane_data ? STRIDE_UNKNOWN : STRIDE_VARIES};
  if (tally->sampling.exhaustive && tally->has_step)
    return (LaneStride){STRIDE_CONSTANT, term_constant(&context->model->terms, tally->step), 0};
  return tally->sampling.guessed &&
                 tally_of(context->tallier, service_as_written(access), GUESS_FRIENDLY, false)->steps_differ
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

static void describe_service(Arena *arena, const Access *access, Service service, AccessReport *report) {
  if (service.access != access)
    string_list_add(
        arena, &report->assumes,
        arena_printf(arena, "the compiler fuses it into one %u-byte access with its neighbours", service.width));
  if (access->partner && !service.with_partner)
    string_list_add(arena, &report->assumes, "the other side of the copy, which goes by data, adds nothing");
  else if (access->partner && access->site->route == ROUTE_BYPASS)
    string_list_add(arena, &report->assumes,
                    "cp.async.cg moves one 128 B line to one line at a time, and the shared array starts a line");
}

// False if no thread runs any of the group.
static bool describe_cost(Context *context, AccessGroup group, AccessFacts *facts) {
  AccessReport *report = &facts->report;
  uint32_t step = tally_step(group);
  Total total = {0};
  double requests = 0;
  bool is_dead = step == 1;
  const Atom *lane_data = NULL;
  report->alignment = ALLOCATION_ALIGNMENT;
  for (uint32_t i = 0; i < group.count; i++) {
    const Access *access = group.items[i];
    const Tally *tally = NULL;
    if (i % step == 0) {
      Service service = service_as_compiled(context->tallier, access);
      describe_service(context->arena, access, service, report);
      tally = tally_of(context->tallier, service, GUESS_LARGE, false);
      // The members of a fused access share its requests. A product's are not counted: it is cut into an unknown
      // number.
      if (access->site->queue != QUEUE_MATRIX)
        requests += tally->weight * tally->sampling.per_block * access->site->size / service.width;
    }
    if (tally && !tally->sampling.samples && tally->sampling.exhaustive) continue;
    bool is_own = tally && tally->service.access->offset == access->offset;
    report->alignment = (uint32_t)lesser(report->alignment, alignment_of(context, access, is_own ? tally : NULL));
    if (!tally) continue;
    is_dead = false;
    if (tally->sampling.lane_data)
      lane_data = tally->sampling.lane_data;
    else if (!report->picture.active)
      describe_guesses(context, access, &tally->sampling, report);
    if (!report->picture.active && !lane_data) report->picture = tally->picture;
    report->cost.requests = tally->service.pieces;
    total_add(&total, tally);
  }
  uint32_t sampled = (group.count + step - 1) / step;
  report->gather = lane_data && lane_data->kind != ATOM_UNKNOWN;
  if (lane_data)
    report->unknown = opaque_reason(context->arena, lane_data);
  else if (group.items[0]->site->has_length && group.items[0]->site->queue != QUEUE_MATRIX)
    report->unknown = "its length is known only at run time, and the size given is the least";
  else if (group.items[0]->site->bulk && !group.items[0]->site->streamed)
    report->unknown = "the library decides how it is cut into requests";
  else if (sampler_is_exhausted(context->tallier->sampler))
    report->unknown = "the kernel is too large for every access to be costed";
  else if (total.weight <= 0)
    report->unknown = "no request was found in which a lane runs it";
  else
    report->cost = (Cost){.known = true,
                          .mean = total.actual / total.weight,
                          .ideal = total.ideal / total.weight,
                          .requests = report->cost.requests,
                          .used_bytes = total.used_bytes / total.weight,
                          .per_block = requests * group.count / sampled};
  if (report->cost.known && !group.items[0]->site->streamed)
    waste_judge(context->arena, context->tallier, group, &total,
                proved_stride(context, group.items[0]).kind == STRIDE_CONSTANT, facts);
  if (facts->waste.ratio >= WASTEFUL && report->stride.kind != STRIDE_CONSTANT)
    facts->assumed_large =
        unknowns_text(context->arena, context->model,
                      term_part(&context->model->terms, group.items[0]->offset, ON_THREAD), &(uint32_t){0});
  return !is_dead;
}

static void describe_place(Context *context, const Access *access, AccessReport *report) {
  const Object *object = access->object;
  const Term *index = NULL, *rest = NULL;
  Terms *terms = &context->model->terms;
  term_split(terms, term_offset(terms, access->offset, -object->start),
             term_constant(terms, object->element_size ? object->element_size : access->site->size), &index, &rest);
  if (term_is_constant(rest)) report->formula = term_text(context->arena, index);
  picture_rebase(&report->picture, object->start);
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

AccessGroupList group_accesses(Model *model) {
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
  Tallier tallier = tallier_create(model);
  Context context = {.arena = arena, .model = model, .tallier = &tallier};
  AccessGroupList all = group_accesses(model);
  uint32_t *group_of = ARENA_ARRAY(model->arena, uint32_t, model->kernel->graph.instructions.count);
  VEC_EACH (group, all) {
    if (cancelled && *cancelled) break;
    AccessFacts access = {.instruction = group->items[0]->id};
    if (depth_has_costs(depth)) {
      describe_stride(&context, *group, &access.report);
      if (!describe_cost(&context, *group, &access)) continue;
      describe_place(&context, group->items[0], &access.report);
      access.vector_bytes = neighbours_vector(tallier.neighbours, group->items[0], &access.vector_is_aligned);
    }
    VEC_PUSH(arena, facts->accesses, access);
    VEC_EACH (member, *group) group_of[(*member)->id] = facts->accesses.count;
  }
  if (depth != DEPTH_FAULTS && !(cancelled && *cancelled)) waste_weigh(&tallier, all, group_of, facts);
  return group_of;
}
