#include "server/report/describe.h"

#include "grammar/base/text.h"
#include "server/base/path.h"
#include "server/base/strings.h"

#include <inttypes.h>
#include <math.h>

const char *describe_number(Arena *arena, double value) { return arena_printf(arena, "%g", round(value * 100) / 100); }

const char *describe_shape(Arena *arena, const uint32_t shape[3]) {
  Text text = {.arena = arena};
  int axes = shape[2] != 1 ? 3 : shape[1] != 1 ? 2 : 1;
  for (int axis = 0; axis < axes; axis++)
    text_printf(&text, "%s%s", axis ? "×" : "", shape[axis] ? arena_printf(arena, "%u", shape[axis]) : "?");
  return text_string(&text);
}

const char *describe_operation(Arena *arena, const AccessReport *access) {
  return arena_printf(arena, "%s %s, %u B", space_name(access->space), access_kind_name(access->kind), access->size);
}

const char *describe_stride(Arena *arena, const AccessReport *access) {
  const Stride *stride = &access->stride;
  if (stride->kind == STRIDE_CONSTANT) return arena_printf(arena, "stride %" PRId64 " B", stride->bytes);
  if (stride->kind == STRIDE_SYMBOLIC) {
    Text text = {.arena = arena};
    for (char *rest = arena_strdup(arena, stride->text); rest;) {
      const char *factor = strsep(&rest, "*");
      text_printf(&text, "%s%s", factor, rest ? "·" : "");
    }
    return arena_printf(arena, "stride %s B", text_string(&text));
  }
  if (access->gather) return access->kind == ACCESS_LOAD ? "stride from data (gather)" : "stride from data (scatter)";
  return stride->kind == STRIDE_VARIES ? "stride varies" : "stride unknown";
}

const char proofs_pending[] = "proofs pending";

const char *describe_uniqueness(Verdict unique, bool proved) {
  static const char *const words[] = {[VERDICT_UNKNOWN] = "uniqueness unknown",
                                      [VERDICT_YES] = "unique per thread",
                                      [VERDICT_CONDITIONAL] = "unique under assumptions",
                                      [VERDICT_NO] = "not unique"};
  return proved || unique != VERDICT_UNKNOWN ? words[unique] : "uniqueness pending";
}

const char *describe_alignment(Arena *arena, const AccessReport *access) {
  return access->alignment ? arena_printf(arena, "aligned to %u B", access->alignment) : "alignment unknown";
}

const char *describe_pattern(Arena *arena, const AccessReport *access, bool proved) {
  // An atomic says that its author expects the collisions which the proof assumed away.
  bool expects_collisions = access->kind == ACCESS_ATOMIC && access->gather && access->unique == VERDICT_CONDITIONAL;
  return arena_printf(arena, "%s · %s · %s", describe_stride(arena, access), describe_alignment(arena, access),
                      expects_collisions ? "threads collide where the data repeats an index"
                                         : describe_uniqueness(access->unique, proved));
}

const char *describe_cost(Arena *arena, const AccessReport *access, const Target *target) {
  const Cost *cost = &access->cost;
  if (!cost->known) return "cost unknown";
  const char *unit = access->space == SPACE_SHARED     ? "wavefront"
                     : access->space == SPACE_CONSTANT ? "fetch"
                                                       : target_fetch_unit(target);
  const char *mean = describe_number(arena, cost->mean);
  const char *ending = string_equal(mean, "1") ? "" : access->space == SPACE_CONSTANT ? "es" : "s";
  Text text = {.arena = arena};
  text_printf(&text, "%s %s%s per request, ideal %s", mean, unit, ending, describe_number(arena, cost->ideal));
  if (cost->requests > 1) text_printf(&text, ", in %u requests", cost->requests);
  return text.bytes;
}

const char *describe_place(Arena *arena, Span span, const char *folder) {
  return arena_printf(arena, "%s:%u", path_relative(arena, folder, span.file->path), span_start(span).line);
}

