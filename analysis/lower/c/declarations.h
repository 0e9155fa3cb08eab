// declarations.h: from specifiers and declarators to types, and from declarations to the entities that they name.
#pragma once
#include "analysis/lower/c/expressions.h"

// declarators.c
// A type_descriptor, a type specifier, or a name that the grammar took for an expression.
const Type *resolve_type(Env *env, const Node *node);
// The type of a declaration's specifiers, with their qualifiers.
const Type *specified_type(Env *env, const Node *declaration);
const Type *apply_declarator(Env *env, const Type *base, const Node *declarator);
// Stops at the part `last`, without applying it.
const Type *apply_declarator_until(Env *env, const Type *base, const Node *declarator, const Node *last);
// The declared type, where the type specifier is known to mean `named`.
const Type *declared_around(Env *env, const Node *declaration, const Node *declarator, const Type *named);
// The type that a keyword such as `unsigned` names on its own; NULL for any other text.
const Type *keyword_type(const Env *env, const char *text);
const Node *inner_declarator(const Env *env, const Node *declarator);
// NULL if it is abstract.
const Node *declarator_name(const Env *env, const Node *declarator);
// The part that makes the declared name a function; NULL if it is anything else, such as a pointer to one.
const Node *function_part(const Env *env, const Node *declarator);
// NULL, or the expression, argument_list or initializer_list that initializes the declared name.
const Node *initializer_of(const Env *env, const Node *declarator);
// What decltype makes of an expression that is already lowered.
const Type *decltype_of_value(Env *env, const Node *expression, Value value);

// attributes.c
// The attribute among the specifiers of `declaration`, or within or just after `declarator`.
const Attribute *declared_attribute(const Env *env, AttributeKind kind, const Node *declaration,
                                    const Node *declarator);
// An attribute's argument as a number, or as the alignment of a type; 0 if it has none that is known.
int64_t attribute_number(Env *env, const Attribute *attribute, uint32_t index);
// The largest alignment that is asked for just before one of the tokens `first` to `last`, or 0.
uint32_t alignment_among(Env *env, uint32_t first, uint32_t last);
uint32_t declared_alignment(Env *env, const Node *declaration, const Node *declarator);

// declare.c
void declare_top_level(Lowerer *lowerer, const Declaration *declaration);
// Binds the names of any declaration but a data member's or a block's variables.
void declare(Env *env, const Node *node);
// For a broken declaration of which nothing was bound. It may be an overload or a specialisation of `name`, so no
// choice among the others is certain.
void declare_unreadable(Env *env, const Node *node, const char *name);
// Reads a pending entity's declaration. Takes and returns NULL.
Entity *entity_ready(Entity *entity);
// The type that a struct, class, union or enum specifier defines or refers to.
const Type *declare_tag(Env *env, const Node *specifier);
