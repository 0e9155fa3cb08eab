// purity.h: calls that need not be run. A library of compile-time numbers and shapes passes them around as objects
// without data, and most of its calls only compute the type of their result.
#pragma once

#include "analysis/ir/code.h"

typedef enum { SHORTCUT_OPEN, SHORTCUT_NONE, SHORTCUT_CONSTANT, SHORTCUT_PART } ShortcutKind;

// All that an accessor does: it gives `number`, or a pointer so many bytes past its argument.
typedef struct {
  ShortcutKind kind;
  uint32_t argument;
  int64_t number;
} Shortcut;

// Of a CODE_CALL. Only a library's building blocks have one, so that all of the user's code runs.
Shortcut call_shortcut(const Code *call);
// Whether the CODE_CALL builds nothing, and neither it nor its arguments change anything. It lowers the callees.
bool call_is_idle(const Code *call);
