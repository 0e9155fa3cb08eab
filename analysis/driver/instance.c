#include "analysis/driver/instance.h"

#include "analysis/driver/answer.h"
#include "analysis/driver/cache.h"
#include "analysis/driver/shape.h"
#include "analysis/ir/print.h"
#include "analysis/rules/rule.h"

#include <string.h>

// Work is counted in the nodes that flattening gets through in the same time.
enum { STEPS_PER_EFFECT = 1000, PROOF_STEPS_PER_NODE = 8 };

typedef struct {
  Arena *arena, *scratch;
  const AnalysisOptions *options;
  const Launch *launch;
  ShapedKernel shaped;
} Instance;

static const Facts *facts_of(const Instance *instance, const Kernel *kernel, FactsDepth depth) {
  return cache_facts(instance->scratch, kernel, depth, instance->options);
}

static bool has_fault(const Kernel *kernel, const Facts *facts, FaultKind kind, Span span) {
  VEC_EACH (fault, facts->faults) {
    bool here = span_equals(kernel_site(kernel, fault->instruction)->span, span) ||
                (fault->other && span_equals(kernel_site(kernel, fault->other)->span, span));
    if (fault->kind == kind && !fault->condition && here) return true;
  }
  return false;
}

static bool is_alarm(const Fault *fault) { return !fault->condition && fault->kind != FAULT_SAME_VALUE_WRITE; }

static bool has_alarm(const Facts *facts) {
  VEC_EACH (fault, facts->faults) {
    if (is_alarm(fault)) return true;
  }
  return false;
}

// Keeps as certain only the faults that the other shape has too.
static void sift_faults(const Kernel *kernel, Facts *facts, const Kernel *other, const Facts *others) {
  bool has_race = false;
  VEC_EACH (fault, facts->faults) {
    if (is_alarm(fault) && !has_fault(other, others, fault->kind, kernel_site(kernel, fault->instruction)->span))
      fault->condition = "the block has another shape";
    has_race |= fault->kind == FAULT_RACE && is_alarm(fault);
  }
  if (facts->race_free != VERDICT_NO || has_race) return;
  facts->race_free = VERDICT_UNKNOWN;
  facts->unknown = "it races under the guessed block, but not under every other; state the block's shape";
}

// The host's checks may rule out the block that was guessed.
static const Facts *facts_under_possible_guess(Instance *instance, FactsDepth depth) {
  const Facts *facts = facts_of(instance, instance->shaped.kernel, depth);
  ShapedKernel other;
  for (uint32_t index = 0; facts->is_impossible && instance->shaped.is_guessed &&
                           shape_alternative(instance->scratch, instance->launch, &instance->shaped, index, &other);
       index++) {
    const Facts *others = other.kernel ? facts_of(instance, other.kernel, depth) : facts;
    if (others->is_impossible) continue;
    instance->shaped = other;
    return others;
  }
  return facts;
}

// An error must not rest on a guess. A shape under which the kernel has no fault is a better guess; failing that, a
// fault counts only if every ordinary shape has it.
static const Facts *facts_under_best_guess(Instance *instance) {
  FactsDepth depth = instance->options->skip_proofs       ? DEPTH_FAST
                     : instance->options->skip_uniqueness ? DEPTH_FINDINGS
                                                          : DEPTH_ALL;
  const Facts *facts = facts_under_possible_guess(instance, depth);
  if (!(instance->shaped.is_guessed || instance->shaped.shape.lanes_guessed) || !has_alarm(facts)) return facts;
  Facts *sifted = arena_copy(instance->scratch, facts, 1, sizeof *facts);
  sifted->faults.items = arena_copy(instance->scratch, facts->faults.items, facts->faults.count, sizeof(Fault));
  ShapedKernel other;
  for (uint32_t index = 0; shape_alternative(instance->scratch, instance->launch, &instance->shaped, index, &other);
       index++) {
    const Facts *others = other.kernel ? facts_of(instance, other.kernel, DEPTH_FAULTS) : NULL;
    if (!others || others->is_impossible) continue;
    if (!has_alarm(others)) {
      instance->shaped = other;
      return facts_of(instance, other.kernel, depth);
    }
    sift_faults(instance->shaped.kernel, sifted, other.kernel, others);
  }
  return sifted;
}

static const char *copy_text(Arena *arena, const char *text) { return text ? arena_strdup(arena, text) : NULL; }

