#include "server/check/kernels.h"

#include "server/base/strings.h"
#include "server/check/siblings.h"

#include <stdlib.h>

KernelStatus instance_status(const KernelReport *instance) {
  if (instance->race_free == VERDICT_NO) return STATUS_RACY;
  if (!instance->complete) return STATUS_NOT_ANALYSED;
  if (instance->race_free == VERDICT_UNKNOWN) return STATUS_UNKNOWN;
  return instance->race_free == VERDICT_YES ? STATUS_PROVED : STATUS_CONDITIONAL;
}

const char *status_name(KernelStatus status) {
  static const char *const names[] = {"proved", "conditional", "unknown", "not_analysed", "racy"};
  return names[status];
}

typedef struct {
  const KernelReport *kernel;
  uint32_t arrival;
} RankedKernel;

static int compare_kernels(const void *left, const void *right) {
  const RankedKernel *a = left, *b = right;
  int order = span_compare(a->kernel->span, b->kernel->span);
  if (!order) order = strcmp(a->kernel->name, b->kernel->name);
  if (!order) order = span_compare(a->kernel->launch_span, b->kernel->launch_span);
  return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static uint64_t key_of(Span span, const char *name) { return hash_string(span_hash(span), name); }
static uint64_t definition_key(const KernelReport *kernel) { return key_of(kernel->span, kernel->name); }

// An instance that is launched says more than an assumed one, and one that works more than one that is compiled out.
static uint32_t worth(const KernelReport *kernel) { return 1 + 2 * kernel->is_launched + !kernel->never_works; }

static uint64_t instance_key(const KernelReport *kernel) {
  return hash_string(definition_key(kernel), kernel->instance);
}

static void merge_instances(Plan *plan) {
  Results *results = plan->results;
  Map best = {0}, seen = {0}, with_launch = {0};
  VEC_EACH (run, results->runs) {
    VEC_EACH (kernel, (*run)->report.kernels) {
      if (kernel->launch_span.file && !kernel->never_works)
        map_put(plan->arena, &with_launch, instance_key(kernel), kernel);
      if (worth(kernel) > map_get_number(&best, definition_key(kernel)))
        map_put_number(plan->arena, &best, definition_key(kernel), worth(kernel));
    }
  }
  VEC(RankedKernel) ranked = {0};
  VEC_EACH (run, results->runs) {
    VEC_EACH (kernel, (*run)->report.kernels) {
      uint64_t definition = definition_key(kernel), key = hash_mix(definition, kernel->identity);
      if (map_get(&seen, key) || worth(kernel) < map_get_number(&best, definition)) continue;
      if (!kernel->launch_span.file && map_get(&with_launch, instance_key(kernel))) continue;
      map_put(plan->arena, &seen, key, kernel);
      VEC_PUSH(plan->arena, ranked, (RankedKernel){kernel, ranked.count});
    }
  }
  if (ranked.count) qsort(ranked.items, ranked.count, sizeof *ranked.items, compare_kernels);
  VEC_EACH (each, ranked) VEC_PUSH(plan->arena, results->kernels, siblings_qualify(plan, each->kernel));
}

static void group_instances(Results *results) {
  VEC_EACH (each, results->kernels) {
    const KernelReport *kernel = *each;
    if (each == results->kernels.items || definition_key(each[-1]) != definition_key(kernel))
      VEC_PUSH(results->arena, results->checked, (CheckedKernel){kernel->name, kernel->span, STATUS_PROVED, each, 0});
    CheckedKernel *checked = &VEC_LAST(results->checked);
    checked->count++;
    if (instance_status(kernel) > checked->status) checked->status = instance_status(kernel);
  }
}

// A kernel may be read in one build and not in another.
static void add_unread(Results *results) {
  Map positions = {0};
  for (uint32_t i = 0; i < results->checked.count; i++)
    map_put_number(results->arena, &positions, key_of(results->checked.items[i].span, results->checked.items[i].name),
                   i + 1);
  VEC_EACH (run, results->runs) {
    VEC_EACH (kernel, (*run)->report.unread) {
      uint64_t key = key_of(kernel->span, kernel->name);
      if (!map_get(&positions, key)) {
        VEC_PUSH(results->arena, results->checked, (CheckedKernel){.name = kernel->name, .span = kernel->span});
        map_put_number(results->arena, &positions, key, results->checked.count);
      }
      CheckedKernel *checked = &results->checked.items[map_get_number(&positions, key) - 1];
      if (checked->status < STATUS_NOT_ANALYSED) checked->status = STATUS_NOT_ANALYSED;
    }
  }
}

static int compare_checked(const void *left, const void *right) {
  const CheckedKernel *a = left, *b = right;
  int order = span_compare(a->span, b->span);
  return order ? order : strcmp(a->name, b->name);
}

uint32_t kernels_collect(Plan *plan) {
  Results *results = plan->results;
  merge_instances(plan);
  group_instances(results);
  uint32_t read = results->checked.count;
  add_unread(results);
  VEC_EACH (kernel, plan->unsupported) VEC_PUSH(plan->arena, results->checked, *kernel);
  if (results->checked.count)
    qsort(results->checked.items, results->checked.count, sizeof(CheckedKernel), compare_checked);
  return results->checked.count - read;
}
