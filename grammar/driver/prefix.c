#include "grammar/driver/prefix.h"

#include "grammar/base/text.h"
#include "grammar/preprocess/preprocess.h"

#include "grammar/scan/shapes.h"

#include <string.h>

// What the preprocessor asked the FileProvider.
typedef struct {
  const char *path; // or its suffix
  bool is_suffix;
  const char *from; // NULL for the root
  uint64_t answer;
} Question;

typedef struct {
  Arena *arena;
  Arena *preprocessing; // holds the preprocessor and the unit, and goes back to `image` for each new root
  ArenaImage image;
  Preprocessor *preprocessor;
  Reading reading;
  DeclarationList declarations;
  MeaningList preprocessed, declared;
  VEC(Question) questions;
  uint64_t sections; // what the root needed of the prelude
} Content;

struct Prefix {
  Arena *own;
  Content *content; // may be NULL
  uint32_t version;
};

Prefix *prefix_create(void) {
  Arena *own = arena_create();
  return arena_copy(own, &(Prefix){.own = own}, 1, sizeof(Prefix));
}

static void clear(Prefix *prefix) {
  if (!prefix->content) return;
  arena_destroy(prefix->content->preprocessing);
  arena_destroy(prefix->content->arena);
  prefix->content = NULL;
}

void prefix_destroy(Prefix *prefix) {
  clear(prefix);
  arena_destroy(prefix->own);
}

size_t prefix_size(const Prefix *prefix) {
  return prefix->content ? arena_size(prefix->content->arena) + arena_size(prefix->content->preprocessing) : 0;
}

typedef struct {
  Text lines;
  uint32_t end; // in the root
} Includes;

// The length of a header's name with its quotes or angle brackets; 0 if `text` starts with anything else.
static size_t header_length(const char *text) {
  if (*text != '"' && *text != '<') return 0;
  size_t length = 1 + strcspn(text + 1, "\">\\\r\n");
  return text[length] == (*text == '<' ? '>' : '"') ? length + 1 : 0;
}

static Includes leading_includes(Arena *arena, const SourceFile *root) {
  Includes includes = {.lines.arena = arena};
  Symbols symbols;
  symbols_init(&symbols, arena);
  for (Lexer lexer = lexer_open(&symbols, root); lexer_next(&lexer).word == '#'; lexer_skip_line(&lexer)) {
    lexer.in_directive = true;
    const char *name = lexer_next(&lexer).text;
    if (name && !strcmp(name, "pragma") && lexer_peek(&lexer) == 'o') continue;
    size_t length =
        name && !strcmp(name, "include") && lexer_peek(&lexer) ? header_length(root->text + lexer.offset) : 0;
    if (!length) break;
    text_add(&includes.lines, "#include ");
    text_append(&includes.lines, root->text + lexer.offset, length);
    text_add(&includes.lines, "\n");
    includes.end = lexer.offset += (uint32_t)length;
  }
  return includes;
}

// Tokens point to a file and its text, so an equal file elsewhere in memory will not do.
static uint64_t identity(const SourceFile *file) {
  return file ? hash_string(hash_mix(hash_mix(file->hash, map_key(file)), map_key(file->text)), file->path) : 0;
}

uint64_t prefix_key(const SourceFile *root, const UnitOptions *options) {
  Arena *scratch = arena_create();
  Includes includes = leading_includes(scratch, root);
  const char *slash = strrchr(root->path, '/');
  uint64_t key = hash_bytes(options->is_host_pass, root->path, slash ? (size_t)(slash - root->path) : 0);
  key = hash_strings(hash_strings(hash_string(key, text_string(&includes.lines)), options->defines),
                     options->include_folders);
  VEC_EACH (file, options->leading_files) key = hash_mix(key, identity(*file));
  arena_destroy(scratch);
  return key;
}

static const SourceFile *ask(const FileProvider *files, const Question *question, const SourceFile *root) {
  if (!question->is_suffix) return files->read(files->context, question->path);
  return files->find_by_suffix(files->context, question->path, question->from ? question->from : root->path);
}

typedef struct {
  Content *content;
  const FileProvider *files;
  const SourceFile *root;
  Map asked; // paths
  bool has_read_root;
} Recorder;

static const SourceFile *record(Recorder *recorder, Question question) {
  Arena *arena = recorder->content->arena;
  const SourceFile *file = ask(recorder->files, &question, recorder->root);
  recorder->has_read_root |= file == recorder->root;
  if (!question.is_suffix && map_find(&recorder->asked, question.path)) return file;
  question.path = arena_strdup(arena, question.path);
  question.answer = identity(file);
  if (!question.is_suffix) map_set(arena, &recorder->asked, question.path, recorder);
  VEC_PUSH(arena, recorder->content->questions, question);
  return file;
}

static const SourceFile *record_read(void *context, const char *path) {
  return record(context, (Question){.path = path});
}

static const SourceFile *record_search(void *context, const char *suffix, const char *from) {
  Recorder *recorder = context;
  from = strcmp(from, recorder->root->path) == 0 ? NULL : arena_strdup(recorder->content->arena, from);
  return record(recorder, (Question){.path = suffix, .is_suffix = true, .from = from});
}

