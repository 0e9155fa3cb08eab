// lookup.h: what is at a place in a document. Each needs the findings to be those of the present text.
#pragma once
#include "grammar/pieces.h"
#include "server/lsp/methods.h"
#include "server/report/sites.h"

typedef VEC(CheckedKernel) KernelList;

// Those defined in the document, in order.
KernelList lookup_kernels(const Call *call);
// The kernel whose definition holds the call's position; none has a count of 0.
CheckedKernel lookup_enclosing_kernel(const Call *call);
// The instance that the user chose, or else the one with the gravest finding.
uint32_t lookup_shown_instance(const Document *document, CheckedKernel instances);
// In words: the verdict on all instances of the kernel, which is shown with this one.
const char *lookup_verdict(const Call *call, const KernelReport *shown);
// NULL if the user has chosen nothing for it.
Choice *lookup_choice(const Document *document, const char *kernel);

// The accesses in a part of the document. Of a kernel for which the user chose an instance, only that one's.
SiteList lookup_sites(const Call *call, uint32_t begin, uint32_t end);
// Those at the innermost place around the call's position.
SiteList lookup_sites_here(const Call *call);
// The identifier at the call's position; nowhere if there is none.
Span lookup_identifier(const Call *call);
// One instance's accesses to a buffer, one for each place and kind.
SiteList lookup_buffer(const Call *call, const KernelReport *kernel, const char *base);
// The answer to a probe at the call's position, of which only the kind and the selectors need be set. `shown` may be
// NULL. NULL if the call must wait for it.
const Results *lookup_probe(Call *call, Probe probe, const KernelReport *shown);
// Whether two reports, of different passes, are on one instance under one launch.
bool is_same_instance(const KernelReport *a, const KernelReport *b);
// The piece of source at the call's position; its kind is 0 if there is none.
Piece lookup_piece(const Call *call);
bool span_holds(Span span, uint32_t offset);
