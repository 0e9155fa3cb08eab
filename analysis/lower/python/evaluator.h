// evaluator.h: a static evaluator of Python, for the languages that are embedded in it. It knows no library: library.h
// has the hooks through which one is plugged in.
// Module code is evaluated as far as it is static. A branch that is not decided runs both ways, and what differs
// becomes an unknown or a guess. When the library compiles a kernel it sets `kernel`, and the evaluator then emits
// Code:
//   n = 4 * size            module code: the formula 4*size
//   if i < n: x[i] = 0      in a kernel: a CODE_IF around what the library's hooks emit
// Memory:    everything lives in `arena`.
// Bad input: never fails, and never runs the user's code. Steps and depth are limited. What is not understood is an
//            unknown in module code, and CODE_OPAQUE in a kernel.
#pragma once
#include "analysis/lower/build/program.h"
#include "analysis/lower/build/steps.h"
#include "analysis/lower/python/value.h"

typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_RAISE } Flow;

// A point in the steps that a kernel has emitted.
typedef struct {
  uint32_t stage, step;
} Mark;

// The innermost loop of a frame. A jump under run-time conditions makes the region that it leaves.
typedef struct {
  bool is_static;
  uint32_t nesting;
  Code *loop_region, *trip_region;
  const Guess *doubt; // in module code, after a jump that may or may not be taken
} Jumps;

typedef struct Frame {
  struct Frame *caller;
  const Closure *closure;   // NULL for module code
  Instance *class;          // whose body this is
  Names *names, *own_names; // the innermost block's, and the function's
  bool is_device;           // its variables and loops are those of the kernel, and not Python's
  bool is_starting;         // its parameters are being bound
  uint32_t depth, nesting;
  Span call;
  uint64_t route; // a hash of the calls that led here
  Mark start;
  Jumps *jumps;
  Value result, early_result; // the second was returned in code that may not run
  Value result_variable;      // for a return under run-time conditions, with the code that declares it
  const Code *result_declaration;
} Frame;

// What a kernel's verdict rests on: firm guesses, and defaults that only make it conditional.
typedef struct {
  StringList guesses, assumptions;
  bool is_conditional;
} Notes;

// The kernel that is being compiled. A library's own state may follow it in a larger struct.
typedef struct {
  const Closure *function;
  CodeList steps;
  CodeList premises; // assumptions about symbols alone, made outside any branch
  uint32_t stage;    // a library that cuts a kernel into several launches counts them here
  uint32_t nesting;  // of run-time branches and loops
  uint32_t failures; // how much was not understood
  bool has_effects;
  Notes notes;
  int guessed_dimensions; // the length of a shape that is not known
  bool used_guessed_dimensions;
} KernelBuilder;

// Code that did not run, and may yet show how a kernel is used.
typedef struct {
  Value callee;        // a function, or else:
  const Phrase *block; // the arm of a branch, in this frame
  Frame frame;
} Unvisited;

typedef struct {
  Name *name;
  Value before;
} Change;

typedef struct {
  const struct Library *library;
  Arena *arena;
  const LowerOptions *options;
  Program *program;
  const SourceFile *root;
  PhraseReader reader;
  Map modules, imports, functions;
  Frame *frame;
  KernelBuilder *kernel; // NULL in module code
  Span here;
  uint32_t depth;
  int64_t steps_left, kernel_steps_left; // the second is for all kernels together

  const Guess *guess;      // that the expression being evaluated rests on
  const Guess *path_guess; // that all this code rests on
  uint32_t undecided;      // how many branches and loops around this code may not run
  uint32_t arm, arms;      // the number of the innermost of those, and how many there have been
  uint32_t repeating;      // how many loops are around it
  VEC(Change) changes;     // made while undecided

  bool is_exploring;
  VEC(Unvisited) unvisited;
  VEC(const Phrase *) definitions;       // of the file's kernels
  VEC(Value) kernels;                    // those that code has defined
  Map visited, objects, instance_counts; // by definition; `objects` holds the latest of each class
  Names unset;                           // unknowns for what is still None, by their text
  Map untyped_parts;                     // the symbols for the parts of untyped formulas
  Scalar default_float, default_integer; // that a constant takes beside a typed number
} Evaluator;

