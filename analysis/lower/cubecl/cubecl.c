#include "analysis/lower/cubecl/cubecl.h"

#include "analysis/lower/cubecl/expander.h"

// The files under prelude/, joined by the build.
extern const char cubecl_prelude[];

typedef struct {
  KernelDefinition definition;
  Crate *crate;
  const Phrase *item;
} Entry;

static Function *instantiate(KernelDefinition *definition, Problem *problem) {
  const Entry *entry = definition->context;
  if (!entry->item->broken) return cube_instance(entry->crate, entry->item, &(Request){0});
  *problem = (Problem){crate_span(entry->crate, phrase_error(entry->item)),
                       arena_printf(entry->crate->arena, "the syntax of `%s` is broken here", definition->name)};
  return NULL;
}

// Syntax that is broken badly enough hides the function that a #[cube(launch)] marks.
static void report_lost_kernels(Crate *crate, const Phrase *phrase) {
  for (const Phrase *child = phrase->child; child; child = child->next) {
    const Phrase *options = phrase_field(phrase_first(child), "arguments"), *owner = child;
    while (phrase_is(owner, "attribute_item")) owner = phrase_next(owner);
    bool is_mark = phrase_is(child, "attribute_item") &&
                   (rust_mentions(options, "launch") || rust_mentions(options, "launch_unchecked"));
    if (is_mark && !phrase_is(owner, "function_item"))
      VEC_PUSH(crate->arena, crate->program->problems, (Problem){child->span, "the syntax of this kernel is broken"});
    if (child->broken) report_lost_kernels(crate, child);
  }
}

Program *cubecl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  Program *program = ARENA_NEW(arena, Program);
  static const PositionNames positions = {{"UNIT_POS_X", "UNIT_POS_Y", "UNIT_POS_Z"},
                                          {"CUBE_POS_X", "CUBE_POS_Y", "CUBE_POS_Z"},
                                          {"CUBE_COUNT_X", "CUBE_COUNT_Y", "CUBE_COUNT_Z"}};
  program->semantics.positions = &positions;
  program->semantics.exited_threads_excused = true;
  SourceFile *prelude = source_create(arena, "/prelude.rs", cubecl_prelude, (uint32_t)strlen(cubecl_prelude));
  prelude->built_in = true;
  Crate *crate = ARENA_NEW(arena, Crate);
  *crate = (Crate){arena,
                   options,
                   program,
                   {arena, DIALECT_RUST, options->cache, options->cancelled, {0}, NULL},
                   file,
                   prelude,
                   .is_library = strstr(file->text, " as cubecl") != NULL};
  crate_load(crate, file);
  report_lost_kernels(crate, map_get(&crate->loaded, map_key(file)));
  VEC_EACH (problem, crate->reader.problems)
    VEC_PUSH(arena, program->problems, ((Problem){crate_span(crate, problem->span), problem->message}));
  if (!crate->kernels.count) return program;
  crate->reader.shared_trees = options->shared_trees;
  crate_load(crate, prelude);
  VEC_EACH (item, crate->kernels) {
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){{rust_name(*item), cube_kernel_span(crate, *item), instantiate, .context = entry}, crate, *item};
    VEC_PUSH(arena, program->kernels, &entry->definition);
  }
  cube_find_hosts(crate);
  return program;
}
