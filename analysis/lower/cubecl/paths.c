// What names and paths mean, and the members of types.
#include "analysis/lower/cubecl/expander.h"

ValueList cube_type_arguments(Expander *expander, const Phrase *arguments) {
  ValueList types = {0};
  PHRASE_EACH (argument, arguments) {
    if (!is_one_of(argument->kind, "lifetime type_binding trait_bounds"))
      VEC_PUSH(expander->arena, types, cube_type_value(expander, cube_type(expander, argument)));
  }
  return types;
}

bool cube_is_device_code(const Expander *expander, const Phrase *function) {
  const Phrase *owner = function->parent ? function->parent->parent : NULL;
  return function->span.file->built_in || crate_attribute(expander->crate, function, "cube") ||
         (owner && crate_attribute(expander->crate, owner, "cube"));
}

static int parameter_count(const Phrase *function) {
  int count = 0;
  PHRASE_EACH (parameter, phrase_field(function, "parameters")) count += !phrase_is(parameter, "attribute_item");
  return count;
}

// The prelude has a function once for each number of arguments that CubeCL's versions give it.
static const Phrase *member_of(const Expander *expander, const Phrase *owner, const char *name, int count) {
  PhraseList items = crate_list(expander->crate, owner, name);
  VEC_EACH (item, items) {
    if (count < 0 || parameter_count(*item) == count) return *item;
  }
  return NULL;
}

static Member member_in_block(Expander *expander, const Phrase *block, const Type *type, const char *name, int count) {
  const Phrase *item = member_of(expander, block, name, count), *trait_path = phrase_field(block, "trait");
  const Phrase *trait_name = phrase_is(trait_path, "generic_type") ? phrase_field(trait_path, "type") : trait_path;
  bool may_inherit = !item && trait_name && (!expander->hosts || block->span.file->built_in);
  const Phrase *trait = may_inherit ? crate_find(expander->crate, trait_name, ITEM_TYPE, NULL) : NULL;
  if (trait) item = member_of(expander, trait, name, count);
  if (!item) return (Member){0};
  const Local *outer = expander->locals;
  expander->locals = NULL;
  cube_open_generics(expander, block, (ValueList){0});
  const Type *pattern = cube_type(expander, phrase_field(block, "type"));
  bool fits = cube_unify(pattern, type) || block->span.file->built_in;
  // Arguments that the use left out stay open, for the call to fill in.
  cube_declare(
      expander, "Self",
      cube_type_value(expander, pattern->item == type->item && !type->arguments.count && type->item ? pattern : type));
  if (trait)
    cube_open_generics(expander, trait, cube_type_arguments(expander, phrase_field(trait_path, "type_arguments")));
  Member member = {fits ? item : NULL, expander->locals};
  expander->locals = outer;
  return member;
}

static Member member_under(Expander *expander, const char *key, const Type *type, const char *name, int count) {
  Member member = {0};
  for (uint32_t i = 0;
       !member.item && i < crate_list(expander->crate, &expander->crate->by_type, key).count && !expander->refusal;
       i++) {
    const Phrase *block = crate_list(expander->crate, &expander->crate->by_type, key).items[i];
    bool is_modelled = expander->crate->is_library && type->item && type->item->span.file->built_in &&
                       !block->span.file->built_in && !phrase_field(block, "trait");
    if (!is_modelled) member = member_in_block(expander, block, type, name, count);
    expander->work++;
  }
  return member;
}

static Member loaded_member(Expander *expander, const Type *type, const char *name, int count) {
  static const char *const memories[] = {"Tensor", "[]", "Slice", "SliceMut", "SharedMemory"};
  Member member = member_under(expander, type->name, type, name, count);
  if (!member.item && cube_is_number(type)) member = member_under(expander, "Line", type, name, count);
  for (size_t i = 0; !member.item && name_is(type->name, "Array") && i < COUNT_OF(memories); i++)
    member = member_under(expander, memories[i], type, name, count);
  return member;
}

