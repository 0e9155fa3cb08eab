#include "analysis/lower/c/library.h"
#include "grammar/base/text.h"
#include "tests/grammar/project.h"

#include <string.h>

// A file that uses a name for every pattern of every section.
static const char *mention_all(Arena *arena, const char *prelude) {
  static const char opening[] = "\n#pragma lanewise ";
  Text text = {.arena = arena};
  text_add(&text, "int all = ");
  for (const char *at = prelude; (at = strstr(at, opening));) {
    at += strlen(opening) + strcspn(at + strlen(opening), " \n");
    for (; *at != '\n' || at[-1] == '\\'; at++) {
      if (*at != '*') text_append(&text, at, 1);
    }
  }
  return text.bytes;
}

TEST(every_section_of_every_prelude_parses) {
  for (Flavour flavour = FLAVOUR_CUDA; flavour <= FLAVOUR_OPENCL; flavour++) {
    UnitOptions options = {.syntax = flavour == FLAVOUR_OPENCL ? SYNTAX_OPENCL : SYNTAX_CUDA,
                           .prelude = prelude_source(arena, flavour)};
    prelude_macros(arena, flavour, target_find(flavour == FLAVOUR_HIP ? "gfx942" : "sm_90"), &options.defines);
    Unit *unit =
        project_load(arena, (const ProjectFile[]){{"/all", mention_all(arena, options.prelude->text)}, {0}}, options);
    CHECK(unit->declarations.count > 400);
    VEC_EACH (declaration, unit->declarations) {
      const Node *node = (*declaration)->built_in ? unit_parse(unit, *declaration) : &(Node){0};
      if (!node || node->broken) FAIL("`%s` is broken", span_text(arena, (*declaration)->tokens[0].span));
    }
  }
}

TEST(a_plain_file_reads_little_of_the_prelude) {
  UnitOptions options = {.prelude = prelude_source(arena, FLAVOUR_CUDA)};
  const ProjectFile files[] = {{"/a.cu", "__global__ void k(float *p) { p[threadIdx.x] = sinf(1); }"}, {0}};
  Unit *unit = project_load(arena, files, options);
  CHECK(unit_find(unit, "sinf").count > 0);
  CHECK_INT(unit_find(unit, "cosf").count + unit_find(unit, "float4").count + unit_find(unit, "thread_block").count, 0);
}
