// An OpenCL host often chooses a kernel's types and functions by `-DNAME=word` in the options that it builds with.
#include "analysis/lower/c/host.h"
#include "grammar/lexer/symbols.h"
#include "grammar/macro_flags.h"

#include <string.h>

enum { MAX_SOUGHT_MACROS = 32, MAX_HOST_FILES = 16 };

// A variable is never followed by a name or by `(`, so a flag that only shares its name cannot replace it.
static void add_missing_names(Lowerer *lowerer, const Declaration *declaration, StringList *names) {
  bool is_in_body = false;
  for (const Token *token = declaration->tokens; token + 1 < declaration->tokens + declaration->token_count; token++) {
    is_in_body |= token->text[0] == '{';
    char next = token[1].text[0];
    bool is_wanted = token_is_identifier(&token[1]) || next == '(' || (next == '*' && !is_in_body);
    if (is_wanted && token_is_identifier(token) && !unit_find(lowerer->unit, token->text).count &&
        names->count < MAX_SOUGHT_MACROS)
      string_list_add(lowerer->arena, names, token->text);
  }
}

// Always the last, so that all names come from one branch of a choice between precisions.
static const char *last_value(Arena *arena, const SourceFile *file, const char *name) {
  Piece value = {0};
  for (Piece piece = scan_piece(file, 0); piece.kind; piece = scan_piece(file, piece.end)) {
    for (MacroFlag flag = {0}; macro_flag_next(file, piece, &flag);) {
      if (piece_is(file, flag.name, name) && flag.value.kind == PIECE_NAME) value = flag.value;
    }
  }
  return value.kind ? span_text(arena, (Span){file, value.begin, value.end}) : NULL;
}

static StringList nearest_hosts(const Lowerer *lowerer, const char *name) {
  const char *root = lowerer->unit->files.items[0]->path;
  StringList paths = mentions_of(lowerer, macro_flag_mention(lowerer->arena, name, strlen(name))), nearest = {0};
  size_t best = 0;
  VEC_EACH (path, paths) {
    size_t length = shared_folder_length(root, *path);
    if (length < best) continue;
    if (length > best) nearest.count = 0;
    best = length;
    VEC_PUSH(lowerer->arena, nearest, *path);
  }
  return nearest;
}

// NULL unless the nearest hosts agree.
static const char *host_value(const Lowerer *lowerer, const char *name) {
  StringList hosts = nearest_hosts(lowerer, name);
  if (hosts.count > MAX_HOST_FILES) return NULL;
  const char *agreed = NULL;
  VEC_EACH (path, hosts) {
    const SourceFile *file = lowerer->options->files->read(lowerer->options->files->context, *path);
    const char *value = file ? last_value(lowerer->arena, file, name) : NULL;
    if (!value || (agreed && strcmp(agreed, value) != 0)) return NULL;
    agreed = value;
  }
  return agreed;
}

StringList host_macros(Lowerer *lowerer) {
  StringList names = {0}, macros = {0};
  VEC_EACH (declaration, lowerer->unit->declarations) {
    if ((*declaration)->has_body && !(*declaration)->built_in) add_missing_names(lowerer, *declaration, &names);
  }
  VEC_EACH (name, names) {
    const char *value = host_value(lowerer, *name);
    if (value) VEC_PUSH(lowerer->arena, macros, arena_printf(lowerer->arena, "%s=%s", *name, value));
  }
  return macros;
}
