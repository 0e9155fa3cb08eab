#include "server/fix/fix.h"

bool fix_may_edit(const SourceFile *file) { return !snapshot_of(file)->outline->embeds_kernels; }

const FixKind *fix_kind_for(const Issue *issue) {
  static const FixKind *const kinds[] = {&fix_widening, &fix_neutral,   &fix_assertion,
                                         &fix_barrier,  &fix_alignment, &fix_swap};
  for (size_t i = 0; issue->kernel && fix_may_edit(issue->kernel->span.file) && i < COUNT_OF(kinds); i++) {
    if (kinds[i]->subject_of(issue).file) return kinds[i];
  }
  return NULL;
}
