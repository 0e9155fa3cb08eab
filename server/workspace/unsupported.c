#include "server/workspace/unsupported.h"

#include "grammar/pieces.h"
#include "server/base/path.h"
#include "server/base/strings.h"

#include <strings.h>

typedef struct {
  const char *language;
  const char *suffixes[6]; // none for a library of Python or C++
  Dialect dialect;
  const char *library; // a name that such a file has; in Python, the one before the mark, as in `@gluon.jit`
  const char *mark;
  const char *keyword; // that precedes the kernel's name after the mark; NULL if the mark stands for the kernel
  const char *entry;   // the only name that a kernel can have, or NULL
} Marking;

static const Marking markings[] = {
    {"TileLang", {NULL}, DIALECT_PYTHON, "T", "prim_func", "def", NULL},
    {"Gluon", {NULL}, DIALECT_PYTHON, "gluon", "jit", "def", NULL},
    {"Numba", {NULL}, DIALECT_PYTHON, "cuda", "jit", "def", NULL},
    {"CuTe DSL", {NULL}, DIALECT_PYTHON, "cute", "kernel", "def", NULL},
    {"Warp", {NULL}, DIALECT_PYTHON, "wp", "kernel", "def", NULL},
    {"SYCL", {NULL}, DIALECT_C, "sycl", "parallel_for", NULL, NULL},
    {"Metal", {".metal"}, DIALECT_C, NULL, "kernel", "void", NULL},
    {"HLSL", {".hlsl", ".hlsli", ".compute", ".usf"}, DIALECT_C, NULL, "numthreads", "void", NULL},
    {"Slang", {".slang"}, DIALECT_C, NULL, "numthreads", "void", NULL},
    {"GLSL", {".comp", ".glsl"}, DIALECT_C, NULL, "local_size_x", "void", "main"},
    {"GLSL", {".comp", ".glsl"}, DIALECT_C, NULL, "local_size_x_id", "void", "main"},
};

static bool has_suffix(const Marking *marking, const char *path) {
  for (const char *const *suffix = marking->suffixes; *suffix; suffix++) {
    if (strcasecmp(*suffix, path_suffix(path)) == 0) return true;
  }
  return false;
}

bool unsupported_suffix(const char *path) {
  for (size_t i = 0; i < COUNT_OF(markings); i++) {
    if (has_suffix(&markings[i], path)) return true;
  }
  return false;
}

static bool applies(const Marking *marking, const char *path, const Outline *outline) {
  if (!outline_mentions(outline, marking->mark)) return false;
  return marking->library ? dialect_of(path) == marking->dialect && outline_mentions(outline, marking->library)
                          : has_suffix(marking, path);
}

bool unsupported_may_be_in(const char *path, const Outline *outline) {
  for (size_t i = 0; i < COUNT_OF(markings); i++) {
    if (applies(&markings[i], path, outline)) return true;
  }
  return false;
}

static bool is_mark(const Marking *marking, const SourceFile *file, Piece piece, bool in_decorator) {
  if (!piece_is(file, piece, marking->mark)) return false;
  if (!marking->keyword) return strchr("(<", file->text[scan_piece(file, piece.end).begin]);
  if (file->dialect != DIALECT_PYTHON) return true;
  size_t length = strlen(marking->library) + 1;
  return in_decorator && piece.begin > length &&
         string_starts_with(file->text + piece.begin - length, marking->library);
}

static uint64_t name_key(const SourceFile *file, Piece name) {
  return hash_bytes(0, file->text + name.begin, name.end - name.begin);
}

// Python marks a kernel's helpers as it does the kernel, but they are called, `f(...)`, and never launched,
// `f[grid](...)`. Maps each name to how it is used.
enum { USE_CALL = 1, USE_OTHER = 2 };
static Map python_uses(Arena *arena, const SourceFile *file) {
  Map uses = {0};
  for (Piece last = {0}, piece = scan_piece(file, 0); piece.kind; last = piece, piece = scan_piece(file, piece.end)) {
    if (piece.kind != PIECE_NAME || piece_is(file, last, "def")) continue;
    uint32_t use = file->text[piece.end] == '(' ? USE_CALL : USE_OTHER;
    map_put_number(arena, &uses, name_key(file, piece), map_get_number(&uses, name_key(file, piece)) | use);
  }
  return uses;
}

static void find_marked(Arena *arena, const Marking *marking, const SourceFile *file, UnsupportedList *kernels) {
  Map uses = file->dialect == DIALECT_PYTHON ? python_uses(arena, file) : (Map){0};
  bool is_marked = false, in_decorator = false;
  for (Piece piece = scan_piece(file, 0); piece.kind; piece = scan_piece(file, piece.end)) {
    if (piece_indentation(file, piece) >= 0) in_decorator = piece_is(file, piece, "@");
    is_marked |= is_mark(marking, file, piece, in_decorator);
    if (!marking->entry && piece_is(file, piece, ";")) is_marked = false;
    if (!is_marked || (marking->keyword && !piece_is(file, piece, marking->keyword))) continue;
    Piece name = marking->keyword ? scan_piece(file, piece.end) : piece;
    if (name.kind != PIECE_NAME || (marking->entry && !piece_is(file, name, marking->entry))) continue;
    is_marked = false;
    if (map_get_number(&uses, name_key(file, name)) != USE_CALL)
      VEC_PUSH(arena, *kernels, (UnsupportedKernel){marking->language, {file, name.begin, name.end}});
  }
}

UnsupportedList unsupported_find(Arena *arena, const SourceFile *file, const Outline *outline) {
  UnsupportedList kernels = {0};
  for (size_t i = 0; i < COUNT_OF(markings); i++) {
    if (applies(&markings[i], file->path, outline)) find_marked(arena, &markings[i], file, &kernels);
  }
  return kernels;
}
