#include "grammar/unit.h"

#include "grammar/driver/prefix.h"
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
  Reading reading;
  SourceKind kind;
  Grammar grammar;
  ParseCache *cache;
  SharedTrees *shared_trees;
  const atomic_bool *cancelled;
  Map trees;         // by declaration
  Map trees_by_text; // without a cache
  Arena *kept_arena;
  Map *kept_trees;
} UnitState;

static Reading read_whole(Arena *arena, const SourceFile *root, const UnitOptions *options, SourceKind kind) {
  Reading reading = reading_start(arena, arena, root, options->syntax);
  TokenBuffer prelude = {0}, user = {0};
  Preprocessor *preprocessor = preprocess_start(arena, reading.unit, reading.symbols, options, &prelude, &user);
  preprocess_root(preprocessor, options, 0, &user);
  preprocess_finish(preprocessor, &prelude);
  scan_declarations(&reading, &prelude, SOURCE_PRELUDE);
  if (options->syntax == SYNTAX_WGSL)
    wgsl_scan(reading.unit, reading.symbols, reading.namespaces.global, &user);
  else
    scan_declarations(&reading, &user, kind);
  token_buffer_release(&user);
  return reading;
}

Unit *unit_load(Arena *arena, const SourceFile *root, const UnitOptions *options) {
  UnitState *state = ARENA_NEW(arena, UnitState);
  *state = (UnitState){.arena = arena, .cache = options->cache, .cancelled = options->cancelled};
  state->shared_trees = options->shared_trees;
  state->kind = options->syntax == SYNTAX_OPENCL ? SOURCE_C : SOURCE_CPP;
  state->grammar = options->syntax == SYNTAX_WGSL ? GRAMMAR_WGSL : GRAMMAR_CUDA;
  if (!options->prefix || !prefix_read(arena, root, options, &state->reading))
    state->reading = read_whole(arena, root, options, state->kind);
  Unit *unit = state->reading.unit;
  unit->state = state;
  return unit;
}

const char *unit_intern(Unit *unit, const char *text) {
  return symbols_intern(unit->state->reading.symbols, text, strlen(text))->text;
}

DeclarationList unit_find(const Unit *unit, const char *name) {
  const Symbol *symbol = symbols_find(unit->state->reading.symbols, name, strlen(name));
  return symbol && symbol->declarations ? *symbol->declarations : (DeclarationList){0};
}

bool unit_uses(const char *name) { return symbol_of(name)->used; }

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
  preprocess_line(unit, state->reading.symbols, line, &tokens);
  extensions_strip(state->reading.symbols, &tokens, state->kind == SOURCE_C);
  Declaration *expression = ARENA_NEW(state->arena, Declaration);
  *expression =
      (Declaration){.scope = state->reading.namespaces.global, .token_count = tokens.count, .is_expression = true};
  expression->tokens = tokens_copy(state->reading.symbols, tokens.items, tokens.count);
  token_buffer_release(&tokens);
  return expression;
}

static Tree parse_text(UnitState *state, const Text *text, bool is_included, const atomic_bool *cancelled) {
  Memo *cache = state->cache ? state->cache : is_included ? state->shared_trees : NULL;
  Tree tree;
  if (cache && cached_tree(cache, state->grammar, text, cancelled, &tree)) return tree;
  const Tree *known = map_get_string(&state->trees_by_text, text_string(text), text->length);
  if (known) return *known;
  tree = tree_parse(state->arena, state->grammar, text, cancelled);
  map_put_string(state->arena, &state->trees_by_text, arena_string(state->arena, text_string(text), text->length),
                 text->length, arena_copy(state->arena, &tree, 1, sizeof tree));
  return tree;
}

// An expression is parsed as a statement, and a type as an alias.
static const Node *unwrap_expression(const Node *root) {
  const Node *inner = root && !root->broken ? node_first_named(root) : NULL;
  return inner ? inner : root;
}

static const Node *parse(Unit *unit, const Declaration *declaration, const atomic_bool *cancelled) {
  UnitState *state = unit->state;
  Text text = {.arena = arena_create()};
  bool written = (state->grammar == GRAMMAR_WGSL ? wgsl_disguise : disguise_declaration)(declaration, &text);
  bool is_included = declaration->tokens[0].span.file != unit->files.items[0];
  Tree tree = written ? parse_text(state, &text, is_included, cancelled) : (Tree){.limit = text.bytes};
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

void unit_keep_trees(Unit *unit, Arena *arena, Map *trees) {
  unit->state->kept_arena = arena;
  unit->state->kept_trees = trees;
}

static const Node *copy_tree(Arena *arena, const Node *node) {
  Node *copy = arena_copy(arena, node, 1, sizeof *node);
  for (const Node **child = &copy->child; *child; child = &((Node *)*child)->next) *child = copy_tree(arena, *child);
  return copy;
}

const Node *unit_parse(Unit *unit, const Declaration *declaration) {
  UnitState *state = unit->state;
  bool is_kept = state->kept_trees && declaration->is_in_prefix;
  Arena *arena = is_kept ? state->kept_arena : state->arena;
  Map *trees = is_kept ? state->kept_trees : &state->trees;
  const Node **slot = map_get(trees, map_key(declaration));
  if (!slot) {
    slot = ARENA_NEW(arena, const Node *);
    *slot = declaration->token_count ? parse(unit, declaration, is_kept ? NULL : state->cancelled) : NULL;
    if (is_kept && *slot) *slot = copy_tree(arena, *slot);
    map_put(arena, trees, map_key(declaration), slot);
  }
  return *slot;
}
