// induction.h: replays a pipeline for every value of its sizes, which takes only a few of them.
// A size reaches the trace only through tests such as `trip + 2 < size`. Until the first of those turns, the loop runs
// as it would for any greater size. If its state has repeated by then, after p trips, then a run for size + p is this
// run with those p trips once more. Its waits meet their arrivals at the same distances, and the accesses that it adds
// are ordered as their copies a period away are. So the sizes up to there, and a period further, stand for all.
#pragma once
#include "analysis/order/replay.h"
#include "analysis/order/slice.h"

// No gap means that no wait hangs, and that `settings` has been told of a hazard in each storage that can have one.
// `storage_gaps` gets, by storage, why its accesses were not all followed.
Gap replay_all_sizes(const Slice *slice, const ReplaySettings *settings, Gap *storage_gaps, int64_t *steps);
