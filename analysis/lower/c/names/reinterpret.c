// The grammar tells a type from a value by its spelling alone, so where a name is both in different scopes, a tree has
// the right tokens in the wrong shape. Once the scopes are known, these functions build the tree that a compiler would.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"

#include <string.h>

static Node *build2(Env *env, NodeKind kind, const Node *a, const char *a_field, const Node *b, const char *b_field) {
  return node_build(env, kind, 2, (const Node *[]){a, b}, (const char *[]){a_field, b_field});
}

static Node *build_binary(Env *env, NodeKind kind, const Node *left, const Node *sign, const Node *right) {
  return node_build(env, kind, 3, (const Node *[]){left, sign, right}, (const char *[]){"left", "operator", "right"});
}

static Node *wrap(Env *env, NodeKind kind, const Node *inner, uint32_t first, uint32_t end) {
  Node *node = node_build(env, kind, 1, &inner, NULL);
  node->first = first;
  node->end = end;
  return node;
}

typedef enum { MEANS_TYPE, MEANS_VALUE, MEANS_NOTHING } Meaning;

static Meaning meaning_of(Env *env, const Node *name) {
  if (!is_name(env, name)) return MEANS_TYPE;
  Validity outer = validity_open(env);
  const Entity *entity = resolve_name(env, name);
  validity_close(env, outer);
  if (!entity || entity->kind == ENTITY_BROKEN) return MEANS_NOTHING;
  if (entity->kind == ENTITY_PACK && entity->items.count) entity = entity->items.items[0];
  return entity->kind == ENTITY_TYPE || entity->kind == ENTITY_TEMPLATE ? MEANS_TYPE : MEANS_VALUE;
}

// Casts. A chain of operators is laid out flat, in source order, and put together again by precedence.

typedef enum { PIECE_OPERAND, PIECE_OPERATOR, PIECE_TYPE, PIECE_GROUP, PIECE_POSTFIX } PieceKind;
typedef struct {
  PieceKind kind;
  const Node *node;
  uint32_t first, end; // of a type or a group, with its parentheses
} Piece;

typedef struct {
  Env *env;
  VEC(Piece) pieces;
  uint32_t next;
} Chain;

static bool could_continue_expression(Env *env, const Node *node) {
  const char *text = text_of(env, node);
  return text[0] && strchr("*&+-(", text[0]) && (!text[1] || strcmp(text, "&&") == 0);
}

static bool is_false_cast(Env *env, const Node *cast) {
  const Node *type = field_of(cast, "type"), *declarator = field_of(type, "declarator");
  if (!could_continue_expression(env, field_of(cast, "value")) || child_of_kind(env, type, NODE_type_qualifier))
    return false;
  NodeKind kind = kind_of(env, declarator);
  if (kind == NODE_abstract_pointer_declarator || kind == NODE_abstract_reference_declarator) return false;
  Meaning meaning = meaning_of(env, field_of(type, "type"));
  return meaning == MEANS_VALUE || (meaning == MEANS_NOTHING && !starts_with(env, field_of(cast, "value"), "("));
}

static bool is_type_in_parentheses(Env *env, const Node *node) {
  NodeKind kind = kind_of(env, node);
  if (kind != NODE_parenthesized_expression && kind != NODE_argument_list) return false;
  const Node *inner = first_named(node);
  return is_name(env, inner) && !node_next_named(inner) && meaning_of(env, inner) == MEANS_TYPE;
}

static const Node *postfix_base(Env *env, const Node *node) {
  switch (kind_of(env, node)) {
  case NODE_call_expression:
  case NODE_subscript_expression:
  case NODE_field_expression: return node->child;
  case NODE_update_expression: return node->child && node->child->named ? node->child : NULL;
  default: return NULL;
  }
}

static const Node *prefix_operand(Env *env, const Node *node) {
  NodeKind kind = kind_of(env, node);
  if (kind == NODE_sizeof_expression) {
    const Node *value = field_of(node, "value");
    return kind_of(env, value) == NODE_cast_expression ? value : NULL;
  }
  bool is_prefix = kind == NODE_unary_expression || kind == NODE_pointer_expression ||
                   (kind == NODE_update_expression && !postfix_base(env, node));
  return is_prefix ? field_of(node, "argument") : NULL;
}

static bool is_misparsed(Env *env, const Node *node) {
  NodeKind kind = kind_of(env, node);
  if (kind == NODE_binary_expression)
    return is_misparsed(env, field_of(node, "right")) || is_misparsed(env, field_of(node, "left"));
  if (kind == NODE_cast_expression) return is_false_cast(env, node) || is_misparsed(env, field_of(node, "value"));
  if (kind == NODE_parenthesized_expression) return is_type_in_parentheses(env, node);
  const Node *operand = prefix_operand(env, node);
  if (operand && kind == NODE_sizeof_expression) return true;
  if (!operand) operand = postfix_base(env, node);
  return operand && is_misparsed(env, operand);
}

