// macro_flags.h: the `-DNAME=word` and `-DNAME=16` flags in a string that a host program hands to the OpenCL compiler.
// Bad input: a flag without a value, or whose value is an expression or a format, is passed over.
#pragma once
#include "grammar/pieces.h"

typedef struct {
  Piece name, value;
} MacroFlag;

// Moves `flag`, which starts zeroed, to the next one in the piece. False if there is none, or the piece is no string.
bool macro_flag_next(const SourceFile *file, Piece piece, MacroFlag *flag);
// What stands for a flag of this name among a file's identifiers, for FileProvider's find_mentions.
const char *macro_flag_mention(Arena *arena, const char *name, size_t length);
