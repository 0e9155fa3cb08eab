// rule.h: rules turn a kernel's facts into findings. They read facts and never compute them.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/facts/launch_fault.h"

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  const Facts *facts;
  const LaunchFault *launch_fault;
  KernelReport *report;       // its accesses are those of `facts`, in the same order
  bool guessed_instance;      // some of its code is a guess, such as a template's arguments
  bool shape_is_open;         // the block is guessed, in a language whose hosts give it any shape
  bool is_parallel_loop;      // see Function
  const char *missing_header; // see Program
} RuleContext;

// A rule has the checks that it needs.
typedef struct {
  RuleInfo info;
  void (*check_kernel)(RuleContext *context);
  void (*check_access)(RuleContext *context, const AccessFacts *facts, const AccessReport *access);
  void (*check_fault)(RuleContext *context, const Fault *fault);
} Rule;

extern const Rule rule_race, rule_deadlock, rule_misaligned, rule_out_of_bounds, rule_shuffle_mask, rule_uninitialized,
    rule_index_overflow, rule_bad_launch, rule_divergent_barrier, rule_uncoalesced, rule_bank_conflict,
    rule_same_value_write, rule_needs_assumption, rule_vectorizable, rule_needless_atomic, rule_not_analysed;

void rules_run(RuleContext *context);

// An asynchronous instruction is mostly wrapped in a function of one line, and then the call says more.
static inline Span telling_span(const Site *site) {
  return site->via && (site->sync || site->queue) ? site->via->span : site->span;
}

// Adds a finding at an instruction's site, with the calls that lead there and the launch. It is valid until the next.
__attribute__((format(printf, 4, 5))) Finding *rule_report(RuleContext *context, const Rule *rule, ValueId instruction,
                                                           const char *format, ...);
// As rule_report at the fault's instruction, with its witness; `message` is followed by the values that it used.
Finding *rule_report_fault(RuleContext *context, const Rule *rule, const Fault *fault, const char *message);

// A cause that means nothing in another instance of the kernel.
static inline uint64_t local_cause(const RuleContext *context, uint64_t key) {
  return hash_mix(context->report->identity, key);
}

// Whether the fault is of this kind and happens whatever the unknowns and the guesses are.
static inline bool fault_is_certain(const Fault *fault, FaultKind kind) {
  return fault->kind == kind && !fault->condition;
}
// "thread 3 of block 1", for one of the witness's threads.
const char *thread_text(RuleContext *context, const Fault *fault, uint32_t index);
// "reads", "atomically updates"
const char *access_verb(const Site *site);
// NULL unless the fault has two sides in this kernel.
const Timeline *race_timeline(RuleContext *context, const Fault *fault);
// What happened, in one clause: "thread 1 reads s[0] while thread 0 writes it at line 22".
const char *fault_text(RuleContext *context, const Fault *fault);
// " (with n = 64, i = 1)", or "".
const char *values_text(RuleContext *context, const Fault *fault);

// costs.c
enum { WIDEST_ACCESS = 16 };
// Whether the lanes take neighbouring elements, but only a part of each.
bool takes_one_field(const RuleContext *context, const AccessFacts *facts);
// ": lanes are 128 B apart, because of `32*x`; its neighbours lie along the block's y axis", as far as that is known.
const char *waste_text(const RuleContext *context, const AccessFacts *facts);
// As rule_report, with the access's weight, its cause, and what its cost assumes. A light cause gets a note.
Finding *rule_report_cost(RuleContext *context, const Rule *rule, const AccessFacts *facts, const char *message);
// Whether its neighbours use the bytes that it leaves, and one wide access could take the place of them all.
bool could_be_wide(const RuleContext *context, const AccessFacts *facts);
