// limits.h: how much the grammar accepts. Past a limit it records a Problem and goes on with the rest, if it can.
// docs/limits.md lists these for users.
#pragma once

enum {
  LIMIT_FILE_BYTES = 8 << 20,
  LIMIT_UNIT_BYTES = 256 << 20, // read for one file, each inclusion counted
  LIMIT_UNIT_TOKENS = 3000000,
  LIMIT_INCLUDE_DEPTH = 64,
  LIMIT_INCLUDES = 50000,
  LIMIT_MACRO_DEPTH = 200,           // of uses within arguments
  LIMIT_MACRO_TOKENS = 1000000,      // handled for one use in a file
  LIMIT_ALL_MACRO_TOKENS = 30000000, // handled for all uses together
  LIMIT_TOKEN_BYTES = 65536,         // of a token made by # or ##
  LIMIT_NESTING = 256,               // of brackets, and of the operators in an #if
  LIMIT_DECLARATION_TOKENS = 400000,
  LIMIT_TABLE_TOKENS = 4096, // a longer list of constants is counted, not parsed
};
