#include "tests/soak/typist.h"

#include "grammar/base/map.h"
#include "server/base/path.h"

#include <string.h>

static uint32_t pick(Typist *typist, size_t count) {
  typist->random = hash_mix(typist->random, count);
  return (uint32_t)((typist->random >> 16) % count);
}

Typist typist_start(Arena *arena, Client client, StringList paths, uint64_t seed) {
  Typist typist = {.client = client, .random = seed};
  VEC_EACH (path, paths) {
    Buffer buffer = {.uri = path_to_uri(arena, *path), .text.arena = arena, .version = 1};
    text_add(&buffer.text, client_read(arena, *path));
    client_open(&typist.client, buffer.uri, buffer.version, buffer.text.bytes);
    VEC_PUSH(arena, typist.buffers, buffer);
  }
  return typist;
}

// An editor has no position inside a character or a CR LF, and none before the end of a byte-order mark.
static size_t settle(const Text *text, size_t offset) {
  if (offset >= text->length) return text->length;
  while (offset && ((text->bytes[offset] & 0xC0) == 0x80 || text->bytes[offset - 1] == '\r')) offset--;
  return offset;
}

// Half of all places are in or just after a subscript, where an edit changes what is found.
static size_t pick_place(Typist *typist, const Text *text) {
  size_t offset = pick(typist, text->length + 1);
  const char *subscript = pick(typist, 2) ? strpbrk(text->bytes + offset, "[]") : NULL;
  return settle(text, subscript ? (size_t)(subscript - text->bytes) + (*subscript == '[') : offset);
}

static Edit invent_edit(Typist *typist, const Text *text) {
  static const char *const snippets[] = {"2 * ",
                                         " * 32",
                                         " + 1",
                                         "threadIdx.x",
                                         "0",
                                         "(",
                                         ")",
                                         "{",
                                         "}",
                                         ";",
                                         "<",
                                         "\"",
                                         "/*",
                                         "*/",
                                         "\n",
                                         "é",
                                         "\n#if 0\n",
                                         "\n#endif\n",
                                         "\n#define float double\n",
                                         "__syncthreads();",
                                         "return;"};
  size_t place = pick_place(typist, text), from = pick_place(typist, text);
  Edit edit = {place, place, ""};
  switch (pick(typist, 4)) {
  case 0: edit.end = settle(text, place + pick(typist, pick(typist, 4) ? 8 : LONGEST_EDIT)); break;
  case 1: memcpy(edit.text, text->bytes + from, settle(text, from + pick(typist, LONGEST_EDIT)) - from); break;
  default: snprintf(edit.text, sizeof edit.text, "%s", snippets[pick(typist, COUNT_OF(snippets))]); break;
  }
  return edit;
}

static void add_range(cJSON *object, const Text *text, size_t begin, size_t end) {
  cJSON *range = json_set_object(object, "range");
  add_position(range, "start", text->bytes, begin);
  add_position(range, "end", text->bytes, end);
}

// Returns the edit that undoes it.
static Edit apply(Typist *typist, Buffer *buffer, const Edit *edit) {
  Text *text = &buffer->text;
  cJSON *parameters = about_document(buffer->uri, ++buffer->version);
  cJSON *change = json_push_object(json_set_array(parameters, "contentChanges"));
  add_range(change, text, edit->begin, edit->end);
  json_set_string(change, "text", edit->text);
  client_notify(&typist->client, "textDocument/didChange", parameters);

  Edit undo = {edit->begin, edit->begin + strlen(edit->text), ""};
  memcpy(undo.text, text->bytes + edit->begin, edit->end - edit->begin);
  size_t tail = text->length - edit->end;
  text_add(text, edit->text); // makes the room
  memmove(text->bytes + undo.end, text->bytes + edit->end, tail);
  memcpy(text->bytes + undo.begin, edit->text, undo.end - undo.begin);
  text->length = undo.end + tail;
  text->bytes[text->length] = '\0';
  return undo;
}

static void ask_something(Typist *typist, const Buffer *buffer) {
  static const char *const methods[] = {
      "textDocument/hover",     "textDocument/hover",    "textDocument/hover",      "textDocument/diagnostic",
      "textDocument/inlayHint", "textDocument/codeLens", "textDocument/codeAction", "textDocument/documentHighlight"};
  size_t place = pick_place(typist, &buffer->text);
  cJSON *parameters = about_document(buffer->uri, 0);
  add_position(parameters, "position", buffer->text.bytes, place);
  add_range(parameters, &buffer->text, 0, place);
  int id = client_ask(&typist->client, methods[pick(typist, COUNT_OF(methods))], parameters);
  uint32_t fate = pick(typist, 4);
  if (fate == 0) {
    cJSON *cancelled = cJSON_CreateObject();
    json_set_integer(cancelled, "id", id);
    client_notify(&typist->client, "$/cancelRequest", cancelled);
  } else if (fate > 1) {
    cJSON_Delete(client_reply(&typist->client, id));
  }
}

// Edits are undone as often as they are made, so that the files stay close to real code.
void typist_step(Typist *typist) {
  Buffer *buffer = &typist->buffers.items[pick(typist, typist->buffers.count)];
  if (pick(typist, MAX_UNDOS) < buffer->undo_count) {
    apply(typist, buffer, &buffer->undos[--buffer->undo_count]);
  } else {
    Edit edit = invent_edit(typist, &buffer->text);
    buffer->undos[buffer->undo_count++] = apply(typist, buffer, &edit);
  }
  if (pick(typist, 4)) ask_something(typist, buffer);
  for (cJSON *message = NULL; (message = client_next(&typist->client, false));) cJSON_Delete(message);
}

void typist_drain(Typist *typist) {
  while (typist->client.unanswered > 0) cJSON_Delete(client_next(&typist->client, true));
  if (typist->client.unanswered) give_up("a request was answered twice");
}
