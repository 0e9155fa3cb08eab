#include "tests/properties/trace.h"

#include "analysis/driver/shape.h"
#include "analysis/lower/build/program.h"

#include <stdlib.h>
#include <string.h>

static const SourceFile *read_nothing(void *context, const char *path) {
  (void)context;
  (void)path;
  return NULL;
}

const Kernel *specimen_flatten(Arena *arena, const Specimen *specimen) {
  const char *text = arena_printf(arena,
                                  "#define STORE(array, index) array[index] = gid\n#define LOAD(array, index) sink += "
                                  "array[index]\n#define SYNC() __syncthreads()\n"
                                  "__global__ void k(volatile int *a, volatile int *b, int n) { __builtin_assume(n > "
                                  "0); __shared__ volatile int s[64];\n"
                                  "int tx = threadIdx.x, ty = threadIdx.y, bx = blockIdx.x, sink = 0;\n%s}\n",
                                  specimen->body);
  return source_flatten(arena, text, specimen);
}

const Kernel *source_flatten(Arena *arena, const char *text, const Specimen *specimen) {
  static const FileProvider files = {.read = read_nothing};
  const Target *target = target_find("sm_90");
  LowerOptions *options = arena_copy(arena, &(LowerOptions){.target = target, .files = &files}, 1, sizeof *options);
  const Program *program =
      language_named("cuda")->lower(arena, source_create(arena, "/k.cu", text, (uint32_t)strlen(text)), options);
  Function *function = program->kernels.count == 1
                           ? program->kernels.items[0]->instantiate(program->kernels.items[0], &(Problem){0})
                           : NULL;
  if (!function || !function_body(function)) return NULL;
  LaunchOverride shape = {0};
  memcpy(shape.block, specimen->block, sizeof shape.block);
  memcpy(shape.grid, specimen->grid, sizeof shape.grid);
  return shape_kernel(arena, launch_unknown(arena, function), &shape,
                      (Shape){.target = target, .exited_threads_excused = true, .is_explained = true})
      .kernel;
}

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  uint32_t block;
  Trace trace;
} Tracer;

static void observe(void *context, const Event *event) {
  Tracer *tracer = context;
  VEC_PUSH(tracer->arena, tracer->trace,
           (Step){*event, tracer->block, span_start(kernel_site(tracer->kernel, event->instruction)->span).line});
}

Trace kernel_trace(Arena *arena, const Kernel *kernel, const Specimen *specimen, int64_t n) {
  Tracer tracer = {.arena = arena, .kernel = kernel};
  uint8_t *watched = ARENA_ARRAY(arena, uint8_t, kernel->graph.instructions.count);
  VEC_EACH (id, kernel->effects) watched[*id] = kernel_at(kernel, *id)->op == OP_ACCESS;
  Machine *machine = machine_create(
      arena, kernel,
      &(RunSettings){
          .watched = watched, .unknowns = &n, .max_trips = UINT32_MAX, .observe = observe, .context = &tracer});
  for (; tracer.block < specimen->grid[0]; tracer.block++)
    machine_run(machine, (uint32_t[]){tracer.block, 0, 0}, &(int64_t){INT64_MAX});
  return tracer.trace;
}

bool same_request(const Step *a, const Step *b) {
  return a->block == b->block && a->event.instruction == b->event.instruction && a->event.trip == b->event.trip &&
         a->event.thread / 32 == b->event.thread / 32;
}

uint64_t seed_count(uint64_t usual) {
  const char *setting = getenv("LANEWISE_SEEDS");
  return setting ? strtoull(setting, NULL, 10) : usual;
}
