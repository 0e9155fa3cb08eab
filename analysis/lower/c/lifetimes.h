// lifetimes.h: when objects are destroyed. The IR has no destructors, so their calls are written out: for a variable
// on every way out of its scope, and for a temporary at the end of the full expression that made it.
#pragma once
#include "analysis/lower/c/expressions.h"

// The destructor of the pinned object, then those of its members and bases.
const Code *destroy(Env *env, Value object);

// Scopes. A depth counts the variables in scope that have something to destroy.
uint32_t scope_depth(const Env *env);
void destroy_at_scope_end(Env *env, Value variable);
// Destroys what was declared since the scope had this depth.
void scope_close(Env *env, uint32_t depth, CodeList *steps);
// A region that a jump may leave. The variables in scope at its last region_settle outlive the jump.
Code *region_open(Env *env);
void region_settle(Env *env, const Code *region);
const Code *region_leave(Env *env, const Code *region);
// Before a return. The variable that is built in the result's place is spared if `keeps_result`.
void destroy_all(Env *env, bool keeps_result, CodeList *steps);

// Temporaries. value_temporary makes one, `steps` build it, and temporary_built gives it as a value.
void temporary_declared(Env *env, Value temporary, Code *declaration);
Value temporary_built(Env *env, CodeList steps, Value temporary);
// Builds the prvalue in `target` instead, if a copy could be told from the original. Its code then initializes that.
bool temporary_elide(Env *env, Value prvalue, Value target);
// If the address lies in a temporary, that now lasts to the end of the scope.
void temporary_extend(Env *env, const Code *address);
// The code, and then the destructors of the temporaries that it built.
const Code *full_expression(Env *env, const Code *code);
