// An OpenCL host asks for its kernels by name. Its file is loaded as a unit of its own, with a prelude for the API.
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/macro_flags.h"

#include <string.h>

// A larger host keeps its handles in memory that is not followed, and would be read again for each file of kernels.
enum { MAX_HOSTS = 4, MAX_NUMBERS = 64, MAX_HOST_BYTES = 256 << 10 };

static const char *quoted(Arena *arena, const char *name) { return arena_printf(arena, "\"%s\"", name); }

static bool is_only_definition(const Lowerer *home, const char *kernel) {
  StringList paths = mentions_of(home, kernel);
  VEC_EACH (path, paths) {
    if (!is_source_path(*path) && strcmp(*path, home->unit->files.items[0]->path) != 0) return false;
  }
  return true;
}

static uint32_t count_text(const SourceFile *file, const char *text) {
  uint32_t count = 0;
  for (const char *at = file->text; (at = strstr(at, text)); at++) count++;
  return count;
}

static uint32_t count_file_mentions(const Lowerer *home, const SourceFile *host) {
  const char *path = home->unit->files.items[0]->path, *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  return count_text(host, quoted(home->arena, file)) + count_text(host, arena_printf(home->arena, "/%s\"", file));
}

// Unrelated programs reuse a kernel's name, so the host must name the file too, unless no other has that kernel.
static bool asks_for_kernels(const Lowerer *home, const SourceFile *host) {
  bool names_file = count_file_mentions(home, host);
  VEC_EACH (kernel, home->program->kernels) {
    if (strstr(host->text, quoted(home->arena, (*kernel)->name)) &&
        (names_file || is_only_definition(home, (*kernel)->name)))
      return true;
  }
  return false;
}

static SourceList nearest_hosts(const Lowerer *home, const char *call,
                                bool (*is_its_host)(const Lowerer *, const SourceFile *)) {
  const FileProvider *files = home->options->files;
  StringList paths = mentions_of(home, call);
  SourceList nearest = {0};
  size_t best = 0;
  VEC_EACH (path, paths) {
    size_t length = shared_folder_length(home->unit->files.items[0]->path, *path);
    const SourceFile *file = is_source_path(*path) && length >= best ? files->read(files->context, *path) : NULL;
    if (!file || file->size > MAX_HOST_BYTES || !is_its_host(home, file)) continue;
    if (length > best) nearest.count = 0;
    best = length;
    VEC_PUSH(home->arena, nearest, file);
  }
  return nearest;
}

static bool names_the_file(const Lowerer *home, const SourceFile *host) { return count_file_mentions(home, host); }

// Whether every flag of the host for that name is this very one, rather than another number or a format.
static bool is_only_flag(Arena *arena, const SourceFile *host, const char *name, const char *definition) {
  uint32_t all = 0, same = 0;
  for (int spaces = 0; spaces < 2; spaces++) {
    all += count_text(host, arena_printf(arena, "-D%*s%s=", spaces, "", name));
    for (const char *end = "\" "; *end; end++)
      same += count_text(host, arena_printf(arena, "-D%*s%s%c", spaces, "", definition, *end));
  }
  return all == same;
}

StringList build_numbers(const Lowerer *home) {
  SourceList hosts = nearest_hosts(home, "clBuildProgram", names_the_file);
  if (!hosts.count) hosts = nearest_hosts(home, "enqueueNDRangeKernel", names_the_file);
  StringList numbers = {0};
  const SourceFile *host = hosts.count == 1 ? hosts.items[0] : NULL;
  // Its options may be for another file of kernels.
  if (!host || count_text(host, ".cl\"") != count_file_mentions(home, host)) return numbers;
  for (Piece piece = scan_piece(host, 0); piece.kind; piece = scan_piece(host, piece.end)) {
    for (MacroFlag flag = {0}; numbers.count < MAX_NUMBERS && macro_flag_next(host, piece, &flag);) {
      const char *name = span_text(home->arena, (Span){host, flag.name.begin, flag.name.end}),
                 *definition = span_text(home->arena, (Span){host, flag.name.begin, flag.value.end});
      if (flag.value.kind != PIECE_NAME && is_only_flag(home->arena, host, name, definition))
        string_list_add(home->arena, &numbers, definition);
    }
  }
  return numbers;
}

void find_opencl_hosts(Lowerer *home) {
  static const char *calls[] = {"clEnqueueNDRangeKernel", "clSetKernelArg", "enqueueNDRangeKernel", "setArg"};
  if (!home->program->kernels.count) return;
  SourceList hosts = nearest_hosts(home, "clCreateKernel", asks_for_kernels);
  if (!hosts.count) hosts = nearest_hosts(home, "enqueueNDRangeKernel", asks_for_kernels);
  // Launches that are only some of all would prove too much.
  if (hosts.count > MAX_HOSTS) return;
  // A header that is forced in front of the kernels is OpenCL C.
  LowerOptions *options = arena_copy(home->arena, home->options, 1, sizeof *options);
  options->forced_includes.count = 0;
  VEC_EACH (file, hosts) {
    Lowerer *host = lowerer_load(home->arena, *file, FLAVOUR_CUDA, options, (Preamble){0});
    host->home = home;
    find_hosts(host, (StringList){calls, COUNT_OF(calls), 0});
    VEC_EACH (function, host->program->hosts) VEC_PUSH(home->arena, home->program->hosts, *function);
    VEC_EACH (read, host->unit->files) VEC_PUSH(home->arena, home->program->files, *read);
  }
}

