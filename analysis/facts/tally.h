// tally.h: what the requests of one access add up to.
#pragma once
#include "analysis/facts/cost.h"
#include "analysis/facts/neighbours.h"
#include "analysis/facts/sampler.h"
#include "analysis/report/report.h"

// How the hardware is asked for an access's bytes.
typedef struct {
  const Access *access;
  uint32_t width, pieces, used; // each piece is a request; `used` of its bytes are wanted
  AccessKind kind;              // as the hardware serves it
  bool with_partner;            // it is served together with the other side of its copy
} Service;

typedef struct {
  const Model *model;
  Service service;
  Sampling sampling;
  double weight, actual, ideal, used_bytes, lines, least;
  uint64_t address_bits; // set in any active address
  bool has_step, steps_differ;
  int64_t step;
  WarpPicture picture; // of the first request
} Tally;

typedef struct {
  Model *model;
  Sampler *sampler;
  Neighbours *neighbours;
  Map tallies; // by what decides them, since unrolled and repeated accesses mostly agree in that
} Tallier;

Tallier tallier_create(Model *model);
// The access by itself, as it is written.
Service service_as_written(const Access *access);
// As the compiler leaves it: it is another access if it is fused with its neighbours.
Service service_as_compiled(Tallier *tallier, const Access *access);
// `thorough` is as for sampler_run.
const Tally *tally_of(Tallier *tallier, Service service, GuessStyle style, bool thorough);
// One request; see sampler_pick. Its weight is 0 if no lane runs it.
Tally tally_request(Tallier *tallier, Service service, Selector *selectors, uint32_t selector_count);

typedef VEC(AccessGroup) AccessGroupList;

// Over the instructions of one site.
typedef struct {
  double weight, actual, ideal, used_bytes, lines, least;
} Total;

void total_add(Total *total, const Tally *tally);
// An unrolled site is costed from a few of its instructions, this far apart.
uint32_t tally_step(AccessGroup group);
