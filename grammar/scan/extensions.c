#include "grammar/scan/extensions.h"

#include "grammar/scan/shapes.h"

#include <string.h>

typedef enum {
  DROP,
  DROP_WITH_ARGUMENTS,
  DROP_AFTER_POINTER,
  RESPELL,             // as the Word `value`
  KEEP,                // as the AttributeKind `value`
  KEEP_WITH_ARGUMENTS, // the same
  READ_LIST,           // of attributes, in `value` pairs of parentheses
} Action;

enum { CUDA = 1, OPENCL = 2, BOTH = CUDA | OPENCL };

typedef struct {
  const char *spellings; // separated by spaces
  int languages;
  Action action;
  uint32_t value;
} Extension;

static const Extension extensions[] = {
    {"__global__", CUDA, KEEP, ATTRIBUTE_KERNEL},
    {"__device__ __managed__", CUDA, KEEP, ATTRIBUTE_DEVICE},
    {"__host__", CUDA, KEEP, ATTRIBUTE_HOST},
    {"__shared__", CUDA, KEEP, ATTRIBUTE_SHARED},
    {"__constant__", CUDA, KEEP, ATTRIBUTE_CONSTANT},
    {"__kernel kernel", OPENCL, KEEP, ATTRIBUTE_KERNEL},
    {"__global global", OPENCL, KEEP, ATTRIBUTE_GLOBAL},
    {"__local local", OPENCL, KEEP, ATTRIBUTE_SHARED},
    {"__constant constant", OPENCL, KEEP, ATTRIBUTE_CONSTANT},
    {"_Noreturn", BOTH, KEEP, ATTRIBUTE_NORETURN},
    {"__align__ __builtin_align__ alignas _Alignas", BOTH, KEEP_WITH_ARGUMENTS, ATTRIBUTE_ALIGN},
    {"__launch_bounds__", CUDA, KEEP_WITH_ARGUMENTS, ATTRIBUTE_LAUNCH_BOUNDS},
    {"#unroll", BOTH, KEEP_WITH_ARGUMENTS, ATTRIBUTE_UNROLL},
    {"__attribute__ __attribute", BOTH, READ_LIST, 2},
    {"__declspec", BOTH, READ_LIST, 1},
    {"__cluster_dims__ __block_size__", CUDA, KEEP_WITH_ARGUMENTS, ATTRIBUTE_CLUSTER},
    {"__maxnreg__", CUDA, DROP_WITH_ARGUMENTS, 0},
    {"__restrict__ __restrict __forceinline__ __forceinline __noinline__ __inline_hint__ __grid_constant__ __inline__ "
     "__inline __extension__ __cdecl __stdcall __thread _Thread_local thread_local constinit register "
     "__device_builtin__",
     BOTH, DROP, 0},
    {"__private private __generic __read_only read_only __write_only write_only  restrict", OPENCL, DROP, 0},
    {"restrict", CUDA, DROP_AFTER_POINTER, 0},
    {"__asm__ __asm", BOTH, RESPELL, WORD_ASM},
    {"__volatile__ __volatile", BOTH, RESPELL, WORD_VOLATILE},
    {"__read_write read_write", OPENCL, RESPELL, WORD_VOLATILE}, // of an image that a kernel may read back
    {"__const __const__", BOTH, RESPELL, WORD_CONST},
    {"__signed__", BOTH, RESPELL, WORD_SIGNED},
    {"_Bool", BOTH, RESPELL, WORD_BOOL},
    {"__typeof__ __typeof typeof", BOTH, RESPELL, WORD_DECLTYPE},
    {"__alignof__ __alignof _Alignof", BOTH, RESPELL, WORD_ALIGNOF},
    {"_Static_assert", BOTH, RESPELL, WORD_STATIC_ASSERT},
    {"consteval", CUDA, RESPELL, WORD_CONSTEXPR},
    {"and", CUDA, RESPELL, WORD_AND},
    {"or", CUDA, RESPELL, WORD_OR},
    {"not", CUDA, RESPELL, '!'},
    {"not_eq", CUDA, RESPELL, WORD_NOT_EQUAL},
    {"xor", CUDA, RESPELL, '^'},
    {"bitand", CUDA, RESPELL, '&'},
    {"bitor", CUDA, RESPELL, '|'},
    {"compl", CUDA, RESPELL, '~'},
};

