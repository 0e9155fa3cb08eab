// C++ that the grammar rejects, written as the nearest thing that it accepts.
#include "grammar/parse/masks.h"
#include "grammar/scan/shapes.h"

// The grammar knows `int(x)`, but not `unsigned(x)` or `typename T::type(x)`.
static void bridge_conversion(Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t before = word_before(tokens, at, 1);
  if (before == WORD_USING) self->masks[at].spelling = "";
  if (word_starts_declaration(before) || before == WORD_OPERATOR || before == WORD_NEW) return;
  uint32_t end = tokens[at].word == WORD_TYPENAME ? mask_specifiers(self, at).end : at + 1;
  if (!word_among(tokens[end].word, "({") || before == WORD_ARROW) return;
  self->masks[at].spelling = tokens[at].word == WORD_TYPENAME ? "" : "int";
}

// `decltype(x)(y)` is written as the cast that it is. The grammar takes neither `decltype(a, b)`, nor a base
// class or a `T{}` that is a decltype, unless a member of it is named.
static void bridge_decltype(Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t close = tokens[at + 1].word == '(' ? self->masks[at + 1].partner : 0;
  if (!close) return;
  if (mask_item_end(self, at + 2, close, ',') < close) mask_parenthesize(self, at + 2, close);
  uint32_t before = word_before(tokens, at, 1);
  bool is_base = !self->masks[at].in_code && (before == ':' || word_in(before, WORD_PUBLIC, WORD_PRIVATE)) &&
                 word_among(tokens[close + 1].word, "{,");
  if (is_base || (tokens[close + 1].word == '{' && before != WORD_ARROW)) self->masks[close].suffix = "::\tx\t";

  if (tokens[close + 1].word == '(' && !word_among(tokens[close + 2].word, "*&)"))
    mask_parenthesize(self, at, close + 1);
}

// Within braces, `requires a > b;` needs parentheses.
static void bridge_nested_requirement(Disguise *self, uint32_t at) {
  uint32_t end = mask_item_end(self, at + 1, self->count, ';');
  if (word_among(word_before(self->tokens, at, 1), ";{") && end > at + 1 && end < self->count)
    mask_parenthesize(self, at + 1, end);
}

// `Box(int) -> Box<long>;` has no type in front, which the grammar allows only in a class.
static void bridge_deduction_guide(Disguise *self) {
  const Token *tokens = self->tokens;
  uint32_t at = shape_template_heads_end(tokens, 0);
  at += tokens[at].word == WORD_EXPLICIT;
  if (token_is_identifier(&tokens[at]) && tokens[at + 1].word == '(' &&
      tokens[mask_step(self, at + 1)].word == WORD_ARROW)
    self->masks[at].prefix = "int\t";
}

static void bridge_context_word(Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t word = tokens[at].word, before = word_before(tokens, at, 1), after = tokens[at + 1].word;
  bool after_head =
      before == ')' || before == WORD_CONST || before == WORD_NOEXCEPT || (at && self->masks[at - 1].closes_angles);
  if (word == WORD_REQUIRES || word == WORD_CONCEPT) {
    bool is_variable = before == '.' || before == WORD_ARROW || word_among(after, "=;,)");
    if (word == WORD_REQUIRES ? !is_variable : after_head) self->masks[at].spelling = tokens[at].text;
  } else if (!self->masks[at].in_code && (after_head || word_in(before, WORD_FINAL, WORD_OVERRIDE) ||
                                          (word_is_class_key(word_before(tokens, at, 2)) && word_among(after, "{:")))) {
    self->masks[at].spelling = "";
  }
}

// `asm("" ::: "memory")`, and operands with no comma between them, which nvcc accepts.
static void bridge_assembly(Disguise *self, uint32_t at) {
  while (word_is_keyword(self->tokens[at].word)) at++;
  for (uint32_t i = at + 1; i < self->masks[at].partner; i = mask_step(self, i)) {
    if (self->tokens[i].word == WORD_SCOPE) self->masks[i].spelling = ":\n:";
    if (self->tokens[i].kind == TOKEN_STRING && self->tokens[i - 1].word == ')') self->masks[i].prefix = ",\t";
  }
}