const char *describe_launch(Arena *arena, const KernelReport *kernel, const char *folder) {
  Text text = {.arena = arena};
  text_printf(&text, "block %s", describe_shape(arena, kernel->block));
  if (kernel->launch != LAUNCH_FROM_SOURCE)
    text_add(&text, kernel->launch == LAUNCH_ASSUMED ? " (assumed)" : " (given)");
  if (kernel->grid[0] && kernel->grid[1] && kernel->grid[2])
    text_printf(&text, ", grid %s", describe_shape(arena, kernel->grid));
  if (kernel->launch_span.file) text_printf(&text, ", from %s", describe_place(arena, kernel->launch_span, folder));
  return text.bytes;
}

static const char *const status_words[] = {[STATUS_PROVED] = "race-free",
                                           [STATUS_CONDITIONAL] = "race-free under assumptions",
                                           [STATUS_UNKNOWN] = "races not ruled out",
                                           [STATUS_NOT_ANALYSED] = "not fully analysed",
                                           [STATUS_RACY] = "has a race"};

const char *describe_kernel_status(KernelStatus status) { return status_words[status]; }
const char *describe_verdict(const KernelReport *instance) { return status_words[instance_status(instance)]; }

const char *describe_status(Arena *arena, const Results *results, const CheckedKernel *kernel,
                            const KernelReport *shown) {
  if (results->is_partial && kernel->status <= STATUS_CONDITIONAL) return "no race here; --check covers more";
  const char *words = status_words[kernel->status];
  return instance_status(shown) == kernel->status ? words : arena_printf(arena, "%s, in another instance", words);
}

void count_statuses(const Results *results, uint32_t counts[STATUS_COUNT]) {
  memset(counts, 0, STATUS_COUNT * sizeof *counts);
  VEC_EACH (kernel, results->checked) counts[kernel->status]++;
}

static void describe_kernels(Text *text, const Results *results) {
  uint32_t kernels = results->checked.count, skipped = results->unread_parts, counts[STATUS_COUNT];
  count_statuses(results, counts);
  if (kernels)
    text_printf(text, "Checked %u kernel%s: %u proved race-free, %u conditional, %u unknown, %u racy, %u not analysed",
                kernels, plural(kernels), counts[STATUS_PROVED], counts[STATUS_CONDITIONAL], counts[STATUS_UNKNOWN],
                counts[STATUS_RACY], counts[STATUS_NOT_ANALYSED]);
  else
    text_add(text, skipped ? "No kernel could be checked" : "No kernel found");
  if (skipped)
    text_printf(text, "; %u %spart%s of the source not analysed", skipped, kernels ? "other " : "", plural(skipped));
  if (results->excluded_files)
    text_printf(text, "; %u file%s excluded by lanewise.toml", results->excluded_files,
                plural(results->excluded_files));
}

const char *describe_results(Arena *arena, const Results *results) {
  uint32_t counts[SEVERITY_ERROR + 1] = {0};
  VEC_EACH (issue, results->issues) counts[issue->finding.severity]++;
  StringList parts = {0};
  for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
    uint32_t count = counts[severity];
    if (count)
      VEC_PUSH(arena, parts, arena_printf(arena, "%u %s%s", count, severity_name((Severity)severity), plural(count)));
  }
  if (!parts.count && results->kernels.count) VEC_PUSH(arena, parts, "No findings");
  if (results->suppressed) VEC_PUSH(arena, parts, arena_printf(arena, "%u suppressed", results->suppressed));
  if (results->baselined) VEC_PUSH(arena, parts, arena_printf(arena, "%u in the baseline", results->baselined));
  Text text = {.arena = arena};
  describe_kernels(&text, results);
  if (parts.count) text_printf(&text, ". %s", string_list_join(arena, parts, ", "));
  text_add(&text, ".");
  return text.bytes;
}
