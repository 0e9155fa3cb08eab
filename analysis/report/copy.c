#include "analysis/report/copy.h"

#include "grammar/base/map.h"

typedef struct {
  Arena *arena, *scratch;
  SpanMapper mapper;
  bool all_accesses;
  Map strings; // instances repeat each other's words
} Copier;

static void copy_string(Copier *copier, const char **text) {
  if (!*text) return;
  const char *copy = map_find(&copier->strings, *text);
  if (!copy) {
    copy = arena_strdup(copier->arena, *text);
    map_set(copier->scratch, &copier->strings, copy, copy);
  }
  *text = copy;
}

static void copy_strings(Copier *copier, StringList *list) {
  VEC_DETACH(copier->arena, *list);
  VEC_EACH (item, *list) copy_string(copier, item);
}

static Span copy_span(const Copier *copier, Span span) {
  return span.file ? copier->mapper.map(copier->mapper.context, span) : span;
}
static bool lasts(const Copier *copier, Span span) { return copy_span(copier, span).file; }

static SpanList copy_spans(Copier *copier, SpanList spans) {
  SpanList copy = {0};
  VEC_EACH (span, spans) {
    if (lasts(copier, *span)) VEC_PUSH(copier->arena, copy, copy_span(copier, *span));
  }
  return copy;
}

static const Witness *copy_witness(Copier *copier, const Witness *original) {
  Witness *witness = arena_copy(copier->arena, original, 1, sizeof *original);
  VEC_DETACH(copier->arena, witness->threads);
  VEC_DETACH(copier->arena, witness->values);
  copy_string(copier, &witness->element);
  VEC_EACH (value, witness->values) copy_string(copier, &value->name);
  return witness;
}

static const Timeline *copy_timeline(Copier *copier, const Timeline *original) {
  Timeline *timeline = arena_copy(copier->arena, original, 1, sizeof *original);
  for (int i = 0; i < 2; i++) copy_string(copier, &timeline->threads[i]);
  VEC_DETACH(copier->arena, timeline->moments);
  VEC_EACH (moment, timeline->moments) moment->span = copy_span(copier, moment->span);
  return timeline;
}

static RelatedList copy_related(Copier *copier, RelatedList places) {
  RelatedList copy = {0};
  VEC_EACH (place, places) {
    Related related = {copy_span(copier, place->span), place->message};
    copy_string(copier, &related.message);
    if (related.span.file) VEC_PUSH(copier->arena, copy, related);
  }
  return copy;
}

static void copy_findings(Copier *copier, FindingList *findings) {
  VEC_DETACH(copier->arena, *findings);
  VEC_EACH (finding, *findings) {
    finding->span = copy_span(copier, finding->span);
    finding->call = copy_span(copier, finding->call);
    finding->struct_span = copy_span(copier, finding->struct_span);
    copy_string(copier, &finding->message);
    copy_string(copier, &finding->assertion);
    copy_string(copier, &finding->neutral);
    copy_string(copier, &finding->mbarrier);
    if (finding->witness) finding->witness = copy_witness(copier, finding->witness);
    if (finding->timeline) finding->timeline = copy_timeline(copier, finding->timeline);
    finding->related = copy_related(copier, finding->related);
    VEC_DETACH(copier->arena, finding->widenings);
    VEC_EACH (widening, finding->widenings) widening->span = copy_span(copier, widening->span);
  }
}

static bool keeps(const Copier *copier, const KernelReport *kernel, const AccessReport *access) {
  if (!lasts(copier, access->span)) return false;
  if (copier->all_accesses) return true;
  VEC_EACH (finding, kernel->findings) {
    if (finding->span.file == access->span.file && finding->span.begin == access->span.begin) return true;
  }
  return false;
}

static void copy_accesses(Copier *copier, KernelReport *kernel) {
  uint32_t count = 0;
  VEC_EACH (access, kernel->accesses) count += keeps(copier, kernel, access);
  AccessReport *copies = ARENA_ARRAY(copier->arena, AccessReport, count), *copy = copies;
  VEC_EACH (access, kernel->accesses) {
    if (!keeps(copier, kernel, access)) continue;
    *copy = *access;
    copy->span = copy_span(copier, access->span);
    copy->declaration = copy_span(copier, access->declaration);
    copy->via = copy_spans(copier, access->via);
    const char **strings[] = {&copy->text,    &copy->base,       &copy->stride.text, &copy->formula,
                              &copy->unknown, &copy->suggestion, &copy->layout};
    for (size_t i = 0; i < COUNT_OF(strings); i++) copy_string(copier, strings[i]);
    copy_strings(copier, &copy->assumes);
    copy->index = explanation_copy(copier->arena, access->index);
    copy->tile = tile_axes_copy(copier->arena, access->tile);
    copy->request = request_view_copy(copier->arena, access->request);
    copy++;
  }
  kernel->accesses.items = copies;
  kernel->accesses.count = kernel->accesses.capacity = count;
}

static KernelReport copy_kernel(Copier *copier, KernelReport kernel) {
  kernel.span = copy_span(copier, kernel.span);
  kernel.launch_span = copy_span(copier, kernel.launch_span);
  kernel.target = arena_copy(copier->arena, kernel.target, 1, sizeof *kernel.target); // it may have its own lanes
  copy_string(copier, &kernel.name);
  copy_string(copier, &kernel.instance);
  copy_string(copier, &kernel.unknown);
  copy_string(copier, &kernel.ir);
  copy_strings(copier, &kernel.assumes);
  copy_strings(copier, &kernel.conditions);
  kernel.open = copy_related(copier, kernel.open);
  VEC_DETACH(copier->arena, kernel.waits);
  VEC_EACH (wait, kernel.waits) {
    wait->span = copy_span(copier, wait->span);
    wait->source.span = copy_span(copier, wait->source.span);
  }
  VEC_DETACH(copier->arena, kernel.buffers);
  VEC_EACH (buffer, kernel.buffers) copy_string(copier, &buffer->base);
  VEC_DETACH(copier->arena, kernel.values);
  VEC_EACH (value, kernel.values) {
    *value = (ValueReport){copy_span(copier, value->span), copy_spans(copier, value->via),
                           explanation_copy(copier->arena, value->explanation), value->printed};
    copy_string(copier, &value->printed);
  }
  copy_accesses(copier, &kernel);
  copy_findings(copier, &kernel.findings);
  return kernel;
}

Report report_copy(Arena *arena, const Report *report, SpanMapper mapper, bool all_accesses) {
  Copier copier = {.arena = arena, .scratch = arena_create(), .mapper = mapper, .all_accesses = all_accesses};
  Report copy = {.findings = report->findings,
                 .declined = copy_spans(&copier, report->declined),
                 .lowering_steps = report->lowering_steps};
  copy_findings(&copier, &copy.findings);
  VEC_EACH (kernel, report->kernels) {
    if (lasts(&copier, kernel->span)) VEC_PUSH(arena, copy.kernels, copy_kernel(&copier, *kernel));
  }
  VEC_EACH (kernel, report->unread) {
    if (lasts(&copier, kernel->span))
      VEC_PUSH(arena, copy.unread,
               (UnanalysedKernel){arena_strdup(arena, kernel->name), copy_span(&copier, kernel->span)});
  }
  arena_destroy(copier.scratch);
  return copy;
}