Member cube_member(Expander *expander, const Type *type, const char *name, int count) {
  if (type->kind == TYPE_UNKNOWN || !cube_descend(expander)) return (Member){0};
  Member member = loaded_member(expander, type, name, count);
  bool is_closed = expander->hosts || is_one_of(type->name, "Hardware Unknown");
  if (!member.item && !is_closed) {
    if (type->item && !type->item->span.file->built_in)
      crate_load_implementations(expander->crate, type->name);
    else
      crate_load_functions(expander->crate, name);
    member = loaded_member(expander, type, name, count);
  }
  if (!member.item && !is_closed) member = member_under(expander, "", type, name, count);
  expander->depth--;
  return member;
}

// One that takes no steps to compute, as a table does, is kept for its next use.
static const Value *constant_value(Expander *expander, const Phrase *item, const Local *locals) {
  const Value *known = locals ? NULL : map_get(&expander->inferred, map_key(item));
  if (known) return known;
  uint32_t steps = expander->steps.count;
  const Local *outer = expander->locals;
  bool was_comptime = expander->is_comptime;
  expander->locals = locals;
  expander->is_comptime = true;
  const Value *value = phrase_child(item, "mutable_specifier") || !phrase_field(item, "value")
                           ? cube_unknown(expander, NULL)
                           : cube_operand(expander, phrase_field(item, "value"));
  if (value->kind == VALUE_UNKNOWN) value = cube_unknown(expander, rust_name(item));
  value = cube_coerce(expander, value, cube_type(expander, phrase_field(item, "type")));
  expander->is_comptime = was_comptime;
  expander->locals = outer;
  if (!locals && steps == expander->steps.count && !expander->is_gone)
    map_put(expander->arena, &expander->inferred, map_key(item), value);
  return value;
}

static const Value *item_value(Expander *expander, Member member, ValueList types, ItemKind wanted) {
  const Phrase *item = member.item;
  if (phrase_is(item, "function_item"))
    return cube_value(
        expander,
        (Value){
            .kind = VALUE_FUNCTION, .name = rust_name(item), .phrase = item, .locals = member.locals, .parts = types});
  if (phrase_is(item, "const_item") || phrase_is(item, "static_item"))
    return constant_value(expander, item, member.locals);
  const Local *outer = expander->locals;
  expander->locals = member.locals;
  const Type *type = cube_item_type(expander, item, types);
  expander->locals = outer;
  bool is_unit = wanted == ITEM_VALUE && phrase_is(type->item, "struct_item") && !phrase_field(type->item, "body");
  return cube_value(expander, (Value){.kind = is_unit ? VALUE_RECORD : VALUE_TYPE, .type = type});
}

static bool has_fields(const Type *type, const char *variant) {
  PHRASE_EACH (declared, phrase_field(type->item, "body")) {
    if (name_is(rust_name(declared), variant)) return phrase_field(declared, "body") != NULL;
  }
  return false;
}

static const Value *member_value(Expander *expander, const Type *owner, const Phrase *phrase, ValueList types,
                                 ItemKind wanted) {
  const char *name = rust_name(phrase);
  if (cube_variant_index(owner, name) >= 0 && !has_fields(owner, name))
    return cube_variant(expander, owner, name, &cube_nothing);
  if (cube_variant_index(owner, name) >= 0 || !name_is_capital(name))
    return cube_value(expander, (Value){.kind = VALUE_FUNCTION, .type = owner, .name = name, .parts = types});
  if (cube_is_number(owner) && is_one_of(name, "Scalar Size"))
    return cube_type_value(expander, *(name + 1) == 'c'           ? cube_scalar_of(owner)
                                     : owner->kind == TYPE_VECTOR ? owner->arguments.items[1]
                                                                  : cube_count(expander, 1));
  const Value *limit = cube_is_number(owner)
                           ? cube_number_function(expander, &(Call){.name = name, .owner = owner, .phrase = phrase})
                           : NULL;
  if (limit) return limit;
  Member member = cube_member(expander, owner, name, -1);
  cube_close_generics(member.locals, NULL);
  if (member.item) return item_value(expander, member, types, wanted);
  return wanted == ITEM_TYPE ? cube_type_value(expander, &cube_unknown_type)
                             : cube_unknown(expander, span_text(expander->arena, phrase->span));
}

