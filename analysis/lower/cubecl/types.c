// Types, generic parameters and their unification.
#include "analysis/lower/cubecl/expander.h"

#include <inttypes.h>

enum { MOST_LANES = 256, MOST_TYPE_DEPTH = 6 };

#define SCALAR(spelling, code, bytes)                                                                                  \
  { .kind = TYPE_SCALAR, .name = (spelling), .scalar = (code), .size = (bytes) }
const Type cube_unknown_type = {.kind = TYPE_UNKNOWN, .name = "_"}, cube_bool = SCALAR("bool", SCALAR_BOOL, 1),
           cube_u32 = SCALAR("u32", SCALAR_U32, 4), cube_i32 = SCALAR("i32", SCALAR_I32, 4),
           cube_u64 = SCALAR("u64", SCALAR_U64, 8), cube_f32 = SCALAR("f32", SCALAR_F32, 4);
const Type cube_integer_literal = {
    .kind = TYPE_SCALAR, .name = "i32", .scalar = SCALAR_I64, .size = 4, .is_literal = true};
const Type cube_float_literal = {
    .kind = TYPE_SCALAR, .name = "f32", .scalar = SCALAR_F32, .size = 4, .is_literal = true};

// A `usize` has 32 bits on the device unless the launch asks for more.
const Type *cube_scalar_named(const char *name) {
  static const Type scalars[] = {
      SCALAR("usize", SCALAR_U32, 4), SCALAR("u32", SCALAR_U32, 4),     SCALAR("f32", SCALAR_F32, 4),
      SCALAR("i32", SCALAR_I32, 4),   SCALAR("bool", SCALAR_BOOL, 1),   SCALAR("isize", SCALAR_I32, 4),
      SCALAR("u8", SCALAR_U8, 1),     SCALAR("i8", SCALAR_I8, 1),       SCALAR("u16", SCALAR_U16, 2),
      SCALAR("i16", SCALAR_I16, 2),   SCALAR("u64", SCALAR_U64, 8),     SCALAR("i64", SCALAR_I64, 8),
      SCALAR("f64", SCALAR_F64, 8),   SCALAR("flex32", SCALAR_F32, 4),  SCALAR("tf32", SCALAR_F32, 4),
      SCALAR("f16", SCALAR_VOID, 2),  SCALAR("bf16", SCALAR_VOID, 2),   SCALAR("e4m3", SCALAR_VOID, 1),
      SCALAR("e5m2", SCALAR_VOID, 1), SCALAR("e2m3", SCALAR_VOID, 1),   SCALAR("e3m2", SCALAR_VOID, 1),
      SCALAR("e2m1", SCALAR_VOID, 1), SCALAR("e2m1x2", SCALAR_VOID, 1), SCALAR("ue8m0", SCALAR_VOID, 1)};
  return ROW_NAMED(scalars, name);
}

static Type *copy_type(Expander *expander, Type type) { return arena_copy(expander->arena, &type, 1, sizeof type); }

const Type *cube_count(Expander *expander, int64_t count) {
  return copy_type(expander, (Type){.kind = TYPE_COUNT, .name = "", .size = count});
}

const Type *cube_vector(Expander *expander, const Type *scalar, const Type *lanes) {
  Type *type = copy_type(expander, (Type){.kind = TYPE_VECTOR, .name = "Vector", .is_atomic = scalar->is_atomic});
  VEC_PUSH(expander->arena, type->arguments, cube_scalar_of(scalar));
  VEC_PUSH(expander->arena, type->arguments, lanes);
  return type;
}

const Type *cube_library_type(Expander *expander, const char *name, const Type *argument) {
  PhraseList items = crate_list(expander->crate, expander->crate->prelude, name);
  Type *type =
      copy_type(expander, (Type){.kind = TYPE_NAMED, .name = name, .item = items.count ? items.items[0] : NULL});
  if (argument) VEC_PUSH(expander->arena, type->arguments, argument);
  return type;
}

const Type *cube_argument_type(const Type *type, uint32_t index) {
  return index < type->arguments.count ? type->arguments.items[index] : &cube_unknown_type;
}

const Type *cube_scalar_of(const Type *type) { return type->kind == TYPE_VECTOR ? type->arguments.items[0] : type; }

