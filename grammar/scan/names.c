#include "grammar/scan/names.h"

#include "grammar/base/text.h"
#include "grammar/scan/shapes.h"

typedef struct {
  Symbols *symbols;
  Declaration *declaration;
  const Token *tokens;
} Finder;

static void add_name(Finder *self, const char *name, Span span, unsigned role) {
  Declaration *declaration = self->declaration;
  if (!declaration->names.count) declaration->name_span = span;
  if (!declaration->names.count || VEC_LAST(declaration->names) != name)
    VEC_PUSH(self->symbols->arena, declaration->names, name);
  symbol_of(name)->roles |= role | (role && declaration->is_template && role != ROLE_NAMESPACE ? ROLE_TEMPLATE : 0);
}

// The first part of a qualified name that is no namespace, or NULL: the class of a member defined outside it.
static const Token *owning_class(const Token *tokens, uint32_t first, uint32_t last) {
  for (uint32_t at = first; at < last; at++) {
    if (token_is_identifier(&tokens[at]) &&
        (tokens[at + 1].word == '<' || !(symbol_of(tokens[at].text)->roles & ROLE_NAMESPACE)))
      return &tokens[at];
  }
  return NULL;
}

static void add_qualified(Finder *self, uint32_t first, uint32_t last, unsigned role) {
  const Token *owner = owning_class(self->tokens, first, last), *name = &self->tokens[last];
  self->declaration->is_qualified |= first != last;
  add_name(self, owner ? owner->text : name->text, name->span, owner ? 0 : role);
}

static void add_operator(Finder *self, uint32_t at) {
  Text name = {.arena = self->symbols->arena};
  Span span = self->tokens[at].span;
  text_add(&name, "operator");
  for (uint32_t i = at + 1;
       self->tokens[i].word != WORD_END && self->tokens[i].word != ';' && (self->tokens[i].word != '(' || i == at + 1);
       i++) {
    if (i > at + 1 && self->tokens[i].word == '<') break;
    if (self->tokens[i].kind == TOKEN_NAME && self->tokens[i - 1].kind != TOKEN_STRING) text_add(&name, " ");
    text_add(&name, self->tokens[i].text);
  }
  add_name(self, symbols_intern(self->symbols, name.bytes, name.length)->text, span, 0);
}

static void add_enumerators(Finder *self, uint32_t open, uint32_t end) {
  for (uint32_t at = open + 1; at + 1 < end; at = shape_item_end(self->tokens, at, end - 1) + 1) {
    const Token *token = &self->tokens[at];
    if (token_is_identifier(token)) add_name(self, token->text, token->span, ROLE_VALUE);
  }
}

// From `struct`, `enum` and their kin to the end of the type.
static uint32_t read_class(Finder *self, uint32_t at) {
  const Token *tokens = self->tokens;
  bool is_enum = tokens[at++].word == WORD_ENUM, is_scoped = is_enum && word_is_class_key(tokens[at].word);
  uint32_t first = at + is_scoped, last = 0;
  at = shape_name_end(tokens, first, &last);
  bool declares = word_among(tokens[at].word, "{:;") || tokens[at].word == WORD_FINAL;
  if (at > first && declares) add_qualified(self, first, last, ROLE_TYPE);
  if (!declares) return at;
  while (!word_among(tokens[at].word, "{;") && tokens[at].word != WORD_END) at++;
  if (tokens[at].word != '{') return at;
  uint32_t end = shape_group_end(tokens, at);
  if (is_enum && !is_scoped) add_enumerators(self, at, end);
  return end;
}

static bool follows_declarator_name(uint32_t word) {
  return word_among(word, "([=;,{)") || word == WORD_END || word == WORD_ASM;
}

// Past a declarator's parameters, extents and initializer; the end of the tokens after a function with a body.
static uint32_t declarator_end(const Finder *self, uint32_t at) {
  const Token *tokens = self->tokens;
  uint32_t count = self->declaration->token_count;
  if (self->declaration->has_body && tokens[at].word == '(') return count;
  while (tokens[at].word == ')') at++;
  return shape_item_end(tokens, at, count);
}

