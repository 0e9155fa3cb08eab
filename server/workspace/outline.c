#include "server/workspace/outline.h"

#include "grammar/base/text.h"
#include "grammar/embedded.h"
#include "grammar/macro_flags.h"
#include "server/base/memory.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/workspace/scan.h"

#include <ctype.h>
#include <stdlib.h>

static const struct {
  const char *name;
  unsigned traits;
} telling_names[] = {
    {"__global__", TRAIT_KERNEL},
    {"__device__", TRAIT_DEVICE},
    {"cudaLaunchKernel", TRAIT_LAUNCH},
    {"cudaLaunchKernelEx", TRAIT_LAUNCH},
    {"cudaLaunchKernelExC", TRAIT_LAUNCH},
    {"cudaLaunchCooperativeKernel", TRAIT_LAUNCH},
    {"hipLaunchKernel", TRAIT_LAUNCH},
    {"hipLaunchKernelGGL", TRAIT_LAUNCH},
    {"hipExtLaunchKernelGGL", TRAIT_LAUNCH},
    {"hipLaunchCooperativeKernel", TRAIT_LAUNCH},
};

typedef struct {
  Arena *arena;
  const SourceFile *file;
  unsigned traits;
  uint32_t marks; // a bit for each language whose decorator or attribute was seen
  const Language *included;
  Text includes, optional_includes;
  bool includes_by_macro;
  DefinitionScanner definitions;
  VEC(DefinedName) defined;
  uint32_t *slots, slot_count, name_count;
  int open_conditions; // not counting an include guard
  bool seen_directive, may_embed;
} Scanner;

static uint32_t name_hash(const char *name, size_t length) { return (uint32_t)hash_bytes(0, name, length) | 1U << 31; }

static uint32_t find_slot(const uint32_t *slots, uint32_t count, uint32_t hash) {
  uint32_t slot = hash & (count - 1);
  while (slots[slot] && slots[slot] != hash) slot = (slot + 1) & (count - 1);
  return slot;
}

static void grow_slots(Scanner *scanner) {
  uint32_t count = scanner->slot_count * 2, *slots = ARENA_ARRAY(scanner->arena, uint32_t, count);
  for (const uint32_t *old = scanner->slots; old < scanner->slots + scanner->slot_count; old++) {
    if (*old) slots[find_slot(slots, count, *old)] = *old;
  }
  scanner->slots = slots;
  scanner->slot_count = count;
}

static void note_name(Scanner *scanner, const char *name, size_t length) {
  uint32_t hash = name_hash(name, length);
  uint32_t *slot = &scanner->slots[find_slot(scanner->slots, scanner->slot_count, hash)];
  if (*slot) return;
  *slot = hash;
  if (++scanner->name_count > scanner->slot_count / 4 * 3) grow_slots(scanner);
}

static void note_definition(Scanner *scanner, Piece name, unsigned kinds) {
  uint32_t hash = name_hash(scanner->file->text + name.begin, name.end - name.begin);
  VEC_PUSH(scanner->arena, scanner->defined, (DefinedName){hash, kinds});
}

// A macro of a header that is missing may stand for `__global__`, as in `CUTLASS_GLOBAL void kernel(`.
static bool looks_like_kernel_macro(const SourceFile *file, Piece macro, Piece next) {
  const char *name = file->text + macro.begin;
  size_t length = macro.end - macro.begin;
  if (macro.kind != PIECE_NAME || next.kind != PIECE_NAME || islower((unsigned char)*name) || length < strlen("GLOBAL"))
    return false;
  if (!piece_is(file, next, "void") && !piece_is(file, next, "static") && !piece_is(file, next, "__launch_bounds__"))
    return false;
  return strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == length &&
         (memmem(name, length, "GLOBAL", strlen("GLOBAL")) || memmem(name, length, "KERNEL", strlen("KERNEL")));
}

static void note_code(Scanner *scanner, Piece piece) {
  const SourceFile *file = scanner->file;
  if (file->dialect == DIALECT_C && looks_like_kernel_macro(file, scanner->definitions.last, piece))
    scanner->traits |= TRAIT_KERNEL;
  Piece name;
  unsigned kinds = definitions_next(&scanner->definitions, piece, &name);
  if (kinds) note_definition(scanner, name, kinds);
}

