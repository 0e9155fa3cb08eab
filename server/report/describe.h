// describe.h: facts in words. The terminal, the editor and the HTML page all say them this way.
// The text is plain and on one line; it may hold the user's own, so whoever shows it escapes it.
#pragma once
#include "server/check/check.h"

// "4", "3.25"
const char *describe_number(Arena *arena, double value);
// "32×8"; an axis of 0 is unknown.
const char *describe_shape(Arena *arena, const uint32_t shape[3]);
// "global load, 4 B"
const char *describe_operation(Arena *arena, const AccessReport *access);
// "stride 4·K B"
const char *describe_stride(Arena *arena, const AccessReport *access);
const char *describe_alignment(Arena *arena, const AccessReport *access);
// Until `proved`, an unknown is only pending.
const char *describe_uniqueness(Verdict unique, bool proved);
// "stride 4 B · aligned to 4 B · unique per thread"
const char *describe_pattern(Arena *arena, const AccessReport *access, bool proved);
extern const char proofs_pending[];
// "32 sectors per request, ideal 4"
const char *describe_cost(Arena *arena, const AccessReport *access, const Target *target);
// "block 32×8, from runner.cu:156", with the file named from `folder`.
const char *describe_launch(Arena *arena, const KernelReport *kernel, const char *folder);
const char *describe_kernel_status(KernelStatus status);
const char *describe_verdict(const KernelReport *instance);
// The verdict on all of a kernel, said beside one of its instances.
const char *describe_status(Arena *arena, const Results *results, const CheckedKernel *kernel,
                            const KernelReport *shown);
// "src/t.cu:24"
const char *describe_place(Arena *arena, Span span, const char *folder);
// How many kernels were checked, how far each is proved, and what was found.
const char *describe_results(Arena *arena, const Results *results);
void count_statuses(const Results *results, uint32_t counts[STATUS_COUNT]);
