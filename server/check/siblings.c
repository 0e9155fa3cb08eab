#include "server/check/siblings.h"

#include "server/base/path.h"
#include "server/base/strings.h"

enum { GROUP_STEPS = 20000000, FIRST_SIBLINGS = 4 };

// By its folder and the headers that it names, itself or through other sources. 0 if it has kernels or launches of its
// own, or if the user named it. Those sources are added to `parts`, unless that is NULL.
static uint64_t family_of(const Plan *plan, const char *source, StringList *parts) {
  if (map_find(&plan->is_named, source) || dialect_of(source) != DIALECT_C) return 0;
  Arena *scratch = arena_create();
  StringList sources = {0}, headers = {0};
  VEC_PUSH(scratch, sources, source);
  bool is_thin = true;
  for (uint32_t i = 0; is_thin && i < sources.count; i++) {
    const Outline *outline = workspace_outline(plan->request->workspace, sources.items[i]);
    is_thin = !(outline->traits & TRAIT_GPU);
    for (const char *name = outline->includes; *name; name += strlen(name) + 1) {
      const char *included =
          file_type(name).role == ROLE_SOURCE
              ? index_resolve_include(workspace_index(plan->request->workspace), name, sources.items[i])
              : NULL;
      string_list_add(scratch, included ? &sources : &headers, included ? included : name);
    }
  }
  string_list_sort(&headers);
  uint64_t family = hash_string(0, path_parent(scratch, source));
  VEC_EACH (name, headers) family = hash_string(family, *name);
  if (parts) string_list_extend(plan->arena, parts, sources);
  arena_destroy(scratch);
  return is_thin ? family : 0;
}

// Takes so many out of the list, spread evenly over it.
static StringList take_spread(Arena *arena, StringList *list, uint64_t count) {
  StringList taken = {0}, left = {0};
  for (uint64_t i = 0; i < list->count; i++) {
    StringList *to = i * count % list->count < count ? &taken : &left;
    VEC_PUSH(arena, *to, list->items[i]);
  }
  *list = left;
  return taken;
}

SiblingsList siblings_set_aside(Plan *plan, StringList *sources) {
  SiblingsList groups = {0};
  StringList firsts = {0};
  Map numbers = {0};
  VEC_EACH (source, *sources) {
    uint64_t family = sources->count > FIRST_SIBLINGS ? family_of(plan, *source, NULL) : 0;
    if (!family) {
      VEC_PUSH(plan->arena, firsts, *source);
      continue;
    }
    if (!map_get(&numbers, family)) {
      VEC_PUSH(plan->arena, groups, (Siblings){0});
      map_put_number(plan->arena, &numbers, family, groups.count);
    }
    VEC_PUSH(plan->arena, groups.items[map_get_number(&numbers, family) - 1].waiting, *source);
  }
  VEC_EACH (group, groups) {
    group->first = take_spread(plan->arena, &group->waiting, FIRST_SIBLINGS);
    string_list_extend(plan->arena, &firsts, group->first);
  }
  *sources = firsts;
  return groups;
}

static void note_sampled(Plan *plan, const Report *report, const char *reason) {
  VEC_EACH (kernel, report->kernels) map_put(plan->arena, &plan->sampled_kernels, span_hash(kernel->span), reason);
  VEC_EACH (span, report->declined) map_put(plan->arena, &plan->sampled_kernels, span_hash(*span), reason);
}

StringList siblings_afforded(Plan *plan, const Siblings *siblings, const Map *runs) {
  uint64_t steps = 1;
  VEC_EACH (root, siblings->first) {
    const Run *run = map_find(runs, *root);
    steps += run ? run->report.lowering_steps : 0;
  }
  StringList left = siblings->waiting,
             chosen = take_spread(plan->arena, &left,
                                  steps < GROUP_STEPS ? (GROUP_STEPS - steps) * FIRST_SIBLINGS / steps : 0);
  const char *reason = arena_printf(
      plan->arena, "%u of the %u files that instantiate its header are past the limit on the work for one kernel",
      left.count, siblings->waiting.count + FIRST_SIBLINGS);
  VEC_EACH (root, siblings->first) {
    const Run *run = map_find(runs, *root);
    if (run && left.count) note_sampled(plan, &run->report, reason);
  }
  VEC_EACH (source, left) family_of(plan, *source, &plan->left_out);
  return chosen;
}

const KernelReport *siblings_qualify(Plan *plan, const KernelReport *kernel) {
  const char *reason = map_get(&plan->sampled_kernels, span_hash(kernel->span));
  if (!reason) return kernel;
  KernelReport *copy = arena_copy(plan->arena, kernel, 1, sizeof *kernel);
  copy->has_skipped_launches = true;
  if (copy->race_free == VERDICT_YES || copy->race_free == VERDICT_CONDITIONAL) {
    copy->race_free = VERDICT_UNKNOWN;
    copy->unknown = reason;
  }
  const char *message = arena_printf(plan->arena, "`%s` is not analysed in full: %s", kernel->name, reason);
  VEC_DETACH(plan->arena, copy->findings);
  VEC_PUSH(plan->arena, copy->findings, not_analysed_note(plan->arena, kernel->span, message, NULL));
  return copy;
}
