// evaluator.h: the state and the parts of the Taichi front end, for the files of this folder only.
// Module code is evaluated as far as it is static, to find the fields and the calls of kernels. Like Taichi, we compile
// a kernel when it is first called, by evaluating its body with the same evaluator while it emits Code.
//   python/   the language: names, expressions, statements, calls and imports
//   kernel/   numbers, variables, fields and loops, as Code
//   library/  models of Taichi's and Python's functions
// Bad input: what is not understood is a mystery in module code, and CODE_OPAQUE in a kernel.
#pragma once
#include "analysis/lower/build/notation.h"
#include "analysis/lower/build/program.h"
#include "analysis/lower/build/steps.h"
#include "analysis/lower/taichi/value.h"
#include "grammar/base/text.h"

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
} Jumps;

typedef struct Frame {
  struct Frame *caller;
  const Closure *closure;   // NULL for module code
  Instance *class;          // whose body this is
  Names *names, *own_names; // the innermost block's, and the function's
  bool is_taichi;           // its variables and loops are those of the kernel, and not Python's
  bool is_starting;         // its parameters are being bound
  uint32_t depth, nesting;
  Span call;
  Mark start;
  Jumps *jumps;
  Value result, early_result; // the second was returned in code that may not run
  Value result_variable;      // for a return under run-time conditions, with the code that declares it
  const Code *result_declaration;
} Frame;

// An outer variable as one stage sees it.
typedef struct {
  Variable *variable;
  const Code *initializer;
} Twin;

typedef struct {
  StringList guesses, assumptions;
  bool is_conditional;
} Notes;

// A load of a word that holds several elements.
typedef struct {
  Code *code;
  const Memory *memory;
} PackedLoad;

// One top-level loop, with the serial code next to it.
typedef struct {
  Span span;
  const Code *before, *body, *after;
  Value iterations;
  uint32_t block;
  CodeList premises;
  Notes notes;
} Task;

// One attempt to compile a kernel. It goes through stages: serial code, a parallel loop, serial code again.
typedef struct {
  const Closure *kernel;
  CodeList steps;
  uint32_t stage;
  uint32_t nesting; // of run-time branches and loops
  bool is_parallel, has_effects;
  VEC(Twin) twins;
  VEC(PackedLoad) packed_loads;
  Map packed_stores; // by Memory
  CodeList premises;
  VEC(Task) tasks;
  Notes notes, serial_notes; // the second are those from before the running loop
  Value iteration, iterations, is_iteration;
  Mark body_start;
  Map long_indices; // the code of each index of a parallel loop that may go far
  Value next_block; // what loop_config says of the next loop
  bool next_is_serial;
  Map memories, parameter_names; // by Array or Mystery
  Map *inferred;                 // what earlier attempts learned of arrays that are not known
  int guessed_dimensions;
  bool used_guessed_dimensions, has_learned;
  uint32_t gaps;
} Compilation;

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
  Arena *arena;
  const LowerOptions *options;
  Program *program;
  const SourceFile *root;
  PhraseReader reader;
  Map modules, imports, library;
  Frame *frame;
  Compilation *kernel; // NULL in module code
  Span here;
  uint32_t depth;
  int64_t steps_left, kernel_steps_left; // the second is for all kernels together

  const Guess *guess;   // that the expression being evaluated rests on
  const Guess *setting; // that all this code rests on
  uint32_t undecided;   // how many branches and loops around this code may not run
  uint32_t repeating;   // how many loops are around it
  VEC(Change) changes;  // made while undecided

  bool is_exploring;
  VEC(Unvisited) unvisited;
  VEC(Value) kernels;
  Map visited, objects, instance_counts; // by definition; `objects` holds the latest of each class
  Map signatures;
  Names unset;           // mysteries for what is still None, by their text
  Names guessed_methods; // None for a name that no class has
  Map loose_parts;       // the symbols for the parts of loose formulas
  Map namesakes;         // how many symbols of each name were renamed

  Level *fields; // ti.root
  Type *scalar_types[SCALAR_POINTER];
  Scalar default_float, default_integer;
  uint32_t default_block;
  bool is_initialized; // by ti.init
} Evaluator;

typedef struct {
  const char *name; // of a library function, without its module
  Span span;
  ValueVector arguments;
  VEC(Name) keywords;
  bool is_open; // it unpacks arguments that are not known
} Call;

