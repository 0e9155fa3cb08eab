// source.h: source text, places in it, and the callbacks through which files arrive.
// Threads: a SourceFile is read-only once made.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>

// How comments and strings are written, which a file's suffix decides.
typedef enum { DIALECT_C, DIALECT_PYTHON, DIALECT_RUST } Dialect;
Dialect dialect_of(const char *path);

typedef struct {
  const char *path; // absolute and normalised, so equal files have equal paths
  const char *text; // terminated
  uint32_t size;
  uint64_t hash; // of the text
  VEC(uint32_t) line_starts;
  Dialect dialect;
  bool built_in; // part of the prelude: no report ever points into it
} SourceFile;

typedef VEC(const SourceFile *) SourceList;

// Bytes `begin` up to `end`. A span without a file is nowhere.
typedef struct {
  const SourceFile *file;
  uint32_t begin, end;
} Span;

typedef VEC(Span) SpanList;

// Both count from 1; the column counts bytes.
typedef struct {
  uint32_t line, column;
} Position;

// Borrows `path` and `text`. A line ends with LF, CR LF or a lone CR; the first starts after any byte-order mark.
SourceFile *source_create(Arena *arena, const char *path, const char *text, uint32_t size);
Position source_position(const SourceFile *file, uint32_t offset);
static inline Position span_start(Span span) { return source_position(span.file, span.begin); }
static inline bool span_equals(Span a, Span b) { return a.file == b.file && a.begin == b.begin && a.end == b.end; }
// The span's text on one line, with each run of white space as one space.
const char *span_text(Arena *arena, Span span);

// How the analysis sees the outside. What a callback returns stays valid while any result that names it lives.
typedef struct {
  void *context;
  // The file at an absolute, normalised path; NULL if there is none or it cannot be read.
  const SourceFile *(*read)(void *context, const char *path);
  // The workspace's file whose path ends in `suffix`: the only one, or the one clearly nearest to `from`. May be NULL.
  const SourceFile *(*find_by_suffix)(void *context, const char *suffix, const char *from);
  // Adds the paths of the files in the analysed file's dialect that hold the identifier `name`, sorted. May be NULL.
  // It also finds the flags of macro_flags.h.
  void (*find_mentions)(void *context, const char *name, Arena *arena, StringList *paths);
} FileProvider;
