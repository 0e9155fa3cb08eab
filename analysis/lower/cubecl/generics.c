// A kernel's generic parameters. A launch gives them in three ways: in angle brackets, as vector sizes before the other
// arguments, and through the arguments marked #[define]. The rest are guessed from their bounds.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_GUESS_DEPTH = 3 };

static PhraseList bounds_of(Expander *expander, const Phrase *owner, const Phrase *parameter) {
  PhraseList bounds = {0};
  PHRASE_EACH (bound, phrase_field(parameter, "bounds")) VEC_PUSH(expander->arena, bounds, bound);
  PHRASE_EACH (predicate, phrase_child(owner, "where_clause")) {
    if (!name_is(rust_name(phrase_field(predicate, "left")), rust_name(parameter))) continue;
    PHRASE_EACH (bound, phrase_field(predicate, "bounds")) VEC_PUSH(expander->arena, bounds, bound);
  }
  return bounds;
}

static bool is_size(PhraseList bounds) { return bounds.count && name_is(rust_name(bounds.items[0]), "Size"); }

static const Type *guess(Expander *expander, PhraseList bounds, int depth);

static const Type *first_implementer(Expander *expander, const char *trait, int depth) {
  Crate *crate = expander->crate;
  if (!crate_list(crate, &crate->by_trait, trait).count) crate_load_implementations(crate, trait);
  PhraseList blocks = crate_list(crate, &crate->by_trait, trait);
  if (!blocks.count || depth == MOST_GUESS_DEPTH) return &cube_unknown_type;
  const Local *outer = expander->locals;
  PHRASE_EACH (parameter, phrase_field(blocks.items[0], "type_parameters"))
    cube_declare(
        expander, rust_name(parameter),
        cube_type_value(expander, guess(expander, bounds_of(expander, blocks.items[0], parameter), depth + 1)));
  const Type *type = cube_type(expander, phrase_field(blocks.items[0], "type"));
  expander->locals = outer;
  return type;
}

// NULL unless a bound, or a trait that one builds on, is for numbers.
static const Type *guess_number(Expander *expander, PhraseList bounds, int depth) {
  VEC_EACH (bound, bounds) {
    if (name_is(rust_name(*bound), "Int")) return &cube_i32;
    if (is_one_of(rust_name(*bound), "Float Numeric Scalar CubePrimitive CubeElement")) return &cube_f32;
  }
  for (uint32_t i = 0; i < bounds.count && i < MOST_GUESS_DEPTH && depth < MOST_GUESS_DEPTH; i++) {
    const Phrase *trait = crate_find(expander->crate, bounds.items[i], ITEM_TYPE, NULL);
    const Type *type = trait ? guess_number(expander, bounds_of(expander, NULL, trait), depth + 1) : NULL;
    if (type) return type;
  }
  return NULL;
}

static const Type *guess(Expander *expander, PhraseList bounds, int depth) {
  const Type *number = is_size(bounds) ? cube_count(expander, USUAL_LANES) : guess_number(expander, bounds, 0);
  if (number) return number;
  VEC_EACH (bound, bounds) {
    if (is_one_of(rust_name(*bound), "Runtime CubeType LaunchArg Send Sync Clone Copy Debug Default Hash Eq") ||
        !*rust_name(*bound))
      continue;
    const Type *type = first_implementer(expander, rust_name(*bound), depth);
    if (type->kind != TYPE_UNKNOWN) return type;
  }
  return &cube_unknown_type;
}

// A bound from a crate that is not here leaves only the use to go by.
static bool is_element_of_argument(const Phrase *kernel, const char *name) {
  PHRASE_EACH (parameter, phrase_field(kernel, "parameters")) {
    const Phrase *type = phrase_field(parameter, "type");
    bool is_buffer = phrase_is(type, "reference_type") && is_one_of(rust_name(type), "Array Tensor []");
    if (is_buffer && rust_mentions(type, name)) return true;
  }
  return false;
}

static const Type *guessed_type(Expander *expander, const Phrase *kernel, const char *name, PhraseList bounds) {
  Type type = *guess(expander, bounds, 0);
  if (type.kind == TYPE_UNKNOWN && is_element_of_argument(kernel, name)) type = cube_f32;
  if (type.kind == TYPE_UNKNOWN)
    type.name = name;
  else
    type.guess = arena_printf(expander->arena, "%s is %s (no launch says)", name, cube_type_text(expander, &type));
  if (type.kind == TYPE_NAMED) cube_note_guesses(expander, &type, true);
  return arena_copy(expander->arena, &type, 1, sizeof type);
}

// What the argument marked #[define(.., name, ..)] holds for this name; NULL if there is no such argument.
static const Value *defined_value(const Expander *expander, const Phrase *kernel, ValueList arguments,
                                  const char *name) {
  uint32_t index = 0;
  PHRASE_EACH (parameter, phrase_field(kernel, "parameters")) {
    const Phrase *names = phrase_field(crate_attribute(expander->crate, parameter, "define"), "arguments");
    const Value *given = index < arguments.count ? cube_open(arguments.items[index]) : &cube_failed;
    uint32_t position = 0;
    PHRASE_EACH (defined, names) {
      if (name_is(defined->text, name))
        return given->kind == VALUE_RECORD && position < given->parts.count ? given->parts.items[position] : given;
      position++;
    }
    index += phrase_is(parameter, "parameter");
  }
  return NULL;
}

static const Value *take_first(ValueList *values) {
  if (!values->count) return &cube_failed;
  values->count--;
  return *values->items++;
}

static const Type *given_type(Expander *expander, const Value *given) {
  int64_t count = 0;
  if (cube_constant(given, &count)) return cube_count(expander, count);
  const Type *type = cube_open(given)->kind == VALUE_TYPE ? cube_open(given)->type : &cube_unknown_type;
  return type->kind == TYPE_SCALAR && !type->size ? &cube_unknown_type : type;
}

ValueList cube_bind_generics(Expander *expander, const Phrase *kernel, Request *request) {
  uint32_t count = 0;
  PHRASE_EACH (parameter, phrase_field(kernel, "parameters")) count += phrase_is(parameter, "parameter");
  ValueList sizes = request->arguments, types = request->types, arguments = {0};
  if (sizes.count >= count && count) arguments = (ValueList){sizes.items + sizes.count - count, count, count};
  sizes.count = sizes.count >= count ? sizes.count - count : 0;
  if (rust_mentions(crate_attribute(expander->crate, kernel, "cube"), "dynamic")) take_first(&sizes);
  Text name = {.arena = expander->arena};
  PHRASE_EACH (parameter, phrase_field(kernel, "type_parameters")) {
    if (!phrase_is(parameter, "type_parameter") && !phrase_is(parameter, "const_parameter")) continue;
    PhraseList bounds = bounds_of(expander, kernel, parameter);
    const Value *given = defined_value(expander, kernel, arguments, rust_name(parameter));
    if (!given) given = take_first(is_size(bounds) ? &sizes : &types);
    const Type *type = given_type(expander, given);
    if (type->kind == TYPE_UNKNOWN && is_size(bounds) && !request->unknown_size)
      request->unknown_size = cube_open(given);
    if (type->kind == TYPE_UNKNOWN) type = guessed_type(expander, kernel, rust_name(parameter), bounds);
    cube_declare(expander, rust_name(parameter), cube_type_value(expander, type));
    text_printf(&name, "%s%s", name.length ? ", " : "", cube_type_text(expander, type));
  }
  expander->function->instance = name.length
                                     ? arena_printf(expander->arena, "%s<%s>", expander->function->name, name.bytes)
                                     : expander->function->name;
  return arguments;
}
