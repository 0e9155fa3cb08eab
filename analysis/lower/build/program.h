// program.h: what a front end makes of a source file: functions of the IR. Nothing after this knows the language.
// Memory:    the program lives in `arena`; its bodies are lowered on first use, into the same arena.
// Bad input: never fails. What is not understood becomes CODE_OPAQUE or a Problem.
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/positions.h"
#include "analysis/ir/probe.h"
#include "analysis/lower/build/shelf.h"
#include "analysis/targets/target.h"
#include "grammar/unit.h"

// Each variant below GUESS_VARIANTS guesses otherwise at what the source leaves open, such as a template's arguments.
// The last is only for tile programs, and leaves all that unknown: its kernels can be proved, but have no costs.
enum { GUESS_VARIANTS = 3, VARIANT_UNGUESSED = GUESS_VARIANTS };

// What a front end is given beside the file. analysis.h describes the members of the same names.
typedef struct LowerOptions {
  const Target *target;
  bool is_target_default;
  uint32_t variant;
  StringList defines, include_folders, forced_includes;
  StringList mentions; // see `Program.unmet_instances`
  const FileProvider *files;
  const Probe *probe;
  ParseCache *cache;
  SharedTrees *shared_trees;
  Loans *loans; // may be NULL
  Map *phrases; // each file's tree, for the front ends that lower one file several times in one arena; may be NULL
  const atomic_bool *cancelled;
  // The expressions that the user asks to assume about a kernel's parameters. May be NULL.
  StringList (*assumptions)(const struct LowerOptions *options, const char *kernel, Span definition, Arena *arena);
  // The instances of a template that the user names, as LaunchOverride has them. May be NULL.
  StringList (*instances)(const struct LowerOptions *options, const char *name, Span definition, Arena *arena);
  const void *context;
} LowerOptions;

static inline StringList user_assumptions(const LowerOptions *options, const char *kernel, Span span, Arena *arena) {
  return options->assumptions ? options->assumptions(options, kernel, span, arena) : (StringList){0};
}

// What a language promises, where languages differ.
typedef struct {
  bool has_any_warp_size;      // the code may be written for any chip's
  bool exited_threads_excused; // a barrier does not wait for a thread that has returned
  bool zeroes_shared;          // shared memory starts as zeros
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
  VEC(Function *) named; // the instances that the user asks for, in place of any guess
} KernelDefinition;

// A kernel that the file seems to have, and that is not among its definitions.
typedef struct {
  const char *name;
  Span span;
  const char *reason;
  const Conditional *conditional; // that skipped it; NULL if its __global__ is a macro that nothing defines
} UnreadKernel;

typedef enum {
  OMITTED_AROUND,        // the kernel's definition is in one branch
  OMITTED_IN_BODY,       // also in a macro that the body uses
  OMITTED_IN_CALLEE,     // within or around a function that it calls
  OMITTED_IN_DECLARATION // within or around a constant or a type that any of them names
} OmissionPlace;

// A conditional that tests the target or an undefined macro, and that skipped a branch.
typedef struct {
  const Conditional *conditional;
  OmissionPlace place;
} Omission;

typedef VEC(Omission) OmissionList;

typedef struct Program {
  Semantics semantics;
  const char *needed_target;       // if the default cannot run this code. The program is then empty
  StringList unmet_instances;      // their types may be built-in ones that the file never names, and so were not read
  VEC(KernelDefinition *) kernels; // in source order
  VEC(Function *) hosts;           // the host functions that reach a launch, callers before their callees
  VEC(Problem) problems;           // what kept a part of the file from being read
  const Unit *unit;                // may be NULL; its problems count too, and grow as bodies are parsed
  VEC(const SourceFile *) files;   // every file that was read
  SpanList private_bodies; // the text between the braces of each kernel on which nothing else depends, in source order
  VEC(UnreadKernel) unread_kernels;
  const uint32_t *steps;       // that lowering has taken so far; NULL if its front end does not count
  const char *unread_launches; // why any kernel may have launches that were not found, or NULL
  const char *missing_header;  // the first that looks like the project's own, as it was written; or NULL
  // The nearest first. Ask after the kernel is flattened, which lowers its callees. NULL without a preprocessor.
  OmissionList (*omissions)(Arena *arena, Function *kernel);
  // Whether no host can have asked for more than the default of shared memory for the kernel. NULL where none need ask.
  bool (*lacks_shared_opt_in)(const struct Program *program, const Function *kernel, Span launch);
} Program;