typedef struct {
  const char *name; // of a library function, without its module
  Span span;
  ValueVector arguments;
  VEC(Name) keywords;
  bool is_open; // it unpacks arguments that are not known
} Call;

// If not, what would have been guessed is left unknown.
static inline bool py_may_guess(const Evaluator *self) { return self->options->variant != VARIANT_UNGUESSED; }

// search.c
// An evaluator of the file, for a new program.
Evaluator py_start(Arena *arena, const SourceFile *file, const LowerOptions *options, const struct Library *library);
// Runs the file, and then whatever else may call its kernels, until the library has been asked to compile each.
void py_find_launches(Evaluator *self);

// values.c
// Takes a step, and goes one level deeper until py_leave. False, with nothing to undo, if either passes its limit.
bool py_enter(Evaluator *self);
static inline void py_leave(Evaluator *self) { self->depth--; }
// Whether there are steps to spare for following calls and unrolling loops.
bool py_has_steps(const Evaluator *self);
// An unknown in module code. A kernel also becomes incomplete, for this reason.
__attribute__((format(printf, 2, 3))) Value py_fail(Evaluator *self, const char *format, ...);
Value py_unknown(Evaluator *self);
Value py_unknown_named(Evaluator *self, const char *name);
// `suffix` is ".name" or "[0]".
Value py_unknown_member(Evaluator *self, UnknownValue *unknown, const char *suffix);
Value py_unknown_element(Evaluator *self, UnknownValue *unknown, int64_t index);
Value py_string(const char *text);
Value py_items(Evaluator *self, ValueKind kind, ValueVector values);
#define PY_ITEMS(self, kind, ...)                                                                                      \
  py_items((self), (kind),                                                                                             \
           (ValueVector){arena_copy((self)->arena, (Value[]){__VA_ARGS__}, 1, sizeof((Value[]){__VA_ARGS__})),         \
                         COUNT_OF(((Value[]){__VA_ARGS__})), COUNT_OF(((Value[]){__VA_ARGS__}))})
// An aggregate like `model`, with other values.
Value py_items_like(Evaluator *self, Value model, ValueVector values);
// Adds the values inside all the aggregates of `value`, in order.
void py_scalars(Evaluator *self, Value value, ValueVector *scalars);
// What a loop over it would give; false if that is not known, or more than `limit` values.
bool py_enumerate(Evaluator *self, Value value, uint32_t limit, ValueVector *values);
bool py_same(Evaluator *self, Value a, Value b);
// 1 or 0, or -1 if it is not known.
int py_truth(Value value);
__attribute__((format(printf, 3, 4))) const Guess *py_guess(Evaluator *self, bool is_firm, const char *format, ...);
// Records that what is being evaluated rests on the guess, which may be NULL.
void py_rely(Evaluator *self, const Guess *guess);
// The value of a size that must be static. One that is not known is taken to be `usual` from here on.
int64_t py_static_size(Evaluator *self, Value value, int64_t usual);

// names.c
Names *py_names(Evaluator *self, Names *parent);
Name *py_find(const Names *names, const char *text);
Name *py_name(Evaluator *self, Names *names, const char *text);
void py_bind(Evaluator *self, Name *name, Value value);
Value py_look_up(Evaluator *self, const char *text);
// Runs both arms of a branch that is not decided, and keeps what the first did where they differ. `condition`
// may be absent.
typedef Flow (*Arm)(Evaluator *self, const void *context, bool first);
Flow py_run_undecided(Evaluator *self, Value condition, Arm arm, const void *context);
// `name` may be NULL.
Value py_merge(Evaluator *self, const char *name, Value first, Value second);
// Of what a function has returned so far.
Value py_merge_results(Evaluator *self, const Frame *frame);
// As py_merge, where the first is the value if the condition holds.
Value py_merge_under(Evaluator *self, Value condition, const char *name, Value first, Value second);

// imports.c
Value py_run_module(Evaluator *self, const SourceFile *file, bool is_main);
const Phrase *py_module_tree(Evaluator *self, const SourceFile *file);
void py_import(Evaluator *self, const Phrase *statement);
StringList py_files_mentioning(Evaluator *self, const char *name);
Value py_resolve_import(Evaluator *self, Value value);
// Absent if the module has no such member.
Value py_module_member(Evaluator *self, Value module, const char *name);

