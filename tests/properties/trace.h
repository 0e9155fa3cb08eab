// trace.h: a generated kernel, flattened, and every access that the interpreter sees it make.
#pragma once
#include "analysis/ir/interpret.h"
#include "tests/properties/generator.h"

// The body starts on this line.
enum { FIRST_LINE = 6 };

// NULL if it does not lower to one kernel.
const Kernel *specimen_flatten(Arena *arena, const Specimen *specimen);
// The same for a whole file, with only the shapes of the specimen.
const Kernel *source_flatten(Arena *arena, const char *text, const Specimen *specimen);

typedef struct {
  Event event;
  uint32_t block, line;
} Step;

typedef VEC(Step) Trace;

bool same_request(const Step *a, const Step *b);
// In the order in which they ran, so the lanes of one request are neighbours.
Trace kernel_trace(Arena *arena, const Kernel *kernel, const Specimen *specimen, int64_t n);
// How many seeds to try: `usual`, unless LANEWISE_SEEDS says otherwise.
uint64_t seed_count(uint64_t usual);
