// Loops: a static one is unrolled, one at the top of a kernel is parallel, and others are serial.
#include "analysis/lower/taichi/compiler.h"

#include "analysis/targets/target.h"

enum { WARP_WIDE = 32 };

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

static bool range_domain(Evaluator *self, Value range, Domain *domain) {
  ValueVector bounds = range.items->values;
  for (uint32_t i = 0; i + 1 < bounds.count; i += 2) {
    Value ends[2];
    for (int end = 0; end < 2; end++) {
      ends[end] = py_cast_each(self, SCALAR_I32, py_number(self, bounds.items[i + end]));
      if (!self->kernel->nesting) ends[end] = ti_size(self, ends[end]);
      ends[end].untyped = UNTYPED_NOT;
    }
    Value extent = py_math(self, OP_SUBTRACT, ends[1], ends[0]);
    if (py_is_constant(extent)) extent = py_math(self, OP_MAX, ti_size(self, extent), py_integer(self, 0));
    VEC_PUSH(self->arena, domain->begins, ends[0]);
    VEC_PUSH(self->arena, domain->digits, (Digit){i / 2, extent});
  }
  return true;
}

static void add_levels(Evaluator *self, const Level *level, const Level *leaf, Domain *domain) {
  if (level->parent) add_levels(self, level->parent, leaf, domain);
  for (uint32_t axis = 0, used = 0; axis < MAX_AXES; axis++) {
    if (level->extents[axis].kind) VEC_PUSH(self->arena, domain->digits, (Digit){used, level->extents[axis]});
    used += ti_level_extent(self, leaf, (int)axis).kind != VALUE_ABSENT;
  }
  bool is_sparse = level->kind == LEVEL_POINTER || level->kind == LEVEL_MASKED;
  if (is_sparse) ti_assume(self, "every cell of the sparse field is active");
}

// A loop over a field goes through it in the order of its memory, and a block stays within its last level.
static bool level_domain(Evaluator *self, const Level *level, const Array *array, Domain *domain) {
  if (!level) return false;
  if (array) array = ti_whole(array);
  add_levels(self, level, level, domain);
  for (uint32_t axis = 0, axes = ti_level_shape(self, level).count; axis < axes; axis++)
    VEC_PUSH(self->arena, domain->begins,
             array && axis < array->offsets.count ? array->offsets.items[axis] : py_integer(self, 0));
  while (level->word_bytes && level->parent) level = level->parent;
  if (!array || array->kind == ARRAY_FIELD) py_is_integer(ti_level_cells(self, level), &domain->largest_block);
  if (array) py_rely(self, array->guess);
  if (array && array->assumption) ti_assume(self, array->assumption);
  return true;
}

static const Array *first_array(const Level *level) {
  const Part *part = level->parts.count ? level->parts.items : NULL;
  return !part ? NULL : part->level ? first_array(part->level) : part->array;
}

static bool find_domain(Evaluator *self, Value over, const Phrase *target, Domain *domain) {
  domain->over = over;
  if (over.kind == VALUE_RANGE) return range_domain(self, over, domain);
  if (over.kind == VALUE_LEVEL) return level_domain(self, as_level(over), first_array(as_level(over)), domain);
  if (over.kind == VALUE_NEIGHBOURS || ti_is_mesh_set(over)) {
    Value count = over.kind == VALUE_NEIGHBOURS ? ti_mesh_member(self, over, "size")
                                                : py_unknown_member(self, over.unknown, ".size");
    return range_domain(self, PY_ITEMS(self, VALUE_RANGE, py_integer(self, 0), count), domain);
  }
  if (over.kind != VALUE_ARRAY && over.kind != VALUE_UNKNOWN) return false;
  int dimensions = over.is_grouped ? -1 : phrase_count(target) ? (int)phrase_count(target) : 1;
  const Array *array = ti_resolve_array(self, over, dimensions, false);
  return level_domain(self, ti_level_of(array), array, domain);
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
  if (over.kind == VALUE_NEIGHBOURS) return ti_mesh_neighbour(self, over, indices.items[0]);
  if (ti_is_mesh_set(over)) return ti_mesh_element(self, over, indices.items[0]);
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
      map_put(self->arena, &compilation(self)->long_indices, map_key(indices.items[axis].code), domain);
  }
}

