#include "analysis/facts/cost.h"

#include "analysis/ir/range.h"

enum { WORD = 4, WIDEST_REQUEST = 16, MAX_BANKS = 64, LINE_BYTES = 128, SHORTEST_RUN_BYTES = 32 };

uint32_t request_width(uint32_t size, uint32_t alignment) {
  uint32_t bits = size | alignment | WIDEST_REQUEST;
  return bits & -bits;
}

// Addresses are compared as unsigned, offset so that small negative ones keep their order. They are mostly in order.
static uint32_t sorted_addresses(const Request *request, uint64_t lanes, uint64_t *sorted) {
  uint32_t count = 0;
  for (; lanes; lanes &= lanes - 1) {
    uint64_t address = ((uint64_t)request->addresses[__builtin_ctzll(lanes)] + (1ULL << 61)) & (UINT64_MAX >> 2);
    uint32_t at = count++;
    for (; at > 0 && sorted[at - 1] > address; at--) sorted[at] = sorted[at - 1];
    sorted[at] = address;
  }
  return count;
}

static uint32_t least_sectors(const uint64_t *sorted, uint32_t count, uint32_t size, int shift) {
  uint64_t sectors = 0, loose_bytes = 0;
  for (uint32_t first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && sorted[last + 1] - sorted[last] <= size) last++;
    uint64_t bytes = sorted[last] + size - sorted[first];
    if ((last - first + 1) * size >= SHORTEST_RUN_BYTES)
      sectors += ((sorted[last] + size - 1) >> shift) - (sorted[first] >> shift) + 1;
    else
      loose_bytes += bytes;
  }
  return (uint32_t)(sectors + ((loose_bytes + (1U << shift) - 1) >> shift));
}

static RequestCost global_cost(const Target *target, const Request *request) {
  uint64_t sorted[MAX_LANES], next_sector = 0;
  uint32_t count = sorted_addresses(request, request->active, sorted), sectors = 0, bytes = 0, lines = 0;
  int shift = __builtin_ctz(target->sector_bytes);
  for (uint32_t i = 0; i < count; i++) {
    uint64_t first = sorted[i] >> shift, end = ((sorted[i] + request->size - 1) >> shift) + 1;
    sectors += (uint32_t)(end - (first > next_sector ? first : next_sector));
    next_sector = end;
    bytes += i && sorted[i] - sorted[i - 1] < request->size ? (uint32_t)(sorted[i] - sorted[i - 1]) : request->size;
    lines += !i || sorted[i] / LINE_BYTES != sorted[i - 1] / LINE_BYTES;
  }
  uint32_t ideal = (uint32_t)lesser(((int64_t)count * request->size + target->sector_bytes - 1) >> shift, sectors);
  uint32_t least = ideal < sectors ? least_sectors(sorted, count, request->size, shift) : ideal;
  return (RequestCost){sectors, ideal, bytes, lines, (uint32_t)lesser(greater(least, ideal), sectors)};
}

// The largest number of distinct words that these lanes want from one bank. Atomics share no word.
static uint32_t phase_cost(const Target *target, const Request *request, uint64_t lanes) {
  uint64_t sorted[MAX_LANES], next_word = 0;
  uint32_t count = sorted_addresses(request, lanes, sorted), wanted[MAX_BANKS] = {0}, most = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t word = sorted[i] / WORD > next_word || request->kind == ACCESS_ATOMIC ? sorted[i] / WORD : next_word;
    for (next_word = (sorted[i] + request->size - 1) / WORD + 1; word < next_word; word++) {
      uint32_t *bank = &wanted[word & (target->banks - 1)];
      if (++*bank > most) most = *bank;
    }
  }
  return most;
}

static bool agrees_with_partner(const Request *request, uint32_t distance) {
  for (uint64_t lanes = request->active; lanes; lanes &= lanes - 1) {
    uint32_t lane = (uint32_t)__builtin_ctzll(lanes), partner = lane ^ distance;
    if (request->active >> partner & 1 && request->addresses[partner] != request->addresses[lane]) return false;
  }
  return true;
}

uint32_t request_phases(const Target *target, const Request *request, uint64_t *phases) {
  // Within 32 lanes: 0-3 with 20-23, 4-7 with 16-19, 8-11 with 28-31, and 12-15 with 24-27.
  static const uint64_t groups[] = {0x00f0000f, 0x000f00f0, 0xf0000f00, 0x0f00f000};
  uint32_t count = 0, lanes = target->banks * WORD / (request->size > WORD ? request->size : WORD);
  bool is_load = request->kind == ACCESS_LOAD;
  if (target->phases == PHASES_AMD && is_load && request->size == WIDEST_REQUEST) {
    for (uint32_t first = 0; first < target->lanes; first += 32) {
      for (uint32_t i = 0; i < (target->banks == 32 ? 4 : 2); i++)
        phases[count++] = (groups[i] | (target->banks == 32 ? 0 : groups[3 - i])) << first;
    }
    return count;
  }
  if (target->phases == PHASES_NVIDIA && is_load && request->size > WORD &&
      (agrees_with_partner(request, 1) || agrees_with_partner(request, 2)))
    lanes *= 2;
  for (uint32_t first = 0; first < target->lanes; first += lanes) phases[count++] = UINT64_MAX >> (64 - lanes) << first;
  return count;
}

