#include "analysis/driver/selection.h"

// Each is a whole lowering of the file.
enum { MAX_OTHER_TARGETS = 3 };

static void add_target(Arena *arena, const Target *own, const Target *other, TargetList *targets) {
  VEC_EACH (known, *targets) {
    if (*known == other) return;
  }
  if (other && other != own && !other->version == !own->version && targets->count < MAX_OTHER_TARGETS)
    VEC_PUSH(arena, *targets, other);
}

// The nearest from `version` on in a direction, 1 or -1. Of one chip's names, that with its own features is taken.
static const Target *nearest_target(uint32_t version, int direction) {
  const Target *nearest = NULL, *target = NULL;
  for (uint32_t i = 0; (target = target_at(i)); i++) {
    int distance = direction * ((int)target->version - (int)version);
    if (!target->version || distance < 0) continue;
    if (!nearest || distance < direction * ((int)nearest->version - (int)version) ||
        (target->version == nearest->version && target_defines(target, "__CUDA_ARCH_SPECIFIC__")))
      nearest = target;
  }
  return nearest;
}

void add_selecting_targets(Arena *arena, const Target *own, const Conditional *conditional, TargetList *targets) {
  VEC_EACH (macro, conditional->target_macros) {
    uint32_t index = 0;
    while (target_at(index) && !target_defines(target_at(index), *macro)) index++;
    if (!target_defines(own, *macro) && strcmp(*macro, "__CUDA_ARCH_SPECIFIC__") != 0)
      add_target(arena, own, target_at(index), targets);
  }
  for (uint32_t past = 0; past < 2; past++) {
    VEC_EACH (version, conditional->versions) {
      int direction = *version >= own->version ? 1 : -1;
      if (conditional->target_macros.count)
        add_target(arena, own, nearest_target(*version + past * direction, direction), targets);
      if (past && *version == own->version) add_target(arena, own, nearest_target(*version - 1, -1), targets);
    }
  }
}

const char *omission_text(Arena *arena, const Target *own, const Conditional *conditional) {
  const char *cause = conditional->undefined_macros.count && !conditional->target_macros.count
                          ? arena_printf(arena, "while %s is not defined", conditional->undefined_macros.items[0])
                          : arena_printf(arena, "for %s", own->name);
  return arena_printf(arena, "the #if at %s leaves its code out %s", place_text(arena, conditional->span), cause);
}

AssumptionList assumed_of_missing_headers(Arena *arena, const Program *program, Function *kernel) {
  AssumptionList assumes = {0};
  if (!program->missing_header || !program->omissions) return assumes;
  OmissionList omissions = program->omissions(arena, kernel);
  VEC_EACH (omission, omissions) {
    if (omission->conditional->target_macros.count) continue;
    VEC_EACH (macro, omission->conditional->undefined_macros) {
      const char *text =
          arena_printf(arena, "%s is not defined, though %s is missing", *macro, program->missing_header);
      assumptions_add(arena, &assumes, (Assumption){.kind = ASSUMES_DEFAULT, .text = text});
    }
  }
  return assumes;
}
