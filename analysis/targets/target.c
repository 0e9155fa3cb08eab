#include "analysis/targets/target.h"

#include <string.h>

#define NVIDIA(version, is_measured)                                                                                   \
  {                                                                                                                    \
    .name = "sm_" #version,                                                                                            \
    .macros = (const char *const[]){"__CUDA_ARCH__=" #version "0", "__CUDA_ARCH_LIST__=" #version "0", NULL},          \
    .lanes = 32, .sector_bytes = 32, .banks = 32, .phases = PHASES_NVIDIA, .measured = (is_measured)                   \
  }

#define AMD(chip, family, wave, line, bank_count)                                                                      \
  {                                                                                                                    \
    .name = #chip,                                                                                                     \
    .macros = (const char *const[]){"__" #chip "__=1",                                                                 \
                                    "__" #family "__=1",                                                               \
                                    "__AMDGCN__=1",                                                                    \
                                    "__AMDGCN_WAVEFRONT_SIZE=" #wave,                                                  \
                                    "__AMDGCN_WAVEFRONT_SIZE__=" #wave,                                                \
                                    NULL},                                                                             \
    .lanes = (wave), .sector_bytes = (line), .banks = (bank_count), .phases = PHASES_AMD, .lockstep = true,            \
    .tolerates_misaligned = true                                                                                       \
  }

static const Target targets[] = {
    NVIDIA(70, false),
    NVIDIA(72, false),
    NVIDIA(75, false),
    NVIDIA(80, false),
    NVIDIA(86, false),
    NVIDIA(87, false),
    NVIDIA(89, false),
    NVIDIA(90, true),
    NVIDIA(100, false),
    NVIDIA(103, false),
    NVIDIA(110, false),
    NVIDIA(120, false),
    NVIDIA(121, false),
    AMD(gfx90a, GFX9, 64, 64, 32),
    AMD(gfx942, GFX9, 64, 128, 32),
    AMD(gfx950, GFX9, 64, 128, 64),
    AMD(gfx1100, GFX11, 32, 128, 32),
};

const Target *target_at(uint32_t index) { return index < COUNT_OF(targets) ? &targets[index] : NULL; }

const Target *target_find(const char *name) {
  for (const Target *target = targets; target < targets + COUNT_OF(targets); target++) {
    if (strcmp(target->name, name) == 0) return target;
  }
  return NULL;
}

const Target *target_with_lanes(Arena *arena, const Target *target, uint32_t lanes) {
  if (lanes == target->lanes) return target;
  Target *changed = arena_copy(arena, target, 1, sizeof *target);
  changed->lanes = lanes;
  return changed;
}
