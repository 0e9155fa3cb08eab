// Gives any bytes to a session that analyses nothing: first as a stream of frames, then each line as a message.
#include "server/lsp/session.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void discard(void *context, cJSON *message) {
  (void)context;
  cJSON_Delete(message);
}

static void carry_on(void *context) { (void)context; }

static void feed_stream(Session *session, const char *bytes, size_t size) {
  Framer framer = {.limit = 1000};
  for (size_t at = 0, step = 1 + size % 64; at < size; at += step) {
    framer_feed(&framer, bytes + at, step < size - at ? step : size - at);
    for (Frame frame; (frame = framer_next(&framer)).kind != FRAME_INCOMPLETE;) session_receive(session, frame);
  }
  framer_release(&framer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Arena *arena = arena_create();
  Host host;
  host_open(&host, false);
  Options options = {0};
  Session *session = session_create(&host, &options, true, (SessionHandler){discard, carry_on, NULL});
  feed_stream(session, (const char *)bytes, size);
  for (char *rest = arena_string(arena, (const char *)bytes, size), *line = NULL; (line = strsep(&rest, "\n"));)
    session_receive(session, (Frame){FRAME_WHOLE, line, strlen(line)});
  session_destroy(session);
  host_run_and_close(&host);
  arena_destroy(arena);
  return 0;
}