static RequestCost shared_cost(const Target *target, const Request *request) {
  uint64_t phases[MAX_LANES];
  RequestCost cost = {0};
  for (uint32_t i = 0, count = request_phases(target, request, phases); i < count; i++) {
    if (!(phases[i] & request->active)) continue;
    cost.actual += phase_cost(target, request, phases[i] & request->active);
    cost.ideal++;
  }
  return cost;
}

static RequestCost constant_cost(const Request *request) {
  uint64_t sorted[MAX_LANES];
  uint32_t count = sorted_addresses(request, request->active, sorted), distinct = 1;
  for (uint32_t i = 1; i < count; i++) distinct += sorted[i] != sorted[i - 1];
  return (RequestCost){.actual = distinct, .ideal = 1};
}

// The lanes' private arrays are interleaved word by word, so equal indices are neighbours.
static RequestCost local_cost(const Target *target, const Request *request) {
  int64_t addresses[MAX_LANES];
  uint32_t width = request->size > WORD ? request->size : WORD;
  for (uint32_t lane = 0; lane < target->lanes; lane++)
    addresses[lane] = (int64_t)(((uint64_t)request->addresses[lane] / width * target->lanes + lane) * width);
  return global_cost(target, &(Request){.size = width, .active = request->active, .addresses = addresses});
}

RequestCost request_cost(const Target *target, const Request *request) {
  switch (request->space) {
  case SPACE_SHARED: return shared_cost(target, request);
  case SPACE_CONSTANT: return constant_cost(request);
  case SPACE_LOCAL: return local_cost(target, request);
  default: return global_cost(target, request);
  }
}

// The halves of one sector of the source that go to one sector of the destination in the same way.
typedef struct {
  uint64_t from, to; // sectors
  bool crossed;      // the low half goes to the high half
  uint32_t halves;
} SectorMove;

static uint32_t sector_moves(uint64_t lanes, const int64_t *sources, const int64_t *destinations, SectorMove *moves) {
  uint32_t count = 0;
  for (; lanes; lanes &= lanes - 1) {
    uint64_t from = (uint64_t)sources[__builtin_ctzll(lanes)] / WIDEST_REQUEST,
             to = (uint64_t)destinations[__builtin_ctzll(lanes)] / WIDEST_REQUEST;
    SectorMove move = {from / 2, to / 2, (from ^ to) & 1, 0}, *same = moves;
    while (same < moves + count && (same->from != move.from || same->to != move.to || same->crossed != move.crossed))
      same++;
    if (same == moves + count) moves[count++] = move;
    same->halves |= 1U << (from & 1);
  }
  return count;
}

static bool can_share_wavefront(const SectorMove *a, const SectorMove *b) {
  enum { SECTORS_PER_LINE = 4 };
  return a->from / SECTORS_PER_LINE == b->from / SECTORS_PER_LINE &&
         a->to / SECTORS_PER_LINE == b->to / SECTORS_PER_LINE && a->crossed == b->crossed && a->halves == b->halves &&
         (a->from ^ a->to ^ b->from ^ b->to) % 2 == 0;
}

// Moves that can share a wavefront still take turns at a sector that they have in common.
static uint32_t bypass_wavefronts(const SectorMove *moves, uint32_t count) {
  uint32_t turns[MAX_LANES] = {0}, wavefronts = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t first = i, readers = 0, writers = 0;
    for (uint32_t j = count; j-- > 0;) {
      if (!can_share_wavefront(&moves[i], &moves[j])) continue;
      first = j;
      readers += moves[j].from == moves[i].from;
      writers += moves[j].to == moves[i].to;
    }
    if (readers > turns[first]) turns[first] = readers;
    if (writers > turns[first]) turns[first] = writers;
  }
  for (uint32_t i = 0; i < count; i++) wavefronts += turns[i];
  return wavefronts;
}

// Through L1, whose banks are those of shared memory. No two lanes share a word on either side.
static uint32_t cached_wavefronts(const Target *target, const Request *request, const int64_t *sources) {
  Request stores = *request, loads;
  stores.kind = ACCESS_ATOMIC;
  loads = stores;
  loads.addresses = sources;
  uint64_t phases[MAX_LANES];
  uint32_t wavefronts = 0;
  for (uint32_t i = 0, count = request_phases(target, &stores, phases); i < count; i++) {
    uint32_t storing = phase_cost(target, &stores, phases[i] & request->active),
             loading = phase_cost(target, &loads, phases[i] & request->active);
    wavefronts += storing > loading ? storing : loading;
  }
  return wavefronts;
}

uint32_t copy_cost(const Target *target, const Request *request, CopyRoute route, const int64_t *partners) {
  if (route == ROUTE_CACHED) return cached_wavefronts(target, request, partners);
  SectorMove moves[MAX_LANES];
  if (request->space == SPACE_GLOBAL) return sector_moves(request->active, request->addresses, partners, moves);
  return bypass_wavefronts(moves, sector_moves(request->active, partners, request->addresses, moves));
}

RequestCost stream_cost(const Target *target, const Request *request) {
  if (request->space == SPACE_GLOBAL) {
    RequestCost cost = global_cost(target, request);
    cost.least = cost.actual;
    return cost;
  }
  uint32_t row = target->banks * WORD, wavefronts = constant_cost(request).actual * ((request->size + row - 1) / row);
  return (RequestCost){.actual = wavefronts, .ideal = wavefronts};
}
