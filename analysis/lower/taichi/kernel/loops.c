// Loops: Python's and Taichi's static ones are unrolled, one at the top of a kernel is parallel, and others are serial.
#include "analysis/lower/taichi/evaluator.h"

#include "analysis/targets/target.h"

enum { MAX_PYTHON_TRIPS = 32, MAX_STATIC_TRIPS = 256, WARP_WIDE = 32 };

// One digit of a flat counter, slowest first: it adds to the index along an axis.
typedef struct {
  uint32_t axis;
  Value extent;
} Digit;

// What a loop runs over.
typedef struct {
  VEC(Digit) digits;
  ValueVector begins; // one for each axis
  Value over;
  int64_t largest_block; // 0 if any will do
} Domain;

Flow py_jump(Evaluator *self, Flow flow) {
  Jumps *jumps = self->frame->jumps;
  if (!self->kernel || !jumps || (jumps->is_static && jumps->nesting == self->kernel->nesting)) return flow;
  py_emit_leave(self, flow == FLOW_BREAK ? &jumps->loop_region : &jumps->trip_region);
  return FLOW_NEXT;
}

static Flow run_trip(Evaluator *self, const Phrase *loop, Value value) {
  Frame *frame = self->frame;
  Names *outer = frame->names;
  Mark start = self->kernel ? py_mark(self) : (Mark){0};
  if (frame->is_taichi) frame->names = py_names(self, outer);
  if (value.kind) py_bind_targets(self, phrase_field(loop, "left"), value);
  Flow flow = py_run(self, phrase_field(loop, "body"));
  py_close_region(self, frame->jumps->trip_region, start);
  frame->jumps->trip_region = NULL;
  frame->names = outer;
  return flow;
}

static Flow run_unrolled(Evaluator *self, const Phrase *loop, ValueVector values, const Guess *guess) {
  Jumps *jumps = self->frame->jumps;
  Mark start = self->kernel ? py_mark(self) : (Mark){0};
  const Guess *setting = self->setting;
  Flow flow = FLOW_NEXT;
  jumps->is_static = true;
  if (guess) self->setting = guess;
  for (uint32_t i = 0; i < values.count && (flow == FLOW_NEXT || flow == FLOW_CONTINUE); i++)
    flow = run_trip(self, loop, values.items[i]);
  self->setting = setting;
  py_close_region(self, jumps->loop_region, start);
  return flow >= FLOW_RETURN ? flow : FLOW_NEXT;
}

static Flow run_once_or_never(Evaluator *self, const void *loop, bool runs) {
  Flow flow = runs ? run_trip(self, loop, phrase_is(loop, "for_statement") ? py_unknown(self) : PY_ABSENT) : FLOW_NEXT;
  return flow >= FLOW_RETURN ? flow : FLOW_NEXT;
}

// A later trip may take branches that the first did not, so a main loop is followed again for the kernels there.
static Flow run_python_loop(Evaluator *self, const Phrase *loop) {
  Flow flow = py_run_undecided(self, run_once_or_never, loop);
  bool was_exploring = self->is_exploring;
  self->is_exploring = true;
  if (self->repeating == 1 && py_has_steps(self)) py_run_undecided(self, run_once_or_never, loop);
  self->is_exploring = was_exploring;
  return flow;
}

static bool range_domain(Evaluator *self, Value range, Domain *domain) {
  ValueVector bounds = range.items->values;
  for (uint32_t i = 0; i + 1 < bounds.count; i += 2) {
    Value ends[2];
    for (int end = 0; end < 2; end++) {
      ends[end] = py_cast_each(self, SCALAR_I32, py_number(self, bounds.items[i + end]));
      if (!self->kernel->nesting) ends[end] = py_size(self, ends[end]);
      ends[end].looseness = LOOSE_NOT;
    }
    Value extent = py_math(self, OP_SUBTRACT, ends[1], ends[0]);
    if (py_is_constant(extent)) extent = py_math(self, OP_MAX, py_size(self, extent), py_integer(self, 0));
    VEC_PUSH(self->arena, domain->begins, ends[0]);
    VEC_PUSH(self->arena, domain->digits, (Digit){i / 2, extent});
  }
  return true;
}

