// `kernel[grid](...)`, through the decorators that add to its arguments. Any configuration of an autotuner may win, so
// each is a launch of its own.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>

enum { MAX_INSTANCES = 64, MAX_DECORATORS = 8, MAX_CONFIGURATIONS = 1024, DEFAULT_WARPS = 4, MAX_WARPS = 32 };

typedef struct {
  bool is_autotuner, prunes;
  Value values; // a list of configurations, or a dictionary of functions
} Decorator;

typedef struct {
  const Closure *kernel;
  VEC(const Decorator *) decorators; // the outermost first
  Value unspecialized, grid;
} Launcher;

static Value make_decorator(Evaluator *self, Call *call) {
  bool is_autotuner = py_is_called(call, "autotune");
  Decorator decorator = {is_autotuner, py_is_given(py_keyword(call, "prune_configs_by")),
                         py_argument(call, 0, is_autotuner ? "configs" : "values")};
  return (Value){.kind = VALUE_DECORATOR, .foreign = arena_copy(self->arena, &decorator, 1, sizeof decorator)};
}

// A configuration is the keywords that it adds.
static Value make_configuration(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, "kwargs"), warps = py_argument(call, 1, "num_warps");
  Value made = py_items(self, VALUE_DICTIONARY, (ValueVector){0});
  if (given.kind != VALUE_DICTIONARY || call->is_open) return PY_ABSENT;
  for (uint32_t i = 0; i < given.items->keys.count; i++)
    py_set_item(self, made, given.items->keys.items[i], given.items->values.items[i]);
  py_set_item(self, made, py_string("num_warps"), warps.kind ? warps : py_integer(self, DEFAULT_WARPS));
  if (py_is_given(py_keyword(call, "pre_hook")))
    py_set_item(self, made, py_string("pre_hook"), py_keyword(call, "pre_hook"));
  return made;
}

static Value written_keyword(Evaluator *self, const Closure *kernel, const Phrase *call, const char *name) {
  PHRASE_EACH (argument, phrase_field(call, "arguments")) {
    if (phrase_says(phrase_field(argument, "name"), name))
      return py_evaluate_outside(self, kernel->names, phrase_field(argument, "value"));
  }
  return PY_ABSENT;
}

// A project's own decorator that takes `configs` is taken to be an autotuner, which may not try them all.
static void read_decorators(Evaluator *self, Launcher *launcher) {
  const Closure *kernel = launcher->kernel;
  PHRASE_EACH (decorator, kernel->definition->parent) {
    const Phrase *call = phrase_is(decorator, "decorator") ? phrase_first(decorator) : NULL;
    if (!phrase_is(call, "call")) continue;
    if (!launcher->unspecialized.kind)
      launcher->unspecialized = written_keyword(self, kernel, call, "do_not_specialize");
    Value value = py_evaluate_outside(self, kernel->names, call);
    Decorator own = {true, true,
                     value.kind == VALUE_DECORATOR ? PY_ABSENT : written_keyword(self, kernel, call, "configs")};
    if (value.kind == VALUE_DECORATOR || own.values.kind)
      VEC_PUSH(self->arena, launcher->decorators,
               own.values.kind ? arena_copy(self->arena, &own, 1, sizeof own) : value.foreign);
  }
}

Value tr_launcher(Evaluator *self, Value kernel, Value grid) {
  Launcher launcher = {0};
  if (kernel.kind == VALUE_LAUNCHER)
    launcher = *(const Launcher *)kernel.foreign;
  else if (kernel.kind == VALUE_FUNCTION && kernel.closure->role == ROLE_KERNEL)
    launcher.kernel = kernel.closure;
  else
    return PY_ABSENT;
  if (kernel.kind == VALUE_FUNCTION && launcher.kernel->definition->span.file == self->root)
    read_decorators(self, &launcher);
  launcher.grid = grid;
  return (Value){.kind = VALUE_LAUNCHER, .foreign = arena_copy(self->arena, &launcher, 1, sizeof launcher)};
}

Value tr_decorate(Evaluator *self, Value decorator, Value kernel) {
  Value decorated = tr_launcher(self, kernel, PY_ABSENT);
  if (!decorated.kind) return py_unknown(self);
  Launcher *launcher = decorated.foreign, inner = *launcher;
  memset(&launcher->decorators, 0, sizeof launcher->decorators);
  VEC_PUSH(self->arena, launcher->decorators, decorator.foreign);
  VEC_EACH (each, inner.decorators) VEC_PUSH(self->arena, launcher->decorators, *each);
  return decorated;
}

