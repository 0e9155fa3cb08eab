#include "tests/grammar/project.h"

#include "grammar/base/text.h"

#include <string.h>

typedef VEC(const SourceFile *) Files;

static const SourceFile *read_file(void *context, const char *path) {
  VEC_EACH (file, *(Files *)context) {
    if (strcmp((*file)->path, path) == 0) return *file;
  }
  return NULL;
}

static const SourceFile *find_by_suffix(void *context, const char *suffix, const char *from) {
  (void)from;
  VEC_EACH (file, *(Files *)context) {
    const char *match = strstr((*file)->path, suffix);
    if (match && match[-1] == '/' && strcmp(match, suffix) == 0) return *file;
  }
  return NULL;
}

Unit *project_load(Arena *arena, const ProjectFile *files, UnitOptions options) {
  Files *sources = ARENA_NEW(arena, Files);
  do {
    VEC_PUSH(arena, *sources, source_create(arena, files->path, files->text, (uint32_t)strlen(files->text)));
  } while ((++files)->path);
  FileProvider provider = {.context = sources, .read = read_file, .find_by_suffix = find_by_suffix};
  options.files = &provider;
  return unit_load(arena, sources->items[0], &options);
}

Unit *load_text(Arena *arena, const char *text) { return PROJECT(arena, {"/p/main.cu", text}); }

const char *unit_tokens(Arena *arena, const Unit *unit) {
  Text text = {.arena = arena};
  VEC_EACH (declaration, unit->declarations) {
    for (uint32_t i = 0; i < (*declaration)->token_count; i++)
      text_printf(&text, "%s%s", text.length ? " " : "", (*declaration)->tokens[i].text);
  }
  return text_string(&text);
}

static void add_scope(Text *text, const Namespace *scope) {
  if (!scope->name) return;
  add_scope(text, scope->parent);
  text_printf(text, "%s::", scope->name);
}

const char *unit_outline(Arena *arena, Unit *unit) {
  Text text = {.arena = arena};
  VEC_EACH (declaration, unit->declarations) {
    StringList names = (*declaration)->names;
    text_add(&text, text.length ? " " : "");
    add_scope(&text, (*declaration)->scope);
    for (uint32_t i = 0; i < names.count; i++) text_printf(&text, "%s%s", i ? "," : "", names.items[i]);
    const Node *node = unit_parse(unit, *declaration);
    text_printf(&text, "%s%s", names.count ? "" : "-", node && !node->broken ? "" : "!");
  }
  return text_string(&text);
}

const char *unit_problems(Arena *arena, const Unit *unit) {
  Text text = {.arena = arena};
  VEC_EACH (problem, unit->problems) text_printf(&text, "%s\n", problem->message);
  return text_string(&text);
}

static void add_shape(Text *text, const Declaration *declaration, const Node *node) {
  if (!node->child) {
    text_add(text, node_text(declaration, node));
    return;
  }
  const char *suffix = strstr(node->kind, "_expression");
  text_append(text, node->kind, suffix ? (size_t)(suffix - node->kind) : strlen(node->kind));
  text_add(text, "(");
  const char *space = "";
  for (const Node *child = node->child; child; child = child->next) {
    if (!child->named && !child->field) continue;
    text_add(text, space);
    add_shape(text, declaration, child);
    space = " ";
  }
  text_add(text, ")");
}

const char *node_shape(Arena *arena, const Declaration *declaration, const Node *node) {
  Text text = {.arena = arena};
  if (node) add_shape(&text, declaration, node);
  return text_string(&text);
}
