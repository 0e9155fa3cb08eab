// baseline_file.h: a baseline as it is stored. docs/ci.md describes the format.
// Bad input: a function that can fail returns a line that names the file and the cause, or NULL.
#pragma once
#include "server/check/check.h"

// Files are named as they are stored: from the baseline's folder.
typedef struct {
  const char *file, *rule, *kernel, *text;
  // The kernel's file. Version 1 has none: there one entry stands for every kernel with a finding at that place.
  const char *defined_in;
  double cost; // 0 if it has none
} AcceptedFinding;

typedef struct {
  const char *file, *kernel;
  KernelStatus status;
} RecordedKernel;

typedef struct Baseline {
  const char *folder, *real_folder; // as it was named, and without links
  VEC(AcceptedFinding) findings;
  VEC(RecordedKernel) kernels;
} Baseline;

Baseline baseline_empty(Arena *arena, const char *path);
const char *baseline_load(Arena *arena, const char *path, Baseline *baseline);
// Sorts the entries by file and then by their kernel's, and otherwise keeps their order.
const char *baseline_save(Arena *arena, const char *path, const Baseline *baseline);

// From an absolute path to a stored name, and from that to a path without links, by which files are compared.
const char *baseline_name(Arena *arena, const Baseline *baseline, const char *path);
const char *baseline_real_path(Arena *arena, const Baseline *baseline, const char *name);
