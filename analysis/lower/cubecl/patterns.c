// Local names, and the patterns that bind them.
#include "analysis/lower/cubecl/expander.h"

enum { RUN_LENGTH = 128 };

void cube_declare(Expander *expander, const char *name, const Value *value) {
  Local *newest = ARENA_NEW(expander->arena, Local);
  *newest = (Local){.name = name,
                    .value = value,
                    .next = expander->locals,
                    .count = expander->locals ? expander->locals->count + 1 : 1};
  expander->locals = newest;
  if (newest->count % RUN_LENGTH) return;
  Map *run = ARENA_NEW(expander->arena, Map);
  const Local *local = newest;
  for (int i = 0; i < RUN_LENGTH && local; i++, local = local->next) {
    if (!map_get(run, crate_key(NULL, local->name)))
      map_put(expander->arena, run, crate_key(NULL, local->name), local->value);
  }
  newest->run = run;
  newest->before_run = local;
  expander->work += RUN_LENGTH / 8;
}

const Value *cube_local(const Expander *expander, const char *name) {
  const Local *local = expander->locals;
  for (; local && !local->run; local = local->next) {
    if (*local->name == *name && name_is(local->name, name)) return local->value;
  }
  const Value *value = NULL;
  for (uint64_t key = crate_key(NULL, name); local && !value; local = local->before_run)
    value = map_get(local->run, key);
  return value;
}

static const Code *truth(Expander *expander, bool holds) { return code_integer(expander->arena, SCALAR_BOOL, holds); }

static const Code *compare(Expander *expander, const char *spelling, const Value *left, const Value *right) {
  return cube_code(expander, cube_binary(expander, spelling, left, right), &cube_bool);
}

// An array is called after the user's first name for it.
static void bind_name(Expander *expander, const Phrase *name, const Value *value, bool is_mutable) {
  const Value *opened = cube_open(value);
  Buffer *buffer = opened->buffer;
  if (buffer && buffer->variable && !buffer->name && !name->span.file->built_in) {
    buffer->variable->name = buffer->name = rust_name(name);
    buffer->variable->span = crate_span(expander->crate, name->span);
  }
  if (value->kind == VALUE_NUMBER && !expander->hosts && !name->span.file->built_in)
    steps_name(expander->arena, &expander->steps, rust_name(name), value->code);
  cube_offer(expander, name, value);
  cube_declare(expander, rust_name(name), is_mutable ? cube_mutable(expander, value, rust_name(name)) : value);
}

// What is reached through a reference is bound by reference.
static const Value *part_of(Expander *expander, const Value *whole, const char *name, const Phrase *pattern) {
  const Value *part = cube_field(expander, whole, name, pattern);
  return part->kind == VALUE_CELL || part->kind == VALUE_RECORD
             ? (whole->kind == VALUE_REFERENCE ? cube_reference(expander, part) : cube_read(expander, part))
             : part;
}

static const Code *bind_fields(Expander *expander, const Phrase *pattern, const Value *whole) {
  const Code *matches = truth(expander, true);
  const Value *opened = cube_open(whole);
  uint32_t index = 0, left = 0;
  for (const Phrase *part = pattern->child; part; part = part->next)
    left += !part->field && (part->named || phrase_is(part, "_"));
  if (phrase_is(pattern, "slice_pattern") && opened->kind == VALUE_RECORD && left != opened->parts.count &&
      !phrase_child(pattern, "remaining_field_pattern")) {
    expander->wanted_length = left;
    matches = truth(expander, false);
    whole = &cube_failed;
  }
  for (const Phrase *part = pattern->child; part; part = part->next) {
    if (part->field || !(part->named || phrase_is(part, "_"))) continue;
    left--;
    if (phrase_is(part, "remaining_field_pattern")) {
      if (opened->kind != VALUE_RECORD) whole = cube_unknown(expander, NULL);
      index = opened->parts.count - left;
      continue;
    }
    const Phrase *name = phrase_is(part, "field_pattern") ? phrase_field(part, "name") : NULL,
                 *inner = name ? phrase_field(part, "pattern") : part;
    const Value *value =
        part_of(expander, whole, name ? rust_name(name) : arena_printf(expander->arena, "%u", index++), part);
    if (inner)
      matches = cube_both(expander, matches, cube_bind(expander, inner, value, false));
    else
      bind_name(expander, name, value, phrase_child(part, "mutable_specifier") != NULL);
  }
  return matches;
}

static const Code *bind_variant(Expander *expander, const Phrase *pattern, const char *name, const Value *value) {
  const Value *subject = cube_open(value), *payload = &cube_failed;
  const Code *matches = NULL;
  int index = subject->kind == VALUE_CHOICE ? cube_variant_index(subject->type, name) : -1;
  if (index >= 0 && subject->parts.items[index]) {
    payload = subject->parts.items[index];
    matches = code_binary(expander->arena, OP_EQUAL, SCALAR_BOOL, subject->code,
                          code_integer(expander->arena, SCALAR_U32, index));
  } else if (index >= 0) {
    matches = truth(expander, false);
  } else {
    if (subject->kind != VALUE_UNKNOWN) subject = cube_fail_on(expander, pattern, VALUES(expander, subject));
    if (subject->kind == VALUE_UNKNOWN)
      payload = cube_derived(expander, subject, arena_printf(expander->arena, ".%s", name), NULL);
    matches = cube_code(expander, cube_derived(expander, subject, arena_printf(expander->arena, " is %s", name), NULL),
                        &cube_bool);
  }
  return phrase_field(pattern, "type") ? cube_both(expander, matches, bind_fields(expander, pattern, payload))
                                       : matches;
}

