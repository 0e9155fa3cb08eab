// Hovers on an access, a kernel, a buffer, a call and an integer expression.
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/hover_text.h"
#include "server/lsp/lookup.h"
#include "server/report/describe.h"
#include "server/report/explanation_text.h"
#include "server/report/summary.h"

static const char *brief_facts(const Hover *hover, const Site *site) {
  Arena *arena = hover->arena;
  const AccessReport *access = site->access;
  return arena_printf(arena, "%s · %s · %s", access_kind_name(access->kind), describe_stride(arena, access),
                      describe_cost(arena, access, site->kernel->target));
}

// One of the kinds, callers and instances at a place. The first is on show already, and repeats are left out.
static void add_variant(Hover *hover, StringList *seen, const KernelReport *kernel, SpanList via, const char *facts) {
  const char *caller = via.count ? arena_printf(hover->arena, ", called at %s", place_of(hover, via.items[0])) : "";
  uint32_t before = seen->count;
  string_list_add(hover->arena, seen, arena_printf(hover->arena, "%s%s", caller, facts));
  if (seen->count == before || !before || seen->count > MAX_LISTED) return;
  (before == 1 ? markup_paragraph : markup_line)(&hover->markup);
  markup_text(&hover->markup, "also in ");
  markup_code(&hover->markup, kernel->instance);
  markup_text(&hover->markup, arena_printf(hover->arena, "%s: ", caller));
  markup_prose(&hover->markup, facts);
}

static void add_entry(Hover *hover, const Site *site, bool is_first) {
  (is_first ? markup_paragraph : markup_line)(&hover->markup);
  markup_text(&hover->markup, arena_printf(hover->arena, "%s ", place_of(hover, site->access->span)));
  markup_code(&hover->markup, site->access->text);
  markup_text(&hover->markup, arena_printf(hover->arena, " %s", brief_facts(hover, site)));
}

static void add_list(Hover *hover, SiteList sites) {
  for (uint32_t i = 0; i < sites.count && i < MAX_LISTED; i++) add_entry(hover, &sites.items[i], i == 0);
  if (sites.count > MAX_LISTED)
    add_labelled(hover, "", arena_printf(hover->arena, "and %u more", sites.count - MAX_LISTED));
}

static void add_buffer_title(Hover *hover, const AccessReport *access) {
  markup_code(&hover->markup, access->base);
  markup_text(&hover->markup, arena_printf(hover->arena, " in %s memory", space_name(access->space)));
}

// Inside a subscript, the cursor may be on one of its variables.
static void add_variable(Hover *hover, const Explanation *index) {
  Span name = lookup_identifier(hover->call);
  if (!name.file || !index) return;
  VEC_EACH (definition, index->definitions) {
    if (string_equal(definition->name, span_text(hover->arena, name)))
      add_labelled(
          hover, "",
          arena_printf(hover->arena, "`%s`: %s", definition->name, describe_definition(hover->arena, definition)));
  }
}

// VS Code shows 250 px of a hover, with the diagnostics above our part and Quick Fix below it. These are its pixels.
enum { ROOM_BESIDE_PICTURE = 90, MESSAGE_LINE = 19, RELATED_LINE = 25, MESSAGE_COLUMNS = 87 };

// About what the diagnostics at the position take; 0 if there is none.
static uint32_t diagnostics_height(const Call *call) {
  MarkList marks = marks_of(call->arena, call->document);
  uint32_t height = 0;
  VEC_EACH (mark, marks) {
    if (!span_holds(mark->place, call->offset)) continue;
    cJSON *diagnostic = diagnostic_json(call->session, call->arena, *mark);
    uint32_t columns = utf8_width(json_string_at(diagnostic, "message")) + utf8_width(" lanewise(bank-conflict)");
    height += (columns / MESSAGE_COLUMNS + 1) * MESSAGE_LINE +
              (uint32_t)cJSON_GetArraySize(json_at(diagnostic, "relatedInformation")) * RELATED_LINE;
    cJSON_Delete(diagnostic);
  }
  return height;
}