// Two handles of one kernel have arguments of their own, which one function cannot stand for.
static bool is_created_once(const Lowerer *host, const char *literal) {
  uint32_t count = 0;
  VEC_EACH (item, host->unit->declarations) {
    const Token *tokens = (*item)->tokens;
    for (uint32_t i = 1; !(*item)->built_in && i + 1 < (*item)->token_count; i++)
      count += tokens[i - 1].text[0] == ',' && tokens[i + 1].text[0] == ',' && strcmp(tokens[i].text, literal) == 0;
  }
  return count == 1;
}

static uint32_t count_literal(const Lowerer *host, const char *literal) {
  uint32_t count = 0;
  VEC_EACH (item, host->unit->declarations) {
    for (uint32_t i = 0; !(*item)->built_in && i < (*item)->token_count; i++)
      count += strcmp((*item)->tokens[i].text, literal) == 0;
  }
  return count;
}

static Code *kernel_named(Env *env, const char *literal) {
  VEC_EACH (kernel, env->lowerer->home->program->kernels) {
    if (strcmp(literal, quoted(env->arena, (*kernel)->name)) != 0) continue;
    Code *handle = code_new(env->arena, CODE_FUNCTION, SCALAR_POINTER, 0, NULL);
    handle->function = (*kernel)->instantiate(*kernel, &(Problem){0});
    return handle;
  }
  return NULL;
}

static bool is_opencl_host(const Lowerer *host) { return host->home && host->home->flavour == FLAVOUR_OPENCL; }

const Code *kernel_of_literal(Env *env, const Node *literal) {
  const char *text = env->source->tokens[literal->first].text;
  const Code *handle =
      is_opencl_host(env->lowerer) && literal->end == literal->first + 1 ? kernel_named(env, text) : NULL;
  return handle && handle->function && count_literal(env->lowerer, text) == 1 ? handle : NULL;
}

// NULL if it may be any kernel. One of another file gets a handle that is none of this one's.
static const Code *handle_of(Env *env, const Token *name) {
  const Lowerer *host = env->lowerer;
  if (!host->home || name->text[0] != '"') return NULL;
  const Code *handle = kernel_named(env, name->text);
  if (handle) return handle->function && is_created_once(host, name->text) ? handle : NULL;
  return CODE_NEW(env->arena, CODE_ALLOCATE, SCALAR_POINTER, code_integer(env->arena, SCALAR_I64, 1));
}

// The `"name"` of `clCreateKernel(program, "name", ...`, which starts at `call`; or NULL.
static const Token *created_name(const Token *call, const Token *end) {
  if (strcmp(call->text, "clCreateKernel") != 0) return NULL;
  while (call + 2 < end && call->text[0] != ',' && call->text[0] != ';') call++;
  return call + 2 < end && call->text[0] == ',' && call[2].text[0] == ',' ? call + 1 : NULL;
}

static bool is_null_token(const Token *token) {
  return strcmp(token->text, "0") == 0 || strcmp(token->text, "NULL") == 0 || strcmp(token->text, "nullptr") == 0;
}

const Code *global_handle(Env *env, const char *name) {
  const Lowerer *host = env->lowerer;
  const Token *created = NULL;
  if (!is_opencl_host(host)) return NULL;
  VEC_EACH (item, host->unit->declarations) {
    const Token *tokens = (*item)->tokens, *end = tokens + (*item)->token_count;
    for (const Token *token = tokens + 1; !(*item)->built_in && token + 2 < end; token++) {
      if (strcmp(token->text, name) != 0) continue;
      if (strcmp(token[-1].text, "&") == 0) return NULL;
      if (strcmp(token[1].text, "=") != 0 || is_null_token(token + 2)) continue;
      if (created || !(created = created_name(token + 2, end))) return NULL;
    }
  }
  return created ? handle_of(env, created) : NULL;
}

Value lower_kernel_creation(Env *env, const Node *call, const Node *name) {
  Span span = span_of(env, call);
  const Type *type = type_pointer(env, type_scalar(env, SCALAR_VOID));
  ValueList arguments = lower_arguments(env, field_of(call, "arguments"));
  const Code *handle = name->end == name->first + 1 ? handle_of(env, &env->source->tokens[name->first]) : NULL;
  // Any other name is the kernel's function, if it comes from kernel_of_literal.
  if (arguments.count > 1 && arguments.items[1].type->scalar == SCALAR_POINTER) {
    const Type *text = type_pointer(env, type_qualified(env, type_scalar(env, SCALAR_VOID), QUALIFIER_CONST));
    handle = convert(env, arguments.items[1], text).code;
    arguments.items[1] = arguments.items[0];
    arguments.items++, arguments.count--;
  }
  Value created = convert(env, value_opaque(env, span, arguments, "its kernel is not known"), type);
  if (!handle) return created;
  CodeList steps = {0};
  emit(env, &steps, created.code);
  return value_after(env, steps, value_scalar(type, handle, span));
}
