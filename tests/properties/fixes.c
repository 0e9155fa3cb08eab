// Whatever --fix makes of a generated kernel stores the same values in the interpreter. Many of the kernels rely on
// their array's rows lying end to end, and none leaves the array or has a race.
#include "grammar/base/map.h"
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "tests/properties/trace.h"
#include "tests/support/program.h"

#include <inttypes.h>

typedef struct {
  Arena *arena;
  uint64_t state;
  int planes, rows, columns; // of the array; the first two may be 0, for fewer subscripts
} Maker;

static int below(Maker *maker, int count) {
  maker->state = hash_mix(maker->state, 1);
  return (int)((maker->state >> 16) % (uint64_t)count);
}

#define PICK(maker, Type, ...) ((Type[]){__VA_ARGS__})[below((maker), COUNT_OF(((Type[]){__VA_ARGS__})))]

static int size_of(const Maker *maker) {
  return (maker->planes ? maker->planes : 1) * (maker->rows ? maker->rows : 1) * maker->columns;
}

// A number from 0 up to `limit`.
static const char *number(Maker *maker, int limit) {
  const char *value =
      PICK(maker, const char *, "x", "y", "x + y", "y * 32 + x", "x * 32", "k", "x * 2 + k", "data", "own");
  return arena_printf(maker->arena, "(%s) %% %d", value, limit);
}

static const char *element(const Maker *maker, const char *plane, const char *row, const char *column) {
  const char *planes = maker->planes ? arena_printf(maker->arena, "[%s]", plane) : "";
  return arena_printf(maker->arena, "tile%s%s[%s]", planes, maker->rows ? arena_printf(maker->arena, "[%s]", row) : "",
                      column);
}

static const char *element_at(const Maker *maker, const char *index) {
  Arena *arena = maker->arena;
  int columns = maker->columns, rows = maker->rows;
  return element(maker, arena_printf(arena, "%s / %d", index, rows * columns),
                 arena_printf(arena, "%s / %d %% %d", index, columns, rows),
                 arena_printf(arena, "%s %% %d", index, columns));
}

static const char *any_element(Maker *maker) {
  int rows = maker->rows ? maker->rows : 1, kind = maker->rows ? below(maker, 16) : -1;
  const char *plane = number(maker, maker->planes ? maker->planes : 1), *column = number(maker, maker->columns);
  switch (kind) {
  case 0: return element(maker, "0", "0", number(maker, size_of(maker)));
  case 1: return element(maker, plane, number(maker, rows - 1), arena_printf(maker->arena, "%s + 1", column));
  case 2: return element(maker, plane, "1", arena_printf(maker->arena, "%s - 1", column));
  case 3: return element(maker, "0", number(maker, size_of(maker) / maker->columns), column);
  case 4: return element(maker, "0", "0", arena_printf(maker->arena, "data %% %d", size_of(maker)));
  case 5: return element(maker, plane, "0", arena_printf(maker->arena, "%s + (data & 1)", column));
  default: return element(maker, plane, number(maker, rows), column);
  }
}

// A read through a pointer, which may leave the row or the chunk of the element whose address it takes.
static const char *vector_read(Maker *maker) {
  const char *column = arena_printf(maker->arena, "%s %% 8 * 2", PICK(maker, const char *, "x", "y", "(x + y)"));
  const char *row = PICK(maker, const char *, "y", "x % 8"),
             *beyond = PICK(maker, const char *, "0", "0", "0", "1", "16");
  return arena_printf(maker->arena, "{ long long v = ((long long *)&%s)[%s]; out[t + 2048] = v + 3 * (v >> 32); }",
                      element(maker, "0", row, column), beyond);
}

