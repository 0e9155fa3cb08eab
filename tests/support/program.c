#include "tests/support/program.h"

#include "grammar/base/text.h"
#include "server/base/path.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 120, SIGNALLED = 128 };

const char lanewise_program[] = LANEWISE_PROGRAM;
static char scratch_root[] = P_tmpdir "/lanewise-test-XXXXXX";
static unsigned folders_made;
static cJSON *parsed_trees;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

static void remove_scratch(void) { nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *test_folder(Arena *arena) {
  if (!folders_made++ && (!mkdtemp(scratch_root) || atexit(remove_scratch))) abort();
  const char *folder = arena_printf(arena, "%s/%u", scratch_root, folders_made);
  if (mkdir(folder, 0700) != 0) abort();
  return folder;
}

const char *test_write_bytes(Arena *arena, const char *folder, const char *name, const void *bytes, size_t size) {
  for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
    mkdir(arena_printf(arena, "%s/%.*s", folder, (int)(slash - name), name), 0700);
  const char *path = path_resolve(arena, folder, name);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
  return path;
}

const char *test_write(Arena *arena, const char *folder, const char *name, const char *text) {
  return test_write_bytes(arena, folder, name, text, strlen(text));
}

const char *test_replace(Arena *arena, const char *text, const char *old, const char *replacement) {
  const char *found = strstr(text, old);
  CHECK_CONTAINS(text, old);
  return found ? arena_printf(arena, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)) : text;
}

pid_t program_start(const char *folder, const char *const *arguments, int input, int output, int errors) {
  pid_t process = fork();
  if (process < 0) abort();
  if (process) return process;
  alarm(TIME_LIMIT_SECONDS);
  signal(SIGPIPE, SIG_DFL);
  if (chdir(folder) == 0 && dup2(input, 0) >= 0 && dup2(output, 1) >= 0 && dup2(errors, 2) >= 0)
    execvp(arguments[0], (char *const *)arguments);
  perror(arguments[0]);
  _exit(SIGNALLED - 1);
}

int program_wait(pid_t process) {
  int status = 0;
  if (waitpid(process, &status, 0) < 0) abort();
  return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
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