static StringList copy_texts(Arena *arena, StringList texts) {
  StringList copy = {0};
  VEC_EACH (text, texts) VEC_PUSH(arena, copy, arena_strdup(arena, *text));
  return copy;
}

static AccessReport describe_access(Arena *arena, const Kernel *kernel, const AccessFacts *facts) {
  const Site *site = kernel_site(kernel, facts->instruction);
  const Object *object = kernel_object(kernel, facts->instruction);
  AccessReport access = facts->report;
  access.span = site->span;
  access.declaration = object->span;
  access.via = calls_outermost_first(arena, site->via);
  access.text = span_text(arena, site->span);
  access.base = copy_text(arena, object->name);
  access.space = object->space;
  if (!graph_is_constant(&kernel->graph, object->size, &access.base_bytes)) access.base_bytes = 0;
  access.kind = site->kind;
  access.size = site->size;
  access.stride.text = copy_text(arena, access.stride.text);
  access.formula = copy_text(arena, access.formula);
  access.index = explanation_copy(arena, access.index);
  access.suggestion = copy_text(arena, access.suggestion);
  access.unknown = copy_text(arena, access.unknown);
  access.assumes = copy_texts(arena, access.assumes);
  return access;
}

static void describe_launch(const Instance *instance, KernelReport *report) {
  const Kernel *kernel = instance->shaped.kernel;
  const Function *function = instance->launch->kernel;
  Arena *arena = instance->arena;
  report->identity = hash_mix(kernel_hash(kernel), hash_string(span_start(function->span).line, report->instance));
  report->identity = hash_bytes(report->identity, function->span.file->path, strlen(function->span.file->path));
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = 0;
    report->block[axis] = kernel->block[axis];
    if (!kernel->grid_assumed[axis] && graph_is_constant(&kernel->graph, kernel->grid[axis], &blocks))
      report->grid[axis] = (uint32_t)blocks;
  }
  VEC_EACH (object, kernel->objects) {
    int64_t size = 0;
    if (object->space == SPACE_SHARED && !object->is_dynamic && graph_is_constant(&kernel->graph, object->size, &size))
      report->shared_bytes += size;
  }
  if (report->launch == LAUNCH_ASSUMED)
    VEC_PUSH(arena, report->assumes,
             arena_printf(arena, "the block is %u×%u×%u", kernel->block[0], kernel->block[1], kernel->block[2]));
  if (instance->shaped.shape.lanes_guessed)
    VEC_PUSH(arena, report->assumes, arena_printf(arena, "a sub-group has %u lanes", kernel->target->lanes));
  VEC_EACH (macro, function->undefined_macros) VEC_PUSH(arena, report->assumes, arena_strdup(arena, *macro));
  VEC_EACH (guess, function->cost_guesses) VEC_PUSH(arena, report->assumes, arena_strdup(arena, *guess));
  VEC_EACH (guess, function->guesses) VEC_PUSH(arena, report->assumes, arena_strdup(arena, *guess));
}

static void describe_verdict(const Instance *instance, const Facts *facts, KernelReport *report) {
  const Kernel *kernel = instance->shaped.kernel;
  Arena *arena = instance->arena;
  ValueId gap = kernel_first_opaque(kernel) ? kernel_first_opaque(kernel) : kernel_certain_trap(kernel);
  report->complete = !gap;
  report->never_works = facts->is_impossible || (gap && !kernel_first_opaque(kernel));
  report->race_free = gap && facts->race_free != VERDICT_NO ? VERDICT_UNKNOWN : facts->race_free;

  const Function *function = instance->launch->kernel;
  if (report->race_free == VERDICT_YES &&
      (function->guesses.count || function->rests_on_defaults || instance->shaped.is_guessed))
    report->race_free = VERDICT_CONDITIONAL;
  // A loop's guesses may put different elements in one place.
  bool is_doubted = report->race_free == VERDICT_NO && function->is_parallel_loop && function->guesses.count;
  if (is_doubted) report->race_free = VERDICT_UNKNOWN;
  VEC_EACH (assumption, facts->assumes) string_list_add(arena, &report->assumes, arena_strdup(arena, *assumption));
  report->unknown =
      is_doubted ? "it races under what it assumes, which is partly a guess" : copy_text(arena, facts->unknown);
  for (int i = 0; i < 2 && facts->unknown && facts->undecided[i]; i++)
    report->unknown = arena_printf(arena, "%s%s%s", report->unknown, i ? " and " : ", at ",
                                   place_text(arena, kernel_site(kernel, facts->undecided[i])->span));
  if (gap)
    report->unknown = arena_printf(arena, "%s, at %s", kernel_site(kernel, gap)->reason,
                                   place_text(arena, kernel_site(kernel, gap)->span));
}