static void add_piece(Chain *chain, PieceKind kind, const Node *node, uint32_t first, uint32_t end) {
  VEC_PUSH(chain->env->arena, chain->pieces, (Piece){kind, node, first, end});
}

static void lay_out(Chain *chain, const Node *node) {
  Env *env = chain->env;
  NodeKind kind = kind_of(env, node);
  if (kind == NODE_binary_expression) {
    lay_out(chain, field_of(node, "left"));
    add_piece(chain, PIECE_OPERATOR, field_of(node, "operator"), 0, 0);
    lay_out(chain, field_of(node, "right"));
  } else if (kind == NODE_cast_expression) {
    const Node *type = field_of(node, "type"), *value = field_of(node, "value");
    if (is_false_cast(env, node))
      add_piece(chain, PIECE_GROUP, as_expression(env, type), node->first, value->first);
    else
      add_piece(chain, PIECE_TYPE, type, node->first, value->first);
    lay_out(chain, value);
  } else if (kind == NODE_parenthesized_expression) {
    add_piece(chain, is_type_in_parentheses(env, node) ? PIECE_TYPE : PIECE_GROUP, first_named(node), node->first,
              node->end);
  } else if (prefix_operand(env, node)) {
    // After a false cast the grammar reads the one token && as two address operators.
    const Node *operand = prefix_operand(env, node);
    if (operand->first != node->first) add_piece(chain, PIECE_OPERATOR, node->child, 0, 0);
    lay_out(chain, operand);
  } else if (postfix_base(env, node)) {
    lay_out(chain, node->child);
    const Node *arguments = node->child->next;
    if (kind_of(env, arguments) != NODE_argument_list || VEC_LAST(chain->pieces).kind != PIECE_TYPE) {
      add_piece(chain, PIECE_POSTFIX, node, 0, 0);
      return;
    }
    const Node *inner = first_named(arguments);
    for (const Node *more = inner ? node_next_named(inner) : NULL; more; more = node_next_named(more))
      inner = build2(env, NODE_comma_expression, inner, "left", more, "right");
    add_piece(chain, is_type_in_parentheses(env, arguments) ? PIECE_TYPE : PIECE_GROUP, inner, arguments->first,
              arguments->end);
  } else {
    add_piece(chain, PIECE_OPERAND, node, 0, 0);
  }
}

static const Piece *peek(const Chain *chain) {
  return chain->next < chain->pieces.count ? &chain->pieces.items[chain->next] : NULL;
}

// The children of the postfix node `model` around another base.
static const Node *with_base(Env *env, const Node *model, const Node *base) {
  Node *node = build2(env, kind_of(env, model), base, model->child->field, NULL, NULL);
  ((Node *)node->child)->next = model->child->next;
  node->end = model->end;
  return node;
}

static const Node *read_postfix(Chain *chain, const Node *base) {
  Env *env = chain->env;
  for (const Piece *piece = peek(chain); piece; chain->next++, piece = peek(chain)) {
    if (piece->kind == PIECE_POSTFIX) {
      base = with_base(env, piece->node, base);
    } else if (piece->kind == PIECE_GROUP) {
      NodeList arguments = {0};
      const Node *rest = piece->node;
      for (; kind_of(env, rest) == NODE_comma_expression; rest = field_of(rest, "right"))
        VEC_PUSH(env->arena, arguments, field_of(rest, "left"));
      VEC_PUSH(env->arena, arguments, rest);
      Node *list = node_build(env, NODE_argument_list, arguments.count, arguments.items, NULL);
      list->end = piece->end;
      base = build2(env, NODE_call_expression, base, "function", list, "arguments");
    } else {
      break;
    }
  }
  return base;
}

static NodeKind prefix_kind(const char *sign) {
  if (strcmp(sign, "++") == 0 || strcmp(sign, "--") == 0) return NODE_update_expression;
  return sign[0] == '*' || sign[0] == '&' ? NODE_pointer_expression : NODE_unary_expression;
}

