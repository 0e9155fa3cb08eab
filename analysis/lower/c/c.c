#include "analysis/lower/c/c.h"

#include "analysis/lower/build/private_bodies.h"
#include "analysis/lower/c/host.h"
#include "grammar/embedded.h"

static const PositionNames opencl_positions = {{"get_local_id(0)", "get_local_id(1)", "get_local_id(2)"},
                                               {"get_group_id(0)", "get_group_id(1)", "get_group_id(2)"},
                                               {"get_num_groups(0)", "get_num_groups(1)", "get_num_groups(2)"}};

static Program *program_of(Lowerer *lowerer) {
  Program *program = lowerer->program;
  // Any kernel's words may have suggested a preamble, and then no body is private.
  if (lowerer->options->cache &&
      !(lowerer->flavour == FLAVOUR_OPENCL && embedded_code(lowerer->arena, lowerer->unit->files.items[0])) &&
      !lowerer->implied.headers.count && !lowerer->implied.macros.count)
    program->private_bodies = find_private_bodies(lowerer->arena, lowerer->unit, lowerer->flavour == FLAVOUR_OPENCL);
  VEC_EACH (read, lowerer->unit->files) VEC_PUSH(lowerer->arena, program->files, *read);
  program->unit = lowerer->unit;
  program->missing_header = lowerer->unit->missing_own_header;
  program->omissions = find_omissions;
  find_kernels(lowerer);
  find_unread_kernels(lowerer);
  return program;
}

static Program *program_with_hosts(Lowerer *lowerer) {
  Program *program = program_of(lowerer);
  program->semantics.exited_threads_excused = true;
  program->lacks_shared_opt_in = lacks_shared_opt_in;
  if (program->kernels.count) find_hosts(lowerer, (StringList){0});
  Lowerer *replacement = lowerer_replace_if_stale(lowerer);
  if (replacement) return program_with_hosts(replacement);
  find_foreign_hosts(lowerer);
  return program;
}

static Program *lower_with_hosts(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options) {
  Lowerer *lowerer = lowerer_load_root(arena, file, flavour, options);
  lowerer->program->needed_target =
      options->is_target_default && flavour == FLAVOUR_CUDA ? vendored_target(lowerer->unit) : NULL;
  return lowerer->program->needed_target ? lowerer->program : program_with_hosts(lowerer);
}

Program *cuda_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  return lower_with_hosts(arena, file, FLAVOUR_CUDA, options);
}

Program *hip_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  return lower_with_hosts(arena, file, FLAVOUR_HIP, options);
}

Program *opencl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  Lowerer *lowerer = lowerer_load(arena, file, FLAVOUR_OPENCL, options, (Preamble){0});
  Preamble implied = {implied_headers(lowerer), host_macros(lowerer), build_numbers(lowerer)};
  if (implied.headers.count || implied.macros.count || implied.numbers.count)
    lowerer = lowerer_load(arena, file, FLAVOUR_OPENCL, options, implied);
  Program *program = program_of(lowerer);
  program->semantics = (Semantics){.has_any_warp_size = true, .positions = &opencl_positions};
  find_opencl_hosts(lowerer);
  return program;
}
