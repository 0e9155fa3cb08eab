// json.h: cJSON, made safe for our use.
// Threads: any; each tree belongs to one thread at a time.
#pragma once
#include "grammar/base/vec.h"

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdio.h>

// NULL unless all of the terminated `text` is one value; *error_offset, if given, then says where it went wrong.
// Escapes that a C string cannot hold, NUL and lone surrogates, are overwritten in `text` and read as U+FFFD.
cJSON *json_parse(char *text, size_t length, size_t *error_offset);
// NULL with a line in *error that names the file and the cause.
cJSON *json_load(Arena *arena, const char *path, const char **error);

// The member at a dotted path such as "textDocument.uri"; NULL if any step is missing.
cJSON *json_at(const cJSON *object, const char *path);
// NULL if it is missing or no string.
const char *json_string_at(const cJSON *object, const char *path);
bool json_true_at(const cJSON *object, const char *path);
// False if it is missing, or no whole number from 0 to UINT32_MAX.
bool json_count_at(const cJSON *object, const char *path, uint32_t *count);
// The strings of an array, copied.
StringList json_strings_at(Arena *arena, const cJSON *object, const char *path);

// Always valid UTF-8; null for NULL.
cJSON *json_string(const char *text);
cJSON *json_strings(StringList list);
// Exact at any size.
cJSON *json_integer(int64_t value);
// Adds `item` under a `key` that outlives the object, and returns the item.
cJSON *json_set(cJSON *object, const char *key, cJSON *item);
void json_set_string(cJSON *object, const char *key, const char *text);
void json_set_integer(cJSON *object, const char *key, int64_t value);
cJSON *json_set_object(cJSON *object, const char *key);
cJSON *json_set_array(cJSON *object, const char *key);
cJSON *json_push_object(cJSON *array);

// Writes the tree on one line, and deletes it.
void json_write(FILE *stream, cJSON *tree);
