#include "server/loop/channel.h"
#include "tests/support/editor.h"
#include "tests/support/samples.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static void write_text(Editor *editor, const char *text) { editor_write(editor, text, strlen(text)); }

TEST(requests_outside_the_handshake_get_the_specified_errors) {
  Editor *editor = editor_spawn(arena, test_folder(arena), ARGUMENTS(lanewise_program, "--stdio"));
  CHECK_JSON(editor_request(editor, "textDocument/hover", "{}"), "error.code", "-32002");
  CHECK_JSON(editor_initialize(editor, ""), "result.capabilities.textDocumentSync.change", "2");
  CHECK_JSON(editor_request(editor, "initialize", "{}"), "error.code", "-32600");
  CHECK_JSON(editor_request(editor, "textDocument/rename", "{}"), "error.code", "-32601");
  CHECK_JSON(editor_request(editor, "textDocument/hover", "[]"), "error.code", "-32602");
  CHECK_JSON(editor_query(editor, "textDocument/codeLens", "closed.cu", ""), "", "null");
  editor_send(editor, "{'method': '$/unknown'}");
  editor_send(editor, "{'id': 'a string', 'method': 'shutdown'}");
  CHECK_JSON(editor_await(editor, "id", "a string"), "result", "null");
  CHECK_JSON(editor_request(editor, "textDocument/hover", "{}"), "error.code", "-32600");
  CHECK_INT(editor_vanish(editor), 0);
}

TEST(bad_frames_get_errors_and_the_server_goes_on) {
  Editor *editor = editor_start(arena, "");
  editor_send(editor, "{'id': 1, ");
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32700");
  editor_send(editor, "[1, 2]");
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32600");
  editor_send(editor, "{'id': {}, 'method': 'shutdown'}");
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32600");
  write_text(editor, "Content-Length: -5\r\n\r\n{'left': 'over'}");
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32700");
  editor_send(editor, "%s", (char *)memset(arena_alloc(arena, 100001, 1), '[', 100000));
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32700");
  write_text(editor, arena_printf(arena, "Content-Length: %d\r\n\r\n", MAX_MESSAGE_BYTES + 1));
  CHECK_JSON(editor_await(editor, "id", "null"), "error.code", "-32600");
  editor_write(editor, arena_alloc(arena, MAX_MESSAGE_BYTES + 1, 1), MAX_MESSAGE_BYTES + 1);
  editor_stop(editor);
}

TEST(a_frame_may_be_split_anywhere) {
  static const char stream[] =
      "content-length: 2\r\nContent-Type: x\r\n\r\n{}Content-Length: 0\r\n\r\nContent-Length:3\r\n\r\n[1]";
  for (size_t step = 1; step < sizeof stream; step++) {
    Framer framer = {.limit = 100};
    const char *bodies = "";
    for (size_t at = 0; at < strlen(stream); at += step) {
      framer_feed(&framer, stream + at, strnlen(stream + at, step));
      for (Frame frame; (frame = framer_next(&framer)).kind;)
        bodies = arena_printf(arena, "%s<%s>", bodies, frame.body);
    }
    CHECK_STRING(bodies, "<{}><><[1]>");
    framer_release(&framer);
  }
}

TEST(the_server_reads_and_writes_plain_files) {
  static const char input[] =
      "Content-Length: 30\r\n\r\n{\"id\":0,\"method\":\"initialize\"}Content-Length: 17\r\n\r\n{\"method\":\"exit\"}";
  Outcome outcome = program_run(arena, test_folder(arena), input, ARGUMENTS(lanewise_program));
  CHECK_CONTAINS(outcome.output, "\"hoverProvider\":true");
  CHECK_INT(outcome.status, 1);
}

TEST(a_client_that_vanishes_in_the_middle_ends_the_server) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", RACY);
  write_text(editor, "Content-Length: 100\r\n\r\n{");
  CHECK_INT(editor_vanish(editor), 1);
}

TEST(the_server_ends_with_the_editors_process) {
  const char *folder = test_folder(arena);
  pid_t parent = program_start(folder, ARGUMENTS("sleep", "60"), 0, 1, 2);
  Editor *editor =
      editor_spawn(arena, folder, ARGUMENTS(lanewise_program, arena_printf(arena, "--clientProcessId=%d", parent)));
  editor_initialize(editor, "");
  kill(parent, SIGKILL);
  program_wait(parent);
  char byte = 0;
  CHECK_INT(read(editor->server.output, &byte, 1), 0);
  CHECK_INT(editor_vanish(editor), 1);
}