static Value indices_at(Evaluator *self, const Domain *domain, Value counter) {
  bool is_iteration = counter.code == compilation(self)->iteration.code;
  ValueVector indices = {0};
  Value scales[MAX_AXES];
  VEC_EACH (begin, domain->begins) {
    scales[indices.count] = py_integer(self, 1);
    VEC_PUSH(self->arena, indices, py_cast(self, SCALAR_I32, *begin));
  }
  for (uint32_t i = indices.count ? domain->digits.count : 0; i-- > 0;) {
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
  int64_t size = configured.kind ? py_static_size(self, configured, taichi(self)->default_block) : 0;
  if (size < 1 || size > MAX_BLOCK_THREADS) size = taichi(self)->default_block;
  return (uint32_t)(domain->largest_block > 0 && domain->largest_block < size ? domain->largest_block : size);
}

static void run_parallel(Evaluator *self, const Phrase *loop, const Domain *domain, Value block) {
  ti_begin_task(self, loop->child->span, count_trips(self, domain), block_size(self, domain, block));
  Mark start = py_mark(self);
  Value indices = indices_at(self, domain, compilation(self)->iteration);
  py_run_trip(self, loop, indices);
  ti_label(self, "iteration", compilation(self)->iteration); // last, since the first name of a value is the one shown
  py_close_region(self, self->frame->jumps->loop_region, start);
  ti_end_task(self);
}

bool ti_fill(Evaluator *self, Value array, Value value) {
  Domain domain = {0};
  array.is_grouped = true;
  if (self->kernel->nesting) return false;
  ti_keep_serial_notes(self);
  if (!find_domain(self, array, NULL, &domain)) return false;
  Value variable = ti_declare(self, "the value", value);
  ti_begin_task(self, self->here, count_trips(self, &domain), block_size(self, &domain, PY_ABSENT));
  Value indices = indices_at(self, &domain, compilation(self)->iteration);
  ti_store(self, ti_element(self, array, (ValueVector){&indices, 1, 1}, NULL), py_load(self, variable));
  ti_end_task(self);
  return true;
}

// A plain range counts with its own variable, which then has the user's name and values.
static void run_serial(Evaluator *self, const Phrase *loop, const Domain *domain) {
  const Phrase *target = phrase_field(loop, "left");
  bool is_plain = domain->digits.count == 1 && domain->over.kind == VALUE_RANGE && !domain->over.is_grouped;
  Mark outer = py_open_arm(self);
  Value first = is_plain ? domain->begins.items[0] : py_integer(self, 0);
  Value end = is_plain ? py_math(self, OP_ADD, first, domain->digits.items[0].extent) : count_trips(self, domain);
  Value counter =
      ti_declare(self, is_plain && target && *target->text ? target->text : NULL, py_cast(self, SCALAR_I32, first));
  Mark start = py_mark(self);
  Value current = py_load(self, counter);
  py_leave_unless(self, py_math(self, OP_LESS, current, end));
  py_run_trip(self, loop, is_plain ? current : indices_at(self, domain, current));
  ti_store(self, counter, py_math(self, OP_ADD, current, py_integer(self, 1)));
  py_close_loop(self, loop, start);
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
  return py_run_unrolled(self, loop, values, NULL);
}

static bool holds_loop(const Phrase *phrase) {
  PHRASE_EACH (part, phrase) {
    bool is_call = phrase_is(part, "call") && phrase_is(phrase, "expression_statement");
    if (is_call || phrase_is(part, "for_statement") || holds_loop(part)) return true;
  }
  return false;
}

// A loop over a field ignores `serialize`. Taichi warns that one over an ndarray does too, though some versions obey.
static bool obeys_serialize(Evaluator *self, Value over) {
  if (over.kind == VALUE_ARRAY ? ((const Array *)over.foreign)->kind != ARRAY_FIELD : over.kind == VALUE_UNKNOWN)
    py_rely(self, py_guess(self, true, "`serialize` has no effect on a loop over an array"));
  return over.kind == VALUE_RANGE;
}

static Flow run_kernel_for(Evaluator *self, const Phrase *loop, Value over, bool is_static) {
  Compilation *kernel = compilation(self);
  Domain domain = {0};
  bool is_serial = kernel->base.nesting || (kernel->next_is_serial && obeys_serialize(self, over));
  Value block = kernel->next_block;
  kernel->next_is_serial &= is_static;
  if (!is_static) kernel->next_block = PY_ABSENT;
  if ((is_static && over.kind != VALUE_RANGE) || !find_domain(self, over, phrase_field(loop, "left"), &domain)) {
    Value anything = py_fail(self, "what the loop runs over is not known");
    domain = (Domain){0};
    find_domain(self, PY_ITEMS(self, VALUE_RANGE, py_integer(self, 0), anything), NULL, &domain);
    domain.over.is_grouped = false;
    is_serial = true;
  }
  if (is_static && !is_serial && holds_loop(phrase_field(loop, "body"))) return run_open_static(self, loop, &domain);
  if (is_serial || is_static)
    run_serial(self, loop, &domain);
  else
    run_parallel(self, loop, &domain, block);
  return FLOW_NEXT;
}

bool ti_is_static(const Phrase *phrase) {
  while (phrase_is(phrase, "parenthesized_expression")) phrase = phrase_first(phrase);
  const Phrase *callee = phrase_is(phrase, "call") ? phrase_field(phrase, "function") : NULL;
  return phrase_says(phrase_is(callee, "attribute") ? phrase_field(callee, "attribute") : callee, "static");
}

Flow ti_compile_for(Evaluator *self, const Phrase *loop) {
  const Phrase *source = phrase_field(loop, "right");
  if (!self->kernel->nesting) ti_keep_serial_notes(self);
  Value over = py_load(self, py_evaluate_object(self, source));
  ValueVector values = {0};
  bool is_static = !self->frame->is_device || ti_is_static(source) || py_is_sequence(over);
  if (is_static && py_has_steps(self) && py_enumerate(self, over, MAX_STATIC_TRIPS, &values))
    return py_run_unrolled(self, loop, values, NULL);
  return run_kernel_for(self, loop, over, is_static);
}

// The loops in either arm of a static branch at the top of a kernel are parallel, so neither can go under a condition.
Flow ti_compile_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static) {
  if (!is_static || self->kernel->nesting || !holds_loop(branch))
    return py_emit_branch(self, branch, condition, is_static);
  py_rely(self, py_guess(self, true, "either arm of the static branch on line %u may be compiled",
                         span_start(branch->span).line));
  Flow first = py_run_arm(self, branch, true);
  return py_run_arm(self, branch, false) == first ? first : FLOW_NEXT;
}
