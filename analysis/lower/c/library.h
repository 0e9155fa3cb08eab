// library.h: the built-in model of each language's library: a prelude written as source, the few intrinsics that it
// rests on, and inline PTX. None of this sees a syntax tree or a C++ type.
#pragma once
#include "analysis/lower/build/steps.h"
#include "analysis/targets/target.h"
#include "grammar/unit.h"

// vendored.c: CuTe, CUTLASS and ThunderKittens come with a project, and are read from their own headers.
// Whether the namespace is one of theirs. They compute the same on the host as on the device.
bool is_vendored(const Namespace *scope);
// Whether it holds their building blocks, whose accesses are shown at the call that the kernel's author wrote.
bool holds_building_blocks(const Namespace *scope);
// They hide a chip's own instructions from its general target. This names the target that the unit needs, or is NULL.
const char *vendored_target(const Unit *unit);

typedef enum { FLAVOUR_CUDA, FLAVOUR_HIP, FLAVOUR_OPENCL } Flavour;

// The source to read before a file of this language. It is `built_in`, and lives in `arena`.
const SourceFile *prelude_source(Arena *arena, Flavour flavour);
// Adds the macros that the language's compiler defines for this target, as NAME=VALUE.
void prelude_macros(Arena *arena, Flavour flavour, const Target *target, StringList *defines);

// The body of a function that the prelude only declares, built from its name and its lowered signature. A name that
// is no intrinsic is a pure function of its scalar arguments.
const Code *intrinsic_body(Arena *arena, const Function *function);

typedef struct {
  const char *constraint; // "r", "=f", "+l"
  Scalar type;
  const Code *value; // of an input, or of a "+" output; free of effects, so it may be used many times
  const Code *place; // the address of an output
} AsmOperand;

// An asm statement. `text` is its strings joined and unescaped; `operands` has the outputs first, as %0, %1, ... do.
const Code *assembly_lower(Arena *arena, const char *text, const AsmOperand *operands, uint32_t count, Span span);
