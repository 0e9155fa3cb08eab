// expander.h: what the parts of the CubeCL front end share. Private to this folder.
//
// CubeCL is staged: a #[cube] function is Rust that runs when the kernel is compiled, and writes the kernel as it goes.
// The expander does the same. It runs the syntax tree on values whose structure is known now (structs, enums,
// sequences, closures, types) and whose numbers are code of the IR. So every call is inlined, a trait is dispatched on
// the value at hand, and nothing needs Rust's type inference. Host code runs the same way to find the launches.
//
// In a kernel, what is not understood appends a CODE_OPAQUE and gives VALUE_FAILED, which later steps pass on quietly.
// On the host and in `comptime!` it can touch no memory of the device, and is just a VALUE_UNKNOWN.
#pragma once
#include "analysis/lower/cubecl/crate.h"

// The size of a vector that no launch gives.
enum { USUAL_LANES = 4 };

typedef struct Type Type;
typedef struct Value Value;
typedef VEC(const Type *) TypeList;
typedef VEC(const Value *) ValueList;

typedef enum { TYPE_UNKNOWN, TYPE_SCALAR, TYPE_VECTOR, TYPE_COUNT, TYPE_NAMED } TypeKind;

// References are left out. A tuple is named "()", all memory is an "Array", and every list a "Sequence".
struct Type {
  const char *name;
  TypeKind kind;
  Scalar scalar;      // SCALAR_VOID for a narrow float, which is not tracked
  const Phrase *item; // the struct, enum or trait
  TypeList arguments; // of a vector: its scalar and its count
  int64_t size;       // of a scalar in bytes; a count's value
  bool is_atomic;
  bool is_literal;   // of a number without a suffix, which takes the type that it meets
  bool is_numeric;   // an open type whose bound makes it a number, of size 0 if nothing says which
  bool is_open;      // a generic parameter that unification may still fill in
  const char *guess; // in the user's terms, if the source does not give this type
};

// A variable, or one field of it, that may be assigned.
typedef struct {
  const Value *content;
  const char *name;
  const Type *met;  // by the literal that it holds
  uint32_t birth;   // its number among the cells
  uint32_t visited; // a mark for walks over the trail
} Cell;

// What all slices of one allocation share.
typedef struct {
  const char *name;
  Variable *variable; // unless it is an argument
  const Code *start;
  const Code *checked_length; // that a checked launch keeps indices below, if it is known
  bool clamps;                // such an index goes to the last element, and is not dropped
  ValueList shape, strides;   // of a tensor, if the launch gives them
  uint64_t inference_key;     // under which its element type is learned, if the declaration leaves it out
} Buffer;

// A loop that is being lowered once for all of its trips.
typedef struct {
  uint32_t depth;
  bool wants_unrolling; // something that must be a constant depends on its counter
} RunTimeLoop;

typedef struct Local {
  const char *name;
  const Value *value;
  const struct Local *next;
  uint32_t count; // of this one and those after it
  // Every so many, one indexes the run that ends with it, since generated kernels have thousands.
  const Map *run;
  const struct Local *before_run;
} Local;

typedef enum {
  VALUE_FAILED,
  VALUE_UNKNOWN,   // fixed before the kernel runs. Equal `name`s are one value; it may have none
  VALUE_NUMBER,    // `code`; for a vector or a narrow float, an f32 that only stands for the bits
  VALUE_RECORD,    // a struct, a tuple, a list or a range: `parts`, and a struct's `names`
  VALUE_CHOICE,    // an enum: `code` numbers the variant, and `parts` has a record for each that it may be, else NULL
  VALUE_MEMORY,    // `length` elements of `buffer` from `code` on
  VALUE_PLACE,     // a number at the address `code`, which is touched only if `guard`, if there is one
  VALUE_LANE,      // component `code` of the vector `target`
  VALUE_CELL,      // `cell`
  VALUE_REFERENCE, // to `target`
  VALUE_FUNCTION,  // `phrase`, or else the member `name` of `type`; `parts` are its explicit type arguments
  VALUE_TYPE,      // `type`
} ValueKind;

struct Value {
  ValueKind kind;
  const Type *type; // never NULL
  const Code *code, *length, *guard;
  const char *name;
  ValueList parts;
  StringList names;
  const Value *target;
  Cell *cell; // also the one that a literal was read from
  Buffer *buffer;
  RunTimeLoop *loop; // the innermost that changes this number
  const Phrase *phrase;
  const Local *locals; // that a closure sees
  Span span;           // of the expression that names a place
};

typedef struct {
  Cell *cell;
  const Value *content;
} Write;

typedef VEC(Write) WriteList;

// The conditions of the enclosing branches, innermost first.
typedef struct Condition {
  const Code *code;
  const struct Condition *outer;
} Condition;