static const Node *read_unary(Chain *chain) {
  Env *env = chain->env;
  const Piece *piece = peek(chain);
  if (!piece) return NULL;
  chain->next++;
  if (piece->kind == PIECE_OPERAND) return read_postfix(chain, piece->node);
  if (piece->kind == PIECE_GROUP)
    return read_postfix(chain, wrap(env, NODE_parenthesized_expression, piece->node, piece->first, piece->end));
  if (piece->kind == PIECE_POSTFIX) return NULL;
  const Piece *next = peek(chain);
  if (next && starts_with(env, piece->node, "sizeof")) {
    chain->next++;
    Node *size = build2(env, NODE_sizeof_expression, piece->node, NULL, next->node, "type");
    size->end = next->end;
    return size;
  }
  const Node *operand = read_unary(chain);
  if (!operand) return NULL;
  if (piece->kind == PIECE_OPERATOR)
    return build2(env, prefix_kind(text_of(env, piece->node)), piece->node, "operator", operand, "argument");
  Node *cast = build2(env, NODE_cast_expression, piece->node, "type", operand, "value");
  cast->first = piece->first;
  return cast;
}

static int precedence_of(const char *sign) {
  static const char *const levels[] = {" || or ",        " && and ",    " | bitor ", " ^ xor ", " & bitand ",
                                       " == != not_eq ", " < > <= >= ", " << >> ",   " + - ",   " * / % "};
  size_t length = strlen(sign);
  for (size_t level = 0; level < COUNT_OF(levels) && length; level++) {
    for (const char *at = strstr(levels[level], sign); at; at = strstr(at + 1, sign)) {
      if (at[-1] == ' ' && at[length] == ' ') return (int)level + 1;
    }
  }
  return 0;
}

static const Node *read_binary(Chain *chain, int lowest) {
  const Node *left = read_unary(chain);
  for (const Piece *sign = peek(chain); left && sign && sign->kind == PIECE_OPERATOR; sign = peek(chain)) {
    int precedence = precedence_of(text_of(chain->env, sign->node));
    if (precedence < lowest) break;
    chain->next++;
    const Node *right = read_binary(chain, precedence + 1);
    left = right ? build_binary(chain->env, NODE_binary_expression, left, sign->node, right) : NULL;
  }
  return left;
}

// The grammar allows no cast left of an assignment, so it reads (T &)x = y as (T &)(x = y).
static const Node *hoist_assignment(Env *env, const Node *node) {
  bool is_cast = kind_of(env, node) == NODE_cast_expression;
  const Node *operand = is_cast ? field_of(node, "value") : prefix_operand(env, node);
  if (operand) operand = hoist_assignment(env, operand);
  if (!operand || kind_of(env, operand) != NODE_assignment_expression) return node;
  Node *left = is_cast ? build2(env, NODE_cast_expression, field_of(node, "type"), "type", operand->child, "value")
                       : build2(env, kind_of(env, node), node->child, "operator", operand->child, "argument");
  left->first = node->first;
  return build_binary(env, NODE_assignment_expression, left, field_of(operand, "operator"), field_of(operand, "right"));
}

// The grammar reads -x++ as (-x)++.
static const Node *sink_postfix(Env *env, const Node *node) {
  const Node *base = kind_of(env, node) == NODE_update_expression ? postfix_base(env, node) : NULL;
  if (kind_of(env, base) != NODE_unary_expression) return node;
  const Node *operand = sink_postfix(env, with_base(env, node, field_of(base, "argument")));
  return build2(env, NODE_unary_expression, base->child, "operator", operand, "argument");
}

const Node *repair_casts(Env *env, const Node *expression) {
  if (!expression || expression->broken) return expression;
  expression = sink_postfix(env, hoist_assignment(env, expression));
  if (!is_misparsed(env, expression)) return expression;
  Chain chain = {.env = env};
  lay_out(&chain, expression);
  const Node *repaired = read_binary(&chain, 1);
  return repaired && !peek(&chain) ? repaired : expression;
}

// Declarators and expressions mirror each other: *p, a[i], f(x).

static const Node *subscript_of(Env *env, const Node *base, const Node *declarator) {
  const Node *indices = wrap(env, NODE_subscript_argument_list, field_of(declarator, "size"), 0, declarator->end);
  Node *node = build2(env, NODE_subscript_expression, base, "argument", indices, "indices");
  node->first = base ? base->first : declarator->first;
  return node;
}

