#include "analysis/lower/c/types.h"

#include "analysis/lower/c/templates.h"
#include "grammar/base/text.h"

#include <string.h>

enum { MAX_NESTING = 256 };
static const int64_t largest_size = (int64_t)1 << 46;

static Type *make(Arena *arena, TypeKind kind, const char *name, Scalar scalar) {
  Type *type = ARENA_NEW(arena, Type);
  *type = (Type){.kind = kind, .plain = type, .name = name, .scalar = scalar};
  type->is_dependent = kind == TYPE_PLACEHOLDER || kind == TYPE_DEPENDENT;
  return type;
}

static Type *make_number(Lowerer *lowerer, const char *name, Scalar scalar, uint32_t stored_size) {
  Type *type = make(lowerer->arena, TYPE_NUMBER, name, scalar);
  type->stored_size = stored_size;
  type->is_half = stored_size == 2;
  VEC_PUSH(lowerer->arena, lowerer->other_numbers, type);
  return type;
}

const Type *type_of_number(const Lowerer *lowerer, const char *name) {
  VEC_EACH (type, lowerer->other_numbers) {
    if (strcmp((*type)->name, name) == 0) return *type;
  }
  return NULL;
}

void types_start(Lowerer *lowerer) {
  static const char *const names[] = {"void", "bool",         "signed char", "unsigned char", "short", "unsigned short",
                                      "int",  "unsigned int", "long",        "unsigned long", "float", "double"};
  Arena *arena = lowerer->arena;
  for (Scalar scalar = SCALAR_VOID; scalar < SCALAR_POINTER; scalar++)
    lowerer->scalars[scalar] = make(arena, scalar == SCALAR_VOID ? TYPE_VOID : TYPE_NUMBER, names[scalar], scalar);
  lowerer->half_type = make_number(lowerer, "half", SCALAR_F32, 2);
  lowerer->bfloat_type = make_number(lowerer, "__bf16", SCALAR_F32, 2);
  lowerer->char_type = make_number(lowerer, "char", SCALAR_I8, 0);
  lowerer->long_long_type = make_number(lowerer, "long long", SCALAR_I64, 0);
  lowerer->unsigned_long_long_type = make_number(lowerer, "unsigned long long", SCALAR_U64, 0);
  // A device computes with it as a double.
  lowerer->long_double_type = make_number(lowerer, "long double", SCALAR_F64, 16);
  make_number(lowerer, "wchar_t", SCALAR_I32, 0);
  make_number(lowerer, "char8_t", SCALAR_U8, 0);
  make_number(lowerer, "char16_t", SCALAR_U16, 0);
  make_number(lowerer, "char32_t", SCALAR_U32, 0);
  lowerer->auto_type = make(arena, TYPE_PLACEHOLDER, "auto", SCALAR_I64);
  lowerer->decltype_auto_type = make(arena, TYPE_PLACEHOLDER, "decltype(auto)", SCALAR_I64);
  lowerer->dependent_type = make(arena, TYPE_DEPENDENT, "?", SCALAR_I64);
  lowerer->unknown_type = make(arena, TYPE_UNKNOWN, NULL, SCALAR_I64);
  Type *null_type = make(arena, TYPE_POINTER, "nullptr_t", SCALAR_POINTER);
  null_type->element = lowerer->scalars[SCALAR_VOID];
  lowerer->null_type = null_type;
}

Type *type_unique(const Env *env, TypeKind kind, const char *name) {
  return make(env->arena, kind, name, kind == TYPE_RECORD ? SCALAR_VOID : SCALAR_I64);
}

static const Type *intern_type(const Env *env, uint64_t hash, Type model) {
  Type *type = map_get(&env->lowerer->types, hash);
  if (type) return type;
  type = arena_copy(env->arena, &model, 1, sizeof model);
  if (!type->plain) type->plain = type;
  type->entity = NULL;
  map_put(env->arena, &env->lowerer->types, hash, type);
  return type;
}

static const Type *derive(const Env *env, Type model) {
  uint64_t hash = hash_mix(hash_mix(model.kind * 2 + model.is_rvalue, 0), map_key(model.element));
  model.is_dependent = model.element->is_dependent;
  model.nesting = model.element->nesting + 1;
  if (model.length) {
    // A template parameter is a symbol with a value of 1, and differs from another template's of the same name.
    bool is_parameter = model.length->kind == CODE_SYMBOL && model.length->value;
    hash = hash_mix(hash, is_parameter ? map_key(model.length) : symbolic_hash(model.length));
    model.is_dependent |= is_parameter;
  }
  VEC_EACH (parameter, model.parameters) {
    hash = hash_mix(hash, map_key(*parameter));
    model.is_dependent |= (*parameter)->is_dependent;
    model.nesting += (*parameter)->nesting;
  }
  return model.nesting <= MAX_NESTING ? intern_type(env, hash, model) : env->lowerer->unknown_type;
}

