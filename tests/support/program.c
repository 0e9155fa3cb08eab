#include "tests/support/program.h"

#include "grammar/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cJSON *parsed_trees;

const char *test_replace(Arena *arena, const char *text, const char *old, const char *replacement) {
  const char *found = strstr(text, old);
  CHECK_CONTAINS(text, old);
  return found ? arena_printf(arena, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)) : text;
}

Outcome program_run(Arena *arena, const char *folder, const char *input, const char *const *arguments) {
  const char *streams = test_folder(arena), *paths[3];
  int descriptors[3];
  for (int i = 0; i < 3; i++) {
    paths[i] = test_write(arena, streams, arena_printf(arena, "%d", i), i == 0 && input ? input : "");
    descriptors[i] = open(paths[i], O_RDWR | O_CLOEXEC);
  }
  int status = program_wait(program_start(folder, arguments, descriptors[0], descriptors[1], descriptors[2]));
  for (int i = 0; i < 3; i++) close(descriptors[i]);
  Outcome outcome = {status, test_read_file(arena, paths[1]), test_read_file(arena, paths[2])};
  if (status >= SIGNALLED - 1 || strstr(outcome.errors, "Sanitizer") || strstr(outcome.errors, "runtime error:"))
    FAIL("%s ended with status %d:\n%s", arguments[0], status, outcome.errors);
  return outcome;
}

void test_link(Arena *arena, const char *folder, const char *name, const char *target) {
  CHECK_INT(symlink(target, arena_printf(arena, "%s/%s", folder, name)), 0);
}

void test_shell(Arena *arena, const char *folder, const char *command) {
  Outcome outcome = program_run(arena, folder, NULL, ARGUMENTS("sh", "-ec", command));
  if (outcome.status) FAIL("`%s` failed: %s", command, outcome.errors);
}

const cJSON *test_parse_json(char *text) {
  cJSON *tree = json_parse(text, strlen(text), NULL);
  if (!tree) FAIL("this is not JSON: %.500s", text);
  if (!parsed_trees) parsed_trees = cJSON_CreateArray();
  cJSON_AddItemToArray(parsed_trees, tree);
  return tree;
}

const char *test_show_json(Arena *arena, const cJSON *value) {
  if (!value) return "missing";
  if (cJSON_IsString(value)) return value->valuestring;
  Text text = {.arena = arena};
  if (cJSON_IsArray(value)) {
    for (const cJSON *item = value->child; item; item = item->next)
      text_printf(&text, "%s%s", test_show_json(arena, item), item->next ? "," : "");
  } else {
    char *printed = cJSON_PrintUnformatted(value);
    text_add(&text, printed);
    cJSON_free(printed);
  }
  return text_string(&text);
}

const cJSON *test_json_at(const cJSON *tree, const char *path) {
  char copy[256];
  snprintf(copy, sizeof copy, "%s", path);
  for (char *rest = copy; rest && *path;) {
    const char *step = strsep(&rest, ".");
    tree = cJSON_IsArray(tree) ? cJSON_GetArrayItem(tree, (int)strtol(step, NULL, 10)) : json_at(tree, step);
  }
  return tree;
}

const char *test_show_each(Arena *arena, const cJSON *array, const char *path) {
  if (!cJSON_IsArray(array)) return "no array";
  Text text = {.arena = arena};
  for (const cJSON *item = array->child; item; item = item->next)
    text_printf(&text, "%s%s", test_show_json(arena, test_json_at(item, path)), item->next ? "," : "");
  return text_string(&text);
}
