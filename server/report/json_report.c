// The JSON report; docs/reports.md describes its fields. It is written a kernel at a time, as a whole tree is huge.
#include "server/base/json.h"
#include "server/base/utf8.h"
#include "server/report/describe.h"
#include "server/report/format.h"
#include "server/report/summary.h"

#include <math.h>
#include <stdlib.h>

enum { REPORT_VERSION = 1 };

static void set_line(const Printer *printer, cJSON *object, Span span) {
  json_set_string(object, "file", printer_path(printer, span));
  json_set_integer(object, "line", span_start(span).line);
}

static void set_place(const Printer *printer, cJSON *object, Span span) {
  set_line(printer, object, span);
  json_set_integer(object, "column", character_position(span.file, span.begin).column);
}

static cJSON *triple(const uint32_t values[3]) {
  cJSON *array = cJSON_CreateArray();
  for (int axis = 0; axis < 3; axis++) cJSON_AddItemToArray(array, json_integer(values[axis]));
  return array;
}

static cJSON *stride_json(const Stride *stride) {
  switch (stride->kind) {
  case STRIDE_CONSTANT: return json_integer(stride->bytes);
  case STRIDE_SYMBOLIC: return json_string(stride->text);
  case STRIDE_VARIES: return json_string("varies");
  case STRIDE_UNKNOWN: break;
  }
  return cJSON_CreateNull();
}

static cJSON *tile_json(TileAxes axes) {
  cJSON *array = cJSON_CreateArray();
  VEC_EACH (axis, axes) {
    cJSON *object = cJSON_CreateObject();
    StrideKind kind = !axis->has_stride ? STRIDE_UNKNOWN : axis->stride_text ? STRIDE_SYMBOLIC : STRIDE_CONSTANT;
    json_set_integer(object, "size", axis->size);
    json_set(object, "stride", stride_json(&(Stride){kind, axis->stride, axis->stride_text}));
    cJSON_AddItemToArray(array, object);
  }
  return array;
}

static cJSON *rounded(double number) { return cJSON_CreateNumber(round(number * 1e4) / 1e4); }

static cJSON *cost_json(const Cost *cost) {
  if (!cost->known) return cJSON_CreateNull();
  cJSON *object = cJSON_CreateObject();
  json_set(object, "mean", rounded(cost->mean));
  json_set(object, "ideal", rounded(cost->ideal));
  json_set_integer(object, "requests", cost->requests);
  return object;
}

// A number where the formula is one.
static cJSON *formula_json(const char *formula) {
  char *end = NULL;
  int64_t number = formula ? strtoll(formula, &end, 10) : 0;
  return end && !*end ? json_integer(number) : json_string(formula);
}

static void fill_profile(cJSON *object, const Profile *profile) {
  json_set_string(object, "formula", profile->formula);
  json_set(object, "low", formula_json(profile->low));
  json_set(object, "high", formula_json(profile->high));
  json_set_integer(object, "modulus", profile->modulus);
  json_set_integer(object, "residue", profile->residue);
  json_set_string(object, "uniform", scope_name(profile->uniform));
}

static cJSON *explanation_json(const Explanation *explanation) {
  if (!explanation) return cJSON_CreateNull();
  cJSON *object = cJSON_CreateObject();
  json_set_integer(object, "unit", explanation->unit);
  fill_profile(object, &explanation->profile);
  cJSON *names = json_set_array(object, "names"), *steps = json_set_array(object, "steps"),
        *idioms = json_set_array(object, "idioms"), *guards = json_set_array(object, "guards");
  VEC_EACH (definition, explanation->definitions) {
    cJSON *each = json_push_object(names);
    json_set_string(each, "name", definition->name);
    fill_profile(each, &definition->profile);
  }
  VEC_EACH (step, explanation->steps) {
    cJSON *each = json_push_object(steps);
    json_set_string(each, "along", step->along);
    json_set(each, "amount", formula_json(step->amount ? step->amount : "varies"));
    json_set(each, "clamped", cJSON_CreateBool(step->is_clamped));
    json_set_integer(each, "period", step->period);
    json_set(each, "jump", formula_json(step->jump));
  }
  VEC_EACH (idiom, explanation->idioms) {
    cJSON *each = json_push_object(idioms);
    json_set_string(each, "kind", idiom_kind_name(idiom->kind));
    json_set_string(each, "text", idiom->text);
  }
  VEC_EACH (guard, explanation->guards) {
    cJSON *each = json_push_object(guards);
    json_set_string(each, "condition", guard->condition);
    json_set_string(each, "need", guard_need_name(guard->need));
  }
  return object;
}

