// The front end, the flattener and the interpreter together make the same accesses as the host's C compiler does.
#include "grammar/base/text.h"
#include "tests/properties/trace.h"
#include "tests/support/program.h"

#include <inttypes.h>
#include <stdlib.h>

enum { N = 37 };

// A sum over the accesses, since the order of threads differs. The host's side has the same formula.
static uint64_t checksum(Trace trace) {
  uint64_t sum = 0;
  VEC_EACH (step, trace) {
    uint64_t mixed = ((uint64_t)(step->event.offset / 4) * 1000003 + step->line) * 1000003 +
                     (uint64_t)step->block * 1024 + step->event.thread;
    sum += mixed * mixed * mixed;
  }
  return sum;
}

static const char host_prologue[] =
    "#include <stdio.h>\nstatic unsigned long long sum;\n"
    "static void note(long long index, int line, int who) {\n"
    "  unsigned long long mixed = ((unsigned long long)index * 1000003 + line) * 1000003 + who; sum += mixed * mixed * "
    "mixed; }\n"
    "static int min(int a, int b) { return a < b ? a : b; }\nstatic int max(int a, int b) { return a > b ? a : b; }\n"
    "#define STORE(array, index) note(index, __LINE__, bx * 1024 + tid)\n#define LOAD STORE\n#define SYNC()\nint "
    "main(void) {\n";

TEST(the_interpreter_agrees_with_host_c) {
  Text program = {.arena = arena};
  uint64_t count = seed_count(200), nonempty = 0;
  text_add(&program, host_prologue);
  for (uint64_t seed = 0; seed < count; seed++) {
    Specimen specimen = specimen_generate(arena, seed, false);
    text_printf(&program,
                "for (int n = %d, bx = 0; bx < %u; bx++) for (int ty = 0; ty < %u; ty++) for (int tx = 0; tx < %u; "
                "tx++) {\n#line %d\n%s}\nprintf(\"%%llu\\n\", sum); sum = 0;\n",
                N, specimen.grid[0], specimen.block[1], specimen.block[0], FIRST_LINE, specimen.body);
  }
  text_add(&program, "}\n");
  const char *folder = test_folder(arena);
  test_write(arena, folder, "host.c", text_string(&program));
  CHECK_INT(program_run(arena, folder, NULL, ARGUMENTS("cc", "-w", "host.c", "-o", "host")).status, 0);
  const char *output = program_run(arena, folder, NULL, ARGUMENTS("./host")).output;
  for (uint64_t seed = 0; seed < count; seed++) {
    Arena *scratch = arena_create();
    Specimen specimen = specimen_generate(scratch, seed, false);
    const Kernel *kernel = specimen_flatten(scratch, &specimen);
    char *end = NULL;
    uint64_t expected = strtoull(output, &end, 10);
    if (end == output || !kernel || kernel_first_opaque(kernel) ||
        checksum(kernel_trace(scratch, kernel, &specimen, N)) != expected)
      FAIL("seed %" PRIu64 " differs:\n%s", seed, specimen.body);
    nonempty += expected != 0;
    output = end;
    arena_destroy(scratch);
  }
  CHECK(nonempty > count / 2);
}
