// editor.h: plays the editor's side of LSP against the real program.
// In the JSON given to these functions, a single quote stands for a double one.
#pragma once
#include "tests/support/program.h"

typedef struct {
  Arena *arena;
  const char *folder;
  Peer server;
  int last_id;
  VEC(const cJSON *) unclaimed; // what arrived while something else was awaited
} Editor;

// Starts the server in a folder with these arguments, and says nothing to it.
Editor *editor_spawn(Arena *arena, const char *folder, const char *const *arguments);
// `extra` holds more members of the parameters, such as "'capabilities': {}". Returns the reply.
const cJSON *editor_initialize(Editor *editor, const char *extra);
// Both, in a new folder.
Editor *editor_start(Arena *arena, const char *extra);
// Shuts the server down, and checks that it exits cleanly.
void editor_stop(Editor *editor);
// Closes the server's input, and returns its exit status.
int editor_vanish(Editor *editor);

void editor_write(Editor *editor, const char *bytes, size_t size);
__attribute__((format(printf, 2, 3))) void editor_send(Editor *editor, const char *format, ...);
// Sends a request and returns its id.
int editor_ask(Editor *editor, const char *method, const char *parameters);
// The first message not yet returned with this value at this path. NULL, and the test fails, if the server ends first.
const cJSON *editor_await(Editor *editor, const char *path, const char *value);
const cJSON *editor_reply(Editor *editor, int id);
const cJSON *editor_request(Editor *editor, const char *method, const char *parameters);

const char *editor_uri(const Editor *editor, const char *name);
void editor_open(Editor *editor, const char *name, const char *text);
// Replaces characters `begin` up to `end` of a line.
void editor_edit(Editor *editor, const char *name, int version, int line, int begin, int end, const char *text);
// A request about a document, with `extra` as more members of its parameters. Returns the result.
const cJSON *editor_query(Editor *editor, const char *method, const char *name, const char *extra);
const char *editor_hover(Editor *editor, const char *name, int line, int character);
// Waits until these rules, joined by commas, are what is published for the file. Returns the parameters.
const cJSON *editor_await_diagnostics(Editor *editor, const char *name, const char *rules);
// Applies the `edit` of an action or a request. The text is ASCII, and its lines end with a line feed.
const char *text_edited(Arena *arena, const char *text, const cJSON *action);