// python/values.c
// Takes a step, and goes one level deeper until py_leave. False, with nothing to undo, if either passes its limit.
bool py_enter(Evaluator *self);
static inline void py_leave(Evaluator *self) { self->depth--; }
// Whether there are steps to spare for following calls and unrolling loops.
bool py_has_steps(const Evaluator *self);
// A mystery in module code. A kernel also becomes incomplete, for this reason.
__attribute__((format(printf, 2, 3))) Value py_gap(Evaluator *self, const char *format, ...);
Value py_unknown(Evaluator *self);
Value py_unknown_named(Evaluator *self, const char *name);
// `suffix` is ".name" or "[0]".
Value py_unknown_member(Evaluator *self, Mystery *mystery, const char *suffix);
Value py_unknown_element(Evaluator *self, Mystery *mystery, int64_t index);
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
int64_t py_settle(Evaluator *self, Value value, int64_t usual);

// python/names.c
Names *py_names(Evaluator *self, Names *parent);
Name *py_find(const Names *names, const char *text);
Name *py_name(Evaluator *self, Names *names, const char *text);
void py_bind(Evaluator *self, Name *name, Value value);
Value py_look_up(Evaluator *self, const char *text);
// Runs both arms of a branch that is not decided, and keeps what the first did where they differ.
typedef Flow (*Arm)(Evaluator *self, const void *context, bool first);
Flow py_run_undecided(Evaluator *self, Arm arm, const void *context);
// `name` may be NULL.
Value py_merge(Evaluator *self, const char *name, Value first, Value second);

// python/imports.c
Value py_run_module(Evaluator *self, const SourceFile *file, bool is_main);
const Phrase *py_module_tree(Evaluator *self, const SourceFile *file);
void py_import(Evaluator *self, const Phrase *statement);
Value py_resolve_import(Evaluator *self, Value value);
// Absent if the module has no such member.
Value py_module_member(Evaluator *self, Value module, const char *name);

// python/expressions.c
// A variable or an element of a field comes as slots; py_value loads them.
Value py_evaluate(Evaluator *self, const Phrase *phrase);
Value py_value(Evaluator *self, const Phrase *phrase);
// For what a kernel subscripts, loops over or takes a member of. If that is None, then code that was not run sets it.
Value py_evaluate_object(Evaluator *self, const Phrase *phrase);
// Goes back to the code that was running when `outer` was copied. What has been found since is kept.
void py_resume(Evaluator *self, const Evaluator *outer);
// Calls it as module code would, with unknown arguments.
void py_call_outside(Evaluator *self, Value callee);
// Evaluates it as module code would, whatever is being compiled.
Value py_evaluate_outside(Evaluator *self, Names *names, const Phrase *phrase);
bool py_is_static(const Phrase *phrase);
void py_unpack(Evaluator *self, Value packed, ValueVector *values, bool *is_open);

// python/operators.c
Value py_operator(Evaluator *self, const char *spelling, Value left, Value right);
Value py_evaluate_unary(Evaluator *self, const Phrase *phrase);
Value py_evaluate_comparison(Evaluator *self, const Phrase *phrase);
Value py_evaluate_logic(Evaluator *self, const Phrase *phrase);
Value py_evaluate_conditional(Evaluator *self, const Phrase *phrase);

// python/members.c
Value py_member(Evaluator *self, Value object, const char *name, bool is_called);
// Absent if neither the object nor its classes have it.
Value py_instance_member(Evaluator *self, Value object, const Instance *instance, const char *name);
Value py_subscript(Evaluator *self, Value object, ValueVector indices);
Value py_evaluate_attribute(Evaluator *self, const Phrase *phrase);
Value py_evaluate_subscript(Evaluator *self, const Phrase *phrase);
ValueVector py_evaluate_indices(Evaluator *self, const Phrase *subscript);

// python/methods.c
StringList py_files_mentioning(Evaluator *self, const char *name);
// Absent if none is found, or no kernel is being compiled.
Value py_guess_method(Evaluator *self, Value object, const char *name);

// python/assignments.c
void py_assign(Evaluator *self, const Phrase *target, Value value);
// Gives the names of a loop's target their values, in the innermost block.
void py_bind_targets(Evaluator *self, const Phrase *target, Value value);
void py_set_member(Evaluator *self, Value object, const char *name, Value value);
void py_set_item(Evaluator *self, Value object, Value key, Value value);
// NULL unless the value is made of slots.
const Slot *py_first_slot(Value value);
// Whether the running function assigns to the name after declaring it.
bool py_is_reassigned(Evaluator *self, const char *name);
void py_note_change(Evaluator *self, Items *items);
Value py_evaluate_assignment(Evaluator *self, const Phrase *phrase);
Value py_evaluate_update(Evaluator *self, const Phrase *phrase);

// python/statements.c
Flow py_run(Evaluator *self, const Phrase *statement);
// Whether it holds a loop, or a call that may.
bool py_holds_loop(const Phrase *phrase);