// `base` is what stands left of the declarator, and is NULL inside one.
static const Node *declarator_as_expression(Env *env, const Node *base, const Node *node) {
  if (!node) return base;
  const Node *inner = inner_declarator(env, node);
  switch (kind_of(env, node)) {
  case NODE_pointer_declarator:
  case NODE_reference_declarator: {
    const Node *operand = declarator_as_expression(env, NULL, inner);
    return base ? build_binary(env, NODE_binary_expression, base, node->child, operand)
                : build2(env, NODE_pointer_expression, node->child, "operator", operand, "argument");
  }
  case NODE_array_declarator:
  case NODE_abstract_array_declarator: return subscript_of(env, declarator_as_expression(env, base, inner), node);
  case NODE_function_declarator:
  case NODE_abstract_function_declarator:
    return build2(env, NODE_call_expression, declarator_as_expression(env, base, inner), "function",
                  as_arguments(env, field_of(node, "parameters")), "arguments");
  case NODE_parenthesized_declarator: {
    const Node *group = wrap(env, base ? NODE_argument_list : NODE_parenthesized_expression,
                             declarator_as_expression(env, NULL, inner), node->first, node->end);
    return base ? build2(env, NODE_call_expression, base, "function", group, "arguments") : group;
  }
  case NODE_init_declarator: {
    const Node *left = declarator_as_expression(env, base, inner), *value = field_of(node, "value");
    if (kind_of(env, value) != NODE_argument_list)
      return build_binary(env, NODE_assignment_expression, left, inner->next, value);
    if (kind_of(env, left) != NODE_binary_expression)
      return build2(env, NODE_call_expression, left, "function", value, "arguments");
    const Node *call = build2(env, NODE_call_expression, field_of(left, "right"), "function", value, "arguments");
    return build_binary(env, NODE_binary_expression, base, field_of(left, "operator"), call);
  }
  default: return base ? NULL : node;
  }
}

const Node *as_expression(Env *env, const Node *node) {
  NodeKind kind = kind_of(env, node);
  if (kind != NODE_type_descriptor && kind != NODE_parameter_declaration && kind != NODE_declaration) return node;
  const Node *type = field_of(node, "type"), *result = NULL;
  EACH_CHILD(child, node) {
    if (!in_field(child, "declarator")) continue;
    const Node *next = declarator_as_expression(env, result ? NULL : type, child);
    if (!next) return node;
    result = result ? build2(env, NODE_comma_expression, result, "left", next, "right") : next;
  }
  return result ? result : type;
}

const Node *as_arguments(Env *env, const Node *parameters) {
  NodeList arguments = {0};
  EACH_NAMED(parameter, parameters) {
    const Node *argument = as_expression(env, parameter);
    if (kind_of(env, parameter) == NODE_variadic_parameter_declaration)
      argument = build2(env, NODE_parameter_pack_expansion, field_of(parameter, "type"), "pattern", NULL, NULL);
    VEC_PUSH(env->arena, arguments, argument);
  }
  Node *list = node_build(env, NODE_argument_list, arguments.count, arguments.items, NULL);
  if (parameters) list->first = parameters->first, list->end = parameters->end;
  return list;
}

bool declaration_is_expression(Env *env, const Node *declaration) {
  const Node *type = field_of(declaration, "type"), *declarator = field_of(declaration, "declarator");
  if (type != declaration->child || !is_name(env, type) || !could_continue_expression(env, declarator)) return false;
  Meaning meaning = meaning_of(env, type);
  return meaning == MEANS_VALUE || (meaning == MEANS_NOTHING && starts_with(env, declarator, "("));
}

bool parameters_are_arguments(Env *env, const Node *declarator) {
  const Node *parameters = field_of(declarator, "parameters");
  const Node *name = inner_declarator(env, declarator);
  if (name && kind_of(env, name) != NODE_identifier) return false;
  EACH_NAMED(parameter, parameters) {
    const Node *rest = field_of(parameter, "declarator");
    if (!in_field(parameter->child, "type") || kind_of(env, rest) == NODE_identifier) return false;
    if (!rest && !is_name(env, parameter->child)) return false;
  }
  EACH_NAMED(parameter, parameters) {
    Meaning meaning = meaning_of(env, parameter->child);
    if (meaning == MEANS_VALUE || (meaning == MEANS_NOTHING && env->body)) return true;
    // Nobody declares a function inside another with a parameter such as T(x).
    if (env->body && kind_of(env, field_of(parameter, "declarator")) == NODE_abstract_function_declarator) return true;
    if (env->body && kind_of(env, field_of(parameter, "declarator")) == NODE_parenthesized_declarator) return true;
  }
  return false;
}

const Node *as_declaration(Env *env, const Node *expression) {
  const Node *type = field_of(expression, "function"), *arguments = field_of(expression, "arguments"),
             *name = first_named(arguments);
  if (kind_of(env, expression) != NODE_call_expression || kind_of(env, name) != NODE_identifier ||
      node_next_named(name) || !is_name(env, type))
    return NULL;
  // Most calls are of functions, whose names need not be looked up twice.
  const Entity *entity =
      (*name_key(env, type) && unit_may_name_type(name_key(env, type))) || lookup_local(env, name_key(env, type))
          ? resolve_name(env, type)
          : NULL;
  return entity && entity->kind == ENTITY_TYPE ? build2(env, NODE_declaration, type, "type", name, "declarator") : NULL;
}
