// overloads.h: the choice among overloaded functions, constructors and conversion operators, by the rules of C++.
// A choice has three outcomes: one function, none, or a *contested* one, which is ambiguous or rests on something
// unknown. The prelude is looser than the libraries that it models, so among its functions the cheapest settles a tie.
#pragma once
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/templates.h"

// ranking.c
// From better to worse, after RANK_NONE.
typedef enum {
  RANK_NONE,
  RANK_EXACT,
  RANK_PROMOTION,
  RANK_CONVERSION,
  RANK_LENIENT, // no conversion of C++: one of OpenCL's, or one with an unknown type
  RANK_USER,    // through a constructor or a conversion operator
  RANK_ELLIPSIS,
} Rank;

// How an argument reaches a parameter: the standard's implicit conversion sequence.
typedef struct {
  Rank rank;
  Rank last_rank;          // of the standard conversion at its end
  const void *route;       // the function of a user's conversion
  const Type *from, *to;   // of that standard conversion; NULL if there is none
  const Type *reference;   // that it binds, or NULL
  bool takes_any_category; // the object of a method without `&` or `&&`
  bool makes_list;         // braces become a std::initializer_list
  int cost;
  const char *doubt;
} Conversion;

Conversion implicit_conversion(Env *env, Value value, const Type *type, bool allows_user);
static inline bool is_convertible(Env *env, Value value, const Type *type) {
  return implicit_conversion(env, value, type, true).rank;
}
// For the object of a method.
Conversion object_conversion(Env *env, const Value *object, const Callable *method, const Type *class);
// Negative if `a` is better, positive if `b` is, and 0 if neither.
int compare_conversions(const Conversion *a, const Conversion *b);
// Tells a trial whether the value converts implicitly, and in braces whether it does so without narrowing.
void check_conversion(Env *env, Value value, const Type *type, bool is_in_braces);

// overloads.c
typedef struct {
  const Entity *functions; // may be NULL
  const Value *object;
  ValueList arguments;
  bool is_operator;      // the first argument is the object of those functions that are methods
  bool is_standard_only; // no constructor or conversion operator may convert an argument
  bool skips_explicit;
  bool guesses;         // template arguments that cannot be deduced
  const Record *builds; // for constructors, some of which may be inherited
  bool is_from_braces;  // the arguments are the items of a list
} Call;

typedef struct {
  Instance *instance;      // NULL if none fits
  Conversion *conversions; // the object's, then each argument's
  Conversion result;       // of a conversion operator, to the type that is wanted
  const char *doubt;       // why it may not fit, or another may be better
  bool is_contested;
  bool takes_whole_list; // a constructor from a std::initializer_list was chosen for braces
} Choice;

Choice resolve_overload(Env *env, const Call *call);
// The conversion operator, or with `adds_constructors` also the constructor, that best gives `type`.
Choice choose_conversion(Env *env, Value value, const Type *type, bool allows_explicit, bool adds_constructors);
// The conversion operator that gives a built-in operator a number or a pointer.
Choice choose_operand_conversion(Env *env, Value value);
// Why the chosen function cannot be called, or NULL. It also tells the trial.
const char *choice_fault(Env *env, const Choice *choice);

// ordering.c
// Whether the template `b` takes whatever `a` does.
bool is_as_specialised(Callable *a, Callable *b, uint32_t count, bool is_operator);
// The partial order of templates, for a call with `count` arguments. For operators a method's object is among them.
bool is_more_specialised(const Instance *a, const Instance *b, uint32_t count, bool is_operator);

// The same for conversion operators, by their results.
bool gives_more_specialised(Callable *a, Callable *b);

// deduce_call.c
// NULL if deduction or substitution fails; *doubt says why either outcome may be wrong.
Instance *instance_for_call(Env *env, Callable *callable, const Call *call, ValueList arguments, const char **doubt);
// Of a conversion operator that is to give `type`, which may be NULL.
Instance *conversion_instance(Env *env, Callable *callable, const Type *type);
// The instance with the explicit arguments of `functions` whose type is `function`, which may be NULL.
Instance *instance_for_type(Env *env, Callable *callable, const Entity *functions, const Type *function);
// The one function that an overload set means as a value of `type`, which may be NULL.
Value function_pointer(Env *env, Value functions, const Type *type);
// The instance of a class template that its constructors deduce; NULL if none does.
const Type *deduce_class(Env *env, Template *template, ValueList arguments);

// special_members.c
typedef struct SpecialMembers {
  Entity constructors, assignments; // with those that the compiler declares
  // No function is called to copy or move it, or any part of it.
  bool constructs_by_bytes, assigns_by_bytes;
  bool runs_assignment; // that the user wrote, for it or for a part
} SpecialMembers;

const SpecialMembers *special_members(Record *record);
// Whether a copy more or less goes unnoticed.
bool is_trivially_copied(const Type *type);
// What a defaulted copy or move constructor does, or such an assignment. Both objects must be pinned.
const Code *copy_members(Env *env, Value to, Value from, bool is_assignment);
// The same for one member, which may be an array.
const Code *copy_part(Env *env, Value to, Value from, bool is_assignment);

// construct.c
Choice choose_list_constructor(Env *env, Record *record, Value list);
bool is_aggregate_class(const Type *type);

// calls.c
Value call_choice(Env *env, const Choice *choice, const Value *object, ValueList arguments, Span span);