// Inside an attribute list, with any double underscores around the name taken off.
static const struct {
  const char *name;
  AttributeKind kind;
} listed_attributes[] = {
    {"global", ATTRIBUTE_KERNEL},
    {"device", ATTRIBUTE_DEVICE},
    {"host", ATTRIBUTE_HOST},
    {"shared", ATTRIBUTE_SHARED},
    {"constant", ATTRIBUTE_CONSTANT},
    {"aligned", ATTRIBUTE_ALIGN},
    {"align", ATTRIBUTE_ALIGN},
    {"packed", ATTRIBUTE_PACKED},
    {"no_unique_address", ATTRIBUTE_NO_UNIQUE_ADDRESS},
    {"ext_vector_type", ATTRIBUTE_VECTOR},
    {"vector_size", ATTRIBUTE_VECTOR},
    {"launch_bounds", ATTRIBUTE_LAUNCH_BOUNDS},
    {"reqd_work_group_size", ATTRIBUTE_REQUIRED_BLOCK},
    {"intel_reqd_sub_group_size", ATTRIBUTE_SUBGROUP_SIZE},
    {"noreturn", ATTRIBUTE_NORETURN},
    {"opencl_unroll_hint", ATTRIBUTE_UNROLL},
};

void extensions_init(Symbols *symbols, Syntax syntax) {
  for (size_t row = 0; row < COUNT_OF(extensions); row++) {
    if (!(extensions[row].languages & (syntax == SYNTAX_OPENCL ? OPENCL : CUDA))) continue;
    for (const char *at = extensions[row].spellings; *at; at += strspn(at, " ")) {
      size_t length = strcspn(at, " ");
      symbols_intern(symbols, at, length)->extension = (uint8_t)(row + 1);
      at += length;
    }
  }
}

static const Extension *extension_of(const char *text) {
  uint8_t row = symbol_of(text)->extension;
  return row ? &extensions[row - 1] : NULL;
}

bool extension_is_compiler_macro(const char *name) {
  const Extension *extension = extension_of(name);
  return extension && name[0] == '_' && (extension->action == KEEP || extension->action == KEEP_WITH_ARGUMENTS);
}

void extension_respell(const Symbols *symbols, Token *token) {
  const Extension *extension = token->kind == TOKEN_NAME ? extension_of(token->text) : NULL;
  if (!extension || extension->action != RESPELL) return;
  uint16_t flags = token->flags;
  *token = symbols_token(symbols, extension->value, token->span);
  token->flags = flags;
}

typedef struct {
  Symbols *symbols;
  Token *tokens;
  uint32_t kept;
  uint16_t flags; // for the next token that is kept
  Token packing;  // the number of the #pragma pack that holds, if it has a text
  VEC(Token) pushed_packings;
  AttributeList attributes;
} Stripper;

static Declaration make_argument(Stripper *self, const Token *tokens, uint32_t count) {
  Token *copy = tokens_copy(self->symbols, tokens, count);
  for (uint32_t i = 0; i < count; i++) extension_respell(self->symbols, &copy[i]);
  return (Declaration){.tokens = copy, .token_count = count, .is_expression = true};
}

// `open` is the parenthesis before the arguments, and `end` is past the one after; they are equal without arguments.
static void add_attribute(Stripper *self, AttributeKind kind, uint32_t open, uint32_t end) {
  VEC(Declaration) arguments = {0};
  for (uint32_t first = open + 1; first + 1 < end;) {
    uint32_t comma = shape_item_end(self->tokens, first, end - 1);
    VEC_PUSH(self->symbols->arena, arguments, make_argument(self, self->tokens + first, comma - first));
    first = comma + 1;
  }
  VEC_PUSH(self->symbols->arena, self->attributes, ((Attribute){kind, self->kept, arguments.count, arguments.items}));
  if (kind == ATTRIBUTE_KERNEL) self->flags |= TOKEN_AFTER_KERNEL;
  if (kind == ATTRIBUTE_DEVICE || kind == ATTRIBUTE_HOST) self->flags |= TOKEN_AFTER_SPACE_QUALIFIER;
}

