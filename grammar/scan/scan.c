#include "grammar/scan/scan.h"

#include "grammar/limits.h"
#include "grammar/scan/cut.h"
#include "grammar/scan/extensions.h"
#include "grammar/scan/names.h"
#include "grammar/scan/shapes.h"
#include "grammar/scan/strays.h"

typedef struct {
  Unit *unit;
  Symbols *symbols;
  Arena *arena, *scratch;
  Namespaces *namespaces;
  const Token *tokens;
  SourceKind kind;
  bool is_in_prefix;
  AttributeList attributes;
  uint32_t next_attribute;
  const char *stray;           // the unknown macro that was skipped just before the next declaration
  VEC(const Namespace *) open; // the scope inside each open brace, after the global one
} Scanner;

static const Namespace *enter_namespace(Scanner *self, const Namespace *parent, const char *name) {
  uint64_t key = hash_mix(hash_mix(0, map_key(parent)), map_key(name));
  Namespace *found = map_get(&self->namespaces->by_name, key);
  if (found) return found;
  found = ARENA_NEW(self->arena, Namespace);
  *found = (Namespace){name, parent, self->is_in_prefix};
  symbol_of(name)->roles |= ROLE_NAMESPACE;
  map_put(self->arena, &self->namespaces->by_name, key, found);
  return found;
}

// Past the `{` of a namespace or of an extern "C" block; `at` if neither starts here.
static uint32_t open_scope(Scanner *self, uint32_t at) {
  const Token *tokens = self->tokens;
  bool is_inline = tokens[at].word == WORD_INLINE;
  uint32_t keyword = at + is_inline, open = keyword + 1;
  if (tokens[keyword].word != WORD_NAMESPACE && tokens[at].word != WORD_EXTERN) return at;
  while (tokens[keyword].word == WORD_NAMESPACE && open - keyword < LIMIT_NESTING &&
         (token_is_identifier(&tokens[open]) || tokens[open].word == WORD_SCOPE || tokens[open].word == WORD_INLINE))
    open++;
  if (tokens[open].word != '{') return at;
  const Namespace *scope = VEC_LAST(self->open);
  for (uint32_t i = keyword + 1; i < open && !is_inline && self->open.count < LIMIT_NESTING; i++) {
    bool is_part = i == keyword + 1 || tokens[i - 1].word == WORD_SCOPE;
    if (is_part && token_is_identifier(&tokens[i])) scope = enter_namespace(self, scope, tokens[i].text);
  }
  VEC_PUSH(self->scratch, self->open, scope);
  return open + 1;
}

// Gives the declaration what was taken out before the token `at`, which becomes its token number `kept`.
static void take_stripped(Scanner *self, Declaration *declaration, uint32_t at, uint32_t kept) {

  for (; self->next_attribute < self->attributes.count; self->next_attribute++) {
    Attribute attribute = self->attributes.items[self->next_attribute];
    if (attribute.before > at) break;
    if (!declaration) continue;
    attribute.before = kept;
    for (uint32_t i = 0; i < attribute.argument_count; i++) {
      Declaration *argument = (Declaration *)&attribute.arguments[i];
      argument->scope = declaration->scope;
      argument->built_in = declaration->built_in;
      argument->is_in_prefix = declaration->is_in_prefix;
    }
    declaration->is_kernel |= attribute.kind == ATTRIBUTE_KERNEL;
    VEC_PUSH(self->arena, declaration->attributes, attribute);
  }
}

