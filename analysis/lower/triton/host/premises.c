// What is known of the sizes when the host gets to a launch: its assertions, the branches that it took, and the
// guesses that gave its tiles their lengths. A guess gives each symbol a usual value, so that all guesses agree.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>

enum { MAX_PREMISES = 2048, LARGEST_ROUNDED = 1 << 30 };

static void push(Evaluator *self, Value condition, Premise premise) {
  if (condition.kind != VALUE_NUMBER || py_is_constant(condition)) return;
  premise.condition = py_cast(self, SCALAR_BOOL, condition).code;
  triton(self)->has_lost_premises |= triton(self)->premises.count == MAX_PREMISES;
  if (triton(self)->premises.count < MAX_PREMISES) VEC_PUSH(self->arena, triton(self)->premises, premise);
}

// A function's names for a tensor that has passed `is_contiguous()` now stand for a contiguous one.
static void learn_contiguity(Evaluator *self, const Code *test, bool holds) {
  if (test->kind == CODE_OPERATE && (test->op == OP_NOT || test->op == (holds ? OP_AND : OP_OR))) {
    for (uint32_t i = 0; i < test->operand_count; i++)
      learn_contiguity(self, test->operands[i], holds != (test->op == OP_NOT));
  }
  Tensor *tensor = holds ? map_get(&triton(self)->contiguity_tests, map_key(test)) : NULL;
  if (!tensor) return;
  VEC_EACH (name, self->frame->own_names->names) {
    if (tr_known_tensor(self, (*name)->value) == tensor)
      py_bind(self, *name, tensor_value(tr_contiguous(self, tensor)));
  }
}

void tr_add_premise(Evaluator *self, Value condition) {
  if (condition.kind == VALUE_NUMBER) learn_contiguity(self, condition.code, true);
  push(self, condition, (Premise){0});
}

bool tr_premise_applies(const Evaluator *self, const Premise *premise) {
  const Frame *frame = self->frame;
  while (frame && premise->scope && frame->own_names != premise->scope) frame = frame->caller;
  return frame != NULL;
}

typedef struct {
  const Phrase *branch;
  Value condition;
  Flow *flows;
} HostBranch;

// What an arm asserts ends with it, but its guesses stay.
static Flow run_arm(Evaluator *self, const void *context, bool first) {
  const HostBranch *host = context;
  Triton *state = triton(self);
  uint32_t kept = state->premises.count;
  if (host->condition.kind == VALUE_NUMBER)
    tr_add_premise(self, first ? host->condition : py_not(self, host->condition));
  host->flows[!first] = py_run_arm(self, host->branch, first);
  for (uint32_t i = kept; i < state->premises.count; i++) {
    if (state->premises.items[i].guess) state->premises.items[kept++] = state->premises.items[i];
  }
  state->premises.count = kept;
  return host->flows[!first];
}

// After `if n > limit: raise`, the opposite holds; after a `return`, it does for the rest of the function.
Flow tr_run_host_branch(Evaluator *self, const Phrase *branch, Value condition) {
  Flow flows[2] = {FLOW_NEXT, FLOW_NEXT};
  Flow flow = py_run_undecided(self, condition, run_arm, &(HostBranch){branch, condition, flows});
  bool first_leaves = flows[0] >= FLOW_RETURN;
  if (condition.kind == VALUE_NUMBER && first_leaves != (flows[1] >= FLOW_RETURN))
    push(self, first_leaves ? py_not(self, condition) : condition,
         (Premise){.scope = flows[!first_leaves] == FLOW_RETURN ? self->frame->own_names : NULL});
  return flow;
}

static bool is_test(Value value) { return value.kind == VALUE_NUMBER && value.code->type == SCALAR_BOOL; }

