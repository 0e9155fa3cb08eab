#include "analysis/driver/answer.h"

#include "analysis/explain/explain.h"
#include "analysis/facts/tally.h"

enum { MAX_CALLERS = 8 };

bool kernel_is_probed(const Kernel *kernel, const Probe *probe) {
  VEC_EACH (effect, kernel->effects) {
    Op op = kernel_at(kernel, *effect)->op;
    if (op == OP_MARK || (op == OP_ACCESS && probe_hits(probe, PROBE_REQUEST, kernel_site(kernel, *effect)->span)))
      return true;
  }
  return false;
}

// The lowest is the innermost expression. Of `i++`, the value that is read goes before the one that is stored.
static uint64_t rank_of(const Site *site) {
  return (uint64_t)(site->span.end - site->span.begin) << 1 | (site->kind == ACCESS_STORE);
}

void answer_values(Arena *arena, const Kernel *kernel, KernelReport *report) {
  Arena *scratch = arena_create();
  ValueList *by_site = ARENA_ARRAY(scratch, ValueList, kernel->sites.count);
  uint64_t best = UINT64_MAX;
  VEC_EACH (effect, kernel->effects) {
    if (kernel_at(kernel, *effect)->op != OP_MARK) continue;
    VEC_PUSH(scratch, by_site[kernel_at(kernel, *effect)->value], *effect);
    if (rank_of(kernel_site(kernel, *effect)) < best) best = rank_of(kernel_site(kernel, *effect));
  }
  Explainer *explainer = explainer_create(arena, model_create(scratch, kernel, KEEP_NAMES), NULL);
  for (uint32_t i = 0; i < kernel->sites.count && report->values.count < MAX_CALLERS; i++) {
    const Site *site = &kernel->sites.items[i];
    if (!by_site[i].count || rank_of(site) != best) continue;
    VEC_PUSH(arena, report->values,
             (ValueReport){site->span, calls_outermost_first(arena, site->via),
                           explain_marks(explainer, by_site[i], span_text(scratch, site->span)),
                           site->reason ? arena_strdup(arena, site->reason) : NULL});
  }
  arena_destroy(scratch);
}

static void add_loop_selectors(Arena *arena, const Kernel *kernel, uint32_t loop, const Probe *probe,
                               RequestView *view) {
  if (!loop) return;
  add_loop_selectors(arena, kernel, kernel_loop(kernel, loop)->parent, probe, view);
  const char *name = kernel_loop_name(kernel, loop);
  if (view->selectors.count < MAX_PROBED_LOOPS)
    VEC_PUSH(arena, view->selectors,
             (Selector){name ? arena_printf(arena, "trip of %s", name) : "trip",
                        probe->trips[view->selectors.count - 1], 1});
}

static const RequestView *pick_request(Arena *arena, Tallier *tallier, AccessGroup group, const Probe *probe) {
  RequestView *view = ARENA_NEW(arena, RequestView);
  VEC_PUSH(arena, view->selectors, (Selector){"warp", probe->warp, 1});
  add_loop_selectors(arena, tallier->model->kernel, group.items[0]->loop, probe, view);
  Selector unrolled = {"unrolled trip", (uint32_t)lesser(probe->trips[view->selectors.count - 1], group.count - 1),
                       group.count};
  const Access *access = group.items[unrolled.chosen];
  Tally tally =
      tally_request(tallier, service_as_compiled(tallier, access), view->selectors.items, view->selectors.count);
  if (group.count > 1) VEC_PUSH(arena, view->selectors, unrolled);
  view->picture = tally.picture;
  picture_rebase(&view->picture, access->object->start);
  view->cost = tally.actual;
  view->ideal = tally.ideal;
  return view;
}

void answer_requests(Arena *arena, const Kernel *kernel, const Facts *facts, const Probe *probe, KernelReport *report) {
  Arena *scratch = arena_create();
  Tallier tallier = tallier_create(model_create(scratch, kernel, KEEP_NAMES));
  AccessGroupList groups = group_accesses(tallier.model);
  for (uint32_t i = 0; i < facts->accesses.count; i++) {
    AccessReport *access = &report->accesses.items[i];
    VEC_EACH (group, groups) {
      if (group->items[0]->id == facts->accesses.items[i].instruction && access->cost.known &&
          probe_hits(probe, PROBE_REQUEST, access->span))
        access->request = pick_request(arena, &tallier, *group, probe);
    }
  }
  arena_destroy(scratch);
}