int64_t cube_lanes(const Type *type) {
  if (type->kind != TYPE_VECTOR) return 1;
  const Type *lanes = type->arguments.items[1];
  return lanes->kind == TYPE_COUNT && lanes->size > 0 && lanes->size <= MOST_LANES ? lanes->size : 0;
}

int64_t cube_size(const Type *type) {
  return cube_scalar_of(type)->kind == TYPE_SCALAR ? cube_scalar_of(type)->size * cube_lanes(type) : 0;
}

bool cube_is_exact(const Type *type) { return cube_lanes(type) == 1 && cube_scalar_of(type)->scalar != SCALAR_VOID; }

Scalar cube_code_type(const Type *type) { return cube_is_exact(type) ? cube_scalar_of(type)->scalar : SCALAR_F32; }

void cube_open_generics(Expander *expander, const Phrase *item, ValueList arguments) {
  uint32_t index = 0;
  PHRASE_EACH (parameter, phrase_field(item, "type_parameters")) {
    if (!phrase_is(parameter, "type_parameter") && !phrase_is(parameter, "const_parameter")) continue;
    const char *name = rust_name(phrase_field(parameter, "name"));
    const Value *given = index < arguments.count ? arguments.items[index] : NULL;
    if (!given && arguments.count && phrase_field(parameter, "default_type"))
      given = cube_type_value(expander, cube_type(expander, phrase_field(parameter, "default_type")));
    if (!given || given->type == &cube_unknown_type)
      given = cube_type_value(
          expander,
          copy_type(expander, (Type){.name = name,
                                     .is_open = true,
                                     .is_numeric = is_one_of(rust_name(phrase_first(phrase_field(parameter, "bounds"))),
                                                             "Float Numeric Int Scalar")}));
    cube_declare(expander, name, given);
    index++;
  }
}

// An open type is always a copy that cube_open_generics made, so it may be changed.
void cube_close_generics(const Local *newest, const Local *oldest) {
  for (; newest && newest != oldest; newest = newest->next) {
    Type *type = (Type *)newest->value->type;
    if (!type->is_open) continue;
    type->is_open = false;
    if (type->is_numeric) type->kind = TYPE_SCALAR;
  }
}

static bool is_within(const Type *part, const Type *type, int depth) {
  VEC_EACH (argument, type->arguments) {
    if (depth == MOST_TYPE_DEPTH || is_within(part, *argument, depth + 1)) return true;
  }
  return part == type;
}

static bool unify(const Type *pattern, const Type *actual, int depth) {
  static const Type one = {.kind = TYPE_COUNT, .name = "", .size = 1};
  if (actual->kind == TYPE_UNKNOWN || actual->is_literal || depth > MOST_TYPE_DEPTH) return true;
  if (pattern->is_open && !is_within(pattern, actual, 0)) *(Type *)pattern = *actual;
  if (pattern->kind == TYPE_UNKNOWN) return true;
  if (pattern->kind == TYPE_VECTOR && actual->kind == TYPE_SCALAR)
    return unify(cube_scalar_of(pattern), actual, depth + 1) && unify(pattern->arguments.items[1], &one, depth + 1);
  bool fits = true;
  for (uint32_t i = 0; pattern != actual && pattern->kind == actual->kind && i < pattern->arguments.count; i++)
    fits &= unify(pattern->arguments.items[i], cube_argument_type(actual, i), depth + 1);
  if (pattern->kind != TYPE_NAMED)
    return fits &&
           (pattern->kind != actual->kind || pattern->scalar == actual->scalar || !actual->size || !pattern->size);
  if (!pattern->item) return fits && pattern->arguments.count == actual->arguments.count;
  return fits && (pattern->item == actual->item || pattern->item->span.file->built_in);
}

bool cube_unify(const Type *pattern, const Type *actual) { return unify(pattern, actual, 0); }

static const Type *library_number(Expander *expander, const Type *type) {
  const Type *first = cube_argument_type(type, 0);
  if (name_is(type->name, "Vector")) return cube_vector(expander, first, cube_argument_type(type, 1));
  if (!name_is(type->name, "Atomic")) return type;
  Type *atomic = copy_type(expander, *first);
  atomic->is_atomic = true;
  atomic->is_open = false;
  return atomic;
}