Value tr_evaluate_host_logic(Evaluator *self, const Phrase *phrase) {
  bool is_and = phrase_is(phrase_field(phrase, "operator"), "and");
  Value left = py_value(self, phrase_field(phrase, "left"));
  if (py_truth(left) == !is_and) return left;
  Value right = py_value(self, phrase_field(phrase, "right"));
  if (py_truth(left) >= 0) return right;
  if (py_truth(right) == !is_and && (is_and || is_test(right))) return right;
  if (!is_test(left) && !is_test(right)) return py_unknown(self);
  // A part that is not known becomes a flag of its own, so that the other part still counts.
  Value parts[] = {left, right};
  for (int i = 0; i < 2; i++) {
    if (!is_test(parts[i])) parts[i] = py_symbol(self, SCALAR_BOOL, py_unknown(self).unknown->name);
  }
  return py_math(self, is_and ? OP_AND : OP_OR, parts[0], parts[1]);
}

// With `open` for each symbol that has no usual value; false if there is one and that is 0.
static bool evaluate(Evaluator *self, const Code *code, int64_t open, int64_t *value) {
  int64_t operands[3] = {0};
  if (code->kind == CODE_SYMBOL) {
    *value = map_get_number(&triton(self)->usual_sizes, map_key(code));
    if (!*value) *value = open;
    return *value != 0;
  }
  *value = code->value;
  if (code->kind != CODE_OPERATE || !op_is_arithmetic(code->op)) return code->kind == CODE_CONSTANT;
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (!evaluate(self, code->operands[i], open, &operands[i])) return false;
  }
  *value = op_evaluate(code->op, code->type, code->operands[0]->type, operands[0], operands[1], operands[2]);
  return true;
}

bool tr_usual_value(Evaluator *self, const Code *formula, int64_t *value) { return evaluate(self, formula, 0, value); }

// 0 takes the values back.
static void set_usual(Evaluator *self, CodeList symbols, int64_t usual) {
  VEC_EACH (symbol, symbols) map_put_number(self->arena, &triton(self)->usual_sizes, map_key(*symbol), (uint32_t)usual);
}

static void find_open(Evaluator *self, const Code *code, CodeList *symbols) {
  int64_t value = 0;
  if (code->kind == CODE_SYMBOL && !tr_usual_value(self, code, &value)) VEC_PUSH(self->arena, *symbols, code);
  for (uint32_t i = 0; i < code->operand_count; i++) find_open(self, code->operands[i], symbols);
}

static uint32_t count_broken(Evaluator *self) {
  uint32_t count = 0;
  self->steps_left -= triton(self)->premises.count / 16;
  VEC_EACH (premise, triton(self)->premises) {
    int64_t holds = 0;
    count += tr_premise_applies(self, premise) && tr_usual_value(self, premise->condition, &holds) && !holds;
  }
  return count;
}

// The first of the ordinary sizes that the premises allow. A product of several gets smaller ones.
static void choose_usual(Evaluator *self, const Code *formula, int64_t usual) {
  static const int64_t others[] = {128, 64, 32, 256, 16, 512, 1024, 4096, 8, 16384, 65536, 4, 2, 1};
  CodeList symbols = {0};
  find_open(self, formula, &symbols);
  uint32_t broken = count_broken(self);
  int64_t value = 0;
  while (usual > 2 && symbols.count > 1 && evaluate(self, formula, usual, &value) && value > 4096) usual /= 2;
  for (size_t i = 0; i <= COUNT_OF(others); i++) {
    set_usual(self, symbols, i ? others[i - 1] : usual);
    if (count_broken(self) <= broken) return;
  }
  set_usual(self, symbols, usual);
}

int64_t tr_usual_length(const Evaluator *self, bool is_one_of_several) {
  static const int64_t lengths[][GUESS_VARIANTS] = {{1024, 256, 2048}, {64, 32, 128}};
  return lengths[is_one_of_several][self->options->variant % GUESS_VARIANTS];
}

static int64_t rounded_up(int64_t size) {
  int64_t power = 1;
  while (power < size && power < LARGEST_ROUNDED) power *= 2;
  return power;
}

