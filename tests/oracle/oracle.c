// The C++ front end gives the values that clang does, or says that it cannot tell.
// LANEWISE_SEEDS and LANEWISE_FIRST_SEED choose other programs, and LANEWISE_REFUSALS prints the refused probes too.
#include "grammar/base/text.h"
#include "tests/oracle/generator.h"
#include "tests/oracle/sample.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SEEDS = 60, SEEDS_PER_BATCH = 100 };
// Floors that keep the check from passing by refusing, or by generating what clang rejects.
enum { LEAST_PERCENT_UNDERSTOOD = 97, LEAST_PROBES_PER_SEED = 3 };

typedef struct {
  uint64_t probes, agreed, differed;
} Tally;

static uint64_t setting(const char *name, uint64_t usual) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : usual;
}

// The sample without its other probes.
static const char *excerpt(Arena *arena, const Sample *sample, uint32_t probe) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < sample->lines.count; i++) {
    if (*sample->lines.items[i] && (i == probe || !sample->expected[i]))
      text_printf(&text, "    %s\n", sample->lines.items[i]);
  }
  return text_string(&text);
}

static void compare(const Sample *sample, const char *name, bool may_refuse, SharedTrees *trees, Tally *tally) {
  Arena *arena = arena_create();
  for (uint32_t i = 0; i < sample->lines.count; i++) tally->probes += sample->expected[i] != NULL;
  ReadingList readings = sample_interpret(arena, sample, trees);
  VEC_EACH (reading, readings) {
    const char *expected = sample->expected[reading->line], *text = excerpt(arena, sample, reading->line);
    if (!expected) continue;
    if (!reading->refusal && strcmp(reading->values, expected) != 0) {
      tally->differed++;
      FAIL("%s: clang gives%s, and lanewise%s\n%s", name, expected, reading->values, text);
    } else if (!reading->refusal) {
      tally->agreed++;
    } else if (!may_refuse && !strstr(sample->lines.items[reading->line], "REFUSED")) {
      FAIL("%s: refused, since %s\n%s", name, reading->refusal, text);
    }
  }
  arena_destroy(arena);
}

static void check_batch(const char *theme, uint64_t first, uint64_t count, SharedTrees *trees, Tally *tally) {
  Arena *arena = arena_create();
  Grammar grammar = grammar_read(arena, theme);
  SampleList samples = {0};
  for (uint64_t i = 0; i < count; i++)
    VEC_PUSH(arena, samples, (Sample){.lines = split_text(arena, grammar_generate(arena, &grammar, first + i), "\n")});
  samples_weed(arena, samples);
  samples_run_on_host(arena, samples);
  for (uint64_t i = 0; i < count; i++)
    compare(&samples.items[i], arena_printf(arena, "seed %" PRIu64, first + i), !getenv("LANEWISE_REFUSALS"), trees,
            tally);
  arena_destroy(arena);
}

static void print_tally(const char *name, Tally tally) {
  printf("%s: %" PRIu64 " probes, %" PRIu64 " agree, %" PRIu64 " differ, %" PRIu64 " refused\n", name, tally.probes,
         tally.agreed, tally.differed, tally.probes - tally.agreed - tally.differed);
}

static void check_theme(const char *theme) {
  uint64_t first = setting("LANEWISE_FIRST_SEED", 0), count = setting("LANEWISE_SEEDS", USUAL_SEEDS);
  SharedTrees *trees = shared_trees_create();
  Tally tally = {0};
  for (uint64_t done = 0; done < count; done += SEEDS_PER_BATCH)
    check_batch(theme, first + done, count - done < SEEDS_PER_BATCH ? count - done : SEEDS_PER_BATCH, trees, &tally);
  memo_destroy(trees);
  print_tally(theme, tally);
  CHECK(tally.probes >= count * LEAST_PROBES_PER_SEED);
  CHECK((tally.agreed + tally.differed) * 100 >= tally.probes * LEAST_PERCENT_UNDERSTOOD);
}

TEST(generated_overloads) { check_theme("overloads"); }
TEST(generated_conversions) { check_theme("conversions"); }
TEST(generated_templates) { check_theme("templates"); }
TEST(generated_lookups) { check_theme("lookups"); }
TEST(generated_lifetimes) { check_theme("lifetimes"); }
TEST(generated_expressions) { check_theme("expressions"); }
TEST(generated_layouts) { check_theme("layouts"); }

// Each paragraph of the file is a sample. Only a probe that is written REFUSED may be refused.
static void check_written(Arena *arena, const char *name) {
  const char *path = test_path(arena, arena_printf(arena, "tests/oracle/probes/%s.txt", name));
  StringList paragraphs = split_text(arena, test_read_file(arena, path), "\n\n");
  SampleList samples = {0};
  VEC_EACH (paragraph, paragraphs) VEC_PUSH(arena, samples, (Sample){.lines = split_text(arena, *paragraph, "\n")});
  samples_run_on_host(arena, samples);
  SharedTrees *trees = shared_trees_create();
  Tally tally = {0};
  VEC_EACH (sample, samples) compare(sample, name, false, trees, &tally);
  memo_destroy(trees);
  print_tally(name, tally);
  CHECK(tally.probes >= samples.count);
}

TEST(written_classes) { check_written(arena, "classes"); }
TEST(written_templates) { check_written(arena, "templates"); }
TEST(written_statements) { check_written(arena, "statements"); }
