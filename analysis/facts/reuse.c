#include "analysis/facts/reuse.h"

// A sector's bytes are a mask of PARTS bits. What a warp touches after MAX_TRIPS may well have left the cache.
enum { PARTS = 32, MAX_TRIPS = 32, MAX_REQUESTS = 512 };

typedef struct {
  Model *model;
  Map *sectors;
  uint64_t family; // the storage, the kind of access and the warp
  uint32_t size;
  VEC(uint64_t) fresh; // the keys that were added, if `lists_keys`
  bool lists_keys;
} Marker;

static void mark_lane(Marker *marker, uint64_t address) {
  uint64_t part_bytes = marker->model->kernel->target->sector_bytes / PARTS;
  for (uint64_t part = address / part_bytes, end = part + (marker->size + part_bytes - 1) / part_bytes; part != end;) {
    uint32_t count = (uint32_t)lesser((int64_t)(end - part), PARTS - (int64_t)(part % PARTS));
    uint64_t key = hash_step(marker->family, part / PARTS);
    uint32_t known = map_get_number(marker->sectors, key);
    if (!known && marker->lists_keys) VEC_PUSH(marker->model->arena, marker->fresh, key);
    map_put_number(marker->model->arena, marker->sectors, key, known | (uint32_t)(first_bits(count) << part % PARTS));
    part += count;
  }
}

static void mark_request(void *context, const Sample *sample) {
  for (uint64_t lanes = sample->active; lanes; lanes &= lanes - 1)
    mark_lane(context, (uint64_t)sample->addresses[__builtin_ctzll(lanes)]);
}

static bool are_kin(const Access *a, const Access *b) {
  return a->object->storage == b->object->storage && a->site->kind == b->site->kind && !b->site->bulk &&
         b->site->size <= MAX_REQUESTS;
}

static void follow_kin(Footprints *footprints, const Access *access, uint32_t warp, uint64_t family) {
  Model *model = footprints->model;
  if (map_get(&footprints->followed, family)) return;
  map_put(model->arena, &footprints->followed, family, access);
  uint32_t count = 0, left = MAX_REQUESTS;
  VEC_EACH (other, model->accesses) count += are_kin(access, other);
  uint32_t trips = (uint32_t)greater(lesser(MAX_REQUESTS / greater(count, 1), MAX_TRIPS), 1);
  VEC_EACH (other, model->accesses) {
    if (!are_kin(access, other) || !left) continue;
    Marker marker = {.model = model, .sectors = &footprints->sectors, .family = family, .size = other->site->size};
    sampler_follow(footprints->sampler, other, warp, trips, mark_request, &marker);
    left--;
  }
}

double reuse_own_part(Footprints *footprints, const Access *access) {
  Model *model = footprints->model;
  if (!are_kin(access, access)) return 1;
  uint32_t warp = 0;
  while (warp + 1 < kernel_warps(model->kernel) && !model_possible_lanes(model, access->guard, warp)) warp++;
  Map own = {0};
  Marker marker = {.model = model,
                   .sectors = &own,
                   .family = hash_mix(access->object->storage << 2 | access->site->kind, warp),
                   .size = access->site->size,
                   .lists_keys = true};
  sampler_follow(footprints->sampler, access, warp, 1, mark_request, &marker);
  follow_kin(footprints, access, warp, marker.family);
  double parts = 0;
  VEC_EACH (key, marker.fresh) {
    uint32_t used = map_get_number(&own, *key);
    parts += (double)__builtin_popcount(used) / __builtin_popcount(used | map_get_number(&footprints->sectors, *key));
  }
  return marker.fresh.count ? parts / marker.fresh.count : 1;
}

// As `i` does in `n*i + i`.
static bool is_scaled_too(const Term *offset, const Atom *atom) {
  TERM_EACH (summand, offset) {
    for (uint32_t i = 0; summand->product->degree > 1 && i < summand->product->degree; i++) {
      if (summand->product->atoms[i] == atom) return true;
    }
  }
  return false;
}

bool reuse_has_short_step(const Term *offset, int64_t bytes) {
  TERM_EACH (summand, offset) {
    const Atom *atom = summand->product->atoms[0];
    if (summand->product->degree > 1 || !(atom->depends & ON_POSITION) || magnitude(summand->coefficient) >= bytes ||
        is_scaled_too(offset, atom))
      continue;
    bool is_quotient = atom->kind == ATOM_DIVIDE && term_is_constant(atom->arguments[1]);
    if (!is_quotient || reuse_has_short_step(atom->arguments[0], INT64_MAX)) return true;
  }
  return false;
}