// A host's helper is worth reading only if it may decide a launch's shape.
static bool decides_shapes(const SourceFile *file) {
  return strstr(file->text, "-> CubeDim") || strstr(file->text, "-> CubeCount");
}

// #[derive(CubeLaunch)] on `Name` makes `NameLaunch` and `NameArgs` for the host.
static const Value *derived_type(Expander *expander, const Phrase *phrase) {
  const char *name = rust_name(phrase);
  size_t length = strlen(name), suffix = length > 6 && name_is(name + length - 6, "Launch") ? 6
                                         : length > 4 && name_is(name + length - 4, "Args") ? 4
                                                                                            : 0;
  if (!suffix || !expander->hosts) return NULL;
  if (suffix == 6) return cube_type_value(expander, cube_library_type(expander, "Launched", NULL));
  const Phrase *item =
      crate_find_name(expander->crate, phrase, arena_string(expander->arena, name, length - suffix), ITEM_TYPE);
  return item ? item_value(expander, (Member){item, NULL}, (ValueList){0}, ITEM_TYPE) : NULL;
}

static const Value *undeclared(Expander *expander, const Phrase *phrase, ValueList types, ItemKind wanted) {
  const char *name = rust_name(phrase);
  const Value *derived = derived_type(expander, phrase);
  if (derived) return derived;
  if (wanted == ITEM_TYPE)
    return cube_type_value(expander, arena_copy(expander->arena, &(Type){.name = name}, 1, sizeof(Type)));
  if (name_is_capital(name)) return cube_unknown(expander, name);
  return cube_value(expander, (Value){.kind = VALUE_FUNCTION, .name = name, .parts = types});
}

static bool names_a_type(const Phrase *qualifier) {
  const char *name = rust_name(qualifier);
  return qualifier && (phrase_is(qualifier, "bracketed_type") || name_is_capital(name) || cube_scalar_named(name));
}

// A const generic is kept as a type.
static const Value *local_value(Expander *expander, const Value *local, ItemKind wanted) {
  if (local->kind != VALUE_TYPE || wanted == ITEM_TYPE) return local;
  if (local->type->kind == TYPE_UNKNOWN)
    return cube_unknown(expander, expander->hosts || local->type == &cube_unknown_type ? NULL : local->type->name);
  if (local->type->kind != TYPE_COUNT) return local;
  cube_note_guesses(expander, local->type, true);
  return cube_integer(expander, &cube_integer_literal, local->type->size);
}

const Value *cube_path(Expander *expander, const Phrase *phrase, ItemKind wanted) {
  ValueList types = {0};
  if (phrase_field(phrase, "type_arguments")) {
    types = cube_type_arguments(expander, phrase_field(phrase, "type_arguments"));
    phrase = phrase_first(phrase);
  }
  if (!phrase) return &cube_failed;
  const Phrase *qualifier = phrase_field(phrase, "path");
  const char *name = rust_name(phrase);
  if (names_a_type(qualifier)) return member_value(expander, cube_type(expander, qualifier), phrase, types, wanted);
  const Value *local = qualifier ? NULL : cube_local(expander, name);
  if (local) return local_value(expander, local, wanted);
  if (cube_scalar_named(name)) return cube_type_value(expander, cube_scalar_named(name));
  bool is_function = !name_is_capital(name);
  bool is_built_in =
      is_function && cube_is_number_function(name) &&
      !crate_list(expander->crate, crate_span(expander->crate, phrase->span).file, name).count &&
      !map_get(&expander->crate->imports, crate_key(crate_span(expander->crate, phrase->span).file, name));
  const Phrase *item =
      is_built_in ? NULL
                  : crate_find(expander->crate, phrase, wanted, expander->hosts && is_function ? decides_shapes : NULL);
  return item ? item_value(expander, (Member){item, NULL}, types, wanted) : undeclared(expander, phrase, types, wanted);
}
