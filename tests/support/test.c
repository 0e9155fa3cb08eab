#include "tests/support/test.h"

#include "grammar/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Test *first_test, **last_test = &first_test;
static const Test *running_test;
static unsigned failed_checks;

const char *test_name(void) { return running_test->name; }

void test_register(Test *test) {
  *last_test = test;
  last_test = &test->next;
}

void test_fail(const char *file, int line, const char *format, ...) {
  Text message = {.arena = arena_create()};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&message, format, arguments);
  va_end(arguments);
  printf("%s:%d: %s\n", file, line, text_string(&message));
  arena_destroy(message.arena);
  failed_checks++;
}

static const char *or_null(const char *text) { return text ? text : "(null)"; }

void test_check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected) {
  if (actual != expected) test_fail(file, line, "%s is %" PRId64 ", expected %" PRId64, what, actual, expected);
}

void test_check_string(const char *file, int line, const char *what, const char *actual, const char *expected) {
  if (actual && expected ? strcmp(actual, expected) == 0 : actual == expected) return;
  test_fail(file, line, "%s\n  is:       %s\n  expected: %s", what, or_null(actual), or_null(expected));
}

void test_check_contains(const char *file, int line, const char *what, const char *text, const char *part,
                         bool wanted) {
  if (text && (strstr(text, part) != NULL) == wanted) return;
  test_fail(file, line, "%s should %s \"%s\", and is:\n%s", what, wanted ? "contain" : "lack", part, or_null(text));
}

const char *test_path(Arena *arena, const char *relative) { return arena_printf(arena, SOURCE_ROOT "/%s", relative); }

char *test_read_file(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  Text text = {.arena = arena};
  char buffer[4096];
  size_t length = 0;
  do {
    length = fread(buffer, 1, sizeof buffer, file);
    text_append(&text, buffer, length);
  } while (length == sizeof buffer);
  fclose(file);
  return text.bytes;
}

const char *repeated(Arena *arena, const char *text, uint32_t times) {
  Text result = {.arena = arena};
  for (uint32_t i = 0; i < times; i++) text_add(&result, text);
  return text_string(&result);
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  unsigned ran = 0, failed = 0;
  for (const Test *test = first_test; test; test = test->next) {
    if (argc > 1 && !strstr(test->name, argv[1])) continue;
    if (is_one_of(test->name, getenv("TEST_SKIP"))) continue;
    unsigned before = failed_checks;
    Arena *arena = arena_create();
    running_test = test;
    test->run(arena);
    arena_destroy(arena);
    ran++;
    failed += failed_checks > before;
    if (failed_checks > before) printf("FAILED %s\n", test->name);
  }
  printf("%u of %u tests passed\n", ran - failed, ran);
  return failed || !ran;
}
