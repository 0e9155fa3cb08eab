#include "server/lsp/hover_text.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/lookup.h"
#include "server/lsp/race_picture.h"
#include "server/report/describe.h"
#include "server/report/explanation_text.h"
#include "server/report/picture.h"
#include "server/report/summary.h"
#include "server/report/tile_text.h"

Hover hover_start(const Call *call, bool markdown) {
  const Document *document = call->document;
  return (Hover){call,
                 call->arena,
                 path_parent(call->arena, document->path),
                 document->findings.proved,
                 {.text = {.arena = call->arena}, .markdown = markdown}};
}

const char *place_of(const Hover *hover, Span span) {
  if (span_is_in(span, hover->call->document->path))
    return arena_printf(hover->arena, "line %u", span_start(span).line);
  return describe_place(hover->arena, span, hover->folder);
}

void add_labelled(Hover *hover, const char *label, const char *text) {
  markup_line(&hover->markup);
  markup_prose(&hover->markup, arena_printf(hover->arena, "%s%s", label, text));
}

void add_caveats(Hover *hover, StringList assumes, const char *unknown) {
  if (assumes.count) add_labelled(hover, "assumes: ", string_list_join(hover->arena, assumes, "; "));
  if (unknown && hover->proved) add_labelled(hover, "unknown: ", unknown);
}

void add_title(Hover *hover, const Site *site) {
  markup_code(&hover->markup, site->access->text);
  markup_text(&hover->markup, arena_printf(hover->arena, " %s", describe_operation(hover->arena, site->access)));
}

// A race takes the place of uniqueness, which is about the one access alone and would read as a denial.
void add_pattern(Hover *hover, const Site *site) {
  Arena *arena = hover->arena;
  const AccessReport *access = site->access;
  Span other;
  if (!lookup_race(site, &other)) {
    markup_text(&hover->markup, describe_pattern(arena, access, hover->proved));
    return;
  }
  const char *rival = span_compare(other, access->span) == 0 ? "itself in another thread" : place_of(hover, other);
  markup_bold(&hover->markup, arena_printf(arena, "races with %s", rival));
  markup_text(&hover->markup,
              arena_printf(arena, " · %s · %s", describe_stride(arena, access), describe_alignment(arena, access)));
}

void add_cost(Hover *hover, const Site *site) {
  markup_bold(&hover->markup, describe_cost(hover->arena, site->access, site->kernel->target));
}

void add_facts(Hover *hover, const Site *site) {
  add_title(hover, site);
  markup_line(&hover->markup);
  add_pattern(hover, site);
  markup_line(&hover->markup);
  add_cost(hover, site);
}

void add_picture(Hover *hover, const Site *site) {
  Span other;
  const Timeline *race = lookup_race(site, &other);
  const Picture *picture = picture_create(hover->arena, site->access, site->kernel->target);
  bool draws = hover->markup.markdown && hover->call->session->client.draws_svg;
  const char *tile = race ? NULL : tile_picture(hover->arena, site->access, site->kernel->target->lanes);
  if (tile) markup_block(&hover->markup, tile);
  if (race && draws)
    markup_image(&hover->markup, "the two threads of the race", race_svg(hover, race));
  else if (race)
    markup_block(&hover->markup, race_text_picture(hover, race));
  else if (!picture)
    markup_paragraph(&hover->markup);
  else if (draws)
    markup_image(&hover->markup, picture->caption, picture_svg(hover->arena, picture));
  else
    markup_block(&hover->markup,
                 arena_printf(hover->arena, "%s\n%s", picture_blocks(hover->arena, picture), picture->caption));
}

void add_origin(Hover *hover, const KernelReport *kernel, SpanList via) {
  markup_code(&hover->markup, kernel->instance);
  markup_text(&hover->markup, arena_printf(hover->arena, " on %s, %s", kernel->target->name,
                                           describe_launch(hover->arena, kernel, hover->folder)));
  if (via.count) add_labelled(hover, "called at ", place_of(hover, via.items[0]));
}

void add_explanation(Hover *hover, const Explanation *explanation) {
  DetailList details = describe_explanation(hover->arena, explanation);
  VEC_EACH (detail, details) add_labelled(hover, arena_printf(hover->arena, "%s: ", detail->label), detail->text);
}

void add_context(Hover *hover, const Site *site) {
  add_origin(hover, site->kernel, site->access->via);
  if (site->access->index) add_explanation(hover, site->access->index);
  const char *strides = describe_tile_strides(hover->arena, site->access);
  if (strides) add_labelled(hover, "strides: ", strides);
  if (site->access->layout) add_labelled(hover, "layout: ", site->access->layout);
  if (site->access->reach)
    add_labelled(hover, "32-bit index: ", describe_reach(hover->arena, site->access->reach, site->access->base));
  if (site->access->suggestion) add_labelled(hover, "suggestion: ", site->access->suggestion);
  add_caveats(hover, site->access->assumes, site->access->unknown);
}