static const Code *bind_path(Expander *expander, const Phrase *pattern, const Value *value) {
  const Phrase *path = phrase_field(pattern, "type") ? phrase_field(pattern, "type") : pattern;
  const Value *subject = cube_open(value);
  if (path == pattern && (subject->kind == VALUE_NUMBER || subject->kind == VALUE_PLACE))
    return compare(expander, "==", value, cube_evaluate(expander, path));
  bool is_struct =
      subject->kind == VALUE_RECORD ||
      (subject->kind == VALUE_UNKNOWN && phrase_is(pattern, "struct_pattern") && !phrase_field(path, "path"));
  if (!is_struct) return bind_variant(expander, pattern, rust_name(path), value);
  return path == pattern ? truth(expander, true) : bind_fields(expander, pattern, value);
}

// Both sides bind the same names, which are merged.
static const Code *bind_either(Expander *expander, const Phrase *pattern, const Value *value) {
  const Local *outer = expander->locals;
  const Phrase *first = phrase_first(pattern);
  const Code *matches = cube_hold(expander, cube_bind(expander, first, value, false));
  if (!phrase_next(first) || (matches->kind == CODE_CONSTANT && matches->value)) return matches;
  const Local *bound = expander->locals;
  expander->locals = outer;
  const Code *other = cube_bind(expander, phrase_next(first), value, false);
  bool is_ruled_out = other->kind == CODE_CONSTANT && !other->value;
  for (; bound != outer; bound = bound->next) {
    const Value *second = cube_local(expander, bound->name);
    cube_declare(expander, bound->name,
                 second && !is_ruled_out ? cube_merge(expander, matches, bound->value, second) : bound->value);
  }
  return cube_not(expander, cube_both(expander, cube_not(expander, matches), cube_not(expander, other)));
}

static const Code *bind_range(Expander *expander, const Phrase *pattern, const Value *value) {
  const Phrase *low = phrase_field(pattern, "left"), *high = phrase_field(pattern, "right");
  const Code *matches = low ? compare(expander, ">=", value, cube_evaluate(expander, low)) : truth(expander, true);
  if (!high) return matches;
  return cube_both(expander, matches,
                   compare(expander, phrase_child(pattern, "..") ? "<" : "<=", value, cube_evaluate(expander, high)));
}

// `let size!(N) = 4` and `let define!(T) = dtype` name a type.
static void bind_generic(Expander *expander, const Phrase *pattern, const Value *value) {
  int64_t count = 0;
  const Type *type = cube_want_constant(expander, value, &count) ? cube_count(expander, count)
                     : cube_open(value)->kind == VALUE_TYPE      ? cube_open(value)->type
                                                                 : &cube_unknown_type;
  cube_declare(expander, rust_name(phrase_first(phrase_child(pattern, "token_tree"))), cube_type_value(expander, type));
}

static const Code *bind(Expander *expander, const Phrase *pattern, const Value *value, bool is_mutable) {
  const Phrase *last = phrase_first(pattern);
  while (phrase_next(last)) last = phrase_next(last);
  if (is_one_of(pattern->kind, "identifier self") && !name_is_capital(pattern->text))
    bind_name(expander, pattern, value, is_mutable);
  else if (is_one_of(pattern->kind, "identifier scoped_identifier tuple_struct_pattern struct_pattern"))
    return bind_path(expander, pattern, value);
  else if (is_one_of(pattern->kind, "tuple_pattern slice_pattern"))
    return bind_fields(expander, pattern, value);
  else if (is_one_of(pattern->kind, "mut_pattern ref_pattern"))
    return cube_bind(expander, last, value, phrase_is(pattern, "mut_pattern"));
  else if (phrase_is(pattern, "reference_pattern"))
    return cube_bind(expander, last, cube_get(expander, value), false);
  else if (phrase_is(pattern, "or_pattern"))
    return bind_either(expander, pattern, value);
  else if (phrase_is(pattern, "range_pattern"))
    return bind_range(expander, pattern, value);
  else if (phrase_is(pattern, "macro_invocation"))
    bind_generic(expander, pattern, value);
  else if (phrase_is(pattern, "captured_pattern")) {
    cube_bind(expander, phrase_first(pattern), value, false);
    return cube_bind(expander, last, value, false);
  } else if (!phrase_is(pattern, "_"))
    return compare(expander, "==", value, cube_evaluate(expander, pattern));
  return truth(expander, true);
}

const Code *cube_bind(Expander *expander, const Phrase *pattern, const Value *value, bool is_mutable) {
  if (!pattern || !cube_descend(expander)) return truth(expander, true);
  const Code *matches = bind(expander, pattern, value, is_mutable);
  expander->depth--;
  return matches;
}

const Value *cube_let(Expander *expander, const Phrase *phrase) {
  const Phrase *initializer = phrase_field(phrase, "value"), *type = phrase_field(phrase, "type"),
               *alternative = phrase_field(phrase, "alternative");
  const Value *value = initializer ? cube_operand(expander, initializer) : cube_unknown(expander, NULL);
  if (type) value = cube_coerce(expander, value, cube_type(expander, type));
  const Code *matches = cube_bind(expander, phrase_field(phrase, "pattern"), value,
                                  !initializer || phrase_child(phrase, "mutable_specifier"));
  if (!alternative) return &cube_nothing;
  Fork fork = cube_fork(expander, cube_not(expander, matches));
  cube_evaluate(expander, alternative);
  cube_otherwise(expander, &fork, &cube_nothing);
  return cube_join(expander, &fork, &cube_nothing);
}
