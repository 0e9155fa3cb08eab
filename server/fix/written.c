#include "server/fix/written.h"

#include "grammar/lexer/lexer.h"
#include "server/base/path.h"
#include "server/base/strings.h"

typedef struct {
  WrittenDefinitions definitions;
  OccurrenceList occurrences;
  const WrittenDefinition *macro; // that has it in its body
} Name;

typedef struct {
  Arena *arena;
  Lexer lexer;
  WrittenFile *file;
  VEC(const Branch *) open; // for each #if: the branch that its code is in
  const char *guard;        // what the directive just before tested to be undefined
} Reader;

static const Token edge = {.text = "", .kind = TOKEN_PUNCTUATION, .word = WORD_END};

static Name *name_in(Arena *arena, Map *names, const char *text) {
  if (!map_get(names, map_key(text))) map_put(arena, names, map_key(text), ARENA_NEW(arena, Name));
  return map_get(names, map_key(text));
}

static const WrittenDefinition *add_definition(Reader *reader, WrittenDefinition definition) {
  const WrittenDefinition *added = arena_copy(reader->arena, &definition, 1, sizeof definition);
  VEC_PUSH(reader->arena, name_in(reader->arena, &reader->file->by_name, definition.name->text)->definitions, added);
  return added;
}

static void add_occurrence(Reader *reader, const Token *token, const WrittenDefinition *holder) {
  if (token_is_identifier(token))
    VEC_PUSH(reader->arena, name_in(reader->arena, &reader->file->by_name, token->text)->occurrences,
             (Occurrence){token, holder});
}

static const Branch *current_branch(const Reader *reader) { return reader->open.count ? VEC_LAST(reader->open) : NULL; }

static bool is_among(TokenRange range, const char *text) {
  while (range.first < range.end && range.first->text != text) range.first++;
  return range.first < range.end;
}

static void read_macro(Reader *reader, TokenRange line) {
  const Token *name = line.first;
  if (name->text == reader->guard) VEC_LAST(reader->open) = VEC_LAST(reader->open)->outer;
  WrittenDefinition macro = {DEFINITION_MACRO, name, {name, name}, {name + 1, line.end}, current_branch(reader)};
  if (name[1].word == '(' && name[1].span.begin == name->span.end && token_closer(name + 1)) {
    macro.parameters = (TokenRange){name + 2, token_closer(name + 1)};
    macro.body.first = macro.parameters.end + 1;
  }
  const WrittenDefinition *added = add_definition(reader, macro);
  for (const Token *token = macro.body.first; token < macro.body.end; token++) {
    if (!is_among(macro.parameters, token->text)) add_occurrence(reader, token, added);
  }
}

static void read_inclusion(Reader *reader, TokenRange line) {
  char *name = arena_strdup(reader->arena, tokens_text(reader->arena, line));
  char *first = name + strcspn(name, "\"<");
  first += *first != '\0';
  first[strcspn(first, "\">")] = '\0';
  VEC_PUSH(reader->arena, reader->file->includes,
           (Inclusion){line.first->span, path_name(first), current_branch(reader)});
}

static void open_branch(Reader *reader, Span directive) {
  Branch branch = {current_branch(reader), directive};
  VEC_PUSH(reader->arena, reader->open, arena_copy(reader->arena, &branch, 1, sizeof branch));
}

// `#ifndef NAME` or `#if !defined(NAME)`.
static const char *tested_undefined(const Token *word, const Token *end) {
  if (token_is(word, "ifndef")) return word[1].text;
  bool is_negation = token_is(word, "if") && word[1].word == '!' && word[2].word == WORD_DEFINED;
  return is_negation && end - word == 6 ? word[4].text : NULL;
}

