// The walk over expressions.
#include "analysis/lower/cubecl/expander.h"

#include <stdlib.h>

enum { MOST_WORK = 1500000, MOST_HOST_WORK = 200000, MOST_DEPTH = 800, MOST_REPEATED = 256 };

bool cube_descend(Expander *expander) {
  if (++expander->work > (expander->hosts ? MOST_HOST_WORK : MOST_WORK))
    expander->refusal = "it is too large once it is expanded (the limit is 1,500,000 steps)";
  if (expander->depth >= MOST_DEPTH) expander->refusal = "it is nested more than 800 deep once its calls are inlined";
  if (expander->crate->options->cancelled && *expander->crate->options->cancelled)
    expander->refusal = "it was cancelled";
  expander->depth += !expander->refusal;
  return !expander->refusal;
}

static const Value *number_literal(Expander *expander, const Phrase *phrase) {
  char *digits = plain_spelling(expander->arena, phrase->text), *suffix = NULL;
  if (phrase_is(phrase, "integer_literal")) {
    int64_t number = integer_of(digits, &suffix);
    return cube_integer(expander, cube_scalar_named(suffix) ? cube_scalar_named(suffix) : &cube_integer_literal,
                        number);
  }
  double number = strtod(digits, &suffix);
  const Type *type = cube_scalar_named(suffix) ? cube_scalar_named(suffix) : &cube_float_literal;
  return cube_number(expander, type, step_float(expander->arena, SCALAR_F64, number));
}

static const Value *boolean_literal(Expander *expander, const Phrase *phrase) {
  return cube_integer(expander, &cube_bool, rust_mentions(phrase, "true"));
}

static const Value *text_literal(Expander *expander, const Phrase *phrase) {
  return cube_unknown(expander, span_text(expander->arena, phrase->span));
}

static const Value *path(Expander *expander, const Phrase *phrase) { return cube_path(expander, phrase, ITEM_VALUE); }

static const Value *inner(Expander *expander, const Phrase *phrase) {
  return cube_evaluate(expander, phrase_first(phrase));
}

static const Value *short_circuit(Expander *expander, const Phrase *phrase, bool is_or) {
  const Code *left = cube_condition(expander, phrase_field(phrase, "left"));
  Fork fork = cube_fork(expander, is_or ? cube_not(expander, left) : left);
  cube_otherwise(expander, &fork,
                 cube_number(expander, &cube_bool, cube_condition(expander, phrase_field(phrase, "right"))));
  return cube_join(expander, &fork, cube_integer(expander, &cube_bool, is_or));
}

// The grammar reads `0..*n + 1` as `((0..) * n) + 1`, so what is done to a range is done to its end.
static const Value *extend_range(Expander *expander, const char *spelling, const Value *range, const Value *operand) {
  const Value *end = range->parts.items[1];
  if (end != &cube_nothing)
    end = cube_binary(expander, spelling, end, operand);
  else
    end = *spelling == '-' ? cube_unary(expander, '-', operand) : cube_get(expander, operand);
  Value extended = *range;
  extended.parts = VALUES(expander, range->parts.items[0], end, range->parts.items[2]);
  return cube_value(expander, extended);
}

static const Value *binary(Expander *expander, const Phrase *phrase) {
  const char *spelling = rust_name(phrase_field(phrase, "operator"));
  if (is_one_of(spelling, "&& ||")) return short_circuit(expander, phrase, *spelling == '|');
  const Value *left = cube_operand(expander, phrase_field(phrase, "left")),
              *right = cube_operand(expander, phrase_field(phrase, "right"));
  expander->here = phrase->span;
  return cube_is_range(left) ? extend_range(expander, spelling, left, right)
                             : cube_binary(expander, spelling, left, right);
}

// A place that the library made is reported where the user names it.
static const Value *placed(Expander *expander, const Value *value, const Phrase *phrase) {
  if (value->kind != VALUE_PLACE || !value->span.file || !value->span.file->built_in) return value;
  Value place = *value;
  place.span = phrase->span;
  return cube_value(expander, place);
}