// expressions.c
// A variable or an element of an array comes as slots; py_value loads them.
Value py_evaluate(Evaluator *self, const Phrase *phrase);
Value py_load(Evaluator *self, Value value);
Value py_value(Evaluator *self, const Phrase *phrase);
// For what a kernel subscripts, loops over or takes a member of. If that is None, then code that was not run sets it.
Value py_evaluate_object(Evaluator *self, const Phrase *phrase);
// Goes back to the code that was running when `outer` was copied. What has been found since is kept.
void py_resume(Evaluator *self, const Evaluator *outer);
// Calls it as module code would, with unknown arguments.
void py_call_outside(Evaluator *self, Value callee);
// Evaluates it as module code would, whatever is being compiled.
Value py_evaluate_outside(Evaluator *self, Names *names, const Phrase *phrase);
// Whether an item of a list is unpacked into it. Evaluating it gives what follows the star.
bool py_is_starred(const Phrase *item);
void py_unpack(Evaluator *self, Value packed, ValueVector *values, bool *is_open);

// operators.c
Value py_operator(Evaluator *self, const char *spelling, Value left, Value right);
Value py_evaluate_unary(Evaluator *self, const Phrase *phrase);
Value py_evaluate_comparison(Evaluator *self, const Phrase *phrase);
Value py_evaluate_logic(Evaluator *self, const Phrase *phrase);
Value py_evaluate_conditional(Evaluator *self, const Phrase *phrase);

// members.c
Value py_member(Evaluator *self, Value object, const char *name, bool is_called);
// Absent if neither the object nor its classes have it.
Value py_instance_member(Evaluator *self, Value object, const Instance *instance, const char *name);
// `written` is the object's expression, or NULL.
Value py_subscript(Evaluator *self, Value object, ValueVector indices, const Phrase *written);
// Constant indices as "1" or "1, 2"; NULL if one is not constant.
const char *py_constant_key(Evaluator *self, ValueVector indices);
// The element of an unknown under such a key.
Value py_unknown_item(Evaluator *self, UnknownValue *whole, const char *key, ValueVector indices);
// Of a list or a tensor; absent if the indices do not fit.
Value py_sequence_item(Evaluator *self, Value sequence, ValueVector indices);
Value py_call_method(Evaluator *self, Value object, const char *name, Value argument);
Value py_evaluate_attribute(Evaluator *self, const Phrase *phrase);
Value py_evaluate_subscript(Evaluator *self, const Phrase *phrase);
ValueVector py_evaluate_indices(Evaluator *self, const Phrase *subscript);

// assignments.c
bool py_is_pattern(const Phrase *target);
void py_assign(Evaluator *self, const Phrase *target, Value value);
// Gives the names of a loop's target their values, in the innermost block.
void py_bind_targets(Evaluator *self, const Phrase *target, Value value);
void py_set_member(Evaluator *self, Value object, const char *name, Value value);
void py_set_item(Evaluator *self, Value object, Value key, Value value);
// NULL unless the value is made of slots.
const Slot *py_first_slot(Value value);
void py_note_change(Evaluator *self, Items *items);
Value py_evaluate_assignment(Evaluator *self, const Phrase *phrase);
Value py_evaluate_update(Evaluator *self, const Phrase *phrase);

// statements.c
Flow py_run(Evaluator *self, const Phrase *statement);
// One arm of an `if` or an `elif`, as an Arm.
Flow py_run_arm(Evaluator *self, const void *branch, bool first);
// Emits a CODE_IF. The arms of a static branch have no blocks of their own.
Flow py_emit_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static);

// loops.c
Flow py_run_loop(Evaluator *self, const Phrase *statement);
// `value` is absent for a `while`.
Flow py_run_trip(Evaluator *self, const Phrase *loop, Value value);
Flow py_run_unrolled(Evaluator *self, const Phrase *loop, ValueVector values, const Guess *guess);
Flow py_jump(Evaluator *self, Flow flow);
// Emits the test that ends a run-time loop, and then makes the steps since `start` the loop's body.
void py_leave_unless(Evaluator *self, Value condition);
void py_close_loop(Evaluator *self, const Phrase *loop, Mark start);

// definitions.c
Value py_closure(Evaluator *self, const Phrase *definition);
void py_define(Evaluator *self, const Phrase *statement);
const char *py_definition_name(const Phrase *definition);

