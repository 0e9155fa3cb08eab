// `macro_rules!`: matches a use against the rules, and writes the result out as a file of its own, which remembers
// where each token came from. There is no hygiene and no backtracking. `[< a b >]` joins names, as `paste!` does.
#include "analysis/lower/cubecl/crate.h"

#include "grammar/pieces.h"

enum { MOST_REPETITION_DEPTH = 3, MOST_STEPS = 2000000, MOST_EXPANDED_BYTES = 4 << 20 };

typedef struct {
  const SourceFile *file;
  VEC(Piece) pieces;
} Tokens;

typedef struct {
  uint32_t begin, end;
} Range;

// Which trip of each repetition around it a fragment belongs to.
typedef struct {
  uint32_t trips[MOST_REPETITION_DEPTH], depth;
} Trip;

typedef struct {
  Piece name;
  Trip trip;
  Range input;
  bool is_expression;
} Fragment;

typedef struct {
  uint32_t offset;  // in the expansion
  Span in_rule;     // the token, or the `$name` that it replaces
  Span in_argument; // if it replaces one
} Origin;

typedef VEC(Origin) Expansion;

typedef struct {
  Arena *arena;
  Tokens pattern, input, body;
  VEC(Fragment) fragments;
  Text text;
  Expansion *origins;
  uint32_t steps;
  bool is_pasting;
} Rewrite;

static Tokens tokens_inside(Arena *arena, const Phrase *brackets) {
  Tokens tokens = {.file = brackets->span.file};
  Piece piece = scan_piece(tokens.file, brackets->span.begin + 1);
  for (; piece.kind && piece.end < brackets->span.end; piece = scan_piece(tokens.file, piece.end)) {
    if (piece.kind != PIECE_COMMENT) VEC_PUSH(arena, tokens.pieces, piece);
  }
  return tokens;
}

static bool is_mark_among(const Tokens *tokens, uint32_t at, const char *marks) {
  return at < tokens->pieces.count && tokens->pieces.items[at].kind == PIECE_MARK &&
         strchr(marks, tokens->file->text[tokens->pieces.items[at].begin]);
}

static bool spell_alike(const SourceFile *file, Piece a, const SourceFile *other, Piece b) {
  return a.end - a.begin == b.end - b.begin &&
         memcmp(file->text + a.begin, other->text + b.begin, a.end - a.begin) == 0;
}

// Past one token, or past a pair of brackets.
static uint32_t past_tree(const Tokens *tokens, uint32_t at) {
  int depth = 0;
  do {
    depth += is_mark_among(tokens, at, "([{") - is_mark_among(tokens, at, ")]}");
    at++;
  } while (depth > 0 && at < tokens->pieces.count);
  return at;
}

// What follows an expression or a type in a rule is a comma, a semicolon or `=>`.
static uint32_t past_fragment(const Tokens *input, uint32_t at, bool is_type) {
  for (int angles = 0; at < input->pieces.count && !is_mark_among(input, at, ")]};"); at = past_tree(input, at)) {
    if (is_mark_among(input, at, "=") && is_mark_among(input, at + 1, ">")) break;
    if (is_mark_among(input, at, ",") && !angles) break;
    if (is_mark_among(input, at, "<") && (is_type || angles || (at && is_mark_among(input, at - 1, ":")))) angles++;
    if (is_mark_among(input, at, ">") && angles) angles--;
  }
  return at;
}

static bool match_fragment(Rewrite *rewrite, uint32_t dollar, Trip trip, uint32_t *at) {
  const Tokens *pattern = &rewrite->pattern, *input = &rewrite->input;
  Piece kind = pattern->pieces.items[dollar + 3];
  bool is_name = piece_is(pattern->file, kind, "ident"), is_expression = piece_is(pattern->file, kind, "expr");
  if (*at >= input->pieces.count || is_mark_among(input, *at, ")]}")) return false;
  if (is_name && input->pieces.items[*at].kind != PIECE_NAME) return false;
  bool is_tree = is_name || piece_is(pattern->file, kind, "tt") || piece_is(pattern->file, kind, "block");
  Range range = {*at, is_tree ? past_tree(input, *at) : past_fragment(input, *at, !is_expression)};
  VEC_PUSH(rewrite->arena, rewrite->fragments,
           (Fragment){pattern->pieces.items[dollar + 1], trip, range, is_expression});
  *at = range.end;
  return range.begin < range.end;
}

