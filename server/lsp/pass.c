#include "server/lsp/pass.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/document.h"
#include "server/lsp/methods.h"

enum { SETTLE_MILLISECONDS = 120 };

// It owns all that its thread reads, so the document and the session may go before it ends.
typedef struct Pass {
  Job job;
  Arena *arena;
  Document *document; // NULL once abandoned
  Settings settings;
  CheckRequest request;
  Findings findings;
  Probe probe;  // if the request points to it
  bool indexes; // it is the first to need its project's index
} Pass;

static cJSON *progress_parameters(const Session *session) {
  cJSON *parameters = cJSON_CreateObject();
  json_set_integer(parameters, "token", session->progress_token);
  return parameters;
}

static void send_progress(Session *session, const char *kind) {
  cJSON *parameters = progress_parameters(session), *value = json_set_object(parameters, "value");
  json_set_string(value, "kind", kind);
  session->progress_shown = string_equal(kind, "begin");
  if (session->progress_shown) json_set_string(value, "title", "Indexing kernels");
  rpc_notify(session, "$/progress", parameters);
}

static void begin_indexing(Session *session) {
  if (session->indexing++ || !session->client.shows_progress) return;
  session->progress_token++;
  session->progress_request = rpc_request(session, "window/workDoneProgress/create", progress_parameters(session));
}

static void end_indexing(Session *session) {
  if (!--session->indexing && session->progress_shown) send_progress(session, "end");
}

void passes_note_reply(Session *session, const cJSON *reply) {
  uint32_t id = 0;
  if (!json_count_at(reply, "id", &id) || !id || id != session->progress_request || json_at(reply, "error")) return;
  session->progress_request = 0;
  send_progress(session, "begin");
  if (!session->indexing) send_progress(session, "end");
}

static Index *index_for(Pass *pass, Session *session, const char *folder) {
  Project project = project_find(pass->arena, folder, session->folders);
  ProjectIndex *known = NULL;
  VEC_EACH (each, session->projects) {
    if (string_equal(each->folder, project.folder)) known = each;
  }
  if (!known) {
    VEC_PUSH(session->arena, session->projects,
             (ProjectIndex){arena_strdup(session->arena, project.folder), NULL, false});
    known = &VEC_LAST(session->projects);
  }
  if (!known->seen_gpu_code && document_snapshot(pass->document)->outline->traits) {
    known->seen_gpu_code = true;
    watcher_add_folder(session->watcher, project.folder);
    pass->indexes = true;
    begin_indexing(session);
  }
  if (!known->index)
    known->index = index_create(session->host->caches.store, (StringList){0}, (StringList){&folder, 1, 1},
                                session->folders, session->options->jobs);
  return known->index;
}

void passes_drop_indexes(Session *session) {
  VEC_EACH (project, session->projects) {
    index_release(project->index);
    project->index = NULL;
  }
}

static void copy_settings(Pass *pass, const Document *document) {
  const Session *session = document->session;
  Settings merged = {0};
  if (file_type(document->path).role == ROLE_NONE) settings_set_language(pass->arena, &merged, document->language);
  settings_merge(pass->arena, &merged, &session->options->settings);
  settings_merge(pass->arena, &merged, &session->preferences.settings);
  pass->settings = settings_copy(pass->arena, &merged);
  pass->request.settings = &pass->settings;
  pass->request.config = session->options->config;
  if (pass->request.config.path) pass->request.config.path = arena_strdup(pass->arena, pass->request.config.path);
}

static void run_pass(Job *job) {
  Pass *pass = (Pass *)job;
  pass->findings.results = check_run(&pass->request);
  if (pass->findings.results && pass->findings.has_quick_fixes)
    pass->findings.quick_fixes = quick_fixes_find(&pass->request, pass->findings.results);
}

static void on_pass_done(Job *job);

static Pass *pass_create(Document *document, bool proves, DocumentCache *cache) {
  Session *session = document->session;
  Arena *arena = arena_create();
  Pass *pass = ARENA_NEW(arena, Pass);
  pass->job.run = run_pass;
  pass->job.done = on_pass_done;
  pass->arena = arena;
  pass->document = document;
  Index *index = index_for(pass, session, path_parent(arena, document->path));
  Workspace *workspace = workspace_create(session->host->caches.store, index);
  for (Document *open = session->documents; open; open = open->next)
    workspace_add_unsaved(workspace, document_snapshot(open));
  pass->findings = (Findings){.workspace = workspace, .revision = document->revision, .proved = proves};

  pass->request = (CheckRequest){.caches = &session->host->caches,
                                 .workspace = workspace,
                                 .jobs = 1,
                                 .keep_accesses = true,
                                 .skip_proofs = !proves,
                                 .explains = true,
                                 .document = cache,
                                 .cancelled = &pass->job.cancelled};
  VEC_PUSH(arena, pass->request.named, document_snapshot(document)->source.path);
  copy_settings(pass, document);
  return pass;
}

static void start_pass(Document *document, bool proves) {
  Pass *pass = pass_create(document, proves, document->cache);
  pass->findings.has_quick_fixes = proves && document->findings.proved && !document->outdated;
  document->cache = NULL;
  document->outdated = false;
  document->pass = pass;
  host_start_job(document->session->host, &pass->job);
}

static uint64_t probe_key(const Probe *probe) {
  uint64_t key = hash_mix((uint64_t)probe->offset << 32 | probe->warp, probe->kind);
  return hash_bytes(hash_bytes(key, probe->block, sizeof probe->block), probe->trips, sizeof probe->trips) | 1;
}

