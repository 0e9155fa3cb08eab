// Code that the grammar could read in two ways, written so that only the right one is left.
#include "grammar/parse/masks.h"
#include "grammar/scan/shapes.h"

static void mark_as_type(Disguise *self, uint32_t first) { self->masks[first].prefix = "const\t"; }

static bool may_continue_type(uint32_t word) { return word == '(' || word == '[' || word_is_pointer(word); }

static bool may_be_unary(uint32_t word) {
  return word_among(word, "*&+-(") || word == WORD_AND || word == WORD_INCREMENT || word == WORD_DECREMENT;
}

static bool expects_operand(const Disguise *self, uint32_t at) {
  if (at == 0) return true;
  const Token *before = &self->tokens[at - 1];
  switch (before->word) {
  case WORD_RETURN:
  case WORD_ELSE:
  case WORD_DO:
  case WORD_CASE:
  case WORD_SIZEOF:
  case WORD_THROW: return true;
  default:
    return before->kind == TOKEN_PUNCTUATION && before->word != ']' && !self->masks[at - 1].closes_angles &&
           word_before(self->tokens, at, 2) != WORD_OPERATOR && word_before(self->tokens, at, 3) != WORD_OPERATOR;
  }
}

// `(T)*p` against `(n) * p`, and `sizeof(T) * n`.
static void settle_cast(Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  bool is_measured = word_before(self->tokens, open, 1) == WORD_SIZEOF,
       ambiguous = may_be_unary(self->tokens[close + 1].word);
  bool counts_pack =
      word_before(self->tokens, open, 1) == WORD_ELLIPSIS && word_before(self->tokens, open, 2) == WORD_SIZEOF;
  if (!(ambiguous || is_measured) || counts_pack || !expects_operand(self, open)) return;
  if (is_measured && ambiguous) mask_parenthesize(self, open - 1, close + 1);
  Specifiers specifiers = mask_specifiers(self, open + 1);
  if (specifiers.end == open + 1) return;
  if (specifiers.end == close) {
    bool is_type = specifiers.role ? specifiers.role == ROLE_TYPE : is_measured || self->tokens[close + 1].word == '(';
    if (is_type)
      mark_as_type(self, open + 1);
    else
      mask_parenthesize(self, open + 1, close);
  } else if (may_continue_type(self->tokens[specifiers.end].word)) {
    if (mask_is_abstract_declarator(self, specifiers, close))
      mark_as_type(self, open + 1);
    else if (mask_item_end(self, open + 1, close, ',') == close)
      mask_parenthesize(self, open + 1, close);
  }
}

static bool may_end_type(const Disguise *self, uint32_t at) {
  uint32_t word = self->tokens[at].word;
  return token_is_identifier(&self->tokens[at]) || word_in(word, WORD_VOID, WORD_VOLATILE) || word_is_pointer(word) ||
         word == ',' || self->masks[at].closes_angles;
}

// `dim3 grid(a, b);` against a function's prototype.
static void settle_initializer(Disguise *self, uint32_t open) {
  const Token *tokens = self->tokens;
  uint32_t close = self->masks[open].partner;
  if (open < 2 || !token_is_identifier(&tokens[open - 1]) || !may_end_type(self, open - 2)) return;
  // After a `*` or a `&`, the grammar reads a prototype whatever is done, and the front end turns that round.
  if (!word_among(tokens[close + 1].word, ";,") || word_is_pointer(tokens[open - 2].word)) return;
  Specifiers specifiers = mask_specifiers(self, open + 1);
  uint32_t next = tokens[specifiers.end].word, end = mask_item_end(self, open + 1, close, ',');
  if (specifiers.end == open + 1 || tokens[end - 1].word == WORD_ELLIPSIS) return;
  if (specifiers.end != end && !may_continue_type(next)) return;
  bool is_parameter = specifiers.role == ROLE_TYPE
                          ? next != '(' || word_is_pointer(tokens[specifiers.end + 1].word)
                          : specifiers.end < end && mask_is_abstract_declarator(self, specifiers, end);
  if (!is_parameter && (self->masks[open].in_code || specifiers.role == ROLE_VALUE))
    mask_parenthesize(self, open + 1, end);
}

