#include "server/fix/layouts.h"

#include "server/base/strings.h"

#include <stdlib.h>

static void insert(Arena *arena, EditList *edits, uint32_t offset, const char *text) {
  VEC_PUSH(arena, *edits, (Edit){offset, offset, text});
}

// Whether the expression has only these operators outside its parentheses.
static bool binds_like(TokenRange range, const char *operators) {
  for (const Token *token = range.first; token < range.end; token++) {
    if (token->word == '(' && token_closer(token))
      token = token_closer(token);
    else if (token->kind == TOKEN_PUNCTUATION && (token->text[1] || !strchr(operators, *token->text)))
      return false;
  }
  return true;
}

static bool holds_loose_macro(const SharedArray *array, TokenRange range, const char *operators) {
  for (const Token *token = range.first; token < range.end; token++) {
    WrittenDefinitions macros =
        token_is_identifier(token) ? written_definitions(array->written, token->text) : (WrittenDefinitions){0};
    VEC_EACH (macro, macros) {
      if ((*macro)->style != DEFINITION_MACRO) continue;
      TokenRange body = (*macro)->body;
      bool is_alias = body.end - body.first == 1 && token_is_identifier(body.first);
      if (is_alias || !binds_like(body, operators)) return true;
    }
  }
  return false;
}

static bool needs_parentheses(const SharedArray *array, TokenRange range, const char *operators) {
  return !binds_like(range, operators) || holds_loose_macro(array, range, operators);
}

static const char *operand_text(Arena *arena, const SharedArray *array, TokenRange range) {
  const char *text = tokens_text(arena, range);
  return needs_parentheses(array, range, ".") ? arena_printf(arena, "(%s)", text) : text;
}

static void append(Arena *arena, EditList *edits, TokenRange range, bool parenthesize, const char *text) {
  if (parenthesize) insert(arena, edits, range.first->span.begin, "(");
  insert(arena, edits, range.end[-1].span.end, arena_printf(arena, "%s%s", parenthesize ? ")" : "", text));
}

bool layout_has_plain_extent(const SharedArray *array) {
  TokenRange extent = VEC_LAST(array->declarator.subscripts);
  const char *text = extent.first->text;
  return extent.end - extent.first == 1 && *text != '0' && !text[strspn(text, "0123456789")];
}

EditList layout_padded(Arena *arena, const SharedArray *array, uint32_t elements) {
  TokenRange extent = VEC_LAST(array->declarator.subscripts);
  EditList edits = {0};
  if (layout_has_plain_extent(array)) {
    const char *sum = arena_printf(arena, "%llu", strtoull(extent.first->text, NULL, 10) + elements);
    VEC_PUSH(arena, edits, (Edit){extent.first->span.begin, extent.first->span.end, sum});
  } else {
    append(arena, &edits, extent, needs_parentheses(array, extent, ".+-*/%"), arena_printf(arena, " + %u", elements));
  }
  return edits;
}

static void spread(Arena *arena, EditList *edits, const SharedArray *array, TokenRange index, const char *padding) {
  append(arena, edits, index, needs_parentheses(array, index, ".+-*/%"),
         arena_printf(arena, " + %s%s", operand_text(arena, array, index), padding));
}

EditList layout_spread(Arena *arena, const SharedArray *array, uint32_t period, uint32_t elements) {
  const char *padding =
      elements > 1 ? arena_printf(arena, " / %u * %u", period, elements) : arena_printf(arena, " / %u", period);
  EditList edits = {0};
  spread(arena, &edits, array, array->declarator.subscripts.items[0], padding);
  VEC_EACH (use, array->uses) spread(arena, &edits, array, use->subscripts.items[0], padding);
  return edits;
}

static void assert_multiple(Arena *arena, EditList *edits, const SharedArray *array, uint32_t factor) {
  TokenRange extent = VEC_LAST(array->declarator.subscripts);
  const Token *end = extent.end;
  while (end->word != ';' && end[1].word != WORD_END) end++;
  insert(arena, edits, end->span.end,
         arena_printf(arena, " static_assert(%s %% %u == 0, \"the swizzle must stay inside %s\");",
                      operand_text(arena, array, extent), factor, array->declarator.name->text));
}

EditList layout_swizzled(Arena *arena, const SharedArray *array, Swizzle swizzle) {
  EditList edits = {0};
  if (!layout_has_plain_extent(array) && !array_access(array)->is_dynamic)
    assert_multiple(arena, &edits, array, swizzle.modulus * swizzle.chunk);
  const char *scale = swizzle.chunk > 1 ? arena_printf(arena, " * %u", swizzle.chunk) : "";
  const char *division = swizzle.divisor > 1 ? arena_printf(arena, " / %u", swizzle.divisor) : "";
  VEC_EACH (use, array->uses) {
    TokenRange last = VEC_LAST(use->subscripts);
    TokenRange key = use->subscripts.count > 1 ? use->subscripts.items[use->subscripts.count - 2] : last;
    append(arena, &edits, last, needs_parentheses(array, last, "."),
           arena_printf(arena, " ^ (%s%s %% %u%s)", operand_text(arena, array, key), division, swizzle.modulus, scale));
  }
  return edits;
}

EditList layout_with_remainder(Arena *arena, const SharedArray *array, uint32_t factor) {
  TokenRange extent = VEC_LAST(array->declarator.subscripts);
  EditList edits = {0};
  append(arena, &edits, extent, true, arena_printf(arena, " + (%s) %% %u", tokens_text(arena, extent), factor));
  return edits;
}

// The other subscripts are still evaluated, for their side effects and for the uses inside them.
EditList layout_with_one_axis(Arena *arena, const SharedArray *array, uint32_t axis) {
  EditList edits = {0};
  for (uint32_t i = 0; i < array->declarator.subscripts.count; i++) {
    if (i == axis) continue;
    append(arena, &edits, array->declarator.subscripts.items[i], true, " * 0 + 1");
    VEC_EACH (use, array->uses) append(arena, &edits, use->subscripts.items[i], true, " * 0");
  }
  return edits;
}

EditList layout_with_one_chunk(Arena *arena, const SharedArray *array) {
  uint32_t chunk = array_chunk(array);
  EditList edits = layout_with_one_axis(arena, array, array->declarator.subscripts.count - 1);
  TokenRange extent = VEC_LAST(array->declarator.subscripts);
  if (array_access(array)->is_dynamic)
    insert(arena, &edits, extent.end->span.begin, arena_printf(arena, "%u", chunk));
  else
    append(arena, &edits, extent, true, arena_printf(arena, " * 0 + %u", chunk));
  for (const Token *token = array->declarator.name; token->word != ';' && token->word != '{' && token->word != WORD_END;
       token--) {
    if (token_is(token, "extern")) VEC_PUSH(arena, edits, (Edit){token->span.begin, token->span.end, "      "});
  }
  VEC_EACH (use, array->uses)
    append(arena, &edits, VEC_LAST(use->subscripts), true, arena_printf(arena, " & %u", chunk - 1));
  return edits;
}
