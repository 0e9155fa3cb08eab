#include "analysis/targets/target.h"

#include <string.h>

// The macros end with NULL.
#define NVIDIA_ROW(number, suffix, ...)                                                                                \
  {                                                                                                                    \
    .name = "sm_" #number suffix, .version = (number)*10,                                                              \
    .macros = (const char *const[]){"__CUDA_ARCH__=" #number "0", "__CUDA_ARCH_LIST__=" #number "0", __VA_ARGS__},     \
    .lanes = 32, .sector_bytes = 32, .banks = 32, .phases = PHASES_NVIDIA, .measured = (number) == 90                  \
  }
#define NVIDIA(number) NVIDIA_ROW(number, "", NULL)
#define FAMILY_MACRO(number) "__CUDA_ARCH_FAMILY_SPECIFIC__=" #number "0"
#define SPECIFIC(number)                                                                                               \
  NVIDIA_ROW(number, "a", "__CUDA_ARCH_FEAT_SM" #number "_ALL=1", "__CUDA_ARCH_SPECIFIC__=" #number "0",               \
             FAMILY_MACRO(number), NULL)
#define BLACKWELL(number) NVIDIA(number), SPECIFIC(number), NVIDIA_ROW(number, "f", FAMILY_MACRO(number), NULL)

#define AMD_ROW(spelling, chip, family, wave, line, bank_count)                                                        \
  {                                                                                                                    \
    .name = (spelling),                                                                                                \
    .macros = (const char *const[]){"__" #chip "__=1",                                                                 \
                                    "__" #family "__=1",                                                               \
                                    "__AMDGCN__=1",                                                                    \
                                    "__AMDGCN_WAVEFRONT_SIZE=" #wave,                                                  \
                                    "__AMDGCN_WAVEFRONT_SIZE__=" #wave,                                                \
                                    NULL},                                                                             \
    .lanes = (wave), .sector_bytes = (line), .banks = (bank_count), .phases = PHASES_AMD, .lockstep = true,            \
    .tolerates_misaligned = true                                                                                       \
  }
#define GCN(chip, family) AMD_ROW(#chip, chip, family, 64, 64, 32)
#define RDNA(chip, family) AMD_ROW(#chip, chip, family, 32, 128, 32)

// clang-format off
static const Target targets[] = {
    NVIDIA(50), NVIDIA(52), NVIDIA(53), NVIDIA(60), NVIDIA(61), NVIDIA(62), NVIDIA(70), NVIDIA(72), NVIDIA(75),
    NVIDIA(80), NVIDIA(86), NVIDIA(87), NVIDIA(88), NVIDIA(89), NVIDIA(90), SPECIFIC(90),
    BLACKWELL(100), BLACKWELL(101), BLACKWELL(103), BLACKWELL(110), BLACKWELL(120), BLACKWELL(121),

    GCN(gfx801, GFX8), GCN(gfx802, GFX8), GCN(gfx803, GFX8), GCN(gfx805, GFX8), GCN(gfx810, GFX8),
    GCN(gfx900, GFX9), GCN(gfx902, GFX9), GCN(gfx904, GFX9), GCN(gfx906, GFX9), GCN(gfx908, GFX9), GCN(gfx909, GFX9),
    GCN(gfx90a, GFX9), GCN(gfx90c, GFX9),
    AMD_ROW("gfx940", gfx940, GFX9, 64, 128, 32), AMD_ROW("gfx941", gfx941, GFX9, 64, 128, 32),
    AMD_ROW("gfx942", gfx942, GFX9, 64, 128, 32), AMD_ROW("gfx950", gfx950, GFX9, 64, 128, 64),
    RDNA(gfx1010, GFX10), RDNA(gfx1011, GFX10), RDNA(gfx1012, GFX10), RDNA(gfx1013, GFX10),
    RDNA(gfx1030, GFX10), RDNA(gfx1031, GFX10), RDNA(gfx1032, GFX10), RDNA(gfx1033, GFX10), RDNA(gfx1034, GFX10),
    RDNA(gfx1035, GFX10), RDNA(gfx1036, GFX10),
    RDNA(gfx1100, GFX11), RDNA(gfx1101, GFX11), RDNA(gfx1102, GFX11), RDNA(gfx1103, GFX11),
    RDNA(gfx1150, GFX11), RDNA(gfx1151, GFX11), RDNA(gfx1152, GFX11), RDNA(gfx1153, GFX11), RDNA(gfx1154, GFX11),
    RDNA(gfx1170, GFX11), RDNA(gfx1171, GFX11), RDNA(gfx1172, GFX11),
    RDNA(gfx1200, GFX12), RDNA(gfx1201, GFX12), RDNA(gfx1250, GFX12), RDNA(gfx1251, GFX12), RDNA(gfx1310, GFX13),

    AMD_ROW("gfx9-generic", gfx9_generic, GFX9, 64, 64, 32),
    AMD_ROW("gfx9-4-generic", gfx9_4_generic, GFX9, 64, 128, 32),
    AMD_ROW("gfx10-1-generic", gfx10_1_generic, GFX10, 32, 128, 32),
    AMD_ROW("gfx10-3-generic", gfx10_3_generic, GFX10, 32, 128, 32),
    AMD_ROW("gfx11-generic", gfx11_generic, GFX11, 32, 128, 32),
    AMD_ROW("gfx11-7-generic", gfx11_7_generic, GFX11, 32, 128, 32),
    AMD_ROW("gfx12-generic", gfx12_generic, GFX12, 32, 128, 32),
    AMD_ROW("gfx12-5-generic", gfx12_5_generic, GFX12, 32, 128, 32),
    AMD_ROW("gfx13-generic", gfx13_generic, GFX13, 32, 128, 32),
};
// clang-format on

const Target *target_at(uint32_t index) { return index < COUNT_OF(targets) ? &targets[index] : NULL; }

const Target *target_find(const char *name) {
  static const char virtual_prefix[] = "compute_", real_prefix[] = "sm_";
  bool is_virtual = strncmp(name, virtual_prefix, strlen(virtual_prefix)) == 0;
  if (is_virtual) name += strlen(virtual_prefix);
  // AMD's `:xnack-` and `:sramecc+` change neither the warp nor the memory system.
  size_t length = strncmp(name, "gfx", 3) == 0 ? strcspn(name, ":") : strlen(name);
  for (const Target *target = targets; target < targets + COUNT_OF(targets); target++) {
    const char *own = target->name + (is_virtual ? strlen(real_prefix) : 0);
    if ((!is_virtual || target->version) && strlen(own) == length && strncmp(own, name, length) == 0) return target;
  }
  return NULL;
}

bool target_defines(const Target *target, const char *macro) {
  size_t length = strlen(macro);
  for (const char *const *own = target->macros; *own; own++) {
    if (strncmp(*own, macro, length) == 0 && (*own)[length] == '=') return true;
  }
  return false;
}

const Target *target_with_lanes(Arena *arena, const Target *target, uint32_t lanes) {
  if (lanes == target->lanes) return target;
  Target *changed = arena_copy(arena, target, 1, sizeof *target);
  changed->lanes = lanes;
  return changed;
}

int64_t target_shared_limit(const Target *target) {
  static const struct {
    uint32_t first_version, kib;
  } limits[] = {{1200, 99}, {900, 227}, {880, 99}, {870, 163}, {860, 99}, {800, 163}, {750, 64}, {700, 96}, {1, 48}};
  for (size_t i = 0; i < COUNT_OF(limits); i++) {
    if (target->version >= limits[i].first_version) return (int64_t)limits[i].kib << 10;
  }
  bool is_newest = strncmp(target->name, "gfx125", 6) == 0 || strncmp(target->name, "gfx12-5", 7) == 0 ||
                   strncmp(target->name, "gfx13", 5) == 0;
  return (is_newest ? 320 : target->banks == 64 ? 160 : 64) << 10;
}
