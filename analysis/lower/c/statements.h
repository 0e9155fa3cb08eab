// statements.h: statements, and the variables that they declare.
// Bad input: a statement that cannot be read is CODE_OPAQUE over every variable that it names.
#pragma once
#include "analysis/lower/c/expressions.h"

// statement.c
void lower_statement(Env *env, const Node *node, CodeList *steps);
// GNU's ({ ...; value; })
Value lower_statement_expression(Env *env, const Node *node);
const Code *code_while(Env *env, const Code *condition, const Code *body, Span span);
// The local variables that the node's tokens name.
ValueList named_variables(Env *env, const Node *node);

// returns.c
void lower_return(Env *env, const Node *node, CodeList *steps);
// Whether every return in the scope of a variable returns it. Compilers then build it in the result's place, which
// shows only in the constructors and destructors that run.
bool is_always_returned(Env *env, const Node *name, const Type *type);

// jumps.c
// The statements of a block from `first` up to `end`, with the regions that its labels need.
void lower_statements(Env *env, const Node *first, const Node *end, CodeList *steps);
void lower_switch(Env *env, Value selector, const Node *body, CodeList *steps);
const Code *lower_goto(Env *env, const Node *node);

// bindings.c
// Binds each of the names to a part of the variable.
void bind_parts(Env *env, const Node *names, const Entity *whole, CodeList *steps);

// variables.c
void lower_declaration(Env *env, const Node *node, CodeList *steps);
// Declares one variable of `declaration` with this value, as a range-for does.
void declare_with_value(Env *env, const Node *declaration, const Node *declarator, Value value, CodeList *steps);
// Its members become variables of the block.
void declare_unnamed_union(Env *env, const Node *specifier, CodeList *steps);
// Fills in the entity of a variable that lives outside any call.
void define_static_variable(Env *env, Entity *entity, const Node *declaration, const Node *declarator);
// A new private variable, not yet bound to its name.
Entity *local_variable(Env *env, const char *name, const Type *type, Span span, CodeList *steps);
// A name for a place that exists already.
Entity *local_alias(const Env *env, const Type *type, const Code *address);
