// test.h: the test harness. Each folder of tests/ that holds C files becomes one program, which runs every TEST in it,
// or those whose names contain its argument. A failed check is printed and the test goes on; REQUIRE ends it.
//
//   TEST(strings_are_copied) { CHECK_STRING(arena_strdup(arena, "a"), "a"); }
#pragma once
#include "grammar/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Test {
  const char *name;
  void (*run)(Arena *arena);
  struct Test *next;
} Test;

void test_register(Test *test);
// That of the running test.
const char *test_name(void);

// The body gets `arena`, which is released after it.
#define TEST(name)                                                                                                     \
  static void name(Arena *arena);                                                                                      \
  __attribute__((constructor)) static void register_##name(void) {                                                     \
    static Test test = {#name, name, NULL};                                                                            \
    test_register(&test);                                                                                              \
  }                                                                                                                    \
  static void name(__attribute__((unused)) Arena *arena)

__attribute__((format(printf, 3, 4))) void test_fail(const char *file, int line, const char *format, ...);
void test_check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected);
void test_check_string(const char *file, int line, const char *what, const char *actual, const char *expected);
void test_check_contains(const char *file, int line, const char *what, const char *text, const char *part, bool wanted);

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define CHECK_INT(actual, expected) test_check_int(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
// Either string may be NULL.
#define CHECK_STRING(actual, expected) test_check_string(__FILE__, __LINE__, #actual, (actual), (expected))
#define CHECK_CONTAINS(text, part) test_check_contains(__FILE__, __LINE__, #text, (text), (part), true)
#define CHECK_LACKS(text, part) test_check_contains(__FILE__, __LINE__, #text, (text), (part), false)
#define REQUIRE(condition)                                                                                             \
  do {                                                                                                                 \
    if (!(condition)) {                                                                                                \
      FAIL("%s is false", #condition);                                                                                 \
      return;                                                                                                          \
    }                                                                                                                  \
  } while (0)

// The absolute path of a file named from the repository's root.
const char *test_path(Arena *arena, const char *relative);
// A file's terminated contents, or NULL.
char *test_read_file(Arena *arena, const char *path);
const char *repeated(Arena *arena, const char *text, uint32_t times);