static void read_directive(Reader *reader) {
  TokenList line = {0};
  VEC_PUSH(reader->arena, line, edge);
  reader->lexer.in_directive = true;
  for (Token token; (token = lexer_next(&reader->lexer)).word != WORD_END;) VEC_PUSH(reader->arena, line, token);
  VEC_PUSH(reader->arena, line, edge);
  lexer_skip_line(&reader->lexer);
  const Token *word = line.items + 1, *end = &VEC_LAST(line);
  bool continues = string_starts_with(word->text, "el");
  if ((continues || token_is(word, "endif")) && reader->open.count) reader->open.count--;
  if (continues || string_starts_with(word->text, "if")) open_branch(reader, word->span);
  if (token_is(word, "include")) read_inclusion(reader, (TokenRange){word, end});
  if ((token_is(word, "define") || token_is(word, "undef")) && word[1].kind == TOKEN_NAME)
    read_macro(reader, (TokenRange){word + 1, end});
  reader->guard = tested_undefined(word, end);
}

static void add_token(Reader *reader, Token token) {
  VEC_PUSH(reader->arena, reader->file->tokens, token);
  VEC_PUSH(reader->arena, reader->file->branches, current_branch(reader));
  VEC_PUSH(reader->arena, reader->file->holders, NULL);
  reader->guard = NULL;
}

static void read_tokens(Reader *reader) {
  int depth = 0;
  add_token(reader, edge);
  for (Token token; (token = lexer_next(&reader->lexer)).word != WORD_END;) {
    depth += (token.word == '{') - (token.word == '}');
    if (token.word == '#' && (token.flags & TOKEN_STARTS_LINE))
      read_directive(reader);
    else
      add_token(reader, token);
  }
  add_token(reader, edge);
  reader->file->braces_balance = depth == 0;
}

// The brace after `name(...)`, past qualifiers and a result's type; NULL if this is no function's head.
static const Token *body_after(const Token *closer) {
  const Token *token = closer + 1;
  while (token->word == WORD_CONST || token->word == WORD_NOEXCEPT) token++;
  bool has_result = token->word == WORD_ARROW;
  while (has_result && token->word != '{' && token->word != ';' && token->word != WORD_END) token++;
  return token->word == '{' ? token : NULL;
}

// A template's default argument has no `;` before the function's body.
static TokenRange initializer_of(const Token *name) {
  const Token *end = name + 1;
  while (end->word != WORD_END && end->word != ';' && (end->word != '{' || end[-1].word != ')')) end++;
  return (TokenRange){name + 1, end};
}

static const WrittenDefinition *read_definition(Reader *reader, const Token *name) {
  const Branch *branch = reader->file->branches.items[name - reader->file->tokens.items];
  if (name[1].word == '=' || name[1].word == ':' || name[1].word == '{') {
    TokenRange value = word_is_class_key(name[-1].word) || name[-1].word == WORD_NAMESPACE ? (TokenRange){name, name}
                                                                                           : initializer_of(name);
    add_definition(reader, (WrittenDefinition){DEFINITION_VARIABLE, name, {name, name}, value, branch});
  }
  const Token *closer = name[1].word == '(' ? token_closer(name + 1) : NULL,
              *opener = closer ? body_after(closer) : NULL;
  const Token *end = opener ? token_closer(opener) : NULL;
  if (!end) return NULL;
  return add_definition(reader,
                        (WrittenDefinition){DEFINITION_FUNCTION, name, {name + 2, closer}, {opener + 1, end}, branch});
}

// A typedef's name comes last, and an enumerator's value follows from those before it. `start` is the keyword.
static void read_named_by(Reader *reader, const Token *start, const Token *name) {
  bool is_named = start->word == WORD_TYPEDEF ? name[1].word == ';' || name[1].word == '['
                                              : name[-1].word == '{' || name[-1].word == ',';
  const Branch *branch = reader->file->branches.items[name - reader->file->tokens.items];
  if (is_named)
    add_definition(reader, (WrittenDefinition){DEFINITION_VARIABLE, name, {name, name}, {start, name}, branch});
}

