#include "server/fix/trial.h"

#include "server/base/strings.h"

const char trial_cancelled[] = "the check was cancelled";

bool original_holds(const Original *base, Span span) {
  VEC_EACH (name, base->names) {
    if (span_is_in(span, *name)) return true;
  }
  return false;
}

static Place *place_at(Arena *arena, Analysed *analysed, uint32_t offset) {
  if (!map_get(&analysed->places, offset)) map_put(arena, &analysed->places, offset, ARENA_NEW(arena, Place));
  return map_get(&analysed->places, offset);
}

static void add_use(Arena *arena, Analysed *analysed, Use use) {
  uint32_t offset = use.access->declaration.begin;
  if (!map_get(&analysed->arrays, offset)) map_put(arena, &analysed->arrays, offset, ARENA_NEW(arena, UseList));
  UseList *uses = map_get(&analysed->arrays, offset);
  VEC_PUSH(arena, *uses, use);
}

// Kernels on one line are told apart by name, and then by order.
static uint64_t kernel_key(const Results *results, const CheckedKernel *kernel) {
  uint64_t line = kernel_line_key(kernel->span), key = hash_string(line, kernel->name);
  for (const CheckedKernel *other = kernel; other-- > results->checked.items && kernel_line_key(other->span) == line;)
    key++;
  return key;
}

static bool analyse(const Original *base, const CheckRequest *request, Analysed *analysed) {
  Results *results = check_run(request);
  *analysed = (Analysed){.results = results};
  if (!results) return false;
  Arena *arena = results->arena;
  VEC_EACH (kernel, results->checked) map_put(arena, &analysed->kernels, kernel_key(results, kernel), kernel);
  VEC_EACH (instance, results->kernels) {
    VEC_EACH (access, (*instance)->accesses) {
      if (original_holds(base, access->declaration)) add_use(arena, analysed, (Use){*instance, access});
      if (!original_holds(base, access->span)) continue;
      Place *place = place_at(arena, analysed, access->span.begin);
      VEC_PUSH(arena, place->accesses, access);
    }
    VEC_EACH (finding, (*instance)->findings) {
      if (!original_holds(base, finding->span)) continue;
      Place *place = place_at(arena, analysed, finding->span.begin);
      VEC_PUSH(arena, place->findings, finding);
    }
  }
  return true;
}

bool original_open(Original *base, Arena *arena, const CheckRequest *request, const SourceFile *file) {
  const Language *told = file->dialect == DIALECT_C ? request->settings->language : NULL;
  *base = (Original){.arena = arena,
                     .file = file,
                     .language = told ? told : workspace_language(request->workspace, file->path),
                     .names = index_aliases(workspace_index(request->workspace), file->path, arena)};
  base->request = (CheckRequest){.caches = request->caches,
                                 .workspace = request->workspace,
                                 .settings = request->settings,
                                 .config = request->config,
                                 .named = base->names,
                                 .jobs = request->jobs,
                                 .keep_accesses = true,
                                 .cancelled = request->cancelled};
  if (!analyse(base, &base->request, &base->proved)) return false;
  const Results *results = base->proved.results;
  VEC_EACH (path, results->files) map_set(arena, &base->read_files, *path, path);
  VEC_EACH (kernel, results->checked) map_put(arena, &base->kernels_by_place, span_hash(kernel->span), kernel);
  return true;
}

void original_add_kernel(Original *base, const CheckedKernel *kernel) {
  map_put(base->arena, &base->kernels, kernel_line_key(kernel->span), kernel);
  base->request.only_kernels = &base->kernels;
}

bool original_analyse_fast(Original *base) {
  CheckRequest request = base->request;
  request.skip_proofs = true;
  return analyse(base, &request, &base->fast);
}

void original_close(Original *base) {
  results_destroy(base->fast.results);
  results_destroy(base->proved.results);
}

bool trial_open(Trial *trial, const Original *base, EditList edits, bool proves, KernelConfigList launches) {
  *trial = (Trial){
      .edits = edits_sorted(base->arena, edits), .proved = proves, .before = proves ? &base->proved : &base->fast};
  trial->shifts = ARENA_ARRAY(base->arena, uint32_t, edits.count + 1);
  for (uint32_t i = 0; i < edits.count; i++) {
    const Edit *edit = &trial->edits.items[i];
    trial->shifts[i + 1] = trial->shifts[i] + (uint32_t)strlen(edit->text) - (edit->end - edit->begin);
  }
  Arena *scratch = arena_create();
  Text text = edits_apply(scratch, base->file, trial->edits);
  CheckRequest request = base->request;
  trial->workspace = request.workspace = workspace_with_text(request.workspace, base->names, text.bytes, text.length);
  arena_destroy(scratch);
  request.skip_proofs = !proves;
  request.tried_launches = launches;
  if (analyse(base, &request, &trial->after)) return true;
  trial_close(trial);
  return false;
}

void trial_close(Trial *trial) {
  results_destroy(trial->after.results);
  workspace_destroy(trial->workspace);
}

