#include "analysis/lower/build/private_bodies.h"

#include "grammar/base/map.h"

#include <string.h>

// A brace that comes from a macro has the place of the macro's use.
static bool is_written_brace(const Token *token, char brace) {
  return token->span.file && token->text[0] == brace && token->span.file->text[token->span.begin] == brace;
}

static bool may_change_macros(Span body) {
  const char *end = body.file->text + body.end;
  for (const char *at = body.file->text + body.begin; (at = memchr(at, '#', (size_t)(end - at)));) {
    at += 1 + strspn(at + 1, " \t");
    bool is_harmless =
        !strncmp(at, "if", 2) || !strncmp(at, "el", 2) || !strncmp(at, "endif", 5) || !strncmp(at, "pragma unroll", 13);
    if (!is_harmless) return true;
  }
  return false;
}

static Span body_of(const Declaration *kernel) {
  const Token *last = &kernel->tokens[kernel->token_count - 1], *opener = last;
  for (int depth = 0; opener > kernel->tokens; opener--) {
    if (opener->kind == TOKEN_PUNCTUATION) depth += (opener->text[0] == '}') - (opener->text[0] == '{');
    if (!depth) break;
  }
  bool is_plain = is_written_brace(opener, '{') && is_written_brace(last, '}') &&
                  opener->span.file == last->span.file && opener->span.end <= last->span.begin;
  Span body = {last->span.file, opener->span.end, last->span.begin};
  return is_plain && !may_change_macros(body) ? body : (Span){0};
}

static bool defines_kernel(const Declaration *declaration) {
  return declaration->is_kernel && declaration->has_body && declaration->names.count == 1 && !declaration->built_in;
}

// By each kernel's name, one more than how often it is written.
static Map count_mentions(Arena *arena, const Unit *unit) {
  Map counts = {0};
  VEC_EACH (each, unit->declarations) {
    if (defines_kernel(*each)) map_put_number(arena, &counts, map_key((*each)->names.items[0]), 1);
  }
  VEC_EACH (each, unit->declarations) {
    for (uint32_t i = 0; !(*each)->built_in && i < (*each)->token_count; i++) {
      uint32_t count = map_get_number(&counts, map_key((*each)->tokens[i].text));
      if (count) map_put_number(arena, &counts, map_key((*each)->tokens[i].text), count + 1);
    }
  }
  return counts;
}

SpanList find_private_bodies(Arena *arena, const Unit *unit, bool kernels_are_callable) {
  Map mentions = kernels_are_callable ? count_mentions(arena, unit) : (Map){0};
  SpanList bodies = {0};
  VEC_EACH (each, unit->declarations) {
    const Declaration *kernel = *each;
    if (!defines_kernel(kernel) || kernel->has_launch || map_get_number(&mentions, map_key(kernel->names.items[0])) > 2)
      continue;
    Span body = body_of(kernel);
    if (body.file) VEC_PUSH(arena, bodies, body);
  }
  return bodies;
}