// python/definitions.c
Value py_closure(Evaluator *self, const Phrase *definition);
void py_define(Evaluator *self, const Phrase *statement);
const char *py_definition_name(const Phrase *definition);

// python/calls.c
Value py_call(Evaluator *self, Value callee, Call *call);
Value py_evaluate_call(Evaluator *self, const Phrase *phrase);
Value py_argument(const Call *call, uint32_t position, const char *keyword);
Call py_call_with(Evaluator *self, const Call *call, Value first);
// A function's parameters, with what a call passes for each.
typedef struct {
  const char *name;
  Value annotation;
  Type *type; // NULL unless it has an annotation that Taichi knows
  Value value;
} Passed;
typedef VEC(Passed) PassedVector;
PassedVector py_match_arguments(Evaluator *self, const Closure *closure, const Call *given);
Frame py_frame(Evaluator *self, const Closure *closure, Span call);

Flow py_return(Evaluator *self, Value value);

// kernel/numbers.c
Value py_integer(Evaluator *self, int64_t value);
Value py_float(Evaluator *self, double value);
Value py_boolean(Evaluator *self, bool value);
bool py_is_integer(Value value, int64_t *integer);
Value py_symbol(Evaluator *self, Scalar type, const char *name);
// The value of `code`, which runs now, and may differ between threads.
Value py_computed(Evaluator *self, const Code *code);
// One number, for anything: an aggregate gives a digest of its values.
Value py_number(Evaluator *self, Value value);
Scalar py_scalar_of(const Evaluator *self, Value number);
Scalar py_common_scalar(Scalar a, Scalar b);
Value py_cast(Evaluator *self, Scalar type, Value value);
Value py_math(Evaluator *self, Op op, Value left, Value right);
Value py_power(Evaluator *self, Value base, Value exponent);
Value py_unary(Evaluator *self, Op op, Scalar type, Value operand);
Value py_not(Evaluator *self, Value value);
Value py_select(Evaluator *self, Value condition, Value if_true, Value if_false);
// A pure function of which only the name is known. `second` may be absent.
Value py_apply(Evaluator *self, const char *name, Scalar type, Value first, Value second);
// See OP_STAND_IN.
Value py_stand_in(Evaluator *self, Value actual, Value stand_in);
// A member of a loose number.
Value py_loose_part(Evaluator *self, Value whole, const char *name);

// kernel/tensors.c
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
// The components that a name such as `xy` picks, as a count; 0 if it is no such name.
uint32_t py_swizzle(const char *name, uint32_t positions[4]);

// kernel/types.c
typedef VEC(Type *) TypeVector;
Value py_type_value(Type *type);
Type *py_scalar_type(Evaluator *self, Scalar scalar);
Type *py_loose_type(Evaluator *self, Scalar scalar, Looseness looseness);
// These two give NULL if the type would be too large, or a part of it is NULL.
Type *py_tensor_type(Evaluator *self, Type *element, int64_t rows, int64_t columns);
Type *py_struct_type(Evaluator *self, const Name *members, uint32_t count);
// The type that a value names, or NULL.
Type *py_as_type(Evaluator *self, Value value);
// NULL for what is no data.
Type *py_type_of(Evaluator *self, Value value);
// One that holds either; NULL if either is NULL.
Type *py_common_type(Evaluator *self, Type *a, Type *b);
void py_scalar_types(Evaluator *self, Type *type, TypeVector *types);
uint32_t py_scalar_count(const Type *type);
uint32_t py_scalar_bytes(const Type *type);
// Takes as many of the scalars as the type holds.
Value py_assemble(Evaluator *self, Type *type, const Value **scalars);
Value py_convert(Evaluator *self, Type *type, Value value);
Value py_construct(Evaluator *self, Type *type, const Call *call);

// kernel/variables.c
// A new variable that holds `value`, as slots. What is no data is returned as it is.
Value py_declare(Evaluator *self, const char *name, Value value);
Value py_declare_unset(Evaluator *self, const char *name, Type *type);
// Lets explanations call a computed number, or the components of a vector of them, by this name.
void py_label(Evaluator *self, const char *name, Value value);
Value py_slot(Evaluator *self, Slot slot);
const Code *py_address(Evaluator *self, const Slot *slot, bool writes);
// The formula for an outer variable in serial code; absent for any other slot.
Value py_outer_value(Evaluator *self, const Slot *slot);
void py_note_outer_store(Evaluator *self, const Slot *slot, Value value);
bool py_is_shared_by_threads(const Evaluator *self, const Slot *slot);
// The same slots, named by the expression being evaluated.
Value py_at_here(Evaluator *self, Value value);
Value py_loose_slot_part(Evaluator *self, const Slot *whole, const char *name);

