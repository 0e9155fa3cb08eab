#include "analysis/facts/tally.h"

#include "analysis/facts/pattern.h"

#include <string.h>

// A large struct is costed from this many of its pieces, and an unrolled site from this many of its instructions.
enum { MAX_COSTED_PIECES = 8, MAX_COSTED_INSTRUCTIONS = 16 };

Tallier tallier_create(Model *model) {
  return (Tallier){.model = model, .sampler = sampler_create(model), .neighbours = neighbours_create(model)};
}

Service service_as_written(const Access *access) {
  uint32_t streamed = access->site->streamed;
  if (streamed)
    return (Service){.access = access, .width = streamed, .pieces = 1, .used = streamed, .kind = access->site->kind};
  uint32_t width = request_width(access->site->size, access->site->alignment);
  // A matrix load is served in fixed phases, as a store is.
  return (Service){.access = access,
                   .width = width,
                   .pieces = access->site->size / width,
                   .used = width,
                   .kind = access->site->by_rows ? ACCESS_STORE : access->site->kind};
}

Service service_as_compiled(Tallier *tallier, const Access *access) {
  Widened fused;
  if (neighbours_fuse(tallier->neighbours, access, &fused))
    return (Service){.access = arena_copy(tallier->model->arena, &fused.access, 1, sizeof fused.access),
                     .width = fused.span,
                     .pieces = 1,
                     .used = fused.span,
                     .kind = access->site->kind};
  Service service = service_as_written(access);
  // Where the lanes of the other side go by data, anything said of the two together would be a guess.
  service.with_partner =
      access->partner && !(term_part(&tallier->model->terms, access->partner, ON_THREAD)->depends & ON_OPAQUE);
  return service;
}

static void tally_steps(Tally *tally, const Sample *sample) {
  for (uint64_t pairs = sample->active & sample->active >> 1 & pattern_stepping_lanes(tally->model, sample->warp);
       pairs && !tally->steps_differ; pairs &= pairs - 1) {
    int lane = __builtin_ctzll(pairs);
    int64_t step = (int64_t)((uint64_t)sample->addresses[lane + 1] - (uint64_t)sample->addresses[lane]);
    tally->steps_differ = tally->has_step && step != tally->step;
    tally->has_step = true;
    tally->step = step;
  }
}

static void tally_costs(Tally *tally, const Sample *sample) {
  const Service *service = &tally->service;
  const Target *target = tally->model->kernel->target;
  int64_t addresses[MAX_LANES];
  Request request = {service->access->object->space, service->kind, service->width, sample->active, addresses};
  uint32_t pieces = (uint32_t)lesser(service->pieces, MAX_COSTED_PIECES);
  uint32_t wanted = ((uint32_t)__builtin_popcountll(sample->active) * service->used + target->sector_bytes - 1) /
                    target->sector_bytes;
  for (uint32_t piece = 0; piece < pieces; piece++) {
    for (uint32_t lane = 0; lane < target->lanes; lane++)
      addresses[lane] = (int64_t)((uint64_t)sample->addresses[lane] + (uint64_t)piece * service->width);
    RequestCost cost = (service->access->site->streamed ? stream_cost : request_cost)(target, &request);
    if (service->with_partner)
      cost.actual = copy_cost(target, &request, service->access->site->route, sample->partners);
    tally->actual += sample->weight * cost.actual / pieces;
    tally->ideal +=
        sample->weight * (service->used < service->width && wanted < cost.ideal ? wanted : cost.ideal) / pieces;
    tally->used_bytes += sample->weight * cost.used_bytes / pieces;
    tally->lines += sample->weight * cost.lines / pieces;
    tally->least += sample->weight * cost.least / pieces;
  }
}

static void tally_sample(void *context, const Sample *sample) {
  Tally *tally = context;
  tally_costs(tally, sample);
  tally->weight += sample->weight;
  for (uint64_t lanes = sample->active; lanes; lanes &= lanes - 1)
    tally->address_bits |= (uint64_t)sample->addresses[__builtin_ctzll(lanes)];
  tally_steps(tally, sample);
  if (tally->picture.active || tally->service.access->site->streamed) return;
  tally->picture.active = sample->active;
  tally->picture.width = tally->service.width;
  memcpy(tally->picture.offsets, sample->addresses, tally->model->kernel->target->lanes * sizeof *sample->addresses);
}

const Tally *tally_of(Tallier *tallier, Service service, GuessStyle style, bool thorough) {
  const Access *access = service.access;
  Space space = access->object->space;
  uint64_t key = hash_mix(
      hash_mix((uint64_t)access->offset->id << 32 | access->guard->id, (uint64_t)service.width << 32 | service.used),
      (uint64_t)service.pieces << 32 | access->loop);
  key = hash_mix(key, space | (space == SPACE_SHARED ? service.kind : 0) << 2 | style << 5 | thorough << 6 |
                          !access->site->streamed << 7);
  if (service.with_partner) key = hash_mix(key, (uint64_t)access->partner->id << 2 | access->site->route);
  Tally *tally = map_get(&tallier->tallies, key);
  if (tally) return tally;
  tally = ARENA_NEW(tallier->model->arena, Tally);
  tally->model = tallier->model;
  tally->service = service;
  tally->sampling = sampler_run(tallier->sampler, access, style, thorough, tally_sample, tally);
  map_put(tallier->model->arena, &tallier->tallies, key, tally);
  return tally;
}

Tally tally_request(Tallier *tallier, Service service, Selector *selectors, uint32_t selector_count) {
  Tally tally = {.model = tallier->model, .service = service};
  sampler_pick(tallier->sampler, service.access, selectors, selector_count, tally_sample, &tally);
  return tally;
}

void total_add(Total *total, const Tally *tally) {
  total->weight += tally->weight;
  total->used_bytes += tally->used_bytes;
  total->actual += tally->actual;
  total->ideal += tally->ideal;
  total->lines += tally->lines;
  total->least += tally->least;
}

uint32_t tally_step(AccessGroup group) {
  return (group.count + MAX_COSTED_INSTRUCTIONS - 1) / MAX_COSTED_INSTRUCTIONS | 1;
}