typedef struct {
  const Code *condition; // since the region began; NULL if it is certain
  WriteList writes;
  const Value *value;
} Exit;

// A point that the cells can be taken back to.
typedef struct {
  uint32_t writes, cells;
} Mark;

typedef enum { REGION_FUNCTION, REGION_LOOP, REGION_RUN_TIME_LOOP, REGION_TRIP } RegionKind;

// What `return`, `break` or `continue` leaves.
typedef struct Region {
  RegionKind kind;
  const char *label;
  struct Region *outer;
  Code *block;
  CodeList outer_steps;
  const Condition *condition;
  Mark mark;
  VEC(Exit) exits;
} Region;

typedef struct {
  const Code *condition, *then;
  CodeList outer_steps;
  const Local *locals;
  Mark mark;
  Exit first; // what the first arm did
  bool was_gone, first_is_gone;
} Fork;

// The host functions that reach a launch, and the launches that have been met.
typedef struct {
  Map reaching, met;
  uint32_t launches;
} Hosts;

typedef struct {
  Crate *crate;
  Arena *arena;
  Hosts *hosts;       // NULL in a kernel
  Function *function; // that is being written
  CodeList steps;
  CodeList *declarations; // at the start of the kernel or the trip, so that an array outlives the call that makes it
  const Local *locals;
  const Condition *condition;
  Region *region;
  WriteList trail;        // what each write to a cell replaced
  Map inferred;           // what is kept from pass to pass: element types, ranks and constants
  uint32_t wanted_length; // that a sequence which proved too short or too long should have had
  uint32_t usual_lanes;   // of the kernel's first argument, and so of a vector whose size nothing gives
  Span here;              // the expression at hand, for a failure that has no better place
  uint64_t chain;         // a hash of the calls that lead here
  uint32_t cells, visits, unknowns, work, depth, calls, loops;
  bool is_comptime;
  bool is_gone;  // control has left, so nothing is evaluated
  bool is_trial; // the steps will be thrown away
  bool has_learned;
  const char *refusal; // the limit that was passed
} Expander;

typedef struct {
  const char *name;
  const Type *owner;   // of `Type::name(..)`
  ValueList types;     // explicit type arguments
  ValueList arguments; // a receiver comes first
  const Phrase *phrase;
} Call;

#define VALUES(expander, ...)                                                                                          \
  ((ValueList){arena_copy((expander)->arena, (const Value *[]){__VA_ARGS__},                                           \
                          COUNT_OF(((const Value *[]){__VA_ARGS__})), sizeof(Value *)),                                \
               COUNT_OF(((const Value *[]){__VA_ARGS__})), COUNT_OF(((const Value *[]){__VA_ARGS__}))})

static inline bool name_is(const char *name, const char *other) { return name && strcmp(name, other) == 0; }
static inline bool name_is_capital(const char *name) { return *name >= 'A' && *name <= 'Z'; }
static inline void cube_add(Expander *expander, const Code *step) { VEC_PUSH(expander->arena, expander->steps, step); }
static inline const Code *cube_hold(Expander *expander, const Code *code) {
  return steps_hold(expander->arena, &expander->steps, code);
}
static inline bool cube_is_number(const Type *type) { return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR; }

static inline bool cube_is_list(const Value *value) {
  return value->kind == VALUE_RECORD && name_is(value->type->name, "Sequence");
}
// Its parts are its start, its end and its step.
static inline bool cube_is_range(const Value *value) {
  return value->kind == VALUE_RECORD && value->parts.count == 3 && name_is(value->type->name, "Range");
}

// types.c
extern const Type cube_unknown_type, cube_bool, cube_u32, cube_i32, cube_u64, cube_f32, cube_integer_literal,
    cube_float_literal;
// NULL if no number is called that.
const Type *cube_scalar_named(const char *name);
const Type *cube_count(Expander *expander, int64_t count);
const Type *cube_vector(Expander *expander, const Type *scalar, const Type *lanes);
// A tuple or one of the prelude's types; `argument` may be NULL.
const Type *cube_library_type(Expander *expander, const char *name, const Type *argument);
const Type *cube_argument_type(const Type *type, uint32_t index);
const Type *cube_scalar_of(const Type *type);
// 0 if unknown.
int64_t cube_lanes(const Type *type);
int64_t cube_size(const Type *type);
// Whether the IR computes with the number's real value.
bool cube_is_exact(const Type *type);
Scalar cube_code_type(const Type *type);
const Type *cube_type(Expander *expander, const Phrase *phrase);
// Of a struct, an enum, a trait or an alias.
const Type *cube_item_type(Expander *expander, const Phrase *item, ValueList arguments);
// The type of a field, in terms of its owner's arguments.
const Type *cube_field_type(Expander *expander, const Type *owner, const Phrase *type);
// Declares an item's generic parameters; those that `arguments` leaves out are open until cube_close_generics.
void cube_open_generics(Expander *expander, const Phrase *item, ValueList arguments);
void cube_close_generics(const Local *newest, const Local *oldest);
// Fills in what is open in `pattern`. False if the two are certainly different types.
bool cube_unify(const Type *pattern, const Type *actual);
const char *cube_type_text(Expander *expander, const Type *type);
// Lists the guesses in a type. Where only the sizes of elements rest on them, `is_observed` is false.
void cube_note_guesses(Expander *expander, const Type *type, bool is_observed);

