#include "tests/properties/generator.h"

#include "grammar/base/map.h"
#include "grammar/base/text.h"

typedef struct {
  Arena *arena;
  uint64_t state;
  Text text;
  int loops; // how many are open; their counters are i0, i1, ...
  bool warp_operations;
} Generator;

static int below(Generator *generator, int count) {
  generator->state = hash_mix(generator->state, 1);
  return (int)((generator->state >> 16) % (uint64_t)count);
}

#define PICK(generator, ...)                                                                                           \
  ((const char *[]){__VA_ARGS__})[below((generator), COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *constant(Generator *generator) {
  return PICK(generator, "1", "2", "2", "3", "4", "5", "7", "8", "16", "31", "32", "33");
}

static const char *leaf(Generator *generator) {
  if (generator->loops && below(generator, 3) == 0)
    return arena_printf(generator->arena, "i%d", below(generator, generator->loops));
  return below(generator, 6) ? PICK(generator, "tid", "tid", "gid", "gid", "tx", "ty", "bx", "v", "w", "n")
                             : constant(generator);
}

static const char *expression(Generator *generator, int depth);

static const char *condition(Generator *generator, int depth) {
  const char *left = expression(generator, depth), *right = expression(generator, 0),
             *relation = PICK(generator, "<", "<", "<=", ">", "==", "!=");
  const char *test = arena_printf(generator->arena, below(generator, 4) ? "%s %s %s" : "(unsigned)%s %s (unsigned)%s",
                                  left, relation, right);
  if (!depth || below(generator, 5)) return test;
  const char *joint = PICK(generator, "&&", "||");
  return arena_printf(generator->arena, "(%s) %s (%s)", test, joint, condition(generator, 0));
}

// Every expression is an int, and operands are drawn in a fixed order, whatever the compiler's.
static const char *expression(Generator *generator, int depth) {
  if (depth == 0) return leaf(generator);
  Arena *arena = generator->arena;
  const char *a = expression(generator, depth - 1), *b = expression(generator, below(generator, depth)),
             *c = constant(generator);
  int shift = 1 + below(generator, 5);
  switch (below(generator, 22)) {
  case 0: return arena_printf(arena, "(%s - %s)", a, b);
  case 1: return arena_printf(arena, "(%s / %s)", a, c);
  case 2: return arena_printf(arena, "(%s %% %s)", a, c);
  case 3: return arena_printf(arena, "(int)((unsigned)%s / %su %% 4096u)", a, c);
  case 4: return arena_printf(arena, "(int)((unsigned)%s %% %su)", a, c);
  case 5: return arena_printf(arena, "(%s >> %d)", a, shift);
  case 6: return arena_printf(arena, "(int)((unsigned)%s << %d)", a, shift);
  case 7: return arena_printf(arena, "(%s %s %s)", a, PICK(generator, "&", "|", "^", "& ~"), c);
  case 8: return arena_printf(arena, "(%s %s %s)", a, PICK(generator, "&", "|", "^"), b);
  case 9: return arena_printf(arena, "(%s ? %s : %s)", condition(generator, 0), a, b);
  case 10: return arena_printf(arena, "%s(%s, %s)", PICK(generator, "min", "max"), a, b);
  case 11:
    return arena_printf(arena, "(int)(%s)%s", PICK(generator, "unsigned char", "signed char", "unsigned short"), a);
  case 12: return arena_printf(arena, "(int)((unsigned)%s * 2654435761u >> 24)", a);
  case 13: {
    const char *divisor = PICK(generator, "n", "n", "(n * 2)", "(n * n)");
    return arena_printf(arena, "(%s %s %s)", a, PICK(generator, "/", "%"), divisor);
  }
  case 14: return arena_printf(arena, "(%s * n + %s)", leaf(generator), b);
  case 15:
  case 16: return arena_printf(arena, "(%s * %s)", a, c);
  case 17: return arena_printf(arena, "(%s + %s)", a, b);
  default: return arena_printf(arena, "(%s * %s + %s)", a, c, b);
  }
}

static void statements(Generator *generator, int depth, bool is_uniform);

// The digits of a flat index in another order, some of them spelled wrongly.
static const char *permutation(Generator *generator) {
  const char *low = PICK(generator, "gid % n", "gid % (n * 4) % n", "(gid - gid / n * n)", "gid % (n * 2)");
  const char *middle = PICK(generator, "gid / n % 4", "gid % (n * 4) / n", "(gid - gid % n) / n % 4", "gid / n % 2");
  const char *high = PICK(generator, "gid / n / 4", "gid / (n * 4)", "gid / (n * 4) % n", "gid / (n * 8)");
  return arena_printf(generator->arena, "(%s * n + %s) * 4 + %s", high, low, middle);
}

static void access(Generator *generator) {
  const char *kind = PICK(generator, "STORE", "STORE", "LOAD"), *array = PICK(generator, "a", "b", "s", "s");
  // Random indices nearly always collide, so some are made to be unique, or close to it.
  const char *index = below(generator, 2) ? expression(generator, below(generator, 4)) : NULL;
  if (!index) {
    const char *own = *array == 's' ? "tid" : "gid", *step = constant(generator),
               *rest = expression(generator, below(generator, 2));
    index = below(generator, 2) ? own : arena_printf(generator->arena, "%s * %s + (%s & 3)", own, step, rest);
  }
  if (below(generator, 8) == 0) index = permutation(generator);
  text_printf(&generator->text, "%s(%s, %s);\n", kind, array, index);
}

static void loop(Generator *generator, int depth, bool is_uniform) {
  static const char *const heads[][3] = {{"0", "< 3", "+= 1"},     {"16", "> 0", ">>= 1"},   {"1", "< n", "*= 2"},
                                         {"5", ">= 0", "-= 2"},    {"0", "< n", "+= 16"},    {"0", "!= 4", "+= 1"},
                                         {"n", "> 3", "/= 4"},     {"tid", "< 70", "+= 32"}, {"tid % 4", "< n", "+= 9"},
                                         {"0", "< tx % 3", "+= 1"}};
  int head = below(generator, COUNT_OF(heads)), counter = generator->loops++;
  text_printf(&generator->text, "for (int i%d = %s; i%d %s; i%d %s) {\n", counter, heads[head][0], counter,
              heads[head][1], counter, heads[head][2]);
  bool jumps = below(generator, 4) == 0;
  if (jumps) {
    const char *test = condition(generator, 1);
    text_printf(&generator->text, "if (%s) %s;\n", test, PICK(generator, "break", "continue"));
  }
  statements(generator, depth - 1, is_uniform && head < 7 && !jumps);
  text_add(&generator->text, "}\n");
  generator->loops--;
}

static void assignment(Generator *generator) {
  const char *name = PICK(generator, "v", "w");
  int form = below(generator, 4);
  if (form == 0)
    text_printf(&generator->text, "%s = %s %% 64;\n", name, expression(generator, 2));
  else if (form == 1)
    text_printf(&generator->text, "%s += %s;\n", name, constant(generator));
  else if (form == 2)
    text_printf(&generator->text, "%s ^= %s;\n", name, constant(generator));
  else
    text_printf(&generator->text, "%s = (%s + 1) %% %s;\n", name, name, constant(generator));
}

static void warp_operation(Generator *generator) {
  const char *value = expression(generator, 1), *lane = constant(generator),
             *width = PICK(generator, "32", "32", "16", "8");
  if (below(generator, 4))
    text_printf(&generator->text, "v = __shfl%s_sync(~0u, %s, %s, %s) %% 512;\n",
                PICK(generator, "", "_up", "_down", "_xor"), value, lane, width);
  else
    text_printf(&generator->text, "w = __popc(__ballot_sync(~0u, %s) & ((1u << tid %% 32) - 1));\n",
                condition(generator, 1));
}

static void statements(Generator *generator, int depth, bool is_uniform) {
  for (int count = 1 + below(generator, 3); count > 0; count--) {
    int kind = below(generator, 12);
    if (kind < 2 && depth) {
      loop(generator, depth, is_uniform);
    } else if (kind < 4 && depth) {
      text_printf(&generator->text, "if (%s) {\n", condition(generator, 1));
      statements(generator, depth - 1, false);
      text_add(&generator->text, below(generator, 2) ? "} else {\n" : "}\n{\n");
      statements(generator, depth - 1, false);
      text_add(&generator->text, "}\n");
    } else if (kind == 4) {
      assignment(generator);
    } else if (kind == 5 && is_uniform && generator->warp_operations) {
      warp_operation(generator);
    } else if (kind < 8 && is_uniform) {
      text_add(&generator->text, "SYNC();\n");
    } else {
      access(generator);
    }
  }
}

Specimen specimen_generate(Arena *arena, uint64_t seed, bool warp_operations) {
  static const uint32_t blocks[][2] = {{32, 1}, {64, 1}, {8, 8}, {16, 4}, {1, 32}, {48, 2}};
  Generator generator = {.arena = arena, .state = seed, .text.arena = arena, .warp_operations = warp_operations};
  const uint32_t *block = blocks[below(&generator, COUNT_OF(blocks))];
  Specimen specimen = {.block = {block[0], block[1], 1}, .grid = {1 + (uint32_t)below(&generator, 3), 1, 1}};
  text_printf(&generator.text, "int tid = ty * %u + tx, gid = bx * %u + tid, v = tx, w = 0;\n", block[0],
              block[0] * block[1]);
  statements(&generator, 2, true);
  statements(&generator, 2, true);
  specimen.body = text_string(&generator.text);
  return specimen;
}