static cJSON *summary_json(const Printer *printer, const KernelReport *kernel) {
  Summary summary = summary_of(printer->arena, kernel);
  cJSON *object = cJSON_CreateObject();
  json_set(object, "used_bytes", rounded(summary.used_bytes));
  json_set(object, "moved_bytes", rounded(summary.moved_bytes));
  json_set_integer(object, "uncosted", summary.uncosted);
  cJSON *ranking = json_set_array(object, "ranking");
  VEC_EACH (site, summary.ranked) {
    cJSON *each = json_push_object(ranking);
    json_set_integer(each, "access", site->access - kernel->accesses.items);
    json_set(each, "requests", rounded(site->access->cost.per_block));
    json_set(each, "excess", rounded(access_excess(site->access)));
  }
  return object;
}

static void fill_access(const Printer *printer, cJSON *object, const AccessReport *access) {
  set_place(printer, object, access->span);
  cJSON *via = json_set_array(object, "via");
  VEC_EACH (call, access->via) set_line(printer, json_push_object(via), *call);
  json_set_string(object, "text", access->text);
  json_set_string(object, "base", access->base);
  json_set_string(object, "space", space_name(access->space));
  json_set_string(object, "kind", access_kind_name(access->kind));
  json_set_integer(object, "size", access->size);
  json_set(object, "stride", stride_json(&access->stride));
  json_set(object, "alignment", access->alignment ? json_integer(access->alignment) : cJSON_CreateNull());
  json_set_string(object, "unique", verdict_name(access->unique));
  json_set_string(object, "in_bounds", verdict_name(access->in_bounds));
  json_set(object, "reach", access->reach ? json_integer(access->reach) : cJSON_CreateNull());
  json_set(object, "cost", cost_json(&access->cost));
  json_set(object, "gather", cJSON_CreateBool(access->gather));
  json_set_string(object, "formula", access->formula);
  json_set(object, "index", explanation_json(access->index));
  json_set_string(object, "suggestion", access->suggestion);
  if (access->layout) json_set_string(object, "layout", access->layout);
  if (access->tile.count) json_set(object, "tile", tile_json(access->tile));
  json_set(object, "assumes", json_strings(access->assumes));
  json_set_string(object, "unknown", access->unknown);
}

static cJSON *kernel_json(const Printer *printer, const KernelReport *kernel) {
  cJSON *object = cJSON_CreateObject();
  json_set_string(object, "name", kernel->name);
  json_set_string(object, "instance", kernel->instance);
  set_line(printer, object, kernel->span);
  json_set_string(object, "target", kernel->target->name);
  json_set(object, "block", triple(kernel->block));
  bool grid_known = kernel->grid[0] && kernel->grid[1] && kernel->grid[2];
  json_set(object, "grid", grid_known ? triple(kernel->grid) : cJSON_CreateNull());
  json_set_string(object, "launch", launch_origin_name(kernel->launch));
  cJSON *launched_at =
      json_set(object, "launched_at", kernel->launch_span.file ? cJSON_CreateObject() : cJSON_CreateNull());
  if (kernel->launch_span.file) set_line(printer, launched_at, kernel->launch_span);
  json_set(object, "complete", cJSON_CreateBool(kernel->complete));
  json_set_string(object, "race_free", verdict_name(kernel->race_free));
  json_set_integer(object, "shared_bytes", kernel->shared_bytes);
  json_set(object, "summary", summary_json(printer, kernel));
  json_set(object, "assumes", json_strings(kernel->assumes));
  json_set_string(object, "unknown", kernel->unknown);
  cJSON *buffers = json_set_array(object, "buffers"), *accesses = json_set_array(object, "accesses");
  VEC_EACH (buffer, kernel->buffers) {
    cJSON *each = json_push_object(buffers);
    json_set_string(each, "base", buffer->base);
    json_set_string(each, "unique", verdict_name(buffer->unique));
  }
  VEC_EACH (access, kernel->accesses) fill_access(printer, json_push_object(accesses), access);
  return object;
}