static void note_macro_flags(Scanner *scanner, Piece literal) {
  for (MacroFlag flag = {0}; macro_flag_next(scanner->file, literal, &flag);) {
    const char *mention =
        macro_flag_mention(scanner->arena, scanner->file->text + flag.name.begin, flag.name.end - flag.name.begin);
    note_name(scanner, mention, strlen(mention));
    note_definition(scanner, flag.name, DEFINES_ANYTHING);
  }
}

static void note_preprocessor_line(Scanner *scanner, const char *at) {
  at += strspn(at, " \t");
  bool guard = !scanner->seen_directive && string_starts_with(at, "ifndef");
  scanner->seen_directive = true;
  scanner->open_conditions += (string_starts_with(at, "if") && !guard) - string_starts_with(at, "endif");
  if (!string_starts_with(at, "include")) return;
  at += strlen("include");
  at += strspn(at, " \t");
  scanner->includes_by_macro |= isupper((unsigned char)*at) && at[strcspn(at, "( \t\r\n")] != '(';
  size_t length = *at == '"' || *at == '<' ? strcspn(++at, "\">\r\n") : 0;
  if (!length) return;
  Text *list = scanner->open_conditions > 0 ? &scanner->optional_includes : &scanner->includes;
  text_append(list, at, length);
  text_append(list, "", 1);
  for (uint32_t i = 0; language_at(i) && scanner->open_conditions <= 0; i++) {
    const char *folder = language_at(i)->header_folder;
    if (folder && string_starts_with(at, folder)) scanner->included = language_at(i);
  }
}

static void note_mark(Scanner *scanner, const char *at) {
  if (*at == '#') note_preprocessor_line(scanner, at + 1);
  if (at[0] == '<' && at[1] == '<' && at[2 + strspn(at + 2, " \t")] == '<') scanner->traits |= TRAIT_LAUNCH;
}

// What a decorator names, after its module: "kernel" for `@ti.kernel`.
static Piece decorator_name(const SourceFile *file, Piece at_sign) {
  Piece name = scan_piece(file, at_sign.end);
  while (name.kind == PIECE_NAME && file->text[name.end] == '.') name = scan_piece(file, name.end + 1);
  return name;
}

static void note_kernel_mark(Scanner *scanner, Piece piece) {
  const SourceFile *file = scanner->file;
  bool is_rust = file->dialect == DIALECT_RUST;
  if (is_rust ? file->text[piece.end] != '(' : !piece_is(file, piece, "@")) return;
  Piece name = is_rust ? piece : decorator_name(file, piece);
  for (uint32_t i = 0; language_at(i); i++) {
    if (language_at(i)->dialect == file->dialect && piece_is(file, name, language_at(i)->kernel_mark))
      scanner->marks |= 1U << i;
  }
}

// Other libraries have a `@kernel` too, and other functions are called `cube`.
static bool shows_language(const Scanner *scanner, const Outline *outline, uint32_t row) {
  const Language *language = language_at(row);
  if (language->dialect != scanner->file->dialect || !language->kernel_mark) return false;
  if (language->dialect == DIALECT_C) return outline_mentions(outline, language->kernel_mark);
  for (const char *const *name = language->telling_names; (scanner->marks >> row & 1) && *name; name++) {
    if (outline_mentions(outline, *name)) return true;
  }
  return false;
}

