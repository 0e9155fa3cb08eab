#include "server/fix/trial.h"

#include "server/base/strings.h"

const char trial_cancelled[] = "the check was cancelled";

static StringList readers_of(Arena *arena, const Results *results, const char *path) {
  StringList readers = {0};
  VEC_PUSH(arena, readers, path);
  VEC_EACH (run, results->runs) {
    VEC_EACH (snapshot, (*run)->snapshots) {
      if (string_equal((*snapshot)->source.path, path))
        string_list_add(arena, &readers, (*run)->snapshots.items[0]->source.path);
    }
  }
  return readers;
}

bool original_open(Original *base, Arena *arena, const CheckRequest *request, const Results *results,
                   const SourceFile *file) {
  *base = (Original){.arena = arena, .file = file, .request = *request};
  if (!request->document) base->request.named = readers_of(arena, results, file->path);
  base->request.found = (StringList){0};
  base->request.shard = (Shard){0};
  base->request.keep_accesses = true;
  base->request.progress = NULL;
  base->request.skip_proofs = true;
  base->fast = check_run(&base->request);
  base->request.skip_proofs = false;
  base->proved = base->fast ? check_run(&base->request) : NULL;
  if (!base->proved) original_close(base);
  return base->proved;
}

void original_close(Original *base) {
  results_destroy(base->fast);
  results_destroy(base->proved);
}

const Language *original_language(const Original *base) {
  const Settings *settings = base->request.settings;
  return settings->language ? settings->language : workspace_language(base->request.workspace, base->file->path);
}

bool trial_open(Trial *trial, const Original *base, EditList edits, bool proves) {
  Arena *scratch = arena_create();
  Text text = edits_apply(scratch, base->file, edits);
  CheckRequest request = base->request;
  request.workspace = workspace_with_text(request.workspace, base->file->path, text.bytes, text.length);
  request.skip_proofs = !proves;
  arena_destroy(scratch);
  *trial = (Trial){edits, proves, request.workspace, proves ? base->proved : base->fast, check_run(&request)};
  if (!trial->after) trial_close(trial);
  return trial->after;
}

void trial_close(Trial *trial) {
  results_destroy(trial->after);
  workspace_destroy(trial->workspace);
}

bool results_have_finding(const Results *results, const char *rule, const SourceFile *file, uint32_t offset) {
  VEC_EACH (kernel, results->kernels) {
    VEC_EACH (finding, (*kernel)->findings) {
      if (span_is_in(finding->span, file->path) && finding->span.begin == offset &&
          string_equal(finding->rule->id, rule))
        return true;
    }
  }
  return false;
}

int64_t trial_added_bytes(const Trial *trial) {
  int64_t most = 0;
  for (uint32_t i = 0; i < trial->before->kernels.count && i < trial->after->kernels.count; i++) {
    int64_t added = trial->after->kernels.items[i]->shared_bytes - trial->before->kernels.items[i]->shared_bytes;
    if (added > most) most = added;
  }
  return most;
}

static bool was_there(const Original *base, const Trial *trial, const KernelReport *before, const Finding *finding) {
  VEC_EACH (old, before->findings) {
    Span moved = old->span;
    if (span_is_in(moved, base->file->path)) moved.begin = edits_shift(trial->edits, moved.begin);
    if (old->rule == finding->rule && old->severity >= finding->severity && moved.begin == finding->span.begin)
      return true;
  }
  return false;
}

static bool is_worse(Verdict before, Verdict after) {
  static const int ranks[] = {[VERDICT_NO] = 0, [VERDICT_UNKNOWN] = 0, [VERDICT_CONDITIONAL] = 1, [VERDICT_YES] = 2};
  return ranks[after] < ranks[before] || (after == VERDICT_NO && before != VERDICT_NO);
}

static bool loses_a_proof(const KernelReport *before, const KernelReport *after) {
  VEC_EACH (old, before->buffers) {
    VEC_EACH (buffer, after->buffers) {
      if (string_equal(old->base, buffer->base) && is_worse(old->unique, buffer->unique)) return true;
    }
  }
  return is_worse(before->race_free, after->race_free);
}

static const char *kernel_harm(const Original *base, const Trial *trial, const KernelReport *before,
                               const KernelReport *after) {
  Arena *arena = base->arena;
  int limit = (int)original_language(base)->static_shared_kib;
  if (after->shared_bytes > before->shared_bytes && after->shared_bytes > (int64_t)limit << 10)
    return arena_printf(arena, "it would take %s past %d KiB of shared memory", after->name, limit);
  if (before->complete && !after->complete)
    return arena_printf(arena, "it would leave %s partly analysed", after->name);
  VEC_EACH (finding, after->findings) {
    if (!was_there(base, trial, before, finding))
      return arena_printf(arena, "it would give %s a new %s finding", after->name, finding->rule->id);
  }
  return trial->proved && loses_a_proof(before, after) ? arena_printf(arena, "it would cost %s a proof", after->name)
                                                       : NULL;
}

const char *trial_harm(const Original *base, const Trial *trial) {
  if (trial->after->kernels.count != trial->before->kernels.count) return "it would change which kernels are found";
  for (uint32_t i = 0; i < trial->after->kernels.count; i++) {
    const char *harm = kernel_harm(base, trial, trial->before->kernels.items[i], trial->after->kernels.items[i]);
    if (harm) return harm;
  }
  return NULL;
}
