// facts_text.h: what --facts prints of one kernel in a terminal.
#pragma once
#include "server/report/format.h"

// A table, or with the printer's `details` an annotated listing.
void print_kernel_facts(const Printer *printer, const KernelReport *kernel);