static Outline *pack(Scanner *scanner) {
  size_t slot_bytes = scanner->slot_count * sizeof(uint32_t);
  size_t defined_bytes = scanner->defined.count * sizeof(DefinedName);
  size_t sure_bytes = scanner->includes.length;
  text_append(&scanner->includes, text_string(&scanner->optional_includes), scanner->optional_includes.length);
  Outline *outline = checked_calloc(sizeof *outline + slot_bytes + defined_bytes + scanner->includes.length + 1);
  outline->slot_count = scanner->slot_count;
  memcpy(outline->slots, scanner->slots, slot_bytes);
  DefinedName *defined = (DefinedName *)(outline->slots + outline->slot_count);
  outline->defined = defined;
  VEC_EACH (name, scanner->defined) {
    defined[outline->defined_count++] = *name;
    outline->defined_kinds |= name->kinds;
  }
  outline->includes =
      memcpy(defined + outline->defined_count, text_string(&scanner->includes), scanner->includes.length);
  outline->optional_includes = outline->includes + sure_bytes;
  outline->includes_by_macro = scanner->includes_by_macro;
  outline->included = scanner->included;
  for (uint32_t i = 0; language_at(i) && !outline->marked; i++) {
    if (shows_language(scanner, outline, i)) outline->marked = language_at(i);
  }
  outline->traits = scanner->traits | (outline->marked ? TRAIT_KERNEL : 0);
  for (size_t i = 0; scanner->file->dialect == DIALECT_C && i < COUNT_OF(telling_names); i++) {
    if (outline_mentions(outline, telling_names[i].name)) outline->traits |= telling_names[i].traits;
  }
  outline->embeds_kernels = scanner->may_embed && !outline->traits && embedded_code(scanner->arena, scanner->file);
  if (outline->embeds_kernels) {
    outline->marked = language_named("opencl");
    outline->traits = TRAIT_KERNEL;
  }
  return outline;
}

Outline *outline_create(const SourceFile *file, Arena *arena, DirectiveList *directives) {
  Scanner scanner = {.arena = arena_create(), .file = file, .slot_count = 64, .definitions.file = file};
  scanner.includes.arena = scanner.optional_includes.arena = scanner.arena;
  scanner.slots = ARENA_ARRAY(scanner.arena, uint32_t, scanner.slot_count);
  for (Piece piece = scan_piece(file, file->line_starts.items[0]); piece.kind; piece = scan_piece(file, piece.end)) {
    if (piece.kind == PIECE_NAME) note_name(&scanner, file->text + piece.begin, piece.end - piece.begin);
    if (piece.kind == PIECE_LITERAL) note_macro_flags(&scanner, piece);
    scanner.may_embed |= piece.kind == PIECE_LITERAL && file->dialect == DIALECT_C && literal_may_embed(file, piece);
    if (file->dialect != DIALECT_C) note_kernel_mark(&scanner, piece);
    if (file->dialect == DIALECT_C && piece.kind == PIECE_MARK) note_mark(&scanner, file->text + piece.begin);
    if (piece.kind == PIECE_COMMENT) directive_parse(arena, (Span){file, piece.begin, piece.end}, directives);
    if (piece.kind != PIECE_COMMENT) note_code(&scanner, piece);
  }
  Outline *outline = pack(&scanner);
  arena_destroy(scanner.arena);
  return outline;
}

Outline *outline_retain(Outline *outline) {
  if (outline) owners_add(&outline->owners);
  return outline;
}

void outline_release(Outline *outline) {
  if (outline && owners_leave(&outline->owners)) free(outline);
}

static bool mentions(const Outline *outline, uint32_t hash) {
  return outline->slots[find_slot(outline->slots, outline->slot_count, hash)] != 0;
}

static bool defines(const Outline *outline, uint32_t hash, unsigned kinds) {
  for (uint32_t i = 0; i < outline->defined_count; i++) {
    if (outline->defined[i].hash == hash && (outline->defined[i].kinds & kinds)) return true;
  }
  return false;
}

bool outline_mentions(const Outline *outline, const char *name) {
  return mentions(outline, name_hash(name, strlen(name)));
}

bool outline_includes(const Outline *outline, const char *name) {
  const char *written = outline->includes;
  while (*written && !string_equal(path_name(written), name)) written += strlen(written) + 1;
  return *written;
}

bool outline_defines(const Outline *outline, const char *name, unsigned kinds) {
  return defines(outline, name_hash(name, strlen(name)), kinds);
}

bool outline_uses(const Outline *user, const Outline *provider, unsigned kinds) {
  for (uint32_t i = 0; (provider->defined_kinds & kinds) && i < provider->defined_count; i++) {
    const DefinedName *name = &provider->defined[i];
    if ((name->kinds & kinds) && mentions(user, name->hash) && !defines(user, name->hash, DEFINES_ANYTHING))
      return true;
  }
  return false;
}