const Type *type_unknown(const Env *env, const char *name) {
  if (!name[0]) return env->lowerer->unknown_type;
  Type model = {.kind = TYPE_UNKNOWN, .name = name, .scalar = SCALAR_I64};
  return intern_type(env, hash_bytes(0, name, strlen(name)), model);
}

const Type *type_undecided(const Env *env, const char *reason) {
  cannot_tell(env, reason);
  Type model = {.kind = TYPE_UNKNOWN, .scalar = SCALAR_I64, .doubt = reason};
  return intern_type(env, hash_string(1, reason), model);
}

static const Type *with_qualifiers(const Env *env, const Type *type, unsigned qualifiers) {
  if (type->qualifiers == qualifiers || type->kind == TYPE_REFERENCE || type->kind == TYPE_FUNCTION) return type;
  if (!qualifiers) return type->plain;
  if (type->kind == TYPE_ARRAY) return type_array(env, with_qualifiers(env, type->element, qualifiers), type->length);
  Type model = *type->plain;
  model.qualifiers = qualifiers;
  return intern_type(env, hash_mix(hash_mix(100, qualifiers), map_key(type->plain)), model);
}

const Type *type_qualified(const Env *env, const Type *type, unsigned added) {
  return with_qualifiers(env, type, type->qualifiers | added);
}

const Type *type_without(const Env *env, const Type *type, unsigned removed) {
  return with_qualifiers(env, type, type->qualifiers & ~removed);
}

const Type *type_pointer(const Env *env, const Type *element) {
  return derive(env, (Type){.kind = TYPE_POINTER, .scalar = SCALAR_POINTER, .element = type_referred(element)});
}

const Type *type_reference(const Env *env, const Type *element, bool is_rvalue) {
  ill_formed_if(env, element->kind == TYPE_VOID);
  if (element->kind == TYPE_REFERENCE) is_rvalue = is_rvalue && element->is_rvalue;
  Type model = {.kind = TYPE_REFERENCE, .scalar = SCALAR_POINTER, .element = type_referred(element)};
  model.is_rvalue = is_rvalue;
  return derive(env, model);
}

const Type *type_array(const Env *env, const Type *element, const Code *length) {
  Type model = {.kind = TYPE_ARRAY, .qualifiers = element->qualifiers, .element = element, .length = length};
  if (element->qualifiers) model.plain = type_array(env, element->plain, length);
  return derive(env, model);
}

const Type *type_vector(const Env *env, const Type *element, const Code *length) {
  const Type *vector = derive(env, (Type){.kind = TYPE_VECTOR, .element = element->plain, .length = length});
  return type_qualified(env, vector, element->qualifiers);
}

const Type *type_function(const Env *env, const Type *result, TypeList parameters) {
  return derive(env, (Type){.kind = TYPE_FUNCTION, .element = result, .parameters = parameters});
}

const Type *type_decayed(const Env *env, const Type *type) {
  if (type->kind == TYPE_ARRAY) return type_pointer(env, type->element);
  return type->kind == TYPE_FUNCTION ? type_pointer(env, type) : type->plain;
}

const Type *type_promoted(const Env *env, const Type *type) {
  if (type->kind == TYPE_ENUM) type = type->element;
  if (type->kind != TYPE_NUMBER) return type_scalar(env, SCALAR_I64);
  if (type->scalar == SCALAR_I32 || type->scalar == SCALAR_U32) return type_scalar(env, type->scalar);
  return scalar_size(type->scalar) < 4 ? type_scalar(env, SCALAR_I32) : type->plain;
}

// Scalars are listed in the order of their ranks.
const Type *type_common(const Env *env, const Type *a, const Type *b) {
  a = type_promoted(env, a);
  b = type_promoted(env, b);
  if (a->scalar == b->scalar && (a->is_half || b->is_half)) return a->is_half ? b : a;
  if (a->scalar == b->scalar) return a == type_scalar(env, a->scalar) ? b : a;
  const Type *higher = a->scalar > b->scalar ? a : b, *lower = higher == a ? b : a;
  bool is_unsigned_long_long = higher->scalar == SCALAR_U64 && lower == env->lowerer->long_long_type;
  return is_unsigned_long_long ? env->lowerer->unsigned_long_long_type : higher;
}

const Type *type_innermost(const Type *type) {
  while (type->kind == TYPE_ARRAY) type = type->element;
  return type;
}