// In one write, so that the server has them all before any analysis can end.
static void send_together(Editor *editor, const char *const *messages) {
  char *all = arena_strdup(editor->arena, "");
  for (; *messages; messages++)
    all = arena_printf(editor->arena, "%sContent-Length: %zu\r\n\r\n%s", all, strlen(*messages), *messages);
  for (char *quote = all; (quote = strchr(quote, '\''));) *quote = '"';
  write_text(editor, all);
}

TEST(a_waiting_request_is_answered_when_cancelled_or_outdated) {
  Editor *editor = editor_start(arena, "");
  const char *document =
      arena_printf(arena, "'textDocument': {'uri': '%s', 'version': 1, 'text': ''}", editor_uri(editor, "k.cu"));
  const char *open = arena_printf(arena, "{'method': 'textDocument/didOpen', 'params': {%s}}", document);
  const char *lens = arena_printf(arena, "{'id': 70, 'method': 'textDocument/codeLens', 'params': {%s}}", document);
  send_together(editor, ARGUMENTS(open, lens, "{'method': '$/cancelRequest', 'params': {'id': 70}}"));
  CHECK_JSON(editor_reply(editor, 70), "error.code", "-32800");
  send_together(editor, ARGUMENTS(open, lens, open));
  CHECK_JSON(editor_reply(editor, 70), "error.code", "-32801");
  editor_stop(editor);
}

static void check_positions(Arena *arena, const char *capabilities, int comment_length) {
  Editor *editor = editor_start(arena, capabilities);
  const char *text = test_replace(arena, test_replace(arena, STRIDED, ";\n  out", ";\r/*😀é*/out"), "{\n", "{\r\n");
  editor_open(editor, "é k.cu", text);
  const cJSON *published = editor_await_diagnostics(editor, "é k.cu", "uncoalesced");
  int load = comment_length + 9;
  CHECK_JSON(published, "diagnostics.0.range.start", arena_printf(arena, "{\"line\":2,\"character\":%d}", load));
  CHECK_CONTAINS(editor_hover(editor, "é k.cu", 2, load), "in[i * 2]");
  CHECK_STRING(editor_hover(editor, "é k.cu", 2, load - 1), NULL);
  editor_edit(editor, "é k.cu", 1, 2, load + 4, load + 8, "");
  CHECK_JSON(editor_await_diagnostics(editor, "é k.cu", ""), "version", "1");
  CHECK_CONTAINS(editor_hover(editor, "é k.cu", 2, load), "in[i] global load");
  editor_stop(editor);
}

TEST(positions_count_utf16_units_by_default) { check_positions(arena, "", 7); }

TEST(positions_count_bytes_if_the_editor_prefers) {
  check_positions(arena, "'capabilities': {'general': {'positionEncodings': ['utf-8', 'utf-16']}}", 10);
}

TEST(edits_out_of_range_are_clamped) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", STRIDED_KERNEL);
  editor_edit(editor, "k.cu", 1, 999, 5, 9, STRIDED_LAUNCH);
  editor_edit(editor, "k.cu", 2, 2, 999, 18, "3];");
  editor_edit(editor, "k.cu", 3, -1, 0, 0, "}}}");
  editor_edit(editor, "never opened.cu", 1, 0, 0, 0, "x");
  const char *hover = editor_hover(editor, "k.cu", 2, 12);
  CHECK_CONTAINS(hover, "stride 12 B");
  CHECK_CONTAINS(hover, "from k.cu:5");
  CHECK_STRING(editor_hover(editor, "k.cu", 999, 999), NULL);
  editor_stop(editor);
}

TEST(nul_and_lone_surrogates_keep_their_place_in_the_text) {
  Editor *editor = editor_start(arena, "");
  editor_send(editor,
              "{'method': 'textDocument/didOpen', 'params': {'textDocument': {'uri': '%s', 'version': 0, 'text': "
              "'/*\\u0000\\ud800\\ud83d\\ude00*/__global__ void k(int *p) { p[threadIdx.x * 9] = 0; }'}}}",
              editor_uri(editor, "k.cu"));
  CHECK_JSON(editor_await_diagnostics(editor, "k.cu", "uncoalesced"), "diagnostics.0.range.start.character", "36");
  editor_stop(editor);
}

TEST(the_editors_spelling_of_a_uri_is_echoed) {
  Editor *editor = editor_start(arena, "");
  const char *uri = arena_printf(arena, "%s/a+b@%%c3%%a9.cu", editor_uri(editor, "."));
  editor_send(editor,
              "{'method': 'textDocument/didOpen', 'params': {'textDocument': {'uri': '%s', 'version': 0, 'text': ''}}}",
              uri);
  CHECK_JSON(editor_await(editor, "params.uri", uri), "params.version", "0");
  CHECK_JSON(editor_query(editor, "textDocument/codeLens", "a+b@é.cu", ""), "", "");
  editor_stop(editor);
}
