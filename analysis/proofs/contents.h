// contents.h: races for which a witness may choose what input buffers hold, because no caller would promise otherwise.
#pragma once
#include "analysis/proofs/counterexample.h"

// Whether the store adds to what it has just read, in a way that only makes sense if threads meet there: it counts, or
// its index is a bin that many values fall into.
bool is_tally(Model *model, const Access *store);
// Whether the two are a tally's read and write.
bool are_one_tally(Model *model, const Access *first, const Access *second);
// Whether data can lead `led` to where `fixed` goes whatever the data is, and nothing plausibly keeps it away.
bool may_be_led_to(Model *model, const Access *led, const Access *fixed);
// Whether one stores to all the bins of shared memory that the other, an atomic, may pick. Then any data that leads a
// thread to the atomic leads it to a collision.
bool clears_bins(Model *model, const Access *first, const Access *second);
// Whether a store's address is the ticket that its thread drew, so that two threads which were seen to meet there do so
// whatever the counter started at.
bool is_placed_by_ticket(Model *model, const Access *store, bool in_one_block);
// Adds the input elements that the step's address and guard were given.
void add_chosen_contents(Arena *arena, const RunContext *context, const Counterexample *counterexample,
                         const ThreadStep *step, Witness *witness);
