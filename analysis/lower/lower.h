// lower.h: from a source file to functions of the IR. Nothing after this knows the language.
// Memory:    the program lives in `arena`; its bodies are lowered on first use, into the same arena.
// Bad input: never fails. What is not understood becomes CODE_OPAQUE or a Problem.
#pragma once
#include "analysis/analysis.h"
#include "analysis/ir/code.h"
#include "analysis/ir/positions.h"

// What a language promises, where languages differ.
typedef struct {
  bool has_any_warp_size;      // the code may be written for any chip's
  bool exited_threads_excused; // a barrier does not wait for a thread that has returned
  const char *lane_order; // what costs assume about the threads that share a warp, where the language leaves it open
  const PositionNames *positions; // NULL for CUDA's
} Semantics;

// A kernel's definition, whether or not anything launches it.
typedef struct KernelDefinition {
  const char *name;
  Span span; // equal to the span of each of its instances
  // The instance to analyse when no launch names one, with guesses for a template's arguments. NULL if its syntax is
  // broken, and `problem` then says where.
  Function *(*instantiate)(struct KernelDefinition *definition, Problem *problem);
  void *context;
} KernelDefinition;

typedef struct {
  Semantics semantics;
  VEC(KernelDefinition *) kernels; // in source order
  VEC(Function *) hosts;           // the host functions that reach a launch, callers before their callees
  VEC(Problem) problems;           // what kept a part of the file from being read
  const Unit *unit;                // may be NULL; its problems count too, and grow as bodies are parsed
  VEC(const SourceFile *) files;   // every file that was read
  SpanList private_bodies; // the text between the braces of each kernel on which nothing else depends, in source order
} Program;

Program *lower_file(Arena *arena, const SourceFile *file, const Target *target, const AnalysisOptions *options);
