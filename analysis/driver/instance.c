#include "analysis/driver/instance.h"

#include "analysis/driver/answer.h"
#include "analysis/driver/cache.h"
#include "analysis/driver/guesses.h"
#include "analysis/driver/launch_limits.h"
#include "analysis/driver/selection.h"
#include "analysis/ir/print.h"
#include "analysis/rules/rule.h"

// Work is counted in the nodes that flattening gets through in the same time.
enum { STEPS_PER_EFFECT = 1000, PROOF_STEPS_PER_NODE = 8 };

#define ANY_BLOCK "races are ruled out for any block that is 1 along the axes that the kernel never reads"
#define UNGUESSED "races are ruled out for all tile lengths, strides, options and warps that the host's code allows"

typedef struct {
  Arena *arena, *scratch;
  const Compilation *compilation;
  const Function *function;
  Instance instance;
  const Kernel *kernel;
  KernelReport *report;
  AssumptionList of_missing_headers;
  LaunchFault launch_fault;
  Obligation code_run;  // what was analysed is what runs: it is proved under the guesses
  Obligation code_read; // all of it was understood
} Describer;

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
  access.element_size = object->element_size;
  access.is_dynamic = object->is_dynamic;
  access.kind = site->kind;
  access.size = site->tile ? site->tile->vector_bytes : site->size;
  access.stride.text = copy_text(arena, access.stride.text);
  access.formula = copy_text(arena, access.formula);
  access.index = explanation_copy(arena, access.index);
  access.suggestion = copy_text(arena, access.suggestion);
  access.unknown = copy_text(arena, access.unknown);
  access.assumes = copy_texts(arena, access.assumes);
  if (site->tile && site->tile->assumption) VEC_PUSH(arena, access.assumes, copy_text(arena, site->tile->assumption));
  if (site->tile) access.layout = copy_text(arena, site->tile->layout);
  if (site->tile) access.tile = tile_axes_copy(arena, site->tile->axes);
  return access;
}

static const char *block_text(Arena *arena, const Kernel *kernel) {
  return arena_printf(arena, "the block is %u×%u×%u", kernel->block[0], kernel->block[1], kernel->block[2]);
}

static void describe_launch(const Describer *self) {
  const Kernel *kernel = self->kernel;
  KernelReport *report = self->report;
  report->identity = hash_mix(kernel_hash(kernel), hash_string(span_start(report->span).line, report->instance));
  report->identity = hash_string(report->identity, report->span.file->path);
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = 0;
    report->block[axis] = kernel->block[axis];
    if (!kernel->grid_assumed[axis] && graph_is_constant(&kernel->graph, kernel->grid[axis], &blocks))
      report->grid[axis] = (uint32_t)blocks;
  }
  VEC_EACH (object, kernel->objects) {
    int64_t size = 0;
    if (object_is_static_shared(kernel, object, &size)) report->shared_bytes += size;
  }
}

static bool writes_memory(const Kernel *kernel) {
  VEC_EACH (id, kernel->effects) {
    Op op = kernel_at(kernel, *id)->op;
    if (op == OP_OPAQUE || (op == OP_ACCESS && kernel_site(kernel, *id)->kind != ACCESS_LOAD &&
                            kernel_object(kernel, *id)->space != SPACE_LOCAL))
      return true;
  }
  return false;
}

static Obligation code_that_runs(const Describer *self, bool rests_on_block) {
  Arena *scratch = self->scratch;
  const Kernel *kernel = self->kernel;
  const char *lane_order = self->compilation->program->semantics.lane_order;
  AssumptionList assumes = {0};
  if (self->report->launch == LAUNCH_ASSUMED)
    VEC_PUSH(
        scratch, assumes,
        (Assumption){.kind = rests_on_block ? ASSUMES_SHAPE : ASSUMES_FOR_COST, .text = block_text(scratch, kernel)});
  if (self->instance.shaped.shape.lanes_guessed)
    VEC_PUSH(scratch, assumes,
             (Assumption){.kind = kernel->reads_lanes ? ASSUMES_SHAPE : ASSUMES_FOR_COST,
                          .text = arena_printf(scratch, "a sub-group has %u lanes", kernel->target->lanes)});
  if (kernel->cluster_is_guessed)
    VEC_PUSH(scratch, assumes,
             (Assumption){.kind = ASSUMES_SHAPE,
                          .text = arena_printf(scratch, "a cluster is %u×%u×%u", kernel->cluster[0], kernel->cluster[1],
                                               kernel->cluster[2])});
  assumptions_extend(scratch, &assumes, self->function->assumes);
  assumptions_extend(scratch, &assumes, self->of_missing_headers);
  if (lane_order) VEC_PUSH(scratch, assumes, (Assumption){.kind = ASSUMES_FOR_COST, .text = lane_order});
  Obligation runs;
  obligation_discharge(self->arena, &runs, assumes);
  return runs;
}

