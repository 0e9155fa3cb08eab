// report.h: what the analysis says about one file and all that it includes.
// Memory: a report lives in the arena given to analysis_run and borrows only its SourceFiles. It is read-only.
#pragma once
#include "analysis/ir/op.h"
#include "analysis/ir/tile.h"
#include "analysis/report/explanation.h"
#include "analysis/targets/target.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_YES, VERDICT_CONDITIONAL, VERDICT_NO } Verdict;
typedef enum { STRIDE_UNKNOWN, STRIDE_CONSTANT, STRIDE_SYMBOLIC, STRIDE_VARIES } StrideKind;
typedef enum { LAUNCH_FROM_SOURCE, LAUNCH_FROM_OPTION, LAUNCH_ASSUMED } LaunchOrigin;
typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
  StrideKind kind;
  int64_t bytes;    // if constant
  const char *text; // if symbolic: "4*n"
} Stride;

// Sectors (global) or wavefronts (shared) per hardware request.
typedef struct {
  bool known;
  double mean, ideal;
  uint32_t requests;
  double used_bytes; // the distinct bytes that a request to global memory wants
  double per_block;  // an estimate of the requests that one block makes, over all its warps and trips
} Cost;

// One warp's request, for drawing.
typedef struct {
  uint64_t active;            // a bit per lane; 0 if there is no picture
  uint32_t width;             // bytes for each lane, after any fusion
  int64_t offsets[MAX_LANES]; // bytes from the object's start
} WarpPicture;

void picture_rebase(WarpPicture *picture, int64_t start);

// Which of `count` warps or trips, from 0.
typedef struct {
  const char *name;
  uint32_t chosen, count;
} Selector;

// The request that a probe picked.
typedef struct {
  VEC(Selector) selectors; // the warp, and then each loop, outermost first
  WarpPicture picture;
  double cost, ideal; // 0 if no lane runs it
} RequestView;

// Deep. NULL for NULL.
const RequestView *request_view_copy(Arena *arena, const RequestView *view);

typedef struct {
  Span span;
  Span declaration; // of the array or pointer that `base` names; may be nowhere
  SpanList via;     // the calls that led here, outermost first
  const char *text, *base;
  Space space;
  AccessKind kind;
  uint32_t size;
  Stride stride;
  uint32_t alignment; // 0 if unknown
  Verdict unique, in_bounds;
  uint32_t element_size; // of its base; 0 if unknown
  int64_t base_bytes;    // 0 unless it is a constant
  int64_t reach; // how many elements its 32-bit index can address; 0 if nothing is known to limit it, or unless `index`
                 // was asked for
  Cost cost;
  bool is_dynamic;            // its base is shared memory that the launch sizes
  bool gather;                // the address depends on data that each lane loaded
  const char *formula;        // the element's index over ids, arguments and trips, or NULL
  const Explanation *index;   // NULL unless it was asked for
  const RequestView *request; // NULL unless a probe hits it
  WarpPicture picture;
  StringList assumes;
  const char *unknown;    // why a fact is missing, or NULL
  const char *suggestion; // a change that is not verified, with its predicted cost; or NULL
  const char *layout;     // of a tile: how its elements are dealt to lanes, and what limits the vector; or NULL
  TileAxes tile;
} AccessReport;

// The integer expression that a probe hits, for one caller.
typedef struct {
  Span span;
  SpanList via;
  const Explanation *explanation;
  const char *printed; // in its place, for a library's object: some lines of text
} ValueReport;

typedef struct {
  const char *base;
  Verdict unique;
} BufferReport;

typedef struct {
  Span span;
  const char *message;
} Related;

typedef VEC(Related) RelatedList;

typedef struct {
  uint32_t block[3], thread[3];
} WitnessThread;

typedef struct {
  const char *name; // with a prime for the second thread's, where the two differ
  int64_t value;
} NamedValue;

typedef struct {
  VEC(WitnessThread) threads;
  const char *element; // "tile[33]", or NULL where no memory is involved
  VEC(NamedValue) values;
} Witness;

// An access of the witness's first or second thread, what both wait at, or a remark.
typedef enum { MOMENT_FIRST, MOMENT_SECOND, MOMENT_BOTH, MOMENT_NOTE } MomentKind;

typedef struct {
  MomentKind kind;
  Span span;        // may be nowhere
  const char *text; // "writes", "barrier"
} Moment;

// The two sides of a race, and the barriers around them.
typedef struct {
  const char *threads[2]; // as the message names them
  VEC(Moment) moments;
} Timeline;