static bool has_same_answers(const Content *content, const SourceFile *root, const FileProvider *files) {
  VEC_EACH (question, content->questions) {
    const SourceFile *file = ask(files, question, root);
    if (file == root || identity(file) != question->answer) return false;
  }
  return true;
}

// Whether what follows these tokens is cut into the same declarations without them.
static bool ends_between_declarations(const TokenBuffer *tokens) {
  int depth = 0;
  for (uint32_t i = 0; i < tokens->count; i++) {
    uint32_t word = tokens->items[i].word;
    if (word == WORD_PACK) return false;
    depth += (word == '{' || word == '(') - (word == '}' || word == ')');
  }
  return !tokens->count || (!depth && word_among(VEC_LAST(*tokens).word, ";}"));
}

static bool is_cancelled(const UnitOptions *options) { return options->cancelled && *options->cancelled; }

// Stops at the end of the leading #includes. False if the rest cannot be read apart from them.
static bool preprocess_includes(Content *content, const SourceFile *root, const UnitOptions *options, Includes includes,
                                TokenBuffer *prelude, TokenBuffer *tokens) {
  Arena *arena = content->arena;
  Recorder recorder = {content, options->files, root, .has_read_root = false};
  FileProvider files = {&recorder, record_read,
                        .find_by_suffix = options->files && options->files->find_by_suffix ? record_search : NULL};
  UnitOptions recorded = *options;
  recorded.files = options->files ? &files : NULL;
  Reading reading = reading_start(arena, content->preprocessing, root, options->syntax);
  content->reading = reading;
  content->preprocessor =
      preprocess_start(content->preprocessing, reading.unit, reading.symbols, &recorded, prelude, tokens);
  const char *text = arena_strdup(arena, text_string(&includes.lines));
  preprocess_prefix(content->preprocessor, source_create(arena, root->path, text, (uint32_t)strlen(text)), tokens);
  return !recorder.has_read_root && !reading.unit->problems.count && ends_between_declarations(tokens);
}

// The prelude's declarations come first, and only the whole root shows which of them there are.
static bool fill(Prefix *prefix, const SourceFile *root, const UnitOptions *options, Includes includes,
                 TokenBuffer *own) {
  clear(prefix);
  Arena *arena = arena_create();
  Content *content = prefix->content = ARENA_NEW(arena, Content);
  *content = (Content){.arena = arena, .preprocessing = arena_create()};
  prefix->version++;
  TokenBuffer prelude = {0}, included = {0};
  bool is_apart = preprocess_includes(content, root, options, includes, &prelude, &included);
  Reading *reading = &content->reading;
  if (is_apart) {
    content->image = arena_save(content->preprocessing, arena);
    content->preprocessed = symbols_save(reading->symbols, MEANING_PREPROCESSED);
    content->sections = preprocess_root(content->preprocessor, options, includes.end, own);
    preprocess_finish(content->preprocessor, &prelude);
  }
  if (!is_apart || is_cancelled(options)) {
    token_buffer_release(&prelude);
    token_buffer_release(&included);
    clear(prefix);
    return false;
  }
  reading->is_in_prefix = true;
  scan_declarations(reading, &prelude, SOURCE_PRELUDE);
  scan_declarations(reading, &included, SOURCE_CPP);
  reading->is_in_prefix = false;
  content->declarations = reading->unit->declarations;
  content->declared = symbols_save(reading->symbols, MEANING_DECLARED);
  return true;
}

static bool resume(Content *content, const SourceFile *root, const UnitOptions *options, Includes includes,
                   TokenBuffer *own) {
  if (!has_same_answers(content, root, options->files)) return false;
  arena_restore(content->preprocessing, content->image);
  symbols_restore(content->reading.symbols, content->preprocessed, content->declared);
  content->reading.unit->files.items[0] = root;
  content->reading.symbols->arena = content->preprocessing;
  return preprocess_root(content->preprocessor, options, includes.end, own) == content->sections;
}

bool prefix_read(Arena *arena, const SourceFile *root, const UnitOptions *options, Reading *reading) {
  Prefix *prefix = options->prefix;
  Includes includes = leading_includes(arena, root);
  TokenBuffer own = {0};
  bool is_read = prefix->content && resume(prefix->content, root, options, includes, &own);
  // What a cancelled run needs of the prelude says nothing against the prefix.
  if (!is_read && !is_cancelled(options)) {
    own.count = 0;
    is_read = fill(prefix, root, options, includes, &own);
  }
  if (is_read) {
    *reading = prefix->content->reading;
    reading->symbols->arena = arena;
    reading->namespaces.by_name = map_copy(arena, reading->namespaces.by_name);
    reading->unit->prefix_version = prefix->version;
    reading->unit->declarations = prefix->content->declarations;
    VEC_DETACH(arena, reading->unit->declarations);
    scan_declarations(reading, &own, SOURCE_CPP);
  }
  token_buffer_release(&own);
  return is_read;
}
