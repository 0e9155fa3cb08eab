#include "grammar/parse/tree.h"

#include <ctype.h>
#include <string.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_cuda(void);
const TSLanguage *tree_sitter_wgsl(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_rust(void);

static const TSLanguage *(*const languages[GRAMMAR_COUNT])(void) = {tree_sitter_cuda, tree_sitter_wgsl,
                                                                    tree_sitter_python, tree_sitter_rust};

// tree-sitter reports progress every 100 operations, and sound code takes about 3 for each byte of this text.
enum { REPORTS_AT_LEAST = 2000, BYTES_PER_REPORT = 4 };

uint32_t node_symbol_count(void) { return ts_language_symbol_count(tree_sitter_cuda()) + 1; }

// ERROR has the highest number there is, so it is given the one after the grammar's own.
const char *node_symbol_name(uint16_t symbol) {
  return symbol + 1U >= node_symbol_count() ? "ERROR" : ts_language_symbol_name(tree_sitter_cuda(), symbol);
}

typedef struct {
  const atomic_bool *cancelled;
  size_t reports_left;
} Budget;

static bool should_stop(TSParseState *state) {
  Budget *budget = state->payload;
  if (budget->reports_left) budget->reports_left--;
  return !budget->reports_left || (budget->cancelled && *budget->cancelled);
}

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  const Text *text = payload;
  (void)point;
  *length = offset < text->length ? (uint32_t)text->length - offset : 0;
  return *length ? text->bytes + offset : "";
}

typedef struct {
  Arena *arena;
  const char *text;
  const uint32_t *tokens_before; // each byte; NULL to count bytes
  uint16_t error_symbol;
} Copier;

static Node describe(const Copier *self, TSNode source, const char *field) {
  uint32_t begin = ts_node_start_byte(source), end = ts_node_end_byte(source);
  bool ends_in_token = end > begin && !isspace((unsigned char)self->text[end - 1]) &&
                       self->text[end + strcspn(self->text + end, " \t")] == ' ';
  TSSymbol symbol = ts_node_symbol(source);
  return (Node){.kind = ts_node_type(source),
                .field = field,
                .symbol = symbol < self->error_symbol ? symbol : self->error_symbol,
                .named = ts_node_is_named(source),
                .broken = ts_node_has_error(source),
                .first = self->tokens_before[begin],
                .end = self->tokens_before[end] + ends_in_token};
}

// Where the children of an open node go.
typedef struct {
  const Node **tail;
  const char *inherited_field; // set inside an added wrapper, whose content takes their place
  bool is_transparent;
} Level;

static bool is_added_wrapper(const Node *node, const char *start) {
  return start[strcspn(start, " \t")] == '\t' &&
         (node_is(node, "parenthesized_expression") || node_is(node, "compound_literal_expression") ||
          node_is(node, "template_type") || node_is(node, "template_argument_list"));
}

// Adds the cursor's node to `level`. Returns whether its children are wanted, and sets `inner` for them.
static bool copy_node(const Copier *self, const TSTreeCursor *cursor, Level *level, Level *inner) {
  TSNode source = ts_tree_cursor_current_node(cursor);
  Node node = describe(self, source,
                       level->is_transparent ? level->inherited_field : ts_tree_cursor_current_field_name(cursor));
  const char *start = self->text + ts_node_start_byte(source);
  if (node.first == node.end && !node.broken) return false;
  if (!node.broken && is_added_wrapper(&node, start)) {
    *inner = (Level){level->tail, node.field, true};
    return true;
  }
  Node *copy = arena_copy(self->arena, &node, 1, sizeof node);
  *level->tail = copy;
  level->tail = &copy->next;
  *inner = (Level){.tail = &copy->child};
  return node.end - node.first > 1 || (start[0] != '"' && start[0] != '\'');
}

// As copy_node, for a text to which nothing was added.
static bool copy_written_node(const Copier *self, const TSTreeCursor *cursor, Level *level, Level *inner) {
  TSNode source = ts_tree_cursor_current_node(cursor);
  bool broken = ts_node_has_error(source);
  if (ts_node_is_extra(source) && !broken) return false;
  Node *copy = ARENA_NEW(self->arena, Node);
  *copy = (Node){.kind = ts_node_type(source),
                 .field = ts_tree_cursor_current_field_name(cursor),
                 .named = ts_node_is_named(source),
                 .broken = broken,
                 .first = ts_node_start_byte(source),
                 .end = ts_node_end_byte(source)};
  *level->tail = copy;
  level->tail = &copy->next;
  *inner = (Level){.tail = &copy->child};
  return true;
}

// NULL if it is too deep.
static Node *copy_tree(const Copier *self, Arena *scratch, TSNode root) {
  const Node *copy = NULL;
  VEC(Level) levels = {0};
  VEC_PUSH(scratch, levels, ((Level){.tail = &copy}));
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  while (levels.count && levels.count <= UNIT_MAX_DEPTH) {
    Level inner;
    if ((self->tokens_before ? copy_node : copy_written_node)(self, &cursor, &VEC_LAST(levels), &inner) &&
        ts_tree_cursor_goto_first_child(&cursor)) {
      VEC_PUSH(scratch, levels, inner);
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      Level closed = levels.items[--levels.count];
      if (!levels.count) break;
      if (closed.is_transparent) VEC_LAST(levels).tail = closed.tail;
      ts_tree_cursor_goto_parent(&cursor);
    }
  }
  ts_tree_cursor_delete(&cursor);
  return levels.count ? NULL : (Node *)copy;
}

// The one declaration among the file's children. If there are more, the longest stands for all, and is broken.
static const Node *pick_declaration(Node *file) {
  Node *longest = NULL;
  uint32_t count = 0;
  for (const Node *child = node_first_named(file); child; child = node_next_named(child), count++) {
    if (!longest || child->end - child->first > longest->end - longest->first) longest = (Node *)child;
  }
  if (!longest || node_is(file, "ERROR")) {
    file->broken = true;
    return file;
  }
  longest->broken |= file->broken || count > 1;
  longest->next = NULL;
  return longest;
}

static const uint32_t *count_tokens(const Text *text) {
  uint32_t *counts = ARENA_ARRAY(text->arena, uint32_t, text->length + 1);
  for (size_t i = 0; i < text->length; i++) counts[i + 1] = counts[i] + (text->bytes[i] == ' ');
  return counts;
}

Tree tree_parse(Arena *arena, Grammar grammar, const Text *text, const atomic_bool *cancelled) {
  Budget budget = {cancelled, REPORTS_AT_LEAST + text->length / BYTES_PER_REPORT};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, languages[grammar]());
  TSInput input = {.payload = (void *)text, .read = read_text, .encoding = TSInputEncodingUTF8};
  TSTree *parsed = ts_parser_parse_with_options(parser, NULL, input, (TSParseOptions){&budget, should_stop});
  ts_parser_delete(parser);
  if (!parsed) return (Tree){.limit = budget.reports_left ? NULL : "the limit on the parser's steps"};
  bool is_disguised = grammar < GRAMMAR_PYTHON;
  Copier copier = {arena, text_string(text), is_disguised ? count_tokens(text) : NULL,
                   (uint16_t)(node_symbol_count() - 1)};
  Node *file = copy_tree(&copier, text->arena, ts_tree_root_node(parsed));
  ts_tree_delete(parsed);
  if (!file) return (Tree){.limit = arena_printf(arena, "the nesting limit of %d levels of syntax", UNIT_MAX_DEPTH)};
  return (Tree){.root = is_disguised ? pick_declaration(file) : file};
}