static void read_names(Reader *reader) {
  WrittenFile *file = reader->file;
  const WrittenDefinition *function = NULL;
  const Token *keyword = NULL;
  for (const Token *token = file->tokens.items + 1; token->word != WORD_END; token++) {
    if (function && token > function->body.end) function = NULL;
    if (token->word == WORD_TYPEDEF || token->word == WORD_ENUM || token->word == ';')
      keyword = token->word == ';' ? NULL : token;
    if (!function && keyword && token_is_identifier(token)) read_named_by(reader, keyword, token);
    if (!function && token_is_identifier(token)) function = read_definition(reader, token);
    file->holders.items[token - file->tokens.items] = function;
    if (!function || token != function->name) add_occurrence(reader, token, function);
  }
}

Written *written_create(Arena *arena, Workspace *workspace, const Language *language, StringList paths) {
  Written *written = ARENA_NEW(arena, Written);
  *written = (Written){.arena = arena, .workspace = workspace, .paths = paths};
  symbols_init(&written->symbols, arena);
  written->symbols.has_wgsl_comments = language->arrays == ARRAYS_IN_TYPE;
  return written;
}

const WrittenFile *written_file(Written *written, const SourceFile *file) {
  WrittenFile *known = map_find(&written->files, file->path);
  if (known) return known;
  Reader reader = {.arena = written->arena,
                   .lexer = lexer_open(&written->symbols, file),
                   .file = ARENA_NEW(written->arena, WrittenFile)};
  read_tokens(&reader);
  read_names(&reader);
  map_set(written->arena, &written->files, file->path, reader.file);
  return reader.file;
}

static const Name *name_in_all(Written *written, const char *text) {
  if (map_get(&written->by_name, map_key(text))) return map_get(&written->by_name, map_key(text));
  Name *name = name_in(written->arena, &written->by_name, text);
  VEC_EACH (path, written->paths) {
    const Snapshot *snapshot = workspace_read(written->workspace, *path);
    if (!snapshot || !outline_mentions(snapshot->outline, text)) continue;
    const Name *own = map_get(&written_file(written, &snapshot->source)->by_name, map_key(text));
    if (!own) continue;
    VEC_EACH (definition, own->definitions) VEC_PUSH(written->arena, name->definitions, *definition);
    VEC_EACH (occurrence, own->occurrences) {
      VEC_PUSH(written->arena, name->occurrences, *occurrence);
      if (occurrence->holder && occurrence->holder->style == DEFINITION_MACRO) name->macro = occurrence->holder;
    }
  }
  return name;
}

WrittenDefinitions written_definitions(Written *written, const char *name) {
  return name_in_all(written, name)->definitions;
}
OccurrenceList written_occurrences(Written *written, const char *name) {
  return name_in_all(written, name)->occurrences;
}

const WrittenDefinition *written_macro_naming(Written *written, const char *name) {
  return name_in_all(written, name)->macro;
}

static const Branch *find_inclusion(Written *written, const char *name) {
  const Branch *found = NULL;
  VEC_EACH (path, written->paths) {
    const Snapshot *snapshot = workspace_read(written->workspace, *path);
    if (!snapshot || !outline_includes(snapshot->outline, name)) continue;
    const WrittenFile *includer = written_file(written, &snapshot->source);
    VEC_EACH (inclusion, includer->includes) {
      if (!string_equal(inclusion->name, name)) continue;
      found = inclusion->branch ? inclusion->branch : written_inclusion(written, &snapshot->source);
      if (!found) return NULL;
    }
  }
  return found;
}

const Branch *written_inclusion(Written *written, const SourceFile *file) {
  const Branch **known = map_find(&written->inclusions, file->path);
  if (known) return *known;
  known = ARENA_NEW(written->arena, const Branch *);
  map_set(written->arena, &written->inclusions, file->path, known);
  return *known = find_inclusion(written, path_name(file->path));
}

const Branch *written_branch(Written *written, const Token *token) {
  const WrittenFile *file = written_file(written, token->span.file);
  return file->branches.items[token - file->tokens.items];
}

const WrittenDefinition *written_function(Written *written, const Token *token) {
  const WrittenFile *file = written_file(written, token->span.file);
  return file->holders.items[token - file->tokens.items];
}