static Obligation code_that_is_read(const Kernel *kernel) {
  ValueId gap = kernel_first_opaque(kernel) ? kernel_first_opaque(kernel) : kernel_certain_trap(kernel);
  return gap ? (Obligation){.reason = kernel_site(kernel, gap)->reason, .instructions = {gap}}
             : (Obligation){.state = OBLIGATION_PROVED};
}

// The first fault of this kind at the site, or anywhere for NULL, refutes the obligation.
static Obligation unless_refuted(const Describer *self, Obligation obligation, FaultKind kind, const Site *site) {
  VEC_EACH (fault, self->instance.facts->faults) {
    if (fault->kind == kind && !fault->condition && (!site || kernel_site(self->kernel, fault->instruction) == site))
      obligation = obligation_join(self->scratch, obligation, (Obligation){.state = OBLIGATION_REFUTED});
  }
  return obligation;
}

static void list_open(const Describer *self, const Obligation *obligation) {
  for (int i = 0; i < 2 && obligation->state == OBLIGATION_OPEN && obligation->instructions[i]; i++)
    VEC_PUSH(self->arena, self->report->open,
             (Related){kernel_site(self->kernel, obligation->instructions[i])->span,
                       copy_text(self->arena, obligation->reason)});
}

// What is left of a tile program's assumptions, once it is proved without them.
static AssumptionList for_cost_alone(Arena *arena, AssumptionList assumes) {
  AssumptionList left = {0};
  VEC_EACH (each, assumes) {
    if (each->kind != ASSUMES_ORDER) VEC_PUSH(arena, left, (Assumption){.kind = ASSUMES_FOR_COST, .text = each->text});
  }
  VEC_PUSH(arena, left, (Assumption){.kind = ASSUMES_STANDING, .text = UNGUESSED});
  return left;
}

// The result names places and no instructions, and borrows nothing, so that it outlives the flattened kernel.
static Obligation race_freedom(const Describer *self) {
  Arena *arena = self->arena;
  const Facts *any_block = self->instance.of_any_block, *unguessed = self->instance.unguessed;
  const Facts *facts = any_block ? any_block : unguessed ? unguessed : self->instance.facts;
  list_open(self, &self->code_read);
  VEC_EACH (obligation, facts->obligations) list_open(self, obligation);
  // Threads that write nothing, whatever their ids, cannot race in any block.
  Obligation all =
      code_that_runs(self, !any_block && (self->instance.shaped.is_guessed || writes_memory(self->kernel)));
  if (any_block) VEC_PUSH(self->arena, all.assumes, (Assumption){.kind = ASSUMES_STANDING, .text = ANY_BLOCK});
  if (unguessed) all.assumes = for_cost_alone(self->scratch, all.assumes);
  all = obligation_join(self->scratch, all, self->code_read);
  if (self->instance.races_by_guess)
    all = obligation_join(self->scratch, all,
                          (Obligation){.reason = "it races under what was guessed, but perhaps not under what runs; "
                                                 "launch it, or state its block"});
  all = obligation_join(self->scratch, all, obligations_join(self->scratch, facts->obligations));
  all = unless_refuted(self, all, FAULT_RACE, NULL);
  Obligation lasting;
  obligation_discharge(arena, &lasting, all.assumes);
  lasting.state = all.state;
  lasting.reason = copy_text(arena, all.state == OBLIGATION_REFUTED ? self->code_read.reason : all.reason);
  const ValueId *places = all.state == OBLIGATION_REFUTED ? self->code_read.instructions : all.instructions;
  for (int i = 0; i < 2 && lasting.reason && places[i]; i++)
    lasting.reason = arena_printf(arena, "%s%s%s", lasting.reason, i ? " and " : ", at ",
                                  place_text(arena, kernel_site(self->kernel, places[i])->span));
  return lasting;
}

