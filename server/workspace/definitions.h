// definitions.h: the names that a file seems to define, found without parsing. They only choose the files that are
// worth an analysis, so a name too many costs nothing but time.
#pragma once
#include "grammar/pieces.h"

typedef enum {
  DEFINES_ANYTHING = 1,
  DEFINES_EXPORT = 2,        // a function or a kernel that another source file can call
  DEFINES_DEVICE_EXPORT = 4, // such a function for the device
  DEFINES_KERNEL_MACRO = 8,  // a macro that says `__global__`
  DEFINES_KERNEL = 16,       // a function that says so itself
  DEFINES_CONSTANT = 32,     // in Rust or WGSL
} DefinitionKind;

// Start with `{.file = file}`, and give it each piece but the comments.
typedef struct {
  const SourceFile *file;
  Piece last, before_last;
  Piece callee; // the name before the statement's latest outermost parenthesis
  int depth;    // of parentheses
  int bodies;   // that are open, of functions and classes
  bool is_namespace, is_kernel, is_device, is_local;
} DefinitionScanner;

// The kinds of the definition that this piece completes, with its name; 0 if there is none.
unsigned definitions_next(DefinitionScanner *scanner, Piece piece, Piece *name);