static uint32_t read_name(Finder *self, uint32_t at, unsigned role) {
  const Token *tokens = self->tokens;
  uint32_t last = 0, end = shape_name_end(tokens, at, &last);
  if (tokens[end].word == WORD_SCOPE) { // a destructor or an operator follows
    const Token *owner = owning_class(tokens, at, end);
    if (!owner) return end + 1;
    add_name(self, owner->text, owner->span, 0);
    return self->declaration->token_count;
  }
  bool is_nested_declarator = tokens[end].word == '(' && word_is_pointer(tokens[end + 1].word);
  if (!follows_declarator_name(tokens[end].word) || is_nested_declarator) return end;
  add_qualified(self, at, last, role);
  return declarator_end(self, end);
}

static void read_declarators(Finder *self, uint32_t at) {
  const Token *tokens = self->tokens;
  unsigned role = ROLE_VALUE;
  while (at < self->declaration->token_count) {
    uint32_t word = tokens[at].word;
    if (word == WORD_TYPEDEF) role = ROLE_TYPE;
    if (word == WORD_REQUIRES) return;
    if (word == WORD_OPERATOR) {
      add_operator(self, at);
      return;
    }
    if (word_is_class_key(word))
      at = read_class(self, at);
    else if (token_is_identifier(&tokens[at]))
      at = read_name(self, at, role);
    else if (word == WORD_DECLTYPE)
      at = shape_group_end(tokens, at + 1);
    else
      at = word == '{' ? shape_group_end(tokens, at) : at + 1;
  }
}

static void read_using(Finder *self, uint32_t at) {
  const Token *tokens = self->tokens, *next = &tokens[at + 1];
  uint32_t last = 0;
  if (next->word == WORD_NAMESPACE)
    add_name(self, tokens[at].text, tokens[at].span, 0);
  else if (token_is_identifier(next) && next[1].word == '=')
    add_name(self, next->text, next->span, ROLE_TYPE);
  else if (tokens[shape_name_end(tokens, at + 1, &last)].word == WORD_SCOPE && tokens[last + 2].word == WORD_OPERATOR)
    add_operator(self, last + 2);
  else if (last)
    add_name(self, tokens[last].text, tokens[last].span, 0);
}

void names_find(Symbols *symbols, Declaration *declaration) {
  Finder self = {symbols, declaration, declaration->tokens};
  uint32_t at = shape_template_heads_end(self.tokens, 0);
  const Token *first = &self.tokens[at];
  declaration->is_concept = at && first->word == WORD_CONCEPT && token_is_identifier(first + 1);
  if (first->word == WORD_USING)
    read_using(&self, at);
  else if (first->word == WORD_NAMESPACE && token_is_identifier(first + 1))
    add_name(&self, first[1].text, first[1].span, ROLE_NAMESPACE);
  else if (declaration->is_concept)
    add_name(&self, first[1].text, first[1].span, ROLE_VALUE | ROLE_CONCEPT);
  else if (first->word != WORD_STATIC_ASSERT)
    read_declarators(&self, at);
}

static void note(const Token *name, RolePlace place, unsigned role) {
  Symbol *symbol = symbol_of(name->text);
  *(place == ROLES_LOCAL ? &symbol->local_roles : &symbol->inner_roles) |= role;
}

// The name that a `template <...>` introduces.
static void note_template(const Token *tokens, uint32_t at, RolePlace place) {
  uint32_t first = shape_template_heads_end(tokens, at);
  for (uint32_t i = first; first > at && i - first < SHAPE_LOOKAHEAD;) {
    uint32_t word = tokens[i].word, last = 0, end = shape_name_end(tokens, i, &last);
    if (word_among(word, "{;") || word == WORD_END || word == WORD_OPERATOR) return;
    if (end > i && word_among(tokens[end].word, "(={;:,>")) {
      note(&tokens[last], place, ROLE_TEMPLATE);
      return;
    }
    i = end > i ? end : word == '(' ? shape_group_end(tokens, i) : i + 1;
  }
}