// One launch on its way through the decorators.
typedef struct {
  const Launcher *launcher;
  Span span;
  PassedVector passed;
  Value warps, hook;
  const Guess *doubt; // whether this launch happens as it stands
} Pending;

// A keyword that names no parameter is an option of the launch.
static void set_keyword(Pending *pending, Value key, Value value) {
  if (key.kind != VALUE_STRING) return;
  if (strcmp(key.text, "num_warps") == 0) pending->warps = value;
  if (strcmp(key.text, "pre_hook") == 0) pending->hook = value;
  VEC_EACH (passed, pending->passed) {
    if (strcmp(passed->name, key.text) == 0) passed->value = value;
  }
}

static Value call_with_arguments(Evaluator *self, Value function, const Pending *pending) {
  Value named = py_items(self, VALUE_DICTIONARY, (ValueVector){0});
  VEC_EACH (passed, pending->passed) {
    VEC_PUSH(self->arena, named.items->keys, py_string(passed->name));
    VEC_PUSH(self->arena, named.items->values, passed->value);
  }
  if (function.kind != VALUE_FUNCTION) return py_unknown(self);
  return py_call(self, function, &(Call){.span = self->here, .arguments = {&named, 1, 1}});
}

static void read_grid(Evaluator *self, const Pending *pending, TileLaunch *launch) {
  Value grid = pending->launcher->grid;
  if (grid.kind == VALUE_FUNCTION) grid = call_with_arguments(self, grid, pending);
  if (grid.kind != VALUE_LIST || grid.items->values.count > 3) return;
  for (uint32_t axis = 0; axis < 3; axis++) {
    Value size = axis < grid.items->values.count ? grid.items->values.items[axis] : py_integer(self, 1);
    if (size.kind != VALUE_NUMBER && size.kind != VALUE_UNKNOWN) continue;
    launch->grid[axis] = py_number(self, size);
    launch->grid[axis].guess = size.guess ? size.guess : grid.items->guess;
  }
}

static const char *instance_name(Evaluator *self, const Function *function, KernelArguments arguments) {
  Text text = {.arena = self->arena};
  VEC_EACH (each, arguments) {
    int64_t integer = 0;
    Value value = (*each)->guess.kind ? (*each)->guess : (*each)->value;
    if (!(*each)->is_constexpr || !py_is_integer(value, &integer)) continue;
    text_printf(&text, "%s%s=", text.length ? ", " : "", (*each)->name);
    if (value.code->type == SCALAR_BOOL)
      text_add(&text, integer ? "True" : "False");
    else
      text_printf(&text, "%" PRId64, integer);
  }
  return text.length ? arena_printf(self->arena, "%s(%s)", function->name, text.bytes) : function->name;
}

static void note_skipped(Evaluator *self, const Phrase *definition) {
  VEC_EACH (function, triton(self)->functions) {
    if ((*function)->span.begin >= definition->span.begin && (*function)->span.begin < definition->span.end)
      (*function)->unread_instances =
          arena_printf(self->arena, "its launches past the first %d that differ are past the limit", MAX_INSTANCES);
  }
}

// False if the same launch has been seen, or too many have.
static bool is_new(Evaluator *self, const Closure *kernel, const TileLaunch *launch) {
  Triton *state = triton(self);
  uint64_t definition = map_key(kernel->definition), key = hash_mix(tr_launch_hash(self, launch), definition);
  if (!py_may_guess(self)) key = hash_mix(key, self->frame->route);
  if (map_get(&state->launches, key)) return false;
  uint32_t count = map_get_number(&state->launch_counts, definition) + 1;
  map_put(self->arena, &state->launches, key, kernel);
  map_put_number(self->arena, &state->launch_counts, definition, count);
  map_put_number(self->arena, &self->instance_counts, definition, count);
  if (count == MAX_INSTANCES + 1) note_skipped(self, kernel->definition);
  return count <= MAX_INSTANCES;
}

// The launch may itself be in a branch, but the hook surely runs before it.
static void run_hook(Evaluator *self, const Pending *pending) {
  uint32_t undecided = self->undecided, changes = self->changes.count;
  self->undecided = 0;
  call_with_arguments(self, pending->hook, pending);
  self->undecided = undecided;
  self->changes.count = changes;
}