// The proofs may have led to another guess at the block than the first, and a probe runs none.
static void take_probed_guess(Instance *instance) {
  const uint32_t *wanted = instance->options->probe->block;
  ShapedKernel other = instance->shaped;
  for (uint32_t index = 0; instance->shaped.is_guessed && wanted[0]; index++) {
    if (other.kernel && memcmp(other.kernel->block, wanted, sizeof other.kernel->block) == 0) {
      instance->shaped = other;
      return;
    }
    if (!shape_alternative(instance->scratch, instance->launch, &instance->shaped, index, &other)) return;
  }
}

static void answer_probe(const Instance *instance, KernelReport *report) {
  const Probe *probe = instance->options->probe;
  const Kernel *kernel = instance->shaped.kernel;
  if (!kernel_is_probed(kernel, probe)) return;
  if (probe->kind == PROBE_VALUE) {
    answer_values(instance->arena, kernel, report);
    return;
  }
  const Facts *facts = facts_of(instance, kernel, DEPTH_FAST);
  VEC_EACH (access, facts->accesses)
    VEC_PUSH(instance->arena, report->accesses, describe_access(instance->arena, kernel, access));
  answer_requests(instance->arena, kernel, facts, probe, report);
}

static void describe_facts(const Instance *instance, const Facts *facts, KernelReport *report) {
  Arena *arena = instance->arena;
  const Kernel *kernel = instance->shaped.kernel;
  VEC_EACH (access, facts->accesses) VEC_PUSH(arena, report->accesses, describe_access(arena, kernel, access));
  VEC_EACH (buffer, facts->buffers) {
    // Code that is not followed may make more accesses, so only a collision stands.
    Verdict unique = report->complete || buffer->unique == VERDICT_NO ? buffer->unique : VERDICT_UNKNOWN;
    VEC_PUSH(arena, report->buffers,
             (BufferReport){copy_text(arena, kernel->objects.items[buffer->object].name), unique});
  }
  rules_run(&(RuleContext){arena, kernel, facts, report, instance->launch->kernel->guesses.count > 0,
                           instance->shaped.is_guessed && instance->shaped.shape.lanes_guessed,
                           instance->launch->kernel->is_parallel_loop});
}

static const char *ir_text(const Instance *instance) {
  Text text = {.arena = instance->arena};
  function_print(&text, instance->launch->kernel);
  kernel_print(&text, instance->shaped.kernel);
  return text.bytes;
}

KernelReport instance_analyse(Arena *arena, const Launch *launch, Shape base, const AnalysisOptions *options,
                              uint64_t *steps) {
  Function *function = launch->kernel;
  Instance instance = {.arena = arena, .scratch = arena_create(), .options = options, .launch = launch};
  LaunchOverride override = {0};
  if (options->override)
    options->override(options->context, function->name, function->span, instance.scratch, &override);
  function_body(function);
  if (function->required_lanes && function->required_lanes <= MAX_LANES) {
    base.target = target_with_lanes(arena, base.target, function->required_lanes);
    base.lanes_guessed = false;
  }
  instance.shaped = shape_kernel(instance.scratch, launch, &override, base);
  if (options->probe) take_probed_guess(&instance);
  const Facts *facts = options->probe ? ARENA_NEW(instance.scratch, Facts) : facts_under_best_guess(&instance);
  const Kernel *kernel = instance.shaped.kernel;
  *steps += kernel->steps + (uint64_t)kernel->effects.count * STEPS_PER_EFFECT;
  *steps += facts->steps / PROOF_STEPS_PER_NODE;

  KernelReport report = {.name = arena_strdup(arena, function->name),
                         .instance = arena_strdup(arena, function->instance ? function->instance : function->name),
                         .span = function->span,
                         .launch_span = launch->span,
                         .launch = instance.shaped.origin,
                         .target = target_with_lanes(arena, base.target, kernel->target->lanes)};
  if (options->dumps_ir) report.ir = ir_text(&instance);
  describe_launch(&instance, &report);
  describe_verdict(&instance, facts, &report);
  if (options->probe)
    answer_probe(&instance, &report);
  else
    describe_facts(&instance, facts, &report);
  arena_destroy(instance.scratch);
  return report;
}
