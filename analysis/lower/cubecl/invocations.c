// Uses of macros: CubeCL's, the standard library's and the user's.
#include "analysis/lower/cubecl/expander.h"

static const Value *run_comptime(Expander *expander, const Phrase *phrase, const Phrase *statements) {
  bool was_comptime = expander->is_comptime;
  expander->is_comptime = true;
  const Value *value = statements && !statements->broken ? cube_block(expander, statements)
                                                         : cube_fail_on(expander, phrase, (ValueList){0});
  expander->is_comptime = was_comptime;
  return value;
}

static const Value *assertion(Expander *expander, const Phrase *phrase, const char *name) {
  const Phrase *list = macro_wrap(expander->crate, phrase, "[", ",", "]");
  const Phrase *first = list && !list->broken ? phrase_first(phrase_first(list)) : NULL;
  if (!first) return &cube_nothing;
  bool was_comptime = expander->is_comptime;
  expander->is_comptime = true;
  const Value *holds = cube_operand(expander, first);
  if (strstr(name, "_eq") || strstr(name, "_ne"))
    holds = cube_binary(expander, strstr(name, "_eq") ? "==" : "!=", holds, cube_operand(expander, phrase_next(first)));
  expander->is_comptime = was_comptime;
  if (holds->kind != VALUE_NUMBER) return &cube_nothing;
  const Code *condition = cube_code(expander, holds, &cube_bool);
  cube_add(expander, step_assume(expander->arena, crate_span(expander->crate, first->span), condition, NULL));
  return &cube_nothing;
}

// `intrinsic!(|_| v.constant().unwrap().as_u32())` is how older code makes a comptime value of an unrolled counter.
static const Value *unwrapped_constant(Expander *expander, const Phrase *phrase) {
  const Phrase *closure = phrase_first(crate_arguments(expander->crate, phrase)), *call = phrase_field(closure, "body");
  if (phrase_is(call, "block") && phrase_count(call) == 1) call = phrase_first(call);
  if (!phrase_child(phrase_field(closure, "parameters"), "_")) return NULL;
  while (phrase_is(call, "call_expression")) {
    const Phrase *method = phrase_field(call, "function");
    call = phrase_field(method, "value");
    if (is_one_of(rust_name(method), "constant as_const") && phrase_is(call, "identifier"))
      return cube_operand(expander, call);
    if (!is_one_of(rust_name(method), "unwrap expect as_u32 as_usize")) break;
  }
  return NULL;
}

const Value *cube_macro(Expander *expander, const Phrase *phrase) {
  Crate *crate = expander->crate;
  const char *name = rust_name(phrase);
  if (name_is(name, "comptime")) return run_comptime(expander, phrase, crate_arguments(crate, phrase));
  if (name_is(name, "terminate")) return cube_end(expander, CODE_EXIT, phrase->span);
  if (is_one_of(name, "panic unreachable unimplemented todo")) return cube_end(expander, CODE_TRAP, phrase->span);
  if (is_one_of(name, "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne"))
    return assertion(expander, phrase, name);
  if (is_one_of(name, "comment println eprintln format")) return cube_unknown(expander, NULL);
  if (name_is(name, "matches"))
    return run_comptime(expander, phrase, macro_wrap(crate, phrase, "match ", " {", " => true, _ => false }"));
  const Value *constant = name_is(name, "intrinsic") ? unwrapped_constant(expander, phrase) : NULL;
  if (constant) return constant;
  const Phrase *statements = NULL;
  if (is_one_of(name, "vec seq debug_print")) {
    statements = macro_wrap(crate, phrase, "[", ",", "]");
  } else if (!is_one_of(name, "intrinsic unexpanded")) {
    const Phrase *path = phrase_field(phrase, "macro"),
                 *definition = path ? crate_find(crate, path, ITEM_MACRO, NULL) : NULL;
    if (definition) statements = macro_expand(crate, phrase, definition);
  }
  if (statements && !statements->broken) return cube_block(expander, statements);
  bool was_comptime = expander->is_comptime;
  expander->is_comptime = false;
  const Value *failed = was_comptime && !name_is(name, "intrinsic")
                            ? cube_unknown(expander, NULL)
                            : cube_fail(expander, phrase->span, "the macro `%s!` is not understood", name);
  expander->is_comptime = was_comptime;
  return failed;
}