const Results *pass_probe(Document *document, const Probe *probe) {
  ProbeState *probing = &document->probing;
  if (probing->key == probe_key(probe)) return probing->findings.results;
  if (probing->pass) return NULL;
  Pass *pass = pass_create(document, false, probing->cache ? probing->cache : document_cache_create());
  pass->probe = *probe;
  pass->probe.path = pass->request.named.items[0];
  if (probe->kernel) pass->probe.kernel = arena_strdup(pass->arena, probe->kernel);
  pass->request.probe = &pass->probe;
  probing->cache = NULL;
  probing->pass = pass;
  host_start_job(document->session->host, &pass->job);
  return NULL;
}

static void accept_answer(Pass *pass) {
  ProbeState *probing = &pass->document->probing;
  findings_release(&probing->findings);
  *probing =
      (ProbeState){pass->job.cancelled ? 0 : probe_key(&pass->probe), pass->findings, NULL, pass->request.document};
  pass->findings = (Findings){0};
  methods_resume(pass->document->session);
}

bool document_has_quick_fixes(const Document *document) {
  return document_has_facts(document) &&
         (document->findings.has_quick_fixes || !results_may_have_quick_fixes(document->findings.results));
}

// If the text has not changed, the fast pass is skipped: the old facts are shown until the proofs are done.
static void start_what_is_due(Document *document) {
  if (document->pass || document->session->dormant) return;
  document->wants_quick_fixes &= !document_has_quick_fixes(document);
  if (document->outdated || !document->findings.proved || document->wants_quick_fixes)
    start_pass(document, document_has_facts(document));
}

static void complain_of_configuration(Session *session, StringList errors) {
  uint64_t hash = hash_strings(0, errors);
  if (errors.count && hash != session->complaint) rpc_complain(session, errors.items[0]);
  if (errors.count) session->complaint = hash;
}

static void announce_analysis(const Document *document) {
  cJSON *parameters = cJSON_CreateObject();
  json_set_string(parameters, "uri", document->uri);
  json_set_integer(parameters, "kernels", document->findings.results->checked.count);
  rpc_notify(document->session, "lanewise/analysed", parameters);
}

static void accept_findings(Pass *pass) {
  Document *document = pass->document;
  Session *session = document->session;
  const Results *results = pass->findings.results;
  findings_release(&document->findings);
  document->findings = pass->findings;
  pass->findings = (Findings){0};
  bool has_gpu_code = results->runs.count;
  document->findings.proved |= !has_gpu_code;
  VEC_EACH (path, results->files) {
    watcher_add_folder(session->watcher, path_parent(pass->arena, *path));
    watcher_add_file(session->watcher, *path);
  }
  VEC_EACH (path, results->sought) watcher_add_file(session->watcher, *path);
  diagnostics_update(document);
  methods_resume(session);
  if (session->client.has_panel) announce_analysis(document);
  if (has_gpu_code)
    complain_of_configuration(session, results->config_errors.count ? results->config_errors : results->warnings);
  if (has_gpu_code && document->findings.proved && !document->findings.has_quick_fixes) annotations_refresh(session);
}

static void on_pass_done(Job *job) {
  Pass *pass = (Pass *)job;
  Document *document = pass->document;
  if (document && pass->indexes) end_indexing(document->session);
  if (document && pass->request.probe) {
    accept_answer(pass);
  } else if (document) {
    document->pass = NULL;
    document->cache = pass->request.document;
    if (!job->cancelled) accept_findings(pass);
    start_what_is_due(document);
  } else {
    document_cache_destroy(pass->request.document);
  }
  findings_release(&pass->findings);
  arena_destroy(pass->arena);
}

void pass_redo(Document *document) {
  document->outdated = document->findings.superseded = true;
  if (document->pass) document->pass->job.cancelled = true;
  if (document->probing.pass) document->probing.pass->job.cancelled = true;
  document->probing.key = 0;
  start_what_is_due(document);
}

void pass_find_quick_fixes(Document *document) {
  document->wants_quick_fixes = true;
  start_what_is_due(document);
}

static void abandon(Pass *pass) {
  if (!pass) return;
  if (pass->indexes) end_indexing(pass->document->session);
  pass->job.cancelled = true;
  pass->document = NULL;
}

void pass_abandon(Document *document) {
  abandon(document->pass);
  abandon(document->probing.pass);
}

void passes_redo_all(Session *session) {
  for (Document *document = session->documents; document; document = document->next) pass_redo(document);
}

static void on_settled(uv_timer_t *timer) {
  Session *session = timer->data;
  watcher_renew(session->watcher);
  if (session->disk_changed) passes_drop_indexes(session);
  for (Document *document = session->documents; document; document = document->next) {
    if (session->disk_changed || document->neighbour_changed) pass_redo(document);
    document->neighbour_changed = false;
  }
  session->disk_changed = false;
}

static bool may_depend_on(const Document *document, const char *path) {
  // The files that a running pass reads are not known until it ends.
  if (document->pass) return true;
  const Results *results = document->findings.results;
  for (uint32_t i = 0; results && i < results->files.count; i++) {
    if (string_equal(results->files.items[i], path)) return true;
  }
  return false;
}

void passes_note_edit(Session *session, const Document *edited) {
  for (Document *document = session->documents; document; document = document->next) {
    if (document == edited || !may_depend_on(document, edited->path)) continue;
    document->neighbour_changed = true;
    uv_timer_start(session->settle_timer, on_settled, SETTLE_MILLISECONDS, 0);
  }
}

void passes_note_disk_change(void *session) {
  Session *changed = session;
  changed->disk_changed = true;
  uv_timer_start(changed->settle_timer, on_settled, SETTLE_MILLISECONDS, 0);
}