static cJSON *witness_json(const Printer *printer, const Witness *witness) {
  if (!witness) return cJSON_CreateNull();
  cJSON *object = cJSON_CreateObject(), *threads = json_set_array(object, "threads");
  VEC_EACH (thread, witness->threads) {
    cJSON *each = json_push_object(threads);
    json_set(each, "block", triple(thread->block));
    json_set(each, "thread", triple(thread->thread));
  }
  json_set_string(object, "element", witness->element);
  cJSON *values = json_set_object(object, "values");
  VEC_EACH (value, witness->values) json_set_integer(values, utf8_repair(printer->arena, value->name), value->value);
  return object;
}

static cJSON *issue_json(const Printer *printer, const Issue *issue) {
  const Finding *finding = &issue->finding;
  cJSON *object = cJSON_CreateObject();
  json_set_string(object, "rule", finding->rule->id);
  json_set_string(object, "severity", severity_name(finding->severity));
  set_place(printer, object, finding->span);
  Position end = character_position(finding->span.file, finding->span.end);
  json_set_integer(object, "end_line", end.line);
  json_set_integer(object, "end_column", end.column);
  json_set_string(object, "kernel", issue->kernel ? issue->kernel->instance : NULL);
  json_set_string(object, "message", finding->message);
  cJSON *places = json_set_array(object, "related");
  VEC_EACH (related, finding->related) {
    cJSON *each = json_push_object(places);
    set_line(printer, each, related->span);
    json_set_string(each, "message", related->message);
  }
  json_set(object, "witness", witness_json(printer, finding->witness));
  json_set(object, "weight", finding->weight > 0 ? rounded(finding->weight) : cJSON_CreateNull());
  cJSON *others = json_set_array(object, "same_cause");
  for (uint32_t i = 0; i < issue->other_count; i++)
    cJSON_AddItemToArray(others, issue_json(printer, &issue->others[i]));
  return object;
}

static cJSON *totals_json(const Results *results) {
  static const KernelStatus order[] = {STATUS_PROVED, STATUS_CONDITIONAL, STATUS_UNKNOWN, STATUS_RACY,
                                       STATUS_NOT_ANALYSED};
  uint32_t counts[STATUS_COUNT];
  count_statuses(results, counts);
  cJSON *object = cJSON_CreateObject();
  json_set_integer(object, "kernels", results->checked.count);
  for (size_t i = 0; i < COUNT_OF(order); i++) json_set_integer(object, status_name(order[i]), counts[order[i]]);
  return object;
}

void print_json(const Printer *printer) {
  const Results *results = printer->results;
  FILE *stream = printer->stream;
  fprintf(stream, "{\"version\":%d,%s", REPORT_VERSION, printer->facts ? "\n\"kernels\":[" : "");
  for (uint32_t i = 0; printer->facts && i < results->kernels.count; i++) {
    Printer each = *printer;
    each.arena = arena_create();
    fputs(i ? ",\n" : "\n", stream);
    json_write(stream, kernel_json(&each, results->kernels.items[i]));
    arena_destroy(each.arena);
  }
  fprintf(stream, "%s\n\"summary\":", printer->facts ? "]," : "");
  json_write(stream, totals_json(results));
  fputs(",\n\"findings\":[", stream);
  VEC_EACH (issue, results->issues) {
    fputs(issue == results->issues.items ? "\n" : ",\n", stream);
    json_write(stream, issue_json(printer, issue));
  }
  fputs("]}\n", stream);
}
