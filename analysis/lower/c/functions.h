// functions.h: functions as declared, their instances, and the lowering of their bodies.
#pragma once
#include "analysis/lower/c/expressions.h"

// A parameter of an instance; a pack gives one for each of its elements.
typedef struct {
  const Type *type; // arrays and functions are pointers here
  const Node *node, *name, *default_argument;
  bool is_pack;
} Formal;

typedef VEC(Formal) FormalList;
typedef VEC(Instance *) InstanceList;

// One declaration of a function, a function template or a lambda.
struct Callable {
  const char *name;
  Env *env;
  const Node *node, *declarator;
  const Node *function; // the part of the declarator with the parameters
  const Node *body;
  Template *template;
  const Node *specialised; // the template_argument_list after its name
  Record *owner;
  Entity *overloads; // those declared in its scope
  const Node *explicit_specifier;
  bool is_static, is_virtual, is_constructor, is_defaulted, is_deleted, is_variadic, is_private;
  unsigned object_qualifiers;      // `const` or `volatile` after a method's parameters
  bool wants_lvalue, wants_rvalue; // `&` or `&&` there
  bool is_kernel, is_device, is_host_too, is_constexpr, is_noreturn;
  const char *unreadable; // if it only stands for a declaration whose syntax is broken, that reason
  bool is_specialisation; // template <>: never a candidate itself
  uint32_t least_arguments, most_arguments;
  FormalList pattern;       // of a template
  CallableList out_of_line; // the definitions outside its class or namespace that may be its own
  bool has_pattern, has_out_of_line;
  Map instances, outcomes; // by their complete arguments, and by the bindings that were given
};

// A callable with all its template arguments; one that is no template has a single instance.
struct Instance {
  Callable *callable;
  Env *env;             // binds its template parameters
  EntityList arguments; // with packs spread out
  FormalList formals;
  const Type *result;   // as written, with any `auto`, until instance_result deduces it
  bool is_ill_formed;   // so it is no candidate
  const char *doubt;    // why it may be
  Instance *definition; // the declaration with the body, or itself
  Function *function;
  Function *on_device; // of a kernel in the host's pass
};

// The function whose body is being lowered.
struct Body {
  Instance *instance;
  Code *result_address; // where a struct is returned
  Map labels;           // the blocks that a goto may leave, by label
  bool is_host;
  // See lifetimes.c.
  bool runs_destructors;
  CodeList cleanups;           // the destructors of the variables in scope, in the order of their declarations
  Map region_depths;           // how many of those lie outside a region that can be left
  uint32_t open_temporaries;   // that await the end of a full expression
  const Entity *named_result;  // the variable that is built where the result belongs
  uint32_t named_result_depth; // the index of its cleanup
};

static inline bool is_host(const Env *env) { return env->body && env->body->is_host; }
static inline bool has_object(const Callable *callable) { return callable->owner && !callable->is_static; }

// callables.c
Callable *callable_new(Env *env, const Node *node, const Node *declarator, Template *template);
void declare_function(Env *env, const Node *node, const Node *declarator, Template *template);
// For a broken declaration of which nothing was bound: a call of `name` may mean it.
void declare_unreadable_function(Env *env, const Node *node, const char *name, const char *reason);
void declare_friend_function(Env *env, const Node *definition, Template *template);
Entity *find_friends(Record *record, const char *name);
// `function` is a node with a list of parameters.
FormalList read_formals(Env *env, const Node *function);
// A scope in which the parameters can be named for their types, as in a trailing result type.
Env *prototype_scope(Env *env, const Node *function, FormalList formals);
FormalList callable_pattern(Callable *callable);
const Type *written_result(Env *env, const Callable *callable);
// `bindings` has an entry for each template parameter, NULL to take the default. NULL if they do not fit.
Instance *instance_of(Callable *callable, Entity **bindings);
// With any `auto` deduced, which lowers the body.
const Type *instance_result(Instance *instance);
const Type *instance_written_result(Instance *instance);

const Type *instance_type(Instance *instance);
bool is_explicit(const Instance *instance);

// definitions.c
bool same_signature(const Instance *a, const Instance *b);
// The instance that has the body: a later declaration, a specialisation, or a member defined outside its class.
Instance *instance_definition(Instance *instance);
// The functions that a top-level declaration defines, a class's methods included.
// With `guesses`, a class template that nothing instantiates gets guessed arguments, which are listed there.
CallableList defined_callables(Lowerer *lowerer, const Declaration *declaration, StringList *guesses);

// associated.c
// `functions`, which may be NULL, and those of this name that argument-dependent lookup finds.
// `is_dependent` says that the arguments' types may rest on template parameters.
Entity *with_associated(Env *env, Entity *functions, const char *name, ValueList arguments, bool is_dependent);

// bodies.c
Function *instance_function(Instance *instance);
const Code *instance_code(const Env *env, Instance *instance);
void bind_this(Env *env, const Type *type, const Code *address);
// Binds a parameter's name; the elements of a pack join its entity.
void bind_formal(Env *env, const Formal *formal, Entity *entity);
void bind_empty_packs(Env *env, const Node *function);

// kernels.c
void describe_kernel(Instance *instance, Function *function);
// What its attributes ask of a launch. This waits for the body, since most instances in a dispatch table never get one.
void describe_kernel_limits(const Instance *instance, Function *function);
// What the user asks to assume about the kernel's parameters, which `env` binds.
const Code *lower_assumptions(Env *env, const Function *function);
void find_kernels(Lowerer *lowerer);

// named_instances.c
// What the user asks for of the template whose name is written at this place.
StringList asked_instances(const Lowerer *lowerer, const char *name, Span span);
// Those that fit it. Each other one becomes a problem of the program.
InstanceList named_instances(Callable *callable, StringList asked, Span span);

// guesses.c
// An instance of a template that nothing instantiates. The guesses are listed in each kernel that it reaches.
Instance *guess_instance(Callable *callable);
// Those that the unit asks for by `template void f<int>(...);`.
InstanceList explicit_instances(Callable *callable);
Entity *guess_class(Template *template, StringList *guesses);
// Fills the gaps in `bindings` that have no default.
void guess_bindings(Template *template, Entity **bindings, StringList *guesses);

// OpenCL hosts choose a kernel's number type with a macro, so an undeclared type is taken for one.
const Type *guess_macro_type(Env *env, const char *name);
// Lists such guesses in the kernel if it names them, or a declaration that it reaches does.
void list_macro_types(Instance *kernel);
