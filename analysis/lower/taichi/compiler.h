// compiler.h: the state and the parts of the Taichi front end, for the files of this folder only.
// The evaluator of Python finds the fields and the calls of kernels. Like Taichi, we compile a kernel when it is first
// called. taichi.c plugs the parts into the evaluator:
//   kernel/   types, variables, fields and parallel loops, as Code
//   library/  models of Taichi's functions
#pragma once
#include "analysis/lower/python/library.h"
#include "analysis/lower/taichi/data.h"

// An outer variable as one stage sees it.
typedef struct {
  Variable *variable;
  const Code *initializer;
} StageCopy;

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
  KernelBuilder base;
  bool is_parallel;
  VEC(StageCopy) stage_copies;
  VEC(PackedLoad) packed_loads;
  Map packed_stores; // by Memory
  VEC(Task) tasks;
  Notes serial_notes; // those from before the running loop
  Value iteration, iterations, is_iteration;
  Mark body_start;
  Map long_indices; // the code of each index of a parallel loop that may go far
  Value next_block; // what loop_config says of the next loop
  bool next_is_serial;
  Map memories, parameter_names; // by Array or UnknownValue
  Map *inferred;                 // what earlier attempts learned of arrays that are not known
  bool has_learned;
} Compilation;

typedef struct {
  Evaluator evaluator;
  Level fields; // ti.root
  Type *scalar_types[SCALAR_POINTER];
  Map coded_types;
  Map signatures;        // of the instances that were compiled
  Map namesakes;         // how many symbols of each name were renamed
  Names guessed_methods; // None for a name that no class has
  uint32_t default_block;
  bool is_initialized; // by ti.init
} Taichi;

static inline Taichi *taichi(const Evaluator *self) { return (Taichi *)self; }
static inline Compilation *compilation(const Evaluator *self) { return (Compilation *)self->kernel; }

// kernel/types.c
typedef VEC(Type *) TypeVector;
Type *ti_new_type(Evaluator *self, Type type);
Value ti_type_value(Type *type);
Type *ti_scalar_type(Evaluator *self, Scalar scalar);
// A half or a quantised number, whose bits in memory are not its value.
Type *ti_coded_type(Evaluator *self, Type type);
Type *ti_untyped_type(Evaluator *self, Scalar scalar, Untyped untyped);
// These two give NULL if the type would be too large, or a part of it is NULL.
Type *ti_tensor_type(Evaluator *self, Type *element, int64_t rows, int64_t columns);
Type *ti_struct_type(Evaluator *self, const Name *members, uint32_t count);
// The type that a value names, or NULL.
Type *ti_as_type(Evaluator *self, Value value);
// NULL for what is no data.
Type *ti_type_of(Evaluator *self, Value value);
// One that holds either; NULL if either is NULL.
Type *ti_common_type(Evaluator *self, Type *a, Type *b);
void ti_scalar_types(Evaluator *self, Type *type, TypeVector *types);
uint32_t ti_scalar_count(const Type *type);
uint32_t ti_scalar_bytes(const Type *type);
// Takes as many of the scalars as the type holds.
Value ti_assemble(Evaluator *self, Type *type, const Value **scalars);
Value ti_convert(Evaluator *self, Type *type, Value value);
Value ti_construct(Evaluator *self, Type *type, const Call *call);

// kernel/variables.c
void ti_assign_variable(Evaluator *self, const Phrase *target, Value value, bool is_binding);
// A new variable that holds `value`, as slots. What is no data is returned as it is.
Value ti_declare(Evaluator *self, const char *name, Value value);
Value ti_declare_unset(Evaluator *self, const char *name, Type *type);
// Lets explanations call a computed number, or the components of a vector of them, by this name.
void ti_label(Evaluator *self, const char *name, Value value);
Value ti_slot(Evaluator *self, Slot slot);
const Code *ti_address(Evaluator *self, const Slot *slot, bool writes);
// The formula for an outer variable in serial code; absent for any other slot.
Value ti_outer_value(Evaluator *self, const Slot *slot);
void ti_note_outer_store(Evaluator *self, const Slot *slot, Value value);
bool ti_is_shared_by_threads(const Evaluator *self, const Slot *slot);
// The same slots, named by the expression being evaluated.
Value ti_at_here(Evaluator *self, Value value);
Value ti_untyped_slot_part(Evaluator *self, const Slot *whole, const char *name);

// kernel/accesses.c
Value ti_load_slots(Evaluator *self, Value value);
void ti_store(Evaluator *self, Value target, Value value);

// The old value. It is a plain load and store where no other thread can reach the target.
Value ti_atomic(Evaluator *self, Op op, Value target, Value operand);
// A store that cannot collide with another of its kind.
void ti_exchange(Evaluator *self, Value target, Value value);
// What may be stored to; a constant subscript of an unknown shows it to be an array.
Value ti_as_target(Evaluator *self, Value value);

Value ti_update(Evaluator *self, const Phrase *left, const char *sign, const Phrase *right);

