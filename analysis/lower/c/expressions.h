// expressions.h: expressions as typed values, and what the language does with values: reading, converting, calling.
// A value's code holds its side effects, so it is used once; value_pin makes one that can be used again.
// Bad input: what is not understood is a value of the unknown type whose code is CODE_OPAQUE.
#pragma once
#include "analysis/lower/c/types.h"

typedef enum {
  VALUE_SCALAR,    // `code` gives it; also a void one
  VALUE_PLACE,     // `code` is its address. Every struct, array and vector is one
  VALUE_FUNCTIONS, // an overload set, with `object` for methods
  VALUE_LIST,      // { ... }
} ValueKind;

typedef struct Value Value;
typedef VEC(Value) ValueList;

// Components of an OpenCL vector that do not form one aligned run: v.xz.
typedef struct {
  uint8_t components[32];
} Swizzle;

struct Value {
  ValueKind kind;
  bool is_temporary; // a place that is an rvalue, as std::move(x) is
  bool is_prvalue;   // and a whole new object, as T() is
  bool is_literal;
  bool is_direct;       // a list that follows a type or a name, without `=`
  const Type *type;     // never a reference
  const Type *declared; // of a variable or a member, if decltype gives another type
  const Code *code;
  // Of a place: a better way than `code` to read it, such as a constant; for an aggregate, the address of a copy.
  const Code *loaded;
  Span span;
  const Member *bit_field;
  const Swizzle *swizzle;
  const Entity *functions;
  const Value *object;
  ValueList items;
  const char *designator; // of an item of a list: .name =
  uint32_t omitted;       // the number of a list's items that were too many to read
};

// values.c
static inline Value value_scalar(const Type *type, const Code *code, Span span) {
  return (Value){.kind = VALUE_SCALAR, .type = type->plain, .code = code, .span = span};
}
static inline Value value_place(const Type *type, const Code *address, Span span) {
  return (Value){.kind = VALUE_PLACE, .type = type, .code = address, .span = span};
}
static inline Value value_functions(const Env *env, const Entity *functions, Span span) {
  return (Value){.kind = VALUE_FUNCTIONS, .type = env->lowerer->unknown_type, .functions = functions, .span = span};
}
static inline bool value_is_lvalue(Value value) { return value.kind == VALUE_PLACE && !value.is_temporary; }
static inline ValueList values_of(Value *items, uint32_t count) { return (ValueList){items, count, 0}; }
#define VALUES(...) values_of((Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__})))
Value value_integer(const Env *env, Scalar type, int64_t number, Span span);
Value value_void(const Env *env, const Code *code, Span span);
// Not understood, for this reason. It runs the operands, and may touch all that they reach.
__attribute__((format(printf, 4, 5))) Value value_opaque(Env *env, Span span, ValueList operands, const char *format,
                                                         ...);
// The same for what is known to be valid C++. A trial sees a value of `type`.
Value value_unfollowed(Env *env, Span span, ValueList operands, const Type *type, const char *reason);
// The same for the outcome of a choice that could not be made.
Value value_undecided(Env *env, Span span, ValueList operands, const char *reason);
// Tells a trial that nothing can be done with the operands: for certain, unless one of them is not fully known.
void reject(Env *env, ValueList operands);
// Why nothing can be done with `value`; `otherwise` if its type is not the cause.
const char *unknown_reason(Env *env, Value value, const char *otherwise);

// A name for a value that `node` stands for, which no other symbol has.
const char *fresh_symbol_name(Env *env, const Node *node);
// Such a symbol for a constant whose `code`, which may be NULL, could not be folded.
const Code *unknown_constant(Env *env, const Node *node, const Type *type, const Code *code);
const Code *code_if(const Env *env, const Code *condition, const Code *then, const Code *otherwise, Span span);
void emit(const Env *env, CodeList *steps, const Code *code);
// The steps, and then `last`, which gives the value; without one there is none.
const Code *code_after(const Env *env, CodeList steps, const Code *last);
// Runs `code` in `steps`, and returns code that gives its value again without effects.
const Code *hold(const Env *env, CodeList *steps, const Code *code);
Value value_pin(Env *env, CodeList *steps, Value value);
Value value_after(const Env *env, CodeList steps, Value value);
// Runs the value's side effects and drops it.
const Code *value_effects(Env *env, Value value);

