#include "server/report/summary.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"

#include <math.h>
#include <stdlib.h>

double access_excess(const AccessReport *access) {
  return access->cost.known ? (access->cost.mean - access->cost.ideal) * access->cost.per_block : 0;
}

static int compare_excess(const void *left, const void *right) {
  const Site *a = left, *b = right;
  double a_excess = access_excess(a->access), b_excess = access_excess(b->access);
  return a_excess != b_excess ? (a_excess < b_excess) - (a_excess > b_excess)
                              : (a->rank > b->rank) - (a->rank < b->rank);
}

Summary summary_of(Arena *arena, const KernelReport *kernel) {
  Summary summary = {0};
  VEC_EACH (access, kernel->accesses) {
    const Cost *cost = &access->cost;
    summary.uncosted += !cost->known;
    if (cost->known && access->space == SPACE_GLOBAL) {
      summary.used_bytes += cost->used_bytes * cost->per_block;
      summary.moved_bytes += cost->mean * kernel->target->sector_bytes * cost->per_block;
    }
    summary.excess += access_excess(access);
    if (access_excess(access) > 0) VEC_PUSH(arena, summary.ranked, (Site){kernel, access, summary.ranked.count});
  }
  if (summary.ranked.count)
    qsort(summary.ranked.items, summary.ranked.count, sizeof *summary.ranked.items, compare_excess);
  return summary;
}

static const char *describe_bytes(Arena *arena, double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1024;
  return arena_printf(arena, "%g %s", bytes < 10 ? round(bytes * 10) / 10 : round(bytes), units[unit]);
}

const char *describe_reach(Arena *arena, int64_t reach, const char *bases) {
  if (reach & (reach - 1)) return arena_printf(arena, "addresses up to %lld elements of %s", (long long)reach, bases);
  return arena_printf(arena, "addresses up to 2^%d elements of %s", __builtin_ctzll((uint64_t)reach), bases);
}

// Of the buffers that limit the kernel most; NULL if none does.
static const char *least_reach(Arena *arena, const KernelReport *kernel) {
  int64_t least = INT64_MAX;
  StringList bases = {0};
  VEC_EACH (access, kernel->accesses) least = access->reach && access->reach < least ? access->reach : least;
  VEC_EACH (access, kernel->accesses) {
    if (access->reach == least) string_list_add(arena, &bases, arena_printf(arena, "`%s`", access->base));
  }
  return bases.count ? describe_reach(arena, least, string_list_join(arena, bases, ", ")) : NULL;
}

const char *describe_summary(Arena *arena, const KernelReport *kernel, const Summary *summary) {
  Text text = {.arena = arena};
  if (summary->moved_bytes > 0)
    text_printf(&text, "uses %g%% of the global bytes that it moves (about %s of %s a block) · ",
                floor(100 * summary->used_bytes / summary->moved_bytes + 1e-6),
                describe_bytes(arena, summary->used_bytes), describe_bytes(arena, summary->moved_bytes));
  text_printf(&text, "%lld B of static shared memory", (long long)kernel->shared_bytes);
  const char *reach = least_reach(arena, kernel);
  if (reach) text_printf(&text, " · %s", reach);
  if (summary->uncosted)
    text_printf(&text, " · %u of its %u accesses not costed", summary->uncosted, kernel->accesses.count);
  if (!kernel->complete) text_add(&text, " · without the code that was not analysed");
  return text.bytes;
}

const char *describe_share(Arena *arena, const Summary *summary, const AccessReport *access) {
  double share = round(100 * access_excess(access) / summary->excess),
         requests = fmax(round(access->cost.per_block), 1);
  return arena_printf(arena, "%s%g%% of the waste, in about %.0f request%s a block", share < 1 ? "under " : "",
                      fmax(share, 1), requests, requests > 1 ? "s" : "");
}
