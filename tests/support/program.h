// program.h: running programs as a user would, and reading what they print.
#pragma once
#include "server/base/json.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

// `text` with the first `old` replaced; the test fails if there is none.
const char *test_replace(Arena *arena, const char *text, const char *old, const char *replacement);

typedef struct {
  int status;
  char *output, *errors;
} Outcome;

// `input` may be NULL. A crash or a sanitizer's report fails the test.
Outcome program_run(Arena *arena, const char *folder, const char *input, const char *const *arguments);

#define LANEWISE(folder, ...) program_run(arena, (folder), NULL, ARGUMENTS(lanewise_program, __VA_ARGS__))

// A symbolic link, in a folder that exists.
void test_link(Arena *arena, const char *folder, const char *name, const char *target);
// Runs a command of the shell, which must succeed.
void test_shell(Arena *arena, const char *folder, const char *command);

// The tree lasts until the tests end. It is NULL, and the test fails, if the text is not JSON.
const cJSON *test_parse_json(char *text);
// A value as tests spell it: a string bare, an array's items joined by commas, NULL as "missing".
const char *test_show_json(Arena *arena, const cJSON *value);
// What a dotted path leads to, where a number picks from an array: "findings.0.rule".
const cJSON *test_json_at(const cJSON *tree, const char *path);
#define CHECK_JSON(tree, path, expected) CHECK_STRING(test_show_json(arena, test_json_at((tree), (path))), (expected))
// That value of each item of an array, joined by commas.
const char *test_show_each(Arena *arena, const cJSON *array, const char *path);
#define CHECK_EACH(array, path, expected) CHECK_STRING(test_show_each(arena, (array), (path)), (expected))

// The kernels of `lanewise --facts`, and the findings of `lanewise --check`, as JSON arrays.
#define KERNELS(folder, ...)                                                                                           \
  json_at(test_parse_json(LANEWISE(folder, "--facts", "--format=json", __VA_ARGS__).output), "kernels")
#define FINDINGS(folder, ...)                                                                                          \
  json_at(test_parse_json(LANEWISE(folder, "--check", "--format=json", __VA_ARGS__).output), "findings")
