// Preprocesses, cuts and parses any bytes, in the language that their number picks. Every header is the input itself.
#include "analysis/lower/c/library.h"
#include "grammar/unit.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const SourceFile *read_same(void *context, const char *path) {
  (void)path;
  return context;
}

static void check_tree(const Declaration *declaration, const Node *node) {
  for (; node; node = node->next) {
    if (node->first > node->end || node->end > declaration->token_count) abort();
    Span span = node_span(declaration, node);
    if (span.file && span.end > span.file->size) abort();
    node_omitted_elements(declaration, node);
    check_tree(declaration, node->child);
  }
}

static void parse(Unit *unit, const Declaration *declaration) {
  check_tree(declaration, unit_parse(unit, declaration));
  VEC_EACH (attribute, declaration->attributes) {
    for (uint32_t i = 0; i < attribute->argument_count; i++) parse(unit, &attribute->arguments[i]);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Arena *arena = arena_create();
  const char *text = arena_string(arena, (const char *)bytes, size);
  FileProvider files = {.context = source_create(arena, "/header.h", text, (uint32_t)size), .read = read_same};
  UnitOptions options = {.syntax = (Syntax)(size % (SYNTAX_WGSL + 1)), .files = &files};
  if (size % 5 == 0 && options.syntax != SYNTAX_WGSL)
    options.prelude = prelude_source(arena, options.syntax == SYNTAX_OPENCL ? FLAVOUR_OPENCL : FLAVOUR_CUDA);
  Unit *unit = unit_load(arena, source_create(arena, "/input.cu", text, (uint32_t)size), &options);
  VEC_EACH (declaration, unit->declarations) {
    if (!(*declaration)->built_in) parse(unit, *declaration);
  }
  parse(unit, unit_expression(unit, text));
  arena_destroy(arena);
  return 0;
}
