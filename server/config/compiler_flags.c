#include "server/config/compiler_flags.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"

enum { MAX_OPTIONS_FILES = 32, MAX_OPTIONS_BYTES = 1 << 20 };

StringList command_split(Arena *arena, const char *command) {
  StringList words = {0};
  char *out = arena_alloc(arena, strlen(command) + 1, 1);
  for (const char *at = command; *(at += strspn(at, " \t\r\n")); *out++ = '\0') {
    VEC_PUSH(arena, words, out);
    for (const char *quote = NULL; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
      bool escapes = *at == '\\' && at[1] && (!quote || (*quote == '"' && strchr("\"\\$`", at[1])));
      if (escapes)
        *out++ = *++at;
      else if (quote ? *at == *quote : *at == '"' || *at == '\'')
        quote = quote ? NULL : at;
      else
        *out++ = *at;
    }
  }
  return words;
}

typedef struct {
  Arena *arena;
  const char *folder;
  Settings *settings;
  int options_files;
} Reader;

static void read_words(Reader *reader, StringList words);

static void define(Reader *reader, const char *value) { settings_add_define(reader->arena, reader->settings, value); }

static void undefine(Reader *reader, const char *name) {
  StringList kept = {0};
  VEC_EACH (each, reader->settings->defines) {
    if (strcspn(*each, "=(") != strlen(name) || !string_starts_with(*each, name)) VEC_PUSH(reader->arena, kept, *each);
  }
  reader->settings->defines = kept;
}

// A toolkit's own headers are never read: the prelude stands in for them.
static void include(Reader *reader, const char *value) {
  static const char *const toolkit_marks[] = {"cuda_runtime.h", "hip/hip_runtime.h", "cuda/std", "ATen/ATen.h",
                                              "torch/all.h"};
  const char *folder = path_resolve(reader->arena, reader->folder, value);
  for (size_t i = 0; i < COUNT_OF(toolkit_marks); i++) {
    if (file_exists(path_resolve(reader->arena, folder, toolkit_marks[i]))) return;
  }
  VEC_PUSH(reader->arena, reader->settings->include_folders, folder);
}

// Takes "sm_90a", "arch=compute_80,code=sm_80" or "gfx90a:xnack-". Of several targets, the last known one counts.
static void architecture(Reader *reader, const char *value) {
  const char *amd = strstr(value, "gfx"), *digits = value + strcspn(value, "0123456789");
  const char *name = amd ? arena_string(reader->arena, amd, strcspn(amd, ":,;"))
                         : arena_printf(reader->arena, "sm_%.*s", (int)strspn(digits, "0123456789"), digits);
  if (target_find(name)) reader->settings->target = target_find(name);
}

static void language(Reader *reader, const char *value) {
  const char *name = string_equal(value, "cu") ? "cuda" : string_equal(value, "cl") ? "opencl" : value;
  settings_set_language(reader->arena, reader->settings, name);
}

static void options_file(Reader *reader, const char *value) {
  if (reader->options_files++ >= MAX_OPTIONS_FILES) return;
  Contents contents;
  if (!file_read(reader->arena, path_resolve(reader->arena, reader->folder, value), MAX_OPTIONS_BYTES, &contents))
    read_words(reader, command_split(reader->arena, contents.text));
}

typedef struct {
  const char *name;
  void (*read)(Reader *reader, const char *value); // NULL for a value that must not be taken for a flag
  bool nvcc_list;                                  // nvcc takes several values, with commas between
} Flag;

static const Flag flags[] = {
    {"-D", define, true},
    {"--define-macro", define, true},
    {"-U", undefine, true},
    {"--undefine-macro", undefine, true},
    {"-I", include, true},
    {"--include-path", include, true},
    {"-iquote", include, false},
    {"-arch", architecture, false},
    {"--gpu-architecture", architecture, false},
    {"-gencode", architecture, false},
    {"--generate-code", architecture, false},
    {"--cuda-gpu-arch", architecture, false},
    {"--offload-arch", architecture, false},
    {"--amdgpu-target", architecture, false},
    {"-x", language, false},
    {"--options-file", options_file, true},
    {"-optf", options_file, true},
    {"@", options_file, false},
    {"-Xptxas", NULL, false},
    {"-Xlinker", NULL, false},
    {"-o", NULL, false},
};

// A comma between brackets or quotes separates nothing, so a value that has any is taken whole.
static void read_value(Reader *reader, const Flag *flag, const char *value) {
  bool splits = flag->nvcc_list && !strpbrk(value, "(\"{<");
  for (char *rest = arena_strdup(reader->arena, value); rest;) flag->read(reader, strsep(&rest, splits ? "," : ""));
}

static void read_words(Reader *reader, StringList words) {
  for (uint32_t i = 0; i < words.count; i++) {
    const Flag *flag = flags, *end = flags + COUNT_OF(flags);
    while (flag < end && !string_starts_with(words.items[i], flag->name)) flag++;
    if (flag == end) continue;
    const char *value = words.items[i] + strlen(flag->name);
    if (!*value && i + 1 < words.count) value = words.items[++i];
    if (flag->read && *value) read_value(reader, flag, value + (*value == '='));
  }
}

void compiler_flags_read(Arena *arena, StringList words, const char *folder, Settings *settings) {
  read_words(&(Reader){arena, folder, settings, 0}, words);
}