Variable *variable_new(const Env *env, const char *name, const Type *type, Span span);
Value value_temporary(Env *env, CodeList *steps, const Type *type, Span span);
// A place that holds the value: its own, or a temporary.
Value value_materialize(Env *env, Value value);
// As an operand: a scalar is loaded, an array or a function becomes a pointer, and a struct stays a place.
Value value_read(Env *env, Value value);
// `code` has the place's type.
const Code *value_store(Env *env, Value place, const Code *code);
const Code *value_copy(Env *env, Value to, Value from);
// The part of `place` that has this type and lies `offset` bytes in.
Value value_part(Env *env, Value place, const Type *type, int64_t offset);
Value value_member(Env *env, Value place, const Member *member, int64_t offset);
// The member itself, even if it is a reference.
Value member_target(Env *env, Value object, const Member *member, int64_t offset);
// Gives a load or a store the position, alignment and volatility of the place.
Code *access_of(Code *code, Value place);

// bit_fields.c
const Code *load_bit_field(Env *env, Value place);
const Code *store_bit_field(Env *env, Value place, const Code *code);
// What the field reads as once `code` is stored in it.
const Code *bit_field_value(Env *env, Value place, const Code *code);
// The type that it has in arithmetic.
const Type *bit_field_promoted(const Env *env, Value place);

// conversions.c
// To any type but a reference. It prefers what converts implicitly, but allows all that a cast does.
Value convert(Env *env, Value value, const Type *type);
// As a condition.
const Code *convert_to_truth(Env *env, Value value);
// What is not understood takes the type that is asked of it.
const Code *code_retyped(Env *env, const Code *code, Scalar type);
// The address that a reference to `type` takes.
const Code *bind_reference(Env *env, Value value, const Type *type);
// Reads the value, through a struct's conversion to a number or a pointer if it has one.
Value convert_to_number(Env *env, Value value);

Value convert_by_cast(Env *env, Value value, const Type *type, bool reinterprets);
// Tells a trial whether a static_cast, or else a cast in C's style, is valid.
void check_cast(Env *env, Value value, const Type *type, bool is_static);

// initialize.c. Each `target` must be pinned.
// T target = source
const Code *initialize(Env *env, Value target, Value source);
// T target(arguments)
const Code *construct(Env *env, Value target, ValueList arguments);
// T target;
const Code *construct_default(Env *env, Value target);
// By its default initializer, if it has one.
const Code *construct_member(Env *env, Value object, const Member *member);
// An argument_list, an initializer_list or an expression.
const Code *initialize_from(Env *env, Value target, const Node *initializer);
const Code *construct_members(Env *env, Value target, const Record *except);
const Code *construct_zeroed(Env *env, Value target);
const Code *initialize_aggregate(Env *env, Value target, ValueList given);
const Code *not_constructible(Env *env, Value target, ValueList arguments);
// Whether it lies in a named variable, whose scope a temporary that it refers to then shares.
bool is_in_variable(Value target);
// The length that this initializer gives to an array without one.
int64_t initializer_length(Env *env, const Type *element, Value source);

// construct.c: the same for a class.
const Code *construct_record(Env *env, Value target, ValueList arguments);
const Code *initialize_record(Env *env, Value target, Value source);

// constraints.c
Value lower_requires_expression(Env *env, const Node *node);

// layouts.c
// A step that answers a probe at `span`, if that names one of CuTe's layouts, tensors or tiled copies.
const Code *probed_layout(Env *env, const Type *type, Span span);

