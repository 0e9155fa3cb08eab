// Hovers on an access, a kernel, a buffer and a call; and the side panel's view of an access.
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/lookup.h"
#include "server/lsp/markup.h"
#include "server/report/describe.h"
#include "server/report/picture.h"

#include <stdlib.h>

enum { MAX_LISTED = 8, MAX_RANKED = 5 };

typedef struct {
  const Call *call;
  Arena *arena;
  const char *folder; // the document's; other files are named from here
  bool proved;
  Markup markup;
} Hover;

static Hover hover_start(const Call *call, bool markdown) {
  const Document *document = call->document;
  return (Hover){call,
                 call->arena,
                 path_parent(call->arena, document->path),
                 document->findings.proved,
                 {.text = {.arena = call->arena}, .markdown = markdown}};
}

static const char *place_of(const Hover *hover, Span span) {
  if (span_is_in(span, hover->call->document->path))
    return arena_printf(hover->arena, "line %u", span_start(span).line);
  return describe_place(hover->arena, span, hover->folder);
}

static void add_labelled(Hover *hover, const char *label, const char *text) {
  markup_line(&hover->markup);
  markup_prose(&hover->markup, arena_printf(hover->arena, "%s%s", label, text));
}

static void add_caveats(Hover *hover, StringList assumes, const char *unknown) {
  if (assumes.count) add_labelled(hover, "assumes: ", string_list_join(hover->arena, assumes, "; "));
  if (unknown && hover->proved) add_labelled(hover, "unknown: ", unknown);
}

static void add_facts(Hover *hover, const Site *site) {
  Arena *arena = hover->arena;
  const AccessReport *access = site->access;
  markup_code(&hover->markup, access->text);
  markup_text(&hover->markup, arena_printf(arena, " %s", describe_operation(arena, access)));
  add_labelled(hover, "", describe_pattern(arena, access, hover->proved));
  markup_line(&hover->markup);
  markup_bold(&hover->markup, describe_cost(arena, access, site->kernel->target));
}

static void add_picture(Hover *hover, const Site *site) {
  const Picture *picture = picture_create(hover->arena, site->access, site->kernel->target);
  if (!picture)
    markup_paragraph(&hover->markup);
  else if (hover->markup.markdown && hover->call->session->client.draws_svg)
    markup_image(&hover->markup, picture->caption, picture_svg(hover->arena, picture));
  else
    markup_block(&hover->markup,
                 arena_printf(hover->arena, "%s\n%s", picture_blocks(hover->arena, picture), picture->caption));
}

static void add_context(Hover *hover, const Site *site) {
  const KernelReport *kernel = site->kernel;
  markup_code(&hover->markup, kernel->instance);
  markup_text(&hover->markup, arena_printf(hover->arena, " on %s, %s", kernel->target->name,
                                           describe_launch(hover->arena, kernel, hover->folder)));
  if (site->access->via.count) add_labelled(hover, "called at ", place_of(hover, site->access->via.items[0]));
  if (site->access->formula) {
    add_labelled(hover, "index ", "");
    markup_code(&hover->markup, site->access->formula);
  }
  add_caveats(hover, site->access->assumes, site->access->unknown);
}

static const char *brief_facts(const Hover *hover, const Site *site) {
  Arena *arena = hover->arena;
  const AccessReport *access = site->access;
  return arena_printf(arena, "%s · %s · %s", access_kind_name(access->kind), describe_stride(arena, access),
                      describe_cost(arena, access, site->kernel->target));
}

// The other kinds, callers and instances at one place. Instances that change nothing are left out.
static void add_variants(Hover *hover, SiteList sites) {
  StringList seen = {0};
  VEC_EACH (site, sites) {
    SpanList via = site->access->via;
    const char *facts = brief_facts(hover, site);
    const char *caller = via.count ? arena_printf(hover->arena, ", called at %s", place_of(hover, via.items[0])) : "";
    uint32_t before = seen.count;
    string_list_add(hover->arena, &seen, arena_printf(hover->arena, "%s%s", caller, facts));
    if (seen.count == before || site == sites.items) continue;
    if (seen.count > MAX_LISTED) break;
    (before == 1 ? markup_paragraph : markup_line)(&hover->markup);
    markup_text(&hover->markup, "also in ");
    markup_code(&hover->markup, site->kernel->instance);
    markup_text(&hover->markup, arena_printf(hover->arena, "%s: %s", caller, facts));
  }
}

static void add_list(Hover *hover, SiteList sites, uint32_t limit) {
  for (uint32_t i = 0; i < sites.count && i < limit; i++) {
    const Site *site = &sites.items[i];
    (i ? markup_line : markup_paragraph)(&hover->markup);
    markup_text(&hover->markup, arena_printf(hover->arena, "%s ", place_of(hover, site->access->span)));
    markup_code(&hover->markup, site->access->text);
    markup_text(&hover->markup, arena_printf(hover->arena, " %s", brief_facts(hover, site)));
  }
  if (sites.count > limit) add_labelled(hover, "", arena_printf(hover->arena, "and %u more", sites.count - limit));
}

