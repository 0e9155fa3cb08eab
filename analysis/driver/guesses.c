#include "analysis/driver/guesses.h"

#include "analysis/driver/cache.h"
#include "analysis/driver/unguessed.h"
#include "analysis/proofs/early_start.h"

enum { MAX_COMPARED_LAUNCHES = 8 };

typedef struct {
  Arena *arena;
  const Compilation *compilation;
  const Launch *launch;
  FactsDepth depth;
} Settler;

typedef VEC(Instance) InstanceList;

static Instance instance_under(const Settler *settler, ShapedKernel shaped, FactsDepth depth) {
  return (Instance){.shaped = shaped,
                    .facts = cache_facts(settler->arena, shaped.kernel, depth, settler->compilation->all->options)};
}

// The first fault of one of these kinds, a bit each, that would be reported; or NULL.
static const Fault *first_alarm(const Instance *instance, uint32_t kinds) {
  VEC_EACH (fault, instance->facts->faults) {
    if (fault_is_alarm(fault) && (kinds >> fault->kind & 1)) return fault;
  }
  return NULL;
}

static bool has_alarm(const Instance *instance) { return first_alarm(instance, UINT32_MAX); }

static bool has_same_fault(const Instance *other, const Kernel *kernel, const Fault *fault) {
  Span first = kernel_site(kernel, fault->instruction)->span,
       second = fault->other ? kernel_site(kernel, fault->other)->span : first;
  VEC_EACH (its, other->facts->faults) {
    Span one = kernel_site(other->shaped.kernel, its->instruction)->span,
         two = its->other ? kernel_site(other->shaped.kernel, its->other)->span : one;
    bool is_here =
        (span_equals(one, first) && span_equals(two, second)) || (span_equals(one, second) && span_equals(two, first));
    if (its->kind == fault->kind && !its->condition && is_here) return true;
  }
  return false;
}

// Gives `condition` to each fault that none of the others has.
static void keep_shared_faults(Arena *arena, Instance *instance, InstanceList others, const char *condition) {
  Facts *facts = arena_copy(arena, instance->facts, 1, sizeof *facts);
  VEC_DETACH(arena, facts->faults);
  VEC_EACH (fault, facts->faults) {
    bool is_shared = false;
    VEC_EACH (other, others) is_shared |= has_same_fault(other, instance->shaped.kernel, fault);
    if (is_shared || !fault_is_alarm(fault)) continue;
    fault->condition = condition;
    instance->races_by_guess |= fault->kind == FAULT_RACE;
  }
  instance->facts = facts;
}

// The host's checks may rule out the block that was guessed.
static Instance first_possible(const Settler *settler, ShapedKernel shaped) {
  Instance first = instance_under(settler, shaped, settler->depth);
  ShapedKernel other;
  for (uint32_t index = 0; first.facts->is_impossible && shaped.is_guessed &&
                           shape_alternative(settler->arena, settler->launch, &shaped, index, &other);
       index++) {
    Instance next = other.kernel ? instance_under(settler, other, settler->depth) : first;
    if (!next.facts->is_impossible) return next;
  }
  return first;
}

// Whether the fault says that the block has too many threads for the kernel's indices, rather than that a barrier is
// missing: it is no race between two different accesses of shared memory.
static bool speaks_against_shape(const Kernel *kernel, const Fault *fault) {
  if (fault->condition) return false;
  bool is_shared = fault->other && kernel_object(kernel, fault->instruction)->space == SPACE_SHARED;
  if (fault->kind == FAULT_SAME_VALUE_WRITE)
    return is_shared && kernel_object(kernel, fault->instruction)->extents.count;
  return !is_shared || kernel_site(kernel, fault->instruction) == kernel_site(kernel, fault->other);
}

// How well the shape suits the kernel: the number of shared arrays that the block fills, or -1 if it does not at all.
static int64_t fit_of(const Instance *instance) {
  VEC_EACH (fault, instance->facts->faults) {
    if (has_alarm(instance) && speaks_against_shape(instance->shaped.kernel, fault)) return -1;
  }
  return instance->facts->filled_arrays;
}

