// Starting clang costs more than a sample does, so all samples share one file, each in a namespace of its own.
#include "grammar/base/text.h"
#include "tests/oracle/generator.h"
#include "tests/oracle/sample.h"
#include "tests/support/program.h"

#include <stdlib.h>

// A line's number in clang's eyes is its sample's index times this, plus its own index, plus this.
enum { LINES_PER_SAMPLE = 1000 };
// Dropping a line may break those that need it. After this many rounds, a sample with an error is dropped whole.
enum { ROUNDS_BY_LINE = 3, MAX_ROUNDS = 6 };

static const char prologue[] = SAMPLE_HEADERS
    "#include <concepts>\n"
    "extern \"C\" int printf(const char *, ...);\n"
    "static void note(long long value) { printf(\" %lld\", value); }\n"
    "static int run_probe(int line, void (*probe)()) { printf(\"%d\", line); probe(); return printf(\"\\n\"); }\n"
    "int main() {}\n"
    "#define DEV\n"
    "#define PROBE_AT(n) static void probe##n(); static int ran##n = run_probe(n, probe##n); static void probe##n()\n"
    "#define PROBE_ON(n) PROBE_AT(n)\n"
    "#define PROBE PROBE_ON(__LINE__)\n"
    "#define REFUSED PROBE\n";

static Outcome compile(Arena *arena, const char *folder, SampleList samples, bool only_checks) {
  Text text = {.arena = arena};
  text_add(&text, prologue);
  VEC_EACH (sample, samples) {
    if (only_checks && sample->is_valid) continue;
    uint32_t i = (uint32_t)(sample - samples.items);
    text_printf(&text, "#undef SAMPLE\n#define SAMPLE sample%u\nnamespace SAMPLE {\n#line %u\n", i,
                (i + 1) * LINES_PER_SAMPLE);
    VEC_EACH (line, sample->lines) text_printf(&text, "%s\n", *line);
    text_add(&text, "}\n");
  }
  test_write(arena, folder, "host.cpp", text_string(&text));
  return program_run(arena, folder, NULL,
                     ARGUMENTS("clang++", "-std=c++20", "-w", "-fwrapv", "-fsigned-char", "-fno-exceptions",
                               "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking",
                               "-ftemplate-backtrace-limit=0", "host.cpp", only_checks ? "-fsyntax-only" : "-ohost"));
}

typedef VEC(uint32_t) NumberList;

// The line of each error. One inside a template is laid on the line that asked for the instance.
static NumberList faulty_lines(Arena *arena, const char *errors) {
  NumberList faulty = {0};
  StringList messages = split_text(arena, errors, "\n");
  VEC_EACH (message, messages) {
    uint32_t line = strncmp(*message, "host.cpp:", 9) == 0 ? (uint32_t)strtoul(*message + 9, NULL, 10) : 0;
    if (strstr(*message, " error: "))
      VEC_PUSH(arena, faulty, line);
    else if (faulty.count && line >= LINES_PER_SAMPLE && strstr(*message, "requested here"))
      VEC_LAST(faulty) = line;
  }
  return faulty;
}

void samples_weed(Arena *arena, SampleList samples) {
  const char *folder = test_folder(arena);
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    NumberList faulty = faulty_lines(arena, compile(arena, folder, samples, true).errors);
    if (!faulty.count) return;
    VEC_EACH (sample, samples) sample->is_valid = true;
    VEC_EACH (number, faulty) {
      if (*number < LINES_PER_SAMPLE) continue;
      Sample *sample = &samples.items[*number / LINES_PER_SAMPLE - 1];
      sample->is_valid = false;
      if (round >= ROUNDS_BY_LINE) sample->lines.count = 0;
      if (*number % LINES_PER_SAMPLE < sample->lines.count) sample->lines.items[*number % LINES_PER_SAMPLE] = "";
    }
  }
}

void samples_run_on_host(Arena *arena, SampleList samples) {
  const char *folder = test_folder(arena);
  VEC_EACH (sample, samples) sample->expected = ARENA_ARRAY(arena, const char *, sample->lines.count + 1);
  Outcome compiled = compile(arena, folder, samples, false);
  if (compiled.status) {
    FAIL("clang++ (packaging/setup --test-tools installs it) failed:\n%.4000s", compiled.errors);
    return;
  }
  Outcome ran = program_run(arena, folder, NULL, ARGUMENTS("./host"));
  CHECK_INT(ran.status, 0);
  StringList results = split_text(arena, ran.output, "\n");
  VEC_EACH (result, results) {
    char *values = NULL;
    unsigned long number = strtoul(*result, &values, 10);
    if (number >= LINES_PER_SAMPLE)
      samples.items[number / LINES_PER_SAMPLE - 1].expected[number % LINES_PER_SAMPLE] = values;
  }
}
