#include "server/lsp/lookup.h"

#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/lsp/document.h"
#include "server/lsp/pass.h"
#include "server/report/describe.h"
#include "server/workspace/scan.h"

bool span_holds(Span span, uint32_t offset) { return span.begin <= offset && offset < span.end; }

KernelList lookup_kernels(const Call *call) {
  const Results *results = call->document->findings.results;
  KernelList kernels = {0};
  VEC_EACH (kernel, results->checked) {
    if (kernel->count && span_is_in(kernel->span, call->document->path)) VEC_PUSH(call->arena, kernels, *kernel);
  }
  return kernels;
}

CheckedKernel lookup_enclosing_kernel(const Call *call) {
  KernelList kernels = lookup_kernels(call);
  CheckedKernel last = {0};
  VEC_EACH (kernel, kernels) {
    if (kernel->items[0]->span.begin <= call->offset) last = *kernel;
  }
  return last.count && call->offset < scan_function_end(last.items[0]->span) ? last : (CheckedKernel){0};
}

const char *lookup_verdict(const Call *call, const KernelReport *shown) {
  const Findings *findings = &call->document->findings;
  VEC_EACH (kernel, findings->results->checked) {
    if (findings->proved && kernel->span.begin == shown->span.begin && span_compare(kernel->span, shown->span) == 0 &&
        string_equal(kernel->name, shown->name))
      return describe_status(call->arena, findings->results, kernel, shown);
  }
  return proofs_pending;
}

const char *lookup_kernel_key(const Call *call, CheckedKernel kernel) {
  uint32_t number = 1;
  VEC_EACH (other, call->document->findings.results->checked)
    number += other->span.begin < kernel.span.begin && string_equal(other->name, kernel.name) &&
              span_is_in(other->span, kernel.span.file->path);
  return number == 1 ? kernel.name : arena_printf(call->arena, "%s#%u", kernel.name, number);
}

Choice *lookup_choice(const Call *call, CheckedKernel kernel) {
  const Document *document = call->document;
  const char *key =
      document->choices.count && span_is_in(kernel.span, document->path) ? lookup_kernel_key(call, kernel) : NULL;
  VEC_EACH (choice, document->choices) {
    if (key && string_equal(choice->kernel, key)) return choice;
  }
  return NULL;
}

// A finding outweighs any waste.
static double gravity(const KernelReport *kernel) {
  enum { MORE_THAN_ANY_WASTE = 1 << 20 };
  int gravest = -1;
  double waste = 0;
  VEC_EACH (finding, kernel->findings) gravest = (int)finding->severity > gravest ? (int)finding->severity : gravest;
  VEC_EACH (access, kernel->accesses) waste = access_waste(access) > waste ? access_waste(access) : waste;
  return (double)gravest * MORE_THAN_ANY_WASTE + waste;
}

uint32_t lookup_shown_instance(const Call *call, CheckedKernel instances) {
  const Choice *choice = lookup_choice(call, instances);
  if (choice) return choice->instance % instances.count;
  uint32_t shown = 0;
  for (uint32_t i = 1; i < instances.count; i++) {
    if (gravity(instances.items[i]) > gravity(instances.items[shown])) shown = i;
  }
  return shown;
}

static void put_shown_first(SiteList sites, const Map *is_shown) {
  for (uint32_t i = 0, next = 0; i < sites.count; i++) {
    Site site = sites.items[i];
    if (i && !sites_share_place(&site, &sites.items[i - 1])) next = i;
    if (!map_get(is_shown, map_key(site.kernel))) continue;
    memmove(&sites.items[next + 1], &sites.items[next], (i - next) * sizeof site);
    sites.items[next++] = site;
  }
}