// The panel has the rest.
static void add_short_form(Hover *hover, const Site *site, bool has_room) {
  const Call *call = hover->call;
  Span other;
  if (!lookup_race(site, &other)) {
    add_cost(hover, site);
    markup_text(&hover->markup, " · ");
  }
  add_pattern(hover, site);
  markup_text(&hover->markup, " · ");
  cJSON *target = cJSON_CreateObject();
  json_set_string(target, "uri", call->document->uri);
  json_set(target, "position", position_json(call->session->client.encoding, site->access->span.file, call->offset));
  markup_command(&hover->markup, has_room ? "more" : "picture and more", "lanewise.showLanes", target);
  if (has_room) add_picture(hover, site);
}

static Span hover_access(Hover *hover) {
  SiteList sites = lookup_sites_here(hover->call);
  if (!sites.count) return (Span){0};
  uint32_t taken =
      hover->call->session->client.has_panel && hover->markup.markdown ? diagnostics_height(hover->call) : 0;
  if (taken) {
    add_short_form(hover, sites.items, taken <= ROOM_BESIDE_PICTURE);
    return sites.items->access->span;
  }
  add_facts(hover, sites.items);
  add_picture(hover, sites.items);
  add_context(hover, sites.items);
  add_variable(hover, sites.items->access->index);
  StringList seen = {0};
  VEC_EACH (site, sites) add_variant(hover, &seen, site->kernel, site->access->via, brief_facts(hover, site));
  return sites.items->access->span;
}

static void add_kernel(Hover *hover, const KernelReport *kernel) {
  Arena *arena = hover->arena;
  Summary summary = summary_of(arena, kernel);
  markup_code(&hover->markup, kernel->instance);
  markup_text(&hover->markup, " ");
  markup_bold(&hover->markup, lookup_verdict(hover->call, kernel));
  add_labelled(hover, arena_printf(arena, "%s, ", kernel->target->name), describe_launch(arena, kernel, hover->folder));
  add_labelled(hover, "", describe_summary(arena, kernel, &summary));
  add_caveats(hover, kernel->assumes, kernel->unknown);
  for (uint32_t i = 0; i < summary.ranked.count && i < MAX_RANKED; i++) {
    add_entry(hover, &summary.ranked.items[i], i == 0);
    markup_text(&hover->markup,
                arena_printf(arena, " · %s", describe_share(arena, &summary, summary.ranked.items[i].access)));
  }
}

static const KernelReport *shown_of(const Call *call, CheckedKernel instances) {
  return instances.count ? instances.items[lookup_shown_instance(call, instances)] : NULL;
}

// Elsewhere in the file, a kernel's name stands for it, or for each of its parallel loops.
static Span hover_kernel(Hover *hover, const KernelReport *enclosing) {
  if (enclosing) {
    if (!span_holds(enclosing->span, hover->call->offset)) return (Span){0};
    add_kernel(hover, enclosing);
    return enclosing->span;
  }
  Span name = lookup_identifier(hover->call);
  KernelList kernels = name.file ? lookup_kernels(hover->call) : (KernelList){0};
  uint32_t listed = 0;
  VEC_EACH (each, kernels) {
    if (listed == MAX_LISTED || !string_equal(each->items[0]->name, span_text(hover->arena, name))) continue;
    if (listed++) markup_paragraph(&hover->markup);
    add_kernel(hover, shown_of(hover->call, *each));
  }
  return listed ? name : (Span){0};
}

// A buffer that is declared outside the kernels may serve several.
static Span hover_declaration(Hover *hover) {
  Span name = lookup_identifier(hover->call);
  KernelList kernels = name.file ? lookup_kernels(hover->call) : (KernelList){0};
  SiteList sites = {0};
  VEC_EACH (each, kernels) {
    SiteList own = lookup_buffer(hover->call, shown_of(hover->call, *each), span_text(hover->arena, name));
    VEC_EACH (site, own) {
      Span declaration = site->access->declaration;
      if (span_is_in(declaration, name.file->path) && span_start(declaration).line == span_start(name).line)
        VEC_PUSH(hover->arena, sites, *site);
    }
  }
  if (!sites.count) return (Span){0};
  add_buffer_title(hover, sites.items->access);
  add_list(hover, sites);
  return name;
}