void report_race_verdict(Arena *arena, KernelReport *report, Obligation races) {
  report->race_free = obligation_verdict(races);
  report->unknown = races.reason;
  VEC_EACH (assumption, races.assumes) {
    // A condition says nothing unless the rest of the proof went through.
    bool is_of_proof = assumption->kind >= ASSUMES_CONDITION && assumption->kind <= ASSUMES_DATA;
    if (is_of_proof && races.state != OBLIGATION_PROVED) continue;
    string_list_add(arena, &report->assumes, assumption->text);
    if (assumption_is_conditional(assumption)) string_list_add(arena, &report->conditions, assumption->text);
  }
}

// The verdict on a claim about some accesses. `assumes` gets what makes it conditional, unless it is NULL.
static Verdict verdict_on(const Describer *self, Obligation claim, StringList *assumes) {
  claim = obligation_join(self->scratch, claim, self->code_run);
  VEC_EACH (assumption, claim.assumes) {
    if (assumes && claim.state == OBLIGATION_PROVED && assumption_is_conditional(assumption))
      string_list_add(self->arena, assumes, copy_text(self->arena, assumption->text));
  }
  return obligation_verdict(claim);
}

static void describe_facts(const Describer *self) {
  Arena *arena = self->arena;
  const Kernel *kernel = self->kernel;
  const Facts *facts = self->instance.facts;
  // A backward goto or a recursion that is not followed may run an access again, at another address.
  Obligation runs_as_read = self->code_read;
  if (!self->report->complete)
    obligation_discharge(
        self->scratch, &runs_as_read,
        (AssumptionList){&(Assumption){ASSUMES_DEFAULT, "the code that is not analysed does not run it again", NULL}, 1,
                         1});
  VEC_EACH (each, facts->accesses) {
    AccessReport access = describe_access(arena, kernel, each);
    Obligation in_bounds =
        unless_refuted(self, each->in_bounds, FAULT_OUT_OF_BOUNDS, kernel_site(kernel, each->instruction));
    access.in_bounds = verdict_on(self, obligation_join(self->scratch, in_bounds, runs_as_read), NULL);
    access.unique = access.space == SPACE_LOCAL
                        ? obligation_verdict(each->unique)
                        : verdict_on(self, obligation_join(self->scratch, each->unique, runs_as_read), &access.assumes);
    if (!access.unknown) access.unknown = copy_text(arena, each->unique.reason);
    VEC_PUSH(arena, self->report->accesses, access);
  }
  VEC_EACH (buffer, facts->buffers)
    VEC_PUSH(arena, self->report->buffers,
             (BufferReport){copy_text(arena, kernel->objects.items[buffer->object].name),
                            verdict_on(self, obligation_join(self->scratch, buffer->unique, self->code_read), NULL)});
}

// A bad launch is an instance of its own, so that neither a good one nor its never working hides it.
static void check_launch(Describer *self, const Launch *launch) {
  KernelReport *report = self->report;
  self->launch_fault = launch_fault(self->scratch, self->compilation, launch, &self->instance, report->shared_bytes);
  if (!self->launch_fault.kind) return;
  report->identity = hash_string(hash_mix(report->identity, span_start(launch->span).line), launch->span.file->path);
  report->never_works = false;
}

static void describe_waits(const Describer *self) {
  VEC_EACH (each, self->instance.facts->waits) {
    const Site *wait = kernel_site(self->kernel, each->wait), *source = kernel_site(self->kernel, each->source);
    SpanList calls = calls_outermost_first(self->scratch, wait->via);
    const char *what = source->queue >= QUEUE_MATRIX ? "the matrix product"
                       : source->queue               ? "the copy"
                                                     : "the arrival";
    VEC_PUSH(self->arena, self->report->waits,
             (WaitReport){calls.count ? calls.items[0] : wait->span, {telling_span(source), what}});
  }
}

