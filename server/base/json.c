#include "server/base/json.h"

#include "server/base/file.h"
#include "server/base/utf8.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JSON_FILE_BYTES = 512 << 20 };

// cJSON writes a global error record during each parse.
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

// The code unit of a \uXXXX escape, or -1.
static long escaped_unit(const char *at) {
  if (at[0] != '\\' || at[1] != 'u') return -1;
  for (int i = 2; i < 6; i++) {
    if (!isxdigit((unsigned char)at[i])) return -1;
  }
  return strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

static void replace_unreadable_escapes(char *text) {
  for (char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
    long unit = escaped_unit(at);
    if (unit >= 0xD800 && unit < 0xDC00 && (escaped_unit(at + 6) & ~0x3FFL) == 0xDC00)
      at += 6;
    else if (unit == 0 || (unit >= 0xD800 && unit < 0xE000))
      memcpy(at + 2, (char[]){'F', 'F', 'F', 'D'}, 4);
  }
}

cJSON *json_parse(char *text, size_t length, size_t *error_offset) {
  replace_unreadable_escapes(text);
  const char *end = text;
  pthread_mutex_lock(&parser_lock);
  cJSON *tree = cJSON_ParseWithLengthOpts(text, length + 1, &end, true);
  pthread_mutex_unlock(&parser_lock);
  if (error_offset) *error_offset = (size_t)(end - text);
  return tree;
}

cJSON *json_load(Arena *arena, const char *path, const char **error) {
  Arena *scratch = arena_create();
  Contents contents;
  const char *cause = file_read(scratch, path, MAX_JSON_FILE_BYTES, &contents);
  size_t offset = 0;
  cJSON *tree = cause ? NULL : json_parse(contents.text, contents.size, &offset);
  if (cause) {
    *error = arena_printf(arena, "cannot read %s: %s", path, cause);
  } else if (!tree) {
    const SourceFile *file = source_create(scratch, path, contents.text, (uint32_t)contents.size);
    *error = arena_printf(arena, "%s:%u: this is not valid JSON", path, source_position(file, (uint32_t)offset).line);
  }
  arena_destroy(scratch);
  return tree;
}

cJSON *json_at(const cJSON *object, const char *path) {
  size_t length = strcspn(path, ".");
  for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member; member = member->next) {
    if (strncmp(member->string, path, length) != 0 || member->string[length]) continue;
    return path[length] ? json_at(member, path + length + 1) : member;
  }
  return NULL;
}

const char *json_string_at(const cJSON *object, const char *path) {
  return cJSON_GetStringValue(json_at(object, path));
}

bool json_true_at(const cJSON *object, const char *path) { return cJSON_IsTrue(json_at(object, path)); }

bool json_count_at(const cJSON *object, const char *path, uint32_t *count) {
  double value = cJSON_GetNumberValue(json_at(object, path));
  if (!(value >= 0 && value <= UINT32_MAX) || value != (double)(uint32_t)value) return false;
  *count = (uint32_t)value;
  return true;
}

StringList json_strings_at(Arena *arena, const cJSON *object, const char *path) {
  StringList strings = {0};
  const cJSON *array = json_at(object, path), *item = NULL;
  cJSON_ArrayForEach(item, array) {
    if (cJSON_IsString(item)) VEC_PUSH(arena, strings, arena_strdup(arena, item->valuestring));
  }
  return strings;
}

cJSON *json_string(const char *text) {
  if (!text) return cJSON_CreateNull();
  Arena *scratch = arena_create();
  cJSON *string = cJSON_CreateString(utf8_repair(scratch, text));
  arena_destroy(scratch);
  return string;
}

cJSON *json_strings(StringList list) {
  cJSON *array = cJSON_CreateArray();
  VEC_EACH (item, list) cJSON_AddItemToArray(array, json_string(*item));
  return array;
}

cJSON *json_integer(int64_t value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRId64, value);
  return cJSON_CreateRaw(digits);
}

cJSON *json_set(cJSON *object, const char *key, cJSON *item) {
  cJSON_AddItemToObjectCS(object, key, item);
  return item;
}

void json_set_string(cJSON *object, const char *key, const char *text) { json_set(object, key, json_string(text)); }
void json_set_integer(cJSON *object, const char *key, int64_t value) { json_set(object, key, json_integer(value)); }
cJSON *json_set_object(cJSON *object, const char *key) { return json_set(object, key, cJSON_CreateObject()); }
cJSON *json_set_array(cJSON *object, const char *key) { return json_set(object, key, cJSON_CreateArray()); }

cJSON *json_push_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

void json_write(FILE *stream, cJSON *tree) {
  char *text = cJSON_PrintUnformatted(tree);
  if (!text) abort();
  fputs(text, stream);
  cJSON_free(text);
  cJSON_Delete(tree);
}