// objects.c
// As a template's argument; NULL unless all its members are known numbers.
Entity *object_argument(Env *env, Value object);

// builtins.c
// The calls that take a type, which no function could. False for any other.
bool lower_builtin(Env *env, const Node *call, const Node *callee, Value *result);

// expression.c
Value lower_expression(Env *env, const Node *node);
// The children of an argument_list or an initializer_list, with packs expanded.
ValueList lower_arguments(Env *env, const Node *list);
const Code *lower_condition(Env *env, const Node *node);
// A number, or code over symbols.
const Code *lower_constant(Env *env, const Node *node, const Type *type);
const Code *array_length(Env *env, const Node *node);
Value entity_value(Env *env, const Entity *entity, const Node *name);
Value value_this(Env *env, Span span);
// The object whose member of `class` a bare name means.
Value implicit_object(Env *env, const Type *class, Span span);
Value lower_member(Env *env, Value object, const char *name, Span span);

// literals.c
Value lower_number(Env *env, const Node *node);
Value lower_character(Env *env, const Node *node);
Value lower_string(Env *env, const Node *node);
// The adjacent string literals of `node`, joined and unescaped.
const char *string_contents(Env *env, const Node *node);

// operators.c. `sign` is an operator's text.
Value apply_binary(Env *env, const char *sign, Value left, Value right, Span span);
Value apply_unary(Env *env, const char *sign, Value operand, Span span);
Value apply_assignment(Env *env, const char *sign, Value left, Value right, Span span);
Value apply_increment(Env *env, const char *sign, Value operand, bool is_postfix, Span span);
Value apply_subscript(Env *env, Value base, Value index, Span span);

// The built-in &, whatever a class overloads.
Value value_address(Env *env, Value operand, Span span);
// The object that `pointer->` reaches.
Value apply_arrow(Env *env, Value pointer, Span span);

// conditional.c
Value apply_conditional(Env *env, Value condition, Value then, Value otherwise, Span span);

// overloaded_operators.c
// Calls the overloaded operator, if there is one that fits.
bool call_operator(Env *env, const char *sign, ValueList operands, Span span, Value *result);

// vectors.c
Value vector_component(Env *env, Value vector, int64_t index);
// v.x, v.s01, v.lo
Value vector_select(Env *env, Value vector, const char *name, Span span);
// `right` is NULL for a unary operator.
Value vector_operate(Env *env, const char *sign, Value left, const Value *right, Span span);
Value vector_choose(Env *env, Value condition, Value then, Value otherwise, Span span);
// From scalars and shorter vectors; one scalar fills it.
const Code *vector_fill(Env *env, Value target, ValueList parts);
Value vector_convert(Env *env, Value vector, const Type *type);

// calls.c
Value lower_call(Env *env, const Node *node);
Value call_value(Env *env, Value callee, ValueList arguments, Span span);
// `object` is NULL unless it is a method or a constructor.
Value call_instance(Env *env, Instance *instance, const Value *object, ValueList arguments, Span span);
// Calls the pinned value with unknown arguments if it is a host's lambda that reaches a launch; else does nothing.
const Code *call_if_launching(Env *env, Value value);
const Code *pass_argument(Env *env, Value argument, const Type *type);
// Converted, with the defaults added.
void pass_arguments(Env *env, Instance *instance, ValueList arguments, CodeList *passed, Span span);

// lambdas.c
Value lower_lambda(Env *env, const Node *node);
const Callable *lambda_callable(const Record *closure);
// Of a lambda that captures nothing.
bool is_lambda_as_pointer(Value value, const Type *to);
Value lambda_pointer(Env *env, Value lambda, const Type *type);
void bind_captures(Env *env, Record *closure, const Code *address);

// launches.c
Value lower_launch(Env *env, const Node *call);
// Whether a call of this name launches a kernel.
bool is_launch_function(const char *name);
Value lower_launch_function(Env *env, const char *name, const Node *call);

// assembly.c
Value lower_assembly(Env *env, const Node *node);