// `$( inside ) separator *`
typedef struct {
  Range inside, separator;
} Repetition;

static Repetition repetition_at(const Tokens *tokens, uint32_t dollar) {
  uint32_t after = past_tree(tokens, dollar + 1), end = after;
  while (end < tokens->pieces.count && !is_mark_among(tokens, end, "*+?")) end++;
  return (Repetition){{dollar + 2, after - 1}, {after, end}};
}

static bool match(Rewrite *rewrite, Range rule, Trip trip, uint32_t *at);

static void match_repetition(Rewrite *rewrite, Repetition repetition, Trip trip, uint32_t *at) {
  for (trip.depth++;; trip.trips[trip.depth - 1]++) {
    uint32_t next = *at, known = rewrite->fragments.count;
    bool separated = !trip.trips[trip.depth - 1] || match(rewrite, repetition.separator, trip, &next);
    if (!separated || !match(rewrite, repetition.inside, trip, &next) || next == *at) {
      rewrite->fragments.count = known;
      return;
    }
    *at = next;
  }
}

static bool match(Rewrite *rewrite, Range rule, Trip trip, uint32_t *at) {
  const Tokens *pattern = &rewrite->pattern, *input = &rewrite->input;
  for (uint32_t i = rule.begin; i < rule.end; i++) {
    if (++rewrite->steps > MOST_STEPS) return false;
    if (is_mark_among(pattern, i, "$") && is_mark_among(pattern, i + 1, "(")) {
      Repetition repetition = repetition_at(pattern, i);
      if (trip.depth == MOST_REPETITION_DEPTH) return false;
      match_repetition(rewrite, repetition, trip, at);
      i = repetition.separator.end;
    } else if (is_mark_among(pattern, i, "$") && i + 3 < rule.end) {
      if (!match_fragment(rewrite, i, trip, at)) return false;
      i += 3;
    } else if (*at >= input->pieces.count ||
               !spell_alike(pattern->file, pattern->pieces.items[i], input->file, input->pieces.items[(*at)++])) {
      return false;
    }
  }
  return true;
}

// The fragment that the `$name` at `dollar` stands for on this trip, or the first that lies deeper.
static const Fragment *fragment_at(Rewrite *rewrite, uint32_t dollar, Trip trip) {
  if (!is_mark_among(&rewrite->body, dollar, "$") || dollar + 1 >= rewrite->body.pieces.count) return NULL;
  VEC_EACH (fragment, rewrite->fragments) {
    uint32_t depth = fragment->trip.depth < trip.depth ? fragment->trip.depth : trip.depth;
    if (++rewrite->steps > MOST_STEPS) break;
    if (memcmp(fragment->trip.trips, trip.trips, depth * sizeof *trip.trips) == 0 &&
        spell_alike(rewrite->pattern.file, fragment->name, rewrite->body.file, rewrite->body.pieces.items[dollar + 1]))
      return fragment;
  }
  return NULL;
}

static Span span_of(const Tokens *tokens, Range range) {
  return (Span){tokens->file, tokens->pieces.items[range.begin].begin, tokens->pieces.items[range.end - 1].end};
}

// Tokens that touched still do, since a mark is only one byte of an operator.
static void write_token(Rewrite *rewrite, const Tokens *tokens, uint32_t at, Origin origin) {
  Piece piece = tokens->pieces.items[at];
  if (!rewrite->is_pasting && (!at || tokens->pieces.items[at - 1].end != piece.begin)) text_add(&rewrite->text, " ");
  origin.offset = (uint32_t)rewrite->text.length;
  VEC_PUSH(rewrite->arena, *rewrite->origins, origin);
  text_append(&rewrite->text, tokens->file->text + piece.begin, piece.end - piece.begin);
  rewrite->steps += piece.end - piece.begin;
}

