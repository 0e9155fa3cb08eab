// The other files of a shader that its host puts together from several.
#include "analysis/lower/wgsl/shader.h"

enum { MOST_UNITS = 32, MOST_CANDIDATES = 256, IMPORT_NEARNESS = 1000 };

Unit *module_load(Module *module, const SourceFile *file) {
  const LowerOptions *options = module->options;
  UnitOptions unit_options = {.syntax = SYNTAX_WGSL,
                              .files = options->files,
                              .defines = options->defines,
                              .include_folders = options->include_folders,
                              .cache = options->cache,
                              .shared_trees = options->shared_trees,
                              .cancelled = options->cancelled};
  Unit *unit = unit_load(module->arena, file, &unit_options);
  VEC_EACH (read, unit->files) VEC_PUSH(module->arena, module->program->files, *read);
  return unit;
}

// How many folders two paths share.
static uint32_t nearness(const char *a, const char *b) {
  uint32_t folders = 0;
  for (; *a && *a == *b; a++, b++) folders += *a == '/';
  return folders;
}

// Whether the shader has a line such as `#import transform` for this file.
static bool is_imported(Module *module, const char *path) {
  const char *text = module->units.items[0]->files.items[0]->text, *stem = strrchr(path, '/');
  const char *line = stem ? arena_printf(module->arena, "#import %.*s", (int)strcspn(stem + 1, "."), stem + 1) : NULL;
  const char *found = line ? strstr(text, line) : NULL;
  return found && strchr(" \r\n", found[strlen(line)]);
}

// The nearest shader that declares the name; NULL if there is none, or two are as near.
static Unit *find_companion(Module *module, const char *name) {
  const FileProvider *files = module->options->files;
  StringList paths = {0};
  files->find_mentions(files->context, name, module->arena, &paths);
  Unit *best = NULL;
  uint32_t best_nearness = 0;
  for (uint32_t i = 0; i < paths.count && paths.count <= MOST_CANDIDATES; i++) {
    const char *path = paths.items[i], *suffix = strrchr(path, '.');
    uint32_t near =
        nearness(path, module->units.items[0]->files.items[0]->path) + IMPORT_NEARNESS * is_imported(module, path);
    const SourceFile *file =
        suffix && !strcmp(suffix, ".wgsl") && near >= best_nearness ? files->read(files->context, path) : NULL;
    Unit *unit = file ? module_load(module, file) : NULL;
    if (!unit || !unit_find(unit, name).count) continue;
    best = near > best_nearness ? unit : NULL;
    best_nearness = near;
  }
  return best;
}

bool module_add_companions(Module *module) {
  const FileProvider *files = module->options->files;
  uint32_t known = module->units.count;
  VEC_EACH (name, module->missing) {
    Shader opened;
    if (!files || !files->find_mentions || module->units.count == MOST_UNITS || module_open(module, *name, &opened))
      continue;
    Unit *companion = find_companion(module, *name);
    if (companion) VEC_PUSH(module->arena, module->units, companion);
  }
  module->missing.count = 0;
  return module->units.count > known;
}