// kernel/members.c
Value ti_foreign_member(Evaluator *self, Value object, const char *name, bool is_called);
void ti_set_foreign_member(Evaluator *self, Value object, const char *name, Value value);
Value ti_foreign_item(Evaluator *self, Value object, ValueVector indices, const Phrase *written);
Value ti_choose_at_run_time(Evaluator *self, ValueVector choices, Value index);

// kernel/levels.c
Array *ti_array(Evaluator *self, ArrayKind kind, Type *element);
Value ti_array_value(Array *array);
// NULL if the tree would be too large.
Level *ti_add_level(Evaluator *self, Level *parent, LevelKind kind, const Value extents[MAX_AXES]);
void ti_place(Evaluator *self, Level *level, Array *array);
// Places the whole array in a dense level of its own.
void ti_place_dense(Evaluator *self, Array *array, ValueVector extents);
Array *ti_array_part(Evaluator *self, Array *whole, Type *element, uint32_t first);
Array *ti_whole(const Array *array);
Placement ti_placement(const Array *array, uint32_t scalar);
// The level that holds the array's first scalar, or NULL if some scalar is not placed.
Level *ti_level_of(const Array *array);
// An integer formula for an extent or a bound.
Value ti_size(Evaluator *self, Value value);
// Absent along an axis that no level divides.
Value ti_level_extent(Evaluator *self, const Level *level, int axis);
ValueVector ti_level_shape(Evaluator *self, const Level *level);
Value ti_level_cells(Evaluator *self, const Level *level);
Value ti_level_bytes(Evaluator *self, Level *level);
void ti_measure(Evaluator *self, Level *level);

// kernel/arrays.c
// A placed array for a field or an unknown, as the kernel's uses show it. `dimensions` is -1 if this use does not tell.
Array *ti_resolve_array(Evaluator *self, Value value, int dimensions, bool may_have_more);
bool ti_is_known_as_array(const Evaluator *self, const UnknownValue *unknown);
// The slots of an element. `text` is what the source calls the array.
Value ti_element(Evaluator *self, Value value, ValueVector indices, const char *text);
void ti_assume(Evaluator *self, const char *text);

// kernel/addresses.c
// See OP_STAND_IN.
Value ti_stand_in(Evaluator *self, Value actual, Value stand_in);
// `indices` has one for each axis of the placed array.
Value ti_slots(Evaluator *self, const Array *array, const Value indices[MAX_AXES], const char *text);

// kernel/loops.c
Flow ti_compile_for(Evaluator *self, const Phrase *loop);
Flow ti_compile_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static);
bool ti_is_static(const Phrase *phrase);
// Stores the value to every element, in a parallel loop. False if the code is already inside a loop or a branch.
bool ti_fill(Evaluator *self, Value array, Value value);

// kernel/tasks.c
// What is noted from here to the end of the next task is about that task alone.
void ti_keep_serial_notes(Evaluator *self);
// What is emitted between these two runs once for each `iteration`.
void ti_begin_task(Evaluator *self, Span loop, Value iterations, uint32_t block);
void ti_end_task(Evaluator *self);
Value ti_position(Evaluator *self, Op op, int axis);
Value ti_thread_in_block(Evaluator *self);
void ti_emit_barrier(Evaluator *self, Scope scope, const Code *mask);
void ti_end_serial_code(Evaluator *self);
// Adds the launches of the compiled kernel to the program.
void ti_finish_tasks(Evaluator *self, const char *instance, Span call);

// kernel/instances.c
void ti_call_kernel(Evaluator *self, const Closure *kernel, const Call *call);

// library/names.c
Value ti_find_name(Evaluator *self, const char *parent, const char *name);
// library/methods.c: absent if none is found, or no kernel is being compiled.
Value ti_guess_method(Evaluator *self, Value object, const char *name);
// library/fields.c
Value ti_array_member(Evaluator *self, Array *array, const char *name, bool is_called);
// library/meshes.c
bool ti_is_mesh_set(Value value);
Value ti_mesh_element(Evaluator *self, Value set, Value index);
Value ti_mesh_member(Evaluator *self, Value object, const char *name);
Value ti_mesh_neighbour(Evaluator *self, Value neighbours, Value position);
void ti_mesh_place(Evaluator *self, UnknownValue *set, const Call *call);
// library/: the tables of modelled functions. `ti.math.sin`, `ti.sin` and `math.sin` are all "sin".
extern const LibraryEntry ti_type_functions[], ti_field_functions[], ti_scalar_functions[], ti_tensor_functions[],
    ti_kernel_functions[];
// The type that a name such as "f32" or "vec3" stands for, or NULL.
Type *ti_named_type(Evaluator *self, const char *name);
// The type that an argument names: `usual` if it is not given, and NULL if it is not known.
Type *ti_type_argument(Evaluator *self, Value given, Scalar usual);
// From the arguments (n, dtype) or (n, m, dtype); NULL if it would be too large.
Type *ti_tensor_argument(Evaluator *self, const Call *call, bool is_matrix);
// An unknown result of a type, which depends on the call's arguments.
Value ti_uninterpreted(Evaluator *self, const Call *call, Type *type, uint32_t number);