static void write_fragment(Rewrite *rewrite, const Fragment *fragment, Span in_rule) {
  bool is_grouped = fragment->is_expression && fragment->input.end - fragment->input.begin > 1;
  VEC_PUSH(rewrite->arena, *rewrite->origins, (Origin){.offset = (uint32_t)rewrite->text.length, .in_rule = in_rule});
  if (!rewrite->is_pasting) text_add(&rewrite->text, is_grouped ? "(" : " ");
  for (uint32_t at = fragment->input.begin; at < fragment->input.end; at++)
    write_token(rewrite, &rewrite->input, at, (Origin){0, in_rule, span_of(&rewrite->input, (Range){at, at + 1})});
  if (is_grouped) text_add(&rewrite->text, ")");
}

static bool has_trip(Rewrite *rewrite, Range inside, Trip trip) {
  for (uint32_t at = inside.begin; at < inside.end; at++) {
    const Fragment *fragment = fragment_at(rewrite, at, trip);
    if (fragment && fragment->trip.depth >= trip.depth) return true;
  }
  return false;
}

static void write_range(Rewrite *rewrite, Range range, Trip trip);

static void write_repetition(Rewrite *rewrite, Repetition repetition, Trip trip) {
  for (trip.depth++; has_trip(rewrite, repetition.inside, trip); trip.trips[trip.depth - 1]++) {
    text_add(&rewrite->text, " ");
    if (trip.trips[trip.depth - 1]) write_range(rewrite, repetition.separator, trip);
    write_range(rewrite, repetition.inside, trip);
  }
}

static void write_range(Rewrite *rewrite, Range range, Trip trip) {
  const Tokens *body = &rewrite->body;
  for (uint32_t at = range.begin; at < range.end && ++rewrite->steps < MOST_STEPS; at++) {
    const Fragment *fragment = fragment_at(rewrite, at, trip);
    if (fragment) {
      write_fragment(rewrite, fragment, span_of(body, (Range){at, at + 2}));
      at++;
    } else if (is_mark_among(body, at, "$") && is_mark_among(body, at + 1, "(") && trip.depth < MOST_REPETITION_DEPTH) {
      Repetition repetition = repetition_at(body, at);
      write_repetition(rewrite, repetition, trip);
      at = repetition.separator.end;
    } else if (is_mark_among(body, at, rewrite->is_pasting ? ">" : "[") &&
               is_mark_among(body, at + 1, rewrite->is_pasting ? "]" : "<")) {
      text_add(&rewrite->text, " ");
      rewrite->is_pasting = !rewrite->is_pasting;
      at++;
    } else if (!is_mark_among(body, at, "$")) {
      write_token(rewrite, body, at, (Origin){.in_rule = span_of(body, (Range){at, at + 1})});
    }
  }
}

static const Phrase *read_back(Crate *crate, const Rewrite *rewrite) {
  if (rewrite->steps >= MOST_STEPS || !rewrite->origins->count) return NULL;
  uint32_t size = (uint32_t)rewrite->text.length;
  SourceFile *file = source_create(crate->arena, rewrite->input.file->path, text_string(&rewrite->text), size);
  file->built_in = rewrite->input.file->built_in;
  map_put(crate->arena, &crate->expansions, map_key(file), rewrite->origins);
  crate->expanded_bytes += size;
  return phrase_read_statements(&crate->reader, (Span){file, 0, size});
}

static Rewrite rewrite_of(Crate *crate, const Phrase *arguments) {
  return (Rewrite){.arena = crate->arena,
                   .input = tokens_inside(crate->arena, arguments),
                   .text.arena = crate->arena,
                   .origins = ARENA_NEW(crate->arena, Expansion)};
}

