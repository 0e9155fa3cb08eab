// languages.h: all that the rest of the program knows about each language. A new one is a folder and a row.
#pragma once
#include "grammar/source.h"

struct LowerOptions;
struct Program;

// Where the size of a shared array is written, which is what a fix edits.
typedef enum {
  ARRAYS_NOT_EDITED,
  ARRAYS_IN_DECLARATOR, // float tile[32][32]
  ARRAYS_IN_TYPE,       // var<workgroup> tile: array<array<f32, 32>, 32>
} ArrayStyle;

typedef struct {
  const char *name;
  const char *source_suffix, *header_suffix; // the second may be NULL
  const char *comment_marker;
  struct Program *(*lower)(Arena *arena, const SourceFile *file, const struct LowerOptions *options);
  const char *default_target;
  const char *wide_integer; // what a fix casts an index to, where casts and declarations are written as in C
  const char *barriers[2];  // the statements that a fix adds to order a block's global and shared memory; may be NULL

  // How a file shows its language where its suffix does not. Any of these may be NULL.
  const char *kernel_mark;          // a keyword in C, a decorator in Python, an attribute in Rust
  const char *const *telling_names; // the mark only counts beside one of these; they end with NULL
  const char *header_folder;        // an #include from here, outside any #if

  Dialect dialect;
  ArrayStyle arrays;
  uint32_t static_shared_kib; // the most that a kernel may declare
  bool has_assert;            // and static_assert

  bool is_built_at_run_time; // so no other source file launches its kernels, or includes it to do so
  bool joins_files;          // a name that one file defines may serve another without an #include
} Language;

// The rows in order; NULL past the last. The first is the language of C++ files that name no other.
const Language *language_at(uint32_t index);
// NULL for an unknown name.
const Language *language_named(const char *name);
