// frames.h: cuts a stream of bytes into messages, each behind a Content-Length header as LSP has it.
// Bad input: a bad or oversized frame is reported once and passed over, and reading goes on at the next header.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_HEADER_BYTES = 48 };

// Start with `{.limit = bytes}`.
typedef struct {
  size_t limit; // on one body
  char *bytes;
  size_t start, end, capacity;
  uint64_t skipping; // what is left of an oversized body
  char *borrowed;    // the byte that terminates the last body, and what it held
  char held;
} Framer;

typedef enum { FRAME_INCOMPLETE, FRAME_WHOLE, FRAME_BAD_HEADER, FRAME_TOO_LARGE } FrameKind;

typedef struct {
  FrameKind kind;
  char *body; // terminated, and valid until the next call on the framer
  size_t size;
} Frame;

void framer_feed(Framer *framer, const char *bytes, size_t size);
Frame framer_next(Framer *framer);
void framer_release(Framer *framer);
// Returns the header's length.
size_t frame_header(char header[FRAME_HEADER_BYTES], size_t size);
