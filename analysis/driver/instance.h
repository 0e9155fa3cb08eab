// instance.h: the report on one instance of a kernel under one launch.
#pragma once
#include "analysis/driver/compilation.h"
#include "analysis/facts/obligation.h"

typedef struct {
  KernelReport report; // all but its verdict on races, which the kernel's other launches may still change
  Obligation races;    // all that this instance needs in order to be free of them
  uint64_t steps;      // a measure of the work that it took
  bool writes;         // to any memory but its own
} InstanceReport;

// It lives in `arena`.
InstanceReport instance_analyse(Arena *arena, const Compilation *compilation, const Launch *launch);
// Gives the verdict on races, with the reason and the assumptions.
void report_race_verdict(Arena *arena, KernelReport *report, Obligation races);
