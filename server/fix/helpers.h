// helpers.h: what the functions and macros that an expression calls do with it. Private to fix/.
#pragma once
#include "server/fix/written.h"

// Where a token goes that is a whole argument of a call.
typedef struct {
  const Token *callee;
  const WrittenDefinition *helper;
  const Token *parameter; // its name
} Passing;

// False unless one function of the same file has that name, and it takes the argument as a plain pointer.
bool passing_of(Written *written, const Token *argument, Passing *passing);
// Whether the expression can be evaluated twice at no cost in memory traffic and with no change in meaning.
bool expression_is_pure(Written *written, TokenRange range);
