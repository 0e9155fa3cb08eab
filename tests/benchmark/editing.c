// A server is timed as its user would: until the diagnostics show the edit that was made.
#include "tests/benchmark/benchmark.h"

#include "server/base/path.h"
#include "server/base/strings.h"

#include <signal.h>

enum { EDITS = 7, LEAST_HOVERS = 2000, MOST_OPENINGS = 200, MOST_SECONDS = 20 };

// A file with a line planted in its first kernel, which has a bank conflict in the odd versions.
typedef struct {
  Arena *arena;
  const char *folder, *uri, *text;
  int cut;
  uint32_t line;
} Subject;

static Subject subject_read(Arena *arena, const char *path) {
  Subject subject = {arena, path_parent(arena, path), path_to_uri(arena, path), client_read(arena, path), 0, 0};
  const char *at = subject.text;
  for (bool is_definition = false; !is_definition; at++) {
    at = strstr(at, "\n__global__");
    if (!at) give_up("no line of %s starts the definition of a kernel", path);
    for (int depth = 0; *at && (depth || !strchr(";{", *at)); at++) depth += (*at == '(') - (*at == ')');
    is_definition = *at == '{';
  }
  subject.cut = (int)(at - subject.text);
  for (int i = 0; i < subject.cut; i++) subject.line += subject.text[i] == '\n';
  return subject;
}

// No two versions are the same, so none can be answered from memory.
static const char *text_of(const Subject *subject, int version) {
  return arena_printf(subject->arena, "%.*s __shared__ int planted[1024]; planted[threadIdx.x %% 32 * %d] = %d;%s",
                      subject->cut, subject->text, version % 2 ? 32 : 1, version, subject->text + subject->cut);
}

static bool shows_conflict(const Subject *subject, const cJSON *diagnostics) {
  const cJSON *diagnostic = NULL;
  cJSON_ArrayForEach(diagnostic, diagnostics) {
    uint32_t line = 0;
    const char *code = json_string_at(diagnostic, "code");
    if (code && string_equal(code, "bank-conflict") && json_count_at(diagnostic, "range.start.line", &line) &&
        line == subject->line)
      return true;
  }
  return false;
}

static void await_version(Client *client, const Subject *subject, int version, bool finds_conflicts) {
  for (bool is_shown = false; !is_shown;) {
    cJSON *message = client_next(client, true);
    const cJSON *diagnostics = json_at(message, "params.diagnostics");
    uint32_t shown = 0;
    is_shown = diagnostics && json_count_at(message, "params.version", &shown) && shown == (uint32_t)version &&
               (!finds_conflicts || shows_conflict(subject, diagnostics) == version % 2);
    cJSON_Delete(message);
  }
}

static double time_edit(Client *client, const Subject *subject, int version, bool finds_conflicts) {
  cJSON *parameters = about_document(subject->uri, version);
  json_set_string(json_push_object(json_set_array(parameters, "contentChanges")), "text", text_of(subject, version));
  json_set(parameters, "wantDiagnostics", cJSON_CreateTrue()); // spares clangd its pause after a key
  double start = seconds_now();
  client_notify(client, "textDocument/didChange", parameters);
  await_version(client, subject, version, finds_conflicts);
  return seconds_now() - start;
}

typedef struct {
  double open, edit, megabytes;
} Timing;

static Timing time_server(const Bench *bench, const Subject *subject, const char *const *arguments,
                          const cJSON *settings) {
  double opens[REPEATS], edits[REPEATS], megabytes[REPEATS];
  bool is_ours = arguments[0] == lanewise_program;
  for (int run = 0; run < REPEATS; run++) {
    double start = seconds_now(), each[EDITS];
    Client client =
        client_start(subject->folder, arguments, bench->nowhere, CLIENT_IS_PUSHED_TO, cJSON_Duplicate(settings, true));
    client_open(&client, subject->uri, 1, text_of(subject, 1));
    await_version(&client, subject, 1, is_ours);
    opens[run] = seconds_now() - start;
    for (int edit = 0; edit < EDITS; edit++) each[edit] = time_edit(&client, subject, edit + 2, is_ours);
    edits[run] = percentile(each, EDITS, 0.5);
    megabytes[run] = process_megabytes(client.server.process, "VmHWM");
    kill(client.server.process, SIGKILL);
    peer_close(&client.server);
  }
  return (Timing){percentile(opens, REPEATS, 0.5) * 1000, percentile(edits, REPEATS, 0.5) * 1000,
                  percentile(megabytes, REPEATS, 0.5)};
}

