#include "grammar/parse/disguise.h"

#include "grammar/limits.h"
#include "grammar/parse/roles.h"
#include "grammar/scan/names.h"
#include "grammar/scan/shapes.h"

// How one token is written.
typedef struct {
  const char *spelling;  // NULL for the usual one
  uint32_t partner;      // of a bracket or a template's `<`: the index of what closes it, or 0
  uint8_t opens, closes; // added parentheses, before and after it
  const char *prefix, *suffix; // other added tokens, inside those parentheses
  bool in_code;          // inside a function's body or an initializer
  bool closes_angles;
} Mask;

typedef struct {
  const Token *tokens;
  uint32_t count;
  Mask *masks;
} Disguise;

static bool is_large_table(const Token *tokens, uint32_t open, uint32_t close) {
  if (close - open <= LIMIT_TABLE_TOKENS || !word_among(word_before(tokens, open, 1), "=]")) return false;
  for (uint32_t at = open; at < close; at++) {
    if (word_among(tokens[at].word, ";[=.") || (token_is_identifier(&tokens[at]) && tokens[at + 1].word == '('))
      return false;
  }
  return true;
}

// False if they nest too deeply.
static bool match_brackets(Disguise *self) {
  uint32_t open[LIMIT_NESTING], depth = 0, code_depth = 0;
  for (uint32_t at = 0; at < self->count; at++) {
    uint32_t word = self->tokens[at].word;
    if (word == '{' && (code_depth || !shape_opens_class(self->tokens, at))) code_depth++;
    if (word == '}' && code_depth) code_depth--;
    self->masks[at].in_code = code_depth > 0;
    if (word_opens(word) && depth == LIMIT_NESTING) return false;
    if (word_opens(word)) open[depth++] = at;
    if (word_closes(word) && depth) self->masks[open[--depth]].partner = at;
  }
  return true;
}

static void match_angles(Disguise *self) {
  const Token *tokens = self->tokens;
  uint32_t closers[LIMIT_NESTING], depth = 0;
  for (uint32_t at = 0; at < self->count; at++) {
    while (depth && closers[depth - 1] < at) depth--;
    uint32_t word = tokens[at].word, before = word_before(tokens, at, 1);
    if (before == WORD_OPERATOR) continue;
    // Inside a template's list, the grammar would read `>=` as its end.
    if (word == WORD_GREATER_EQUAL) self->masks[at].spelling = "<=";
    if (word != '<' || (before == WORD_SHIFT_LEFT && word_before(tokens, at, 2) != WORD_OPERATOR)) continue;
    uint32_t close = depth < LIMIT_NESTING ? role_closing_angle(tokens, at, depth ? closers[depth - 1] : 0) : 0;
    self->masks[at].partner = close;
    if (close) {
      closers[depth++] = close;
      self->masks[close].closes_angles = true;
    } else {
      self->masks[at].spelling = "<=";
    }
  }
}

static uint32_t step(const Disguise *self, uint32_t at) {
  return self->masks[at].partner ? self->masks[at].partner + 1 : at + 1;
}

static uint32_t item_end(const Disguise *self, uint32_t at, uint32_t end, uint32_t separator) {
  while (at < end && self->tokens[at].word != separator) at = step(self, at);
  return at < end ? at : end;
}

static void parenthesize(Disguise *self, uint32_t first, uint32_t end) {
  self->masks[first].opens++;
  self->masks[end - 1].closes++;
}

static void mark_as_type(Disguise *self, uint32_t first) { self->masks[first].prefix = "const\t"; }

// The run of tokens that the grammar could take for a type's specifiers.
typedef struct {
  uint32_t end;
  unsigned role;
} Specifiers;

static Specifiers read_specifiers(const Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  unsigned role = 0;
  bool wants_name = true;
  for (;;) {
    uint32_t word = tokens[at].word;
    if (word_starts_type(word)) {
      role = ROLE_TYPE;
      wants_name &= !word_is_primitive(word) && word != WORD_DECLTYPE;
      at = word == WORD_DECLTYPE && tokens[at + 1].word == '(' ? step(self, at + 1) : at + 1;
    } else if (word == WORD_SCOPE) {
      wants_name = true;
      at += 1 + (tokens[at + 1].word == WORD_TEMPLATE);
    } else if (wants_name && token_is_identifier(&tokens[at])) {
      uint32_t name = at++;
      if (tokens[at].word == '<' && self->masks[at].partner) at = step(self, at);
      if (!role && tokens[at].word != WORD_SCOPE) role = role_of_name(tokens, name);
      wants_name = false;
    } else {
      return (Specifiers){at, role};
    }
  }
}