// The grammar has `()` and `[]` as single tokens, and takes the calls `a.operator+(b)` and `operator+(a, b)` only if
// the name is plain.
static void bridge_operator(Disguise *self, uint32_t at) {
  // After two specifiers, the grammar takes the `operator` of a conversion for a type.
  for (uint32_t i = at; i-- > 0 && word_is_keyword(self->tokens[i].word);) {
    if (self->tokens[i].word == WORD_INLINE) self->masks[i].spelling = "";
  }
  uint32_t before = word_before(self->tokens, at, 1);
  uint32_t open = at + 1 + word_in(self->tokens[at + 1].word, WORD_NEW, WORD_DELETE);
  bool is_pair = self->masks[open].partner == open + 1 && (open == at + 1 || self->tokens[open].word == '[');
  if (is_pair) {
    self->masks[open].spelling = "";
    self->masks[open + 1].spelling = self->tokens[open].word == '(' ? "()" : "[]";
  }
  uint32_t last = is_pair ? open + 1 : at + 1;
  bool is_operand = self->masks[at].in_code && self->tokens[at + 1].kind == TOKEN_PUNCTUATION &&
                    (before == WORD_RETURN || before == WORD_ELSE || word_among(before, "([{};,=?:+-/!"));
  if ((before != '.' && before != WORD_ARROW && !is_operand) || last >= self->count ||
      self->tokens[last + 1].word != '(')
    return;
  self->masks[at].spelling = "x";
  self->masks[last].spelling = "";
}

// The grammar knows `new T[n]`, but not `new const T *[n]`. What `new` returns is not tracked.
static void bridge_new(Disguise *self, uint32_t at) {
  if (self->tokens[at + 1].word == WORD_CONST) self->masks[at + 1].spelling = "";
  for (at = mask_specifiers(self, at + 1).end; self->tokens[at].word == '*'; at++) self->masks[at].spelling = "";
}

// The grammar knows `template void f<int>();`, but not `extern template` or `template class C<int>;`.
static void bridge_instantiation(Disguise *self) {
  uint32_t at = self->tokens[0].word == WORD_EXTERN;
  if (self->tokens[at].word != WORD_TEMPLATE || self->tokens[at + 1].word == '<') return;
  if (at) self->masks[0].spelling = "";
  if (word_is_class_key(self->tokens[at + 1].word)) self->masks[at + 1].spelling = "";
}

// The grammar takes no `T * = nullptr` or `T t = {}` for a parameter, and only a plain type after `class T =`.
static void bridge_defaults(Disguise *self, uint32_t open) {
  const Token *tokens = self->tokens;
  uint32_t close = self->masks[open].partner;
  for (uint32_t first = open + 1, end = 0; first < close; first = end + 1) {
    end = mask_item_end(self, first, close, ',');
    uint32_t equals = mask_item_end(self, first, end, '=');
    if (equals + 1 >= end) continue;
    bool is_type = (tokens[first].word == WORD_TYPENAME || tokens[first].word == WORD_CLASS) && equals <= first + 2;
    bool lacks_name =
        tokens[open].word == '(' && mask_specifiers(self, first).end == equals && tokens[equals + 1].word == '{';
    if (tokens[equals - 1].word == '*' || lacks_name) self->masks[equals - 1].suffix = "x\t";
    for (uint32_t i = first; i + 2 < equals; i = mask_step(self, i)) {
      if (tokens[i].word == '(' && tokens[i + 1].word == '*' && tokens[i + 2].word == ')')
        self->masks[i + 1].suffix = "x\t";
    }
    if (tokens[equals + 1].word == '{' && (lacks_name || mask_specifiers(self, first).end < equals))
      self->masks[equals + 1].prefix = "int\t";
    if (is_type && (tokens[equals + 1].word == WORD_CONST || mask_specifiers(self, equals + 1).end < end)) {
      self->masks[equals + 1].prefix = "x\t<\t";
      self->masks[end - 1].suffix = ">\t";
    }
  }
}

