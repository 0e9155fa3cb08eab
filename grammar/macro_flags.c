#include "grammar/macro_flags.h"

#include <string.h>

static bool is_whole_number(const SourceFile *file, Piece piece) {
  return piece.end > piece.begin && strspn(file->text + piece.begin, "0123456789") == piece.end - piece.begin;
}

bool macro_flag_next(const SourceFile *file, Piece piece, MacroFlag *flag) {
  const char *text = file->text;
  if (piece.kind != PIECE_LITERAL || text[piece.begin] != '"') return false;
  for (uint32_t at = flag->value.end ? flag->value.end : piece.begin + 1; at + 2 < piece.end; at++) {
    if (text[at] != '-' || text[at + 1] != 'D' || !strchr("\" ", text[at - 1])) continue;
    uint32_t start = at + 2 + (text[at + 2] == ' ');
    if (strchr("/\"' ", text[start])) continue;
    Piece name = scan_piece(file, start);
    if (name.kind != PIECE_NAME || text[name.end] != '=' || strchr("/\"' ", text[name.end + 1])) continue;
    Piece value = scan_piece(file, name.end + 1);
    if ((value.kind != PIECE_NAME && !is_whole_number(file, value)) || value.end >= piece.end ||
        !strchr("\" ", text[value.end]))
      continue;
    *flag = (MacroFlag){name, value};
    return true;
  }
  return false;
}

const char *macro_flag_mention(Arena *arena, const char *name, size_t length) {
  return arena_printf(arena, "-D%.*s", (int)length, name);
}