// Whether what follows the specifiers, up to `end`, makes a pointer or an array of them, as in `T *` and `T (*)[4]`.
static bool is_abstract_declarator(const Disguise *self, Specifiers specifiers, uint32_t end) {
  const Token *tokens = self->tokens;
  uint32_t at = specifiers.end;
  while (at < end && (word_is_pointer(tokens[at].word) || word_in(tokens[at].word, WORD_CONST, WORD_VOLATILE))) at++;
  if (at >= end || (tokens[at].word == '[' && specifiers.role == ROLE_TYPE)) return true;
  if (tokens[at].word != '(' || !word_is_pointer(tokens[at + 1].word)) return false;
  return tokens[at + 2].word == ')' || tokens[at + 2].word == WORD_CONST;
}

static bool may_continue_type(uint32_t word) { return word == '(' || word == '[' || word_is_pointer(word); }

static bool may_be_unary(uint32_t word) {
  return word_among(word, "*&+-(") || word == WORD_INCREMENT || word == WORD_DECREMENT;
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
  if (!(ambiguous || is_measured) || !expects_operand(self, open)) return;
  if (is_measured && ambiguous) parenthesize(self, open - 1, close + 1);
  Specifiers specifiers = read_specifiers(self, open + 1);
  if (specifiers.end == open + 1) return;
  if (specifiers.end == close) {
    bool is_type = specifiers.role ? specifiers.role == ROLE_TYPE : is_measured || self->tokens[close + 1].word == '(';
    if (is_type)
      mark_as_type(self, open + 1);
    else
      parenthesize(self, open + 1, close);
  } else if (may_continue_type(self->tokens[specifiers.end].word)) {
    if (is_abstract_declarator(self, specifiers, close))
      mark_as_type(self, open + 1);
    else if (item_end(self, open + 1, close, ',') == close)
      parenthesize(self, open + 1, close);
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
  if (!word_among(tokens[close + 1].word, ";,")) return;
  Specifiers specifiers = read_specifiers(self, open + 1);
  uint32_t next = tokens[specifiers.end].word, end = item_end(self, open + 1, close, ',');
  if (specifiers.end == open + 1 || tokens[end - 1].word == WORD_ELLIPSIS) return;
  if (specifiers.end != end && !may_continue_type(next)) return;
  bool is_parameter = specifiers.role == ROLE_TYPE
                          ? next != '(' || word_is_pointer(tokens[specifiers.end + 1].word)
                          : specifiers.end < end && is_abstract_declarator(self, specifiers, end);
  if (!is_parameter && (self->masks[open].in_code || specifiers.role == ROLE_VALUE)) parenthesize(self, open + 1, end);
}

// `Array<f(n)>` and `Array<n * (m)>` against the type of a function.
static void settle_template_arguments(Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  if (word_before(self->tokens, open, 1) == WORD_TEMPLATE) return;
  for (uint32_t first = open + 1, end = 0; first < close; first = end + 1) {
    end = item_end(self, first, close, ',');
    Specifiers specifiers = read_specifiers(self, first);
    if (specifiers.end == first || specifiers.end >= end || !may_continue_type(self->tokens[specifiers.end].word))
      continue;
    bool is_conversion = word_is_primitive(self->tokens[first].word) && self->tokens[first].word != WORD_VOID &&
                         self->tokens[specifiers.end].word == '(' &&
                         read_specifiers(self, specifiers.end + 1).role == ROLE_VALUE;
    bool is_value = (specifiers.role != ROLE_TYPE || is_conversion) && !is_abstract_declarator(self, specifiers, end);
    if (is_value && word_among(self->tokens[end - 1].word, ")]")) parenthesize(self, first, end);
  }
}

// `T (*p)[4] = q;` against a call, and `ok && f(x);` against a declaration.
static void settle_statement(Disguise *self, uint32_t first) {
  const Token *tokens = self->tokens;
  Specifiers specifiers = read_specifiers(self, first);
  uint32_t at = specifiers.end;
  if (at == first) return;
  if (specifiers.role == ROLE_VALUE && word_is_pointer(tokens[at].word)) {
    while (at < self->count && !word_among(tokens[at].word, ";=,") && !word_closes(tokens[at].word))
      at = step(self, at);
    if (tokens[at].word == ';') parenthesize(self, first, at);
    return;
  }
  if (specifiers.role != ROLE_TYPE || tokens[at].word != '(' || !word_is_pointer(tokens[at + 1].word)) return;
  if (word_among(tokens[step(self, at)].word, "[(")) mark_as_type(self, first);
}

// The grammar knows `int(x)`, but not `unsigned(x)` or `typename T::type(x)`.
static void settle_conversion(Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t before = word_before(tokens, at, 1);
  if (before == WORD_USING) self->masks[at].spelling = "";
  if (word_starts_declaration(before) || before == WORD_OPERATOR || before == WORD_NEW) return;
  uint32_t end = tokens[at].word == WORD_TYPENAME ? read_specifiers(self, at).end : at + 1;
  if (!word_among(tokens[end].word, "({") || before == WORD_ARROW) return;
  self->masks[at].spelling = tokens[at].word == WORD_TYPENAME ? "" : "int";
}

static void settle_context_word(Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t word = tokens[at].word, before = word_before(tokens, at, 1), after = tokens[at + 1].word;
  bool after_head =
      before == ')' || before == WORD_CONST || before == WORD_NOEXCEPT || (at && self->masks[at - 1].closes_angles);
  if (word == WORD_REQUIRES || word == WORD_CONCEPT) {
    if (after_head || before == WORD_REQUIRES || (before == '=' && word_among(after, "({")))
      self->masks[at].spelling = tokens[at].text;
  } else if (!self->masks[at].in_code && (after_head || word_in(before, WORD_FINAL, WORD_OVERRIDE) ||
                                          (word_is_class_key(word_before(tokens, at, 2)) && word_among(after, "{:")))) {
    self->masks[at].spelling = "";
  }
}

// `asm("" ::: "memory")`.
static void settle_assembly(Disguise *self, uint32_t at) {
  while (word_is_keyword(self->tokens[at].word)) at++;
  for (uint32_t i = at + 1; i < self->masks[at].partner; i = step(self, i)) {
    if (self->tokens[i].word == WORD_SCOPE) self->masks[i].spelling = ":\n:";
  }
}

// The grammar has `()` and `[]` as single tokens, and takes `a.operator+(b)` only if the member's name is plain.
static void settle_operator(Disguise *self, uint32_t at) {
  uint32_t before = word_before(self->tokens, at, 1);
  uint32_t open = at + 1 + word_in(self->tokens[at + 1].word, WORD_NEW, WORD_DELETE);
  bool is_pair = self->masks[open].partner == open + 1 && (open == at + 1 || self->tokens[open].word == '[');
  if (is_pair) {
    self->masks[open].spelling = "";
    self->masks[open + 1].spelling = self->tokens[open].word == '(' ? "()" : "[]";
  }
  uint32_t last = is_pair ? open + 1 : at + 1;
  if ((before != '.' && before != WORD_ARROW) || last >= self->count || self->tokens[last + 1].word != '(') return;
  self->masks[at].spelling = "x";
  self->masks[last].spelling = "";
}

// The grammar knows `new T[n]`, but not `new const T *[n]`. What `new` returns is not tracked.
static void settle_new(Disguise *self, uint32_t at) {
  if (self->tokens[at + 1].word == WORD_CONST) self->masks[at + 1].spelling = "";
  for (at = read_specifiers(self, at + 1).end; self->tokens[at].word == '*'; at++) self->masks[at].spelling = "";
}

// The grammar knows `template void f<int>();`, but not `extern template` or `template class C<int>;`.
static void settle_instantiation(Disguise *self) {
  uint32_t at = self->tokens[0].word == WORD_EXTERN;
  if (self->tokens[at].word != WORD_TEMPLATE || self->tokens[at + 1].word == '<') return;
  if (at) self->masks[0].spelling = "";
  if (word_is_class_key(self->tokens[at + 1].word)) self->masks[at + 1].spelling = "";
}

// The grammar takes no `T * = nullptr` or `T t = {}` for a parameter, and only a plain type after `class T =`.
static void settle_defaults(Disguise *self, uint32_t open) {
  const Token *tokens = self->tokens;
  uint32_t close = self->masks[open].partner;
  for (uint32_t first = open + 1, end = 0; first < close; first = end + 1) {
    end = item_end(self, first, close, ',');
    uint32_t equals = item_end(self, first, end, '=');
    if (equals + 1 >= end) continue;
    bool is_type = (tokens[first].word == WORD_TYPENAME || tokens[first].word == WORD_CLASS) && equals <= first + 2;
    if (tokens[equals - 1].word == '*') self->masks[equals - 1].suffix = "x\t";
    if (tokens[equals + 1].word == '{' && read_specifiers(self, first).end < equals) self->masks[equals + 1].prefix = "int\t";
    if (is_type && (tokens[equals + 1].word == WORD_CONST || read_specifiers(self, equals + 1).end < end)) {
      self->masks[equals + 1].prefix = "x\t<\t";
      self->masks[end - 1].suffix = ">\t";
    }
  }
}

// `"%" PRId64` has a macro from a standard header.
static void settle_string(Disguise *self, uint32_t at) {
  if (token_is_identifier(&self->tokens[at + 1])) self->masks[at + 1].spelling = "";
  if (identifier_before(self->tokens, at, 1)) self->masks[at - 1].spelling = "";
}

static uint32_t omit_table(Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  for (uint32_t at = open + 1; at < close; at++) self->masks[at].spelling = "";
  return close;
}

// Returns how many tokens are left for the grammar.
static uint32_t settle(Disguise *self) {
  uint32_t parsed = 0;
  settle_instantiation(self);
  for (uint32_t at = 0; at < self->count; at++, parsed++) {
    uint32_t word = self->tokens[at].word, partner = self->masks[at].partner;
    if (self->masks[at].in_code && word_among(word_before(self->tokens, at, 1), ";{}")) settle_statement(self, at);
    if (word == '(' && partner > at + 1) {
      settle_cast(self, at);
      settle_initializer(self, at);
    }
    if (word == '<' && partner) settle_template_arguments(self, at);
    if (word_in(word, WORD_SHORT, WORD_UNSIGNED) || word == WORD_TYPENAME) settle_conversion(self, at);
    if (word_in(word, WORD_FINAL, WORD_CONCEPT)) settle_context_word(self, at);
    if ((word == '(' || word == '<') && partner && !self->masks[at].in_code) settle_defaults(self, at);
    if (self->tokens[at].kind == TOKEN_STRING && word_before(self->tokens, at, 1) != WORD_OPERATOR) settle_string(self, at);
    if (word == WORD_OPERATOR) settle_operator(self, at);
    if (word == WORD_NEW) settle_new(self, at);
    if (word == WORD_ASM) settle_assembly(self, at);
    if (word == WORD_ARROW_STAR && word_before(self->tokens, at, 1) != WORD_OPERATOR) self->masks[at].spelling = ".*";
    if (word == '{' && partner && is_large_table(self->tokens, at, partner)) at = omit_table(self, at);
  }
  return parsed;
}

static const char *usual_spelling(const Token *token) {
  switch (token->kind) {
  case TOKEN_NAME: return word_is_keyword(token->word) ? token->text : "x";
  case TOKEN_NUMBER: return "0";
  case TOKEN_STRING: return "\"\"";
  case TOKEN_CHARACTER: return "'x'";
  default: break;
  }

  bool is_stray = word_among(token->word, "#\"'\\`") || token->word == WORD_PASTE || token->word >= WORD_UNROLL;
  return is_stray ? "@" : token->text;
}

static void write_tokens(const Disguise *self, Text *text) {
  for (uint32_t at = 0; at < self->count; at++) {
    const Mask *mask = &self->masks[at];
    for (uint32_t i = 0; i < mask->opens; i++) text_add(text, "(\t");
    if (mask->prefix) text_add(text, mask->prefix);
    text_add(text, mask->spelling ? mask->spelling : usual_spelling(&self->tokens[at]));
    text_add(text, " ");
    if (mask->suffix) text_add(text, mask->suffix);
    for (uint32_t i = 0; i < mask->closes; i++) text_add(text, ")\t");
  }
}

static void write_expression(const Disguise *self, Text *text) {
  Specifiers specifiers = read_specifiers(self, 0);
  bool is_type = specifiers.role == ROLE_TYPE && is_abstract_declarator(self, specifiers, self->count);
  text_add(text, is_type ? "using\tx\t=\t" : "(\t");
  write_tokens(self, text);
  text_add(text, is_type ? ";\t" : ")\t;\t");
}

static bool write_disguised(Disguise *self, bool is_expression, Text *text) {
  if (!match_brackets(self)) {
    text_printf(text, "the nesting limit of %d brackets", LIMIT_NESTING);
    return false;
  }
  match_angles(self);
  if (settle(self) > LIMIT_DECLARATION_TOKENS) {
    text_printf(text, "the limit of %d tokens", LIMIT_DECLARATION_TOKENS);
    return false;
  }
  (is_expression ? write_expression : write_tokens)(self, text);
  return true;
}

bool disguise_declaration(const Declaration *declaration, Text *text) {
  Disguise self = {declaration->tokens, declaration->token_count,
                   ARENA_ARRAY(text->arena, Mask, declaration->token_count + 1)};
  names_note_roles(declaration, ROLES_LOCAL);
  bool written = write_disguised(&self, declaration->is_expression, text);
  names_forget_local_roles(declaration);
  return written;
}
