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
typedef VEC(Env *) EnvList;
typedef VEC(Callable *) CallableList;
typedef VEC(const Node *) NodeList;

enum {
  LOWERING_MAX_DEPTH = 900,         // expressions, statements and instantiations inside each other
  LOWERING_MAX_STEPS = 30000000,    // of those, in one unit
  LOWERING_MAX_BYTES = 1 << 30,     // of code, types and names, in one unit
  LOWERING_MAX_INSTANCES = 2000000, // of templates, in one unit
};

// What an OpenCL host seems to put in front of a file.
typedef struct {
  SourceList headers;
  StringList macros, numbers; // NAME=VALUE; only the first are guesses
} Preamble;

// Whether code is valid C++ has three answers: yes, no, and "cannot tell" with a reason.
typedef struct {
  bool is_trial;      // C++ itself asks, as when it substitutes into a signature, so "no" is an answer and no fault
  bool is_ill_formed; // which outweighs a doubt
  const char *doubt;
} Validity;

// What lowering tells the search for a template's arguments about its last guess.
typedef struct {
  const char *needed_symbol; // the last symbol that stood where only a number would do
  uint32_t failed_assertions;
} Feedback;

// What a lowerer that outlasts its unit has to know. See reusing.c.
typedef struct {
  struct Shelved *shelved;
  uint32_t prefix_version;
  Map trees;                        // of the prefix
  Map sought_later;                 // by namespace and name, the lookups of the prefix's code that see past it
  VEC(struct Binding) own_bindings; // in namespaces
  StringList own_symbols;           // the names that fresh_symbol_name gave outside the prefix
  uint64_t surroundings;            // a hash of all else that the prefix's code has seen of the rest
  size_t first_bytes;
  bool is_in_use, is_resumed, is_spoilt;
} Reusing;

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
  Map constants;                 // see constant_entity
  Map symbol_names;              // those that fresh_symbol_name gave
  Map choices;                   // among overloads, by a hash of the call
  Map folded_calls;              // by a hash of the callee and the arguments
  Map undecided;                 // the reason, by the text of a symbol or of opaque code that stands for an open choice
  Map temporaries;               // see lifetimes.c
  Map launching_names[2];        // of the host functions that reach a launch: all, and those that a library sees
  uint64_t launching_hash;       // of those
  VEC(Function *) pointed_hosts; // template instances that reach a launch and whose address is taken
  StringList macro_types;        // undeclared, and guessed
  Instance *last_kernel;
  const Type *scalars[SCALAR_POINTER + 1];
  const Type *half_type, *bfloat_type, *char_type, *long_long_type, *unsigned_long_long_type, *long_double_type;
  VEC(const Type *) other_numbers; // all that share a scalar with one of `scalars`
  const Type *null_type, *auto_type, *decltype_auto_type, *unknown_type, *dependent_type;
  const char *this_name;
  const Code *nothing;       // the address of every temporary without data
  size_t bytes_before;       // that the arena held at the start
  uint32_t opening_position; // of the declaration whose namespaces are being made
  uint32_t depth, steps, instance_count, binding_count;
  uint32_t unfolded_depth;   // inside noexcept(...), where each call must stay one
  Validity validity;         // of what has been read since the innermost trial or definition began
  Feedback *feedback;        // shared by both passes over a file
  struct Lowerer *home;      // if this unit is read only for its launches of another's kernels, that other
  struct Lowerer *linked_to; // if it is read only for the device functions that another calls, that other
  struct Lowerer *host_pass, *device_pass; // if the file is read twice, each names the other
  Map counterparts;                        // its types, by those of other units
  Map linked_units;                        // by file
  Preamble implied;
  Reusing *reusing; // NULL if it ends with its unit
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
  const Type *declared; // of a variable, if decltype gives another type than `type`, as for a reference
  const char *doubt;    // of a broken one, if a choice that could not be made is why
  Record *private_to;   // the class of a member that is not public
  Template *template;
  Env *members; // of a namespace
  CallableList functions;
  EntityList items;   // of a pack, or the explicit template arguments of functions
  bool has_arguments; // functions named as f<...>

  bool must_keep_type; // a value that was deduced from a class's argument, and is not converted
  bool is_expansion;   // in a pattern, an argument that stands for all the rest
  bool is_typed;       // the argument of an `auto` parameter, whose type is part of its identity
  bool is_local;       // a variable that a lambda must capture
  bool is_captured;    // such a variable as the lambda sees it
  bool is_hidden;      // an alias while it is read, so that `using Box = Box<int>;` finds the outer name
  uint32_t order;      // counts bindings, so that a lambda lowered late does not see later names
  uint32_t position;   // of its first declaration at namespace scope; earlier code does not see it
  // Outside functions a declaration is read on its first use, by entity_ready.
  struct {
    Env *env;
    const Node *declaration, *declarator;
  } pending;
};

