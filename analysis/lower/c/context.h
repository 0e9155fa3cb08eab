// context.h: the state of one unit's lowering, the scopes that names live in, and what a name can mean.
// Memory:    everything lives in the lowerer's arena.
// Bad input: every recursive walk passes through lowering_enter, so no source can exhaust the stack or run for ever.
#pragma once
#include "analysis/lower/build/program.h"
#include "analysis/lower/c/library.h"
#include "grammar/base/map.h"

typedef struct Body Body;
typedef struct Callable Callable;
typedef struct Entity Entity;
typedef struct Env Env;
typedef struct Instance Instance;
typedef struct Record Record;
typedef struct Template Template;
typedef struct Type Type;
typedef VEC(Entity *) EntityList;
typedef VEC(Callable *) CallableList;
typedef VEC(const Node *) NodeList;

enum {
  LOWERING_MAX_DEPTH = 900,        // expressions, statements and instantiations inside each other
  LOWERING_MAX_STEPS = 4000000,    // of those, in one unit
  LOWERING_MAX_BYTES = 1 << 28,    // of code, types and names, in one unit
  LOWERING_MAX_INSTANCES = 100000, // of templates, in one unit
};

// What an OpenCL host seems to put in front of a file.
typedef struct {
  SourceList headers;
  StringList macros; // NAME=VALUE
} Preamble;

// What lowering tells the search for a template's arguments about its last guess.
typedef struct {
  const char *needed_symbol; // the last symbol that stood where only a number would do
  uint32_t failed_assertions;
} Feedback;

typedef struct Lowerer {
  Arena *arena;
  Unit *unit;
  const LowerOptions *options;
  Flavour flavour;
  Program *program;
  Env *global;
  uint8_t *node_kinds;           // by the grammar's symbol
  Map namespaces;                // Namespace -> Env
  Map declared;                  // the Declarations whose names are bound
  Map types;                     // by a hash of their parts
  Map symbol_names;              // those that fresh_symbol_name gave
  Map folded_calls;              // by a hash of the callee and the arguments
  Map launching_names;           // of the host functions that reach a launch
  VEC(Function *) pointed_hosts; // template instances that reach a launch and whose address is taken
  StringList macro_types;        // undeclared, and guessed
  Instance *last_kernel;
  const Type *scalars[SCALAR_POINTER + 1];
  const Type *half_type, *bfloat_type, *char_type, *long_long_type, *unsigned_long_long_type;
  const Type *null_type, *auto_type, *unknown_type, *dependent_type;
  const char *this_name;
  size_t bytes_before; // that the arena held at the start
  uint32_t depth, steps, instance_count, binding_count;
  // Counts what C++ calls ill-formed, as opposed to unknown. A template whose signature adds to it is no candidate.
  uint32_t errors;
  Feedback *feedback;        // shared by both passes over a file
  struct Lowerer *home;      // if this unit is read only for its launches of another's kernels, that other
  struct Lowerer *linked_to; // if it is read only for the device functions that another calls, that other
  struct Lowerer *host_pass, *device_pass; // if the file is read twice, each names the other
  Map linked_units;                        // by file
  Preamble implied;
} Lowerer;

typedef enum {
  ENTITY_TYPE,
  ENTITY_CONSTANT, // an enumerator or a template's value argument: `code` is its value, which may hold symbols
  ENTITY_VARIABLE, // `code` is its address
  ENTITY_FIELD,    // `type` is its class
  ENTITY_FUNCTIONS,
  ENTITY_TEMPLATE, // of a class, an alias or a variable
  ENTITY_NAMESPACE,
  ENTITY_PACK,
  ENTITY_BROKEN, // declared in a way that could not be read
} EntityKind;

// What a name means. A template's arguments are entities too.
struct Entity {
  EntityKind kind;
  const Type *type;
  const Code *code;
  const Code *constant; // of a variable whose value is known
  Template *template;
  Env *members; // of a namespace
  CallableList functions;
  EntityList items;   // of a pack, or the explicit template arguments of functions
  bool has_arguments; // functions named as f<...>
  bool is_expansion;  // in a pattern, an argument that stands for all the rest
  bool is_local;      // a variable that a lambda must capture
  bool is_hidden;     // an alias while it is read, so that `using Box = Box<int>;` finds the outer name
  uint32_t order;     // counts bindings, so that a lambda lowered late does not see later names
  // Outside functions a declaration is read on its first use, by entity_ready.
  struct {
    Env *env;
    const Node *declaration, *declarator;
  } pending;
};

typedef struct {
  Env *members;
  bool built_in;
} Directive;

// A scope. The nodes that are lowered in it index the tokens of `source`.
struct Env {
  Lowerer *lowerer;
  Arena *arena;
  Env *parent;
  const Declaration *source;
  Map names;
  VEC(Directive) directives;
  Record *record;          // whose members these are
  Body *body;              // of the enclosing function
  bool is_pattern;         // template parameters stand for themselves here
  uint32_t visible_before; // if not 0, the enclosing blocks' later names are hidden
  const Code *break_target, *continue_target;
  // Only for a namespace. The prelude's names are kept apart, so that the user's never change its meaning.
  const Namespace *space;
  Map library_names, loaded_names;
  bool directives_loaded, is_searched;
};

Lowerer *lowerer_create(Arena *arena, Unit *unit, Flavour flavour, const LowerOptions *options);
// False past a limit; otherwise it must be paired with lowering_leave.
bool lowering_enter(Lowerer *lowerer);
// Names the limit that lowering_enter just met.
const char *lowering_limit(const Lowerer *lowerer);
static inline void lowering_leave(Lowerer *lowerer) { lowerer->depth--; }
static inline bool is_opencl(const Env *env) { return env->lowerer->flavour == FLAVOUR_OPENCL; }
static inline const char *intern(const Env *env, const char *text) { return unit_intern(env->lowerer->unit, text); }

Env *env_new(Env *parent);
Entity *entity_new(const Env *env, EntityKind kind, const Type *type, const Code *code);
// Hashes and compares code that holds only constants, symbols, functions and operations on them.
bool code_is_symbolic(const Code *code);
uint64_t symbolic_hash(const Code *code);
const char *symbolic_text(Arena *arena, const Code *code);
// The number that `code` always gives, else `code` if it is symbolic, else NULL.
const Code *fold_constant(Env *env, const Code *code);
// Like fold_constant, where only a number will do.
bool require_number(Env *env, const Code *code, int64_t *number);
