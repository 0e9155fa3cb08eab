// The side panel's view of an access: a typical request, or the one that its selectors choose.
#include "server/base/strings.h"
#include "server/lsp/hover_text.h"
#include "server/lsp/lookup.h"
#include "server/report/describe.h"
#include "server/report/picture.h"

// False if they are no array of counts.
static bool read_selectors(const cJSON *selectors, Probe *probe) {
  const cJSON *selector = NULL;
  uint32_t count = 0;
  cJSON_ArrayForEach(selector, selectors) {
    if (!cJSON_IsNumber(selector) || selector->valueint < 0 || count > MAX_PROBED_LOOPS) return false;
    *(count ? &probe->trips[count - 1] : &probe->warp) = (uint32_t)selector->valueint;
    count++;
  }
  return cJSON_IsArray(selectors);
}

static bool is_same_access(const AccessReport *a, const AccessReport *b) {
  bool same = span_compare(a->span, b->span) == 0 && a->span.end == b->span.end && a->kind == b->kind &&
              string_equal(a->base, b->base) && a->via.count == b->via.count;
  for (uint32_t i = 0; same && i < a->via.count; i++) same = span_compare(a->via.items[i], b->via.items[i]) == 0;
  return same;
}

static const RequestView *find_request(const Results *answer, const Site *site) {
  for (uint32_t i = 0; answer && i < answer->kernels.count; i++) {
    if (!is_same_instance(answer->kernels.items[i], site->kernel)) continue;
    VEC_EACH (access, answer->kernels.items[i]->accesses) {
      if (access->request && is_same_access(access, site->access)) return access->request;
    }
  }
  return NULL;
}

static void fill_request(Arena *arena, cJSON *view, const Site *site, const RequestView *request) {
  AccessReport drawn = *site->access;
  cJSON *selectors = json_set_array(view, "dials");
  const char *cost = NULL;
  if (request) {
    drawn.picture = request->picture;
    drawn.cost.mean = request->cost;
    drawn.cost.ideal = request->ideal;
    cost = request->picture.active ? describe_cost(arena, &drawn, site->kernel->target) : "no lane runs it";
    VEC_EACH (selector, request->selectors) {
      cJSON *each = json_push_object(selectors);
      json_set_string(each, "name", selector->name);
      json_set_integer(each, "chosen", selector->chosen);
      json_set_integer(each, "count", selector->count);
    }
  }
  const Picture *picture = picture_create(arena, &drawn, site->kernel->target);
  json_set_string(view, "svg", picture ? picture_svg(arena, picture) : NULL);
  json_set_string(view, "request", cost);
}

cJSON *on_lanes(Call *call) {
  const cJSON *selectors = json_at(call->parameters, "dials");
  Probe probe = {.kind = PROBE_REQUEST};
  if (selectors && !read_selectors(selectors, &probe)) {
    call->error = "dials must be an array of at most 9 counts";
    return NULL;
  }
  SiteList sites = lookup_sites_here(call);
  const Results *answer = selectors && sites.count ? lookup_probe(call, probe, sites.items->kernel) : NULL;
  if (call->waits) return NULL;
  cJSON *views = cJSON_CreateArray();
  for (uint32_t i = 0; i < sites.count && i < MAX_LISTED; i++) {
    const Site *site = &sites.items[i];
    Hover facts = hover_start(call, false), context = hover_start(call, false);
    add_facts(&facts, site);
    add_context(&context, site);
    cJSON *view = json_push_object(views);
    json_set_string(view, "facts", text_string(&facts.markup.text));
    json_set_string(view, "context", text_string(&context.markup.text));
    fill_request(call->arena, view, site, find_request(answer, site));
  }
  return views;
}