// values.c
extern const Value cube_nothing, cube_failed;
const Value *cube_value(Expander *expander, Value value);
__attribute__((format(printf, 3, 4))) const Value *cube_fail(Expander *expander, Span span, const char *format, ...);
// Fails for the phrase, unless one of the values already has.
const Value *cube_fail_on(Expander *expander, const Phrase *phrase, ValueList values);
const Value *cube_unknown(Expander *expander, const char *name);
// The unknown that an operation gives, named after `from`, the operation and any operands.
const Value *cube_derived(Expander *expander, const Value *from, const char *operation, const ValueList *operands);
const Value *cube_number(Expander *expander, const Type *type, const Code *code);
const Value *cube_integer(Expander *expander, const Type *type, int64_t number);
const Value *cube_type_value(Expander *expander, const Type *type);
const Value *cube_reference(Expander *expander, const Value *target);
const Value *cube_tuple(Expander *expander, ValueList parts);
const Value *cube_list(Expander *expander, ValueList parts);
const Value *cube_variant(Expander *expander, const Type *type, const char *name, const Value *payload);
// The number of an enum's variant; -1 if there is none.
int cube_variant_index(const Type *type, const char *name);
// NULL if the record has no such field.
const Value *cube_part(const Value *record, const char *name);
bool cube_constant(const Value *value, int64_t *number);
// The same, but a loop whose counter keeps it from being one is asked to unroll.
bool cube_want_constant(Expander *expander, const Value *value, int64_t *number);
// Whether all units are known to agree on it.
bool cube_is_comptime(Expander *expander, const Value *value);
// As a number of this type, like `as`.
const Value *cube_convert(Expander *expander, const Value *value, const Type *type);
const Code *cube_code(Expander *expander, const Value *value, const Type *type);
// Applies what a declared type says about a literal, an unknown or an array whose elements are not yet known.
const Value *cube_coerce(Expander *expander, const Value *value, const Type *type);
// A function of which only the name is known.
const Value *cube_pure(Expander *expander, const char *name, const Type *type, ValueList operands);

// cells.c
// The same with a cell for each part, as `let mut` binds it.
const Value *cube_mutable(Expander *expander, const Value *value, const char *name);
// What references and cells lead to. It loads nothing.
const Value *cube_open(const Value *value);
// The value of a cell or a place. References stay.
const Value *cube_read(Expander *expander, const Value *value);
// The same through references.
const Value *cube_get(Expander *expander, const Value *value);
void cube_assign(Expander *expander, const Value *place, const Value *value, Span span);
void cube_write(Expander *expander, Cell *cell, const Value *content);
// For what code that is not followed may have changed.
void cube_forget(Expander *expander, const Value *value);
Mark cube_mark(const Expander *expander);
// What the cells that are older than the mark hold now, if they were written since.
WriteList cube_writes_since(Expander *expander, Mark mark);
void cube_undo(Expander *expander, Mark mark);
const Value *cube_merge(Expander *expander, const Code *condition, const Value *then, const Value *otherwise);

// control.c
// Both arms are always evaluated; the one that a constant condition rules out does nothing.
Fork cube_fork(Expander *expander, const Code *condition);
void cube_otherwise(Expander *expander, Fork *fork, const Value *value);
const Value *cube_join(Expander *expander, Fork *fork, const Value *value);
void cube_enter(Expander *expander, Region *region, RegionKind kind, const Phrase *loop);
void cube_exit(Expander *expander, Region *target, const Value *value);
const Value *cube_leave(Expander *expander, Region *region, const Value *value);
// Ends the thread with a CODE_EXIT or a CODE_TRAP.
const Value *cube_end(Expander *expander, CodeKind kind, Span span);
// Binds what an `if let` binds.
const Code *cube_condition(Expander *expander, const Phrase *phrase);
const Value *cube_block(Expander *expander, const Phrase *phrase);
const Value *cube_if(Expander *expander, const Phrase *phrase);
const Value *cube_match(Expander *expander, const Phrase *phrase);
const Value *cube_jump(Expander *expander, const Phrase *phrase);

// loops.c
const Value *cube_loop(Expander *expander, const Phrase *phrase);