// kernel/accesses.c
Value py_load(Evaluator *self, Value value);
void py_store(Evaluator *self, Value target, Value value);

// The old value. It is a plain load and store where no other thread can reach the target.
Value py_atomic(Evaluator *self, Op op, Value target, Value operand);
// A store that cannot collide with another of its kind.
void py_exchange(Evaluator *self, Value target, Value value);
// What may be stored to; a constant subscript of a mystery shows it to be an array.
Value py_as_target(Evaluator *self, Value value);

// kernel/levels.c
Array *py_array(Evaluator *self, ArrayKind kind, Type *element);
Value py_array_value(Array *array);
// NULL if the tree would be too large.
Level *py_add_level(Evaluator *self, Level *parent, LevelKind kind, const Value extents[MAX_AXES]);
void py_place(Evaluator *self, Level *level, Array *array);
// Places the whole array in a dense level of its own.
void py_place_dense(Evaluator *self, Array *array, ValueVector extents);
Array *py_array_part(Evaluator *self, Array *whole, Type *element, uint32_t first);
Array *py_whole(const Array *array);
Placement py_placement(const Array *array, uint32_t scalar);
// The level that holds the array's first scalar, or NULL if some scalar is not placed.
Level *py_level_of(const Array *array);
// An integer formula for an extent or a bound.
Value py_size(Evaluator *self, Value value);
// Absent along an axis that no level divides.
Value py_level_extent(Evaluator *self, const Level *level, int axis);
ValueVector py_level_shape(Evaluator *self, const Level *level);
Value py_level_cells(Evaluator *self, const Level *level);
Value py_level_bytes(Evaluator *self, Level *level);
void py_measure(Evaluator *self, Level *level);

// kernel/arrays.c
// A placed array for a field or a mystery, as the kernel's uses show it. `dimensions` is -1 if this use does not tell.
Array *py_resolve_array(Evaluator *self, Value value, int dimensions, bool may_have_more);
bool py_is_known_as_array(const Evaluator *self, const Mystery *mystery);
// The slots of an element. `text` is what the source calls the array.
Value py_element(Evaluator *self, Value value, ValueVector indices, const char *text);
void py_assume(Evaluator *self, const char *text);

// kernel/addresses.c
// `indices` has one for each axis of the placed array.
Value py_slots(Evaluator *self, const Array *array, const Value indices[MAX_AXES], const char *text);

// kernel/steps.c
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
// Gives the number a step with the place of the expression being evaluated, for a probe to find.
void py_emit_probed(Evaluator *self, Value value);
void py_emit_assumption(Evaluator *self, Value condition, Span span);
void py_emit_barrier(Evaluator *self, Scope scope, const Code *mask);
Value py_position(Evaluator *self, Op op, int axis);
Value py_thread_in_block(Evaluator *self);

// kernel/loops.c
Flow py_run_loop(Evaluator *self, const Phrase *statement);
// Stores the value to every element, in a parallel loop. False if the code is already inside a loop or a branch.
bool py_fill(Evaluator *self, Value array, Value value);
Flow py_jump(Evaluator *self, Flow flow);

// kernel/tasks.c
// What is noted from here to the end of the next task is about that task alone.
void py_keep_serial_notes(Evaluator *self);
// What is emitted between these two runs once for each `iteration`.
void py_begin_task(Evaluator *self, Span loop, Value iterations, uint32_t block);
void py_end_task(Evaluator *self);
void py_end_serial_code(Evaluator *self);
// Adds the launches of the compiled kernel to the program.
void py_finish_tasks(Evaluator *self, const char *instance, Span call);

// kernel/instances.c
void py_call_kernel(Evaluator *self, const Closure *kernel, const Call *call);

// library/library.c
// A member of the library module `parent`; "" is Python's builtins and Taichi's top level alike.
Value py_library_member(Evaluator *self, const char *parent, const char *name);
bool py_library_has(Evaluator *self, const char *name);
// Absent if the library has no method "kind.name".
Value py_method(Evaluator *self, const char *kind, const char *name, Value receiver);
// Whether it only advises the compiler, so that its arguments do not matter.
bool py_is_hint(Value callee);
Value py_call_library(Evaluator *self, Value callee, Call *given);
// library/fields.c
Value py_array_member(Evaluator *self, Array *array, const char *name, bool is_called);
// library/meshes.c
bool py_is_mesh_set(Value value);
Value py_mesh_element(Evaluator *self, Value set, Value index);
Value py_mesh_member(Evaluator *self, Value object, const char *name);
Value py_mesh_neighbour(Evaluator *self, Value neighbours, Value position);
void py_mesh_place(Evaluator *self, Mystery *set, const Call *call);