int64_t type_length(const Type *type) {
  return type->length && type->length->kind == CODE_CONSTANT && type->length->value >= 0 ? type->length->value : -1;
}

int64_t type_size(const Type *type) {
  int64_t size = 0, length = type_length(type);
  switch (type->kind) {
  case TYPE_RECORD: record_layout(type->record); return type->record->size;
  case TYPE_VECTOR:
  case TYPE_ARRAY:
    if (type->kind == TYPE_VECTOR && length == 3) length = 4;
    if (length < 0 || __builtin_mul_overflow(length, type_size(type->element), &size)) return 0;
    return size < largest_size ? size : 0;
  default: return type->stored_size ? type->stored_size : scalar_size(type->scalar);
  }
}

const Code *type_size_code(const Env *env, const Type *type) {
  int64_t size = type_size(type);
  if (size || type->kind != TYPE_ARRAY || !type->length)
    return code_integer(env->arena, SCALAR_I64, type->kind == TYPE_VOID ? 1 : size);
  return code_binary(env->arena, OP_MULTIPLY, SCALAR_I64, code_cast(env->arena, SCALAR_I64, type->length),
                     type_size_code(env, type->element));
}

uint32_t type_alignment(const Type *type) {
  uint32_t given = type->qualifiers / QUALIFIER_ALIGNED;
  if (given) return given & -given;
  type = type_innermost(type);
  uint32_t size = (uint32_t)type_size(type);
  if (type->kind == TYPE_RECORD) size = type->record->alignment;
  return size ? size & -size : 1;
}

const Type *type_aligned(const Env *env, const Type *type, uint32_t alignment) {
  enum { LARGEST = 1 << 20 };
  type = type_without(env, type, (unsigned)QUALIFIERS_ALIGNED);
  bool is_own = alignment == type_alignment(type) || alignment > LARGEST;
  return is_own ? type : type_qualified(env, type, (alignment & -alignment) * QUALIFIER_ALIGNED);
}

uint32_t type_access_alignment(const Type *type) {
  uint32_t own = type_alignment(type->plain), given = type == type->plain ? own : type_alignment(type);
  return given < own ? given : own;
}

// Name<T> is a class of its own, unless it is spelled name_t<T>.
bool type_may_be_any(const Type *type) {
  if (type->kind != TYPE_UNKNOWN) return false;
  return !type->name || type->name[strlen(type->name) - 1] != '>' || strstr(type->name, "_t<");
}

const Type *type_with_auto(const Env *env, const Type *pattern, const Type *deduced) {
  if (pattern->kind == TYPE_REFERENCE)
    return type_reference(env, type_with_auto(env, pattern->element, deduced), pattern->is_rvalue);
  if (pattern->kind == TYPE_POINTER) deduced = type_pointer(env, type_with_auto(env, pattern->element, deduced));
  return type_qualified(env, deduced, pattern->qualifiers);
}

const Type *type_list_element(const Type *type) {
  bool is_list = type_is_of_library(type) && type->record->arguments.count == 1 &&
                 strcmp(type->record->name, "initializer_list") == 0;
  return is_list ? type->record->arguments.items[0]->type : NULL;
}

const Type *type_uncertain_part(const Type *type) {
  type = type_innermost(type);
  if (type->kind == TYPE_UNKNOWN || type->is_dependent) return type->plain;
  if (type->kind != TYPE_RECORD) return NULL;
  record_layout(type->record);
  return type->record->is_uncertain ? type->plain : NULL;
}

static void print_type(Text *text, const Type *type) {
  enum { LONGEST = 400 };
  if (text->length > LONGEST) return;
  if (type->element && !type->name) {
    print_type(text, type->element);
  } else {
    text_add(text, type->qualifiers & QUALIFIER_CONST ? "const " : "");
    text_add(text, type->name ? type->name : "?");
  }
  const char *length = type->length ? symbolic_text(text->arena, type->length) : "";
  if (type->kind == TYPE_POINTER && !type->name) text_add(text, "*");
  if (type->kind == TYPE_REFERENCE) text_add(text, type->is_rvalue ? "&&" : "&");
  if (type->kind == TYPE_ARRAY) text_printf(text, "[%s]", length);
  if (type->kind == TYPE_VECTOR) text_add(text, length);
  if (type->kind == TYPE_FUNCTION) text_add(text, "()");
}

const char *type_text(Arena *arena, const Type *type) {
  if (type->name && !(type->qualifiers & QUALIFIER_CONST)) return type->name;
  Text text = {.arena = arena};
  print_type(&text, type);
  return text_string(&text);
}
