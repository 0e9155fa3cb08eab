// state.h: what a session knows. Private to lsp/, and touched only on the loop.
#pragma once
#include "server/loop/watcher.h"
#include "server/lsp/position.h"
#include "server/lsp/quick_fixes.h"
#include "server/lsp/session.h"

typedef enum { HINTS_NOTABLE, HINTS_ALL, HINTS_OFF } HintLevel;

// What the editor can do.
typedef struct {
  Encoding encoding;
  bool markdown, pulls_diagnostics, nested_symbols, shows_progress;
  bool refreshes_diagnostics, refreshes_hints, refreshes_lenses;
  bool applies_edits;
  bool draws_svg, asks_for_shape, selects, has_panel; // our own plugins say so
} Capabilities;

// What its user wants. Replaced whole.
typedef struct {
  Arena *arena;
  Settings settings;
  HintLevel hints;
  bool hide_lenses;
} Preferences;

// The outcome of one pass over a document.
typedef struct {
  Workspace *workspace;
  Results *results;
  uint64_t revision;    // of the text that it saw
  bool proved;          // false after the fast pass
  bool superseded;      // something has changed since, and another pass is coming
  bool has_quick_fixes; // they were looked for
  QuickFixList quick_fixes;
} Findings;

// The answer to the latest probe of a document. One at a time is put, beside its pass.
typedef struct {
  uint64_t key; // of the probe; 0 if there is no answer
  Findings findings;
  struct Pass *pass;
  DocumentCache *cache; // NULL while a pass has it, and before the first
} ProbeState;

// The instance that the user picked in a kernel's code lens.
typedef struct {
  const char *kernel; // its key
  uint32_t instance;
} Choice;

typedef struct Document {
  Arena *arena;
  Session *session;
  const char *uri, *path, *language;
  int64_t version;
  uint64_t revision; // counts edits, whatever the editor calls them
  char *text;        // from malloc
  size_t size;
  Snapshot *snapshot; // of `text`, made when first needed
  VEC(Choice) choices;

  Findings findings;
  bool outdated; // the text, or something that it depends on, changed since the last pass began
  bool neighbour_changed;
  bool wants_quick_fixes; // a request is waiting for them
  ProbeState probing;
  struct Pass *pass;    // the one that is running
  DocumentCache *cache; // NULL while a pass has it
  uint64_t published;   // a hash of the diagnostics that the editor has
  uint64_t pulled_revision;
  bool shows_witness; // among them is one that only the proofs find
  struct Document *next;
} Document;

// A request that waits for its document's analysis.
typedef struct PendingRequest {
  cJSON *message;
  const struct Method *method;
  Document *document;
  struct PendingRequest *next;
} PendingRequest;

typedef struct {
  const char *folder;
  Index *index; // NULL after a change on disk
  bool seen_gpu_code;
} ProjectIndex;

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

struct Session {
  Arena *arena;
  Host *host;
  const Options *options;
  SessionHandler handler;
  Phase phase;
  bool dormant;
  Capabilities client;
  Preferences preferences;
  StringList folders;
  VEC(ProjectIndex) projects;
  Document *documents;
  PendingRequest *pending;

  Watcher *watcher;
  uv_timer_t *settle_timer, *client_timer;
  bool disk_changed;
  uint32_t client_process;
  int64_t last_request;
  // The editor's reply to `progress_request` starts the progress, which ends when no first pass is left running.
  int64_t progress_token, progress_request;
  bool progress_shown;
  uint32_t indexing;
  uint64_t complaint; // a hash of the last one about the configuration
};