static uint32_t count_shared_arrays(const Kernel *kernel) {
  uint32_t count = 0;
  int64_t size = 0;
  VEC_EACH (object, kernel->objects) count += object->extents.count && object_is_static_shared(kernel, object, &size);
  return count;
}

// How often the code at a place stands in the kernel; in a loop, it counts twice.
static uint32_t count_copies(const Kernel *kernel, Span span) {
  uint32_t count = 0;
  VEC_EACH (id, kernel->effects) {
    const Instruction *effect = kernel_at(kernel, *id);
    if (effect->op == OP_ACCESS && kernel_site(kernel, *id)->kind != ACCESS_LOAD &&
        span_equals(kernel_site(kernel, *id)->span, span))
      count += 1 + (effect->loop != 0);
  }
  return count;
}

// A loop over the levels of a tree was not written for a block in which it never goes round.
static bool skips_racing_loop(const Instance *first, const Kernel *other) {
  const Kernel *kernel = first->shaped.kernel;
  VEC_EACH (fault, first->facts->faults) {
    if (fault_is_alarm(fault) && speaks_against_shape(kernel, fault)) return false;
  }
  const Fault *race = first_alarm(first, 1U << FAULT_RACE);
  if (!race || kernel_at(kernel, race->instruction)->loop || kernel_at(kernel, race->other)->loop) return false;
  ValueId store = kernel_site(kernel, race->instruction)->kind == ACCESS_LOAD ? race->other : race->instruction;
  Span span = kernel_site(kernel, store)->span;
  return count_copies(kernel, span) > 1 && count_copies(other, span) <= 1;
}

// The first, and the ordinary shapes until one is found that leaves nothing to wish for.
static InstanceList candidate_shapes(const Settler *settler, Instance first) {
  InstanceList candidates = {0};
  VEC_PUSH(settler->arena, candidates, first);
  ShapedKernel other;
  for (uint32_t index = 0; shape_alternative(settler->arena, settler->launch, &first.shaped, index, &other); index++) {
    if (!other.kernel || skips_racing_loop(&first, other.kernel)) continue;
    Instance candidate = instance_under(settler, other, DEPTH_FAULTS);
    if (candidate.facts->is_impossible) continue;
    VEC_PUSH(settler->arena, candidates, candidate);
    if (!has_alarm(&candidate) && fit_of(&candidate) >= count_shared_arrays(first.shaped.kernel)) break;
  }
  return candidates;
}

// Where the kernel's arrays tell the shapes apart, only those that suit them best. 32 threads would cure the race of
// `s[t] = x; y = s[255 - t];`, but leave most of s[256] unwritten.
static InstanceList best_suited(Arena *arena, InstanceList candidates) {
  int64_t best = -1, worst = INT64_MAX;
  VEC_EACH (candidate, candidates) {
    int64_t fit = fit_of(candidate);
    best = fit > best ? fit : best;
    worst = fit >= 0 && fit < worst ? fit : worst;
  }
  if (worst >= best) return candidates;
  InstanceList suited = {0};
  VEC_EACH (candidate, candidates) {
    if (fit_of(candidate) == best) VEC_PUSH(arena, suited, *candidate);
  }
  return suited;
}

// A missing barrier under a block that the host's own formula gives is not cured by its giving smaller ones too. A
// kernel that never asks for the size of its block was written for one, which its launch bounds give.
static bool lacks_barrier_as_launched(const Launch *launch, const Instance *instance) {
  const ShapedKernel *shaped = &instance->shaped;
  bool is_its_own = !shaped->fits_any_block && kernel_threads(shaped->kernel) == launch->kernel->max_threads;
  for (int axis = 0; axis < 3 && !is_its_own; axis++) {
    if (shaped->guessed[axis] && shaped->shape.block[axis] != launch->likely_block[axis]) return false;
  }
  VEC_EACH (fault, instance->facts->faults) {
    if (fault_is_alarm(fault) && speaks_against_shape(shaped->kernel, fault)) return false;
  }
  return !shaped->shape.lanes_guessed && !launch->kernel->is_block_assumed;
}