static void add_levels(Evaluator *self, const Level *level, const Level *leaf, Domain *domain) {
  if (level->parent) add_levels(self, level->parent, leaf, domain);
  for (uint32_t axis = 0, used = 0; axis < MAX_AXES; axis++) {
    if (level->extents[axis].kind) VEC_PUSH(self->arena, domain->digits, (Digit){used, level->extents[axis]});
    used += py_level_extent(self, leaf, (int)axis).kind != VALUE_ABSENT;
  }
  bool is_sparse = level->kind == LEVEL_POINTER || level->kind == LEVEL_MASKED;
  if (is_sparse) py_assume(self, "every cell of the sparse field is active");
}

// A loop over a field goes through it in the order of its memory, and a block stays within its last level.
static bool level_domain(Evaluator *self, const Level *level, const Array *array, Domain *domain) {
  if (!level) return false;
  if (array) array = py_whole(array);
  add_levels(self, level, level, domain);
  for (uint32_t axis = 0, axes = py_level_shape(self, level).count; axis < axes; axis++)
    VEC_PUSH(self->arena, domain->begins,
             array && axis < array->offsets.count ? array->offsets.items[axis] : py_integer(self, 0));
  while (level->word_bytes && level->parent) level = level->parent;
  if (!array || array->kind == ARRAY_FIELD) py_is_integer(py_level_cells(self, level), &domain->largest_block);
  if (array) py_rely(self, array->guess);
  if (array && array->assumption) py_assume(self, array->assumption);
  return true;
}

static const Array *first_array(const Level *level) {
  const Part *part = level->parts.count ? level->parts.items : NULL;
  return !part ? NULL : part->level ? first_array(part->level) : part->array;
}

static bool find_domain(Evaluator *self, Value over, const Phrase *target, Domain *domain) {
  domain->over = over;
  if (over.kind == VALUE_RANGE) return range_domain(self, over, domain);
  if (over.kind == VALUE_LEVEL) return level_domain(self, over.level, first_array(over.level), domain);
  if (over.kind == VALUE_NEIGHBOURS || py_is_mesh_set(over)) {
    Value count = over.kind == VALUE_NEIGHBOURS ? py_mesh_member(self, over, "size")
                                                : py_unknown_member(self, over.mystery, ".size");
    return range_domain(self, PY_ITEMS(self, VALUE_RANGE, py_integer(self, 0), count), domain);
  }
  if (over.kind != VALUE_ARRAY && over.kind != VALUE_UNKNOWN) return false;
  int dimensions = over.is_grouped ? -1 : phrase_count(target) ? (int)phrase_count(target) : 1;
  const Array *array = py_resolve_array(self, over, dimensions, false);
  return level_domain(self, py_level_of(array), array, domain);
}

static Value count_trips(Evaluator *self, const Domain *domain) {
  Value trips = py_integer(self, 1);
  int64_t count = 0;
  VEC_EACH (digit, domain->digits) trips = py_math(self, OP_MULTIPLY, trips, digit->extent);
  return py_cast(self, py_is_integer(trips, &count) && count > INT32_MAX ? SCALAR_I64 : SCALAR_I32, trips);
}

static Value target_of(Evaluator *self, const Domain *domain, ValueVector indices) {
  Value over = domain->over;
  if (!indices.count) return py_items(self, VALUE_LIST, indices);
  if (over.kind == VALUE_NEIGHBOURS) return py_mesh_neighbour(self, over, indices.items[0]);
  if (py_is_mesh_set(over)) return py_mesh_element(self, over, indices.items[0]);
  if (over.is_grouped) return py_tensor(self, indices, 0);
  return indices.count == 1 ? indices.items[0] : py_items(self, VALUE_LIST, indices);
}

static void note_long_indices(Evaluator *self, const Domain *domain, ValueVector indices) {
  for (uint32_t axis = 0; axis < indices.count; axis++) {
    int64_t extent = WARP_WIDE;
    VEC_EACH (digit, domain->digits) {
      if (digit->axis == axis && domain->over.kind == VALUE_RANGE) py_is_integer(digit->extent, &extent);
    }
    if (extent >= WARP_WIDE)
      map_put(self->arena, &self->kernel->long_indices, map_key(indices.items[axis].code), domain);
  }
}