static const Phrase *remember(Crate *crate, const Phrase *invocation, const Phrase *result) {
  if (!result) return NULL;
  map_put(crate->arena, &crate->invocations, map_key(phrase_child(invocation, "token_tree")), result);
  map_put(crate->arena, &crate->invocations, map_key(result), invocation);
  return result;
}

const Phrase *macro_wrap(Crate *crate, const Phrase *invocation, const char *before, const char *comma,
                         const char *after) {
  const Phrase *arguments = phrase_child(invocation, "token_tree");
  const Phrase *known = arguments ? map_get(&crate->invocations, map_key(arguments)) : NULL;
  if (known || !arguments) return known;
  Rewrite rewrite = rewrite_of(crate, arguments);
  const Tokens *input = &rewrite.input;
  uint32_t first_comma = past_fragment(input, 0, false), end = input->pieces.count;
  end -= end && is_mark_among(input, end - 1, ",");
  VEC_PUSH(crate->arena, *rewrite.origins, (Origin){.in_rule = invocation->span});
  text_add(&rewrite.text, before);
  for (uint32_t at = 0; at < end; at++) {
    if (at == first_comma && is_mark_among(input, at, ","))
      text_add(&rewrite.text, comma);
    else
      write_token(&rewrite, input, at, (Origin){.in_rule = span_of(input, (Range){at, at + 1})});
  }
  text_add(&rewrite.text, after);
  return remember(crate, invocation, read_back(crate, &rewrite));
}

static const Phrase *apply_first_rule(Crate *crate, const Phrase *arguments, const Phrase *definition) {
  Rewrite rewrite = rewrite_of(crate, arguments);
  const Phrase *result = NULL;
  PHRASE_EACH (rule, definition) {
    const Phrase *left = phrase_field(rule, "left"), *right = phrase_field(rule, "right");
    uint32_t at = 0;
    if (!left || !right) continue;
    rewrite.pattern = tokens_inside(crate->arena, left);
    rewrite.fragments.count = 0;
    if (!match(&rewrite, (Range){0, rewrite.pattern.pieces.count}, (Trip){0}, &at) || at < rewrite.input.pieces.count)
      continue;
    rewrite.body = tokens_inside(crate->arena, right);
    write_range(&rewrite, (Range){0, rewrite.body.pieces.count}, (Trip){0});
    result = read_back(crate, &rewrite);
    break;
  }
  crate->expanded_bytes += rewrite.steps / 16;
  return result;
}

const Phrase *macro_expand(Crate *crate, const Phrase *invocation, const Phrase *definition) {
  const Phrase *arguments = phrase_child(invocation, "token_tree");
  const Phrase *result = arguments ? map_get(&crate->invocations, map_key(arguments)) : NULL;
  if (result || !arguments || crate->expanded_bytes > MOST_EXPANDED_BYTES) return result;
  result = apply_first_rule(crate, arguments, definition);
  if (crate->expanded_bytes > MOST_EXPANDED_BYTES)
    VEC_PUSH(
        crate->arena, crate->program->problems,
        (Problem){crate_span(crate, invocation->span), "macros from here on pass the limit of 4 MB of expansions"});
  return remember(crate, invocation, result);
}

static const Origin *origin_at(const Expansion *origins, uint32_t offset) {
  uint32_t low = 0, high = origins->count;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(origins->items[middle].offset <= offset ? &low : &high) = middle;
  }
  return &origins->items[low];
}

// What lies within one argument keeps its place there. Anything else is where the rule has it.
Span crate_span(const Crate *crate, Span span) {
  for (const Expansion *origins; (origins = map_get(&crate->expansions, map_key(span.file)));) {
    const Origin *first = origin_at(origins, span.begin),
                 *last = origin_at(origins, span.end - (span.end > span.begin));
    bool is_argument = first->in_argument.file && last->in_argument.file && span_equals(first->in_rule, last->in_rule);
    Span from = is_argument ? first->in_argument : first->in_rule, to = is_argument ? last->in_argument : last->in_rule;
    span = (Span){from.file, from.begin, to.end > from.end ? to.end : from.end};
  }
  return span;
}
