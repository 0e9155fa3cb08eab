// helpers.h: the functions of a file, and the one that an argument goes to. Private to fix/.
#pragma once
#include "server/fix/tokens.h"

typedef struct {
  const Token *name;
  TokenRange parameters, body; // without their brackets
} Helper;

typedef VEC(Helper) HelperList;

// The functions that are defined outside any function.
HelperList helpers_read(Arena *arena, TokenList tokens);
// Lists each with the macros, so that a call of one that only returns a formula counts as pure.
void helpers_add_as_macros(Arena *arena, HelperList helpers, MacroList *macros);

// Where a token goes that is a whole argument of a call.
typedef struct {
  const Token *callee;
  const Helper *helper;
  const Token *parameter; // its name
} Passing;

// False unless the file has one function of that name, and it takes the argument as a plain pointer.
bool passing_of(HelperList helpers, const Token *argument, Passing *passing);
