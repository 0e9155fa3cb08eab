// benchmark.h: the measurements of docs/performance.md. Each prints its rows of one Markdown table.
#pragma once
#include "tests/support/client.h"

typedef struct {
  Arena *arena;
  const char *toolkit; // the CUDA installation that clangd and nvcc use
  StringList includes; // as -I flags
  int nowhere;         // a descriptor for output that nobody reads
} Bench;

// What a program used.
typedef struct {
  double seconds, processor_seconds, megabytes;
} Usage;

enum { REPEATS = 3 };

// measure.c
double seconds_now(void);
// Sorts the values, and returns the one that this share of them does not exceed.
double percentile(double *values, uint32_t count, double share);
// The medians of several runs. False if the program is not installed; any status above `worst_status` ends the
// benchmark.
bool measure_program(const Bench *bench, const char *folder, const char *const *arguments, int worst_status,
                     Usage *usage);
// Outside a repository, headers are looked for under the folder that the check is run `from`.
Usage measure_check(const Bench *bench, const char *from, const char *folder);
// `peer` names what `theirs` was measured on; a `theirs` of 0 was not measured.
void print_row(const char *work, const char *unit, double ours, const char *peer, double theirs);

// editing.c
void measure_editing(const Bench *bench, const char *path);
void measure_hovers(const Bench *bench, const char *path);

// checking.c
// 0 if nvcc is not installed.
double measure_compiler(const Bench *bench, const char *path);
void measure_folder(const Bench *bench, const char *folder, double compiler_seconds);

// scaling.c
void measure_scaling(const Bench *bench);
