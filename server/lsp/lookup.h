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
// How a command names a kernel: `k`, or `k#2` for the second of that name in the document.
const char *lookup_kernel_key(const Call *call, CheckedKernel kernel);
// The instance that the user chose, or else the one with the gravest finding, and then the most wasteful.
uint32_t lookup_shown_instance(const Call *call, CheckedKernel instances);
// In words: the verdict on all instances of the kernel, which is shown with this one.
const char *lookup_verdict(const Call *call, const KernelReport *shown);
// NULL if the user has chosen nothing for it.
Choice *lookup_choice(const Call *call, CheckedKernel kernel);

// The accesses in a part of the document, at each place those of the instances on show first. Of a kernel for which the
// user chose an instance, only that one's.
SiteList lookup_sites(const Call *call, uint32_t begin, uint32_t end);
// Those at the innermost place around the call's position.
SiteList lookup_sites_here(const Call *call);
// The same, but a position at a place's end counts too, as a cursor there does.
SiteList lookup_sites_at_cursor(const Call *call);
// The race that an access is a side of, or NULL. `*other` is where its other side is.
const Timeline *lookup_race(const Site *site, Span *other);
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
