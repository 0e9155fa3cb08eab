// steps.h: builders of the tree IR for the front ends that lower an expression by appending its effects to a list of
// steps, so that the code which stands for its value may be used any number of times.
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/probe.h"

// Appends what computes `code`, unless it is a leaf, and returns what names the result.
const Code *steps_hold(Arena *arena, CodeList *steps, const Code *code);
// Starts the life of a private variable, and returns its address.
const Code *steps_declare(Arena *arena, CodeList *steps, const Variable *variable);

// Lets explanations call an integer by the name that the user gave it. Anything else, and a constant, is left alone.
void steps_name(Arena *arena, CodeList *steps, const char *name, const Code *value);
// Gives a value the place of its expression, if the probe asks about that.
void steps_offer(Arena *arena, CodeList *steps, const Probe *probe, Span span, const Code *value);

Code *step_nothing(Arena *arena);
// A CODE_BLOCK whose body, operand 0, is filled in once the steps that leave it are made.
Code *step_region(Arena *arena);
Code *step_leave(Arena *arena, const Code *region);
Code *step_opaque(Arena *arena, Span span, const char *reason);
// For all threads of the scope.
Code *step_barrier(Arena *arena, Scope scope, uint32_t fences, Span span);
// Something that the host decides, as it does an argument. Equal names are one value.
Code *step_argument_named(Arena *arena, Scalar type, const char *name);
Code *step_operate(Arena *arena, Op op, Scalar type, uint32_t count, const Code *const *operands);
#define STEP_OPERATE(arena, op, type, ...)                                                                             \
  step_operate((arena), (op), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})
Code *step_apply(Arena *arena, const char *name, Scalar type, CodeList operands);
// The number of the first lane in a mask, as a u32.
const Code *step_first_lane(Arena *arena, const Code *mask);
