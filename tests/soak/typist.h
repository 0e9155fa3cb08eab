// typist.h: an editor that makes random edits to its files and asks about them, the same for the same seed.
#pragma once
#include "grammar/base/text.h"
#include "tests/support/client.h"

enum { MAX_UNDOS = 6, LONGEST_EDIT = 120 };

// Puts `text` in place of the bytes from `begin` up to `end`.
typedef struct {
  size_t begin, end;
  char text[LONGEST_EDIT + 1];
} Edit;

typedef struct {
  const char *uri;
  Text text;
  int version;
  Edit undos[MAX_UNDOS];
  uint32_t undo_count;
} Buffer;

typedef struct {
  Client client;
  VEC(Buffer) buffers;
  uint64_t random;
} Typist;

// Opens the files in a server that pulls diagnostics.
Typist typist_start(Arena *arena, Client client, StringList paths, uint64_t seed);
// One edit, and perhaps a request that is awaited, cancelled or left to be outdated.
void typist_step(Typist *typist);
// Waits for every answer. Gives up if some request never gets one.
void typist_drain(Typist *typist);