static bool carves_vectors_by_block(const ShapedKernel *shaped) {
  const Kernel *kernel = shaped->kernel;
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op == OP_ACCESS && kernel_object(kernel, *id)->is_dynamic &&
        kernel_site(kernel, *id)->alignment > sizeof(float))
      return shaped->fits_any_block;
  }
  return false;
}

// The guess is the host's largest block, whose parts of shared memory are all round. Ordinary sizes give others. Any
// other fault at such a size may only say that callers keep to powers of two.
static Instance try_smaller_blocks(const Settler *settler, Instance first) {
  static const int64_t sizes[] = {192, 768};
  for (size_t i = 0; i < COUNT_OF(sizes) && settler->depth != DEPTH_FAST && carves_vectors_by_block(&first.shaped);
       i++) {
    ShapedKernel shaped;
    if (!shape_at_size(settler->arena, settler->launch, &first.shaped, sizes[i], &shaped)) continue;
    Instance smaller = instance_under(settler, shaped, DEPTH_FAULTS);
    if (first_alarm(&smaller, 1U << FAULT_MISALIGNED) && !first_alarm(&smaller, ~(1U << FAULT_MISALIGNED)))
      return instance_under(settler, shaped, settler->depth);
  }
  return first;
}

static Verdict verdict_of(Arena *arena, const Facts *facts) {
  return obligation_verdict(obligations_join(arena, facts->obligations));
}

// Where only a guess gave the block several rows or sub-groups, and nothing can be said of it, one row may be proved.
static Instance try_one_row(const Settler *settler, Instance first) {
  const ShapedKernel *shaped = &first.shaped;
  const uint32_t *likely = settler->launch->likely_block;
  bool is_wide = shaped->shape.lanes_guessed && shaped->kernel->reads_lanes;
  for (int axis = 1; axis < 3; axis++) is_wide |= shaped->guessed[axis] && shaped->shape.block[axis] > 1;
  ShapedKernel row;
  if (!is_wide || !shaped->is_guessed || likely[0] || likely[1] || likely[2] || settler->depth == DEPTH_FAST ||
      kernel_first_opaque(shaped->kernel) || verdict_of(settler->arena, first.facts) != VERDICT_UNKNOWN ||
      !shape_alternative(settler->arena, settler->launch, shaped, SHAPE_OF_ONE_ROW, &row) || !row.kernel)
    return first;
  Instance narrow = instance_under(settler, row, settler->depth);
  bool is_better = !narrow.facts->is_impossible && !has_alarm(&narrow) && fit_of(&narrow) >= fit_of(&first) &&
                   verdict_of(settler->arena, narrow.facts) != VERDICT_UNKNOWN;
  return is_better ? narrow : first;
}

// Of the shapes that suit the kernel, one without a fault is the best guess. Failing that, a fault counts only if all
// of them have it.
static Instance settle_shape(const Settler *settler, Instance first) {
  if (!first.shaped.is_guessed && !first.shaped.shape.lanes_guessed) return first;
  if (!has_alarm(&first)) return try_one_row(settler, try_smaller_blocks(settler, first));
  // Warps with roles need one exact number of threads, which only launch bounds suggest.
  if (first.shaped.kernel->has_partial_barriers) {
    if (kernel_threads(first.shaped.kernel) != settler->launch->kernel->max_threads)
      keep_shared_faults(settler->arena, &first, (InstanceList){0}, "the block has another shape");
    return first;
  }
  if (lacks_barrier_as_launched(settler->launch, &first)) return first;
  InstanceList suited = best_suited(settler->arena, candidate_shapes(settler, first));
  VEC_EACH (candidate, suited) {
    if (has_alarm(candidate)) continue;
    Instance chosen = instance_under(settler, candidate->shaped, settler->depth);
    chosen.first_kernel = first.shaped.kernel;
    chosen.first_race = first_alarm(&first, 1U << FAULT_RACE);
    return chosen;
  }
  const Instance *best = suited.items;
  VEC_EACH (candidate, suited) {
    if (first_alarm(best, 1U << FAULT_RACE) && !first_alarm(candidate, 1U << FAULT_RACE)) best = candidate;
  }
  Instance chosen = best->facts == first.facts ? first : instance_under(settler, best->shaped, settler->depth);
  if (best != suited.items) {
    chosen.first_kernel = first.shaped.kernel;
    chosen.first_race = first_alarm(&first, 1U << FAULT_RACE);
  }
  VEC_EACH (other, suited) {
    if (other != best)
      keep_shared_faults(settler->arena, &chosen, (InstanceList){other, 1, 1}, "the block has another shape");
  }
  return chosen;
}

