#include "analysis/driver/compilation.h"

static LaunchOverride override_of(const LowerOptions *lower, const char *kernel, Span definition, Arena *arena) {
  const AnalysisOptions *options = lower->context;
  LaunchOverride override = {0};
  if (options->override) options->override(options->context, kernel, definition, arena, &override);
  return override;
}

static StringList assumptions_about(const LowerOptions *lower, const char *kernel, Span definition, Arena *arena) {
  return override_of(lower, kernel, definition, arena).assumptions;
}

static StringList instances_of(const LowerOptions *lower, const char *name, Span definition, Arena *arena) {
  return override_of(lower, name, definition, arena).instances;
}

static const Program *lower_file(Compilations *all, const Target *target, uint32_t variant) {
  const AnalysisOptions *options = all->options;
  LowerOptions *lower = ARENA_NEW(all->arena, LowerOptions);
  *lower = (LowerOptions){.target = target,
                          .is_target_default = !options->target && !all->made.count &&
                                               target == target_find(options->language->default_target),
                          .variant = variant,
                          .defines = options->defines,
                          .include_folders = options->include_folders,
                          .forced_includes = options->forced_includes,
                          .files = options->files,
                          .probe = options->probe,
                          .cache = analysis_cache_trees(options->cache),
                          .shared_trees = options->shared_trees,
                          .loans = &all->loans,
                          .phrases = &all->phrases,
                          .cancelled = options->cancelled,
                          .assumptions = assumptions_about,
                          .instances = instances_of,
                          .context = options};
  const Program *program = options->language->lower(all->arena, all->file, lower);
  lower->mentions = program->unmet_instances;
  return lower->mentions.count ? options->language->lower(all->arena, all->file, lower) : program;
}

// A macro that defines several kernels gives them all the place of its use, so the name counts too.
static uint64_t place_key(Span span, const char *name) {
  return hash_string(hash_string(span.begin, name), span.file->path);
}

const KernelLaunches *compilation_kernel(const Compilation *compilation, Span span, const char *name) {
  return map_get(&compilation->by_place, place_key(span, name));
}

const KernelLaunches *compilation_counterpart(const Compilation *own, const Compilation *other, Span span,
                                              const char *name) {
  if (compilation_kernel(other, span, name)) return compilation_kernel(other, span, name);
  VEC_EACH (kernel, other->kernels) {
    Span its = (*kernel)->span;
    if (!strcmp((*kernel)->name, name) && !strcmp(its.file->path, span.file->path) &&
        !compilation_kernel(own, its, name))
      return *kernel;
  }
  return NULL;
}

static KernelLaunches *kernel_named(Compilation *compilation, Span span, const char *name) {
  Arena *arena = compilation->all->arena;
  KernelLaunches *kernel = map_get(&compilation->by_place, place_key(span, name));
  if (kernel) return kernel;
  kernel = arena_copy(arena, &(KernelLaunches){.name = name, .span = span}, 1, sizeof *kernel);
  map_put(arena, &compilation->by_place, place_key(span, name), kernel);
  VEC_PUSH(arena, compilation->kernels, kernel);
  return kernel;
}

static void add_named_instances(Arena *arena, KernelLaunches *kernel) {
  if (!kernel->definition || !kernel->definition->named.count) return;
  LaunchList found = kernel->launches;
  kernel->launches = (LaunchList){0};
  VEC_EACH (launch, found) {
    if (!assumptions_have((*launch)->kernel->assumes, ASSUMES_TEMPLATE)) VEC_PUSH(arena, kernel->launches, *launch);
  }
  VEC_EACH (function, kernel->definition->named) {
    bool is_launched = false;
    VEC_EACH (launch, kernel->launches) is_launched |= (*launch)->kernel == *function;
    if (!is_launched) VEC_PUSH(arena, kernel->launches, launch_unknown(arena, *function));
  }
}

static void find_launches(Compilation *compilation) {
  Arena *arena = compilation->all->arena;
  const Program *program = compilation->program;
  VEC_EACH (definition, program->kernels)
    kernel_named(compilation, (*definition)->span, (*definition)->name)->definition = *definition;
  Map seen = {0};
  LaunchList launches = flatten_hosts(arena, program->hosts.items, program->hosts.count, compilation->base.target);
  VEC_EACH (launch, launches) {
    const Function *function = (*launch)->kernel;
    uint64_t key = hash_mix((*launch)->hash, map_key(function));
    if (map_get(&seen, key) || !function->span.file) continue;
    map_put(arena, &seen, key, *launch);
    KernelLaunches *kernel = kernel_named(compilation, function->span, function->name);
    VEC_PUSH(arena, kernel->launches, *launch);
  }
  VEC_EACH (kernel, compilation->kernels) add_named_instances(arena, *kernel);
}

const Compilation *compilation_for(Compilations *all, const Target *target, uint32_t variant) {
  all->requests++;
  VEC_EACH (made, all->made) {
    if ((*made)->base.target == target && (*made)->variant == variant) return *made;
  }
  const AnalysisOptions *options = all->options;
  const Program *program = lower_file(all, target, variant);
  if (program->needed_target) return compilation_for(all, target_find(program->needed_target), variant);
  Compilation *compilation = ARENA_NEW(all->arena, Compilation);
  *compilation = (Compilation){.all = all,
                               .program = program,
                               .variant = variant,
                               .base = {.target = target,
                                        .positions = program->semantics.positions,
                                        .lanes_guessed = program->semantics.has_any_warp_size && !options->target,
                                        .exited_threads_excused = program->semantics.exited_threads_excused,
                                        .is_explained = options->explains,
                                        .zeroes_shared = program->semantics.zeroes_shared,
                                        .max_elements = options->max_elements,
                                        .probe = options->probe}};
  if (!(options->cancelled && *options->cancelled)) find_launches(compilation);
  VEC_PUSH(all->arena, all->made, compilation);
  return compilation;
}

const Launch *launch_of_definition(const Compilation *compilation, const KernelLaunches *kernel, Problem *problem) {
  Function *function = kernel->definition ? kernel->definition->instantiate(kernel->definition, problem) : NULL;
  return function ? launch_unknown(compilation->all->arena, function) : NULL;
}