static const char *generate(Arena *arena, uint64_t seed) {
  Maker maker = {.arena = arena, .state = seed};
  maker.columns = PICK(&maker, int, 32, 32, 64, 16);
  int rank = PICK(&maker, int, 1, 2, 2, 2, 3), total = PICK(&maker, int, 2048, 12288);
  maker.planes = rank == 3 ? total / maker.columns / 16 : 0;
  maker.rows = rank == 3 ? 16 : rank == 2 ? total / maker.columns : 0;
  if (rank == 1) maker.columns = total;
  const char *sizes = element(&maker, arena_printf(arena, "%d", maker.planes), arena_printf(arena, "%d", maker.rows),
                              arena_printf(arena, "%d", maker.columns));
  Text text = {.arena = arena};
  text_printf(&text, "__global__ void k(int *out, const unsigned *in) {\n  __shared__ __align__(16) int %s;\n", sizes);
  text_add(&text, "  int x = threadIdx.x, y = threadIdx.y, t = y * 32 + x, data = (in[t] + t) * 1237 % 20011;\n");
  text_printf(&text, "  for (int i = t; i < %d; i += 256) %s = i * 7 + 1;\n  __syncthreads();\n", total,
              element_at(&maker, "i"));
  text_printf(&text, "  int down = x * %d + y, own = %s & 16383;\n", rank == 1 ? 32 : maker.columns,
              element_at(&maker, "down"));
  text_add(&text, "  out[t] = own;\n");
  for (int read = 1, reads = below(&maker, 3); read <= reads; read++)
    text_printf(&text, "  for (int k = 0; k < 2; k++) if (%s) out[t + %d + k * 256] = %s;\n",
                PICK(&maker, const char *, "true", "true", "x < 16", "data & 1"), read * 512, any_element(&maker));
  if (!below(&maker, 3)) text_printf(&text, "  %s\n", vector_read(&maker));
  text_add(&text, "}\nvoid run(int *out, unsigned *in) { k<<<1, dim3(32, 8)>>>(out, in); }\n");
  return text.bytes;
}

static void add_store(void *context, const Event *event) {
  uint64_t *sum = context;
  if (event->kind == EVENT_ACCESS) *sum += hash_mix((uint64_t)event->offset, (uint64_t)event->value);
}

// Of the places and values that it stores to `out`; 0 if it cannot be run.
static uint64_t outputs_of(const char *text) {
  Arena *arena = arena_create();
  const Kernel *kernel = source_flatten(arena, text, &(Specimen){.block = {32, 8, 1}, .grid = {1, 1, 1}});
  uint64_t sum = 0;
  if (kernel && !kernel_first_opaque(kernel)) {
    uint8_t *watched = ARENA_ARRAY(arena, uint8_t, kernel->graph.instructions.count);
    VEC_EACH (id, kernel->effects) {
      if (kernel_at(kernel, *id)->op == OP_ACCESS && string_equal(kernel_object(kernel, *id)->name, "out"))
        watched[*id] = WATCH_VALUE;
    }
    RunSettings settings = {.watched = watched, .max_trips = UINT32_MAX, .observe = add_store, .context = &sum};
    machine_run(machine_create(arena, kernel, &settings), (uint32_t[]){0, 0, 0}, &(int64_t){INT64_MAX});
  }
  arena_destroy(arena);
  return sum;
}

// The last extent, and one more.
static const char *padded_blindly(Arena *arena, const char *text) {
  return test_replace(arena, text, "];\n", " + 1];\n");
}

TEST(a_fix_leaves_a_kernel_s_outputs_equal) {
  uint64_t count = seed_count(80), padded = 0, swizzled = 0, fragile = 0, with_pointer = 0;
  for (uint64_t seed = 0; seed < count; seed++) {
    const char *text = generate(arena, seed), *folder = test_folder(arena),
               *path = test_write(arena, folder, "k.cu", text);
    const char *said = LANEWISE(folder, "--fix").errors, *fixed = test_read_file(arena, path);
    uint64_t expected = outputs_of(text);
    if (!expected || outputs_of(fixed) != expected) FAIL("seed %" PRIu64 " differs:\n%s\n%s", seed, text, fixed);
    padded += strstr(said, "Pad the rows") != NULL;
    swizzled += strstr(said, "Swizzle") != NULL;
    with_pointer += !string_equal(text, fixed) && strstr(text, "long long");
    fragile += outputs_of(padded_blindly(arena, text)) != expected;
  }
  CHECK(padded > count / 10);
  CHECK(swizzled > count / 10);
  CHECK(with_pointer > count / 40);
  CHECK(fragile > count / 20);
}
