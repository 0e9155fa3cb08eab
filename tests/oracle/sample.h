// sample.h: a small C++ program, and what it computes as host code under clang and as kernels under lanewise.
// Each `PROBE { ... }` of a program is run on its own, and tells its values to `note`. `DEV` is `__device__`,
// and `SAMPLE` is the namespace around the program.
#pragma once
#include "grammar/unit.h"

#include <stdbool.h>

typedef struct {
  StringList lines;
  const char **expected; // by line: the values that its probe noted as host code, or NULL
  bool is_valid;
} Sample;

typedef VEC(Sample) SampleList;

#define SAMPLE_HEADERS "#include <initializer_list>\n#include <type_traits>\n#include <utility>\n"

// host.c
// Blanks the lines that clang rejects, and all of a sample that stays invalid.
void samples_weed(Arena *arena, SampleList samples);
// Sets `expected`. The test fails if a sample is invalid.
void samples_run_on_host(Arena *arena, SampleList samples);

// device.c
typedef struct {
  uint32_t line;
  const char *values;  // in the form of `expected`
  const char *refusal; // if not NULL, why lanewise makes no claim about the values
} Reading;

typedef VEC(Reading) ReadingList;

ReadingList sample_interpret(Arena *arena, const Sample *sample, SharedTrees *trees);
