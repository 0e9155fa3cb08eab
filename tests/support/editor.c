#include "tests/support/editor.h"

#include "grammar/base/text.h"
#include "server/base/path.h"
#include "server/base/strings.h"

#include <stdlib.h>
#include <unistd.h>

// Only a failing test waits this long.
enum { PATIENCE_MILLISECONDS = 30000 };

Editor *editor_spawn(Arena *arena, const char *folder, const char *const *arguments) {
  Editor *editor = ARENA_NEW(arena, Editor);
  *editor = (Editor){.arena = arena, .folder = folder, .server = peer_start(folder, arguments, STDERR_FILENO)};
  return editor;
}

const cJSON *editor_initialize(Editor *editor, const char *extra) {
  const char *parameters =
      arena_printf(editor->arena, "{%s%s'rootUri': '%s'}", extra, *extra ? "," : "", editor_uri(editor, "."));
  const cJSON *reply = editor_request(editor, "initialize", parameters);
  editor_send(editor, "{'method': 'initialized', 'params': {}}");
  return reply;
}

Editor *editor_start(Arena *arena, const char *extra) {
  Editor *editor = editor_spawn(arena, test_folder(arena), ARGUMENTS(lanewise_program));
  editor_initialize(editor, extra);
  return editor;
}

int editor_vanish(Editor *editor) { return peer_close(&editor->server); }

void editor_stop(Editor *editor) {
  Arena *arena = editor->arena;
  CHECK_JSON(editor_request(editor, "shutdown", "null"), "result", "null");
  editor_send(editor, "{'method': 'exit'}");
  CHECK_INT(editor_vanish(editor), 0);
}

void editor_write(Editor *editor, const char *bytes, size_t size) {
  CHECK_INT(write(editor->server.input, bytes, size), size);
}

void editor_send(Editor *editor, const char *format, ...) {
  Text body = {.arena = editor->arena};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&body, format, arguments);
  va_end(arguments);
  for (char *quote = body.bytes; (quote = strchr(quote, '\''));) *quote = '"';
  CHECK(peer_send(&editor->server, body.bytes, body.length));
}

int editor_ask(Editor *editor, const char *method, const char *parameters) {
  editor_send(editor, "{'jsonrpc': '2.0', 'id': %d, 'method': '%s', 'params': %s}", editor->last_id, method,
              parameters);
  return editor->last_id++;
}

static const cJSON *receive(Editor *editor) {
  char *body = peer_receive(&editor->server, PATIENCE_MILLISECONDS);
  return body ? test_parse_json(body) : NULL;
}

static bool matches(Arena *arena, const cJSON *message, const char *path, const char *value) {
  bool is_their_request = string_equal(path, "id") && json_at(message, "method");
  return message && !is_their_request && string_equal(test_show_json(arena, test_json_at(message, path)), value);
}

const cJSON *editor_await(Editor *editor, const char *path, const char *value) {
  for (uint32_t i = 0;; i++) {
    if (i == editor->unclaimed.count) {
      const cJSON *arrived = receive(editor);
      if (!arrived) break;
      VEC_PUSH(editor->arena, editor->unclaimed, arrived);
    }
    const cJSON *message = editor->unclaimed.items[i];
    if (!matches(editor->arena, message, path, value)) continue;
    editor->unclaimed.items[i] = NULL;
    return message;
  }
  FAIL("no message came with %s = %s", path, value);
  return NULL;
}

const cJSON *editor_reply(Editor *editor, int id) {
  return editor_await(editor, "id", arena_printf(editor->arena, "%d", id));
}

const cJSON *editor_request(Editor *editor, const char *method, const char *parameters) {
  return editor_reply(editor, editor_ask(editor, method, parameters));
}

const char *editor_uri(const Editor *editor, const char *name) {
  // Wine shows this machine's files on a drive.
  const char *drive = getenv("TEST_DRIVE"), *path = path_resolve(editor->arena, editor->folder, name);
  return path_to_uri(editor->arena, drive ? arena_printf(editor->arena, "/%s%s", drive, path) : path);
}

static const char *quote(Arena *arena, const char *text) {
  cJSON *string = cJSON_CreateString(text);
  const char *printed = cJSON_PrintUnformatted(string), *copy = arena_strdup(arena, printed);
  cJSON_free((void *)printed);
  cJSON_Delete(string);
  return copy;
}

void editor_open(Editor *editor, const char *name, const char *text) {
  editor_send(editor,
              "{'method': 'textDocument/didOpen', 'params': {'textDocument': {'uri': '%s', 'version': 0, 'text': %s}}}",
              editor_uri(editor, name), quote(editor->arena, text));
}

void editor_edit(Editor *editor, const char *name, int version, int line, int begin, int end, const char *text) {
  editor_send(editor,
              "{'method': 'textDocument/didChange', 'params': {'textDocument': {'uri': '%s', 'version': %d}, "
              "'contentChanges': [{'text': %s, "
              "'range': {'start': {'line': %d, 'character': %d}, 'end': {'line': %d, 'character': %d}}}]}}",
              editor_uri(editor, name), version, quote(editor->arena, text), line, begin, line, end);
}

const cJSON *editor_query(Editor *editor, const char *method, const char *name, const char *extra) {
  const char *parameters = arena_printf(editor->arena, "{%s%s'textDocument': {'uri': '%s'}}", extra, *extra ? "," : "",
                                        editor_uri(editor, name));
  return json_at(editor_request(editor, method, parameters), "result");
}

const char *editor_hover(Editor *editor, const char *name, int line, int character) {
  const char *position = arena_printf(editor->arena, "'position': {'line': %d, 'character': %d}", line, character);
  return json_string_at(editor_query(editor, "textDocument/hover", name, position), "contents.value");
}

const cJSON *editor_await_diagnostics(Editor *editor, const char *name, const char *rules) {
  const char *last = "nothing";
  for (const cJSON *message = NULL; (message = editor_await(editor, "params.uri", editor_uri(editor, name)));) {
    last = test_show_each(editor->arena, json_at(message, "params.diagnostics"), "code");
    if (string_equal(last, rules)) return json_at(message, "params");
  }
  FAIL("%s was to get \"%s\", and last got \"%s\"", name, rules, last);
  return NULL;
}

static const char *at_position(const char *text, const cJSON *position) {
  for (int line = json_at(position, "line")->valueint; line > 0; line--) text = strchr(text, '\n') + 1;
  return text + json_at(position, "character")->valueint;
}

const char *text_edited(Arena *arena, const char *text, const cJSON *action) {
  Text edited = {.arena = arena};
  const char *copied = text;
  for (const cJSON *edit = test_json_at(action, "edit.changes")->child->child; edit; edit = edit->next) {
    text_append(&edited, copied, (size_t)(at_position(text, json_at(edit, "range.start")) - copied));
    text_add(&edited, json_string_at(edit, "newText"));
    copied = at_position(text, json_at(edit, "range.end"));
  }
  text_add(&edited, copied);
  return edited.bytes;
}
