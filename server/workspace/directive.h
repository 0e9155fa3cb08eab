// directive.h: comments that speak to us.
//   lanewise: ignore[race] why        lanewise: ignore-file[race] why
//   lanewise: block 32,8              lanewise: grid 64              lanewise: assume n % 4 == 0
//   lanewise: instantiate <half, 128>
// After code, a comment is about its line; alone, about the statement or the function head below it.
// Bad input: becomes a DIRECTIVE_MALFORMED that says what is wrong.
#pragma once
#include "grammar/source.h"

typedef enum {
  DIRECTIVE_MALFORMED,
  DIRECTIVE_IGNORE,
  DIRECTIVE_BLOCK,
  DIRECTIVE_GRID,
  DIRECTIVE_ASSUME,
  DIRECTIVE_INSTANTIATE
} DirectiveKind;

typedef struct {
  DirectiveKind kind;
  Span span;
  Span subject; // the code that it is about
  StringList rules;
  uint32_t shape[3];
  const char *text; // the assumption or the instance, or what is wrong
} Directive;

typedef VEC(Directive) DirectiveList;

// What an editor writes where the reason goes. It is no reason.
extern const char reason_placeholder[];

// Adds nothing for an ordinary comment.
void directive_parse(Arena *arena, Span comment, DirectiveList *directives);
bool directive_covers(const Directive *directive, Span place);
// The block, grid, assume and instantiate comments above or inside the kernel whose name is at `name`, among those of
// its file.
DirectiveList directives_for_kernel(Arena *arena, DirectiveList all, Span name);

// Reads X[,Y[,Z]], with `x`, `×` or a space for a comma too. These two return what is wrong, or NULL.
const char *shape_parse(const char *text, bool is_block, uint32_t shape[3]);
const char *shape_check(const int64_t *extents, uint32_t count, bool is_block, uint32_t shape[3]);
// What is wrong with `name<arguments>` or `<arguments>`, or NULL.
const char *instance_check(const char *text);
