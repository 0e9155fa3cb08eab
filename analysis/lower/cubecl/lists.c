// Sequences, vectors of the host and arrays of Rust: lists whose length is known while the kernel is expanded.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_ELEMENTS = 4096, MOST_CHOSEN = 64 };

// A run-time index chooses among the elements.
const Value *cube_element(Expander *expander, const Value *list, const Value *index) {
  int64_t at = 0;
  if (list->kind == VALUE_FAILED) return list;
  if (list->kind != VALUE_RECORD && !cube_is_comptime(expander, index))
    return cube_number(
        expander, &cube_u32,
        code_unknown(expander->arena, SCALAR_U32, SCOPE_THREAD, "it comes from a table that the source does not give"));
  if (list->kind != VALUE_RECORD) return cube_derived(expander, list, ".index", &VALUES(expander, index));
  uint32_t count = list->parts.count;
  if (cube_want_constant(expander, index, &at)) {
    if (at >= 0 && at < count) return list->parts.items[at];
    if (at > 0 && at < MOST_CHOSEN && at >= expander->wanted_length) expander->wanted_length = (uint32_t)at + 1;
    return cube_fail(expander, expander->here, "the index is past the end of a sequence of %u", count);
  }
  if (expander->hosts || !count) return cube_fail(expander, expander->here, "the sequence is empty");
  const Value *chosen = cube_read(expander, VEC_LAST(list->parts));
  if (count > MOST_CHOSEN && chosen->kind == VALUE_NUMBER)
    return cube_read(expander, cube_index(expander, cube_table(expander, list, NULL), index, expander->here));
  if (count > MOST_CHOSEN)
    return cube_fail(expander, expander->here, "a run-time index chooses among more than %d elements", MOST_CHOSEN);
  for (uint32_t i = count - 1; i-- > 0;) {
    const Code *is_it = cube_code(
        expander, cube_binary(expander, "==", index, cube_integer(expander, &cube_integer_literal, i)), &cube_bool);
    chosen = cube_merge(expander, is_it, cube_read(expander, list->parts.items[i]), chosen);
  }
  return chosen;
}

// The list with `added`, if any, in place of the elements from `begin` up to `end`.
static const Value *spliced(Expander *expander, const Value *list, uint32_t begin, uint32_t end, const Value *added) {
  ValueList parts = {0};
  for (uint32_t i = 0; i <= list->parts.count; i++) {
    if (i == begin && added) VEC_PUSH(expander->arena, parts, cube_mutable(expander, added, NULL));
    if (i < list->parts.count && (i < begin || i >= end)) VEC_PUSH(expander->arena, parts, list->parts.items[i]);
  }
  expander->work += parts.count / 8;
  return cube_list(expander, parts);
}

static const Value *reversed(Expander *expander, const Value *list) {
  ValueList parts = {0};
  for (uint32_t i = list->parts.count; i-- > 0;) VEC_PUSH(expander->arena, parts, list->parts.items[i]);
  return cube_list(expander, parts);
}

// NULL if the receiver is no variable.
static const Value *replace(Expander *expander, const Value *receiver, const Value *list) {
  while (receiver->kind == VALUE_REFERENCE ||
         (receiver->kind == VALUE_CELL && receiver->cell->content->kind == VALUE_REFERENCE))
    receiver = receiver->kind == VALUE_CELL ? receiver->cell->content : receiver->target;
  if (receiver->kind != VALUE_CELL || list->parts.count > MOST_ELEMENTS) return NULL;
  cube_write(expander, receiver->cell, list);
  return &cube_nothing;
}

static const Value *part_of_list(Expander *expander, const Value *list, const Value *range) {
  int64_t start = 0, end = list->parts.count;
  if (!cube_constant(range->parts.items[0], &start) ||
      (range->parts.items[1] != &cube_nothing && !cube_constant(range->parts.items[1], &end)))
    return NULL;
  if (start < 0 || start > end || end > list->parts.count) return NULL;
  return spliced(expander, spliced(expander, list, (uint32_t)end, list->parts.count, NULL), 0, (uint32_t)start, NULL);
}

const Value *cube_list_method(Expander *expander, const Call *call) {
  const Value *const *arguments = call->arguments.items, *list = cube_open(arguments[0]);
  const char *name = call->name;
  uint32_t count = list->parts.count;
  int64_t at = 0;
  if (call->arguments.count == 1) {
    if (name_is(name, "len")) return cube_integer(expander, &cube_u32, count);
    if (is_one_of(name, "rev reversed")) return reversed(expander, list);
    return name_is(name, "reverse") ? replace(expander, arguments[0], reversed(expander, list)) : NULL;
  }
  if (name_is(name, "push"))
    return replace(expander, arguments[0], spliced(expander, list, count, count, arguments[1]));
  if (name_is(name, "insert") && call->arguments.count == 3 && cube_want_constant(expander, arguments[1], &at) &&
      at >= 0 && at <= count)
    return replace(expander, arguments[0], spliced(expander, list, (uint32_t)at, (uint32_t)at, arguments[2]));
  if (!is_one_of(name, "index index_mut")) return NULL;
  const Value *index = cube_open(arguments[1]);
  if (cube_is_range(index)) return part_of_list(expander, list, index);
  return cube_reference(expander, cube_element(expander, list, index));
}