static uint32_t shifted(const Trial *trial, uint32_t offset) {
  uint32_t low = 0, high = trial->edits.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (trial->edits.items[middle].end <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return offset + trial->shifts[low];
}

const Place *place_before(const Analysed *analysed, uint32_t offset) {
  static const Place empty;
  const Place *place = map_get(&analysed->places, offset);
  return place ? place : &empty;
}

const Place *place_after(const Trial *trial, uint32_t offset) {
  return place_before(&trial->after, shifted(trial, offset));
}

bool place_has_finding(const Place *place, const char *rule) {
  VEC_EACH (finding, place->findings) {
    if (string_equal((*finding)->rule->id, rule)) return true;
  }
  return false;
}

UseList uses_before(const Analysed *analysed, uint32_t declaration) {
  const UseList *uses = map_get(&analysed->arrays, declaration);
  return uses ? *uses : (UseList){0};
}

UseList uses_after(const Trial *trial, uint32_t declaration) {
  return uses_before(&trial->after, shifted(trial, declaration));
}

bool use_has_finding(const Use *use, const char *rule) {
  VEC_EACH (finding, use->instance->findings) {
    if (span_compare(finding->span, use->access->span) == 0 && string_equal(finding->rule->id, rule)) return true;
  }
  return false;
}

const CheckedKernel *analysed_kernel(const Original *base, const Analysed *analysed, const CheckedKernel *kernel) {
  return map_get(&analysed->kernels, kernel_key(base->proved.results, kernel));
}

bool trial_moved_to(const Original *base, const Trial *trial, Span before, Span after) {
  if (!original_holds(base, before)) return span_compare(before, after) == 0;
  return original_holds(base, after) && shifted(trial, before.begin) == after.begin;
}

bool trial_added(const Original *base, const Trial *trial, Span after) {
  for (uint32_t i = 0; original_holds(base, after) && i < trial->edits.count; i++) {
    uint32_t start = trial->edits.items[i].begin + trial->shifts[i];
    if (after.begin >= start && after.begin < start + strlen(trial->edits.items[i].text)) return true;
  }
  return false;
}

bool trial_keeps(const Original *base, const Trial *trial, const Issue *issue) {
  VEC_EACH (instance, trial->after.results->kernels) {
    VEC_EACH (finding, (*instance)->findings) {
      if (finding->rule == issue->finding.rule && trial_moved_to(base, trial, issue->kernel->span, (*instance)->span) &&
          trial_moved_to(base, trial, issue_site(issue), finding->span))
        return true;
    }
  }
  return false;
}

// A race hides notes, and a cure for one cost makes the others weigh more. Neither is harm.
static bool was_there(const Original *base, const Trial *trial, const KernelReport *before, const Finding *finding) {
  if (finding->severity == SEVERITY_NOTE && before->race_free == VERDICT_NO && !trial_added(base, trial, finding->span))
    return true;
  VEC_EACH (old, before->findings) {
    if (old->rule == finding->rule && (old->is_light || old->severity >= finding->severity) &&
        trial_moved_to(base, trial, old->span, finding->span))
      return true;
  }
  return false;
}

static bool is_worse(Verdict before, Verdict after) {
  static const int ranks[] = {[VERDICT_NO] = 0, [VERDICT_UNKNOWN] = 0, [VERDICT_CONDITIONAL] = 1, [VERDICT_YES] = 2};
  return ranks[after] < ranks[before] || (after == VERDICT_NO && before != VERDICT_NO);
}

// As an mbarrier is by the wait that a fix adds, which all threads are meant to share.
static bool is_newly_accessed(const Original *base, const Trial *trial, const KernelReport *after, const char *buffer) {
  VEC_EACH (access, after->accesses) {
    if (string_equal(access->base, buffer) && trial_added(base, trial, access->span)) return true;
  }
  return false;
}

static bool loses_a_proof(const Original *base, const Trial *trial, const KernelReport *before,
                          const KernelReport *after) {
  VEC_EACH (old, before->buffers) {
    VEC_EACH (buffer, after->buffers) {
      if (string_equal(old->base, buffer->base) && is_worse(old->unique, buffer->unique) &&
          !is_newly_accessed(base, trial, after, buffer->base))
        return true;
    }
  }
  return is_worse(before->race_free, after->race_free);
}

static const char *instance_harm(const Original *base, const Trial *trial, const KernelReport *before,
                                 const KernelReport *after) {
  Arena *arena = base->arena;
  int limit = (int)base->language->static_shared_kib;
  if (after->shared_bytes > before->shared_bytes && after->shared_bytes > (int64_t)limit << 10)
    return arena_printf(arena, "it would take %s past %d KiB of shared memory", after->name, limit);
  if (before->complete && !after->complete)
    return arena_printf(arena, "it would leave %s partly analysed", after->name);
  VEC_EACH (finding, after->findings) {
    bool is_advice = finding->severity == SEVERITY_NOTE && !finding->witness && finding->weight == 0;
    if (!is_advice && !was_there(base, trial, before, finding))
      return arena_printf(arena, "it would give %s a new %s finding", after->name, finding->rule->id);
  }
  return trial->proved && loses_a_proof(base, trial, before, after)
             ? arena_printf(arena, "it would cost %s a proof", after->name)
             : NULL;
}

const char *trial_harm(const Original *base, const Trial *trial, const CheckedKernel *before,
                       const CheckedKernel *after) {
  if (!after || after->count != before->count) return "it would change which kernels are found";
  const char *harm = NULL;
  for (uint32_t i = 0; i < after->count && !harm; i++)
    harm = instance_harm(base, trial, before->items[i], after->items[i]);
  return harm;
}

// The edits add no kernel, so the kernels before and after go in step.
const char *trial_verify(const Original *base, EditList edits,
                         const char *(*judge)(const Original *base, const Trial *trial, const Issue *issue),
                         const Issue *issue) {
  Trial trial;
  if (!trial_open(&trial, base, edits, true, (KernelConfigList){0})) return trial_cancelled;
  const Results *before = base->proved.results, *after = trial.after.results;
  const char *refusal = before->checked.count != after->checked.count ? "it would change which kernels are found"
                                                                      : judge(base, &trial, issue);
  for (uint32_t i = 0; i < before->checked.count && !refusal; i++)
    refusal = trial_harm(base, &trial, &before->checked.items[i], &after->checked.items[i]);
  trial_close(&trial);
  return refusal;
}
