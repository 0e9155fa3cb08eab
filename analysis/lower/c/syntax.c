#include "analysis/lower/c/syntax.h"

#include "grammar/base/text.h"

#include <string.h>

#define NODE_NAME(name) [NODE_##name] = #name,
static const char *const kind_names[NODE_KIND_COUNT] = {NODE_KINDS(NODE_NAME)};

// The grammar's symbols are looked up on first use. The nodes that we build have symbols past the grammar's.
void syntax_start(Lowerer *lowerer) {
  lowerer->node_kinds = ARENA_ARRAY(lowerer->arena, uint8_t, node_symbol_count() + NODE_KIND_COUNT);
}

NodeKind kind_named(const char *name) {
  for (int kind = NODE_OTHER + 1; kind < NODE_KIND_COUNT; kind++) {
    if (strcmp(kind_names[kind], name) == 0) return (NodeKind)kind;
  }
  return NODE_OTHER;
}

bool in_field(const Node *node, const char *field) {
  return node && node->field && node->field[0] == field[0] && strcmp(node->field, field) == 0;
}

const Node *field_of(const Node *node, const char *field) {
  EACH_CHILD(child, node) {
    if (in_field(child, field)) return child;
  }
  return NULL;
}

const Node *first_named(const Node *node) { return node ? node_first_named(node) : NULL; }

const Node *last_named(const Node *node) {
  const Node *last = NULL;
  EACH_NAMED(child, node) last = child;
  return last;
}

uint32_t named_count(const Node *node) {
  uint32_t count = 0;
  EACH_NAMED(child, node) count++;
  return count;
}

const Node *child_of_kind(const Env *env, const Node *node, NodeKind kind) {
  EACH_CHILD(child, node) {
    if (kind_of(env, child) == kind) return child;
  }
  return NULL;
}

bool has_token(const Env *env, const Node *node, const char *text) {
  EACH_CHILD(child, node) {
    if (child->end == child->first + 1 && starts_with(env, child, text)) return true;
  }
  return false;
}

const char *text_of(const Env *env, const Node *node) {
  return node && node->first < node->end ? env->source->tokens[node->first].text : "";
}

bool starts_with(const Env *env, const Node *node, const char *text) {
  const char *first = text_of(env, node);
  return first[0] == text[0] && strcmp(first, text) == 0;
}

const char *spelling_of(const Env *env, const Node *node) {
  enum { LONGEST = 120 };
  if (!node || node->end <= node->first + 1) return text_of(env, node);
  Text text = {.arena = env->arena};
  const Token *tokens = env->source->tokens;
  for (uint32_t i = node->first; i < node->end && text.length < LONGEST; i++) {
    bool joins_words = i > node->first && tokens[i].kind <= TOKEN_NUMBER && tokens[i - 1].kind <= TOKEN_NUMBER;
    text_printf(&text, "%s%s", joins_words ? " " : "", tokens[i].text);
  }
  return text_string(&text);
}

Span span_of(const Env *env, const Node *node) { return node ? node_span(env->source, node) : env->source->name_span; }

bool is_name(const Env *env, const Node *node) {
  switch (kind_of(env, node)) {
  case NODE_identifier:
  case NODE_type_identifier:
  case NODE_field_identifier:
  case NODE_namespace_identifier:
  case NODE_qualified_identifier:
  case NODE_template_function:
  case NODE_template_method:
  case NODE_template_type:
  case NODE_dependent_name: return true;
  default: return false;
  }
}

bool is_explicit_instantiation(const Env *env, const Node *node) {
  return kind_of(env, node) == NODE_template_instantiation && strcmp(env->source->tokens[0].text, "extern") != 0;
}

const Attribute *find_attribute(const Env *env, AttributeKind kind, uint32_t first, uint32_t last) {
  const Attribute *attributes = env->source->attributes.items;
  uint32_t count = env->source->attributes.count, low = 0, high = count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (attributes[middle].before < first)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < count && attributes[low].before <= last; low++) {
    if (attributes[low].kind == kind) return &attributes[low];
  }
  return NULL;
}

Span broken_span(const Env *env, const Node *node) {
  EACH_CHILD(child, node) {
    if (child->broken) return broken_span(env, child);
  }
  if (!node || env->source->token_count == 0) return env->source->name_span;
  // A missing token has no place of its own, so the one before it stands in.
  uint32_t token = node->first < node->end || node->first == 0 ? node->first : node->first - 1;
  return env->source->tokens[token < env->source->token_count ? token : env->source->token_count - 1].span;
}

Node *node_build(const Env *env, NodeKind kind, uint32_t count, const Node *const *parts, const char *const *fields) {
  Node *node = ARENA_NEW(env->arena, Node), *previous = NULL;
  *node = (Node){.kind = kind_names[kind], .symbol = (uint16_t)(node_symbol_count() + kind), .named = true};
  for (uint32_t i = 0; i < count; i++) {
    if (!parts[i]) continue;
    Node *part = arena_copy(env->arena, parts[i], 1, sizeof(Node));
    part->field = fields ? fields[i] : NULL;
    part->next = NULL;
    if (!previous || part->first < node->first) node->first = part->first;
    if (part->end > node->end) node->end = part->end;
    if (previous)
      previous->next = part;
    else
      node->child = part;
    previous = part;
  }
  return node;
}