static Span hover_buffer(Hover *hover, const KernelReport *kernel) {
  Span name = lookup_identifier(hover->call);
  SiteList sites = name.file ? lookup_buffer(hover->call, kernel, span_text(hover->arena, name)) : (SiteList){0};
  if (!sites.count) return (Span){0};
  const AccessReport *first = sites.items->access;
  add_buffer_title(hover, first);
  VEC_EACH (buffer, kernel->buffers) {
    if (string_equal(buffer->base, first->base))
      add_labelled(hover, "over all its accesses: ", describe_uniqueness(buffer->unique, hover->proved));
  }
  add_list(hover, sites);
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
  add_list(hover, reached);
  return name;
}

// It adds to what `span` has, if that is a place.
static Span hover_wait(Hover *hover, const KernelReport *kernel, Span span) {
  Span name = lookup_identifier(hover->call);
  StringList sources = {0};
  VEC_EACH (wait, kernel->waits) {
    // A name that is followed by its arguments, and not one of those.
    if (name.file && span_is_in(wait->span, name.file->path) && span_holds(wait->span, name.begin) &&
        strchr("(< ", name.file->text[name.end]))
      string_list_add(hover->arena, &sources,
                      arena_printf(hover->arena, "%s at %s", wait->source.message, place_of(hover, wait->source.span)));
  }
  if (!sources.count) return span;
  if (span.file) markup_paragraph(&hover->markup);
  markup_text(&hover->markup, "Waits for:");
  for (uint32_t i = 0; i < sources.count && i < MAX_LISTED; i++) add_labelled(hover, "", sources.items[i]);
  return span.file ? span : name;
}

typedef struct {
  const KernelReport *kernel;
  const ValueReport *value;
} ProbedValue;

typedef VEC(ProbedValue) ProbedValueList;

// Those of the instance on show first.
static ProbedValueList probed_in(Arena *arena, const Results *answer, const KernelReport *shown) {
  ProbedValueList probed = {0};
  for (int round = 0; round < 2; round++) {
    VEC_EACH (kernel, answer->kernels) {
      if ((shown && is_same_instance(*kernel, shown)) == round) continue;
      VEC_EACH (value, (*kernel)->values) VEC_PUSH(arena, probed, (ProbedValue){*kernel, value});
    }
  }
  return probed;
}

static Span hover_value(Hover *hover, Call *call, const KernelReport *shown) {
  Piece piece = lookup_piece(call);
  bool may_be_integer =
      call->document->findings.results->kernels.count && (piece.kind == PIECE_NAME || piece.kind == PIECE_MARK);
  const Results *answer = may_be_integer ? lookup_probe(call, (Probe){.kind = PROBE_VALUE}, shown) : NULL;
  ProbedValueList probed = answer ? probed_in(hover->arena, answer, shown) : (ProbedValueList){0};
  if (!probed.count) return (Span){0};
  const ValueReport *value = probed.items->value;
  markup_code(&hover->markup, span_text(hover->arena, value->span));
  if (value->printed)
    markup_block(&hover->markup, value->printed);
  else
    add_explanation(hover, value->explanation);
  markup_paragraph(&hover->markup);
  add_origin(hover, probed.items->kernel, value->via);
  StringList seen = {0};
  VEC_EACH (each, probed)
    if (!each->value->printed)
      add_variant(hover, &seen, each->kernel, each->value->via,
                  describe_briefly(hover->arena, each->value->explanation));
  return value->span;
}

cJSON *on_hover(Call *call) {
  Hover hover = hover_start(call, call->session->client.markdown);
  const KernelReport *kernel = shown_of(call, lookup_enclosing_kernel(call));
  Span span = hover_access(&hover);
  if (!span.file) span = hover_kernel(&hover, kernel);
  if (!span.file && !kernel) span = hover_declaration(&hover);
  if (!span.file && kernel) span = hover_buffer(&hover, kernel);
  if (!span.file && kernel) span = hover_call(&hover, kernel);
  if (kernel) span = hover_wait(&hover, kernel, span);
  if (!span.file) span = hover_value(&hover, call, kernel);
  if (!span.file) return NULL;
  cJSON *result = cJSON_CreateObject();
  json_set(result, "contents", markup_json(&hover.markup));
  json_set(result, "range", range_json(call->session->client.encoding, span));
  return result;
}
