#include "analysis/lower/lower.h"

#include "analysis/lower/bodies.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/cubecl/cubecl.h"
#include "analysis/lower/taichi/taichi.h"
#include "analysis/lower/wgsl/wgsl.h"

static const PositionNames opencl_positions = {{"get_local_id(0)", "get_local_id(1)", "get_local_id(2)"},
                                               {"get_group_id(0)", "get_group_id(1)", "get_group_id(2)"},
                                               {"get_num_groups(0)", "get_num_groups(1)", "get_num_groups(2)"}};

Program *lower_file(Arena *arena, const SourceFile *file, const Target *target, const AnalysisOptions *options) {
  if (options->language == LANGUAGE_WGSL) return wgsl_lower_file(arena, file, options);
  if (options->language == LANGUAGE_CUBECL) return cubecl_lower_file(arena, file, options);
  if (options->language == LANGUAGE_TAICHI) return taichi_lower_file(arena, file, options);
  Lowerer *lowerer = lowerer_load(arena, file, target, options, (Preamble){0});
  Preamble implied = {0};
  if (options->language == LANGUAGE_OPENCL) implied = (Preamble){implied_headers(lowerer), host_macros(lowerer)};
  bool has_preamble = implied.headers.count || implied.macros.count;
  if (has_preamble) lowerer = lowerer_load(arena, file, target, options, implied);
  Program *program = lowerer->program;
  // Any kernel's words may have suggested the preamble.
  if (options->cache && !has_preamble)
    program->private_bodies = find_private_bodies(arena, lowerer->unit, options->language == LANGUAGE_OPENCL);
  program->semantics.exited_threads_excused = options->language != LANGUAGE_OPENCL;
  program->semantics.has_any_warp_size = options->language == LANGUAGE_OPENCL;
  if (options->language == LANGUAGE_OPENCL) program->semantics.positions = &opencl_positions;
  VEC_EACH (read, lowerer->unit->files) VEC_PUSH(arena, program->files, *read);
  program->unit = lowerer->unit;
  find_kernels(lowerer);
  if (options->language != LANGUAGE_OPENCL && program->kernels.count) {
    find_hosts(lowerer, (StringList){0});
    find_foreign_hosts(lowerer);
  }
  return program;
}
