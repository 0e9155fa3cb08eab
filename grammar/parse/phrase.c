#include "grammar/phrase.h"

#include "grammar/limits.h"
#include "grammar/parse/cache.h"
#include "grammar/pieces.h"

#include <string.h>

// One stretch of a file that is parsed alone, after `lead` bytes of wrapping.
typedef struct {
  PhraseReader *reader;
  SourceFile scanned; // the file, in the reader's dialect
  Span span;
  uint32_t lead;
} Part;

static Part part_of(PhraseReader *reader, Span span) {
  Part part = {.reader = reader, .scanned = *span.file, .span = span};
  part.scanned.dialect = reader->dialect;
  return part;
}

static uint32_t file_offset(const Part *part, uint32_t parsed) {
  uint32_t offset = part->span.begin + (parsed > part->lead ? parsed - part->lead : 0);
  return offset < part->span.end ? offset : part->span.end;
}

static Phrase *adopt(const Part *part, const Node *node, const Phrase *parent) {
  Arena *arena = part->reader->arena;
  Span span = {part->span.file, file_offset(part, node->first), file_offset(part, node->end)};
  Phrase *phrase = ARENA_NEW(arena, Phrase);
  *phrase = (Phrase){node->kind, node->field, "", span, node->named, node->broken, .parent = parent};
  if (!node->child)
    phrase->text = node->named ? arena_string(arena, span.file->text + span.begin, span.end - span.begin) : node->kind;
  const Phrase **tail = &phrase->child;
  for (const Node *child = node->child; child; child = child->next) {
    Phrase *adopted = adopt(part, child, phrase);
    *tail = adopted;
    tail = &adopted->next;
  }
  return phrase;
}

// The parser sees no comment, lone CR or byte of a string that may not be UTF-8. Returns the number of pieces.
static uint32_t clean(const Part *part, char *copy) {
  uint32_t begin = part->span.begin, end = part->span.end, count = 0;
  Piece piece = scan_piece(&part->scanned, begin);
  for (; piece.kind && piece.begin < end; piece = scan_piece(&part->scanned, piece.end), count++) {
    bool is_character = part->scanned.dialect == DIALECT_RUST && copy[piece.begin - begin] == '\'';
    if (piece.kind != PIECE_COMMENT && (piece.kind != PIECE_LITERAL || is_character)) continue;
    for (char *at = copy + (piece.begin - begin); at < copy + ((piece.end < end ? piece.end : end) - begin); at++) {
      if (piece.kind == PIECE_COMMENT || (*at & 0x80)) *at = ' ';
    }
  }
  for (char *at = copy; (at = memchr(at, '\r', (size_t)(copy + (end - begin) - at))); at++) {
    if (at[1] != '\n') *at = '\n';
  }
  return count;
}

// NULL if it passes a limit or is cancelled.
static const Node *parse(Part *part, const char *before, const char *after) {
  PhraseReader *reader = part->reader;
  if (reader->cancelled && *reader->cancelled) return NULL;
  Text text = {.arena = arena_create()};
  text_add(&text, before);
  part->lead = (uint32_t)text.length;
  text_append(&text, part->span.file->text + part->span.begin, part->span.end - part->span.begin);
  text_add(&text, after);
  Grammar grammar = reader->dialect == DIALECT_RUST ? GRAMMAR_RUST : GRAMMAR_PYTHON;
  Memo *cache = reader->cache ? reader->cache : reader->shared_trees;
  Tree tree = {0};
  if (clean(part, text.bytes + part->lead) > LIMIT_DECLARATION_TOKENS)
    tree.limit = arena_printf(text.arena, "the limit of %d tokens", LIMIT_DECLARATION_TOKENS);
  else if (!cache || !cached_tree(cache, grammar, &text, reader->cancelled, &tree))
    tree = tree_parse(reader->arena, grammar, &text, reader->cancelled);
  if (tree.limit) {
    Piece first = scan_piece(&part->scanned, part->span.begin);
    Problem problem = {{part->span.file, first.begin, first.end},
                       arena_printf(reader->arena, "this code passes %s", tree.limit)};
    VEC_PUSH(reader->arena, reader->problems, problem);
  }
  arena_destroy(text.arena);
  return tree.root;
}

static Phrase *unread(const Part *part, const Phrase *parent) {
  Phrase phrase = {.kind = "ERROR", .text = "", .span = part->span, .named = true, .broken = true, .parent = parent};
  return arena_copy(part->reader->arena, &phrase, 1, sizeof phrase);
}

typedef VEC(uint32_t) Cuts;

// Before each definition that is not indented, with its decorators.
static void cut_python(Arena *arena, const SourceFile *file, Cuts *cuts) {
  bool is_decorated = false;
  for (Piece piece = scan_piece(file, VEC_LAST(*cuts)); piece.kind; piece = scan_piece(file, piece.end)) {
    if (piece_indentation(file, piece) != 0) continue;
    bool decorates = piece_is(file, piece, "@");
    if (!decorates && !piece_is(file, piece, "def") && !piece_is(file, piece, "class")) continue;
    if (!is_decorated) VEC_PUSH(arena, *cuts, piece.begin);
    is_decorated = decorates;
  }
}