static ShapedKernel first_shape(const Settler *settler) {
  const AnalysisOptions *options = settler->compilation->all->options;
  Function *function = settler->launch->kernel;
  Shape base = settler->compilation->base;
  LaunchOverride override = {0};
  if (options->override) options->override(options->context, function->name, function->span, settler->arena, &override);
  function_body(function);
  if (function->required_lanes && function->required_lanes <= MAX_LANES) {
    base.target = target_with_lanes(settler->arena, base.target, function->required_lanes);
    base.lanes_guessed = false;
  }
  return shape_kernel(settler->arena, settler->launch, &override, base);
}

// The same kernel under other guesses at its template's arguments, as far as it is understood under them.
static InstanceList instances_in_variant(const Settler *settler, uint32_t variant) {
  const Compilation *own = settler->compilation, *other = compilation_for(own->all, own->base.target, variant);
  const KernelLaunches *kernel =
      compilation_kernel(other, settler->launch->kernel->span, settler->launch->kernel->name);
  InstanceList instances = {0};
  if (!kernel) return instances;
  const Launch *unlaunched = kernel->launches.count ? NULL : launch_of_definition(other, kernel, &(Problem){0});
  LaunchList launches = unlaunched ? (LaunchList){&unlaunched, 1, 1} : kernel->launches;
  for (uint32_t i = 0; i < launches.count && i < MAX_COMPARED_LAUNCHES; i++) {
    Settler its = {settler->arena, other, launches.items[i], DEPTH_FAULTS};
    Instance instance = settle_shape(&its, first_possible(&its, first_shape(&its)));
    const Kernel *flattened = instance.shaped.kernel;
    if (!instance.facts->is_impossible && !kernel_first_opaque(flattened) && !kernel_certain_trap(flattened))
      VEC_PUSH(settler->arena, instances, instance);
  }
  return instances;
}

// A fault stays an error if each variant that can be read has it too, and at least one can.
static void confirm_with_variants(const Settler *settler, Instance *instance) {
  static const char condition[] = "the guesses are wrong";
  // The counts of partial barriers tie arguments together in ways that no guess meets.
  bool can_vary = !assumptions_have(settler->launch->kernel->assumes, ASSUMES_GUESS) &&
                  !instance->shaped.kernel->has_partial_barriers;
  bool was_compared = false;
  for (uint32_t variant = 1; can_vary && variant < GUESS_VARIANTS && has_alarm(instance); variant++) {
    InstanceList others = instances_in_variant(settler, variant);
    if (others.count) keep_shared_faults(settler->arena, instance, others, condition);
    was_compared |= others.count > 0;
  }
  if (!was_compared) keep_shared_faults(settler->arena, instance, (InstanceList){0}, condition);
}

// A kernel may be written for one size of cluster. Under any other, its counts of arrivals and its shares of global
// memory are wrong, so only a race in shared memory that a block has alone is its own.
static void confirm_with_cluster(const Settler *settler, Instance *instance) {
  Instance other =
      instance_under(settler, shape_without_cluster(settler->arena, settler->launch, instance->shaped), DEPTH_FAULTS);
  Facts races = {0};
  VEC_EACH (fault, other.facts->faults) {
    if (fault->kind == FAULT_RACE && !speaks_against_shape(other.shaped.kernel, fault))
      VEC_PUSH(settler->arena, races.faults, *fault);
  }
  other.facts = &races;
  keep_shared_faults(settler->arena, instance, (InstanceList){&other, 1, 1}, "the cluster has another size");
}

