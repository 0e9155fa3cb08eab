// The side panel's view of an access: a typical request, or the one that its selectors choose.
#include "server/base/strings.h"
#include "server/lsp/hover_text.h"
#include "server/lsp/lookup.h"
#include "server/lsp/race_picture.h"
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

// All but the context.
static cJSON *view_of(const Call *call, const Site *site, const Results *answer) {
  Hover facts = hover_start(call, false);
  Span other;
  const Timeline *race = lookup_race(site, &other);
  add_facts(&facts, site);
  cJSON *view = cJSON_CreateObject();
  json_set(view, "range", range_json(call->session->client.encoding, site->access->span));
  json_set_string(view, "facts", text_string(&facts.markup.text));
  json_set_string(view, "race", race ? race_svg(&facts, race) : NULL);
  fill_request(call->arena, view, site, find_request(answer, site));
  return view;
}

typedef struct {
  cJSON *json;
  Hover context;
  uint32_t repeats;
} View;

// An instance or a caller that would look the same is only named, under the first.
static void add_repeat(View *view, const Site *site) {
  if (++view->repeats > MAX_LISTED) return;
  add_labelled(&view->context, "also: ", "");
  add_origin(&view->context, site->kernel, site->access->via);
}

static cJSON *views_of(const Call *call, SiteList sites, const Results *answer) {
  View views[MAX_LISTED];
  uint32_t count = 0;
  VEC_EACH (site, sites) {
    cJSON *json = view_of(call, site, answer);
    View *same = views;
    while (same < views + count && !cJSON_Compare(same->json, json, true)) same++;
    if (same == views + count && count < MAX_LISTED) {
      views[count++] = (View){json, hover_start(call, false), 0};
      add_context(&same->context, site);
      continue;
    }
    if (same < views + count) add_repeat(same, site);
    cJSON_Delete(json);
  }
  cJSON *list = cJSON_CreateArray();
  for (const View *view = views; view < views + count; view++) {
    json_set_string(view->json, "context", text_string(&view->context.markup.text));
    cJSON_AddItemToArray(list, view->json);
  }
  return list;
}

cJSON *on_lanes(Call *call) {
  const cJSON *selectors = json_at(call->parameters, "dials");
  Probe probe = {.kind = PROBE_REQUEST};
  if (selectors && !read_selectors(selectors, &probe)) {
    call->error = "dials must be an array of at most 9 counts";
    return NULL;
  }
  SiteList sites = lookup_sites_at_cursor(call);
  if (sites.count && call->offset == sites.items->access->span.end) call->offset--;
  const Results *answer = selectors && sites.count ? lookup_probe(call, probe, sites.items->kernel) : NULL;
  return call->waits ? NULL : views_of(call, sites, answer);
}
