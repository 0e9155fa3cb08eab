// Each probe becomes a kernel of one thread. A value is noted as the offset of a store, because the interpreter says of
// an address whether it rests on anything made up.
#include "analysis/driver/shape.h"
#include "analysis/ir/interpret.h"
#include "analysis/lower/build/program.h"
#include "grammar/base/text.h"
#include "tests/oracle/sample.h"

#include <inttypes.h>

static const char prologue[] = SAMPLE_HEADERS "extern __device__ volatile char noted[];\n"
                                              "__device__ void note(long long value) { noted[value] = 0; }\n"
                                              "#define DEV __device__\n"
                                              "#define PROBE_AT(n) __global__ void probe##n()\n"
                                              "#define PROBE_ON(n) PROBE_AT(n)\n"
                                              "#define PROBE PROBE_ON(__LINE__)\n"
                                              "#define REFUSED PROBE\n"
                                              "namespace SAMPLE {\n";

static const SourceFile *read_nothing(void *context, const char *path) {
  (void)context;
  (void)path;
  return NULL;
}

typedef struct {
  Text values;
  bool is_made_up;
} Observer;

static void observe(void *context, const Event *event) {
  Observer *observer = context;
  text_printf(&observer->values, " %" PRId64, event->offset);
  observer->is_made_up |= event->address_taint || event->control_taint;
}

static Reading run_kernel(Arena *arena, const Kernel *kernel) {
  if (kernel_first_opaque(kernel))
    return (Reading){.refusal = kernel_site(kernel, kernel_first_opaque(kernel))->reason};
  VEC_EACH (unknown, kernel->unknowns) {
    if (unknown->kind == UNKNOWN_SYMBOL)
      return (Reading){.refusal = arena_printf(arena, "`%s` is an unknown constant", unknown->name)};
  }
  uint8_t *watched = ARENA_ARRAY(arena, uint8_t, kernel->graph.instructions.count);
  VEC_EACH (id, kernel->effects) {
    const char *name = kernel_at(kernel, *id)->op == OP_ACCESS ? kernel_object(kernel, *id)->name : NULL;
    watched[*id] = name && strcmp(name, "noted") == 0 ? WATCH_PLACE : WATCH_NOT;
  }
  Observer observer = {.values = {.arena = arena}};
  RunSettings settings = {.watched = watched,
                          .unknowns = ARENA_ARRAY(arena, int64_t, kernel->unknowns.count + 1),
                          .max_trips = UINT32_MAX,
                          .observe = observe,
                          .context = &observer};
  machine_run(machine_create(arena, kernel, &settings), (uint32_t[]){0, 0, 0}, &(int64_t){10000000});
  return (Reading){.values = text_string(&observer.values),
                   .refusal = observer.is_made_up ? "a value is unknown" : NULL};
}

static Reading read_probe(Arena *arena, KernelDefinition *probe, const Target *target) {
  Problem problem = {.message = "it is past a limit"};
  Function *function = probe->instantiate(probe, &problem);
  if (!function || !function_body(function)) return (Reading){.refusal = problem.message};
  LaunchOverride one_thread = {.block = {1, 1, 1}, .grid = {1, 1, 1}};
  return run_kernel(
      arena, shape_kernel(arena, launch_unknown(arena, function), &one_thread, (Shape){.target = target}).kernel);
}

ReadingList sample_interpret(Arena *arena, const Sample *sample, SharedTrees *trees) {
  static const FileProvider files = {.read = read_nothing};
  Text text = {.arena = arena};
  text_add(&text, prologue);
  uint32_t first_line = 1;
  for (const char *at = prologue; *at; at++) first_line += *at == '\n';
  VEC_EACH (line, sample->lines) text_printf(&text, "%s\n", *line);
  text_add(&text, "}\n");
  LowerOptions options = {.target = target_find("sm_90"), .files = &files, .shared_trees = trees};
  const SourceFile *file = source_create(arena, "/sample.cu", text_string(&text), (uint32_t)text.length);
  const Program *program = language_named("cuda")->lower(arena, file, &options);
  ReadingList readings = {0};
  VEC_EACH (probe, program->kernels) {
    Reading reading = read_probe(arena, *probe, options.target);
    reading.line = span_start((*probe)->span).line - first_line;
    VEC_PUSH(arena, readings, reading);
  }
  return readings;
}