static void compile_launch(Evaluator *self, Pending *pending) {
  const Closure *kernel = pending->launcher->kernel;
  int64_t warps = DEFAULT_WARPS, lanes = self->options->target->lanes;
  bool has_warps = py_is_integer(pending->warps, &warps) && warps > 0 && warps <= MAX_WARPS && is_power_of_two(warps) &&
                   warps * lanes <= MAX_BLOCK_THREADS;
  if (pending->hook.kind) run_hook(self, pending);
  TileLaunch launch = {pending->span,
                       .arguments = tr_kernel_arguments(self, pending->passed, pending->launcher->unspecialized),
                       .threads = (uint32_t)((has_warps ? warps : DEFAULT_WARPS) * lanes)};
  read_grid(self, pending, &launch);
  bool is_shared = py_may_guess(self) || tr_share_alternatives(self, launch.arguments);
  if (!is_new(self, kernel, &launch)) return;
  Function *function = tr_compile(self, kernel, pending->passed, &launch);
  function->instance = instance_name(self, function, launch.arguments);
  function->is_block_assumed = !has_warps || (pending->warps.guess && pending->warps.guess->is_firm);
  function->route = hash_mix(self->frame->route, pending->span.begin);
  if (self->path_guess && (self->path_guess->is_firm || !py_may_guess(self)))
    tr_assume_guess(self, function, self->path_guess);
  // A launch that may not happen, or that gets unknowns for what it unpacks, can still be proved.
  if (py_may_guess(self)) tr_assume_guess(self, function, pending->doubt);
  if (!is_shared) tr_assume_guess(self, function, py_guess(self, true, "its tensors do not overlap"));
  VEC_PUSH(self->arena, triton(self)->functions, function);
  tr_add_host(self, function, &launch);
}

static void apply_decorators(Evaluator *self, Pending pending, uint32_t next);

static void apply_autotuner(Evaluator *self, const Pending *pending, Value configurations, uint32_t next) {
  ValueVector all = configurations.kind == VALUE_LIST ? configurations.items->values : (ValueVector){0};
  for (uint32_t i = 0; !i || (i < all.count && i < MAX_CONFIGURATIONS && py_has_steps(self)); i++) {
    Pending own = *pending;
    const Items *items = i < all.count && all.items[i].kind == VALUE_DICTIONARY ? all.items[i].items : NULL;
    VEC_DETACH(self->arena, own.passed);
    self->steps_left -= own.passed.count;
    if (!items) own.warps = py_unknown(self);
    for (uint32_t at = 0; items && at < items->keys.count; at++)
      set_keyword(&own, items->keys.items[at], items->values.items[at]);
    apply_decorators(self, own, next + 1);
  }
}

static void apply_decorators(Evaluator *self, Pending pending, uint32_t next) {
  if (next == pending.launcher->decorators.count || next == MAX_DECORATORS) {
    compile_launch(self, &pending);
    return;
  }
  const Decorator *decorator = pending.launcher->decorators.items[next];
  if (decorator->prunes) pending.doubt = py_guess(self, true, "the autotuner does not prune this configuration");
  if (decorator->is_autotuner) {
    apply_autotuner(self, &pending, decorator->values, next);
    return;
  }
  const Items *items = decorator->values.kind == VALUE_DICTIONARY ? decorator->values.items : NULL;
  for (uint32_t i = 0; items && i < items->keys.count; i++)
    set_keyword(&pending, items->keys.items[i], call_with_arguments(self, items->values.items[i], &pending));
  apply_decorators(self, pending, next + 1);
}

void tr_launch(Evaluator *self, Value launcher, const Call *call) {
  Pending pending = {launcher.foreign, call->span, .warps = py_keyword(call, "num_warps")};
  const Closure *kernel = pending.launcher->kernel;
  if (kernel->definition->span.file != self->root) return;
  pending.passed = py_match_arguments(self, kernel, call);
  if (call->is_open && call->span.file)
    pending.doubt = py_guess(self, true, "the arguments that it unpacks change nothing");
  if (!pending.warps.kind) pending.warps = call->is_open ? py_unknown(self) : py_integer(self, DEFAULT_WARPS);
  apply_decorators(self, pending, 0);
}

const LibraryEntry tr_launch_functions[] = {
    {"triton.autotune triton.heuristics", make_decorator, false},
    {"triton.Config", make_configuration, false},
    {0},
};
