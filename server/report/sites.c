#include "server/report/sites.h"

#include <stdlib.h>

static int compare_sites(const void *left, const void *right) {
  const Site *a = left, *b = right;
  int order = span_compare(a->access->span, b->access->span);
  if (order) return order;
  if (a->access->span.end != b->access->span.end) return a->access->span.end < b->access->span.end ? -1 : 1;
  double a_waste = access_waste(a->access), b_waste = access_waste(b->access);
  return a_waste != b_waste ? (a_waste < b_waste) - (a_waste > b_waste) : (a->rank > b->rank) - (a->rank < b->rank);
}

static bool touches(Span span, Span window) {
  return !window.file || (span.begin <= window.end && span.end >= window.begin && span_is_in(span, window.file->path));
}

SiteList sites_collect(Arena *arena, const KernelReport *const *kernels, uint32_t count, Span window) {
  SiteList sites = {0};
  for (uint32_t i = 0; i < count; i++) {
    VEC_EACH (access, kernels[i]->accesses) {
      if (touches(access->span, window)) VEC_PUSH(arena, sites, (Site){kernels[i], access, sites.count});
    }
  }
  if (sites.count) qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
  return sites;
}

bool sites_share_place(const Site *a, const Site *b) {
  return span_compare(a->access->span, b->access->span) == 0 && a->access->span.end == b->access->span.end;
}

bool access_is_wasteful(const AccessReport *access) { return access_waste(access) >= 2; }