// After each brace alone on its line. While the braces balance, only those that close an item count.
static void cut_rust(Arena *arena, const SourceFile *file, Cuts *cuts) {
  Cuts outermost = {0}, all = {0};
  int depth = 0;
  for (Piece piece = scan_piece(file, VEC_LAST(*cuts)); piece.kind; piece = scan_piece(file, piece.end)) {
    bool closes = piece_is(file, piece, "}");
    depth += piece_is(file, piece, "{") - closes;
    if (!closes || piece_indentation(file, piece) != 0 || !strchr("\r\n", file->text[piece.end])) continue;
    VEC_PUSH(arena, all, piece.end);
    if (!depth) VEC_PUSH(arena, outermost, piece.end);
  }
  Cuts chosen = depth ? all : outermost;
  VEC_EACH (cut, chosen) VEC_PUSH(arena, *cuts, *cut);
}

// Returns the new end of the list of the root's children.
static const Phrase **add_part(Part part, Phrase *root, const Phrase **tail) {
  const Node *parsed = parse(&part, "", "\n");
  root->broken |= !parsed || parsed->broken;
  if (!parsed || node_is(parsed, "ERROR")) {
    Phrase *error = parsed ? adopt(&part, parsed, root) : unread(&part, root);
    *tail = error;
    return &error->next;
  }
  for (const Node *child = parsed->child; child; child = child->next) {
    Phrase *adopted = adopt(&part, child, root);
    *tail = adopted;
    tail = &adopted->next;
  }
  return tail;
}

const Phrase *phrase_read_file(PhraseReader *reader, const SourceFile *file) {
  bool is_rust = reader->dialect == DIALECT_RUST;
  Phrase *root = ARENA_NEW(reader->arena, Phrase);
  *root =
      (Phrase){.kind = is_rust ? "source_file" : "module", .text = "", .span = {file, 0, file->size}, .named = true};
  Part part = part_of(reader, root->span);
  if (file->size > LIMIT_FILE_BYTES) {
    const char *message = arena_printf(reader->arena, "this file passes the limit of %d MB", LIMIT_FILE_BYTES >> 20);
    VEC_PUSH(reader->arena, reader->problems, (Problem){{file, 0, 0}, message});
    return unread(&part, NULL);
  }
  Cuts cuts = {0};
  VEC_PUSH(reader->arena, cuts, file->line_starts.items[0]);
  (is_rust ? cut_rust : cut_python)(reader->arena, &part.scanned, &cuts);
  VEC_PUSH(reader->arena, cuts, file->size);
  const Phrase **tail = &root->child;
  for (uint32_t i = 1; i < cuts.count; i++) {
    part.span = (Span){file, cuts.items[i - 1], cuts.items[i]};
    if (part.span.begin < part.span.end) tail = add_part(part, root, tail);
  }
  return root;
}

const Phrase *phrase_read_statements(PhraseReader *reader, Span text) {
  Part part = part_of(reader, text);
  bool is_rust = reader->dialect == DIALECT_RUST;
  const Node *parsed = parse(&part, is_rust ? "fn f() {" : "", is_rust ? "\n}" : "\n");
  if (parsed && is_rust && !parsed->broken) parsed = node_field(parsed->child, "body");
  return parsed ? adopt(&part, parsed, NULL) : unread(&part, NULL);
}

bool phrase_is(const Phrase *phrase, const char *kind) {
  return phrase && *phrase->kind == *kind && strcmp(phrase->kind, kind) == 0;
}

bool phrase_says(const Phrase *phrase, const char *text) { return phrase && strcmp(phrase->text, text) == 0; }

const Phrase *phrase_field(const Phrase *phrase, const char *field) {
  const Phrase *child = phrase ? phrase->child : NULL;
  while (child && !(child->field && strcmp(child->field, field) == 0)) child = child->next;
  return child;
}

const Phrase *phrase_child(const Phrase *phrase, const char *kind) {
  const Phrase *child = phrase ? phrase->child : NULL;
  while (child && !phrase_is(child, kind)) child = child->next;
  return child;
}

static const Phrase *named_from(const Phrase *phrase) {
  while (phrase && !phrase->named) phrase = phrase->next;
  return phrase;
}

const Phrase *phrase_first(const Phrase *phrase) { return phrase ? named_from(phrase->child) : NULL; }
const Phrase *phrase_next(const Phrase *phrase) { return phrase ? named_from(phrase->next) : NULL; }

uint32_t phrase_count(const Phrase *phrase) {
  uint32_t count = 0;
  PHRASE_EACH (child, phrase) count++;
  return count;
}

Span phrase_error(const Phrase *phrase) {
  if (!phrase) return (Span){0};
  for (const Phrase *child = phrase->child; child && !phrase_is(phrase, "ERROR");) {
    if (child->broken) phrase = child;
    child = child->broken ? child->child : child->next;
  }
  return phrase->span;
}