// using namespace
typedef struct {
  Env *members;
  bool built_in;
  uint32_t position;
} Directive;

// The prelude's names are kept apart, so that the user's never change its meaning.
typedef struct {
  const char *name;
  Map library_names, loaded_names;
  Map imports; // by Callable, the position of the using-declaration that brought it in
  bool directives_loaded;
} NamespaceNames;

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
  bool is_element;         // it binds one element of each of some packs
  bool is_pattern;         // template parameters stand for themselves here
  bool is_instance;        // it lies in a template whose parameters are bound
  uint32_t visible_before; // if not 0, the enclosing blocks' later names are hidden
  const Code *break_target, *continue_target;
  NamespaceNames *space; // only for a namespace
};

Lowerer *lowerer_create(Arena *arena, Unit *unit, Flavour flavour, const LowerOptions *options);
// Starts on a unit, with a new Program. Of an earlier unit, only what came of the same prefix may be left.
void lowerer_start(Lowerer *lowerer, Unit *unit, const LowerOptions *options);
// False past a limit; otherwise it must be paired with lowering_leave.
bool lowering_enter(Lowerer *lowerer);
// Whether so much is used that the rest must be kept for the kernels.
bool lowering_is_past_hosts_share(const Lowerer *lowerer);
// Names the limit that lowering_enter just met.
const char *lowering_limit(const Lowerer *lowerer);
static inline void lowering_leave(Lowerer *lowerer) { lowerer->depth--; }
static inline bool is_opencl(const Env *env) { return env->lowerer->flavour == FLAVOUR_OPENCL; }
static inline const char *intern(const Env *env, const char *text) { return unit_intern(env->lowerer->unit, text); }

// reusing.c
// For the file that is analysed. If its unit has a prefix from `shelved`, the lowerer may come from there too.
Lowerer *lowerer_for_root(Arena *arena, Unit *unit, struct Shelved *shelved, Flavour flavour,
                          const LowerOptions *options);
// At the end of a run, while the unit is still there. False if the lowerer cannot serve another.
bool lowerer_forget_unit(Lowerer *lowerer);
// Call it once the hosts are found. If what it has kept no longer holds, it ends, and a new one is returned; else NULL.
Lowerer *lowerer_replace_if_stale(Lowerer *lowerer);
// The prefix's code has come to rest on something that the next run would not notice to have changed.
static inline void spoil_reuse(const Lowerer *lowerer) {
  if (lowerer->reusing) lowerer->reusing->is_spoilt = true;
}
// For a fault to be noted. An instance that is kept would not tell it again.
static inline Feedback *feedback_from(const Env *env) {
  if (!env->source || env->source->is_in_prefix) spoil_reuse(env->lowerer);
  return env->lowerer->feedback;
}
void note_sought_later(Env *space, const char *name);
// `env` is that of a declaration at namespace scope.
void note_binding(Env *env, const char *name);

// validity.c
// Each starts with a clean slate, and returns the validity so far, which validity_close puts back.
Validity validity_open_trial(const Env *env);
// For a class, a body or an initializer, whose faults are their own even if a trial needs them.
Validity validity_open(const Env *env);
// Returns what was found since the matching open.
Validity validity_close(const Env *env, Validity outer);
static inline bool in_trial(const Env *env) { return env->lowerer->validity.is_trial; }
static inline void ill_formed(const Env *env) { env->lowerer->validity.is_ill_formed = true; }
static inline void ill_formed_if(const Env *env, bool holds) { env->lowerer->validity.is_ill_formed |= holds; }
// Does nothing for NULL.
void cannot_tell(const Env *env, const char *reason);
// What follows the "since" of a doubt, or all of it. One doubt leads to the next, and only the first can be mended.
const char *first_cause(const char *doubt);
// A constant that is not known is a symbol, and facts hold for all its values. One that comes from a choice between
// overloads or specialisations that could not be made is *undecided*, and makes the code that uses it incomplete.
void mark_undecided(const Env *env, const Code *code, const char *reason);
// The reason, if the code rests on something so marked.
const char *undecided_reason(const Env *env, const Code *code);

// context.c
Env *env_new(Env *parent);
Entity *entity_new(const Env *env, EntityKind kind, const Type *type, const Code *code);
// For template arguments, of which a library makes millions. These are shared, so nothing may change or bind_name them.
Entity *type_entity(const Env *env, const Type *type);
Entity *constant_entity(const Env *env, Entity model);
// Hashes and compares code that holds only constants, symbols, functions and operations on them.
bool code_is_symbolic(const Code *code);
uint64_t symbolic_hash(const Code *code);
const char *symbolic_text(Arena *arena, const Code *code);
// The number that `code` always gives, else `code` if it is symbolic, else NULL.
const Code *fold_constant(Env *env, const Code *code);
// Like fold_constant, where only a number will do.
bool require_number(Env *env, const Code *code, int64_t *number);