static Value indices_at(Evaluator *self, const Domain *domain, Value counter) {
  bool is_iteration = counter.code == self->kernel->iteration.code;
  ValueVector indices = {0};
  Value scales[MAX_AXES];
  VEC_EACH (begin, domain->begins) {
    scales[indices.count] = py_integer(self, 1);
    VEC_PUSH(self->arena, indices, py_cast(self, SCALAR_I32, *begin));
  }
  for (uint32_t i = domain->digits.count; i-- > 0;) {
    const Digit *digit = &domain->digits.items[i];
    Value value = py_cast(self, SCALAR_I32, i ? py_math(self, OP_MODULO, counter, digit->extent) : counter);
    indices.items[digit->axis] =
        py_math(self, OP_ADD, indices.items[digit->axis], py_math(self, OP_MULTIPLY, value, scales[digit->axis]));
    // The proofs do not find this from a counter below a product.
    if (!i && domain->digits.count > 1 && self->kernel->nesting && !py_is_constant(count_trips(self, domain)))
      py_emit_assumption(self, py_math(self, OP_LESS, value, digit->extent), self->here);
    if (!i) break;
    scales[digit->axis] = py_math(self, OP_MULTIPLY, scales[digit->axis], digit->extent);
    counter = py_math(self, OP_FLOOR_DIVIDE, counter, digit->extent);
  }
  if (is_iteration) note_long_indices(self, domain, indices);
  return target_of(self, domain, indices);
}

static uint32_t block_size(Evaluator *self, const Domain *domain, Value configured) {
  int64_t size = configured.kind ? py_settle(self, configured, self->default_block) : 0;
  if (size < 1 || size > MAX_BLOCK_THREADS) size = self->default_block;
  return (uint32_t)(domain->largest_block > 0 && domain->largest_block < size ? domain->largest_block : size);
}

static void run_parallel(Evaluator *self, const Phrase *loop, const Domain *domain, Value block) {
  py_begin_task(self, loop->child->span, count_trips(self, domain), block_size(self, domain, block));
  Mark start = py_mark(self);
  Value indices = indices_at(self, domain, self->kernel->iteration);
  run_trip(self, loop, indices);
  py_label(self, "iteration", self->kernel->iteration); // last, since the first name of a value is the one shown
  py_close_region(self, self->frame->jumps->loop_region, start);
  py_end_task(self);
}

bool py_fill(Evaluator *self, Value array, Value value) {
  Domain domain = {0};
  array.is_grouped = true;
  if (self->kernel->nesting) return false;
  py_keep_serial_notes(self);
  if (!find_domain(self, array, NULL, &domain)) return false;
  Value variable = py_declare(self, "the value", value);
  py_begin_task(self, self->here, count_trips(self, &domain), block_size(self, &domain, PY_ABSENT));
  Value indices = indices_at(self, &domain, self->kernel->iteration);
  py_store(self, py_element(self, array, (ValueVector){&indices, 1, 1}, NULL), py_load(self, variable));
  py_end_task(self);
  return true;
}

static void close_loop(Evaluator *self, const Phrase *loop, Mark start) {
  Code *repeat = CODE_NEW(self->arena, CODE_LOOP, SCALAR_VOID, py_take(self, start));
  repeat->span = loop->child->span;
  py_emit(self, repeat);
  py_close_region(self, self->frame->jumps->loop_region, start);
}

static void leave_unless(Evaluator *self, Value condition) {
  condition = py_cast(self, SCALAR_BOOL, condition);
  Mark mark = py_open_arm(self);
  py_emit_leave(self, &self->frame->jumps->loop_region);
  py_emit_if(self, condition, NULL, py_close_arm(self, mark));
}

