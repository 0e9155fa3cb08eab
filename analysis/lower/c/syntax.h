// syntax.h: reading syntax trees, and reading them anew where the grammar, which knows no names, chose wrongly.
// Bad input: every function takes a NULL node, so a tree with a part missing needs no checks on the way down.
#pragma once
#include "analysis/lower/c/context.h"

// The kinds of named node that lowering tells apart, as the grammar spells them.
// clang-format off
#define NODE_KINDS(X) \
  X(abstract_array_declarator) X(abstract_function_declarator) X(abstract_parenthesized_declarator) \
  X(abstract_pointer_declarator) X(abstract_reference_declarator) X(access_specifier) X(alias_declaration) \
  X(alignof_expression) X(argument_list) X(array_declarator) X(assignment_expression) X(attributed_declarator) \
  X(attributed_statement) X(base_class_clause) X(binary_expression) X(bitfield_clause) X(break_statement) \
  X(call_expression) X(case_statement) X(cast_expression) X(char_literal) X(class_specifier) X(comma_expression) \
  X(compound_literal_expression) X(compound_requirement) X(compound_statement) X(concatenated_string) \
  X(concept_definition) X(condition_clause) X(conditional_expression) X(constraint_conjunction) \
  X(constraint_disjunction) X(continue_statement) X(declaration) X(decltype) X(default_method_clause) \
  X(delete_method_clause) X(dependent_name) X(dependent_type) X(destructor_name) X(do_statement) X(enum_specifier) \
  X(explicit_function_specifier) \
  X(expression_statement) X(extension_expression) X(field_declaration) X(field_designator) X(field_expression) \
  X(field_identifier) X(field_initializer_list) X(fold_expression) X(for_range_loop) X(for_statement) \
  X(friend_declaration) X(function_declarator) X(function_definition) X(gnu_asm_expression) X(goto_statement) \
  X(identifier) X(if_statement) X(init_declarator) X(initializer_list) X(initializer_pair) X(kernel_call_syntax) \
  X(labeled_statement) X(lambda_capture_initializer) X(lambda_default_capture) X(lambda_expression) \
  X(linkage_specification) X(namespace_alias_definition) X(namespace_identifier) X(new_expression) X(null) \
  X(number_literal) X(operator_cast) X(operator_name) X(optional_parameter_declaration) X(parameter_declaration) \
  X(parameter_pack_expansion) X(parenthesized_declarator) X(parenthesized_expression) X(placeholder_type_specifier) \
  X(pointer_declarator) X(pointer_expression) X(primitive_type) X(qualified_identifier) X(raw_string_literal) \
  X(reference_declarator) X(requires_clause) X(requires_expression) X(return_statement) X(sized_type_specifier) \
  X(sizeof_expression) X(static_assert_declaration) X(string_literal) X(struct_specifier) \
  X(structured_binding_declarator) X(subscript_argument_list) X(subscript_expression) X(switch_statement) \
  X(template_declaration) X(template_function) X(template_instantiation) X(template_method) \
  X(template_template_parameter_declaration) X(template_type) X(this) X(throw_statement) X(trailing_return_type) \
  X(try_statement) X(type_definition) X(type_descriptor) X(type_identifier) X(type_qualifier) X(type_requirement) \
  X(unary_expression) X(union_specifier) X(update_expression) X(using_declaration) X(variadic_declarator) \
  X(variadic_parameter_declaration) X(while_statement)
// clang-format on
#define NODE_ENUMERATOR(name) NODE_##name,
typedef enum { NODE_OTHER = 1, NODE_KINDS(NODE_ENUMERATOR) NODE_KIND_COUNT } NodeKind;

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define EACH_CHILD(item, node) for (const Node *item = (node) ? (node)->child : NULL; item; item = item->next)
#define EACH_NAMED(item, node) for (const Node *item = first_named(node); item; item = node_next_named(item))
// NOLINTEND(bugprone-macro-parentheses)

void syntax_start(Lowerer *lowerer);
NodeKind kind_named(const char *name);

static inline NodeKind kind_of(const Env *env, const Node *node) {
  if (!node || !node->named) return NODE_OTHER;
  uint8_t *kind = &env->lowerer->node_kinds[node->symbol];
  if (!*kind) *kind = (uint8_t)kind_named(node->kind);
  return (NodeKind)*kind;
}

const Node *field_of(const Node *node, const char *field);
bool in_field(const Node *node, const char *field);
const Node *first_named(const Node *node);
const Node *last_named(const Node *node);
uint32_t named_count(const Node *node);
const Node *child_of_kind(const Env *env, const Node *node, NodeKind kind);
// Whether a direct child is this one token.
bool has_token(const Env *env, const Node *node, const char *text);
// The first token, interned; "" if there is none.
const char *text_of(const Env *env, const Node *node);
bool starts_with(const Env *env, const Node *node, const char *text);
// All its tokens, as they read after preprocessing.
const char *spelling_of(const Env *env, const Node *node);
Span span_of(const Env *env, const Node *node);
bool is_name(const Env *env, const Node *node);
// False for `extern template`, which says that another file has the instance.
bool is_explicit_instantiation(const Env *env, const Node *node);
// The first attribute of this kind that stands just before one of the tokens `first` to `last`.
const Attribute *find_attribute(const Env *env, AttributeKind kind, uint32_t first, uint32_t last);
// The innermost place where the syntax is broken.
Span broken_span(const Env *env, const Node *node);
// A new node over copies of `parts`, each in the field of the same index.
Node *node_build(const Env *env, NodeKind kind, uint32_t count, const Node *const *parts, const char *const *fields);

// reinterpret.c
// (T)*p, (T)-1 and (T)(y) as casts if T is a type, and (a)*b, (a)-b and (a)(b) as none if it is not.
const Node *repair_casts(Env *env, const Node *expression);
// The same tokens as an expression: a type_descriptor, a parameter, or a declaration without its semicolon.
const Node *as_expression(Env *env, const Node *node);
// A parameter_list as an argument_list.
const Node *as_arguments(Env *env, const Node *parameters);
// Whether a declaration is really an expression, as `a * b[i];`.
bool declaration_is_expression(Env *env, const Node *declaration);
// The declaration that the statement `Guard(lock);` really is; NULL for any other expression.
const Node *as_declaration(Env *env, const Node *expression);
// Whether a function_declarator really constructs a variable, as in `dim3 grid(n, m);`.
bool parameters_are_arguments(Env *env, const Node *declarator);