const Type *cube_item_type(Expander *expander, const Phrase *item, ValueList arguments) {
  const Local *outer = expander->locals;
  if (phrase_is(item, "type_item")) {
    cube_open_generics(expander, item, arguments);
    const Local *parameters = expander->locals;
    for (uint32_t i = arguments.count; !i && parameters != outer; parameters = parameters->next)
      cube_close_generics(parameters, parameters->next);
    const Type *type = cube_type(expander, phrase_field(item, "type"));
    expander->locals = outer;
    return type;
  }
  Type *type = copy_type(expander, (Type){.kind = TYPE_NAMED, .name = rust_name(item), .item = item});
  VEC_EACH (argument, arguments) VEC_PUSH(expander->arena, type->arguments, (*argument)->type);
  return item->span.file->built_in ? library_number(expander, type) : type;
}

const Type *cube_field_type(Expander *expander, const Type *owner, const Phrase *type) {
  const Local *outer = expander->locals;
  ValueList arguments = {0};
  VEC_EACH (argument, owner->arguments) VEC_PUSH(expander->arena, arguments, cube_type_value(expander, *argument));
  expander->locals = NULL;
  cube_open_generics(expander, owner->item, arguments);
  cube_close_generics(expander->locals, NULL);
  const Type *result = cube_type(expander, type);
  expander->locals = outer;
  return result;
}

static const Type *type_from_value(Expander *expander, const Value *value) {
  int64_t count = 0;
  if (value->kind == VALUE_TYPE) return value->type;
  return cube_constant(value, &count) ? cube_count(expander, count) : &cube_unknown_type;
}

static const Type *read_type(Expander *expander, const Phrase *phrase) {
  if (is_one_of(phrase->kind, "reference_type pointer_type qualified_type"))
    return cube_type(expander, phrase_field(phrase, "type"));
  if (phrase_is(phrase, "bracketed_type")) return cube_type(expander, phrase_first(phrase));
  if (is_one_of(phrase->kind, "tuple_type unit_type")) {
    Type *tuple = copy_type(expander, *cube_nothing.type);
    PHRASE_EACH (part, phrase) VEC_PUSH(expander->arena, tuple->arguments, cube_type(expander, part));
    return tuple;
  }
  if (phrase_is(phrase, "array_type")) {
    const Phrase *length = phrase_field(phrase, "length");
    Type *array = copy_type(expander, *cube_library_type(expander, length ? "Sequence" : "Array",
                                                         cube_type(expander, phrase_field(phrase, "element"))));
    if (length) VEC_PUSH(expander->arena, array->arguments, cube_type(expander, length));
    return array;
  }
  if (is_one_of(phrase->kind, "block integer_literal boolean_literal binary_expression"))
    return type_from_value(expander, cube_operand(expander, phrase));
  bool is_path = strstr(phrase->kind, "identifier") || !strncmp(phrase->kind, "generic_type", 12) ||
                 phrase_is(phrase, "primitive_type");
  return is_path && !name_is(phrase->text, "_") ? type_from_value(expander, cube_path(expander, phrase, ITEM_TYPE))
                                                : &cube_unknown_type;
}

const Type *cube_type(Expander *expander, const Phrase *phrase) {
  if (!phrase || !cube_descend(expander)) return &cube_unknown_type;
  bool was_comptime = expander->is_comptime;
  expander->is_comptime = true;
  const Type *type = read_type(expander, phrase);
  expander->is_comptime = was_comptime;
  expander->depth--;
  return type;
}

static void write_type(Text *text, const Type *type, int depth) {
  if (type->kind == TYPE_COUNT)
    text_printf(text, "%" PRId64, type->size);
  else
    text_add(text, type->name);
  for (uint32_t i = 0; i < type->arguments.count && depth < 3; i++) {
    text_add(text, i ? ", " : "<");
    write_type(text, type->arguments.items[i], depth + 1);
    if (i + 1 == type->arguments.count) text_add(text, ">");
  }
}

const char *cube_type_text(Expander *expander, const Type *type) {
  Text text = {.arena = expander->arena};
  write_type(&text, type, 0);
  return text_string(&text);
}

void cube_note_guesses(Expander *expander, const Type *type, bool is_observed) {
  Function *function = expander->function;
  if (type->guess)
    function_assume(expander->arena, function, is_observed ? ASSUMES_GUESS : ASSUMES_FOR_COST, type->guess);
  for (uint32_t i = 0; type->kind == TYPE_VECTOR && i < 2; i++)
    cube_note_guesses(expander, type->arguments.items[i], is_observed);
}