// The proofs may have led to another guess at the block than the first, and a probe runs none.
static ShapedKernel probed_shape(const Settler *settler, ShapedKernel first, const uint32_t wanted[3]) {
  ShapedKernel other = first;
  for (uint32_t index = 0; first.is_guessed && wanted[0]; index++) {
    if (other.kernel && memcmp(other.kernel->block, wanted, sizeof other.kernel->block) == 0) return other;
    if (!shape_alternative(settler->arena, settler->launch, &first, index, &other)) break;
  }
  return first;
}

// It takes two kernels, so it is no part of either's facts.
static void add_early_race(const Settler *settler, Instance *instance) {
  Settler before = *settler;
  before.launch = settler->launch->previous;
  settler->compilation->all->requests++;
  if (!function_body(before.launch->kernel)) return;
  ShapedKernel previous = first_shape(&before);
  Fault race;
  if (previous.is_guessed || instance->shaped.is_guessed || function_is_guessed(before.launch->kernel) ||
      !find_early_race(settler->arena, instance->shaped.kernel, previous.kernel, &race))
    return;
  Facts *facts = arena_copy(settler->arena, instance->facts, 1, sizeof *facts);
  VEC_DETACH(settler->arena, facts->faults);
  VEC_PUSH(settler->arena, facts->faults, race);
  instance->facts = facts;
}

static bool is_proved_outright(Arena *arena, const Facts *facts) { return verdict_of(arena, facts) == VERDICT_YES; }

// Only worth a try where the guess is all that stands between the kernel and a `yes`.
static const Facts *prove_for_any_block(const Settler *settler, const Instance *instance) {
  if (instance->shaped.origin != LAUNCH_ASSUMED || instance->first_race || instance->races_by_guess ||
      kernel_first_opaque(instance->shaped.kernel) || !is_proved_outright(settler->arena, instance->facts))
    return NULL;
  const Kernel *kernel = shape_any_block(settler->arena, settler->launch, &instance->shaped);
  const Facts *facts =
      kernel ? cache_facts(settler->arena, kernel, DEPTH_RACES, settler->compilation->all->options) : NULL;
  return facts && is_proved_outright(settler->arena, facts) ? facts : NULL;
}

Instance instance_settle(Arena *arena, const Compilation *compilation, const Launch *launch) {
  const AnalysisOptions *options = compilation->all->options;
  FactsDepth depth = options->skip_proofs ? DEPTH_FAST : options->skip_uniqueness ? DEPTH_FINDINGS : DEPTH_ALL;
  Settler settler = {arena, compilation, launch, depth};
  ShapedKernel first = first_shape(&settler);
  if (options->probe)
    return (Instance){.shaped = probed_shape(&settler, first, options->probe->block), .facts = ARENA_NEW(arena, Facts)};
  Instance instance = settle_shape(&settler, first_possible(&settler, first));
  if (instance.shaped.kernel->cluster_is_guessed && has_alarm(&instance)) confirm_with_cluster(&settler, &instance);
  if (launch->previous && depth != DEPTH_FAST) add_early_race(&settler, &instance);
  if (function_is_guessed(launch->kernel) && has_alarm(&instance)) confirm_with_variants(&settler, &instance);
  if (!launch->kernel->is_tile_program)
    instance.of_any_block = prove_for_any_block(&settler, &instance);
  else if (depth != DEPTH_FAST && !instance.races_by_guess && !kernel_first_opaque(instance.shaped.kernel) &&
           is_proved_outright(arena, instance.facts))
    instance.unguessed = prove_unguessed(compilation, launch, instance.shaped.shape);
  return instance;
}
