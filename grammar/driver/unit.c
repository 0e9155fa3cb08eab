#include "grammar/unit.h"

#include "grammar/parse/cache.h"
#include "grammar/parse/disguise.h"
#include "grammar/preprocess/preprocess.h"
#include "grammar/scan/extensions.h"
#include "grammar/scan/scan.h"
#include "grammar/scan/shapes.h"
#include "grammar/wgsl/wgsl.h"

#include <string.h>

typedef struct UnitState {
  Arena *arena;
  Symbols symbols;
  Namespaces namespaces;
  SourceKind kind;
  Grammar grammar;
  ParseCache *cache;
  SharedTrees *shared_trees;
  const atomic_bool *cancelled;
  Map trees;         // by declaration
  Map trees_by_text; // without a cache
} UnitState;

Unit *unit_load(Arena *arena, const SourceFile *root, const UnitOptions *options) {
  Unit *unit = ARENA_NEW(arena, Unit);
  UnitState *state = unit->state = ARENA_NEW(arena, UnitState);
  *state = (UnitState){.arena = arena, .cache = options->cache, .cancelled = options->cancelled};
  state->shared_trees = options->shared_trees;
  state->kind = options->syntax == SYNTAX_OPENCL ? SOURCE_C : SOURCE_CPP;
  state->namespaces.global = ARENA_NEW(arena, Namespace);
  symbols_init(&state->symbols, arena);
  state->grammar = options->syntax == SYNTAX_WGSL ? GRAMMAR_WGSL : GRAMMAR_CUDA;
  state->symbols.has_wgsl_comments = state->grammar == GRAMMAR_WGSL;
  extensions_init(&state->symbols, options->syntax);
  TokenBuffer prelude = {0}, user = {0};
  preprocess_unit(unit, &state->symbols, root, options, &prelude, &user);
  scan_declarations(unit, &state->symbols, &state->namespaces, &prelude, SOURCE_PRELUDE);
  token_buffer_release(&prelude);
  if (state->grammar == GRAMMAR_WGSL)
    wgsl_scan(unit, &state->symbols, state->namespaces.global, &user);
  else
    scan_declarations(unit, &state->symbols, &state->namespaces, &user, state->kind);
  token_buffer_release(&user);
  return unit;
}

const char *unit_intern(Unit *unit, const char *text) {
  return symbols_intern(&unit->state->symbols, text, strlen(text))->text;
}

DeclarationList unit_find(const Unit *unit, const char *name) {
  const Symbol *symbol = symbols_find(&unit->state->symbols, name, strlen(name));
  return symbol && symbol->declarations ? *symbol->declarations : (DeclarationList){0};
}

bool unit_may_name_type(const char *name) {
  return (symbol_of(name)->roles | symbol_of(name)->inner_roles) & ROLE_TYPE;
}

InfluenceList unit_influences(const Unit *unit, const Declaration *declaration, uint32_t first, uint32_t end) {
  InfluenceList found = {0};
  if (first >= end) return found;
  Span text = declaration->tokens[first].span;
  const InfluenceList *all = map_get(&unit->influences, map_key(text.file));
  if (!all) return found;
  while (declaration->tokens[end - 1].span.file != text.file) end--;
  text.end = declaration->tokens[end - 1].span.end;
  VEC_EACH (influence, *all) {
    if (influence->span.begin < text.end && influence->span.end > text.begin)
      VEC_PUSH(unit->state->arena, found, *influence);
  }
  return found;
}

const Declaration *unit_expression(Unit *unit, const char *text) {
  UnitState *state = unit->state;
  const SourceFile *line = source_create(state->arena, "", arena_strdup(state->arena, text), (uint32_t)strlen(text));
  TokenBuffer tokens = {0};
  preprocess_line(unit, &state->symbols, line, &tokens);
  extensions_strip(&state->symbols, &tokens, state->kind == SOURCE_C);
  Declaration *expression = ARENA_NEW(state->arena, Declaration);
  *expression = (Declaration){.scope = state->namespaces.global, .token_count = tokens.count, .is_expression = true};
  expression->tokens = tokens_copy(&state->symbols, tokens.items, tokens.count);
  token_buffer_release(&tokens);
  return expression;
}

static Tree parse_text(UnitState *state, const Text *text, bool is_included) {
  Memo *cache = state->cache ? state->cache : is_included ? state->shared_trees : NULL;
  Tree tree;
  if (cache && cached_tree(cache, state->grammar, text, state->cancelled, &tree)) return tree;
  const Tree *known = map_get_string(&state->trees_by_text, text_string(text), text->length);
  if (known) return *known;
  tree = tree_parse(state->arena, state->grammar, text, state->cancelled);
  map_put_string(state->arena, &state->trees_by_text, arena_string(state->arena, text_string(text), text->length),
                 text->length, arena_copy(state->arena, &tree, 1, sizeof tree));
  return tree;
}

// An expression is parsed as a statement, and a type as an alias.
static const Node *unwrap_expression(const Node *root) {
  const Node *inner = root && !root->broken ? node_first_named(root) : NULL;
  return inner ? inner : root;
}

static const Node *parse(Unit *unit, const Declaration *declaration) {
  UnitState *state = unit->state;
  Text text = {.arena = arena_create()};
  bool written = (state->grammar == GRAMMAR_WGSL ? wgsl_disguise : disguise_declaration)(declaration, &text);
  bool is_included = declaration->tokens[0].span.file != unit->files.items[0];
  Tree tree = written ? parse_text(state, &text, is_included) : (Tree){.limit = text.bytes};
  if (tree.limit) {
    bool named = declaration->names.count > 0;
    Problem problem = {
        named ? declaration->name_span : declaration->tokens[0].span,
        arena_printf(state->arena, "%s passes %s", named ? declaration->names.items[0] : "this code", tree.limit)};
    VEC_PUSH(state->arena, unit->problems, problem);
  }
  arena_destroy(text.arena);
  return declaration->is_expression ? unwrap_expression(tree.root) : tree.root;
}

const Node *unit_parse(Unit *unit, const Declaration *declaration) {
  UnitState *state = unit->state;
  const Node **slot = map_get(&state->trees, map_key(declaration));
  if (!slot) {
    slot = ARENA_NEW(state->arena, const Node *);
    *slot = declaration->token_count ? parse(unit, declaration) : NULL;
    map_put(state->arena, &state->trees, map_key(declaration), slot);
  }
  return *slot;
}
