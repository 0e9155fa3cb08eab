#include "grammar/scan/cut.h"

#include "grammar/scan/shapes.h"

#include <string.h>

Cutter cutter_create(Arena *scratch, const Token *tokens, uint32_t count) {
  Cutter cutter = {tokens, count, ARENA_ARRAY(scratch, uint32_t, count), true};
  VEC(uint32_t) open = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (tokens[i].word == '{') VEC_PUSH(scratch, open, i);
    if (tokens[i].word != '}') continue;
    if (open.count)
      cutter.partners[open.items[--open.count]] = i;
    else
      cutter.balanced = false;
  }
  cutter.balanced &= open.count == 0;
  return cutter;
}

// Of the line that holds the token.
static uint32_t indentation(const Token *token) {
  if (!token->span.file) return 0;
  const SourceFile *file = token->span.file;
  return (uint32_t)strspn(file->text + file->line_starts.items[span_start(token->span).line - 1], " \t");
}

static bool starts_line_within(const Token *token, uint32_t margin) {
  return token->flags & TOKEN_STARTS_LINE && indentation(token) > margin;
}

static bool may_start_declaration(const Token *token) {
  return word_starts_declaration(token->word) || token->flags & TOKEN_AFTER_SPACE_QUALIFIER;
}

// The end of a body by its layout: at a `}` that lines up with the declaration, or before the next declaration.
static uint32_t body_end_by_layout(const Cutter *self, uint32_t first, uint32_t open) {
  const Token *tokens = self->tokens;
  uint32_t margin = indentation(&tokens[first]);
  bool indented = false;
  for (uint32_t at = open + 1; at < self->count; at++) {
    const Token *token = &tokens[at];
    bool within = starts_line_within(token, margin);
    bool goes_on = token->word == '}' && (within || starts_line_within(token + 1, margin));
    if (at == self->partners[open] && !goes_on) return at + 1;
    indented |= within;
    if (within || !(token->flags & TOKEN_STARTS_LINE)) continue;
    if (token->flags & TOKEN_AFTER_KERNEL || (indented && may_start_declaration(token))) return at;
    if (token->word == '}' && indented && !goes_on && token[1].word != WORD_ELSE) return at + 1;
  }
  return self->count;
}

static uint32_t body_end(const Cutter *self, uint32_t first, uint32_t open) {
  return self->balanced ? self->partners[open] + 1 : body_end_by_layout(self, first, open);
}

// What has been seen of a declaration, outside its braces.
typedef struct {
  uint32_t depth; // of parentheses and square brackets
  bool has_parameters, has_initializer, has_member_initializers, has_class, has_braces;
} Progress;

// A line that starts a new declaration where this one cannot go on: its `;` or its `)` has not been typed yet.
static bool is_interrupted(const Token *token, const Progress *progress) {
  if (!(token->flags & TOKEN_STARTS_LINE)) return false;
  if (token->word == WORD_NAMESPACE) return token[-1].word != WORD_USING;
  if (token->word == WORD_TEMPLATE && token[1].word == '<') return true;
  bool under_way = progress->depth || progress->has_parameters || progress->has_initializer || progress->has_braces;
  return under_way && token->flags & TOKEN_AFTER_KERNEL;
}

static bool opens_function_body(const Token *tokens, uint32_t open, const Progress *progress) {
  // In `void f(int a, {`, the parameters are half-typed; in `f(a, {1, 2})`, no line is a statement.
  if (progress->depth)
    return !progress->has_initializer && !word_among(tokens[open - 1].word, "=(>") &&
           tokens[open + 1].flags & TOKEN_STARTS_LINE && tokens[open + 1].kind == TOKEN_NAME;
  if (!progress->has_parameters || progress->has_initializer) return false;
  if (progress->has_member_initializers)
    return word_among(tokens[open - 1].word, ")}") || tokens[open - 1].word == WORD_ELLIPSIS;
  return !shape_opens_class(tokens, open);
}

static uint32_t advance(const Token *tokens, uint32_t at, Progress *progress) {
  uint32_t word = tokens[at].word;
  if (word == WORD_OPERATOR && !word_opens(tokens[at + 1].word) && tokens[at + 1].word != WORD_END) return at + 2;
  if (word == WORD_REQUIRES && progress->has_parameters && !progress->depth) return shape_constraint_end(tokens, at);
  if (word == '<' && !progress->depth && !progress->has_initializer) {
    Angles angles = shape_angles(tokens, at);
    if (angles.end) return angles.end;
  }
  if (word == '(' || word == '[') progress->depth++;
  if ((word == ')' || word == ']') && progress->depth) progress->depth--;
  if (progress->depth) return at + 1;
  progress->has_parameters |= word == ')';
  progress->has_initializer |= word == '=';
  progress->has_member_initializers |= word == ':' && progress->has_parameters && !progress->has_class;
  progress->has_class |= word_is_class_key(word);
  return at + 1;
}

Cut cutter_cut(const Cutter *self, uint32_t first) {
  const Token *tokens = self->tokens;
  Progress progress = {0};
  Cut cut = {shape_template_heads_end(tokens, first), false};
  for (uint32_t start = cut.end; cut.end < self->count;) {
    const Token *token = &tokens[cut.end];
    if (cut.end > first && (token->word == '}' || (cut.end > start && is_interrupted(token, &progress)))) break;
    if (token->word == ';') return (Cut){cut.end + 1, cut.has_body};
    if (token->word != '{') {
      cut.end = advance(tokens, cut.end, &progress);
      continue;
    }
    bool is_function = cut.end == first || opens_function_body(tokens, cut.end, &progress);
    cut.has_body |= is_function || shape_opens_class(tokens, cut.end);
    progress.has_braces = true;
    cut.end = body_end(self, first, cut.end);
    if (is_function ? tokens[cut.end].word != WORD_CATCH : tokens[cut.end - 1].word != '}') break;
  }
  return cut;
}