// `"%" PRId64` has a macro from a standard header.
static void bridge_string(Disguise *self, uint32_t at) {
  if (token_is_identifier(&self->tokens[at + 1])) self->masks[at + 1].spelling = "";
  if (identifier_before(self->tokens, at, 1)) self->masks[at - 1].spelling = "";
}

// `kernel<<<grid, {32, 8}>>>`.
static void bridge_launch(Disguise *self, uint32_t open) {
  for (uint32_t at = open + 1; at < self->count && at - open < SHAPE_LOOKAHEAD && self->tokens[at].word != ';';
       at = mask_step(self, at)) {
    if (self->tokens[at].word == '{' && word_among(self->tokens[at - 1].word, "<,")) self->masks[at].prefix = "int\t";
  }
}

// The grammar wants a name in `int a : 2, : 3;`. The tree does not show the one that is added.
static void bridge_padding(Disguise *self, uint32_t colon) {
  const Token *tokens = self->tokens;
  uint32_t before = word_before(tokens, colon, 1);
  bool follows_type = identifier_before(tokens, colon, 1) && word_among(word_before(tokens, colon, 2), ";{}") &&
                      (!self->masks[colon].in_code || tokens[colon + 1].kind == TOKEN_NUMBER);
  if (before == ',' || word_is_primitive(before) || follows_type) self->masks[colon].prefix = "x\t";
}

void bridge_gap(Disguise *self, uint32_t at) {
  const Token *token = &self->tokens[at];
  uint32_t word = token->word;
  bool names_operator = word_before(self->tokens, at, 1) == WORD_OPERATOR;
  if (at == 0) bridge_instantiation(self), bridge_deduction_guide(self);
  if (word == WORD_REQUIRES && self->masks[at].in_code) bridge_nested_requirement(self, at);
  // The grammar knows `= delete` only in a class, and no `using Bases::f...;`.
  if (word == WORD_DELETE && word_before(self->tokens, at, 1) == '=' && token[1].word == ';')
    self->masks[at - 1].spelling = self->masks[at].spelling = "";
  if (word == WORD_ELLIPSIS && token[1].word == ';') self->masks[at].spelling = "";
  if (word_in(word, WORD_SHORT, WORD_UNSIGNED) || word == WORD_TYPENAME) bridge_conversion(self, at);
  if (word_in(word, WORD_FINAL, WORD_CONCEPT)) bridge_context_word(self, at);
  if ((word == '(' || word == '<') && !self->masks[at].in_code) bridge_defaults(self, at);
  if (token->kind == TOKEN_STRING && !names_operator) bridge_string(self, at);
  if (word == WORD_OPERATOR) bridge_operator(self, at);
  if (word == WORD_NEW && !names_operator) bridge_new(self, at);
  if (word == WORD_DECLTYPE) bridge_decltype(self, at);
  // Only outside code is `f() = 0;` a pure virtual function.
  if (token->kind == TOKEN_NUMBER && !self->masks[at].in_code && token[1].word == ';') self->masks[at].spelling = "0";
  if (word == '<' && word_before(self->tokens, at, 1) == WORD_SHIFT_LEFT) bridge_launch(self, at);
  // GNU's `case 1 ... 4:` becomes a binary expression whose operator is `...`.
  if (word == WORD_ELLIPSIS && word_before(self->tokens, at, 2) == WORD_CASE) self->masks[at].spelling = "+";
  // The grammar knows the parameter pack `T &...items`, but not `T *...items`.
  if (word == '*' && token[1].word == WORD_ELLIPSIS && token_is_identifier(&token[2])) self->masks[at].spelling = "&";
  if (word == ':') bridge_padding(self, at);
  // The grammar knows `noexcept` only after parameters.
  if (word == WORD_NOEXCEPT && at && token[1].word == '(' &&
      (token[-1].word == WORD_RETURN || (token[-1].kind == TOKEN_PUNCTUATION && !word_among(token[-1].word, ")]}&") &&
                                         (token[-1].word != WORD_AND || self->masks[at].in_code))))
    self->masks[at].spelling = "x";
  if (word == WORD_ASM) bridge_assembly(self, at);
  if (word == WORD_ARROW_STAR && !names_operator) self->masks[at].spelling = ".*";
}