static const Value *unary(Expander *expander, const Phrase *phrase) {
  const Value *operand = cube_evaluate(expander, phrase_first(phrase));
  if (!phrase_child(phrase, "*")) return cube_unary(expander, *phrase->child->text, operand);
  if (operand->kind == VALUE_CELL && operand->cell->content->kind == VALUE_REFERENCE) operand = operand->cell->content;
  return placed(expander, operand->kind == VALUE_REFERENCE ? operand->target : operand, phrase);
}

// Only `&mut` keeps the way to a cell, so that code which is not followed cannot seem to change the others.
static const Value *reference(Expander *expander, const Phrase *phrase) {
  const Value *target = cube_evaluate(expander, phrase_field(phrase, "value"));
  bool is_shared =
      !phrase_child(phrase, "mutable_specifier") && (target->kind == VALUE_CELL || target->kind == VALUE_RECORD);
  return cube_reference(expander, is_shared ? cube_read(expander, target) : target);
}

static const Value *assignment(Expander *expander, const Phrase *phrase) {
  const Phrase *left = phrase_field(phrase, "left"), *sign = phrase_field(phrase, "operator");
  const Value *value = cube_operand(expander, phrase_field(phrase, "right"));
  if (!left || phrase_says(left, "_")) return &cube_nothing;
  const Value *place = cube_evaluate(expander, left);
  expander->here = phrase->span;
  if (sign) value = cube_binary(expander, sign->text, place, value);
  if (!expander->is_gone) cube_assign(expander, place, value, left->span);
  return &cube_nothing;
}

static const Value *cast(Expander *expander, const Phrase *phrase) {
  const Value *value = cube_operand(expander, phrase_field(phrase, "value"));
  const Type *type = cube_type(expander, phrase_field(phrase, "type"));
  return cube_is_number(type) && value->kind != VALUE_FAILED ? cube_convert(expander, value, type) : value;
}

const Value *cube_field(Expander *expander, const Value *whole, const char *name, const Phrase *phrase) {
  const Value *opened = cube_open(whole), *part = cube_part(opened, name);
  if (part) return part;
  if (opened->kind != VALUE_UNKNOWN) return cube_fail_on(expander, phrase, VALUES(expander, opened));
  Member known = cube_member(expander, cube_library_type(expander, "Hardware", NULL), name, -1);
  if (known.item && !opened->type->item) return cube_operand(expander, phrase_field(known.item, "value"));
  return cube_derived(expander, opened, arena_printf(expander->arena, ".%s", name), NULL);
}

static const Value *field(Expander *expander, const Phrase *phrase) {
  return cube_field(expander, cube_evaluate(expander, phrase_field(phrase, "value")),
                    rust_name(phrase_field(phrase, "field")), phrase);
}

static const Value *subscript(Expander *expander, const Phrase *phrase) {
  const Value *whole = cube_evaluate(expander, phrase_first(phrase));
  const Value *index = cube_get(expander, cube_evaluate(expander, phrase_next(phrase_first(phrase)))),
              *opened = cube_open(whole);

  expander->here = phrase->span;
  if (opened->kind == VALUE_MEMORY)
    return cube_is_range(index) ? cube_slice(expander, opened, index->parts.items[0], index->parts.items[1])
                                : cube_index(expander, opened, index, phrase->span);
  if (cube_is_number(opened->type) && opened->kind != VALUE_TYPE) return cube_lane(expander, whole, index);
  const Value *element =
      cube_method(expander, &(Call){.name = "index", .arguments = VALUES(expander, whole, index), .phrase = phrase});
  if (!element) return cube_fail_on(expander, phrase, VALUES(expander, opened));
  return placed(expander, element->kind == VALUE_REFERENCE ? element->target : element, phrase);
}

static ValueList operands(Expander *expander, const Phrase *phrase) {
  ValueList values = {0};
  PHRASE_EACH (part, phrase) {
    if (!part->field && !phrase_is(part, "attribute_item"))
      VEC_PUSH(expander->arena, values, cube_operand(expander, part));
  }
  return values;
}

static const Value *tuple(Expander *expander, const Phrase *phrase) {
  return phrase_first(phrase) ? cube_tuple(expander, operands(expander, phrase)) : &cube_nothing;
}