static void note_typedef(const Token *tokens, uint32_t at, RolePlace place) {
  for (uint32_t i = at + 1; i - at < SHAPE_LOOKAHEAD && tokens[i].word != ';' && tokens[i].word != WORD_END;) {
    uint32_t last = 0, end = shape_name_end(tokens, i, &last);
    bool is_declared = word_among(tokens[end].word, ";,[") || (tokens[end].word == ')' && tokens[i - 1].word == '*');
    if (end > i && is_declared) note(&tokens[last], place, ROLE_TYPE);
    if (end > i && tokens[end].word == ')') return;
    i = end > i ? end : word_among(tokens[i].word, "{[") ? shape_group_end(tokens, i) : i + 1;
  }
}

static void note_enumerators(const Token *tokens, uint32_t at, RolePlace place) {
  uint32_t open = at;
  while (tokens[open].kind == TOKEN_NAME || tokens[open].word == ':' || tokens[open].word == WORD_SCOPE) open++;
  for (uint32_t i = open + 1; tokens[open].word == '{' && i - open < SHAPE_LOOKAHEAD; i++) {
    if (word_among(tokens[i].word, "};") || tokens[i].word == WORD_END) return;
    if (token_is_identifier(&tokens[i]) && word_among(tokens[i - 1].word, "{,")) note(&tokens[i], place, ROLE_VALUE);
  }
}

static unsigned role_shown(const Token *tokens, uint32_t at) {
  uint32_t before = word_before(tokens, at, 1), after = tokens[at + 1].word;
  if (before == '.' || before == WORD_ARROW || before == WORD_SCOPE || after == WORD_SCOPE) return 0;
  if (before == WORD_ELLIPSIS && at > 1) before = tokens[at - 2].word;
  if (before == WORD_TYPENAME || word_is_class_key(before) || (before == WORD_USING && after == '=')) return ROLE_TYPE;
  if (symbol_of(tokens[at].text)->roles & ROLE_CONCEPT) return 0;
  if (identifier_before(tokens, at, 1) && symbol_of(tokens[at - 1].text)->roles & ROLE_CONCEPT) return ROLE_TYPE;
  if (tokens[at + 1].kind == TOKEN_NAME && after == WORD_NONE) return ROLE_TYPE;
  if (after == '=') return ROLE_VALUE;
  if (word_is_primitive(before) || identifier_before(tokens, at, 1))
    return word_among(after, ";,)[{:>") ? ROLE_VALUE : 0;
  if (before == WORD_CONST && word_before(tokens, at, 2) == '*') before = '*';
  if (word_is_pointer(before) || before == '>') return word_among(after, ";,)[:") ? ROLE_VALUE : 0;
  return 0;
}

void names_note_roles(const Declaration *declaration, RolePlace place) {
  const Token *tokens = declaration->tokens;
  for (uint32_t at = 0; at < declaration->token_count; at++) {
    if (tokens[at].kind != TOKEN_NAME) continue;
    if (tokens[at].word == WORD_TEMPLATE) note_template(tokens, at, place);
    if (tokens[at].word == WORD_ENUM && word_before(tokens, at, 1) != WORD_ENUM) note_enumerators(tokens, at, place);
    if (tokens[at].word == WORD_TYPEDEF) note_typedef(tokens, at, place);
    if (token_is_identifier(&tokens[at])) note(&tokens[at], place, role_shown(tokens, at));
  }
}

void names_forget_local_roles(const Declaration *declaration) {
  for (uint32_t at = 0; at < declaration->token_count; at++) symbol_of(declaration->tokens[at].text)->local_roles = 0;
}