// A plain range counts with its own variable, which then has the user's name and values.
static void run_serial(Evaluator *self, const Phrase *loop, const Domain *domain) {
  const Phrase *target = phrase_field(loop, "left");
  bool is_plain = domain->digits.count == 1 && domain->over.kind == VALUE_RANGE && !domain->over.is_grouped;
  Mark outer = py_open_arm(self);
  Value first = is_plain ? domain->begins.items[0] : py_integer(self, 0);
  Value end = is_plain ? py_math(self, OP_ADD, first, domain->digits.items[0].extent) : count_trips(self, domain);
  Value counter =
      py_declare(self, is_plain && target && *target->text ? target->text : NULL, py_cast(self, SCALAR_I32, first));
  Mark start = py_mark(self);
  Value current = py_load(self, counter);
  leave_unless(self, py_math(self, OP_LESS, current, end));
  run_trip(self, loop, is_plain ? current : indices_at(self, domain, current));
  py_store(self, counter, py_math(self, OP_ADD, current, py_integer(self, 1)));
  close_loop(self, loop, start);
  py_emit(self, py_close_arm(self, outer));
}

// Its loops stay parallel, so its body is compiled once, for any value of its variable.
static Flow run_open_static(Evaluator *self, const Phrase *loop, const Domain *domain) {
  const Phrase *target = phrase_field(loop, "left");
  Value counter = py_symbol(self, SCALAR_I32, target && *target->text ? target->text : "trip");
  py_rely(self, py_guess(self, true, "the static loop on line %u has any one trip", span_start(loop->span).line));
  py_emit_assumption(self, py_math(self, OP_LESS_EQUAL, py_integer(self, 0), counter), loop->span);
  ValueVector values = {0};
  VEC_PUSH(self->arena, values, indices_at(self, domain, counter));
  return run_unrolled(self, loop, values, NULL);
}

static Flow run_kernel_for(Evaluator *self, const Phrase *loop, Value over, bool is_static) {
  Compilation *kernel = self->kernel;
  Domain domain = {0};
  bool is_serial = kernel->nesting || kernel->next_is_serial;
  Value block = kernel->next_block;
  kernel->next_is_serial &= is_static;
  if (!is_static) kernel->next_block = PY_ABSENT;
  if ((is_static && over.kind != VALUE_RANGE) || !find_domain(self, over, phrase_field(loop, "left"), &domain)) {
    Value anything = py_gap(self, "what the loop runs over is not known");
    domain = (Domain){0};
    find_domain(self, PY_ITEMS(self, VALUE_RANGE, py_integer(self, 0), anything), NULL, &domain);
    domain.over.is_grouped = false;
    is_serial = true;
  }
  if (is_static && !is_serial && py_holds_loop(phrase_field(loop, "body"))) return run_open_static(self, loop, &domain);
  if (is_serial || is_static)
    run_serial(self, loop, &domain);
  else
    run_parallel(self, loop, &domain, block);
  return FLOW_NEXT;
}

static Flow run_for(Evaluator *self, const Phrase *loop) {
  const Phrase *source = phrase_field(loop, "right");
  if (self->kernel && !self->kernel->nesting) py_keep_serial_notes(self);
  Value over = py_load(self, py_evaluate_object(self, source));
  ValueVector values = {0};
  bool is_static = !self->frame->is_taichi || py_is_static(source) || py_is_sequence(over);
  uint32_t limit = self->kernel || over.kind != VALUE_RANGE ? MAX_STATIC_TRIPS : MAX_PYTHON_TRIPS;
  if (is_static && py_has_steps(self) && py_enumerate(self, over, limit, &values))
    return run_unrolled(self, loop, values, self->kernel ? NULL : over.guess);
  return self->kernel ? run_kernel_for(self, loop, over, is_static) : run_python_loop(self, loop);
}

static Flow run_while(Evaluator *self, const Phrase *loop) {
  const Phrase *test = phrase_field(loop, "condition");
  if (!self->kernel) return py_truth(py_value(self, test)) ? run_python_loop(self, loop) : FLOW_NEXT;
  Mark start = py_open_arm(self);
  leave_unless(self, py_value(self, test));
  run_trip(self, loop, PY_ABSENT);
  close_loop(self, loop, start);
  self->kernel->nesting--;
  return FLOW_NEXT;
}

Flow py_run_loop(Evaluator *self, const Phrase *statement) {
  Frame *frame = self->frame;
  Jumps *outer = frame->jumps;
  frame->jumps = &(Jumps){.nesting = self->kernel ? self->kernel->nesting : 0};
  self->repeating++;
  Flow flow = phrase_is(statement, "for_statement") ? run_for(self, statement) : run_while(self, statement);
  self->repeating--;
  frame->jumps = outer;
  return flow;
}