static const Value *array(Expander *expander, const Phrase *phrase) {
  ValueList parts = operands(expander, phrase);
  const Phrase *length = phrase_field(phrase, "length");
  int64_t count = 0;
  if (!length || !parts.count) return cube_list(expander, parts);
  if (!cube_want_constant(expander, cube_evaluate(expander, length), &count) || count < 1 || count > MOST_REPEATED)
    return cube_fail_on(expander, phrase, (ValueList){0});
  while (parts.count < count) VEC_PUSH(expander->arena, parts, parts.items[0]);
  return cube_list(expander, parts);
}

// An open end is the empty tuple.
static const Value *range(Expander *expander, const Phrase *phrase) {
  const Phrase *first = phrase->child->named ? phrase->child : NULL,
               *last = first ? phrase_next(first) : phrase_first(phrase);
  const Value *one = cube_integer(expander, &cube_integer_literal, 1);
  const Value *start = first ? cube_operand(expander, first) : cube_integer(expander, &cube_u32, 0);
  const Value *end = last ? cube_operand(expander, last) : &cube_nothing;
  if (last && !phrase_child(phrase, "..")) end = cube_binary(expander, "+", end, one);
  Value record = {.kind = VALUE_RECORD,
                  .type = cube_library_type(expander, "Range", NULL),
                  .parts = VALUES(expander, start, end, one)};
  record.names =
      (StringList){arena_copy(expander->arena, (const char *[]){"start", "end", "step"}, 3, sizeof(char *)), 3, 3};
  return cube_value(expander, record);
}

static void add_field(Expander *expander, Value *record, const char *name, const Value *value) {
  if (cube_part(record, name)) return;
  VEC_PUSH(expander->arena, record->names, name);
  VEC_PUSH(expander->arena, record->parts, value);
}

// Gives the fields their declared types, and the struct the arguments that its fields imply.
static void type_fields(Expander *expander, Value *record, const Phrase *item) {
  const Local *outer = expander->locals;
  ValueList arguments = {0};
  VEC_EACH (argument, record->type->arguments)
    VEC_PUSH(expander->arena, arguments, cube_type_value(expander, *argument));
  expander->locals = NULL;
  cube_open_generics(expander, item, arguments);
  PHRASE_EACH (declared, phrase_field(item, "body")) {
    for (uint32_t i = 0; i < record->parts.count; i++) {
      if (!name_is(rust_name(phrase_field(declared, "name")), record->names.items[i])) continue;
      const Type *type = cube_type(expander, phrase_field(declared, "type"));
      cube_unify(type, cube_open(record->parts.items[i])->type);
      record->parts.items[i] = cube_coerce(expander, record->parts.items[i], type);
    }
  }
  cube_close_generics(expander->locals, NULL);
  arguments = (ValueList){0};
  PHRASE_EACH (parameter, phrase_field(item, "type_parameters")) {
    const Value *argument = cube_local(expander, rust_name(phrase_field(parameter, "name")));
    if (argument) VEC_PUSH(expander->arena, arguments, argument);
  }
  expander->locals = outer;
  record->type = cube_item_type(expander, item, arguments);
}

static const Value *structure(Expander *expander, const Phrase *phrase) {
  const Value *named = cube_path(expander, phrase_field(phrase, "name"), ITEM_TYPE);
  Value record = {.kind = VALUE_RECORD, .type = named->type};
  PHRASE_EACH (part, phrase_field(phrase, "body")) {
    const Phrase *name =
        phrase_is(part, "field_initializer") ? phrase_field(part, "field") : phrase_child(part, "identifier");
    const Value *value = cube_operand(expander, phrase_is(part, "field_initializer") ? phrase_field(part, "value")
                                                : name                               ? name
                                                                                     : phrase_first(part));
    if (!phrase_is(part, "base_field_initializer"))
      add_field(expander, &record, rust_name(name), value);
    else if (!(value = cube_open(value))->names.count)
      return cube_fail_on(expander, part, VALUES(expander, value));
    for (uint32_t i = 0; phrase_is(part, "base_field_initializer") && i < value->names.count; i++)
      add_field(expander, &record, value->names.items[i], cube_read(expander, value->parts.items[i]));
  }
  const char *variant = rust_name(phrase_field(phrase, "name"));
  if (cube_variant_index(named->type, variant) >= 0) return cube_variant(expander, named->type, variant, &record);
  if (phrase_is(named->type->item, "struct_item")) type_fields(expander, &record, named->type->item);
  return cube_value(expander, record);
}

