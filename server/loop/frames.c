#include "server/loop/frames.h"

#include "server/base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEADER_BYTES = 8192, KEPT_CAPACITY = 1 << 20 };
static const char length_field[] = "Content-Length:", header_end[] = "\r\n\r\n";

static void give_back(Framer *framer) {
  if (framer->borrowed) *framer->borrowed = framer->held;
  framer->borrowed = NULL;
}

void framer_feed(Framer *framer, const char *bytes, size_t size) {
  give_back(framer);
  size_t skipped = framer->skipping < size ? framer->skipping : size, unread = framer->end - framer->start;
  framer->skipping -= skipped;
  size -= skipped;
  if (framer->start) memmove(framer->bytes, framer->bytes + framer->start, unread);
  framer->start = 0;
  if (unread + size >= framer->capacity || (!unread && framer->capacity > KEPT_CAPACITY)) {
    framer->capacity = (unread + size + 1) * 2;
    framer->bytes = must_have(realloc(framer->bytes, framer->capacity));
  }
  memcpy(framer->bytes + unread, bytes + skipped, size);
  framer->end = unread + size;
}

// The field may stand anywhere, so that the remains of a broken frame do not hide the header behind them.
static bool read_length(const char *header, const char *end, uint64_t *length) {
  bool found = false;
  for (const char *at = header; at + strlen(length_field) <= end; at++) {
    if (strncasecmp(at, length_field, strlen(length_field)) != 0) continue;
    const char *digits = at + strlen(length_field);
    while (*digits == ' ') digits++;
    char *after = NULL;
    found = isdigit((unsigned char)*digits) && (*length = strtoull(digits, &after, 10)) <= UINT32_MAX &&
            isspace((unsigned char)*after);
  }
  return found;
}

Frame framer_next(Framer *framer) {
  give_back(framer);
  size_t unread = framer->end - framer->start;
  if (!unread) return (Frame){0};
  char *header = framer->bytes + framer->start, *end = memmem(header, unread, header_end, strlen(header_end));
  if (!end) {
    if (unread > MAX_HEADER_BYTES) framer->start = framer->end - MAX_HEADER_BYTES;
    return (Frame){0};
  }
  char *body = end + strlen(header_end);
  size_t offset = (size_t)(body - framer->bytes), arrived = framer->end - offset;
  uint64_t length = 0;
  if (!read_length(header, end, &length)) {
    framer->start = offset;
    return (Frame){.kind = FRAME_BAD_HEADER};
  }
  if (length > framer->limit) {
    framer->skipping = length > arrived ? length - arrived : 0;
    framer->start = offset + (length - framer->skipping);
    return (Frame){.kind = FRAME_TOO_LARGE};
  }
  if (length > arrived) return (Frame){0};
  framer->start = offset + length;
  framer->borrowed = body + length;
  framer->held = body[length];
  body[length] = '\0';
  return (Frame){FRAME_WHOLE, body, length};
}

void framer_release(Framer *framer) { free(framer->bytes); }

size_t frame_header(char header[FRAME_HEADER_BYTES], size_t size) {
  return (size_t)snprintf(header, FRAME_HEADER_BYTES, "%s %zu%s", length_field, size, header_end);
}
