// shader.h: what the parts of the WGSL front end share. Private to this folder.
//
// An expression is lowered by appending steps to its Shader, and gives a Datum whose codes are free of effects. What is
// not understood appends a CODE_OPAQUE and gives a Datum of the unknown type, which every later step passes on quietly.
#pragma once
#include "analysis/lower/build/program.h"
#include "analysis/lower/build/steps.h"
#include "grammar/base/map.h"

// In the order in which one converts to another without being asked.
typedef enum {
  NUMBER_ABSTRACT_INT,
  NUMBER_ABSTRACT_FLOAT,
  NUMBER_BOOL,
  NUMBER_I32,
  NUMBER_U32,
  NUMBER_I64, // the three of 64 bits are an extension of wgpu
  NUMBER_U64,
  NUMBER_F16,
  NUMBER_F32,
  NUMBER_F64
} Number;

typedef enum {
  FORM_UNKNOWN,
  FORM_VOID,
  FORM_SCALAR,
  FORM_VECTOR,
  FORM_MATRIX,
  FORM_ARRAY,
  FORM_STRUCT,
  FORM_POINTER,
  FORM_HANDLE
} Form;

typedef struct {
  const char *name;
  const struct Layout *layout;
  int64_t offset;
  const char *builtin; // from @builtin, or NULL
} Member;

// A type. An atomic is its scalar, and a handle is a texture or a sampler.
typedef struct Layout {
  Form form;
  Number number;                // of a scalar, a vector, a matrix or a texture's texels
  const struct Layout *element; // a vector's scalar, a matrix's column, an array's element, a pointer's target
  uint32_t count;               // of those, or of a texture's axes; 0 for an array sized at run time
  uint32_t alignment;
  int64_t size, stride; // a texture's stride is the size of a texel
  VEC(Member) members;
  bool is_shared; // a pointer into memory that other invocations see; a texture that can be written
  bool is_depth;  // a texture whose texels are scalars
} Layout;

typedef struct {
  const Layout *layout;
  const Code **parts;  // the scalars of a scalar, a vector or a matrix that has been loaded
  const Code *address; // of a reference, or of any other value
  bool is_reference, is_shared;
  bool is_storage;      // so that reading it is an access even where `path` gives the value
  const char *path;     // a place in a uniform buffer, or a handle, as the user would write it; NULL if not constant
  const Layout *vector; // around a reference to one component of a shared vector, which starts at `vector_address`
  const Code *vector_address;
  Span span;
} Datum;

typedef struct {
  Arena *arena;
  const LowerOptions *options;
  Program *program;
  VEC(Unit *) units;            // the file's own, then those that complete it
  Map data, layouts, functions; // by declaration
  VEC(Function *) reached;
  StringList missing; // names that nothing declares
  uint32_t depth;
} Module;

typedef struct {
  const char *name;
  Datum datum;
} Local;

// The function, or the module's declaration, that is being lowered.
typedef struct {
  Module *module;
  Arena *arena;
  const Declaration *declaration;
  CodeList steps;
  VEC(Local) locals;
  const Code *break_target, *continue_target;
  const Layout *result;
  bool is_assumption; // which is no part of the program, and so touches no memory
} Shader;

typedef VEC(Datum) DatumList;

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define EACH_CHILD(item, parent) for (const Node *item = node_first_named(parent); item; item = node_next_named(item))
// NOLINTEND(bugprone-macro-parentheses)
static inline const char *shader_text(const Shader *shader, const Node *node) {
  return node ? node_text(shader->declaration, node) : "";
}
static inline void shader_add(Shader *shader, const Code *step) { VEC_PUSH(shader->arena, shader->steps, step); }

// layouts.c
extern const Layout layout_unknown, layout_void;
const Layout *layout_scalar(Number number);
// A scalar for a count of 1.
const Layout *layout_vector(Arena *arena, Number number, uint32_t count);
const Layout *layout_matrix(Arena *arena, Number number, uint32_t columns, uint32_t rows);
const Layout *layout_array(Arena *arena, const Layout *element, uint32_t count);
const Layout *layout_pointer(Arena *arena, const Layout *target, bool is_shared);
const Layout *layout_pair(Arena *arena, Member first, Member second);
// The same shape of another number; any other type as it is.
const Layout *layout_with(Arena *arena, const Layout *layout, Number number);
const Layout *layout_concrete(Arena *arena, const Layout *layout);
// How many scalars a scalar, a vector or a matrix has; 0 for any other type.
uint32_t layout_parts(const Layout *layout);
Scalar number_scalar(Number number);
// NULL if the node names no type. `vec3`, `mat2x2` and `array` without a template list have abstract elements.
const Layout *layout_named(Shader *shader, const Node *name);
// The same where only a type can stand: never NULL.
const Layout *layout_of(Shader *shader, const Node *name);
// The first argument of an attribute of `owner`, or NULL.
const Node *shader_attribute(const Shader *shader, const Node *owner, const char *name);

