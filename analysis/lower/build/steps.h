// steps.h: the builders of the tree IR that the front ends share.
// A step_ function makes one node. A steps_ function also appends to a list of steps, which is how a front end runs an
// expression's effects once and gets code for its value that may be used any number of times:
//   x = a[i++]   is   HOLD(LOAD i); STORE(i, HELD + 1); ...   with HELD for the index
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/probe.h"
#include "analysis/lower/build/notation.h"

// Appends what computes `code`, unless it is a leaf, and returns what names the result.
const Code *steps_hold(Arena *arena, CodeList *steps, const Code *code);
// Starts the life of a private variable, and returns its address.
const Code *steps_declare(Arena *arena, CodeList *steps, const Variable *variable);
// The same for a new variable that is one number or one vector. `name` may be NULL.
const Code *steps_temporary(Arena *arena, CodeList *steps, const char *name, int64_t size);
// Lets explanations call an integer by the name that the user gave it. Anything else, and a constant, is left alone.
void steps_name(Arena *arena, CodeList *steps, const char *name, const Code *value);
// Gives a value the place of its expression, if the probe asks about that.
void steps_offer(Arena *arena, CodeList *steps, const Probe *probe, Span span, const Code *value);

// Steps are gathered apart between these two. The first returns those so far, and the second puts them back.
CodeList steps_open(CodeList *steps);
const Code *steps_close(Arena *arena, CodeList *steps, CodeList outer);

static inline Code *step_at(Span span, Code *code) {
  code->span = span;
  return code;
}

// Values.
Code *step_float(Arena *arena, Scalar type, double value);
// Equal names are one value.
Code *step_symbol(Arena *arena, SymbolKind kind, Scalar type, const char *name);
Code *step_argument(Arena *arena, Scalar type, uint32_t number);
Code *step_function(Arena *arena, Function *function);
Code *step_operate(Arena *arena, Op op, Scalar type, uint32_t count, const Code *const *operands);
#define STEP_OPERATE(arena, op, type, ...)                                                                             \
  step_operate((arena), (op), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})
Code *step_apply(Arena *arena, const char *name, Scalar type, CodeList operands);
// The number of the first lane in a mask, as a u32.
const Code *step_first_lane(Arena *arena, const Code *mask);

// Control.
Code *step_nothing(Arena *arena);
// It has a value if both arms have one type. A NULL arm does nothing.
Code *step_if(Arena *arena, const Code *condition, const Code *then, const Code *otherwise);
// A CODE_BLOCK without a body. The steps that leave it are made first, and step_close then gives it its body:
//   while (c) s   is   close(whole, loop{ if (!c) leave(whole); close(trip, s) })
Code *step_region(Arena *arena);
Code *step_leave(Arena *arena, const Code *region);
Code *step_close(Code *region, const Code *body);
Code *step_loop(Arena *arena, Span span, const Code *body);
// Code that was inlined, as a call, so that its accesses show how they were reached. It sees its caller's variables.
Code *step_inlined_call(Arena *arena, Span call, Function callee);
// `text` is the user's own assumption, or NULL for one in the source.
Code *step_assume(Arena *arena, Span span, const Code *condition, const char *text);
Code *step_opaque(Arena *arena, Span span, const char *reason);

// Memory.
Code *step_declare(Arena *arena, const Variable *variable);
// A NULL mask names every lane.
Code *step_barrier(Arena *arena, Span span, Scope scope, uint32_t fences, const Code *mask);
// An operand that is NULL is 0; `mbarrier` is a pointer, for a Sync that needs one.
Code *step_sync(Arena *arena, Sync sync, Queue queue, const Code *mbarrier, const Code *first, const Code *second);
static inline Code *step_fence(Arena *arena) { return step_sync(arena, SYNC_FENCE, QUEUE_NONE, NULL, NULL, NULL); }
Code *step_atomic(Arena *arena, AtomicOp operation, Scope scope, const Code *address, const Code *value,
                  const Code *compared);
// An access to data that is not tracked: a store of what `stored` describes ("it is a texel"), or with NULL a load.
Code *step_untracked(Arena *arena, const Code *address, const Code *bytes, const char *stored);

// The operand that a language's rule for edge cases leaves: a shift's count modulo `bits`, and 1 for a divisor of 0.
// One that follows from the kernel's arguments is taken to be ordinary, as an index is taken not to overflow.
const Code *step_shift_count(Arena *arena, const Code *count, uint32_t bits);
const Code *step_nonzero_divisor(Arena *arena, const Code *divisor);
