#include "server/config/compiler_flags.h"

#include "grammar/preprocess/toolkit.h"
#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/platform/system.h"

enum { MAX_NESTED_LISTS = 256, MAX_OPTIONS_BYTES = 1 << 20 };

// Whether a backslash before `byte` only protects it. On Windows, most stand between the parts of a path.
static bool is_escaped(char byte, const char *quote) {
  if (IS_WINDOWS) return byte == '"';
  return !quote || (*quote == '"' && strchr("\"\\$`", byte));
}

StringList command_split(Arena *arena, const char *command) {
  StringList words = {0};
  char *out = arena_alloc(arena, strlen(command) + 1, 1);
  for (const char *at = command; *(at += strspn(at, " \t\r\n")); *out++ = '\0') {
    VEC_PUSH(arena, words, out);
    for (const char *quote = NULL; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
      if (*at == '\\' && at[1] && is_escaped(at[1], quote))
        *out++ = *++at;
      else if (quote ? *at == *quote : *at == '"' || (*at == '\'' && !IS_WINDOWS))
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
  Relocation relocation;
  bool is_nvcc;
  int nested_lists;
  StringList system_folders, forced_names;
  CompilerFlags flags;
} Reader;

static void read_words(Reader *reader, StringList words);

static const char *locate(const Reader *reader, const char *written) {
  Arena *arena = reader->arena;
  const char *path = path_resolve(arena, reader->folder, written), *from = reader->relocation.from;
  if (!path_is_within(path, from)) return path;
  const char *moved = path_resolve(arena, reader->relocation.to, path_relative(arena, from, path));
  return file_exists(moved) || !file_exists(path) ? moved : path;
}

static void ignore(Reader *reader, const char *what, const char *why) {
  string_list_add(reader->arena, &reader->flags.ignored, arena_printf(reader->arena, "%s, since %s", what, why));
}

static void define(Reader *reader, const char *value) {
  settings_add_define(reader->arena, &reader->flags.settings, value);
}

static void undefine(Reader *reader, const char *name) {
  StringList kept = {0};
  VEC_EACH (each, reader->flags.settings.defines) {
    if (strcspn(*each, "=(") != strlen(name) || !string_starts_with(*each, name)) VEC_PUSH(reader->arena, kept, *each);
  }
  reader->flags.settings.defines = kept;
}

// A toolkit's own headers are never read: the prelude stands in for them.
static void add_folder(Reader *reader, StringList *folders, const char *value) {
  static const char *const toolkit_marks[] = {"cuda_runtime.h", "hip/hip_runtime.h", "cuda/std", "ATen/ATen.h",
                                              "torch/all.h",    "Python.h",          "stdio.h"};
  const char *folder = locate(reader, value);
  for (size_t i = 0; i < COUNT_OF(toolkit_marks); i++) {
    if (file_exists(path_resolve(reader->arena, folder, toolkit_marks[i]))) return;
  }
  VEC_PUSH(reader->arena, *folders, folder);
}

static void include(Reader *reader, const char *value) {
  add_folder(reader, &reader->flags.settings.include_folders, value);
}

static void include_last(Reader *reader, const char *value) { add_folder(reader, &reader->system_folders, value); }
static void force(Reader *reader, const char *value) { VEC_PUSH(reader->arena, reader->forced_names, value); }

// The compiler looks in its working folder, and then in the include folders, which may come later on the line.
static void find_forced(Reader *reader, const char *name) {
  Arena *arena = reader->arena;
  Settings *settings = &reader->flags.settings;
  if (header_is_of_toolkit(name)) return;
  const char *path = locate(reader, name);
  VEC_PUSH(arena, reader->flags.files, path);
  VEC_EACH (folder, settings->include_folders) path = file_exists(path) ? path : path_resolve(arena, *folder, name);
  if (file_exists(path))
    VEC_PUSH(arena, settings->forced_includes, path);
  else if (!header_is_standard(name))
    ignore(reader, arena_printf(arena, "-include %s", name), "there is no such file");
}

static void add_target(Reader *reader, const char *name) {
  Arena *arena = reader->arena;
  const Target *target = target_find(name);
  if (target)
    VEC_PUSH(arena, reader->flags.targets, target);
  else if (string_is_one_of(name, (const char *const[]){"native", "all", "all-major", NULL}))
    reader->flags.vague_target = name;
  else if (string_starts_with(name, "sm_") || string_starts_with(name, "compute_") || string_starts_with(name, "gfx"))
    string_list_add(arena, &reader->flags.unknown_targets, name);
}

// Takes "sm_90a" or "gfx90a:xnack-,gfx942". Of "arch=compute_80,code=sm_86", the first decides what is compiled.
static void architecture(Reader *reader, const char *value) {
  const char *virtual = strstr(value, "arch=");
  char *rest = arena_strdup(reader->arena, virtual ? virtual + strlen("arch=") : value);
  do add_target(reader, strsep(&rest, ",;"));
  while (rest && !virtual);
}

static void language(Reader *reader, const char *value) {
  const char *name = string_equal(value, "cu") ? "cuda" : string_equal(value, "cl") ? "opencl" : value;
  settings_set_language(reader->arena, &reader->flags.settings, name);
}

// Flags that are read for another compiler, or from a file, may hold more such flags.
static void read_nested(Reader *reader, StringList words, bool is_nvcc) {
  bool was_nvcc = reader->is_nvcc;
  reader->is_nvcc = is_nvcc;
  read_words(reader, words);
  reader->is_nvcc = was_nvcc;
}

static void options_file(Reader *reader, const char *value) {
  const char *path = locate(reader, value);
  uint32_t known = reader->flags.files.count;
  string_list_add(reader->arena, &reader->flags.files, path);
  if (reader->flags.files.count == known || ++reader->nested_lists > MAX_NESTED_LISTS) return;
  Contents contents;
  const char *cause = file_read(reader->arena, path, MAX_OPTIONS_BYTES, &contents);
  if (cause)
    ignore(reader, arena_printf(reader->arena, "the options in %s", value),
           arena_printf(reader->arena, "it cannot be read (%s)", cause));
  else
    read_nested(reader, command_split(reader->arena, without_byte_order_mark(contents.text)), reader->is_nvcc);
}

// A comma after a backslash, or between brackets or quotes, separates nothing.
static StringList split_at_commas(Arena *arena, const char *value) {
  StringList parts = {0};
  char *out = arena_alloc(arena, strlen(value) + 1, 1);
  VEC_PUSH(arena, parts, out);
  bool quoted = false;
  for (int depth = 0; *value; value++) {
    quoted ^= *value == '"';
    depth += !quoted * ((strchr("({", *value) != NULL) - (strchr(")}", *value) != NULL));
    if (*value == '\\' && value[1] == ',')
      *out++ = *++value;
    else if (*value == ',' && !quoted && depth <= 0 && !strchr(VEC_LAST(parts), '<'))
      VEC_PUSH(arena, parts, ++out);
    else
      *out++ = *value;
  }
  return parts;
}

// nvcc has its host's compiler preprocess the device's code too, so these count for kernels.
static void pass_on(Reader *reader, const char *value) {
  if (++reader->nested_lists > MAX_NESTED_LISTS) return;
  StringList parts = split_at_commas(reader->arena, value), words = {0};
  VEC_EACH (part, parts) string_list_extend(reader->arena, &words, command_split(reader->arena, *part));
  read_nested(reader, words, false);
}

typedef struct {
  const char *name;                                // a longer one stands before its prefix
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
    {"--include-directory", include, false},
    {"-iquote", include, false},
    {"-isystem", include_last, true},
    {"--system-include", include_last, true},
    {"-idirafter", include_last, false},
    {"-include-pch", NULL, false},
    {"-include", force, true},
    {"--include", force, false},
    {"--pre-include", force, true},
    {"-imacros", force, false},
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
    {"-Xcompiler", pass_on, false},
    {"--compiler-options", pass_on, false},
    {"-Wp,", pass_on, false},
    {"-Xptxas", NULL, false},
    {"-Xlinker", NULL, false},
    {"-Xarch_host", NULL, false},
    {"-o", NULL, false},
};

static void read_value(Reader *reader, const Flag *flag, const char *value) {
  StringList parts =
      flag->nvcc_list && reader->is_nvcc ? split_at_commas(reader->arena, value) : (StringList){&value, 1, 1};
  VEC_EACH (part, parts) flag->read(reader, *part);
}

// `-Xclang -include -Xclang pch.h` is `-include pch.h`.
static const char *next_value(StringList words, uint32_t *at) {
  static const char *const wrappers[] = {"-Xclang", "-Xpreprocessor", "-Xarch_device", NULL};
  if (*at + 1 < words.count && string_is_one_of(words.items[*at + 1], wrappers)) ++*at;
  return *at + 1 < words.count ? words.items[++*at] : "";
}

static void read_words(Reader *reader, StringList words) {
  for (uint32_t i = 0; i < words.count; i++) {
    const Flag *flag = flags, *end = flags + COUNT_OF(flags);
    while (flag < end && !string_starts_with(words.items[i], flag->name)) flag++;
    if (flag == end) continue;
    const char *value = words.items[i] + strlen(flag->name);
    if (!*value) value = next_value(words, &i);
    if (flag->read && *value) read_value(reader, flag, value + (*value == '='));
  }
}

// A launcher such as ccache may stand before it.
static bool runs_nvcc(StringList words) {
  for (uint32_t i = 0; i < words.count && words.items[i][0] != '-'; i++) {
    if (strstr(path_name(words.items[i]), "nvcc")) return true;
  }
  return false;
}

CompilerFlags compiler_flags_read(Arena *arena, StringList words, const char *folder, Relocation relocation) {
  Reader reader = {.arena = arena, .folder = folder, .relocation = relocation, .is_nvcc = runs_nvcc(words)};
  read_words(&reader, words);
  if (reader.nested_lists > MAX_NESTED_LISTS) ignore(&reader, "some options", "there are too many lists of them");
  string_list_extend(arena, &reader.flags.settings.include_folders, reader.system_folders);
  VEC_EACH (name, reader.forced_names) find_forced(&reader, *name);
  return reader.flags;
}