// With these tokens as its one argument.
static void add_attribute_of(Stripper *self, AttributeKind kind, const Token *tokens, uint32_t count) {
  Declaration *argument = ARENA_NEW(self->symbols->arena, Declaration);
  *argument = make_argument(self, tokens, count);
  VEC_PUSH(self->symbols->arena, self->attributes, ((Attribute){kind, self->kept, 1, argument}));
}

// `typedef float v __attribute__((vector_size(16)))` has `(16) / sizeof(float)` components.
static void add_vector_of_size(Stripper *self, uint32_t open, uint32_t end) {
  const Token *tokens = self->tokens;
  uint32_t first = self->kept, last = self->kept;
  while (first > 0 && tokens[first - 1].kind == TOKEN_NAME && tokens[first - 1].word != WORD_TYPEDEF) first--;
  if (last - first > 1 && token_is_identifier(&tokens[last - 1])) last--;
  // In `using v = __attribute__((vector_size(16))) float`, the type follows.
  if (first == last) {
    for (first = end; tokens[first].word == ')';) first++;
    for (last = first; tokens[last].kind == TOKEN_NAME;) last++;
  }
  TokenBuffer count = {0};
  Span span = tokens[open].span;
  for (uint32_t i = open; i < end; i++) token_buffer_push(&count, tokens[i]);
  const uint32_t between[] = {'/', WORD_SIZEOF, '('};
  for (uint32_t i = 0; i < COUNT_OF(between); i++)
    token_buffer_push(&count, symbols_token(self->symbols, between[i], span));
  for (uint32_t i = first; i < last; i++) token_buffer_push(&count, tokens[i]);
  token_buffer_push(&count, symbols_token(self->symbols, ')', span));
  add_attribute_of(self, ATTRIBUTE_VECTOR, count.items, count.count);
  token_buffer_release(&count);
}

// Past the brackets at `at`, if there are any and they close within the statement.
static uint32_t arguments_end(const Stripper *self, uint32_t at) {
  uint32_t depth = 0;
  if (self->tokens[at].word != '(' && self->tokens[at].word != '[') return at;
  for (uint32_t i = at; i - at < SHAPE_LOOKAHEAD && self->tokens[i].word != WORD_END && self->tokens[i].word != ';';
       i++) {
    depth += (uint32_t)(word_opens(self->tokens[i].word) - word_closes(self->tokens[i].word));
    if (depth == 0) return i + 1;
  }
  return at;
}

static void read_list(Stripper *self, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end;) {
    const Token *token = &self->tokens[i++];
    if (token->kind != TOKEN_NAME) continue;
    size_t margin = strspn(token->text, "_") == 2 && strlen(token->text) > 4 ? 2 : 0;
    size_t length = strlen(token->text) - 2 * margin;
    uint32_t open = i;
    i = arguments_end(self, i);
    for (size_t row = 0; row < COUNT_OF(listed_attributes); row++) {
      const char *name = listed_attributes[row].name;
      if (strlen(name) != length || strncmp(name, token->text + margin, length) != 0) continue;
      if (strcmp(name, "vector_size") == 0)
        add_vector_of_size(self, open, i);
      else
        add_attribute(self, listed_attributes[row].kind, open, i);
    }
  }
}

static uint32_t read_pack(Stripper *self, uint32_t at) {
  uint32_t end = arguments_end(self, at + 1);
  if (end == at + 3) self->packing = (Token){0};
  for (uint32_t i = at + 1; i < end; i++) {
    const Token *token = &self->tokens[i];
    if (strcmp(token->text, "push") == 0) VEC_PUSH(self->symbols->arena, self->pushed_packings, self->packing);
    if (strcmp(token->text, "pop") == 0 && self->pushed_packings.count)
      self->packing = self->pushed_packings.items[--self->pushed_packings.count];
    if (token->kind == TOKEN_NUMBER) self->packing = *token;
  }
  return end;
}

static uint32_t last_kept_word(const Stripper *self) { return self->kept ? self->tokens[self->kept - 1].word : 0; }