Value tr_guess_power_of_two(Evaluator *self, Value size, int64_t usual, const char *name) {
  size = py_number(self, size);
  choose_usual(self, size.code, usual);
  int64_t value = 0;
  if (scalar_is_float(size.code->type) || !tr_usual_value(self, size.code, &value)) value = usual;
  Value power = py_integer(self, rounded_up(value));
  power.guess = py_guess(self, false, "%s is %" PRId64, name, rounded_up(value));
  map_set(self->arena, &triton(self)->tile_guesses, power.guess->text, power.guess);
  return power;
}

Value tr_settle_length(Evaluator *self, Value length) {
  if (py_is_constant(length) || (length.kind != VALUE_NUMBER && length.kind != VALUE_UNKNOWN)) return length;
  const char *name = length.kind == VALUE_UNKNOWN ? length.unknown->name : "the length of a descriptor's block";
  Value power = tr_guess_power_of_two(self, length, tr_usual_length(self, true), name);
  py_rely(self, power.guess);
  push(self, py_math(self, OP_EQUAL, length, power), (Premise){.guess = power.guess});
  return power;
}

// A function that rounds several sizes most likely makes one tile of them, which is then shorter along each.
static bool rounds_several(const Evaluator *self) {
  static const char name[] = "next_power_of_2";
  if (!self->frame->closure) return false;
  Span span = self->frame->closure->definition->span;
  const char *first = strstr(span.file->text + span.begin, name), *second = first ? strstr(first + 1, name) : NULL;
  return second && second < span.file->text + span.end;
}

// All that proofs need of it is that it is no less than the size.
static Value any_power_of_two(Evaluator *self, Call *call, Value size) {
  if (self->kernel) return tile_value(tr_apply(self, call->name, &tr_int32, (ValueVector){&size, 1, 1}));
  size = py_number(self, size);
  Value power = tr_new_size(self, span_text(self->arena, call->span), MEASURE_NONE);
  const Code *earlier = map_get(&triton(self)->powers, map_key(size.code));
  if (earlier) power.code = earlier;
  map_put(self->arena, &triton(self)->powers, map_key(size.code), power.code);
  tr_add_premise(self, py_math(self, OP_LESS_EQUAL, size, power));
  return power;
}

static Value next_power_of_two(Evaluator *self, Call *call) {
  Value size = py_argument(call, 0, "n");
  int64_t known = 0;
  if (self->kernel ? tr_as_size(self, size, &known) : py_is_integer(size, &known))
    return py_integer(self, known > 0 ? rounded_up(known) : 0);
  if (self->kernel ? size.kind != VALUE_TILE : size.kind != VALUE_NUMBER && size.kind != VALUE_UNKNOWN)
    return PY_ABSENT;
  if (!py_may_guess(self)) return any_power_of_two(self, call, size);
  if (self->kernel) return PY_ABSENT;
  Value power = tr_guess_power_of_two(self, size, tr_usual_length(self, rounds_several(self)),
                                      span_text(self->arena, call->span));
  push(self, py_math(self, OP_LESS_EQUAL, size, power), (Premise){.guess = power.guess});
  push(self, py_math(self, OP_LESS, py_integer(self, power.code->value / 2), size),
       (Premise){.guess = power.guess, .is_lower_bound = true});
  return power;
}

static Value divide_up(Evaluator *self, Call *call) {
  Value size = py_argument(call, 0, "x"), divisor = py_argument(call, 1, "y");
  Value raised = py_operator(self, "+", size, py_operator(self, "-", divisor, py_integer(self, 1)));
  return py_operator(self, "//", raised, divisor);
}

// Python rounds to an integer.
static Value round_to_integer(Evaluator *self, Call *call) {
  Value value = py_builtin_round(self, call);
  bool is_float = value.kind == VALUE_NUMBER && scalar_is_float(value.code->type);
  return is_float && !self->kernel ? py_symbol(self, SCALAR_I32, py_unknown(self).unknown->name) : value;
}

const LibraryEntry tr_size_functions[] = {
    {"ceil floor round", round_to_integer, false},
    {"triton.next_power_of_2", next_power_of_two, false},
    {"triton.cdiv tl.cdiv", divide_up, false},
    {0},
};