static Span hover_access(Hover *hover) {
  SiteList sites = lookup_sites_here(hover->call);
  if (!sites.count) return (Span){0};
  add_facts(hover, sites.items);
  add_picture(hover, sites.items);
  add_context(hover, sites.items);
  add_variants(hover, sites);
  return sites.items->access->span;
}

static int compare_waste(const void *left, const void *right) {
  const Site *a = left, *b = right;
  double a_waste = access_waste(a->access), b_waste = access_waste(b->access);
  return a_waste != b_waste ? (a_waste < b_waste) - (a_waste > b_waste) : (a->rank > b->rank) - (a->rank < b->rank);
}

static Span hover_kernel(Hover *hover, const KernelReport *kernel) {
  if (!span_holds(kernel->span, hover->call->offset)) return (Span){0};
  Arena *arena = hover->arena;
  SiteList wasteful = {0};
  VEC_EACH (access, kernel->accesses) {
    if (access_is_wasteful(access)) VEC_PUSH(arena, wasteful, (Site){kernel, access, wasteful.count});
  }
  if (wasteful.count) qsort(wasteful.items, wasteful.count, sizeof *wasteful.items, compare_waste);
  markup_code(&hover->markup, kernel->instance);
  markup_text(&hover->markup, " ");
  markup_bold(&hover->markup, hover->proved ? describe_verdict(kernel) : proofs_pending);
  add_labelled(hover, arena_printf(arena, "%s, ", kernel->target->name), describe_launch(arena, kernel, hover->folder));
  add_labelled(hover, "",
               arena_printf(arena, "%u access%s, %u at twice the ideal cost or more · %lld B of static shared memory",
                            kernel->accesses.count, kernel->accesses.count == 1 ? "" : "es", wasteful.count,
                            (long long)kernel->shared_bytes));
  add_caveats(hover, kernel->assumes, kernel->unknown);
  add_list(hover, wasteful, MAX_RANKED);
  return kernel->span;
}

static Span hover_buffer(Hover *hover, const KernelReport *kernel) {
  Span name = lookup_identifier(hover->call);
  SiteList sites = name.file ? lookup_buffer(hover->call, kernel, span_text(hover->arena, name)) : (SiteList){0};
  if (!sites.count) return (Span){0};
  const AccessReport *first = sites.items->access;
  markup_code(&hover->markup, first->base);
  markup_text(&hover->markup, arena_printf(hover->arena, " in %s memory", space_name(first->space)));
  VEC_EACH (buffer, kernel->buffers) {
    if (string_equal(buffer->base, first->base))
      add_labelled(hover, "over all its accesses: ", describe_uniqueness(buffer->unique, hover->proved));
  }
  add_list(hover, sites, MAX_LISTED);
  return name;
}

static Span hover_call(Hover *hover, const KernelReport *kernel) {
  Span name = lookup_identifier(hover->call);
  SiteList reached = {0};
  VEC_EACH (access, kernel->accesses) {
    if (name.file && access->via.count && span_compare(access->via.items[0], name) == 0)
      VEC_PUSH(hover->arena, reached, (Site){kernel, access, 0});
  }
  if (!reached.count) return (Span){0};
  markup_text(&hover->markup, "Accesses made by this call:");
  add_list(hover, reached, MAX_LISTED);
  return name;
}

cJSON *on_hover(Call *call) {
  Hover hover = hover_start(call, call->session->client.markdown);
  Instances instances = lookup_enclosing_kernel(call);
  const KernelReport *kernel =
      instances.count ? instances.items[lookup_shown_instance(call->document, instances)] : NULL;
  Span span = hover_access(&hover);
  if (!span.file && kernel) span = hover_kernel(&hover, kernel);
  if (!span.file && kernel) span = hover_buffer(&hover, kernel);
  if (!span.file && kernel) span = hover_call(&hover, kernel);
  if (!span.file) return NULL;
  cJSON *result = cJSON_CreateObject();
  json_set(result, "contents", markup_json(&hover.markup));
  json_set(result, "range", range_json(call->session->client.encoding, span));
  return result;
}

cJSON *on_lanes(Call *call) {
  SiteList sites = lookup_sites_here(call);
  cJSON *views = cJSON_CreateArray();
  for (uint32_t i = 0; i < sites.count && i < MAX_LISTED; i++) {
    const Site *site = &sites.items[i];
    const Picture *picture = picture_create(call->arena, site->access, site->kernel->target);
    Hover facts = hover_start(call, false), context = hover_start(call, false);
    add_facts(&facts, site);
    add_context(&context, site);
    cJSON *view = json_push_object(views);
    json_set_string(view, "facts", text_string(&facts.markup.text));
    json_set_string(view, "svg", picture ? picture_svg(call->arena, picture) : NULL);
    json_set_string(view, "context", text_string(&context.markup.text));
  }
  return views;
}