static const Value *closure(Expander *expander, const Phrase *phrase) {
  return cube_value(expander,
                    (Value){.kind = VALUE_FUNCTION, .name = "closure", .phrase = phrase, .locals = expander->locals});
}

// An error ends the host's way to a launch, so only success is followed.
static const Value *attempt(Expander *expander, const Phrase *phrase) {
  const Value *value = cube_operand(expander, phrase_first(phrase));
  const Value *result =
      cube_method(expander, &(Call){.name = "unwrap", .arguments = VALUES(expander, value), .phrase = phrase});
  return result ? result : cube_fail_on(expander, phrase, VALUES(expander, value));
}

static const Value *negative(Expander *expander, const Phrase *phrase) {
  return cube_unary(expander, '-', inner(expander, phrase));
}

static const Value *dispatch(Expander *expander, const Phrase *phrase) {
  static const struct {
    const char *kind;
    const Value *(*evaluate)(Expander *expander, const Phrase *phrase);
  } forms[] = {{"identifier", path},
               {"call_expression", cube_call},
               {"binary_expression", binary},
               {"integer_literal", number_literal},
               {"let_declaration", cube_let},
               {"field_expression", field},
               {"block", cube_block},
               {"self", path},
               {"scoped_identifier", path},
               {"index_expression", subscript},
               {"assignment_expression", assignment},
               {"compound_assignment_expr", assignment},
               {"if_expression", cube_if},
               {"reference_expression", reference},
               {"unary_expression", unary},
               {"type_cast_expression", cast},
               {"parenthesized_expression", inner},
               {"macro_invocation", cube_macro},
               {"float_literal", number_literal},
               {"boolean_literal", boolean_literal},
               {"generic_function", path},
               {"for_expression", cube_loop},
               {"while_expression", cube_loop},
               {"loop_expression", cube_loop},
               {"match_expression", cube_match},
               {"range_expression", range},
               {"tuple_expression", tuple},
               {"unit_expression", tuple},
               {"empty_statement", tuple},
               {"array_expression", array},
               {"struct_expression", structure},
               {"closure_expression", closure},
               {"unsafe_block", inner},
               {"const_block", inner},
               {"try_expression", attempt},
               {"return_expression", cube_jump},
               {"break_expression", cube_jump},
               {"continue_expression", cube_jump},
               {"negative_literal", negative},
               {"string_literal", text_literal},
               {"raw_string_literal", text_literal},
               {"char_literal", text_literal}};
  const __typeof__(*forms) *form = ROW_NAMED(forms, phrase->kind);
  return form ? form->evaluate(expander, phrase) : cube_fail_on(expander, phrase, (ValueList){0});
}

// A place in memory that other units see answers as an access.
void cube_offer(Expander *expander, const Phrase *phrase, const Value *value) {
  const Probe *probe = expander->crate->options->probe;
  if (!probe || expander->hosts || expander->is_gone || phrase_is(phrase, "block")) return;
  Span span = crate_span(expander->crate, phrase->span);
  if (!probe_hits(probe, PROBE_VALUE, span) || cube_open(value)->buffer || !cube_is_number(cube_open(value)->type))
    return;
  value = cube_get(expander, value);
  if (value->kind == VALUE_NUMBER) steps_offer(expander->arena, &expander->steps, probe, span, value->code);
}

const Value *cube_evaluate(Expander *expander, const Phrase *phrase) {
  if (!phrase || expander->is_gone || !cube_descend(expander)) return &cube_failed;
  const Value *value = dispatch(expander, phrase);
  cube_offer(expander, phrase, value);
  expander->depth--;
  return value;
}

const Value *cube_operand(Expander *expander, const Phrase *phrase) {
  return cube_read(expander, cube_evaluate(expander, phrase));
}