SiteList lookup_sites(const Call *call, uint32_t begin, uint32_t end) {
  VEC(const KernelReport *) instances = {0};
  Map is_shown = {0};
  VEC_EACH (kernel, call->document->findings.results->checked) {
    if (!kernel->count) continue;
    const KernelReport *shown = kernel->items[lookup_shown_instance(call, *kernel)];
    bool is_chosen = lookup_choice(call, *kernel);
    map_put(call->arena, &is_shown, map_key(shown), shown);
    for (uint32_t i = 0; i < kernel->count; i++) {
      if (!is_chosen || kernel->items[i] == shown) VEC_PUSH(call->arena, instances, kernel->items[i]);
    }
  }
  SiteList sites = sites_collect(call->arena, instances.items, instances.count,
                                 (Span){&document_snapshot(call->document)->source, begin, end});
  put_shown_first(sites, &is_shown);
  return sites;
}

static SiteList innermost_sites(const Call *call, bool end_counts) {
  SiteList all = lookup_sites(call, call->offset, call->offset), here = {0};
  VEC_EACH (site, all) {
    Span span = site->access->span;
    if (!end_counts && !span_holds(span, call->offset)) continue;
    if (here.count && sites_share_place(site, here.items))
      here.count++;
    else if (!here.count || span.end - span.begin < here.items->access->span.end - here.items->access->span.begin)
      here = (SiteList){site, 1, 1};
  }
  return here;
}

SiteList lookup_sites_here(const Call *call) { return innermost_sites(call, false); }
SiteList lookup_sites_at_cursor(const Call *call) { return innermost_sites(call, true); }

const Timeline *lookup_race(const Site *site, Span *other) {
  Span own = site->access->span;
  VEC_EACH (finding, site->kernel->findings) {
    for (MomentKind side = MOMENT_FIRST; finding->timeline && side <= MOMENT_SECOND; side++) {
      Span span = timeline_side(finding->timeline, side)->span;
      *other = timeline_side(finding->timeline, !side)->span;
      if (span.file && other->file && span_compare(span, own) == 0 && span.end == own.end) return finding->timeline;
    }
  }
  return NULL;
}

Piece lookup_piece(const Call *call) {
  const SourceFile *file = &document_snapshot(call->document)->source;
  Piece piece = scan_piece(file, line_span(file, source_position(file, call->offset).line).begin);
  while (piece.kind && piece.end <= call->offset) piece = scan_piece(file, piece.end);
  return piece.begin <= call->offset ? piece : (Piece){0};
}

Span lookup_identifier(const Call *call) {
  Piece piece = lookup_piece(call);
  return piece.kind == PIECE_NAME ? (Span){&document_snapshot(call->document)->source, piece.begin, piece.end}
                                  : (Span){0};
}

const Results *lookup_probe(Call *call, Probe probe, const KernelReport *shown) {
  CheckedKernel enclosing = lookup_enclosing_kernel(call);
  probe.offset = call->offset;
  probe.kernel = enclosing.count ? enclosing.items[0]->name : NULL;
  if (shown) memcpy(probe.block, shown->block, sizeof probe.block);
  const Results *answer = pass_probe(call->document, &probe);
  call->waits = !answer;
  return answer;
}

bool is_same_instance(const KernelReport *a, const KernelReport *b) {
  return string_equal(a->instance, b->instance) && span_compare(a->span, b->span) == 0 &&
         span_compare(a->launch_span, b->launch_span) == 0 && memcmp(a->block, b->block, sizeof a->block) == 0 &&
         memcmp(a->grid, b->grid, sizeof a->grid) == 0;
}

SiteList lookup_buffer(const Call *call, const KernelReport *kernel, const char *base) {
  SiteList all = sites_collect(call->arena, &kernel, 1, (Span){0}), found = {0};
  VEC_EACH (site, all) {
    if (!site->access->base || !string_equal(site->access->base, base)) continue;
    bool repeats =
        found.count && sites_share_place(site, &VEC_LAST(found)) && site->access->kind == VEC_LAST(found).access->kind;
    if (!repeats) VEC_PUSH(call->arena, found, *site);
  }
  return found;
}