// Zeros if it is not installed.
static Timing time_clangd(const Bench *bench, const Subject *subject) {
  Arena *arena = bench->arena;
  if (!measure_program(bench, "/", ARGUMENTS("clangd", "--version"), 0, &(Usage){0})) return (Timing){0};
  StringList flags = {0};
  const char *const *fixed =
      ARGUMENTS("-xcuda", "--cuda-gpu-arch=sm_80", "-std=c++17", arena_printf(arena, "--cuda-path=%s", bench->toolkit),
                arena_printf(arena, "-isystem%s/include/cccl", bench->toolkit));
  for (; *fixed; fixed++) VEC_PUSH(arena, flags, *fixed);
  string_list_extend(arena, &flags, bench->includes);
  cJSON *settings = cJSON_CreateObject();
  json_set(settings, "fallbackFlags", json_strings(flags));
  Timing timing = time_server(bench, subject, ARGUMENTS("clangd", "--background-index=false"), settings);
  cJSON_Delete(settings);
  return timing;
}

static cJSON *our_settings(const Bench *bench) {
  StringList folders = {0};
  VEC_EACH (flag, bench->includes) VEC_PUSH(bench->arena, folders, *flag + strlen("-I"));
  cJSON *settings = cJSON_CreateObject();
  json_set(settings, "includes", json_strings(folders));
  return settings;
}

void measure_editing(const Bench *bench, const char *path) {
  Arena *arena = bench->arena;
  Subject subject = subject_read(arena, path);
  cJSON *settings = our_settings(bench);
  Timing theirs = time_clangd(bench, &subject),
         ours = time_server(bench, &subject, ARGUMENTS(lanewise_program), settings);
  cJSON_Delete(settings);
  const char *name = path_name(path);
  print_row(arena_printf(arena, "`%s`: start to first diagnostics", name), "ms", ours.open, "clangd", theirs.open);
  print_row(arena_printf(arena, "`%s`: edit to diagnostics", name), "ms", ours.edit, "clangd", theirs.edit);
  print_row(arena_printf(arena, "`%s`: peak memory", name), "MB", ours.megabytes, "clangd", theirs.megabytes);
}

typedef struct {
  Client client;
  const Subject *subject;
  const char *subscript; // the last one that was asked about
  VEC(double) milliseconds;
} Hovering;

// Hovers over the next subscript. False if the reply to `proofs` comes first, and then the time does not count.
static bool hover_once(Hovering *hovering, int proofs) {
  const Subject *subject = hovering->subject;
  const char *next = hovering->subscript ? strchr(hovering->subscript + 1, '[') : NULL;
  hovering->subscript = next ? next : strchr(subject->text + subject->cut, '[');
  if (!hovering->subscript) give_up("%s has no subscript to hover over", subject->uri);
  cJSON *parameters = about_document(subject->uri, 0);
  add_position(parameters, "position", subject->text, (size_t)(hovering->subscript - subject->text));
  double start = seconds_now();
  int id = client_ask(&hovering->client, "textDocument/hover", parameters);
  bool is_proving = true;
  for (int replied = 0; replied != id;) {
    cJSON *message = client_next(&hovering->client, true);
    replied = reply_id(message);
    is_proving &= !replied || replied != proofs;
    if (replied == id && proofs && is_proving && json_at(message, "result.contents"))
      VEC_PUSH(subject->arena, hovering->milliseconds, (seconds_now() - start) * 1000);
    cJSON_Delete(message);
  }
  return is_proving;
}

// A file that is opened anew has all its kernels to prove. The first hover waits for the fast facts, after which the
// proofs start, and a pull of the diagnostics is answered when they end.
void measure_hovers(const Bench *bench, const char *path) {
  Subject subject = subject_read(bench->arena, path);
  Hovering hovering = {
      client_start(subject.folder, ARGUMENTS(lanewise_program), bench->nowhere, CLIENT_PULLS, our_settings(bench)),
      .subject = &subject};
  double end = seconds_now() + MOST_SECONDS;
  for (int opening = 0; opening < MOST_OPENINGS && hovering.milliseconds.count < LEAST_HOVERS && seconds_now() < end;
       opening++) {
    client_open(&hovering.client, subject.uri, 1, subject.text);
    hover_once(&hovering, 0);
    int proofs = client_ask(&hovering.client, "textDocument/diagnostic", about_document(subject.uri, 0));
    while (hover_once(&hovering, proofs)) continue;
    client_notify(&hovering.client, "textDocument/didClose", about_document(subject.uri, 0));
  }
  client_stop(&hovering.client);
  uint32_t count = hovering.milliseconds.count;
  if (!count) return; // the proofs end before a hover can be made

  print_row(
      arena_printf(bench->arena, "`%s`: hover while the proofs run, 99th percentile of %u", path_name(path), count),
      "ms", percentile(hovering.milliseconds.items, count, 0.99), NULL, 0);
}