// calls.c
Value py_call(Evaluator *self, Value callee, Call *call);
Value py_evaluate_call(Evaluator *self, const Phrase *phrase);
Value py_argument(const Call *call, uint32_t position, const char *keyword);
static inline Value py_keyword(const Call *call, const char *name) { return py_argument(call, UINT32_MAX, name); }
// Passes a dictionary, as `**` does.
void py_add_keywords(Evaluator *self, Value packed, Call *call);
Call py_call_with(Evaluator *self, const Call *call, Value first);
// A function's parameters, with what a call passes for each.
typedef struct {
  const char *name;
  Value annotation;
  Type *type; // for the library to fill in
  Value value;
} Passed;
typedef VEC(Passed) PassedVector;
PassedVector py_match_arguments(Evaluator *self, const Closure *closure, const Call *given);
Frame py_frame(Evaluator *self, const Closure *closure, Span call);

Flow py_return(Evaluator *self, Value value);

// numbers.c
Value py_integer(Evaluator *self, int64_t value);
Value py_float(Evaluator *self, double value);
Value py_boolean(Evaluator *self, bool value);
bool py_is_integer(Value value, int64_t *integer);
Value py_symbol(Evaluator *self, Scalar type, const char *name);
// The value of `code`, which runs now, and may differ between threads.
Value py_computed(Evaluator *self, const Code *code);
// One number, for anything: an aggregate gives a summarise of its values.
Value py_number(Evaluator *self, Value value);
Scalar py_scalar_of(const Evaluator *self, Value number);
Scalar py_common_scalar(Scalar a, Scalar b);
Value py_cast(Evaluator *self, Scalar type, Value value);
Value py_math(Evaluator *self, Op op, Value left, Value right);
Value py_power(Evaluator *self, Value base, Value exponent);
Value py_unary(Evaluator *self, Op op, Scalar type, Value operand);
Value py_not(Evaluator *self, Value value);
Value py_select(Evaluator *self, Value condition, Value if_true, Value if_false);
Value py_operate(Evaluator *self, Op op, Scalar type, const Value *operands, uint32_t count, const char *name);
// A pure function of which only the name is known. `second` may be absent.
Value py_apply(Evaluator *self, const char *name, Scalar type, Value first, Value second);
// A member of an untyped number.
Value py_untyped_part(Evaluator *self, Value whole, const char *name);

// tensors.c
typedef Value (*ScalarFunction)(Evaluator *self, const void *context, const Value *operands);
// Applies the function to each component of up to three operands; scalars among them are broadcast.
Value py_map(Evaluator *self, ScalarFunction function, const void *context, Value a, Value b, Value c);
Value py_elementwise(Evaluator *self, Op op, Value left, Value right);
Value py_cast_each(Evaluator *self, Scalar type, Value value);
Value py_select_each(Evaluator *self, Value condition, Value if_true, Value if_false);
Value py_tensor(Evaluator *self, ValueVector values, uint32_t columns);
// From a list of numbers or of rows; anything else is returned as it is.
Value py_as_tensor(Evaluator *self, Value value);
uint32_t py_rows(Value tensor);
Value py_matrix_product(Evaluator *self, Value left, Value right);
// The one of `choices` at an index that may not be constant.
Value py_choose(Evaluator *self, ValueVector choices, Value index);
// steps.c
void py_emit(Evaluator *self, const Code *code);
Mark py_mark(const Evaluator *self);
// Removes the steps since the mark, and returns them as one.
const Code *py_take(Evaluator *self, Mark mark);
Mark py_open_arm(Evaluator *self);
const Code *py_close_arm(Evaluator *self, Mark mark);
void py_emit_if(Evaluator *self, Value condition, const Code *then, const Code *otherwise);
// Makes the steps since the mark the body of the region, if there is one.
void py_close_region(Evaluator *self, Code *region, Mark mark);
void py_emit_leave(Evaluator *self, Code **region);
// Makes the frame's steps a call, so that its accesses show how they were reached.
void py_close_call(Evaluator *self, const Frame *frame);
// One of the user's assumptions, in which C's `&&` and `||` are accepted too. NULL if it does not parse.
const Phrase *py_read_condition(Evaluator *self, const char *written);
void py_emit_assumption(Evaluator *self, Value condition, Span span);
