// hover_text.h: the paragraphs that hovers and the side panel are made of.
#pragma once
#include "server/lsp/markup.h"
#include "server/lsp/methods.h"
#include "server/report/sites.h"

enum { MAX_LISTED = 8 };

typedef struct {
  const Call *call;
  Arena *arena;
  const char *folder; // the document's; other files are named from here
  bool proved;
  Markup markup;
} Hover;

Hover hover_start(const Call *call, bool markdown);
// "line 12" in the document, else "k.cuh:12".
const char *place_of(const Hover *hover, Span span);

// Each of these three starts a line.
void add_labelled(Hover *hover, const char *label, const char *text);
void add_caveats(Hover *hover, StringList assumes, const char *unknown);
void add_explanation(Hover *hover, const Explanation *explanation);

// The access and its kind; its stride, alignment and uniqueness or race; its cost. Then all three, as lines.
void add_title(Hover *hover, const Site *site);
void add_pattern(Hover *hover, const Site *site);
void add_cost(Hover *hover, const Site *site);
void add_facts(Hover *hover, const Site *site);
// Ends the paragraph, with a picture of the access's race or lanes if there is one.
void add_picture(Hover *hover, const Site *site);
// The instance, its launch and the caller.
void add_origin(Hover *hover, const KernelReport *kernel, SpanList via);
// The access's origin, its index and what its facts rest on.
void add_context(Hover *hover, const Site *site);