// Whether the parentheses at `open` start with a type that is no conversion, as those of `Result(Item *, int)` do.
static bool holds_parameters(const Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  if (self->tokens[open].word != '(' || close <= open + 1) return false;
  Specifiers first = mask_specifiers(self, open + 1);
  uint32_t end = mask_item_end(self, open + 1, close, ',');
  return first.end > open + 1 && (first.role == ROLE_TYPE || first.end < end) &&
         mask_is_abstract_declarator(self, first, end);
}

// Beside other arguments, the grammar may read `Box<T>` as two comparisons, and `T[2]` or `T *const` as values.
static bool is_type_like_comparison(const Disguise *self, Specifiers specifiers, uint32_t first, uint32_t end) {
  if (specifiers.role != ROLE_TYPE || !token_is_identifier(&self->tokens[first])) return false;
  return specifiers.end >= end ? self->masks[specifiers.end - 1].closes_angles
                               : mask_is_abstract_declarator(self, specifiers, end);
}

// `Array<f(n)>` and `Array<n * (m)>` against the type of a function.
static void settle_template_arguments(Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  if (word_before(self->tokens, open, 1) == WORD_TEMPLATE) return;
  for (uint32_t first = open + 1, end = 0; first < close; first = end + 1) {
    end = mask_item_end(self, first, close, ',');
    Specifiers specifiers = mask_specifiers(self, first);
    if (is_type_like_comparison(self, specifiers, first, end) && (first > open + 1 || end < close))
      mark_as_type(self, first);
    if (specifiers.end == first || specifiers.end >= end || !may_continue_type(self->tokens[specifiers.end].word))
      continue;

    bool is_conversion = word_is_primitive(self->tokens[first].word) && self->tokens[first].word != WORD_VOID &&
                         self->tokens[specifiers.end].word == '(' &&
                         (mask_specifiers(self, specifiers.end + 1).role == ROLE_VALUE ||
                          self->tokens[specifiers.end + 1].word == WORD_SIZEOF);
    bool is_value =
        (specifiers.role != ROLE_TYPE || is_conversion) && !mask_is_abstract_declarator(self, specifiers, end);
    if (is_value && !holds_parameters(self, specifiers.end) && word_among(self->tokens[end - 1].word, ")]"))
      mask_parenthesize(self, first, end);
  }
}

// `T (*p)[4] = q;` against a call, and `ok && f(x);` against a declaration.
static void settle_statement(Disguise *self, uint32_t first) {
  const Token *tokens = self->tokens;
  Specifiers specifiers = mask_specifiers(self, first);
  uint32_t at = specifiers.end;
  if (at == first) return;
  if (specifiers.role == ROLE_VALUE && word_is_pointer(tokens[at].word)) {
    while (at < self->count && !word_among(tokens[at].word, ";=,") && !word_closes(tokens[at].word))
      at = mask_step(self, at);
    if (tokens[at].word == ';') mask_parenthesize(self, first, at);
    return;
  }
  if (specifiers.role != ROLE_TYPE || tokens[at].word != '(' || !word_is_pointer(tokens[at + 1].word)) return;
  if (word_among(tokens[mask_step(self, at)].word, "[(=")) mark_as_type(self, first);
}

// `tile.row<16>(i)` against two comparisons.
static void settle_method(Disguise *self, uint32_t open) {
  uint32_t access = word_before(self->tokens, open, 2);
  if ((access != '.' && access != WORD_ARROW) || !identifier_before(self->tokens, open, 1) ||
      !self->masks[open].in_code || self->tokens[self->masks[open].partner + 1].word != '(')
    return;
  const Symbol *name = symbol_of(self->tokens[open - 1].text);
  if ((name->roles | name->inner_roles) & ROLE_TEMPLATE) self->masks[open - 1].prefix = "template\t";
}

void settle_ambiguity(Disguise *self, uint32_t at) {
  uint32_t word = self->tokens[at].word, partner = self->masks[at].partner;
  if (self->masks[at].in_code && word_among(word_before(self->tokens, at, 1), ";{}")) settle_statement(self, at);
  if (word == '(' && partner > at + 1) {
    settle_cast(self, at);
    settle_initializer(self, at);
  }
  if (word == '<' && partner) settle_template_arguments(self, at);
  if (word == '<' && partner) settle_method(self, at);
}