// These return where to go on: `at` itself if the token stays.
static uint32_t strip_extension(Stripper *self, const Extension *extension, uint32_t at) {
  uint32_t end = at + 1;
  switch (extension->action) {
  case DROP: return end;
  case DROP_WITH_ARGUMENTS: return arguments_end(self, end);
  case DROP_AFTER_POINTER: return last_kept_word(self) == '*' || last_kept_word(self) == WORD_CONST ? end : at;
  case RESPELL: extension_respell(self->symbols, &self->tokens[at]); return at;
  case KEEP: add_attribute(self, extension->value, end, end); return end;
  case KEEP_WITH_ARGUMENTS:
    end = arguments_end(self, end);
    add_attribute(self, extension->value, at + 1, end);
    return end;
  case READ_LIST:
    end = arguments_end(self, end);
    read_list(self, at + 1 + extension->value, end);
    return end;
  }
  return at;
}

static uint32_t strip(Stripper *self, uint32_t at) {
  const Token *token = &self->tokens[at];
  if (token->kind == TOKEN_NAME || token->word == WORD_UNROLL) {
    const Extension *extension = extension_of(token->text);
    return extension ? strip_extension(self, extension, at) : at;
  }
  if (token->word == '[' && token[1].word == '[') {
    uint32_t end = arguments_end(self, at);
    read_list(self, at + 2, end);
    return end;
  }

  if (token->word == '<' && token[1].word == '<' && token[2].word == '<') { // formatters write `< < <`
    self->tokens[at + 1] = symbols_token(self->symbols, WORD_SHIFT_LEFT, token->span);
    return at + 1;
  }
  if (token->word == WORD_PACK) return read_pack(self, at);
  bool is_linkage = token->kind == TOKEN_STRING && last_kept_word(self) == WORD_EXTERN;
  return is_linkage ? at + 1 : at;
}

static bool is_name_in_c(const Token *token) {
  if (token->word == WORD_TEMPLATE) return token[1].word != '<';
  return word_in(token->word, WORD_CLASS, WORD_MUTABLE) || word_in(token->word, WORD_NOEXCEPT, WORD_CONCEPT);
}

static void keep(Stripper *self, Token token) {
  token.flags |= self->flags;
  self->flags = 0;
  self->tokens[self->kept++] = token;
  if (self->packing.text && word_is_class_key(token.word) && token.word != WORD_ENUM)
    add_attribute_of(self, ATTRIBUTE_PRAGMA_PACK, &self->packing, 1);
}

// `struct { ... } typedef name;` becomes `typedef struct { ... } name;`. The typedef is the last token kept.
static void hoist_typedef(Stripper *self) {
  enum { LONGEST_BODY = 4096 };
  Token *tokens = self->tokens, word = tokens[self->kept - 1];
  uint32_t key = self->kept - 1, depth = 0;
  do {
    if (key == 0 || self->kept - key > LONGEST_BODY) return;
    key--;
    depth += (uint32_t)((tokens[key].word == '}') - (tokens[key].word == '{'));
  } while (depth);
  if (key > 0 && token_is_identifier(&tokens[key - 1])) key--;
  if (key == 0 || !word_is_class_key(tokens[--key].word)) return;
  memmove(tokens + key + 1, tokens + key, (self->kept - 1 - key) * sizeof *tokens);
  tokens[key] = word;
  for (uint32_t i = self->attributes.count; i-- > 0 && self->attributes.items[i].before > key;) {
    Attribute *attribute = &self->attributes.items[i];
    attribute->before += attribute->before < self->kept;
  }
}

AttributeList extensions_strip(Symbols *symbols, TokenBuffer *tokens, bool is_c) {
  uint32_t count = tokens->count;
  token_buffer_push(tokens, shape_end_token(symbols));
  Stripper self = {.symbols = symbols, .tokens = tokens->items};
  for (uint32_t at = 0; at < count;) {
    Token *token = &self.tokens[at];
    uint32_t next = strip(&self, at);
    if (next > at) {
      self.flags |= token->flags & TOKEN_STARTS_LINE;
      at = next;
      continue;
    }
    if (is_c && is_name_in_c(token)) token->word = WORD_NONE;
    bool is_late_typedef = token->word == WORD_TYPEDEF && last_kept_word(&self) == '}';
    keep(&self, *token);
    if (is_late_typedef) hoist_typedef(&self);
    at++;
  }
  tokens->items[self.kept] = tokens->items[count];
  tokens->count = self.kept;
  return self.attributes;
}
