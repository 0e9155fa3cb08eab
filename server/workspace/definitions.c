#include "server/workspace/definitions.h"

#include <string.h>

// It runs for every name of a project, so the first byte is tested in place.
static bool is_one_of(const SourceFile *file, Piece piece, const char *const *words) {
  for (char first = file->text[piece.begin]; piece.kind && *words; words++) {
    if (**words == first && piece_is(file, piece, *words)) return true;
  }
  return false;
}

static bool line_says_global(const SourceFile *file, uint32_t offset) {
  const char *start = file->text + offset, *end = start + strcspn(start, "\r\n");
  while (*end && end[-1] == '\\') {
    end += end[0] == '\r' && end[1] == '\n' ? 2 : 1;
    end += strcspn(end, "\r\n");
  }
  return memmem(start, (size_t)(end - start), "__global__", strlen("__global__"));
}

static unsigned at_name(DefinitionScanner *scanner, Piece piece) {
  static const char *const kernel_words[] = {"__global__", "__kernel", NULL};
  static const char *const local_words[] = {"static", "inline", "__forceinline__", NULL};
  const SourceFile *file = scanner->file;
  char first = file->text[piece.begin];
  if (first == 'n') scanner->is_namespace |= piece_is(file, piece, "namespace");
  if (first == '_' || first == 's' || first == 'i') {
    scanner->is_kernel |= is_one_of(file, piece, kernel_words);
    scanner->is_device |= piece_is(file, piece, "__device__");
    scanner->is_local |= is_one_of(file, piece, local_words);
  }
  if (file->text[scanner->before_last.begin] != '#' || !piece_is(file, scanner->last, "define")) return 0;
  return DEFINES_ANYTHING | (line_says_global(file, piece.end) ? DEFINES_KERNEL_MACRO : 0);
}

// `fn name(`, `struct Name {`, `const NAME:`, and WGSL's `var<workgroup> name:`; but not `struct Name *p`.
static bool follows_keyword(const DefinitionScanner *scanner, char mark) {
  static const char *const keywords[] = {"fn",  "def",   "struct",   "class", "enum",   "trait", "type",
                                         "var", "alias", "override", "const", "static", NULL};
  const SourceFile *file = scanner->file;
  if (scanner->last.kind != PIECE_NAME) return false;
  if (mark == ':' && file->text[scanner->last.end + 1] != ':' && file->text[scanner->before_last.begin] == '>')
    return true;
  if (mark == ';' && file->text[scanner->before_last.begin] == '}') return true; // `typedef struct {...} Name;`
  return mark != ';' && scanner->before_last.kind == PIECE_NAME && is_one_of(file, scanner->before_last, keywords);
}

// The branches of an #if may leave braces unpaired, so one at the start of a line closes all.
static void count_bodies(DefinitionScanner *scanner, Piece piece) {
  char mark = scanner->file->text[piece.begin];
  bool is_transparent = scanner->is_namespace || scanner->last.kind == PIECE_LITERAL; // as in extern "C" {
  if (mark == '{' && (scanner->bodies || !is_transparent)) scanner->bodies++;
  if (mark == '}' && scanner->bodies)
    scanner->bodies = piece_indentation(scanner->file, piece) == 0 ? 0 : scanner->bodies - 1;
}

// Ends a statement of C, which is a function's head if it has a call's form and a brace follows.
static unsigned end_statement(DefinitionScanner *scanner, Piece piece, Piece *name) {
  char mark = scanner->file->text[piece.begin];
  static const char *const controls[] = {"if", "for", "while", "switch", "catch", "constexpr", NULL};
  unsigned kinds = 0;
  if (mark == '{' && !scanner->depth && scanner->callee.kind == PIECE_NAME &&
      !is_one_of(scanner->file, scanner->callee, controls)) {
    *name = scanner->callee;
    kinds = DEFINES_ANYTHING | (scanner->is_kernel ? DEFINES_KERNEL : 0);
    if (!scanner->is_local && !scanner->bodies)
      kinds |= DEFINES_EXPORT | (scanner->is_device ? DEFINES_DEVICE_EXPORT : 0);
  }
  count_bodies(scanner, piece);
  scanner->callee = (Piece){0};
  scanner->depth = 0;
  scanner->is_namespace = scanner->is_kernel = scanner->is_device = scanner->is_local = false;
  return kinds;
}

static unsigned at_mark(DefinitionScanner *scanner, Piece piece, Piece *name) {
  char mark = scanner->file->text[piece.begin];
  unsigned kinds = 0;
  static const char *const operators[] = {"defined",  "decltype", "sizeof",        "alignas",
                                          "noexcept", "requires", "__attribute__", NULL};
  if (mark == '(' && !scanner->depth++ && !is_one_of(scanner->file, scanner->last, operators))
    scanner->callee = scanner->last;
  if (mark == ')' && scanner->depth) scanner->depth--;
  if (scanner->file->dialect == DIALECT_C && (mark == '{' || mark == '}' || (mark == ';' && !scanner->depth)))
    kinds = end_statement(scanner, piece, name);
  bool may_follow_name = mark == '(' || mark == '{' || mark == ':' || mark == '=' || mark == '<' || mark == ';';
  if (kinds || !may_follow_name || !follows_keyword(scanner, mark)) return kinds;
  *name = scanner->last;
  return DEFINES_ANYTHING | (piece_is(scanner->file, scanner->before_last, "const") ? DEFINES_CONSTANT : 0);
}

unsigned definitions_next(DefinitionScanner *scanner, Piece piece, Piece *name) {
  *name = piece;
  unsigned kinds = piece.kind == PIECE_NAME   ? at_name(scanner, piece)
                   : piece.kind == PIECE_MARK ? at_mark(scanner, piece, name)
                                              : 0;
  scanner->before_last = scanner->last;
  scanner->last = piece;
  return kinds;
}
