#include "server/check/run.h"

#include "analysis/report/copy.h"
#include "server/base/strings.h"

typedef enum { ASK_FILE, ASK_SUFFIX, ASK_MENTIONS, ASK_WANTS, ASK_OVERRIDE } QuestionKind;

struct Question {
  QuestionKind kind;
  const char *text, *from;
  Span definition;
  bool launched;
  uint64_t answer; // a hash
};

typedef struct {
  Snapshot *snapshot;
  StringList paths;
  bool wanted;
  LaunchOverride override;
} Answer;

static Answer ask(const RunRequest *request, const Question *question, Arena *arena) {
  Workspace *workspace = request->workspace;
  const AnalysisOptions *options = &request->options;
  Answer answer = {0};
  const char *path = NULL;
  switch (question->kind) {
  case ASK_FILE: path = question->text; break;
  case ASK_SUFFIX: path = index_find_by_suffix(workspace_index(workspace), question->text, question->from); break;
  case ASK_MENTIONS:
    workspace_find_mentions(workspace, question->text, dialect_of(request->root), arena, &answer.paths);
    break;
  case ASK_WANTS: answer.wanted = options->wants(options->context, question->definition, question->launched); break;
  case ASK_OVERRIDE:
    options->override(options->context, question->text, question->definition, arena, &answer.override);
    break;
  }
  if (path) answer.snapshot = workspace_read(workspace, path);
  return answer;
}

static uint64_t answer_hash(const Answer *answer) {
  const Snapshot *snapshot = answer->snapshot;
  uint64_t hash = snapshot ? hash_string(hash_string(snapshot->source.hash, snapshot->cause), snapshot->source.path)
                           : answer->wanted;
  hash = hash_bytes(hash, answer->override.block, sizeof answer->override.block);
  hash = hash_bytes(hash, answer->override.grid, sizeof answer->override.grid);
  hash = hash_strings(hash, answer->override.instances);
  return hash_strings(hash_strings(hash, answer->paths), answer->override.assumptions);
}

typedef struct {
  const RunRequest *request;
  Run *run;
  Arena *scratch;
  Map files;       // the SourceFiles that we handed out
  Map asked_files; // paths; one header is looked for many times
} Recorder;

static Answer record(Recorder *recorder, Question question, Arena *arena) {
  Run *run = recorder->run;
  turn_pause(recorder->request->turn);
  Answer answer = ask(recorder->request, &question, arena);
  if (question.kind == ASK_FILE && map_find(&recorder->asked_files, question.text)) return answer;
  question.answer = answer_hash(&answer);
  if (question.text) question.text = arena_strdup(run->arena, question.text);
  if (question.from) question.from = arena_strdup(run->arena, question.from);
  if (question.kind == ASK_FILE) map_set(recorder->scratch, &recorder->asked_files, question.text, run);
  if (question.kind == ASK_FILE && !answer.snapshot) VEC_PUSH(run->arena, run->missing, question.text);
  VEC_PUSH(run->arena, run->questions, arena_copy(run->arena, &question, 1, sizeof question));
  if (answer.snapshot && !map_get(&recorder->files, map_key(&answer.snapshot->source))) {
    map_put(recorder->scratch, &recorder->files, map_key(&answer.snapshot->source), run);
    VEC_PUSH(run->arena, run->snapshots, snapshot_retain(answer.snapshot));
  }
  return answer;
}

static const SourceFile *source_of(Answer answer) {
  return answer.snapshot && answer.snapshot->state == SNAPSHOT_READ ? &answer.snapshot->source : NULL;
}

static const SourceFile *read_file(void *context, const char *path) {
  return source_of(record(context, (Question){.kind = ASK_FILE, .text = path}, NULL));
}

static const SourceFile *find_by_suffix(void *context, const char *suffix, const char *from) {
  return source_of(record(context, (Question){.kind = ASK_SUFFIX, .text = suffix, .from = from}, NULL));
}

static void find_mentions(void *context, const char *name, Arena *arena, StringList *paths) {
  string_list_extend(arena, paths, record(context, (Question){.kind = ASK_MENTIONS, .text = name}, arena).paths);
}

static bool is_ours(const Recorder *recorder, Span span) { return map_get(&recorder->files, map_key(span.file)); }

static Span if_ours(const void *context, Span span) { return is_ours(context, span) ? span : (Span){0}; }

static bool wants(void *context, Span definition, bool launched) {
  Question question = {.kind = ASK_WANTS, .definition = definition, .launched = launched};
  return is_ours(context, definition) && record(context, question, NULL).wanted;
}

static void fill_override(void *context, const char *kernel, Span definition, Arena *arena, LaunchOverride *override) {
  Question question = {.kind = ASK_OVERRIDE, .text = kernel, .definition = definition};
  if (is_ours(context, definition)) *override = record(context, question, arena).override;
}

Run *run_perform(const RunRequest *request) {
  Arena *arena = arena_create();
  Run *run = ARENA_NEW(arena, Run);
  run->arena = arena;
  Recorder recorder = {.request = request, .run = run, .scratch = arena_create()};
  AnalysisOptions options = request->options;
  options.files = &(FileProvider){&recorder, read_file, find_by_suffix, find_mentions};
  options.context = &recorder;
  options.wants = wants;
  options.override = fill_override;
  const Report *report = analysis_run(recorder.scratch, read_file(&recorder, request->root), &options);
  bool cancelled = options.cancelled && *options.cancelled;
  if (!cancelled) run->report = report_copy(arena, report, (SpanMapper){&recorder, if_ours}, request->keep_accesses);
  arena_destroy(recorder.scratch);
  if (cancelled) run_release(run);
  return cancelled ? NULL : run;
}

Run *run_retain(Run *run) {
  if (run) owners_add(&run->owners);
  return run;
}

void run_release(Run *run) {
  if (!run || !owners_leave(&run->owners)) return;
  VEC_EACH (snapshot, run->snapshots) snapshot_release(*snapshot);
  arena_destroy(run->arena);
}

uint64_t run_key(const RunRequest *request) {
  const AnalysisOptions *options = &request->options;
  uint64_t key = hash_string(map_key(options->language), request->root);
  key = hash_mix(hash_mix(hash_mix(key, map_key(options->target)), options->skip_proofs), request->keep_accesses);
  key = hash_mix(hash_mix(key, options->explains), options->dumps_ir);
  key = hash_mix(key, (uint64_t)options->max_elements);
  key = hash_strings(key, options->forced_includes);
  return hash_strings(hash_strings(key, options->defines), options->include_folders);
}

bool run_still_holds(const Run *run, const RunRequest *request) {
  Arena *scratch = arena_create();
  bool holds = true;
  for (uint32_t i = 0; holds && i < run->questions.count; i++) {
    Answer answer = ask(request, run->questions.items[i], scratch);
    holds = answer_hash(&answer) == run->questions.items[i]->answer;
  }
  arena_destroy(scratch);
  return holds;
}