// patterns.c
void cube_declare(Expander *expander, const char *name, const Value *value);
const Value *cube_local(const Expander *expander, const char *name);
// Binds the pattern's names, and returns the condition under which it matches.
const Code *cube_bind(Expander *expander, const Phrase *pattern, const Value *value, bool is_mutable);
const Value *cube_let(Expander *expander, const Phrase *phrase);

// expressions.c
// False if a limit on work or nesting is passed. Otherwise lower `depth` afterwards.
bool cube_descend(Expander *expander);
// It may be a place or a cell.
const Value *cube_evaluate(Expander *expander, const Phrase *phrase);
// Shows a number to the probe, if that points at `phrase`.
void cube_offer(Expander *expander, const Phrase *phrase, const Value *value);
// Evaluated and read.
const Value *cube_operand(Expander *expander, const Phrase *phrase);
const Value *cube_field(Expander *expander, const Value *whole, const char *name, const Phrase *phrase);

// operators.c
// `spelling` may end in the `=` of a compound assignment.
const Value *cube_binary(Expander *expander, const char *spelling, const Value *left, const Value *right);
const Value *cube_combine(Expander *expander, Op op, const Value *left, const Value *right);
const Value *cube_unary(Expander *expander, char spelling, const Value *operand);
const Code *cube_both(Expander *expander, const Code *left, const Code *right);
const Code *cube_not(Expander *expander, const Code *condition);

// paths.c
const Value *cube_path(Expander *expander, const Phrase *phrase, ItemKind wanted);
ValueList cube_type_arguments(Expander *expander, const Phrase *arguments);
// A member of an impl block or a trait, with the generics that it sees.
typedef struct {
  const Phrase *item;
  const Local *locals;
} Member;
// `count` is the number of a function's parameters, or -1.
Member cube_member(Expander *expander, const Type *type, const char *name, int count);
// Whether a function is #[cube], or in such a block.
bool cube_is_device_code(const Expander *expander, const Phrase *function);

// calls.c
const Value *cube_call(Expander *expander, const Phrase *phrase);
const Value *cube_invoke(Expander *expander, const Value *callee, ValueList arguments, const Phrase *phrase);
// NULL if the first argument has no such method.
const Value *cube_method(Expander *expander, const Call *call);

// numbers.c, lists.c and memory.c: NULL if there is no such function.
const Value *cube_number_function(Expander *expander, const Call *call);
const Value *cube_list_method(Expander *expander, const Call *call);
const Value *cube_atomic(Expander *expander, const Call *call);
// numbers.c
// Whether numbers have a function of this name, and whether it is one that sizes are computed with.
bool cube_is_number_function(const char *name);
bool cube_is_exact_function(const char *name);
const Value *cube_lane(Expander *expander, const Value *vector, const Value *index);
// lists.c
const Value *cube_element(Expander *expander, const Value *list, const Value *index);
// memory.c
const Value *cube_index(Expander *expander, const Value *memory, const Value *index, Span span);
const Value *cube_slice(Expander *expander, const Value *memory, const Value *start, const Value *end);
const Value *cube_load(Expander *expander, const Value *place);
void cube_store(Expander *expander, const Value *place, const Value *value);
// A place for one number, which lives until the trip ends.
const Value *cube_variable(Expander *expander, const char *name, const Type *type);
const Value *cube_allocate(Expander *expander, Storage storage, const Type *element, const Value *length, Span span);
// Constant memory that holds a list; `element` may be NULL.
const Value *cube_table(Expander *expander, const Value *list, const Type *element);
// Tells an array whose declaration gives no element type what it holds.
void cube_learn_element(Expander *expander, const Value *memory, const Type *element);
// Fills in what is unknown in an element's type with a guess.
const Type *cube_complete(Expander *expander, const Type *element, const char *owner);

// intrinsics.c: the functions that the prelude is built on.
const Value *cube_intrinsic(Expander *expander, const Call *call);

// invocations.c
const Value *cube_macro(Expander *expander, const Phrase *phrase);

// instances.c
// What the host says about a launch; all of it may be missing.
typedef struct {
  ValueList types, arguments; // the arguments start after the CubeDim
  bool is_checked;
  CodeList passed;           // filled in: the host's code for each parameter of the result
  const Value *unknown_size; // filled in: the first vector size that had to be guessed
} Request;
Function *cube_instance(Crate *crate, const Phrase *kernel, Request *request);

static inline Span cube_kernel_span(const Crate *crate, const Phrase *kernel) {
  return crate_span(crate, (phrase_field(kernel, "name") ? phrase_field(kernel, "name") : kernel)->span);
}

// generics.c
// Declares them and names the instance. Returns the arguments for the kernel's own parameters, if the host gave them.
ValueList cube_bind_generics(Expander *expander, const Phrase *kernel, Request *request);

// launches.c
// NULL if the call launches no kernel.
const Value *cube_launch(Expander *expander, const Phrase *callee, const Phrase *call);
void cube_find_hosts(Crate *crate);
