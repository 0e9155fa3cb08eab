#include "grammar/scan/shapes.h"

#include <string.h>

// A macro may put its arguments in any order, so a short node's span takes in every token's.
enum { MOST_TOKENS_JOINED = 64 };

bool node_is(const Node *node, const char *kind) {
  return node && *node->kind == *kind && strcmp(node->kind, kind) == 0;
}

const Node *node_field(const Node *node, const char *field) {
  for (const Node *child = node ? node->child : NULL; child; child = child->next) {
    if (child->field && strcmp(child->field, field) == 0) return child;
  }
  return NULL;
}

static const Node *named_from(const Node *node) {
  while (node && !node->named) node = node->next;
  return node;
}

const Node *node_first_named(const Node *node) { return node ? named_from(node->child) : NULL; }
const Node *node_next_named(const Node *node) { return node ? named_from(node->next) : NULL; }

static Span join(Span span, Span other) {
  if (other.file != span.file) return span;
  return (Span){span.file, other.begin < span.begin ? other.begin : span.begin,
                other.end > span.end ? other.end : span.end};
}

Span node_span(const Declaration *declaration, const Node *node) {
  const Token *tokens = declaration->tokens;
  Span span = tokens[node->first].span;
  for (uint32_t at = node->first + 1; at < node->end && at - node->first < MOST_TOKENS_JOINED; at++)
    span = join(span, tokens[at].span);
  return node->end > node->first ? join(span, tokens[node->end - 1].span) : span;
}

const char *node_text(const Declaration *declaration, const Node *node) {
  return declaration->tokens[node->first].text;
}

uint32_t node_omitted_elements(const Declaration *declaration, const Node *node) {
  if (!node_is(node, "initializer_list") || node_first_named(node)) return 0;
  uint32_t count = 0, close = node->end - 1;
  for (uint32_t at = node->first + 1; at < close; at = shape_item_end(declaration->tokens, at, close) + 1) count++;
  return count;
}