static void run_rules(const Describer *self) {
  const Instance *instance = &self->instance;
  RuleContext context = {.arena = self->arena,
                         .kernel = self->kernel,
                         .facts = instance->facts,
                         .report = self->report,
                         .launch_fault = &self->launch_fault,
                         .guessed_instance = function_is_guessed(self->function),
                         .shape_is_open = instance->shaped.is_guessed && instance->shaped.shape.lanes_guessed,
                         .is_parallel_loop = self->function->is_parallel_loop,
                         .missing_header = self->compilation->program->missing_header};
  rules_run(&context);
  if (!instance->first_race) return;
  // The race that the choice of shape did away with stays in sight, as a note.
  Fault race = *instance->first_race;
  race.condition = memcmp(self->kernel->block, instance->first_kernel->block, sizeof self->kernel->block) != 0
                       ? block_text(self->scratch, self->kernel)
                       : arena_printf(self->scratch, "a sub-group has %u lanes", self->kernel->target->lanes);
  race.assertion = NULL;
  context.kernel = instance->first_kernel;
  rule_needs_assumption.check_fault(&context, &race);
}

static void answer_probe(const Describer *self) {
  const AnalysisOptions *options = self->compilation->all->options;
  const Kernel *kernel = self->kernel;
  if (!kernel_is_probed(kernel, options->probe)) return;
  if (options->probe->kind == PROBE_VALUE) {
    answer_values(self->arena, kernel, self->report);
    return;
  }
  const Facts *facts = cache_facts(self->scratch, kernel, DEPTH_FAST, options);
  VEC_EACH (access, facts->accesses)
    VEC_PUSH(self->arena, self->report->accesses, describe_access(self->arena, kernel, access));
  answer_requests(self->arena, kernel, facts, options->probe, self->report);
}

static const char *ir_text(const Describer *self) {
  Text text = {.arena = self->arena};
  function_print(&text, self->function);
  kernel_print(&text, self->kernel);
  return text.bytes;
}

InstanceReport instance_analyse(Arena *arena, const Compilation *compilation, const Launch *launch) {
  const AnalysisOptions *options = compilation->all->options;
  const Function *function = launch->kernel;
  Describer self = {.arena = arena, .scratch = arena_create(), .compilation = compilation, .function = function};
  self.instance = instance_settle(self.scratch, compilation, launch);
  const Kernel *kernel = self.kernel = self.instance.shaped.kernel;
  InstanceReport result = {
      .report = {.name = arena_strdup(arena, function->name),
                 .instance = arena_strdup(arena, function->instance ? function->instance : function->name),
                 .is_guessed = function->instance && assumptions_have(function->assumes, ASSUMES_TEMPLATE),
                 .span = function->span,
                 .launch_span = launch->span,
                 .launch = self.instance.shaped.origin,
                 .target = target_with_lanes(arena, compilation->base.target, kernel->target->lanes)},
      .steps = kernel->steps + (uint64_t)kernel->effects.count * STEPS_PER_EFFECT +
               self.instance.facts->steps / PROOF_STEPS_PER_NODE,
      .writes = writes_memory(kernel)};
  KernelReport *report = self.report = &result.report;
  self.of_missing_headers = assumed_of_missing_headers(self.scratch, compilation->program, launch->kernel);
  self.code_run = code_that_runs(&self, true);
  self.code_read = code_that_is_read(kernel);
  report->complete = self.code_read.state == OBLIGATION_PROVED;
  report->never_works = self.instance.facts->is_impossible || (!report->complete && !kernel_first_opaque(kernel));
  if (options->dumps_ir) report->ir = ir_text(&self);
  describe_launch(&self);
  result.races = race_freedom(&self);
  if (options->probe) {
    answer_probe(&self);
  } else {
    check_launch(&self, launch);
    describe_facts(&self);
    describe_waits(&self);
    run_rules(&self);
  }
  arena_destroy(self.scratch);
  return result;
}
