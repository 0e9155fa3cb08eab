#include "grammar/preprocess/preprocessor.h"
#include "grammar/preprocess/toolkit.h"

#include <string.h>

enum { LONGEST_HEADER_NAME = 4096, BINARY_PROBE_BYTES = 1024, MOST_MISSING_HEADERS = 64 };

typedef struct {
  const char *name; // NULL if the directive is malformed
  bool quoted;
} Header;

// Between angle brackets, `linux` and `errno` are parts of a path even where they are macros.
static Header read_header(Preprocessor *self) {
  Token token = expand_next(self);
  Text name = {.arena = self->arena};
  bool quoted = token.kind == TOKEN_STRING;
  if (quoted) {
    text_append(&name, token.text + 1, symbol_of(token.text)->length - 2);
  } else if (token.word == '<') {
    while ((token = expand_next_unexpanded(self)).word != '>' && token.word != WORD_END) text_add(&name, token.text);
  }
  if (!name.length || name.length > LONGEST_HEADER_NAME) return (Header){0};
  for (char *backslash = name.bytes; (backslash = strchr(backslash, '\\'));) *backslash = '/';
  return (Header){name.bytes, quoted};
}

// The first `folder_length` bytes of `folder`, then `name`, without any ".", ".." or doubled slash.
static const char *join_path(Preprocessor *self, const char *folder, size_t folder_length, const char *name) {
  Text *path = &self->spelling;
  path->length = 0;
  text_append(path, folder, name[0] == '/' ? 0 : folder_length);
  while (path->length && path->bytes[path->length - 1] == '/') path->length--;
  while (*(name += strspn(name, "/"))) {
    size_t length = strcspn(name, "/");
    if (length == 2 && strncmp(name, "..", 2) == 0) {
      while (path->length && path->bytes[--path->length] != '/') continue;
    } else if (length != 1 || *name != '.') {
      text_add(path, "/");
      text_append(path, name, length);
    }
    name += length;
  }
  return arena_string(self->arena, path->bytes, path->length);
}

static const SourceFile *read_in(Preprocessor *self, const char *folder, size_t folder_length, const char *name) {
  const FileProvider *files = self->options->files;
  return files->read(files->context, join_path(self, folder, folder_length, name));
}

// `unwanted` is the file that an #include_next must get past.
static const SourceFile *find_header(Preprocessor *self, Header header, const SourceFile *unwanted) {
  const FileProvider *files = self->options->files;
  if (!files || !header.name || header_is_of_toolkit(header.name)) return NULL;
  const char *from = current_file(self)->lexer.file->path, *slash = strrchr(from, '/');
  size_t folder_length = slash ? (size_t)(slash - from) : 0;
  const SourceFile *found = header.quoted ? read_in(self, from, folder_length, header.name) : NULL;
  if (found && found != unwanted) return found;
  if (header_is_standard(header.name)) return NULL;
  VEC_EACH (folder, self->options->include_folders) {
    found = read_in(self, *folder, strlen(*folder), header.name);
    if (found && found != unwanted) return found;
  }
  // Builds commonly put a file's own folder on the path.
  found = header.quoted ? NULL : read_in(self, from, folder_length, header.name);
  if (!found && files->find_by_suffix) {
    const char *suffix = join_path(self, "", 0, header.name);
    found = *suffix ? files->find_by_suffix(files->context, suffix + 1, from) : NULL;
  }
  // A file that includes its own name, and is not found beside itself, wraps a header from elsewhere.
  return found == current_file(self)->lexer.file ? NULL : found;
}

bool include_exists(Preprocessor *self) {
  Header header = read_header(self);
  if (!header.name) return false;
  return header_is_of_toolkit(header.name) || header_is_standard(header.name) || find_header(self, header, NULL);
}

bool include_admit(Preprocessor *self, const SourceFile *file, Span from) {
  if (file != self->unit->files.items[0] && !map_get(&self->seen, map_key(file))) {
    map_put(self->arena, &self->seen, map_key(file), file);
    VEC_PUSH(self->arena, self->unit->files, file);
  }
  const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
  if (file->size > LIMIT_FILE_BYTES)
    preprocessor_problem(self, from, "%s passes the file size limit of %d MiB", name, LIMIT_FILE_BYTES >> 20);
  else if (strncmp(file->text, "\xFF\xFE", 2) == 0 || strncmp(file->text, "\xFE\xFF", 2) == 0)
    preprocessor_problem(self, from, "%s is saved as UTF-16; save it as UTF-8", name);
  else if (memchr(file->text, '\0', file->size < BINARY_PROBE_BYTES ? file->size : BINARY_PROBE_BYTES))
    preprocessor_problem(self, from, "%s holds NUL bytes, so it is binary or UTF-16, and not source text", name);
  else
    return true;
  return false;
}

static bool is_guarded(const Preprocessor *self, const SourceFile *file) {
  const char *guard = map_get(&self->guards, map_key(file));
  return map_get(&self->once, map_key(file)) || (guard && macro_named(self, guard));
}

// With no macro changed since it was opened, a file would do all the same again.
static bool is_cycle(const Preprocessor *self, const SourceFile *file) {
  for (uint32_t i = 0; i < self->file_count; i++) {
    if (self->files[i].lexer.file == file && self->files[i].definitions == self->definitions) return true;
  }
  return false;
}

void include_obey(Preprocessor *self, Lexer *line, Span span, bool next) {
  if (self->file_count == 1 && span.begin < self->prefix_end) return;
  expand_start_line(self, line);
  Header header = read_header(self);
  expand_finish_line(self, span);
  span.end = line->offset;
  const SourceFile *file = find_header(self, header, next ? line->file : NULL);
  bool is_of_project = header.name && !header_is_of_toolkit(header.name) && !header_is_standard(header.name);
  if (!file && is_of_project && !next && self->unit->missing_headers.count < MOST_MISSING_HEADERS)
    string_list_add(self->arena, &self->unit->missing_headers, header.name);
  if (!file && is_of_project && !next && !self->unit->missing_own_header &&
      (header.quoted || header_holds_gpu_code(header.name)))
    self->unit->missing_own_header = header.name;
  if (!file || is_guarded(self, file) || !include_admit(self, file, span)) return;
  if (self->file_count == LIMIT_INCLUDE_DEPTH || is_cycle(self, file)) {
    preprocessor_problem(self, span, "including %s here passes the include depth limit of %d", header.name,
                         LIMIT_INCLUDE_DEPTH);
  } else if (++self->includes > LIMIT_INCLUDES || (self->bytes_read += file->size) > LIMIT_UNIT_BYTES) {
    self->stopped = true;
    preprocessor_problem(self, span, "the file passes the limit of %d inclusions or %d MiB of headers", LIMIT_INCLUDES,
                         LIMIT_UNIT_BYTES >> 20);
  } else {
    OpenFile opened = {lexer_open(self->symbols, file), .definitions = self->definitions,
                       .conditional = current_file(self)->conditional};
    self->files[self->file_count++] = opened;
  }
}