static void copy_tokens(Scanner *self, Declaration *declaration, uint32_t first, uint32_t end) {
  const Token *tokens = self->tokens;
  Token *copy = arena_copy(self->arena, tokens + first, end - first + 1, sizeof *copy);
  uint32_t count = 0, code_depth = 0;
  bool has_parameters = false;
  for (uint32_t at = first; at < end;) {
    uint32_t word = tokens[at].word, next = at;
    take_stripped(self, declaration, at, count);
    if (word == WORD_NONE && self->kind != SOURCE_PRELUDE)
      next = stray_end(tokens, at, count ? &copy[count - 1] : NULL, code_depth > 0);
    if (next > at && next < end) {
      if (!has_parameters && !declaration->unknown_macro) declaration->unknown_macro = tokens[at].text;
      at = next;
      continue;
    }
    if (word == '{' && (code_depth || !shape_opens_class(tokens, at))) code_depth++;
    if (word == '}' && code_depth) code_depth--;
    has_parameters |= word == '(' || word == '{';
    declaration->has_launch |=
        word == WORD_SHIFT_LEFT && tokens[at + 1].word == '<' && word_before(tokens, at, 1) != WORD_OPERATOR;
    copy[count++] = tokens[at++];
  }
  copy[count] = shape_end_token(self->symbols);
  copy[count].span = tokens[end - 1].span;
  declaration->tokens = copy;
  declaration->token_count = count;
}

static void add_declaration(Scanner *self, uint32_t first, Cut cut) {
  Declaration *declaration = ARENA_NEW(self->arena, Declaration);
  *declaration = (Declaration){.scope = VEC_LAST(self->open), .has_body = cut.has_body};
  declaration->built_in = self->kind == SOURCE_PRELUDE;
  declaration->is_in_prefix = self->is_in_prefix;
  declaration->position = self->unit->declarations.count + 1;
  declaration->unknown_macro = self->stray;
  self->stray = NULL;
  copy_tokens(self, declaration, first, cut.end);
  declaration->is_template = declaration->tokens[0].word == WORD_TEMPLATE;
  names_find(self->symbols, declaration);
  // Only a class has members whose names another declaration can use.
  if (declaration->has_body && declaration->tokens[declaration->token_count - 1].word == ';')
    names_note_roles(declaration, ROLES_INNER);
  VEC_PUSH(self->arena, self->unit->declarations, declaration);
  VEC_EACH (name, declaration->names) symbols_declare(self->symbols, *name, declaration);
}

// Past what is no part of a declaration; `at` if one starts here.
static uint32_t skip_between(Scanner *self, uint32_t at) {
  uint32_t word = self->tokens[at].word;
  if (word == '}' && self->open.count > 1) self->open.count--;
  uint32_t next = word == '}' || word == ';' || word == WORD_POISON ? at + 1 : open_scope(self, at);
  if (next > at) take_stripped(self, NULL, next - 1, 0);
  bool may_be_stray = next == at;
  if (may_be_stray) next = stray_end(self->tokens, at, NULL, false);
  if (next > at) self->stray = may_be_stray ? self->tokens[at].text : NULL;
  return next;
}

Reading reading_start(Arena *arena, Arena *unit_arena, const SourceFile *root, Syntax syntax) {
  Reading reading = {ARENA_NEW(unit_arena, Unit), ARENA_NEW(arena, Symbols),
                     .namespaces.global = ARENA_NEW(arena, Namespace)};
  VEC_PUSH(unit_arena, reading.unit->files, root);
  symbols_init(reading.symbols, arena);
  reading.symbols->has_wgsl_comments = syntax == SYNTAX_WGSL;
  extensions_init(reading.symbols, syntax);
  return reading;
}

void scan_declarations(Reading *reading, TokenBuffer *tokens, SourceKind kind) {
  Symbols *symbols = reading->symbols;
  Scanner self = {reading->unit,
                  symbols,
                  symbols->arena,
                  arena_create(),
                  &reading->namespaces,
                  .kind = kind,
                  .is_in_prefix = reading->is_in_prefix};
  self.attributes = extensions_strip(symbols, tokens, kind == SOURCE_C);
  self.tokens = tokens->items;
  VEC_PUSH(self.scratch, self.open, reading->namespaces.global);
  Cutter cutter = cutter_create(self.scratch, tokens->items, tokens->count);
  for (uint32_t at = 0; at < tokens->count;) {
    uint32_t next = skip_between(&self, at);
    if (next == at) {
      Cut cut = cutter_cut(&cutter, at);
      add_declaration(&self, at, cut);
      next = cut.end;
    }
    at = next;
  }
  arena_destroy(self.scratch);
  token_buffer_release(tokens);
}