// data.c
__attribute__((format(printf, 3, 4))) Datum datum_fail(Shader *shader, Span span, const char *format, ...);
static inline bool datum_is_unknown(Datum datum) { return datum.layout->form == FORM_UNKNOWN; }
// With room for its parts.
Datum datum_new(Shader *shader, const Layout *layout);
Datum datum_scalar(Shader *shader, Number number, const Code *code);
// Part `index`, or a scalar's only one.
const Code *datum_part(Datum datum, uint32_t index);
const Code *shader_hold(Shader *shader, const Code *code);
const Code *shader_operate(Shader *shader, Op op, Scalar type, uint32_t count, const Code *const *operands);
#define SHADER_OPERATE(shader, op, type, ...)                                                                          \
  shader_operate((shader), (op), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})
const Code *shader_integer(Shader *shader, int64_t value);
Variable *shader_variable(Shader *shader, const char *name, const Layout *layout, Storage storage);
// A reference to new private memory.
Datum datum_declare(Shader *shader, const char *name, const Layout *layout);
// The member, element or component at this offset of a reference, or of a value in memory.
Datum datum_at(Shader *shader, Datum whole, const Layout *layout, const Code *offset);
Datum datum_load(Shader *shader, Datum datum);
void datum_store(Shader *shader, Datum place, Datum value);
void datum_clear(Shader *shader, Datum place);
Datum datum_convert(Shader *shader, Datum datum, const Layout *layout);
Datum datum_unknown(Shader *shader, const Layout *layout, Scope agreeing, const char *reason);
// A function of the arguments of which only the name is known.
Datum datum_pure(Shader *shader, const char *name, const Layout *layout, DatumList arguments);

// expressions.c
// The last part of `module::name`.
const char *shader_name(const Shader *shader, const Node *name);
// Shows a scalar to the probe, if that points at its span.
void shader_offer(Shader *shader, Datum datum);
// It may be a reference.
Datum shader_expression(Shader *shader, const Node *node);
Datum shader_value(Shader *shader, const Node *node);
bool shader_constant(Shader *shader, const Node *node, int64_t *value);

// operators.c
// `spelling` may end in the `=` of a compound assignment.
Datum datum_binary(Shader *shader, const char *spelling, Datum left, Datum right);
Datum datum_combine(Shader *shader, Op op, Datum left, Datum right);
Datum datum_unary(Shader *shader, char spelling, Datum operand);
// What the numeric arguments have in common: their widest shape, and the number that all convert to.
const Layout *data_common(Shader *shader, DatumList data);

// calls.c
Datum shader_call(Shader *shader, const Node *call);

// numeric.c, memory.c and subgroups.c: a Datum without a layout if there is no such function.
Datum builtin_numeric(Shader *shader, const char *name, DatumList arguments);
Datum builtin_memory(Shader *shader, const char *name, DatumList arguments, Span span);
Datum builtin_subgroup(Shader *shader, const char *name, DatumList arguments);

// statements.c
const Code *shader_test(Shader *shader, const Node *node);
void shader_statement(Shader *shader, const Node *node);
// The value of a `var`, `let`, `const` or `override`, converted to its declared type; zero if it has none.
Datum shader_initial_value(Shader *shader, const Node *node, const Layout **layout);

// module.c
// The declaration with this name, with a Shader for it and its tree; NULL if there is none.
const Node *module_open(Module *module, const char *name, Shader *shader);
// False, after undoing the count, if expressions and declarations nest too deeply. Otherwise lower `depth` afterwards.
bool module_descend(Module *module);
Datum module_datum(Shader *user, const char *name, Span span);
// Declares and initialises the `var<private>` of the module.
void module_start_invocation(Shader *entry);
// Fails as datum_fail does, and notes the name, which another file may declare.
Datum module_miss(Shader *user, const char *name, Span span);

// companions.c
Unit *module_load(Module *module, const SourceFile *file);
// A host often joins a shader to others, so a missing name is looked for in the workspace. False if none was found.
bool module_add_companions(Module *module);

// assumptions.c
void shader_add_assumptions(Shader *entry, const Function *function);

// functions.c
Datum shader_built_in(Shader *shader, const char *name);
typedef struct {
  Function function;
  Shader shader;
  const Node *node;
  VEC(Member) parameters;
} Routine;
// Of the function that `module_open` opened.
Routine *routine_of(Shader opened, const Node *node);