static inline const Moment *timeline_side(const Timeline *timeline, MomentKind side) {
  const Moment *moment = timeline->moments.items;
  while (moment->kind != side) moment++;
  return moment;
}

typedef struct {
  const char *id;
  Severity severity;   // by default
  const char *summary; // one sentence
} RuleInfo;

// A product that has to stay 64-bit all the way to an address.
typedef struct {
  Span span;
  bool needs_cast; // it is computed in 32 bits
} Widening;

typedef struct {
  const RuleInfo *rule;
  Severity severity;
  Span span;
  const char *message;
  RelatedList related;
  const Witness *witness;  // may be NULL
  const char *assertion;   // an expression that would rule the finding out, or NULL
  VEC(Widening) widenings; // that would remove it
  const char *neutral;     // of a tile's load whose masked-off elements are used: what they should be, or NULL
  bool lacks_barrier;      // it is a race between two places in one block; the first related place is the other
  const char *wait;        // the PTX instruction that such a race lacks besides, or NULL; it is static
  const char *mbarrier;    // the variable whose phase such a race may have to wait for, or NULL
  uint32_t stages;         // how many mbarriers that is an array of; 0 if it is a single one
  uint32_t alignment;      // that the accessed struct lacks, or 0
  Span struct_span;        // the definition of that struct, if it is known
  int swap_axis;           // that the lanes should run along, or 0
  uint64_t cause;          // equal for a rule's findings in one kernel that one change would cure; 0 if it stands alone
  bool is_widespread;      // its cause is one for all the files of a check
  double weight;           // the share of its kernel's traffic that is wasted at this place
  bool is_light;           // it is a note because its cause wastes little
  Span call;               // of the generic helper that holds it, where the change has to be made; or nowhere
  const Timeline *timeline; // of a race; may be NULL
} Finding;

typedef VEC(Finding) FindingList;

// A wait or a partial barrier, and one thing that it waits for.
typedef struct {
  Span span;      // of the wait, or of the call in the kernel that leads to it
  Related source; // "the copy", "the arrival"
} WaitReport;

// One instance of a kernel under one launch.
typedef struct {
  const char *name, *instance;
  Span span;        // of the name in the definition
  Span launch_span; // nowhere if nothing launches it
  LaunchOrigin launch;
  const Target *target;
  uint32_t block[3];
  uint32_t grid[3];  // 0 along an axis that is not known
  uint64_t identity; // equal for the same instance under the same launch, whichever file it was reached from
  bool complete;
  bool is_guessed;           // some arguments of its template are
  bool is_reused;            // from the last run with this cache, without lowering it again
  bool never_works;          // it only traps, being compiled out for this target, or its launch cannot be reached
  bool is_launched;          // host code names it, even if the launch itself was not reached
  bool has_skipped_launches; // some of the kernel was left out: launches past the limit, or all its code by an #if
  Verdict race_free;
  const char *traffic;            // what the weights are shares of: "global", "shared" or "global and shared"
  int64_t shared_bytes;           // static shared memory per block
  StringList assumes, conditions; // the second has those that keep the verdict from `yes`
  const char *unknown;            // why it is incomplete or has no verdict, or NULL
  const char *ir;                 // NULL unless it was asked for
  RelatedList open;               // the accesses, barriers and gaps that keep it from being proved
  VEC(BufferReport) buffers;
  VEC(AccessReport) accesses;
  VEC(WaitReport) waits;
  VEC(ValueReport) values;
  FindingList findings; // another instance may repeat them
} KernelReport;

// A kernel that was seen, and not analysed at all. A finding says why.
typedef struct {
  const char *name;
  Span span;
} UnanalysedKernel;

typedef struct {
  VEC(KernelReport) kernels;
  VEC(UnanalysedKernel) unread;
  FindingList findings;          // those that belong to no kernel
  SpanList declined;             // the kernels without a launch here that `wants` turned down
  VEC(const SourceFile *) files; // every file that was read
  uint32_t lowering_steps;
} Report;

// The rules in order; NULL past the last.
const RuleInfo *rule_at(uint32_t index);
// The note on something that was not analysed, which ends with what to do about it. `missing_header` may be NULL.
Finding not_analysed_note(Arena *arena, Span span, const char *message, const char *missing_header);
const char *verdict_name(Verdict verdict);
const char *severity_name(Severity severity);
const char *launch_origin_name(LaunchOrigin origin);
// "file.cu:12", for a message.
const char *place_text(Arena *arena, Span span);
