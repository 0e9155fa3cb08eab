// sampler.h: the requests that an access makes, a warp at a time. If there are few it visits all; else a fixed spread
// of warps, blocks and trips that covers their residues evenly. Unknowns get guessed values.
#pragma once
#include "analysis/model/model.h"
#include "analysis/report/report.h"

typedef enum {
  GUESS_LARGE,    // sizes and multipliers are large multiples of 32, and other unknowns are 0
  GUESS_FRIENDLY, // sizes are large and odd, and other multipliers are 1
} GuessStyle;

typedef struct Sampler Sampler;
Sampler *sampler_create(Model *model);
// Past its budget of steps, it takes no more samples.
bool sampler_is_exhausted(const Sampler *sampler);
int64_t guess_unknown(const Model *model, uint32_t index, GuessStyle style);

typedef struct {
  uint32_t warp;
  uint64_t active;
  const int64_t *addresses; // by lane
  const int64_t *partners;  // the same for the other side of a copy, if it has one
  double weight;            // how many requests it stands for
} Sample;

typedef struct {
  uint32_t samples;
  double per_block;   // the requests of one block that a weight of 1 stands for
  bool exhaustive;    // they stand for every request of the launch exactly, with nothing guessed
  bool guard_ignored; // no guessed value made any lane active, so only the thread ids decided that
  bool lanes_assumed; // lanes may differ in a condition that cannot be evaluated, and were taken to pass it
  bool lanes_chosen;  // such a condition, or one that was ignored, is an equality, which few lanes are likely to meet
  bool trips_assumed; // a loop may end before its bound, and was taken not to
  bool guessed;       // the address or the lanes depend on an unknown
  const Atom *shared_data; // opaque, in the address, and the same for whole groups of lanes
  const Atom *lane_data;   // opaque, in the address, and each lane's own; sampling stops at it
} Sampling;

// `thorough` visits up to 1,024 requests, where otherwise up to 256.
Sampling sampler_run(Sampler *sampler, const Access *access, GuessStyle style, bool thorough,
                     void (*visit)(void *context, const Sample *sample), void *context);
// Visits one request of the first block, if a lane runs it. `selectors` choose the warp and then a trip of each loop
// around the access, outermost first; each gets its count, and is brought below it.
void sampler_pick(Sampler *sampler, const Access *access, Selector *selectors, uint32_t selector_count,
                  void (*visit)(void *context, const Sample *sample), void *context);
// How often the first block's warps run the body of a loop, all together. Loop 0 is the whole kernel.
double sampler_warp_trips(Sampler *sampler, uint32_t loop);
// Visits the first requests of a warp of the first block in order, up to `most`. Only the thread ids decide the lanes.
void sampler_follow(Sampler *sampler, const Access *access, uint32_t warp, uint32_t most,
                    void (*visit)(void *context, const Sample *sample), void *context);
