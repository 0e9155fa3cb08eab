#include "tests/oracle/generator.h"

#include "grammar/base/text.h"
#include "tests/support/test.h"

#include <stdlib.h>

// From here down, a rule takes its first way, so that every expansion ends.
enum { MAX_FREE_DEPTH = 8 };

StringList split_text(Arena *arena, const char *text, const char *separator) {
  StringList parts = {0};
  for (const char *end = NULL; (end = strstr(text, separator)); text = end + strlen(separator))
    VEC_PUSH(arena, parts, arena_string(arena, text, (size_t)(end - text)));
  VEC_PUSH(arena, parts, text);
  return parts;
}

static void read_rules(Arena *arena, Grammar *grammar, const char *name) {
  const char *path = test_path(arena, arena_printf(arena, "tests/oracle/grammars/%s.txt", name));
  StringList lines = split_text(arena, test_read_file(arena, path), "\n"), *rule = NULL;
  VEC_EACH (line, lines) {
    if (**line == ' ' && rule)
      VEC_PUSH(arena, *rule, *line + strspn(*line, " "));
    else if (**line && **line != '#')
      map_set(arena, &grammar->rules, arena_string(arena, *line, strcspn(*line, ":")),
              rule = ARENA_NEW(arena, StringList));
  }
}

Grammar grammar_read(Arena *arena, const char *theme) {
  Grammar grammar = {0};
  read_rules(arena, &grammar, "common");
  read_rules(arena, &grammar, theme);
  return grammar;
}

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  uint64_t state;
  uint32_t numbers;
  Map remembered; // the text of each $$name
} Generator;

static uint32_t random_below(Generator *self, uint32_t bound) {
  self->state = hash_mix(self->state, 1);
  return (uint32_t)(self->state >> 16) % bound;
}

static void expand(Generator *self, const char *pattern, uint32_t depth, Text *text);

static void expand_rule(Generator *self, const char *name, uint32_t depth, Text *text) {
  const StringList *ways = map_find(&self->grammar->rules, name);
  if (ways)
    expand(self, ways->items[depth < MAX_FREE_DEPTH ? random_below(self, ways->count) : 0], depth + 1, text);
  else
    FAIL("there is no rule `%s`", name);
}

static const char *remembered_text(Generator *self, const char *name) {
  if (!map_find(&self->remembered, name)) {
    Text text = {.arena = self->arena};
    expand_rule(self, name, MAX_FREE_DEPTH / 2, &text);
    map_set(self->arena, &self->remembered, name, text_string(&text));
  }
  return map_find(&self->remembered, name);
}

// `at` is just past a dollar sign. Returns where the pattern goes on.
static const char *expand_reference(Generator *self, const char *at, uint32_t depth, Text *text) {
  if (*at == '#') {
    text_printf(text, "%u", ++self->numbers);
    return at + 1;
  }
  bool is_remembered = *at == '$';
  at += is_remembered;
  const char *name = arena_string(self->arena, at, strspn(at, "abcdefghijklmnopqrstuvwxyz_"));
  at += strlen(name);
  uint32_t count = 1;
  if (at[0] == '{' && at[1] >= '0' && at[1] <= '9') {
    char *end = NULL;
    uint32_t least = (uint32_t)strtoul(at + 1, &end, 10), most = (uint32_t)strtoul(end + 1, &end, 10);
    count = least + random_below(self, most - least + 1);
    at = end + 1;
  }
  for (uint32_t i = 0; i < count; i++) {
    if (is_remembered)
      text_add(text, remembered_text(self, name));
    else
      expand_rule(self, name, depth, text);
  }
  return at;
}

static void expand(Generator *self, const char *pattern, uint32_t depth, Text *text) {
  for (const char *at = pattern; *at;) {
    if (*at == '$') {
      at = expand_reference(self, at + 1, depth, text);
    } else if (*at == '`') {
      size_t length = strcspn(at + 1, "`");
      StringList ways = split_text(self->arena, arena_string(self->arena, at + 1, length), "|");
      expand(self, ways.items[random_below(self, ways.count)], depth, text);
      at += length + 2;
    } else if (at[0] == '\\' && at[1] == 'n') {
      text_add(text, "\n");
      at += 2;
    } else {
      text_append(text, at++, 1);
    }
  }
}

const char *grammar_generate(Arena *arena, const Grammar *grammar, uint64_t seed) {
  Generator generator = {.arena = arena, .grammar = grammar, .state = hash_mix(seed, 0)};
  Text text = {.arena = arena};
  expand_rule(&generator, "program", 0, &text);
  return text_string(&text);
}
